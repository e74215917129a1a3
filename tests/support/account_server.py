"""A small account server that issues real JWTs over bcrypt passwords.

By default it has the shapes of ASP.NET Core Identity. To run it by hand:

    PYTHONPATH=tests /usr/bin/python3 -m support.account_server --user NAME:PASSWORD
"""

from __future__ import annotations

import argparse
import json
import secrets
import ssl
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import bcrypt
import jwt

from support.loopback import Handler, LoopbackServer

LOCKOUT_FAILURES = 5
SHORTEST_PASSWORD = 6

Json = dict[str, Any]
Reply = tuple[int, Json | None]


@dataclass(frozen=True)
class Shape:
    """Paths and field names, spelt as the keys of a profile's [account] section."""

    login_path: str = "/login"
    refresh_path: str = "/refresh"
    register_path: str = "/register"
    forgot_path: str = "/forgotPassword"
    user_field: str = "email"
    password_field: str = "password"
    code_field: str = "twoFactorCode"
    refresh_request_field: str = "refreshToken"
    token_field: str = "accessToken"
    refresh_field: str = "refreshToken"
    expires_field: str = "expiresIn"
    error_field: str = "detail"
    code_needed: str = "RequiresTwoFactor"


IDENTITY = Shape()
CUSTOM = Shape(
    login_path="/api/v2/session",
    refresh_path="/api/v2/session/renew",
    register_path="/api/v2/players",
    forgot_path="none",
    user_field="player.name",
    password_field="player.secret",
    code_field="otp",
    refresh_request_field="renew_with",
    token_field="data.jwt",
    refresh_field="data.renewal.token",
    expires_field="data.ttl",
    error_field="error.text",
    code_needed="otp_required",
)


@dataclass
class Account:
    name: str
    password_hash: bytes
    code: str | None = None  # the second factor
    ban: str | None = None  # the reason, in the server's words
    failures: int = 0


def dig(document: Any, path: str) -> str:
    for name in path.split("."):
        document = document.get(name) if isinstance(document, dict) else None
    return document if isinstance(document, str) else ""


def nest(values: Json) -> Json:
    document: Json = {}
    for path, value in values.items():
        *parents, name = path.split(".")
        inner = document
        for parent in parents:
            inner = inner.setdefault(parent, {})
        inner[name] = value
    return document


