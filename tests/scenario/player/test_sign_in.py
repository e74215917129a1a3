"""Signing in, and the token that the game gets."""

import dataclasses
import stat
import threading
import time
from pathlib import Path

import pytest

from support.account_server import CUSTOM, IDENTITY, AccountServer
from support.keyring import gnome_keyring, mute_bus
from support.machine import wait_until
from support.sessions import GAME, add_to_profile, files_that_hold, handed
from support.trees import game

ANN, BOB, PASSWORD = "ann@example.com", "bob@example.com", "пароль \"с\" пробелами\\"


@pytest.fixture
def new_server(cleanup):
    def make(shape=IDENTITY):
        server = cleanup.enter_context(AccountServer(shape))
        server.add(ANN, PASSWORD)
        server.add(BOB, PASSWORD)
        return server

    return make


@pytest.fixture
def shape():
    return IDENTITY


@pytest.fixture
def server(new_server, shape, bare_studio, nginx):
    server = new_server(shape)
    bare_studio.init(nginx.url, account_url=server.url)
    if shape != IDENTITY:
        add_to_profile(bare_studio, "account", **dataclasses.asdict(shape))
    bare_studio.push(GAME, "1")
    return server


@pytest.mark.parametrize("shape", [IDENTITY, CUSTOM])
def test_each_start_gets_a_fresh_token_until_logout(server, player):
    assert "PID" not in handed(player.run("play", expect=8))
    player.login(ANN, PASSWORD)

    first, second = (handed(player.run("play")) for _ in range(2))

    assert server.owner(first["TOKEN"]) == server.owner(second["TOKEN"]) == ANN
    assert first["TOKEN"] != second["TOKEN"]
    assert int(first["TOKEN_EXPIRES"]) == pytest.approx(time.time() + 3600, abs=120)
    assert (first["LANG"], first["CHANNEL"], first["VERSION"]) == ("en", "stable", "1")
    assert first["ARGUMENTS"] == ""

    player.run("logout")
    player.run("play", expect=8)
    assert not any(files_that_hold(player, secret) for secret in server.secrets)
    assert "TOKEN" not in handed(player.run("play", "--no-sign-in"))


@pytest.mark.parametrize("shape", [IDENTITY, CUSTOM])
def test_the_second_factor(server, player):
    server.add(ANN, PASSWORD, code="123456")
    assert player.login(ANN, PASSWORD, expect=8)["needs_code"]
    assert "code" in player.login(ANN, PASSWORD, "--code", "000000", expect=8)["message"]
    player.login(ANN, PASSWORD, "--code", "123 456")
    assert server.owner(handed(player.run("play"))["TOKEN"]) == ANN


def test_a_wrong_password_is_sent_once_and_a_lockout_is_explained(server, player):
    for attempt in range(1, 6):
        assert "password is wrong" in player.login(ANN, "guess", expect=8)["message"]
        assert server.accounts[ANN].failures == attempt
    assert "locked" in player.login(ANN, PASSWORD, expect=8)["message"]
    in_russian = player.login(ANN, PASSWORD, expect=8, env={"LANGUAGE": "ru"})
    assert "заблокирована" in in_russian["message"]


def test_a_login_whose_answer_is_lost_is_not_repeated(server, player):
    def hang_up(handler):
        handler.close_connection = True
        return True

    server.interfere = hang_up
    player.login(ANN, PASSWORD, expect=3)
    assert server.calls == ["/login"]


def test_a_ban_is_told_in_the_servers_words(server, player):
    player.login(ANN, PASSWORD)
    server.accounts[ANN].ban = "Бан до 1 мая за <читы> %s."
    assert "Бан до 1 мая за <читы> %s." in player.run("play", expect=8)["message"]
    assert "Бан до 1 мая за <читы> %s." in player.login(ANN, PASSWORD, expect=8)["message"]


def test_a_session_that_the_server_ended_is_forgotten(server, player):
    player.login(ANN, PASSWORD)
    server.end_sessions()
    assert "Sign in again" in player.run("play", expect=8)["message"]
    assert not any(files_that_hold(player, secret) for secret in server.secrets)


# A server that stays silent is waited for after the game too, which is slow.
@pytest.mark.parametrize("trouble", [pytest.param("silent", marks=pytest.mark.outside), 503, 403])
def test_the_game_starts_without_the_server_and_the_session_survives(server, player, trouble):
    def misbehave(handler):
        handler.rfile.read(1) if trouble == "silent" else handler.answer(trouble, b"Blocked")
        return True

    player.login(ANN, PASSWORD)
    server.interfere = misbehave
    result = player.run("play", timeout=28)
    assert "no-token" in result.notices and "PID" in handed(result)
    assert "TOKEN" not in handed(result)

    server.interfere = None
    assert server.owner(handed(player.run("play"))["TOKEN"]) == ANN


