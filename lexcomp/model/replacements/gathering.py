"""One pass over the batches, which brings their counts onto one vocabulary."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial, reduce
from typing import NamedTuple

import numpy as np
import scipy.sparse as sp

from lexcomp.machine import in_background
from lexcomp.model.replacements import loops
from lexcomp.model.replacements.batches import Batches, each
from lexcomp.model.replacements.counting import Followers, Index
from lexcomp.model.replacements.tables import Contexts, Uses, indicator
from lexcomp.model.replacements.timeline import Timeline
from lexcomp.model.replacements.vocabulary import Vocabulary

# These two bound the memory, whatever the corpus's size.
_MOST_CELLS = 40_000_000
_MOST_DOCUMENT_CELLS = 30_000_000
_HELD = 16_000_000  # cells, before they are added up


class _Used(NamedTuple):
    """One batch's part of `Uses`."""

    raw: sp.csr_array
    damped: sp.csr_array
    words: float
    documents: Sequence[np.ndarray]  # a CSR triple of terms by sampled documents
    lengths: np.ndarray
    authors: np.ndarray
    contents: np.ndarray  # a hash of each document's terms


def gather(batches: Batches, vocabulary: Vocabulary) -> tuple[Contexts, Uses]:
    timeline, terms, words = Timeline(np.unique(batches.units)), vocabulary.terms, vocabulary.words
    dates, size, count = np.searchsorted(timeline.units, batches.units), len(terms), timeline.size
    uses, total = terms["count"].to_numpy(), terms.running.sum()
    running, marks = terms.running.to_numpy() / uses.clip(1), np.random.default_rng(0).integers(1, 1 << 32, size)
    stride, used = int(np.ceil(total / 2 / _MOST_DOCUMENT_CELLS)), dict[int, _Used]()
    by_row = np.append(uses, uses[words:]).clip(1).astype(np.float32)

    def cells_of(number: int) -> Followers:
        stream, word = batches.stream(number), vocabulary.words_of(number)
        places, numbers = vocabulary.phrases_in(batches.pairs(number), word)
        index = Index.of(stream, word, places, np.add.outer([words, size], numbers), len(by_row))
        lengths, contents = loops.by_document(stream.forms, stream.bounds, running.take(word), marks.take(word))
        np.add.at(contents, np.searchsorted(stream.bounds, places, "right") - 1, marks[words + numbers])
        kept = contents % stride == 0
        sums, cells = index.damped(lengths, uses / total, np.where(kept, kept.cumsum(dtype=np.int32) - 1, -1))
        raw, damped = (sp.csr_array(row[None]) for row in (np.diff(index.starts[: size + 1]).astype(float), sums))
        used[number] = _Used(
            raw, damped, lengths.sum(), cells, lengths[kept], batches.authors(number)[kept], contents[kept]
        )
        return index.followers()

    def block_of(block: int) -> Followers:
        own = np.flatnonzero(timeline.blocks[dates] == block).tolist()
        return _within(_total(map(cells_of, own), words), _MOST_CELLS // count, by_row)

    # A token has at most six cells. Room that is never written to costs nothing.
    room = 2 * min(6 * int(uses.sum()), _MOST_CELLS)
    contexts, weights = np.empty(room, np.int32), np.empty(room, np.float32)
    starts, totals = np.zeros((count, size + 1), np.int64), np.zeros((count + 1, 4 * words))
    for block, cells in enumerate(each(block_of, count)):
        starts[block, 0], totals[block + 1] = starts[block - 1, -1], totals[block]
        loops.both_ways(*cells, words, starts[block], contexts, weights, totals[block + 1])
    found = Contexts(starts, contexts, weights, totals.astype(np.float32), np.arange(size))
    return found, _uses([used.pop(number) for number in range(len(dates))], dates, timeline)


def _uses(batches: Sequence[_Used], dates: np.ndarray, timeline: Timeline) -> Uses:
    raw, damped, words, documents, *columns = zip(*batches, strict=True)
    sizes, (lengths, authors, contents) = np.bincount(dates, words), map(np.concatenate, columns)
    by_unit, when = indicator(dates, len(sizes)).astype(float), np.repeat(dates, [len(b.lengths) for b in batches])
    table = in_background(partial(_side_by_side, documents, [len(batch.lengths) for batch in batches]))
    order = in_background(partial(np.lexsort, (contents, when)))
    all_raw, all_damped = ((by_unit @ sp.vstack(rows)).T.tocsr() for rows in (raw, damped))
    heads = np.arange(all_raw.shape[0])
    return Uses(timeline, all_raw, all_damped, sizes, table.result(), lengths, when, authors, order.result(), heads)


def _side_by_side(triples: Sequence[Sequence[np.ndarray]], widths: list[int]) -> sp.csr_array:
    """SciPy's `hstack` would copy the cells twice."""
    bounds = reduce(np.add, (ends for *_, ends in triples))
    data, indices, at = np.empty(bounds[-1], np.float32), np.empty(bounds[-1], np.int32), bounds[:-1].copy()
    for triple, shift in zip(triples, np.cumsum([0, *widths[:-1]]), strict=True):
        loops.append_rows(*triple, shift, at, data, indices)
    return sp.csr_array((data, indices, bounds), shape=(len(at), sum(widths)))


def _total(pieces: Iterator[Followers], words: int) -> Followers:
    sums, held = list[Followers](), list[Followers]()
    for piece in pieces:
        if sum(len(one.columns) for one in held) > _HELD:
            sums, held = [*sums, _summed(held, words)], []
            if sum(len(one.columns) for one in sums[1:]) > len(sums[0].columns):
                sums = [_summed(sums, words)]
        held.append(piece)
    return _summed([*sums, _summed(held, words)], words) if sums else _summed(held, words)


def _summed(pieces: Sequence[Followers], words: int) -> Followers:
    sizes, columns, counts = zip(*pieces, strict=True)
    cells = np.concatenate(columns), None if counts[0] is None else np.concatenate(counts)
    bounds = np.append(0, np.cumsum(sizes))
    return Followers(*loops.summed(bounds, *cells, len(sizes[0]), 2 * words))


def _within(cells: Followers, most: int, uses: np.ndarray) -> Followers:
    """If the cells are too many, those go that are the smallest part of their rarer term's uses."""
    sizes, columns, counts = cells
    if len(columns) <= most:
        return cells
    worth = np.minimum(np.repeat(uses, sizes), uses.repeat(2).take(columns))
    np.divide(counts, worth, out=worth, dtype=np.float32)
    kept = np.flatnonzero(worth > np.partition(worth, -most - 1)[-most - 1])
    sizes = np.diff(np.searchsorted(kept, np.cumsum(sizes)), prepend=0).astype(np.int32)
    return Followers(sizes, columns.take(kept), counts.take(kept))
