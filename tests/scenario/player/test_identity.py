"""Sign-in against a real ASP.NET Core 8 Identity server, and a game that uses packaging/unity."""

import json
import time

import pytest

from support.identity import Dotnet, Identity, authenticator_code
from support.machine import wait_until
from support.trees import game
from support.window import Window, accessibility_bus

pytestmark = [pytest.mark.outside, pytest.mark.xdist_group("identity")]
PASSWORD = "Пароль-Passw0rd!"


@pytest.fixture(scope="module")
def dotnet(tmp_path_factory):
    return Dotnet(tmp_path_factory.mktemp("dotnet") / "work")


@pytest.fixture(scope="module")
def identity(dotnet):
    with Identity(dotnet) as server:
        yield server


@pytest.fixture(scope="module")
def build(dotnet):
    return game("1.0", script=dotnet.game_script())


@pytest.fixture
def user(identity, build, bare_studio, nginx, request):
    bare_studio.init(nginx.url, account_url=identity.url)
    bare_studio.push(build, "1.0")
    name = f"{request.function.__name__}@example.com"
    identity.add(name, PASSWORD)
    return name


@pytest.fixture
def window(identity, user, player, display):
    """Has installed the game, and asks to sign in. What the game prints goes to ~/seen."""
    player.run("settings", "arguments", identity.url)
    player.run("settings", "wrapper", """sh -c '"$@" > ~/part && mv ~/part ~/seen' sh""")
    with accessibility_bus(display) as bus:
        window = Window(player, display, bus)
        window.press("Install")
        window.press("Play")
        window.see("Sign in to play")
        yield window
        window.close()


def play(player, identity, *arguments, **options):
    result = player.run("play", *arguments, "--", identity.url, **options)
    return json.loads(result.stderr.splitlines()[-1])


def test_the_game_reads_its_token_and_language(identity, user, player):
    player.login(user, PASSWORD)
    seen = play(player, identity, env={"LANGUAGE": "ru"})
    assert seen.pop("expires") == pytest.approx(time.time() + 3600, abs=120)
    assert seen == {"owner": user, "language": "ru", "channel": "stable", "version": "1.0"}
    assert play(player, identity, "--no-sign-in")["owner"] is None


def test_the_game_reads_the_token_file(identity, user, player):
    player.run("settings", "wrapper", "env -u OUTRIDER_TOKEN")
    player.login(user, PASSWORD)
    assert play(player, identity)["owner"] == user


def test_the_second_factor(identity, user, player):
    key = identity.add_authenticator(user, PASSWORD)
    assert player.login(user, PASSWORD, expect=8)["needs_code"]
    assert player.login(user, PASSWORD, "--code", "12345", expect=8)["needs_code"]
    player.login(user, PASSWORD, "--code", authenticator_code(key))
    assert play(player, identity)["owner"] == user


def test_a_recovery_code_works_once(identity, user, player):
    first, second, *_ = identity.add_recovery_codes(user, PASSWORD)
    player.login(user, PASSWORD, "--code", first)
    assert play(player, identity)["owner"] == user
    player.login(user, PASSWORD, "--code", first, expect=8)
    player.login(user, PASSWORD, "--code", second.lower())


def test_the_fifth_wrong_password_locks_the_account(identity, user, player):
    for _ in range(4):
        assert "password is wrong" in player.login(user, "guess", expect=8)["message"]
    assert "locked" in player.login(user, "guess", expect=8)["message"]


def test_a_new_password_ends_the_session(identity, user, player):
    player.login(user, PASSWORD)
    change = {"oldPassword": PASSWORD, "newPassword": PASSWORD + "2"}
    identity.post("/manage/info", change, identity.token(user, PASSWORD))
    assert "Sign in again" in player.run("play", expect=8)["message"]


def owner_seen_by_game(player):
    seen = player.machine.home / "seen"
    wait_until(seen.exists, "the game")
    return json.loads(seen.read_text().splitlines()[-1])["owner"]


def test_the_window_asks_for_the_second_factor(identity, user, player, window):
    key = identity.add_authenticator(user, PASSWORD)
    window.fill("Email", user)
    window.fill("Password", PASSWORD)
    window.keys("Return")
    window.fill("Verification code", authenticator_code(key))
    window.keys("Return")
    assert owner_seen_by_game(player) == user


def test_the_window_creates_an_account(user, player, window):
    window.press("Create account")
    window.see("New account")
    for email, password, answer in [
        (user, PASSWORD, "already exists"),
        ("new@example.com", "short", "at least 6 characters"),
        ("new@example.com", PASSWORD, "has been created"),
    ]:
        window.fill("Email", email)
        window.fill("Password", password)
        window.keys("Return")
        window.see(answer)
    window.keys("Return")
    assert owner_seen_by_game(player) == "new@example.com"


def test_the_window_helps_with_a_forgotten_password(identity, user, player, window):
    identity.confirm(user)
    window.press("Forgot password?")
    window.see("Reset your password")
    window.fill("Email", user)
    window.keys("Return")
    window.see("on its way")
    identity.reset_password(user, PASSWORD + "2")

    window.press("Back to sign-in")
    window.fill("Password", PASSWORD)
    window.keys("Return")
    window.see("password is wrong")
    window.fill("Password", PASSWORD + "2")
    window.keys("Return")
    assert owner_seen_by_game(player) == user
