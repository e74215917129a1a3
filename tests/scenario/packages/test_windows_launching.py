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
    state = player.machine.home / ".local/state/outrider/test-game"

    def logged(text):
        log = state / "outrider.log"
        return log.exists() and text in log.read_text()

    def press(*keys):
        xdotool(wine, "windowfocus", "--sync", window, "key", "--delay", 300, *keys, "sleep", 0.5)

    press("Return")
    wait_until(lambda: logged("needs other programs"), "the question")
    assert runs(player) == []
    wait_until(lambda: logged("the installer of") or press("Return"), "the installer")
    wait_until(lambda: logged("the game exited"), "the game")
    assert runs(player) == ['codecs "two words"']

    settings = player.machine.home / ".config/outrider/test-game/settings.ini"
    press("Tab", "space", "Down", "Return")
    wait_until(lambda: settings.exists() and "=editor" in settings.read_text(), "the choice")
    press("shift+Tab", "Return")
    assert wait_until(lambda: runs(player), "the editor") == ["editor"]
