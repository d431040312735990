"""Which of a table's first rows names its columns."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from lexcomp.readers import columns

if TYPE_CHECKING:
    from lexcomp.settings import Settings

ROWS = 30  # how far down a header may stand
_VALUE = re.compile(r"\d[\d\s:.,/TZ+-]*")  # a number or a date


class Fit(NamedTuple):
    """How much a row looks like a header. Of rows that fit equally, the first is it."""

    names: int  # the usual names in it, counted up to two
    wide: bool  # one usual word alone on its row may just as well be a title
    text: bool  # a preamble may name an author and a date too


def _fit(cells: Sequence[str], settings: Settings) -> Fit:
    short = [cell for cell in cells if len(cell) < 100]
    keys = [settings.source.metadata_id] if settings.source.metadata_id else columns.KEYS
    roles = columns.choose(short, settings)
    names = min(2, len({*roles.values(), columns.find(short, keys)} - {None}))
    return Fit(names, sum(map(bool, cells)) > 1, names > 1 and "text" in roles)


def width(cells: Sequence[str]) -> int:
    """The cells up to the last one that is filled."""
    return max((n for n, cell in enumerate(cells, 1) if cell), default=0)


def _heads(row: Sequence[str], below: Sequence[Sequence[str]]) -> bool:
    """Whether the row holds no value, and most of the rows below have its shape."""
    filled = [other for other in below if any(other)]
    alike = sum(len(other) >= width(row) and width(other) <= len(row) for other in filled)
    return 2 * alike >= max(len(filled), 1) and not any(map(_VALUE.fullmatch, row))


def find(rows: Sequence[Sequence[str]], settings: Settings) -> tuple[int, Fit]:
    """The header's place among rows of trimmed cells, which may start with a title."""
    filled = [n for n, row in enumerate(rows) if any(row)]
    fits = {}
    for n in filled:
        fits[n] = fit = _fit(rows[n], settings)
        if fit.names and n > filled[0] and not _heads(rows[n], rows[n + 1 :]):
            fits[n] = Fit(0, fit.wide, False)
        if fits[n] == Fit(2, True, True):
            break
    best = max(fits, key=fits.__getitem__)
    return best, fits[best]
