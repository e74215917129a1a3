"""Choosing, adding and removing components."""

import json
import shutil

from support.components import SECTIONS, cards, declare, having, publish
from support.jobs import Snapshot
from support.machine import wait_until
from support.publishing import join
from support.trees import Exe, assert_tree, game, noise, read_tree, write_tree

RUSSIAN = {"LANGUAGE": "ru", "LANG": "ru_RU.UTF-8"}


def states(result):
    return {each["name"]: (each["installed"], each["chosen"]) for each in result["components"]}


def told(player):
    return player.run("play", json=False).stdout.split("components=")[1].split()[0]


def test_defaults_and_the_players_language_come_unasked(studio, player, new_player):
    declare(studio, SECTIONS + "default = true\n")
    studio.push(cards(1), "1")
    assert told(player) == "[hd]"
    assert_tree(player.dir, having(cards(1), "hd"))

    russian = new_player()
    russian.run("update", env=RUSSIAN)
    assert told(russian) == "[voice-ru,hd]", "another language takes nothing away"
    assert "Русская озвучка" in russian.run("components", json=False, env=RUSSIAN).stdout

    player.run("settings", "language", "ru")
    assert states(player.run("status"))["voice-ru"] == (False, True)
    player.run("components", "remove", "voice-ru")
    player.run("components", "remove", "hd")
    assert told(player) == "[]"
    assert_tree(player.dir, having(cards(1)))


def test_a_component_is_added_and_removed_by_the_next_update(studio, player, nginx):
    publish(studio, 1)
    listed = player.run("components")
    assert [(each["name"], each["title"], each["size"]) for each in listed["components"]] == [
        ("voice-ru", "Russian voices", 64_000), ("hd", "HD card art", 200_000)]
    assert not player.dir.exists()
    player.run("components", "add", "voice-ru")
    player.run("update")
    assert_tree(player.dir, having(cards(1), "voice-ru"))

    assert states(player.run("components", "add", "hd"))["hd"] == (False, True)
    player.run("repair")
    assert_tree(player.dir, having(cards(1), "voice-ru"))
    assert 200_000 <= player.run("check", expect=10)["download_size"] < 210_000
    assert "Added the component hd" in player.run("update", json=False).stdout
    assert_tree(player.dir, cards(1))
    whole = player.run("status")
    player.run("check")

    nginx.stop()
    assert "not-checked" in player.run("components", "remove", "hd").notices
    assert told(player) == "[voice-ru,hd]", "the game is told what is there"
    nginx.start()
    assert player.run("update")["route"] == "local"
    assert_tree(player.dir, having(cards(1), "voice-ru"))
    status = player.run("status")
    assert (status["manifest"], status["size"]) == (whole["manifest"], whole["size"] - 200_000)
    player.run("verify")

    assert "voice-ru, hd" in player.run("components", "add", "4k", expect=2)["message"]
    player.run("components", "add", expect=2)
    player.run("components", "hd", expect=2)


def test_removing_frees_the_disk_and_spares_the_players_files(studio, player):
    publish(studio, 1, "--keep", "voice/ru/volume.ini")
    player.run("components", "add", "hd")
    player.run("update", env=RUSSIAN)
    second = cards(1) | game("2", {"voice/ru/volume.ini": "5"})
    studio.push(second, "2", "--keep", "voice/ru/volume.ini")
    player.run("update")
    own = {"voice/ru/mine.ogg": b"my recording", "voice/ru/volume.ini": b"11"}
    write_tree(player.dir, own | {"cards/0.hd": b"my drawing"})
    player.run("components", "remove", "hd")
    player.run("components", "remove", "voice-ru")
    assert "displaced" in player.run("update").notices
    assert_tree(player.dir, having(second) | own)
    kept = [entry for entry in read_tree(player.dir / ".outrider").values()
            if isinstance(entry, bytes)]
    assert b"my drawing" in kept and sum(map(len, kept)) < 20_000


def test_the_choice_outlives_rollback_pin_repair_and_move(studio, player, nginx):
    publish(studio, 1)
    player.run("update")
    publish(studio, 2)
    player.run("components", "add", "hd")
    assert player.run("update")["route"] == "patch"
    assert_tree(player.dir, having(cards(2), "hd"))
    player.run("rollback")
    assert_tree(player.dir, having(cards(1), "hd"))
    player.run("components", "add", "voice-ru")
    assert told(player) == "[voice-ru,hd]"
    assert_tree(player.dir, cards(1))

    player.run("components", "remove", "hd")
    player.run("update")
    nginx.stop()
    player.run("rollback")
    assert_tree(player.dir, having(cards(1), "voice-ru"))
    nginx.start()
    shutil.rmtree(player.dir / "voice")
    player.run("verify", expect=5)
    player.run("repair")
    player.run("move", player.machine.home / "moved")
    player.dir = player.machine.home / "moved"
    assert_tree(player.dir, having(cards(1), "voice-ru"))
    player.run("uninstall")
    assert not player.dir.exists()


def test_a_download_goes_on_whatever_is_chosen_meanwhile(studio, player, nginx):
    tree = cards(1) | {"z.hd": noise(3_000_000)}
    declare(studio)
    studio.push(tree, "1")
    player.run("update")
    player.run("components", "add", "hd")
    stage = player.dir / ".outrider/stage"
    running = player.start("update", "--limit-rate", "1M")
    wait_until(lambda: any(it.stat().st_size > 1_000_000 for it in stage.glob("*/0/*")), "slots")
    running.kill()
    assert_tree(player.dir, having(tree))
    begun = Snapshot(player.dir)

    player.run("components", "add", "voice-ru")
    nginx.forget()
    player.run("update")
    assert nginx.bytes_sent() < 2_400_000
    assert_tree(player.dir, tree)

    begun.restore()
    player.run("components", "remove", "hd")
    assert not list(stage.iterdir())


