"""Real file systems for a test: small, odd, or about to lose power. They need root."""

from __future__ import annotations

import contextlib
import ctypes
import functools
import os
import shutil
import subprocess
import warnings
from collections.abc import Iterator
from pathlib import Path

import pytest

CLONE_NEWNS = 0x20000


def _tool(*command: object) -> None:
    """A machine that cannot mount skips the test, with a warning so that nobody misses it."""
    path = os.environ["PATH"] + ":/usr/sbin:/sbin"
    try:
        subprocess.run(
            list(map(str, command)), check=True, capture_output=True, text=True, env={"PATH": path}
        )
    except (OSError, subprocess.CalledProcessError) as error:
        reason = f"NOT TESTED, as {command[0]} fails here: {getattr(error, 'stderr', error)}"
        warnings.warn(reason, stacklevel=2)
        pytest.skip(reason)


@functools.cache
def _make_mounts_private() -> None:
    """They then go with this process, however it ends."""
    if ctypes.CDLL(None).unshare(CLONE_NEWNS) == 0:
        _tool("mount", "--make-rprivate", "/")


@contextlib.contextmanager
def _mounted(place: Path, *arguments: object, proven: bool = False) -> Iterator[Path]:
    _make_mounts_private()
    place.mkdir(parents=True, exist_ok=True)
    if proven:
        subprocess.run(["mount", *map(str, arguments), place], check=True)
    else:
        _tool("mount", *arguments, place)
    try:
        yield place
    finally:
        if subprocess.run(["umount", place], capture_output=True).returncode:
            subprocess.run(["umount", "--lazy", place], check=True)


def tmpfs(place: Path, size: int) -> contextlib.AbstractContextManager[Path]:
    return _mounted(place, "-t", "tmpfs", "-o", f"size={size}", "tmpfs")


def fill(folder: Path, leave: int = 0) -> Path:
    """Takes all of a volume's space but `leave` bytes, and gives the file that has it."""
    filler = folder / "filler"
    filler.unlink(missing_ok=True)
    filler.write_bytes(bytes(shutil.disk_usage(folder).free - leave))
    return filler


def flush(volume: Path) -> None:
    subprocess.run(["sync", "--file-system", volume], check=True)


def _blank_image(image: Path, megabytes: int) -> None:
    with image.open("wb") as file:
        file.truncate(megabytes << 20)


def exfat(place: Path, image: Path) -> contextlib.AbstractContextManager[Path]:
    """It ignores case, has no links or modes, and its times are coarse."""
    _blank_image(image, 16)
    _tool("mkfs.exfat", image)
    return _mounted(place, "-t", "exfat-fuse", "-o", "loop", image)


def ext4(place: Path, image: Path) -> contextlib.AbstractContextManager[Path]:
    """Writes only what it is made to, so a copy of the image is what a power cut would leave."""
    _blank_image(image, 4)
    _tool("mkfs.ext4", "-q", "-b", 1024, "-J", "size=1", "-E", "lazy_itable_init=0", image)
    return _mounted(place, "-o", "loop,commit=300,noauto_da_alloc", image)


def remounted(place: Path, image: Path) -> contextlib.AbstractContextManager[Path]:
    """A copy of an ext4 image, as the next boot finds it. It is a failure if it does not mount."""
    return _mounted(place, "-t", "ext4", "-o", "loop", image, proven=True)
