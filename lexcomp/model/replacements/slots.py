"""Which terms fill the same slots: those that share many telling contexts, on both sides."""

from __future__ import annotations

from functools import partial
from itertools import product
from typing import NamedTuple

import numpy as np
import pandas as pd
import scipy.sparse as sp

from lexcomp.machine import threaded
from lexcomp.model.replacements import loops
from lexcomp.model.replacements.tables import LEFT, Contexts
from lexcomp.model.replacements.vocabulary import Vocabulary

_NEIGHBOURS = 24
_ORDINARY = slice(5, 20)  # the neighbours that show how close a term's neighbours are anyway
_LEAST_PMI = 1
_TELLING = 100  # contexts on each side. More would cost time, and make every frequent word close to every other
_CHUNK = 2000  # terms


class Neighbours(NamedTuple):
    """Each term's closest words, and apart from them its closest phrases, best first: (terms, 2, neighbours)."""

    terms: np.ndarray
    similarity: np.ndarray  # 0 where there is none

    @classmethod
    def of(cls, contexts: Contexts, vocabulary: Vocabulary, blocks: int) -> Neighbours:
        """By the contexts of the first `blocks`."""
        size, searched = len(vocabulary.terms), vocabulary.searched
        chunks = np.array_split(np.arange(size), -(-size // _CHUNK))
        profiles = sp.vstack(list(threaded(partial(_profiles, contexts, searched, blocks), chunks)), "csr")
        by_term, by_context = (
            (m.indptr.astype(np.int64), m.indices.astype(kind), m.data)
            for m, kind in ((profiles, np.int32), (profiles.tocsc(), np.uint16))
        )
        find = partial(loops.nearest, by_term, by_context, vocabulary.parts, vocabulary.words)
        found = zip(*threaded(lambda chunk: find(chunk, _NEIGHBOURS), chunks), strict=True)
        terms, scores = map(np.concatenate, found)
        return cls(terms, np.sqrt(scores))

    def pooled(self, heads: np.ndarray, vocabulary: Vocabulary) -> Neighbours:
        """With only the commonest spelling of each term, and no phrase beside a spelling of its own words."""
        gone, parts = heads != np.arange(len(heads)), heads[vocabulary.parts]
        dropped = gone[self.terms] | gone[:, None, None]
        for own, other in product(parts.T, repeat=2):
            dropped |= own[:, None, None] == other[self.terms]
        similarity = np.where(dropped, 0, self.similarity)
        order = np.argsort(-similarity, kind="stable")
        return Neighbours(*(np.take_along_axis(values, order, 2) for values in (self.terms, similarity)))

    def pairs(self) -> pd.DataFrame:
        """Terms that are closer than their `ordinary` neighbours, each pair both ways round.

        `places` is the product of their places on each other's lists.
        """
        ordinary = np.sqrt(self.similarity[:, 0, _ORDINARY].mean(axis=1))
        term, kind, place = np.nonzero(self.similarity > ordinary[:, None, None] * ordinary[self.terms])
        other, similarity = self.terms[term, kind, place], self.similarity[term, kind, place]
        # A phrase comes after every word that is closer, but pushes no word back.
        place[kind > 0] += (self.similarity[term[kind > 0], 0] > similarity[kind > 0, None]).sum(axis=1)
        ways = np.concatenate([term * len(ordinary) + other, other.astype(np.int64) * len(ordinary) + term])
        keys, first, pair = np.unique(ways, return_index=True, return_inverse=True)
        places, (new, old) = np.full((2, len(keys)), 2 * _NEIGHBOURS), np.divmod(keys, len(ordinary))
        places[[[0], [1]], pair.reshape(2, -1)] = place + 1
        found = {"new": new, "old": old, "similarity": np.tile(similarity, 2)[first], "places": places.prod(axis=0)}
        return pd.DataFrame(found | {"ordinary": ordinary[new] * ordinary[old]})


def _profiles(contexts: Contexts, searched: np.ndarray, blocks: int, terms: np.ndarray) -> sp.csr_array:
    """Rows whose left and right halves each have length 1.

    The root flattens the weights, so that two terms are close only if they share many contexts: one formula that
    both stand in, such as "_ session", makes no pair.
    """
    spans = np.zeros((len(terms), 4))
    spans[:, 1] = searched[terms] * blocks
    cells, totals = contexts.sums(terms, spans), contexts.totals[blocks]
    rows, uses = cells.rows(), cells.uses[:, 0]
    own = np.bincount(rows, uses * (1 - (cells.contexts & 1)), len(terms)).astype(np.float32)
    pmi = np.log(uses * totals[::2].sum() / (own.clip(1).take(rows) * totals.clip(1).take(cells.contexts)))
    kept = np.flatnonzero(pmi > _LEAST_PMI)
    squares, columns = (pmi.take(kept) * np.log1p(uses.take(kept))).astype(np.float32), cells.contexts.take(kept)
    halves = 2 * rows.take(kept) + (columns & LEFT > 0)
    kept = np.flatnonzero(_heaviest(halves, squares))
    rows, columns, squares, halves = halves[kept] >> 1, columns[kept], squares[kept], halves[kept]
    values = np.sqrt(squares / np.bincount(halves, squares)[halves]).astype(np.float32)
    bounds = np.searchsorted(rows, np.arange(len(terms) + 1)).astype(np.int32)
    return sp.csr_array((values, columns, bounds), shape=(len(terms), len(totals)))


def _heaviest(groups: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """A mask of each group's most telling cells, with any that tie. Positive floats sort as their bits do."""
    keys, sizes = groups.astype(np.int64) << 32 | weights.view(np.int32), np.bincount(groups)
    return keys >= np.sort(keys).take((np.cumsum(sizes) - np.minimum(sizes, _TELLING)).take(groups))
