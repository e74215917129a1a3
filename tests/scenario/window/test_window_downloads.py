"""Pausing, cancelling and redirecting a download in the window, and the check behind Play."""

import re

from support.machine import wait_until
from support.trees import assert_tree, game, noise
from support.window import RECORD, WITH_CHOOSER, runs


def wait_for_megabytes(window, least):
    figure = re.compile(r"([\d.]+) MB of .*/s")
    wait_until(lambda: any(float(found[1]) >= least for text in window.texts()
                           if (found := figure.match(text))), "the download to advance")


def figures(window):
    """Megabytes done and in all, after checking that the percent agrees with them."""
    done, total = map(float, re.match(r"([\d.]+) MB of ([\d.]+) MB", window.see(" of ")).groups())
    assert abs(int(window.see("%")[:-1]) - 100 * done / total) < 3
    return done, total


def lift_the_limit(window):
    window.press("Settings")
    window.press("Downloads")
    window.fill("Speed limit", "")
    window.press("Done")


def test_a_paused_first_install_outlasts_closing_and_goes_elsewhere(studio, nginx, player,
                                                                    open_window):
    build = game("1", {"data": noise(12_000_000)})
    studio.push(build, "1")
    player.run("settings", "limit-rate", "2M")
    window = open_window()
    window.press("Install")
    wait_for_megabytes(window, 2)
    window.press("Pause")
    window.see("Paused")
    done, total = figures(window)
    window.close()

    player.run("settings", "limit-rate", "20k")
    nginx.forget()
    window = open_window(**WITH_CHOOSER)
    window.see("Paused")
    assert figures(window) == (done, total)
    elsewhere = player.machine.home / "elsewhere"
    elsewhere.mkdir()
    window.press("Change folder…")
    window.choose_folder("Choose where", elsewhere)
    window.see("will be installed in")
    window.see("Paused")
    assert not player.dir.exists() and nginx.bytes_sent() < 100_000

    window.press("Resume")
    wait_for_megabytes(window, done)
    assert figures(window)[1] == total
    lift_the_limit(window)
    window.see("Up to date")
    window.close()
    assert_tree(elsewhere, build)
    assert nginx.bytes_sent() < (total - done + 1.2) * 1_000_000


def test_a_running_first_install_goes_elsewhere_and_is_cancelled(studio, player, open_window):
    studio.push(game("1", {"data": noise(3_000_000)}), "1")
    player.run("settings", "limit-rate", "20k")
    elsewhere = player.machine.home / "elsewhere"
    elsewhere.mkdir()
    window = open_window(**WITH_CHOOSER)
    window.press("Install")
    window.see("kB/s")
    window.press("Change folder…")
    window.choose_folder("Choose where", elsewhere)
    window.see("will be installed in")
    window.see("Downloading version 1")
    assert not player.dir.exists()

    (elsewhere / "notes.txt").write_text("mine")
    window.press("Cancel install…")
    window.press("Keep it")
    window.see_no("Cancel the install?")
    window.press("Cancel install…")
    window.press("Delete the download")
    window.see("The install was cancelled")
    window.see("ready to install")
    window.close()
    assert [path.name for path in elsewhere.iterdir()] == ["notes.txt"]


def test_a_pause_meets_a_mandatory_release(installed, studio, player, open_window):
    studio.push(game("2", {"data": noise(3_000_000)}), "2")
    player.run("settings", "limit-rate", "20k")
    window = open_window()
    window.see("Downloading version 2")
    window.press("Pause")
    window.button("Play anyway")
    studio.push(game("3", script=RECORD), "3", "--mandatory", "--force")
    window.press("Play anyway")
    window.see("This update is required")
    window.close()

    window = open_window()
    window.see("Version 3\nThis update is required")
    assert player.run("status")["version"] == "1"
    window.press("Resume")
    window.press("Play")
    assert runs(player, 1) == [["3", "en"]]
    window.close()


def test_play_checks_first(installed, studio, player, open_window):
    window = open_window()
    window.see("Up to date")
    studio.push(game("2", script=RECORD), "2", "--mandatory")
    window.press("Play")
    assert runs(player, 1) == [["2", "en"]]

    window.see("Up to date")
    studio.sign("maintenance", "--channel", "stable", "--until", "2099-01-01T00:00Z")
    window.press("Play")
    window.see("down for maintenance")
    assert len(runs(player, 1)) == 1
    window.press("Play anyway")
    assert len(runs(player, 2)) == 2
    window.close()


def test_offline_with_a_file_missing(installed, nginx, player, open_window):
    (player.dir / "data").unlink()
    nginx.stop()
    assert "missing" in player.run("play", expect=3)["message"]
    window = open_window()
    window.see("files are missing")
    assert not {"Play", "Play anyway"} & {widget.name for widget in window.widgets()}
    nginx.start()
    window.press("Retry")
    window.see("Up to date")
    assert (player.dir / "data").read_text() == "one"
    window.close()


def test_an_open_window_takes_a_locked_release_when_it_opens(installed, studio, player, nginx,
                                                             open_window):
    season = game("2", {"cards": noise(500_000)})
    studio.push(season, "2", "--at", "+10d", "--encrypt")
    window = open_window()
    window.see("Version 2 is downloaded and starts ")
    nginx.forget()
    studio.sign("unlock", "--force")
    wait_until((player.dir / "cards").exists, "the window's next check", timeout=120)
    window.see_no("is downloaded")
    assert_tree(player.dir, season)
    assert nginx.bytes_sent() < 50_000
