"""The batches' counts, gathered on one vocabulary: terms by context and block, by unit, and by document."""

from __future__ import annotations

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
import scipy.sparse as sp

from lexcomp.model.replacements import loops
from lexcomp.model.replacements.timeline import Movement, Timeline

# A context is 4 * a word, plus:
FAR = 1  # if it is the nearest content word, with others between
LEFT = 2  # if it stands before the term


class Cells(NamedTuple):
    """Rows of contexts, each for a term and two spans."""

    bounds: np.ndarray  # (rows + 1,)
    contexts: np.ndarray  # (cells,)
    uses: np.ndarray  # (cells, 2) in the earlier span and the later

    def rows(self) -> np.ndarray:
        return np.repeat(np.arange(len(self.bounds) - 1, dtype=np.int32), np.diff(self.bounds))


@dataclass(frozen=True)
class Contexts:
    starts: np.ndarray  # (blocks, terms + 1) into the next two, where a context may stand more than once
    contexts: np.ndarray
    weights: np.ndarray
    totals: np.ndarray  # (blocks + 1, contexts) uses beside any word, summed up to each block
    heads: np.ndarray  # (terms,) the term that each is pooled into

    def pooled(self, heads: np.ndarray) -> Contexts:
        merged = replace(self, heads=heads)
        totals = np.array([np.bincount(merged._renamed, row, len(row)) for row in self.totals], np.float32)
        return replace(merged, totals=totals)

    def sums(self, terms: np.ndarray, spans: np.ndarray) -> Cells:
        """`spans` is (terms, 4), as `Timeline.windows` is."""
        terms, spans = (np.array(values, np.int64, order="C") for values in (terms, spans))
        return Cells(
            *loops.span_sums(
                self.starts,
                self.contexts,
                self.weights,
                self._renamed,
                self._following,
                terms,
                spans,
                self._room[terms].sum(),
            )
        )

    @cached_property
    def _room(self) -> np.ndarray:
        """The most contexts that each term can have."""
        cells = np.bincount(self.heads, np.diff(self.starts).sum(axis=0), len(self.heads))
        return np.minimum(cells, self.totals.shape[1]).astype(np.int64)

    @cached_property
    def _renamed(self) -> np.ndarray:
        contexts = np.arange(self.totals.shape[1])
        renamed = 4 * self.heads[contexts >> 2] + (contexts & 3)
        return np.where(renamed < len(contexts), renamed, contexts).astype(np.int32)  # no phrase is a context

    @cached_property
    def _following(self) -> np.ndarray:
        following = np.full(len(self.heads), -1)
        for term in np.flatnonzero(self.heads != np.arange(len(self.heads))):
            following[term], following[self.heads[term]] = following[self.heads[term]], term
        return following


@dataclass(frozen=True)
class Uses:
    """How often each term is used. Damped uses count a document's for less, once they pass twice its fair share."""

    timeline: Timeline
    raw: sp.csr_array  # (terms, units)
    damped: sp.csr_array
    sizes: np.ndarray  # (units,) running words
    # The rest describes every document or, in a very large corpus, a sample that only their words decide.
    documents: sp.csr_array  # (terms, documents) damped, with no spellings pooled
    lengths: np.ndarray
    dates: np.ndarray  # each document's unit, by its place in the timeline
    authors: np.ndarray  # 0 for none
    order: np.ndarray  # of the documents, by date and content
    heads: np.ndarray  # (terms,) the term that each is pooled into

    def pooled(self, heads: np.ndarray) -> Uses:
        pool = indicator(heads, len(heads))
        return replace(self, raw=pool @ self.raw, damped=pool @ self.damped, heads=heads)

    def holders(self, term: int) -> tuple[np.ndarray, np.ndarray]:
        """The documents that use a term, rising, and their damped uses."""
        table, spellings = self.documents, self._spellings
        own = spellings.indices[spellings.indptr[term] : spellings.indptr[term + 1]]
        if len(own) == 1:
            cells = slice(*table.indptr[own[0] : own[0] + 2])
            return table.indices[cells], table.data[cells]
        rows = table[own]
        documents, places = np.unique(rows.indices, return_inverse=True)
        return documents, np.bincount(places, rows.data, len(documents)).astype(np.float32)

    @cached_property
    def _spellings(self) -> sp.csr_array:
        return indicator(self.heads, len(self.heads))

    @cached_property
    def by_block(self) -> tuple[np.ndarray, np.ndarray]:
        """Damped uses as (terms, blocks), and each block's words."""
        blocks = indicator(self.timeline.blocks, self.timeline.size)
        return (self.damped @ blocks.T).toarray(), blocks @ self.sizes

    @cached_property
    def movement(self) -> Movement:
        return self.timeline.movement(*self.by_block, self.clumping)

    @cached_property
    def clumping(self) -> np.ndarray:
        """How many times Poisson's each term's variance is between documents, and at least 1."""
        lengths = self.lengths
        uses, squares, by_length = np.array(
            [loops.moments(*self.holders(t), lengths) for t in range(len(self.heads))]
        ).T
        rate = uses / max(lengths.sum(), 1)
        return np.maximum((squares - 2 * rate * by_length + rate**2 * (lengths @ lengths)) / uses.clip(1), 1)


def indicator(groups: np.ndarray, size: int) -> sp.csr_array:
    """The matrix that adds up rows by their groups."""
    places = (groups.astype(np.int32), np.arange(len(groups), dtype=np.int32))
    return sp.csr_array((np.ones(len(groups), np.float32), places), shape=(size, len(groups)))
