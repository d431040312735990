"""The next version of a store while it is being made. It outlives commits by other runs."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, TypeVar

import pyarrow as pa

from lexcomp.ingest.staging import Chunk
from lexcomp.readers.contract import Reject
from lexcomp.store.commits import Overtaken
from lexcomp.store.ledger import SourceFile
from lexcomp.store.manifest import Manifest, Part

T = TypeVar("T", Part, Chunk)


def by_unit(items: Iterable[T]) -> dict[int, list[T]]:
    found = defaultdict(list)
    for item in items:
        found[item.unit].append(item)
    return dict(found)


@dataclass
class Draft:
    base: Manifest  # the version that it rests on
    base_ledger: dict[str, SourceFile]
    ledger: dict[str, SourceFile]
    stones: pa.Table  # new tombstones
    described: dict[str, Any] = field(default_factory=dict)  # new fields of the manifest
    roles: set[tuple[str, str]] = field(default_factory=set)  # with the column that new sources had for each
    staged: dict[int, list[Chunk]] = field(default_factory=dict)  # new documents, by unit
    rejects: dict[int, list[Reject]] = field(default_factory=dict)  # of each source that was read
    withdrawn: list[int] = field(default_factory=list)  # sources whose documents are left out
    losing: set[int] = field(default_factory=set)  # units whose stored documents are among those
    rebuild: bool = False  # whether `staged` takes the place of all stored documents

    def __post_init__(self) -> None:
        self.parts = {} if self.rebuild else by_unit(self.base.parts)
        self.waiting = dict(self.staged)  # what is not in `parts` yet
        self.touched = set(self.losing)  # units whose parts must be looked at again

    def chunks(self, unit: int, store: str) -> list[Chunk]:
        """All documents of a unit, the stored ones first."""
        return [*(Chunk.of(part, store) for part in self.parts.get(unit, ())), *self.waiting.get(unit, ())]

    def all_parts(self) -> list[Part]:
        return [part for unit in sorted(self.parts) for part in self.parts[unit]]

    def all_roles(self) -> dict[str, list[str]]:
        found = defaultdict(list)
        for role, column in sorted({(role, c) for role, own in self.base.roles.items() for c in own} | self.roles):
            found[role].append(column)
        return dict(found)

    def retire(self, ids: set[int]) -> None:
        """Leave out some earlier files. Their zips are forgotten too, to be looked into if they come back."""
        gone = [source for source in self.ledger.values() if source.id in ids]
        paths = {path for source in gone for path in (source.path, source.archive)}
        self.ledger = {path: source for path, source in self.ledger.items() if path not in paths}
        self.withdrawn += ids
        self.losing |= (units := {unit for source in gone for unit in source.units})
        self.touched |= units

    def settle(self, unit: int, parts: list[Part]) -> None:
        self.parts[unit] = parts
        self.waiting.pop(unit, None)
        self.touched.discard(unit)

    def rebase(self, newer: Manifest, ledger: dict[str, SourceFile], posts: bool) -> None:
        """Rest on a newer version. Only the units that both runs have changed are done again."""
        mine, theirs = _differences(self.base_ledger, self.ledger), _differences(self.base_ledger, ledger)
        # Posts are a union, whoever read which file. Other documents follow their files, which must not be in dispute.
        if self.rebuild or (not posts and _marks(mine, self.base_ledger) & _marks(theirs, self.base_ledger)):
            raise Overtaken
        before, now = by_unit(self.base.parts), by_unit(newer.parts)
        for unit in before.keys() | now.keys():
            if before.get(unit) != now.get(unit):
                self.parts[unit] = now.get(unit, [])
                if unit in self.staged:
                    self.waiting[unit] = self.staged[unit]
                if posts or unit in self.losing:  # a new post may have its id in one of this run's units
                    self.touched.add(unit)
        self.base, self.base_ledger = newer, ledger
        self.ledger = {path: source for path, source in (ledger | mine).items() if source}


def _differences(old: dict[str, SourceFile], new: dict[str, SourceFile]) -> dict[str, SourceFile | None]:
    return {path: new.get(path) for path in old | new if old.get(path) != new.get(path)}


def _marks(changed: dict[str, SourceFile | None], old: dict[str, SourceFile]) -> set[str]:
    """The paths and contents of some files, as they were and as they are."""
    sources = filter(None, [*changed.values(), *map(old.get, changed)])
    return {*changed, *(source.content for source in sources)} - {""}
