"""The table of source files that a store has read, and the table of records that it couldn't."""

from __future__ import annotations

import uuid
from typing import NamedTuple

import pyarrow as pa

from lexcomp.store import parquet
from lexcomp.store.commits import Store


class Source(NamedTuple):
    path: str  # for posts a hash of it, as files are often named after accounts
    size: int
    modified: int
    reading: str  # a hash of the settings and metadata that it was read with
    content: str = ""  # a hash of its bytes
    path_date: str = ""  # the date that its path gave its documents
    id: int = 0  # the `source` of its documents; copies of a file share one
    units: tuple[int, ...] = ()
    error: str | None = None  # why a file of posts was passed over


_SOURCES = pa.schema(
    {"path": pa.string(), "size": pa.int64(), "modified": pa.int64(), "reading": pa.string(), "content": pa.string()}
    | {"path_date": pa.string(), "id": pa.int64(), "units": pa.list_(pa.int32()), "error": pa.string()}
)
REJECTS = pa.schema({"file": pa.string(), "line": pa.int64(), "reason": pa.string(), "source": pa.int64()})


def sources(store: Store) -> dict[str, Source]:
    if "sources" not in store.manifest.tables:
        return {}
    columns = parquet.read(store.path(store.manifest.tables["sources"])).to_pydict().values()
    return {row[0]: Source(*row) for row in zip(*columns, strict=True)}


def sources_table(known: dict[str, Source]) -> pa.Table:
    return pa.Table.from_pylist([source._asdict() for source in known.values()], _SOURCES)


def rejects(store: Store) -> pa.Table:
    name = store.manifest.tables.get("rejects")
    return parquet.read(store.path(name)) if name else REJECTS.empty_table()


def save(store: Store, **tables: pa.Table) -> dict[str, str]:
    """Write some of the store's small tables, and give the manifest's new list of them."""
    names = dict(store.manifest.tables)
    for kind, table in tables.items():
        names.pop(kind, None)
        if len(table):
            names[kind] = f"{store.run}/{kind}-{uuid.uuid4().hex[:12]}.parquet"
            parquet.write(store.path(names[kind]), table)
    return names
