"""A span's PPMI matrix and its LSA space."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import scipy.sparse as sp

from lexcomp.lazy import lazy
from lexcomp.model import sparse
from lexcomp.model.ppmi import ppmi
from lexcomp.model.svd import truncated_svd


class Span:
    """Co-occurrence in a stretch of units, from the upper triangle of each unit's matrix and each word's count."""

    def __init__(self, matrices: Sequence[sp.csr_array], count: np.ndarray, min_vocabulary: int) -> None:
        self.matrices, self.count = matrices, count
        self.inside = count >= min_vocabulary
        self.vocabulary = np.flatnonzero(self.inside)
        self.shares = count / max(count[self.inside].sum(), 1)

    @lazy
    def mass(self) -> float:
        return sparse.total(self.matrices, self.inside)

    def counts(self, words: np.ndarray) -> sp.csr_array:
        return sparse.whole_rows(self.matrices, words, self.vocabulary)

    def matrix(self) -> sp.csr_array:
        """PPMI, (vocabulary, vocabulary). No word is its own context."""
        upper = self.triangle()
        return upper + upper.T

    def triangle(self) -> sp.csr_array:
        """The upper half of `matrix`."""
        counts = sparse.add(self.matrices, self.vocabulary, self.vocabulary)
        shares, self.mass = self.shares[self.vocabulary], 2 * float(counts.data.sum(dtype=float))
        # As `ppmi` does, but in one pass, since this matrix is a thousand times the size of the others.
        ratios = sparse.keep_above_chance(counts, self.mass * shares, shares)
        np.log2(ratios.data, out=ratios.data)
        return ratios

    def rows(self, words: np.ndarray, columns: np.ndarray) -> sp.csr_array:
        """PPMI of any words, aligned to `columns`, with zeros for those outside this span's vocabulary."""
        present = np.flatnonzero(self.inside[columns])
        counts = sparse.whole_rows(self.matrices, words, columns[present])
        found = ppmi(counts, self.mass or 1, self.shares[words], self.shares[columns[present]])
        return sp.csr_array((found.data, present[found.indices], found.indptr), shape=(len(words), len(columns)))


@dataclass(frozen=True)
class Space:
    vocabulary: np.ndarray  # (n,) word ids
    basis: np.ndarray  # (n, rank): V
    vectors: np.ndarray  # (n, rank): the rows of U S, at unit length

    @classmethod
    def of(cls, span: Span, dimensions: int) -> "Space":
        values, basis = truncated_svd(span.triangle(), dimensions)
        return cls(span.vocabulary, basis, _unit_length(basis * values, abs(values).max(initial=0)))

    def leading(self, dimensions: int) -> "Space":
        """The space of a lower rank."""
        if dimensions >= self.basis.shape[1]:
            return self
        return Space(self.vocabulary, self.basis[:, :dimensions], _unit_length(self.vectors[:, :dimensions], 1))

    def fold_in(self, rows: sp.csr_array) -> np.ndarray:
        """Unit vectors for PPMI rows aligned to the vocabulary; zeros for a row that the space can't hold."""
        return _unit_length(rows @ self.basis, np.sqrt(rows.power(2).sum(axis=1))[:, None])


def _unit_length(vectors: np.ndarray, scale: np.ndarray | float) -> np.ndarray:
    """A vector that is only the solver's noise becomes zero: scaled up, it would point anywhere."""
    lengths = np.linalg.norm(vectors, axis=1, keepdims=True)
    return np.divide(vectors, lengths, out=np.zeros_like(vectors), where=lengths > 1e-5 * scale)
