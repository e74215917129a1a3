"""A first install by a patch from nothing, and what such patches cost the studio."""

import functools
import random
import shutil

import pytest

from support import components
from support.faults import Fault, run_with
from support.publishing import damage, join, objects
from support.relay import Link, Relay
from support.trees import assert_tree, game, noise, read_tree, write_tree

MB = 1_000_000


@functools.cache
def text(size, seed):
    """Its lines repeat further apart than a chunk is long, so the patch is clearly smaller."""
    source = random.Random(seed)
    lines = [source.randbytes(100).hex().encode() for _ in range(size // 800)]
    return b"\n".join(source.choices(lines, k=size // 200))[:size]


def small(version, files=None):
    data = text(2 * MB, "code")
    return game(version, {"code.bin": data[:MB] + version.encode() + data[MB:], **(files or {})})


def release_of(result):
    return result["channels"][0]["release"]


def install(player, nginx, tree, *arguments):
    """Gives the bytes."""
    shutil.rmtree(player.dir, ignore_errors=True)
    nginx.forget()
    player.run("update", *arguments)
    assert_tree(player.dir, tree)
    return nginx.bytes_sent()


def stored(studio):
    return sum(path.stat().st_size for path in objects(studio.repo))


def test_a_slow_link_gets_the_patch_and_a_quick_push_has_none(bare_studio, nginx, player, cleanup):
    relay = cleanup.enter_context(Relay(nginx.port, Link(megabits=10)))
    bare_studio.init(relay.url)
    tree = small("1")
    quick = release_of(bare_studio.push(tree, "1", "--quick"))
    assert quick["install"]["route"] == "chunks"

    full = release_of(bare_studio.push(tree, "1"))
    assert full["install"]["route"] == "patch"
    assert full["install"]["bytes"] < 0.5 * full["install_bytes"]
    assert install(player, nginx, tree) < 0.8 * full["install_bytes"]
    assert install(player, nginx, tree, "--smallest") < 1.05 * full["install"]["smallest_bytes"]

    # Files that another launcher left are worth more than any patch from nothing.
    shutil.rmtree(player.dir)
    write_tree(player.dir, small("0"))
    assert player.run("update", "--smallest")["route"] == "chunks"


def test_builds_that_are_tiny_or_do_not_compress_get_none(studio):
    for version, tree in [("1", game("1", {"a": text(MB // 5, 1)})),
                          ("2", small("2", {"video": noise(4 * MB)}))]:
        assert release_of(studio.push(tree, version))["install"]["route"] == "chunks"


def test_small_edits_go_through_the_earlier_build_until_it_is_removed(studio, nginx, player):
    first = release_of(studio.push(small("1"), "1"))["install"]["bytes"]
    before = stored(studio)
    studio.push(small("2"), "2")
    studio.push(small("3"), "3", "--patches", "1")
    assert stored(studio) - before < first
    before = read_tree(studio.repo)
    studio.push(small("3"), "3", "--patches", "1")
    assert read_tree(studio.repo) == before

    studio.sign("prune", "--keep", "1", "--grace", "0")
    assert install(player, nginx, small("3"), "--smallest") < 1.05 * first
    shutil.rmtree(player.dir)
    assert run_with(player, Fault("kill", match="chain"), 4, "update", "--smallest").code < 0
    player.run("update", "--smallest")
    assert_tree(player.dir, small("3"))

    studio.sign("remove", "--version", "1")
    studio.run("verify", studio.repo)
    assert install(player, nginx, small("3"), "--smallest") > 1.5 * first


def test_afar_the_onward_patch_comes_beside_the_first(bare_studio, nginx, player, cleanup):
    relay = cleanup.enter_context(Relay(nginx.port, Link(round_trip=0.3, megabits=20)))
    bare_studio.init(relay.url)
    first = release_of(bare_studio.push(small("1"), "1"))["install"]["bytes"]
    bare_studio.push(small("2"), "2")
    assert install(player, nginx, small("2")) < 1.05 * first
    # The connection, the check, the record, the manifest, the tables, and two for the first step.
    assert relay.traffic.round_trips <= 7


def test_unchanged_segments_are_reused_where_they_have_moved(studio, nginx, player):
    world = b"".join(text(MB, part % 9)[part:] + bytes(MB // 2) for part in range(9))
    first = release_of(studio.push(game("1", {"z.pak": world}), "1"))["install"]["bytes"]
    tree = game("2", {"a.new": noise(50_000), "z.pak": b"a new header" + world})
    before = stored(studio)
    second = release_of(studio.push(tree, "2"))
    assert stored(studio) - before < 0.7 * first
    assert second["install"]["bytes"] < 1.1 * first
    assert install(player, nginx, tree, "--smallest") < 1.05 * second["install"]["bytes"]


def test_chunks_stand_in_for_a_damaged_payload_and_a_push_mends_it(studio, nginx, player):
    tree = small("1")
    studio.push(tree, "1", "--quick")
    chunks = set(objects(studio.repo))
    size = release_of(studio.push(tree, "1"))["install"]["bytes"]
    damage(max(set(objects(studio.repo)) - chunks, key=lambda path: path.stat().st_size))
    assert install(player, nginx, tree, "--smallest") > 2 * size
    studio.push(tree, "1")
    assert install(player, nginx, tree, "--smallest") < 1.05 * size


def test_it_brings_no_component_that_the_player_lacks(studio, nginx, player):
    components.declare(studio)
    art = {"art.hd": text(MB, "art"), "voice/ru/a": text(2 * MB, "code")[:MB // 4]}
    edited = art | {"art.hd": b"edited" + art["art.hd"]}
    grown = edited | {"code.bin": text(2 * MB, "other code")}
    # A patch of its own, one by way of the first build, and one that reuses the voices,
    # which must not lean on the base game's bytes.
    for version, files in [("1", art), ("2", edited), ("3", grown)]:
        tree = small(version, files)
        cost = release_of(studio.push(tree, version))["install"]
        parts = {part["name"]: part["download"] for part in cost["components"]}
        base = cost["bytes"] - sum(parts.values())
        assert cost["route"] == "patch" and min(parts.values()) > 20_000
        assert install(player, nginx, components.having(tree), "--smallest") < base + 12_000
        shutil.rmtree(player.dir)
        player.run("components", "add", "hd")
        nginx.forget()
        player.run("update", "--smallest")
        assert_tree(player.dir, components.having(tree, "hd"))
        assert nginx.bytes_sent() < base + parts["hd"] + 14_000


def test_a_private_channel_keeps_it_under_a_new_code(studio, nginx, player):
    studio.sign("private create", "--channel", "qa")
    studio.push(small("1"), "1", channel="qa")
    size = release_of(studio.push(small("2"), "2", channel="qa"))["install"]["bytes"]
    join(player, studio.sign("private replace", "--channel", "qa")["code"])
    nginx.forget()
    player.run("update", "--smallest")
    assert_tree(player.dir, small("2"))
    assert nginx.bytes_sent() < 1.05 * size


@pytest.mark.parametrize("files", [{}, {"season": text(MB // 2, "season")}], ids=["edit", "season"])
def test_a_locked_release_has_it_once_it_is_open(studio, nginx, player, files):
    studio.push(small("1"), "1")
    tree = small("2", files)
    size = release_of(studio.push(tree, "2", "--at", "+1h", "--encrypt"))["install"]["bytes"]
    studio.sign("prune", "--grace", "0")
    studio.sign("rollout", "--channel", "stable", "--at", "now")
    studio.sign("unlock")
    studio.run("verify", studio.repo)
    assert install(player, nginx, tree, "--smallest") < 1.05 * size


def test_remove_spares_nothing_for_a_locked_release_that_reuses_a_payload(studio, nginx, player):
    components.declare(studio)
    art, secret = {"art.hd": text(MB, "art"), "voice/ru/a": b"a voice"}, noise(20_000)
    studio.push(small("1", art | {"secret": secret}), "1")
    tree = small("3", art | {"code.bin": text(2 * MB, "other code")})
    studio.push(tree, "3", "--at", "+1h", "--encrypt")
    studio.push(small("2", art), "2", "--quick")
    assert any(secret[:1000] in path.read_bytes() for path in objects(studio.repo))

    studio.sign("remove", "--version", "1")
    assert not any(secret[:1000] in path.read_bytes() for path in objects(studio.repo))
    studio.sign("rollout", "--channel", "stable", "--at", "now")
    studio.sign("unlock")
    studio.run("verify", studio.repo)
    install(player, nginx, components.having(tree), "--smallest")
