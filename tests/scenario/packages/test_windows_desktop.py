"""The taskbar, sleep, notifications and Task Scheduler under Wine, which logs what it lacks."""

import re

import pytest
from support.bundles import GAME, Bundled, make_kit, publish_bundle
from support.desktop import wait_for_log
from support.trees import noise
from support.wine import WINDOWS_BUILD, assert_windows_tree, probe_game, scheduled_tasks

pytestmark = [pytest.mark.outside, pytest.mark.xdist_group("wine")]


def test_a_download_in_the_window_and_then_without_it(wine, studio, new_machine, tmp_path):
    def push(version):
        build = probe_game(version, {"data": noise(600_000) + version.encode()})
        studio.push(build, version, exec="game.exe")
        return build

    wine.start_task_scheduler()
    push("1")
    kit = make_kit(WINDOWS_BUILD, tmp_path / "kit", ".exe")
    [download] = publish_bundle(studio, kit, "1", env={"PATH": "/none"})["files"]
    machine = new_machine("player", wine.built())
    player = Bundled(machine, download, ".exe")
    stub = player.home / f"{GAME}-launcher.exe"
    player.run("settings", "limit-rate", "200k")

    channels = "-all,fixme+explorerframe,fixme+powermgnt"
    logged = machine.start(stub, "--play", env={"WINEDEBUG": channels}).wait().stderr
    # Wine logs only the first call of each of the taskbar's methods.
    assert re.search(r"SetProgressValue.*ullTotal 64", logged)
    assert re.search(r"SetProgressState.*flags 2", logged)
    assert logged.count("PowerCreateRequest") == 1  # which Wine refuses

    player.run("settings", "limit-rate", "--unset")
    player.run("settings", "background-updates", "yes")
    [task] = scheduled_tasks(wine, GAME)
    assert "<DisallowStartIfOnBatteries>true<" in task
    # Wine keeps no action of a task, so the command comes from the launcher's note of it.
    note = machine.home / f".local/state/outrider/{GAME}/background-command"
    _language, program, *arguments = note.read_text().split("\n")
    assert program == machine.programs.argument(stub)
    build = push("2")
    machine.start(stub, *arguments)
    wait_for_log(machine, "desktop: notified: Version 2 is ready to play.")
    assert_windows_tree(machine.home / f".local/share/outrider/{GAME}/game", build)
    player.run("uninstall")
    assert scheduled_tasks(wine, GAME) == []
