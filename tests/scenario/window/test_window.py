"""The real window under Xvfb, driven as a player would drive it."""

import os

import pytest

from support.account_server import AccountServer
from support.machine import wait_until
from support.trees import assert_tree, game, noise, write_tree
from support.window import GTK_ENV, LINGER, RECORD, WITH_CHOOSER, runs

USER, PASSWORD = "ann@example.com", "correct horse"


@pytest.fixture
def accounts(bare_studio, nginx, cleanup):
    server = cleanup.enter_context(AccountServer())
    bare_studio.init(nginx.url, account_url=server.url)
    return server


def test_install_pause_sign_in_and_play_by_keyboard(bare_studio, accounts, player, open_window):
    accounts.add(USER, PASSWORD)
    build = game("1", {"data": noise(3_000_000)}, f"{RECORD}\n{LINGER}")
    bare_studio.push(build, "1")
    player.run("settings", "limit-rate", "20k")
    window = open_window()
    assert "3.0 MB to download" in window.see("free")
    window.see(str(player.dir))
    assert not player.dir.exists()

    window.keys("Return")
    window.see("kB/s")
    window.keys("Return")
    window.see("Paused")
    window.keys("Return")
    window.button("Pause")
    window.keys("ctrl+comma")
    window.press("Downloads")
    window.fill("Speed limit", "fast")
    window.keys("Return")
    window.see("Enter a number")
    window.fill("Speed limit", "")
    window.keys("Return")
    window.see("Up to date")
    assert_tree(player.dir, build)

    window.keys("Return")
    window.see("Sign in to play")
    window.type(USER, "Tab")
    window.type("wrong", "Return")
    window.see("password is wrong")
    window.type(PASSWORD, "Return")
    window.see("The game is running")
    window.press("Start another")
    for version, language, token in runs(player, 2):
        assert (version, language, accounts.owner(token)) == ("1", "en", USER)
    (player.machine.home / "quit").touch()
    window.see("Up to date")
    window.close()
    logs = [path.read_text() for path in player.machine.home.rglob("*.log")]
    assert logs and not any(secret in "".join(logs) for secret in [PASSWORD, *accounts.secrets])


def test_tab_goes_in_order_and_the_focus_comes_back(installed, open_window):
    window = open_window()
    window.see("Up to date")
    window.see_focus("Play")
    for name in ("Minimize", "Close the launcher", "Game", "Patch notes", "RU", "EN", "Settings"):
        window.keys("Tab")
        window.see_focus(name)
    window.keys("space")
    window.see_focus("General")
    window.keys("Escape")
    window.see_focus("Settings")
    window.keys("shift+Tab", "shift+Tab", "space")
    window.button("Играть")
    window.see_focus("RU")
    window.close()


def test_closing_in_mid_update_then_play_when_ready(installed, studio, nginx, player, open_window):
    before = player.tree()
    build = game("2", {"data": noise(3_000_000)}, RECORD)
    studio.push(build, "2")
    player.run("settings", "limit-rate", "20k")
    window = open_window()
    window.see("Downloading version 2")
    window.close()
    assert_tree(player.dir, before)

    window = open_window()
    window.see("Downloading version 2")
    window.press("Play when ready")
    nginx.stop()
    window.press("Settings")
    window.press("Downloads")
    window.fill("Speed limit", "")
    window.fill("Proxy", "none")
    window.press("Done")
    window.see("Reconnecting…")
    window.button("Cancel")
    nginx.start()
    assert runs(player, 1) == [["2", "en"]]
    assert_tree(player.dir, build)
    window.close()


def test_channels_versions_and_access_codes(installed, studio, player, open_window):
    studio.push(game("2"), "2")
    studio.push(game("3"), "3-beta", channel="beta")
    code = studio.sign("private create", "--channel", "qa")["code"]
    studio.push(game("4"), "4-qa", channel="qa")
    window = open_window()
    window.see("Up to date")

    for step in ("Settings", "Game files", "Roll back…", "Roll back"):
        window.press(step)
    window.see("Version 1 is pinned")
    window.press("Return to the latest")
    window.see_no("pinned")
    for step in ("Settings", "Testing", "Choose version…", "1", "Switch"):
        window.press(step)
    window.see("Version 1 is pinned")

    for step in ("Channel", "beta", "Switch"):
        window.press(step)
    assert "pinned" not in window.see("“beta” channel")
    wait_until(lambda: player.run("status")["version"] == "3-beta", "the beta")

    window.press("Change channel")
    window.fill("Access code", "0" * 32)
    window.press("Switch")
    window.see("opens no channel")
    window.fill("Access code", code)
    window.press("Switch")
    window.see("“qa” channel")
    wait_until(lambda: player.run("status")["version"] == "4-qa", "the private build")
    window.close()


