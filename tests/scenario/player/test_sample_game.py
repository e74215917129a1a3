"""The sample game through its three releases, and the demo that ships it."""

import os
import re
import sys
from pathlib import Path

from support import BUILD, CHECKOUT
from support.account_server import AccountServer
from support.sample_game import SAVE, VOICES, push_sample, sample_tree
from support.trees import assert_tree


def test_releases_change_the_table_and_never_the_save(bare_studio, nginx, player, cleanup):
    accounts = cleanup.enter_context(AccountServer())
    accounts.add("ash@example.com", "secret")
    bare_studio.init(nginx.url, account_url=accounts.url)
    trees = {version: sample_tree(version, accounts.url) for version in ("1.0.0", "1.1.0", "1.2.0")}
    assert len({tree["data/encounters.ini"] for tree in trees.values()}) == 3
    push_sample(bare_studio, "1.0.0", trees["1.0.0"])
    player.login("ash@example.com", "secret")

    shown = player.run("play").stderr
    assert "Sample Game 1.0.0\nLanguage: English\nSigned in as ash@example.com\n" in shown
    assert re.search(r"A wild \w+ of level \d appears", shown) and "Starting HP: 12" in shown
    save = {SAVE: (player.dir / SAVE).read_bytes()}
    assert b"'ash@example.com':\n    soulEchoes: " in save[SAVE]

    push_sample(bare_studio, "1.1.0", trees["1.1.0"])
    push_sample(bare_studio, "1.2.0", trees["1.2.0"])
    player.run("update")
    assert_tree(player.dir, trees["1.1.0"] | save)
    player.run("channel", "beta")
    player.run("update")
    assert_tree(player.dir, trees["1.2.0"] | save)
    assert "Silkworm, levels 4 to 8" in player.run("play", "--option", "bestiary").stderr
    player.run("components", "add", "voice-ru")
    shown = player.run("play", "--option", "default", env={"LANGUAGE": "ru"}).stderr
    assert "Пример игры 1.2.0\nЯзык: русский" in shown and "Он кричит: «" in shown

    save = {SAVE: (player.dir / SAVE).read_bytes()}
    assert_tree(player.dir, trees["1.2.0"] | VOICES | save)
    player.run("uninstall")
    assert_tree(player.dir, save)


def processes_under(folder):
    found = []
    for process in Path("/proc").glob("[0-9]*"):
        try:
            if os.fsencode(folder) in (process / "cmdline").read_bytes():
                found.append(process.name)
        except OSError:
            continue
    return found


def test_the_demo_with_no_display(machine):
    env = {"PYTHONPATH": CHECKOUT / "tests", "OUTRIDER_BUILD": BUILD}
    shown = machine.run(sys.executable, CHECKOUT / "tools/demo.py", env=env).stdout

    assert "Sample Game 1.1.0" in shown and "Signed in as demo@example.com" in shown
    story = ["Bestiary", "It cries in Russian", "Update ready: version 1.2.0", "Sample Game 1.2.0"]
    assert re.search(".*".join(story), shown, re.DOTALL)
    figures = re.search(r"([\d,]+) bytes downloaded for a build of ([\d,]+)", shown).groups()
    downloaded, size = (int(figure.replace(",", "")) for figure in figures)
    assert 0 < downloaded < size
    assert not processes_under(machine.home)
    assert not list((machine.home / ".tmp").iterdir())
