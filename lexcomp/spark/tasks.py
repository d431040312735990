"""Running a Python function over pieces of work, one Spark task a piece."""

from __future__ import annotations

import contextlib
import pickle
import threading
import uuid
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import Future
from functools import partial
from typing import TYPE_CHECKING, Any, TypeVar

from lexcomp import files, progress
from lexcomp.errors import InputError
from lexcomp.machine import threaded
from lexcomp.settings.tree import Spark
from lexcomp.spark import executor, failures, parcels
from lexcomp.spark import session as sessions

if TYPE_CHECKING:
    import pyarrow as pa
    from pyspark.sql import SparkSession

T = TypeVar("T")
R = TypeVar("R")

_WAVE = 1000  # tasks in one job; through a DataFrame, each receives the descriptions of them all
_JVM_BYTES = 8 << 20  # of arrays, that one job may send through the driver's JVM each way


class Cluster:
    """Spark, started only when there is work for it."""

    def __init__(self, settings: Spark, session: SparkSession | None = None) -> None:
        self.settings = settings
        self._given: sessions.Engine | None = session
        self._starting: Future[sessions.Engine] | None = None
        self._tag = f"lexcomp-{uuid.uuid4().hex}"
        self._surveyed, self._surveying = False, threading.RLock()  # two stages may run at once

    def warm_up(self) -> None:
        """Start the JVM in the background, while the driver does other work."""
        if self._given is None and self._starting is None:
            self._starting = sessions.start_in_background(self.settings.master)

    @property
    def engine(self) -> sessions.Engine:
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
        slots = sessions.slots(self.engine)
        rounds = max(1, -(-size // (most * slots)))
        return max(1, min(rounds * slots, size // least))

    def map(self, name: str, function: Callable[[T], R], items: Sequence[T], scratch: str) -> list[R]:
        """`function(item)` for each item, in order.

        A task may run twice, so it must write only under names of its own. An InputError or OSError in a task is
        raised here as itself, after Spark has retried one that may pass. Large arrays in items and results travel
        through files in the folder `scratch`; the function never does, as it may hold secrets.
        """
        if not items:
            return []
        with self._surveying:
            if not self._surveyed:
                self.require_shared(scratch, ())
        engine, pickled, results = self.engine, pickle.dumps(function), list[R]()
        with progress.stage(name, len(items)) as update:
            for first in range(0, len(items), _WAVE):
                wave = items[first : first + _WAVE]
                most = _JVM_BYTES // len(wave)
                work = list(threaded(partial(parcels.pack, scratch=scratch, most=most), wave))
                task = partial(executor.run, pickled, scratch, most, sessions.tries(engine))
                advance = partial(lambda first, done: update(first + done), first)
                with failures.explained(name), sessions.named(engine, name, self._tag), sessions.watch(engine, advance):
                    answers = [_unless_error(name, result) for result in _each(engine, task, work)]
                results += threaded(parcels.unpack, answers)
                files.delete(parcel.memory for parcel in work + answers if isinstance(parcel.memory, str))
        return results

    def cancel(self) -> None:
        """End the stages that other threads are running. The session's other jobs go on."""
        if self._given is not None:
            sessions.cancel(self._given, self._tag)

    def repeated(
        self, name: str, function: Callable[[T], Iterable[pa.Table]], items: Sequence[T]
    ) -> dict[str, list[int]]:
        """The keys that have several values, among the tables of `key` and `value` that the function gives."""
        from pyspark.sql import functions

        session = sessions.with_sql(self.engine)
        task = partial(executor.emit, pickle.dumps(function), [*map(pickle.dumps, items)], sessions.tries(session))
        with progress.stage(name), failures.explained(name), sessions.named(session, name, self._tag):
            rows = session.range(len(items), numPartitions=len(items)).mapInArrow(task, executor.KEYS)
            values = rows.groupBy("key", "error").agg(functions.collect_set("value").alias("values"))
            found = list(values.where(functions.size("values") > 1).toLocalIterator())
        for row in found:
            if row.error:
                _unless_error(name, row.error)
        return {row.key: row["values"] for row in found}

    def require_shared(self, scratch: str, sources: Iterable[str]) -> None:
        """Before any real work, refuse executors that have other code, or can't see the store or the sources."""
        self._surveyed = True
        if sessions.is_local(self.engine):
            return
        marker, folders = f"{scratch}/visible", {url.rpartition("/")[0]: url for url in sources}
        files.write(marker, b"", durable=False)
        try:
            every_slot = [[marker, *list(folders.values())[:20]]] * min(sessions.slots(self.engine), 100)
            for versions, missing, error in self.map("Checking executors", executor.survey, every_slot, scratch):
                if versions != executor.versions():
                    raise InputError(f"The executors have {versions}, but the driver has {executor.versions()}.")
                if error:
                    raise InputError(f"On the executors, {error}")
                if missing and not files.stat(missing):  # another run has committed, and cleared this one's folder
                    raise FileNotFoundError(missing)
                if missing:
                    what = f"the folder {scratch}" if missing == marker else missing
                    raise InputError(f"The executors can't see {what}. Put it on a shared disk or on object storage.")
        except BaseException:
            self._surveyed = False  # so that a stage in another thread is refused too
            raise
        finally:
            files.delete([marker])


def _each(engine: sessions.Engine, task: Callable[[parcels.Parcel], bytes], work: list[parcels.Parcel]) -> list[bytes]:
    """A session gets a DataFrame, as Connect and shared clusters allow no RDD."""
    if sessions.is_bare(engine):
        return sessions.context_of(engine).parallelize(work, len(work)).map(task).collect()
    places = sessions.with_sql(engine).range(len(work), numPartitions=len(work))
    rows = places.mapInArrow(partial(executor.by_place, task, work), executor.RESULTS).collect()
    return [row.result for row in sorted(rows)]


def _unless_error(stage: str, result: bytes) -> Any:
    value = pickle.loads(result)
    if isinstance(value, MemoryError):
        raise failures.JobFailed.of(stage, failures.OUT_OF_MEMORY)
    if isinstance(value, BaseException):
        raise value
    return value


def share_out(items: Sequence[T], sizes: Sequence[int], tasks: int) -> list[list[T]]:
    """Runs of consecutive items, of about equal size."""
    total, done = sum(sizes) + len(sizes), 0
    groups: list[list[T]] = [[] for _ in range(tasks)]
    for item, size in zip(items, sizes, strict=True):
        groups[(2 * done + size + 1) * tasks // (2 * total)].append(item)
        done += size + 1
    return [group for group in groups if group]
