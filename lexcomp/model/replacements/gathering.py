"""One pass over the batches, which brings their counts onto one vocabulary."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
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

Triples = tuple[np.ndarray, np.ndarray, np.ndarray]


class _Used(NamedTuple):
    """One batch's part of `Uses`."""

    raw: sp.csr_array
    damped: sp.csr_array
    words: float
    documents: sp.csr_array
    lengths: np.ndarray
    authors: np.ndarray
    contents: np.ndarray  # a hash of each document's terms


def gather(batches: Batches, vocabulary: Vocabulary) -> tuple[Contexts, Uses]:
    timeline, terms, words = Timeline(np.unique(batches.units)), vocabulary.terms, vocabulary.words
    dates, size, count = np.searchsorted(timeline.units, batches.units), len(terms), timeline.size
    uses, total = terms["count"].to_numpy(), terms.running.sum()
    about = terms.running.to_numpy() / uses.clip(1), uses / total, np.random.default_rng(0).integers(1, 1 << 32, size)
    stride, used = int(np.ceil(total / 2 / _MOST_DOCUMENT_CELLS)), dict[int, _Used]()

    def cells_of(number: int) -> Triples:
        stream, word = batches.stream(number), vocabulary.words_of(number)
        starting = vocabulary.starting(stream, word)
        sums, lengths, contents, cells = loops.by_document(
            stream.forms, stream.bounds, word, starting, words, *about, stride
        )
        kept, (raw, damped) = contents % stride == 0, (sp.csr_array(row[None]) for row in sums)
        table = sp.csr_array(cells, shape=(kept.sum(), size))
        used[number] = _Used(
            raw, damped, lengths.sum(), table, lengths[kept], batches.authors(number)[kept], contents[kept]
        )
        index = np.concatenate([np.zeros(stream.words, np.int32), np.arange(words, size, dtype=np.int32)])
        index[stream.word] = word
        tables = batches.followers(number), counting.of_phrases(stream, starting, size - words)
        return _joined([loops.renumbered(*table, index) for table in tables])

    def block_of(block: int) -> Triples:
        return _within(
            map(cells_of, np.flatnonzero(timeline.blocks[dates] == block).tolist()), _MOST_CELLS // count, uses
        )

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
    order = np.lexsort((contents, when))
    return Uses(timeline, all_raw, all_damped, sizes, sp.vstack(documents, "csr"), lengths, when, authors, order)


def _within(pieces: Iterator[Triples], most: int, uses: np.ndarray) -> Triples:
    """A block's cells. If they are too many, those go that are the smallest part of their rarer term's uses."""
    held: list[Triples] = []
    for piece in pieces:
        held.append(piece)
        if sum(len(rows) for rows, _, _ in held[1:]) > max(most, len(held[0][0])):
            held = [_summed(held)]
    if sum(len(rows) for rows, _, _ in held) <= most:
        return _joined(held)
    rows, columns, counts = _summed(held)
    if len(rows) <= most:
        return rows, columns, counts
    worth = counts / np.minimum(uses[rows], uses[columns >> 1]).clip(1)
    kept = worth > np.partition(worth, -most - 1)[-most - 1]
    return rows[kept], columns[kept], counts[kept]


def _joined(pieces: Sequence[Triples]) -> Triples:
    rows, columns, counts = (
        np.concatenate(arrays).astype(np.int32, copy=False) for arrays in zip(*pieces, strict=True)
    )
    return rows, columns, counts


def _summed(pieces: Sequence[Triples]) -> Triples:
    """A vocabulary's rows have 15 bits and its columns 16, so a cell and its count sort as one number."""
    keys = np.concatenate([(rows << 16 | columns).astype(np.int64) << 32 | counts for rows, columns, counts in pieces])
    keys.sort()
    cells, counts = loops.added(keys)
    return cells >> 16, cells & 0xFFFF, counts
