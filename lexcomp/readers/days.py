"""One written date, without a time of day, to a day of the calendar."""

import re
from datetime import date
from functools import lru_cache
from typing import NamedTuple

# How fine a date is. What can't be read has a grain of zero or less, which says why.
SERIAL, SHORT_YEAR, AMBIGUOUS, UNREADABLE, MISSING, YEAR, MONTH, DAY = range(-4, 4)

NEEDED = {"year": YEAR, "month": MONTH, "week": DAY, "day": DAY}
LAST_YEAR = 2199
_EPOCH = date(1970, 1, 1).toordinal()
_MONTH_NAMES = (
    "january januar jänner janvier enero gennaio januari janeiro jaanuar ledna",
    "february februar février febrero febbraio februari fevereiro veebruar února",
    "march märz mrz mars marzo maart março märts března",
    "april avril abril aprile aprill dubna",
    "may mai mayo maggio mei maio května",
    "june juni juin junio giugno junho juuni června",
    "july juli juillet julio luglio julho juuli července",
    "august août agosto augustus srpna",
    "september septembre septiembre settembre setembro září",
    "october oktober octobre octubre ottobre outubro oktoober října",
    "november novembre noviembre novembro listopadu",
    "december dezember décembre diciembre dicembre dezembro detsember prosince",
)
_WEEKDAY = re.compile(r"^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\b|(?<=\d)(?:st|nd|rd|th|er)\b|\b(?:of|de|at)\b")
NUMERIC = r"^\s*(?P<first>\d\d?)(?P<mark>[-/.]) ?(?P<second>\d\d?)[-/.] ?\d{4}(?:\D|$)"  # as in 01/02/2024


class Day(NamedTuple):
    number: int  # days since 1970; the first day of a year or month
    grain: int


def _day(year: int, month: int | None = None, day: int | None = None) -> Day:
    try:
        number = date(year, 1 if month is None else month, 1 if day is None else day).toordinal() - _EPOCH
    except (ValueError, OverflowError):
        return Day(0, UNREADABLE)
    return Day(number, UNREADABLE if year > LAST_YEAR else DAY if day else MONTH if month else YEAR)


def _month(word: str) -> int:
    """A month's name or any abbreviation that fits only one; else 0."""
    fits = [n for n, names in enumerate(_MONTH_NAMES, 1) if any(name.startswith(word) for name in names.split())]
    return fits[0] if len(fits) == 1 and len(word) >= 3 else 0


def _number(digits: str) -> Day:
    if len(digits) in (3, 4):
        return _day(int(digits))
    if len(digits) in (6, 8):
        return _day(int(digits[:4]), int(digits[4:6]), int(digits[6:]) if digits[6:] else None)
    return Day(0, SERIAL if len(digits) == 5 else UNREADABLE)


@lru_cache(1 << 16)
def parse(text: str, order: str | None = None) -> Day:
    """`order` says whether 01/02/2024 is day-first or month-first. With dots, it is day-first unless said."""
    text = text.strip().lower()
    if not text:
        return Day(0, MISSING)
    if len(text) > 60:
        return Day(0, UNREADABLE)
    if match := re.fullmatch(r"\[?([0-9]+)(?:\.0+)?\]?", text):
        return _number(match[1])
    if match := re.fullmatch(r"([12]\d{3})-?w(\d\d)(?:-?([1-7]))?", text):
        try:
            return _day(*date.fromisocalendar(int(match[1]), int(match[2]), int(match[3] or 1)).timetuple()[:3])
        except ValueError:
            return Day(0, UNREADABLE)
    parts = re.findall(r"[0-9]+|[^\W0-9_]+", _WEEKDAY.sub(" ", text))
    numbers = [part for part in parts if part[0] in "0123456789"]
    months = [_month(part) for part in parts if part not in numbers]
    years = [part for part in numbers if len(part) == 4]
    rest = [int(part) for part in numbers if len(part) <= 2]
    if len(parts) > 3 or len(months) > 1 or 0 in months or len(years) + len(rest) < len(numbers):
        return Day(0, UNREADABLE)
    if len(years) != 1:
        return Day(0, SHORT_YEAR if not years and len(parts) == 3 else UNREADABLE)
    if len(rest) == 1 and not months and re.fullmatch(r"\d{4}[.,]\d+", text):
        return Day(0, UNREADABLE)  # a decimal year, or a month that a spreadsheet took for one
    if len(rest) < 2 or parts[0] == years[0]:
        return _day(int(years[0]), *months, *rest)
    first, second = rest
    if parts[1] == years[0]:
        return Day(0, UNREADABLE)
    if not order and "." not in text and first != second and max(rest) <= 12:
        return Day(0, AMBIGUOUS)
    month_first = order == "month-first" if order else second > 12
    return _day(int(years[0]), *((first, second) if month_first else (second, first)))


def explain(grain: int, value: str | None, unit: str) -> str:
    """Why a date is of no use. The value is quoted if given."""
    date = "the date" if value is None else f"the date {value[:40]!r}"
    return {
        MISSING: "no date; fill it in, or say where it is with source.date or source.metadata",
        UNREADABLE: f"{date} can't be read; write it like 2024-01-31, or set source.date_format",
        AMBIGUOUS: f"{date} could be day-first or month-first; set source.date_order to day-first or month-first",
        SHORT_YEAR: f"{date} has no century; write the year in full, or set source.date_format, such as %d/%m/%y",
        SERIAL: f"{date} is a count of days; if it comes from a spreadsheet, set source.date_format to excel",
        YEAR: f"{date} is only a year, too coarse for the unit {unit}; use --unit year",
        MONTH: f"{date} is only a month, too coarse for the unit {unit}; use --unit month",
    }[grain]
