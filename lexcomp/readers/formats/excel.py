"""Workbooks of Excel and LibreOffice. Each sheet is a table."""

from __future__ import annotations

import contextlib
import re
import warnings
import zipfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import time
from functools import lru_cache
from itertools import islice, zip_longest
from typing import IO, TYPE_CHECKING, Any

from lexcomp.errors import InputError, suggest
from lexcomp.files import File
from lexcomp.readers import headers, paths, streams
from lexcomp.readers.contract import Layout, Split
from lexcomp.readers.rows import Rows, cell, strings

if TYPE_CHECKING:
    from python_calamine import CalamineSheet

    from lexcomp.settings import Settings

_WITH_CELLS = re.compile(r"(?i)xl/(?:worksheets/[^/]*|sharedStrings)\.xml|content\.xml")
_CELL_ENDS = (b"</c>", b":c>", b"</si>", b":si>", b"</row>", b":row>", b":table-cell>", b":table-row>")
_DENSE = 4_000_000  # cells that may be held, however few of them are filled


def _is_sparse(file: File, settings: Settings) -> bool:
    """Whether a stray cell far away makes a sheet mostly empty. Refuses a huge cell before a library unpacks it."""
    sparse, limit = False, settings.source.max_document_mb * 2**20
    with streams.open_seekable(file) as stream:
        if not zipfile.is_zipfile(stream):
            return False
        with zipfile.ZipFile(stream) as archive:
            for name in filter(_WITH_CELLS.fullmatch, archive.namelist()):
                with archive.open(name) as part:
                    area, size, longest = _measure(part, limit)
                if longest > limit:
                    raise InputError(f"{file.url}: in one cell, {streams.too_large(settings)}.")
                sparse |= area > max(_DENSE, size // 4)
    return sparse


def _measure(part: IO[bytes], limit: float) -> tuple[int, int, int]:
    """The cells that a sheet spans, its bytes, and the bytes of a cell that is over the limit."""
    letters, height, size, run = {b"A"}, 0, 0, 0
    while run <= limit and (piece := part.read(1 << 20)):
        size += len(piece)
        run = 0 if any(end in piece for end in _CELL_ENDS) else run + len(piece)
        letters.update(re.findall(rb' r="([A-Z]{1,3})', piece))
        height = max([height, *map(int, re.findall(rb' r="(\d{5,9})"', piece))])
    width = max(sum((letter - 64) * 26**n for n, letter in enumerate(reversed(name))) for name in letters)
    return width * max(height, 10_000 if width > 1000 else 1), size, run


@contextlib.contextmanager
def _opened(file: File) -> Iterator[IO[bytes]]:
    with streams.open_seekable(file) as stream:
        try:
            yield stream
        except (InputError, MemoryError, GeneratorExit, KeyboardInterrupt, SystemExit):
            raise
        except BaseException:  # each library has errors of its own, and a panic in Rust is no Exception
            raise InputError(
                f"{file.url}: the workbook is damaged or has a password. Save it again as .xlsx."
            ) from None


@lru_cache(1)  # planning looks at a sheet more than once
def _dense(file: File, sheet: str) -> CalamineSheet:
    """Calamine is fast, but holds every cell from the first to the last."""
    from python_calamine import CalamineWorkbook

    with _opened(file) as stream, CalamineWorkbook.from_filelike(stream) as book:
        return book.get_sheet_by_name(sheet, load_merged_cells=False)


def _streamed(file: File, sheet: str, most: int | None) -> list[tuple[int, Sequence[Any]]]:
    import openpyxl

    with _opened(file) as stream, warnings.catch_warnings(action="ignore"):
        found = openpyxl.load_workbook(stream, read_only=True, data_only=True)[sheet]
        found.reset_dimensions()
        return [(n, row) for n, row in enumerate(islice(found.iter_rows(values_only=True), most), 1) if row]


def _records(file: File, sheet: str, sparse: bool, most: int | None = None) -> list[tuple[int, Sequence[Any]]]:
    if sparse:
        return _streamed(file, sheet, most)
    return list(enumerate(_dense(file, sheet).to_python(skip_empty_area=False, nrows=most), 1))


def layouts(file: File, head: bytes, settings: Settings) -> list[Layout]:
    from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    sparse, only, found = _is_sparse(file, settings), settings.source.sheet, []
    with _opened(file) as stream, CalamineWorkbook.from_filelike(stream) as book:
        sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    hidden = {sheet.name: sheet.visible != SheetVisibleEnum.Visible for sheet in sheets}
    if only and only not in hidden:
        raise InputError(f"{file.url}: there is no sheet {only!r}. {suggest(only, hidden)}")
    listed, dates = {}, paths.of_sheets(hidden)
    for sheet in [only] if only else hidden:
        first = _records(file, sheet, sparse, headers.ROWS)
        table = [[(cell(value) or "").strip() for value in row] for _, row in first]
        if width := max(map(headers.width, table), default=0):
            index, _ = headers.find([(row + [""] * width)[:width] for row in table], settings)
            names = table[index][: headers.width(table[index])]
            date = dates.get(sheet)
            found.append(Layout(names, first[index][0], sheet=sheet, date=date, hidden=hidden[sheet], sparse=sparse))
            listed[sheet] = [set(column) - {""} for column in islice(zip_longest(*table, fillvalue=""), 3)]
    return [replace(one, passed_over="a codebook") if _lists(one, listed, found) else one for one in found]


def _lists(layout: Layout, listed: Mapping[str, list[set[str]]], layouts: Sequence[Layout]) -> bool:
    """Whether one of a sheet's first columns lists the names of another sheet's columns, as a codebook does."""
    others = [set(other.names) - {""} for other in layouts if other is not layout]
    columns = listed[layout.sheet or ""]
    return any(len(column & names) >= max(2, len(names) / 2) for column in columns for names in others)


def cut(file: File, layout: Layout, settings: Settings, every: int) -> list[tuple[int, int | None, int]]:
    return [(0, None, file.size * 3)]


def _column(records: Iterable[tuple[int, Sequence[Any]]], place: int) -> list[Any]:
    return [row[place] if place < len(row) else None for _, row in records]


def rows(split: Split, settings: Settings, names: Sequence[str]) -> Iterator[Rows]:
    layout, sheet = split.layout, split.layout.sheet or ""
    records = _records(split.file, sheet, layout.sparse)
    places = {name: layout.names.index(name) for name in names}
    # Calamine gives a day before 1900, whose serial number is negative, as a time of day.
    dates = [place for name, place in places.items() if name == split.roles.get("date") or "date" not in split.roles]
    is_xlsx = streams.name(split.file).lower().endswith((".xlsx", ".xlsm"))
    if is_xlsx and any(time in map(type, _column(records, place)) for place in dates):
        records = _streamed(split.file, sheet, None)
    records = [(n, row) for n, row in records if n > layout.skip and any(row)]
    yield Rows({name: strings(_column(records, p)) for name, p in places.items()}, lambda: [n for n, _ in records])
