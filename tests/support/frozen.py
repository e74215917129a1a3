"""Frozen repositories and installs, which every later Outrider must still read.

To freeze a new format version, once: PYTHONPATH=tests python3 -m support.frozen patches/formats/N
"""

from __future__ import annotations

import ctypes
import hashlib
import io
import json
import random
import shutil
import struct
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from support import BUILD
from support.actors import Player, Studio
from support.launching import OPTIONS, RUNTIME, push_with, with_editor, with_runtime
from support.machine import Machine
from support.pictures import RED, png
from support.programs import Programs
from support.trees import FOLDER, Entry, Exe, Link, Tree, game, noise, whole, write_tree

MIRROR = "https://frozen.invalid"
SAVE = {"saves/slot": b"the player's own"}
SEASON = {"season.card": b"a card that is locked"}
KEY_NAMES = ("root/root", "root/spare", "release/release", "release/ci")
LZ4_BLOCK = 128 << 10
COMPONENTS = """
[component voice-ru]
files = voice/**
language = ru

[component hd]
files = hd/**
default = true
"""


def write_keys(folder: Path) -> None:
    """Keys that anyone can derive, so that none has to be kept in the project."""
    for name in KEY_NAMES:
        key = Ed25519PrivateKey.from_private_bytes(hashlib.sha256(name.encode()).digest())
        pem = key.private_bytes(
            serialization.Encoding.PEM,
            serialization.PrivateFormat.PKCS8,
            serialization.NoEncryption(),
        )
        write_tree(folder, {f"{name}.pem": pem})


def _summarise(entry: Entry) -> str:
    if isinstance(entry, Exe):
        return f"program {hashlib.sha256(entry.data).hexdigest()}"
    if isinstance(entry, bytes):
        return f"file {hashlib.sha256(entry).hexdigest()}"
    return f"link {entry.target}" if isinstance(entry, Link) else "folder"


def summary(tree: Tree | Path) -> dict[str, str]:
    return {name: _summarise(entry) for name, entry in sorted(whole(tree).items())}


def lz4() -> ctypes.CDLL:
    return ctypes.CDLL("liblz4.so.1")


def _lz4_block(plain: bytes) -> bytes:
    packed = ctypes.create_string_buffer(2 * len(plain))
    size = lz4().LZ4_compress_HC(plain, packed, len(plain), len(packed), 12)
    return packed.raw[:size]


def _card_texts(changed: bool, seed: int) -> bytes:
    """A change shifts them all, so every block of them packs anew."""
    known = [noise(3, number).hex() for number in range(50)]
    words = enumerate(random.Random(seed).choices(known, k=20_000))
    return " ".join(word for at, word in words if not changed or at % 50).encode()


def zip_archive(changed: bool, level: int = 6) -> bytes:
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w") as archive:
        entry = zipfile.ZipInfo("cards.txt")
        archive.writestr(entry, _card_texts(changed, 1), zipfile.ZIP_DEFLATED, level)
    return out.getvalue()


def records(changed: bool, seed: int = 0) -> bytes:
    """A table in which each row's first byte tells how its second changes, which suits mixing."""
    kinds = random.Random(seed).choices(range(32), k=8000)
    return b"".join(
        struct.pack("<BBHI", kind, changed * (kind % 4 == 0) * (kind + 1), row, seed)
        for row, kind in enumerate(kinds)
    )


def _calls() -> bytes:
    """Enough like x86 code for its filter."""
    targets = random.Random(0).choices(range(0, 16_000, 1000), k=8000)
    return b"".join(struct.pack("<Bi", 0xE8, to - 5 * at) for at, to in enumerate(targets))


def unity_bundle(changed: bool) -> bytes:
    """A UnityFS bundle of card texts."""
    plain = _card_texts(changed, 0)
    blocks = [plain[at:at + LZ4_BLOCK] for at in range(0, len(plain), LZ4_BLOCK)]
    packed = list(map(_lz4_block, blocks))
    table = bytes(16) + struct.pack(">I", len(blocks))
    table += b"".join(struct.pack(">IIH", len(a), len(b), 3) for a, b in zip(blocks, packed))
    table += struct.pack(">IQQI", 1, 0, len(plain), 4) + b"CAB-cards\0"
    start = b"UnityFS\0" + struct.pack(">I", 7) + b"5.x.x\0" + b"2020.3.0f1\0"
    body = table + b"".join(packed)
    header = start + struct.pack(">QIII", 64 + len(body), len(table), len(table), 0x40)
    return header.ljust(64, b"\0") + body


def library(changed: bool, work: Path) -> bytes:
    """An x86-64 ELF library whose functions call each other, and which a change moves."""
    chance = random.Random(0)
    source = "".join(f"static int f{number}(int);" for number in range(200))
    for number in range(200):
        calls = " ^ ".join(
            f"f{chance.randrange(200)}({chance.getrandbits(30)})" for _ in range(6)
        )
        growth = "x += 7;" * (changed and number % 40 == 0)
        source += f"static int f{number}(int x) {{ {growth} return {calls}; }}\n"
        source += f"static void added{number}(void) {{}}\n" * (changed and number == 20)
    command = ["gcc", "-shared", "-nostdlib", "-xc", "-", "-o", str(work / "library")]
    subprocess.run(command, input=source.encode(), check=True)
    return (work / "library").read_bytes()


