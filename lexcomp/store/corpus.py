"""A store as the model sees it: frequencies, co-occurrence and lemmas, with names and ignored words masked."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import scipy.sparse as sp

from lexcomp.machine import threaded
from lexcomp.model.cooccurrence import Pairs
from lexcomp.model.frequencies import Frequencies
from lexcomp.settings import Settings
from lexcomp.store import documents, parquet, tables
from lexcomp.store.commits import Store
from lexcomp.store.manifest import Manifest, Part
from lexcomp.text.languages import CAPITALISE_NOUNS
from lexcomp.text.lemmas import Lemmas, index_in
from lexcomp.text.recipe import Recipe


def stored_recipe(manifest: Manifest) -> Recipe:
    merge, phrases = (tuple((a, b) for a, b in pairs or ()) for pairs in (manifest.merge, manifest.phrases))
    return Recipe(merge, phrases)


@dataclass(frozen=True)
class Parts:
    """The parts of a store under some recipe. Where the stored tables don't fit it, they are counted afresh."""

    store: Store
    recipe: Recipe
    posts: bool

    @cached_property
    def by_unit(self) -> dict[int, list[Part]]:
        found = defaultdict(list)
        for part in sorted(self.store.manifest.parts, key=lambda part: part.unit):
            found[part.unit].append(part)
        return dict(found)

    def within(self, span: range) -> list[Part]:
        return [part for unit in span for part in self.by_unit.get(unit, ())]

    def read(self, part: Part, columns: Sequence[str] = ()) -> tuple[Lemmas, pa.Table]:
        """A part's words as they are counted, and further columns of the same documents."""
        table = documents.read_counted(self.store.path(part.documents), columns)
        return self.recipe.apply(Lemmas.of(table)), table.select(columns)

    def frequency_table(self, part: Part) -> pa.Table:
        if self._as_stored:
            return parquet.read(self.store.path(part.frequencies))
        lemmas, table = self.read(part, ["author"])
        return tables.frequency_table(lemmas, table["author"] if self.posts else None)

    def pairs(self, part: Part, window: int) -> tuple[pa.Array, Pairs]:
        """A part's pairs, and the words that their ids stand for."""
        if self._as_stored and window == tables.WINDOW:
            words = parquet.read(self.store.path(part.frequencies), ["word"])["word"].combine_chunks()
            return words, Pairs(*(column.to_numpy() for column in parquet.read(self.store.path(part.pairs)).columns))
        lemmas = self.read(part)[0]
        return lemmas.words, tables.pair_table(lemmas, window)

    @cached_property
    def _as_stored(self) -> bool:
        return self.recipe == stored_recipe(self.store.manifest)


@dataclass(frozen=True)
class Corpus:
    parts: Parts
    frequencies: Frequencies  # of every word that isn't masked
    names: Frequencies  # of the words masked as names, on the same units and totals

    @classmethod
    def read(cls, parts: Parts, settings: Settings) -> Corpus:
        stored = parts.store.manifest.parts
        if not stored:
            empty = Frequencies(
                np.zeros(0, object), np.zeros(0, int), sp.csc_array((0, 0), dtype=int), np.zeros(0, int)
            )
            return cls(parts, empty, empty)
        counted = list(threaded(parts.frequency_table, stored))
        table = pa.concat_tables(counted)
        encoded = table["word"].dictionary_encode().combine_chunks()
        order = pc.sort_indices(encoded.dictionary).to_numpy()
        words, rows = encoded.dictionary.take(order), np.argsort(order).astype(np.int32)[encoded.indices.to_numpy()]
        units, columns = np.unique([part.unit for part in stored], return_inverse=True)
        columns = np.repeat(columns.astype(np.int32), [len(one) for one in counted])

        def matrix(name: str) -> sp.csc_array:
            return sp.csc_array((table[name].to_numpy(), (rows, columns)), shape=(len(words), len(units)))

        is_name = np.zeros(len(words), bool)
        if masks_names(settings):
            capitals, mid_sentence = (
                np.bincount(rows, table[n].to_numpy(), len(words)) for n in ("capitals", "mid_sentence")
            )
            is_name = capitals > settings.words.name_share * mid_sentence
        ignored = pa.array([w if settings.text.tokenized else w.lower() for w in settings.words.ignore], pa.string())
        kept = ~is_name & (index_in(words, ignored) < 0)
        counts = matrix("count")
        totals = counts.T @ kept.astype(np.int64)
        held = np.flatnonzero(totals)
        authors = matrix("authors")[:, held] if parts.posts else None
        everything = Frequencies(
            words.to_numpy(zero_copy_only=False), units[held], counts[:, held], totals[held], authors
        )
        return cls(parts, everything.select(kept), everything.select(is_name))


def masks_names(settings: Settings) -> bool:
    if settings.text.language in CAPITALISE_NOUNS:
        return False
    return settings.words.names == "mask" if settings.words.names else not settings.text.posts
