"""The paper's optional controls: dissemination, and the semantic change of neighbours."""

import numpy as np

from lexcomp.model.lsa import Space, Span


def dissemination(span: Span, words: np.ndarray) -> np.ndarray:
    """How many more distinct contexts some words have than their frequency predicts, in logs."""

    def variety(rows: np.ndarray) -> np.ndarray:
        return np.log(np.maximum(np.diff(span.counts(rows).indptr), 1))

    def terms(rows: np.ndarray) -> np.ndarray:
        return np.vander(np.log(np.maximum(span.count[rows], 1)), 3)

    fit = np.linalg.lstsq(terms(span.vocabulary), variety(span.vocabulary))[0]
    return variety(words) - terms(words) @ fit


def semantic_change(space: Space, t2: Span, words: np.ndarray) -> float | None:
    """The mean of 1 - cosine between the `t1` and `t2` vectors of those words that are frequent in both."""
    words = words[t2.inside[words]]
    old = space.vectors[np.searchsorted(space.vocabulary, words)]
    new = space.fold_in(t2.rows(words, space.vocabulary))
    placed = old.any(axis=1) & new.any(axis=1)
    return float(1 - (old * new).sum(axis=1)[placed].mean()) if placed.any() else None
