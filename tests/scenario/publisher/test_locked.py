"""A scheduled release that stays secret until `unlock`."""

import hashlib
import json
import shutil

import pytest

from support.forger import Forger, PrivateForger, sha256
from support.leaks import as_hash, as_words, found
from support.lock_reader import Lock
from support.publishing import (
    PLATFORMS, channel_status, damage, join, objects, refused, with_key, write_builds,
)
from support.trees import assert_tree, game, noise, read_tree

STABLE = ("--channel", "stable")
LATER = ("--at", "+10d")
WORLD, CARDS = noise(600_000), noise(1_500_000, "cards")
LIVE = game("1.0", {"world.bin": WORLD})
HOTFIX = game("1.1", {"world.bin": WORLD[:300_000] + b"fixed" + WORLD[300_000:]})
SEASON = game("2.0", {"world.bin": WORLD + b"frost", "dragon-queen.card": CARDS})
NOTES, NEWS, EXCLUDED = "Winter wyverns awake", "Glacier tournament", "cheat-sheet"
SECRETS = {"cards": [CARDS[:32]], **as_words("dragon-queen", NOTES, EXCLUDED)}


def schedule(studio, *options, version="2.0", **more):
    notes = studio.machine.home / "notes.md"
    notes.write_text(NOTES)
    return studio.push(SEASON, version, "--notes", f"en={notes}", "--exclude", EXCLUDED, *options,
                       **more)


def announce(studio, *options):
    return studio.sign("news add", *STABLE, "--id", "season", "--title", f"en={NEWS}", *options)


def unlock(studio, *options, **more):
    return studio.sign("unlock", *options, **more)


def make_due(studio):
    studio.sign("rollout", *STABLE, "--at", "now")


@pytest.fixture
def locked(studio, player):
    """1.0 is live and installed, and 2.0 is locked."""
    studio.push(LIVE, "1.0")
    player.run("update")
    schedule(studio, *LATER, "--encrypt")
    return studio


def opens_from_disk(player, nginx, tree=SEASON):
    nginx.forget()
    player.run("update")
    assert_tree(player.dir, tree)
    assert nginx.bytes_sent() < 50_000
    assert not list((player.dir / ".outrider/stage").glob("*/*"))


@pytest.mark.parametrize("choice", ["--encrypt", "--no-encrypt"])
def test_nothing_gives_the_season_away(studio, nginx, player, tmp_path, choice):
    studio.push(LIVE, "1.0")
    player.run("update")
    public = {path.stem for path in objects(studio.repo)}
    schedule(studio, *LATER, choice)
    announce(studio, *LATER)
    assert player.run("update")["next"]["ready"] is True
    assert NEWS not in player.run("news").stdout
    assert_tree(player.dir, LIVE)
    server = shutil.copytree(studio.repo, tmp_path / "server")
    machine = shutil.copytree(player.machine.home, tmp_path / "machine")
    log = shutil.copy(nginx.log, tmp_path / "log")

    make_due(studio)
    unlock(studio)
    opens_from_disk(player, nginx)
    told = player.run("news").stdout
    assert NOTES in told and (NEWS in told or choice == "--no-encrypt")

    release, record = Forger(studio).channel()["current"], Forger(studio).record()
    on_both = {
        "bytes": [CARDS[at:at + 32] for at in range(0, len(CARDS), 100_000)],
        "name": [b"dragon-queen"],
        "news": [NEWS.encode()],
        "manifest": as_hash(release["manifest"]),
    }
    on_server = {
        "notes": [NOTES.encode()],
        "recipe": [EXCLUDED.encode()],
        "file": as_hash(hashlib.sha256(CARDS).hexdigest()),
        "index": as_hash(record["chunk_index"][0]["hash"]),
    }
    in_log = {"patch": as_hash(record["patches"][0]["table"][0]["hash"])}
    secrets = on_both | on_server | in_log
    if choice == "--encrypt":
        plain = {path.stem for path in objects(studio.repo)} - {p.stem for p in objects(server)}
        assert len(plain - public) > 5
        secrets |= {name: as_hash(name) for name in plain}
        assert not found(secrets, server, machine, log)
    else:
        assert found(secrets, server) == set(secrets)
        assert found(secrets, machine) >= set(on_both)
        assert found(secrets, log) >= set(in_log)


