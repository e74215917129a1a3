"""Today's programs on the repositories and installs that earlier ones made.

A failure here means that players' installs would break. Mend the code, never the frozen files.
"""

import json
import shutil

import pytest

from support import CHECKOUT
from support.forger import Forger
from support.frozen import MIRROR, SAVE, lz4, summary, write_keys
from support.launching import runs
from support.trees import assert_tree, game

FROZEN = sorted(path.parent for path in CHECKOUT.glob("patches/formats/*/expected.json"))


@pytest.fixture(params=FROZEN, ids=lambda path: path.name)
def expected(request, bare_studio, nginx, player):
    """Thaws the repository behind nginx, and the player's install of version 2."""
    facts = json.loads((request.param / "expected.json").read_text())
    shutil.copytree(request.param / "repository", bare_studio.repo, dirs_exist_ok=True)
    shutil.copytree(request.param / "game", player.dir, symlinks=True)
    for name, kind in facts["builds"]["2"].items():
        if kind == "folder":  # git keeps no empty ones
            (player.dir / name).mkdir(exist_ok=True)
    profile = (request.param / "outrider.ini").read_text()
    bare_studio.profile.write_text(profile.replace(MIRROR, nginx.url))
    write_keys(bare_studio.keys)
    return facts


def assert_has(player, expected, version):
    assert summary(player.dir) == expected["builds"][version] | summary(SAVE)


def leave_only(studio, choose_patch):
    """Removes every other route, so that a patch that no longer applies cannot hide behind one."""
    forger = Forger(studio)
    record = forger.record()
    newest = record["patches"][0]["from"]
    patches = [patch for patch in record["patches"] if patch["from"] == newest]
    patches.remove(choose_patch(patches))
    for blob in record["chunk_index"], record["manifest"]["zstd"], *(p["table"] for p in patches):
        forger.object_path(blob[0]["hash"]).unlink()


def test_offline_play_and_rollback(expected, player, nginx):
    nginx.stop()
    assert player.run("status")["version"] == "2"
    player.run("verify")
    assert "game 2" in player.run("play").stderr
    assert player.run("rollback")["version"] == "1"
    assert_has(player, expected, "1")


def test_update_by_the_plain_patch(expected, bare_studio, player):
    leave_only(bare_studio, lambda patches: min(patches, key=lambda patch: patch["work"]))
    assert player.run("update")["version"] == "3"
    assert_has(player, expected, "3")


def test_update_by_the_smallest_patch(expected, bare_studio, player):
    if lz4().LZ4_versionNumber() != expected["lz4"]:
        pytest.skip("another liblz4 may pack bundles differently, and then the plain patch serves")
    leave_only(bare_studio, lambda patches: min(patches, key=lambda patch: patch["bytes"]))
    assert player.run("update", "--smallest")["version"] == "3"
    assert_has(player, expected, "3")


def test_first_installs_by_chunks(expected, new_player):
    player = new_player()
    player.run("update", "--version", "1")
    assert summary(player.dir) == expected["builds"]["1"]
    assert "Новые карты" in player.run("news", json=False).stdout

    tester = new_player()
    tester.run("channel", "--code-stdin", stdin=expected["access_code"])
    tester.run("update")
    assert summary(tester.dir) == expected["builds"]["qa"]


@pytest.mark.parametrize("expected", FROZEN[1:], ids=lambda path: path.name, indirect=True)
def test_a_locked_release_is_downloaded_ahead_and_opens(expected, bare_studio, player):
    player.run("channel", "season")
    assert player.run("update")["next"]["ready"]
    assert_has(player, expected, "3")
    bare_studio.sign("unlock", "--force")
    assert player.run("update")["version"] == "5"
    assert summary(player.dir) == expected["locked"] | summary(SAVE)


def test_publishing_goes_on(expected, bare_studio, player):
    bare_studio.sign("renew")
    bare_studio.run("verify", bare_studio.repo)
    bare_studio.sign("key revoke", "ci")
    fourth = game("4", {"settings.ini": (player.dir / "settings.ini").read_bytes()})
    bare_studio.push(fourth, "4", "--force")
    player.run("update")
    assert_tree(player.dir, fourth | SAVE)


def test_every_release_can_be_seen_into(expected, bare_studio, nginx, tmp_path):
    studio = bare_studio
    for version, files in expected["builds"].items():
        studio.sign("export", tmp_path / version, "--version", version)
        assert summary(tmp_path / version) == files
    changes = studio.run("compare", studio.repo, "--from", "2", "--to", "3")["files"]
    assert {"cards.bundle", "library.so"} <= {one["path"] for one in changes if one["download"]}
    assert studio.run("verify", nginx.url, "--profile", studio.profile)["faults"] == []


def test_a_release_is_removed_and_the_install_of_it_goes_on(expected, bare_studio, player):
    bare_studio.sign("remove", "--version", "2")
    bare_studio.run("verify", bare_studio.repo)
    assert player.run("update")["version"] == "3"
    assert_has(player, expected, "3")


def test_a_frozen_build_is_pushed_again_as_it_was(expected, bare_studio, player):
    """In format 1 its library has no exec bit, which a new release would give it."""
    build = bare_studio.machine.home / "three"
    bare_studio.run("export", bare_studio.repo, build, "--version", "3")
    bare_studio.push(build, "3")
    player.run("update")
    assert_has(player, expected, "3")


def test_a_push_hides_the_keys_from_git(expected, bare_studio):
    bare_studio.push(game("4"), "4", "--force", "--dry-run")
    assert not list(bare_studio.keys.glob("*/.gitignore"))
    bare_studio.push(game("4"), "4", "--force")
    for kind in ("root", "release"):
        assert (bare_studio.keys / kind / ".gitignore").read_text() == "*\n"


with_extras = pytest.mark.parametrize("expected", FROZEN[2:], ids=lambda p: p.name, indirect=True)


def leave_only_patches(studio):
    forger = Forger(studio, "extras")
    forger.object_path(forger.record()["chunk_index"][0]["hash"]).unlink()


@with_extras
def test_components_are_kept_through_a_chain(expected, bare_studio, new_player, request):
    player = new_player()
    shutil.copytree(request.node.callspec.params["expected"] / "game-extras", player.dir)
    player.run("verify")
    leave_only_patches(bare_studio)
    assert player.run("update")["version"] == "x3"
    files = expected["extras"]["x3"]
    assert summary(player.dir) == {name: it for name, it in files.items() if "voice" not in name}

    player.run("play", "--option", "editor", "--install-prerequisites")
    assert [line.split("|")[0] for line in runs(player)] == ["runtime", "editor"]
    assert [(item["title"], item["pinned"]) for item in player.run("news")["news"]] == [
        ("Season", True)
    ]


@with_extras
def test_a_first_install_by_the_patch_from_nothing(expected, bare_studio, new_player):
    leave_only_patches(bare_studio)
    player = new_player()
    player.run("channel", "extras")
    player.run("update", "--smallest", env={"LANGUAGE": "ru"})
    assert summary(player.dir) == expected["extras"]["x3"]
