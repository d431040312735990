"""The parts of a subcorpus, as the model counts their words."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lexcomp.ingest import tables
from lexcomp.ingest.listed_pairs import unmatched
from lexcomp.ingest.recipes import known_recipe, seek_phrases, stored_recipe
from lexcomp.model.cooccurrence import Pairs
from lexcomp.query.subcorpus import Subcorpus
from lexcomp.settings import Settings, resolve
from lexcomp.spark.workers import Workers
from lexcomp.store import documents, parquet
from lexcomp.store.commits import Store
from lexcomp.store.manifest import Part
from lexcomp.text.lemmas import Lemmas, index_in
from lexcomp.text.recipe import Recipe


@dataclass(frozen=True)
class Parts(Subcorpus):
    """A subcorpus under some recipe. Where the stored tables don't fit it, they are counted afresh."""

    recipe: Recipe

    def read(self, part: Part, columns: Sequence[str] = (), *, ordered: bool = True) -> tuple[Lemmas, pa.Table]:
        """A part's words as they are counted, and further columns of the same documents."""
        table = self.columns(part, ["lemmas", "flags", *columns])
        return self.recipe.apply(Lemmas.of(table), ordered=ordered), table.select(columns)

    def frequency_tables(self, unit: int) -> list[pa.Table]:
        """One for each part of a unit. Every column adds up over them."""
        counted = [self._frequency_table(part) for part in self.by_unit[unit]]
        return self._with_authors_once(unit, counted) if self.posts and self.settings.corpus.bin > 1 else counted

    def unmatched_pairs(self) -> list[str]:
        """The lines of `phrases.pairs` that join nothing."""
        counted = (self._frequency_table(part) for part in self.all)
        return unmatched(self.store, self.stored, self.settings, self.recipe, counted)

    def pairs(self, part: Part, window: int) -> tuple[pa.Array, Pairs]:
        """A part's pairs, and the words that their ids stand for."""
        if self._as_stored and window == tables.WINDOW:
            words = parquet.read(self.store.path(part.frequencies), ["word"])["word"].combine_chunks()
            return words, Pairs(*(column.to_numpy() for column in parquet.read(self.store.path(part.pairs)).columns))
        lemmas = self.read(part)[0]
        return lemmas.words, tables.pair_table(lemmas, window)

    def _frequency_table(self, part: Part) -> pa.Table:
        if self._as_stored:
            return parquet.read(self.store.path(part.frequencies))
        lemmas, table = self.read(part, ["author"])
        return tables.frequency_table(lemmas, table["author"] if self.posts else None)

    def _with_authors_once(self, unit: int, counted: list[pa.Table]) -> list[pa.Table]:
        """An account that uses a word on several days of a bin is one author of it, on the first."""
        words = pc.unique(pa.chunked_array([table["word"].combine_chunks() for table in counted]))
        accounts = [self.columns(part, ["author"])["author"].combine_chunks() for part in self.by_unit[unit]]
        known, seen, found = pc.unique(pa.chunked_array(accounts)).drop_null(), np.zeros(0, np.int64), []
        for part, table, own in zip(self.by_unit[unit], counted, accounts, strict=True):
            lemmas = self.read(part)[0]
            rows = index_in(lemmas.words, words)
            account = index_in(own, known).take(lemmas.documents())
            uses = np.unique((account * np.int64(len(words)) + rows.take(lemmas.ids))[account >= 0])
            again = np.isin(uses, seen, assume_unique=True)
            repeats = np.bincount(uses[again] % max(len(words), 1), minlength=len(words)).take(rows)
            found.append(documents.having(table, authors=table["authors"].to_numpy() - repeats))
            seen = np.concatenate([seen, uses[~again]])
        return found

    @cached_property
    def _as_stored(self) -> bool:
        return not self.picked and self.recipe == stored_recipe(self.store.manifest)


def parts_for(store: Store, settings: Settings, workers: Workers) -> Parts:
    chosen = Subcorpus.of(store, settings)
    return Parts(store, settings, chosen.stored, chosen.picked, _recipe(chosen, workers))


def _recipe(chosen: Subcorpus, workers: Workers) -> Recipe:
    store, settings = chosen.store, chosen.settings
    recipe = known_recipe(store.manifest, settings)
    if settings.phrases.pairs is not None:
        ingested = resolve(store.manifest.settings)
        if (settings.phrases, settings.words.merge) == (ingested.phrases, ingested.words.merge):
            return stored_recipe(store.manifest)
        chosen.require_tokens(workers)
    elif chosen.picked and settings.phrases.enabled:
        recipe = None  # a subcorpus has two-word units of its own, as a store of it alone would
    read = partial(chosen.columns, names=["lemmas", "flags"])
    return recipe or seek_phrases(store, chosen.stored, settings, workers, read)
