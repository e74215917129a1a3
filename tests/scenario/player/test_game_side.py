"""What a running game hears from `outrider-cli play`, and what it can ask of it."""

import stat

import pytest

from support.game_side import EAGER, TALKER, game_files, see_update, tell_game
from support.launching import push_with
from support.trees import assert_tree, game, noise
from support.window import runs

ONE = game("1", {"data": noise(200_000)}, TALKER)
TWO = game("2", {"data": noise(200_000, 2)}, TALKER)


@pytest.fixture(autouse=True)
def installed(studio, player):
    studio.push(ONE, "1")
    player.run("update")


def start(player, **options):
    playing = player.start("play", **options)
    runs(player, 1)
    return playing


def test_an_update_is_downloaded_beside_the_game_and_taken_by_a_restart(studio, player, nginx):
    playing = start(player, env=EAGER)
    see_update(player, None)
    assert stat.S_IMODE(game_files(player, "games")[0].stat().st_mode) == 0o600
    studio.push(TWO, "2")
    see_update(player, {"version": "2", "mandatory": False, "ready": True})
    assert_tree(player.dir, ONE)
    nginx.forget()

    tell_game(player, "restart")
    assert [run[0] for run in runs(player, 2)] == ["1", "2"]
    see_update(player, None)
    assert_tree(player.dir, TWO)
    assert nginx.bytes_sent() < len(TWO["data"])
    tell_game(player, "quit")
    assert playing.wait()["game_exit"] == 0
    assert not game_files(player, "games")


def test_on_a_metered_link_the_game_only_hears_of_it(studio, player):
    player.run("settings", "metered", "true")
    playing = start(player, env=EAGER)
    studio.push(TWO, "2", "--mandatory")
    see_update(player, {"version": "2", "mandatory": True, "ready": False})
    studio.sign("rollback", "--channel", "stable")
    see_update(player, None)
    tell_game(player, "quit")
    playing.wait()
    assert len(runs(player, 1)) == 1


def test_the_status_follows_another_program(studio, player):
    start(player)
    studio.push(TWO, "2")
    player.run("check", expect=None)
    see_update(player, {"version": "2", "mandatory": False, "ready": False})
    player.run("update", "--download-only")
    see_update(player, {"version": "2", "mandatory": False, "ready": True})


def test_a_pinned_game_hears_only_of_what_it_must_take(studio, player):
    studio.push(TWO, "2")
    player.run("update", "--version", "1")
    start(player, env=EAGER)
    see_update(player, None)
    tell_game(player, "restart")
    runs(player, 2)
    studio.push(game("3", script=TALKER), "3", "--mandatory")
    see_update(player, {"version": "3", "mandatory": True, "ready": False})
    tell_game(player, "restart")
    assert [run[0] for run in runs(player, 3)] == ["1", "1", "3"]


def test_an_update_is_not_ready_without_a_component_that_was_added(studio, player):
    start(player)
    studio.push(TWO | {"art.hd": noise(1000)}, "2", "--component", "hd=*.hd")
    player.run("update", "--download-only")
    see_update(player, {"version": "2", "mandatory": False, "ready": True})
    player.run("components", "add", "hd")
    see_update(player, {"version": "2", "mandatory": False, "ready": False})
    player.run("update", "--download-only")
    see_update(player, {"version": "2", "mandatory": False, "ready": True})


def test_a_restart_outlasts_the_launch_option(studio, player):
    push_with(studio, "[launch safe]\narg = -safe\n", TWO, "2")
    playing = player.start("play", "--option", "safe")
    runs(player, 1)
    push_with(studio, "", game("3", script=TALKER), "3")
    tell_game(player, "restart")
    assert [run[0] for run in runs(player, 2)] == ["2", "3"]
    tell_game(player, "quit")
    assert "option-gone" in playing.wait().notices


def test_a_release_is_not_announced_before_its_start(studio, player):
    studio.push(TWO, "2", "--at", "2099-01-01 10:00", "--no-encrypt")
    player.run("update")
    start(player)
    see_update(player, None)


def test_a_home_that_cannot_be_written_costs_only_the_status(studio, player):
    studio.push(game("2", script='echo "status: ${OUTRIDER_STATUS_FILE-none}"'), "2")
    folder = player.machine.home / ".local/state/outrider/test-game"
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "games").symlink_to("nowhere/at/all")
    assert "status: none" in player.run("play", env={"OUTRIDER_STATUS_FILE": "outer"}).stderr
