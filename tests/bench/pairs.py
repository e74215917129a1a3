"""Each pair of the corpus: published, installed and updated, with the peers doing the same."""

from __future__ import annotations

import shutil
from dataclasses import dataclass
from pathlib import Path

from bench import peers
from bench.measure import Cost, in_turns, settled
from bench.rig import Rig, rig
from bench.table import megabytes, memory, ratio, seconds, table

SMALLEST_TARGETS = {
    "unity-patch": 0.65, "unity-feature": 0.85, "dotnet-win": 0.8, "node-exe": 0.85,
    "node-elf": 0.85,
}
SMALLEST_MEGABYTES = {"unity-patch": 1.5, "node-exe": 4.2, "dotnet-win": 2.05, "zips": 1.7}
PEERS = ("hdiffz", "bsdiff", "xdelta3", "zstd")


@dataclass
class Run:
    cost: Cost
    size: int
    requests: int
    peer: Cost | None = None


@dataclass
class Pair:
    name: str
    sizes: dict[str, int]
    push: Cost
    hdiffz: Cost | None
    install: Run
    update: Run
    smallest: Run


def _traffic(bench: Rig, cost: Cost, peer: Cost | None = None) -> Run:
    return Run(cost, bench.nginx.bytes_sent(), len(bench.nginx.requests()), peer)


def _fresh(path: Path) -> Path:
    shutil.rmtree(path, ignore_errors=True)
    return path


def _update(bench: Rig, *arguments: str) -> Cost:
    bench.install("--version", "old")
    return bench.cli("update", *arguments)


def _install(bench: Rig, new: Path, rounds: int) -> Run:
    peers.pack_tar(new, bench.studio.repo / "objects/build.tar.zst")
    url = f"{bench.nginx.url}/objects/build.tar.zst"

    def unpack() -> Cost:
        out = _fresh(bench.work / "out")
        return settled(lambda: peers.curl_tar(url, out))

    theirs, ours = in_turns(rounds, unpack, bench.install)
    return _traffic(bench, ours, theirs)


def _patch(bench: Rig, old: Path, patch: Path, rounds: int) -> Run:
    def hpatchz() -> Cost:
        out = _fresh(bench.work / "out")
        return settled(lambda: peers.hpatchz(old, patch, out))

    *theirs, ours = in_turns(rounds, *[hpatchz] * patch.exists(), lambda: _update(bench))
    return _traffic(bench, ours, *theirs)


def run_pair(folder: Path, scratch: Path, rounds: int) -> Pair:
    sizes = peers.sizes(folder)
    with rig(scratch) as bench:
        old, new = (bench.build(folder / side, side) for side in ("old", "new"))
        patch = bench.work / "hdiff.patch"
        hdiffz = peers.hdiffz(old, new, patch) if peers.has_hdiffpatch() else None
        if hdiffz:
            sizes["hdiffz"] = patch.stat().st_size
        bench.push(old, "old", "--quick")
        push = bench.push(new, "new", "--quick")
        bench.push(new, "new")

        install = _install(bench, new, rounds)
        bench.check_equals(new)
        update = _patch(bench, old, patch, rounds)
        bench.check_equals(new)
        smallest = _traffic(bench, _update(bench, "--smallest"))
        bench.check_equals(new)
        return Pair(folder.name, sizes, push, hdiffz, install, update, smallest)


def _best(pair: Pair) -> int:
    return min(pair.sizes[peer] for peer in PEERS if peer in pair.sizes)


def _wall(cost: Cost | None) -> float | None:
    return cost.wall if cost else None


def _size_row(pair: Pair) -> list[str]:
    peer_sizes = [megabytes(pair.sizes.get(peer)) for peer in PEERS]
    size = pair.update.size
    return [pair.name, megabytes(size), ratio(size, _best(pair), 1.05), *peer_sizes]


def _smallest_row(pair: Pair) -> list[str]:
    run, target = pair.smallest, SMALLEST_TARGETS.get(pair.name, 1.05)
    if pair.name in SMALLEST_MEGABYTES:
        target = min(target, SMALLEST_MEGABYTES[pair.name] * 1e6 / _best(pair))
    return [
        pair.name, megabytes(run.size), ratio(run.size, _best(pair), target), f"{target:.2f}",
        megabytes(pair.update.size - run.size), seconds(run.cost.wall), memory(run.cost.memory, 64),
    ]


def _time_row(pair: Pair) -> list[str]:
    ours, theirs = pair.update.cost, _wall(pair.update.peer)
    return [
        pair.name, seconds(ours.wall), seconds(theirs), ratio(ours.wall, theirs, 1),
        memory(ours.memory, 64), str(pair.update.requests),
    ]


def _install_row(pair: Pair) -> list[str]:
    run, zipped = pair.install, pair.sizes["zip"]
    return [
        pair.name, megabytes(run.size), megabytes(zipped), ratio(run.size, zipped, 1),
        seconds(run.cost.wall), seconds(_wall(run.peer)),
        ratio(run.cost.wall, _wall(run.peer), 1.25), memory(run.cost.memory, 64), str(run.requests),
    ]


def _push_row(pair: Pair) -> list[str]:
    theirs = pair.hdiffz.cpu if pair.hdiffz else None
    target = 1.25 if pair.name.startswith("unity") else 0.6
    return [
        pair.name, seconds(pair.push.cpu), seconds(theirs), ratio(pair.push.cpu, theirs, target),
        f"{target:.2f}", memory(pair.push.memory, 1024),
    ]


TABLES = [
    ("Bytes for an update, MB", ["Outrider", "× best (≤ 1.05)", *PEERS], _size_row),
    ("`update --smallest`",
     ["MB", "× best", "Target", "MB saved", "Wall s", "MiB (≤ 64)"], _smallest_row),
    ("Time for an update",
     ["Wall s", "hpatchz", "× (≤ 1)", "MiB (≤ 64)", "Requests"], _time_row),
    ("A first install",
     ["MB", "zip -9", "× (≤ 1)", "Wall s", "curl, tar", "× (≤ 1.25)", "MiB (≤ 64)", "Requests"],
     _install_row),
    ("`push --quick`", ["CPU s", "hdiffz", "×", "Target", "MiB (≤ 1024)"], _push_row),
]


def report(pairs: list[Pair]) -> str:
    return "\n".join(
        table(title, ["Pair", *head], [row(pair) for pair in pairs]) for title, head, row in TABLES
    )
