"""A caller's Spark frame as Arrow batches, passed through files so that the driver's JVM never holds it."""

from __future__ import annotations

import itertools
import uuid
from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING

from lexcomp import files
from lexcomp.settings import Settings
from lexcomp.spark.tasks import Cluster

if TYPE_CHECKING:
    import pyarrow as pa
    from pyspark.sql import DataFrame


def tables(frame: DataFrame, scratch: str) -> Iterator[pa.Table]:
    """The frame's rows, in its own order. The folder `scratch` must be one that the executors can write to."""
    import pyarrow as pa

    try:
        Cluster(Settings().spark, frame.sparkSession).require_shared(scratch, ())
        for row in frame.mapInArrow(partial(_save, scratch), "url string").collect():
            yield pa.ipc.open_stream(files.read(row.url)).read_all()
    finally:
        files.delete(file.url for file in files.walk(scratch))
        files.delete_empty([scratch])


def _save(scratch: str, batches: Iterator[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
    import pyarrow as pa

    while group := list(itertools.islice(batches, 8)):
        with pa.ipc.new_stream(buffer := pa.BufferOutputStream(), group[0].schema) as writer:
            writer.write_table(pa.Table.from_batches(group))
        files.write(url := f"{scratch}/{uuid.uuid4().hex}", buffer.getvalue(), durable=False)
        yield pa.record_batch({"url": [url]})
