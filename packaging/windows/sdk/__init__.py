"""The libraries that the Windows build needs, made once and kept outside the checkout.

GLib, cairo, libcurl, OpenSSL and the codecs come prebuilt from conda-forge (prebuilt.py). GTK and
the rest are cross-compiled from Debian's patched sources (libraries.py).
"""

from __future__ import annotations

import fcntl
import time
from concurrent.futures import Future, ThreadPoolExecutor

from sdk import libraries, prebuilt, toolchain
from sdk.stage import HOME, JOBS, Stage

# Each stands after those that it needs, so no thread waits for a stage that has not started.
STAGES = [toolchain.STAGE, *prebuilt.STAGES, *libraries.STAGES]


def _make_after(stage: Stage, needed: list[Future[None]]) -> None:
    for future in needed:
        future.result()
    if stage.is_current():
        return
    print(f"Windows SDK: making {stage.name}", flush=True)
    start = time.monotonic()
    stage.make()
    print(f"Windows SDK: {stage.name} took {time.monotonic() - start:.0f} s", flush=True)


def prepare() -> None:
    """Makes the stages that are missing or out of date. An interrupted run loses only its last."""
    HOME.mkdir(parents=True, exist_ok=True)
    with open(HOME / "lock", "w") as lock, ThreadPoolExecutor(JOBS) as pool:
        fcntl.flock(lock, fcntl.LOCK_EX)
        futures: dict[str, Future[None]] = {}
        for stage in STAGES:
            needed = [futures[name] for name in stage.needs]
            futures[stage.name] = pool.submit(_make_after, stage, needed)
        for future in futures.values():
            future.result()
