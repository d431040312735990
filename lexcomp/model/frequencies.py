"""Word frequencies by unit, and the two spans around an onset."""

from __future__ import annotations

from collections import deque
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
import scipy.sparse as sp

from lexcomp.lazy import lazy


class Spans(NamedTuple):
    """An onset and its spans. For falling words `t1` and `t2` change places, and all else follows."""

    onset: int
    length: int
    falling: bool = False

    @property
    def before(self) -> range:
        return range(self.onset - self.length, self.onset)

    @property
    def after(self) -> range:
        return range(self.onset, self.onset + self.length)

    @property
    def both(self) -> range:
        return range(self.onset - self.length, self.onset + self.length)

    @property
    def t1(self) -> range:
        """Where the target is rare, and the space is built."""
        return self.after if self.falling else self.before

    @property
    def t2(self) -> range:
        """Where the target is frequent."""
        return self.before if self.falling else self.after


@dataclass(frozen=True)
class Frequencies:
    """A word's id is its row. Units without text have no column: they are missing, not zero."""

    words: np.ndarray  # (words,) of str, in code point order
    units: np.ndarray  # (units,) rising
    counts: sp.csr_array  # (words, units)
    totals: np.ndarray  # (units,) kept tokens, those of words left out by `select` included
    authors: sp.csr_array | None = None  # (words, units) distinct authors, for posts

    def find(self, word: str) -> int | None:
        row = int(np.searchsorted(self.words, word))
        return row if row < len(self.words) and self.words[row] == word else None

    @lazy
    def overall(self) -> np.ndarray:
        return self.counts.sum(axis=1)

    def select(self, rows: np.ndarray) -> Frequencies:
        """Only these words (a mask, or rising ids), with the totals unchanged."""
        if np.asarray(rows).dtype == bool and np.all(rows):
            return self
        authors = None if self.authors is None else self.authors[rows]
        return replace(self, words=self.words[rows], counts=self.counts[rows], authors=authors)

    def within(self, span: range) -> Frequencies:
        """Only these units, with the same words."""
        own = self.columns(span)
        authors = None if self.authors is None else self._authors_by_unit[:, own].tocsr()
        return Frequencies(self.words, self.units[own], self._by_unit[:, own].tocsr(), self.totals[own], authors)

    def columns(self, span: range) -> slice:
        return slice(*np.searchsorted(self.units, [span.start, span.stop]).tolist())

    def held(self, span: range) -> np.ndarray:
        """The units of a span that have text."""
        return self.units[self.columns(span)]

    def tokens(self, span: range) -> int:
        return int(self.totals[self.columns(span)].sum())

    def count(self, span: range) -> np.ndarray:
        """Each word's occurrences in a span. One that lies a little after a recent one is slid there from it."""
        near = [(was, sums) for was, sums in self._recent.copy() if _is_near(was, span)]
        if near:
            was, sums = near[-1]
            found = sums + self._count(range(was.stop, span.stop)) - self._count(range(was.start, span.start))
        else:
            found = self._count(span)
        self._recent.append((span, found))
        return found.copy()

    def _count(self, span: range) -> np.ndarray:
        own, cells, table = self.columns(span), self._cells(span), self._by_unit
        ends = table.indptr[own.start : own.stop + 1] - cells.start
        some = sp.csc_array((table.data[cells], table.indices[cells], ends), (len(self.words), len(ends) - 1))
        return (some @ np.ones(len(ends) - 1, table.dtype)).astype(np.int64)

    @lazy
    def _recent(self) -> deque[tuple[range, np.ndarray]]:
        return deque(maxlen=4)

    def spread(self, span: range) -> np.ndarray:
        """The share of a span's units in which each word occurs."""
        return np.bincount(self._by_unit.indices[self._cells(span)], minlength=len(self.words)) / len(self.held(span))

    def series(self, rows: np.ndarray | list[int], span: range | None = None) -> np.ndarray:
        """Counts of some words, (rows, units with text)."""
        return self.counts[rows][:, self.columns(span) if span else slice(None)].toarray().astype(np.int64)

    def author_series(self, rows: np.ndarray | list[int], span: range) -> np.ndarray:
        assert self.authors is not None
        return self.authors[rows].toarray()[:, self.columns(span)]

    def pmw(self, rows: np.ndarray | list[int], span: range | None = None) -> np.ndarray:
        return self.series(rows, span) / self.totals[self.columns(span) if span else slice(None)] * 1e6

    def onsets(self, length: int, falling: bool = False) -> list[Spans]:
        """Onsets whose spans lie inside the corpus, each with text in at least half its units."""
        if not len(self.units):
            return []
        onsets = np.arange(self.units[0] + length, self.units[-1] - length + 2)
        start, middle, stop = (np.searchsorted(self.units, onsets + shift) for shift in (-length, 0, length))
        enough = np.minimum(middle - start, stop - middle) >= length / 2
        return [Spans(onset, length, falling) for onset in onsets[enough].tolist()]

    def _cells(self, span: range) -> slice:
        columns = self.columns(span)
        return slice(self._by_unit.indptr[columns.start], self._by_unit.indptr[columns.stop])

    @lazy
    def _by_unit(self) -> sp.csc_array:
        return self.counts.tocsc()

    @lazy
    def _authors_by_unit(self) -> sp.csc_array:
        assert self.authors is not None
        return self.authors.tocsc()


def _is_near(earlier: range, later: range) -> bool:
    return len(earlier) == len(later) and 0 <= 3 * (later.start - earlier.start) < len(later)


def log_change(
    count1: np.ndarray, count2: np.ndarray, tokens1: np.ndarray | int, tokens2: np.ndarray | int
) -> np.ndarray:
    """ln of the ratio of frequencies. A zero count stands as one occurrence; two zeros give no change."""
    change = np.log((np.maximum(count2, 1) / tokens2) / (np.maximum(count1, 1) / tokens1))
    return np.where(count1 + count2 == 0, 0.0, change)


class Change:
    """Every word's change from `t1` to `t2`."""

    def __init__(self, frequencies: Frequencies, spans: Spans) -> None:
        self.count1, self.count2 = frequencies.count(spans.t1), frequencies.count(spans.t2)
        self.tokens1, self.tokens2 = frequencies.tokens(spans.t1), frequencies.tokens(spans.t2)

    @lazy
    def log(self) -> np.ndarray:
        return log_change(self.count1, self.count2, self.tokens1, self.tokens2)

    @lazy
    def pmw1(self) -> np.ndarray:
        return self.count1 / self.tokens1 * 1e6

    @lazy
    def pmw(self) -> np.ndarray:
        return self.count2 / self.tokens2 * 1e6 - self.pmw1
