"""What a TEI header says of its work: its date above all, which is seldom that of the edition transcribed."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from lxml import etree

from lexcomp.readers import days, paths
from lexcomp.readers.collector import Found

_WRITTEN, _SENT, _PRINTED, _PERFORMED = "the writing", "the sending", "the first printing", "the first performance"
_EDITION = "the edition transcribed"
# By the type of a date, an event or a bibl, or by the name of an element around a date.
_OCCASIONS = {
    **dict.fromkeys(("written", "writing", "creation", "created", "composition", "origdate", "origin"), _WRITTEN),
    **dict.fromkeys(("sent", "sending"), _SENT),
    **dict.fromkeys(("print", "firstprint", "firstedition", "firstpublication", "firstpublished"), _PRINTED),
    **dict.fromkeys(("premiere", "performance", "firstperformance"), _PERFORMED),
    "recording": "the recording",
}
# Dates inside these belong to a person, a place, another work, or the digital edition.
_OTHERS = re.compile(
    "author|editor|persname|person|org|respstmt|title|series|seriesstmt|note|notesstmt|relateditem|correspcontext|"
    "place|object|acquisition|provenance|additional|physdesc|birth|death|received|revisiondesc|encodingdesc|access(ed)?|"
    "digital(source|edition)?|download(ed)?|retrieved"
)
_DATED = ("{*}date", "{*}origDate", "{*}event", "{*}creation")
_STARTS = ("when", "when-iso", "value", "when-custom", "from", "from-iso", "notBefore", "notBefore-iso")
_ENDS = ("to", "to-iso", "notAfter", "notAfter-iso")
_CENTURIES = re.compile(
    r"(?i)\b(?:(\d\d?)(?:[a-z]{2}|\.)? ?(?:[-–/]|to|or) ?)?(\d\d?)(?:[a-z]{2}|\.)[ -](?:cent|c\.|j[ah])"
)
_NARROW = 10  # years; a wider range says less than the date of a first printing


class _Date(NamedTuple):
    vague: bool
    year: int
    written: str
    occasion: str


def local(element: etree._Element) -> str:
    return element.tag.rpartition("}")[2]


def _text(element: etree._Element | None) -> str:
    return "" if element is None else " ".join("".join(element.itertext()).split())


def _days(value: str) -> list[days.Day]:
    """A date, or the two ends of a range."""
    if (whole := days.parse(value)).grain > days.MISSING and not re.fullmatch(r"\d{5,7}", value):
        return [whole]
    found = paths.inside(value) or re.findall(r"^0\d{3}\b", value)
    if not found and (decades := re.findall(r"\b(\d{3})0['’]?s\b", value)):
        found = [f"{decades[0]}0", f"{decades[-1]}9"]
    if not found and (century := _CENTURIES.search(value)):
        found = [f"{int(century[1] or century[2]) - 1:02}00", f"{int(century[2]) - 1:02}99"]
    return [day for day in map(days.parse, found[:1] + found[1:][-1:]) if day.grain > days.MISSING]


def _read(element: etree._Element, occasion: str) -> _Date | None:
    start, end = (next((name for name in names if element.get(name)), "") for names in (_STARTS, _ENDS))
    values = [element.get(name) for name in (start, end) if name]
    if values and (before_christ := re.match(r"-\d+", values[0])):  # rejected later, rather than dated by an edition
        return _Date(False, -1, before_christ[0][:10], occasion)
    if not values and local(element) != "event" and re.search(r"\bB\.?C\b|\bBCE\b|v\. ?Chr", _text(element)):
        return _Date(False, -1, _text(element)[:40], occasion)
    found = [day for value in values for day in _days(value)]
    if not (found := found or (_days(_text(element)) if local(element) != "event" else [])):
        return None
    first, last = (int(days.iso(day)[:4]) for day in (found[0], found[-1]))
    if (both := days.shared(found[0], found[-1])).grain > days.MISSING:
        return _Date(start.startswith("notBefore") and not end, first, days.iso(both), occasion)
    year = first if last - first <= _NARROW else (first + last) // 2
    return _Date(last - first > _NARROW, year, f"{year:04}", occasion)


def _occasion(element: etree._Element) -> str | None:
    """What a date in the header or the stand-off markup is the date of, if it bears on the work."""
    around = [element, *element.iterancestors()]
    names = [local(one).lower() for one in around]
    types = [re.sub(r"[\W_]", "", one.get("type", "").lower()) for one in around]
    if any(map(_OTHERS.fullmatch, [*names, *types[:2]])):
        return None
    if "sourcedesc" not in names and "filedesc" in names:
        return None
    said = (_OCCASIONS.get(word) for pair in zip(types, names, strict=True) for word in pair)
    return next(filter(None, said), _EDITION if "sourcedesc" in names and "event" not in names else None)


def _in_text(text: etree._Element) -> Iterator[_Date | None]:
    """A title page's date, and that of a letter: the only dateline of a text, at its head."""
    if (page := text.find("{*}front//{*}docDate")) is not None:
        yield _read(page, _EDITION)
    for body in text.iterfind("{*}body"):
        lines = body.findall(".//{*}dateline//{*}date")
        if len(lines) == 1 and local(next(body.iter("{*}dateline", "{*}p", "{*}l"))) == "dateline":
            yield _read(lines[0], _WRITTEN)


def date(header: etree._Element | None, work: etree._Element | None = None) -> Found | None:
    """The earliest of the writing, sending, first printing and first performance; else the earliest edition."""
    parts = [header, *([] if work is None else work.iterfind("{*}standOff"))]
    elements = [one for part in parts if part is not None for one in part.iter(*_DATED)]
    elements = [one for one in elements if local(one) != "creation" or one.find(".//{*}date") is None]
    found = [read for one in elements if (occasion := _occasion(one)) and (read := _read(one, occasion))]
    text = None if work is None else work.find("{*}text")
    if text is not None and all(one.occasion == _EDITION for one in found):
        found += filter(None, _in_text(text))
    # A setting dates a transcript of speech. In a play it is part of the story.
    if header is not None and text is not None and text.find(".//{*}u") is not None:
        found += filter(None, (_read(one, "the recording") for one in header.iterfind(".//{*}setting//{*}date")))
    if not found:
        return None
    # No edition comes before its work, so a vague date of the work yields only to an exact one of the work.
    exact = any(not one.vague and one.occasion != _EDITION for one in found)
    best = min(
        found, key=lambda one: (one.vague and exact, one.year, one.occasion == _EDITION, -len(one.written), one.written)
    )
    return Found(best.written, best.occasion)


def describe(header: etree._Element | None) -> dict[str, str]:
    """The attributes of a work."""
    if header is None:
        return {}
    author = header.find(".//{*}titleStmt/{*}author")
    if author is None:
        author = header.find(".//{*}correspAction[@type='sent']/{*}persName")
    names = [] if author is None else [_text(author.find(f".//{{*}}{part}")) for part in ("surname", "forename")]
    return {
        "author": ", ".join(filter(None, names)) or _text(author),
        "genre": _text(header.find(".//{*}classCode")),
        "title": _text(header.find(".//{*}titleStmt/{*}title")),
        "keyword": _text(header.find(".//{*}keywords/{*}term")),
        **{local(one): one.get("key") for one in header.iterfind(".//{*}textDesc/*[@key]")},  # as ELTeC has them
    }
