"""Installers that run once before the game's first start."""

import os
import shutil
import signal

import pytest
from support.actors import Player
from support.launching import RUNTIME, program, push_with, runs, with_runtime
from support.machine import wait_until
from support.terminal import on_terminal
from support.trees import write_tree

INSTALLER, GAME = "runtime|redist|/quiet", "game|game|"
# pkexec is for users, and a user namespace makes one of root.
AS_USER = ["unshare", "--user"] if os.geteuid() == 0 else []


@pytest.fixture
def released(studio):
    push_with(studio, RUNTIME, with_runtime(), "1")
    return studio


def installer_exits(player, code):
    (player.machine.home / "exit").write_text(str(code))


def state(player):
    (one,) = player.run("status")["prerequisites"]
    return one["state"]


def test_with_nobody_to_ask_the_game_starts_and_no_installer_does(released, player):
    assert "“Runtime”" in player.run("play", stdin="y\n").notices["prerequisite-due"]
    assert "prerequisites install" in player.run("play", json=False, stdin="y\n").stderr
    assert "[Y/n]" not in on_terminal(player, "--json", "play")
    assert runs(player) == [GAME] * 3
    assert player.run("prerequisites")["prerequisites"] == [
        {"name": "runtime", "title": "Runtime", "version": None, "elevate": False, "state": "due"}]

    player.run("prerequisites", "skip")
    assert not player.run("play", "--install-prerequisites").notices
    assert (state(player), runs(player)) == ("skipped", [GAME])
    player.run("prerequisites", "install")
    player.run("prerequisites", "install")
    player.run("prerequisites", "skip", "runtime")
    assert (state(player), runs(player)) == ("installed", [INSTALLER])
    player.run("prerequisites", "install", "runtime")
    assert runs(player) == [INSTALLER]
    player.run("prerequisites", "install", "other", expect=2)
    player.run("prerequisites", "remove", expect=2)


def test_each_version_runs_once_on_each_computer(released, player, new_player):
    def installs(player):
        player.run("play", "--install-prerequisites")
        return runs(player) == [INSTALLER, GAME]

    assert installs(player) and not installs(player)
    released.push(with_runtime() | {"more": "data"}, "2")
    assert not installs(player)
    released.push(with_runtime("# newer"), "3")
    assert installs(player)
    player.run("rollback")
    assert not installs(player)

    player.run("update")
    push_with(released, RUNTIME + "version = 14.4\n", with_runtime("# newer"), "4")
    assert installs(player)
    released.push(with_runtime("# signed again"), "5")
    assert not installs(player)
    assert not installs(Player(player.machine, player.profile, player.dir.parent / "other/game"))

    friend = new_player()
    shutil.copytree(player.dir, friend.dir)
    assert installs(friend)


def test_a_terminal_is_asked(released, player):
    asked, anyway = "Install it now? [Y/n]", "anyway? [Y/n]"
    on_terminal(player, "play", answers=[(asked, "\x04")], expect=130)
    on_terminal(player, "play", answers=[(asked, "Нет"), (anyway, "n")], expect=130)
    assert runs(player) == []
    installer_exits(player, 3)
    shown = on_terminal(player, "play", answers=[(asked, "what?"), (asked, "y"), (anyway, "")])
    assert "error code 3" in shown and runs(player) == [INSTALLER, GAME]
    installer_exits(player, 0)
    assert anyway not in on_terminal(player, "play", answers=[(asked, "")])
    assert asked not in on_terminal(player, "play")
    assert runs(player) == [INSTALLER, GAME, GAME]


def test_only_declared_exit_codes_count(studio, player):
    push_with(studio, RUNTIME.replace("0, 38", "38"), with_runtime(), "1")
    failed = player.run("play", "--install-prerequisites")
    assert "“Runtime”" in failed.notices["prerequisite-failed"]
    assert runs(player) == [INSTALLER, GAME]
    assert "error code 0" in player.run("prerequisites", "install", expect=1)["message"]
    assert state(player) == "due"

    installer_exits(player, 10)
    result = player.run("prerequisites", "install")
    assert result["restart"] and "Restart" in result.notices["restart-needed"]
    assert state(player) == "installed"
    installer_exits(player, 38)
    assert not player.run("prerequisites", "install", "runtime")["restart"]


@pytest.mark.parametrize("name", ["setup.sh", "payload.cab"])
def test_changed_bytes_are_never_run(released, player, name):
    player.run("update")
    path = player.dir / "redist" / name
    before = path.stat()
    path.write_bytes(path.read_bytes()[:-1] + b" ")
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert f"redist/{name}" in player.run("prerequisites", "install", expect=5)["message"]
    assert runs(player) == []
    player.run("repair")
    player.run("prerequisites", "install")
    assert runs(player) == [INSTALLER]


def test_a_running_installer_is_not_doubled_or_killed_or_given_the_token(studio, player):
    waits = 'env > ~/seen; while [ ! -e ~/quit ]; do sleep 0.05; done; touch ~/ended'
    push_with(studio, RUNTIME, with_runtime(waits), "1")
    home = player.machine.home
    first = player.start("play", "--install-prerequisites", env={"OUTRIDER_TOKEN": "secret"})
    wait_until((home / "seen").exists, "the installer")
    player.run("prerequisites", "install", expect=7)
    first.send(signal.SIGTERM)
    first.wait(expect=130)
    (home / "quit").touch()
    wait_until((home / "ended").exists, "the installer's end")
    assert (state(player), runs(player)) == ("due", [INSTALLER])
    assert "secret" not in (home / "seen").read_text()


def test_elevation_goes_through_pkexec(studio, player):
    push_with(studio, RUNTIME + "elevate = yes\n", with_runtime(), "1")
    player.run("update")
    tools = player.machine.home / "bin"

    def install(expect):
        wrapper = [*AS_USER, "env", f"PATH={tools}"]
        return player.run("prerequisites", "install", wrapper=wrapper, expect=expect)

    assert "lacks pkexec" in install(6)["message"]
    write_tree(tools, {"pkexec": program("pkexec", "exit 126")})
    assert "not allowed" in install(6)["message"]
    asked = f"pkexec|redist|--keep-cwd|--disable-internal-agent|{player.dir}/redist/setup.sh|/quiet"
    assert (state(player), runs(player)) == ("due", [asked])
    write_tree(tools, {"pkexec": program("pkexec", 'shift 2; exec "$@"')})
    install(0)
    assert (state(player), runs(player)) == ("installed", [asked, INSTALLER])


def test_no_component_takes_an_installers_files(studio, player):
    tree = with_runtime() | {"redist/data.cab": b"cabinet", "art.cab": b"art"}
    pushed = push_with(studio, RUNTIME + "[component art]\nfiles = *.cab\n", tree, "1")
    assert "redist/data.cab" in pushed.notices["component-program"]
    player.run("update")
    assert (player.dir / "redist/data.cab").exists() and not (player.dir / "art.cab").exists()
