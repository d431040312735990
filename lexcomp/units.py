"""Calendar units as consecutive integers, so that spans are arithmetic and the year 1500 needs no timestamp."""

from __future__ import annotations

from datetime import date
from typing import TYPE_CHECKING, Literal

from lexcomp.errors import InputError

if TYPE_CHECKING:
    import numpy as np

Unit = Literal["year", "month", "week", "day"]

_EPOCH = date(1970, 1, 1).toordinal()
_MONDAY = 3  # days from the Monday before 1970-01-01
_EXAMPLES = {"year": "1916", "month": "2020-03", "week": "2020-W11", "day": "2020-03-11"}


def from_days(days: np.ndarray, unit: Unit) -> np.ndarray:
    """The unit of each day, given as days since 1970-01-01."""
    days = days.astype("int64")
    if unit == "day":
        return days
    if unit == "week":
        return (days + _MONDAY) // 7
    months = days.astype("datetime64[D]").astype("datetime64[M]").astype("int64") + 1970 * 12
    return months if unit == "month" else months // 12


def first_day(number: int, unit: Unit) -> date:
    if unit == "year":
        return date(number, 1, 1)
    if unit == "month":
        return date(number // 12, number % 12 + 1, 1)
    return date.fromordinal(_EPOCH + (number * 7 - _MONDAY if unit == "week" else number))


def label(number: int, unit: Unit) -> str:
    """A unit as results write it: 1916, 2020-03, 2020-W11 or 2020-03-11."""
    if unit == "year":
        return str(number)
    day = first_day(int(number), unit)
    if unit == "week":
        return "{:04}-W{:02}".format(*day.isocalendar()[:2])
    return day.isoformat()[: 7 if unit == "month" else 10]


def parse(text: str, unit: Unit) -> int:
    """The inverse of `label`. A finer date gives the unit that holds it."""
    import numpy as np

    text = text.strip()
    try:
        if unit == "year" and text.isdigit():
            return int(text)
        day = date.fromisoformat(f"{text}-01" if unit in ("year", "month") and len(text) == 7 else text)
    except ValueError:
        raise InputError(f"{text!r} is not a {unit}. Write it like {_EXAMPLES[unit]}.") from None
    return int(from_days(np.array([day.toordinal() - _EPOCH]), unit)[0])
