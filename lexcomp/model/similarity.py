"""The three measures of similarity that the paper compares: LSA, full PPMI vectors and APSyn."""

from collections.abc import Callable
from typing import Any

import numpy as np
import scipy.sparse as sp

from lexcomp.lazy import lazy
from lexcomp.model.lsa import Space, Span

MEASURES = ("lsa", "ppmi", "apsyn")


class Similarity:
    """Compares PPMI rows that are aligned to a span's vocabulary."""

    def __init__(self, span: Span, dimensions: int, apsyn_contexts: int) -> None:
        self.span, self._dimensions, self._contexts = span, dimensions, apsyn_contexts
        self.matrix = span.matrix()

    @lazy
    def _space(self) -> Space:
        return Space.of(self.span, self._dimensions)

    def between(self, measure: str, left: sp.csr_array, right: sp.csr_array) -> np.ndarray:
        """Each row on the left with the same row on the right."""
        a, b = (self._represent(measure)(rows) for rows in (left, right))
        if measure != "apsyn":
            return (a * b).sum(axis=1)
        shared = a.multiply(b.sign()) + b.multiply(a.sign())
        return 2 * _reciprocal(shared).sum(axis=1)

    def with_vocabulary(self, measure: str, rows: sp.csr_array) -> np.ndarray:
        """Each row with every word, (rows, vocabulary)."""
        own, words = (self._represent(measure)(some) for some in (rows, self.matrix))
        if measure == "lsa":
            return own @ words.T
        if measure == "ppmi":
            return (words @ own.toarray().T).T
        by_context, found = words.T.tocsr(), np.zeros((rows.shape[0], words.shape[0]))
        for row in range(len(found)):
            cells = slice(own.indptr[row], own.indptr[row + 1])
            shared = by_context[own.indices[cells]]
            ranks = shared.data + np.repeat(own.data[cells], np.diff(shared.indptr))
            found[row] = np.bincount(shared.indices, 2 / ranks, words.shape[0])
        return found

    def _represent(self, measure: str) -> Callable[[sp.csr_array], Any]:
        return {"lsa": lambda rows: self._space.fold_in(rows), "ppmi": _unit_rows, "apsyn": self._ranks}[measure]

    def _ranks(self, rows: sp.csr_array) -> sp.csr_array:
        """Each row's strongest contexts by rank, from 1. APSyn adds 1 / mean rank over those that two rows share."""
        ranks = rows.copy()
        for start, stop in zip(rows.indptr, rows.indptr[1:], strict=False):
            top = np.lexsort((rows.indices[start:stop], -rows.data[start:stop].round(5)))[: self._contexts]
            ranks.data[start:stop] = 0
            ranks.data[start + top] = np.arange(1, len(top) + 1)
        ranks.eliminate_zeros()
        return ranks


def _unit_rows(rows: sp.csr_array) -> sp.csr_array:
    lengths = np.sqrt(rows.power(2).sum(axis=1))
    return sp.diags_array(1 / np.where(lengths > 0, lengths, 1)) @ rows


def _reciprocal(matrix: sp.csr_array) -> sp.csr_array:
    return sp.csr_array((1 / matrix.data, matrix.indices, matrix.indptr), shape=matrix.shape)
