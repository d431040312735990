"""Using the cores of this machine."""

import gc
import os
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

T = TypeVar("T")
R = TypeVar("R")


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def collect_seldom() -> None:
    """For lexcomp's own processes. The rows of 100,000 files would be searched for cycles again and again."""
    gc.set_threshold(100_000)


def in_background(function: Callable[[], R]) -> Future[R]:
    """In a daemon thread, so that an error elsewhere needn't wait for it."""
    future: Future[R] = Future()

    def run() -> None:
        try:
            future.set_result(function())
        except BaseException as error:
            future.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return future


def ahead(read: Callable[[T], R], items: Iterable[T]) -> Iterator[R]:
    """`map`, with the next item read meanwhile, so that a task doesn't wait for the disk or the bucket."""
    with ThreadPoolExecutor(1) as pool:
        begun = deque[Future[R]]()
        for item in items:
            begun.append(pool.submit(read, item))
            if len(begun) > 1:
                yield begun.popleft().result()
        if begun:
            yield begun.pop().result()


def threaded(function: Callable[[T], R], items: Iterable[T], most: int = 1024) -> Iterator[R]:
    """`map` on every core, or on `most`, in order. The kernels release the GIL."""
    pool = ThreadPoolExecutor(min(cores(), most))
    try:
        yield from pool.map(function, items)
    finally:
        pool.shutdown(cancel_futures=True)
