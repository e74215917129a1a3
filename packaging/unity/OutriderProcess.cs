using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Runtime.InteropServices;
using System.Text;
using System.Text.RegularExpressions;

/// <summary>
/// Starts a program that outlives the game and holds none of its files. It calls the system
/// itself, as IL2CPP has no System.Diagnostics.Process.
/// </summary>
static class OutriderProcess
{
    const string Libc = "libc.so.6";

    public static bool Start(IList<string> words)
    {
        return Path.DirectorySeparatorChar == '\\' ? StartOnWindows(words) : StartOnLinux(words);
    }

    /// <summary>The C runtime's rules: backslashes double before a quote, and nowhere else.</summary>
    internal static string Quote(string word)
    {
        return "\"" + Regex.Replace(word, "(\\\\*)(\"|\\z)", match =>
            match.Groups[1].Value + match.Groups[1].Value + (match.Groups[2].Length > 0 ? "\\\"" : ""))
            + "\"";
    }

    static bool StartOnWindows(IList<string> words)
    {
        const int showNormally = 1, highestError = 32;
        string arguments = string.Join(" ", words.Skip(1).Select(Quote));
        string folder = Path.GetDirectoryName(words[0]);
        IntPtr result = ShellExecuteW(IntPtr.Zero, "open", words[0], arguments, folder, showNormally);
        return result.ToInt64() > highestError;
    }

    // The shell ends at once, so the launcher is no child of the game, and waits for it to quit.
    static bool StartOnLinux(IList<string> words)
    {
        const int firstOwnFile = 3, actionsSize = 256;
        var texts = new List<IntPtr>();
        var shell = new[] { "/bin/sh", "-c", "cd / && exec \"$@\" &", "sh" };
        IntPtr[] arguments = ToNative(shell.Concat(words), texts);
        IntPtr[] environment = ToNative(
            Environment.GetEnvironmentVariables().Keys.Cast<string>()
                .Select(name => name + "=" + Environment.GetEnvironmentVariable(name)),
            texts);
        IntPtr actions = Marshal.AllocHGlobal(actionsSize);
        posix_spawn_file_actions_init(actions);
        posix_spawn_file_actions_addclosefrom_np(actions, firstOwnFile);
        int child;
        int error = posix_spawn(out child, arguments[0], actions, IntPtr.Zero, arguments, environment);
        posix_spawn_file_actions_destroy(actions);
        Marshal.FreeHGlobal(actions);
        texts.ForEach(Marshal.FreeHGlobal);
        return error == 0;
    }

    /// <summary>A list of UTF-8 strings that ends in null. Each is also added to `owner`.</summary>
    static IntPtr[] ToNative(IEnumerable<string> words, List<IntPtr> owner)
    {
        var list = new List<IntPtr>();
        foreach (string word in words)
        {
            byte[] bytes = Encoding.UTF8.GetBytes(word + "\0");
            list.Add(Marshal.AllocHGlobal(bytes.Length));
            Marshal.Copy(bytes, 0, list[list.Count - 1], bytes.Length);
        }
        owner.AddRange(list);
        list.Add(IntPtr.Zero);
        return list.ToArray();
    }

    [DllImport("shell32.dll", CharSet = CharSet.Unicode, ExactSpelling = true)]
    static extern IntPtr ShellExecuteW(
        IntPtr window, string verb, string file, string arguments, string folder, int show);

    [DllImport(Libc)]
    static extern int posix_spawn(
        out int child, IntPtr path, IntPtr actions, IntPtr attributes, IntPtr[] arguments,
        IntPtr[] environment);

    [DllImport(Libc)]
    static extern int posix_spawn_file_actions_init(IntPtr actions);

    [DllImport(Libc)]
    static extern int posix_spawn_file_actions_addclosefrom_np(IntPtr actions, int lowest);

    [DllImport(Libc)]
    static extern int posix_spawn_file_actions_destroy(IntPtr actions);
}
