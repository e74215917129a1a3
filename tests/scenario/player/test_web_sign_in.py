"""Signing in through the browser and by a device code, against a provider that can misbehave."""

import signal
import socket
from urllib.parse import urlsplit

import pytest

from support.account_server import AccountServer
from support.browser import Browser, catch_links, link, prompt_of, query_of
from support.oauth_server import CLIENT, USER_CODE, OAuthServer
from support.sessions import GAME, add_to_profile, files_that_hold, handed

ANN = "ann@example.com"


@pytest.fixture
def plain():
    return False


@pytest.fixture
def provider(plain, studio, cleanup):
    provider = cleanup.enter_context(OAuthServer(plain))
    address = provider.endpoints() if plain else {"issuer": provider.url + "/"}
    add_to_profile(studio, "account", client_id=CLIENT, **address)
    studio.push(GAME, "1")
    return provider


def sign_in(player, expect=0):
    """The command's result, and the browser's last page."""
    login = player.start("login", "--browser")
    page = Browser().open(prompt_of(login)["url"])
    return login.wait(expect), page.text


def owner(provider, player):
    return provider.owners[handed(player.run("play"))["TOKEN"]]


@pytest.mark.parametrize("plain", [False, True])
def test_a_session_from_the_browser_is_renewed_kept_secret_and_revoked(provider, player):
    player.run("play", expect=8)
    links = catch_links(player.machine)
    result, page = sign_in(player)
    assert result["user"] == ANN and "You are signed in" in page and not links.read_text()
    assert [owner(provider, player) for _ in range(2)] == [ANN, ANN]

    player.run("report", player.machine.home / "report.txt")
    assert not any(secret in result.stdout + result.stderr for secret in provider.secrets)
    kept = [secret for secret in provider.secrets if files_that_hold(player, secret)]
    assert kept == list(provider.refresh_tokens) and len(kept) == 1

    assert not player.run("logout").notices
    assert not provider.refresh_tokens and not files_that_hold(player, kept[0])
    player.run("play", expect=8)


def test_the_port_serves_one_sign_in_on_127_0_0_1_alone(provider, player):
    links = catch_links(player.machine)
    login = player.start("login", "--browser", json=False, env={"LANGUAGE": "ru"})
    url = link(links, 1)
    asked = query_of(url)
    port = urlsplit(asked["redirect_uri"]).port
    assert asked["redirect_uri"] == f"http://127.0.0.1:{port}/callback"
    assert asked["scope"] == "openid profile email offline_access" and asked["ui_locales"] == "ru"
    with open("/proc/net/tcp") as table:
        assert f"0100007F:{port:04X} 00000000:0000 0A" in table.read()

    # Browsers open connections that they never use, and ask for an icon.
    with socket.create_connection(("127.0.0.1", port)):
        for path in ("favicon.ico", "callback", "callback?x=%zz"):
            assert Browser().open(f"http://127.0.0.1:{port}/{path}").status == 404
        page = Browser().open(url).text
    assert 'lang="ru"' in page and "Вход выполнен" in page
    assert url in login.wait().stdout


@pytest.mark.parametrize("part, changes, words", [
    ("redirect", {"code": None, "error": "access_denied"}, "Access was denied"),
    ("redirect", {"error": "invalid_scope", "error_description": "<b>\x1b%s"}, "(<b> %s)"),
    ("redirect", {"state": "another"}, "another sign-in"),
    ("redirect", {"state": None}, "another sign-in"),
    ("redirect", {"iss": "https://other.example"}, "another issuer"),
    ("redirect", {"iss": None}, "another issuer"),
    ("redirect", {"code": "old"}, "code has expired"),
    ("claims", {"nonce": "another"}, "another sign-in"),
    ("claims", {"aud": "another"}, "another sign-in"),
    ("claims", {"iss": "https://other.example"}, "another sign-in"),
])
def test_a_wrong_answer_gets_one_message_and_no_session(provider, player, part, changes, words):
    getattr(provider, part).update(changes)
    result, page = sign_in(player, expect=8)
    assert words in result["message"] and not result.notices
    assert "You are not signed in" in page and "<b>" not in page
    assert ("/token" in provider.calls) == (part == "claims" or changes == {"code": "old"})
    assert not any(files_that_hold(player, secret) for secret in provider.secrets)


