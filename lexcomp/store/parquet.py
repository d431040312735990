"""Reading and writing one Parquet file of a store."""

from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from lexcomp import files
from lexcomp.errors import InputError


def read(url: str, columns: list[str] | None = None) -> pa.Table:
    with files.open_file(url) if files.is_remote(url) else pa.OSFile(url) as stream:
        try:
            return pq.ParquetFile(stream, pre_buffer=False).read(columns, use_threads=False)
        except pa.ArrowInvalid:
            raise InputError(f"{url} is damaged. Restore it from a backup, or ingest into a new store.") from None


def write(url: str, table: pa.Table, *, durable: bool = True, **options: Any) -> None:
    buffer = pa.BufferOutputStream()
    defaults = {"compression": "zstd", "write_statistics": False, "dictionary_pagesize_limit": 1 << 30}
    pq.write_table(table, buffer, row_group_size=max(len(table), 1), **defaults | options)
    files.write(url, buffer.getvalue(), durable=durable)
