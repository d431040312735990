"""Reading and writing one Parquet file of a store."""

from collections import deque
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import AbstractContextManager
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from lexcomp import files
from lexcomp.errors import InputError

_BEHIND = 4  # files that may wait to be written: those of one part


def read(url: str, columns: list[str] | None = None) -> pa.Table:
    with files.open_file(url) if files.is_remote(url) else pa.OSFile(url) as stream:
        try:
            return pq.ParquetFile(stream, pre_buffer=False).read(columns, use_threads=False)
        except pa.ArrowInvalid:
            raise InputError(f"{url} is damaged. Restore it from a backup, or ingest into a new store.") from None


def write(url: str, table: pa.Table, *, durable: bool = True, **options: Any) -> None:
    files.write(url, _encoded(table, options), durable=durable)


class Writer(AbstractContextManager):
    """Encodes the next files while the disk or the bucket takes the last. All are written when it closes."""

    def __init__(self) -> None:
        self._pool, self._begun = ThreadPoolExecutor(_BEHIND), deque[Future[None]]()

    def write(self, url: str, table: pa.Table, **options: Any) -> None:
        data = _encoded(table, options)
        self._wait(_BEHIND - 1)
        self._begun.append(self._pool.submit(files.write, url, data))

    def __exit__(self, *error: object) -> None:
        self._pool.shutdown()
        self._wait(0)

    def _wait(self, left: int) -> None:
        while len(self._begun) > left:
            self._begun.popleft().result()


def _encoded(table: pa.Table, options: dict[str, Any]) -> pa.Buffer:
    buffer = pa.BufferOutputStream()
    defaults = {"compression": "zstd", "write_statistics": False, "dictionary_pagesize_limit": 1 << 30}
    pq.write_table(table, buffer, row_group_size=max(len(table), 1), **defaults | options)
    return buffer.getvalue()
