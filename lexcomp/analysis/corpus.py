"""A store as the model sees it: frequencies, with names and ignored words masked."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import scipy.sparse as sp

from lexcomp.analysis import stretches
from lexcomp.analysis.stretches import cell_rows, cells
from lexcomp.machine import threaded
from lexcomp.model.frequencies import Frequencies
from lexcomp.model.outcomes import RARE_SHARE
from lexcomp.query.parts import Parts
from lexcomp.settings import Settings
from lexcomp.spark import shuffle
from lexcomp.spark.tasks import share_out
from lexcomp.spark.workers import Workers
from lexcomp.text.languages import CAPITALISE_NOUNS
from lexcomp.text.lemmas import index_in

LARGE = 30_000_000  # lemmas; up to here, Spark would take longer to start than the driver takes to do the work
_TASK_LEMMAS = 200_000_000


def is_large(parts: Parts) -> bool:
    """Whether whatever grows with the corpus should stay out of the driver."""
    return sum(part.tokens for part in parts.all) > LARGE


class _Tally(NamedTuple):
    """Some of the words. Their rows hold every unit."""

    words: pa.Array
    is_name: np.ndarray
    counts: sp.csr_array
    authors: sp.csr_array | None
    totals: np.ndarray  # of the words that aren't masked, those left out for their rarity included
    distinct: np.ndarray  # how many such words there are, and how many names


@dataclass(frozen=True)
class Corpus:
    parts: Parts
    frequencies: Frequencies  # of the words that aren't masked
    names: Frequencies  # of the words masked as names, on the same units and totals
    distinct_words: int
    distinct_names: int

    @classmethod
    def read(cls, parts: Parts, settings: Settings, workers: Workers | None = None) -> Corpus:
        """With `workers`, tasks read a large corpus, and leave out the words too rare to play a part in the model."""
        units = np.array([*parts.by_unit], int)
        if not len(units):
            empty = Frequencies(np.zeros(0, object), units, sp.csr_array((0, 0), dtype=int), np.zeros(0, int))
            return cls(parts, empty, empty, 0, 0)
        if workers and is_large(parts):
            tallies = _in_tasks(parts, settings, workers)
        else:
            tables = threaded(lambda stretch: stretch.table(parts), stretches.of_words(parts))
            tallies = [_tally(settings, units, 0, pa.concat_tables(tables))]
        words, totals = pa.concat_arrays([one.words for one in tallies]), sum(one.totals for one in tallies)
        order, held = pc.sort_indices(words).to_numpy(), np.flatnonzero(totals)
        is_name = np.concatenate([one.is_name for one in tallies])[order]
        columns = ("counts", "authors") if parts.posts else ("counts",)
        stacked = {name: sp.vstack([getattr(one, name) for one in tallies], format="csr") for name in columns}

        def frequencies(rows: np.ndarray) -> Frequencies:
            def matrix(name: str) -> sp.csr_array:
                found = stacked[name][rows]
                return found if len(held) == len(units) else found[:, held]

            named, authors = words.take(rows).to_numpy(zero_copy_only=False), matrix("authors") if parts.posts else None
            return Frequencies(named, units[held], matrix("counts"), np.take(totals, held), authors)

        distinct = np.sum([one.distinct for one in tallies], axis=0).tolist()
        return cls(parts, frequencies(order[~is_name]), frequencies(order[is_name]), *distinct)


def _tally(settings: Settings, units: np.ndarray, least: float, table: pa.Table) -> _Tally:
    """From all rows of the stretches' tables for some words."""
    encoded, uses = table["word"].dictionary_encode().combine_chunks(), cells(table, "count")
    words, rows = encoded.dictionary, encoded.indices.to_numpy()
    places = rows.take(cell_rows(table)), np.searchsorted(units, cells(table, "unit")).astype(np.int32)
    kind = np.int32 if uses.sum() < 1 << 31 else np.int64

    def matrix(values: np.ndarray) -> sp.csr_array:
        return sp.csr_array((values, places), (len(words), len(units)), kind)

    is_name = np.zeros(len(words), bool)
    if masks_names(settings):
        capitals, inside = (np.bincount(rows, table[n].to_numpy(), len(words)) for n in ("capitals", "mid_sentence"))
        is_name = capitals > settings.words.name_share * inside
    ignored = pa.array(settings.ignored, pa.string())
    counts, kept = matrix(uses), ~is_name & (index_in(words, ignored) < 0)
    wanted = (kept | is_name) & (counts.sum(axis=1) >= least)
    authors = matrix(cells(table, "authors"))[wanted] if settings.text.posts else None
    totals, distinct = counts.T @ kept.astype(np.int64), np.array([kept.sum(), is_name.sum()])
    return _Tally(words.filter(wanted), is_name[wanted], counts[wanted], authors, totals, distinct)


def _in_tasks(parts: Parts, settings: Settings, workers: Workers) -> list[_Tally]:
    """Whether a word is a name, or rare, takes all its units to tell. So the tables are first shared out by word."""
    stretches.keep(parts, workers)
    units, scratch, every = [*parts.by_unit], parts.store.scratch, stretches.of_words(parts)
    sizes = [sum(part.tokens for part in stretch.own) for stretch in every]
    tasks = workers.tasks_for(sum(sizes), _TASK_LEMMAS)
    written = workers.map("Sorting words", partial(_scatter, parts, tasks), share_out(every, sizes, tasks), scratch)
    tally = partial(_tally_pieces, settings, np.array(units), settings.min_vocabulary / RARE_SHARE)
    return workers.map("Adding up words", tally, [*shuffle.by_key(written, workers, scratch).values()], scratch)


def _scatter(parts: Parts, shares: int, some: list[stretches.Stretch]) -> list[shuffle.Piece]:
    writer = shuffle.Writer(parts.store.scratch, "lz4")
    for stretch in some:
        for share, rows in _by_word(stretch.table(parts), shares):
            writer.add(share, rows)
    return writer.finish()


def _by_word(table: pa.Table, shares: int) -> Iterator[tuple[int, pa.Table]]:
    """By a hash of each word's length and three of its bytes, which needs no Python string."""
    if not len(table):
        return iter(())
    _, offsets, data = table["word"].combine_chunks().cast(pa.large_string()).buffers()
    edges, letters = np.frombuffer(offsets, np.int64, len(table) + 1), np.frombuffer(data, np.uint8)
    keys = np.diff(edges)
    for at in (edges[:-1], (edges[:-1] + edges[1:]) // 2, edges[1:] - 1):
        keys = keys * 251 + letters.take(at)
    return shuffle.divided(table, ((keys * 40_503 >> 8) % shares).astype(np.min_scalar_type(shares)))


def _tally_pieces(settings: Settings, units: np.ndarray, least: float, pieces: list[shuffle.Piece]) -> _Tally:
    return _tally(settings, units, least, pa.concat_tables(shuffle.read(pieces)))


def masks_names(settings: Settings) -> bool:
    if settings.text.language in CAPITALISE_NOUNS:
        return False
    return settings.words.names == "mask" if settings.words.names else not settings.text.posts
