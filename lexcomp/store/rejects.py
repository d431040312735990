"""The table of records that couldn't be read."""

from collections.abc import Collection, Mapping

import pyarrow as pa
import pyarrow.compute as pc

from lexcomp.readers.contract import Reject
from lexcomp.store import parquet
from lexcomp.store.commits import Store

SCHEMA = pa.schema({"file": pa.string(), "line": pa.int64(), "reason": pa.string(), "source": pa.int64()})


def stored(store: Store) -> pa.Table:
    name = store.manifest.tables.get("rejects")
    return parquet.read(store.path(name)) if name else SCHEMA.empty_table()


def save(store: Store, new: Mapping[int, list[Reject]], sources: Collection[int]) -> str | None:
    """Add the rejects of some sources, drop those of any that isn't among `sources`, and give the table's name."""
    rows = [reject._asdict() | {"source": source} for source, found in new.items() for reject in found]
    earlier = stored(store)
    kept = earlier.filter(pc.is_in(earlier["source"], pa.array(sources, pa.int64())))
    if not rows and len(kept) == len(earlier):
        return store.manifest.tables.get("rejects")
    name = f"{store.run}/rejects.parquet"
    parquet.write(store.path(name), pa.concat_tables([kept, pa.Table.from_pylist(rows, SCHEMA)]))
    return name
