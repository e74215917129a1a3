"""Makes reference material from the programs' command tables, which `--help --json` prints.

    manual.py markdown OUTPUT PROGRAM...
    manual.py install BINDIR DATADIR       man pages and completion; run by `meson install`
"""

import json
import os
import re
import subprocess
import sys
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

Table = dict[str, Any]

PATH_VALUES = {"FILE", "DIR", "KEYS", "PATH", "REPO", "ARCHIVE", "PROGRAM"}
# The tables' own texts come translated from the programs.
HEADINGS = {
    "en": ["NAME", "SYNOPSIS", "DESCRIPTION", "OPTIONS", "EXAMPLES", "COMMANDS", "EXIT STATUS"],
    "ru": ["ИМЯ", "СИНТАКСИС", "ОПИСАНИЕ", "ПАРАМЕТРЫ", "ПРИМЕРЫ", "КОМАНДЫ", "КОДЫ ЗАВЕРШЕНИЯ"],
}
PREFACE = """\
# Commands

<!-- Written by ./dev docs from the tables in src/. -->

Options may stand before or after the command, as `--name VALUE` or `--name=VALUE`. Nothing prompts
without a terminal. `PROGRAM COMMAND --help` prints what this page says, in English or Russian.

With `--json`, standard output is one object a line. Keys and codes are never translated.

| `type` | Keys |
|---|---|
| `progress` | `phase`, `done`, `total`, `speed` and `downloaded` in bytes; `seconds_left` and \
`retry_in`, or null |
| `notice` | `code`, `message` |
| `result` | the last line of a command that succeeded: its own keys, `downloaded`, `requests` |
| `error` | the last line of one that failed: `code`, `exit`, `message` |
"""


def read_table(program: str, language: str) -> Table:
    env = os.environ | {"LANGUAGE": language}
    table: Table = json.loads(subprocess.check_output([program, "--help", "--json"], env=env))
    return table


def label(option: Table) -> str:
    value = f" {option['value']}" if option["value"] else ""
    return f"--{option['name']}{value}{'...' if option['repeats'] else ''}"


def examples(table: Table) -> list[str]:
    return list((table["examples"] or "").strip().splitlines())


def markdown_text(text: str) -> str:
    return re.sub(r"([\\*_<|\[])", r"\\\1", text)


def markdown_section(table: Table, heading: str) -> Iterator[str]:
    yield from ["", heading, "", f"    {table['synopsis']}", ""]
    yield markdown_text(f"{table['summary']}. {table['description'] or ''}".strip())
    if table["options"]:
        yield from ["", "| Option | Meaning |", "|---|---|"]
    for option in table["options"]:
        name = label(option).replace("|", "\\|")
        yield f"| `{name}` | {markdown_text(option['help'])} |"
    if examples(table):
        yield from ["", "```sh", *examples(table), "```"]


def markdown(tables: list[Table]) -> Iterator[str]:
    yield from [PREFACE, "| Exit | Meaning |", "|---|---|"]
    for row in tables[0]["exits"]:
        yield f"| {row['code']} | {markdown_text(row['meaning'])} |"
    for table in tables:
        yield from markdown_section(table, f"## {table['name']}")
        for command in table["commands"]:
            yield from markdown_section(command, f"### {table['name']} {command['name']}")


def roff(text: str) -> str:
    escaped = text.replace("\\", "\\e").replace("-", "\\-").replace("'", "\\(aq")
    return "\n.br\n".join("\\&" + line for line in escaped.splitlines())


def man_options(table: Table) -> Iterator[str]:
    for option in table["options"]:
        yield from [".TP", f"\\fB{roff(label(option))}\\fR", roff(option["help"])]


def man_examples(table: Table) -> Iterator[str]:
    for line in examples(table):
        yield from [".HP", "$ " + roff(line)]


def man(table: Table, language: str) -> Iterator[str]:
    name, synopsis, description, options, example, commands, exits = HEADINGS[language]
    yield f'.TH {table["name"].upper()} 1 "" "Outrider {table["version"]}"'
    yield from [".nh", ".ad l", f".SH {name}", f"{table['name']} \\- {table['summary']}"]
    yield from [f".SH {synopsis}", roff(table["synopsis"])]
    yield from [f".SH {description}", roff(table["description"] or table["summary"])]
    yield from [f".SH {options}", *man_options(table)]
    if table["commands"]:
        yield f".SH {commands}"
    for command in table["commands"]:
        yield from [f".SS {command['name']}", f"\\fB{roff(command['synopsis'])}\\fR", ".PP"]
        yield roff(f"{command['summary']}. {command['description'] or ''}".strip())
        yield from [*man_options(command), *man_examples(command)]
    if examples(table):
        yield from [f".SH {example}", *man_examples(table)]
    if table["commands"]:
        yield f'.SH "{exits}"'
        for row in table["exits"]:
            yield from [".TP", str(row["code"]), roff(row["meaning"])]


def option_names(options: list[Table], wanted: Callable[[Table], object] = bool) -> str:
    return " ".join(sorted({f"--{option['name']}" for option in options if wanted(option)}))


def bash(table: Table) -> Iterator[str]:
    every = table["options"] + [option for each in table["commands"] for option in each["options"]]
    own = {each["name"]: option_names(each["options"]) for each in table["commands"]}
    fields: dict[str, str] = {
        "PROGRAM": table["name"],
        "FUNCTION": table["name"].replace("-", "_"),
        "COMMON": option_names(table["options"]),
        "TAKE_VALUES": option_names(every, lambda option: option["value"]),
        "TAKE_PATHS": option_names(every, lambda option: option["value"] in PATH_VALUES),
        "COMMANDS": "".join(f"\n        ['{name}']='{words}'" for name, words in own.items()),
    }
    template = Path(__file__).parents[1] / "packaging/linux/completion.in"
    yield re.sub(r"@([A-Z_]+)@", lambda match: fields[match[1]], template.read_text().rstrip())


def write(path: Path, lines: Iterator[str]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("\n".join(lines) + "\n", encoding="utf-8")


def install(bindir: Path, datadir: Path) -> None:
    for name in ("outrider", "outrider-cli", "outrider-publish"):
        if not (bindir / name).exists():
            continue
        english, russian = (read_table(str(bindir / name), code) for code in ("en", "ru"))
        write(datadir / f"man/man1/{name}.1", man(english, "en"))
        write(datadir / f"man/ru/man1/{name}.1", man(russian, "ru"))
        write(datadir / f"bash-completion/completions/{name}", bash(english))


def main(action: str, target: str, *rest: str) -> None:
    if action == "install":
        prefix = Path(os.environ["MESON_INSTALL_DESTDIR_PREFIX"])
        install(prefix / target, prefix / rest[0])
    else:
        write(Path(target), markdown([read_table(program, "en") for program in rest]))


if __name__ == "__main__":
    main(*sys.argv[1:])
