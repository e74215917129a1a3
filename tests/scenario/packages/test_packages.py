"""The main job from each Linux package, and from `meson install`, all made in a fresh git clone."""

import re
import shutil
import subprocess

import pytest
from support import CHECKOUT
from support.actors import Player, Studio
from support.bundles import Bundled, assert_has_examples, publish_bundle
from support.machine import wait_until
from support.pictures import publish_both_formats, shows_both_formats
from support.programs import Programs
from support.trees import assert_tree, game, noise

pytestmark = [pytest.mark.outside, pytest.mark.xdist_group("packages")]


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def made(tmp_path_factory):
    """The clone is gone afterwards, so nothing can lean on it."""
    top = tmp_path_factory.mktemp("packages")
    clone = top / "clone"
    run("git", "clone", "--quiet", CHECKOUT, clone)
    run("./dev", "package", "linux", cwd=clone)
    run("meson", "install", "-C", "build-package", "--destdir", top / "установка", cwd=clone)
    (clone / "dist").rename(top / "dist")
    shutil.rmtree(clone)
    [deb], [archive] = top.glob("dist/*.deb"), top.glob("dist/outrider-*-linux-x86_64.tar.gz")
    run("dpkg-deb", "--extract", deb, top / "deb")
    shutil.unpack_archive(archive, top)
    yield {
        "deb": top / "deb/usr/bin",
        "archive": top / archive.name.removesuffix(".tar.gz"),
        "install": top / "установка/usr/bin",
        "deb-file": deb,
        "archive-file": archive,
    }
    shutil.rmtree(top)


@pytest.mark.parametrize("kind", ["deb", "archive", "install"])
def test_the_main_job(made, kind, new_machine, new_nginx, display):
    programs = Programs.installed(made[kind])
    studio = Studio(new_machine("studio", programs))
    nginx = new_nginx(studio.repo)
    studio.init(nginx.url)
    player = Player(new_machine("player", programs), studio.profile)
    builds = [game(version, {"данные.bin": noise(500_000) + version.encode()}) for version in "123"]

    studio.push(builds[0], "1")
    player.run("update")
    studio.push(builds[1], "2")
    played = player.run("play")
    assert "game 2" in played.stderr and played["downloaded"] < 20_000
    assert_tree(player.dir, builds[1])
    assert re.search("[а-я]", player.run("status", json=False, env={"LANGUAGE": "ru"}).stdout)

    studio.push(builds[2], "3")
    publish_both_formats(studio)
    window = player.open_window(display)
    wait_until(lambda: player.run("status")["version"] == "3", "the window's update")
    wait_until(lambda: shows_both_formats(display), "the pictures")
    assert window.process.poll() is None


def test_each_holds_what_a_studio_copies(made):
    assert_has_examples(made["archive"] / "examples")
    for kind in ("deb", "install"):
        assert_has_examples(made[kind].parent / "share/doc/outrider/examples")


def test_the_deb_follows_policy(made):
    run("lintian", "--fail-on", "error", "--tag-display-limit", "0", made["deb-file"])
    share = made["deb"].parent / "share"
    assert run("desktop-file-validate", share / "applications/outrider.desktop") == ""
    run("appstreamcli", "validate", "--no-net", *share.glob("metainfo/*.xml"))
    for name in ("outrider", "outrider-cli", "outrider-publish"):
        assert (share / f"man/man1/{name}.1.gz").exists()
        assert (share / f"bash-completion/completions/{name}").exists()
    assert (share / "icons/hicolor/256x256/apps/outrider.png").exists()


def test_the_archive_needs_only_glibc_and_names_its_licences(made):
    top = made["archive"]
    loaded = run("ldd", top / "outrider", top / "outrider-cli", top / "outrider-publish")
    foreign = {name for name, path in re.findall(r"(\S+) => (.*)", loaded) if str(top) not in path}
    assert foreign <= {"libc.so.6", "libdl.so.2", "libm.so.6", "libpthread.so.0", "libresolv.so.2"}
    assert {"outrider.txt", "libgtk-4-1.txt", "libssl3.txt"} <= {
        path.name for path in top.glob("licenses/*")
    }


def test_a_bundle_of_the_archive_updates_itself_but_the_deb_does_not(
    made, studio, new_machine, display
):
    studio.push(game("1", script="env"), "1")
    [download] = publish_bundle(studio, made["archive-file"], "1")["files"]
    player, packaged = Bundled(new_machine(), download), Bundled(new_machine(), download)
    assert not (player.home / "versions/1/examples").exists()
    publish_bundle(studio, made["archive"], "2")

    player.open_window(display)
    wait_until(lambda: player.has_opened(1) and player.running() == "2", "the new launcher")
    game_env = packaged.run("play").stderr
    assert not re.search("FONTCONFIG|GSETTINGS|GIO_|GTK_|LD_|OUTRIDER_SAVED", game_env)

    shutil.copy(made["deb"] / "outrider-cli", packaged.home / "versions/1")
    assert packaged.run("self-update")["state"] == "off"
