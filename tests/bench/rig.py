"""A studio, its nginx and a player in a scratch folder, with every command measured."""

from __future__ import annotations

import contextlib
import os
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

from bench.measure import Cost, measure, settled
from support import BUILD
from support.actors import Player, Studio
from support.machine import Machine
from support.nginx import Nginx
from support.programs import Programs
from support.relay import Link, Relay

STARTER = "start.sh"


class Rig:
    def __init__(self, work: Path, machine: Machine, nginx: Nginx, relay: Relay,
                 url: str) -> None:
        self.work = work
        self.nginx = nginx
        self.relay = relay
        self.studio = Studio(machine, work / "repo")
        self.studio.init(url)
        self.dir = work / "game"
        self._machine = machine
        self._channel = "stable"
        self._code: str | None = None

    def make_private(self) -> None:
        """From now on it pushes to a private channel, and installs from it."""
        self._channel = "qa"
        self._code = self.studio.sign("private create", "--channel", self._channel)["code"]

    def _run(self, program: str, *arguments: object) -> Cost:
        command = [*self._machine.programs.command(program), *arguments]
        env = {key: value for key, value in self._machine.env.items() if key != "G_SLICE"}
        return measure(command, env)

    def build(self, source: Path, name: str) -> Path:
        """The source's files, linked, and a script to start, as a release needs an executable."""
        build = self.work / name
        shutil.copytree(source, build, copy_function=_link_or_copy)
        add_starter(build)
        return build

    def push(self, build: Path, version: str, *arguments: str) -> Cost:
        return self._run(
            "outrider-publish", "push", self.studio.repo, build, "--keys", self.studio.keys,
            "--channel", self._channel, "--version", version, "--exec", STARTER, *arguments,
        )

    def cli(self, *arguments: object) -> Cost:
        """Afterwards `nginx` and `relay` tell of this command's requests alone."""
        self.nginx.forget()
        words = ["--profile", self.studio.profile, "--dir", self.dir, *arguments]

        def run() -> Cost:
            self.relay.forget()
            return self._run("outrider-cli", *words)

        return settled(run)

    def forget_link(self) -> None:
        """Removes the launcher's cache, and with it what earlier commands measured of the link."""
        shutil.rmtree(self._machine.env["XDG_CACHE_HOME"], ignore_errors=True)

    def install(self, *arguments: object) -> Cost:
        shutil.rmtree(self.dir, ignore_errors=True)
        if self._code:
            player = Player(self._machine, self.studio.profile, self.dir)
            player.run("channel", "--code-stdin", stdin=self._code)
        return self.cli("update", *arguments)

    def check_equals(self, build: Path) -> None:
        subprocess.run(["diff", "-rq", "-x", ".outrider", build, self.dir], check=True)


def add_starter(build: Path) -> None:
    (build / STARTER).write_text("#!/bin/sh\n")
    (build / STARTER).chmod(0o755)


def _link_or_copy(source: str, target: str) -> None:
    try:
        os.link(source, target)
    except OSError:
        shutil.copy2(source, target)


@contextlib.contextmanager
def rig(scratch: Path, link: Link | None = None) -> Iterator[Rig]:
    """With a link, the player reaches nginx through the relay."""
    with tempfile.TemporaryDirectory(dir=scratch) as folder:
        work = Path(folder)
        machine = Machine(Programs.built(BUILD), work / "home")
        with Nginx(work / "repo", work / "nginx") as nginx, contextlib.closing(machine):
            with Relay(nginx.port, link or Link()) as relay:
                yield Rig(work, machine, nginx, relay, relay.url if link else nginx.url)
