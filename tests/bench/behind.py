"""Updates of players who are many releases behind, and what the pushes for them cost."""

from __future__ import annotations

import random
import re
import shutil
import sys
from pathlib import Path

from bench import corpus, peers
from bench.measure import Cost
from bench.rig import Rig, add_starter, rig
from bench.table import judged, megabytes, memory, ratio, seconds, table

SERIES = [
    "1.0.35874-20220512094007.commit-bfb5052", "1.0.40531-20220621125654.commit-472137e",
    "1.0.41205-20220623213209.commit-67ba18f", "1.0.49884-20220818143841.commit-421e39d",
    "1.0.56455-20221006153048.commit-dedb6d1", "1.0.56758-20221010052915.commit-ecdab7d",
    "1.0.58950-20221020083212.commit-791787b", corpus.UNITY_OCT27, corpus.UNITY_OCT31,
]
NIGHTLIES = 100
SHOWN = (1, 4, 8, 9, 20, 50, 100)
PUSH_HEAD = ["", "CPU s", "Cores busy", "MiB (≤ 1024)", "Repository grows, MB"]


def _repository_size(bench: Rig) -> int:
    return sum(path.stat().st_size for path in bench.studio.repo.rglob("*.bin"))


def _push(bench: Rig, build: Path, version: str, *arguments: str) -> tuple[Cost, int]:
    before = _repository_size(bench)
    return bench.push(build, version, *arguments), _repository_size(bench) - before


def _push_row(name: str, pushes: list[tuple[Cost, int]]) -> list[str]:
    cpu, wall = sum(cost.cpu for cost, _ in pushes), sum(cost.wall for cost, _ in pushes)
    return [
        name, seconds(cpu / len(pushes)), f"{cpu / wall:.1f}",
        memory(max(cost.memory for cost, _ in pushes), 1024),
        megabytes(sum(grown for _, grown in pushes) / len(pushes)),
    ]


def _best_direct_patch(scratch: Path, old: Path, new: Path) -> int:
    """As a push makes it from the live release, for which it does not hurry. No request counts."""
    with rig(scratch) as bench:
        bench.push(old, "old", "--quick")
        bench.push(new, "new", "--quick")
        (channel,) = bench.studio.sign("status")["channels"]
        (update,) = channel["release"]["updates"]
        return int(update["bytes"])


def _update_from(bench: Rig, version: str, build: Path) -> tuple[int, int, Cost]:
    """Bytes, steps and cost."""
    bench.install("--version", version)
    for log in bench.work.rglob("outrider.log"):
        log.unlink()
    cost = bench.cli("update")
    bench.check_equals(build)
    logs = "".join(log.read_text() for log in bench.work.rglob("outrider.log"))
    chain = re.search(r"patching in (\d+) steps", logs)
    return bench.nginx.bytes_sent(), int(chain[1]) if chain else 1, cost


def series(folder: Path, scratch: Path) -> str:
    """Only the last two pushes make patches, as the others' would not be measured."""
    with rig(scratch) as bench:
        builds = [bench.build(corpus.npm(folder / ".cache", f"@dcl/unity-renderer@{version}"),
                              f"build-{number}") for number, version in enumerate(SERIES)]
        for number, build in enumerate(builds[:-1]):
            bench.push(build, str(number), "--patches", "1" if build == builds[-2] else "0")
        last = len(builds) - 1
        full = _push(bench, builds[last], str(last))
        again = _push(bench, builds[last], str(last))
        rows = []
        for behind in range(1, last + 1):
            size, _, cost = _update_from(bench, str(last - behind), builds[last])
            patch = _best_direct_patch(scratch, builds[last - behind], builds[last])
            rows.append([str(behind), megabytes(size), megabytes(patch), ratio(size, patch, 1.15),
                         memory(cost.memory, 64), str(len(bench.nginx.requests()))])
        pushes = [_push_row("a full push, with eight releases before it", [full]),
                  _push_row("the same again", [again])]
        against = "–"
        if peers.has_hdiffpatch():
            theirs = peers.hdiffz(builds[-2], builds[-1], bench.work / "hdiff.patch")
            against = ratio(full[0].cpu, theirs.cpu, 6)
    head = ["Releases behind", "MB", "Direct patch", "× (≤ 1.15)", "MiB (≤ 64)", "Requests"]
    return "\n".join([
        table("From the last eight Unity releases", head, rows),
        table("Their last push", [*PUSH_HEAD, "× hdiffz (≤ 6)"],
              [[*pushes[0], against], [*pushes[1], "–"]]),
    ])


class _NightlyGame:
    """11.5 MB of scripts, tables and art. Each night a few of each get small edits."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._random = random.Random(15)
        self._words = [self._random.randbytes(self._random.randint(1, 5)).hex().encode()
                       for _ in range(4000)]
        folder.mkdir()
        add_starter(folder)
        (folder / "game.code").write_bytes(self._text(3_000_000))
        (folder / "art.pak").write_bytes(self._random.randbytes(4_500_000))
        for number in range(40):
            (folder / f"level-{number:02}.dat").write_bytes(self._text(100_000))

    def _text(self, size: int) -> bytes:
        weights = [1 / (rank + 1) for rank in range(len(self._words))]
        return b" ".join(self._random.choices(self._words, weights, k=size // 4))[:size]

    def _edit(self, name: str, new: bytes) -> None:
        data = (self.folder / name).read_bytes()
        at = self._random.randrange(len(data))
        (self.folder / name).write_bytes(data[:at] + new + data[at + len(new) // 2:])

    def work_a_day(self) -> None:
        for _ in range(3):
            self._edit("game.code", self._text(800))
        for number in self._random.sample(range(40), 2):
            self._edit(f"level-{number:02}.dat", self._text(800))
        self._edit("art.pak", self._random.randbytes(2500))


def nightlies(scratch: Path) -> str:
    with rig(scratch) as bench:
        game, pushes = _NightlyGame(bench.work / "build"), []
        for night in range(NIGHTLIES + 1):
            game.work_a_day()
            pushes.append(_push(bench, game.folder, str(night)))
            shutil.copytree(game.folder, bench.work / f"night-{night}")
        print("measuring the updates from each nightly", file=sys.stderr)
        updates = {behind: _update_from(bench, str(NIGHTLIES - behind), game.folder)
                   for behind in range(1, NIGHTLIES + 1)}
        direct = {behind: _best_direct_patch(scratch, bench.work / f"night-{NIGHTLIES - behind}",
                                             game.folder) for behind in updates}

    def row(name: str, behind: int) -> list[str]:
        size, steps, cost = updates[behind]
        return [name, f"{size / 1e3:.1f}", f"{direct[behind] / 1e3:.1f}",
                ratio(size, direct[behind], 3), judged(str(steps), steps <= 8),
                memory(cost.memory, 64)]

    worst = max(updates, key=lambda behind: updates[behind][0] / direct[behind])
    longest = max(updates, key=lambda behind: updates[behind][1])
    rows = [row(str(behind), behind) for behind in SHOWN]
    rows += [row(f"{worst}, the worst of all", worst), row(f"{longest}, the most steps", longest)]
    head = ["Nightlies behind", "kB", "Direct patch", "× (≤ 3)", "Steps (≤ 8)", "MiB (≤ 64)"]
    return "\n".join([
        table(f"From any of {NIGHTLIES} nightlies", head, rows),
        table("Their pushes, on average", PUSH_HEAD, [
            _push_row(f"nights {first} to {first + 23}", pushes[first:first + 24])
            for first in (17, 47, 77)
        ]),
    ])
