"""Named ways to start the game."""

import pytest
from support.launching import OPTIONS, program, push_with, runs, with_editor
from support.machine import wait_until
from support.trees import assert_tree


@pytest.fixture
def released(studio):
    push_with(studio, OPTIONS, with_editor("1"), "1", "--arg=-always")
    return studio


def test_an_option_starts_its_program_and_is_remembered(released, player):
    assert (player.run("status")["option"], player.run("status")["options"]) == ("default", [])
    player.run("play")
    assert not player.run("play", "--option", "Safe", "--", "-mine").notices
    assert "“Safe mode”" in player.run("play").notices["option"]
    player.run("play", "--option", "editor")
    assert runs(player) == ["game 1|game|-always", "game 1|game|-always|-safe|-mine",
                            "game 1|game|-always|-safe", "editor|tools|two words"]

    status = player.run("status", env={"LANGUAGE": "ru"})
    assert status["option"] == "editor"
    assert status["options"] == [{"name": "safe", "title": "Безопасный режим"},
                                 {"name": "editor", "title": "Редактор колод"}]
    assert "* editor   Deck editor" in player.run("status", json=False).stdout

    assert "default, safe, editor" in player.run("play", "--option", "vulkan", expect=2)["message"]
    player.run("settings", "launch-option", "no such/name", expect=2)
    assert player.run("status")["option"] == "editor"
    player.run("play", "--option", "default")
    assert not player.run("play").notices
    assert runs(player) == ["game 1|game|-always"] * 2


def test_a_choice_outlasts_updates_until_a_release_drops_it(released, player):
    player.run("play", "--option", "safe")
    released.push(with_editor("2"), "2")
    player.run("play")
    push_with(released, "", with_editor("2"), "3")
    assert "“safe”" in player.run("play").notices["option-gone"]
    assert not player.run("play").notices
    assert runs(player)[1:] == ["game 2|game|-always|-safe", "game 2|game|", "game 2|game|"]


def test_an_options_executable_is_restored_like_the_games(released, player):
    player.run("update")
    (player.dir / "tools/editor.sh").write_text("#!/bin/sh\nexit 5\n")
    assert "displaced" in player.run("play", "--option", "editor").notices
    assert runs(player) == ["editor|tools|two words"]


def test_an_editor_that_asks_for_an_update_is_not_changed_under(studio, player):
    cli = " ".join(player.machine.programs.command("outrider-cli"))
    asks = f'{cli} --profile "{player.profile}" --dir "{player.dir}" update; echo $? > "$HOME/code"'
    first = with_editor("1") | {"tools/editor.sh": program("editor", asks)}
    push_with(studio, OPTIONS, first, "1")
    player.run("update")
    studio.push(with_editor("2"), "2")
    player.machine.start(player.dir / "tools/editor.sh")
    code = player.machine.home / "code"
    assert wait_until(lambda: code.read_text(), "the update to end") == "7\n"
    assert_tree(player.dir, first)
