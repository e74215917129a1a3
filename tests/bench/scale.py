"""Made-up builds: how the costs grow with size, and what the everyday checks cost."""

from __future__ import annotations

import os
import random
import re
import subprocess
from collections.abc import Callable
from pathlib import Path

from bench.measure import Cost, in_turns, measure
from bench.rig import Rig, add_starter, rig
from bench.table import judged, memory, ratio, seconds, table

BLOCK = 1_000_000
STEPS = ("First push", "Install", "Second push", "Update")


def _block(number: int) -> bytes:
    """Half noise and half text-like, as game data compresses to about two thirds."""
    noise = random.Random(number).randbytes(BLOCK)
    return noise[:BLOCK // 2] + noise[:BLOCK // 4].hex().encode()


def one_file(build: Path, megabytes: int, edited: bool) -> None:
    """The edit replaces one block in a hundred, and shifts what follows it."""
    with open(build / "data.pak", "wb") as out:
        for number in range(megabytes):
            replaced = edited and number % 100 == 50
            out.write(_block(-number - megabytes)[7:] if replaced else _block(number))


def many_files(build: Path, count: int, edited: bool) -> None:
    """The edit changes one file in a hundred."""
    for number in range(count):
        changed = edited and number % 100 == 50
        if edited and not changed:
            continue
        path = build / f"assets/{number // 500:03}/item-{number:06}.dat"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(random.Random(number).randbytes(1000) + b"edit" * changed)


Maker = Callable[[Path, int, bool], None]


def _publish(bench: Rig, make: Maker, size: int, version: str) -> Cost:
    build = bench.work / "build"
    build.mkdir(exist_ok=True)
    add_starter(build)
    make(build, size, version == "new")
    os.sync()
    return bench.push(build, version, "--quick")


def _life(scratch: Path, make: Maker, size: int) -> list[Cost]:
    with rig(scratch) as bench:
        costs = [_publish(bench, make, size, "old"), bench.install()]
        costs += [_publish(bench, make, size, "new"), bench.cli("update")]
        bench.check_equals(bench.work / "build")
        return costs


def growth(scratch: Path) -> str:
    rows = []
    for name, make, size, most_memory in (
        ("One file, 0.5 and 5 GB", one_file, 500, 64),
        ("20,000 and 200,000 files", many_files, 20_000, 256),
    ):
        lives = _life(scratch, make, size), _life(scratch, make, 10 * size)
        for step, small, large in zip(STEPS, *lives):
            rows.append([
                f"{name}: {step.lower()}", seconds(small.wall), seconds(large.wall),
                ratio(large.wall, small.wall, 12),
                memory(large.memory, 1024 if "push" in step else most_memory),
            ])
    return table("Ten times the size", ["", "Wall s", "At ten times", "× (≤ 12)", "Peak MiB"], rows)


def _sha256_speed() -> float:
    """Bytes a second on all cores together."""
    cores = str(len(os.sched_getaffinity(0)))
    command = ["openssl", "speed", "-multi", cores, "-seconds", "2", "-bytes", "262144", "sha256"]
    said = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    return float(re.findall(r"([\d.]+)k\s*$", said)[-1]) * 1000


def _several_files(build: Path, megabytes: int, edited: bool) -> None:
    for number in range(megabytes):
        with open(build / f"level{number % 10}.assets", "ab") as out:
            out.write(_block(number))


def everyday(scratch: Path, rounds: int) -> str:
    megabytes = 1000
    with rig(scratch) as bench:
        _publish(bench, _several_files, megabytes, "old")
        bench.install()
        (verify,) = in_turns(rounds, lambda: bench.cli("verify"))
    speed, limit = megabytes * BLOCK / verify.wall, _sha256_speed()

    with rig(scratch) as bench:
        _publish(bench, many_files, 20_000, "old")
        bench.install()
        stat_all = ["find", bench.dir, "-printf", "%s %T@\n"]
        find, play = in_turns(3 * rounds, lambda: measure(stat_all), lambda: bench.cli("play"))
        requests = len(bench.nginx.requests())

    return table("Everyday checks", ["", "Outrider", "Beside it", "×", "Target"], [
        ["`verify`, 1 GB in ten files, against SHA-256 on all cores", f"{speed / 1e9:.2f} GB/s",
         f"{limit / 1e9:.2f} GB/s", judged(f"{speed / limit:.2f}", speed >= 0.8 * limit), "≥ 0.8"],
        ["`play`, 20,000 files, against `find`", f"{play.wall * 1000:.0f} ms",
         f"{find.wall * 1000:.0f} ms", ratio(play.wall, find.wall, 3), "≤ 3"],
        ["Its requests", judged(str(requests), requests <= 3), "–", "–", "≤ 3"],
    ])
