"""Dates inside paths, ids and other text."""

from __future__ import annotations

import re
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
_FOLDERS = 3  # how far above a file its date may stand


def inside(text: str, *, apart: bool = True) -> list[str]:
    """The finest dates in a text, in ISO form. With `apart`, a year that touches a letter is none."""
    text = _DOTTED.sub(lambda m: f"{m[3]}-{m[2]:0>2}-{m[1]:0>2}", text)
    found = ["-".join(filter(None, parts)) for parts in (_APART if apart else _ANYWHERE).findall(text)]
    finest = max(map(len, found), default=0)
    return list(dict.fromkeys(date for date in found if len(date) == finest))


def date_of(file: File, settings: Settings, *, apart: bool = True) -> str | None:
    """The date in a file's name, or else in the nearest folders."""
    path = file.url.replace("\\", "/")
    if pattern := settings.source.date_pattern:
        match = re.search(pattern, path)
        return match and ("-".join(filter(None, match.groups())) or match[0])
    folders = [re.sub(r"^(?:year|month|day|date|dt)=", "", part) for part in path.split("/")[-1 - _FOLDERS : -1]]
    name = streams.stem(file)
    own = inside(name, apart=apart)
    # Folders such as 2020/03/14 are one date. A name such as 14.txt continues it only below a month.
    above = inside(re.sub(r"/(\d)(?=/|$)", r"/0\1", "/".join(folders)))[-1:]
    if not own:
        day = name.isdigit() and above and len(above[0]) == 7 and len(name) == 2
        return f"{above[0]}-{name}" if day and days.parse(f"{above[0]}-{name}").grain > 0 else next(iter(above), None)
    if len(own[0]) == 4 and above and folders and re.fullmatch(r"[\d_-]+", folders[-1]):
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
    if grain < days.NEEDED[settings.text.unit] and not settings.source.date_format:
        raise InputError(f"{file.url}: {days.explain(grain, date, settings.text.unit)}.")
    return date
