"""How the search reads the counts. Those of a large corpus don't fit in memory, so it asks for a batch at a time."""

from collections.abc import Callable, Iterator
from typing import NamedTuple, Protocol, TypeVar

import numpy as np
import pyarrow as pa

from lexcomp.machine import threaded
from lexcomp.model.replacements.counting import Stream

R = TypeVar("R")
_AT_ONCE = 4  # more threads would gain little, and hold more


class Bigrams(NamedTuple):
    """Where two forms stand together that could be a phrase, and those forms."""

    places: np.ndarray
    first: np.ndarray
    second: np.ndarray


class Batches(Protocol):
    """Each is some documents of one unit. They are numbered in the order of time."""

    @property
    def units(self) -> np.ndarray: ...

    def forms(self, number: int, *columns: str) -> pa.Table:
        """A row for each form: key, lemma, spelling (the lemma as this form spells it), and the tallies."""

    def stream(self, number: int) -> Stream: ...

    def pairs(self, number: int) -> Bigrams: ...

    def authors(self, number: int) -> np.ndarray: ...


def each(function: Callable[[int], R], count: int) -> Iterator[R]:
    """For each number in turn, with only a few results held."""
    for start in range(0, count, 4 * _AT_ONCE):
        yield from threaded(function, range(count)[start : start + 4 * _AT_ONCE], _AT_ONCE)
