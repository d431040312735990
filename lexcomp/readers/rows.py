"""Records as a format gives them, before dates are read and filters applied."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from datetime import date
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from lexcomp.readers.contract import Reject

_SURROGATE = re.compile("[\ud800-\udfff]")


@dataclass
class Rows:
    columns: dict[str, pa.Array]  # by role; a table format gives them by name
    lines: Callable[[], Sequence[int]]  # each record's line in the file; called only for a reject
    rejects: list[Reject] = field(default_factory=list)
    dropped: Counter[str] = field(default_factory=Counter)


def too_deep(value: Any, levels: int = 20) -> bool:
    return isinstance(value, list) and (not levels or any(too_deep(inner, levels - 1) for inner in value))


def cell(value: Any) -> str | None:
    """A value from JSON or a spreadsheet as text."""
    if isinstance(value, str):
        return _SURROGATE.sub("\ufffd", value)
    if isinstance(value, float) and value.is_integer() and abs(value) < 1e15:
        return str(int(value))
    if isinstance(value, list) and not too_deep(value):
        return " ".join(filter(None, map(cell, value)))
    if value is None or isinstance(value, dict | list):
        return None
    return value.isoformat() if isinstance(value, date) else str(value)


def strings(values: Sequence[Any]) -> pa.Array:
    try:
        return pa.array(values, pa.large_string())
    except (pa.ArrowTypeError, pa.ArrowInvalid, UnicodeError):
        return pa.array([cell(value) for value in values], pa.large_string())


def labels(column: pa.Array) -> pa.Array:
    """Ids and names: trimmed, null where empty, and 12 where a spreadsheet wrote 12.0."""
    column = pc.utf8_trim_whitespace(column.cast(pa.large_string()))
    if pc.any(pc.ends_with(column, ".0")).as_py():
        column = pc.replace_substring_regex(column, r"^(\d{1,15})\.0$", r"\1")
    return column if pc.min(pc.binary_length(column)).as_py() else pc.if_else(pc.equal(column, ""), None, column)
