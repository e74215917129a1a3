"""The publishing commands on an imitation of each service, natively and from the Windows build."""

import threading
import urllib.parse

import pytest

from support.actors import Player, Studio
from support.fake_s3 import BUCKET, MANNERS, FakeS3, error
from support.trees import game, noise

V1 = game("1", {"a.bin": noise(20_000)})
V2 = game("2", {"b.bin": noise(20_000, 2)})
PREFIX = "игры & co/a+b"
CHANNEL_FILE = f"{PREFIX}/channels/stable/linux-x86_64.json"
LEASE = f"{PREFIX}/lease.txt"
LINUX = ["--platform", "linux-x86_64"]


def services(*quick, among=MANNERS):
    """Only the `quick` manners, natively, are not marked `outside`. Wine runs one test at a time,
    so it is spared those that wait a second for each write."""
    outside, wine = [pytest.mark.outside], [pytest.mark.xdist_group("wine")]
    cases = [pytest.param(name, "native", marks=[] if name in quick else outside) for name in among]
    prompt = [name for name in among if not MANNERS[name].write_gap]
    cases += [pytest.param(name, "windows", marks=outside + wine) for name in prompt]
    return pytest.mark.parametrize("service, build", cases)


@pytest.fixture
def s3(cleanup, service):
    return cleanup.enter_context(FakeS3(manner=MANNERS[service]))


@pytest.fixture
def studio(s3, build, programs, new_machine, request):
    chosen = request.getfixturevalue("wine").built() if build == "windows" else programs
    studio = Studio(new_machine("studio", chosen), f"s3://{BUCKET}/{PREFIX}")
    studio.machine.env |= s3.env
    studio.init(f"{s3.url}/{BUCKET}/{urllib.parse.quote(PREFIX)}")
    return studio


def stored_bytes(s3):
    hidden = [data for versions in s3.versions.values() for data in versions.values() if data]
    return b"".join([*s3.files.values(), *hidden])


@services("amazon", "ceph", "old-gateway")
def test_push_promote_rollback_prune_and_sync(s3, studio, new_machine, tmp_path):
    player = Player(new_machine("player"), studio.profile)

    def publish(command, *arguments):
        result = studio.sign(command, *arguments)
        assert LEASE not in s3.files and "retry" not in result.notices
        return result

    first = studio.push(V1, "1", *LINUX)
    assert ("unconditional-storage" in first.notices) == (s3.manner.if_none_match != "heeded")
    studio.push(V2, "2", *LINUX, channel="beta")
    publish("promote", "--from", "beta", "--to", "stable")
    assert player.run("update")["version"] == "2"
    publish("rollback", "--channel", "stable")
    assert player.run("update")["version"] == "1"
    assert (player.dir / "a.bin").read_bytes() == V1["a.bin"]

    before = set(s3.files)
    pruned = publish("prune", "--grace", 0)
    assert before - set(s3.files)
    assert ("versions-kept" in pruned.notices) == s3.manner.object_lock

    studio.run("sync", studio.repo, f"s3://{BUCKET}/mirror")
    studio.run("sync", f"s3://{BUCKET}/mirror", tmp_path / "copy")
    copied = tmp_path / "copy" / CHANNEL_FILE.removeprefix(f"{PREFIX}/")
    assert copied.read_bytes() == s3.files[CHANNEL_FILE]
    studio.run("verify", tmp_path / "copy")


@services("amazon", "ceph", "swift", "garage")
def test_a_rivals_channel_file_is_not_overwritten(s3, studio):
    studio.push(V1, "1", *LINUX)
    rivals = s3.files[CHANNEL_FILE] + b"\n"

    def rival_writes_meanwhile(request, act):
        if request.command == "PUT" and "/objects/" in request.key:
            s3.files[CHANNEL_FILE] = rivals
        return act()

    s3.around = rival_writes_meanwhile
    studio.push(V2, "2", *LINUX, expect=7)
    assert s3.files[CHANNEL_FILE] == rivals and LEASE not in s3.files


