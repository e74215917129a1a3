"""The shell examples of the pages in docs/, to be run as they are written."""

from __future__ import annotations

import re

from support import CHECKOUT


def guide(name: str) -> str:
    return (CHECKOUT / "docs" / name).read_text()


def commands(name: str) -> list[str]:
    return re.findall(r"```sh\n(.*?)```", guide(name), re.DOTALL)
