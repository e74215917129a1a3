"""The window on a desktop: taskbar, sleep, notifications, the menu, and the studio's notice."""

import shutil
import time
from pathlib import Path

import pytest

from support import BUILD
from support.actors import Player
from support.browser import catch_links, link
from support.bundles import GAME, Bundled, bundle, make_kit
from support.desktop import GNOME, KDE, LOGIND, entry_command, private_desktop, wait_for_log
from support.keyring import mute_bus
from support.machine import wait_until
from support.programs import Programs
from support.trees import game, noise
from support.window import RECORD, Window, runs


@pytest.fixture
def desktop(cleanup):
    return cleanup.enter_context(private_desktop())


def look_away(window):
    root = window.xdotool("search", "--maxdepth", 0, "--name", "").strip()
    # With the focus on the root, X gives the keys to whatever is under the pointer.
    window.xdotool("mousemove", 1279, 799, "windowfocus", root)


def test_a_download_shows_outside_the_window(studio, player, open_window, desktop):
    studio.push(game("1", {"data": noise(2_000_000)}), "1")
    player.run("settings", "limit-rate", "20k")
    window = open_window(**desktop.env)
    window.button("Install")
    assert not desktop.taskbar and not desktop.keeps_awake()

    window.press("Install")
    for service, asks in ((GNOME, 4), (KDE, "Downloading the game"), (LOGIND, "idle")):
        wait_until(lambda: desktop.keeps_awake() == [service], f"{service} to hold off sleep")
        assert asks in desktop.inhibitors[service]
        wait_until(lambda: desktop.taskbar and desktop.taskbar[-1][1]["progress"] > 0, "progress")
        window.press("Pause")
        wait_until(lambda: not desktop.keeps_awake(), "a pause to allow sleep")
        if service != LOGIND:
            desktop.remove(service)
            window.press("Resume")
    assert desktop.taskbar[-1][0] == "application://outrider.desktop"
    assert desktop.taskbar[-1][1]["progress-visible"]
    window.close()
    assert not desktop.taskbar[-1][1]["progress-visible"]

    # The pause holds while the window is closed.
    settings = player.machine.home / f".config/outrider/{GAME}/settings.ini"
    settings.write_text("[settings]\nbackground-updates = yes\n")
    player.open_window("", "--background").wait()
    wait_for_log(player.machine, "not now, as the download is paused")

    window = open_window(**desktop.env)
    look_away(window)
    window.press("Resume")
    [notification] = wait_until(lambda: desktop.notifications, "the notification")
    assert notification[3:5] == (GAME, "Version 1 is ready to play.")
    assert not desktop.taskbar[-1][1]["progress-visible"]
    wait_until(lambda: not desktop.keeps_awake(), "the end to allow sleep")
    desktop.click_notification()
    wait_until(lambda: desktop.withdrawn, "the click to bring the window forward")

    # Nothing is announced to a player who is looking.
    studio.push(game("2", {"data": noise(2_000_000)}), "2")
    window.press("Play")
    window.see("Version 2")
    window.see("Up to date")
    window.close()
    assert len(desktop.notifications) == 1


def test_a_bus_that_never_answers_stops_nothing(studio, player, display):
    studio.push(game("1", {}, RECORD), "1")
    with mute_bus() as address:
        player.open_window(display, "--play", GTK_A11Y="none", GSETTINGS_BACKEND="memory",
                           DBUS_SYSTEM_BUS_ADDRESS=address).wait()
    assert runs(player, 1)


def test_a_long_notice_is_read_whole(installed, studio, player, open_window):
    notice = "Known problems:\n- Slow\n- No shop\n\n" + "Sorry. " * 130 + "https://a.example/status"
    studio.sign("notice", "--channel", "stable", "--text", f"en={notice}")
    links = catch_links(player.machine)
    window = open_window()
    assert window.see("Known problems") == "Known problems:\n- Slow\n- No shop"
    window.press("Read all")
    assert window.see("Sorry") == notice
    window.keys("Tab", "shift+Tab")
    window.see_focus(notice)
    window.keys("space")
    assert link(links, 1) == "https://a.example/status"
    window.keys("Escape")
    for text, cut in ("Brief.", False), ("Wordy. " * 140, True):
        studio.sign("notice", "--channel", "stable", "--text", f"en={text}")
        window.keys("F5")
        window.see(text[:6])
        window.wait_for(lambda: any(w.name == "Read all" for w in window.widgets()) == cut,
                        "button to match the notice")
    window.close()


