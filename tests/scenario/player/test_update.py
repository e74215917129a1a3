"""The main job through outrider-cli: check, install, update, verify, repair, play, uninstall."""

import fcntl
import email.utils
import os
import pty
import shutil
import subprocess
import time

import pytest

from support import flaky
from support.trees import assert_tree, game, noise

DATA = noise(600_000)
V1 = game("1.0", {"data/level.pak": DATA, "data/dropped.txt": "old"})
V2 = game("1.1", {"data/level.pak": DATA[:1000] + b"edit" + DATA[1000:], "data/added.txt": "new"})


@pytest.fixture
def behind(studio, player, nginx):
    """A player with 1.0, and 1.1 published."""
    studio.push(V1, "1.0")
    player.run("update")
    studio.push(V2, "1.1")
    nginx.forget()
    return player


def test_before_an_install_nothing_is_made(studio, player):
    studio.push(V1, "1.0")
    status = player.run("status")
    check = player.run("check", expect=10)
    assert (status["version"], status["channel"]) == (None, "stable")
    assert (check["version"], check["channel"], check["route"]) == ("1.0", "stable", "chunks")
    assert len(DATA) < check["download_size"] < 1.05 * len(DATA)
    assert player.run("update", "--dry-run")["committed"] is False
    for command in ("verify", "rollback"):
        assert "not installed" in player.run(command, expect=2)["message"]
    player.run("uninstall")
    assert not player.dir.exists()


def test_an_update_takes_the_patch(behind, nginx):
    check = behind.run("check", expect=10)
    assert_tree(behind.dir, V1)
    nginx.forget()

    result = behind.run("update")
    assert (result["from"], result["version"], result["route"]) == ("1.0", "1.1", "patch")
    assert result["downloaded"] == nginx.bytes_sent() < 10_000
    assert check["download_size"] < 5000
    assert_tree(behind.dir, V2)
    behind.run("check")
    assert behind.run("update")["needed"] is False


def test_status_uses_no_network(behind, nginx):
    status = behind.run("status")
    assert (status["version"], status["channel"]) == ("1.0", "stable")
    assert nginx.requests() == []


def test_download_only_leaves_the_commit_for_later(behind, nginx):
    assert behind.run("update", "--download-only")["committed"] is False
    assert_tree(behind.dir, V1)
    assert behind.run("check", expect=10)["download_size"] == 0
    nginx.forget()
    assert behind.run("update")["committed"] is True
    assert len(nginx.requests()) == 3  # the root, the channel file and the release record
    assert_tree(behind.dir, V2)


def test_verify_finds_what_repair_mends(behind):
    level = behind.dir / "data/level.pak"
    times = level.stat()
    level.write_bytes(DATA[:-1] + b"!")
    os.utime(level, ns=(times.st_atime_ns, times.st_mtime_ns))
    (behind.dir / "data/dropped.txt").unlink()
    damaged = behind.tree()

    assert behind.run("verify", expect=5)["damaged"] == ["data/dropped.txt", "data/level.pak"]
    assert behind.tree() == damaged
    assert behind.run("repair")["version"] == "1.0"
    assert_tree(behind.dir, V1)
    assert behind.run("verify")["damaged"] == []


@pytest.mark.parametrize("harm", ["edited", "edited unseen", "deleted"])
def test_a_patch_that_no_longer_fits_falls_to_chunks(behind, harm):
    level = behind.dir / "data/level.pak"
    times = level.stat()
    level.write_bytes(DATA[:300_000] + b"!" + DATA[300_001:])
    if harm == "edited unseen":
        os.utime(level, ns=(times.st_atime_ns, times.st_mtime_ns))
    if harm == "deleted":
        level.unlink()
    downloaded = behind.run("update")["downloaded"]
    assert_tree(behind.dir, V2)
    assert harm == "deleted" or downloaded < len(DATA) * 0.7


def test_play_updates_and_hands_over(studio, player):
    script = 'echo "$OUTRIDER_VERSION $OUTRIDER_CHANNEL $OUTRIDER_LANG ${OUTRIDER_TOKEN-none}"\n'
    studio.push(game("1.0", script=script + 'pwd; printf "[%s]" "$@"; exit 42'), "1.0")
    player.run("settings", "--", "arguments", "-own 'two words'")
    env = {"OUTRIDER_TOKEN": "an outer launcher's"}
    result = player.run("play", "--", "--json", "$HOME; ы", expect=42, env=env)
    assert result["game_exit"] == 42
    assert result.stderr.split("\n") == [
        "game 1.0", "1.0 stable en none", str(player.dir), "[-own][two words][--json][$HOME; ы]"
    ]
    assert player.run("play", expect=42, json=False).stdout.startswith("game 1.0\n")


