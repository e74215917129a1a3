"""A real ASP.NET Core 8 Identity server, and a game in C#, for tests marked `outside`."""

from __future__ import annotations

import base64
import hmac
import json
import os
import re
import shlex
import shutil
import subprocess
import time
import urllib.request
from pathlib import Path
from typing import Any

from support import CHECKOUT, conda
from support.machine import wait_until


class Dotnet:
    """Builds the projects of support/dotnet in `work`."""

    def __init__(self, work: Path) -> None:
        self.program = conda.installed("dotnet", "dotnet=8") / "lib/dotnet/dotnet"
        self.work = work
        self.env = {
            "PATH": os.environ["PATH"],
            "HOME": str(work),
            "DOTNET_CLI_TELEMETRY_OPTOUT": "1",
            "DOTNET_CLI_WORKLOAD_UPDATE_NOTIFY_DISABLE": "1",
            "DOTNET_GENERATE_ASPNET_CERTIFICATE": "0",
            "DOTNET_SKIP_WORKLOAD_INTEGRITY_CHECK": "1",
            "DOTNET_SYSTEM_GLOBALIZATION_INVARIANT": "1",
            "DOTNET_NOLOGO": "1",
        }
        shutil.copytree(Path(__file__).parent / "dotnet", work)

    def build(self, project: str) -> list[str]:
        """The words that run it."""
        out = self.work / "out" / project
        command = [str(self.program), "build", project, "-o", str(out), "--disable-build-servers"]
        done = subprocess.run(
            [*command, f"-p:Checkout={CHECKOUT}"],
            cwd=self.work, env=self.env, capture_output=True, text=True,
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return [str(self.program), str(out / f"{project}.dll")]

    def game_script(self) -> str:
        """A shell command that runs the game, which takes the server's address."""
        return f'exec {shlex.join(self.build("game"))} "$@"'


def build_with_mono(project: str, work: Path) -> list[str]:
    """The same with Mono's compiler, and the package as a library of its own, as Unity has it."""
    package, program = work / "Outrider.dll", work / f"{project}.exe"
    for arguments in (
        ["-target:library", f"-out:{package}", *CHECKOUT.glob("packaging/unity/*.cs")],
        [f"-r:{package}", f"-out:{program}", *Path(__file__).parent.glob(f"dotnet/{project}/*.cs")],
    ):
        subprocess.run(["mcs", "-warnaserror", *map(str, arguments)], check=True)
    return ["mono", str(program)]


def authenticator_code(key: str) -> str:
    """RFC 6238, as an authenticator on a phone works it out."""
    step = int(time.time()) // 30
    digest = hmac.digest(base64.b32decode(key), step.to_bytes(8, "big"), "sha1")
    start = digest[-1] & 0xF
    return f"{(int.from_bytes(digest[start:start + 4], 'big') & 0x7FFFFFFF) % 10**6:06}"


class Identity:
    def __init__(self, dotnet: Dotnet) -> None:
        command = [*dotnet.build("server"), "--urls", "http://127.0.0.1:0"]
        self._log = dotnet.work / "server.log"
        with open(self._log, "wb") as output:
            self._process = subprocess.Popen(
                command, cwd=dotnet.work / "server", env=dotnet.env,
                stdin=subprocess.DEVNULL, stdout=output, stderr=output,
            )
        try:
            self.url = self._printed("listening on:")
        except BaseException:
            self.stop()
            raise

    def _printed(self, words: str) -> str:
        """Waits for a line with these words, and gives the word after them."""
        pattern = re.escape(words) + r" (\S+)\n"
        return wait_until(lambda: re.search(pattern, self._log.read_text()), f"“{words}”")[1]

    def _open(self, request: urllib.request.Request) -> bytes:
        with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request) as answer:
            return bytes(answer.read())

    def post(self, path: str, form: dict[str, object], token: str = "") -> Any:
        headers = {"Content-Type": "application/json", "Authorization": f"Bearer {token}"}
        request = urllib.request.Request(self.url + path, json.dumps(form).encode(), headers)
        return json.loads(self._open(request) or "null")

    def confirm(self, email: str) -> None:
        """Follows the link that the server mailed to a new account."""
        self._open(urllib.request.Request(self._printed(f"mail confirm {email}")))

    def reset_password(self, email: str, password: str) -> None:
        """Uses the code that the server mailed for a forgotten password."""
        code = self._printed(f"mail reset {email}")
        self.post("/resetPassword", {"email": email, "resetCode": code, "newPassword": password})

    def add(self, email: str, password: str) -> None:
        self.post("/register", {"email": email, "password": password})

    def token(self, email: str, password: str) -> str:
        return str(self.post("/login", {"email": email, "password": password})["accessToken"])

    def add_authenticator(self, email: str, password: str) -> str:
        """Turns the second factor on, and gives the key for authenticator_code."""
        token = self.token(email, password)
        key = str(self.post("/manage/2fa", {}, token)["sharedKey"])
        self.post("/manage/2fa", {"enable": True, "twoFactorCode": authenticator_code(key)}, token)
        return key

    def add_recovery_codes(self, email: str, password: str) -> list[str]:
        """Turns the second factor on, as for a player who then loses the authenticator."""
        token = self.token(email, password)
        key = str(self.post("/manage/2fa", {}, token)["sharedKey"])
        form = {"enable": True, "twoFactorCode": authenticator_code(key)}
        return list(self.post("/manage/2fa", form, token)["recoveryCodes"])

    def stop(self) -> None:
        self._process.kill()
        self._process.wait()

    def __enter__(self) -> Identity:
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()
