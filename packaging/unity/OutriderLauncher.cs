using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Threading;

/// <summary>
/// Hands the player back to the launcher. After true, quit at once: the launcher waits for that,
/// updates the game and starts it. `folder` is any folder of the game, such as Application.dataPath.
/// </summary>
public static class OutriderLauncher
{
    const int AnswerSteps = 40;
    const int StepMilliseconds = 50;

    /// <summary>"Update and restart". False when the game has no launcher to go back to.</summary>
    public static bool RequestRestart(string folder) => AskWaitingLauncher() || Open(folder);

    /// <summary>
    /// For a game that was opened by its own icon, and so has no token and may be out of date.
    /// False when the launcher has started this game, or none is known, as in the editor.
    /// </summary>
    public static bool StartIfAbsent(string folder) =>
        !OutriderSession.StartedByLauncher && Open(folder);

    // The launcher that started the game takes the request by deleting it.
    static bool AskWaitingLauncher()
    {
        string status = OutriderSession.Variable("OUTRIDER_STATUS_FILE");
        if (status == null)
            return false;
        string request = status + ".restart";
        try
        {
            File.WriteAllText(request, "");
            for (int step = 0; step < AnswerSteps; step++)
            {
                Thread.Sleep(StepMilliseconds);
                if (!File.Exists(request))
                    return true;
            }
            File.Delete(request);
        }
        catch (Exception error) when (error is IOException || error is UnauthorizedAccessException)
        {
        }
        return false;
    }

    static bool Open(string folder)
    {
        var game = new DirectoryInfo(folder);
        while (game != null && !Directory.Exists(Path.Combine(game.FullName, ".outrider")))
            game = game.Parent;
        if (game == null)
            return false;
        var note = OutriderJson.ReadObject(Path.Combine(game.FullName, ".outrider", "launcher.json"));
        var words = (OutriderJson.Field(note, "command") as List<object>)?.OfType<string>().ToList();
        if (words == null || words.Count == 0 || !File.Exists(words[0]))
            return false;
        words.AddRange(new[] { "--dir", game.FullName, "--play" });
        return OutriderProcess.Start(words);
    }
}
