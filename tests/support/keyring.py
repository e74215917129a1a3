"""Desktop keyrings for one test: a real GNOME Keyring on a bus of its own, and a mute bus."""

from __future__ import annotations

import contextlib
import socket
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

from support.machine import wait_until

BUS_CONFIGURATION = """<busconfig><type>session</type><listen>unix:path={path}</listen>
<policy context="default">
<allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/>
</policy></busconfig>"""


@contextlib.contextmanager
def _running(command: list[str], env: dict[str, str], stdin: bytes = b"") -> Iterator[None]:
    quiet = subprocess.DEVNULL
    process = subprocess.Popen(command, env=env, stdin=subprocess.PIPE, stdout=quiet, stderr=quiet)
    try:
        assert process.stdin
        with process.stdin:
            process.stdin.write(stdin)
        yield
    finally:
        process.kill()
        process.wait()


def _has_secret_service(env: dict[str, str]) -> bool:
    question = ["dbus-send", "--session", "--print-reply", "--dest=org.freedesktop.secrets"]
    question += ["/org/freedesktop/secrets/aliases/default", "org.freedesktop.DBus.Properties.Get"]
    question += ["string:org.freedesktop.Secret.Collection", "string:Locked"]
    return b"false" in subprocess.run(question, env=env, capture_output=True).stdout


@contextlib.contextmanager
def gnome_keyring() -> Iterator[str]:
    """Gives the value for DBUS_SESSION_BUS_ADDRESS."""
    # Not under the test's own folder, whose path is too long for a socket.
    with tempfile.TemporaryDirectory() as home:
        bus, configuration = Path(home, "bus"), Path(home, "bus.conf")
        configuration.write_text(BUS_CONFIGURATION.format(path=bus))
        address = f"unix:path={bus}"
        env = {"HOME": home, "XDG_RUNTIME_DIR": home, "DBUS_SESSION_BUS_ADDRESS": address}
        daemon = ["gnome-keyring-daemon", "--foreground", "--components=secrets", "--unlock"]
        with _running(["dbus-daemon", f"--config-file={configuration}"], env):
            wait_until(bus.exists, "the bus")
            with _running(daemon, env, stdin=b"keyring password"):
                wait_until(lambda: _has_secret_service(env), "the keyring")
                yield address


@contextlib.contextmanager
def mute_bus() -> Iterator[str]:
    """The same for a bus that takes connections and never answers."""
    with tempfile.TemporaryDirectory() as home, socket.socket(socket.AF_UNIX) as listener:
        listener.bind(f"{home}/bus")
        listener.listen(16)
        yield f"unix:path={home}/bus"
