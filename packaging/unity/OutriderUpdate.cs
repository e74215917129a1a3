using System.Collections.Generic;
using System.Diagnostics;

/// <summary>A release that came out while the game runs, or that the player has skipped.</summary>
public sealed class OutriderUpdate
{
    const int FreshMilliseconds = 1000;

    static readonly Stopwatch sinceRead = new Stopwatch();
    static OutriderUpdate current;

    /// <summary>Null while the game is up to date. Cheap enough to ask in every frame.</summary>
    public static OutriderUpdate Current
    {
        get
        {
            lock (sinceRead)
            {
                if (!sinceRead.IsRunning || sinceRead.ElapsedMilliseconds >= FreshMilliseconds)
                    Read();
                return current;
            }
        }
    }

    public string Version { get; }

    /// <summary>The launcher will not start the running version again.</summary>
    public bool Mandatory { get; }

    /// <summary>It is downloaded, so a restart takes only a moment.</summary>
    public bool Ready { get; }

    OutriderUpdate(Dictionary<string, object> fields)
    {
        Version = OutriderJson.Field(fields, "version") as string;
        Mandatory = true.Equals(OutriderJson.Field(fields, "mandatory"));
        Ready = true.Equals(OutriderJson.Field(fields, "ready"));
    }

    // A file that cannot be read just now leaves what was known.
    static void Read()
    {
        sinceRead.Restart();
        var status = OutriderJson.ReadObject(OutriderSession.Variable("OUTRIDER_STATUS_FILE"));
        if (status == null)
            return;
        var update = OutriderJson.Field(status, "update") as Dictionary<string, object>;
        current = update == null ? null : new OutriderUpdate(update);
    }
}
