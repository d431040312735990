"""Files that were renamed and had their dates corrected. Repeats are sought unit by unit, which would miss them."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Collection, Iterable
from functools import partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lexcomp.ingest import staging
from lexcomp.ingest.draft import Draft
from lexcomp.ingest.resemblance import TELLING_WORDS
from lexcomp.ingest.staging import Chunk
from lexcomp.spark.tasks import Cluster, share_out
from lexcomp.store.commits import Store
from lexcomp.store.ledger import SourceFile

_NEAREST = 2  # earlier files on either side of a new one's size
_TASK_LOAD = 200_000_000


def retire(draft: Draft, store: Store, cluster: Cluster) -> list[str]:
    """Take out each gone file whose texts are all in a new one, some under other dates. Give the new ones."""
    sources = {source.id: source for source in draft.ledger.values() if source.id}
    pairs = _candidates(draft.ledger.values(), draft.rejects.keys())
    if not pairs:
        return []
    wanted = {id for pair in pairs for id in pair}
    units = sorted({unit for id in wanted for unit in sources[id].units})
    chunks = [chunk for unit in units for chunk in draft.chunks(unit, store.url)]
    loads = [chunk.load for chunk in chunks]
    groups = share_out(chunks, loads, cluster.tasks_for(sum(loads), _TASK_LOAD, _TASK_LOAD // 100))
    found = cluster.map("Comparing dates", partial(_texts, wanted), groups, store.scratch)
    texts = pa.concat_tables(found).to_pandas()
    rows, replacing = texts.groupby("source").indices, {}
    for old, new in pairs:
        before, after = (texts.iloc[rows.get(id, [])] for id in (old, new))
        moved = before.words[~before.dated.isin(after.dated)]
        lacking = before.text_key.value_counts().sub(after.text_key.value_counts(), fill_value=0) > 0
        if (moved >= TELLING_WORDS).any() and not lacking.any():
            replacing[old] = sources[new].path
    draft.retire({*replacing})
    return sorted({*replacing.values()})


def _candidates(ledger: Iterable[SourceFile], new: Collection[int]) -> list[tuple[int, int]]:
    """Earlier files that have left their paths, each with a new one of nearly its size.

    Two files of one date each may be snapshots of a collection, such as those of two years.
    """
    rows = [source for source in ledger if source.id and source.units]
    earlier = sorted((source for source in rows if source.id not in new), key=lambda source: source.size)
    sizes, pairs = [source.size for source in earlier], set[tuple[int, int]]()
    for source in rows:
        if source.id in new:
            at = bisect_left(sizes, source.size)
            near = earlier[max(at - _NEAREST, 0) : at + _NEAREST]
            near = [old for old in near if old.size / 2 < source.size < 2 * old.size]
            pairs |= {(old.id, source.id) for old in near if len(old.units) > 1 or len(source.units) > 1}
    asked = {old for old, _ in pairs}
    there = {source.id for source in earlier if source.id in asked and source.exists()}
    return sorted(pair for pair in pairs if pair[0] not in there)


def _texts(wanted: set[int], chunks: list[Chunk]) -> pa.Table:
    """Each document of some files: its words, and a key of its text without and with its unit."""
    found = []
    for chunk, keys in zip(chunks, staging.read_keys(chunks), strict=True):
        keys = keys.filter(pc.is_in(keys["source"], pa.array(wanted, pa.int64())))
        own = keys.select(["source", "text_key", "words"]).drop_null()
        found.append(own.append_column("dated", [own["text_key"].to_numpy() ^ np.int64(chunk.unit)]))
    return pa.concat_tables(found)
