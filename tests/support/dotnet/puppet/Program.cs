using System;
using System.IO;
using System.Threading;

// A game that uses all of the Unity package. It notes each change of what the package tells it in
// the file "seen", and obeys the files "restart" and "quit", all in the folder PUPPET_HOME.
// args[0] stands for Application.dataPath.
static class Program
{
    static readonly string Home = Environment.GetEnvironmentVariable("PUPPET_HOME");

    static void Note(string line) => File.AppendAllText(Path.Combine(Home, "seen"), line + "\n");

    static bool Told(string name)
    {
        string path = Path.Combine(Home, name);
        bool told = File.Exists(path);
        if (told)
            File.Delete(path);
        return told;
    }

    static string Describe()
    {
        OutriderUpdate update = OutriderUpdate.Current;
        return string.Join("|",
            OutriderSession.Version, OutriderSession.Language,
            string.Join("+", OutriderSession.Components), OutriderSession.HasComponent("voice-ru"),
            update == null ? "none" : $"{update.Version},{update.Ready},{update.Mandatory}",
            OutriderSession.Token);
    }

    static void Main(string[] args)
    {
        if (OutriderLauncher.StartIfAbsent(args[0]))
        {
            Note("started the launcher");
            return;
        }
        for (string last = null; !Told("quit"); Thread.Sleep(50))
        {
            string now = Describe();
            if (now != last)
                Note(last = now);
            if (!Told("restart"))
                continue;
            if (OutriderLauncher.RequestRestart(args[0]))
                return;
            Note("no launcher");
        }
    }
}
