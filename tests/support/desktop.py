"""A Linux desktop for one test: a private bus with its services, and a stand-in for systemctl."""

from __future__ import annotations

import contextlib
import os
import select
import subprocess
import tempfile
import threading
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from gi.repository import Gio, GLib

from support.keyring import BUS_CONFIGURATION
from support.machine import Machine, wait_until

NOTIFICATIONS = "org.freedesktop.Notifications"
GNOME = "org.gnome.SessionManager"
KDE = "org.freedesktop.PowerManagement"
LOGIND = "org.freedesktop.login1"
NETWORK = "org.freedesktop.NetworkManager"
# Each service's path, interface, and methods with the types that they take and give.
SERVICES: dict[str, tuple[str, str, dict[str, tuple[str, str]]]] = {
    NOTIFICATIONS: ("/org/freedesktop/Notifications", NOTIFICATIONS,
                    {"Notify": ("s u s s s as a{sv} i", "u"), "CloseNotification": ("u", "")}),
    GNOME: ("/org/gnome/SessionManager", GNOME,
            {"Inhibit": ("s u s u", "u"), "Uninhibit": ("u", "")}),
    KDE: ("/org/freedesktop/PowerManagement/Inhibit", f"{KDE}.Inhibit",
          {"Inhibit": ("s s", "u"), "UnInhibit": ("u", "")}),
    LOGIND: ("/org/freedesktop/login1", f"{LOGIND}.Manager", {"Inhibit": ("s s s s", "h")}),
    NETWORK: ("/org/freedesktop/NetworkManager", NETWORK, {}),
}
HANDLE = 7  # of every notification and inhibitor


def _describe(interface: str, methods: dict[str, tuple[str, str]]) -> Any:
    xml = f'<node><interface name="{interface}"><property name="Metered" type="u" access="read"/>'
    for name, (takes, gives) in methods.items():
        arguments = [f'<arg type="{kind}" direction="in"/>' for kind in takes.split()]
        arguments += [f'<arg type="{kind}" direction="out"/>' for kind in gives.split()]
        xml += f'<method name="{name}">{"".join(arguments)}</method>'
    return Gio.DBusNodeInfo.new_for_xml(xml + "</interface></node>").interfaces[0]


class Desktop:
    """One bus is both the session's and the system's."""

    def __init__(self, address: str) -> None:
        self.env = {"DBUS_SESSION_BUS_ADDRESS": address, "DBUS_SYSTEM_BUS_ADDRESS": address}
        self.taskbar: list[tuple[str, dict[str, Any]]] = []
        self.notifications: list[tuple[Any, ...]] = []
        self.withdrawn = 0
        self.inhibitors: dict[str, tuple[Any, ...]] = {}
        self.metered = False
        self._logind_pipe: int | None = None
        self._context = GLib.MainContext()
        self._context.push_thread_default()
        flags = Gio.DBusConnectionFlags
        self._bus = Gio.DBusConnection.new_for_address_sync(
            address, flags.AUTHENTICATION_CLIENT | flags.MESSAGE_BUS_CONNECTION
        )
        for path, interface, methods in SERVICES.values():
            self._bus.register_object(path, _describe(interface, methods), self._on_call,
                                      lambda *_: GLib.Variant("u", 1 if self.metered else 2))
        self._bus.signal_subscribe(None, "com.canonical.Unity.LauncherEntry", "Update", None, None,
                                   0, lambda *words: self.taskbar.append(words[-1].unpack()))
        self._context.pop_thread_default()
        for name in SERVICES:
            self._ask_daemon("RequestName", GLib.Variant("(su)", (name, 0)))
        self._open = True
        self._thread = threading.Thread(target=self._serve)
        self._thread.start()

    def _serve(self) -> None:
        while self._open:
            self._context.iteration(True)

    def _ask_daemon(self, method: str, arguments: Any) -> None:
        daemon = "org.freedesktop.DBus"
        self._bus.call_sync(daemon, "/", daemon, method, arguments, None, 0, -1)

    def _on_call(self, bus: Any, sender: str, path: str, interface: str, method: str,
                 arguments: Any, call: Any) -> None:
        service = next(name for name in SERVICES if interface.startswith(name))
        words = arguments.unpack()
        if service == LOGIND:
            self._logind_pipe, theirs = os.pipe()
            call.return_value_with_unix_fd_list(GLib.Variant("(h)", (0,)),
                                                Gio.UnixFDList.new_from_array([theirs]))
        else:
            gives = SERVICES[service][2][method][1]
            call.return_value(GLib.Variant("(u)", (HANDLE,)) if gives else None)
        if method == "Notify":
            self.notifications.append(words)
        elif method == "Inhibit":
            self.inhibitors[service] = words
        elif words == (HANDLE,) and service == NOTIFICATIONS:
            self.withdrawn += 1
        elif words == (HANDLE,):
            del self.inhibitors[service]

    def keeps_awake(self) -> list[str]:
        """The services that hold an inhibitor. logind's lasts while its descriptor is open."""
        if LOGIND in self.inhibitors and select.select([self._logind_pipe], [], [], 0)[0]:
            del self.inhibitors[LOGIND]
        return list(self.inhibitors)

    def remove(self, service: str) -> None:
        self._ask_daemon("ReleaseName", GLib.Variant("(s)", (service,)))

    def click_notification(self) -> None:
        self._bus.emit_signal(None, SERVICES[NOTIFICATIONS][0], NOTIFICATIONS, "ActionInvoked",
                              GLib.Variant("(us)", (HANDLE, "default")))

    def close(self) -> None:
        self._open = False
        self._context.wakeup()
        self._thread.join()
        self._bus.close_sync()


@contextlib.contextmanager
def private_desktop() -> Iterator[Desktop]:
    # Not under the test's own folder, whose path is too long for a socket.
    with tempfile.TemporaryDirectory() as home:
        socket, configuration = Path(home, "bus"), Path(home, "bus.conf")
        configuration.write_text(BUS_CONFIGURATION.format(path=socket))
        command = ["dbus-daemon", f"--config-file={configuration}", "--print-address"]
        with subprocess.Popen(command, env={"HOME": home}, stdout=subprocess.PIPE,
                              stderr=subprocess.DEVNULL) as daemon:
            try:
                assert daemon.stdout and daemon.stdout.readline()
                with contextlib.closing(Desktop(f"unix:path={socket}")) as desktop:
                    yield desktop
            finally:
                daemon.kill()


def pretend_systemd(machine: Machine) -> Path:
    """Gives the file in which the machine's systemctl now lists what it is asked."""
    program = machine.home / "bin/systemctl"
    program.parent.mkdir(exist_ok=True)
    program.write_text('#!/bin/sh\necho "$*" >> ~/systemctl\n')
    program.chmod(0o755)
    machine.env["PATH"] = f"{program.parent}:{machine.env['PATH']}"
    Path(machine.env["XDG_RUNTIME_DIR"], "systemd").mkdir()
    return machine.home / "systemctl"


def entry_command(path: Path, group: str = "Desktop Entry") -> list[str]:
    """What a desktop would run, once the entry has been found valid."""
    assert subprocess.check_output(["desktop-file-validate", path], text=True) == ""
    entry = GLib.KeyFile()
    entry.load_from_file(str(path), GLib.KeyFileFlags.NONE)
    return list(GLib.shell_parse_argv(entry.get_string(group, "Exec").replace("%%", "%"))[1])


def wait_for_log(machine: Machine, text: str) -> None:
    log = machine.home / ".local/state/outrider/test-game/outrider.log"
    wait_until(lambda: text in log.read_text(), f"“{text}” in the log")
