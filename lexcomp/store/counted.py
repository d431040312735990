"""What an analysis has counted in parts and in runs of them, kept so that the next one counts only what is new."""

import re
from bisect import bisect_left
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from functools import cache
from typing import Any

import numpy as np
import pyarrow as pa
import xxhash

from lexcomp import files
from lexcomp.store.commits import Store

PARTS, BLOCKS, STRETCHES = "contexts", "blocks", "stretches"  # folders of the cache
_NAME = re.compile(r"((-?\d+)_(-?\d+)-[0-9a-f]{16})[0-9a-f]{16}\.arrow")
_SPARE = 2  # for each part, entries kept of other subcorpora


def stems(store: Store) -> dict[str, str]:
    """How the names of each part's entries begin, by its documents' file. A deletion finds them by the unit."""
    return {
        p.documents: f"{p.unit}_{p.unit}-{xxhash.xxh3_64_hexdigest(p.documents.encode())}" for p in store.manifest.parts
    }


def stems_between(store: Store) -> Callable[[int, int], str]:
    """The same for an entry that is made from the parts of the units from one to another."""
    held = sorted((part.unit, part.documents) for part in store.manifest.parts)

    @cache
    def stem(first: int, last: int) -> str:
        own = held[bisect_left(held, (first,)) : bisect_left(held, (last + 1,))]
        return f"{first}_{last}-{xxhash.xxh3_64_hexdigest(repr(own).encode())}"

    return stem


def name(folder: str, stem: str, *inputs: object) -> str:
    return f"{folder}/{stem}{xxhash.xxh3_64_hexdigest(repr(inputs).encode())}.arrow"


def save(store: Store, name: str, arrays: Mapping[str, np.ndarray | pa.Array]) -> None:
    """Arrays of any lengths, as the lists of one row."""
    lists = [pa.LargeListArray.from_arrays([0, len(values)], values) for values in arrays.values()]
    batch, sink = pa.record_batch(lists, [*arrays]), pa.BufferOutputStream()
    with pa.ipc.new_file(
        sink, batch.schema, options=pa.ipc.IpcWriteOptions(compression="lz4", use_threads=False)
    ) as out:
        out.write_batch(batch)
    files.write(store.path(f"cache/{name}"), sink.getvalue(), durable=False)


def load(store: Store, name: str, columns: Sequence[str] = ()) -> dict[str, pa.Array]:
    """Some columns, or all. Raises FileNotFoundError for an entry that is gone or was cut short."""
    with _opened(store, name) as (stream, schema):
        fields = [*map(schema.get_field_index, columns)]
        options = pa.ipc.IpcReadOptions(included_fields=fields, use_threads=False)
        batch = pa.ipc.open_file(stream, options=options).get_batch(0)
    return {column: batch[column].values for column in columns or schema.names}


def is_whole(store: Store, name: str) -> bool:
    with suppress(FileNotFoundError), _opened(store, name):
        return True
    return False


@contextmanager
def _opened(store: Store, name: str) -> Iterator[tuple[Any, pa.Schema]]:
    """The schema stands at a file's end."""
    url = store.path(f"cache/{name}")
    with files.open_file(url) if files.is_remote(url) else pa.OSFile(url) as stream:
        try:
            yield stream, pa.ipc.open_file(stream).schema
        except pa.ArrowInvalid:
            raise FileNotFoundError(url) from None


def prune(store: Store, folder: str, used: Collection[str]) -> None:
    """Drop a folder's entries of parts that are gone, and the oldest of those that aren't in use.

    Parts are those of the newest version, which another analysis may be reading.
    """
    newest, spare, gone = Store.open(store.url), list[files.File](), list[files.File]()
    parts, between = {*stems(newest).values()}, stems_between(newest)
    for file in files.walk(store.path(f"cache/{folder}")):
        if (found := _NAME.fullmatch(file.url.rpartition("/")[2])) and f"{folder}/{found[0]}" not in used:
            is_live = found[1] in parts or found[1] == between(int(found[2]), int(found[3]))
            (spare if is_live else gone).append(file)
    spare.sort(key=lambda file: -file.modified)
    room = _SPARE * len(parts) if folder == PARTS else len(used) or len(spare)
    files.delete(file.url for file in gone + spare[room:])
