"""Timing a function or a whole process tree, and printing figures as rows of a Markdown table."""

import compileall
import contextlib
import os
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from itertools import pairwise
from typing import NamedTuple

import psutil

from benchmarks.corpora import WORK
from scripts.format1_stores import release_in


class Cost(NamedTuple):
    seconds: float
    gigabytes: float | None = None  # the peak of all processes' resident memory together
    driver: float | None = None  # the peak of the first process alone
    stages: dict[str, float] | None = None  # seconds, by the names that lexcomp shows

    def __str__(self) -> str:
        return f"{self.seconds:.3g} s" + (f", {self.gigabytes:.1f} GB" if self.gigabytes else "")


def call(function: Callable[[], object], repeats: int = 1) -> Cost:
    """The quickest of some calls."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        function()
        times.append(time.perf_counter() - start)
    return Cost(min(times))


def process(*command: object) -> Cost:
    start, peak, own, ended, shown = time.perf_counter(), 0, 0, 0.0, []
    environment = os.environ | {"PYSPARK_PYTHON": sys.executable}
    running = psutil.Popen([*map(str, command)], stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, env=environment)
    lines = ((line.decode().strip(".\n"), time.perf_counter()) for line in running.stderr)
    threading.Thread(target=shown.extend, args=[lines], daemon=True).start()
    while not ended:
        with contextlib.suppress(psutil.Error):
            sizes = [one.memory_info().rss for one in (running, *running.children(recursive=True))]
            peak, own = max(peak, sum(sizes)), max(own, sizes[0])
        with contextlib.suppress(psutil.TimeoutExpired):
            running.wait(0.5)
            ended = time.perf_counter()
    if running.returncode:
        sys.exit(f"Failed: {' '.join(map(str, command))}")
    stages = {name: stop - began for (name, began), (_, stop) in pairwise([*shown, ("", ended)])}
    return Cost(ended - start, peak / 1e9, own / 1e9, stages)


def by_turns(ours: Callable[[], Cost], theirs: Callable[[], Cost], rounds: int = 3) -> tuple[Cost, Cost]:
    """The median of each. They take turns, so that a slow spell of the machine falls on both."""
    costs = zip(*((ours(), theirs()) for _ in range(rounds)), strict=True)
    one, other = (sorted(own, key=lambda cost: cost.seconds)[rounds // 2] for own in costs)
    return one, other


def release(*arguments: object) -> Cost:
    """A command of lexcomp 0.1.0. It runs in its own folder, as tasks import from the working one."""
    if not (code := WORK / "release").exists():
        WORK.mkdir(parents=True, exist_ok=True)
        compileall.compile_dir(release_in(code), quiet=1)
    return process("env", "-C", code, f"PYTHONPATH={code}", sys.executable, "-m", "lexcomp", *arguments)


def lexcomp(*arguments: object) -> Cost:
    return process(sys.executable, "-m", "lexcomp", *arguments)


def row(work: str, ours: Cost, peer: str = "", theirs: Cost | None = None) -> None:
    ratio = f"{ours.seconds / theirs.seconds:.3g}" if theirs else ""
    print(f"| {work} | {ours} | {peer} | {theirs or ''} | {ratio} |", flush=True)
