"""Parquet. A split's bounds count rows, so that even one huge row group is shared among tasks."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial
from typing import IO, TYPE_CHECKING

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from lexcomp.errors import InputError
from lexcomp.files import File
from lexcomp.readers import streams
from lexcomp.readers.contract import Layout, Split
from lexcomp.readers.rows import Rows, strings

if TYPE_CHECKING:
    from lexcomp.settings import Settings


def _open(stream: IO[bytes]) -> pq.ParquetFile:
    return pq.ParquetFile(stream, buffer_size=1 << 20, pre_buffer=False, coerce_int96_timestamp_unit="us")


def _flat(table: pa.Table) -> pa.Table:
    while any(pa.types.is_struct(kind) for kind in table.schema.types):
        table = table.flatten()
    return table


def _groups(parquet: pq.ParquetFile) -> list[tuple[int, int]]:
    groups = map(parquet.metadata.row_group, range(parquet.num_row_groups))
    return [(group.num_rows, group.total_byte_size) for group in groups]


def layouts(file: File, head: bytes, settings: Settings) -> list[Layout]:
    with streams.open_seekable(file) as stream:
        parquet = _open(stream)
        names = _flat(parquet.schema_arrow.empty_table()).column_names
        if odd := [name for name in names if "\0" in name]:  # Arrow can't select such a column
            raise InputError(f"{file.url}: the column name {odd[0]!r} holds a NUL character. Rename the column.")
        return [Layout(names, groups=_groups(parquet))]


def cut(file: File, layout: Layout, settings: Settings, every: int) -> list[tuple[int, int | None, int]]:
    parts: list[tuple[int, int | None, int]] = []
    first = 0
    for count, size in layout.groups:
        pieces = min(count, max(1, size // every)) if streams.can_seek(file) else 1
        for n in range(pieces):
            start, stop, held = first + count * n // pieces, first + count * (n + 1) // pieces, size // pieces
            if parts and (parts[-1][2] + held <= every or not streams.can_seek(file)):
                start, _, before = parts.pop()
                held += before
            parts.append((start, stop, held))
        first += count
    return parts


def _simple(column: pa.Array, instant: bool) -> pa.Array:
    """Text or a time, whatever the column's type."""
    if pa.types.is_dictionary(column.type):
        column = column.dictionary_decode()
    if pa.types.is_timestamp(column.type) or pa.types.is_date(column.type):
        return column.cast(pa.timestamp("us", "UTC")) if instant else column
    if pa.types.is_nested(column.type):  # a list of tokens
        return pc.binary_join(column.cast(pa.large_list(pa.large_string())), pa.scalar(" ", pa.large_string()))
    if pa.types.is_floating(column.type):  # Arrow would write large numbers with an exponent
        return strings([None if value != value else value for value in column.to_pylist()])
    column = column.cast(pa.large_string())
    column.validate(full=True)
    return column


def _column(table: pa.Table, name: str, instant: bool, split: Split) -> pa.Array:
    try:
        return _simple(table[name].chunk(0), instant)
    except (pa.ArrowNotImplementedError, pa.ArrowTypeError, pa.ArrowInvalid):
        if not any(name == column and not role.startswith("meta:") for role, column in split.roles.items()):
            return pa.nulls(len(table), pa.large_string())
        raise InputError(f"{split.file.url}: the column {name} is not UTF-8 text, numbers or dates.") from None


def check_sizes(table: Split, settings: Settings) -> None:
    """Arrow unpacks a page whole, so a huge cell is refused first where the index proves that there is one."""
    limit = settings.source.max_document_mb * 2**20
    with streams.open_seekable(table.file) as stream:
        index = _open(stream).metadata
    for group in map(index.row_group, range(index.num_row_groups)):
        most = max(group.num_rows, 4) * limit
        for column in map(group.column, range(group.num_columns)) if group.total_byte_size > most else ():
            if column.path_in_schema in table.roles.values() and column.total_uncompressed_size > most:
                raise InputError(f"{table.file.url}, column {column.path_in_schema}: {streams.too_large(settings)}.")


def rows(split: Split, settings: Settings, names: Sequence[str]) -> Iterator[Rows]:
    with streams.open_seekable(split.file) as stream:
        parquet = _open(stream)
        instants = {column.path for column in parquet.schema if column.physical_type == "INT96"}  # Spark's, in UTC
        end = 0
        for group, (count, size) in enumerate(_groups(parquet)):
            position, end = end, end + count
            stop = end if split.stop is None else min(end, split.stop)
            if max(position, split.start) >= stop:
                continue
            # A dictionary can hide long texts behind a small size, hence the cap on rows.
            step = max(1, min(count * streams.BLOCK // max(size, 1), 16_384))
            for batch in parquet.iter_batches(step, [group], list(names), use_threads=False):
                first, last = max(position, split.start), min(position + len(batch), stop)
                if first < last:
                    table = _flat(pa.table(batch.slice(first - position, last - first)))
                    columns = {name: _column(table, name, name in instants, split) for name in names}
                    yield Rows(columns, partial(range, first + 1, last + 1))
                if (position := position + len(batch)) >= stop:
                    break
