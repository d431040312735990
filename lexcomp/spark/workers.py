"""Where a stage's pieces run: on Spark, or here for commands that start no JVM."""

from collections.abc import Callable, Sequence
from typing import Protocol, TypeVar

from lexcomp.machine import cores, threaded

T = TypeVar("T")
R = TypeVar("R")


class Workers(Protocol):
    def warm_up(self) -> None: ...

    def tasks_for(self, size: int, most: int, least: int = 1) -> int: ...

    def map(self, name: str, function: Callable[[T], R], items: Sequence[T], scratch: str) -> list[R]: ...

    def cancel(self) -> None: ...


class InProcess:
    def warm_up(self) -> None:
        """Nothing has to start."""

    def tasks_for(self, size: int, most: int, least: int = 1) -> int:
        return cores()

    def map(self, name: str, function: Callable[[T], R], items: Sequence[T], scratch: str) -> list[R]:
        return list(threaded(function, items))

    def cancel(self) -> None:
        """A thread can only be waited for."""
