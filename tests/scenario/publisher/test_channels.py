"""Moving releases between channels and over time, and what a channel says beside them."""

import time

import pytest

from support.machine import wait_until
from support.publishing import (
    build, channel_status, damage, join, objects, refused, release, updated,
)
from support.trees import game, noise, read_tree

STABLE = ("--channel", "stable")
WINDOWS = ("--platform", "windows-x86_64")


def promote(studio, *arguments):
    return studio.sign("promote", "--from", "beta", "--to", "stable", *arguments)


@pytest.fixture
def live(studio):
    """1 is on stable; 2 and then 3 are on beta."""
    release(studio, "1")
    release(studio, "2", "3", channel="beta")
    return studio


def test_promote_keeps_the_build_and_patches_from_the_destination(live, player):
    assert updated(player) == "1"
    result = promote(live)
    assert result["channels"][0]["manifest"] == channel_status(live, "beta")["manifest"]
    assert result["added_bytes"] < 8000
    assert [route["from"] for route in result["channels"][0]["release"]["updates"]] == ["1"]
    assert player.run("update")["route"] == "patch"
    assert not promote(live)["changed"]


def test_promote_takes_a_chosen_version_on_every_platform_that_has_it(live):
    live.push(game("for windows"), "2", *WINDOWS, channel="beta")
    both = promote(live, "--version", "2")["channels"]
    assert [(one["platform"], one["version"]) for one in both] == [
        ("linux-x86_64", "2"), ("windows-x86_64", "2"),
    ]
    one = promote(live, "--version", "3")
    assert len(one["channels"]) == 1 and "windows" in one.notices["platform-skipped"]
    back = live.sign("rollback", *STABLE)
    assert (back["platform"], back["version"]) == ("linux-x86_64", "2")
    assert "windows" in back.notices["platform-skipped"]


def versions(studio, channel="stable"):
    """Of Linux, then Windows."""
    channels = studio.run("status", studio.repo)["channels"]
    return [one["version"] for one in channels if one["channel"] == channel]


def test_promoting_again_does_not_undo_a_hotfix(live):
    promote(live)
    release(live, "3.1")
    assert "--version" in refused(live, "promote", "--from", "beta", "--to", "stable")
    live.push(build("4"), "4", *WINDOWS, channel="beta")
    assert versions(live) == ["3.1"]
    assert "3.1" in promote(live, "--version", "3").notices["platform-skipped"]
    promote(live, "--version", "4")
    assert versions(live) == ["3.1", "4"]
    assert "go back" in promote(live, "--version", "3", "--force").notices["forced"]
    assert versions(live) == ["3", "4"]


def test_rollback_spares_a_platform_that_lacks_the_bad_release(studio):
    for version in "123":
        studio.push(build(version), version, *WINDOWS)
    release(studio, "1", "2")
    assert "stays on 2" in studio.sign("rollback", *STABLE).notices["platform-skipped"]
    assert versions(studio) == ["2", "2"]

    # As after a rollback that was killed between the two.
    for platform in ((), WINDOWS):
        studio.push(build("4"), "4", *platform)
    studio.sign("rollback", *STABLE, *WINDOWS)
    studio.sign("rollback", *STABLE)
    assert versions(studio) == ["2", "2"]

    release(studio, "5-linux")
    studio.push(build("5"), "5-windows", *WINDOWS)
    studio.sign("rollback", *STABLE)
    assert versions(studio) == ["2", "2"]


@pytest.mark.parametrize("terms", [("--at", "+7d"), ("--rollout", 10)])
def test_correcting_the_notes_of_the_next_release_keeps_its_terms(live, terms, tmp_path):
    before = promote(live, *terms)["channels"][0]["next"]
    (tmp_path / "notes.md").write_text("Corrected")
    pushed = live.push(build("3"), "3", "--notes", f"en={tmp_path}/notes.md")
    assert pushed["changed"]
    assert (pushed["channels"][0]["version"], pushed["channels"][0]["next"]) == ("1", before)


def test_a_schedule_ends_a_rollout_only_by_force(live):
    assert not promote(live, "--version", "2", "--rollout", 50).notices
    assert "go back from 2 to 1" in promote(live, "--at", "+1d", "--force").notices["forced"]


