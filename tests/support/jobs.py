"""The five ways to change a game's folder, and what must hold however one of them is cut short."""

from __future__ import annotations

import hashlib
import os
import re
import shutil
from dataclasses import dataclass, field
from pathlib import Path

from support.actors import Player, Studio
from support.launching import push_with
from support.trees import (
    FOLDER,
    Exe,
    Link,
    Tree,
    assert_tree,
    differences,
    game,
    noise,
    read_tree,
    whole,
    write_tree,
)

Shape = frozenset[object]

NAMES = ["install", "update", "repair", "rollback", "switch"]
EXECUTABLES = {"game.sh", "bin/beta.sh", "editor.sh"}
EDITOR: Tree = {"editor.sh": Exe(b"#!/bin/sh\n# a launch option\n")}
LEVEL = noise(9000, "level")

# Between them these have every kind of step, and every way of filling a slot.
RELEASES: dict[str, Tree] = {
    "1": game("1", EDITOR)
    | {"maps/level": LEVEL, "old/text": "text", "turns": "file", "keep.ini": "1"},
    "2": game("2", EDITOR)
    | {
        "Maps/level": LEVEL[:4000] + b"edit" + LEVEL[4000:],
        "turns/text": "text",
        "wanted": b"",
        "link": Link("game.sh"),
        "keep.ini": "2",
    },
    "3-beta": game("2")
    | {"bin/beta.sh": Exe(b"#!/bin/sh\n"), "Maps/level": "beta", "turns": FOLDER, "keep.ini": "3"},
}
KEEP: Tree = {"keep.ini": "the player's settings"}
SAVES: Tree = {"old/save": "the player's save", **KEEP}
IN_THE_WAY: Tree = {"wanted": "the player's notes"}
EDITS: Tree = {"turns/text": "the player's edit", "game.sh": Exe(b"#!/bin/sh\n# the player's\n")}
MOD = "the player's mod"


def publish(studio: Studio) -> None:
    studio.init(studio.repo.as_uri())
    keep = ["--keep", "keep.ini"]
    push_with(studio, "[launch editor]\nexec = editor.sh", RELEASES["1"], "1", *keep)
    studio.push(RELEASES["2"], "2", *keep)
    push_with(studio, "", RELEASES["3-beta"], "3-beta", *keep, channel="beta", exec="bin/beta.sh")


@dataclass
class Job:
    """A command, with the player's folder as it is before and must be after."""

    player: Player
    command: str
    old: Tree
    new: Tree
    old_version: str | None
    new_version: str
    _followed_up: dict[Shape, bool] = field(default_factory=dict)

    def assert_nothing_mixed_can_start(self) -> None:
        tree = self.player.tree()
        if EXECUTABLES & tree.keys():
            # Executables cannot all move at once; all else is in place for each of them.
            rest = {name: entry for name, entry in tree.items() if name not in EXECUTABLES}
            alike = [side for side in (self.old, self.new) if tree.items() <= side.items()]
            assert any(side.keys() - EXECUTABLES == rest.keys() for side in alike), differences(
                tree, self.old
            )

    def assert_nothing_of_the_player_is_lost(self) -> None:
        displaced = read_tree(self.player.dir / ".outrider/displaced")
        have = [*self.player.tree().values(), *displaced.values()]
        for entry in self.old.values():
            data = entry.data if isinstance(entry, Exe) else entry
            assert entry in have or not (isinstance(data, bytes) and b"the player's" in data)

    def recover(self) -> bool:
        """Has Outrider start with no network, and says whether the folder is now the new tree."""
        version = self.player.run("status")["version"]
        tree = self.player.tree()
        done = tree == self.new
        assert_tree(tree, self.new if done else self.old)
        assert version == (self.new_version if done else self.old_version)
        self.assert_nothing_of_the_player_is_lost()
        return done

    def _assert_a_rerun_finishes(self, done: bool) -> None:
        # After a rollback that ran to its end, another would go back further.
        ended = done and not (self.player.dir / ".outrider/notes/rollback").exists()
        rerun = "repair" if ended and self.command == "rollback" else self.command
        assert self.player.run(rerun)["version"] == self.new_version
        assert_tree(self.player.dir, self.new)
        self.assert_nothing_of_the_player_is_lost()
        left = set(os.listdir(self.player.dir / ".outrider"))
        assert not {"journal", "journal.undoing", "out"} & left

    def assert_it_survived(self) -> bool:
        """All that is promised after a fault. Says whether the job had reached its commit point.

        Many faults leave the same folder, and each such folder is followed up only once.
        """
        self.assert_nothing_mixed_can_start()
        self.assert_nothing_of_the_player_is_lost()
        crashed = _shape(self.player.dir)
        if crashed not in self._followed_up:
            done = self.recover()
            recovered = _shape(self.player.dir)
            if recovered not in self._followed_up:
                self._assert_a_rerun_finishes(done)
            self._followed_up |= {crashed: done, recovered: done}
        return self._followed_up[crashed]


def _shape(dir: Path) -> Shape:
    """All that a folder holds, but for the random names and the times in Outrider's own files."""
    own = {
        ("own", re.sub(r"saving-\w+", "", name), len(entry) if isinstance(entry, bytes) else 0)
        for name, entry in read_tree(dir / ".outrider").items()
    }
    return frozenset(own | set[object](read_tree(dir).items()))


def prepare(name: str, player: Player) -> Job:
    """Brings a new player to where the job of that name begins."""
    mod: Tree = {"Maps/mod": MOD}
    if name == "install":
        write_tree(player.dir, SAVES | IN_THE_WAY)
        return Job(player, "update", player.tree(), whole(RELEASES["2"] | SAVES), None, "2")

    player.run("update", "--version", "1")
    write_tree(player.dir, SAVES | IN_THE_WAY | {"maps/mod": MOD})
    second = whole(RELEASES["2"] | SAVES | mod)
    if name == "update":
        return Job(player, "update", player.tree(), second, "1", "2")

    player.run("update")
    if name == "rollback":
        first = whole(RELEASES["1"] | SAVES | {"maps/mod": MOD})
        return Job(player, "rollback", second, first, "2", "1")
    if name == "switch":
        player.run("channel", "beta")
        write_tree(player.dir, EDITS)
        beta = whole(RELEASES["3-beta"] | SAVES | mod)
        return Job(player, "update", player.tree(), beta, "2", "3-beta")

    shutil.rmtree(player.dir / "turns")
    write_tree(player.dir, {"Maps/level": LEVEL, "turns": "the player's file"})
    return Job(player, "repair", player.tree(), second, "2", "2")


def put_into_store(dir: Path, data: bytes) -> None:
    """As launchers up to 1.1.0 did with a file that the player had changed."""
    name = hashlib.sha256(data).hexdigest()
    write_tree(dir / ".outrider/store", {f"{name[0]}/{name}": data})


class Snapshot:
    """A folder as it is now, times included, to start from again and again."""

    def __init__(self, folder: Path, name: str = "snapshot") -> None:
        self._folder = folder
        self._copy = folder.with_name(name)
        shutil.rmtree(self._copy, ignore_errors=True)
        shutil.copytree(folder, self._copy, symlinks=True)

    def restore(self) -> None:
        shutil.rmtree(self._folder, ignore_errors=True)
        shutil.copytree(self._copy, self._folder, symlinks=True)
