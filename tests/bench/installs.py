"""First installs over a home line, against 7-Zip."""

from __future__ import annotations

from pathlib import Path

from bench import peers
from bench.rig import rig
from bench.table import megabytes, memory, ratio, seconds, table
from support.relay import Link

PAIRS = ("unity-patch", "dotnet-win", "node-exe", "mono-il")
HOME = Link(round_trip=0.02, megabits=50)
HEAD = ["Build", "7z -mx=9, MB", "MB", "× (≤ 1.15)", "Wall s", "Requests", "`--smallest`, MB",
        "× (≤ 1.08)", "MiB (≤ 64)", "Push, CPU s"]


def _row(folder: Path, scratch: Path) -> list[str]:
    theirs = peers.seven_zip_size(folder)
    with rig(scratch, HOME) as bench:
        build = bench.build(folder / "new", "new")
        push = bench.push(build, "new")
        cells, peak = [], 0.0
        for arguments, most in (((), 1.15), (("--smallest",), 1.08)):
            bench.forget_link()
            cost = bench.install(*arguments)
            bench.check_equals(build)
            size = bench.nginx.bytes_sent()
            cells += [megabytes(size), ratio(size, theirs, most)]
            cells += [] if arguments else [seconds(cost.wall), str(len(bench.nginx.requests()))]
            peak = max(peak, cost.memory)
    return [folder.name, megabytes(theirs), *cells, memory(peak, 64), seconds(push.cpu)]


def report(folders: list[Path], scratch: Path) -> str:
    return table("A first install at 50 Mbit/s", HEAD, [_row(one, scratch) for one in folders])
