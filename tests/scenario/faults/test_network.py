"""Downloads from mirrors that misbehave.

Tests assert on what the servers saw where they can. Their deadlines are far above the promised
times, as the machine may be busy, but below the time that a missing mechanism would take.
"""

import signal
import time

import pytest

from support import flaky
from support.flaky import CHANNELS, OBJECTS, WRONG_RANGES, Flaky
from support.loopback import DeadPort
from support.machine import wait_until
from support.trees import GAME_EXEC, assert_tree, game, noise, read_tree

SIZE = 400_000
V1 = game("1", {"a.bin": noise(SIZE // 2, 1), "b.bin": noise(SIZE // 2, 2)})
V2 = V1 | game("2", {"c.bin": noise(SIZE, 3)})
SHORT_STALL = {"OUTRIDER_STALL_SECONDS": 1}
CHANNEL_FILE = "channels/stable/linux-x86_64.json"


@pytest.fixture
def publish(bare_studio, cleanup):
    """Publishes a build behind that many mirrors, and gives them."""

    def make(count=1, tree=V1):
        mirrors = [cleanup.enter_context(Flaky(bare_studio.repo)) for _ in range(count)]
        bare_studio.init(*(mirror.url for mirror in mirrors))
        bare_studio.push(tree, "1")
        return mirrors

    return make


def retries(result):
    return [line["message"] for line in result.lines if line.get("code") == "retry"]


def asked(mirror, part):
    return [request for request in mirror.requests if part in request.path]


def in_a_pack(mirror):
    return lambda request: (mirror.root / request.path[1:]).stat().st_size > SIZE // 4


FAULTS_OF_ANY_FILE = {
    "silent": flaky.silence,
    "hangs up": flaky.hang_up,
    "stalls": flaky.stall_after(100),
    "drops": flaky.drop_after(100),
    "trickles": flaky.trickle(20),
    "wrong bytes": flaky.wrong_bytes,
    "truncated": flaky.truncated,
    "web page": flaky.web_page,
    "not http": flaky.not_http,
    "endless body": flaky.endless_body,
    "endless headers": flaky.endless_headers,
    "redirect loop": flaky.redirect(lambda path: path),
    "404": flaky.status(404),
    "401": flaky.status(401),
    "503": flaky.status(503, retry_after=50),
}


@pytest.mark.parametrize("on", [CHANNELS, OBJECTS])
@pytest.mark.parametrize("fault", FAULTS_OF_ANY_FILE)
def test_a_bad_mirror_is_left_and_not_tried_first_again(publish, player, fault, on):
    bad, good = publish(2)
    bad.misbehave(FAULTS_OF_ANY_FILE[fault], on)

    result = player.run("update", env=SHORT_STALL)

    assert_tree(player.dir, V1)
    assert not retries(result)
    assert len({request.path for request in asked(bad, on)}) == 1
    assert bad.requests[-1].time < good.requests[0].time


def test_a_mirror_that_stalls_after_16_kb_is_left_within_the_real_time(publish, player):
    stalling, good = publish(2)
    stalling.misbehave(flaky.stall_after(16_000))

    player.run("update")

    assert_tree(player.dir, V1)
    assert good.requests[0].time - stalling.requests[-1].time < 10
    assert good.bytes_sent < SIZE - 10_000, "the 16 KB were fetched again"


def test_a_lone_mirror_that_stalls_after_16_kb_is_given_up(publish, player):
    (mirror,) = publish()
    mirror.misbehave(flaky.stall_after(4_000))
    result = player.run("update", expect=3, env=SHORT_STALL | {"OUTRIDER_RETRY_DELAYS": "0"})
    assert "does not answer" in result["message"]


def test_a_document_that_trickles_without_end_is_given_up(publish, player):
    (mirror,) = publish()
    mirror.misbehave(flaky.endless_trickle, CHANNELS)
    player.run("check", expect=3, env={"OUTRIDER_STALL_SECONDS": 0.1, "OUTRIDER_RETRY_DELAYS": 0})
    assert mirror.bytes_sent < 100_000


def test_a_dead_mirror_is_passed_over(bare_studio, nginx, player):
    with DeadPort() as dead:
        bare_studio.init(dead.url, nginx.url)
        bare_studio.push(V1, "1")
        assert not retries(player.run("update"))
    assert_tree(player.dir, V1)


def test_a_slow_mirror_is_left_for_a_faster_one(publish, player):
    slow, fast = publish(2)
    slow.misbehave(flaky.trickle(8_000), OBJECTS)
    player.run("update", env=SHORT_STALL)
    assert_tree(player.dir, V1)
    assert fast.bytes_sent > slow.bytes_sent


def test_a_slow_link_is_no_fault(publish, player):
    tree = game("1", {"a.bin": noise(150_000)})
    mirrors = publish(2, tree)
    for mirror in mirrors:
        mirror.misbehave(flaky.trickle(50_000))

    result = player.run("update", env={"OUTRIDER_STALL_SECONDS": 0.8})

    assert_tree(player.dir, tree)
    assert not retries(result)
    assert result["downloaded"] < 180_000


def test_the_speed_limit_holds_and_is_no_fault(publish, player):
    first, second = publish(2)
    started = time.monotonic()
    player.run("--limit-rate", "200k", "update", env=SHORT_STALL)
    assert time.monotonic() - started > 1.7
    assert_tree(player.dir, V1)
    assert not asked(second, OBJECTS) or not asked(first, OBJECTS)


def test_a_stall_is_noticed_under_a_speed_limit(publish, player):
    stalling, _ = publish(2)
    stalling.misbehave(flaky.stall_after(50_000), OBJECTS)
    player.run("--limit-rate", "1M", "update", env=SHORT_STALL)
    assert_tree(player.dir, V1)


def test_dropped_connections_lose_nothing_and_use_up_no_retries(publish, player):
    (mirror,) = publish()
    mirror.misbehave(flaky.drop_after(30_000))
    player.run("update")
    assert_tree(player.dir, V1)
    assert len(mirror.requests) > SIZE // 30_000
    assert mirror.bytes_sent < SIZE * 1.05


def test_a_liar_that_drops_its_connections_does_not_keep_a_download_alive(publish, player):
    liar, busy = publish(2)
    busy.misbehave(flaky.status(503), OBJECTS)
    liar.misbehave(flaky.serving(flaky.inverted, then=flaky.drop_after(2_000)), OBJECTS,
                   when=in_a_pack(liar))
    player.run("update", expect=3)
    assert read_tree(player.dir) == {}


@pytest.mark.parametrize("moment", ["connected", "limited", "waiting"])
def test_ctrl_c_ends_any_wait(publish, player, moment):
    (mirror,) = publish()
    if moment != "limited":
        mirror.misbehave(flaky.silence if moment == "connected" else flaky.status(503))
    limit = ["--limit-rate", "1k"] * (moment == "limited")
    running = player.start(
        *limit, "update", env={"OUTRIDER_RETRY_DELAYS": 100, "OUTRIDER_STALL_SECONDS": 100}
    )
    wait_until(lambda: mirror.faults or mirror.bytes_sent > 20_000, "the download")
    running.send(signal.SIGINT)
    running.wait(130, timeout=5)
    assert read_tree(player.dir) == {}


@pytest.mark.parametrize("way", WRONG_RANGES)
def test_every_wrong_answer_to_a_range_is_survived(publish, player, way):
    (mirror,) = publish()
    mirror.misbehave(WRONG_RANGES[way], OBJECTS, when=lambda request: request.range)
    player.run("update")
    for name in ("a.bin", "b.bin"):
        (player.dir / name).unlink()
        player.run("repair")
    assert_tree(player.dir, V1)
    assert mirror.faults


@pytest.mark.parametrize("on", [CHANNELS, OBJECTS])
@pytest.mark.parametrize("fault", ["wrong bytes", "truncated", "404", "web page"])
def test_a_bad_copy_in_a_cache_is_passed_by(publish, player, fault, on):
    (mirror,) = publish()
    mirror.misbehave(FAULTS_OF_ANY_FILE[fault], on, when=lambda request: not request.fresh)
    player.run("update")
    assert_tree(player.dir, V1)


def test_a_stale_mirror_is_left(publish, bare_studio, player):
    stale, _ = publish(2)
    old = (bare_studio.repo / CHANNEL_FILE).read_bytes()
    bare_studio.push(V2, "2")
    player.run("update")
    bare_studio.push(V1, "3")
    stale.misbehave(flaky.serving(lambda _: old), CHANNELS)
    assert player.run("update")["version"] == "3"


@pytest.mark.parametrize("fault, on, code, words", [
    ("wrong bytes", OBJECTS, 5, "damaged data"),
    ("truncated", OBJECTS, 5, "damaged data"),
    ("endless body", OBJECTS, 5, "damaged data"),
    ("404", OBJECTS, 5, "lacks a file"),
    ("endless body", CHANNELS, 4, "longer than"),
    ("web page", CHANNELS, 3, "web page"),
    ("web page", OBJECTS, 3, "web page"),
    ("redirect loop", CHANNELS, 3, "in a circle"),
    ("not http", CHANNELS, 3, "broke off"),
    ("endless headers", CHANNELS, 3, "broke off"),
    ("401", OBJECTS, 3, "HTTP 401"),
])
def test_when_every_mirror_fails_one_message_says_why_and_nothing_is_lost(
    publish, bare_studio, player, fault, on, code, words
):
    (mirror,) = publish()
    player.run("update")
    bare_studio.push(V2, "2")
    mirror.misbehave(FAULTS_OF_ANY_FILE[fault], on)

    result = player.run("update", expect=code)

    assert words in result["message"] and f"127.0.0.1:{mirror.port}" in result["message"]
    assert_tree(player.dir, V1)
    mirror.reset()
    player.run("update")
    assert_tree(player.dir, V2)


@pytest.mark.parametrize("fault", ["404", "wrong bytes", "redirect loop", "hangs up"])
def test_a_failure_does_not_tell_the_access_code(publish, bare_studio, player, fault):
    (mirror,) = publish()
    code = bare_studio.sign("private create", "--channel", "qa")["code"]
    bare_studio.push(V2, "2", channel="qa")
    player.run("channel", "--code-stdin", stdin=code)
    mirror.misbehave(FAULTS_OF_ANY_FILE[fault], OBJECTS)

    result = player.run("update", expect=None, json=False, env={"G_MESSAGES_DEBUG": "all"})

    (folder,) = (bare_studio.repo / "private").iterdir()
    assert result.code in (3, 5) and asked(mirror, f"{folder.name}/objects/")
    assert code not in result.stdout + result.stderr


def test_retries_follow_the_schedule_and_are_announced_once(publish, player):
    (mirror,) = publish(tree=game("1", {"big.bin": noise(12_000_000)}))
    mirror.misbehave(flaky.status(500), OBJECTS, when=in_a_pack(mirror))

    result = player.run("update", expect=3, env={"OUTRIDER_RETRY_DELAYS": "0,0.2,1"})

    said = retries(result)
    assert len(said) == 3 and said[0].endswith("Trying again.") and said[2].endswith("in 1 s.")
    assert "HTTP 500" in result["message"]
    assert mirror.requests[-1].time - mirror.requests[0].time > 1


@pytest.mark.parametrize("retry_after, least", [
    (1, 1), (86_400, 0), (-5, 0), ("soon", 0), ("Fri, 31 Dec 9999 23:59:59 GMT", 0), (10**30, 0),
])
def test_retry_after_is_heeded_when_it_is_sane(publish, player, retry_after, least):
    (mirror,) = publish()
    mirror.misbehave(flaky.status(429, retry_after), CHANNELS, times=1)
    assert len(retries(player.run("update"))) == 1
    first, second = asked(mirror, CHANNELS)
    assert least <= second.time - first.time < 20


def test_a_redirect_is_followed_with_its_range(publish, bare_studio, new_nginx, player):
    (mirror,) = publish()
    edge = new_nginx(bare_studio.repo)
    mirror.misbehave(flaky.redirect(lambda path: edge.url + path))
    result = player.run("update")
    assert_tree(player.dir, V1)
    assert any(request.status == 206 for request in edge.requests())
    assert result["requests"] == len(mirror.requests) + len(edge.requests())


def test_a_redirect_to_another_protocol_is_not_followed(publish, bare_studio, player):
    (mirror,) = publish()
    mirror.misbehave(flaky.redirect(lambda path: bare_studio.repo.as_uri() + path))
    assert "not safe to follow" in player.run("update", expect=3)["message"]
    assert read_tree(player.dir) == {}


def test_the_counts_are_the_servers_and_connections_are_reused(studio, nginx, player):
    studio.push(V1, "1")
    nginx.forget()
    result = player.run("update")
    requests = nginx.requests()
    assert (result["requests"], result["downloaded"]) == (len(requests), nginx.bytes_sent())
    assert len({request.connection for request in requests}) <= 2


def test_a_folder_is_a_mirror(bare_studio, player, tmp_path):
    bare_studio.repo = tmp_path / "общая папка 100%"
    bare_studio.init((tmp_path / "not mounted").as_uri(), bare_studio.repo.as_uri())
    for version, tree in (("1", V1), ("2", V2)):
        bare_studio.push(tree, version)
        player.run("update")
        assert_tree(player.dir, tree)

    bare_studio.repo.rename(tmp_path / "elsewhere")
    assert "Cannot read the mirror" in player.run("check", expect=3)["message"]


@pytest.mark.parametrize("fault", ["silent", "trickles", "503", "web page"])
def test_play_starts_the_installed_game_when_the_cdn_is_down(publish, player, fault):
    mirrors = publish(3)
    player.run("update")
    for mirror in mirrors:
        mirror.misbehave(FAULTS_OF_ANY_FILE[fault], CHANNELS)

    patient = {"OUTRIDER_RETRY_DELAYS": 100, "OUTRIDER_STALL_SECONDS": 100}
    result = player.run("play", env=patient, timeout=20)

    assert "game 1" in result.stderr and "not-checked" in result.notices


def test_play_updates_past_dead_mirrors(publish, bare_studio, player):
    *dead, _ = publish(3)
    player.run("update")
    bare_studio.push(V2, "2")
    for mirror in dead:
        mirror.reset()
        mirror.misbehave(flaky.silence)
    assert "game 2" in player.run("play").stderr
    # The first is asked for the channel file too, while its root is awaited.
    assert [len(mirror.requests) for mirror in dead] == [2, 1]


def test_play_is_not_held_up_by_a_download_that_stalls(publish, bare_studio, player):
    (mirror,) = publish()
    player.run("update")
    bare_studio.push(V2, "2")
    mirror.misbehave(flaky.stall_after(4_000))
    patient = {"OUTRIDER_RETRY_DELAYS": "0,100", "OUTRIDER_STALL_SECONDS": 100}
    result = player.run("play", env=patient, timeout=30)
    assert "game 1" in result.stderr and "not-updated" in result.notices
    assert not retries(result)


@pytest.mark.parametrize("need", ["mandatory", "missing file"])
def test_play_waits_for_a_download_that_it_cannot_do_without(publish, bare_studio, player, need):
    (mirror,) = publish()
    player.run("update")
    bare_studio.push(V2, "2", *["--mandatory"] * (need == "mandatory"))
    if need == "missing file":
        (player.dir / "a.bin").unlink()
    mirror.misbehave(flaky.status(503), OBJECTS, times=3)
    assert "game 2" in player.run("play", env={"OUTRIDER_RETRY_DELAYS": "0,0,0"}).stderr


def test_play_mends_offline_what_takes_no_download(publish, player):
    (mirror,) = publish()
    player.run("update")
    (player.dir / GAME_EXEC).chmod(0o644)
    mirror.misbehave(flaky.status(503))
    assert "game 1" in player.run("play").stderr
    assert_tree(player.dir, V1)


def test_play_says_why_it_does_not_start_an_incomplete_game(publish, player):
    (mirror,) = publish()
    player.run("update")
    (player.dir / "a.bin").unlink()
    mirror.misbehave(flaky.status(503))
    message = player.run("play", expect=3)["message"]
    assert "files are missing" in message and "HTTP 503" in message
