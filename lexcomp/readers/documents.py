"""Rows of any format to documents: metadata joined, filters applied, dates read, every record accounted for."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TYPE_CHECKING

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lexcomp import units
from lexcomp.errors import InputError, suggest
from lexcomp.readers import attributes, dates, days, events, filters, paths, streams
from lexcomp.readers.columns import META
from lexcomp.readers.contract import DOCUMENTS, Batch, Reject, Split, written_dates
from lexcomp.readers.rows import Rows

if TYPE_CHECKING:
    from lexcomp.readers.metadata import Metadata
    from lexcomp.settings import Settings

BATCH = 16 << 20


class _Sieve:
    """Each record leaves by the first test that it fails."""

    def __init__(self, rows: Rows, count: int, url: str) -> None:
        self.kept, self.batch = np.ones(count, bool), Batch(rejects=rows.rejects, dropped=rows.dropped)
        self._lines, self._url = rows.lines, url

    def _remove(self, failed: np.ndarray) -> list[int]:
        places = (failed & self.kept).nonzero()[0]
        self.kept[places] = False
        return places.tolist()

    def drop(self, failed: np.ndarray, reason: str | None) -> None:
        if (count := len(self._remove(failed))) and reason:
            self.batch.dropped[reason] += count

    def judge(self, verdicts: Iterable[str | None]) -> None:
        """Drop each record that has a reason."""
        reasons = np.array([verdict or "" for verdict in verdicts])
        for reason in filter(None, np.unique(reasons).tolist()):
            self.drop(reasons == reason, reason)

    def reject(self, failed: np.ndarray, reason: Callable[[int], str]) -> None:
        if places := self._remove(failed):
            lines = self._lines()
            self._lines = lambda: lines
            self.batch.rejects += [Reject(self._url, lines[place], reason(place)) for place in places]


def _mask(column: pa.Array) -> np.ndarray:
    return column.fill_null(False).to_numpy(zero_copy_only=False)


def _among(column: pa.Array, values: Sequence[str]) -> np.ndarray:
    return _mask(pc.is_in(pc.utf8_lower(column), pa.array([value.lower() for value in values], column.type)))


def _blank(column: pa.Array) -> np.ndarray:
    if pa.types.is_temporal(column.type):
        return _mask(column.is_null())
    return ~_mask(pc.match_substring_regex(column, r"[^\s\x{a0}\x00]"))


def finish(rows: Rows, split: Split, settings: Settings, metadata: Metadata | None) -> Iterator[Batch]:
    (batch, _), start = sieved(rows, split, settings, metadata), 0
    if "text" in rows.columns and len(table := batch.documents):
        ends = np.cumsum(pc.binary_length(table["text"]).fill_null(0).to_numpy())
        while start < len(ends) - 1 and ends[-1] - (done := ends[start - 1] if start else 0) > BATCH:
            stop = max(start + 1, int(np.searchsorted(ends, done + BATCH, "right")))
            yield Batch(table.slice(start, stop - start))
            start = stop
        batch.documents = table.slice(start)
    yield batch


def sieved(rows: Rows, split: Split, settings: Settings, metadata: Metadata | None) -> tuple[Batch, np.ndarray]:
    """The rows as one batch, and which of them are its documents."""
    columns = rows.columns
    count = len(next(iter(columns.values()), ()))
    sieve = _Sieve(rows, count, split.file.url)
    if not count:
        return sieve.batch, sieve.kept
    if "text" in columns:
        text = columns["text"] = columns["text"].cast(pa.large_string())
        if (empty := _blank(text)).any():  # an empty row of a table is no record
            sieve.drop(np.logical_and.reduce([_blank(column) for column in columns.values()]), None)
            sieve.drop(empty, "no text")
        sizes = pc.binary_length(text).fill_null(0).to_numpy()
        sieve.reject(sizes > settings.source.max_document_mb * 2**20, lambda _: streams.too_large(settings))
    when = None
    if split.dated:
        written = columns.get("date") or pa.nulls(count, pa.large_string())
        when = dates.parse(written, settings, split.order)
        columns["dated_by"] = (columns.get("dated_by") or pa.nulls(count, pa.string())).fill_null(_origin(split))
    if metadata:
        when = _join(columns, when, metadata, sieve)
    _filter(columns, sieve, settings)
    if when:
        _date(columns, when, sieve, settings)
    else:
        columns.pop("date", None)
    if settings.text.posts and "text" in columns:
        _posts(columns, sieve)
    else:
        columns.pop("retweet", None)
    columns["metadata"] = attributes.gathered(columns, count, settings)
    table = _table(columns, count, split)
    sieve.batch.documents = table if sieve.kept.all() else table.filter(sieve.kept)
    sieve.batch.rejects.sort()
    return sieve.batch, sieve.kept


def finish_posts(batch: Batch, split: Split, settings: Settings) -> Batch:
    """A post format has done the rest: this adds the unit, the range of dates and `source.where`."""
    if not (count := batch.documents.num_rows):
        return batch
    columns = {name: batch.documents[name].combine_chunks() for name in DOCUMENTS.names}
    for name in settings.source.keep_columns:
        if name in events.ABOUT:
            columns[META + name] = pc.map_lookup(columns["metadata"], name, "first")
        elif name not in ("community", "subreddit"):
            known = suggest(name, ["community", *events.ABOUT])
            raise InputError(f"{split.file.url}: these posts have no column {name!r} to keep. {known}")
    for name in settings.source.where:
        role = "community" if name == "subreddit" else name
        if role not in ("id", "author", "community"):
            raise InputError(
                f"{split.file.url}: source.where can use only the id, author and community of these posts."
            )
        columns[f"where:{name}"] = columns[role]
    sieve = _Sieve(Rows({}, lambda: [0] * count, batch.rejects, batch.dropped), count, split.file.url)
    _filter(columns, sieve, settings)
    if split.dated:
        _date(columns, dates.parse(columns["time"].cast(pa.timestamp("us", "UTC")), settings), sieve, settings)
        columns["dated_by"] = pa.repeat("the posts' times", count)
    columns["metadata"] = attributes.gathered(columns, count, settings)
    batch.documents = _table(columns, count, split).filter(sieve.kept)
    return batch


def _origin(split: Split) -> str:
    if "date" in split.roles:
        return f"the column {split.roles['date'][:40]!r}"
    return "the names of sheets" if split.layout.date else paths.ORIGIN


def _join(
    columns: dict[str, pa.Array], own: dates.Dates | None, metadata: Metadata, sieve: _Sieve
) -> dates.Dates | None:
    """The table's values come before the file's own."""
    found = np.array([metadata.places.get(id, -1) for id in columns["id"].to_pylist()])
    index = pa.array(found, mask=found < 0)
    for role, column in metadata.columns.items():
        joined = column.take(index)
        both = role in columns and columns[role].type == joined.type
        columns[role] = pc.coalesce(joined, columns[role]) if both else joined
    if not own or not metadata.dates or not metadata.places:
        return own
    sieve.reject((found < 0) & (own.grain == days.MISSING), lambda _: f"no date: the id is not in {metadata.url}")
    theirs = (found >= 0) & (metadata.dates.grain[found] != days.MISSING)
    columns["dated_by"] = pc.if_else(theirs, "the metadata table", columns["dated_by"])
    return dates.Dates(*(np.where(theirs, a[found], b) for a, b in zip(metadata.dates, own, strict=True)))


def _filter(columns: dict[str, pa.Array], sieve: _Sieve, settings: Settings) -> None:
    source = settings.source
    for name, values in source.where.items():
        column = columns.get(f"where:{name}") or pa.nulls(len(sieve.kept), pa.large_string())
        sieve.drop(~_among(column, values), f"other {name}")
    if "language" in columns:
        sieve.judge(filters.language(source.languages, [tag]) for tag in columns["language"].to_pylist())
    if columns.keys() & {"country", "place"}:
        countries, names = ((columns.get(r) or pa.nulls(len(sieve.kept))).to_pylist() for r in ("country", "place"))
        sieve.judge(filters.place(source.places, [code], name) for code, name in zip(countries, names, strict=True))


def _date(columns: dict[str, pa.Array], when: dates.Dates, sieve: _Sieve, settings: Settings) -> None:
    unit, (first, last) = settings.text.unit, settings.source.days

    def reason(place: int) -> str:
        quoted = "date" in columns and not settings.text.posts  # a shifted row could put a post in this column
        return days.explain(int(when.grain[place]), str(columns["date"][place]) if quoted else None, unit)

    sieve.reject(when.grain < days.NEEDED[unit], reason)
    sieve.drop((when.day < first) | (when.day > last), "outside the dates")
    columns["unit"] = pa.array(units.from_days(when.day, unit).astype("int32"))
    columns["time"], columns["date"] = pa.array(when.time), written_dates(when.day, when.grain)


def _posts(columns: dict[str, pa.Array], sieve: _Sieve) -> None:
    retweet = _mask(pc.starts_with(pc.utf8_ltrim_whitespace(columns["text"]), "RT @"))
    if "retweet" in columns:
        retweet = retweet | _among(columns["retweet"], ("true", "1", "yes"))
    columns["retweet"] = pa.array(retweet)
    if "id" in columns:  # posts are one by id, so rounded ids would merge them
        rounded = _mask(pc.match_substring_regex(columns["id"], r"^\d([.,]\d+)?[eE]\+\d\d$|^\d{16,}\.0$"))
        sieve.reject(rounded, lambda _: "the id was rounded to a floating-point number; export ids as text")


_TYPES = dict(zip(DOCUMENTS.names, DOCUMENTS.types, strict=True))
_ONE_NULL = {name: pa.nulls(1, kind) for name, kind in _TYPES.items()}


def _table(columns: dict[str, pa.Array], count: int, split: Split) -> pa.Table:
    if split.named:
        community = columns.get("community") or pa.nulls(count, pa.string())
        columns["community"] = community.fill_null(streams.stem(split.file))
    arrays = []
    for name, kind in _TYPES.items():
        if (column := columns.get(name)) is None:
            arrays.append(_ONE_NULL[name] if count == 1 else pa.nulls(count, kind))
        else:
            arrays.append(column if column.type == kind else column.cast(kind))
    return pa.Table.from_arrays(arrays, schema=DOCUMENTS)
