"""Programs that Debian lacks, from conda-forge. Each is installed once, outside the checkout."""

from __future__ import annotations

import fcntl
import os
import subprocess
from pathlib import Path

CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "outrider-dev"


def installed(name: str, package: str, *options: str) -> Path:
    """The prefix that holds `package`. The options are micromamba's."""
    prefix = CACHE / name
    stamp = CACHE / f"{name}.installed"
    CACHE.mkdir(parents=True, exist_ok=True)
    with open(CACHE / f"{name}.lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        if not (prefix.is_dir() and stamp.exists() and stamp.read_text() == package):
            command = ["micromamba", "create", "-q", "-y", "-p", str(prefix), *options]
            subprocess.run([*command, "-c", "conda-forge", package], check=True)
            stamp.write_text(package)
    return prefix
