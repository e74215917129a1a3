"""Publishing to s3://: faults on a look-alike, and signatures and conditions on a real MinIO."""

import collections
import itertools
import re
import threading
import urllib.parse
import urllib.request

import pytest

from support.actors import Player, Studio
from support.authority import Authority
from support.fake_s3 import BUCKET, SECRET, FakeS3, error, page
from support.loopback import DeadPort
from support.minio import Minio
from support.pictures import RED, png
from support.proxies import HttpProxy
from support.trees import assert_tree, game, noise

V1 = game("1", {"a.bin": noise(300_000)})
V2 = V1 | game("2", {"b.bin": noise(50_000, 2)})
CHANNEL_FILE = "channels/stable/linux-x86_64.json"
PREFIX = "игры & co/a+b"
QUOTED_PREFIX = urllib.parse.quote(PREFIX)


@pytest.fixture
def s3(cleanup):
    return cleanup.enter_context(FakeS3())


@pytest.fixture
def studio(s3, new_machine):
    studio = Studio(new_machine("studio"), f"s3://{BUCKET}/{PREFIX}")
    studio.machine.env |= s3.env
    studio.init(f"{s3.url}/{BUCKET}/{QUOTED_PREFIX}")
    return studio


def assert_players_get(studio, new_machine, tree):
    player = Player(new_machine("player"), studio.profile)
    player.run("update")
    assert_tree(player.dir, tree)
    studio.run("verify", studio.repo)


def test_a_repository_lives_in_a_bucket_and_the_channel_file_goes_last(s3, studio, new_machine):
    studio.push(V1, "1")
    studio.push(V2, "2")
    assert_players_get(studio, new_machine, V2)
    released = [key for key in s3.writes if "/objects/" in key or "/channels/" in key]
    assert released[-1] == f"{PREFIX}/{CHANNEL_FILE}"


def test_a_picture_is_in_the_bucket_before_its_news(s3, studio, tmp_path):
    studio.push(V1, "1")
    before = len(s3.writes)
    studio.sign("news add", "--channel", "stable", "--title=en=Cup", "--image",
                png(tmp_path / "cup.png", RED))
    written = [key for key in s3.writes[before:] if "/objects/" in key or "/channels/" in key]
    assert len(written) == 3 and written[-1] == f"{PREFIX}/{CHANNEL_FILE}"
    studio.sign("prune", "--grace", 0)
    studio.run("verify", studio.repo)


def test_failed_requests_and_lost_answers_are_tried_again(s3, studio, new_machine):
    seen = set()

    def fail_each_once(request, act):
        signature = (request.command, request.path, request.headers["x-amz-content-sha256"])
        if signature in seen:
            return act()
        seen.add(signature)
        if request.command == "PUT":
            act()
        return error(503, "SlowDown")

    s3.around = fail_each_once
    assert "SlowDown" in studio.push(V1, "1").notices["retry"]
    s3.around = lambda request, act: act()
    assert_players_get(studio, new_machine, V1)


@pytest.mark.parametrize("status, word, code, words", [
    (403, "AccessDenied", 6, "refused access (AccessDenied: "),
    (400, "ExpiredToken", 6, "refused access (ExpiredToken: "),
    (403, "RequestTimeTooSkewed", 3, "clock is wrong"),
    (301, "PermanentRedirect", 2, "AWS_REGION"),
    (507, "XMinioStorageFull", 6, "is full"),
    (500, "InternalError", 3, "InternalError"),
])
def test_a_refusal_gets_its_exit_code(s3, studio, status, word, code, words):
    s3.around = lambda request, act: error(status, word, f"key: {SECRET}")
    result = studio.push(V1, "1", expect=code)
    assert words in result["message"] and SECRET not in result.stdout


