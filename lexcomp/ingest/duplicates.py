"""Which copies of posts count. It rests on a total order, so the order of arrival can't matter."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lexcomp.store import documents, tombstones
from lexcomp.store.manifest import IdRanges

KEYS = ["id", "original_id", "author", "author_rank", "time", "size", "text_key"]

COUNTED, DUPLICATE, DISCARDED = 0, 1, 2

# Ids that only one post in the world has: X's, Reddit's, links, UUIDs, and those that end in a hash, as Bluesky's and
# lexcomp's own do. Any other may be the number of a row, which the next export uses again.
_UNIQUE = r"^[1-9]\d{11,}$|^t[13]_|^https?://|[-/][0-9a-f]{16}$|-[0-9a-f]{4}-[0-9a-f]{12}$"


def post_ids(table: pa.Table) -> pa.ChunkedArray:
    """The id that all versions of a post share."""
    return pc.coalesce(table["original_id"], table["id"])


def _is_unique(keys: pa.Table) -> np.ndarray:
    return pc.match_substring_regex(post_ids(keys), _UNIQUE).to_numpy()


def names(keys: pa.Table) -> Iterator[tuple[pa.ChunkedArray, np.ndarray]]:
    """Names by which a post is known again in another unit, and whether each is sure.

    Posts are one if they share a name that is sure for one of them: a unique id; or an id and an author, where one is
    an edit or the text is the same.
    """
    ids, unique = post_ids(keys), _is_unique(keys)
    if unique.all():
        yield ids, unique
        return
    by_author = pc.binary_join_element_wise(ids, keys["author"].cast(pa.string()).fill_null(""), " ")
    yield pc.if_else(unique, ids, by_author), unique | keys["original_id"].is_valid().to_numpy()
    by_text = pc.binary_join_element_wise(by_author, keys["text_key"].cast(pa.string()), " ")
    yield pc.if_else(unique, None, by_text), ~unique


@dataclass(frozen=True)
class Rules:
    timezone: str
    tombstones: str | None = None  # their file
    withdrawn: Sequence[int] = ()  # sources whose documents are left out

    def removed(self, keys: pa.Table) -> np.ndarray:
        withdrawn = pc.is_in(keys["source"], pa.array(self.withdrawn, pa.int64())).to_numpy()
        return withdrawn | tombstones.buried(keys, tombstones.read(self.tombstones)) if self.tombstones else withdrawn

    def statuses(self, keys: pa.Table, removed: np.ndarray, superseded: Sequence[str]) -> np.ndarray:
        """The status of each post of one unit.

        An exact copy, or a removed row, is discarded. Of the rest the earliest version of each post counts, and of
        those the earliest with each text. Posts that are `superseded` by a copy in an earlier unit don't count.
        """
        rows = in_order(keys)
        return by_text(keys, rows, self.by_id(keys, rows[~removed[rows]], superseded))

    def counted_among(self, posts: pa.Table, picked: np.ndarray) -> np.ndarray:
        """Which of a unit's stored posts would count if the unit had only those that are `picked`."""
        first = self.statuses(posts, np.zeros(len(posts), bool), []) == COUNTED
        narrowest = pc.coalesce(*[own for own, _ in names(posts)][::-1])
        of_earlier_units = narrowest.filter(first & posts["duplicate"].to_numpy()).to_pylist()
        return self.statuses(posts, ~picked, of_earlier_units) == COUNTED

    def by_id(self, keys: pa.Table, rows: np.ndarray, superseded: Sequence[str]) -> np.ndarray:
        ids = post_ids(keys).combine_chunks().dictionary_encode("encode").indices.to_numpy()
        status, shared = np.full(len(keys), DISCARDED, np.int8), np.bincount(ids).take(ids) > 1
        status[rows[~shared[rows]]] = COUNTED
        status[rows := _first(rows[shared[rows]], keys.select(KEYS).drop_columns("author_rank"))] = DUPLICATE
        status[rows[_first(np.arange(len(rows)), self._same_post(keys.select(KEYS).take(rows)))]] = COUNTED
        for own, _ in names(keys) if superseded else ():
            status[(status == COUNTED) & pc.is_in(own, pa.array(superseded, pa.string())).to_numpy()] = DUPLICATE
        return status

    def _same_post(self, keys: pa.Table) -> pa.Table:
        """An id that isn't unique needs the same author too, and an edit or the same time. A bare date is no time."""
        ids, unique = post_ids(keys), _is_unique(keys)
        if unique.all():
            return pa.table({"id": ids})
        local = pc.local_timestamp(keys["time"].cast(pa.timestamp("us", self.timezone))).cast(pa.int64()).to_numpy()
        sign = np.where(local % 86_400_000_000, local // 1_000_000, keys["text_key"].to_numpy())
        edited = pc.is_in(ids, keys["original_id"].drop_null()).to_numpy()
        return pa.table(
            {"id": ids, "author": pc.if_else(unique, None, keys["author"]), "sign": sign * ~(unique | edited)}
        )


def in_order(keys: pa.Table) -> np.ndarray:
    """Whole seconds first, as formats differ in precision; of one id, the longest text, which is the untruncated one.

    An author's rank comes before the pseudonym, which depends on the store's salt.
    """
    order = pa.table(
        {"second": pc.divide(keys["time"], 1_000_000), "digits": pc.binary_length(keys["id"]), "id": keys["id"]}
        | {"shorter": pc.negate(keys["size"]), "anonymous": pc.is_null(keys["author"])}
        | {name: keys[name] for name in ("text_key", "original_id", "time")}
        | {"rank": keys["author_rank"].fill_null(-1), "author": keys["author"]}
    )
    return pc.sort_indices(order, [(name, "ascending") for name in order.column_names]).to_numpy()


def by_text(keys: pa.Table, rows: np.ndarray, status: np.ndarray) -> np.ndarray:
    """Of the posts that count so far, only the first in `rows` with each text goes on counting."""
    rows, status = rows[status[rows] == COUNTED], np.where(status == COUNTED, DUPLICATE, status).astype(np.int8)
    status[_first(rows, keys.select(["text_key"]))] = COUNTED
    return status


def settled(posts: pa.Table, status: np.ndarray) -> pa.Table:
    posts = documents.having(posts, duplicate=status == DUPLICATE, source=np.zeros(len(posts), np.int64))
    return documents.filtered(posts, status != DISCARDED)


def _first(rows: np.ndarray, keys: pa.Table) -> np.ndarray:
    """Of some rows in order, the first with each value of the keys."""
    ranked = keys.take(rows).append_column("rank", pa.array(np.arange(len(rows))))
    first = ranked.group_by(keys.column_names, use_threads=False).aggregate([("rank", "min")])
    return rows[np.sort(first["rank_min"].to_numpy())]


def id_ranges(table: pa.Table) -> IdRanges:
    """Most ids grow with time, so these ranges show which units can hold an id without reading any."""
    ids = pa.chunked_array([*table["id"].chunks, *table["original_id"].drop_null().chunks], pa.string())
    (low, high), lengths = pc.min_max(ids).as_py().values(), pc.unique(pc.binary_length(ids))
    if len(lengths) == 1 and low[:3] == high[:3]:  # then all between them are of their family
        ids = pa.array([low, high])
    ranges = pa.table({"family": families(ids), "id": ids}).group_by("family", use_threads=False)
    found = ranges.aggregate([("id", "min"), ("id", "max")]).to_pylist()
    return {row["family"]: [row["id_min"], row["id_max"]] for row in found}


def families(ids: pa.Array | pa.ChunkedArray) -> pa.Array | pa.ChunkedArray:
    """Ids compare as text only within one length and one kind, such as Reddit's t1_ and t3_."""
    start = pc.utf8_slice_codeunits(ids, 0, 3)
    kind = pc.if_else(pc.ends_with(start, "_"), start, "")
    return pc.binary_join_element_wise(kind, pc.binary_length(ids).cast(pa.string()), "")


def cover(ranges: Iterable[IdRanges]) -> IdRanges:
    found: IdRanges = {}
    for family, (low, high) in (item for one in ranges for item in one.items()):
        so_far = found.get(family, [low, high])
        found[family] = [min(low, so_far[0]), max(high, so_far[1])]
    return found


def overlap(a: IdRanges, b: IdRanges) -> bool:
    return any(a[family][0] <= b[family][1] and b[family][0] <= a[family][1] for family in a.keys() & b.keys())
