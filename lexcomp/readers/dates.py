"""Columns of dates and times. Clocks are read by Arrow; Python sees each distinct calendar day once."""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Iterable
from datetime import UTC, datetime, timedelta
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple
from zoneinfo import ZoneInfo

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lexcomp.errors import InputError
from lexcomp.readers import days
from lexcomp.readers.days import DAY, MISSING, UNREADABLE

if TYPE_CHECKING:
    from lexcomp.settings import Settings

SECOND = 10**6
_DAY = 86_400 * SECOND
_START = datetime(1970, 1, 1)
_EXCEL_EPOCH = 25_569  # the serial number of 1970-01-01
_CLOCK = (
    r"(?i)^(?P<before>[^:]*?)[T ,_]+(?P<h>\d\d?):(?P<m>\d\d)(?::(?P<s>\d\d(?:\.\d+)?))? ?(?P<half>[AP]M)?"
    r" ?(?P<zone>(?:Z|UTC|GMT|[ECMP][SD]T|CES?T)?(?:[+-]\d\d(?::?\d\d)?)?)(?P<after>(?: \d{4})?)$"
)
_ZONES = {"EST": -5, "EDT": -4, "CST": -6, "CDT": -5, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7, "CET": 1, "CEST": 2}


class Dates(NamedTuple):
    time: np.ndarray  # microseconds since 1970 UTC
    day: np.ndarray  # days since 1970, in the configured zone
    grain: np.ndarray  # see `days`


class _Written(NamedTuple):
    time: np.ndarray  # microseconds on the clock as written, or in UTC where `zoned`
    zoned: np.ndarray
    grain: np.ndarray


def parse(column: pa.Array, settings: Settings, order: str | None = None) -> Dates:
    """A time without a zone is taken to be in the configured one."""
    how = (order or settings.source.date_order, settings.source.date_format, settings.text.timezone)
    if len(column) == 1 and pa.types.is_large_string(column.type):  # a corpus of small files asks this for each
        return _one(column[0].as_py(), *how)
    return _parse(column, *how)


@lru_cache(1 << 14)
def _one(text: str | None, order: str | None, pattern: str | None, zone: str) -> Dates:
    return _parse(pa.array([text], pa.large_string()), order, pattern, zone)


