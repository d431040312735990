"""What an analysis has counted in each part for the search, kept so that the next one counts only new parts."""

import re
from collections.abc import Collection, Mapping, Sequence

import numpy as np
import pyarrow as pa
import xxhash

from lexcomp import files
from lexcomp.store.commits import Store

_FOLDER = "cache/contexts"
_NAME = re.compile(r"(-?\d+_-?\d+-[0-9a-f]{16})[0-9a-f]{16}\.arrow")
_SPARE = 2  # for each part, entries kept of other subcorpora


def stems(store: Store) -> dict[str, str]:
    """How the names of each part's entries begin, by its documents' file. A deletion finds them by the unit."""
    return {
        p.documents: f"{p.unit}_{p.unit}-{xxhash.xxh3_64_hexdigest(p.documents.encode())}" for p in store.manifest.parts
    }


def name(stem: str, *inputs: object) -> str:
    return f"{stem}{xxhash.xxh3_64_hexdigest(repr(inputs).encode())}.arrow"


def save(store: Store, name: str, arrays: Mapping[str, np.ndarray | pa.Array]) -> None:
    """Arrays of any lengths, as the lists of one row."""
    lists = [pa.LargeListArray.from_arrays([0, len(values)], values) for values in arrays.values()]
    batch, sink = pa.record_batch(lists, [*arrays]), pa.BufferOutputStream()
    with pa.ipc.new_file(
        sink, batch.schema, options=pa.ipc.IpcWriteOptions(compression="lz4", use_threads=False)
    ) as out:
        out.write_batch(batch)
    files.write(store.path(f"{_FOLDER}/{name}"), sink.getvalue(), durable=False)


def load(store: Store, name: str, columns: Sequence[str]) -> dict[str, pa.Array]:
    """Raises FileNotFoundError for an entry that is gone or was cut short."""
    url = store.path(f"{_FOLDER}/{name}")
    with files.open_file(url) if files.is_remote(url) else pa.OSFile(url) as stream:
        try:
            fields = [*map(pa.ipc.open_file(stream).schema.get_field_index, columns)]
            options = pa.ipc.IpcReadOptions(included_fields=fields, use_threads=False)
            batch = pa.ipc.open_file(stream, options=options).get_batch(0)
        except pa.ArrowInvalid:
            raise FileNotFoundError(url) from None
    return {column: batch[column].values for column in columns}


def is_whole(store: Store, name: str) -> bool:
    try:
        return bool(load(store, name, ["authors"]))
    except FileNotFoundError:
        return False


def prune(store: Store, used: Collection[str]) -> None:
    """Drop the entries of parts that are gone, and the oldest of those that aren't in use.

    Parts are those of the newest version, which another analysis may be reading.
    """
    live, spare, gone = {*stems(Store.open(store.url)).values()}, list[files.File](), list[files.File]()
    for file in files.walk(store.path(_FOLDER)):
        if (found := _NAME.fullmatch(file.url.rpartition("/")[2])) and found[0] not in used:
            (spare if found[1] in live else gone).append(file)
    spare.sort(key=lambda file: -file.modified)
    files.delete(file.url for file in gone + spare[_SPARE * len(live) :])