def sample_build(version: int, work: Path) -> Tree:
    """The step to version 3 takes every kind of segment that is still made, and every coder."""
    # Only a repeat that is too far for one segment to hold becomes a segment of its own.
    repeats = noise(15_000, "repeated").hex().encode().join([b"", bytes(10 << 20), b""])
    return game(str(version), {
        "cards.bundle": unity_bundle(version == 3),
        "cards.table": records(version == 3),
        "cards.zip": zip_archive(version == 3),
        "library.so": Exe(library(version == 3, work)),
        "repeats.bin": repeats if version == 3 else b"none",
        # The repeat keeps these out of the containers' segment.
        "tables.bin": records(version == 3, 1),
        "tools.bin": _calls() if version == 3 else b"no tools",
        f"данные/level-{version}.bin": noise(2000) + b"%d" % version,
        "latest": Link(f"данные/level-{version}.bin"),
        "settings.ini": b"volume = 5\n",
        "empty": b"",
        "mods": FOLDER,
    })


def _publish(studio: Studio, player: Player, builds: dict[str, Tree]) -> str:
    """Leaves the player on 2 with 1 in the store, 3 live, and 5 locked. Gives the access code."""
    studio.sign("key add", "ci", "--channel", "qa")
    notes = write_tree(studio.machine.home, {"notes": "Новые карты"}) / "notes"
    for version in "123":
        studio.push(builds[version], version, "--keep", "settings.ini", "--notes", f"ru={notes}")
        studio.sign("renew", "--lifetime", "3650d")
        if version != "3":
            player.run("update")
    write_tree(player.dir, dict(SAVE))
    code = studio.sign("private create", "--channel", "qa")["code"]
    studio.push(builds["qa"], "qa", channel="qa")
    studio.sign("promote", "--from", "stable", "--to", "season", "--public")
    studio.push(builds["3"] | SEASON, "5", "--at", "+3650d", "--encrypt", channel="season")
    studio.sign("renew", "--lifetime", "3650d")
    return str(code)


def _extras_build(version: int) -> Tree:
    """The last one gets a patch from nothing, as its lines repeat further apart than a chunk."""
    source = random.Random(0)
    lines = [source.randbytes(100).hex() for _ in range(1500)]
    own = {name: noise(3000, name) + b"%d" % version for name in ("voice/cry", "hd/card")}
    script = {"voice/lines.txt": "\n".join(source.choices(lines, k=7000) if version == 3 else [])}
    return with_runtime() | with_editor(f"x{version}") | own | script


def _publish_extras(studio: Studio, player: Player, builds: dict[str, Tree]) -> None:
    """Leaves the player on x1 without the voices, two patches away from x3, which has them all."""
    sections = OPTIONS + RUNTIME + COMPONENTS
    options_of: dict[str, list[str]] = {"x1": ["--public"], "x2": [], "x3": ["--patches=1"]}
    for version, options in options_of.items():
        push_with(studio, sections, builds[version], version, *options, channel="extras")
        if version == "x1":
            studio.sign("renew", "--lifetime", "3650d")
            player.run("channel", "extras")
            player.run("update")
    picture = png(studio.machine.home / "card.png", RED)
    studio.sign("news add", "--channel", "extras", "--title", "en=Season", "--pin",
                "--headline", "en=Winter", "--image", picture, "--art", picture)
    studio.sign("renew", "--lifetime", "3650d")


def freeze(destination: Path, work: Path) -> None:
    programs = Programs.built(BUILD)
    studio = Studio(Machine(programs, work / "studio"))
    player = Player(Machine(programs, work / "player"), studio.profile)
    write_keys(studio.keys)
    studio.init(studio.repo.as_uri(), game="frozen")
    builds = {str(version): sample_build(version, work) for version in (1, 2, 3)}
    builds["qa"] = game("qa")
    code = _publish(studio, player, builds)
    extras = {f"x{version}": _extras_build(version) for version in (1, 2, 3)}
    chooser = Player(Machine(programs, work / "chooser"), studio.profile)
    _publish_extras(studio, chooser, extras)

    shutil.copytree(studio.repo, destination / "repository", ignore=shutil.ignore_patterns(".*"))
    shutil.copytree(player.dir, destination / "game", symlinks=True)
    shutil.copytree(chooser.dir, destination / "game-extras")
    profile = studio.profile.read_text().replace(studio.repo.as_uri(), MIRROR)
    facts = {
        "access_code": code,
        "locked": summary(builds["3"] | SEASON),
        "lz4": lz4().LZ4_versionNumber(),
        "builds": {version: summary(tree) for version, tree in builds.items()},
        "extras": {version: summary(tree) for version, tree in extras.items()},
    }
    text = json.dumps(facts, indent=1, ensure_ascii=False) + "\n"
    write_tree(destination, {"outrider.ini": profile, "expected.json": text})


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        freeze(Path(sys.argv[1]), Path(scratch))
