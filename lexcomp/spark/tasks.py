"""Running a Python function over pieces of work, one Spark task a piece."""

from __future__ import annotations

import contextlib
import pickle
import uuid
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future
from functools import partial
from typing import TYPE_CHECKING, Any, TypeVar

from lexcomp import files, progress
from lexcomp.errors import InputError
from lexcomp.settings.tree import Spark
from lexcomp.spark import session as sessions

if TYPE_CHECKING:
    import pyarrow as pa
    from pyspark.sql import SparkSession

T = TypeVar("T")
R = TypeVar("R")

_WAVE = 1000  # tasks in one job; each task receives the descriptions of its whole wave
_COLLECT_BYTES = 16 << 20  # what one job may send through the driver's JVM


class Cluster:
    """A Spark session that starts only when there is work for it."""

    def __init__(self, settings: Spark, session: SparkSession | None = None) -> None:
        self.settings = settings
        self._given = session
        self._starting: Future[SparkSession] | None = None

    def warm_up(self) -> None:
        """Start the JVM in the background, while the driver does other work."""
        if self._given is None and self._starting is None:
            self._starting = sessions.start_in_background(self.settings.master)

    @property
    def session(self) -> SparkSession:
        if self._given is None:
            self.warm_up()
            assert self._starting
            with contextlib.nullcontext() if sessions.running() else progress.stage("Starting Spark"):
                self._given = self._starting.result()
        return self._given

    def tasks_for(self, size: int, most: int, least: int = 1) -> int:
        """How many tasks should share `size` of work: each gets `least` to `most`, in whole rounds of the cores."""
        if self.settings.partitions:
            return self.settings.partitions
        slots = sessions.slots(self.session)
        rounds = max(1, -(-size // (most * slots)))
        return max(1, min(rounds * slots, size // least))

    def map(self, name: str, function: Callable[[T], R], items: Sequence[T], scratch: str) -> list[R]:
        """`function(item)` for each item, in order.

        A task may run twice, so it must write only under names of its own. An InputError or OSError in a task is
        raised here as itself. Large results travel through files in the folder `scratch`, not through the JVM.
        """
        if not items:
            return []
        session, results = self.session, []
        with progress.stage(name, len(items)) as update:
            for first in range(0, len(items), _WAVE):
                work = [pickle.dumps(item) for item in items[first : first + _WAVE]]
                task = partial(_run, pickle.dumps(function), work, scratch, _COLLECT_BYTES // len(work))
                job = session.range(len(work), numPartitions=len(work)).mapInArrow(task, "id long, result binary")
                with sessions.watch(session, lambda done, first=first: update(first + done)):  # type: ignore[misc]
                    rows = sorted(job.collect())
                results += [_unpack(row.result) for row in rows]
        return results

    def repeated(
        self, name: str, function: Callable[[T], Iterable[pa.Table]], items: Sequence[T]
    ) -> dict[str, list[int]]:
        """The keys that have several values, among the tables of `key` and `value` that the function gives."""
        from pyspark.sql import functions

        task = partial(_emit, pickle.dumps(function), [pickle.dumps(item) for item in items])
        rows = self.session.range(len(items), numPartitions=len(items)).mapInArrow(task, "key string, value int")
        values = rows.groupBy("key").agg(functions.collect_set("value").alias("values"))
        with progress.stage(name):
            found = values.where(functions.size("values") > 1).toLocalIterator()
            repeated = {row.key: row["values"] for row in found}
        if None in repeated:
            raise FileNotFoundError("a file of the store was removed while it was being read")
        return repeated

    def require_shared(self, scratch: str, sources: Iterable[str]) -> None:
        """Refuse local paths that the executors can't see, before any real work."""
        if sessions.is_local(self.session):
            return
        folders = {url.rpartition("/")[0]: url for url in sources if not files.is_remote(url)}
        marker = [] if files.is_remote(scratch) else [f"{scratch}/visible"]
        for url in marker:
            files.write(url, b"", durable=False)
        if paths := [*marker, *list(folders.values())[:100]]:
            every_slot = [paths] * sessions.slots(self.session)
            for missing in filter(None, self.map("Checking paths", _first_missing, every_slot, scratch)):
                what = f"the folder that holds {scratch}" if missing in marker else missing
                raise InputError(f"The executors can't see {what}. Put it on a shared disk or on object storage.")


def _first_missing(urls: list[str]) -> str | None:
    return next((url for url in urls if not files.stat(url)), None)


def _emit(function: bytes, work: list[bytes], batches: Iterator[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
    import pyarrow as pa

    for index in (index for batch in batches for index in batch["id"].to_pylist()):
        try:
            for table in pickle.loads(function)(pickle.loads(work[index])):
                yield from table.to_batches(100_000)
        except FileNotFoundError:  # reported as a repeated null key
            yield pa.record_batch({"key": pa.nulls(2, pa.string()), "value": pa.array([0, 1], pa.int32())})


def _run(
    function: bytes, work: list[bytes], scratch: str, most: int, batches: Iterator[pa.RecordBatch]
) -> Iterator[pa.RecordBatch]:
    import pyarrow as pa

    pa.set_cpu_count(1)  # Spark gives a task one core
    for batch in batches:
        for index in batch["id"].to_pylist():
            try:
                result = pickle.dumps(("value", pickle.loads(function)(pickle.loads(work[index]))))
                if len(result) > most:
                    files.write(url := f"{scratch}/result-{uuid.uuid4().hex}", result, durable=False)
                    result = pickle.dumps(("file", url))
            except (InputError, OSError) as error:  # raised in the task, it would print a Java trace
                result = pickle.dumps(("error", error))
            yield pa.record_batch({"id": pa.array([index], pa.int64()), "result": pa.array([result], pa.binary())})


def _unpack(result: bytes) -> Any:
    kind, value = pickle.loads(result)
    if kind == "error":
        raise value
    if kind == "file":
        result = files.read(value)
        files.delete([value])
        return _unpack(result)
    return value


def share_out(items: Sequence[T], sizes: Sequence[int], tasks: int) -> list[list[T]]:
    """Runs of consecutive items, of about equal size."""
    total, done = sum(sizes) + len(sizes), 0
    groups: list[list[T]] = [[] for _ in range(tasks)]
    for item, size in zip(items, sizes, strict=True):
        groups[(2 * done + size + 1) * tasks // (2 * total)].append(item)
        done += size + 1
    return [group for group in groups if group]
