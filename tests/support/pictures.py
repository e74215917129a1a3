"""Pictures of one colour each, so that a test can tell which of them is on the screen."""

from __future__ import annotations

import struct
import subprocess
import zlib
from pathlib import Path

from support.actors import Studio
from support.window import Window

Colour = tuple[int, int, int]
GREY = (200, 200, 200)  # which a JPEG keeps exactly
RED, GREEN, BLUE, YELLOW = (250, 1, 2), (3, 250, 4), (5, 6, 250), (250, 240, 7)


def png(path: Path, colour: Colour, width: int = 600, height: int = 300) -> Path:
    def chunk(kind: bytes, data: bytes) -> bytes:
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))

    rows = (b"\0" + bytes(colour) * width) * height
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(
        b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", struct.pack(">IIBBBBB", width, height, 8, 2, 0, 0, 0))
        + chunk(b"IDAT", zlib.compress(rows)) + chunk(b"IEND", b"")
    )
    return path


def plain_pictures(folder: Path) -> list[Path]:
    """The files below the folder that anyone could open as a picture."""
    return [path for path in folder.rglob("*") if path.is_file()
            and path.read_bytes().startswith((b"\x89PNG", b"\xff\xd8\xff\xe0"))]


def _shows(display: str, window: str, *colours: Colour) -> bool:
    command = ["import", "-display", display, "-window", window, "-depth", "8", "rgb:-"]
    screen = subprocess.check_output(command)
    return all(bytes(colour) * 40 in screen for colour in colours)


def is_on_screen(window: Window, colour: Colour) -> bool:
    return _shows(window.display, window.on_screen()[0], colour)


def publish_both_formats(studio: Studio) -> None:
    """Two cards, for shows_both_formats: a package must carry each format's coders."""
    jpeg = studio.machine.home / "фото.jpg"
    subprocess.run(["convert", png(jpeg.with_suffix(".png"), GREY), "-type", "TrueColor", jpeg],
                   check=True)
    for picture in (jpeg, png(studio.machine.home / "card.png", RED)):
        studio.sign("news add", "--channel", "stable", "--title", f"en={picture.name}",
                    "--image", picture)


def shows_both_formats(display: str) -> bool:
    return _shows(display, "root", GREY, RED)


def see_colour(window: Window, colour: Colour, shown: bool = True) -> None:
    window.wait_for(lambda: is_on_screen(window, colour) == shown, f"{colour} being {shown}")
