using System;
using System.Collections.Generic;
using System.IO;

/// <summary>
/// What the launcher hands to the game. Every text is null when the game was started some other
/// way, as in the editor. This file needs no other of the package.
/// </summary>
public static class OutriderSession
{
    const int ReadAttempts = 5;

    static volatile string lastToken;

    public static bool StartedByLauncher => Version != null;

    /// <summary>"en" or "ru".</summary>
    public static string Language => Variable("OUTRIDER_LANG");

    public static string Channel => Variable("OUTRIDER_CHANNEL");

    public static string Version => Variable("OUTRIDER_VERSION");

    /// <summary>The names of the components that this player has installed.</summary>
    public static IReadOnlyList<string> Components =>
        Variable("OUTRIDER_COMPONENTS")?.Split(',') ?? new string[0];

    public static bool HasComponent(string name) => Array.IndexOf((string[])Components, name) >= 0;

    /// <summary>
    /// The access token, for "Authorization: Bearer". Null also when the player went on without
    /// signing in. Read it for each request, as it is renewed while the game runs. Never log it.
    /// </summary>
    public static string Token =>
        lastToken = ReadFile(Variable("OUTRIDER_TOKEN_FILE")) ?? lastToken ?? Variable("OUTRIDER_TOKEN");

    /// <summary>When the token that the game started with runs out, by this computer's clock.</summary>
    public static DateTimeOffset? FirstTokenExpires =>
        long.TryParse(Variable("OUTRIDER_TOKEN_EXPIRES"), out long seconds) && seconds > 0
            ? DateTimeOffset.FromUnixTimeSeconds(seconds)
            : (DateTimeOffset?)null;

    internal static string Variable(string name) => NullIfEmpty(Environment.GetEnvironmentVariable(name));

    static string NullIfEmpty(string text) => string.IsNullOrEmpty(text) ? null : text;

    /// <summary>The text of a file that the launcher may be writing; null when there is none.</summary>
    internal static string ReadFile(string path)
    {
        // On Windows, a file that is open is rewritten in place. Two reads that agree are whole.
        string text = ReadOnce(path);
        for (int attempt = 0; text != null && attempt < ReadAttempts; attempt++)
        {
            string again = ReadOnce(path);
            if (again == text)
                return text;
            text = again;
        }
        return null;
    }

    static string ReadOnce(string path)
    {
        if (path == null)
            return null;
        try
        {
            var sharing = FileShare.ReadWrite | FileShare.Delete;
            using (var file = new FileStream(path, FileMode.Open, FileAccess.Read, sharing))
            using (var reader = new StreamReader(file))
                return NullIfEmpty(reader.ReadToEnd().Trim());
        }
        catch (Exception error) when (error is IOException || error is UnauthorizedAccessException)
        {
            return null;
        }
    }
}