@services(among=["swift", "google"])
def test_a_write_that_had_to_wait_looks_again(s3, studio):
    studio.push(V1, "1", *LINUX)
    rivals = s3.files[CHANNEL_FILE] + b"\n"

    def rival_is_just_ahead(request, act):
        if (request.command, request.key) != ("PUT", CHANNEL_FILE) or rivals in s3.files.values():
            return act()
        s3.files[CHANNEL_FILE] = rivals
        return error(429, "SlowDown")

    s3.around = rival_is_just_ahead
    studio.push(V2, "2", *LINUX, expect=7)
    assert s3.files[CHANNEL_FILE] == rivals


@services()
def test_of_two_pushes_at_once_none_is_lost(s3, studio):
    both_have_looked = threading.Barrier(2)
    waits = iter([both_have_looked.wait] * 2)

    def take_the_lease_together(request):
        if request.command == "PUT":
            next(waits, lambda timeout: None)(60)

    s3.before = take_the_lease_together
    words = ["--keys", studio.keys, "--channel", "stable", "--exec", "game.sh", "--force", *LINUX]
    pushes = {
        version: studio.start("push", studio.repo, studio.build(tree), *words, "--version", version)
        for version, tree in {"1": V1, "2": V2}.items()
    }
    codes = {version: push.wait(None).last.get("exit", 0) for version, push in pushes.items()}
    assert sorted(codes.values()) in ([0, 0], [0, 7])
    for version, code in codes.items():
        folder = studio.machine.home / f"export-{version}"
        studio.run("export", studio.repo, folder, "--version", version, expect=2 if code else 0)


@services("amazon", among=["amazon", "old-gateway"])
def test_a_listing_goes_past_a_thousand_keys(s3, studio):
    s3.page_size = 1000
    s3.files |= {f"{PREFIX}/channels/a+b {number} я": b"" for number in range(2100)}
    studio.push(V1, "1", *LINUX)
    assert studio.run("status", studio.repo)["channels"][0]["version"] == "1"


@services("r2", among=["r2", "google"])
def test_one_write_a_second_leaves_no_lease(s3, studio):
    assert "retry" not in studio.push(V1, "1", *LINUX).notices
    assert CHANNEL_FILE in s3.files and LEASE not in s3.files


@services("amazon-versioned", among=["amazon-versioned", "b2"])
def test_what_is_deleted_leaves_no_old_versions(s3, studio):
    studio.push(V1, "1", *LINUX)
    studio.push(V2, "2", *LINUX)
    leaked = V2["b.bin"][1000:1100]
    assert leaked in stored_bytes(s3)
    studio.sign("remove", "--version", "2", "--force")
    assert leaked not in stored_bytes(s3)

    studio.sign("private create", "--channel", "qa")
    studio.sign("promote", "--from", "stable", "--to", "qa")
    old = {key for key in s3.versions if "/private/" in key}
    studio.sign("private replace", "--channel", "qa")
    assert old and not old & set(s3.versions)
    assert len(s3.versions[LEASE]) == 1
    studio.run("verify", studio.repo)


@services("amazon-object-lock", among=["amazon-object-lock"])
def test_under_object_lock_an_old_code_ends_and_the_service_says_what_stays(s3, studio):
    studio.sign("private create", "--channel", "qa")
    studio.push(V1, "1", *LINUX, channel="qa")
    old = {key for key in s3.files if "/private/" in key}
    result = studio.sign("private replace", "--channel", "qa")
    assert old and not old & set(s3.files)
    notice = result.notices["versions-kept"]
    assert "is protected by object lock" in notice and "lifecycle rule" in notice
    assert min(old).split("/private/")[1][:8] not in notice


@services(among=["amazon-versioned"])
def test_a_deletion_that_broke_off_is_finished_by_the_next(s3, studio):
    studio.push(V1, "1", *LINUX)
    studio.push(V2, "2", *LINUX)
    s3.around = lambda request, act: error(500, "Oops") if "versionId" in request.query else act()
    studio.sign("prune", "--keep", 1, "--grace", 0, expect=3)
    s3.around = lambda request, act: act()
    studio.sign("prune", "--grace", 0)
    assert V1["a.bin"][1000:1100] not in stored_bytes(s3)
