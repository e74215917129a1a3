"""Every file operation of every job is a failure point. OUTRIDER_TEST_DEEP=1 tries far more."""

import dataclasses
import errno
import os
import shutil
import signal
import tempfile
from pathlib import Path

import pytest
from support import faults, jobs
from support.actors import Player, Studio
from support.faults import COUNT, DEEP, FAIL_FROM, FAIL_ONCE, KILL, Fault, operations, run_with
from support.jobs import Snapshot
from support.machine import Machine
from support.trees import assert_tree, game, read_tree, whole, write_tree

FAULTS = {"kill": KILL, "fail-once": FAIL_ONCE, "fail-from": FAIL_FROM}
READS = ("open", "read", "stat", "list")
ERRAND_FAULTS = FAULTS if DEEP else ["kill"]
FAULT_SETS = {"writes": FAULTS.values()}
if DEEP:
    FAULT_SETS["reads"] = [Fault(errno.EIO, times=1, reads=True), Fault(errno.EIO, reads=True)]


@pytest.fixture(scope="module")
def profile(programs, tmp_path_factory):
    studio = Studio(Machine(programs, tmp_path_factory.mktemp("studio")))
    jobs.publish(studio)
    studio.machine.close()
    return studio.profile


@pytest.fixture
def player(programs, profile, cleanup):
    """Lives in memory where it can, which makes thousands of runs bearable."""
    parent = "/dev/shm" if os.access("/dev/shm", os.W_OK) else None
    home = Path(cleanup.enter_context(tempfile.TemporaryDirectory(dir=parent))).resolve()
    machine = Machine(programs, home)
    cleanup.callback(machine.close)
    return Player(machine, profile)


def failure_points(player, fault, *command, start=None):
    """Runs the command from one start with the fault at each point in turn, and yields it."""
    start = start or Snapshot(player.dir)
    start.restore()
    assert run_with(player, dataclasses.replace(fault, action=None), 1, *command).code == 0
    for number, operation in enumerate(operations(player), 1):
        # A kill at a flush leaves just what a kill at the next operation does.
        if fault.action == "kill" and operation.name == "flush":
            continue
        if fault.reads and operation.name not in READS:
            continue
        start.restore()
        result = run_with(player, fault, number, *command)
        print(f"failure point {number}, {fault}: {operation}")
        if fault.action == "kill":
            assert result.code == -signal.SIGKILL or len(operations(player)) < number, result
        else:
            assert result.code in (0, 6), result
            assert result.last["type"] == ("error" if result.code else "result")
        yield result


@pytest.mark.parametrize("kinds", FAULT_SETS)
@pytest.mark.parametrize("name", jobs.NAMES)
def test_a_fault_at_every_operation(player, name, kinds):
    job = jobs.prepare(name, player)
    start = Snapshot(player.dir)
    for fault in FAULT_SETS[kinds]:
        outcomes = set()
        for result in failure_points(player, fault, job.command, start=start):
            if fault.times == 1:
                assert player.tree() in (job.old, job.new)
            done = job.assert_it_survived()
            assert done or result.code != 0
            outcomes.add(done)
        assert outcomes == {False, True}


def test_a_kill_at_every_operation_of_a_change_of_components(player, new_machine):
    studio = Studio(new_machine("studio"))
    studio.init(studio.repo.as_uri())
    base = game("1", {"world": "all"})
    old, new = base | {"art/hd": "large"}, base | {"voice/ru": "spoken"}
    studio.push(old | new, "1", "--component", "hd=art/", "--component", "ru=voice/")
    player.profile = studio.profile
    player.run("components", "add", "hd")
    player.run("update")
    player.run("components", "remove", "hd")
    player.run("components", "add", "ru")
    outcomes = set()
    for _ in failure_points(player, KILL, "update"):
        assert "game.sh" not in player.tree() or player.tree() in (whole(old), whole(new))
        installed = {it["name"] for it in player.run("status")["components"] if it["installed"]}
        assert_tree(player.dir, new if installed == {"ru"} else old)
        outcomes |= installed
        player.run("update")
        assert_tree(player.dir, new)
    assert outcomes == {"hd", "ru"}


def crashed_commits(job):
    """Leaves a commit just short of its commit point, and just past it. When deep, everywhere."""
    player, start = job.player, Snapshot(job.player.dir)
    if DEEP:
        for _ in failure_points(player, KILL, job.command, start=start):
            if (player.dir / ".outrider/journal").exists():
                yield
        return
    run_with(player, COUNT, 1, job.command)
    arrivals = [n for n, step in enumerate(operations(player), 1) if "/stage/" in step.path
                and step.name == "rename" and ".outrider" not in step.other]
    for number in (arrivals[-1], arrivals[-1] + 1):
        start.restore()
        run_with(player, KILL, number, job.command)
        assert (player.dir / ".outrider/journal").exists()
        yield


@pytest.mark.parametrize("name", jobs.NAMES if DEEP else ["update"])
def test_a_second_fault_at_every_operation_of_recovery(player, name):
    job = jobs.prepare(name, player)
    outcomes = set()
    for _ in crashed_commits(job):
        crashed = Snapshot(player.dir, "crashed")
        committed = job.recover()
        outcomes.add(committed)
        for fault in (KILL, FAIL_ONCE, FAIL_FROM):
            for _ in failure_points(player, fault, "status", start=crashed):
                assert job.assert_it_survived() == committed
    assert outcomes == {False, True}


