"""Launch options and prerequisites in the real window."""

from support.launching import OPTIONS, RUNTIME, push_with, runs, with_editor, with_runtime
from support.machine import wait_until

INSTALLER, GAME = "runtime|redist|/quiet", "game|game|"


def next_runs(player, count):
    path = player.machine.home / "runs"
    wait_until(lambda: path.read_text().count("\n") >= count, "the programs")
    return runs(player)


def test_the_menu_chooses_and_a_crash_offers_the_others(studio, player, open_window):
    crashes = '[ "$1" = -safe ] || exit 3'
    options = OPTIONS.replace("Deck editor", "Deck_editor <b>")
    push_with(studio, options, with_editor("1", crashes), "1")
    player.run("update")
    window = open_window()
    window.see("Up to date")
    assert not window.unnamed_controls()
    window.press("Play")
    window.see("closed unexpectedly")
    window.press("Safe mode")
    assert next_runs(player, 2) == ["game 1|game|", "game 1|game|-safe"]
    window.see("Up to date")
    window.see("Safe mode")

    window.see_focus("Play")
    window.keys("Tab", "Return")
    window.choose_item("Deck_editor <b>")
    window.see_no("Safe mode")
    window.close()
    assert runs(player) == []

    window = open_window(LANGUAGE="ru")
    window.see("Редактор колод")
    window.press("Играть")
    assert next_runs(player, 1) == ["editor|tools|two words"]
    window.see("Установлена последняя версия")
    window.keys("Tab", "space")
    window.choose_item("Обычный запуск")
    window.see_no("Редактор колод")
    window.close()
    assert player.run("status")["option"] == "default"


def test_prerequisites_need_consent_and_a_failure_does_not_stop_play(studio, player, open_window):
    push_with(studio, RUNTIME, with_runtime(), "1")
    player.run("update")
    exit_code = player.machine.home / "exit"
    exit_code.write_text("3")
    window = open_window()
    window.press("Play")
    window.see("Before you play")
    window.see("Runtime")
    assert not window.unnamed_controls()
    window.keys("Escape")
    window.see_no("Before you play")
    assert runs(player) == []

    window.press("Play")
    window.press("Install")
    window.see("error code 3")
    exit_code.write_text("10")
    window.press("Try again")
    window.see("Restart the computer")
    window.press("Play anyway")
    assert next_runs(player, 3) == [INSTALLER, INSTALLER, GAME]
    window.close()

    studio.push(with_runtime("# newer", game_then="exit 1"), "2")
    exit_code.unlink()
    window = open_window()
    window.see("Version 2")
    window.press("Play")
    window.press("Do not ask again")
    window.keys("shift+Tab")
    window.see_focus("Play anyway")
    window.keys("Return")
    assert next_runs(player, 1) == [GAME]
    wait_until(lambda: player.run("status")["prerequisites"][0]["state"] == "skipped", "the mark")
    window.press("Install what the game needs…")
    window.press("Install")
    assert next_runs(player, 2) == [INSTALLER, GAME]
    window.close()


def test_stop_spares_an_installer_that_was_left_running(studio, player, open_window):
    push_with(studio, RUNTIME, with_runtime("while [ ! -e ~/exit ]; do sleep 0.1; done"), "1")
    player.run("update")
    window = open_window()
    window.press("Play")
    window.press("Install")
    assert next_runs(player, 1) == [INSTALLER]
    window.press("Stop waiting")
    window.see("Play anyway")
    window.keys("Escape")
    window.press("Stop the game…")
    window.press("Stop the game")
    window.see("“setup.sh” is still running")
    (player.machine.home / "exit").write_text("0")
    window.see("Up to date")
    window.close()
