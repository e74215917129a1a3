"""`init` and `push`: what they make, what they say, and what they refuse."""

import os
import shutil
import struct
import subprocess
from pathlib import Path

import pytest

from support.publishing import (
    WORLD_SIZE, build, channel_status, damage, objects, refused, release, updated,
)
from support.trees import GAME_EXEC, Link, assert_tree, game, noise, read_tree, write_tree


def refused_push(studio, tree, *arguments, version="9", channel="stable", exec=GAME_EXEC):
    path = studio.build(tree) if isinstance(tree, dict) else tree
    words = ["--channel", channel, "--version", version, "--exec", exec]
    return refused(studio, "push", path, *words, *arguments)


def test_init_keeps_the_keys_private_and_overwrites_nothing(studio):
    keys = read_tree(studio.keys)
    assert {name for name in keys if name.endswith(".pem")} == {
        "root/root.pem", "root/spare.pem", "release/release.pem",
    }
    assert all(path.stat().st_mode & 0o777 == 0o600 for path in studio.keys.glob("*/*.pem"))
    profile = studio.profile.read_bytes()
    words = ["--game", "other", "--url", "https://example.com", "--profile", studio.profile]
    assert "already a repository" in refused(studio, "init", *words)
    second = studio.machine.home / "second"
    said = studio.run("init", second, "--keys", studio.keys, *words, expect=2)["message"]
    assert "already exists" in said
    assert (read_tree(studio.keys), studio.profile.read_bytes()) == (keys, profile)
    assert not second.exists()


@pytest.mark.parametrize("option, value", [
    ("--game", "моя игра"), ("--url", "cdn.example.com"), ("--keys", "repo/keys"),
    ("--account-url", "http://accounts.example.com"), ("--offer", "Not A Name"),
    ("--url", "file://./repo"),
])
def test_a_refused_init_makes_nothing(bare_studio, option, value):
    before = read_tree(bare_studio.machine.home)
    options = {"--game": "g", "--keys": "keys", "--url": "https://example.com", "--profile": "p"}
    words = [word for pair in (options | {option: value}).items() for word in pair]
    bare_studio.run("init", "repo", *words, expect=2)
    assert read_tree(bare_studio.machine.home) == before


def test_a_mistyped_repository_is_not_made(studio):
    for place in ("nowhere", studio.profile, "https://example.com/repo"):
        assert str(place) in studio.run("renew", place, "--keys", studio.keys, expect=2)["message"]
    assert not (studio.machine.home / "nowhere").exists()


def test_the_sizes_that_it_reports_are_what_players_download(studio, player, nginx):
    first = studio.push(game("1", {"a": noise(300_000)}), "1")["channels"][0]["release"]
    player.run("update")
    assert 0 < nginx.bytes_sent() - first["install_bytes"] < 8000
    nginx.forget()
    second = studio.push(game("2", {"a": noise(300_000) + noise(50_000, 1)}), "2")
    (route,) = second["channels"][0]["release"]["updates"]
    player.run("update")
    assert (route["from"], route["route"]) == ("1", "patch")
    assert 0 < nginx.bytes_sent() - route["bytes"] < 8000


def test_shared_chunks_are_stored_once_across_channels_and_platforms(studio):
    assert studio.push(build("1"), "1")["added_bytes"] > WORLD_SIZE
    assert studio.push(build("1"), "1", channel="beta")["added_bytes"] < 3000
    assert studio.push(build("1"), "1", "--platform", "windows-x86_64")["added_bytes"] < 3000
    moved = build("1") | {"data/world.bin": b"", "elsewhere.bin": noise(WORLD_SIZE)[:-1]}
    assert studio.push(moved, "2")["added_bytes"] < WORLD_SIZE * 0.9


def test_edits_to_some_of_many_small_files_store_only_those(studio):
    files = {f"text/{number:04}": noise(1000, number) for number in range(2000)}
    studio.push(game("1", files), "1")
    files |= {name: noise(1000, name) for name in list(files)[::20]}
    assert studio.push(game("2", files), "2")["added_bytes"] < 500_000


def test_many_releases_leave_a_first_install_few_requests(studio, player, nginx):
    files = {f"sprites/{number:03}": noise(20_000, number) for number in range(300)}
    for version in range(1, 5):
        files |= {name: noise(20_000, f"{name}{version}") for name in list(files)[version::5]}
        studio.push(game(str(version), files), str(version), "--patches", 0)
    player.run("update")
    assert_tree(player.dir, game("4", files))
    assert len(nginx.requests()) < 45


