"""What a check found, and its files beside the results."""

from __future__ import annotations

import json
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from lexcomp import files

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True)
class Check:
    title: str
    summary: list[str]  # plain sentences
    tables: dict[str, pd.DataFrame]  # by file stem
    main: str | None = None  # a short table worth showing
    folder: str = ""

    def write(self, name: str, settings: dict[str, Any]) -> None:
        """The JSON file goes first and comes back last, so that it never names tables of another run."""
        import pyarrow as pa

        from lexcomp.spreadsheet import write_csv
        from lexcomp.store import parquet

        files.delete([index := f"{self.folder}/{name}.json"])
        for stem, table in self.tables.items():
            parquet.write(f"{self.folder}/{stem}.parquet", pa.Table.from_pandas(table, preserve_index=False))
            write_csv(table, f"{self.folder}/{stem}.csv")
        content = {"title": self.title, "summary": self.summary, "tables": list(self.tables), "main": self.main}
        files.write(index, json.dumps(content | {"settings": settings}, indent=1, ensure_ascii=False).encode())
