"""Making a program's Nth file operation go wrong, through fault_shim.c."""

from __future__ import annotations

import errno
import os
import signal
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from support import BUILD
from support.actors import Player
from support.machine import Result, Running

DEEP = bool(os.environ.get("OUTRIDER_TEST_DEEP"))


class Operation(NamedTuple):
    name: str
    path: str
    other: str


@dataclass(frozen=True)
class Fault:
    action: str | int | None = None  # "kill", "stop" or an errno number; None only counts
    times: int | None = None  # None: from then on
    reads: bool = False  # whether operations that change nothing count too
    match: str | None = None
    flush: bool = False  # a kill needs no real flush, and is quicker without
    root: Path | None = None  # the default is the game's folder


COUNT = Fault()
KILL = Fault("kill")
FAIL_ONCE = Fault(errno.EIO, times=1)
FAIL_FROM = Fault(errno.ENOSPC)


def _log(player: Player) -> Path:
    return player.machine.home / "operations.log"


def environment(player: Player, fault: Fault, at: int = 1) -> dict[str, object]:
    _log(player).unlink(missing_ok=True)
    return {
        "LD_PRELOAD": BUILD / "tests/support/fault-shim.so",
        "ASAN_OPTIONS": player.machine.env["ASAN_OPTIONS"] + ":verify_asan_link_order=0",
        "FAULT_ROOT": fault.root or player.dir,
        "FAULT_MATCH": fault.match,
        "FAULT_READS": "1" if fault.reads else None,
        "FAULT_AT": at,
        "FAULT_TIMES": fault.times,
        "FAULT_ACTION": fault.action,
        "FAULT_LOG": _log(player),
        "FAULT_NO_FLUSH": None if fault.flush else "1",
    }


def run_with(player: Player, fault: Fault, at: int, *arguments: object) -> Result:
    return player.run(*arguments, expect=None, env=environment(player, fault, at))


def operations(player: Player) -> list[Operation]:
    """What the last run under the shim did, the operation that went wrong included."""
    text = _log(player).read_text() if _log(player).exists() else ""
    return [Operation(*line.split("\t")) for line in text.splitlines()]


def stops(running: Running) -> Iterator[None]:
    """Yields each time the action "stop" has frozen the program, until it ends."""
    changes = os.WSTOPPED | os.WEXITED | os.WNOWAIT
    while True:
        change = os.waitid(os.P_PID, running.process.pid, changes)
        if change is None or change.si_code != os.CLD_STOPPED:
            return
        yield
        running.send(signal.SIGCONT)