def test_a_refresh_that_outlasts_the_game_is_seen_through(server, player):
    player.login(ANN, PASSWORD)
    game_over = threading.Event()
    server.interfere = lambda handler: not game_over.wait(60)
    running = player.start("play")
    pid = wait_until(lambda: handed(running).get("PID"), "the game")
    wait_until(lambda: not Path("/proc", pid).exists(), "the end of the game")
    game_over.set()
    assert "no-token" in running.wait().notices
    assert server.owner(handed(player.run("play"))["TOKEN"]) == ANN


@pytest.mark.parametrize("years", [-3, 3])
def test_a_clock_that_is_years_off_does_not_matter(server, player, years):
    server.clock_offset = years * 365 * 86_400
    player.login(ANN, PASSWORD)
    given = handed(player.run("play"))
    assert server.owner(given["TOKEN"]) == ANN
    assert int(given["TOKEN_EXPIRES"]) == pytest.approx(time.time() + 3600, abs=120)


@pytest.mark.parametrize("shape", [dataclasses.replace(IDENTITY, refresh_path="none")])
def test_without_refresh_a_session_lasts_as_long_as_its_token(server, player):
    player.login(ANN, PASSWORD)
    assert handed(player.run("play"))["TOKEN"] == server.secrets[0]

    server.token_life = 1
    player.login(ANN, PASSWORD)
    time.sleep(1.1)
    player.run("play", expect=8)
    assert server.calls == ["/login", "/login"]


def test_a_password_follows_no_redirect(server, new_server, player):
    elsewhere = new_server()
    location = {"Location": elsewhere.url + "/login"}
    server.interfere = lambda handler: handler.answer(307, b"", location) or True
    assert "no redirect" in player.login(ANN, PASSWORD, expect=3)["message"]
    assert not elsewhere.calls


def test_two_accounts_play_side_by_side(server, player):
    player.login(ANN, PASSWORD)
    player.login(BOB, PASSWORD)
    player.run("update")
    games = [player.start("play", *who, "--", "--wait") for who in (["--user", ANN.upper()], [])]
    wait_until(lambda: all("PID" in handed(running) for running in games), "both games")
    (player.dir / "quit").touch()
    assert [server.owner(handed(running.wait())["TOKEN"]) for running in games] == [ANN, BOB]

    assert player.run("logout", "--user", BOB)["accounts"] == [ANN]
    assert BOB in player.run("play", "--user", BOB, expect=8)["message"]


def test_launchers_that_start_together_do_not_spend_one_refresh_token_twice(server, player):
    player.login(ANN, PASSWORD)
    server.interfere = lambda handler: time.sleep(0.2)
    home = player.machine.home
    folders = [home / f"copy-{number}" for number in range(3)]
    launchers = [
        player.machine.start("outrider-cli", "--json", "--profile", player.profile, "--dir", folder,
                             "play")
        for folder in folders
    ]
    assert [server.owner(handed(one.wait())["TOKEN"]) for one in launchers] == [ANN] * 3


def test_a_production_token_never_reaches_staging(server, new_server, bare_studio, player):
    staging = new_server()
    bare_studio.push(GAME, "1", channel="beta")
    bare_studio.sign("channel set", "--channel", "beta", "--account-url", staging.url)
    player.login(ANN, PASSWORD)
    player.run("channel", "beta")

    player.run("play", expect=8)
    assert not staging.calls
    player.login(BOB, PASSWORD)
    assert staging.owner(handed(player.run("play"))["TOKEN"]) == BOB

    player.run("channel", "stable")
    assert server.owner(handed(player.run("play"))["TOKEN"]) == ANN


def test_the_token_is_an_argument_only_on_request(server, bare_studio, player):
    add_to_profile(bare_studio, "launch", token_argument="-session {token}")
    player.login(ANN, PASSWORD)
    given = handed(player.run("play"))
    assert given["ARGUMENTS"] == "-session " + given["TOKEN"]


def test_a_profile_can_do_without_the_token_file(server, bare_studio, player):
    add_to_profile(bare_studio, "launch", token_file="false")
    player.login(ANN, PASSWORD)
    given = handed(player.run("play"))
    assert server.owner(given["TOKEN"]) == ANN and "TOKEN_FILE" not in given


