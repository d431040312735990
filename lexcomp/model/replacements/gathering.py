"""One pass over the batches, which brings their counts onto one vocabulary."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import partial, reduce
from typing import NamedTuple

import numpy as np
import scipy.sparse as sp

from lexcomp.machine import in_background
from lexcomp.model.replacements import loops
from lexcomp.model.replacements.batches import Batches, each
from lexcomp.model.replacements.counting import Followers, Index
from lexcomp.model.replacements.tables import Contexts, Uses
from lexcomp.model.replacements.timeline import Timeline
from lexcomp.model.replacements.vocabulary import Vocabulary

# These two bound the memory, whatever the corpus's size.
_MOST_CELLS = 40_000_000
_MOST_DOCUMENT_CELLS = 30_000_000
_HELD = 16_000_000  # cells, before they are added up


class _Used(NamedTuple):
    """One batch's part of a `Block`."""

    terms: np.ndarray
    raw: np.ndarray
    damped: np.ndarray
    lengths: np.ndarray
    authors: np.ndarray
    contents: np.ndarray  # a hash of each document's terms
    words: float
    documents: Sequence[np.ndarray]  # a CSR triple of terms by sampled documents


class Block(NamedTuple):
    """All that is counted in the batches of one block, as flat arrays."""

    sizes: np.ndarray  # these three are its `Followers`
    columns: np.ndarray
    counts: np.ndarray
    terms: np.ndarray  # those that each batch uses, one batch after another, with their uses
    raw: np.ndarray
    damped: np.ndarray
    lengths: np.ndarray  # (sampled documents,)
    authors: np.ndarray
    order: np.ndarray  # of those documents, by date and content
    words: np.ndarray  # (batches,)
    distinct: np.ndarray  # (batches,) how many terms each uses
    sampled: np.ndarray  # (batches,) and how many of its documents are sampled
    values: np.ndarray  # these three are a CSR triple of terms by sampled documents
    holders: np.ndarray
    ends: np.ndarray


def counter(batches: Batches, vocabulary: Vocabulary, timeline: Timeline) -> Callable[[int], Block]:
    """A function that counts a block. Of the other blocks it knows only their number, and the vocabulary."""
    terms, words, size = vocabulary.terms, vocabulary.words, len(vocabulary.terms)
    blocks = timeline.blocks_of(batches.units)
    uses, total = terms["count"].to_numpy(), terms.running.sum()
    running, marks = terms.running.to_numpy() / uses.clip(1), np.random.default_rng(0).integers(1, 1 << 32, size)
    stride = int(np.ceil(total / 2 / _MOST_DOCUMENT_CELLS))
    by_row = np.append(uses, uses[words:]).clip(1).astype(np.float32)

    def cells_of(used: list[_Used], number: int) -> Followers:
        stream, word = batches.stream(number), vocabulary.words_of(number)
        places, numbers = vocabulary.phrases_in(batches.pairs(number), word)
        index = Index.of(stream, word, places, np.add.outer([words, size], numbers), len(by_row))
        lengths, contents = loops.by_document(stream.forms, stream.bounds, running.take(word), marks.take(word))
        np.add.at(contents, np.searchsorted(stream.bounds, places, "right") - 1, marks[words + numbers])
        kept = contents % stride == 0
        sums, cells = index.damped(lengths, uses / total, np.where(kept, kept.cumsum(dtype=np.int32) - 1, -1))
        own = np.flatnonzero(raw := np.diff(index.starts[: size + 1]).astype(np.int32)).astype(np.int32)
        sample = (column[kept] for column in (lengths, batches.authors(number), contents))
        used.append(_Used._make([own, raw[own], sums[own], *sample, lengths.sum(), cells]))
        return index.followers()

    def count(block: int) -> Block:
        used, own = list[_Used](), np.flatnonzero(blocks == block)
        pieces = map(partial(cells_of, used), own.tolist())
        cells = _within(_total(pieces, words), _MOST_CELLS // timeline.size, by_row)
        *joined, contents, sizes, documents = zip(*used, strict=True)
        distinct, sampled = [len(one.terms) for one in used], [len(one.lengths) for one in used]
        order = np.lexsort((np.concatenate(contents), np.repeat(batches.units[own], sampled)))
        by_batch, triple = map(np.array, (sizes, distinct, sampled)), _side_by_side(documents, sampled)
        return Block._make([*cells, *map(np.concatenate, joined), order, *by_batch, *triple])

    return count


def gather(
    block_of: Callable[[int], Block], units: np.ndarray, vocabulary: Vocabulary, timeline: Timeline
) -> tuple[Contexts, Uses]:
    """`units` are those of the batches."""
    size, words, count = len(vocabulary.terms), vocabulary.words, timeline.size
    # A token has at most six cells. Room that is never written to costs nothing.
    room = 2 * (_MOST_CELLS if timeline.growing else min(6 * int(vocabulary.terms["count"].sum()), _MOST_CELLS))
    contexts, weights, held = np.empty(room, np.int32), np.empty(room, np.float32), list[Block]()
    starts, totals = np.zeros((count, size + 1), np.int64), np.zeros((count + 1, 4 * words))
    for number, block in enumerate(each(block_of, count)):
        starts[number, 0], totals[number + 1] = starts[number - 1, -1], totals[number]
        loops.both_ways(*block[:3], words, starts[number], contexts, weights, totals[number + 1])
        held.append(block._replace(columns=np.zeros(0), counts=np.zeros(0)))
    found = Contexts(starts, contexts, weights, totals.astype(np.float32), np.arange(size))
    return found, _uses(held, np.searchsorted(timeline.units, units), timeline)


def _uses(blocks: Sequence[Block], dates: np.ndarray, timeline: Timeline) -> Uses:
    def joined(name: str) -> np.ndarray:
        return np.concatenate([getattr(block, name) for block in blocks])

    size, widths = len(blocks[0].ends) - 1, [len(block.lengths) for block in blocks]
    table = in_background(partial(_side_by_side, [block[-3:] for block in blocks], widths))
    order, when = joined("order") + np.repeat(np.cumsum(widths) - widths, widths), np.repeat(dates, joined("sampled"))
    sizes, terms = np.bincount(dates, joined("words")), joined("terms")
    # A unit's batches stand together, so they make one column, in which a term may stand more than once.
    ends = np.append(0, np.bincount(dates, joined("distinct")).cumsum()).astype(np.int32)
    raw, damped = (sp.csc_array((joined(n), terms, ends), (size, len(sizes)), float).tocsr() for n in ("raw", "damped"))
    for matrix in (raw, damped):
        matrix.sum_duplicates()
    documents, lengths = sp.csr_array(table.result(), shape=(size, sum(widths))), joined("lengths")
    return Uses(timeline, raw, damped, sizes, documents, lengths, when, joined("authors"), order, np.arange(size))


def _side_by_side(triples: Sequence[Sequence[np.ndarray]], widths: Sequence[int]) -> tuple[np.ndarray, ...]:
    """CSR triples as one. SciPy's `hstack` would copy the cells twice."""
    bounds = reduce(np.add, (ends for *_, ends in triples))
    data, indices, at = np.empty(bounds[-1], np.float32), np.empty(bounds[-1], np.int32), bounds[:-1].copy()
    for triple, shift in zip(triples, np.cumsum([0, *widths[:-1]]), strict=True):
        loops.append_rows(*triple, shift, at, data, indices)
    return data, indices, bounds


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