def test_secrecy_costs_few_bytes(studio, nginx, new_player, tmp_path):
    studio.push(LIVE, "1.0")
    start, costs = shutil.copytree(studio.repo, tmp_path / "start"), []
    for choice in ("--no-encrypt", "--encrypt"):
        shutil.rmtree(studio.repo)
        shutil.copytree(start, studio.repo)
        player = new_player()
        player.run("update")
        added = schedule(studio, *LATER, choice)["added_bytes"]
        nginx.forget()
        player.run("update")
        costs.append((added, nginx.bytes_sent()))
    assert all(secret < plain * 1.03 for plain, secret in zip(*costs))


def test_a_build_that_nobody_has_needs_a_choice(studio):
    studio.push(LIVE, "1.0")
    before = read_tree(studio.repo)
    message = schedule(studio, *LATER, expect=2)["message"]
    assert "--encrypt" in message and "--no-encrypt" in message
    assert "--at" in schedule(studio, "--encrypt", expect=2)["message"]
    assert "not both" in schedule(studio, *LATER, "--encrypt", "--no-encrypt", expect=2)["message"]
    assert schedule(studio, *LATER, "--encrypt", "--dry-run")["added_bytes"] > len(CARDS)
    assert read_tree(studio.repo) == before

    studio.sign("private create", "--channel", "qa")
    schedule(studio, channel="qa")
    promote = ("promote", "--to", "stable", *LATER, "--from")
    assert "--no-encrypt" in refused(studio, *promote, "qa")
    assert studio.sign(*promote, "qa", "--encrypt")["channels"][0]["next"]["locked"]
    assert "anyone could read" in refused(studio, "promote", "--from", "qa", "--to", "beta")
    for channel in "beta", "stable":
        renamed = schedule(studio, version="1.5", channel=channel, expect=2)
        assert "2.0 is locked" in renamed["message"]
    studio.push(HOTFIX, "2.1", channel="beta")
    public = studio.sign(*promote, "beta", "--force")
    assert not public["channels"][0]["next"]["locked"]


def test_the_project_file_chooses_for_every_platform(bare_studio, nginx, player):
    studio = bare_studio
    studio.init(nginx.url, project=True)
    text = studio.project.read_text().replace("[project]", "[project]\nencrypt = true") + PLATFORMS
    studio.project.write_text(text)
    write_builds(studio, "1.0", LIVE)
    studio.run("release", "1.0", *STABLE)
    write_builds(studio, "2.0", SEASON)
    planned = studio.run("release", "2.0", *STABLE, "--at", "+3s")["channels"]
    assert [one["next"]["locked"] for one in planned] == [True, True]
    opened = studio.run("unlock", "--wait", 600)["channels"]
    assert [one["version"] for one in opened] == ["2.0", "2.0"]
    assert player.run("update")["version"] == "2.0"
    studio.project.write_text(text.replace("= true", "= perhaps"))
    assert "“true” or “false”" in studio.run("status", expect=2)["message"]


def test_only_unlock_opens_it_and_only_when_due(locked, nginx, player, new_player):
    before = read_tree(locked.repo)
    assert not unlock(locked)["changed"] and unlock(locked, "--wait", 60)["due"]
    assert not schedule(locked)["changed"]
    assert unlock(locked, "--force", "--dry-run")["changed"]
    assert read_tree(locked.repo) == before and not locked.run("status", locked.repo)["overdue"]

    make_due(locked)
    assert locked.run("status", locked.repo, json=False).stdout.startswith("OVERDUE: 2.0")
    assert "2.0 is downloaded, and starts soon" in player.run("update", json=False).stdout
    assert player.run("play").stderr == "game 1.0\n"
    assert "not open" in player.run("update", "--version", "2.0", expect=2)["message"]
    assert "would not get 2.0" in locked.push(HOTFIX, "2.1", expect=2)["message"]

    assert unlock(locked)["channels"][0]["version"] == "2.0"
    assert not unlock(locked)["changed"]
    opens_from_disk(player, nginx)
    late = new_player()
    late.run("update")
    assert_tree(late.dir, SEASON)


