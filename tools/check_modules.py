"""Holds the #include lines of files in src/ to the module table of docs/architecture.md."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

BELOW_REPO = {"base", "platform", "format", "trust", "delta", "net"}
FRONT_END = {"base", "format", "term"}
MAY_INCLUDE: dict[str, set[str]] = {
    "base": set(),
    "platform": {"base"},
    "format": {"base"},
    "trust": {"base", "format"},
    "delta": {"base"},
    "net": {"base", "platform"},
    "repo": BELOW_REPO,
    "install": {"base", "platform", "format"},
    "account": {"base", "platform", "format", "net"},
    "engine": BELOW_REPO | {"repo", "install", "account"},
    "release": BELOW_REPO | {"repo"},
    "term": {"base", "platform"},
    "cli": FRONT_END | {"engine"},
    "gui": FRONT_END | {"engine"},
    "publish": FRONT_END | {"release"},
    "stub": {"base"},
}
# System headers that only some modules may see, by how their names begin.
CONFINED = {
    ("gtk/", "gdk/"): {"gui"},
    ("curl/",): {"net"},
    ("archive",): {"release"},
    ("windows.h", "unistd.h", "sys/", "fcntl.h"): {"platform", "stub"},
}
INCLUDE = re.compile(r'\s*#\s*include\s*(["<])([^">]+)')


def problem(module: str, line: str) -> str | None:
    if re.search(r"\b(_WIN32|G_OS_WIN32)\b", line) and module != "platform":
        return "only platform/ may ask which system this is"
    if not (match := INCLUDE.match(line)):
        return None
    quote, header = match.groups()
    other = header.split("/")[0]
    if other in MAY_INCLUDE and "/" in header:
        allowed = other == module or other in MAY_INCLUDE[module]
    elif quote == '"':
        return f'write "module/file.h", not "{header}"'
    else:
        allowed = all(module in who for names, who in CONFINED.items() if header.startswith(names))
    return None if allowed else f"{module} may not include {header}"


def problems(path: Path) -> Iterator[str]:
    module = path.parts[1]
    if module not in MAY_INCLUDE:
        yield f"{path}: {module} is not in the module table"
        return
    for number, line in enumerate(path.read_text(encoding="utf-8").splitlines(), 1):
        if found := problem(module, line):
            yield f"{path}:{number}: {found}"


if __name__ == "__main__":
    sys.exit("\n".join(text for name in sys.argv[1:] for text in problems(Path(name))) or 0)
