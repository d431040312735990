"""What all tables share: columns are given roles, and the order of day and month is settled."""

from __future__ import annotations

import contextlib
import importlib
import re
from collections import Counter
from collections.abc import Callable, Generator, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain
from types import ModuleType
from typing import TYPE_CHECKING, Any

import pyarrow as pa
import pyarrow.compute as pc

from lexcomp.errors import InputError
from lexcomp.readers import columns, dates, days, exports, paths, undated
from lexcomp.readers.contract import Layout, Split
from lexcomp.readers.rows import Rows, labels

if TYPE_CHECKING:
    from lexcomp.settings import Settings

MODULES = {"csv": "delimited", "tsv": "delimited"} | {n: n for n in ("parquet", "jsonl", "excel", "nexis", "citations")}
_NOTES = re.compile(r"(?i)\W*(?:code ?book|read ?me|notes?|legend|(?:data )?dictionary|variables|info|about|key)\W*")
_SAMPLE = 200


def module(format: str) -> ModuleType:
    return importlib.import_module(f"lexcomp.readers.formats.{MODULES[format]}")


def plan(whole: Split, head: bytes, settings: Settings, every: int, given: Mapping[str, Any]) -> list[Split]:
    """`given` holds the roles that a metadata table supplies."""
    file, format = whole.file, module(whole.format)
    splits, passed = [], []
    found = format.layouts(file, head, settings)
    for layout, reason in zip(found, _passed_over(found, settings), strict=True):
        table = replace(whole, layout=replace(layout, groups=(), passed_over=reason))
        if reason:
            passed.append(replace(table, size=0))
            continue
        place = f"{file.url}, sheet {layout.sheet}" if layout.sheet else file.url
        table = replace(table, roles=_roles(place, layout, settings, given))
        if any(size > settings.source.max_document_mb * 2**20 for _, size in layout.groups):
            format.check_sizes(table, settings)
        table = _dated(table, place, settings, "date" in given)
        parts = format.cut(file, layout, settings, every)
        splits += [replace(table, start=start, stop=stop, size=size) for start, stop, size in parts]
    return splits + passed


def _passed_over(layouts: Sequence[Layout], settings: Settings) -> list[str | None]:
    """Why each of a workbook's sheets is no part of the corpus. A sheet is left out only beside a better one."""
    roles = [columns.choose(layout.names, settings) for layout in layouts]
    dated = [undated.may_have_date(one.names, roles[n]) or one.date for n, one in enumerate(layouts)]
    tests: dict[str, Callable[[int], object]] = {
        "hidden": lambda n: layouts[n].hidden,
        "without a text column": lambda n: "text" not in roles[n],
        "a codebook or notes": lambda n: layouts[n].passed_over or _NOTES.fullmatch(layouts[n].sheet or ""),
        "without a date column": lambda n: not dated[n],
    }
    reasons: list[str | None] = [None] * len(layouts)
    for reason, test in tests.items():
        left = [n for n, earlier in enumerate(reasons) if not earlier]
        if len(failed := [n for n in left if test(n)]) < len(left):
            for n in failed:
                reasons[n] = f"in the sheet {layouts[n].sheet!r}, {reason}"
    return reasons


def _dated(table: Split, place: str, settings: Settings, in_metadata: bool) -> Split:
    if not table.dated:
        return replace(table, roles={r: name for r, name in table.roles.items() if r not in ("date", "month", "day")})
    if "date" not in table.roles and not in_metadata:
        date = table.layout.date or paths.date_of(table.file, settings)
        asked_for = date and settings.source.date_pattern
        column = None if asked_for else undated.date_column(place, _sample(table, settings), date, settings)
        if not column:
            if not date:
                raise columns.missing(place, "date", table.layout.names, None)
            return replace(table, date=date, dated_by_path=True)
        roles = {role: name for role, name in table.roles.items() if role != f"meta:{column}"}
        table = replace(table, roles=roles | {"date": column})
    return replace(table, order=date_order(table, settings, place, in_metadata)) if "date" in table.roles else table


