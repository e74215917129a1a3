"""The real window, read and pressed as a screen reader would, and typed into through X."""

from __future__ import annotations

import contextlib
import os
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

import gi

from support.actors import Player
from support.machine import PATIENCE, Result, wait_until

gi.require_version("Atspi", "2.0")
from gi.repository import Atspi, Gio, GLib  # noqa: E402

T = TypeVar("T")
REGISTRY = "org.a11y.atspi.Registry"
ROOT = "/org/a11y/atspi/accessible/root"
CACHE = "/org/a11y/atspi/cache"
TEXTS = {"label", "alert", "notification"}
BUTTONS = {"push button", "toggle button", "check box"}
FIELDS = {"text", "password text"}
SHOWN_PRESSED = 0.26  # seconds for which GTK draws a button as pressed before it acts
CONTROLS = BUTTONS | FIELDS | {"progress bar"}
GTK_ENV = {
    "DBUS_SESSION_BUS_ADDRESS": "disabled:",
    "GSETTINGS_BACKEND": "memory",
}
# GTK's file chooser leaks a few objects. In GLib's own slabs they, and only such, go unnoticed.
WITH_CHOOSER = {"G_SLICE": None}
# Scripts for a game: one notes each start for `runs`, and one stays until ~/quit exists.
RECORD = "echo $OUTRIDER_VERSION $OUTRIDER_LANG $OUTRIDER_TOKEN $GTK_THEME $GDK_DEBUG $* >> ~/runs"
LINGER = "while [ ! -e ~/quit ]; do sleep 0.05; done"
BUS_CONFIGURATION = """<busconfig>
  <listen>unix:dir={folder}</listen>
  <policy context="default">
    <allow own="*"/><allow send_destination="*"/><allow receive_sender="*"/>
  </policy>
</busconfig>"""


def runs(player: Player, count: int) -> list[list[str]]:
    """What each start of the game saw: version, language, then any token and arguments."""
    file = player.machine.home / "runs"
    wait_until(lambda: file.read_text().count("\n") >= count, "the game")
    return [line.split() for line in file.read_text().splitlines()]


class Bus:
    """A private accessibility bus."""

    def __init__(self, address: str) -> None:
        self.address = address
        flags = Gio.DBusConnectionFlags
        self.connection = Gio.DBusConnection.new_for_address_sync(
            address, flags.AUTHENTICATION_CLIENT | flags.MESSAGE_BUS_CONNECTION
        )

    def call(self, peer: str, path: str, method: str, types: str = "", *arguments: object) -> Any:
        interface, name = method.rsplit(".", 1)
        values = GLib.Variant(f"({types})", arguments)
        answer = self.connection.call_sync(peer, path, interface, name, values, None, 0,
                                           int(PATIENCE * 1000))
        return next(iter(answer.unpack()), None)

    def ask_daemon(self, method: str, name: str) -> Any:
        daemon = "org.freedesktop.DBus"
        return self.call(daemon, "/", f"{daemon}.{method}", "s", name)

    def peer_of(self, pid: int) -> str | None:
        for peer, _ in self.call(REGISTRY, ROOT, "org.a11y.atspi.Accessible.GetChildren"):
            with contextlib.suppress(GLib.Error):
                if self.ask_daemon("GetConnectionUnixProcessID", peer) == pid:
                    return str(peer)
        return None


@contextlib.contextmanager
def _daemon(command: list[str], env: dict[str, str]) -> Iterator[subprocess.Popen[str]]:
    with subprocess.Popen(command, env=env, text=True, stdout=subprocess.PIPE,
                          stderr=subprocess.DEVNULL) as process:
        try:
            yield process
        finally:
            process.kill()


@contextlib.contextmanager
def accessibility_bus(display: str) -> Iterator[Bus]:
    with contextlib.ExitStack() as stack:
        folder = stack.enter_context(tempfile.TemporaryDirectory())
        with open(f"{folder}/bus.conf", "w") as file:
            file.write(BUS_CONFIGURATION.format(folder=folder))
        env = {"PATH": os.environ["PATH"], "HOME": folder, "DISPLAY": display}
        command = ["dbus-daemon", f"--config-file={file.name}", "--print-address"]
        daemon = stack.enter_context(_daemon(command, env))
        assert daemon.stdout
        bus = Bus(daemon.stdout.readline().strip())
        env |= {"AT_SPI_BUS_ADDRESS": bus.address, "DBUS_SESSION_BUS_ADDRESS": bus.address}
        stack.enter_context(_daemon(["/usr/libexec/at-spi2-registryd"], env))
        wait_until(lambda: bool(bus.ask_daemon("NameHasOwner", REGISTRY)), "the registry")
        yield bus


