using System;
using System.Collections.Generic;
using System.Text.RegularExpressions;

/// <summary>
/// Reads the launcher's small JSON files. Unity and .NET have no reader in common that survives
/// code stripping. Numbers, which the package has no use for, read as null.
/// </summary>
static class OutriderJson
{
    static readonly Regex Tokens = new Regex("\"(?:[^\"\\\\]|\\\\.)*\"|[{}\\[\\]]|[\\w.+-]+");

    /// <summary>Null when the file is absent, or holds no whole object.</summary>
    public static Dictionary<string, object> ReadObject(string path)
    {
        var tokens = new Queue<string>();
        foreach (Match token in Tokens.Matches(OutriderSession.ReadFile(path) ?? ""))
            tokens.Enqueue(token.Value);
        try
        {
            return tokens.Count == 0 ? null : TakeValue(tokens) as Dictionary<string, object>;
        }
        catch (Exception error) when (error is InvalidOperationException || error is ArgumentException)
        {
            return null;
        }
    }

    public static object Field(Dictionary<string, object> fields, string name)
    {
        object value;
        return fields != null && fields.TryGetValue(name, out value) ? value : null;
    }

    static object TakeValue(Queue<string> tokens)
    {
        string token = tokens.Dequeue();
        if (token == "{")
        {
            var fields = new Dictionary<string, object>();
            while (tokens.Peek() != "}")
                fields[TakeValue(tokens) as string] = TakeValue(tokens);
            tokens.Dequeue();
            return fields;
        }
        if (token == "[")
        {
            var items = new List<object>();
            while (tokens.Peek() != "]")
                items.Add(TakeValue(tokens));
            tokens.Dequeue();
            return items;
        }
        // Every escape of JSON means the same in a regular expression.
        if (token[0] == '"')
            return Regex.Unescape(token.Substring(1, token.Length - 2));
        return token == "true" || token == "false" ? (object)(token == "true") : null;
    }
}
