"""outrider-cli as a person sees it, on a pseudo-terminal."""

from __future__ import annotations

import contextlib
import os
import pty
import subprocess
from collections.abc import Sequence

from support.actors import Player


def on_terminal(player: Player, *arguments: str, answers: Sequence[tuple[str, str]] = (),
                expect: int = 0) -> str:
    """Types each answer when its prompt has come, and gives all that the terminal showed."""
    ours, theirs = pty.openpty()
    command = player.machine.programs.command("outrider-cli")
    command += ["--profile", str(player.profile), "--dir", str(player.dir), *arguments]
    process = subprocess.Popen(
        command, env=player.machine.env, stdin=theirs, stdout=theirs, stderr=theirs
    )
    os.close(theirs)
    shown, answered, waiting = b"", 0, list(answers)
    with open(ours, "r+b", buffering=0) as terminal, contextlib.suppress(OSError):
        while block := terminal.read(4096):
            shown += block
            if waiting and waiting[0][0].encode() in shown[answered:]:
                terminal.write(waiting.pop(0)[1].encode() + b"\n")
                answered = len(shown)
    assert process.wait() == expect and not waiting, shown
    return shown.decode()
