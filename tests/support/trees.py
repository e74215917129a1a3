"""Folders as dictionaries: {"a/b.txt": b"bytes", "run": Exe(...), "l": Link("a"), "d": FOLDER}."""

from __future__ import annotations

import os
import random
from dataclasses import dataclass
from pathlib import Path, PurePosixPath


@dataclass(frozen=True)
class Exe:
    data: bytes


@dataclass(frozen=True)
class Link:
    target: str


@dataclass(frozen=True)
class Folder:
    pass


FOLDER = Folder()
Entry = bytes | str | Exe | Link | Folder
Tree = dict[str, Entry]

GAME_EXEC = "game.sh"


def noise(size: int, seed: int | str = 0) -> bytes:
    """Bytes that do not compress, the same for the same seed."""
    return random.Random(seed).randbytes(size)


def game(version: str, files: Tree | None = None, script: str = "") -> Tree:
    """A build whose executable prints "game VERSION" and then runs `script`."""
    program = Exe(f"#!/bin/sh\necho 'game {version}'\n{script}\n".encode())
    return {GAME_EXEC: program, **(files or {})}


def write_tree(root: Path, tree: Tree) -> Path:
    root.mkdir(parents=True, exist_ok=True)
    for name, entry in tree.items():
        path = root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if isinstance(entry, Folder):
            path.mkdir(exist_ok=True)
        elif isinstance(entry, Link):
            path.symlink_to(entry.target)
        elif isinstance(entry, Exe):
            path.write_bytes(entry.data)
            path.chmod(0o755)
        else:
            path.write_bytes(entry.encode() if isinstance(entry, str) else entry)
    return root


def _read_entry(path: Path) -> Entry:
    if path.is_symlink():
        return Link(os.readlink(path))
    if path.is_dir():
        return FOLDER
    return Exe(path.read_bytes()) if path.stat().st_mode & 0o100 else path.read_bytes()


def read_tree(root: Path) -> Tree:
    """Everything but Outrider's own folder at the top; empty when there is no such folder."""
    tree: Tree = {}
    for parent, folders, files in os.walk(root):
        if Path(parent) == root and ".outrider" in folders:
            folders.remove(".outrider")
        for name in folders + files:
            path = Path(parent, name)
            tree[path.relative_to(root).as_posix()] = _read_entry(path)
    return tree


def whole(tree: Tree | Path) -> Tree:
    """As read_tree would give it: text as bytes, and every parent folder listed."""
    if isinstance(tree, Path):
        return read_tree(tree)
    parents: Tree = {str(up): FOLDER for name in tree for up in PurePosixPath(name).parents[:-1]}
    return parents | {
        name: entry.encode() if isinstance(entry, str) else entry for name, entry in tree.items()
    }


def differences(actual: Tree | Path, expected: Tree | Path) -> list[str]:
    have, want = whole(actual), whole(expected)
    return [
        f"{name}: {have.get(name)!r:.60} instead of {want.get(name)!r:.60}"
        for name in sorted(have.keys() | want.keys())
        if have.get(name) != want.get(name)
    ]


def assert_tree(actual: Tree | Path, expected: Tree | Path) -> None:
    found = differences(actual, expected)
    assert not found, "\n".join(["the trees differ", *found[:20]])
