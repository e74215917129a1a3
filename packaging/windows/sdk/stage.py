"""Where the SDK lives, and one cached step in making it."""

from __future__ import annotations

import hashlib
import inspect
import os
import shutil
import subprocess
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

HOME = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "outrider-dev/windows"
PREFIX = HOME / "sdk"
PREBUILT = HOME / "prebuilt/Library"
# A folder for each library: its licence texts, and ORIGIN.txt. DLLS names the files that it owns.
LICENSES = PREFIX / "licenses"
JOBS = len(os.sched_getaffinity(0))


class SdkError(Exception):
    """One message for the developer; no traceback is of use."""


@dataclass
class Job:
    """A stage at work: an empty folder, and a log."""

    name: str
    folder: Path
    log: Path

    def run(self, *command: object, cwd: Path | None = None, env: Mapping[str, str] = {}) -> None:
        words = [str(word) for word in command]
        if not shutil.which(words[0]):
            raise SdkError(f"{words[0]} is not installed; docs/windows.md lists what is needed")
        with open(self.log, "a") as log:
            print("$", *words, file=log, flush=True)
            code = subprocess.call(
                words, cwd=cwd or self.folder, env={**os.environ, **env},
                stdin=subprocess.DEVNULL, stdout=log, stderr=log,
            )
        if code != 0:
            tail = "\n".join(self.log.read_text(errors="replace").splitlines()[-20:])
            raise SdkError(f"{self.name}: {words[0]} failed. The end of {self.log}:\n{tail}")


@dataclass
class Stage:
    """Made again when the text of `recipe` changes, or anything that `inputs` gives."""

    name: str
    recipe: Callable[[Job], None]
    needs: Sequence[str] = ()
    inputs: Callable[[], object] = str

    @property
    def _stamp(self) -> Path:
        return PREFIX / "stamps" / self.name

    def _key(self) -> str:
        text = repr((str(HOME), inspect.getsource(self.recipe), self.inputs()))
        return hashlib.sha256(text.encode()).hexdigest()

    def is_current(self) -> bool:
        return self._stamp.exists() and self._stamp.read_text() == self._key()

    def make(self) -> None:
        job = Job(self.name, HOME / "work" / self.name, HOME / "logs" / f"{self.name}.log")
        key = self._key()
        self._stamp.unlink(missing_ok=True)
        shutil.rmtree(job.folder, ignore_errors=True)
        job.folder.mkdir(parents=True)
        write(job.log, "")
        self.recipe(job)
        write(self._stamp, key)
        shutil.rmtree(job.folder)


def write(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


def write_pkg_config(
    name: str, version: str, cflags: str = "", libs: str = "", requires: str = "", head: str = ""
) -> None:
    write(
        PREFIX / "lib/pkgconfig" / f"{name}.pc",
        f"{head}\nName: {name}\nDescription: {name}\nVersion: {version}\n"
        f"Requires: {requires}\nCflags: {cflags}\nLibs: {libs}\n",
    )


def record_license(name: str, origin: str, texts: Sequence[Path], dlls: Sequence[str]) -> None:
    """A library with no DLLs is linked into the programs."""
    folder = LICENSES / name
    shutil.rmtree(folder, ignore_errors=True)
    write(folder / "ORIGIN.txt", origin + "\n")
    write(folder / "DLLS", "\n".join(dlls).lower())
    for text in texts:
        shutil.copyfile(text, folder / text.name)
