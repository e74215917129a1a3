"""Check for updates, Stop, the crash report, the testers' channels and scaling."""

import re
import shutil
import subprocess
from pathlib import Path

import polib

from support import CHECKOUT
from support.account_server import AccountServer
from support.browser import catch_links, link
from support.machine import wait_until
from support.trees import assert_tree, game
from support.window import LINGER, WITH_CHOOSER, Window
from support.xvfb import xvfb

USER, PASSWORD = "ann@example.com", "correct horse"
# Deaf to a polite request, as is the program that it runs from outside the game's folder.
HUNG = "trap '' TERM; sleep 600 & echo $$ $! > ~/ids.new; mv ~/ids.new ~/ids; wait"
# Logs its first token and a renewed one, also in forms that no pattern would know, and crashes.
CARELESS = """
log=$XDG_CONFIG_HOME/unity3d/Fans/Cards/Player.log; mkdir -p "${log%/*}"
{ echo the start of the log; seq 30000; } > "$log"
yes filler | head -c 5000000
while [ "$(cat "$OUTRIDER_TOKEN_FILE")" = "$OUTRIDER_TOKEN" ]; do sleep 0.05; done
for token in "$OUTRIDER_TOKEN" "$(cat "$OUTRIDER_TOKEN_FILE")"; do
    { echo "signature=${token##*.}"; echo "$token" | cut -c 20-90; } | tee -a "$log"
done
echo "NullReferenceException in $HOME/deck" >> "$log"
printf 'last words \\377\\000!\\n' >&2
kill -SEGV $$
"""


def is_alive(pid):
    try:
        return "State:\tZ" not in Path(f"/proc/{pid}/status").read_text()
    except OSError:
        return False


def test_checking_repairing_and_plain_errors(installed, studio, nginx, player, open_window):
    window = open_window()
    window.press("Check for updates")
    window.see("You have the latest version")
    studio.push(game("2"), "2")
    window.keys("F5")
    window.see("Version 2")
    window.see("Up to date")

    nginx.stop()
    window.keys("F5")
    window.see("Could not check for updates. Cannot connect to the server. Check your")
    window.press("RU")
    window.button("Играть")
    window.keys("F5")
    window.see("Не удаётся подключиться к серверу. Проверьте")
    window.press("EN")
    window.button("Play")

    next(path for path in player.dir.iterdir() if path.is_file()).unlink()
    window.press("Play")
    window.see("missing or damaged")
    assert "127.0.0.1" not in "".join(window.texts())
    window.button("Repair")
    nginx.start()
    window.press("Repair")
    window.see("Up to date")
    assert_tree(player.dir, game("2"))
    window.close()


def test_every_translation_keeps_an_address_after_its_noun():
    """The window finds addresses by that; see gui/model/plain_words.h."""
    for entry in polib.pofile(str(CHECKOUT / "po/ru.po")):
        if any(name.startswith(("src/net", "src/account")) for name, _ in entry.occurrences):
            english = re.findall(r"(?:server|proxy) %s", entry.msgid)
            russian = re.findall(r"(?:[Сс]ервер\w*(?: учётных записей)?|[Пп]рокси) %s", entry.msgstr)
            assert len(english) == len(russian), entry.msgid
            assert not re.match(r"%s (?!is not signed|Trying|lacks a file that is needed\.)",
                                entry.msgid)


def test_stop_ends_a_hung_game_and_nothing_else(studio, player, open_window):
    studio.push(game("1", script=HUNG), "1")
    player.run("update")
    ids = player.machine.home / "ids"

    def stop():
        wait_until(ids.exists, "the game")
        pids = ids.read_text().split()
        ids.unlink()
        window.press("Stop the game…")
        window.see_focus("Cancel")
        window.press("Stop the game")
        wait_until(lambda: not any(map(is_alive, pids)), "the game's end")

    window = open_window()
    window.press("Play")
    window.see("The game is running")
    assert "Start another" not in [widget.name for widget in window.widgets()]
    stop()
    window.see("The game was stopped")
    window.see("Up to date")
    window.see_no("unexpectedly")

    player.start("play")
    wait_until(ids.exists, "the game")
    tool = player.dir / "editor"
    shutil.copy("/bin/sleep", tool)
    editor = player.machine.start(tool, "600")
    window.keys("F5")
    stop()
    window.see("“editor” is still running")
    assert editor.process.poll() is None
    editor.close()
    window.see("Up to date")
    window.close()