def test_play_runs_the_game_through_a_wrapper(studio, player):
    studio.push(game("1.0", script='echo "$WRAPPED"'), "1.0")
    player.run("settings", "wrapper", "env WRAPPED=yes")
    assert player.run("play").stderr == "game 1.0\nyes\n"
    player.run("settings", "wrapper", "no-such-wrapper")
    assert "no-such-wrapper" in player.run("play", expect=2)["message"]


def test_play_with_nothing_to_do_asks_twice_and_opens_no_game_file(behind, nginx, tmp_path):
    behind.run("update")
    behind.run("play")
    nginx.forget()
    trace = tmp_path / "trace"
    behind.run("play", wrapper=["strace", "-f", "-e", "trace=open,openat", "-o", trace],
               env={"ASAN_OPTIONS": "detect_leaks=0"})
    assert len(nginx.requests()) == 2
    assert "outrider.ini" in trace.read_text()
    assert "level.pak" not in trace.read_text()


def test_play_offline_starts_an_edited_game_but_not_a_broken_one(behind, nginx):
    nginx.stop()
    (behind.dir / "data/dropped.txt").write_text("a mod")
    assert "not-checked" in behind.run("play").notices
    (behind.dir / "data/level.pak").unlink()
    assert "game 1.0" not in behind.run("play", expect=3).stderr


def test_an_unsupported_release_does_not_start(studio, behind):
    studio.push(game("1.2"), "1.2", "--mandatory")
    behind.run("update", "--version", "1.1")
    assert "1.1" in behind.run("play", expect=9)["message"]
    assert behind.run("status")["unsupported"] is True
    behind.run("update")
    assert behind.run("play").stderr == "game 1.2\n"


def test_the_servers_clock_starts_a_release_and_a_slower_one_does_not_end_it(
    bare_studio, player, cleanup
):
    mirror = cleanup.enter_context(flaky.Flaky(bare_studio.repo))
    bare_studio.init(mirror.url)
    bare_studio.push(V1, "1.0")
    bare_studio.push(V2, "1.1", "--at", "+30m", "--no-encrypt")
    assert player.run("update")["next"]["ready"] is True

    def ahead(exchange):
        exchange.date_time_string = lambda: email.utils.formatdate(time.time() + 1900, usegmt=True)
        flaky.honest(exchange)

    mirror.misbehave(ahead)
    assert player.run("update")["version"] == "1.1"
    mirror.reset()
    assert player.run("update")["version"] == "1.1"
    bare_studio.sign("rollout", "--channel", "stable", "--at", "+2d")
    assert player.run("update")["version"] == "1.0"


def test_a_terminal_gets_a_bar_with_speed_and_time_left(studio, player):
    studio.push(V1, "1.0")
    ours, theirs = pty.openpty()
    command = [*player.machine.programs.command("outrider-cli"), "--profile", player.profile,
               "--dir", player.dir, "--limit-rate", "300k", "update"]
    env = player.machine.env | {"TERM": "xterm"}
    with subprocess.Popen(command, env=env, stdout=theirs, stderr=theirs) as process:
        os.close(theirs)
        shown = b""
        with open(ours, "rb", buffering=0) as screen, pytest.raises(OSError):
            while True:
                shown += screen.read(4096)
    assert process.returncode == 0
    frames = shown.decode().split("\r")
    assert any("Downloading" in frame and "B/s" in frame and " s" in frame for frame in frames)
    assert "Installed version 1.0 on stable." in shown.decode()


def test_with_no_options_the_profile_and_folder_are_found(studio, machine):
    studio.push(V1, "1.0")
    assert "outrider.ini" in machine.run("outrider-cli", "status", expect=2).stderr
    data = machine.home / ".local/share/outrider"
    data.mkdir(parents=True)
    (data / "outrider.ini").write_bytes(studio.profile.read_bytes())
    machine.run("outrider-cli", "update")
    assert_tree(data / "test-game/game", V1)

    machine.run("outrider-cli", "move", "elsewhere")
    assert machine.run("outrider-cli", "--json", "status")["dir"] == str(machine.home / "elsewhere")
    assert_tree(machine.home / "elsewhere", V1)


def test_an_unsupported_release_that_cannot_be_updated_gets_one_message(studio, behind):
    known = set((studio.repo / "objects").rglob("*.bin"))
    studio.push(game("1.2"), "1.2", "--mandatory")
    for path in set((studio.repo / "objects").rglob("*.bin")) - known:
        path.unlink()
    result = behind.run("play", expect=9)
    assert "could not be updated" in result["message"] and "not-updated" not in result.notices


@pytest.fixture
def mirror(bare_studio, player, cleanup):
    """As `behind`, on a mirror that can misbehave."""
    mirror = cleanup.enter_context(flaky.Flaky(bare_studio.repo))
    bare_studio.init(mirror.url)
    bare_studio.push(V1, "1.0")
    player.run("update")
    bare_studio.push(V2, "1.1")
    return mirror


