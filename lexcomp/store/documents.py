"""Documents as the store holds them."""

from __future__ import annotations

from collections.abc import Sequence

import pyarrow as pa
import pyarrow.compute as pc

from lexcomp.store import parquet
from lexcomp.text.lemmas import LISTS, compact

SCHEMA = pa.schema(
    [
        ("id", pa.string()),
        ("original_id", pa.string()),
        ("author", pa.int64()),  # a pseudonym
        ("unit", pa.int32()),
        ("time", pa.int64()),
        ("source", pa.int64()),  # the file it came from; 0 for posts, which outlive their files
        ("text", pa.large_string()),
        ("tagged", LISTS),
        ("tagset", pa.string()),
        ("lemmas", LISTS),
        ("offsets", pa.large_list(pa.int32())),
        ("flags", pa.large_binary()),
        ("size", pa.int64()),  # bytes of text, so that a whole post outranks a truncated copy
        ("text_key", pa.int64()),
        ("duplicate", pa.bool_()),
    ]
)


def combine(tables: Sequence[pa.Table]) -> pa.Table:
    """One table, each of whose dictionaries holds only what its rows use."""
    table = pa.concat_tables(tables)
    for name in {"lemmas", "tagged"} & {*table.column_names}:
        table = table.set_column(table.schema.get_field_index(name), name, compact(table[name]))
    return table


def load(table: pa.Table) -> int:
    """How much work some documents are: their lemmas, unless the text is far longer than they suggest."""
    return max(pc.sum(pc.binary_length(table["flags"]), min_count=0).as_py(), table.nbytes // 64)


def write(url: str, table: pa.Table) -> None:
    parquet.write(
        url,
        table,
        use_dictionary=["lemmas.list.element", "tagged.list.element", "tagset", "source", "unit"],
        column_encoding={"offsets.list.element": "DELTA_BINARY_PACKED"},
    )


def read_counted(url: str, columns: Sequence[str] = ()) -> pa.Table:
    """The documents that count, with their lemmas and flags and any further columns."""
    return counted(parquet.read(url, ["lemmas", "flags", "duplicate", *columns]))


def counted(table: pa.Table) -> pa.Table:
    return table.filter(pc.invert(table["duplicate"])) if pc.any(table["duplicate"]).as_py() else table