def _sample(table: Split, settings: Settings) -> dict[str, pa.Array]:
    """The first values of the columns that play no role."""
    taken = {name for role, name in table.roles.items() if ":" not in role}
    names = [name for name in dict.fromkeys(table.layout.names) if name and name not in taken]
    if not names:
        return {}
    with contextlib.closing(module(table.format).rows(table, settings, names)) as blocks:
        first: dict[str, pa.Array] = next((block.columns for block in blocks if len(block.columns[names[0]])), {})
    return {name: values[:_SAMPLE].drop_null() for name, values in first.items()}


def _roles(place: str, layout: Layout, settings: Settings, given: Mapping[str, Any]) -> dict[str, str]:
    source, roles = settings.source, columns.choose(layout.names, settings)
    for role in columns.NAMED:
        needed = role == "text" or (role == "id" and bool(given)) or getattr(source, role)
        if needed and role not in roles and (role in ("text", "id") or role not in given):
            raise columns.missing(place, role, layout.names, getattr(source, role))
    for name in source.where:
        if f"where:{name}" not in roles.keys() | given.keys():
            raise columns.missing(place, "where", layout.names, name)
    if source.languages and "language" not in roles:
        raise InputError(f"{place}: source.languages needs a column named lang or language. Add one, or unset it.")
    if source.places and not roles.keys() & {"country", "place"}:
        raise InputError(f"{place}: source.places needs a column named country_code or place. Add one, or unset it.")
    columns.check_kept(place, layout.names, settings, given)
    roles |= columns.further(layout.names, roles, settings)
    if twice := [name for name in roles.values() if layout.names.count(name) > 1]:
        raise InputError(f"{place}: two columns are named {twice[0]!r}. Rename one.")
    return roles


def date_order(whole: Split, settings: Settings, place: str, optional: bool = False) -> days.Convention | None:
    """Settles day-first or month-first, and refuses a column that opens with many dates and none of any use."""
    roles = {role: name for role, name in whole.roles.items() if role in ("date", "month", "day")}
    place = f"{place}, column {roles['date']}"
    with contextlib.closing(rows(replace(whole, roles=roles), settings)) as blocks:
        if not (first := next((block for block in blocks if len(block.columns["date"])), None)):
            return None
        order = dates.settle_order((block.columns["date"] for block in chain([first], blocks)), settings, place)
    sample = first.columns["date"][:1000]
    grain = dates.parse(sample, settings, order).grain
    if not optional and grain.max() < days.NEEDED[settings.text.unit] and not whole.growing:
        at = int((grain != days.MISSING).argmax())
        if grain[at] != days.MISSING:
            reason = days.explain(int(grain[at]), str(sample[at].as_py()), settings.text.unit)
            raise InputError(f"{place}, line {first.lines()[at]}: {reason}.")
    return order


def _text(text: pa.Array, short: pa.Array | None, name: str) -> pa.Array:
    text = text.cast(pa.large_string())
    if short is not None:
        missing = pc.is_in(text.fill_null(""), pa.array(["", "NA"], text.type))  # as R writes it
        text = pc.if_else(missing, short.cast(text.type), text)
    if columns.plain(name) in exports.ABSTRACTS:
        text = exports.without_copyright(text)
    return exports.without_placeholders(text)


def rows(split: Split, settings: Settings) -> Generator[Rows, None, None]:
    roles = split.roles
    if reason := split.layout.passed_over:
        count = sum(len(block.lines()) for block in module(split.format).rows(split, settings, []))
        yield Rows({}, list, dropped=Counter({reason: count + 1}))  # its first row need not be a header
        return
    blocks: Iterator[Rows] = module(split.format).rows(split, settings, list(dict.fromkeys(roles.values())))
    for block in blocks:
        found = {role: block.columns[name] for role, name in roles.items()}
        for role in found.keys() - {"text", "short text", "date"}:
            found[role] = labels(found[role])
        if "text" in found:
            found["text"] = _text(found["text"], found.pop("short text", None), roles["text"])
        if "month" in found:
            parts = [labels(found["date"]), found.pop("month"), *([found.pop("day")] if "day" in found else [])]
            joined = pc.binary_join_element_wise(*parts, pa.scalar(" ", pa.large_string()), null_handling="replace")
            found["date"] = joined
        if split.date and found:
            found["date"] = pa.repeat(pa.scalar(split.date, pa.large_string()), len(found["text"]))
        block.columns = found
        yield block
