"""Other patchers and packers on a pair of folders."""

from __future__ import annotations

import filecmp
import json
import shutil
import subprocess
import tempfile
from collections.abc import Callable
from pathlib import Path

from bench.measure import Cost, measure, shell

PER_FILE: dict[str, Callable[[Path, Path, Path], list[object]]] = {
    "bsdiff": lambda old, new, out: ["bsdiff", old, new, out],
    "xdelta3": lambda old, new, out: [
        "xdelta3", "-f", "-e", "-9", "-B", max(old.stat().st_size, 1 << 20), "-s", old, new, out
    ],
    "zstd": lambda old, new, out: [
        "zstd", "-qf", "-9", "--long=30", f"--patch-from={old}", new, "-o", out
    ],
}


def has_hdiffpatch() -> bool:
    return bool(shutil.which("hdiffz") and shutil.which("hpatchz"))


def hdiffz(old: Path, new: Path, patch: Path) -> Cost:
    options = "-m-6 -block-0 -cache -c-lzma2-9-16m -p-2 -d -f".split()
    return measure(["hdiffz", *options, f"{old}/", f"{new}/", patch])


def hpatchz(old: Path, patch: Path, out: Path) -> Cost:
    return shell('hpatchz "$1/" "$2" "$3/"; sync -f "$3"', old, patch, out)


def pack_tar(build: Path, archive: Path) -> None:
    subprocess.run(["tar", "--zstd", "-cf", archive, "-C", build, "."], check=True)


def curl_tar(url: str, out: Path) -> Cost:
    script = 'mkdir "$2"; curl -sf --noproxy "*" "$1" | tar --zstd -x -C "$2"; sync -f "$2"'
    return shell(script, url, out)


def _per_file_size(tool: str, old: Path, new: Path, scratch: Path) -> int:
    """Files are paired by path; one with no partner is diffed against a single byte."""
    nothing, patch, total = scratch / "nothing", scratch / "patch", 0
    nothing.write_bytes(b"\0")
    for path in sorted(new.rglob("*")):
        before = old / path.relative_to(new)
        if not before.is_file() or not before.stat().st_size:
            before = nothing
        if path.is_file() and path.stat().st_size and not filecmp.cmp(before, path, False):
            measure(PER_FILE[tool](before, path, patch))
            total += patch.stat().st_size
    return total


def _zip_size(new: Path, scratch: Path) -> int:
    subprocess.run(["zip", "-9", "-qr", scratch / "new.zip", "."], cwd=new, check=True)
    return (scratch / "new.zip").stat().st_size


def _seven_zip_size(new: Path, scratch: Path) -> int:
    subprocess.run(["7z", "a", "-mx=9", scratch / "new.7z", "."], cwd=new, check=True,
                   stdout=subprocess.DEVNULL)
    return (scratch / "new.7z").stat().st_size


def _size(pair: Path, tool: str) -> int:
    """It never varies and takes long to find, so it is kept beside the pair."""
    kept = pair / "peer-sizes.json"
    found: dict[str, int] = json.loads(kept.read_text()) if kept.exists() else {}
    if tool not in found:
        with tempfile.TemporaryDirectory() as scratch:
            found[tool] = (
                _per_file_size(tool, pair / "old", pair / "new", Path(scratch))
                if tool in PER_FILE
                else {"zip": _zip_size, "7z": _seven_zip_size}[tool](pair / "new", Path(scratch))
            )
        kept.write_text(json.dumps(found))
    return found[tool]


def sizes(pair: Path) -> dict[str, int]:
    return {tool: _size(pair, tool) for tool in ("zip", *PER_FILE)}


def seven_zip_size(pair: Path) -> int:
    return _size(pair, "7z")
