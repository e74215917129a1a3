"""The Windows build under Wine, beside a game that reads its files and asks for a restart."""

import json

import pytest

from support.account_server import AccountServer
from support.game_side import EAGER, game_files, see_update
from support.machine import wait_until
from support.sample_game import SAVE, VOICES, push_sample, sample_tree
from support.wine import WINDOWS_BUILD, probe_game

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
