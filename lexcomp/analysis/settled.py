"""A growing feed's settled blocks are kept, with the terms and neighbours that they chose."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import NamedTuple, TypeVar

import numpy as np
import pyarrow as pa

from lexcomp.model.replacements.batches import Batches
from lexcomp.model.replacements.gathering import Block, counter, gather
from lexcomp.model.replacements.slots import Neighbours
from lexcomp.model.replacements.tables import Contexts, Uses
from lexcomp.model.replacements.timeline import Timeline
from lexcomp.model.replacements.vocabulary import TALLIES, Vocabulary
from lexcomp.settings import Settings
from lexcomp.store import counted
from lexcomp.store.commits import Store

Arrays = TypeVar("Arrays", Block, Neighbours)

_RULES = 1  # raise it with any change to how terms or neighbours are chosen, or blocks are counted
_TERMS, _SPELLINGS = ("name", "lemma", *TALLIES, "first", "second"), ("spelling", "word")


class Settled(NamedTuple):
    store: Store
    timeline: Timeline
    batches: int  # how many are in settled blocks
    ignored: Sequence[str]
    names: dict[int | str, str]  # in the cache: of each settled block, the "terms" and the "neighbours"
    until: str  # the last date that is settled, unless all are

    @classmethod
    def of(cls, store: Store, settings: Settings, timeline: Timeline, units: np.ndarray, entries: list[str]) -> Settled:
        """From each batch's unit, and its name in the cache."""
        if not timeline.growing:
            return cls(store, timeline, len(units), settings.ignored, {}, "")
        blocks, calendar = timeline.blocks_of(units), settings.calendar
        count = int((blocks < timeline.settled).sum())
        first, last = int(units[0]), int(units[count - 1])
        stem = counted.stems_between(store)(calendar.stored(first)[0], calendar.stored(last)[-1])
        inputs = repr((entries[:count], units[:count].tolist(), timeline.size, sorted(settings.ignored), _RULES))
        kept: list[int | str] = [*range(timeline.settled), "terms", "neighbours"]
        names = {what: counted.name(counted.BLOCKS, stem, inputs, what) for what in kept}
        return cls(store, timeline, count, settings.ignored, names, calendar.label(last))

    def vocabulary(self, batches: Batches) -> Vocabulary:
        if kept := self._load("terms", [*_TERMS, *_SPELLINGS, "floor"]):
            terms, spellings = (pa.table({name: kept[name] for name in names}) for names in (_TERMS, _SPELLINGS))
            return Vocabulary.over(batches, terms.to_pandas(), kept["floor"][0].as_py(), spellings)
        found = Vocabulary.of(batches, self.batches, self.ignored)
        columns = {name: found.terms[name].to_numpy() for name in _TERMS} | {"floor": np.array([found.floor])}
        self._save("terms", columns | {name: found.spellings[name].combine_chunks() for name in _SPELLINGS})
        return found

    def gathered(self, batches: Batches, vocabulary: Vocabulary) -> tuple[Contexts, Uses, Neighbours]:
        timeline, count = self.timeline, counter(batches, vocabulary, self.timeline)
        contexts, uses = gather(lambda n: self._kept(n, Block, partial(count, n)), batches.units, vocabulary, timeline)
        found = self._kept("neighbours", Neighbours, partial(Neighbours.of, contexts, vocabulary, timeline.settled))
        return contexts, uses, Neighbours._make(values.reshape(len(vocabulary.terms), 2, -1) for values in found)

    def _kept(self, what: int | str, kind: type[Arrays], make: Callable[[], Arrays]) -> Arrays:
        """Arrays that come from the cache are flat."""
        if kept := self._load(what, kind._fields):
            return kind._make(values.to_numpy(False, writable=True) for values in kept.values())
        found = make()
        self._save(what, {name: values.ravel() for name, values in found._asdict().items()})
        return found

    def _load(self, what: int | str, columns: Sequence[str]) -> dict[str, pa.Array] | None:
        try:
            return counted.load(self.store, self.names[what], columns) if what in self.names else None
        except FileNotFoundError:
            return None

    def _save(self, what: int | str, arrays: Mapping[str, np.ndarray | pa.Array]) -> None:
        if what in self.names:
            counted.save(self.store, self.names[what], arrays)