def test_a_slow_check_leaves_play_the_patience_to_update(mirror, player):
    def late(exchange):
        time.sleep(1.7)
        flaky.honest(exchange)

    for part in (flaky.CHANNELS, flaky.OBJECTS):
        mirror.misbehave(late, on=part, times=1)
    assert player.run("play").stderr == "game 1.1\n"


def test_two_clients_start_together_when_the_cdn_is_down(mirror, player):
    mirror.misbehave(flaky.silence)
    for client in [player.start("play") for _ in range(2)]:
        assert client.wait().stderr == "game 1.0\n"


def test_uninstall_does_not_claim_to_remove_a_game_that_it_does_not_know(behind):
    shutil.rmtree(behind.dir / ".outrider")
    assert "No installed game" in behind.run("uninstall", json=False).stdout
    assert_tree(behind.dir, V1)
    behind.run("repair")
    assert behind.run("uninstall")["version"] == "1.1"


def test_a_folder_that_cannot_be_written_to_is_played_and_verified(behind):
    modes = {path: path.stat().st_mode for path in [behind.dir, *behind.dir.rglob("*")]}
    wrapper = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []
    for path, mode in modes.items():
        path.chmod(mode & ~0o222)
    behind.run("update", expect=6, wrapper=wrapper)
    behind.run("check", expect=10, wrapper=wrapper)
    assert behind.run("verify", wrapper=wrapper)["damaged"] == []
    result = behind.run("play", wrapper=wrapper)
    assert result.stderr == "game 1.0\n" and "not-checked" in result.notices
    for path, mode in modes.items():
        path.chmod(mode)


def test_a_home_that_cannot_be_written_to_stops_nothing(behind):
    folders = {f"XDG_{kind}_HOME": "/dev/null/x" for kind in ("CONFIG", "DATA", "STATE", "CACHE")}
    assert behind.run("play", env=folders).stderr == "game 1.1\n"
    assert len(behind.run("versions", env=folders)["versions"]) == 2


def test_repair_says_when_the_release_is_pruned(studio, player):
    studio.push(V1, "1.0")
    player.run("update")
    new = game("2.0", {"data/level.pak": noise(1000, "other")})
    studio.push(new, "2.0")
    studio.sign("prune", "--keep", 1, "--grace", 0)
    (player.dir / "data/level.pak").unlink()
    assert "no longer on the server" in player.run("repair", expect=9)["message"]
    player.run("update")
    assert_tree(player.dir, new)


def test_a_strict_refusal_still_remembers_the_channel_file(studio, behind):
    studio.sign("renew", "--lifetime", "0s")
    behind.run("--strict", "update", expect=4)
    assert behind.run("status")["expired"] is True


def test_a_check_beside_another_launcher_shows_the_latest_notice(studio, behind):
    studio.sign("notice", "--channel", "stable", "--text", "en=Slow today")
    with open(behind.dir / ".outrider/lock") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        behind.run("update", expect=7)
        assert "notice" in behind.run("check", expect=10).notices


def test_the_size_of_an_update_counts_a_file_that_is_gone(studio, player):
    data = noise(1_000_000)
    studio.push(game("1", {"data": data, "more": data[::-1]}), "1")
    player.run("update")
    studio.push(game("2", {"data": data + b"2", "more": data[::-1] + b"2"}), "2")
    assert player.run("check", expect=10)["download_size"] < 10_000
    (player.dir / "data").unlink()
    assert 1_000_000 <= player.run("check", expect=10)["download_size"] < 1_020_000
    assert player.run("update")["downloaded"] < 1_020_000


def test_a_file_that_is_gone_and_rewritten_is_counted_once(studio, player):
    more = noise(1_000_000, "more")
    studio.push(game("1", {"data": noise(1_000_000, 1), "more": more}), "1")
    player.run("update")
    studio.push(game("2", {"data": noise(1_000_000, 2), "more": more + b"2"}), "2")
    (player.dir / "data").unlink()
    assert player.run("update")["downloaded"] < 1_020_000


@pytest.mark.parametrize("installed, schedule", [
    (False, []), (True, []), (True, ["--at", "2099-01-01 10:00", "--no-encrypt", "--force"])])
def test_a_hotfix_keeps_what_was_downloaded_before(studio, player, installed, schedule):
    if installed:
        studio.push(game("0"), "0")
        player.run("update")
    files = {f"part{number}": noise(100_000, number) for number in range(10)}
    studio.push(game("1", files), "1", *schedule)
    assert player.run("update", *([] if schedule else ["--download-only"]))["downloaded"] > 10**6
    fixed = game("2", files | {"a first file": b"moves the slots", "part3": noise(100_000, "new")})
    studio.push(fixed, "2", *schedule)
    assert 100_000 < player.run("update")["downloaded"] < 150_000
    assert len(list(player.dir.glob(".outrider/stage/*"))) == bool(schedule)
    assert_tree(player.dir, game("0") if schedule else fixed)
