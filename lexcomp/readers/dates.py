"""Columns of dates and times. Clocks are read by Arrow; Python sees each distinct calendar day once."""

from __future__ import annotations

import contextlib
import re
from collections.abc import Callable, Iterable
from datetime import UTC, datetime, timedelta
from functools import lru_cache
from itertools import chain
from typing import TYPE_CHECKING, NamedTuple
from zoneinfo import ZoneInfo

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lexcomp.errors import InputError
from lexcomp.readers import days, epochs
from lexcomp.readers.days import AMBIGUOUS, DAY, MISFIT, MISSING, UNREADABLE, YEAR, Convention
from lexcomp.readers.epochs import SECOND

if TYPE_CHECKING:
    from lexcomp.settings import Settings

_DAY = 86_400 * SECOND
_START = datetime(1970, 1, 1)
_CLOCK = (
    r"(?i)^(?P<before>[^:]*?)(?-i:t| [-–] |[T ,_]+)(?P<h>\d\d?):(?P<m>\d\d)(?::(?P<s>\d\d(?:\.\d+)?))?"
    r" ?(?:(?P<half>[AP])\.?M\.?)? ?(?P<zone>(?:Z|UTC|GMT|BST|[ECMP][SD]T|CES?T)?"
    r"(?:[+-](?:0\d|1[0-4])(?::?\d\d)?(?: [A-Z]{3,5}| \([A-Z ]+\))?)?)(?P<after>(?: \d{4})?)$"
)
_ISO = r"^\d{4}(-\d\d(-\d\d([T ]\d\d:.*)?)?)?$"
_COMPACT = r"^(\d{8})[T_ -](\d\d)(\d\d)(\d\d)(Z|[+-]\d{4})?$"
_ZONES = {"EST": -5, "EDT": -4, "CST": -6, "CDT": -5, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7}
_ZONES |= {"BST": 1, "CET": 1, "CEST": 2}


class Dates(NamedTuple):
    time: np.ndarray  # microseconds since 1970 UTC
    day: np.ndarray  # days since 1970, in the configured zone
    grain: np.ndarray  # see `days`


class _Written(NamedTuple):
    time: np.ndarray  # microseconds on the clock as written, or in UTC where `zoned`
    zoned: np.ndarray
    grain: np.ndarray


class _Reading(NamedTuple):
    convention: Convention
    pattern: str | None
    last_year: int | None
    zone: str
    unit: str


def parse(column: pa.Array, settings: Settings, convention: Convention | None = None) -> Dates:
    """A time without a zone is taken to be in the configured one."""
    source, text = settings.source, settings.text
    how = _Reading(
        convention or Convention(source.date_order), source.date_format, source.last_year, text.timezone, text.unit
    )
    if len(column) == 1 and pa.types.is_large_string(column.type):  # a corpus of small files asks this for each
        return _one(column[0].as_py(), how)
    return _parse(column, how)


@lru_cache(1 << 14)
def _one(text: str | None, how: _Reading) -> Dates:
    return _parse(pa.array([text], pa.large_string()), how)


def _parse(column: pa.Array, how: _Reading) -> Dates:
    time, zoned, grain = _typed(column) if pa.types.is_temporal(column.type) else _text(column, how)
    if how.unit == "year" and (doubtful := grain == AMBIGUOUS).any():  # the year is certain
        zoned, grain = zoned & ~doubtful, np.where(doubtful, YEAR, grain)
    zone = how.zone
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


def _text(column: pa.Array, how: _Reading) -> _Written:
    column = pc.utf8_trim_whitespace(column.cast(pa.large_string())).fill_null("")
    if not (pattern := how.pattern) or pattern == "excel":
        return _unaided(column, how.convention, serials=bool(pattern))
    time, zoned, grain = _each(column, lambda text: _by_pattern(text, pattern, how.last_year), 3)
    # A workbook's date cells and the dates that lexcomp finds in paths are ISO, whatever the pattern.
    if not re.search("%Y.*%d.*%m", pattern) and (iso := (grain == MISFIT) & _matching(column, _ISO)).any():
        time[iso], zoned[iso], grain[iso] = _unaided(column.filter(iso), Convention())
    return _Written(time, zoned.astype(bool), grain)


def _matching(column: pa.Array, pattern: str) -> np.ndarray:
    return _numpy(pc.match_substring_regex(column, pattern))


def _unaided(column: pa.Array, convention: Convention, *, serials: bool = False) -> _Written:
    lengths = _numpy(pc.binary_length(column))
    if lengths.max(initial=0) <= len("1999") and not (serials or convention.serials or convention.tick):
        return _calendar(column, convention.order)
    if len(column) and lengths.min() >= 19:
        for zone in ("UTC", None):  # ISO times, all with a zone or all without
            with contextlib.suppress(pa.ArrowInvalid):
                column[:1].cast(pa.timestamp("us", zone))  # a failing cast is slow, so try one value first
                return _typed(column.cast(pa.timestamp("us", zone)))
    column = pc.replace_substring_regex(column, r"[\x{a0}\x{202f}]", " ") if not _ascii(column) else column
    written = _Written(np.zeros(len(column), "int64"), np.zeros(len(column), bool), np.full(len(column), DAY))
    counted = _matching(column, epochs.NUMBER).copy()
    if counted.any():
        numbers = _numpy(column.filter(counted).cast(pa.float64()))
        written.time[counted], written.zoned[counted], read = epochs.times(numbers, convention, serials)
        counted[counted] = read
    if counted.all():
        return written
    if ((lengths >= 15) & (lengths <= 21)).any() and _matching(column, _COMPACT).any():
        column = pc.replace_substring_regex(column, _COMPACT, r"\1 \2:\3:\4\5")
    order, timed = convention.order, _numpy(pc.match_substring(column, ":"))
    if timed.any():
        written.time[timed], written.zoned[timed], written.grain[timed] = _clocks(column.filter(timed), order)
    if (rest := ~(counted | timed)).any():
        written.time[rest], written.zoned[rest], written.grain[rest] = _calendar(column.filter(rest), order)
    return written


