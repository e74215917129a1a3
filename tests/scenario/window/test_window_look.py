"""Every state fits the smallest window in both languages, and the main button never moves."""

import subprocess

import pytest

from support import BUILD, CHECKOUT
from support.pictures import png
from support.window import GTK_ENV

EXAMPLE = CHECKOUT / "resources/example/outrider.ini"
# The widest typeface that the window may have to fall back on.
ONLY_DEJAVU = """<fontconfig>
  <dir>/usr/share/fonts/truetype/dejavu</dir><cachedir prefix="xdg">fontconfig</cachedir>
</fontconfig>"""


def cut_short(machine, display, profile, *arguments, **env):
    """For each scene, the texts that do not fit."""
    result = machine.run(
        BUILD / "tests/unit/gui/gallery", "--size", "900x560", "--profile", profile, *arguments,
        env={"DISPLAY": display, "GTK_A11Y": "none", "G_DEBUG": "fatal-warnings", **GTK_ENV, **env},
    )
    scenes = [line.split("\t") for line in result.stdout.splitlines()]
    assert {size for _, size, _, _ in scenes} == {"900x560"}
    assert len({button for _, _, button, _ in scenes}) == 1
    return {name: cut for name, _, _, cut in scenes}


@pytest.mark.parametrize("language, fonts", [("en", None), ("ru", None), ("ru", ONLY_DEJAVU)],
                         ids=["en", "ru", "ru-dejavu"])
def test_nothing_is_cut_short(machine, display, language, fonts):
    if fonts:
        (machine.home / "fonts.conf").write_text(fonts)
        machine.env["FONTCONFIG_FILE"] = str(machine.home / "fonts.conf")
    scenes = cut_short(machine, display, EXAMPLE, LANGUAGE=language)
    assert len(scenes) > 40
    assert {name: cut for name, cut in scenes.items() if cut and "long-" not in name} == {}
    assert [name for name, cut in scenes.items() if "[GtkBox]" in cut] == [], "dialogs stick out"
    assert scenes["long-title"].count("January" if language == "en" else "января") == 1, \
        "only its card cuts a title"


def test_a_long_name_is_all_that_gives_way(machine, display):
    name = "Chronicles of the Seventh Vanguard: Legends of the Shattered Realm"
    profile = machine.home / "outrider.ini"
    profile.write_text(EXAMPLE.read_text().replace("name = Vanguard ReMaster", f"name = {name}"))
    scenes = cut_short(machine, display, profile, "--scene", "ready", "--scene", "installing",
                       LANGUAGE="ru")
    assert set(scenes.values()) == {f"[{name}]"}


def test_white_art_is_dark_where_the_tagline_ends(machine, display):
    png(machine.home / "snow.png", (255, 255, 255))
    profile = machine.home / "outrider.ini"
    profile.write_text(EXAMPLE.read_text().replace("\nheadline", "\nart = snow.png\nheadline", 1))
    cut_short(machine, display, profile, "--scene", "ready", "--into", machine.home)
    row = subprocess.check_output(["convert", machine.home / "ready.png", "-crop", "900x1+0+200",
                                   "-depth", "8", "gray:-"])
    assert row[445] <= 110 and row[890] == 255