def test_the_notice_outlasts_the_launchers_messages(installed, studio, player, open_window):
    # At noon there, so that no midnight falls into the test.
    hours = time.gmtime().tm_hour - 12
    noon = time.time() // 3600 * 3600
    start, end = (time.strftime("%FT%RZ", time.gmtime(noon + 60 * m)) for m in (175, 295))
    studio.sign("maintenance", "--channel", "stable", "--at", start, "--until", end)
    studio.sign("notice", "--channel", "stable", "--text", "en=<b>See</b> https://a.example/x?a&b.")
    links = catch_links(player.machine)
    window = open_window(TZ=f"AAA{hours:+}")
    window.see("Planned maintenance: today, 14:55–16:55.")
    window.press("Settings")
    window.press("Game files")
    window.press("Verify")
    window.see("files are intact")
    window.see("Planned maintenance")
    notice = window.see("<b>See</b> https://a.example/x?a&b.")
    window.see_no("files are intact")

    def reach_the_link():
        window.keys("shift+Tab")
        return any(widget.focused and widget.name == notice for widget in window.widgets())

    wait_until(reach_the_link, "the link")
    window.keys("space")
    assert link(links, 1) == "https://a.example/x?a&b"
    window.press("RU")
    window.see("Плановые техработы: сегодня с 14:55 до 16:55.")
    window.close()


def test_a_bundle_joins_the_menu_and_updates_while_closed(studio, machine, display, bus, tmp_path):
    studio.push(game("1", {}, RECORD), "1")
    [download] = bundle(studio, make_kit(BUILD, tmp_path / "kit"), "1")["files"]
    home = Bundled(machine, download).home
    entry = machine.home / f".local/share/applications/outrider-{GAME}.desktop"
    autostart = machine.home / f".config/autostart/outrider-{GAME}-update.desktop"

    def open_window():
        machine.programs = Programs({"outrider": home / f"{GAME}-launcher"})
        return Window(Player(machine, home / "versions/1/outrider.ini"), display, bus, True)

    window = open_window()
    assert window.xdotool("search", "--classname", f"^outrider-{GAME}$")
    window.press("Add to the menu")
    window.see("now in your applications menu")
    assert entry_command(entry) == [str(home / f"{GAME}-launcher")]
    assert Path(entry.read_text().split("Icon=")[1].split("\n")[0]).read_bytes()[1:4] == b"PNG"
    window.press("Install")
    window.see("Up to date")
    window.press("Settings")
    window.press("Downloads")
    window.press("Update in the background")
    wait_until(autostart.exists, "the autostart entry")
    window.close()

    # The player moves the bundle, and the next window mends both.
    home = shutil.move(home, machine.home / 'a "$b\\ c')
    window = open_window()
    wait_until(lambda: entry_command(entry) == [str(home / f"{GAME}-launcher")], "the new path")
    at_login = entry_command(autostart)[:-1]  # without its delay
    studio.push(game("2", {}, RECORD), "2")
    machine.run(*at_login)
    wait_for_log(machine, "not now, as the window is open")
    assert not any("applications menu" in text for text in window.texts())
    play = entry_command(entry, "Desktop Action play")
    window.press("Settings")
    window.press("Show in the applications menu")
    wait_until(lambda: not entry.exists(), "the entry's removal")
    window.close()

    machine.run(*at_login)
    assert machine.run(home / "outrider-cli", "--json", "status")["version"] == "2"
    machine.run(*play, env={"DISPLAY": display, "GTK_A11Y": "none"})
    assert runs(Player(machine, studio.profile), 1)[0][0] == "2"
