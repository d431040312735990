"""Time as a few dozen blocks, the pairs of spans that are compared, and which terms moved between them."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

_MOST_BLOCKS = 48
_MOST_UNSETTLED = 0.1  # of the words
_SCALES = (2, 3, 5, 10)  # a span is this part of the corpus
_STEP = 0.6  # of a span, from one window to the next
_LEAST_CHANGE = 0.25  # in log frequency
LEAST_Z = 2.5


class Movement(NamedTuple):
    """Each array is (terms, windows)."""

    before: np.ndarray  # uses per word
    after: np.ndarray
    z: np.ndarray  # the change in standard errors

    def directions(self) -> tuple[np.ndarray, np.ndarray]:
        """For each term, a bit for each window in which it rose; and the same for falls."""
        least, bits = np.exp(_LEAST_CHANGE), np.uint64(1) << np.arange(self.z.shape[1], dtype=np.uint64)
        rose = (self.z > LEAST_Z) & (self.after > least * self.before)
        fell = (self.z < -LEAST_Z) & (self.before > least * self.after)
        return rose @ bits, fell @ bits


@dataclass(frozen=True)
class Timeline:
    units: np.ndarray  # those with text, rising
    growing: bool = False  # if so, a new unit changes only the last block, and the others are settled

    @classmethod
    def of(cls, units: np.ndarray, words: np.ndarray, feed: bool) -> Timeline:
        """From each batch's unit and size. A feed is taken as growing if its last block is a small part of it."""
        growing = cls(np.unique(units), growing=True)
        last = words[growing.blocks_of(units) == growing.settled].sum()
        if feed and len(growing.units) > _MOST_BLOCKS and last <= _MOST_UNSETTLED * words.sum():
            return growing
        return cls(growing.units)

    @cached_property
    def blocks(self) -> np.ndarray:
        """Each unit's block."""
        places, each = np.arange(len(self.units)), -(-len(self.units) // _MOST_BLOCKS)
        return places // each if self.growing else places * -(-len(places) // each) // len(places)

    @property
    def settled(self) -> int:
        """How many blocks choose the terms and their neighbours.

        The last can wait: in a steady feed, a term that only one block uses has a `z` under `LEAST_Z`.
        """
        return self.size - self.growing

    def blocks_of(self, units: np.ndarray) -> np.ndarray:
        return self.blocks[np.searchsorted(self.units, units)]

    @property
    def size(self) -> int:
        return int(self.blocks[-1]) + 1

    @cached_property
    def windows(self) -> np.ndarray:
        """(windows, 4): the blocks where the earlier span starts and stops, and the later one. There are under 64.

        The spans are adjacent, or have a span's length between them for a slow change to happen in.
        """
        found = {(0, self.size // 2, self.size // 2, self.size)}
        for scale in _SCALES:
            span = max(self.size // scale, 1)
            for gap in (0,) if scale == _SCALES[-1] else (0, span):
                if (last := self.size - 2 * span - gap) >= 0:
                    starts = np.linspace(0, last, 1 + round(last / max(_STEP * span, 1))).round().astype(int).tolist()
                    found |= {(at, at + span, at + span + gap, at + 2 * span + gap) for at in starts}
        return np.array(sorted(found))

    def extent(self, start: np.ndarray, stop: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The first and last unit of spans of blocks."""
        return self.units[np.searchsorted(self.blocks, start)], self.units[np.searchsorted(self.blocks, stop) - 1]

    def movement(self, uses: np.ndarray, sizes: np.ndarray, clumping: np.ndarray) -> Movement:
        """From (terms, blocks) of uses, each block's words, and how far each term's variance exceeds Poisson's.

        Where a term varies more than that from block to block inside the spans, as news does, that sets its error.
        """
        blocks, sizes = np.arange(self.size)[:, None], np.maximum(sizes, 1)
        squares, sums, totals, scatter = uses * uses / sizes, [], [], 2.0
        for start, stop in (self.windows.T[:2], self.windows.T[2:]):
            inside = ((blocks >= start) & (blocks < stop)).astype(float)
            sums.append(uses @ inside)
            totals.append(sizes @ inside)
            scatter = scatter + ((squares @ inside) * totals[-1] - sums[-1] ** 2) / (sums[-1] + 0.5)
        noise = np.maximum(scatter / (self.windows @ [-1, 1, -1, 1]), clumping[:, None])
        both, later = sums[0] + sums[1], totals[1] / (totals[0] + totals[1])
        z = (sums[1] - both * later) / np.sqrt((both * later * (1 - later) + 1) * noise)
        # The same small rate is added to both, so that spans of unequal size don't make an absent word move.
        prior = 1 / (totals[0] + totals[1])
        return Movement(sums[0] / totals[0] + prior, sums[1] / totals[1] + prior, z)
