"""Finding two-word units: pairs that are adjacent far more often than chance."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import scipy.sparse as sp

from lexcomp.text.lemmas import ADJACENT, Lemmas, index_in


@dataclass(frozen=True)
class Adjacency:
    words: pa.Array
    counts: np.ndarray
    pairs: sp.coo_array  # how often a column's word directly follows a row's

    @classmethod
    def of(cls, lemmas: Lemmas) -> Adjacency:
        size, at = len(lemmas.words), np.flatnonzero(lemmas.flags[1:] & ADJACENT)
        keys, counts = np.unique(lemmas.ids[at].astype(np.int64) * size + lemmas.ids[at + 1], return_counts=True)
        pairs = sp.coo_array((counts, np.divmod(keys, max(size, 1))), shape=(size, size))
        return cls(lemmas.words, np.bincount(lemmas.ids, minlength=size), pairs)

    @classmethod
    def total(cls, parts: Sequence[Adjacency]) -> Adjacency:
        words = pc.unique(pa.chunked_array([part.words for part in parts]))
        counts, pairs = np.zeros(len(words), np.int64), sp.csr_array((len(words), len(words)), dtype=np.int64)
        for part in parts:
            index = index_in(part.words, words)
            counts[index] += part.counts
            pairs += sp.csr_array((part.pairs.data, (index[part.pairs.row], index[part.pairs.col])), shape=pairs.shape)
        return cls(words, counts, pairs.tocoo())

    def phrases(self, min_count: int, min_pmi: float) -> set[tuple[str, str]]:
        often = self.pairs.data >= min_count
        first, second = self.pairs.row[often], self.pairs.col[often]
        pmi = np.log2(self.pairs.data[often] / self.counts[first] * self.counts.sum() / self.counts[second])
        sides = (self.words.take(side[pmi >= min_pmi]).to_pylist() for side in (first, second))
        return set(zip(*sides, strict=True))
