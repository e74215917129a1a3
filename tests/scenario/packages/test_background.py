"""Updates while the window is closed, run as the system's scheduler would run them."""

import re
import shutil

import pytest
from support import BUILD
from support.bundles import GAME, Bundled, make_kit, publish_bundle
from support.components import SECTIONS, cards, declare
from support.desktop import pretend_systemd, private_desktop, wait_for_log
from support.machine import wait_until
from support.trees import assert_tree, game, noise, write_tree
from support.window import LINGER, RECORD

UNIT = f"outrider-{GAME}-update"


@pytest.fixture(scope="module")
def kit(tmp_path_factory):
    return make_kit(BUILD, tmp_path_factory.mktemp("kit"))


@pytest.fixture
def desktop(cleanup):
    return cleanup.enter_context(private_desktop())


@pytest.fixture
def player(studio, kit, new_machine, desktop):
    """Has version 1, and has opted in."""
    studio.push(game("1", {}, f"{RECORD}\n{LINGER}"), "1")
    [download] = publish_bundle(studio, kit, "1")["files"]
    player = Bundled(new_machine("100% $player"), download)
    pretend_systemd(player.machine)
    player.run("update")
    assert scheduled_files(player) == []
    player.run("settings", "background-updates", "yes")
    return player


def scheduled_files(player):
    return sorted(path.name for path in player.machine.home.glob(f".config/**/{UNIT}*"))


def fire(player, desktop):
    """Starts the service, with as few variables as systemd gives."""
    service = (player.machine.home / f".config/systemd/user/{UNIT}.service").read_text()
    script = re.search(r'^ExecStart=/bin/sh "(.*)"$', service, re.M)[1]
    env = {name: None for name in player.machine.env if name.endswith("_HOME")} | desktop.env
    return player.machine.start("/bin/sh", re.sub(r"([%$])\1", r"\1", script), env=env)


def version(player):
    return player.run("status")["version"]


def test_it_updates_unless_something_stands_in_the_way(studio, nginx, player, desktop):
    asked = (player.machine.home / "systemctl").read_text()
    assert f"--user enable {UNIT}.timer\n--user start {UNIT}.timer\n" in asked
    studio.push(game("2"), "2")

    def assert_stands_aside(reason):
        nginx.forget()
        fire(player, desktop).wait()
        wait_for_log(player.machine, f"not now, as {reason}")
        assert nginx.requests() == [] and version(player) == "1"

    desktop.metered = True
    assert_stands_aside("the connection is metered")
    desktop.metered = False
    player.run("settings", "metered", "true")
    assert_stands_aside("the player saves traffic")
    player.run("settings", "metered", "false")

    folder = player.machine.home / f".local/share/outrider/{GAME}/game"
    running = player.machine.start(folder / next(iter(game("1"))))
    wait_until((player.machine.home / "runs").exists, "the game")
    assert_stands_aside("the game is running")
    running.kill()

    fire(player, desktop).wait()
    assert_tree(folder, game("2"))
    assert [words[4] for words in desktop.notifications] == ["Version 2 is ready to play."]
    player.run("rollback")
    assert_stands_aside("a version is pinned")


def test_it_has_the_language_of_the_players_session(studio, player, desktop):
    player.run("settings", "background-updates", "yes", env={"LANGUAGE": "ru"})
    declare(studio, SECTIONS + "[component voice-en]\nfiles = voice/en.txt\nlanguage = en\n")
    studio.push(cards(2), "2")
    fire(player, desktop).wait()
    components = player.run("status")["components"]
    assert [one["name"] for one in components if one["installed"]] == ["voice-ru"]


def test_it_makes_way(studio, player, desktop):
    studio.push(game("2", {"data": noise(3_000_000)}), "2")
    player.run("settings", "limit-rate", "50k")
    log = player.machine.home / f".local/state/outrider/{GAME}/outrider.log"

    def start_download():
        log.write_text("")
        run = fire(player, desktop)
        wait_for_log(player.machine, "staging 2")
        return run

    run = start_download()
    assert player.run("background", "--stop")["stopped"]
    run.wait()
    run = start_download()
    desktop.metered = True
    run.wait()
    wait_for_log(player.machine, "stopping, as the connection is metered")
    desktop.metered = False

    run = start_download()
    assert player.run("--limit-rate", "1G", "update")["committed"]
    run.wait()
    assert desktop.notifications == []


def test_it_follows_a_self_update_and_a_move(studio, kit, player, desktop, tmp_path):
    publish_bundle(studio, write_tree(shutil.copytree(kit, tmp_path / "kit"), {"new": "x"}), "2")
    assert player.run("self-update")["state"] == "ready"
    elsewhere = player.machine.home / "elsewhere"
    player.run("move", elsewhere)
    studio.push(game("2"), "2")
    fire(player, desktop).wait()
    wait_until(lambda: desktop.notifications, "the update")
    assert_tree(elsewhere, game("2"))
    assert not player.has_opened(2), "only a window ends a new launcher's trial"


def test_every_way_out_removes_it(player, desktop):
    everything = [f"{UNIT}.service", f"{UNIT}.sh", f"{UNIT}.timer"]
    settings = player.machine.home / f".config/outrider/{GAME}/settings.ini"
    second = player.machine.home / "second"

    def assert_removes(remove):
        assert scheduled_files(player) == everything
        (player.machine.home / "systemctl").unlink()
        remove()
        assert scheduled_files(player) == []
        assert f"--user stop {UNIT}.timer" in (player.machine.home / "systemctl").read_text()

    for words in (["update"], ["uninstall"]):
        player.run("--dir", second, *words)
    for remove in (lambda: player.run("settings", "background-updates", "no"),
                   lambda: (settings.write_text(""), fire(player, desktop).wait()),
                   lambda: player.run("uninstall")):
        assert_removes(remove)
        assert player.run("settings")["settings"]["background-updates"] != "true"
        player.run("settings", "background-updates", "yes")
    assert_removes(lambda: (shutil.rmtree(player.home), fire(player, desktop).wait()))


def test_a_path_that_no_scheduler_takes_is_refused(player):
    player.run("settings", "background-updates", "no")
    odd = player.machine.home / "a\nb"
    said = player.run("--dir", odd, "settings", "background-updates", "yes", expect=2)
    assert "unusual characters" in said["message"] and scheduled_files(player) == []
    assert player.run("settings")["settings"]["background-updates"] is None
