"""The taskbar, sleep, notifications and Task Scheduler under Wine, which logs what it lacks."""

import html
import re

import pytest
from support.bundles import GAME, Bundled, make_kit, publish_bundle
from support.desktop import wait_for_log
from support.machine import wait_until
from support.trees import noise
from support.wine import (WINDOWS_BUILD, assert_windows_tree, probe_game, scheduled_tasks,
                          wait_for_window, xdotool)

pytestmark = [pytest.mark.outside, pytest.mark.xdist_group("wine")]

NORMAL, PAUSED = "2", "8"  # the taskbar's states


def test_a_download_in_the_window_and_then_without_it(wine, studio, new_machine, tmp_path):
    def push(version):
        build = probe_game(version, {"data": noise(3_000_000) + version.encode()})
        studio.push(build, version, exec="game.exe")
        return build

    push("1")
    kit = make_kit(WINDOWS_BUILD, tmp_path / "kit", ".exe")
    [download] = publish_bundle(studio, kit, "1", env={"PATH": "/none"})["files"]
    machine = new_machine("player", wine.built())
    player = Bundled(machine, download, ".exe")
    stub = player.home / f"{GAME}-launcher.exe"
    player.run("settings", "limit-rate", "20k")

    channels = "-all,trace+explorerframe,fixme+explorerframe,fixme+powermgnt"
    window = machine.start(stub, "--play", env={"WINEDEBUG": channels})

    def logged(pattern):
        return re.findall(pattern, window.stderr)

    def press(key):
        xdotool(wine, "windowfocus", wait_for_window(wine, GAME), "sleep", 0.5, "key", key)

    state = r"SetProgressState.*flags (\w+)"
    wait_until(lambda: len(set(logged(r"SetProgressValue.*ullCompleted (\w+)"))) > 1, "progress", 180)
    assert set(logged(state)) == {NORMAL}
    assert logged(r"Power(Set|Clear)Request") == ["Set"] * 2
    press("Return")
    wait_until(lambda: PAUSED in logged(state), "the pause")
    wait_until(lambda: logged(r"PowerClearRequest"), "a pause to allow sleep")
    press("ctrl+q")
    window.wait()

    player.run("settings", "limit-rate", "--unset")
    player.run("update")
    player.run("settings", "background-updates", "yes")
    [task] = scheduled_tasks(wine, GAME)
    assert "<Interval>PT1H</Interval>" in task and "<EndBoundary>" in task
    program, arguments = re.search(r"<Command>(.*)</Command><Arguments>(.*)</Arg", task).groups()
    assert html.unescape(program) == f'"{machine.programs.argument(stub)}"'
    build = push("2")
    machine.start(stub, *arguments.split())
    wait_for_log(machine, "desktop: notified: Version 2 is ready to play.")
    assert_windows_tree(machine.home / f".local/share/outrider/{GAME}/game", build)
    player.run("uninstall")
    assert scheduled_tasks(wine, GAME) == []
