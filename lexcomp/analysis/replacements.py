"""The search for replacements on a store: count the new parts, gather all of them, and score."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Iterator
from concurrent.futures import wait
from contextlib import contextmanager
from functools import partial
from itertools import compress
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa

from lexcomp import progress
from lexcomp.analysis import contexts
from lexcomp.analysis.corpus import is_large
from lexcomp.analysis.settled import Settled
from lexcomp.machine import in_background, threaded
from lexcomp.model.replacements.batches import Bigrams
from lexcomp.model.replacements.columns import COLUMNS, typed
from lexcomp.model.replacements.counting import Stream
from lexcomp.model.replacements.search import Found, nothing, search
from lexcomp.model.replacements.timeline import Timeline
from lexcomp.query.parts import Parts
from lexcomp.spark.workers import Workers
from lexcomp.store import counted
from lexcomp.store.commits import Store
from lexcomp.store.tokens import has_text


class _Cached(NamedTuple):
    """The parts' counts, as the search's `Batches`."""

    store: Store
    names: list[str]
    units: np.ndarray

    def forms(self, number: int, *columns: str) -> pa.Table:
        return pa.table(counted.load(self.store, self.names[number], columns))

    def stream(self, number: int) -> Stream:
        return Stream(*self._arrays(number, *(f"stream_{field}" for field in Stream._fields)))

    def pairs(self, number: int) -> Bigrams:
        return Bigrams(*self._arrays(number, *(f"pairs_{field}" for field in Bigrams._fields)))

    def authors(self, number: int) -> np.ndarray:
        return self._arrays(number, "authors")[0]

    def _arrays(self, number: int, *columns: str) -> list[np.ndarray]:
        stored = (one.to_numpy(False) for one in counted.load(self.store, self.names[number], columns).values())
        return [one if one.dtype.kind != "u" else one.astype(np.intp) for one in stored]


@contextmanager
def searching(parts: Parts, names: Callable[[], Iterable[str]], workers: Workers) -> Iterator[Callable[[], Found]]:
    """Gives a function that waits for the findings. The search runs meanwhile, as it can't keep every core busy.

    `names` gives lemmas known to be names: a store without text has no capitals to tell them by.
    """
    store, text = parts.store, parts.settings.text
    held = [part for group in parts.by_unit.values() for part in group if part.words]
    if len({part.unit for part in held}) < 2:
        yield lambda: _labelled(nothing(f"It takes text from two {parts.settings.calendar.name}s."), parts)
        return
    stems = counted.stems(store)
    inputs = (parts.recipe.merge, contexts.RULES)
    entries = [counted.name(counted.PARTS, stems[part.documents], parts.key(part), *inputs) for part in held]
    batches, whole = _Cached(store, entries, np.array([p.unit for p in held])), partial(counted.is_whole, store)
    missing = [*compress(zip(held, entries, strict=True), (not there for there in threaded(whole, entries)))]
    if missing:
        contexts.count_parts(parts, missing, text.language, workers)
    feed = is_large(parts) and text.unit == "day"
    timeline = Timeline.of(batches.units, np.array([part.words for part in held]), feed)
    settled = Settled.of(store, parts.settings, timeline, batches.units, entries)
    work = partial(_search, settled, () if has_text(store.manifest) else [*names()])

    def finish() -> Found:
        with progress.stage("Finding replacements"):
            found = started.result()
        counted.prune(store, counted.PARTS, {*entries})
        counted.prune(store, counted.BLOCKS, {*settled.names.values()})
        if not has_text(store.manifest) and not found.summary["note"]:
            found.summary["note"] = "The store keeps no text, so only content words were searched."
        found.summary.update(counted=len(missing), reused=len(held) - len(missing), until=settled.until)
        return _labelled(found, parts)

    if is_large(parts):
        workers.warm_up()  # here, so that only one thread does
        started = in_background(lambda: workers.map("Finding replacements", work, [batches], store.scratch)[0])
    else:
        started = in_background(partial(work, batches))
    try:
        yield finish
    finally:
        # After an error. A task would run on in the caller's session, and Python can't end with a thread inside Arrow.
        while not started.done():
            workers.cancel()
            wait([started], 0.5)


def _search(settled: Settled, names: Collection[str], batches: _Cached) -> Found:
    vocabulary = settled.vocabulary(batches)
    if (vocabulary.terms.searched > 0).sum() < 2:
        return nothing(f"It takes words with {vocabulary.floor} uses or more.")
    found = search(vocabulary, *settled.gathered(batches, vocabulary), names)
    pa.default_memory_pool().release_unused()  # or this worker would hold it all through the onsets
    return found


def _labelled(found: Found, parts: Parts) -> Found:
    """With units written as dates too."""
    label, tables = parts.settings.calendar.label, dict(found.tables)
    if (pairs := tables.get("replacements")) is not None:
        dates = ("onset", "crossover", "crossover_low", "crossover_high")
        labels = {
            name: ["" if pd.isna(unit) else label(round(unit)) for unit in pairs[f"{name}_unit"]] for name in dates
        }
        tables["replacements"] = pairs.assign(**labels)
    return Found({name: typed(name, tables.get(name)) for name in COLUMNS}, found.summary)
