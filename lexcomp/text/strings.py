"""Texts as streams of whitespace-separated strings, each distinct one held once."""

from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lexcomp.text.lemmas import byte_strings
from lexcomp.text.numbering import Numbering


class Strings(NamedTuple):
    distinct: pa.Array
    ids: np.ndarray  # (strings,) into `distinct`
    bounds: np.ndarray  # (documents + 1,) int64

    def replaced(self, lists: pa.Array) -> "Strings":
        """Each string replaced by the non-empty ones of its list, of which there is one for each distinct string."""
        edges, values = numbered(lists, numbering := Numbering())
        return Strings(numbering.strings, *self.expanded(edges[:-1], np.diff(edges), values))

    def expanded(self, starts: np.ndarray, sizes: np.ndarray, values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The ids and bounds, if each distinct string stands for a range of some values."""
        # Few strings give other than one, so each gives its first, and the rest are put in or taken out.
        firsts = np.append(values, np.int32(0)).take(starts).take(self.ids)
        odd = np.flatnonzero((sizes != 1).take(self.ids))
        if not len(odd):
            return firsts, self.bounds
        own = self.ids.take(odd)
        times = np.ones(len(firsts), np.intp)
        times[odd] = size = sizes.take(own)
        shifts = np.concatenate([[0], np.cumsum(size - 1)])
        stream, nth = np.repeat(firsts, times), np.arange(size.sum()) - np.repeat(np.cumsum(size) - size, size)
        stream[np.repeat(odd + shifts[:-1], size) + nth] = values.take(np.repeat(starts.take(own), size) + nth)
        return stream, self.bounds + shifts.take(np.searchsorted(odd, self.bounds))


def numbered(lists: pa.Array, numbering: Numbering) -> tuple[np.ndarray, np.ndarray]:
    """The lists' bounds and numbers, without their empty strings."""
    real = pc.not_equal(lists.values, "")
    edges = np.append(0, np.cumsum(real.to_numpy(False))).astype(np.int32).take(lists.offsets)
    return edges, numbering.of(lists.values.filter(real))


def split(texts: pa.ChunkedArray) -> Strings:
    """The bytes are cut in place after each run of ASCII whitespace. Only distinct pieces are then split in full."""
    data, edges = byte_strings(texts.cast(pa.large_binary()).fill_null(b""))
    space = (data == 32) | (data - np.uint8(9) < 5)
    cuts = np.zeros(len(data) + 1, bool)
    np.greater(space[:-1], space[1:], out=cuts[1:-1])
    cuts[edges] = True
    offsets = np.flatnonzero(cuts)
    buffers = [None, pa.py_buffer(offsets), pa.py_buffer(data)]
    pieces = pa.Array.from_buffers(pa.large_string(), len(offsets) - 1, buffers).dictionary_encode()
    found = Strings(pieces.dictionary, pieces.indices.to_numpy(), np.searchsorted(offsets, edges))
    return found.replaced(pc.utf8_split_whitespace(pieces.dictionary))
