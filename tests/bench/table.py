"""Markdown tables, and figures held against their targets."""

from __future__ import annotations

from collections.abc import Sequence


def table(title: str, head: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    lines = [head, ["---", *["--:"] * (len(head) - 1)], *rows]
    return "\n".join([f"### {title}", "", *(f"| {' | '.join(line)} |" for line in lines), ""])


def megabytes(size: float | None) -> str:
    return "–" if size is None else f"{size / 1e6:.2f}"


def seconds(time: float | None) -> str:
    return "–" if time is None else f"{time:.{1 if time >= 10 else 2}f}"


def judged(text: str, met: bool) -> str:
    return text if met else f"**{text}, missed**"


def ratio(ours: float, theirs: float | None, most: float) -> str:
    return "–" if theirs is None else judged(f"{ours / theirs:.2f}", ours <= most * theirs)


def memory(mebibytes: float, most: float) -> str:
    return judged(f"{mebibytes:.0f}", mebibytes <= most)
