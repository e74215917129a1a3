"""What the scenarios of a game that talks to its launcher share."""

from __future__ import annotations

import json
import re
from pathlib import Path
from typing import Any

from support.actors import Player
from support.machine import wait_until
from support.window import RECORD

EAGER = {"OUTRIDER_CHECK_SECONDS": 1}
# Notes its start, and then obeys the files ~/restart and ~/quit.
TALKER = RECORD + """
until [ -e ~/quit ]; do
    if rm ~/restart 2>/dev/null; then touch "$OUTRIDER_STATUS_FILE.restart"; exit 3; fi
    sleep 0.05
done
"""


def game_files(player: Player, folder: str) -> list[Path]:
    return sorted(player.machine.home.glob(f".local/state/outrider/*/{folder}/[!.]*"))


def see_update(player: Player, update: dict[str, Any] | None) -> None:
    """Waits until the running game's status file says that."""

    def says_so() -> bool:
        files = [file for file in game_files(player, "games") if not file.suffix]
        return [json.loads(file.read_text())["update"] for file in files] == [update]

    wait_until(says_so, f"the update {update}")


def see_note(player: Player, pattern: str) -> re.Match[str]:
    """Waits until the C# game's last note matches."""
    seen = player.machine.home / "seen"

    def last() -> re.Match[str] | None:
        lines = seen.read_text().splitlines() if seen.exists() else []
        return re.fullmatch(pattern, lines[-1]) if lines else None

    return wait_until(last, pattern)


def tell_game(player: Player, word: str) -> None:
    (player.machine.home / word).touch()