@dataclass(frozen=True)
class Widget:
    path: str
    role: str
    name: str
    enabled: bool
    focused: bool


class Window:
    """Runs with no session bus, and dies of any GTK critical."""

    def __init__(self, player: Player, display: str, bus: Bus, usual_dir: bool = False,
                 **env: object) -> None:
        """With `usual_dir`, it opens on the remembered folder, and not on the player's."""
        self.display, self.bus = display, bus
        env = {"AT_SPI_BUS_ADDRESS": bus.address, **GTK_ENV, **env}
        if usual_dir:
            self.running = player.machine.start("outrider", "--profile", player.profile,
                                                env={"DISPLAY": display, **env})
        else:
            self.running = player.open_window(display, **env)
        self.peer = ""
        self.peer = self._wait(lambda: bus.peer_of(self.running.process.pid), "the window")
        self.focus()

    def xdotool(self, *arguments: object) -> str:
        return subprocess.run(["xdotool", *map(str, arguments)], env={"DISPLAY": self.display},
                              capture_output=True, text=True, timeout=PATIENCE).stdout

    def on_screen(self, title: str = ".") -> list[str]:
        """The ids of this process's X windows that are shown."""
        search = ["search", "--all", "--onlyvisible", "--pid", self.running.process.pid]
        return self.xdotool(*search, "--name", title).split()

    def focus(self, title: str = ".") -> None:
        """With no window manager, nothing else gives a window the keyboard."""
        shown = self._wait(lambda: self.on_screen(title), f"a window named {title}")
        self.xdotool("windowfocus", "--sync", shown[0])

    def _call(self, path: str, method: str, types: str = "", *arguments: object) -> Any:
        return self.bus.call(self.peer, path, f"org.a11y.atspi.{method}", types, *arguments)

    def _children(self) -> dict[str, list[str]]:
        """GTK describes a widget only once it has been asked for."""
        children: dict[str, list[str]] = {}
        waiting = [ROOT]
        for path in waiting:
            children[path] = [child for _, child in self._call(path, "Accessible.GetChildren")]
            waiting += children[path]
        return children

    def widgets(self) -> list[Widget]:
        """Those that are shown, the frontmost first; none if one went while they were listed."""
        try:
            children = self._children()
            items = {item[0][1]: item for item in self._call(CACHE, "Cache.GetItems")}
        except GLib.Error:
            return []

        def below(parent: str) -> Iterator[Widget]:
            for path in reversed(children[parent]):
                *_, name, role, _, (states, _) = items.get(path, ("", 0, "", (0, 0)))
                if states >> Atspi.StateType.VISIBLE & 1:
                    enabled = bool(states >> Atspi.StateType.SENSITIVE & 1)
                    focused = bool(states >> Atspi.StateType.FOCUSED & 1)
                    yield Widget(path, Atspi.role_get_name(role), name, enabled, focused)
                    yield from below(path)

        return list(below(ROOT))

    def texts(self) -> list[str]:
        return [widget.name for widget in self.widgets() if widget.role in TEXTS]

    def _wait(self, condition: Callable[[], T | None], what: str) -> T:
        deadline = time.monotonic() + PATIENCE / 2
        while not (value := condition()):
            assert self.running.process.poll() is None, str(self.running.wait(None))
            assert time.monotonic() < deadline, f"no {what} in {self.peer and self.texts()}"
            time.sleep(0.05)
        return value

    def wait_for(self, condition: Callable[[], T | None], what: str) -> T:
        return self._wait(condition, what)

    def _find(self, matches: Callable[[Widget], bool], what: str) -> Widget:
        return self._wait(lambda: [widget for widget in self.widgets() if matches(widget)], what)[0]

    def see(self, text: str) -> str:
        """Waits for a label that holds the text, and gives all of it."""
        return self._find(lambda w: w.role in TEXTS and text in w.name, f"“{text}”").name

    def see_no(self, text: str) -> None:
        self._wait(lambda: (shown := "".join(self.texts())) and text not in shown,
                   f"end of “{text}”")

    def see_focus(self, name: str) -> None:
        self._find(lambda w: w.focused and w.name == name, f"focus on “{name}”")

    def _is_laid_out(self, widget: Widget) -> bool:
        """GTK lists the controls of a page that has never been shown, but they do nothing yet."""
        with contextlib.suppress(GLib.Error):
            box = self._call(widget.path, "Component.GetExtents", "u", Atspi.CoordType.WINDOW)
            return bool(box[2] > 0)
        return False

    def _control(self, roles: set[str], name: str) -> Widget:
        return self._find(
            lambda w: w.role in roles and w.name == name and w.enabled and self._is_laid_out(w),
            f"control “{name}”",
        )

    def button(self, name: str) -> Widget:
        return self._control(BUTTONS, name)

    def press(self, name: str) -> None:
        """Returns once the button has acted, so that the next step cannot see the view before."""
        button = self.button(name)
        assert self._call(button.path, "Action.DoAction", "i", 0)
        if button.role != "check box":
            time.sleep(SHOWN_PRESSED)

    def choose_item(self, name: str) -> None:
        """In a menu that is open."""
        item = self._control({"radio menu item", "menu item"}, name)
        assert self._call(item.path, "Action.DoAction", "i", 0)

    def fill(self, name: str, text: str) -> None:
        field = self._control(FIELDS, name)
        assert self._call(field.path, "EditableText.SetTextContents", "s", text)

    def keys(self, *keys: str) -> None:
        self.xdotool("key", *keys)

    def type(self, text: str, *then_keys: str) -> None:
        self.xdotool("type", "--delay", 1, text)
        if then_keys:
            self.keys(*then_keys)

    def click(self, text: str, button: int = 1, times: int = 1) -> None:
        """On the first letters of the label that is that text."""
        label = self._find(lambda w: w.role in TEXTS and w.name == text, f"“{text}”")
        x, y, *_ = self._call(label.path, "Component.GetExtents", "u", Atspi.CoordType.WINDOW)
        self.xdotool("mousemove", "--window", self.on_screen()[0], x + 12, y + 10,
                     "click", "--repeat", times, "--delay", 20, button)

    def clipboard(self) -> str:
        command = ["xclip", "-display", self.display, "-selection", "clipboard", "-out"]
        return subprocess.run(command, capture_output=True, text=True, timeout=PATIENCE).stdout

    def choose_folder(self, title: str, path: Path) -> None:
        """Answers GTK's file chooser."""
        self.focus(title)
        self.keys("ctrl+l")
        self._answer_chooser(title, "GtkFileChooserEntry", path, "Choose")

    def save_file(self, title: str, path: Path) -> None:
        self.focus(title)
        self._answer_chooser(title, "Name:", path, "Save")

    def _answer_chooser(self, title: str, field: str, path: Path, verb: str) -> None:
        """The path is not typed, as the chooser completes names while they are."""
        self.fill(field, str(path))
        self.press(f"{verb} {verb}")  # GTK 4.8 names a dialog's button twice
        self._wait(lambda: not self.on_screen(title), "end of the chooser")
        self.focus()

    def read_qr_code(self) -> str:
        """As a phone would, from the screen."""

        def scan() -> str:
            picture = subprocess.check_output(
                ["import", "-display", self.display, "-window", self.on_screen()[0], "pgm:-"]
            )
            with tempfile.NamedTemporaryFile(suffix=".pgm") as file:
                file.write(picture)
                file.flush()
                command = ["zbarimg", "--nodbus", "--raw", "--quiet", file.name]
                return subprocess.run(command, capture_output=True, text=True).stdout.strip()

        return self._wait(scan, "QR code")

    def unnamed_controls(self) -> list[Widget]:
        """GTK names a widget after its class when nothing else does."""
        return [
            widget for widget in self._wait(self.widgets, "widgets")
            if widget.role in CONTROLS and (not widget.name or widget.name.startswith("Gtk"))
        ]

    def close(self) -> Result:
        self.keys("ctrl+q")
        result = self.running.wait()
        assert "WARNING" not in result.stderr and "CRITICAL" not in result.stderr, result.stderr
        return result