def test_the_services_words_are_shown_without_an_access_code(s3, studio):
    code = studio.sign("private create", "--channel", "qa")["code"]
    folder = next(key for key in s3.files if "/private/" in key).split("/")[-2]

    def refuse(request, act):
        if "/private/" not in request.key:
            return act()
        forms = [request.key, urllib.parse.quote(request.key, ""), folder.upper(), folder[:20]]
        return error(503, "Busy", "Cap exceeded\n\x9b2J for " + " ".join(forms) + " x" * 5000)

    s3.around = refuse
    result = studio.run("status", studio.repo, expect=3)
    for message in result["message"], result.notices["retry"]:
        assert "Busy: Cap exceeded 2J for" in message and len(message) < 500
    printed = (result.stdout + result.stderr).lower()
    assert folder[:8] not in printed and code.lower() not in printed


def test_a_wrong_region_is_named_in_the_services_words(studio):
    message = studio.run("status", studio.repo, env={"AWS_REGION": "mars"}, expect=2)["message"]
    assert "expecting 'us-east-1'" in message and "AWS_REGION" in message


def test_a_listing_that_goes_in_a_circle_ends(s3, studio):
    endless = page("ListBucketResult", ["<NextContinuationToken>a</NextContinuationToken>"], True)
    s3.around = lambda request, act: act() if request.key else endless
    assert "list of files" in studio.run("status", studio.repo, expect=3)["message"]


def test_prune_makes_its_requests_side_by_side(s3, studio):
    studio.push(V1, "1")
    studio.push(V2, "2")
    studio.push(V1, "3", channel="beta")
    arrivals, alone, changed = collections.Counter(), [], threading.Condition()

    def wait_for_a_second_of_its_kind(request):
        kind = (request.command, request.key.removeprefix(PREFIX + "/").split("/")[0])
        if kind in [("GET", ""), ("GET", "channels"), ("GET", "objects"), ("DELETE", "objects")]:
            with changed:
                arrivals[kind] += 1
                changed.notify_all()
                if not changed.wait_for(lambda: arrivals[kind] > 1, 20):
                    alone.append(kind)

    studio.sign("prune", "--keep", 1)
    s3.before = wait_for_a_second_of_its_kind
    studio.sign("prune", "--grace", 0)
    assert len(arrivals) == 4 and not alone


def test_the_variables_are_checked_before_any_request(s3, studio):
    s3.around = lambda request, act: pytest.fail("a request was made")
    for repo, env, words in [
        (studio.repo, {"AWS_SECRET_ACCESS_KEY": None}, "no credentials"),
        (studio.repo, {"AWS_ENDPOINT_URL": s3.url.removeprefix("http://")}, "AWS_ENDPOINT_URL"),
        ("s3://", {}, "s3://BUCKET/PREFIX"),
        (f"s3://{BUCKET}/a/../b", {}, "s3://BUCKET/PREFIX"),
    ]:
        assert words in studio.run("status", repo, env=env, expect=2)["message"]


def test_it_waits_for_a_server_but_not_for_a_certificate(new_machine, tmp_path, cleanup):
    authority = Authority(tmp_path / "authority")
    studio = Studio(new_machine(), f"s3://{BUCKET}")
    trusting = {"OUTRIDER_CA_FILE": authority.file}
    for days, env in [((-9, -1), trusting), ((-1, 9), {})]:
        studio.machine.env |= cleanup.enter_context(FakeS3(authority.server(days=days))).env
        result = studio.run("status", studio.repo, env=env, expect=3)
        assert "certificate of" in result["message"] and "OUTRIDER_CA_FILE" in result["message"]
        assert not result.notices
    assert "no repository" in studio.run("status", studio.repo, env=trusting, expect=2)["message"]
    dead = {"AWS_ENDPOINT_URL": cleanup.enter_context(DeadPort()).url}
    assert "retry" in studio.run("status", studio.repo, env=dead, expect=3).notices


def test_the_publisher_takes_the_proxy_and_sends_its_session_token(s3, studio, cleanup):
    proxy, tokens = cleanup.enter_context(HttpProxy()), []
    s3.around = lambda request, act: tokens.append(request.headers["x-amz-security-token"]) or act()
    studio.push(V1, "1", env={"http_proxy": proxy.address(), "AWS_SESSION_TOKEN": "session"})
    assert tokens == ["session"] * len(proxy.reached) != []


