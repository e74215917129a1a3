"""The Windows build (packaging/windows/build) under Wine, in a prefix of its own."""

from __future__ import annotations

import contextlib
import os
import shutil
import struct
import subprocess
from collections.abc import Iterator
from pathlib import Path

from support import CHECKOUT
from support.conda import CACHE
from support.machine import wait_until
from support.programs import Programs
from support.trees import Exe, Tree, assert_tree, whole

WINDOWS_BUILD = CHECKOUT / "build-windows"
PROBE = WINDOWS_BUILD / "tests/support/win32/probe.exe"
_SDK = CACHE / "windows"
_CONNECTIONS = r"HKCU\Software\Microsoft\Windows\CurrentVersion\Internet Settings\Connections"


def windows_path(path: Path) -> str:
    return "Z:" + str(path).replace("/", "\\")


def probe_game(version: str, files: Tree | None = None) -> Tree:
    """A build whose game.exe is the probe, with the version after its last byte."""
    return {"game.exe": PROBE.read_bytes() + version.encode(), **(files or {})}


def assert_windows_tree(actual: Path, expected: Tree | Path) -> None:
    """Without exec bits, which Wine makes up from a file's name."""

    def plain(tree: Tree) -> Tree:
        return {name: it.data if isinstance(it, Exe) else it for name, it in tree.items()}

    assert_tree(plain(whole(actual)), plain(whole(expected)))


class Wine:
    """One Windows machine. Tests share it, and keep apart through their XDG folders."""

    def __init__(self, prefix: Path, display: str) -> None:
        self.prefix = prefix
        self.display = display
        self.env = {
            "DISPLAY": display,
            "LANG": "C.UTF-8",  # in the C locale Wine could not name a Cyrillic file
            # Wine looks for its server here, so each machine's own folders would start another.
            "TMPDIR": str(prefix.parent),
            "XDG_RUNTIME_DIR": str(prefix.parent),
            "WINEPREFIX": str(prefix),
            "WINEDEBUG": "-all",
            "DBUS_SYSTEM_BUS_ADDRESS": "disabled:",
            "WINEDLLOVERRIDES": "mscoree,mshtml,winemenubuilder.exe=",
        }

    def call(self, *command: str, check: bool = True) -> None:
        """Wine's services inherit the streams and outlive the command, so they get no pipes."""
        env = {"PATH": os.environ["PATH"], "HOME": str(self.prefix.parent), **self.env}
        subprocess.run(
            command, env=env, check=check, start_new_session=True, timeout=600,
            stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL,
        )

    def set_registry(self, key: str, name: str, kind: str, value: str) -> None:
        self.call("wine", "reg.exe", "add", key, "/v", name, "/t", kind, "/d", value, "/f")

    def set_proxy(self, address: str = "", script: str = "") -> None:
        """Also turns "detect automatically" off, which would ask the network for a script."""
        version, flags, exceptions = 0x46, 1 | 2 * bool(address) | 4 * bool(script), ""
        value = struct.pack("<3I", version, 0, flags)
        for text in (address, exceptions, script):
            value += struct.pack("<I", len(text)) + text.encode()
        value += bytes(32)
        self.set_registry(_CONNECTIONS, "DefaultConnectionSettings", "REG_BINARY", value.hex())

    def in_russian(self) -> dict[str, str]:
        """Variables that make Windows' own language Russian. Wine goes by the locale's name."""
        locales = self.prefix / "locales"
        if not locales.exists():
            locales.mkdir()
            (locales / "ru_RU.UTF-8").symlink_to("/usr/lib/locale/C.utf8")
        return {"LOCPATH": str(locales), "LANG": "ru_RU.UTF-8"}

    def start_task_scheduler(self) -> None:
        """Restarts Wine: the scheduler needs the RPC service, which fails in a first boot."""
        for option in ("--kill", "--wait", "--persistent"):
            self.call("wineserver", option, check=False)
        self.call("wine", "net.exe", "start", "RpcSs", check=False)

    def user_folder(self) -> Path:
        users = (self.prefix / "drive_c/users").iterdir()
        return next(folder for folder in users if folder.name != "Public")

    def built(self) -> WinePrograms:
        """The programs in the build folder, which find their DLLs in the SDK."""
        folders = [_SDK / "sdk/bin", _SDK / "prebuilt/Library/bin"]
        env = {"WINEPATH": ";".join(map(windows_path, folders))}
        return WinePrograms(Programs.built(WINDOWS_BUILD, ".exe").paths, self.env | env)

    def installed(self, folder: Path) -> WinePrograms:
        """The programs of an unpacked archive, with nothing but what it holds."""
        return WinePrograms(Programs.installed(folder, ".exe").paths, self.env)


def xdotool(wine: Wine, *words: object) -> str:
    command = ["xdotool", *map(str, words)]
    env = {"DISPLAY": wine.display, "LANG": "C.UTF-8"}
    return subprocess.run(command, env=env, capture_output=True, text=True).stdout.strip()


def wait_for_window(wine: Wine, title: str) -> str:
    return wait_until(lambda: xdotool(wine, "search", "--onlyvisible", "--name", title), title, 180)


def scheduled_tasks(wine: Wine, game: str) -> list[str]:
    """The XML of the game's tasks in Task Scheduler."""
    tasks = wine.prefix.glob(f"drive_c/windows/system32/[Tt]asks/outrider-{game}-update-*")
    return [task.read_text() for task in tasks]


class WinePrograms(Programs):
    # Wine's server kills a program that has exited, if its Unix process outlasts that by a second.
    kills_slow_exits = True

    def __init__(self, paths: dict[str, Path], env: dict[str, str]) -> None:
        super().__init__(paths)
        self._env = env

    def command(self, program: str | Path) -> list[str]:
        return ["wine", *super().command(program)]

    def argument(self, value: object) -> str:
        is_path = isinstance(value, Path) and value.is_absolute()
        return windows_path(Path(str(value))) if is_path else str(value)

    def environment(self) -> dict[str, str]:
        return self._env


@contextlib.contextmanager
def running_wine(folder: Path, display: str) -> Iterator[Wine]:
    wine = Wine(folder / "prefix", display)
    wine.prefix.mkdir(parents=True)
    wine.call("wineserver", "--persistent")
    try:
        wine.call("wine", "wineboot.exe", "--init")
        wine.call("wine", "winecfg.exe", "-v", "win10")
        wine.set_registry(r"HKCU\Software\Wine\WineDbg", "ShowCrashDialog", "REG_DWORD", "0")
        wine.set_proxy()
        yield wine
    finally:
        # Ends this prefix's processes, and no others.
        wine.call("wineserver", "--kill", check=False)
        wine.call("wineserver", "--wait", check=False)
        shutil.rmtree(wine.prefix, ignore_errors=True)
