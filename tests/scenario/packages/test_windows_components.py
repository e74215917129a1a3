"""Components under Wine, on the command line and in the window."""

import subprocess

import pytest
from support.components import SECTIONS, cards, having
from support.machine import wait_until
from support.trees import GAME_EXEC
from support.wine import assert_windows_tree, probe_game

pytestmark = [pytest.mark.outside, pytest.mark.xdist_group("wine")]


@pytest.fixture(scope="module")
def programs(wine):
    return wine.built()


def push(studio, edition):
    tree = probe_game(str(edition), {p: it for p, it in cards(edition).items() if p != GAME_EXEC})
    studio.project.write_text("[platform windows-x86_64]\nexec = game.exe\n" + SECTIONS, "utf-8")
    studio.push(tree, str(edition), exec="game.exe")
    return tree


def test_components_are_added_patched_and_removed(studio, player):
    first = push(studio, 1)
    player.run("components", "add", "hd")
    player.run("update")
    assert_windows_tree(player.dir, having(first, "hd"))

    second = push(studio, 2)
    updated = player.run("update")
    assert updated["route"] == "patch" and updated["downloaded"] < 25_000
    (player.dir / "cards/mine.hd").write_text("mine")
    player.run("components", "remove", "hd")
    player.run("components", "add", "voice-ru")
    assert "OUTRIDER_COMPONENTS=voice-ru" in player.run("play", json=False).stdout.split()
    assert_windows_tree(player.dir, having(second, "voice-ru") | {"cards/mine.hd": "mine"})


def test_the_window_offers_the_components_of_the_systems_language(studio, player, wine):
    tree = push(studio, 1)
    window = player.open_window(wine.display, **wine.in_russian())

    def press_install_or_play():
        search = ["xdotool", "search", "--onlyvisible", "--name", "test-game"]
        subprocess.run([*search, "windowfocus", "key", "--window", "0", "Return", "sleep", "0.5"],
                       env={"DISPLAY": wine.display}, capture_output=True)
        return "OUTRIDER_COMPONENTS=voice-ru" in (window.stdout + window.stderr).split()

    wait_until(press_install_or_play, "the game", 180)
    window.close()
    assert_windows_tree(player.dir, having(tree, "voice-ru"))