@pytest.mark.outside
@pytest.mark.xdist_group("minio")
class TestMinio:
    buckets = (f"bucket-{number}" for number in itertools.count())

    @pytest.fixture(scope="class")
    def minio(self, tmp_path_factory):
        with Minio(tmp_path_factory.mktemp("minio")) as server:
            yield server

    @pytest.fixture
    def bucket(self):
        return next(self.buckets)

    @pytest.fixture
    def studio(self, minio, bucket, new_machine):
        studio = Studio(new_machine("studio"), f"s3://{bucket}/{PREFIX}")
        studio.machine.env |= minio.env
        studio.init(f"{minio.bucket(bucket)}/{QUOTED_PREFIX}")
        return studio

    def test_players_get_releases_with_the_right_caching(self, minio, bucket, studio, new_machine):
        assert "unconditional-storage" not in studio.push(V1, "1").notices
        big = V2 | {"big.bin": noise(3_000_000, 3)}
        studio.push(big, "2")
        assert_players_get(studio, new_machine, big)

        def caching(path):
            url = f"{minio.url}/{bucket}/{QUOTED_PREFIX}/{path}"
            opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
            with opener.open(url) as answer:
                return answer.headers["Cache-Control"]

        assert "immutable" in caching("root/1.json")
        assert "immutable" not in caching(CHANNEL_FILE) and "max-age" in caching(CHANNEL_FILE)

    def test_two_pushes_at_once_leave_a_whole_release(self, studio, new_machine):
        # Forced, as either version may come second.
        words = ["--keys", studio.keys, "--channel", "stable", "--exec", "game.sh", "--force"]
        builds = {"1": studio.build(V1), "2": studio.build(V2)}
        pushes = [
            studio.start("push", studio.repo, build, *words, "--version", version)
            for version, build in builds.items()
        ]
        assert sorted(push.wait(None).last.get("exit", 0) for push in pushes) in ([0, 0], [0, 7])
        player = Player(new_machine("player"), studio.profile)
        version = player.run("update")["version"]
        assert_tree(player.dir, builds[version])
        studio.run("verify", studio.repo)

    def test_a_listing_has_many_pages(self, minio, bucket, studio):
        minio.fill(f"/{bucket}/{QUOTED_PREFIX}/channels/a%2B", 1001)
        studio.push(V1, "1")
        assert studio.run("status", studio.repo)["channels"][0]["version"] == "1"

    @pytest.mark.parametrize("locked", [False, True])
    def test_prune_frees_old_versions_or_says_why_not(self, minio, bucket, new_machine, locked):
        studio = Studio(new_machine("studio"), f"s3://{bucket}/{PREFIX}")
        studio.machine.env |= minio.env
        url = minio.bucket(bucket, versioned=True, locked=locked)
        studio.init(f"{url}/{QUOTED_PREFIX}")
        studio.push(V1, "1")
        studio.push(game("2"), "2")
        result = studio.sign("prune", "--keep", 1, "--grace", 0)
        stored = minio.request("GET", f"/{bucket}?versions=")
        size = sum(map(int, re.findall(rb"<Size>(\d+)", stored)))
        assert (size > 300_000) == locked == ("versions-kept" in result.notices)
        assert not locked or "WORM" in result.notices["versions-kept"]
        assert_players_get(studio, new_machine, game("2"))

    def test_a_wrong_secret_and_a_wrong_bucket_are_named(self, studio):
        wrong = {"AWS_SECRET_ACCESS_KEY": "wrong-secret"}
        result = studio.run("status", studio.repo, env=wrong, expect=6)
        assert "SignatureDoesNotMatch" in result["message"] and "wrong-secret" not in result.stdout
        assert "does not exist" in studio.run("status", "s3://no-such-bucket", expect=2)["message"]
