"""What callers pass: settings as presets and values, and sources as paths or frames."""

from __future__ import annotations

import contextlib
import os
import re
import uuid
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any, TypeAlias

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from lexcomp import files
from lexcomp.errors import InputError
from lexcomp.settings import Layer, choose

if TYPE_CHECKING:
    from pyspark.sql import DataFrame

Location: TypeAlias = str | os.PathLike[str]
Config: TypeAlias = Location | Sequence[Location]  # presets or TOML files
Values: TypeAlias = Mapping[str, Any] | None  # by "section.key"
Source: TypeAlias = "Location | Sequence[Location] | pd.DataFrame | DataFrame"

_GROUP_BYTES = 8 << 20  # tasks share a Parquet file by its row groups


def listed(given: Any) -> list[Any]:
    return [given] if isinstance(given, str | int | os.PathLike) else list(given)


def chosen(config: Config, settings: Values) -> Layer:
    return choose(listed(config), settings)


def is_spark_frame(source: Any) -> bool:
    return not isinstance(source, pd.DataFrame) and hasattr(source, "sparkSession")


@contextlib.contextmanager
def as_paths(source: Source, store: Location, name: str) -> Iterator[list[Location]]:
    """A frame becomes a file in the store, where tasks can see it, for as long as the ingest takes.

    The path depends only on `name`, so the store treats a changed frame as it does a changed file.
    """
    if not isinstance(source, pd.DataFrame) and not is_spark_frame(source):
        paths: list[Any] = listed(source) if isinstance(source, Iterable | os.PathLike) else [source]
        if not paths or not all(isinstance(path, str | os.PathLike) for path in paths):
            raise InputError("A source must be a path, a list of paths, a pandas frame or a Spark frame.")
        yield paths
        return
    if not re.fullmatch(r"\w[\w.-]*", name):
        raise InputError(f"name={name!r}: use letters, digits, dots and hyphens.")
    folder = f"{files.absolute(store)}/_frames"
    url = f"{folder}/{name}.parquet"
    try:
        if isinstance(source, pd.DataFrame):
            tables: Iterable[pa.Table] = [_from_pandas(source)]
        else:
            from lexcomp.spark import frames

            tables = frames.tables(source, f"{folder}/{uuid.uuid4().hex}")  # type: ignore[arg-type]
        files.write(url, _parquet(tables), durable=False)
        yield [url]
    finally:
        files.delete([url])
        files.delete_empty([folder, files.absolute(store)])


def _from_pandas(frame: pd.DataFrame) -> pa.Table:
    if any(level is not None and level not in frame for level in frame.index.names):
        frame = frame.reset_index(allow_duplicates=True)  # the date may well be the index
    columns = []
    for _, column in frame.items():
        try:
            columns.append(pa.array(column.astype("string") if isinstance(column.dtype, pd.PeriodDtype) else column))
        except pa.ArrowException:  # mixed types, such as years as numbers and as text
            columns.append(pa.array(column.astype("string")))
    return pa.table(columns, names=[str(name) for name in frame.columns])


def _parquet(tables: Iterable[pa.Table]) -> pa.Buffer:
    buffer, writer = pa.BufferOutputStream(), None
    for table in filter(len, tables):
        writer = writer or pq.ParquetWriter(buffer, table.schema, compression="zstd")
        writer.write_table(table, row_group_size=max(1, len(table) * _GROUP_BYTES // max(table.nbytes, 1)))
    if writer is None:
        raise InputError("The frame has no rows.")
    writer.close()
    return buffer.getvalue()
