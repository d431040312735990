"""A number for each distinct string. Arrow's dictionary takes twice as long, and can't be added to."""

from typing import Any

import numpy as np
import pyarrow as pa

from lexcomp.model.compiled import compiled, load, prefetch
from lexcomp.text.lemmas import byte_strings

_INLINE = 16  # bytes of a string that its slot holds, and that are read whatever its length
_AHEAD = 32  # strings whose slots are fetched together
_MIXER = np.uint64(0x9E3779B97F4A7C15)
_HALF, _LOW = np.uint64(32), np.uint64(0xFFFFFFFF)


class Numbering:
    """Strings are numbered in the order in which they first come."""

    def __init__(self) -> None:
        self.size, self._data, self._edges = 0, np.empty(0, np.uint8), np.zeros(1, np.int64)
        self._slots = np.zeros((0, 3), np.uint64)

    def of(self, strings: pa.Array) -> np.ndarray:
        return self.of_bytes(*byte_strings(pa.chunked_array([strings.cast(pa.large_binary())])), 1)

    def of_bytes(self, data: np.ndarray, marks: np.ndarray, step: int) -> np.ndarray:
        """A string runs from every `step`th mark to the next mark."""
        ids, done = np.empty((len(marks) + step - 2) // step, np.int32), 0
        if not len(ids):
            return ids
        # The new bytes are put after those that are held, and the loop keeps what it hasn't seen.
        used, data = self._edges[self.size], data[marks[0] : marks[-1]]
        if (needed := used + len(data) + _INLINE) > len(self._data):
            self._data, held = np.empty(2 * needed, np.uint8), self._data[:used]
            self._data[:used] = held
        self._data[used : used + len(data)], marks = data, marks + (used - marks[0])
        while done < len(ids):
            if self.size == len(self._edges) - 1:
                self._grow()
            done, self.size = _number(self._data, marks, step, ids, done, self._slots, self._edges, self.size)
        return ids

    def strings(self, first: int = 0) -> pa.Array:
        """Those from the number `first` on."""
        buffers = [None, pa.py_buffer(self._edges[first : self.size + 1]), pa.py_buffer(self._data)]
        return pa.Array.from_buffers(pa.large_string(), self.size - first, buffers).cast(pa.string())

    def _grow(self) -> None:
        room, marks = max(4 * self.size, 1 << 10), self._edges
        self._slots, self._edges = np.zeros((2 * room, 3), np.uint64), np.zeros(room + 1, np.int64)
        _number(self._data, marks, 1, np.empty(self.size, np.int32), 0, self._slots, self._edges, 0)


@compiled
def _eight(address: int, length: int) -> Any:
    """Up to eight bytes, as one number."""
    half = np.uint64(4 * min(max(8 - length, 0), 8))
    return load(address) & ~np.uint64(0) >> half >> half


@compiled
def _number(data: Any, marks: Any, step: int, ids: Any, done: int, slots: Any, edges: Any, size: int) -> Any:
    """Until all are done or `edges` is full. A slot ends with its string's number and its length plus one."""
    mask, base = np.uint64(len(slots) - 1), np.int64(data.ctypes.data)
    keys = np.empty((_AHEAD, 3), np.uint64)
    while done < len(ids) and size < len(edges) - 1:
        count = min(_AHEAD, len(ids) - done, len(edges) - 1 - size)
        for k in range(count):
            start = marks[np.uint64(step * (done + k))]
            length = marks[np.uint64(step * (done + k) + 1)] - start
            keys[k, 0], keys[k, 1] = _eight(base + start, length), _eight(base + start + 8, length - 8)
            mixed = (keys[k, 0] + np.uint64(length)) * _MIXER
            mixed = (mixed ^ mixed >> _HALF ^ keys[k, 1]) * _MIXER
            for at in range(_INLINE, length, 8):
                mixed = (mixed ^ mixed >> _HALF ^ _eight(base + start + at, length - at)) * _MIXER
            keys[k, 2] = (mixed ^ mixed >> _HALF) * _MIXER >> _HALF & mask
            prefetch(np.int64(slots.ctypes.data) + np.int64(keys[k, 2]) * slots.strides[0] + 8)
        for k in range(count):
            start, slot = marks[np.uint64(step * done)], keys[k, 2]
            length = marks[np.uint64(step * done + 1)] - start
            while True:
                last = slots[slot, 2]
                unlike = slots[slot, 0] ^ keys[k, 0] | slots[slot, 1] ^ keys[k, 1] | last & _LOW ^ np.uint64(length + 1)
                for at in range(_INLINE, 0 if unlike else length, 8):
                    held = _eight(base + edges[last >> _HALF] + at, length - at)
                    unlike |= held ^ _eight(base + start + at, length - at)
                if not unlike or not last:
                    break
                slot = slot + np.uint64(1) & mask
            if not last:
                last = np.uint64(size) << _HALF | np.uint64(length + 1)
                slots[slot, 0], slots[slot, 1], slots[slot, 2] = keys[k, 0], keys[k, 1], last
                for at in range(length):
                    data[edges[size] + at] = data[start + at]
                edges[size + 1] = edges[size] + length
                size += 1
            ids[np.uint64(done)] = last >> _HALF
            done += 1
    return done, size
