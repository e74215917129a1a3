"""Pictures in news and notes, from the studio's files to the repository's objects."""

import json
import subprocess
import time

import pytest

from support import flaky
from support.pictures import BLUE, GREEN, RED, plain_pictures, png
from support.publishing import objects
from support.trees import game

STABLE = ("--channel", "stable")


def add(studio, *arguments, channel="stable", **options):
    return studio.sign("news add", "--channel", channel, "--title=en=Cup", *arguments, **options)


def with_picture(folder, colour):
    png(folder / "new card.png", colour)
    (folder / "text.md").write_text("![The card](new%20card.png)")
    return f"en={folder / 'text.md'}"


def identify(path, facts):
    return subprocess.check_output(["identify", "-format", facts, path], text=True)


def prune(studio):
    studio.sign("prune", "--grace", 0)


def test_a_photo_is_turned_scaled_and_stripped(studio, tmp_path):
    photo = tmp_path / "photo.jpg"
    subprocess.run(["convert", "-size", "1000x3000", "gradient:red-blue", "-set", "comment",
                    "secret-place", photo], check=True)
    turned = b"Exif\0\0MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0\x06\0\0\0\0\0\0"
    data = photo.read_bytes()
    photo.write_bytes(data[:2] + b"\xff\xe1" + (len(turned) + 2).to_bytes(2) + turned + data[2:])
    studio.push(game("1"), "1")
    add(studio, "--image", photo)
    [stored] = plain_pictures(studio.repo)
    assert identify(f"jpeg:{stored}", "%wx%h") == "1400x467"
    assert b"secret-place" not in stored.read_bytes()
    before = objects(studio.repo)
    add(studio, "--image", photo)
    assert objects(studio.repo) == before


