"""Whether a quoted field of several lines is really rows of the table, joined by two stray quotes."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import NamedTuple

from lexcomp.readers import days
from lexcomp.readers.contract import Split

DOUBT = "quotes join lines that may be rows of their own; remove the quotes, or indent the lines if they are one text"
_NAMES = b"jan|feb|ma[ry]|apr|ju[nl]|aug|sep|oct|nov|dec|mon|tue|wed|thu|fri|sat|sun"
_DATE_LIKE = re.compile(rb"(?i)(?=.{1,40}$) *(?:\S*\d\S* *|\d.*|(?:%s).*\d.*)" % _NAMES)


class Joined(NamedTuple):
    lines: list[list[bytes]]  # the cells of each
    doubtful: bool = False  # whether they may as well be one text


def joined(record: bytes, split: Split, width: int) -> Joined | None:
    """They are rows if all are as wide as the table, and have their dates.

    A careful writer speaks against it, and so do bare years under a full date. One raises a doubt; both settle it.
    """
    date, escaped = split.roles.get("date"), split.layout.escaped
    if escaped and not date:
        return None
    if b"\n" not in record and b"\r" not in record:
        return None
    separator, written = split.layout.separator.encode(), record.splitlines()
    if width < 2 or any(line and line.count(separator) < width - 1 for line in written):
        return None
    lines = [line.split(separator) for line in written]
    if len(filled := [cells for cells in lines if cells != [b""]]) < 2:
        return None
    if split.layout.separator == "\t" and not date and {len(cells) for cells in filled} == {width}:
        return Joined(lines)
    for place in [split.layout.names.index(date)] if date else range(width):
        for at in (place, place - width):  # a separator in the text shifts the cells after it
            spaced = {tuple(cell.startswith(b" ") for cell in cells[at:][:2]) for cells in filled}  # as in prose
            if len(spaced) == 1 and (dates := _dates([cells[at] for cells in filled], 4 if date else 1)):
                listing = 0 < sum(not cell.strip().isdigit() for cell in dates) <= len(dates) / 2
                return None if listing and escaped else Joined(lines, listing or escaped)
    return None


def _dates(cells: Sequence[bytes], digits: int) -> list[bytes]:
    """Those that hold a year, or have one form with a number in it; if most do, and the rest are blank or like n.d."""
    dates = [cell for cell in cells if len(cell) >= digits and (_DATE_LIKE.fullmatch(cell) or _is_read(cell))]
    if 2 * len(dates) <= len(cells) or any(len(cell) > 10 for cell in {*cells} - {*dates}):
        return []
    forms = {re.sub(rb"[A-Za-z]+", b"a", re.sub(rb"\d+", b"0", cell)) for cell in dates}
    return dates if len(forms) == 1 or all(re.search(rb"\b[12]\d{3}\b", cell) for cell in dates) else []


def _is_read(cell: bytes) -> bool:
    return len(cell) <= 40 and days.parse(cell.decode(errors="replace")).grain > days.MISSING
