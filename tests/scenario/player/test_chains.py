"""Players who are further behind than any one patch reaches."""

import base64
import json
import shutil
import signal

import pytest

from support import components, faults
from support.faults import COUNT, KILL, operations, run_with
from support.jobs import Snapshot
from support.publishing import damage, join, objects
from support.relay import Link, Relay
from support.trees import assert_tree, game, noise, read_tree

WORLD = 600_000
CHUNK = 32 << 10  # the least that a changed chunk costs


def nightly(night):
    """Edits add up in one large file. Some files live for a few nights, and one comes back."""
    world = bytearray(noise(WORLD))
    for past in range(1, night + 1):
        at = past * 104_729 % (WORLD - 300)
        world[at:at + 300] = noise(300, past)
    return game(str(night), {
        "world.bin": bytes(world),
        f"event-{night // 3}.bin": noise(1000, f"event {night // 3}"),
        "banner.bin": noise(500, f"banner {night % 2}"),
    })


def publish(studio, nights, *arguments, **options):
    for night in nights:
        studio.push(nightly(night), str(night), *arguments, **options)


def catch_up(player, nginx, start, end):
    """Gives the bytes of the update."""
    shutil.rmtree(player.dir, ignore_errors=True)
    player.run("update", "--version", start)
    nginx.forget()
    assert player.run("update")["version"] == str(end)
    assert_tree(player.dir, nightly(end))
    return nginx.bytes_sent()


def steps(player):
    (log,) = player.machine.home.rglob("outrider.log")
    chains = [line for line in log.read_text().splitlines() if "patching in" in line]
    log.unlink()
    return int(chains[-1].split()[-2]) if chains else 1


def test_a_long_history_is_crossed_in_few_steps_and_pruned_safely(studio, nginx, player):
    publish(studio, range(34))
    patches = studio.sign("status")["channels"][0]["release"]["updates"]
    assert [one["from"] for one in patches] == [*map(str, range(32, 24, -1)), "9"]

    catch_up(player, nginx, 25, 33)
    assert steps(player) == 1
    for start, most_steps in [(24, 2), (12, 3), (0, 3)]:
        assert catch_up(player, nginx, start, 33) < 2 * CHUNK
        assert 1 < steps(player) <= most_steps
    assert player.run("rollback")["version"] == "0"
    assert_tree(player.dir, nightly(0))

    studio.sign("prune", "--keep", "12", "--grace", "0")
    studio.run("verify", studio.repo)
    assert catch_up(player, nginx, 22, 33) < CHUNK


def test_eight_steps_are_the_most(studio, nginx, player):
    publish(studio, range(10), "--quick")
    assert catch_up(player, nginx, 1, 9) < 2 * CHUNK
    assert steps(player) == 8
    assert catch_up(player, nginx, 0, 9) > WORLD // 2


def test_a_distant_chain_takes_no_round_trip_for_each_step(bare_studio, nginx, player, cleanup):
    relay = cleanup.enter_context(Relay(nginx.port))
    bare_studio.init(relay.url)
    publish(bare_studio, range(7), "--quick")
    player.run("update", "--version", "0")
    relay.link = Link(round_trip=0.3)
    relay.forget()
    nginx.forget()
    player.run("update")
    assert_tree(player.dir, nightly(6))
    assert steps(player) == 6
    assert len(nginx.requests()) <= 4 * 6
    assert relay.traffic.round_trips <= 14


def test_a_full_push_adds_what_a_quick_one_left_out(studio):
    publish(studio, range(4), "--quick")

    def sources(*arguments):
        result = studio.push(nightly(3), "3", *arguments)
        return [one["from"] for one in result["channels"][0]["release"]["updates"]]

    assert sources("--quick") == ["2"]
    assert sources() == ["2", "1", "0"]
    before = read_tree(studio.repo)
    assert sources() == sources("--quick") == ["2", "1", "0"]
    assert read_tree(studio.repo) == before