def test_a_zone_as_people_write_it(live):
    for text in ("18:00 UTC", "21:00 +03:00", "21:00:00 +0300", "21:00 UTC+03", "13:00 -05:00"):
        planned = promote(live, "--at", f"2099-03-01 {text}", "--dry-run")
        assert planned["channels"][0]["next"]["start"] == "2099-03-01T18:00:00Z", text


def test_a_local_time_is_shown_in_utc_too(live):
    said = live.sign("maintenance", *STABLE, "--until", "2099-03-01 21:00", json=False,
                     env={"TZ": "MSK-3"})
    assert "21:00 (2099-03-01T18:00:00Z)" in said.stdout


def test_a_language_that_no_launcher_speaks_is_named(live):
    said = live.sign("notice", *STABLE, "--text", "en=Slow", "--text", "ru-RU=Медленно")
    assert "ru-ru" in said.notices["other-language"]


def test_a_damaged_release_is_not_promoted(live):
    for path in objects(live.repo):
        if path.stat().st_size > 100_000:
            path.unlink()
    assert "verify" in refused(live, "promote", "--from", "beta", "--to", "stable", expect=5)


def test_a_rollout_widens_without_losing_anyone_and_can_be_dropped(live, new_player):
    players = [new_player() for _ in range(24)]

    def takers():
        return {player for player in players if player.run("update")["version"] == "3"}

    promote(live, "--rollout", "0")
    assert not takers()
    live.sign("rollout", *STABLE, "--percent", "50%")
    half = takers()
    assert 0 < len(half) < len(players)
    promote(live, "--rollout", 80)
    assert takers() >= half
    dropped = live.sign("rollout", *STABLE, "--drop")["channels"][0]
    assert dropped["next"] is None and dropped["release"]["updates"][0]["from"] == "3"
    assert {updated(player) for player in half} == {"1"}


def test_a_completed_rollout_is_the_live_release(live, player):
    promote(live, "--rollout", 10, "--mandatory")
    assert not channel_status(live)["mandatory"]
    done = live.sign("rollout", *STABLE, "--percent", 100)["channels"][0]
    assert (done["version"], done["next"], done["mandatory"]) == ("3", None, True)
    assert updated(player) == "3"


def test_a_hotfix_leaves_the_schedule_in_place(live, player, nginx):
    promote(live, "--at", "2099-03-01 18:00+03:00")
    live.push(build("1.1"), "1.1", "--mandatory")
    live.sign("rollout", *STABLE, "--percent", 100)
    status = channel_status(live)
    assert (status["version"], status["next"]["start"]) == ("1.1", "2099-03-01T15:00:00Z")
    assert [route["from"] for route in status["next"]["release"]["updates"]] == ["1.1", "1"]
    assert updated(player) == "1.1"

    live.sign("rollout", *STABLE, "--at", "now")
    nginx.forget()
    assert updated(player) == "3"
    assert sum("objects" in request.path for request in nginx.requests()) <= 1  # its record
    release(live, "4")
    assert [one["unsupported"] for one in channel_status(live)["history"]] == [False] * 3 + [True]


def test_a_schedule_starts_by_itself(live, player):
    promote(live, "--at", "+2s")
    wait_until(lambda: time.sleep(0.3) or channel_status(live)["version"] == "3", "the start")
    assert updated(player) == "3"
    assert live.sign("rollback", *STABLE)["version"] == "1"


def test_rollback_never_returns_by_itself_to_what_was_rolled_back(studio, player):
    release(studio, "1", "2", "3")
    assert updated(player) == "3"
    back = studio.sign("rollback", *STABLE)["channels"][0]
    assert back["replaced"] == back["release"]["updates"][0]["from"] == "3"
    assert updated(player) == "2"
    release(studio, "4")
    assert [studio.sign("rollback", *STABLE)["version"] for _ in range(2)] == ["2", "1"]
    assert "no earlier release" in refused(studio, "rollback", *STABLE)
    studio.sign("rollback", *STABLE, "--version", "3")
    assert updated(player) == "3"