def _calendar(column: pa.Array, order: str | None) -> _Written:
    day, grain = _each(column, lambda text: days.parse(text, order), 2)
    return _Written(day * _DAY, np.zeros(len(column), bool), grain)


def _ascii(column: pa.Array) -> bool:
    return bool(pc.all(pc.string_is_ascii(column), min_count=0).as_py())


def _clocks(column: pa.Array, order: str | None) -> _Written:
    """Without their minutes and seconds, few times are distinct. Only those are taken apart."""
    (_, offsets, data), first = column.buffers(), _numpy(pc.find_substring(column, ":"))
    edges, letters = np.frombuffer(offsets, np.int64, len(column) + 1, 8 * column.offset), np.array(data).view(np.uint8)
    seconds, plain = np.zeros(len(column), np.int64), np.ones(len(column), bool)
    for colon, worth in ((edges[:-1] + first, 60), (edges[:-1] + first + 3, 1)):
        mark, tens, ones = (letters.take(colon + n, mode="clip") - np.uint8(ord("0")) for n in range(3))
        plain &= (colon + 2 < edges[1:]) & (mark == ord(":") - ord("0")) & (tens < 6) & (ones < 10)
        seconds += plain * np.int64(worth) * (10 * tens + ones)
        letters[colon[plain] + 1] = letters[colon[plain] + 2] = ord("0")
    hours = pa.Array.from_buffers(column.type, len(column), [None, *map(pa.py_buffer, (edges, letters))])
    coded = hours.dictionary_encode()
    time, zoned, grain = (values.take(coded.indices) for values in _taken_apart(coded.dictionary, order))
    return _Written(time + seconds * (grain != AMBIGUOUS) * SECOND, zoned, grain)


def _taken_apart(column: pa.Array, order: str | None) -> _Written:
    parts = pc.extract_regex(column, _CLOCK)
    before, hour, minute, second, half, zone, after = (part.fill_null("") for part in parts.flatten())
    calendar = pc.binary_join_element_wise(before, after, pa.scalar("", before.type))
    midnight, _, grain = _calendar(calendar, order)
    h, m, s = (_numpy(pc.ascii_lpad(part, 1, "0").cast(pa.float64())) for part in (hour, minute, second))
    (added,) = _each(half, lambda text: ({"a": 0, "p": 12}.get(text.lower(), -1),), 1)
    offset, zoned = _each(zone, _zone, 2)
    grain = np.where((grain >= MISSING) & ((grain < DAY) | (h > 24) | (m > 59) | (s >= 61)), UNREADABLE, grain)
    seconds = np.where(added < 0, h, h % 12 + added) * 3600 + (m - offset) * 60 + s
    seconds[grain == AMBIGUOUS] = 0
    # Rounded down, or the last instant of a year would be in the next.
    return _Written(midnight + np.floor(seconds * SECOND + 1e-3).astype("int64"), zoned.astype(bool), grain)


def _zone(text: str) -> tuple[int, int]:
    """Minutes ahead of UTC, and whether a zone is given."""
    digits = "".join(filter(str.isdigit, text))
    minutes = int(digits[:2]) * 60 + int(digits[2:] or 0) if digits else _ZONES.get(text.upper(), 0) * 60
    return -minutes if "-" in text else minutes, bool(text)


def _by_pattern(text: str, pattern: str, last_year: int | None) -> tuple[int, int, int]:
    try:
        moment = datetime.strptime(text, pattern)
        if "%y" in pattern:  # no text is from the future
            last = last_year or datetime.now(UTC).year
            moment = moment.replace(year=last - (last - moment.year) % 100)
    except (ValueError, re.error):
        return 0, False, MISFIT if text else MISSING
    time = moment.replace(tzinfo=None) - _START - (moment.utcoffset() or timedelta())
    grain = DAY if re.search("%[djcxuw]", pattern) else days.MONTH if re.search("%[mbB]", pattern) else YEAR
    return time // timedelta(microseconds=1), moment.tzinfo is not None, grain


def settle_order(columns: Iterable[pa.Array], settings: Settings, place: str) -> Convention:
    """What the whole column settles. It stops early if the column opens with other dates than 01/02/2024."""
    source, columns = settings.source, iter(columns)
    first = next(columns)
    if source.date_format or pa.types.is_temporal(first.type):
        return Convention(source.date_order)
    text = pc.utf8_trim_whitespace(first.cast(pa.large_string()))
    counts = epochs.settle(_numpy(text.filter(pc.match_substring_regex(text, epochs.NUMBER)).cast(pa.float64())))
    return counts._replace(order=source.date_order or _order(chain([first], columns), settings.text.unit, place))


def _order(columns: Iterable[pa.Array], unit: str, place: str) -> str | None:
    examples: dict[str, str] = {}
    for column in columns:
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
    if unit == "year" and len(orders) != 1:  # either order gives the year
        return None
    fix = "Set source.date_order to day-first or month-first."
    if len(orders) == 2:
        raise InputError(
            f"{place}: {examples[orders[0]]} is day-first, but {examples[orders[1]]} is month-first. {fix}"
        )
    if not orders and "doubtful" in examples:
        raise InputError(f"{place}: {examples['doubtful']} could be day-first or month-first, as could the rest. {fix}")
    return orders[0] if orders else None
