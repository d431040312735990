"""The second Spark stage: gather each touched unit's documents into parts, and count their tables."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import partial
from itertools import groupby

import numpy as np
import pyarrow as pa

from lexcomp.ingest import duplicates, staging, tables
from lexcomp.ingest.dividing import Dividing, Job
from lexcomp.ingest.draft import Draft, by_unit
from lexcomp.ingest.duplicates import DISCARDED, Rules
from lexcomp.ingest.staging import Chunk
from lexcomp.machine import ahead
from lexcomp.settings import Settings
from lexcomp.spark.shuffle import Piece
from lexcomp.spark.tasks import Cluster, share_out
from lexcomp.store import documents, parquet
from lexcomp.store.commits import Store
from lexcomp.store.manifest import Part
from lexcomp.text.recipe import Recipe

_TASK_LOAD = 20_000_000
_WAVE_ROUNDS = 16  # of the cores. A commit by another run can cost the wave in progress, but no earlier one.


@dataclass(frozen=True)
class Consolidating:
    store: Store  # with the tombstones that will be committed
    settings: Settings
    recipe: Recipe | None
    withdrawn: list[int] = field(default_factory=list)  # sources whose documents are left out

    @property
    def _rules(self) -> Rules:
        stones = self.store.manifest.tables.get("tombstones")
        return Rules(self.settings.text.timezone, stones and self.store.path(stones), self.withdrawn)

    def run(self, draft: Draft, marks: Mapping[Piece | str, bytes], cluster: Cluster) -> None:
        """Settle every unit of the draft that gains or loses documents. `marks` say which of a chunk's are repeats."""
        jobs = self._post_jobs(draft, cluster) if self.settings.text.posts else self._corpus_jobs(draft, marks)
        if not jobs:
            return
        units = [list(own) for _, own in groupby(jobs, lambda job: job.unit)]
        loads = [sum(job.load for job in own) for own in units]
        size = cluster.tasks_for(total := sum(loads), max(total, 1)) * _WAVE_ROUNDS * _TASK_LOAD
        for wave in share_out(units, loads, total // size + 1):
            parts = by_unit(self._wave([job for own in wave for job in own], cluster))
            for own in wave:
                draft.settle(own[0].unit, parts.get(own[0].unit, []))

    def _wave(self, jobs: list[Job], cluster: Cluster) -> list[Part]:
        if self.settings.text.posts:
            jobs = Dividing(self._rules, self.settings.spark.part_tokens, self.store.staging).run(jobs, cluster)
        kept, jobs = [part for job in jobs for part in job.kept], [job for job in jobs if job.chunks]
        loads = [job.load for job in jobs]
        groups = share_out(jobs, loads, cluster.tasks_for(sum(loads), _TASK_LOAD)) if jobs else []
        return kept + [
            part for group in cluster.map("Counting", self._write, groups, self.store.scratch) for part in group
        ]

    def _corpus_jobs(self, draft: Draft, marks: Mapping[Piece | str, bytes]) -> list[Job]:
        limit, jobs = self.settings.spark.part_tokens, []
        for unit in sorted(draft.touched | draft.waiting.keys()):
            chunks, kept = list(draft.waiting.get(unit, ())), []
            for part in draft.parts.get(unit, ()):
                if unit in draft.touched or part.load < limit / 2:
                    chunks.append(Chunk.of(part, self.store.url))
                else:
                    kept.append(part)
            loads = [chunk.load for chunk in chunks]
            jobs.append(Job(unit, [], kept=tuple(kept)))
            for group in share_out(chunks, loads, sum(loads) // limit + 1):
                jobs.append(Job(unit, group, marks=tuple(marks.get(chunk.rows) for chunk in group)))
        return jobs

    def _post_jobs(self, draft: Draft, cluster: Cluster) -> list[Job]:
        chunks = {unit: draft.chunks(unit, self.store.url) for unit in draft.parts.keys() | draft.waiting.keys()}
        superseded = self._superseded(chunks, (draft.touched | draft.waiting.keys()) & chunks.keys(), cluster)
        draft.touched |= superseded.keys()
        return [
            Job(unit, chunks[unit], tuple(sorted(names)), tuple(draft.parts.get(unit, ())))
            for unit, names in sorted(superseded.items())
        ]

    def _superseded(self, chunks: dict[int, list[Chunk]], touched: set[int], cluster: Cluster) -> dict[int, set[str]]:
        """For each unit to redo, the posts that also stand in an earlier unit, such as edits made after midnight."""
        ranges = {unit: duplicates.cover(chunk.ids for chunk in own) for unit, own in chunks.items()}
        while True:
            pairs = [(a, b) for a in touched for b in ranges if a != b and duplicates.overlap(ranges[a], ranges[b])]
            suspects = [chunk for unit in sorted({unit for pair in pairs for unit in pair}) for chunk in chunks[unit]]
            found: dict[int, set[str]] = {unit: set() for unit in touched}
            if suspects:
                loads = [chunk.load for chunk in suspects]
                groups = share_out(suspects, loads, cluster.tasks_for(sum(loads), 5 * _TASK_LOAD))
                for name, values in cluster.repeated("Matching ids", self._names, groups).items():
                    units = sorted({value >> 1 for value in values})
                    for unit in units[1:] if touched & {*units} and any(value & 1 for value in values) else ():
                        found.setdefault(unit, set()).add(name)
            if found.keys() == touched:
                return found
            touched = set(found)

    def _names(self, chunks: list[Chunk]) -> Iterator[pa.Table]:
        """Each name of each post, with twice its unit, plus one if that name is sure."""
        for chunk, keys in zip(chunks, staging.read_keys(chunks), strict=True):
            for names, sure in duplicates.names(keys.filter(~self._rules.removed(keys))):
                yield pa.table({"key": names, "value": (2 * chunk.unit + sure).astype(np.int32)}).drop_null()

    def _write(self, jobs: list[Job]) -> list[Part]:
        read = zip(jobs, ahead(staging.read_all, [job.chunks for job in jobs]), strict=True)
        with parquet.Writer() as writer:
            return [part for job, chunks in read for part in self._part(writer, job, chunks)]

    def _part(self, writer: parquet.Writer, job: Job, read: list[pa.Table]) -> Iterable[Part]:
        posts = self.settings.text.posts
        for place, bits in enumerate(job.marks):
            if bits is not None:
                marked = np.unpackbits(np.frombuffer(bits, np.uint8), count=len(read[place])).astype(bool)
                read[place] = documents.having(read[place], duplicate=marked)
        table = pa.concat_tables(read)
        if posts and not job.settled:
            status = self._rules.statuses(table, self._rules.removed(table), job.superseded)
            stored = sum(part.rows for part in job.earlier)
            was = table["duplicate"].slice(0, stored).to_numpy().astype(np.int8)
            if job.earlier and np.array_equal(status[:stored], was) and (status[stored:] == DISCARDED).all():
                return job.unchanged()
            table = duplicates.settled(table, status)
        elif not posts:
            table = documents.filtered(table, ~self._rules.removed(table))
        if not len(table):
            return []
        table = documents.combine([table])
        return [tables.write_part(writer, self.store, table, self.recipe, posts, len(job.superseded))]

    def recount(self, parts: list[Part], cluster: Cluster) -> list[Part]:
        """The same documents, with tables counted by this recipe."""
        loads = [part.load for part in parts]
        groups = share_out(parts, loads, cluster.tasks_for(sum(loads), _TASK_LOAD)) if parts else []
        return [
            part for group in cluster.map("Recounting", self._recount, groups, self.store.scratch) for part in group
        ]

    def _recount(self, parts: list[Part]) -> list[Part]:
        assert self.recipe
        read = (documents.read_counted(self.store.path(part.documents), ["author"]) for part in parts)
        with parquet.Writer() as writer:
            count = partial(tables.count_part, writer, self.store, recipe=self.recipe, posts=self.settings.text.posts)
            return [*map(count, parts, read)]
