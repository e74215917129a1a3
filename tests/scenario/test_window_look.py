"""Every state fits the smallest window in both languages, and the main button never moves."""

import pytest

from support import BUILD, CHECKOUT
from support.window import GTK_ENV


@pytest.mark.parametrize("language", ["en", "ru"])
def test_nothing_is_cut_short(machine, display, language):
    result = machine.run(
        BUILD / "tests/unit/gui/gallery", "--smallest",
        "--profile", CHECKOUT / "resources/example/outrider.ini",
        env={"DISPLAY": display, "LANGUAGE": language, "GTK_A11Y": "none",
             "G_DEBUG": "fatal-warnings", **GTK_ENV},
    )
    scenes = [line.split("\t") for line in result.stdout.splitlines()]
    assert len(scenes) > 30
    assert [(name, cut) for name, _, _, cut in scenes if cut and name != "long-texts"] == []
    assert {size for _, size, _, _ in scenes} == {"900x560"}
    assert len({button for _, _, button, _ in scenes}) == 1
