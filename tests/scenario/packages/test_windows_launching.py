"""Launch options and prerequisites under Wine, which grants elevation without asking."""

import pytest
from support.actors import Player
from support.launching import push_with, runs
from support.machine import wait_until
from support.wine import PROBE, probe_game, wait_for_window, xdotool

pytestmark = [pytest.mark.outside, pytest.mark.xdist_group("wine")]

BATCH = """
[prerequisite codecs]
exec = redist files/setup.cmd
arg = two words
elevate = true
"""
EDITOR = """
[launch editor]
exec = tools/editor.cmd
"""
RUNTIME = """
[prerequisite runtime]
exec = redist files/runtime.exe
arg = exit
arg = 3010
restart = 3010
elevate = true

[prerequisite broken]
exec = redist files/runtime.exe
arg = exit
arg = -1073741515

[launch probe]
exec = tools/probe.exe
arg = exit
arg = 7
"""


@pytest.fixture(scope="module")
def programs(wine):
    return wine.built()


@pytest.fixture
def player(new_machine, studio):
    machine = new_machine("Игрок")
    return Player(machine, studio.profile, machine.home / "My games (x64)")


def build(version):
    """Each batch file notes its run in ~/runs. The installer's finds that by its working folder."""
    return probe_game(version, {
        "redist files/setup.cmd": "@echo codecs %*>> ..\\..\\runs\r\n",
        "redist files/runtime.exe": PROBE.read_bytes(),
        "tools/editor.cmd": "@echo editor>> ..\\runs\r\n",
        "tools/probe.exe": PROBE.read_bytes(),
    })


def test_from_the_command_line(studio, player):
    push_with(studio, BATCH + RUNTIME, build("1"), "1", exec="game.exe")
    played = player.run("play", "--option", "probe", "--install-prerequisites", expect=7)
    assert "“runtime”" in played.notices["restart-needed"]
    assert "0xC0000135" in played.notices["prerequisite-failed"]
    assert "“broken”" in player.run("play", expect=7).notices["prerequisite-due"]
    assert runs(player) == ['codecs "two words"']

    probe = player.machine.start(player.dir / "tools/probe.exe", "wait")
    wait_until(lambda: "waiting" in probe.stdout, "the probe")
    studio.push(build("2"), "2", exec="game.exe")
    assert "probe.exe" in player.run("update", expect=7)["message"]


def test_in_the_window(studio, player, wine):
    push_with(studio, BATCH + EDITOR, build("1"), "1", exec="game.exe")
    player.run("update")
    player.open_window(wine.display)
    window = wait_for_window(wine, "test-game")
    log = player.machine.home / ".local/state/outrider/test-game/outrider.log"
    settings = player.machine.home / ".config/outrider/test-game/settings.ini"

    def press_until(keys, path, text, count=1):
        xdotool(wine, "windowfocus", "--sync", window, "key", "--delay", 500, *keys.split())
        wait_until(lambda: path.read_text().count(text) >= count, text)

    press_until("Return", log, "needs other programs")
    press_until("Shift_L Escape Tab Return Down Return", settings, "launch-option=editor")
    press_until("shift+Tab Return", log, "needs other programs", 2)
    assert runs(player) == []
    press_until("Shift_L Return", log, "the game exited")
    assert runs(player) == ['codecs "two words"', "editor"]
