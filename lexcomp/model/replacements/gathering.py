"""One pass over the batches, which brings their counts onto one vocabulary."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import chain
from typing import NamedTuple

import numpy as np
import scipy.sparse as sp

from lexcomp.model.replacements import counting, loops
from lexcomp.model.replacements.batches import Batches, each
from lexcomp.model.replacements.tables import Contexts, Uses, indicator
from lexcomp.model.replacements.timeline import Timeline
from lexcomp.model.replacements.vocabulary import Vocabulary

# These two bound the memory, whatever the corpus's size.
_MOST_CELLS = 40_000_000
_MOST_DOCUMENT_CELLS = 30_000_000
_HELD = 8_000_000  # cells, before they are added up


class _Piece(NamedTuple):
    """`Followers` whose columns are the vocabulary's, with the term of each row."""

    terms: np.ndarray
    sizes: np.ndarray
    columns: np.ndarray
    counts: np.ndarray


class _Used(NamedTuple):
    """One batch's part of `Uses`."""

    raw: sp.csr_array
    damped: sp.csr_array
    words: float
    documents: tuple[np.ndarray, np.ndarray, np.ndarray]  # a CSR triple of the sampled ones
    lengths: np.ndarray
    authors: np.ndarray
    contents: np.ndarray  # a hash of each document's terms


def gather(batches: Batches, vocabulary: Vocabulary) -> tuple[Contexts, Uses]:
    timeline, terms, words = Timeline(np.unique(batches.units)), vocabulary.terms, vocabulary.words
    dates, size, count = np.searchsorted(timeline.units, batches.units), len(terms), timeline.size
    uses, total = terms["count"].to_numpy(), terms.running.sum()
    about = terms.running.to_numpy() / uses.clip(1), uses / total, np.random.default_rng(0).integers(1, 1 << 32, size)
    stride, used = int(np.ceil(total / 2 / _MOST_DOCUMENT_CELLS)), dict[int, _Used]()

    def cells_of(number: int) -> Iterator[_Piece]:
        stream, word = batches.stream(number), vocabulary.words_of(number)
        places, numbers = vocabulary.phrases_in(stream, word)
        sums, lengths, contents, cells = loops.by_document(
            stream.forms, stream.bounds, word, places, words + numbers, about, stride
        )
        kept, (raw, damped) = contents % stride == 0, (sp.csr_array(row[None]) for row in sums)
        used[number] = _Used(
            raw, damped, lengths.sum(), cells, lengths[kept], batches.authors(number)[kept], contents[kept]
        )
        index = np.concatenate([np.zeros(stream.words, np.int32), np.arange(words, size, dtype=np.int32)])
        index[stream.word] = word
        renamed = (2 * index[:, None] + np.arange(2, dtype=np.int32)).ravel()
        of_phrases = counting.of_phrases(stream, places, numbers, size - words)
        for sizes, columns, counts in batches.followers(number), of_phrases:
            yield _Piece(index[: len(sizes)], sizes, renamed[columns], counts)

    def block_of(block: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        own = np.flatnonzero(timeline.blocks[dates] == block).tolist()
        return _within(chain.from_iterable(map(cells_of, own)), _MOST_CELLS // count, uses)

    # A token has at most six cells. Room that is never written to costs nothing.
    room = 2 * min(6 * int(uses.sum()), _MOST_CELLS)
    contexts, weights = np.empty(room, np.int32), np.empty(room, np.float32)
    starts, totals = np.zeros((count, size + 1), np.int64), np.zeros((count + 1, 4 * words))
    for block, (rows, columns, counts) in enumerate(each(block_of, count)):
        starts[block, 0], totals[block + 1] = starts[block - 1, -1], totals[block]
        loops.both_ways(rows, columns, counts, words, starts[block], contexts, weights, totals[block + 1])
    found = Contexts(starts, contexts, weights, totals.astype(np.float32), np.arange(size))
    return found, _uses([used.pop(number) for number in range(len(dates))], dates, timeline)


def _uses(batches: Sequence[_Used], dates: np.ndarray, timeline: Timeline) -> Uses:
    raw, damped, words, documents, *columns = zip(*batches, strict=True)
    sizes, (lengths, authors, contents) = np.bincount(dates, words), map(np.concatenate, columns)
    by_unit, when = indicator(dates, len(sizes)).astype(float), np.repeat(dates, [len(b.lengths) for b in batches])
    all_raw, all_damped = ((by_unit @ sp.vstack(rows)).T.tocsr() for rows in (raw, damped))
    table, order = _by_term(documents, all_raw.shape[0]), np.lexsort((contents, when))
    return Uses(timeline, all_raw, all_damped, sizes, table, lengths, when, authors, order, np.arange(table.shape[0]))


def _by_term(triples: Sequence[tuple[np.ndarray, np.ndarray, np.ndarray]], size: int) -> sp.csr_array:
    """(terms, documents). SciPy would copy the cells twice more to stack them and turn them over."""
    bounds = np.append(0, np.cumsum(sum(np.bincount(terms, minlength=size) for _, terms, _ in triples)))
    documents, uses, at, first = np.empty(bounds[-1], np.int32), np.empty(bounds[-1], np.float32), bounds.copy(), 0
    for values, terms, ends in triples:
        loops.by_term(ends, terms, values, first, at, documents, uses)
        first += len(ends) - 1
    return sp.csr_array((uses, documents, bounds.astype(np.int32)), shape=(size, first))


def _within(pieces: Iterator[_Piece], most: int, uses: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """A block's cells. If they are too many, those go that are the smallest part of their rarer term's uses."""
    held: list[_Piece] = []
    for piece in pieces:
        held.append(piece)
        if sum(len(one.counts) for one in held[1:]) > max(_HELD, len(held[0].counts)):
            held = [_summed(held, len(uses))]
    terms, sizes, columns, counts = _summed(held, len(uses))
    rows, least = np.repeat(terms, sizes), uses.clip(1).astype(np.float32)
    if len(rows) <= most:
        return rows, columns, counts
    worth = counts.astype(np.float32) / np.minimum(np.repeat(least, sizes), least.repeat(2)[columns])
    kept = np.flatnonzero(worth > np.partition(worth, -most - 1)[-most - 1])
    return rows.take(kept), columns.take(kept), counts.take(kept)


def _summed(pieces: Sequence[_Piece], size: int) -> _Piece:
    terms, sizes, columns, counts = map(np.concatenate, zip(*pieces, strict=True))
    order, bounds = np.argsort(terms.astype(np.uint16), kind="stable"), np.append(0, np.cumsum(sizes))
    return _Piece(np.arange(size, dtype=np.int32), *loops.summed(order, terms, bounds, columns, counts, size, 2 * size))
