"""What an analysis has counted for the search, in parts and in a feed's settled blocks, kept for the next one."""

import re
from collections.abc import Callable, Collection, Mapping, Sequence
from functools import cache

import numpy as np
import pyarrow as pa
import xxhash

from lexcomp import files
from lexcomp.store.commits import Store

PARTS, BLOCKS = "contexts", "blocks"  # folders of the cache
_NAME = re.compile(r"((-?\d+)_(-?\d+)-[0-9a-f]{16})[0-9a-f]{16}\.arrow")
_SPARE = 2  # for each part, entries kept of other subcorpora


def stems(store: Store) -> dict[str, str]:
    """How the names of each part's entries begin, by its documents' file. A deletion finds them by the unit."""
    return {
        p.documents: f"{p.unit}_{p.unit}-{xxhash.xxh3_64_hexdigest(p.documents.encode())}" for p in store.manifest.parts
    }


def stem_between(store: Store, first: int, last: int) -> str:
    """The same for an entry that is made from every part of some units."""
    held = sorted(part.documents for part in store.manifest.parts if first <= part.unit <= last)
    return f"{first}_{last}-{xxhash.xxh3_64_hexdigest(repr(held).encode())}"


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


def load(store: Store, name: str, columns: Sequence[str]) -> dict[str, pa.Array]:
    """Raises FileNotFoundError for an entry that is gone or was cut short."""
    url = store.path(f"cache/{name}")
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
    newest, between = Store.open(store.url), cache(lambda first, last: stem_between(newest, int(first), int(last)))
    parts, blocks = {*stems(newest).values()}, sum(name.startswith(BLOCKS) for name in used)
    _prune(store, PARTS, used, lambda found: found[1] in parts, _SPARE * len(parts))
    _prune(store, BLOCKS, used, lambda found: found[1] == between(found[2], found[3]), blocks or None)


def _prune(
    store: Store, folder: str, used: Collection[str], is_live: Callable[[re.Match[str]], bool], spares: int | None
) -> None:
    spare, gone = list[files.File](), list[files.File]()
    for file in files.walk(store.path(f"cache/{folder}")):
        if (found := _NAME.fullmatch(file.url.rpartition("/")[2])) and f"{folder}/{found[0]}" not in used:
            (spare if is_live(found) else gone).append(file)
    spare.sort(key=lambda file: -file.modified)
    files.delete(file.url for file in gone + spare[len(spare[:spares]) :])