def test_language_switch_news_and_offline(installed, studio, nginx, player, open_window, tmp_path):
    texts = {"en": "# Fixes\n- <b>Rare</b> & **bold**", "ru": "# Исправления\n- Ёлки"}
    notes = []
    for language, text in texts.items():
        (tmp_path / language).write_text(text)
        notes += ["--notes", f"{language}={tmp_path / language}"]
    studio.push(game("2", script=RECORD), "2", *notes)
    studio.sign("notice", "--channel", "stable", "--text", "en=<i>Hello", "--text", "ru=Привет")
    studio.sign("news add", "--channel", "stable", "--title", "en=Cup & <u>",
                "--body", f"en={tmp_path / 'en'}")
    window = open_window()
    window.see("Up to date")
    window.see("<i>Hello")
    window.press("Cup & <u>")
    window.see("Fixes")
    window.keys("Escape")
    window.see_no("Fixes")
    window.press("Patch notes")
    window.see("Fixes")
    window.see("<b>Rare</b> & bold")

    window.press("RU")
    for text in ("Что нового", "Исправления", "Привет", "Установлена последняя версия"):
        window.see(text)
    window.press("Играть")
    assert runs(player, 1) == [["2", "ru"]]
    window.close()

    nginx.stop()
    window = open_window()
    window.see("Нет связи")
    window.press("EN")
    window.press("Patch notes")
    window.see("Fixes")
    window.keys("Return")
    assert runs(player, 2)[1] == ["2", "en"]
    window.close()


def test_an_error_says_why_and_retry_mends_it(studio, player, open_window):
    studio.push(game("1"), "1")
    channel = next(studio.repo.glob("channels/stable/*.json"))
    good = channel.read_bytes()
    channel.write_bytes(good[:50])
    reason = player.run("update", expect=None)["message"]
    window = open_window()
    window.see(reason)
    window.press("Copy details")
    window.see("copied")
    assert window.unnamed_controls() == []

    channel.write_bytes(good)
    window.press("Retry")
    window.press("Install")
    window.see("Up to date")
    window.close()


def test_an_early_crash_offers_repair_and_a_report(studio, player, open_window):
    build = game("1", {"data": "good"}, "grep -q good data || exit 7")
    studio.push(build, "1")
    player.run("update")
    data = player.dir / "data"
    stamp = data.stat()
    data.write_text("torn")
    os.utime(data, ns=(stamp.st_atime_ns, stamp.st_mtime_ns))  # so that only a hash can tell
    window = open_window(**WITH_CHOOSER)
    window.press("Play")
    window.see("error code 7")
    window.press("Save a report…")
    report = player.machine.home / "report.txt"
    window.save_file("Save a report", report)
    window.see("The report was saved")
    assert "test-game" in report.read_text()

    window.press("Play")
    window.see("error code 7")
    window.keys("Return")
    window.see("repaired")
    assert_tree(player.dir, build)
    window.close()


def test_the_account_panel(bare_studio, accounts, player, open_window):
    accounts.add("banned@example.com", PASSWORD).ban = "Banned until <May> & later"
    bare_studio.push(game("1", script=RECORD), "1")
    player.run("update")
    window = open_window()
    window.press("Sign in")
    window.fill("Email", "banned@example.com")
    window.fill("Password", PASSWORD)
    window.press("Show password")
    window.keys("Caps_Lock")
    window.see("Caps Lock is on")
    window.keys("Caps_Lock", "Return")
    window.see("Banned until <May> & later")
    assert window.unnamed_controls() == []

    window.press("Create account")
    window.see("New account")
    window.fill("Email", USER)
    window.keys("Return")
    window.see("has been created")
    window.press("Forgot password?")
    window.press("Send instructions")
    window.see("on its way")
    assert accounts.resets == [USER]

    accounts.accounts[USER].code = "123456"
    window.press("Back to sign-in")
    window.see("Sign in to play")
    window.keys("Return")
    window.fill("Verification code", "123456")
    window.keys("Return")
    window.button("ann")
    window.close()

    window = open_window()
    accounts.interfere = lambda handler: handler.send_error(503) or True
    window.see("Up to date")
    window.press("Play")
    window.press("Play without signing in")
    assert runs(player, 1) == [["1", "en"]]
    window.press("ann")
    window.see(f"signed in as {USER}")
    window.press("Sign out")
    window.see("Not signed in")
    window.close()


