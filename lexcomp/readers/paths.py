"""Dates inside paths, ids and other text."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Collection
from functools import lru_cache
from typing import TYPE_CHECKING

from lexcomp.errors import InputError
from lexcomp.files import File
from lexcomp.readers import days, streams

if TYPE_CHECKING:
    from lexcomp.settings import Settings

_YEAR, _MONTH, _DAY = r"(1\d{3}|20\d\d)", r"(0[1-9]|1[0-2])", r"(0[1-9]|[12]\d|3[01])"
_DATE = rf"{_YEAR}(?:[-_./]{_MONTH}(?:[-_./]{_DAY})?|{_MONTH}{_DAY})?"
_DOTTED = re.compile(rf"(?<![\d.])(\d\d?)\.(\d\d?)\.{_YEAR}(?!\d)")
_APART = re.compile(rf"(?<![^\W_]){_DATE}(?=T\d|[\W_]|$)")  # not the 2006 of syn2006pub
_ANYWHERE = re.compile(rf"(?<!\d){_DATE}(?!\d|s(?![a-z]))")
_COUNTER = re.compile(r"(?i)(?<![a-z])(?:seq|page|img|image|scan)[-_]?\d{4}(?![-_.]?\d)")  # seq-1204 is no year
_DECADE = re.compile(r"(?<!\d)(?:1\d|20)\d0s(?![a-z])")
ORIGIN = "the names of files and folders"
_LEAST_YEAR = 1400
_FOLDERS = 3  # how far above a file its date may stand
_SPREAD = re.compile(rf"(?<![^\W_]){_YEAR}/{_MONTH}[-_/]{_DAY}(?=/|$)")  # a day's folders may stand any higher


def inside(text: str, *, apart: bool = True) -> list[str]:
    """The finest dates in a text, in ISO form. With `apart`, a year that touches a letter is none."""
    text = _DOTTED.sub(lambda m: f"{m[3]}-{m[2]:0>2}-{m[1]:0>2}", text)
    found = ["-".join(filter(None, parts)) for parts in (_APART if apart else _ANYWHERE).findall(text)]
    finest = max(map(len, found), default=0)
    return list(dict.fromkeys(date for date in found if len(date) == finest))


def of_sheets(names: Collection[str]) -> dict[str, str]:
    """A workbook may have a sheet for each year. Words may stand beside it if other sheets have them too."""
    dates = {name: found[0] for name in names if len(found := inside(name)) == 1}
    words = {name: tuple(re.findall(r"[^\W\d_]+", name.lower())) for name in dates}
    series = Counter(words[name] for name, date in dates.items() if int(date[:4]) >= _LEAST_YEAR)
    return {name: date for name, date in dates.items() if not words[name] or series[words[name]] > 1}


def by_pattern(file: File, settings: Settings) -> str | None:
    """The date that `source.date_pattern` picks: its groups in their order, or by the names year, month and day."""
    pattern = settings.source.date_pattern
    if not pattern or not (match := re.search(pattern, file.url.replace("\\", "/"))):
        return None
    named = match.groupdict()
    parts = [named.get(part) for part in ("year", "month", "day")] if "year" in named else match.groups()
    date = "-".join(filter(None, parts)) or match[0]
    day = days.parse(date, settings.source.date_order)
    return days.iso(day) if day.grain > days.MISSING and not settings.source.date_format else date


@lru_cache(64)
def _folders(path: str) -> list[str]:
    """With months and days as two digits: 1898/Nov/3 and year=1898/month=11/day=3 are 1898/11/03."""
    folders: list[str] = []
    for part in path.split("/"):
        part = re.sub(r"^(?:year|month|day|date|dt)=", "", part)
        if folders and re.fullmatch(_YEAR, folders[-1]):
            part = str(days.month_named(part.lower().lstrip("0123456789-_ ")) or part)
            part = re.sub(rf"^{_MONTH}{_DAY}$", r"\1-\2", part)
        folders.append(part.zfill(2) if part.isdigit() else part)
    return folders


def date_of(file: File, settings: Settings, *, apart: bool = True) -> str | None:
    """The date in a file's name, or else in the nearest folders."""
    if settings.source.date_pattern:
        return by_pattern(file, settings)
    folders, name = _folders(file.url.replace("\\", "/").rpartition("/")[0]), streams.stem(file)
    own = inside(_COUNTER.sub(" ", name), apart=apart)
    # Folders such as 2020/03/14 are one date. A name such as 14.txt continues it only below a month.
    *higher, below = _SPREAD.split("/".join(folders))
    near = below.split("/") if higher else folders
    above = inside(_COUNTER.sub(" ", "/".join(near[-_FOLDERS:])))[-1:]
    if spread := bool(higher and not above):
        above = ["-".join(higher[-3:])]
        own = [] if name.isdecimal() and int(name) < _LEAST_YEAR else own  # a page or an article of that day
    if not own and above:  # a decade below the year, as in download_2024/1850s/
        decades = _DECADE.findall("/".join([*folders, name]).rpartition(above[0][:4])[2])
        own = [*above, decades[0]] if decades and all(one[:3] != above[0][:3] for one in decades) else []
    if not own:
        day = name.isdigit() and above and len(above[0]) == 7 and len(name) == 2
        return f"{above[0]}-{name}" if day and days.parse(f"{above[0]}-{name}").grain > 0 else next(iter(above), None)
    if len(own[0]) == 4 and above and ((spread and name.isdecimal()) or re.fullmatch(r"[\d_-]+", folders[-1])):
        if above[0][:4] in own:
            return above[0]
        if not (above[0].endswith("0") and above[0][:3] == own[0][:3]):  # a folder for each decade is no conflict
            own += above
    if len(own) > 1:
        raise InputError(
            f"{file.url}: the path holds two dates, {own[0]} and {own[1]}. "
            r"Say which with source.date_pattern, such as '/(\d{4})/' for a folder."
        )
    return own[0]


def required(file: File, settings: Settings, *, apart: bool = True) -> str:
    """The date of a file that has no other."""
    if not (date := date_of(file, settings, apart=apart)):
        raise InputError(
            f"{file.url}: no date in the file's name or folders. "
            "Name it like 1999_title.txt, or set source.metadata or source.date_pattern."
        )
    grain = days.parse(date, settings.source.date_order).grain
    grain = days.YEAR if grain == days.AMBIGUOUS and settings.text.unit == "year" else grain
    if grain < days.NEEDED[settings.text.unit] and not settings.source.date_format:
        raise InputError(f"{file.url}: {days.explain(grain, date, settings.text.unit)}.")
    return date