def test_patches_come_from_the_last_eight_releases(studio):
    release(studio, *"0123456789")
    updates = channel_status(studio)["release"]["updates"]
    assert [update["from"] for update in updates] == list("87654321")
    assert all(update["bytes"] < 4000 for update in updates)
    studio.push(build("10"), "10", "--patches", 5, "--rollout", 10)
    studio.sign("rollout", "--channel", "stable", "--percent", 100)
    assert len(channel_status(studio)["release"]["updates"]) == 5


def test_a_patch_is_never_larger_than_the_chunks(studio, player):
    studio.push({GAME_EXEC: noise(200, 1)}, "1")
    player.run("update")
    made = studio.push({GAME_EXEC: noise(200, 2)}, "2")["channels"][0]["release"]
    assert [update["route"] for update in made["updates"]] == ["chunks"]
    assert player.run("update")["route"] == "chunks"


def test_a_dry_run_says_the_same_and_writes_nothing(studio):
    release(studio, "1")
    before, folder = read_tree(studio.repo), studio.build(build("2"))
    dry = studio.push(folder, "2", "--dry-run")
    assert read_tree(studio.repo) == before
    real = studio.push(folder, "2")
    assert (dry["dry_run"], real["dry_run"]) == (True, False)
    assert dry["channels"][0]["release"] == real["channels"][0]["release"]


def test_pushing_again_changes_only_what_is_new(studio, player, tmp_path):
    release(studio, "1", "2")
    before = read_tree(studio.repo)
    assert not studio.push(build("2"), "2")["changed"]
    assert read_tree(studio.repo) == before

    notes = tmp_path / "заметки.md"
    notes.write_text("Исправлен вылет\r\n", encoding="utf-16")
    assert studio.push(build("2"), "2", "--notes", f"RU={notes}")["added_bytes"] < 3000
    assert player.run("news", env={"LANGUAGE": "ru"})["notes"][0]["body"] == "Исправлен вылет\n"


def test_one_build_under_two_names(studio, player):
    release(studio, "1")
    player.run("update")
    assert studio.push(build("1"), "1-final", "--mandatory")["added_bytes"] < 3000
    assert player.run("update")["version"] == "1-final"
    player.run("play")


def test_pushing_again_mends_the_release(studio, new_player):
    release(studio, "1")
    damage(max(objects(studio.repo), key=os.path.getsize))
    assert "no-patch" in studio.push(game("2", {"x": noise(9000)}), "2").notices
    studio.push(build("1"), "1", "--force")
    assert updated(new_player()) == "1"


def test_litter_is_left_out_and_named(studio, player):
    litter = {
        "Game_BackUpThisFolder_ButDontShipItWithYourGame/il2cppOutput/a.cpp": "x",
        "Game_BurstDebugInformation_DoNotShip/lib.txt": "x",
        "data/THUMBS.DB": "x", "data/.DS_Store": "x", "data/._world.bin": "x",
        ".git/config": "x", "data/.env": "x", ".env.production": "x", "Game.PDB": "x",
        "data/UnityPlayer_s.debug": "x", "Game.dSYM/Contents/a": "x", "outrider-publish.ini": "",
    }
    said = studio.push(build("1") | litter, "1").notices["left-out"]
    for path in litter:
        assert (path if path.startswith("data/") else path.split("/")[0]) in said
    assert updated(player) == "1"
    studio.push(build("1.1") | litter, "1.1", "--include", "*.pdb")
    player.run("update")
    assert_tree(player.dir, build("1.1") | {"Game.PDB": "x"})
    studio.push(build("2") | litter, "2", "--no-default-excludes")
    player.run("update")
    assert_tree(player.dir, build("2") | litter)


