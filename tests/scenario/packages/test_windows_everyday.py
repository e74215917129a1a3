"""The window under Wine: its scale, a crash's code and output, F5, and Stop."""

import struct

import pytest
from support.account_server import AccountServer
from support.actors import Player
from support.machine import wait_until
from support.wine import probe_game, wait_for_window, xdotool

pytestmark = [pytest.mark.outside, pytest.mark.xdist_group("wine")]

USER, PASSWORD = "ann@example.com", "correct horse"
DESKTOP = r"HKCU\Control Panel\Desktop"
ACCESS_VIOLATION = -0x3FFFFFFB


def unity_game(version):
    """The probe, marked as a program with windows, as a game is."""
    build = probe_game(version, {"game_Data/app.info": "Фанаты\nCards"})
    program = bytearray(build["game.exe"])
    struct.pack_into("<H", program, struct.unpack_from("<I", program, 0x3C)[0] + 92, 2)
    return {**build, "game.exe": bytes(program)}


def test_scale_crash_report_and_stop(wine, bare_studio, nginx, new_machine, cleanup):
    accounts = cleanup.enter_context(AccountServer())
    accounts.add(USER, PASSWORD)
    bare_studio.init(nginx.url, account_url=accounts.url)
    bare_studio.push(unity_game("1"), "1", "--arg=exit", f"--arg={ACCESS_VIOLATION}",
                     exec="game.exe")
    player = Player(new_machine("player", wine.built()), bare_studio.profile)
    player.run("update")
    player.login(USER, PASSWORD)

    def logged(text):
        return text in next(player.machine.home.rglob("outrider.log")).read_text()

    def press_until(done, *keys):
        def pressed():
            xdotool(wine, "windowfocus", window, "key", "--delay", 200, *keys, "sleep", 1)
            return done()

        wait_until(pressed, f"the effect of {keys}")

    wine.set_registry(DESKTOP, "LogPixels", "REG_DWORD", "120")
    try:
        launcher = player.open_window(wine.display)
        window = wait_for_window(wine, "test-game")
    finally:
        wine.set_registry(DESKTOP, "LogPixels", "REG_DWORD", "96")
    assert logged("Scaling the window to 125%")
    xdotool(wine, "windowfocus", window, "key", "Return")
    wait_until(lambda: logged("the game exited with 0xC0000005"), "the crash")

    signatures = [token.split(".")[2] for token in accounts.secrets if token.count(".") == 2]
    unity_log = wine.user_folder() / "AppData/LocalLow/Фанаты/Cards/Player.log"
    unity_log.parent.mkdir(parents=True)
    unity_log.write_text(f"Crash!!!\r\nsigned {signatures[-1]}\r\n")
    report = player.machine.home / "report.txt"
    player.run("report", report)
    text = report.read_text()
    assert "exit code 0xC0000005" in text and "OUTRIDER_VERSION=1\n" in text
    assert "OUTRIDER_TOKEN=[hidden]\n" in text and "Crash!!!\nsigned [hidden]\n" in text
    assert not any(signature in text for signature in signatures)

    bare_studio.push(unity_game("2"), "2", "--arg=wait", exec="game.exe")
    press_until(lambda: player.run("status")["version"] == "2", "Escape", "F5")
    press_until(lambda: logged("started 2"), "Return")
    # From no focus to the last control, which is Stop; in the question, from Cancel to Stop.
    press_until(lambda: logged("stopping 1 of"), "Escape", "Tab", "space", "Tab", "space")
    wait_until(lambda: logged("the game exited with 1"), "the game's end")
    player.run("report", report)
    assert "stopped by the player, exit code 1\n\nwaiting" in report.read_text()
    launcher.close()
