"""Debian's source packages, from the mirrors that apt already uses. Needs no root."""

from __future__ import annotations

import functools
import re
import subprocess
import threading
from dataclasses import dataclass
from pathlib import Path

from sdk.stage import HOME, Job, SdkError, record_license, write

_APT = HOME / "apt"
_APT_OPTIONS = [
    f"-oDir::Etc::SourceList={_APT}/sources.list",
    f"-oDir::Etc::SourceParts={_APT}/none",
    f"-oDir::State::Lists={_APT}/lists",
    f"-oDir::Cache={_APT}/cache",
    "-oAcquire::Retries=3",
]
_apt_lock = threading.Lock()


@dataclass
class Source:
    name: str
    version: str
    folder: Path

    @property
    def upstream_version(self) -> str:
        return re.split(r"[+-]", self.version)[0]

    def record_license(self, *dlls: str) -> None:
        patterns = ["COPYING*", "LICENSE*", "debian/copyright"]
        texts = [text for pattern in patterns for text in self.folder.glob(pattern)]
        origin = f"Built from Debian's source package {self.name} {self.version}."
        record_license(self.name, origin, [text for text in texts if text.is_file()], dlls)


def installed_version(source: str) -> str:
    """Of this machine's own build of it, so that a security update there rebuilds ours too."""
    return _installed_versions().get(source, "")


@functools.cache
def _installed_versions() -> dict[str, str]:
    listing = subprocess.check_output(
        ["dpkg-query", "--show", "--showformat=${source:Package} ${source:Version}\n"], text=True
    )
    return dict(line.split(" ", 1) for line in listing.splitlines())


@functools.cache
def _update_lists() -> None:
    targets = subprocess.check_output(
        ["apt-get", "indextargets", "--no-release-info", "--format", "$(REPO_URI) $(RELEASE)",
         "Created-By: Packages", "Component: main"],
        text=True,
    )
    suites = {line for line in targets.splitlines() if re.search(r" bookworm(-security)?$", line)}
    if not suites:
        raise SdkError("The Windows SDK is built from Debian 12's sources, which apt does not list")
    # apt takes a version from the first suite that lists it, and a point release keeps it longest.
    ordered = sorted(suites, key=lambda suite: suite.endswith("-security"))
    write(_APT / "sources.list", "".join(f"deb-src {suite} main\n" for suite in ordered))
    for folder in ("none", "lists/partial", "cache/archives/partial"):
        (_APT / folder).mkdir(parents=True, exist_ok=True)
    Job("apt", _APT, HOME / "logs/apt.log").run("apt-get", *_APT_OPTIONS, "update")


def _download(job: Job, name: str, *options: str) -> None:
    with _apt_lock:
        _update_lists()
        job.run("apt-get", *_APT_OPTIONS, "source", "--download-only", *options, name)


def unpack(job: Job, name: str) -> Source:
    """The newest version, with Debian's patches applied."""
    _download(job, name, "--dsc-only")
    description = next(job.folder.glob("*.dsc"))
    source = Source(name, description.stem.split("_")[1], job.folder / "source")
    try:
        _download(job, name)
    except SdkError:
        # A mirror may lack the patches. Only a version with no stable update can do without.
        if "deb12u" in source.version:
            raise
        print(f"Windows SDK: the mirror has no patches for {name}; Debian 12 never updated it")
        _download(job, name, "--tar-only")
        source.folder.mkdir()
        tarball = next(job.folder.glob("*.orig.tar.[bgx]z*"))
        job.run("tar", "-xf", tarball, "--strip-components=1", cwd=source.folder)
    else:
        job.run("dpkg-source", "--no-copy", "--extract", description, source.folder)
    return source