def test_the_token_file_is_private_kept_fresh_and_removed(server, player):
    server.token_life = 2
    player.login(ANN, PASSWORD)
    running = player.start("play", "--", "--wait")
    given = wait_until(lambda: "PID" in handed(running) and handed(running), "the game")
    file = Path(given["TOKEN_FILE"])
    server.token_life = 3600

    wait_until(lambda: file.read_text() != given["TOKEN"], "a new token")
    wait_until(lambda: server.owner(file.read_text()) == ANN, "a valid token")

    assert stat.S_IMODE(file.stat().st_mode) == 0o600
    (player.dir / "quit").touch()
    running.wait()
    assert not file.exists()


def test_a_token_file_outlasts_a_start_script_but_not_its_account(server, bare_studio, player):
    forking = "(until [ -e quit ]; do sleep 0.05; done) >/dev/null 2>&1 &\nenv | grep ^OUTRIDER_"
    bare_studio.push(game("2", script=forking), "2")
    server.add(BOB, PASSWORD)
    files = {}
    for user in (ANN, BOB):
        player.login(user, PASSWORD)
        files[user] = Path(handed(player.run("play"))["TOKEN_FILE"])
    assert [server.owner(file.read_text()) for file in files.values()] == [ANN, BOB]

    player.run("logout", "--user", ANN.upper())
    assert not files[ANN].exists() and files[BOB].exists()
    (player.dir / "quit").touch()


@pytest.mark.parametrize("blocked, notice", [
    (".local/state/outrider/test-game/tokens", "no-token-file"),
    (".local/share/outrider/test-game/accounts/accounts.lock", "no-token"),
])
def test_a_home_that_cannot_be_written_stops_no_game(server, player, blocked, notice):
    player.login(ANN, PASSWORD)
    path = player.machine.home / blocked
    path.unlink(missing_ok=True)
    path.symlink_to("nowhere/at/all")

    result = player.run("play")

    assert notice in result.notices and "TOKEN_FILE" not in handed(result)
    assert ("TOKEN" in handed(result)) == (notice == "no-token-file")


def test_no_secret_reaches_a_log_an_argument_list_or_a_report(server, player):
    verbose = {"G_MESSAGES_DEBUG": "all"}
    said = [player.login(ANN, "wrong-guess", expect=8, json=False, env=verbose)]
    said.append(player.login(ANN, PASSWORD, json=False, env=verbose))
    running = player.start("play", "--", "--wait")
    given = wait_until(lambda: "PID" in handed(running) and handed(running), "the game")
    ours = (running.process.pid, given["PID"])
    texts = [Path(f"/proc/{pid}/cmdline").read_text() for pid in ours]
    (player.dir / "quit").touch()
    texts += [running.wait().stdout, *(result.stdout + result.stderr for result in said)]
    player.run("report", player.machine.home / "report.txt")

    *spent, refresh_token = server.secrets
    for secret in ["wrong-guess", PASSWORD, *server.secrets]:
        assert not any(secret in text for text in texts)
    for secret in ["wrong-guess", PASSWORD, *spent]:
        assert not files_that_hold(player, secret)
    (kept,) = files_that_hold(player, refresh_token)
    assert stat.S_IMODE(kept.stat().st_mode) == 0o600


def test_without_a_keyring_the_player_is_told(server, player):
    assert "only your user can read" in player.login(ANN, PASSWORD).notices["no-keyring"]


def test_a_keyring_that_hangs_is_waited_for_once(server, player):
    with mute_bus() as address:
        player.machine.env["DBUS_SESSION_BUS_ADDRESS"] = address
        assert "no-keyring" in player.login(ANN, PASSWORD, timeout=20).notices
        assert server.owner(handed(player.run("play"))["TOKEN"]) == ANN
    (log,) = player.machine.home.rglob("*.log")
    assert log.read_text().count("did not answer in time") == 1


def test_a_real_keyring_keeps_the_session(server, player):
    player.machine.env["LSAN_OPTIONS"] = "detect_leaks=0"  # libsecret 0.20 leaks a D-Bus reply
    with gnome_keyring() as address:
        player.machine.env["DBUS_SESSION_BUS_ADDRESS"] = address
        assert "no-keyring" not in player.login(ANN, PASSWORD).notices
        assert server.owner(handed(player.run("play"))["TOKEN"]) == ANN
        assert not any(files_that_hold(player, secret) for secret in server.secrets)

        away = player.run("play", expect=8, env={"DBUS_SESSION_BUS_ADDRESS": ""})
        assert "keyring" in away["message"]
        assert server.owner(handed(player.run("play"))["TOKEN"]) == ANN
        player.run("logout")
        player.run("play", expect=8)
