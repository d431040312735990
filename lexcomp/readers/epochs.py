"""Dates written as one number: a count since 1970, a spreadsheet's serial, or digits such as 2020031415."""

import time

import numpy as np

from lexcomp.readers.days import LAST_YEAR, Convention

NUMBER = r"^-?\d{1,20}(\.\d+)?$"
SECOND = 10**6
_MINUTE, _DAY = 60 * SECOND, 86_400 * SECOND
_EXCEL_EPOCH = 25_569  # the serial number of 1970-01-01
_PLAIN_SERIAL = 26_000  # a smaller number may count days since 1970, as R does
_LEAST_COUNT = 1e8  # a smaller number may be a year, or 20200314


def settle(numbers: np.ndarray) -> Convention:
    """Near 1970 a count's size doesn't tell its unit, but the rest of its column does."""
    counts = numbers[(np.abs(numbers) >= _LEAST_COUNT) & ~_digits(numbers, Convention())[1]]
    if not len(counts):
        return Convention(serials=bool(_serial(numbers, _PLAIN_SERIAL).any()))
    tick = float(np.quantile(_tick(np.abs(counts)), 0.5, method="lower"))
    # As seconds, they would all be 1,000 days apart; or 1,000 seconds, at odd hours of some far century.
    far = np.abs(counts).max() > 2**32 and (counts * SECOND % _DAY).any()
    if tick == SECOND and not (counts % (1000 if far else _DAY // 1000)).any():
        tick = 1000
    return Convention(None, tick, not (np.round(counts * tick) % _DAY).any())


def times(numbers: np.ndarray, column: Convention, serials: bool) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Microseconds, whether they are in UTC, and which numbers are dates of these kinds at all."""
    size = np.abs(numbers)
    tick, counted = _tick(size), size >= _LEAST_COUNT
    if column.tick:
        # A feed may mix units, and writes 0 for no date. So the column's unit holds only where a value bears it out.
        round_ = np.round(numbers * column.tick) % (15 * _MINUTE) == 0
        early = np.where(size < _LEAST_COUNT, size * column.tick >= _DAY, round_ | (numbers < 0) | ~_past(size * tick))
        early = np.where(numbers == 0, column.whole_days, early & (counted | round_) & (column.tick <= tick))
        tick, counted = np.where(early, column.tick, tick), counted | early
    moment = numbers * tick
    serial = size < 1e6 if serials else _serial(numbers, LAST_YEAR + 1 if column.serials else _PLAIN_SERIAL)
    moment = np.where(serial, np.round((numbers - _EXCEL_EPOCH) * 86_400) * SECOND, moment)
    clock, digits = _digits(numbers, column)
    counted &= _past(moment - 366 * _DAY) & ~serial & ~digits
    moment = np.round(np.clip(moment, -(2.0**62), 2.0**62)).astype("int64")
    return np.where(digits, clock, moment), counted, counted | serial | digits


def _serial(numbers: np.ndarray, least: int) -> np.ndarray:
    return (numbers >= least) & (numbers < 60_000)


def _tick(size: np.ndarray) -> np.ndarray:
    """Seconds, milli-, micro- or nanoseconds, told apart by their size."""
    return np.select([size < 1e11, size < 1e14, size < 1e17], [1e6, 1e3, 1.0], 1e-3)


def _past(moment: np.ndarray) -> np.ndarray:
    return moment < time.time() * SECOND + _DAY


def _digits(numbers: np.ndarray, column: Convention) -> tuple[np.ndarray, np.ndarray]:
    """A year, month, day and hour run together, perhaps with minutes and seconds; and which numbers are that."""
    hours = (numbers < 2.2e9) & ~_past(numbers * SECOND)  # as seconds, they would be in the future
    minutes = (numbers >= 1e11) & (numbers < 2.2e11) & (numbers * 1000 % _DAY != 0)
    valid = (numbers >= 1e13) & (numbers < 2.2e13)
    if column.tick in (None, SECOND):
        valid |= hours | minutes
    if not valid.any():
        return np.zeros(len(numbers), "int64"), valid
    stamp = np.where(valid, numbers * np.select([hours, minutes], [10_000, 100], 1), 0).astype("int64")
    month, day, hour, minute, second = (stamp // 100**place % 100 for place in range(4, -1, -1))
    first = ((stamp // 10**10 - 1970) * 12 + month - 1).astype("datetime64[M]")
    date = first.astype("datetime64[D]") + (day - 1)
    valid &= (month >= 1) & (month <= 12) & (date.astype("datetime64[M]") == first)
    valid &= (hour < 24) & (minute < 60) & (second < 60)
    return date.astype("int64") * _DAY + (hour * 60 + minute) * _MINUTE + second * SECOND, valid
