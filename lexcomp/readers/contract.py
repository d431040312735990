"""What every reader gives: files in, Arrow batches of documents out."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from lexcomp.files import File
from lexcomp.readers import days

HOLE = "\t\t"  # a tagged token that stands for redacted text; no window crosses it

METADATA = pa.map_(pa.string(), pa.string())

DOCUMENTS = pa.schema(
    [
        ("id", pa.string()),  # as in the source; for a Bluesky post, its at:// URI
        ("original_id", pa.string()),  # for an edit of a post, the id of its first version
        ("author", pa.string()),  # as in the source; the store keeps only a pseudonym
        ("community", pa.string()),
        ("unit", pa.int32()),  # see lexcomp.units; null only when no date was asked for
        ("time", pa.int64()),  # microseconds since 1970 UTC, at the start of the date if it has no time
        ("date", pa.string()),  # as fine as the source gives it: 1987, 1987-03 or 1987-03-14
        ("dated_by", pa.string()),  # where the date was found, as the summary words it
        ("metadata", METADATA),  # short values of other columns, and the community
        ("retweet", pa.bool_()),  # null counts as false
        ("text", pa.large_string()),  # valid UTF-8, as written; null for a tagged document
        ("tagged", pa.large_list(pa.string())),  # "word\tlemma\ttag" a token, or HOLE; null for raw text
        ("tagset", pa.string()),  # the name of the tagset of `tagged`
    ]
)


@lru_cache(1 << 14)
def _one_date(day: int, grain: int) -> pa.Array:
    return written_dates(np.full(2, day), np.full(2, grain))[:1]


def written_dates(day: np.ndarray, grain: np.ndarray) -> pa.Array:
    """The `date` column, from days since 1970 and how fine each date is."""
    if len(day) == 1:  # a corpus of small files asks this for each
        return _one_date(int(day[0]), int(grain[0]))
    distinct, index = np.unique(day * 4 + np.clip(grain, days.YEAR, days.DAY), return_inverse=True)
    full = np.datetime_as_string((distinct // 4).astype("datetime64[D]")).tolist()
    cut = (text.rsplit("-", days.DAY - fine)[0] for text, fine in zip(full, (distinct % 4).tolist(), strict=True))
    return pa.array(cut, pa.string()).take(index)


@dataclass(frozen=True)
class Layout:
    """One table in a file, and what its format needs to read it."""

    names: Sequence[str] = ()
    skip: int = 0  # the records down to the header
    separator: str = ","
    quoted: bool = True
    escaped: bool = False  # whether the writer quotes with care, which makes a stray quote unlikely
    sheet: str | None = None
    date: str | None = None  # in the sheet's name
    hidden: bool = False
    sparse: bool = False  # whether a workbook has a stray cell far from the others
    passed_over: str | None = None  # why a sheet's rows are only counted
    whole: bool = False  # whether a JSON file is one value, not one a line
    keys: Mapping[str, tuple[str, ...]] = field(default_factory=dict)  # the path to each column in a JSON record
    groups: Sequence[tuple[int, int]] = ()  # rows and bytes of Parquet's row groups, until the file is cut


class TokenColumns(NamedTuple):
    """How a file with one token a line is laid out."""

    places: tuple[int, int, int] = (0, 1, 2)  # of word, lemma and tag
    tagset: str | None = None
    suffixed: bool = False  # whether lemmas end in their part of speech, as in run-v
    width: int = 10  # the fields of a line of CoNLL-U
    number: int | None = 0  # the place of its token's number
    document: str = "doc"  # the structure that is one document


_NO_LAYOUT, _USUAL_TOKENS = Layout(), TokenColumns()  # shared, since 100,000 splits may have to be pickled
_no_documents = cache(DOCUMENTS.empty_table)


@dataclass(frozen=True)
class Split:
    """A piece of one file that a task can read alone. It is pickled, so it holds only plain data."""

    file: File
    format: str
    size: int  # estimated bytes once decompressed, for grouping splits into tasks
    start: int = 0  # what the bounds count is up to the format: bytes, row groups, members of a zip
    stop: int | None = None
    # The rest is settled once for the whole file.
    dated: bool = True  # whether dates are asked for
    named: bool = False  # whether the file's name stands in for a missing community
    growing: bool = False  # whether the file may end in mid-record, as a feed's does
    date: str | None = None  # the date in the path, for documents that have none of their own
    dated_by_path: bool = False  # whether the same bytes under another path would be other documents
    layout: Layout = _NO_LAYOUT
    roles: Mapping[str, str] = field(default_factory=dict)  # role to column
    order: days.Convention | None = None  # of the date column
    tokens: TokenColumns = _USUAL_TOKENS


class Reject(NamedTuple):
    """A record that couldn't be read. The reason never quotes a post or an account."""

    file: str
    line: int  # the line or row in the whole file, from 1
    reason: str


@dataclass
class Batch:
    """Some documents of one split, about 16 MB at most, and an account of every record that isn't among them."""

    documents: pa.Table = field(default_factory=_no_documents)
    rejects: list[Reject] = field(default_factory=list)
    dropped: Counter[str] = field(default_factory=Counter)  # left out on purpose, by reason: "outside the dates"
    deleted_posts: list[str] = field(default_factory=list)  # ids named by deletion notices
    deleted_accounts: list[str] = field(default_factory=list)
