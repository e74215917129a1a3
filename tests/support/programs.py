"""Where the three programs are, and how to start them."""

from __future__ import annotations

from pathlib import Path

MODULES = {"outrider": "gui", "outrider-cli": "cli", "outrider-publish": "publisher/cli"}


class Programs:
    """Native programs. A runner such as Wine overrides `command`, `argument` and `environment`."""

    kills_slow_exits = False

    def __init__(self, paths: dict[str, Path]) -> None:
        self.paths = paths

    @classmethod
    def built(cls, build: Path, suffix: str = "") -> Programs:
        return cls(
            {name: build / "src" / module / (name + suffix) for name, module in MODULES.items()}
        )

    @classmethod
    def installed(cls, folder: Path, suffix: str = "") -> Programs:
        return cls({name: folder / (name + suffix) for name in MODULES})

    def command(self, program: str | Path) -> list[str]:
        """The words that start one of the three programs by name, or any other by its path."""
        return [str(self.paths.get(str(program), program))]

    def argument(self, value: object) -> str:
        return str(value)

    def environment(self) -> dict[str, str]:
        return {"G_DEBUG": "fatal-criticals"}