def test_afterwards_it_is_a_release_like_any_other(locked, nginx, player):
    assert "forced" in unlock(locked, "--force").notices
    locked.sign("prune", "--grace", 0)
    locked.run("verify", locked.repo)
    assert sum(path.stat().st_size for path in objects(locked.repo)) < 2 * len(CARDS) + 800_000
    assert player.run("update")["route"] == "patch"
    assert locked.sign("promote", "--from", "stable", "--to", "beta")["added_bytes"] < 10_000
    later = SEASON | {EXCLUDED: "never shipped"} | game("2.1")
    locked.push(later, "2.1")
    del later[EXCLUDED]
    opens_from_disk(player, nginx, later)
    assert "unlocked" not in Forger(locked).channel()


def test_a_hotfix_and_upkeep_meanwhile(locked, nginx, player, new_player, tmp_path):
    player.run("update")
    assert locked.push(HOTFIX, "1.1")["channels"][0]["next"]["locked"]
    (locked.machine.home / "notes.md").write_text("Corrected")
    locked.sign("notes", "--version", "2.0", "--notes", "en=notes.md")
    locked.sign("prune", "--keep", 1, "--grace", 0)
    assert not found({"cards": [CARDS[:32]], "notes": [b"Corrected"]}, locked.repo)
    result = player.run("update")
    assert (result["version"], result["route"], result["next"]["ready"]) == ("1.1", "patch", True)
    assert result["downloaded"] < 50_000, "the patch from 1.0, which is in the store, still serves"

    mirror = tmp_path / "mirror"
    locked.run("sync", locked.repo, mirror)
    locked.run("verify", mirror)
    locked.run("verify", nginx.url, "--profile", locked.profile)
    shutil.rmtree(locked.repo)
    mirror.rename(locked.repo)
    unlock(locked, "--force")
    opens_from_disk(player, nginx)
    assert "Corrected" in player.run("news").stdout
    assert new_player().run("update")["version"] == "2.0"


def test_a_damaged_part_is_found_and_a_push_mends_it(locked, nginx, player):
    damage(max(objects(locked.repo), key=lambda path: path.stat().st_size))
    assert "2.0" in locked.run("verify", locked.repo, expect=5).stdout
    schedule(locked)
    locked.sign("prune", "--grace", 0)
    locked.run("verify", locked.repo)
    assert player.run("update")["next"]["ready"]
    damage(max((player.dir / ".outrider/stage").glob("*/*"), key=lambda path: path.stat().st_size))
    unlock(locked, "--force")
    player.run("update")
    assert_tree(player.dir, SEASON)


def test_a_dropped_release_leaves_no_trace(locked, player):
    announce(locked, *LATER)
    player.run("update")
    locked.sign("rollout", *STABLE, "--drop")
    locked.sign("prune", "--grace", 0)
    assert not player.run("update")["next"]
    assert not list((player.dir / ".outrider/stage").glob("*"))
    assert sum(path.stat().st_size for path in objects(locked.repo)) < len(WORLD) * 1.1
    traces = read_tree(locked.repo)
    manifest = schedule(locked, "--force")["channels"][0]["manifest"]
    assert not [name for name, data in traces.items()
                if isinstance(data, bytes) and manifest.encode() in data]