def test_rollback_ends_a_rollout_but_not_a_schedule(live):
    promote(live, "--rollout", 10)
    assert "rollout-stays" in live.push(build("1.1"), "1.1").notices
    back = live.sign("rollback", *STABLE, "--force")["channels"][0]
    assert (back["version"], back["next"]) == ("1.1", None)
    promote(live, "--version", "2", "--at", "+7d")
    back = live.sign("rollback", *STABLE)["channels"][0]
    assert (back["version"], back["next"]["version"]) == ("1", "2")


def test_a_mandatory_rollback_stops_the_bad_release_even_offline(studio, player, nginx):
    release(studio, "1", "2")
    player.run("update")
    studio.sign("rollback", *STABLE, "--mandatory")
    player.run("check", expect=10)
    nginx.stop()
    player.run("play", expect=9)
    nginx.start()
    assert "game 1" in player.run("play").stderr


def test_refusals(live):
    for words, said in [
        (["promote", "--from", "btea", "--to", "stable"], "beta, stable"),
        (["promote", "--from", "beta", "--to", "beta"], "both"),
        (["promote", "--from", "beta", "--to", "_launcher"], "bundle"),
        (["promote", "--from", "beta", "--to", "../x"], "../x"),
        (["promote", "--from", "beta", "--to", "stable", "--version", "7"], "3, 2"),
        (["promote", "--from", "beta", "--to", "stable", *WINDOWS], "windows"),
        (["promote", "--from", "beta", "--to", "new", "--at", "+1h"], "first release"),
        (["rollout", *STABLE, "--percent", "50"], "no rollout"),
        (["rollout", *STABLE], "--drop"),
        (["notice", *STABLE], "--text"),
        (["notice", *STABLE, "--text", "no language"], "en="),
        (["notice", *STABLE, "--text", "en=" + "x" * 2000], "too long"),
        (["maintenance", *STABLE, "--at", "+2h", "--until", "+1h"], "--until"),
        (["news add", *STABLE, "--title", "en=x", "--link", "javascript:x"], "https://"),
        (["news add", *STABLE, "--title", "en=x", "--link", "https://a.example/b c"], "space"),
        (["news remove", *STABLE, "--id", "absent"], "absent"),
        (["channel set", *STABLE, "--env", "NO VALUE"], "NAME=VALUE"),
        (["channel set", *STABLE, "--account-url", "http://example.com"], "https://"),
        (["channel remove", "--channel", "absent"], "absent"),
        (["renew", "--lifetime", "soon"], "7d"),
        (["renew", "--platform", "linux"], "for linux"),
        (["promote", "--from", "beta", "--to", "stable", "--at", "+30"], "+2h"),
        (["private create", *STABLE], "public"),
        (["private replace", *STABLE], "no private channel"),
    ]:
        assert said in refused(live, *words), words


def test_every_dry_run_writes_nothing(live):
    live.sign("private create", "--channel", "qa")
    release(live, "secret", channel="qa")
    promote(live, "--rollout", 10)
    before = read_tree(live.repo)
    for words in [
        ["promote", "--from", "qa", "--to", "stable"], ["rollout", *STABLE, "--drop"],
        ["rollback", "--channel", "beta"], ["notice", *STABLE, "--text", "en=x"],
        ["maintenance", *STABLE, "--until", "+1h"], ["news add", *STABLE, "--title", "en=x"],
        ["channel set", *STABLE, "--arg", "x"], ["channel remove", *STABLE, "--force"], ["renew"],
        ["channel remove", "--channel", "qa"], ["private create", "--channel", "other"],
        ["private replace", "--channel", "qa"], ["prune", "--keep", 1, "--grace", 0],
    ]:
        assert live.sign(*words, "--dry-run")["dry_run"]
        assert read_tree(live.repo) == before, words


