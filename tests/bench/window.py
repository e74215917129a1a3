"""The window beside an empty GTK 4 window: first frame, memory, idle CPU, and smoothness."""

from __future__ import annotations

import contextlib
import shutil
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path

from bench.table import judged, table
from support import BUILD, CHECKOUT
from support.actors import Player, Studio
from support.machine import Machine, Running, wait_until
from support.nginx import Nginx
from support.programs import Programs
from support.trees import game, noise
from support.xvfb import xvfb

SETTLING_SECONDS = 3
IDLE_SECONDS = 10
UPDATE_FILES, UPDATE_FILE_SIZE = 1000, 400_000
PICTURES = 20
WITHOUT_GL = {"GSK_RENDERER": "cairo", "GDK_DEBUG": "gl-disable"}


def times_of(word: str, running: Running) -> list[float]:
    """In seconds on time.monotonic's clock."""
    lines = running.stdout.split("\n")[:-1]
    return [int(line.split()[1]) / 1e6 for line in lines if line.startswith(word)]


def resident_mebibytes(running: Running) -> float:
    status = Path(f"/proc/{running.process.pid}/status").read_text()
    return int(status.split("VmRSS:")[1].split()[0]) / 1024


def cpu_milliseconds(running: Running) -> dict[Path, float]:
    threads = Path(f"/proc/{running.process.pid}/task").glob("*/schedstat")
    return {thread: int(thread.read_text().split()[0]) / 1e6 for thread in threads}


@contextlib.contextmanager
def opened(start: Callable[[], Running]) -> Iterator[tuple[Running, float]]:
    """Gives the program, and the milliseconds from its start to its first frame."""
    began = time.monotonic()
    running = start()
    try:
        time.sleep(0.5)  # polling would take a core from what is being timed
        yield running, 1000 * (wait_until(lambda: times_of("frame", running), "a frame")[0] - began)
    finally:
        running.process.kill()
        running.process.wait()


def at_rest(start: Callable[[], Running]) -> tuple[float, float]:
    """Resident MiB, and milliseconds of CPU while nothing happens."""
    with opened(start) as (running, _):
        time.sleep(SETTLING_SECONDS)
        before = cpu_milliseconds(running)
        time.sleep(IDLE_SECONDS)
        after = cpu_milliseconds(running)
        used = sum(now - before.get(thread, 0) for thread, now in after.items())
        return resident_mebibytes(running), used


def first_frame(start: Callable[[], Running]) -> float:
    with opened(start) as (_, milliseconds):
        return milliseconds


def longest_wait(studio: Studio, player: Player, start: Callable[[], Running]) -> float:
    """The longest that the main loop could not draw, from the first frame to an update's end.

    The pictures are fetched and decoded meanwhile.
    """
    shutil.rmtree(player.machine.home / ".cache/outrider")
    files = {f"data/{n}.bin": noise(UPDATE_FILE_SIZE, n) for n in range(UPDATE_FILES)}
    studio.push(game("2", {**files}), "2")
    with opened(start) as (running, _):
        wait_until(lambda: (player.dir / "data").exists(), "the update", timeout=600)
        time.sleep(1)
        shown = times_of("frame", running)[0]
        beats = [beat for beat in times_of("beat", running) if beat > shown]
    return 1000 * max(later - earlier for earlier, later in zip(beats, beats[1:]))


def brand(studio: Studio) -> None:
    """The example's headline, links and disclaimer, so that the window has its usual load."""
    example = (CHECKOUT / "resources/example/outrider.ini").read_text()
    with studio.profile.open("a") as profile:
        profile.write(example[example.index("[look]"):])


def publish_news(studio: Studio) -> None:
    """Photograph-like pictures: one for each item, and the last item's art for the window."""
    for number in range(PICTURES):
        picture = studio.machine.home / f"picture-{number}.jpg"
        subprocess.run(["convert", "-seed", str(number), "-size", "1400x788", "plasma:", picture],
                       check=True)
        studio.sign("news add", "--channel", "stable", f"--title=en=News item {number}",
                    "--image", picture, "--art", CHECKOUT / "resources/news/winter.jpg")


def compare(studio: Studio, player: Player, display: str, rounds: int) -> str:
    env = {"GTK_A11Y": "none", "DBUS_SESSION_BUS_ADDRESS": "disabled:", "G_SLICE": None,
           "LD_PRELOAD": BUILD / "tests/bench/libframe-probe.so"}
    empty = BUILD / "tests/bench/empty-window"
    starts: list[Callable[[], Running]] = [
        lambda: player.open_window(display, **env),
        lambda: player.machine.start(empty, env={"DISPLAY": display, **env}),
        lambda: player.machine.start(empty, env={"DISPLAY": display, **env, **WITHOUT_GL}),
    ]
    memory, cpu = zip(*map(at_rest, starts))
    samples = [[first_frame(start) for start in starts] for _ in range(2 * rounds + 1)]
    frames = [statistics.median(column) for column in zip(*samples)]
    wait = longest_wait(studio, player, lambda: player.open_window(display, PROBE_BEAT=1, **env))

    def row(name: str, figures: list[float], target: str, met: bool) -> list[str]:
        others = [f"{figure:.0f}" for figure in figures[1:]] or ["–", "–"]
        return [name, judged(f"{figures[0]:.0f}", met), *others, target]

    size = UPDATE_FILES * UPDATE_FILE_SIZE // 10**6
    return table(
        f"The window, with {PICTURES} pictures in its news, under Xvfb",
        ["", "Outrider", "Empty GTK 4 window", "The same without GL", "Target"],
        [
            row("First frame, ms", frames, "1.3 × without GL", frames[0] <= 1.3 * frames[2]),
            row("Resident memory, MiB", [*memory], "empty + 40", memory[0] <= memory[1] + 40),
            row(f"CPU in {IDLE_SECONDS} idle seconds, ms", [*cpu], "0", cpu[0] < 0.5),
            row(f"Longest wait for a frame in a {size} MB update, ms", [wait], "50", wait <= 50),
        ],
    )


def report(scratch: Path, rounds: int) -> str:
    with tempfile.TemporaryDirectory(dir=scratch) as folder, xvfb() as display:
        machine = Machine(Programs.built(BUILD), Path(folder))
        studio = Studio(machine)
        with Nginx(studio.repo, machine.home / "nginx") as nginx, contextlib.closing(machine):
            studio.init(nginx.url)
            brand(studio)
            studio.push(game("1"), "1")
            publish_news(studio)
            player = Player(machine, studio.profile)
            player.run("update")
            return compare(studio, player, display, rounds)
