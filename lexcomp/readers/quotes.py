"""Delimited text as programs write it, where quotes open and close by turns. Counting them is then enough."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

_QUOTE, _LF, _CR = b'"\n\r'
_PIECE = 1 << 17  # bytes that stay in cache


def _places(array: np.ndarray, byte: int) -> np.ndarray:
    starts = range(0, len(array) or 1, _PIECE)
    return np.concatenate([(array[start : start + _PIECE] == byte).nonzero()[0] + start for start in starts])


def by_turns(data: bytes, separator: str) -> np.ndarray | None:
    """The places of the quotes, unless one of them stands where it can neither open nor close a field."""
    array = np.frombuffer(data, np.uint8)
    places, is_edge = _places(array, _QUOTE), np.zeros(256, bool)
    is_edge[[_QUOTE, _LF, _CR, ord(separator)]] = True
    # At either end of the data, a quote is its own neighbour.
    beside = array.take(places[::2] - 1, mode="clip"), array.take(places[1::2] + 1, mode="clip")
    return places if all(is_edge.take(side).all() for side in beside) else None


def after_last_row(data: bytes, places: np.ndarray) -> int:
    """After the last line feed that is outside quotes; 0 if there is none."""
    at = data.rfind(b"\n")
    while (before := np.searchsorted(places, at)) % 2:
        at = data.rfind(b"\n", 0, places[before - 1])
    return at + 1


def open_at_line_ends(data: bytes, places: np.ndarray) -> Iterator[tuple[int, int]]:
    """Each quote that is still open at its line's end, and where the next line starts that is not empty."""
    array = np.frombuffer(data, np.uint8)
    ends = np.sort(np.append(_places(array, _LF), _places(array, _CR))) if b"\r" in data else _places(array, _LF)
    ends = ends[np.diff(ends, append=-1) != 1]
    before = np.searchsorted(places, ends)
    kept = (before % 2 == 1) & (np.diff(before, prepend=-1) > 0)
    return zip(places[before[kept] - 1].tolist(), (ends[kept] + 1).tolist(), strict=True)
