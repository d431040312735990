"""What runs inside a task, and how values travel between it and the driver."""

from __future__ import annotations

import pickle
import uuid
from collections.abc import Iterator
from importlib import metadata
from typing import TYPE_CHECKING, Any

from lexcomp import files
from lexcomp.errors import InputError
from lexcomp.version import VERSION

if TYPE_CHECKING:
    import pyarrow as pa

RESULTS = "id long, result binary"
KEYS = "key string, value int, error binary"

Parcel = bytes | str  # a pickled value, or the file that holds it

# Raised in a task, these would be retried in vain and then print a Java trace, so they travel as rows.
_EXPECTED = (InputError, OSError, MemoryError)


def pack(value: Any, scratch: str, most: int) -> Parcel:
    """A value over `most` bytes goes through a file in the folder `scratch`, not through the JVM."""
    data = pickle.dumps(value)
    if len(data) <= most:
        return data
    files.write(url := f"{scratch}/parcel-{uuid.uuid4().hex}", data, durable=False)
    return url


def unpack(parcel: Parcel) -> Any:
    return pickle.loads(parcel if isinstance(parcel, bytes) else files.read(parcel))


def run(
    function: bytes, work: list[Parcel], scratch: str, most: int, batches: Iterator[pa.RecordBatch]
) -> Iterator[pa.RecordBatch]:
    """Rows of RESULTS: for each piece of work, its result as a parcel, or else its error."""
    import pyarrow as pa

    for index in _indexes(batches):
        try:
            result = pickle.dumps(pack(pickle.loads(function)(unpack(work[index])), scratch, most))
        except _EXPECTED as error:
            result = _pickled(error)
        yield pa.record_batch({"id": pa.array([index], pa.int64()), "result": pa.array([result], pa.binary())})


def emit(function: bytes, work: list[bytes], batches: Iterator[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
    """Rows of KEYS. An error is given two values, so that it is among the repeated keys."""
    import pyarrow as pa

    for index in _indexes(batches):
        try:
            for table in pickle.loads(function)(unpack(work[index])):
                yield from table.append_column("error", pa.nulls(len(table), pa.binary())).to_batches(100_000)
        except _EXPECTED as error:
            values = {"value": pa.array([0, 1], pa.int32()), "error": pa.array([_pickled(error)] * 2)}
            yield pa.record_batch({"key": pa.nulls(2, pa.string())} | values)


def _indexes(batches: Iterator[pa.RecordBatch]) -> Iterator[int]:
    import pyarrow as pa

    pa.set_cpu_count(1)  # Spark gives a task one core
    return (index for batch in batches for index in batch["id"].to_pylist())


def _pickled(error: BaseException) -> bytes:
    return pickle.dumps(MemoryError() if isinstance(error, MemoryError) else error)


def versions() -> str:
    """What must be the same in every task, or their lemmas would differ."""
    spacy = metadata.version("spacy").rpartition(".")[0]
    return f"lexcomp {VERSION}, spaCy {spacy} and simplemma {metadata.version('simplemma')}"


def survey(urls: list[str]) -> tuple[str, str | None, str | None]:
    """This executor's versions, the first file that it can't see, and the error if there was one."""
    for url in urls:
        try:
            if not files.stat(url):
                return versions(), url, None
        except OSError as error:
            return versions(), url, str(error)
    return versions(), None, None