class AccountServer(LoopbackServer):
    """Each refresh token works once, which is the strictest that servers get."""

    def __init__(
        self, shape: Shape = IDENTITY, port: int = 0, tls: ssl.SSLContext | None = None
    ) -> None:
        self.shape = shape
        self.token_life = 3600
        self.clock_offset = 0  # seconds
        self.accounts: dict[str, Account] = {}
        self.calls: list[str] = []  # the path of each POST
        self.secrets: list[str] = []  # every token that was issued
        self.resets: list[str] = []  # who asked for a new password
        self.interfere: Callable[[Handler], bool] | None = None  # True when it has answered
        self._refresh_tokens: dict[str, Account] = {}
        self._key = secrets.token_hex(32)
        self._lock = threading.Lock()
        super().__init__(AccountHandler, port, tls)

    def add(self, name: str, password: str, code: str | None = None) -> Account:
        # bcrypt's lowest cost, as tests sign in often.
        account = Account(name, bcrypt.hashpw(password.encode(), bcrypt.gensalt(4)), code)
        self.accounts[name.casefold()] = account
        return account

    def end_sessions(self) -> None:
        self._refresh_tokens.clear()

    def owner(self, token: str) -> str | None:
        """Whose access token it is, if it is valid now."""
        try:
            return str(jwt.decode(token, self._key, ["HS256"], leeway=-self.clock_offset)["sub"])
        except jwt.InvalidTokenError:
            return None

    def post(self, path: str, form: Any) -> Reply:
        shape = self.shape
        action = {
            shape.login_path: self._login,
            shape.refresh_path: self._refresh,
            shape.register_path: self._register,
            shape.forgot_path: self._forgot,
        }.get(path)
        with self._lock:
            return action(form) if action else (404, None)

    def _refuse(self, reason: str, status: int = 401) -> Reply:
        return status, nest({"status": status, self.shape.error_field: reason})

    def _grant(self, account: Account) -> Reply:
        expiry = int(time.time()) + self.clock_offset + self.token_life
        claims = {"sub": account.name, "exp": expiry, "jti": secrets.token_hex(8)}
        access = jwt.encode(claims, self._key, algorithm="HS256")
        self.secrets.append(access)
        shape = self.shape
        values = {
            "tokenType": "Bearer", shape.token_field: access, shape.expires_field: self.token_life
        }
        if shape.refresh_path != "none":
            refresh = values[shape.refresh_field] = secrets.token_urlsafe(32)
            self._refresh_tokens[refresh] = account
            self.secrets.append(refresh)
        return 200, nest(values)

    def _login(self, form: Any) -> Reply:
        shape = self.shape
        account = self.accounts.get(dig(form, shape.user_field).casefold())
        if not account:
            return self._refuse("Failed")
        if account.failures >= LOCKOUT_FAILURES:
            return self._refuse("LockedOut")
        code = dig(form, shape.code_field)
        known = bcrypt.checkpw(dig(form, shape.password_field).encode(), account.password_hash)
        if known and account.code and not code:
            return self._refuse(shape.code_needed)
        if not known or (account.code and code != account.code):
            account.failures += 1
            return self._refuse("Failed")
        account.failures = 0
        return self._refuse(account.ban, 403) if account.ban else self._grant(account)

    def _refresh(self, form: Any) -> Reply:
        account = self._refresh_tokens.pop(dig(form, self.shape.refresh_request_field), None)
        if not account:
            return 401, None
        return self._refuse(account.ban, 403) if account.ban else self._grant(account)

    def _register(self, form: Any) -> Reply:
        name, password = dig(form, self.shape.user_field), dig(form, self.shape.password_field)
        errors = {}
        if name.casefold() in self.accounts:
            errors["DuplicateUserName"] = [f"Username '{name}' is already taken."]
        if len(password) < SHORTEST_PASSWORD:
            errors["PasswordTooShort"] = [
                f"Passwords must be at least {SHORTEST_PASSWORD} characters."
            ]
        if errors:
            return 400, {"status": 400, "errors": errors}
        self.add(name, password)
        return 200, None

    def _forgot(self, form: Any) -> Reply:
        self.resets.append(dig(form, self.shape.user_field))
        return 200, None


class AccountHandler(Handler):
    server: AccountServer

    def reply(self, status: int, document: Json | None) -> None:
        body = b"" if document is None else json.dumps(document).encode()
        self.answer(status, body, {"Content-Type": "application/json"})

    def do_POST(self) -> None:
        body = self.read_body()
        self.server.calls.append(self.path)
        if self.server.interfere and self.server.interfere(self):
            return
        try:
            self.reply(*self.server.post(self.path, json.loads(body)))
        except ValueError:
            self.reply(400, None)

    def do_GET(self) -> None:
        """Tells a game whose token it holds."""
        owner = self.server.owner(self.headers.get("Authorization", "").removeprefix("Bearer "))
        if self.path != "/manage/info":
            self.reply(404, None)
        elif owner:
            self.reply(200, {"email": owner, "isEmailConfirmed": True})
        else:
            self.reply(401, None)


def main() -> None:
    parser = argparse.ArgumentParser(description="Prints its address, and serves until Ctrl-C.")
    parser.add_argument("--port", type=int, default=0)
    parser.add_argument("--user", action="append", default=[], metavar="NAME:PASSWORD")
    options = parser.parse_args()
    with AccountServer(port=options.port) as server:
        for user in options.user:
            name, _, password = user.partition(":")
            server.add(name, password)
        print(server.url, flush=True)
        try:
            server.stopping.wait()
        except KeyboardInterrupt:
            pass


if __name__ == "__main__":
    main()
