"""Progress bars on stderr; a plain line for each stage where stderr is not a terminal."""

import contextlib
import sys
from collections.abc import Callable, Iterator
from contextvars import ContextVar

shown: ContextVar[bool] = ContextVar("shown", default=False)  # the command line turns it on


@contextlib.contextmanager
def stage(name: str, total: int | None = None) -> Iterator[Callable[[int], None]]:
    """Yields a function to call with the number of steps done so far."""
    if not shown.get() or not sys.stderr.isatty():
        if shown.get():
            print(f"{name}...", file=sys.stderr, flush=True)
        yield lambda done: None
        return
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn, TimeRemainingColumn

    columns = TextColumn("{task.description:<24}", markup=False), BarColumn(), TimeElapsedColumn()
    with Progress(*columns, TimeRemainingColumn(), console=Console(stderr=True), refresh_per_second=4) as bars:
        task = bars.add_task(name, total=total)
        yield lambda done: bars.update(task, completed=done)
        bars.update(task, total=total or 1, completed=total or 1)
