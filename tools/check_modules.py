"""Holds src/ to the structure that docs/architecture.md describes.

Checks the module table, that each source file has a header of its name, that no files include
each other in a cycle, and that no global symbol or header's type is defined twice.
"""

import graphlib
import re
import sys
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path

SOURCE = Path("src")

BELOW_FETCH = {"base", "platform", "format", "trust", "chunk", "delta", "net"}
ENGINE = BELOW_FETCH | {"fetch", "install", "install/survey", "install/commit", "account"}
ENGINE_PARTS = {"engine", "engine/update", "engine/play", "engine/selfupdate", "engine/background"}
FRONT_END = {"base", "format", "term"}
DELTA = {"base", "chunk", "delta", "delta/match", "delta/encode"}
GUI = FRONT_END | ENGINE_PARTS | {"gui", "gui/model", "gui/widgets"}
PUBLISHER = BELOW_FETCH | {"fetch", "delta/bsdiff40", "delta/transform/container"}


def publisher(*parts: str) -> set[str]:
    return {f"publisher/{part}" for part in parts}


# Each folder, and the folders that its files may include beside their own.
MAY_INCLUDE: dict[str, set[str]] = {
    "base": set(),
    "platform": {"base"},
    "format": {"base"},
    "trust": {"base", "format"},
    "chunk": {"base"},
    "image": {"base"},
    "delta": DELTA | {"delta/transform/exe", "delta/transform/container"},
    "delta/match": DELTA - {"delta/encode"},
    "delta/mix": DELTA - {"delta/encode"},
    "delta/encode": DELTA | {"delta/mix"},
    "delta/transform/exe": DELTA,
    "delta/transform/container": DELTA,
    "delta/bsdiff40": DELTA,
    "net": {"base", "platform"},
    "fetch": BELOW_FETCH,
    "install": {"base", "platform", "format", "install/commit"},
    "install/survey": {"base", "platform", "format", "install"},
    "install/commit": {"base", "platform", "format", "install", "install/survey"},
    "account": {"base", "platform", "format", "net"},
    "engine": ENGINE | {"engine/background"},
    "engine/background": ENGINE | {"engine", "engine/update", "engine/selfupdate"},
    "engine/update": ENGINE | {"engine"},
    "engine/play": ENGINE | {"engine", "engine/update"},
    "engine/selfupdate": ENGINE | {"engine", "engine/update"},
    "publisher/storage": PUBLISHER,
    "publisher/keys": PUBLISHER,
    "publisher/repository": PUBLISHER | publisher("storage", "keys"),
    "publisher/build": PUBLISHER | {"image"} | publisher("storage"),
    "publisher/make": PUBLISHER | publisher("storage", "repository"),
    "publisher/ops": PUBLISHER | publisher("storage", "keys", "repository", "build", "make"),
    "publisher/package": PUBLISHER | publisher("storage", "repository", "build", "ops"),
    "publisher/stats": {"base", "platform", "format"},
    "publisher/cli": FRONT_END
    | publisher("storage", "keys", "repository", "build", "make", "ops", "package", "stats"),
    "term": {"base", "platform"},
    "cli": FRONT_END | ENGINE_PARTS,
    "gui/model": FRONT_END | ENGINE_PARTS,
    "gui/widgets": GUI | {"image"},
    "gui/pages": GUI,
    "gui/dialogs": GUI,
    "gui": GUI | {"gui/pages", "gui/dialogs"},
    "stub": {"base"},
}
# System headers that only some folders may see, by how their names begin.
CONFINED = {
    ("gtk/", "gdk/"): {"gui", "gui/widgets", "gui/pages", "gui/dialogs"},
    ("curl/",): {"net"},
    ("archive",): publisher("build", "package"),
    ("windows.h", "unistd.h", "sys/", "fcntl.h"): {"platform", "stub"},
}
# These folders hold one implementation each of their parent's headers.
SYSTEMS = ("posix", "win32")

