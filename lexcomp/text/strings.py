"""Texts as streams of whitespace-separated strings, each distinct one held once."""

from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lexcomp.model.compiled import compiled
from lexcomp.text.lemmas import byte_strings, list_bounds
from lexcomp.text.numbering import Numbering

_STRETCH = 1 << 18  # bytes of text whose marks stay in cache


class Strings(NamedTuple):
    distinct: pa.Array
    ids: np.ndarray  # (strings,) int32, into `distinct`
    bounds: np.ndarray  # (documents + 1,) int64

    @classmethod
    def of(cls, lists: pa.ChunkedArray) -> "Strings":
        numbering = Numbering()
        ids = [numbering.of(chunk) for chunk in pc.list_flatten(lists).chunks]
        return cls(numbering.strings(), np.concatenate([np.zeros(0, np.int32), *ids]), list_bounds(lists))

    def replaced(self, lists: pa.Array) -> "Strings":
        """Each string replaced by the non-empty ones of its list, of which there is one for each distinct string."""
        numbering = Numbering()
        edges, values = numbered(lists, numbering)
        return Strings(numbering.strings(), *self.expanded(edges[:-1], edges[1:], values))

    def expanded(self, starts: np.ndarray, stops: np.ndarray, values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The ids and bounds, if each distinct string stands for a range of some values."""
        ranges = np.column_stack([starts, stops]).astype(np.uint32)
        return _expanded(np.require(self.ids, np.int32, "CW"), self.bounds, ranges, values)


def numbered(lists: pa.Array, numbering: Numbering) -> tuple[np.ndarray, np.ndarray]:
    """The lists' bounds and numbers, without their empty strings."""
    real = pc.not_equal(lists.values, "")
    return np.append(0, np.cumsum(real.to_numpy(False))).take(lists.offsets), numbering.of(lists.values.filter(real))


def split(texts: pa.ChunkedArray) -> Strings:
    """The bytes are cut at ASCII whitespace. Only distinct pieces are then searched for any other."""
    numbering, ids, sizes = Numbering(), [np.zeros(0, np.int32)], [np.zeros(1, np.int64)]
    for chunk in texts.cast(pa.large_binary()).fill_null(b"").chunks:
        data, edges = byte_strings(pa.chunked_array([chunk]))
        firsts = np.flatnonzero(np.diff(edges[:-1] // _STRETCH, prepend=-1))
        for first, last in pairwise([*firsts, len(chunk)]):
            marks, own = _cut(data, edges[first : last + 1])
            ids.append(numbering.of_bytes(data, marks, 2))
            sizes.append(own)
    found = Strings(numbering.strings(), np.concatenate(ids), np.cumsum(np.concatenate(sizes)))
    pieces = pc.utf8_split_whitespace(found.distinct)
    return found if pieces.values.equals(found.distinct) else found.replaced(pieces)


@compiled
def _cut(data: Any, edges: Any) -> Any:
    """Where strings start and stop, by turns; and how many each text has."""
    marks, sizes = np.empty(edges[-1] - edges[0] + len(edges), np.int64), np.empty(len(edges) - 1, np.int64)
    end = np.uint64(0)
    for text in range(len(sizes)):
        inside, start = False, end
        for at in range(np.uint64(edges[text]), np.uint64(edges[text + 1])):
            was, inside = inside, (data[at] != 32) & (np.uint8(data[at] - 9) >= 5)
            marks[end] = at
            end += np.uint64(inside != was)
        marks[end] = edges[text + 1]
        end += np.uint64(inside)
        sizes[text] = (end - start) // np.uint64(2)
    return marks[:end], sizes


@compiled
def _expanded(ids: Any, bounds: Any, ranges: Any, values: Any) -> Any:
    total = 0
    for own in ids:
        total += np.int64(ranges[np.uint32(own), 1] - ranges[np.uint32(own), 0])
    found, ends, end = np.empty(total, np.int32), np.zeros(len(bounds), np.int64), np.uint64(0)
    for text in range(len(bounds) - 1):
        for own in ids[bounds[text] : bounds[text + 1]]:
            at, stop = np.uint64(ranges[np.uint32(own), 0]), np.uint64(ranges[np.uint32(own), 1])
            while at < stop:
                found[end] = values[at]
                at, end = at + np.uint64(1), end + np.uint64(1)
        ends[text + 1] = end
    return found, ends