def test_no_kill_hides_what_was_set_aside(player):
    jobs.prepare("rollback", player)
    write_tree(player.dir, {"turns/text": "the player's edit"})
    earlier, told_later = player.run("set-aside")["files"], 0
    for result in failure_points(player, KILL, "repair"):
        # This finishes the commit, and passes on no notice of that.
        listed = player.run("set-aside")
        if listed["files"] != earlier:
            later = {*listed.notices, *player.run("status").notices}
            assert "displaced" in {*result.notices, *later}
            assert "displaced" not in player.run("status").notices
            told_later += "displaced" in later
    assert told_later


@pytest.mark.parametrize("fault", FAULTS)
def test_a_fault_while_choosing_a_channel(player, fault):
    job = jobs.prepare("rollback", player)
    chosen = set()
    for _ in failure_points(player, FAULTS[fault], "channel", "beta"):
        chosen.add(player.run("status")["channel"])
        assert_tree(player.dir, job.old)
    assert "stable" in chosen and chosen <= {"stable", "beta"}


@pytest.mark.parametrize("fault", ERRAND_FAULTS)
def test_a_fault_at_every_operation_of_an_uninstall(player, fault):
    job = jobs.prepare("rollback", player)
    edit = {"turns/text": "the player's edit"}
    job.old |= whole(edit)
    write_tree(player.dir, edit)
    jobs.put_into_store(player.dir, b"the player's edit of long ago")
    for _ in failure_points(player, FAULTS[fault], "uninstall"):
        job.assert_nothing_mixed_can_start()
        player.run("uninstall")
        assert_tree(player.dir, jobs.SAVES | edit | {"Maps/mod": jobs.MOD})
        displaced = read_tree(player.dir / ".outrider/displaced")
        assert b"the player's edit of long ago" in displaced.values()
        assert os.listdir(player.dir / ".outrider") == ["displaced"]
        job.assert_nothing_of_the_player_is_lost()


@pytest.mark.parametrize("fault", ERRAND_FAULTS)
@pytest.mark.parametrize("side", ["new folder", "old folder"])
def test_a_fault_at_every_operation_of_a_move(player, tmp_path, side, fault):
    job = jobs.prepare("install", player)
    player.run("update")
    displaced = read_tree(player.dir / ".outrider/displaced")
    drive = tmp_path.resolve()
    if drive.stat().st_dev == player.dir.stat().st_dev:
        pytest.skip("NOT TESTED, as there is no second volume here")
    moved = dataclasses.replace(job, player=Player(player.machine, player.profile, drive / "new"))

    class Start(Snapshot):
        def restore(self):
            super().restore()
            shutil.rmtree(moved.player.dir, ignore_errors=True)

    aimed = dataclasses.replace(FAULTS[fault], root=drive if side == "new folder" else None)
    for _ in failure_points(player, aimed, "move", moved.player.dir, start=Start(player.dir)):
        trees = [player.tree(), moved.player.tree()]
        assert job.new in trees
        assert all(not jobs.EXECUTABLES & tree.keys()
                   or job.new.keys() - tree.keys() <= jobs.EXECUTABLES for tree in trees)
        player.run("move", moved.player.dir)
        assert moved.recover() and player.tree() == {}
        assert read_tree(moved.player.dir / ".outrider/displaced") == whole(displaced)


@pytest.mark.parametrize("fault", ERRAND_FAULTS)
def test_a_fault_at_every_operation_of_a_move_out_of_a_shared_folder(player, fault):
    others = whole({"Other game/pak": "theirs", "notes.txt": "notes"})
    write_tree(player.dir, others)
    player.run("update")
    write_tree(player.dir, {"own/slot": "the player's save"})
    ours = {name: entry for name, entry in player.tree().items() if name not in others}
    moved = Player(player.machine, player.profile, player.dir.with_name("new"))

    class Start(Snapshot):
        def restore(self):
            super().restore()
            shutil.rmtree(moved.dir, ignore_errors=True)

    for _ in failure_points(player, FAULTS[fault], "move", moved.dir, start=Start(player.dir)):
        assert ours | others == player.tree() or ours == moved.tree()
        player.run("move", moved.dir)
        assert_tree(moved.dir, ours)
        assert_tree(player.dir, others)


def test_the_shim_sees_every_change(player):
    job = jobs.prepare("update", player)
    start, trace = Snapshot(player.dir), player.machine.home / "trace"
    calls = "/^(mkdir|rename|unlink|rmdir|symlink|link|f?chmod|p?write|f?truncate|fallocate|f?sync)"
    strace = ["strace", "-f", "-qq", "-y", "-z", "-o", trace, "-e", f"trace={calls}"]
    no_leak_check = {"ASAN_OPTIONS": "detect_leaks=0"}  # it does not work under ptrace
    player.run(job.command, wrapper=strace, env=no_leak_check)
    traced = [line for line in trace.read_text().splitlines() if str(player.dir) in line]
    start.restore()
    player.run(job.command, env=faults.environment(player, COUNT))
    seen = [operation for operation in operations(player) if operation.name != "create"]
    assert len(seen) >= len([line for line in traced if "write(" not in line]) > 50
    assert not [line for line in traced if " write(" in line and f"<{player.dir}" in line]
