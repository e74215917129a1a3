"""The Windows zip and a studio's Setup.exe, under Wine and with nothing from the checkout."""

import re
import shutil
import subprocess
from pathlib import Path

import pytest
from support import CHECKOUT, pe
from support.account_server import AccountServer
from support.actors import Studio
from support.authority import Authority
from support.bundles import GAME, assert_has_examples, bundle
from support.machine import wait_until
from support.pictures import publish_both_formats, shows_both_formats
from support.trees import Exe, noise, read_tree, write_tree
from support.wine import (assert_windows_tree, probe_game, scheduled_tasks, wait_for_window,
                          xdotool)

pytestmark = [pytest.mark.outside, pytest.mark.xdist_group("wine")]

APPS_ENTRY = rf"HKCU\Software\Microsoft\Windows\CurrentVersion\Uninstall\Outrider.{GAME}"
RELAUNCH_COMMAND = "{9f4c2855-9f79-4b39-a8d0-e1d42de1d5f3},2"
ICON = CHECKOUT / "resources/icons/outrider-128.png"
USER, PASSWORD = "player@example.com", "correct-horse"
WINDOWS_FOLDERS = {f"XDG_{kind}_HOME": None for kind in ("CONFIG", "DATA", "CACHE", "STATE")}


def make_signer(folder):
    """osslsigncode, with a key of the test's own. Gives the script, and the authority's file."""
    authority = Authority(folder)
    key = authority.code_signing_key()
    sign = f'osslsigncode sign -certs "{key}" -key "{key}" -in "$1" -out "$1.new" >/dev/null'
    write_tree(folder, {"sign": Exe(f'#!/bin/sh\n{sign} && mv "$1.new" "$1"\n'.encode())})
    return folder / "sign", authority.file


def is_signed_by(authority, path):
    command = ["osslsigncode", "verify", "-CAfile", authority, "-in", path]
    return subprocess.run(command, capture_output=True).returncode == 0


def test_the_zip_does_the_main_job(wine, windows_kit, new_machine, bare_studio, nginx, new_player):
    programs = wine.installed(windows_kit)
    studio = Studio(new_machine("Студия", programs), bare_studio.repo)
    studio.profile = bare_studio.profile
    studio.init(nginx.url)
    player = new_player()
    player.machine = new_machine("Игрок", programs)

    for version in "12":
        tree = probe_game(version, {"Данные/уровень.bin": noise(500_000) + version.encode()})
        archive = shutil.make_archive(studio.machine.home / version, "zip", studio.build(tree))
        studio.push(Path(archive), version, exec="game.exe")
        result = player.run("update")
        assert_windows_tree(player.dir, tree)
    assert result["route"] == "patch"
    assert player.run("play")["game_exit"] == 0

    publish_both_formats(studio)
    window = player.open_window(wine.display)
    wait_until(lambda: shows_both_formats(wine.display), "the pictures", 180)
    window.close()


def test_russian_from_a_cyrillic_folder(wine, windows_kit, new_machine):
    machine = new_machine("player", wine.installed(windows_kit))
    for env in (wine.in_russian(), {"LANGUAGE": "ru", "LC_ALL": "C.UTF-8"}):
        said = machine.run("outrider-cli", "--profile", "нет.ini", "status", env=env, expect=2)
        assert "нет.ini" in said.stderr and "рофил" in said.stderr
    assert "Usage" in machine.run("outrider-cli", "--help").stdout


def test_resources_and_licences(windows_kit):
    for name, subsystem in {"outrider": "GUI", "outrider-cli": "CUI", "bundle/stub": "GUI"}.items():
        program = windows_kit / f"{name}.exe"
        headers = subprocess.check_output(["x86_64-w64-mingw32-objdump", "-p", program], text=True)
        assert f"(Windows {subsystem})" in headers and "msvcrt.dll" not in headers
        for text in (b"asInvoker", b"longPathAware", "ProductVersion".encode("utf-16-le")):
            assert text in program.read_bytes()
    for library in (windows_kit / "licenses").iterdir():
        assert [text for text in library.iterdir() if text.name != "ORIGIN.txt"], library.name
    assert_has_examples(windows_kit / "examples")