def test_settings_move_and_uninstall(installed, player, open_window):
    (player.dir / "save").write_text("mine")
    window = open_window(**WITH_CHOOSER)
    window.see("Up to date")
    window.press("Settings")
    window.fill("Launch arguments", "-windowed")
    window.fill("Wrapper command", "env OUTRIDER_VERSION=wrapped")
    for tab, text in {"Downloads": "Proxy", "About": "MIT", "Testing": "Report",
                      "General": "Language", "Game files": "Game folder"}.items():
        window.press(tab)
        window.see(text)
        assert window.unnamed_controls() == []

    (player.machine.home / "elsewhere").mkdir()
    moved = player.machine.home / "elsewhere"
    window.press("Move…")
    window.choose_folder("Choose where", moved)
    window.see("The game is now in")
    window.press("Play")
    assert runs(player, 1) == [["wrapped", "en", "-windowed"]]

    for step in ("Settings", "Game files", "Uninstall…", "Uninstall"):
        window.press(step)
    window.see("ready to install")
    assert_tree(moved, {"save": "mine"})
    window.close()


def test_a_second_launch_raises_the_hidden_window(studio, player, display, open_window):
    studio.push(game("1", script=LINGER), "1")
    player.run("update")
    player.run("settings", "while-playing", "close")
    window = open_window()
    window.press("Play")
    wait_until(lambda: not window.on_screen(), "the window to hide")
    player.open_window(display).wait()
    window.focus()
    window.see("The game is running")
    window.close()
    (player.machine.home / "quit").touch()


def test_a_missing_or_broken_picture_falls_back(installed, studio, open_window):
    studio.profile.with_name("art.png").write_bytes(b"\x89PNG\r\n\x1a\n cut short")
    with studio.profile.open("a") as profile:
        profile.write("[look]\nart = art.png\nlogo = absent.png\nheadline = <b>Go & play\n")
    window = open_window()
    window.see("<b>Go & play")
    window.see("Up to date")
    window.close()


def test_signing_in_during_the_download(bare_studio, accounts, player, open_window):
    accounts.add(USER, PASSWORD)
    bare_studio.push(game("1"), "1")
    player.run("update")
    bare_studio.push(game("2", {"data": noise(30_000_000)}), "2")
    player.run("settings", "limit-rate", "20k")
    window = open_window()
    window.press("Sign in while you wait")
    window.see("Downloading version 2  ·  ")
    window.fill("Email", USER)
    window.fill("Password", PASSWORD)
    window.keys("Return")
    window.button("ann")
    window.see_no("Sign in")
    window.button("Pause")
    window.close()


def test_another_folder_and_a_copy_that_is_already_there(studio, nginx, player, open_window):
    build = game("1", {"data": noise(1_000_000)}, RECORD)
    studio.push(build, "1")
    games, copy = player.machine.home / "Игры & co", player.machine.home / "copy"
    write_tree(games, {"other game": "theirs"})
    write_tree(copy, {**build, "save": "mine"})
    window = open_window(**WITH_CHOOSER)
    window.press("Change…")
    window.choose_folder("Choose where to install", games)
    window.see(str(games / "test-game"))
    window.see("ready to install")
    window.press("Install")
    window.see("Up to date")
    assert_tree(games / "test-game", build)
    for step in ("Settings", "Game files", "Uninstall…", "Uninstall"):
        window.press(step)

    window.press("Already installed?")
    window.choose_folder("Choose the folder that holds", games)
    window.see("not found in this folder")
    nginx.forget()
    window.press("Already installed?")
    window.choose_folder("Choose the folder that holds", copy)
    window.see("Version 1 is already in this folder")
    window.press("Install")
    window.press("Play")
    assert runs(player, 1) == [["1", "en"]]
    window.close()
    assert nginx.bytes_sent() < 100_000
    assert_tree(copy, {**build, "save": "mine"})
    remembered = player.machine.run("outrider-cli", "status", "--json", "--profile", player.profile)
    assert remembered["dir"] == str(copy)


def test_a_broken_profile_is_explained(bare_studio, player, open_window):
    bare_studio.profile.write_text("[game\n")
    reason = player.run("status", expect=2)["message"]
    window = open_window()
    window.see(reason)
    window.press("Close")
    assert reason in window.running.wait(2).stderr


def test_no_display(installed, player):
    assert "outrider-cli" in player.open_window(None, **GTK_ENV).wait(1).stderr
