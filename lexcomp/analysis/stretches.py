"""The parts' tables, added up over stretches of time. Those of a large corpus are kept, so a new day redoes one."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import astuple
from functools import partial
from itertools import compress, groupby
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lexcomp.machine import threaded
from lexcomp.query.parts import Parts
from lexcomp.spark.tasks import share_out
from lexcomp.spark.workers import Workers
from lexcomp.store import counted
from lexcomp.store.documents import having
from lexcomp.store.manifest import Part
from lexcomp.text.tokens import Kind

_RULES = 1  # raise it with any change to the tables
_WORDS = 12_000_000  # running words in a stretch
_TASK_STRETCHES = 16


class Stretch(NamedTuple):
    """Its table has a row for each word or form. `unit` and `count` are lists, with an item for each part."""

    make: Callable[[Parts, list[Part]], pa.Table]
    own: list[Part]
    name: str

    def table(self, parts: Parts) -> pa.Table:
        try:
            return pa.table(counted.load(parts.store, self.name))
        except FileNotFoundError:
            return self.make(parts, self.own)


def of_words(parts: Parts) -> list[Stretch]:
    """The frequency tables. An account is one author of a unit, so a stretch holds whole units."""
    return _stretches(parts, _words, parts.by_unit.values())


def of_forms(parts: Parts) -> list[Stretch]:
    """The forms that are words. `authors` are the most of one part; `anonymous`, the documents of parts with none."""
    return _stretches(parts, _forms, ([part] for part in parts.all))


def cells(table: pa.Table, name: str) -> np.ndarray:
    """The items of a column of lists."""
    return pc.list_flatten(table[name]).to_numpy()


def cell_rows(table: pa.Table) -> np.ndarray:
    """The row of each of those items."""
    return np.repeat(np.arange(len(table), dtype=np.int32), pc.list_value_length(table["unit"]).to_numpy())


def keep(parts: Parts, workers: Workers) -> None:
    """Make and save the tables that the cache lacks."""
    every = [*of_words(parts), *of_forms(parts)]
    there = threaded(partial(counted.is_whole, parts.store), [stretch.name for stretch in every])
    if missing := sorted(compress(every, (not one for one in there)), key=lambda stretch: stretch.own[0].unit):
        groups = share_out(missing, [1] * len(missing), workers.tasks_for(len(missing), _TASK_STRETCHES))
        workers.map("Adding up parts", partial(_save, parts), groups, parts.store.scratch)
    counted.prune(parts.store, counted.STRETCHES, {stretch.name for stretch in every})


def _save(parts: Parts, group: list[Stretch]) -> None:
    for make, own, name in group:
        table = make(parts, own)
        counted.save(parts.store, name, {column: table[column].combine_chunks() for column in table.column_names})


def _stretches(
    parts: Parts, make: Callable[[Parts, list[Part]], pa.Table], whole: Iterable[list[Part]]
) -> list[Stretch]:
    """They are measured from the start, so later text moves none."""
    groups, stored, stem = [*whole], parts.settings.calendar.stored, counted.stems_between(parts.store)
    numbers, found = np.cumsum([sum(part.words for part in group) for group in groups]) // _WORDS, []
    for _, run in groupby(zip(numbers, groups, strict=True), lambda numbered: numbered[0]):
        own = [part for _, group in run for part in group]
        inputs = make.__name__, [(parts.key(part), part.unit) for part in own], astuple(parts.recipe), _RULES
        name = counted.name(counted.STRETCHES, stem(stored(own[0].unit)[0], stored(own[-1].unit)[-1]), *inputs)
        found.append(Stretch(make, own, name))
    return found


def _words(parts: Parts, own: list[Part]) -> pa.Table:
    units = dict.fromkeys(part.unit for part in own)
    table = _dated((table, unit) for unit in units for table in parts.frequency_tables(unit))
    listed = {"authors": table["authors"].cast(pa.int32())} if parts.posts else {}
    return _grouped(
        having(table, **listed), ["word"], capitals="sum", mid_sentence="sum", **dict.fromkeys(listed, "list")
    )


def _forms(parts: Parts, own: list[Part]) -> pa.Table:
    table = _dated((parts.forms(part, ["key", "lemma", "kind", "documents", "authors"]), part.unit) for part in own)
    table = having(table, anonymous=pc.if_else(table["authors"].is_null(), table["documents"], 0))
    table = _grouped(table, ["key", "lemma", "kind"], documents="sum", anonymous="sum", authors="max")
    table = having(table, lemma=parts.recipe.merged(table["lemma"]), authors=table["authors"].fill_null(0))
    return table.filter(table["kind"].to_numpy() < Kind.NUMBER)


def _dated(tables: Iterable[tuple[pa.Table, int]]) -> pa.Table:
    """A part's counts fit in 32 bits."""
    return pa.concat_tables(
        having(table, count=table["count"].cast(pa.int32()), unit=np.full(len(table), unit, np.int32))
        for table, unit in tables
    )


def _grouped(table: pa.Table, keys: list[str], **ways: str) -> pa.Table:
    ways |= {"unit": "list", "count": "list"}
    found = table.group_by(keys, use_threads=False).aggregate([*ways.items()])
    return found.rename_columns({f"{name}_{way}": name for name, way in ways.items()})