def test_exclude_and_keep(studio, player):
    extra = {"a.PDB": "x", "logs/today/1.txt": "x", "bad?name": "x", "saves/slot/1": "first"}
    globs = ["--keep", "saves", "--keep", "svaes"]
    globs += [word for glob in ("*.pdb", "logs/", "bad*") for word in ("--exclude", glob)]
    assert "svaes" in studio.push(game("1", extra), "1", *globs).notices["unused-glob"]
    player.run("update")
    assert_tree(player.dir, game("1", {"saves/slot/1": "first"}))
    studio.push(game("2", extra | {"saves/slot/1": "second"}), "2", *globs)
    player.run("update")
    assert_tree(player.dir, game("2", {"saves/slot/1": "first"}))
    forgetful = studio.push(game("3", {"saves/slot/1": "third"}), "3", "--dry-run", "--fresh")
    assert "saves/slot/1" in forgetful.notices["keep-dropped"]


def bundle(first_block):
    header = b"UnityFS\0" + struct.pack(">I", 7) + b"5.x.x\x002021.3.1f1\0"
    header += struct.pack(">QIII", 0, 65, 91, 0x243)
    return header.ljust(64, b"\0") + noise(65).ljust(80, b"\0") + first_block + bytes(300_000)


def test_warnings(studio):
    assert not studio.push(game("1", {"fine.bundle": bundle(b"\xf0\x01\x02")}), "1").notices
    said = studio.push(game("2", {
        "WinPixEventRuntime.dll": "x", "Game_Data/boot.config": "player-connection-mode=Listen\n",
        "slow.bundle": bundle(b"\x5d\0\0\x08\0"),
    }), "2").notices
    assert "WinPixEventRuntime.dll" in said["development-build"]
    assert "boot.config" in said["development-build"]
    assert "slow.bundle" in said["lzma-bundles"]


@pytest.mark.parametrize("files, named", [
    ({"data/aux.txt": "x"}, "data/aux.txt"), ({"what?": "x"}, "what?"), ({"end./a": "x"}, "end."),
    ({"Read.me": "x", "read.ME": "y"}, "read.ME"), ({".outrider/state": "x"}, ".outrider"),
    ({"out": Link("../elsewhere")}, "out"), ({"bad\udcffbyte": "x"}, "byte"),
])
def test_a_path_that_players_could_not_hold_is_named(studio, files, named):
    assert named in refused_push(studio, game("1", files))


def test_other_wrong_builds(studio, tmp_path):
    assert "no-such" in refused_push(studio, tmp_path / "no-such")
    assert "missing.exe" in refused_push(studio, game("1"), exec="missing.exe")
    assert "“bin/Game.exe”" in refused_push(studio, {"bin/Game.exe": "MZ"}, exec="game.exe")
    assert GAME_EXEC in refused_push(studio, game("1"), "--exclude", "*.sh")
    assert "“link”" in refused_push(studio, {"g": "MZ", "link": Link("g")}, exec="g")
    piped = studio.build(game("1"))
    os.mkfifo(piped / "pipe")
    assert "“pipe”" in refused_push(studio, piped)
    home = write_tree(studio.machine.home, game("1"))
    assert "private keys" in refused_push(studio, home, "--exclude", "build-*")


def test_our_private_keys_are_never_shipped_but_a_games_own_are(studio, tmp_path):
    key = (studio.keys / "release/release.pem").read_bytes()
    project = studio.build(game("1", {"ci/copy.pem": key}))
    archive = Path(shutil.make_archive(tmp_path / "project", "zip", project))
    assert "ci/copy.pem" in refused_push(studio, archive)
    own = subprocess.check_output(["openssl", "genpkey", "-algorithm", "ed25519"])
    studio.push(game("1", {"client.pem": own}), "1")


@pytest.mark.parametrize("words", [
    ["--notes", "notes.md"], ["--notes", "en=absent.md"], ["--platform", "windows"],
    ["--rollout", "101"], ["--rollout", "10"], ["--at", "tomorrow"], ["--patches", "-1"],
    ["--private"], ["--notes", "en="], ["--notes", "en=outrider.ini", "--notes", "EN=outrider.ini"],
])
def test_wrong_options(studio, words):
    assert refused_push(studio, game("1"), *words)


def test_a_version_name_means_one_build_for_ever(studio):
    release(studio, "1", "2")
    assert "Version 1" in refused_push(studio, game("other"), version="1")
    assert "stable" in refused_push(studio, game("other"), version="1", channel="beta")
    studio.sign("prune", "--keep", 1, "--grace", 0)
    assert "Version 1" in refused_push(studio, game("other"), version="1")
    studio.push(game("other"), "1", "--platform", "windows-x86_64")