def _parse(column: pa.Array, order: str | None, pattern: str | None, zone: str) -> Dates:
    time, zoned, grain = _typed(column) if pa.types.is_temporal(column.type) else _text(column, order, pattern)
    sane = (time > -62_135_000_000 * SECOND) & (time < (days.LAST_YEAR - 1969) * 365 * _DAY)
    time, grain = np.where(sane, time, 0), np.where(sane, grain, UNREADABLE)
    if zone == "UTC":
        return Dates(time, time // _DAY, grain)
    local, utc = time.copy(), time.copy()
    local[zoned] += _offsets(time[zoned], lambda t: t.replace(tzinfo=UTC).astimezone(ZoneInfo(zone)))
    utc[~zoned] -= _offsets(time[~zoned], lambda t: t.replace(tzinfo=ZoneInfo(zone)))
    return Dates(utc, local // _DAY, grain)


def _offsets(time: np.ndarray, place: Callable[[datetime], datetime]) -> np.ndarray:
    """Zones change their offset only on a quarter of an hour."""
    quarters, index = np.unique(time // (900 * SECOND), return_inverse=True)
    offsets = [place(_START + timedelta(minutes=15 * q)).utcoffset() or timedelta() for q in quarters.tolist()]
    return np.array([offset.total_seconds() * SECOND for offset in offsets], "int64")[index]


def _numpy(column: pa.Array) -> np.ndarray:
    return column.to_numpy(zero_copy_only=False)


def _typed(column: pa.Array) -> _Written:
    zone = getattr(column.type, "tz", None)
    time = pc.cast(column, pa.timestamp("us", zone), safe=False).cast(pa.int64()).fill_null(0)
    return _Written(_numpy(time), np.full(len(column), bool(zone)), np.where(_numpy(column.is_valid()), DAY, MISSING))


def _each(column: pa.Array, read: Callable[[str], tuple[int, ...]], width: int) -> np.ndarray:
    coded = column.dictionary_encode()
    values = np.array([read(text) for text in coded.dictionary.to_pylist()], "int64").reshape(-1, width)
    return values[_numpy(coded.indices)].T


def _text(column: pa.Array, order: str | None, pattern: str | None) -> _Written:
    column = pc.utf8_trim_whitespace(column.cast(pa.large_string())).fill_null("")
    if pattern and pattern != "excel":
        time, zoned, grain = _each(column, lambda text: _by_pattern(text, pattern), 3)
        # Dates that lexcomp itself found, in a path say, are ISO whatever the pattern.
        if (failed := grain == UNREADABLE).any():
            time[failed], zoned[failed], grain[failed] = _text(column.filter(failed), None, None)
        return _Written(time, zoned.astype(bool), grain)
    if len(column) and (pc.min(pc.binary_length(column)).as_py() >= 19):
        for zone in ("UTC", None):  # ISO times, all with a zone or all without
            with contextlib.suppress(pa.ArrowInvalid):
                column[:1].cast(pa.timestamp("us", zone))  # a failing cast is slow, so try one value first
                return _typed(column.cast(pa.timestamp("us", zone)))
    column = pc.replace_substring_regex(column, r"[\x{a0}\x{202f}]", " ") if not _ascii(column) else column
    written = _Written(np.zeros(len(column), "int64"), np.zeros(len(column), bool), np.full(len(column), DAY))
    counts = r"\d+(\.\d+)?" if pattern else r"(\d{9,10}|\d{13}|\d{16}|\d{19}|(2[6-9]|[3-5]\d)\d{3})(\.\d+)?"
    counted = _numpy(pc.match_substring_regex(column, f"^{counts}$"))
    timed = _numpy(pc.match_substring(column, ":"))
    if counted.any():
        written.time[counted], written.zoned[counted] = _counts(_numpy(column.filter(counted).cast(pa.float64())))
    if timed.any():
        written.time[timed], written.zoned[timed], written.grain[timed] = _clocks(column.filter(timed), order)
    if (rest := ~(counted | timed)).any():
        day, written.grain[rest] = _each(column.filter(rest), lambda text: days.parse(text, order), 2)
        written.time[rest] = day * _DAY
    return written


def _ascii(column: pa.Array) -> bool:
    return bool(pc.all(pc.string_is_ascii(column), min_count=0).as_py())


def _counts(count: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """A spreadsheet's days; or seconds, milli-, micro- or nanoseconds since 1970, told apart by their size."""
    serial = count < 1e6
    scale = np.select([count < 1e11, count < 1e14, count < 1e17], [1e6, 1e3, 1.0], 1e-3)
    time = np.where(serial, np.round((count - _EXCEL_EPOCH) * 86_400) * SECOND, count * scale)
    return np.round(np.minimum(time, 2.0**62)).astype("int64"), ~serial


def _clocks(column: pa.Array, order: str | None) -> _Written:
    parts = pc.extract_regex(column, _CLOCK)
    before, hour, minute, second, half, zone, after = (part.fill_null("") for part in parts.flatten())
    calendar = pc.binary_join_element_wise(before, after, pa.scalar("", before.type))
    day, grain = _each(calendar, lambda text: days.parse(text, order), 2)
    h, m, s = (_numpy(pc.ascii_lpad(part, 1, "0").cast(pa.float64())) for part in (hour, minute, second))
    (added,) = _each(half, lambda text: ({"am": 0, "pm": 12}.get(text.lower(), -1),), 1)
    offset, zoned = _each(zone, _zone, 2)
    grain = np.where((grain >= MISSING) & ((grain < DAY) | (h > 24) | (m > 59) | (s >= 61)), UNREADABLE, grain)
    seconds = np.where(added < 0, h, h % 12 + added) * 3600 + (m - offset) * 60 + s
    return _Written(day * _DAY + np.round(seconds * SECOND).astype("int64"), zoned.astype(bool), grain)


def _zone(text: str) -> tuple[int, int]:
    """Minutes ahead of UTC, and whether a zone is given."""
    digits = "".join(filter(str.isdigit, text))
    minutes = int(digits[:2]) * 60 + int(digits[2:] or 0) if digits else _ZONES.get(text.upper(), 0) * 60
    return -minutes if "-" in text else minutes, bool(text)


def _by_pattern(text: str, pattern: str) -> tuple[int, int, int]:
    import re

    try:
        moment = datetime.strptime(text, pattern)
    except (ValueError, re.error):
        return 0, False, UNREADABLE
    time = moment.replace(tzinfo=None) - _START - (moment.utcoffset() or timedelta())
    grain = DAY if re.search("%[djcx]", pattern) else days.MONTH if re.search("%[mbB]", pattern) else days.YEAR
    return time // timedelta(microseconds=1), moment.tzinfo is not None, grain


def settle_order(columns: Iterable[pa.Array], settings: Settings, place: str) -> str | None:
    """Day-first or month-first, by the whole column. It stops early if the column opens with other kinds of date."""
    if settings.source.date_order or settings.source.date_format:
        return settings.source.date_order
    examples: dict[str, str] = {}
    for column in columns:
        if pa.types.is_temporal(column.type):
            return None
        text = column.cast(pa.large_string())
        text = text.filter(pc.match_substring_regex(text, days.NUMERIC))
        if not len(text) and len(column) and not examples:
            return None
        first, mark, second = pc.extract_regex(text, days.NUMERIC).flatten()
        a, b = _numpy(first.cast(pa.int8())), _numpy(second.cast(pa.int8()))
        doubtful = (a != b) & (np.maximum(a, b) <= 12) & _numpy(pc.not_equal(mark, "."))
        kinds = {"day-first": (a > 12) & (b <= 12), "month-first": (b > 12) & (a <= 12), "doubtful": doubtful}
        for kind, fits in (kinds | {"any": a >= 0}).items():
            if fits.any():
                examples.setdefault(kind, text[int(fits.argmax())].as_py().strip()[:10])
    orders = [order for order in ("day-first", "month-first") if order in examples]
    fix = "Set source.date_order to day-first or month-first."
    if len(orders) == 2:
        raise InputError(
            f"{place}: {examples[orders[0]]} is day-first, but {examples[orders[1]]} is month-first. {fix}"
        )
    if not orders and "doubtful" in examples:
        raise InputError(f"{place}: {examples['doubtful']} could be day-first or month-first, as could the rest. {fix}")
    return orders[0] if orders else None
