"""packaging/unity, compiled and run by .NET and by Mono. Unity itself is not among the tools."""

import json
import re
import shlex
import signal

import pytest

from support import CHECKOUT
from support.account_server import AccountServer
from support.actors import Player
from support.game_side import EAGER, see_note, tell_game
from support.identity import Dotnet, build_with_mono
from support.machine import wait_until
from support.trees import GAME_EXEC, game
from support.window import GTK_ENV

PACKAGE = CHECKOUT / "packaging/unity"
outside = [pytest.mark.outside, pytest.mark.xdist_group("unity")]


def test_the_package_is_whole():
    """Unity ignores a file that has no .meta in a package that it may not write to."""
    assets = {path.name for path in PACKAGE.iterdir() if path.suffix != ".meta"}
    metas = list(PACKAGE.glob("*.meta"))
    assert {path.stem for path in metas} == assets
    guids = {re.search(r"(?m)^guid: ([0-9a-f]{32})$", path.read_text())[1] for path in metas}
    assert len(guids) == len(assets)
    assert json.loads((PACKAGE / "Outrider.asmdef").read_text())["name"] == "Outrider"
    version = json.loads((PACKAGE / "package.json").read_text())["version"]
    assert f"\n  version: '{version}'," in (CHECKOUT / "meson.build").read_text()


@pytest.fixture(scope="module", params=[pytest.param(n, marks=outside) for n in ("dotnet", "mono")])
def script(request, tmp_path_factory):
    work = tmp_path_factory.mktemp(request.param)
    if request.param == "mono":
        command = build_with_mono("puppet", work)
    else:
        command = Dotnet(work / "work").build("puppet")
    return f'{shlex.join(command)} "$(dirname "$0")/Game_Data"'


@pytest.fixture
def player(new_machine, bare_studio):
    machine = new_machine("Игрок")
    machine.env |= {"LANG": "C.UTF-8", "PUPPET_HOME": str(machine.home)}
    return Player(machine, bare_studio.profile, machine.home / "Мои \"игры\" & $co")


def build(version, script):
    return game(version, {"Game_Data/level": version, "voice/ru/cry": "Ура!"}, script)


def test_a_game_hears_all_and_restarts(script, bare_studio, nginx, player, cleanup):
    accounts = cleanup.enter_context(AccountServer())
    accounts.add("ann@example.com", "secret")
    bare_studio.init(nginx.url, account_url=accounts.url)
    bare_studio.push(build("1", script), "1", "--component", "voice-ru=voice/ru/**")
    player.run("components", "add", "voice-ru")
    player.login("ann@example.com", "secret")
    accounts.token_life = 2
    playing = player.start("play", env=EAGER)
    first = see_note(player, r"1\|en\|voice-ru\|True\|none\|(.+)")[1]
    accounts.token_life = 3600
    wait_until(lambda: see_note(player, r"1\|.*\|(.+)")[1] != first, "a new token")
    wait_until(lambda: accounts.owner(see_note(player, r"1\|.*\|(.+)")[1]), "a valid token")

    bare_studio.push(build("2", script), "2", "--mandatory")
    see_note(player, r"1\|.*\|2,True,True\|.+")
    tell_game(player, "restart")
    see_note(player, r"2\|en\|voice-ru\|True\|none\|.+")
    tell_game(player, "quit")
    assert playing.wait()["game_exit"] == 0


def test_a_game_opens_its_launcher(script, studio, player, display):
    desktop = {"DISPLAY": display, "GTK_A11Y": "none", **GTK_ENV}
    studio.push(build("1", script), "1")
    window = player.open_window(display, "--play", **desktop)
    see_note(player, r"1\|en\|\|False\|none\|")

    # With its launcher gone, "update and restart" opens a new one.
    window.send(signal.SIGKILL)
    studio.push(build("2", script), "2")
    tell_game(player, "restart")
    see_note(player, r"2\|en\|\|False\|none\|")
    tell_game(player, "quit")
    wait_until(lambda: not window.has_processes(), "the end of the launcher")

    studio.push(build("3", script), "3")
    by_its_icon = player.machine.start(player.dir / GAME_EXEC, env=desktop)
    see_note(player, r"3\|en\|\|False\|none\|")
    assert "started the launcher\n" in (player.machine.home / "seen").read_text()
    tell_game(player, "quit")
    wait_until(lambda: not by_its_icon.has_processes(), "the end of the launcher")


def test_a_game_with_no_launcher_goes_on(script, studio, player):
    folder = studio.build(build("1", script))
    running = player.machine.start(folder / GAME_EXEC)
    see_note(player, r"\|\|\|False\|none\|")
    tell_game(player, "restart")
    see_note(player, "no launcher")
    tell_game(player, "quit")
    running.wait()
