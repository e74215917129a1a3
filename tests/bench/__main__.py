"""Measures the real programs and their peers, and prints the tables as Markdown."""

from __future__ import annotations

import argparse
import os
import sys
from pathlib import Path

from bench import behind, corpus, distant, encryption, installs, pairs, scale, window

CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "outrider-dev"
SECTIONS = (
    "behind", "nightlies", "installs", "distant", "encryption", "everyday", "growth", "window",
)


def parse() -> argparse.Namespace:
    names = [*corpus.PAIRS, *SECTIONS]
    parser = argparse.ArgumentParser(prog="./dev bench", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"any of: {' '.join(names)}")
    parser.add_argument("--corpus", type=Path, default=CACHE / "corpus",
                        help="a folder of NAME/old and NAME/new; a known pair is fetched if absent")
    parser.add_argument("--scratch", type=Path, default=CACHE / "bench",
                        help="a folder on the disk to measure, with 30 GB free")
    parser.add_argument("--rounds", type=int, default=5, help="runs to take a median of")
    options = parser.parse_args()
    for name in options.names:
        if name not in names and not (options.corpus / name / "new").is_dir():
            parser.error(f"{name} is no section, and no pair in {options.corpus}")
    options.names = options.names or names
    return options


def pair_folder(options: argparse.Namespace, name: str) -> Path:
    folder: Path = options.corpus.resolve() / name
    if not (folder / "new").is_dir() and corpus.main([str(options.corpus), name]):
        sys.exit(f"{name} is not the pinned pair")
    return folder


def run_pairs(options: argparse.Namespace) -> str:
    results = []
    for name in (name for name in options.names if name not in SECTIONS):
        print(f"measuring {name}", file=sys.stderr)
        results.append(pairs.run_pair(pair_folder(options, name), options.scratch, options.rounds))
    return pairs.report(results) if results else ""


def main() -> None:
    options = parse()
    options.scratch.mkdir(parents=True, exist_ok=True)
    options.scratch = options.scratch.resolve()
    print(run_pairs(options), flush=True)
    if "behind" in options.names:
        print(behind.series(options.corpus.resolve(), options.scratch), flush=True)
    if "nightlies" in options.names:
        print(behind.nightlies(options.scratch), flush=True)
    if "installs" in options.names:
        folders = [pair_folder(options, name) for name in installs.PAIRS]
        print(installs.report(folders, options.scratch), flush=True)
    if "distant" in options.names:
        folder = pair_folder(options, distant.PAIR)
        print(distant.report(folder, options.scratch, options.rounds), flush=True)
    if "encryption" in options.names:
        folder = pair_folder(options, encryption.PAIR)
        print(encryption.report(folder, options.scratch, options.rounds), flush=True)
    if "everyday" in options.names:
        print(scale.everyday(options.scratch, options.rounds), flush=True)
    if "growth" in options.names:
        print(scale.growth(options.scratch), flush=True)
    if "window" in options.names:
        print(window.report(options.scratch, options.rounds), flush=True)


main()