def test_the_platform_comes_from_the_executable(studio):
    assert studio.push({"bin/g": "MZ.."}, "1", exec=".\\bin\\g")["platform"] == "windows-x86_64"
    assert studio.push({"g.exe": "\x7fELF"}, "1", exec="g.exe")["platform"] == "linux-x86_64"
    arm_exe = b"MZ".ljust(60, b"\0") + struct.pack("<I", 64) + b"PE\0\0\x64\xaa"
    for foreign in (b"\xcf\xfa\xed\xfe", b"\x7fELF".ljust(18, b"\0") + b"\xb7\0", arm_exe):
        for words in ([], ["--platform", "windows-x86_64"], ["--platform", "linux-x86_64"]):
            assert "macOS or Arm" in refused_push(studio, {"g": foreign}, *words, exec="g")
    for header, own, other in (("MZ", "windows", "linux"), ("\x7fELF", "linux", "windows")):
        said = refused_push(studio, {"g": header}, "--platform", f"{other}-x86_64", exec="g")
        assert f"a program for {own}" in said
    forced = studio.push({"g": "MZ"}, "2", "--platform", "linux-x86_64", "--force", exec="g")
    assert forced["platform"] == "linux-x86_64"


def test_a_build_under_a_tenth_of_the_live_one_needs_force(studio):
    studio.push(game("1", {"world": bytes(3_900_000)}), "1")
    assert "3.9 MB" in refused_push(studio, game("2", {"world": bytes(380_000)}))
    assert studio.push(game("2", {"world": bytes(400_000)}), "2", "--dry-run")["changed"]
    assert studio.push(game("2"), "2", "--force")["changed"]


def test_git_ignores_the_keys_and_nothing_else(bare_studio):
    home = write_tree(bare_studio.machine.home / "checkout", {"main.c": ""})
    bare_studio.run("init", "../repo", "--game", "g", "--keys", ".", "--url", "https://example.com",
                    "--profile", "outrider.ini", cwd=home)
    script = "git init -q && git add -A && git ls-files"
    added = bare_studio.machine.run("/bin/sh", "-c", script, cwd=home).stdout.split()
    assert added == ["main.c", "outrider-publish.ini", "outrider.ini"]
    assert (home / "root/root.pem").exists()


def test_a_dry_run_with_no_key_prices_the_build(studio):
    release(studio, "1")
    words = ["push", studio.repo, studio.build(build("2")), "--channel", "stable", "--version", "2"]
    dry = studio.run(*words, "--dry-run", "--quiet")
    assert {line["type"] for line in dry.lines} == {"notice", "result"} and "no-key" in dry.notices
    studio.run(*words, expect=2)
    real = studio.run(*words, "--keys", studio.keys)
    assert dry["channels"][0]["release"] == real["channels"][0]["release"]


def test_only_the_repositorys_own_files_are_shared_under_a_strict_umask(studio):
    strict = ["sh", "-c", 'umask 077; exec "$@"', "sh"]
    studio.repo.chmod(0o755)
    studio.push(build("1"), "1", wrapper=strict)
    for path in [*studio.repo.glob("objects/**/*"), *studio.repo.glob("channels/**/*")]:
        assert path.stat().st_mode & 0o777 == (0o755 if path.is_dir() else 0o644)
    shutil.rmtree(studio.keys / "release")
    studio.sign("key add", "ci", "--channel", "nightly", wrapper=strict)
    assert (studio.keys / "release").stat().st_mode & 0o777 == 0o700


def test_everyday_commands_need_no_root_keys_and_leave_no_files(studio, player):
    (studio.keys / "root").rename(studio.machine.home / "safe")
    release(studio, "1", "2")
    studio.sign("rollback", "--channel", "stable")
    assert updated(player) == "1"
    assert not os.listdir(studio.machine.env["TMPDIR"])
    assert not any(b"PRIVATE KEY" in path.read_bytes() for path in studio.repo.rglob("*.*"))


def test_it_speaks_to_people_in_their_language(studio):
    release(studio, "1")
    said = studio.push(build("2"), "2", json=False).stdout
    assert "2 is live" in said and "first install" in said and "update from 1" in said
    said = studio.run("status", studio.repo, json=False, env={"LANGUAGE": "ru"}).stdout
    assert "Канал stable" in said and "в 3 файлах" in said
