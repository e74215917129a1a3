"""Publishes the sample game, and opens the launcher on an update. `./dev demo` runs this."""

import contextlib
import os
import re
import signal
import sys
import tempfile
import time
from pathlib import Path

from support import BUILD, CHECKOUT
from support.account_server import AccountServer
from support.actors import Player, Studio
from support.game_side import game_files
from support.machine import Machine, Running
from support.nginx import Nginx
from support.programs import Programs
from support.sample_game import push_sample, sample_tree

USER, PASSWORD = "demo@example.com", "leafpup-40"
LOOK = CHECKOUT / "patches/sample-game/look.ini"
NEWS = CHECKOUT / "resources/news"
DESKTOP = ["DISPLAY", "WAYLAND_DISPLAY", "XDG_RUNTIME_DIR", "XAUTHORITY", "GDK_SCALE"]
LOCALE = ["LANG", "LANGUAGE", "LC_ALL", "LC_MESSAGES", "TZ"]
FOR_EVER = 365 * 24 * 3600


def announce(text: str) -> None:
    print(f"\n==> {text}", flush=True)


def users_own(names: list[str]) -> dict[str, str]:
    return {name: os.environ[name] for name in names if os.environ.get(name)}


def new_machine(stack: contextlib.ExitStack, home: Path) -> Machine:
    """As a test's, but in the user's language and with no test's strictness."""
    machine = Machine(Programs.built(BUILD), home)
    stack.callback(machine.close)
    for name in ("G_DEBUG", "G_SLICE", "OUTRIDER_RETRY_DELAYS", "TZ"):
        del machine.env[name]
    machine.env |= users_own(LOCALE) | {"OUTRIDER_CHECK_SECONDS": "5"}
    return machine


def show(player: Player, *arguments: str, stdin: str | None = None) -> None:
    announce(f"outrider-cli {' '.join(arguments)}")
    print(player.run(*arguments, json=False, stdin=stdin).stdout, end="")


def publish(studio: Studio, version: str, account_url: str) -> None:
    announce(f"outrider-publish push: {version}")
    tree = sample_tree(version, account_url)
    print(push_sample(studio, version, tree, json=False).stdout, end="")


def add_news(studio: Studio, name: str, titles: tuple[str, str], image: str, *more: object) -> None:
    texts = [f"--title={code}={title}" for code, title in zip(("en", "ru"), titles)]
    texts += [f"--body={code}={NEWS / name}.{code}.md" for code in ("en", "ru")]
    studio.sign("news add", "--channel", "stable", "--id", name, "--image", NEWS / image,
                *texts, *more)


def publish_news(studio: Studio) -> None:
    announce("outrider-publish news add: three items, and the winter season's look")
    add_news(studio, "meadow", ("Meet the monsters", "Знакомьтесь: монстры"), "meadow.jpg")
    add_news(studio, "cup", ("Community cup", "Кубок сообщества"), "cup.jpg")
    add_news(studio, "winter", ("Winter is here", "Пришла зима"), "new-cards.jpg", "--pin",
             "--art", NEWS / "winter.jpg",
             "--headline=en=The long night\nhas come.", "--headline=ru=Настала\nдолгая ночь.",
             "--tagline=en=The monsters are out under the northern lights.",
             "--tagline=ru=Монстры вышли посмотреть на северное сияние.")


def release_during_play(studio: Studio, player: Player, launcher: Running) -> None:
    """Waits for the game to start, so that it is the game that tells of the update."""
    while not game_files(player, "games"):
        if launcher.process.poll() is not None:
            return
        time.sleep(0.2)
    announce("The game runs. outrider-publish promote: 1.2.0 from beta to stable")
    print(studio.sign("promote", "--from", "beta", "--to", "stable", json=False).stdout, end="")


def play_in_window(studio: Studio, player: Player) -> bool:
    """False when there is no display for it."""
    desktop = {"XAUTHORITY": str(Path.home() / ".Xauthority")} | users_own(DESKTOP)
    if "DISPLAY" not in desktop and "WAYLAND_DISPLAY" not in desktop:
        return False
    announce("Opening the launcher. Close it, or press Ctrl-C here, to end the demo.")
    window = player.machine.start(
        "outrider", "--profile", player.profile, "--dir", player.dir, env=desktop
    )
    release_during_play(studio, player, window)
    result = window.wait(expect=None, timeout=FOR_EVER)
    if result.code != 0:
        print(f"The window ended with {result.code}, so the command line goes on.\n{result.stderr}")
    return result.code == 0


def play_in_terminal(studio: Studio, player: Player, server: Nginx) -> None:
    server.forget()
    show(player, "update")
    size = sum((player.dir / name).stat().st_size for name in sample_tree("1.1.0"))
    print(f"By nginx's log: {server.bytes_sent():,} bytes downloaded for a build of {size:,}.")
    show(player, "login", "--user", USER, "--password-stdin", stdin=PASSWORD)
    show(player, "play", "--option", "bestiary", "--", "--text")
    show(player, "components", "add", "voice-ru")
    words = ["play", "--option", "default", "--", "--text", "--until-update=1.1.0"]
    playing = player.start(*words, json=False)
    release_during_play(studio, player, playing)
    announce(f"outrider-cli {' '.join(words)}")
    print(playing.wait().stdout, end="")


def run(stack: contextlib.ExitStack) -> None:
    work = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="outrider-demo-")))
    studio = Studio(new_machine(stack, work / "studio"))
    server = stack.enter_context(Nginx(studio.repo, work / "nginx"))
    accounts = stack.enter_context(AccountServer())
    accounts.add(USER, PASSWORD)
    player = Player(new_machine(stack, work / "player"), studio.profile)
    announce(f"nginx is on {server.url}, the account server on {accounts.url}, all in {work}")

    studio.init(server.url, game="sample-game", account_url=accounts.url)
    unnamed = re.sub(rb"(?m)^name =.*\n", b"", studio.profile.read_bytes())
    studio.profile.write_bytes(unnamed + LOOK.read_bytes())
    publish(studio, "1.0.0", accounts.url)
    show(player, "update")
    publish(studio, "1.1.0", accounts.url)
    publish(studio, "1.2.0", accounts.url)
    publish_news(studio)
    announce(f"Sign in as {USER} with the password {PASSWORD}")
    announce("The Play button's menu has the bestiary, and the settings have the Russian voices")
    if not play_in_window(studio, player):
        play_in_terminal(studio, player, server)


def main() -> None:
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, lambda received, _: sys.exit(128 + received))
    with contextlib.ExitStack() as stack:
        run(stack)


if __name__ == "__main__":
    main()