INCLUDE = re.compile(r'^\s*#\s*include\s*(["<])([^">]+)', re.M)
COMMAND = re.compile(r"^const Command \w+ =", re.M)
TYPE = re.compile(r"^(?:\} (\w+);|typedef [^;{(]*?(\w+);|typedef [^;{(]*\(\*(\w+)\))", re.M)
SYMBOL = re.compile(
    r"^(?!static|typedef|extern)[A-Za-z][\w *]*[ *](\w+)(?:\([^;{]*\)\n\{|(?:\[\w*\])? =)", re.M
)


def portable(path: Path) -> Path:
    """The path from src/, without the folder of a system."""
    return Path(*(part for part in path.relative_to(SOURCE).parts if part not in SYSTEMS))


def check_includes(path: Path, text: str) -> Iterator[str]:
    folder = portable(path).parent.as_posix()
    if folder not in MAY_INCLUDE:
        yield f"{folder} is not in the module table"
        return
    if re.search(r"\b(_WIN32|G_OS_WIN32)\b", text) and folder != "platform":
        yield "only platform/ may ask which system this is"
    for quote, header in INCLUDE.findall(text):
        if (SOURCE / header).exists():
            other = portable(SOURCE / header).parent.as_posix()
            allowed = other == folder or other in MAY_INCLUDE[folder]
        elif quote == '"' and Path(header).name != "config.h":
            yield f'write "folder/file.h", not "{header}"'
            continue
        else:
            allowed = all(folder in who for names, who in CONFINED.items()
                          if header.startswith(names))
        if not allowed:
            yield f"{folder} may not include {header}"


def check_header(path: Path, text: str) -> Iterator[str]:
    """A program's main.c and its commands, which commands.h lists, need none."""
    if path.suffix != ".c" or path.name == "main.c" or COMMAND.search(text):
        return
    if not any(file.with_suffix(".h").exists() for file in (path, SOURCE / portable(path))):
        yield f"there is no {path.stem}.h"


def unit_of(path: Path) -> str:
    """One name for x.c, x.h and x_private.h."""
    return path.with_suffix("").as_posix().removesuffix("_private")


def check_cycles(texts: dict[Path, str]) -> Iterator[str]:
    needs: dict[str, set[str]] = defaultdict(set)
    for path, text in texts.items():
        included = {unit_of(SOURCE / header) for _, header in INCLUDE.findall(text)}
        needs[unit_of(path)] |= included - {unit_of(path)}
    try:
        graphlib.TopologicalSorter(needs).prepare()
    except graphlib.CycleError as error:
        yield "these include each other: " + " <- ".join(error.args[1])


def check_definitions(texts: dict[Path, str]) -> Iterator[str]:
    """A type that only source files define may repeat, as each file sees one."""
    places: dict[str, set[Path]] = defaultdict(set)
    public: set[str] = set()
    for path, text in texts.items():
        types = {"".join(groups) for groups in TYPE.findall(text)}
        symbols = set(SYMBOL.findall(text)) - {"main"} if path.suffix == ".c" else set()
        public |= symbols | (types if path.suffix == ".h" else set())
        for name in types | symbols:
            places[name].add(path)
    for name in sorted(public):
        for other_system in SYSTEMS:
            built = sorted(str(path) for path in places[name] if other_system not in path.parts)
            if len(built) > 1:
                yield f"{name} is defined twice: {', '.join(built)}"
                break


def problems() -> Iterator[str]:
    texts = {path: path.read_text(encoding="utf-8") for path in sorted(SOURCE.rglob("*.[ch]"))}
    for path, text in texts.items():
        for problem in (*check_includes(path, text), *check_header(path, text)):
            yield f"{path}: {problem}"
    yield from check_cycles(texts)
    yield from check_definitions(texts)


if __name__ == "__main__":
    sys.exit("\n".join(problems()) or 0)