def test_removing_the_release_that_it_was_packed_against(studio, nginx, player):
    leak = noise(200_000, "leak")
    studio.push(LIVE | {"password.txt": leak}, "1.0")
    schedule(studio, *LATER, "--encrypt")
    studio.push(HOTFIX, "1.1")
    studio.sign("remove", "--version", "1.0")
    assert not found({"leak": [leak[1000:1032]], "cards": [CARDS[:32]]}, studio.repo)
    player.run("update")
    unlock(studio, "--force")
    opens_from_disk(player, nginx)
    studio.run("verify", studio.repo)


def test_a_later_build_takes_its_place_and_its_news(locked, player):
    start = channel_status(locked)["next"]["start"]
    assert announce(locked, *LATER)["channels"][0]["news"][0]["locked"]
    assert announce(locked)["channels"][0]["news"][0]["locked"], "a correction stays secret"
    locked.push(SEASON | {EXCLUDED: "never shipped"}, "2.0.1", "--at", start, "--encrypt")
    assert not found({"news": [NEWS.encode()]}, locked.repo)
    unlock(locked, "--force")
    assert player.run("update")["version"] == "2.0.1"
    assert_tree(player.dir, SEASON)
    assert NEWS in player.run("news").stdout


def test_locked_news_without_an_id_are_found_again(locked):
    def add(*options):
        return locked.sign("news add", *STABLE, "--title", f"en={NEWS}", *options)["id"]

    assert add(*LATER) == add(*LATER) == add() != add("--at", "+17d")
    assert not found({"news": [NEWS.encode()]}, locked.repo)


def test_news_for_another_time_wait_for_it(locked, player):
    assert "news-readable" in announce(locked, "--at", "+1d").notices
    locked.sign("news add", *STABLE, "--id", "day-2", "--title", "en=Second day", "--at", "+11d")
    locked.sign("news add", *STABLE, "--id", "slip", "--title", "en=A slip", *LATER)
    locked.sign("news remove", *STABLE, "--id", "slip")
    unlock(locked, "--force")
    assert [one["id"] for one in channel_status(locked)["news"]] == ["day-2", "season"]
    assert not player.run("news")["news"]
    announce(locked, "--at", "now")
    assert [one["title"] for one in player.run("news")["news"]] == [NEWS]


def test_a_rollout_opens_for_its_share(locked, nginx, player):
    locked.sign("rollout", *STABLE, "--percent", 0)
    assert not player.run("update")["next"]
    assert unlock(locked, "--force")["channels"][0]["next"]["percent"] == 0
    assert player.run("update")["version"] == "1.0"
    locked.sign("rollout", *STABLE, "--percent", 100)
    assert player.run("update")["version"] == "2.0"


def test_keys_that_come_and_go(locked, player):
    locked.sign("key add", "nightly", "--channel", "nightly")
    locked.sign("key add", "ci", *STABLE)
    locked.sign("key revoke", "release", "--keep-next")
    assert len(Forger(locked).channel()["locked"]["sealed"]) == 1
    assert not with_key(locked, "nightly", "unlock")["changed"]
    before = read_tree(locked.repo)
    for name in ("nightly", "release"):
        assert "stable" in with_key(locked, name, "unlock", "--force", expect=None)["message"]
    assert read_tree(locked.repo) == before
    with_key(locked, "ci", "unlock", "--force")
    assert player.run("update")["version"] == "2.0"


def test_promoted_from_a_private_channel(studio, nginx, player):
    studio.push(LIVE, "1.0")
    player.run("update")
    studio.sign("private create", "--channel", "qa")
    studio.push(LIVE | {"cut-content": noise(50_000, "cut")}, "1.9", channel="qa")
    manifest = schedule(studio, channel="qa")["channels"][0]["manifest"]
    studio.sign("promote", "--from", "qa", "--to", "stable", *LATER, "--encrypt")
    assert player.run("update")["next"]["ready"]
    secrets = SECRETS | {"manifest": as_hash(manifest)}
    assert not found(secrets, studio.repo, player.machine.home)
    unlock(studio, "--force")
    opens_from_disk(player, nginx)
    assert found(secrets | {"cut": [noise(50_000, "cut")[:32]]}, studio.repo) == set(secrets)


