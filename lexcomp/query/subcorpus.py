"""The documents that `corpus.where` picks, on the calendar of `corpus.bin`. Every reading of a store starts here."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import groupby
from typing import TYPE_CHECKING

import numpy as np
import pyarrow as pa

from lexcomp.errors import InputError
from lexcomp.machine import threaded
from lexcomp.query.metadata import Column
from lexcomp.settings import Settings
from lexcomp.store import documents, parquet, tokens
from lexcomp.store.commits import Overtaken, Store
from lexcomp.store.manifest import FORMAT, Part
from lexcomp.text.tokens import Tokens

if TYPE_CHECKING:
    from lexcomp.spark.workers import Workers

Conditions = list[tuple[Column, list[str], bool]]  # a column, some of its values, and whether they are left out


@dataclass(frozen=True)
class Subcorpus:
    store: Store
    settings: Settings
    stored: list[Part]  # in order of time, under the store's own units; their sizes are those of the picked documents
    picked: dict[str, np.ndarray]  # by documents file, a bit for each row; empty if the whole store is meant

    @staticmethod
    def of(store: Store, settings: Settings) -> Subcorpus:
        whole = Subcorpus(store, settings, sorted(store.manifest.parts, key=lambda part: part.unit), {})
        if not settings.corpus.where:
            return whole
        whole.require_tokens()
        conditions = []
        for name, typed in settings.corpus.where.items():
            column = Column.named(name.removesuffix("!"), store.manifest)
            conditions.append((column, column.find(typed, whole.values(column), store, settings), name.endswith("!")))
        by_unit = [list(parts) for _, parts in groupby(whole.stored, lambda part: part.unit)]
        found = [one for unit in threaded(partial(_pick, store, settings, conditions), by_unit) for one in unit]
        if not found:
            raise InputError("No document meets all the conditions of --where at once.")
        return Subcorpus(store, settings, [part for part, _ in found], {part.documents: bits for part, bits in found})

    def require_tokens(self, workers: Workers | None = None) -> None:
        """A store of the first format is upgraded, and the work under `attempt` starts again."""
        if self.store.manifest.format < FORMAT:
            from lexcomp.ingest.migration import migrated

            migrated(self.store, workers)
            raise Overtaken

    @property
    def posts(self) -> bool:
        return self.settings.text.posts

    @cached_property
    def all(self) -> list[Part]:
        """In order of time, each under the unit of the calendar that holds it."""
        return [replace(part, unit=self.settings.calendar.binned(part.unit)) for part in self.stored]

    @cached_property
    def by_unit(self) -> dict[int, list[Part]]:
        found = defaultdict(list)
        for part in self.all:
            found[part.unit].append(part)
        return dict(found)

    def within(self, span: range) -> list[Part]:
        return [part for unit in span for part in self.by_unit.get(unit, ())]

    def between(self, since: object = None, until: object = None) -> Subcorpus:
        """From the start of one date to the end of another. Either may be None."""
        first, last = self.settings.calendar.bounds(since, until)
        if not (kept := [part for part in self.stored if first <= part.unit <= last]):
            extent = f" It has {self.extent}." if self.stored else ""
            raise InputError(f"The store has no text{' in that period' * bool(self.stored)}.{extent}")
        return replace(self, stored=kept)

    @property
    def extent(self) -> str:
        """The period with text, whatever the bins."""
        return self.settings.calendar._replace(bin=1).period(range(self.stored[0].unit, self.stored[-1].unit + 1))

    def key(self, part: Part) -> str:
        """What stands for a part's documents in a cache key. Data files never change, so a name will do."""
        return f"{part.documents} {self.settings.corpus.described}".strip()

    def columns(self, part: Part, names: Sequence[str]) -> pa.Table:
        """A row for each of a part's documents."""
        table = parquet.read(self.store.path(part.documents), [*dict.fromkeys(["duplicate", *names])])
        rows = self._rows(part)
        return (documents.counted(table) if rows is None else documents.filtered(table, rows)).select(names)

    def tokens(self, part: Part, columns: Sequence[str] = ()) -> tuple[Tokens, pa.Table]:
        """Every token of a part's documents, and further columns of the same documents."""
        return tokens.read(self.store, part, columns, self._rows(part))

    def forms(
        self, part: Part, columns: Sequence[str] = ("key", "lemma", "documents"), whole: bool = False
    ) -> pa.Table:
        """The types that a part's documents use, with `count`. Counts add up over the rows of one key.

        With `whole`, they are those of the part as stored, which is far quicker in a subcorpus.
        """
        if whole or not self.picked:
            return tokens.forms(self.store, part, columns)
        from lexcomp.ingest.tables import type_table

        read, table = self.tokens(part, ["author"])
        counted = type_table(read, table["author"])
        return counted.filter(counted["count"].to_numpy() > 0).select([*columns, "count"])

    def values(self, column: Column) -> Counter[str]:
        """How many documents have each value."""

        def count(part: Part) -> Counter[str]:
            values, codes = column.encoded(self.columns(part, [column.source]))
            return Counter(dict(zip(values, np.bincount(codes, minlength=len(values)).tolist(), strict=True)))

        found: Counter[str] = Counter()
        for counted in threaded(count, self.stored):
            found.update(counted)
        return found

    def _rows(self, part: Part) -> np.ndarray | None:
        bits = self.picked.get(part.documents)
        return None if bits is None else np.unpackbits(bits, count=part.rows).view(bool)


def _pick(store: Store, settings: Settings, conditions: Conditions, parts: list[Part]) -> list[tuple[Part, np.ndarray]]:
    """Those parts of one unit that have picked documents, and which these are."""
    names = ["duplicate", "words", *(column.source for column, _, _ in conditions)]
    if copies := settings.text.posts and any(part.duplicates for part in parts):
        from lexcomp.ingest.duplicates import KEYS, Rules

        names += KEYS
    table = pa.concat_tables(parquet.read(store.path(part.documents), [*dict.fromkeys(names)]) for part in parts)
    meets = np.ones(len(table), bool)
    for column, wanted, negated in conditions:
        values, codes = column.encoded(table)
        meets &= np.isin(values, wanted).take(codes) != negated
    # A post that repeats one outside the subcorpus counts, as it would in a store of the subcorpus alone.
    rows = (
        Rules(settings.text.timezone).counted_among(table, meets) if copies else meets & ~table["duplicate"].to_numpy()
    )
    ends, found = np.cumsum([part.rows for part in parts])[:-1], []
    for part, own, words in zip(parts, np.split(rows, ends), np.split(table["words"].to_numpy(), ends), strict=True):
        if own.any():
            size = int(words[own].sum())
            lemmas = -(-part.tokens * size // max(part.words, 1))  # an estimate, which only shares out work
            found.append((replace(part, duplicates=int((~own).sum()), words=size, tokens=lemmas), np.packbits(own)))
    return found
