"""Components in the real window: at the first install, in the settings, and for a new language."""

from support.components import cards, having, publish
from support.machine import wait_until
from support.trees import differences
from support.window import GTK_ENV


def becomes(player, *components):
    wait_until(lambda: not differences(player.dir, having(cards(1), *components)), "the files")


def test_components_are_chosen_changed_and_offered_for_a_language(studio, player, open_window):
    publish(studio, 1)
    window = open_window()
    window.see("ready to install")
    window.press("Install")
    window.see("Choose what to install")
    window.see("200 kB to download, 200 kB on disk")
    assert window.unnamed_controls() == []
    window.press("HD card art")
    window.press("Install")
    window.see("Up to date")
    becomes(player, "hd")

    for step in ("Settings", "Русский", "Не сейчас"):
        window.press(step)
    window.see("Язык")
    wait_until(lambda: b'"voice-ru":false' in (player.dir / ".outrider/notes/choice").read_bytes(),
               "the refusal")
    window.press("English")
    window.see("Language")  # the old view's buttons go with it
    window.press("Русский")
    window.see("Русская озвучка")
    window.press("Добавить в игру")
    becomes(player, "hd", "voice-ru")

    for step in ("Настройки", "English", "Components"):
        window.press(step)
    window.see("Installed, 64.0 kB")
    window.press("HD card art")
    window.see("200 kB to remove")
    window.press("Apply")
    becomes(player, "voice-ru")
    window.see("Up to date")
    window.close()


def test_a_shortcut_installs_what_comes_unasked_with_no_click(studio, player, display):
    publish(studio, 1)
    window = player.open_window(display, "--play", LANGUAGE="ru", GTK_A11Y="none", **GTK_ENV)
    window.wait()
    becomes(player, "voice-ru")
