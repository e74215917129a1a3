"""The Windows build under Wine, beside a game that reads its files and asks for a restart."""

import json
from pathlib import Path

import pytest

from support import conda
from support.account_server import AccountServer
from support.actors import Player
from support.game_side import EAGER, game_files, see_note, see_update, tell_game
from support.identity import Dotnet
from support.machine import wait_until
from support.sample_game import SAVE, VOICES, push_sample, sample_tree
from support.wine import WINDOWS_BUILD, probe_game, windows_path

pytestmark = [pytest.mark.outside, pytest.mark.xdist_group("wine")]


@pytest.fixture(scope="module")
def programs(wine):
    return wine.built()


def test_a_game_that_holds_its_token_file_open_gets_the_new_token(
    bare_studio, nginx, player, cleanup
):
    accounts = cleanup.enter_context(AccountServer())
    accounts.add("ann@example.com", "secret")
    bare_studio.init(nginx.url, account_url=accounts.url)
    bare_studio.push(probe_game("1"), "1", exec="game.exe")
    player.run("update")
    player.login("ann@example.com", "secret")
    accounts.token_life = 6
    playing = player.start("play", "--", "keep", "OUTRIDER_TOKEN_FILE")
    wait_until(lambda: "holding" in playing.stderr, "the game")
    [file] = game_files(player, "tokens")

    with file.open() as held:
        before = held.read()
        accounts.token_life = 3600
        wait_until(lambda: file.read_text() != before, "a new token")
        wait_until(lambda: accounts.owner(file.read_text()) == "ann@example.com", "a valid token")
        held.seek(0)
        assert held.read() == file.read_text()


def test_the_sample_game_restarts_into_an_update_through_the_window(studio, player, wine):
    push_sample(studio, "1.0.0", sample_tree("1.0.0", "", WINDOWS_BUILD, ".exe"))
    player.run("components", "add", "voice-ru")
    assert "Bestiary" in player.run("play", "--option", "bestiary", "--", "--text").stderr
    assert "It cries" in player.run("play", "--option", "default", "--", "--text").stderr
    save = (player.dir / SAVE).read_bytes()

    player.run("settings", "arguments", "--", "--text --until-update=1.0.0")
    window = player.open_window(wine.display, "--play", **EAGER)
    see_update(player, None)
    push_sample(studio, "1.1.0", sample_tree("1.1.0", "", WINDOWS_BUILD, ".exe"))
    shown = window.wait().stdout

    assert "Update ready: version 1.1.0" in shown and "Sample Game 1.1.0" in shown
    assert (player.dir / SAVE).read_bytes() != save
    assert all((player.dir / name).read_bytes() == data for name, data in VOICES.items())
    command = json.loads((player.dir / ".outrider/launcher.json").read_text())["command"]
    assert command[0].endswith("outrider.exe") and command[1] == "--profile"


def test_the_unity_package_on_windows(studio, new_machine, tmp_path):
    runtime = conda.installed("dotnet-win", "dotnet-runtime=8", "--platform=win-64", "--no-deps")
    puppet = Path(Dotnet(tmp_path / "dotnet").build("puppet")[1])
    words = [windows_path(runtime / "dotnet/dotnet.exe"), windows_path(puppet), "%~dp0Game_Data"]
    script = "@" + " ".join(f'"{word}"' for word in words) + "\r\n"

    def push(version):
        tree = {"game.bat": script, "Game_Data/level": version}
        studio.push(tree, version, "--platform", "windows-x86_64", exec="game.bat")

    machine = new_machine("Игрок")
    machine.env["PUPPET_HOME"] = windows_path(machine.home)
    machine.env["WINEDLLOVERRIDES"] += ";mscoree=b"  # Wine loads no managed DLL without it
    player = Player(machine, studio.profile, machine.home / "My games (x64)")
    push("1")
    window = player.open_window(machine.env["DISPLAY"], "--play", **EAGER)
    see_note(player, r"1\|en\|\|False\|none\|")
    push("2")
    see_note(player, r"1\|en\|\|False\|2,True,False\|")
    tell_game(player, "restart")
    see_note(player, r"2\|en\|\|False\|none\|")
    tell_game(player, "quit")
    window.wait()

    push("3")
    machine.run(player.dir / "game.bat")
    see_note(player, r"3\|en\|\|False\|none\|")
    tell_game(player, "quit")
    wait_until(lambda: not game_files(player, "games"), "the end of the game")