@pytest.mark.parametrize("spoil, reason", [
    (lambda data: b"GIF89a" + data, "not a PNG or a JPEG"),
    (lambda data: data[:len(data) // 2], "damaged"),
    (lambda data: b"", "not a PNG or a JPEG"),
], ids=["gif", "cut", "empty"])
def test_a_bad_card_picture_is_refused(studio, player, tmp_path, spoil, reason):
    studio.push(game("1"), "1")
    picture = png(tmp_path / "card.png", RED)
    picture.write_bytes(spoil(picture.read_bytes()))
    refusal = add(studio, "--image", picture, expect=2)["message"]
    assert reason in refusal and "card.png" in refusal
    assert player.run("news")["news"] == []


def test_what_cannot_be_shown_is_named(studio, tmp_path):
    flaws = ["https://example.com/a.png", "absent.png", "<details>", "[^1]", "other.md", ":tada:",
             "![d](new card.png)"]
    (tmp_path / "notes.md").write_text(
        "![a]({}) ![b]({})\n\n{}Text{} [c]({}) {} {}\n\n|a|\n|-|\n|~~b~~<br>c|".format(*flaws))
    said = studio.push(game("1"), "1", f"--notes=en={tmp_path / 'notes.md'}", json=False).stderr
    assert [flaw for flaw in flaws if flaw not in said] == []
    assert said.count("notes.md") == len(flaws)
    assert said.count("![text](<file>)") == 1
    assert "limit" in add(studio, "--headline=en=" + "x" * 71, expect=2)["message"]


def test_a_text_publishes_no_picture_from_outside_its_folder(studio, tmp_path):
    secret = png(tmp_path / "news-secret/boss.png", RED)
    png(tmp_path / "news/cards/new.png", GREEN)
    (tmp_path / "news/linked.png").symlink_to(secret)
    (tmp_path / "link").symlink_to(tmp_path / "news")
    outside = ["../news-secret/boss.png", "%2e%2e%2fnews-secret/boss.png", "linked.png",
               "cards/../../news-secret/boss.png"]
    (tmp_path / "news/text.md").write_text(
        "\n".join(f"![a]({address})" for address in [*outside, "cards/new.png"]))
    said = studio.push(game("1"), "1", f"--notes=en={tmp_path / 'link/text.md'}", json=False).stderr
    assert said.count("outside the text's folder") == len(outside)
    [picture] = plain_pictures(studio.repo)
    assert identify(f"png:{picture}", "%[hex:p{0,0}]") == bytes(GREEN).hex().upper()


def test_the_same_text_for_another_time_is_a_new_item(studio, player):
    studio.push(game("1"), "1")
    times = [["--at=+7d"], [], ["--at=+14d"], ["--at=2099-03-01T18:00Z"]]
    first, again = ([add(studio, *at) for at in times] for _ in range(2))
    assert len({one["id"] for one in first}) == len(times)
    assert [one["id"] for one in again] == [one["id"] for one in first]
    assert not any("news-replaced" in one.notices for one in first)
    assert all(one["id"] in one.notices["news-replaced"] for one in again)
    assert add(studio, "--at=2099-03-01T21:00+03:00")["id"] == first[-1]["id"]
    assert len(player.run("news")["news"]) == 1


def test_the_pin_moves_and_items_stand_by_date(studio, player):
    def titles():
        return [item["title"] + "*" * item["pinned"] for item in player.run("news")["news"]]

    studio.push(game("1"), "1")
    for name, *more in [("b", "--at=2020-02-01T00:00Z"), ("a", "--at=2020-01-01T00:00Z", "--pin"),
                        ("c",), ("later", "--at=+2h", "--pin")]:
        studio.sign("news add", *STABLE, "--id", name, f"--title=en={name}", *more)
    assert titles() == ["a*", "c", "b"]
    studio.sign("news pin", *STABLE, "--id", "b")
    assert titles() == ["b*", "c", "a"]
    assert "no news" in studio.sign("news pin", *STABLE, "--id", "d", expect=2)["message"]
    studio.sign("news pin", *STABLE, "--clear")
    assert titles() == ["c", "b", "a"]


def test_the_pin_of_one_item_is_cleared(studio):
    def pinned():
        (channel,) = studio.sign("status")["channels"]
        return {item["id"] for item in channel["news"] if item.get("pinned")}

    studio.push(game("1"), "1")
    for name, *more in [("other",), ("now", "--pin"), ("later", "--at=+2h", "--pin")]:
        studio.sign("news add", *STABLE, "--id", name, f"--title=en={name}", *more)
    for name, left in [("other", {"now", "later"}), ("later", {"now"}), ("now", set())]:
        studio.sign("news pin", *STABLE, "--id", name, "--clear")
        assert pinned() == left


def test_a_clock_that_is_ahead_shows_nothing_early(bare_studio, player):
    with flaky.Flaky(bare_studio.repo) as mirror:
        bare_studio.init(mirror.url)
        bare_studio.push(game("1"), "1")
        assert "news-readable" in add(bare_studio, "--at=+2s").notices
        mirror.misbehave(flaky.cached(time.time() - 3600, 0), flaky.CHANNELS)
        time.sleep(2)
        assert player.run("news")["news"] == []
    offline = player.run("news")
    assert "not-checked" in offline.notices and offline["news"] == []


def test_pictures_are_kept_copied_checked_and_let_go(studio, nginx, tmp_path):
    studio.push(game("1"), "1", "--notes", with_picture(tmp_path / "notes", RED))
    add(studio, "--id=cup", "--image", png(tmp_path / "cup.png", GREEN))
    assert not studio.push(game("1"), "1")["changed"]
    prune(studio)
    studio.run("sync", studio.repo, tmp_path / "mirror")
    assert len(plain_pictures(studio.repo)) == len(plain_pictures(tmp_path / "mirror")) == 2

    for picture in plain_pictures(studio.repo):
        picture.unlink()
        for place in ([studio.repo], [nginx.url, "--profile", studio.profile]):
            result = studio.run("verify", *place, expect=None)
            assert result.code != 0 and picture.stem[:12] in result.stdout
        studio.run("sync", tmp_path / "mirror", studio.repo)

    studio.sign("news remove", *STABLE, "--id=cup")
    (tmp_path / "plain.md").write_text("No picture")
    studio.sign("notes", "--version=1", f"--notes=en={tmp_path / 'plain.md'}")
    prune(studio)
    assert plain_pictures(studio.repo) == []


@pytest.mark.parametrize("private", [False, True], ids=["public", "private"])
def test_a_locked_season_keeps_its_pictures_secret_and_whole(studio, tmp_path, private):
    channel = "qa" if private else "stable"
    if private:
        studio.sign("private create", "--channel", channel)
    locked = ("--at=2099-03-01T18:00Z", "--encrypt", "--notes", with_picture(tmp_path / "a", RED))
    studio.push(game("1"), "1", channel=channel)
    studio.push(game("2"), "2", *locked, channel=channel)
    add(studio, "--at=2099-03-01T18:00Z", "--id=season", "--art", png(tmp_path / "art.png", BLUE),
        "--body", with_picture(tmp_path / "b", GREEN), channel=channel)
    studio.sign("news pin", "--channel", channel, "--id=season")
    studio.push(game("3"), "3", *locked, channel=channel)
    if private:
        studio.sign("private replace", "--channel", channel)
    prune(studio)
    assert plain_pictures(studio.repo) == []

    studio.sign("unlock", "--force")
    prune(studio)
    studio.sign("verify")
    assert len(plain_pictures(studio.repo)) == (0 if private else 3)
    status = json.dumps(studio.sign("status").last)
    assert '"pinned": true' in status and '"pictures": 2' in status
    if private:
        studio.sign("promote", "--from", channel, "--to", "stable", "--force")
        [picture] = plain_pictures(studio.repo)
        assert identify(f"png:{picture}", "%[hex:p{0,0}]") == bytes(RED).hex().upper()


def test_every_listed_release_has_its_notes(studio, player, tmp_path):
    for number in range(1, 15):
        (tmp_path / "notes.md").write_text(f"Notes {number}")
        studio.push(game(str(number)), str(number), f"--notes=en={tmp_path / 'notes.md'}",
                    "--patches=0")
    assert [notes["body"] for notes in player.run("news")["notes"]] == [
        f"Notes {number}" for number in range(14, 0, -1)]
