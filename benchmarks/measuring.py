"""Timing a function or a whole process tree, and printing figures as rows of a Markdown table."""

import contextlib
import os
import subprocess
import sys
import time
from collections.abc import Callable
from typing import NamedTuple

import psutil


class Cost(NamedTuple):
    seconds: float
    gigabytes: float | None = None  # the peak of all processes' resident memory together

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
    start, peak = time.perf_counter(), 0
    environment = os.environ | {"PYSPARK_PYTHON": sys.executable, "PYTHONDONTWRITEBYTECODE": "1"}
    running = psutil.Popen([*map(str, command)], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, env=environment)
    ended = 0.0
    while not ended:
        with contextlib.suppress(psutil.Error):
            peak = max(peak, sum(one.memory_info().rss for one in (running, *running.children(recursive=True))))
        with contextlib.suppress(psutil.TimeoutExpired):
            running.wait(0.25)
            ended = time.perf_counter()
    if running.returncode:
        sys.exit(f"Failed: {' '.join(map(str, command))}")
    return Cost(ended - start, peak / 1e9)


def lexcomp(*arguments: object) -> Cost:
    return process(sys.executable, "-m", "lexcomp", *arguments)


def row(work: str, ours: Cost, peer: str = "", theirs: Cost | None = None) -> None:
    ratio = f"{ours.seconds / theirs.seconds:.3g}" if theirs else ""
    print(f"| {work} | {ours} | {peer} | {theirs or ''} | {ratio} |", flush=True)
