"""A card game with a Russian voice pack and HD art, whose files lie among the base game's."""

from __future__ import annotations

import random

from support.actors import Studio
from support.machine import Result
from support.trees import GAME_EXEC, Tree, game, noise

SECTIONS = """
[component voice-ru]
name = Russian voices
name[ru] = Русская озвучка
files = voice/ru/**
files = *.ru.bank
language = ru

[component hd]
name = HD card art
name[ru] = Карты в высоком разрешении
files = *.hd
"""
TELLS = 'echo "components=[$OUTRIDER_COMPONENTS]"'


def component_of(path: str) -> str | None:
    if path.startswith("voice/ru/") or path.endswith(".ru.bank"):
        return "voice-ru"
    return "hd" if path.endswith(".hd") else None


def having(tree: Tree, *components: str) -> Tree:
    return {path: entry for path, entry in tree.items()
            if component_of(path) in (None, *components)}


def asset(name: str, size: int, edition: int) -> bytes:
    """Each edition writes over another twentieth of the one before."""
    data = bytearray(noise(size, name))
    for number in range(1, edition):
        at = random.Random(f"{name} {number}").randrange(size - size // 20)
        data[at:at + size // 20] = noise(size // 20, f"{name} {number}")
    return bytes(data)


def cards(edition: int, scale: int = 1) -> Tree:
    sizes = {"voice/ru/intro.ogg": 60_000, "voice/en.txt": 100, "world.bin": 100_000}
    for card in range(4):
        sizes |= {f"cards/{card}.art": 20_000, f"cards/{card}.hd": 50_000,
                  f"cards/{card}.ru.bank": 1_000}
    files: Tree = {name: asset(name, size * scale, edition) for name, size in sizes.items()}
    return game(str(edition), files, TELLS)


def declare(studio: Studio, sections: str = SECTIONS) -> None:
    """Writes the project file."""
    studio.project.write_text(f"[platform linux-x86_64]\nexec = {GAME_EXEC}\n{sections}")


def publish(studio: Studio, edition: int, *options: object) -> Result:
    declare(studio)
    return studio.push(cards(edition), str(edition), *options)