def test_a_download_is_not_whole_once_a_component_is_added(studio, player):
    publish(studio, 1)
    player.run("update")
    publish(studio, 2)
    player.run("update", "--download-only")
    assert player.run("check", expect=10)["download_size"] == 0
    player.run("components", "add", "hd")
    assert player.run("check", expect=10)["download_size"] >= 200_000

    player.run("components", "remove", "hd")
    player.run("update")
    publish(studio, 3, "--at", "2099-01-01 10:00", "--no-encrypt")
    player.run("update")
    player.run("components", "add", "hd")
    player.run("update")
    staged = read_tree(player.dir / ".outrider/stage").values()
    assert cards(3)["cards/0.hd"] in staged


def test_a_pinned_player_is_told_how_to_get_a_component(studio, player):
    publish(studio, 1)
    publish(studio, 2)
    player.run("update", "--version", "1")
    assert "update --version 1" in player.run("components", "add", "hd", json=False).stdout
    studio.sign("prune", "--keep", "1", "--grace", "0s")
    assert "no longer on the server" in player.run("play").notices["not-updated"]


def test_a_push_says_which_files_a_renamed_component_takes(studio):
    publish(studio, 1)
    renamed = SECTIONS.replace("[component hd]", "[component art]")
    declare(studio, renamed + "default = true\n")
    assert "component-new" not in studio.push(cards(2), "2", "--dry-run").notices
    declare(studio, renamed)
    assert "cards/0.hd" in studio.push(cards(2), "2").notices["component-new"]
    assert "component-new" not in studio.push(cards(3), "3").notices


def test_an_adopted_folder_keeps_the_components_that_it_has(studio, player):
    publish(studio, 2)
    write_tree(player.dir, having(cards(1), "hd"))
    player.run("update")
    assert_tree(player.dir, having(cards(2), "hd"))


def test_the_command_line_declares_components_and_pushes_inherit_them(studio, player):
    tree = game("1", {"a/x": "a", "b/x": "b", "b/tool": Exe(b"#!/bin/sh\n"), "c": "c"})
    first = studio.push(tree, "1", "--component", "a=a/", "--component", "b=b/**", "--component",
                        "b=*.sh", "--component", "void=nothing")
    assert {"component-program", "empty-component"} <= first.notices.keys()
    studio.push(tree | game("2"), "2")
    player.run("update")
    assert_tree(player.dir, game("2", {"c": "c"}))
    studio.push(tree | game("3"), "3", "--component", "c=/c")
    assert states(player.run("components")) == {"c": (False, False)}
    studio.push(tree | game("4"), "4", "--fresh")
    player.run("update")
    assert_tree(player.dir, tree | game("4"))

    for bad in ("a", "a=", "=x", "Русский=x", "a,b=x"):
        assert "NAME=GLOB" in studio.push(tree, "5", "--component", bad, expect=2)["message"]
    many = {f"part{n}": str(n) for n in range(65)}
    options = [word for name in many for word in ("--component", f"{name}={name}")]
    assert "at most 64" in studio.push(game("5", many), "5", *options, expect=2)["message"]
    studio.push(game("5", many), "5", *options[2:])
    player.run("components", "add", "part64")
    player.run("update")
    assert_tree(player.dir, game("5", {"part0": "0", "part64": "64"}))


def test_a_project_file_with_components_replaces_the_inherited_ones(studio, player):
    studio.project.write_text(SECTIONS)
    studio.push(cards(1), "1")
    studio.project.write_text("[component hd]\nfiles = cards/0.hd\nlanguage = EN_us\n")
    studio.push(cards(2), "2")
    (only,) = player.run("components")["components"]
    assert (only["name"], only["size"], only["chosen"]) == ("hd", 50_000, True)
    for language in ("Русский", "rus", "ru_RU, en"):
        studio.project.write_text(f"[component hd]\nfiles = *.hd\nlanguage = {language}\n")
        assert "such as ru" in studio.push(cards(3), "3", expect=2)["message"]


def test_a_private_channel_keeps_components_through_a_new_code(studio, player, nginx):
    declare(studio)
    studio.sign("private create", "--channel", "qa")
    studio.push(cards(1), "1", channel="qa")
    studio.push(cards(2), "2", channel="qa")
    join(player, studio.sign("private replace", "--channel", "qa")["code"])
    player.run("components", "add", "voice-ru")
    assert player.run("update", "--version", "1")["downloaded"] < 260_000
    updated = player.run("update")
    assert updated["route"] == "patch" and updated["downloaded"] < 20_000
    assert_tree(player.dir, having(cards(2), "voice-ru"))


def test_the_publisher_shows_what_each_component_costs(studio):
    publish(studio, 1)
    release = publish(studio, 2)["channels"][0]["release"]

    def downloads(where):
        return {each["name"]: each["download"] for each in where["components"]}

    assert downloads(release) == {"voice-ru": 64_000, "hd": 200_000}
    update = downloads(release["updates"][0])
    assert 3_200 <= update["voice-ru"] < 3_600 and 10_000 <= update["hd"] < 10_400
    compare = ("compare", studio.repo, "--from", "1", "--to", "2")
    compared = studio.run(*compare)
    assert downloads(compared) == update
    assert {each["path"]: each["component"] for each in compared["files"]}["cards/0.hd"] == "hd"
    assert json.dumps(release["components"]) in json.dumps(studio.run("status", studio.repo).last)
    for command in (compare, ("status", studio.repo)):
        said = studio.run(*command, json=False).stdout
        assert "base game" in said and "voice-ru" in said