def test_a_private_channel_has_chains_under_each_code(studio, nginx, player):
    code = studio.sign("private create", "--channel", "qa")["code"]
    publish(studio, range(4), "--quick", channel="qa")
    join(player, code)
    player.run("update", "--version", "0")
    join(player, studio.sign("private replace", "--channel", "qa")["code"])
    nginx.forget()
    player.run("update")
    assert_tree(player.dir, nightly(3))
    assert steps(player) == 3 and nginx.bytes_sent() < CHUNK


def test_a_removed_release_is_no_step(studio, nginx, player):
    publish(studio, range(5), "--patches", "2")
    studio.sign("remove", "--version", "2")
    assert catch_up(player, nginx, 0, 4) < CHUNK
    assert steps(player) == 3


def test_chunks_mend_what_damage_or_an_edit_spoils(studio, nginx, player):
    publish(studio, range(4), "--quick")
    player.run("update", "--version", "0")
    start = Snapshot(player.dir)
    nginx.forget()
    player.run("update")
    used = {request.path for request in nginx.requests()}
    (channel,) = studio.repo.glob("channels/stable/*.json")
    payload = base64.b64decode(json.loads(channel.read_text())["payload"])
    record = json.loads(payload)["current"]["record"][0]["hash"]

    for path in objects(studio.repo):
        if f"/{path.relative_to(studio.repo)}" in used and path.stem != record:
            start.restore()
            path.rename(aside := path.with_suffix(".aside"))
            player.run("update")
            aside.rename(path)
            assert_tree(player.dir, nightly(3))

    start.restore()
    damage(player.dir / "world.bin")
    nginx.forget()
    player.run("update")
    assert_tree(player.dir, nightly(3))
    assert nginx.bytes_sent() < WORLD // 2


@pytest.mark.parametrize("had, wants", [([], []), (["hd"], ["hd"]), (["hd"], ["voice-ru"])])
def test_no_step_brings_a_component_that_the_player_lacks(studio, nginx, player, had, wants):
    components.publish(studio, 1)
    for name in had:
        player.run("components", "add", name)
    player.run("update")
    made = [components.publish(studio, edition, "--quick") for edition in (2, 3, 4)]
    for name in {*had, *wants}:
        player.run("components", "add" if name in wants else "remove", name)
    updates = [one["channels"][0]["release"]["updates"][0] for one in made]
    expected = sum(one["bytes"] for one in updates) - sum(
        part["download"] for one in updates for part in one["components"]
        if part["name"] not in set(had) & set(wants))
    expected += sum(part["download"] for part in made[-1]["channels"][0]["release"]["components"]
                    if part["name"] in set(wants) - set(had))

    assert 0.9 * expected < player.run("check", expect=10)["download_size"] < 1.1 * expected
    nginx.forget()
    player.run("update")
    assert_tree(player.dir, components.having(components.cards(4), *wants))
    assert steps(player) == 3
    assert sum(request.sent - 400 for request in nginx.requests()) < expected + 8000


@pytest.mark.parametrize("fault", [KILL, faults.FAIL_FROM], ids=["kill", "disk-full"])
def test_a_chain_that_is_cut_short_leaves_the_game_and_goes_on(studio, nginx, player, fault):
    publish(studio, range(4), "--quick")
    player.run("update", "--version", "0")
    start = Snapshot(player.dir)
    run_with(player, COUNT, 1, "update", "--download-only")
    points = [number for number, one in enumerate(operations(player), 1) if "/chain" in one.path]
    assert len(points) > 10

    for point in points[::1 if faults.DEEP else 3]:
        start.restore()
        result = run_with(player, fault, point, "update", "--download-only")
        assert result.code in (0, 6, -signal.SIGKILL)
        assert_tree(player.dir, nightly(0))
        nginx.forget()
        player.run("update")
        assert_tree(player.dir, nightly(3))
        assert fault != KILL or nginx.bytes_sent() < CHUNK
        assert not list(player.dir.glob(".outrider/**/chain"))