def test_from_setup_to_the_game_and_back(
    wine, windows_zip, windows_kit, bare_studio, nginx, new_machine, cleanup, tmp_path
):
    server = cleanup.enter_context(AccountServer())
    server.add(USER, PASSWORD)
    bare_studio.init(nginx.url, account_url=server.url)
    bare_studio.push(probe_game("1", {"level.bin": noise(100_000)}), "1", exec="game.exe")
    shutil.copy(ICON, bare_studio.profile.with_name("icon.png"))
    bare_studio.profile.write_text(bare_studio.profile.read_text() + "[look]\nicon = icon.png\n")
    signer, authority = make_signer(tmp_path / "signer")
    setup = Path(bundle(bare_studio, windows_zip, "1", "--sign", signer)["files"][-1])
    assert setup.name == f"{GAME}-Setup.exe" and setup.stat().st_size <= 15_000_000

    machine = new_machine("player", wine.installed(windows_kit))
    machine.env |= wine.in_russian()
    machine.env = {name: it for name, it in machine.env.items() if name not in WINDOWS_FOLDERS}
    user = wine.user_folder()
    home = user / "AppData/Local/Programs" / GAME
    wine.start_task_scheduler()
    machine.run(setup, "/S")
    # An antivirus has taken the stub, and the player installs again.
    (home / f"{GAME}-launcher.exe").unlink()
    (home / "versions/2").mkdir()
    machine.run(setup, "/S")
    assert [path.name for path in home.glob("versions*/*")] == ["1"]
    start_menu = user / "AppData/Roaming/Microsoft/Windows/Start Menu/Programs"
    shortcuts = [start_menu / f"{GAME}.lnk", user / f"Desktop/{GAME}.lnk"]
    assert all(shortcut.exists() for shortcut in shortcuts)
    entry = machine.run("reg.exe", "query", APPS_ENTRY).stdout
    uninstall = [home / "uninstall.exe", "/S", *re.findall(r'uninstall.exe" /S (_\?=\S+)', entry)]
    assert len(uninstall) == 3 and not (home / "versions/1/examples").exists()
    for program in [setup, *home.rglob("*.exe"), *home.rglob("*.dll")]:
        if program.name.startswith(("vcruntime", "msvcp")):
            assert program.read_bytes() == (windows_kit / program.name).read_bytes()
        else:
            assert is_signed_by(authority, program), program
    for program in (home / f"{GAME}-launcher.exe", home / "versions/1/outrider.exe"):
        assert ICON.read_bytes() in pe.parts_of(program.read_bytes()).values()

    cli = home / "outrider-cli.exe"
    machine.run(cli, "login", "--user", USER, "--password-stdin", stdin=PASSWORD)
    launcher = machine.start(home / f"{GAME}-launcher.exe", env={"WINEDEBUG": "-all,fixme+shell"})
    window = wait_for_window(wine, GAME)
    machine.run(setup, "/S", expect=7)
    machine.run(*uninstall, expect=7)

    def press_install_or_play():
        xdotool(wine, "windowfocus", window, "key", "Return", "sleep", 0.5)
        return "OUTRIDER_TOKEN=" in launcher.stdout + launcher.stderr

    wait_until(press_install_or_play, "the game", 180)
    assert "OUTRIDER_LANG=ru" in launcher.stdout + launcher.stderr
    assert RELAUNCH_COMMAND in launcher.stderr  # Wine has no taskbar, and only logs the property
    launcher.close()

    game = next(user.rglob("level.bin")).parent
    (game / "save.dat").write_text("mine")
    # A background download has no window to close, so the uninstaller ends it.
    machine.run(cli, "settings", "background-updates", "yes")
    machine.run(cli, "settings", "limit-rate", "1k")
    bare_studio.push(probe_game("2", {"level.bin": noise(900_000)[::-1]}), "2", exec="game.exe")
    background = machine.start(home / f"{GAME}-launcher.exe", "--background")
    log = next(user.rglob("outrider.log"))
    wait_until(lambda: "staging 2" in log.read_text(), "the background download")
    assert len(scheduled_tasks(wine, GAME)) == 1
    machine.run(*uninstall)
    background.wait()
    assert scheduled_tasks(wine, GAME) == []
    assert read_tree(game) == {"save.dat": b"mine"}
    assert not any(path.exists() for path in [home / "versions", *shortcuts])
    wait_until(lambda: not home.exists(), "the uninstaller's own removal")
    machine.run("reg.exe", "query", APPS_ENTRY, expect=1)
