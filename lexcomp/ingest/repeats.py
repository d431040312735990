"""Files that largely repeat each other, such as two exports of one collection, or a file renamed and edited.

They form a family, within which a document counts as often as the file that has most copies of it. Repeats stay in
the store, marked as duplicates, so that they count again if the other file's documents leave.
"""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import TypeVar

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lexcomp.ingest import resemblance, staging
from lexcomp.ingest.counts import Ingested
from lexcomp.ingest.draft import Draft
from lexcomp.ingest.resemblance import TELLING_WORDS
from lexcomp.ingest.staging import Chunk
from lexcomp.spark.shuffle import Piece
from lexcomp.spark.tasks import Cluster, share_out
from lexcomp.store.commits import Store
from lexcomp.store.ledger import SourceFile

R = TypeVar("R")

_LARGELY = 0.5  # of the smaller file's words, in the units that both files have
_NEIGHBOURS = 3  # files with one text are compared with so many others, as all pairs could be millions
_TASK_LOAD = 200_000_000


@dataclass(frozen=True)
class _Unit:
    chunks: list[Chunk]
    sources: list[int]  # those to compare, newest first
    outdated: list[int]
    families: list[int]


def mark(draft: Draft, store: Store, cluster: Cluster, result: Ingested) -> dict[Piece | str, bytes]:
    """Bring the ledger's families up to date, and give the new marks of each chunk whose marks change."""
    sources = {source.id: source for source in draft.ledger.values() if source.id}
    new, holders = draft.rejects.keys() & sources.keys(), defaultdict(list)
    gone = _gone(sources, new)
    for source in sorted(sources.values(), key=lambda s: (s.outdated or s.id in gone, -s.modified, s.id)):
        for unit in source.units:
            holders[unit].append(source.id)

    def over(name: str, task: Callable[[list[_Unit]], list[R]], units: dict[int, list[int]]) -> Iterable[tuple[int, R]]:
        work = [
            _Unit(
                draft.chunks(unit, store.url),
                ids,
                [id for id in ids if sources[id].outdated or id in gone],
                [sources[id].family for id in ids],
            )
            for unit, ids in units.items()
        ]
        loads = [sum(chunk.load for chunk in one.chunks) for one in work]
        groups = share_out(work, loads, cluster.tasks_for(sum(loads), _TASK_LOAD, _TASK_LOAD // 100)) if work else []
        done = cluster.map(name, task, groups, store.scratch)
        return zip(units, (one for group in done for one in group), strict=True)

    shared = {unit: ids for unit, ids in sorted(holders.items()) if len(ids) > 1 and not new.isdisjoint(ids)}
    pairs = [pair for pair in _related(over("Comparing files", _compare, shared), gone) if not new.isdisjoint(pair)]
    joined = _join(sources, pairs, gone)
    gone.clear()  # those that joined a family are outdated now
    if joined:
        rows = ((path, row, sources.get(row.id, row)) for path, row in draft.ledger.items())
        draft.ledger = {path: row._replace(family=own.family, outdated=own.outdated) for path, row, own in rows}
    named = (pair if pair[0] in new else pair[::-1] for pair in pairs)
    result.files_repeating = {sources[later].path: sources[earlier].path for later, earlier in named}

    units = {unit for id in joined for unit in sources[id].units} | draft.touched | draft.waiting.keys()
    members = {unit: ids for unit in sorted(units) if (ids := [id for id in holders[unit] if sources[id].family])}
    marks: dict[Piece | str, bytes] = {}
    for unit, changed in over("Marking repeats", _mark, members):
        marks |= changed
        if any(isinstance(rows, str) for rows in changed):
            draft.touched.add(unit)
    return marks


def _gone(sources: dict[int, SourceFile], new: set[int]) -> set[int]:
    """Earlier files that have left their paths, and could have become a new one by a small edit."""
    like = {
        (unit, sources[id].size.bit_length() + step) for id in new for unit in sources[id].units for step in (-1, 0, 1)
    }
    near = (
        s for s in sources.values() if s.id not in new and any((unit, s.size.bit_length()) in like for unit in s.units)
    )
    return {source.id for source in near if not source.exists()}


_Compared = tuple[dict[int, int], list[tuple[int, int, int, int]]]


def _related(compared: Iterable[tuple[int, _Compared]], gone: set[int]) -> Iterator[tuple[int, int]]:
    """Where one file is gone, as after a renaming, a few short texts are evidence enough."""
    totals: dict[int, dict[int, int]] = defaultdict(dict)
    words, texts = Counter[tuple[int, int]](), Counter[tuple[int, int]]()
    for unit, (own, shared) in compared:
        for source, count in own.items():
            totals[source][unit] = count
        for a, b, count, documents in shared:
            words[a, b] += count
            texts[a, b] += documents
    for (a, b), count in words.items():
        common = totals[a].keys() & totals[b].keys()
        smaller = min(sum(totals[source][unit] for unit in common) for source in (a, b))
        if count >= _LARGELY * smaller and (count >= TELLING_WORDS or (texts[a, b] > 1 and {a, b} & gone)):
            yield a, b


def _join(sources: dict[int, SourceFile], pairs: list[tuple[int, int]], gone: set[int]) -> set[int]:
    """Make one family of each pair's families, and give all their members."""
    parents: dict[int, int] = {}

    def root(id: int) -> int:
        at = sources[id].family or id
        while (above := parents.get(at, at)) != at:
            parents[at] = at = parents.get(above, above)
        return at

    for a, b in pairs:
        low, high = sorted((root(a), root(b)))
        parents[high] = low
    families, paired = {root(a) for a, _ in pairs}, {id for pair in pairs for id in pair}
    members = {id: family for id in sources if (family := root(id)) in families}
    for id, family in members.items():
        outdated = sources[id].outdated or (id in gone and id in paired)
        sources[id] = sources[id]._replace(family=family, outdated=outdated)
    return set(members)


def _documents(unit: _Unit) -> tuple[list[pa.Table], np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """The chunks' keys; and for the documents to compare their rows, their file's place, their text and its words."""
    read = list(staging.read_keys(unit.chunks))
    keys = pa.concat_tables(read)
    place = pc.index_in(keys["source"], pa.array(unit.sources, pa.int64())).fill_null(-1).to_numpy()
    rows = np.flatnonzero((place >= 0) & keys["text_key"].is_valid().to_numpy())
    text, time, author, words = (keys[name].fill_null(0).to_numpy() for name in ("text_key", "time", "author", "words"))
    # A short text is the same document only on the same date and by the same author.
    text = np.where(words < TELLING_WORDS, text ^ time * 0x2545F4914F6CDD1D ^ author, text)
    if unit.outdated:
        old = np.isin(keys["source"].to_numpy()[rows], unit.outdated)
        edited, current = (rows[side & ~np.isin(text[rows], text[rows[~side]])] for side in (old, ~old))
        if len(edited) and len(current):
            later = resemblance.later_forms((chunk.read(["lemmas"]) for chunk in unit.chunks), edited, current)
            text[edited[later >= 0]] = text[later[later >= 0]]
    return read, rows, place[rows], text[rows], words[rows].astype(np.int64)


def _compare(units: list[_Unit]) -> list[_Compared]:
    """For each unit: each file's telling words, and the words and documents that two files have in common."""
    found = []
    for unit in units:
        _, _, place, text, words = _documents(unit)
        order = np.lexsort((place, text))
        starts = np.flatnonzero(_starts(text[order], place[order]))
        copies, first = np.diff(starts, append=len(order)), order[starts]
        first = first[(copies == 1) | (words[first] >= TELLING_WORDS)]  # a stock phrase repeats within its file
        source, text, words = np.array(unit.sources)[place[first]], text[first], words[first]
        totals = np.bincount(place[first], words, len(unit.sources)).astype(int).tolist()
        pairs = []
        for lag in range(1, _NEIGHBOURS + 1):
            same = np.flatnonzero(text[lag:] == text[:-lag])
            pairs.append(pa.table({"a": source[same], "b": source[same + lag], "words": words[same]}))
        shared = pa.concat_tables(pairs).group_by(["a", "b"], use_threads=False)
        counts = shared.aggregate([("words", "sum"), ("words", "count")]).to_pydict().values()
        found.append((dict(zip(unit.sources, totals, strict=True)), list(zip(*counts, strict=True))))
    return found


def _mark(units: list[_Unit]) -> list[dict[Piece | str, bytes]]:
    """For each unit, the marks of the chunks where they change. The nth copy counts in the first file that has n."""
    found = []
    for unit in units:
        read, rows, place, text, _ = _documents(unit)
        order, nth = np.lexsort((place, text)), np.empty(len(rows), np.int64)
        steps = np.arange(len(rows))
        nth[order] = steps - np.maximum.accumulate(np.where(_starts(text[order], place[order]), steps, 0))
        family = np.array(unit.families)[place]
        order = np.lexsort((place, nth, text, family))
        repeated = np.zeros(sum(map(len, read)), bool)
        repeated[rows[order]] = ~_starts(family[order], text[order], nth[order])
        own = zip(unit.chunks, read, np.split(repeated, np.cumsum([len(keys) for keys in read])[:-1]), strict=True)
        found.append(
            {c.rows: np.packbits(now).tobytes() for c, keys, now in own if (now != keys["duplicate"].to_numpy()).any()}
        )
    return found


def _starts(*columns: np.ndarray) -> np.ndarray:
    """Which rows of a sorted table differ from the row before."""
    found = np.ones(len(columns[0]), bool)
    found[1:] = np.logical_or.reduce([column[1:] != column[:-1] for column in columns])
    return found
