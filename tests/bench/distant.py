"""Installs, updates and repairs over a link with a long round trip."""

from __future__ import annotations

import random
import shutil
from collections.abc import Callable
from pathlib import Path

from bench.measure import Cost, in_turns
from bench.rig import Rig, add_starter, rig
from bench.table import judged, megabytes, memory, ratio, seconds, table
from support.relay import Link

PAIR = "dotnet-win"
FAR = Link(round_trip=0.2, megabits=100)
FILES = 10_000
HEAD = ["", "Wall s", "× install (≤ 1)", "Of the link (≥ 85%)", "Round trips", "MB", "Requests",
        "MiB (≤ 64)"]


def _path(number: int) -> str:
    return f"assets/{number // 500:02}/item-{number:05}.dat"


def _write(build: Path, numbers: list[int], edition: int) -> None:
    for number in numbers:
        source = random.Random(number + edition * FILES)
        (build / _path(number)).parent.mkdir(parents=True, exist_ok=True)
        (build / _path(number)).write_bytes(source.randbytes(source.randint(200, 12_000)))


def _some(count: int) -> list[int]:
    return random.Random(count).sample(range(FILES), count)


class _Rows:
    """Each row prepares the game's folder nearby, and runs its command from afar."""

    def __init__(self, bench: Rig, rounds: int) -> None:
        self.rows: list[list[str]] = []
        self._bench = bench
        self._rounds = rounds
        self._install = 0.0

    def add(self, name: str, prepare: Callable[[], object], *command: str,
            most_trips: int | None = None) -> None:
        bench = self._bench

        def run() -> Cost:
            bench.relay.link = Link()
            prepare()
            bench.forget_link()
            bench.relay.link = FAR
            return bench.cli(*command)

        (cost,) = in_turns(self._rounds, run)
        traffic = bench.relay.traffic
        if self._install:
            against = [ratio(cost.wall, self._install, 1), "–"]
        else:
            self._install = cost.wall
            share = traffic.speed_after(2) / FAR.speed
            against = ["–", judged(f"{share:.0%}", share >= 0.85)]
        trips = traffic.round_trips
        self.rows.append([
            name, seconds(cost.wall), *against,
            judged(f"{trips} (≤ {most_trips})", trips <= most_trips) if most_trips else "–",
            megabytes(traffic.size()), str(len(bench.nginx.requests())), memory(cost.memory, 64),
        ])

    def add_install(self, name: str) -> None:
        self.add(name, lambda: shutil.rmtree(self._bench.dir, ignore_errors=True), "update")


def _without_launcher(bench: Rig) -> None:
    """The old release, as another launcher would have left it: no patch applies."""
    bench.install("--version", "old")
    shutil.rmtree(bench.dir / ".outrider")


def _many_files(bench: Rig, rounds: int) -> list[list[str]]:
    build = bench.work / "build"
    _write(build, list(range(FILES)), 0)
    add_starter(build)
    bench.push(build, "old")
    _write(build, _some(1000), 1)
    bench.push(build, "new")

    def lose(count: int) -> None:
        bench.cli("update")
        for number in _some(count):
            (bench.dir / _path(number)).unlink()

    rows = _Rows(bench, rounds)
    rows.add_install("10,000 files: a first install")
    rows.add("1,000 changed, by a patch", lambda: bench.install("--version", "old"), "update")
    rows.add("1,000 changed, by chunks", lambda: _without_launcher(bench), "update")
    rows.add("a repair of 30", lambda: lose(30), "repair")
    rows.add("a repair of 300", lambda: lose(300), "repair")
    rows.add("a repair of 5,000", lambda: lose(5000), "repair")
    _write(build, _some(3), 2)
    bench.relay.link = Link()
    bench.push(build, "hotfix")
    rows.add("3 changed, by a patch", lambda: bench.install("--version", "new"), "update",
             most_trips=5)
    bench.check_equals(build)
    return rows.rows


def _pair(bench: Rig, folder: Path, rounds: int) -> list[list[str]]:
    for side in ("old", "new"):
        build = bench.build(folder / side, side)
        bench.push(build, side)
    rows = _Rows(bench, rounds)
    rows.add_install(f"{folder.name}: a first install")
    rows.add("by chunks", lambda: _without_launcher(bench), "update")
    rows.add("by a patch", lambda: bench.install("--version", "old"), "update")
    bench.check_equals(build)
    return rows.rows


def report(folder: Path, scratch: Path, rounds: int) -> str:
    with rig(scratch, FAR) as bench:
        rows = _many_files(bench, rounds)
    with rig(scratch, FAR) as bench:
        rows += _pair(bench, folder, rounds)
    return table("At 200 ms and 100 Mbit/s", HEAD, rows)