def test_on_a_private_channel_whose_keys_and_code_change(studio, nginx, player):
    qa = ("--channel", "qa")
    old = studio.sign("private create", *qa)["code"]
    studio.push(LIVE, "1.0", channel="qa")
    join(player, old)
    schedule(studio, *LATER, "--encrypt", channel="qa")
    studio.sign("news add", *qa, "--title", f"en={NEWS}", *LATER)
    assert player.run("update")["next"]["ready"]
    assert not found(SECRETS, studio.repo, player.machine.home)
    before = Lock(PrivateForger(studio, old))

    studio.sign("key add", "ci", *qa)
    studio.sign("key add", "other", *STABLE)
    assert "2.0" in studio.sign("key revoke", "release", "--keep-next").notices["lock-was-known"]
    for name in "release", "other":
        assert "closed-channels" in with_key(studio, name, "unlock", "--force").notices
    new = with_key(studio, "ci", "private replace", *qa)["code"]
    forger = PrivateForger(studio, new)
    assert forger.channel()["locked"]["id"] != before.id.hex()
    studio.sign("prune", "--grace", 0)
    studio.sign("verify")
    join(player, new)
    assert player.run("update")["next"]["ready"]
    with_key(studio, "ci", "unlock", "--force")
    opens_from_disk(player, nginx)
    assert NEWS in player.run("news").stdout

    join(player, studio.sign("private replace", *qa)["code"])
    studio.sign("verify")
    damage(player.dir / "dragon-queen.card")
    player.run("repair")
    assert_tree(player.dir, SEASON)


def test_the_documented_format_reads_and_a_wrong_key_changes_nothing(locked, nginx, player):
    announce(locked, *LATER)
    forger = Forger(locked)
    lock, file = Lock(forger), forger.channel()
    assert all(sha256(data).hex() == name for name, data in lock.objects.items())
    (release,), (news,) = lock.history["releases"], lock.history["scheduled_news"]
    record = json.loads(lock.get(release["record"]))
    assert (record["notes"]["en"], news["title"]["en"]) == (NOTES, NEWS)
    assert EXCLUDED in json.loads(lock.recipe)["exclude"]
    assert lock.shared and all(forger.object_path(name).exists() for name in lock.shared)
    assert len({lock.stored(part)[:12] for part in lock.parts}) == len(
        {part.hash for part in lock.parts}), "no nonce serves two parts"

    player.run("update")
    held = {path.name for path in (player.dir / ".outrider/stage" / lock.id.hex()).iterdir()}
    numbers = lock.preloads[file["current"]["manifest"]]
    wanted = {lock.parts[number].hash.hex() for number in numbers}
    assert held == wanted | {part["hash"] for part in file["locked"]["table"]}

    opened = file["locked"] | {"manifest": release["manifest"], "record": release["record"],
                               "start": None}
    forger.sign_channel(locked=opened | {"key": sha256(lock.key).hex()})
    assert "does not open with its key" in player.run("update", expect=5)["message"]
    assert_tree(player.dir, LIVE)
    forger.sign_channel(locked=opened | {"key": lock.key.hex()})
    opens_from_disk(player, nginx)


def test_an_unlock_that_was_stopped_after_the_key(locked, new_player):
    forger = Forger(locked)
    lock = Lock(forger)
    (release,) = lock.history["releases"]
    forger.put(lock.get(release["record"]))
    forger.sign_channel(locked=forger.channel()["locked"] | {
        "manifest": release["manifest"], "record": release["record"], "key": lock.key.hex(),
        "start": None})
    locked.sign("prune", "--grace", 0)
    late = new_player()
    late.run("update")
    assert_tree(late.dir, SEASON)
    assert "being unlocked" in locked.run("status", locked.repo, json=False).stdout
    assert unlock(locked)["changed"] and "locked" not in forger.channel()
    locked.sign("prune", "--grace", 0)
    locked.run("verify", locked.repo)
