"""What runs inside a task."""

from __future__ import annotations

import errno
import pickle
from collections.abc import Callable, Iterator
from contextvars import ContextVar
from importlib import metadata
from typing import TYPE_CHECKING

from lexcomp import files
from lexcomp.errors import InputError
from lexcomp.machine import collect_seldom
from lexcomp.spark.parcels import Parcel, pack, unpack
from lexcomp.version import VERSION

if TYPE_CHECKING:
    import pyarrow as pa

RESULTS = "id long, result binary"
KEYS = "key string, value int, error binary"

# Raised in a task, these would be retried in vain and then print a Java trace, so they travel as rows.
_EXPECTED = (InputError, OSError, MemoryError)
_PASSING = (
    "EIO",
    "ESTALE",
    "EAGAIN",
    "EBUSY",
    "EMFILE",
    "ENFILE",
    "ENETDOWN",
    "ENETUNREACH",
    "EHOSTUNREACH",
    "ENOTCONN",
)

_tries_left: ContextVar[bool] = ContextVar("tries_left", default=False)


def is_retried(error: BaseException) -> bool:
    """Whether an error may pass, as a lost connection does, and Spark will run this task again if it is raised."""
    of_a_disk = isinstance(error, OSError) and errno.errorcode.get(error.errno or 0) in _PASSING
    passing = of_a_disk or isinstance(error, files.Passing | ConnectionError | TimeoutError)
    return passing and _tries_left.get()


def run(function: bytes, scratch: str, most: int, tries: int, item: Parcel) -> bytes:
    """The result as a parcel, or else the error."""
    _begin(tries)
    try:
        return pickle.dumps(pack(pickle.loads(function)(unpack(item)), scratch, most))
    except _EXPECTED as error:
        return _pickled(error)


def by_place(
    task: Callable[[Parcel], bytes], work: list[Parcel], batches: Iterator[pa.RecordBatch]
) -> Iterator[pa.RecordBatch]:
    """Rows of RESULTS."""
    import pyarrow as pa

    for index in _places(batches):
        result = pa.array([task(work[index])], pa.binary())
        yield pa.record_batch({"id": pa.array([index], pa.int64()), "result": result})


def emit(function: bytes, work: list[bytes], tries: int, batches: Iterator[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
    """Rows of KEYS. An error is given two values, so that it is among the repeated keys."""
    import pyarrow as pa

    _begin(tries)
    for index in _places(batches):
        try:
            for table in pickle.loads(function)(pickle.loads(work[index])):
                yield from table.append_column("error", pa.nulls(len(table), pa.binary())).to_batches(100_000)
        except _EXPECTED as error:
            values = {"value": pa.array([0, 1], pa.int32()), "error": pa.array([_pickled(error)] * 2)}
            yield pa.record_batch({"key": pa.nulls(2, pa.string())} | values)


def _begin(tries: int) -> None:
    import pyarrow as pa
    from pyspark import TaskContext

    pa.set_cpu_count(1)  # Spark gives a task one core
    collect_seldom()
    _tries_left.set(bool(task := TaskContext.get()) and task.attemptNumber() + 1 < tries)  # type: ignore[union-attr]


def _places(batches: Iterator[pa.RecordBatch]) -> Iterator[int]:
    return (index for batch in batches for index in batch["id"].to_pylist())


def _pickled(error: BaseException) -> bytes:
    if is_retried(error):
        raise error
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
