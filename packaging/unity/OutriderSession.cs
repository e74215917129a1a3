using System;
using System.IO;

/// <summary>
/// What the launcher hands to the game. Copy this file into Assets/. Every value is null when the
/// game was started some other way, as in the editor.
/// </summary>
public static class OutriderSession
{
    /// <summary>"en" or "ru".</summary>
    public static string Language => Variable("OUTRIDER_LANG");

    public static string Channel => Variable("OUTRIDER_CHANNEL");

    public static string Version => Variable("OUTRIDER_VERSION");

    /// <summary>
    /// The access token, for "Authorization: Bearer". Null also when the player went on without
    /// signing in. Read it for each request: with token_file in the profile it is renewed while
    /// the game runs. Never log it.
    /// </summary>
    public static string Token => RenewedToken() ?? Variable("OUTRIDER_TOKEN");

    /// <summary>When the token that the game started with runs out, by this computer's clock.</summary>
    public static DateTimeOffset? FirstTokenExpires =>
        long.TryParse(Variable("OUTRIDER_TOKEN_EXPIRES"), out long seconds) && seconds > 0
            ? DateTimeOffset.FromUnixTimeSeconds(seconds)
            : (DateTimeOffset?)null;

    static string Variable(string name) => NullIfEmpty(Environment.GetEnvironmentVariable(name));

    static string NullIfEmpty(string text) => string.IsNullOrEmpty(text) ? null : text;

    static string RenewedToken()
    {
        string path = Variable("OUTRIDER_TOKEN_FILE");
        if (path == null)
            return null;
        try
        {
            // FileShare.Delete lets the launcher replace the file while it is being read.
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
