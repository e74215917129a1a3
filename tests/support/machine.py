"""One user's computer: a home folder of its own, a clean environment, and the programs it runs."""

from __future__ import annotations

import contextlib
import json
import os
import select
import signal
import subprocess
import tempfile
import time
import warnings
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any, TypeVar

from support.programs import Programs

T = TypeVar("T")
PATIENCE = 180.0  # seconds; only a hang reaches it, even on a loaded machine under a sanitizer
KNOWN_LEAKS = Path(__file__).with_name("leaks.txt")
SANITIZER_SIGNS = ("runtime error:", "ERROR: AddressSanitizer", "ERROR: LeakSanitizer")


def wait_until(condition: Callable[[], T | None], what: str, timeout: float = 60) -> T:
    """Gives the condition's first true value. It may read files that a program is still making or
    moving: one that is not there means "not yet"."""
    deadline = time.monotonic() + timeout
    while True:
        with contextlib.suppress(FileNotFoundError):
            if value := condition():
                return value
        if time.monotonic() > deadline:
            raise TimeoutError(f"still waiting for {what}")
        time.sleep(0.01)


@dataclass
class Result:
    """A finished program. With --json, result["key"] reads its last line."""

    command: list[str]
    code: int
    stdout: str
    stderr: str

    @property
    def lines(self) -> list[dict[str, Any]]:
        return [json.loads(line) for line in self.stdout.split("\n") if line]

    @property
    def last(self) -> dict[str, Any]:
        return self.lines[-1]

    @property
    def notices(self) -> dict[str, str]:
        """Each notice's message by its code."""
        return {line["code"]: line["message"] for line in self.lines if line["type"] == "notice"}

    def __getitem__(self, key: str) -> Any:
        return self.last[key]

    def __str__(self) -> str:
        return f"{' '.join(self.command)}\nexit {self.code}\n{self.stdout}{self.stderr}"


class Running:
    """A program in a process group of its own. Its output goes to files, so it never blocks."""

    def __init__(
        self, command: list[str], env: dict[str, str], cwd: Path, stdin: str | None,
        may_lose_code: bool,
    ) -> None:
        self.command = command
        self._may_lose_code = may_lose_code
        self._out = tempfile.TemporaryFile()
        self._err = tempfile.TemporaryFile()
        with tempfile.TemporaryFile() as source:
            source.write((stdin or "").encode())
            source.seek(0)
            self.process = subprocess.Popen(
                command, env=env, cwd=cwd, stdin=source, stdout=self._out, stderr=self._err,
                start_new_session=True,
            )

    @staticmethod
    def _text(file: IO[bytes]) -> str:
        return os.pread(file.fileno(), os.fstat(file.fileno()).st_size, 0).decode(errors="replace")

    @property
    def stdout(self) -> str:
        return self._text(self._out)

    @property
    def stderr(self) -> str:
        return self._text(self._err)

    def send(self, number: int) -> None:
        self.process.send_signal(number)

    def wait(self, expect: int | None = 0, timeout: float = PATIENCE) -> Result:
        """Checks the exit code, unless `expect` is None. A signal gives its negative number."""
        result = Result(self.command, self._exit_code(timeout), self.stdout, self.stderr)
        is_lost = self._may_lose_code and result.code == -signal.SIGKILL
        if is_lost and expect not in (None, result.code):
            warnings.warn(f"its exit code was lost, so only its effects count: {result}")
            expect = None
        assert not any(sign in result.stderr for sign in SANITIZER_SIGNS), str(result)
        assert expect is None or result.code == expect, f"expected exit {expect}: {result}"
        return result

    def _exit_code(self, timeout: float) -> int:
        # Popen.wait polls when it has a timeout, which would blur the benchmark's clock.
        if self.process.returncode is None:
            with open(os.pidfd_open(self.process.pid), "rb") as ended:
                if not select.select([ended], [], [], timeout)[0]:
                    raise TimeoutError(f"{self.command} still runs:\n{self.stdout}{self.stderr}")
        return self.process.wait()

    def has_processes(self) -> bool:
        self.process.poll()
        try:
            os.killpg(self.process.pid, 0)
        except ProcessLookupError:
            return False
        return True

    def kill(self) -> None:
        """Kills the program and whatever it started."""
        with contextlib.suppress(ProcessLookupError):
            os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait()

    def close(self) -> None:
        self.kill()
        self._out.close()
        self._err.close()


class Machine:
    def __init__(self, programs: Programs, home: Path) -> None:
        self.programs = programs
        self.home = home
        self._started: list[Running] = []
        self._reports = home / ".sanitizer"
        for folder in (self._reports, home / ".run", home / ".tmp"):
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        self.env = {
            "PATH": os.environ["PATH"],
            "HOME": str(home),
            "TMPDIR": str(home / ".tmp"),
            "LANG": "C",
            "TZ": "UTC",
            "XDG_CONFIG_HOME": str(home / ".config"),
            "XDG_DATA_HOME": str(home / ".local/share"),
            "XDG_STATE_HOME": str(home / ".local/state"),
            "XDG_CACHE_HOME": str(home / ".cache"),
            "XDG_RUNTIME_DIR": str(home / ".run"),
            "DBUS_SESSION_BUS_ADDRESS": "disabled:",  # else GTK starts a bus that outlives it
            "DBUS_SYSTEM_BUS_ADDRESS": "disabled:",
            "OUTRIDER_RETRY_DELAYS": "0,0",
            "G_SLICE": "always-malloc",
            "ASAN_OPTIONS": f'log_path="{self._reports}/report":exitcode=99',
            "LSAN_OPTIONS": f"suppressions='{KNOWN_LEAKS}':print_suppressions=0",
            "UBSAN_OPTIONS": "halt_on_error=1:print_stacktrace=1:exitcode=99",
        } | programs.environment()

    def start(
        self,
        program: str | Path,
        *arguments: object,
        env: Mapping[str, object] | None = None,
        stdin: str | None = None,
        cwd: Path | None = None,
        wrapper: Sequence[object] = (),
    ) -> Running:
        """`env` adds to the machine's; None there unsets. `wrapper` stands before the program."""
        command = [*map(str, wrapper), *self.programs.command(program)]
        command += map(self.programs.argument, arguments)
        merged = dict[str, object](self.env) | dict(env or {})
        variables = {name: str(value) for name, value in merged.items() if value is not None}
        running = Running(command, variables, cwd or self.home, stdin,
                          self.programs.kills_slow_exits)
        self._started.append(running)
        return running

    def run(
        self,
        program: str | Path,
        *arguments: object,
        expect: int | None = 0,
        timeout: float = PATIENCE,
        **options: Any,
    ) -> Result:
        running = self.start(program, *arguments, **options)
        result = running.wait(expect, timeout)
        if not running.has_processes():
            self._started.remove(running)
            running.close()
        return result

    def close(self) -> None:
        """Ends what still runs, and fails if any program left a sanitizer's report."""
        while self._started:
            self._started.pop().close()
        reports = [path.read_text(errors="replace") for path in self._reports.glob("report.*")]
        findings = [report for report in reports if "SUMMARY:" in report]
        assert not findings, "\n".join(findings)
