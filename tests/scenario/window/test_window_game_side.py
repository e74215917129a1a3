"""The window beside a running game: its status file, its token, and "update and restart"."""

import pytest

from support.account_server import AccountServer
from support.game_side import EAGER, TALKER, game_files, see_update, tell_game
from support.machine import wait_until
from support.trees import game
from support.window import LINGER, RECORD, runs


@pytest.mark.parametrize("while_playing", ["stay", "close"])
def test_update_and_restart(studio, player, open_window, while_playing):
    studio.push(game("1", script=TALKER), "1")
    player.run("update")
    player.run("settings", "while-playing", while_playing)
    window = open_window(**EAGER)
    window.press("Play")
    see_update(player, None)
    studio.push(game("2", script=TALKER), "2", "--mandatory")
    see_update(player, {"version": "2", "mandatory": True, "ready": True})

    tell_game(player, "restart")
    assert [run[0] for run in runs(player, 2)] == ["1", "2"]
    see_update(player, None)
    tell_game(player, "quit")
    if while_playing == "stay":
        window.see("Up to date")
        window.close()
    window.running.wait()
    assert not game_files(player, "games")


def test_no_update_is_committed_under_a_game_that_runs_from_elsewhere(studio, player, open_window):
    studio.push(game("1", script=f"exec sh -c 'cd; {RECORD}; {LINGER}'"), "1")
    player.run("update")
    window = open_window(**EAGER)
    window.press("Play")
    runs(player, 1)
    studio.push(game("2"), "2")
    see_update(player, {"version": "2", "mandatory": False, "ready": True})
    window.see("It installs when the game closes")
    assert player.run("status")["version"] == "1"
    tell_game(player, "quit")
    window.see("Up to date")
    assert player.run("status")["version"] == "2"
    window.close()


def test_a_match_keeps_its_token_past_a_start_script_and_a_closed_window(
    bare_studio, nginx, player, open_window, cleanup
):
    accounts = cleanup.enter_context(AccountServer())
    accounts.add("ann@example.com", "secret")
    accounts.token_life = 2
    bare_studio.init(nginx.url, account_url=accounts.url)
    bare_studio.push(game("1", script=f"({RECORD}; {LINGER}) &"), "1")
    player.run("update")
    player.login("ann@example.com", "secret")
    window = open_window()
    window.press("Play")
    runs(player, 1)
    window.see("The game is running")
    window.keys("ctrl+q")
    wait_until(lambda: not window.on_screen(), "the window to close")

    [file] = game_files(player, "tokens")
    before = file.read_text()
    accounts.token_life = 3600
    wait_until(lambda: file.read_text() != before, "a new token")
    wait_until(lambda: accounts.owner(file.read_text()) == "ann@example.com", "a valid token")
    tell_game(player, "quit")
    window.running.wait()
    assert not file.exists()
