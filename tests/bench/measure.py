"""What one command costs."""

from __future__ import annotations

import os
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass


@dataclass(frozen=True)
class Cost:
    wall: float  # seconds
    cpu: float  # seconds, user and system
    memory: float  # peak MiB of the largest process


def measure(command: Sequence[object], env: Mapping[str, str] | None = None) -> Cost:
    # GNU time stands between, as a child of Python would count Python's own memory.
    with tempfile.NamedTemporaryFile("r") as report:
        began = time.perf_counter()
        done = subprocess.run(
            ["/usr/bin/time", "-f", "%U %S %M", "-o", report.name, *map(str, command)],
            env=env, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE,
        )
        wall = time.perf_counter() - began
        if done.returncode:
            raise RuntimeError(f"{command} failed:\n{done.stderr.decode(errors='replace')}")
        user, system, kibibytes = map(float, report.read().split())
    return Cost(wall, user + system, kibibytes / 1024)


def shell(script: str, *arguments: object) -> Cost:
    return measure(["bash", "-o", "pipefail", "-ec", script, "-", *arguments])


def settled(run: Callable[[], Cost]) -> Cost:
    """Runs with nothing left to flush, so that no run pays for the one before."""
    os.sync()
    return run()


def in_turns(rounds: int, *runs: Callable[[], Cost]) -> list[Cost]:
    """Each run's median times and worst memory. Taking turns spreads a noisy spell over all."""
    samples = [[run() for run in runs] for _ in range(rounds)]
    return [
        Cost(
            statistics.median(cost.wall for cost in costs),
            statistics.median(cost.cpu for cost in costs),
            max(cost.memory for cost in costs),
        )
        for costs in zip(*samples)
    ]
