"""Releases with a good signature and bad contents, and documents past their limits."""

import json

import pytest
import zstandard

from support import BUILD
from support.forger import (
    CHANNEL_TYPE, FOLDER, LINK, Entry, Forger, block, manifest_of, number, opening, seal, string,
    with_game, zstd_bomb,
)
from support.trees import assert_tree, game, noise

V1 = game("1", {"data.bin": noise(200_000)})
DAMAGED, TOO_OLD = 5, 9
OPTIONS = json.loads((BUILD / "meson-info/intro-buildoptions.json").read_text())
# AddressSanitizer reserves terabytes, so there only the time is capped.
SANITIZED = any(item["name"] == "b_sanitize" and item["value"] != "none" for item in OPTIONS)
CAPS = ["prlimit", "--cpu=10", *[f"--data={200 << 20}"] * (not SANITIZED)]


@pytest.fixture
def forger(studio, player):
    studio.push(V1, "1")
    player.run("update")
    return Forger(studio)


def refusal(player, code=DAMAGED):
    result = player.run("update", expect=code, wrapper=CAPS)
    assert_tree(player.dir, V1)
    return result["message"]


def link(path, target):
    return Entry(path, LINK, target=target)


def file(path):
    return Entry(path, data=b"escaped")


def test_paths_and_links_cannot_leave_the_folder(forger, player):
    outside = player.dir.parent / "outside"
    outside.mkdir()
    for entries in [
        [file("../outside/x")],
        [Entry("..", FOLDER), Entry("../outside", FOLDER), file("../outside/x")],
        [file(f"{outside}/x")],
        [file("..\\outside\\x")],
        [file("C:x")],
        [file("x\udcff")],
        [Entry(".outrider", FOLDER), file(".outrider/x")],
        [Entry(".OutRider", FOLDER)],
        [link("l", "../outside")],
        [link("l", str(outside)), file("l/x")],
        [Entry("d", FOLDER), link("l", "d"), file("l/x")],
        [link("L", "."), Entry("l", FOLDER), file("l/x")],
        [link("here", "."), link("l", "here/../outside")],
        [Entry("d", FOLDER), link("d/up", ".."), link("l", "d/up/..")],
        [link("here", "."), link("l", "here/.outrider")],
        [file("twice"), link("twice", "game.sh")],
    ]:
        forger.offer(forger.release(with_game(*entries)))
        assert "is not allowed" in refusal(player), entries
    assert not list(outside.iterdir())


def test_the_executable_must_be_a_file_of_the_build(forger, player):
    entries = with_game(link("l", "game.sh"))
    for executable in "/bin/sh", "../game.sh", "l":
        forger.offer(forger.release(entries, manifest_of(entries, executable)))
        assert "executable" in refusal(player)


def test_a_link_of_the_player_is_not_written_through(forger, player):
    outside = player.dir.parent / "outside"
    outside.mkdir()
    (player.dir / "mods").symlink_to(outside)
    forger.offer(forger.release(with_game(Entry("mods", FOLDER), file("mods/x"))))
    assert "Move the link" in player.run("update", expect=6)["message"]
    (player.dir / "mods").unlink()
    player.run("update")
    assert (player.dir / "mods/x").read_bytes() == b"escaped"
    assert not list(outside.iterdir())


def test_a_patch_that_makes_wrong_bytes_falls_to_chunks(studio, forger, player):
    right = game("2", {"data.bin": noise(200_000) + b"right"})
    studio.push(V1, "1", channel="beta")
    studio.push(game("X", {"data.bin": noise(200_000) + b"wrong"}), "X", channel="beta")
    wrong_patches = Forger(studio, "beta").record()["patches"]
    studio.push(right, "2")
    forger.offer(forger.record() | {"patches": wrong_patches})
    assert player.run("update", "--dry-run")["route"] == "patch"
    player.run("update")
    assert_tree(player.dir, right)


def test_chunks_that_make_other_bytes_than_were_signed(forger, player):
    for stored in zstandard.compress(b"evil"), zstandard.compress(b"good+"), zstd_bomb(16 << 30):
        forger.offer(forger.release(with_game(Entry("f", data=b"good", stored=stored))))
        refusal(player)


def test_a_manifest_that_is_larger_than_was_signed(forger, player):
    record = forger.release(with_game())
    record["manifest"]["zstd"] = forger.put(zstd_bomb(16 << 30))
    forger.offer(record)
    assert "size that was signed" in refusal(player)
    record["manifest"]["size"] = 16 << 30
    forger.offer(record)
    assert "“size”" in refusal(player)


def test_counts_that_would_exhaust_memory(forger, player):
    start = opening(b"ORMF") + block(string("game.sh") + number(0))
    for count in 2_000_000, 2**40:
        forger.offer(forger.release(with_game(), start + number(count)))
        assert "list of the game's files" in refusal(player)

    index = opening(b"ORCI") + block(string("x") + number(1) * 3) + number(2**40)
    forger.offer(forger.release(with_game()) | {"chunk_index": forger.put(index)})
    assert "limit of 500000" in refusal(player)

    huge = [{"hash": "0" * 64, "size": 64 << 20}] * 1000
    forger.offer(forger.release(with_game()) | {"chunk_index": huge})
    assert "limit" in refusal(player)


def test_a_patch_table_past_its_limits_is_skipped(forger, player):
    record = forger.release(with_game(Entry("f", data=noise(1000))))
    table = forger.put(opening(b"ORPT") + number(2**40))
    old = forger.record()["manifest"]["id"]
    patch = {"kind": "segments", "from": old, "table": table, "bytes": 1}
    forger.offer(record | {"patches": [patch]})
    assert player.run("update", wrapper=CAPS)["version"] == "forged"


@pytest.mark.parametrize(
    "bomb, said",
    [("[" * 300_000, "nested too deeply"), ("[" + "{}," * 130_000 + "0]", "limit of 250000")],
    ids=["deep", "wide"],
)
def test_json_bombs(forger, player, bomb, said):
    text = ('{"format":1,"x":' + bomb + "}").encode()
    forger.sign_channel(current=forger.channel()["current"] | {"record": forger.put(text)})
    assert said in refusal(player)
    for envelope in seal(CHANNEL_TYPE, text, [forger.key()]), text:
        forger.path.write_bytes(envelope)
        assert said in refusal(player)


def test_what_later_publishers_add_is_skipped(forger, player):
    later = {"later": {"list": [1.5, None, "x"]}, "requires": []}
    entries = with_game(file("f"))
    no_components = b"\0"
    record = forger.release(entries, manifest_of(entries) + no_components + b"a later section")
    forger.sign_root(forger.next_root() | later, forger.key("root/root"))
    forger.offer(record | later | {"patches": [{"kind": "later"}]}, **later)
    forger.path.write_text(json.dumps(json.loads(forger.path.read_bytes()) | later))
    assert player.run("update")["version"] == "forged"


def test_a_requirement_means_that_the_launcher_is_too_old(forger, player):
    entries = with_game()
    forger.offer(forger.release(entries, manifest_of(entries, requires=["in-manifest"])))
    assert "in-manifest" in refusal(player, TOO_OLD)
    forger.offer(forger.release(entries) | {"requires": ["in-record"]})
    assert "in-record" in refusal(player, TOO_OLD)
    forger.sign_channel(requires=["in-channel"])
    assert "in-channel" in refusal(player, TOO_OLD)
    assert "game 1" in player.run("play").stderr
