"""Releases with launch options and prerequisites, whose programs note each run in ~/runs."""

from __future__ import annotations

from typing import Any

from support.actors import Player, Studio
from support.machine import Result
from support.trees import Exe, Tree

OPTIONS = """
[launch safe]
name = Safe mode
name[ru] = Безопасный режим
arg = -safe

[launch editor]
name = Deck editor
name[ru] = Редактор колод
exec = tools/editor.sh
workdir = tools
arg = two words
"""


def program(name: str, then: str = "") -> Exe:
    """Notes its name, its working folder's name and its arguments."""
    note = f'(IFS="|"; echo "{name}|${{PWD##*/}}|$*") >> "$HOME/runs"'
    return Exe(f"#!/bin/sh\n{note}\n{then}\n".encode())


def runs(player: Player) -> list[str]:
    """What has run since the last call."""
    path = player.machine.home / "runs"
    lines = path.read_text().splitlines() if path.exists() else []
    path.unlink(missing_ok=True)
    return lines


def with_editor(version: str, then: str = "") -> Tree:
    return {"game.sh": program(f"game {version}", then), "tools/editor.sh": program("editor")}


def push_with(studio: Studio, sections: str, tree: Tree, version: str, *arguments: object,
              **options: Any) -> Result:
    """Pushes with a project file that has these sections, and inherits nothing."""
    studio.project.write_text(f"[project]\n{sections}")
    result = studio.push(tree, version, "--fresh", *arguments, **options)
    studio.project.unlink()
    return result
