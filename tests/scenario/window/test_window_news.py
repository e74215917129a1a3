"""News as a player meets them. Each picture has one colour, which is looked for on the screen."""

from support.machine import wait_until
from support.pictures import BLUE, GREEN, RED, YELLOW, is_on_screen, plain_pictures, png, see_colour
from support.publishing import join
from support.trees import game

WHEEL_DOWN = 5
ARTICLE = """WINTER40

Balance:
| Card | Power |
|-|-:|
| Leafpup | ~~4000~~ 5000 |

- [x] Replays

first line
second line

![From elsewhere]({elsewhere}/tracker.png)

{filler}

![The last card](card.png)
"""


def add(studio, title, *arguments, channel="stable"):
    studio.sign("news add", "--channel", channel, f"--title=en={title}", *arguments)


def unread(window):
    return sum(widget.name == "Unread" for widget in window.wait_for(window.widgets, "widgets"))


def test_an_article_is_read_copied_and_kept_for_offline(installed, studio, nginx, player,
                                                        open_window, tmp_path):
    png(tmp_path / "card.png", GREEN)
    (tmp_path / "body.md").write_text(
        ARTICLE.format(elsewhere=nginx.url, filler="\n\n".join(["More."] * 40)))
    add(studio, "Winter", f"--body=en={tmp_path / 'body.md'}", "--image",
        png(tmp_path / "cover.png", RED), "--art", png(tmp_path / "art.png", BLUE),
        "--headline=en=The long night")
    window = open_window()
    window.see("The long night")
    see_colour(window, RED)
    see_colour(window, BLUE)
    wait_until(lambda: len(plain_pictures(player.machine.home / ".cache")) == 3, "the pictures")
    assert unread(window) == 1
    window.close()
    assert not any("tracker" in request.path for request in nginx.requests())

    nginx.stop()
    window = open_window()
    window.see("The long night")
    see_colour(window, BLUE)
    window.press("Winter")
    window.see("From elsewhere")
    assert {"Power", "Leafpup", "4000 5000", "first line\nsecond line"} <= set(window.texts())
    assert {"Completed", "The last card"} <= {widget.name for widget in window.widgets()}
    see_colour(window, RED)
    window.click("WINTER40", times=2)
    window.keys("ctrl+c")
    window.wait_for(lambda: window.clipboard() == "WINTER40", "the code")
    window.click("Leafpup", button=3)
    window.choose_item("Copy the whole text")
    window.wait_for(lambda: "Card\tPower\nLeafpup\t" in window.clipboard(), "the table")
    assert not is_on_screen(window, GREEN)
    window.keys("End")
    see_colour(window, GREEN)
    window.keys("Page_Up")
    see_colour(window, GREEN, shown=False)
    window.keys("Home")
    see_colour(window, RED)
    window.click("Leafpup", button=WHEEL_DOWN, times=10)
    see_colour(window, RED, shown=False)
    window.keys("Escape")
    window.see_no("Leafpup")
    assert unread(window) == 0
    window.close()


def test_a_table_of_sentences_shows_its_last_row(installed, studio, open_window, tmp_path):
    png(tmp_path / "card.png", GREEN, 60, 20)
    row = "| Card | " + "Deals 3 damage to every enemy creature. " * 3 + "|\n"
    (tmp_path / "body.md").write_text("| Card | Change |\n|-|-|\n" + row * 12 + "||![](card.png)|")
    add(studio, "Balance", f"--body=en={tmp_path / 'body.md'}")
    window = open_window()
    window.press("Balance")
    window.see("Change")
    window.keys("End")
    see_colour(window, GREEN)
    window.close()


def test_the_list_has_every_item_and_remembers_what_was_read(installed, studio, open_window):
    add(studio, "Rules", "--pin", "--at=2020-01-01T00:00Z")
    for number in range(25):
        add(studio, f"Item {number}")
    window = open_window()
    window.see("Pinned")
    window.press("News")
    window.press("Show older news")
    window.see_focus("Item 1")
    window.press("Item 0")
    window.press("Done")
    window.wait_for(lambda: "24" in window.texts(), "the count of unread news")
    assert window.unnamed_controls() == []
    window.close()

    window = open_window()
    window.wait_for(lambda: "24" in window.texts(), "the same count")
    window.press("News")
    window.press("Mark all as read")
    window.wait_for(lambda: unread(window) == 0, "the end of the marks")
    window.close()


def test_notes_that_cannot_be_fetched_are_not_called_absent(studio, player, open_window, tmp_path):
    (tmp_path / "notes.md").write_text("Leafpup is weaker.")
    studio.push(game("first"), "first", f"--notes=en={tmp_path / 'notes.md'}")
    (record,) = (path for path in studio.repo.rglob("*.bin") if b"Leafpup" in path.read_bytes())
    studio.push(game("second"), "second")
    player.run("update")
    away = record.rename(tmp_path / "record")
    window = open_window()
    window.press("Patch notes")
    window.see("This version has no notes.")
    window.press("first")
    window.see("The notes could not be loaded.")
    away.rename(record)
    window.see("Up to date")
    window.keys("F5")
    window.see("Leafpup is weaker.")
    window.close()


def test_a_scheduled_season_comes_out_at_its_time(installed, studio, player, open_window, tmp_path):
    add(studio, "Far off", "--at=+2h", "--headline=en=Too early", "--art",
        png(tmp_path / "art.png", BLUE))
    add(studio, "Soon", "--at=+5s", "--headline=en=Now open")
    window = open_window()
    window.see("Now open")
    assert not {"Far off", "Too early"} & set(window.texts())
    window.close()
    assert plain_pictures(player.machine.home / ".cache") == []


def test_a_private_channels_pictures_stay_encrypted(studio, player, open_window, tmp_path):
    studio.push(game("1"), "1")
    studio.sign("private create", "--channel", "qa")
    png(tmp_path / "card.png", YELLOW, 300, 400)
    (tmp_path / "notes.md").write_text("More.\n\n" * 40 + "![](card.png)")
    studio.push(game("2"), "2", f"--notes=en={tmp_path / 'notes.md'}", channel="qa")
    add(studio, "Secret", "--image", png(tmp_path / "cover.png", RED), channel="qa")
    code = studio.sign("private replace", "--channel", "qa")["code"]
    join(player, code)
    player.run("update")
    player.run("settings", "metered", "true")
    window = open_window()
    see_colour(window, RED)
    window.press("Patch notes")
    window.button("2")
    window.keys("End")
    see_colour(window, YELLOW)
    window.close()
    assert plain_pictures(studio.repo) == plain_pictures(player.machine.home / ".cache") == []
