"""Updates over a link with a long round trip. They count requests and round trips, not time."""

import itertools
import threading

import pytest

from support import flaky
from support.flaky import CHANNELS, OBJECTS, Flaky
from support.relay import Link, Relay
from support.trees import assert_tree, game, noise

FAR = Link(round_trip=0.2, megabits=100)
FILES = {f"assets/{number:04}": noise(20_000, number) for number in range(400)}
BUILD = game("1", FILES)
SCATTERED = list(FILES)[::3]  # with gaps that a nearby launcher would not read across


@pytest.fixture
def relay(bare_studio, nginx, cleanup):
    """Adds no delay until a test sets its link."""
    relay = cleanup.enter_context(Relay(nginx.port))
    bare_studio.init(relay.url)
    return relay


@pytest.fixture
def far_mirror(bare_studio, player, cleanup):
    """A mirror that is about to serve a repair of many scattered files, from afar."""
    mirror = cleanup.enter_context(Flaky(bare_studio.repo))
    relay = cleanup.enter_context(Relay(mirror.server_address[1]))
    bare_studio.init(relay.url)
    bare_studio.push(BUILD, "1", "--quick")
    player.run("update")
    lose(player, SCATTERED[:30])
    relay.link = Link(round_trip=0.05)
    mirror.reset()
    return mirror


def lose(player, paths):
    for path in paths:
        (player.dir / path).unlink()


@pytest.mark.parametrize("private", [False, True])
def test_a_small_patch_takes_five_round_trips(bare_studio, relay, nginx, player, private):
    channel = "qa" if private else "stable"
    if private:
        code = bare_studio.sign("private create", "--channel", channel)["code"]
    bare_studio.push(game("1"), "1", channel=channel)
    if private:
        player.run("channel", "--code-stdin", stdin=code)
    player.run("update")
    # Noise makes the patch longer than the files, which must not send the update to chunks.
    build = game("1", {"new.bin": noise(40_000)})
    bare_studio.push(build, "2", channel=channel)

    relay.link = Link(round_trip=0.6)
    relay.forget()
    nginx.forget()
    assert player.run("update")["route"] == "patch"

    assert relay.traffic.round_trips == 5
    assert nginx.bytes_sent() < 50_000
    reports = [request for request in nginx.requests() if "active/" in request.agent]
    assert len(reports) == (0 if private else 1)
    assert_tree(player.dir, build)


def test_a_repair_spends_bytes_to_save_requests_unless_metered(bare_studio, relay, nginx, player):
    bare_studio.push(BUILD, "1", "--quick")
    player.run("update")

    def repair(link):
        lose(player, SCATTERED)
        relay.link = link
        relay.forget()
        nginx.forget()
        player.run("repair")
        assert_tree(player.dir, BUILD)
        return len(nginx.requests()), nginx.bytes_sent()

    requests, _ = repair(FAR)
    assert requests < len(SCATTERED)
    player.run("settings", "metered", "true")
    _, sent = repair(FAR)
    assert sent < len(SCATTERED) * 20_500 + 40_000
    assert 4 < relay.traffic.connections <= 16


def test_a_host_that_allows_four_requests_gets_no_more(far_mirror, player):
    places = threading.Semaphore(4)

    def limited(exchange):
        if not places.acquire(blocking=False):
            flaky.status(503)(exchange)
            return
        threading.Event().wait(0.1)
        places.release()
        flaky.honest(exchange)

    far_mirror.misbehave(limited, OBJECTS)
    result = player.run("repair", env={"OUTRIDER_RETRY_DELAYS": "0"})

    assert not [line for line in result.lines if line.get("code") == "retry"]
    assert len(far_mirror.requests) <= 2 + 30 + 16
    assert_tree(player.dir, BUILD)


def test_a_refused_early_request_for_the_channel_file_is_no_fault(far_mirror, player):
    far_mirror.misbehave(flaky.delayed(1), "/root/")
    far_mirror.misbehave(flaky.status(503), CHANNELS, times=1)
    result = player.run("update")
    assert far_mirror.faults == 2
    assert not [line for line in result.lines if line.get("code") == "retry"]


def test_waiting_requests_do_not_each_retry_a_mirror_that_has_died(far_mirror, player):
    numbers = itertools.count(1)
    far_mirror.misbehave(flaky.status(503), when=lambda request: next(numbers) > 2)
    player.run("repair", expect=3, env={"OUTRIDER_RETRY_DELAYS": "0"})
    # Each of 16 once, and then four with their retry.
    assert far_mirror.faults <= 16 + 4 * 2