def test_ctrl_c_ends_the_wait_for_a_closed_browser(provider, player):
    login = player.start("login", "--browser")
    prompt_of(login)
    login.send(signal.SIGINT)
    assert login.wait(None)["code"] == "cancelled"


def test_a_provider_that_is_not_the_profiles_is_refused(provider, player):
    provider.metadata = {"issuer": "https://other.example"}
    assert "calls itself" in player.run("login", "--browser", expect=3)["message"]
    provider.metadata = {"authorization_endpoint": "file:///nowhere"}
    assert "HTTPS" in player.run("login", "--browser", expect=2)["message"]
    provider.metadata = {"device_authorization_endpoint": None}
    assert "does not offer" in player.run("login", "--device", expect=2)["message"]


def test_wrong_usage_names_the_ways(provider, bare_studio, player):
    for words in ([], ["--browser", "--device"], ["--browser", "--user", ANN]):
        assert "one way" in player.run("login", *words, expect=2)["message"]
    assert "--browser" in player.login(ANN, "password", expect=2)["message"]
    assert not provider.calls
    profile = bare_studio.profile
    profile.write_text(profile.read_text().replace(f"client_id = {CLIENT}\n", ""))
    assert "client_id" in player.run("login", "--browser", expect=2)["message"]


def test_a_device_waits_through_an_outage(provider, bare_studio, player):
    add_to_profile(bare_studio, "look", from_a_later_release="is noticed after the first line")
    provider.polls = [(400, {"error": "authorization_pending"}), (503, {})]
    result = player.run("login", "--device")
    url = f"{provider.url}/device?c={USER_CODE}"
    assert result.lines[0] == {"type": "open", "url": url, "code": USER_CODE}
    assert "profile" in result.notices and owner(provider, player) == ANN


@pytest.mark.parametrize("word, words", [("access_denied", "denied"), ("expired_token", "expired")])
def test_a_device_code_that_fails_says_why(provider, player, word, words):
    provider.polls = [(400, {"error": word})]
    result = player.run("login", "--device", expect=8, json=False)
    assert USER_CODE in result.stdout and words in result.stderr


def test_only_the_providers_own_refusal_ends_the_session(provider, player):
    sign_in(player)
    for status, body in [(403, b"error code: 1020"), (401, b'{"error":"invalid_client"}'),
                         (403, b'{"error":"Forbidden"}'), (500, b'{"error":"invalid_grant"}')]:
        provider.interfere = lambda it: it.path == "/token" and not it.answer(status, body)
        assert "no-token" in player.run("play").notices
    provider.interfere = None
    assert owner(provider, player) == ANN
    provider.refresh_tokens.clear()
    assert "Sign in again" in player.run("play", expect=8)["message"]


def test_signing_out_works_without_the_provider(provider, player):
    sign_in(player)
    provider.interfere = lambda handler: not handler.answer(503)
    result = player.run("logout")
    assert "not-revoked" in result.notices and result["accounts"] == []


@pytest.mark.parametrize("plain", [False, True])
def test_a_channel_with_its_own_server_gets_no_other_token(plain, provider, studio, player,
                                                           cleanup):
    staging = cleanup.enter_context(OAuthServer(plain))
    staging.user = "tester"
    studio.push(GAME, "1", channel="beta")
    studio.sign("channel set", "--channel", "beta", "--account-url", staging.url)
    sign_in(player)
    provider.calls.clear()
    player.run("channel", "beta")
    player.run("play", expect=8)
    assert not staging.calls

    sign_in(player)
    assert owner(staging, player) == "tester"
    player.run("logout")
    assert not provider.calls
    player.run("channel", "stable")
    assert owner(provider, player) == ANN


def test_a_provider_beside_a_password_server(provider, studio, player, cleanup):
    passwords, staging = (cleanup.enter_context(AccountServer()) for _ in range(2))
    passwords.add("bob", "password")
    add_to_profile(studio, "account", url=passwords.url)
    player.login("bob", "password")
    sign_in(player)
    assert owner(provider, player) == ANN
    assert passwords.owner(handed(player.run("play", "--user", "bob"))["TOKEN"]) == "bob"
    assert passwords.calls == ["/login", "/refresh"]

    studio.push(GAME, "1", channel="beta")
    studio.sign("channel set", "--channel", "beta", "--account-url", staging.url)
    player.run("channel", "beta")
    provider.calls.clear()
    assert "OpenID Connect" in player.run("login", "--browser", expect=3)["message"]
    assert not provider.calls
