"""A shuffle through scratch files, so that text and counts pass from task to task without entering the JVM."""

import uuid
from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import xxhash

from lexcomp import files


def hashes(strings: pa.Array | pa.ChunkedArray) -> np.ndarray:
    """The same on every machine, so that what is sampled by it doesn't depend on how the work was divided."""
    return np.fromiter(map(xxhash.xxh3_64_intdigest, strings.cast(pa.large_binary()).to_pylist()), np.uint64)


def scatter(table: pa.Table, key: np.ndarray, parts: int, scratch: str) -> str:
    """Write one file: the offsets of the parts, then the parts. A row goes to part `key % parts`."""
    part = (key % parts).astype(np.int64)
    order = np.argsort(part, kind="stable")
    streams = []
    for rows in np.split(order, np.searchsorted(part[order], np.arange(1, parts))):
        sink = pa.BufferOutputStream()
        with pa.ipc.new_stream(sink, table.schema, options=pa.ipc.IpcWriteOptions(compression="lz4")) as writer:
            writer.write_table(table.take(rows))
        streams.append(sink.getvalue())
    offsets = np.cumsum([8 * (parts + 1), *map(len, streams)], dtype="<i8")
    files.write(url := f"{scratch}/{uuid.uuid4().hex}", b"".join([offsets.tobytes(), *streams]), durable=False)
    return url


def gather(urls: Sequence[str], part: int) -> pa.Table:
    """One part's rows from each of the files."""
    tables = []
    for url in urls:
        start, stop = np.frombuffer(files.read(url, 8 * part, 16), "<i8").tolist()
        tables.append(pa.ipc.open_stream(files.read(url, start, stop - start)).read_all())
    return pa.concat_tables(tables).combine_chunks()