def test_the_crash_report(bare_studio, nginx, player, open_window, cleanup):
    accounts = cleanup.enter_context(AccountServer())
    accounts.add(USER, PASSWORD)
    accounts.token_life = 3
    bare_studio.init(nginx.url, account_url=accounts.url)
    with bare_studio.profile.open("a") as profile:
        profile.write("[links]\nsupport = Help | https://example.com/help\n")
    bare_studio.push(game("1", {"Cards_Data/app.info": "Fans\nCards"}, CARELESS), "1")
    player.run("update")
    player.login(USER, PASSWORD)
    links = catch_links(player.machine)
    window = open_window(**WITH_CHOOSER)
    window.press("Play")
    assert "memory" in window.see("error code 139")
    window.press("Save a report…")
    first, second = player.machine.home / "first.txt", player.machine.home / "second.txt"
    window.save_file("Save a report", first)
    window.see("The report was saved")
    window.press("Contact support")
    assert link(links, 1) == "https://example.com/help"
    window.close()

    player.run("report", second)
    kept = [path for path in player.machine.home.glob("**/runs/*/*")]
    assert kept and all(p.stat().st_mode & 0o077 == 0 and p.stat().st_size < 70_000 for p in kept)
    for text in first.read_text(), second.read_text():
        assert "exit code 139" in text and "last words \ufffd!" in text
        assert "NullReferenceException in ~/deck" in text and "the start of the log" not in text
        assert text.count("signature=[hidden]\n[hidden]\n") == 4
        text += "".join(path.read_text() for path in kept)
        assert not any(secret[at:at + 20] in text
                       for secret in accounts.secrets for at in range(len(secret) - 20))


def test_the_game_and_its_output_outlive_the_window(studio, player, open_window):
    log = Path(player.machine.env["XDG_CONFIG_HOME"]) / "unity3d/Fans/Cards/Player.log"
    log.parent.mkdir(parents=True)
    log.write_text("an unknown token of an earlier launcher")
    script = f"{LINGER}; echo still here && touch ~/done"
    studio.push(game("1", {"Cards_Data/app.info": "Fans\nCards"}, script), "1")
    player.run("update")
    window = open_window()
    window.press("Play")
    window.see("The game is running")
    window.close()
    (player.machine.home / "quit").touch()
    wait_until((player.machine.home / "done").exists, "the game's last line")
    report = player.machine.home / "report.txt"
    player.run("report", report)
    assert "still here" in report.read_text() and "unknown token" not in report.read_text()


def test_testers_channels(installed, studio, player, open_window):
    def controls():
        return {widget.name for widget in window.widgets()}

    def wait_for(version):
        wait_until(lambda: player.run("status")["version"] == version, version)
        window.see("Up to date")

    studio.push(game("2"), "2-night", "--public", channel="night")
    code = studio.sign("private create", "--channel", "qa")["code"]
    studio.push(game("3"), "3-qa", channel="qa")
    window = open_window()
    window.see("Up to date")
    assert "Channel" not in controls()
    window.press("Settings")
    window.press("About")
    assert "Testing" not in controls()
    window.press("Tools for testers")
    window.press("Testing")
    window.press("Choose channel…")
    window.fill("Channel name", "nigth")
    window.keys("Return")
    assert "x86" not in window.see("no channel “nigth”")
    assert "beta" not in controls() and window.unnamed_controls() == []
    window.fill("Channel name", "night")
    window.keys("Return")
    wait_for("2-night")

    window.press("Channel")
    window.fill("Channel name", code)
    window.keys("Return")
    wait_for("3-qa")
    code = studio.sign("private replace", "--channel", "qa")["code"]
    window.keys("F5")
    window.see("Your access code no longer works")
    window.press("Enter code")
    window.see_focus("Access code")
    window.type(code, "Return")
    wait_for("3-qa")
    window.press("Channel")
    window.press("Leave channel")
    wait_for("1")
    assert "qa" not in player.run("channel")["channels"]

    player.run("channel", "--code-stdin", stdin=code)
    studio.sign("private replace", "--channel", "qa")
    window.keys("F5")
    window.press("Back to the main channel")
    window.see("Up to date")
    assert player.run("channel")["channels"] == ["stable", "beta"]
    window.close()


def test_the_window_follows_the_desktops_scaling(installed, player, bus):
    with xvfb(1920, 1200) as display:
        # At 200% the smallest window would not fit this screen, so it is scaled a little less.
        for dpi, size in {120: "1374x850", 144: "1650x1020", 192: "1920x1104"}.items():
            subprocess.run(["xprop", "-display", display, "-root", "-f", "RESOURCE_MANAGER", "8s",
                            "-set", "RESOURCE_MANAGER", f"Xft.dpi:\t{dpi}\n"], check=True)
            window = Window(player, display, bus)
            window.see("Up to date")
            assert size in window.xdotool("getwindowgeometry", window.on_screen()[0])
            window.keys("Tab")
            for name in ("Minimize", "Close the launcher", "Game", "News", "Patch notes", "RU"):
                window.keys("Tab")
                window.see_focus(name)
            window.close()
