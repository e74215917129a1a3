"""The three releases of the sample game in patches/, as builds to publish."""

from __future__ import annotations

from pathlib import Path

from support import BUILD, CHECKOUT
from support.actors import Studio
from support.machine import Result
from support.trees import Exe, Tree

SAMPLE = CHECKOUT / "patches/sample-game"
RELEASES = SAMPLE / "releases"
CHANNELS = {"1.0.0": "stable", "1.1.0": "stable", "1.2.0": "beta"}
SAVE = "plugins/MegaBlockSurvivors/meta_progression.yml"
VOICES = {"data/voice/ru/cries.ini": (SAMPLE / "voice/ru/cries.ini").read_bytes()}


def sample_tree(version: str, account_url: str = "", build: Path = BUILD, suffix: str = "") -> Tree:
    """Without the component, whose files are VOICES."""
    program = build / f"patches/sample-game/sample-game-{version}{suffix}"
    return {
        "sample-game" + suffix: Exe(program.read_bytes()),
        "data/encounters.ini": (RELEASES / version / "encounters.ini").read_bytes(),
        "data/server.txt": account_url + "\n",
    }


def push_sample(studio: Studio, version: str, tree: Tree, json: bool = True) -> Result:
    """Publishes a sample_tree on its channel, with its notes, component and launch option."""
    notes = [f"--notes={code}={RELEASES / version}/notes.{code}.md" for code in ("en", "ru")]
    program = next(name for name in tree if name.startswith("sample-game"))
    return studio.push(
        tree | VOICES, version, *notes, channel=CHANNELS[version], exec=program, json=json,
        cwd=SAMPLE,
    )