def test_notice_maintenance_and_news_reach_players(live, player, tmp_path):
    (tmp_path / "news.md").write_text("\ufeffНовый **сезон**")
    live.sign("notice", *STABLE, "--text", "en=Slow today", "--text", "ru=Сегодня медленно")
    live.sign("maintenance", *STABLE, "--until", "+2h")
    for title in ("Sezon", "Season"):
        live.sign("news add", *STABLE, "--id", "s2", "--title", f"en={title}", "--title",
                  "ru=Сезон", "--body", f"ru={tmp_path}/news.md")
    promote(live)
    said = player.run("update", env={"LANGUAGE": "ru"}).notices
    assert "Сегодня медленно" in said["notice"] and "maintenance" in said
    assert [item["title"] for item in player.run("news")["news"]] == ["Season"]
    assert player.run("news", env={"LANGUAGE": "ru"})["news"][0]["body"] == "Новый **сезон**"

    live.sign("notice", *STABLE, "--clear")
    live.sign("maintenance", *STABLE, "--clear")
    live.sign("news remove", *STABLE, "--id", "s2")
    assert not player.run("check").notices and not player.run("news")["news"]
    status = channel_status(live)
    assert (status["notice"], status["maintenance"], status["news"]) == (None, None, [])


def test_settings_belong_to_the_channel_and_pass_to_a_new_platform(studio, player):
    telling = game("1", script='echo "[$*] [$LEVEL]"')
    studio.push(telling, "1", "--arg=-build", channel="beta")
    studio.sign("channel set", "--channel", "beta", "--arg=-staging")
    studio.sign("channel set", "--channel", "beta", "--env", "LEVEL=debug")
    promote(studio)
    assert "[-build] []" in player.run("play").stderr
    player.run("channel", "beta")
    assert "[-build -staging] [debug]" in player.run("play").stderr

    studio.push(telling, "1", *WINDOWS, channel="beta")
    linux, windows = studio.run("status", studio.repo)["channels"][:2]
    assert linux["settings"] and windows["settings"] == linux["settings"]
    studio.sign("channel set", "--channel", "beta", "--clear")
    assert "[-build] []" in player.run("play").stderr


def test_expiry_is_foretold_and_renewed(live, player):
    live.sign("renew", *STABLE, "--lifetime", "10d")
    assert "stable" in live.run("status", live.repo).notices["expires-soon"]
    live.sign("renew", *STABLE, "--lifetime", "0s")
    wait_until(lambda: "expired" in live.run("status", live.repo).notices, "the expiry")
    wait_until(lambda: "expired" in player.run("update").notices, "the player's warning")
    assert len(live.sign("renew")["channels"]) == 2
    assert not live.run("status", live.repo).notices and not player.run("check").notices


def test_a_private_channel_is_unseen_until_a_build_is_promoted(live, player, new_player):
    public = read_tree(live.repo)
    code = live.sign("private create", "--channel", "qa")["code"]
    secret = noise(3000, "spoiler")
    said = [
        live.push(build("4") | {"data/spoiler": secret}, "4-spoiler", "--private", channel="qa"),
        live.push(build("4"), "4", channel="qa"),
    ]
    assert {k: v for k, v in read_tree(live.repo).items() if not k.startswith("private")} == public
    join(player, code)
    assert updated(player) == "4"

    said += [live.sign("promote", "--from", "qa", "--to", "stable"), live.run("status", live.repo)]
    assert not any(code in str(result) for result in said)
    assert live.sign("private code", "--channel", "qa")["code"] == code
    (live.repo / "private").rename(live.repo / "hidden")
    assert updated(new_player()) == "4"
    for path in live.repo.glob("objects/*/*"):
        assert secret[:64] not in path.read_bytes() and b"spoiler" not in path.read_bytes()


def test_replacing_the_code_and_removing_channels(live, player, new_player):
    old = live.sign("private create", "--channel", "qa")["code"]
    live.sign("promote", "--from", "beta", "--to", "qa", "--private")
    release(live, "4", channel="qa")
    join(player, old)
    player.run("update")
    new = live.sign("private replace", "--channel", "qa")["code"]
    (folder,) = (live.repo / "private").iterdir()
    join(new_player(), old, expect=2)
    join(player, new)
    live.sign("rollback", "--channel", "qa")
    assert updated(player) == "3"

    for path in folder.glob("objects/*/*"):
        damage(path)
    assert new not in str(live.run("verify", live.repo, expect=5))
    for channel in ("qa", "beta"):
        live.sign("channel remove", "--channel", channel, "--force")
    assert [one["channel"] for one in live.run("status", live.repo)["channels"]] == ["stable"]
    assert not (live.repo / "private").exists()
