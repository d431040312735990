"""Abstracts with a tag on each line: RIS, which Scopus writes, and the plain text of Web of Science."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from lexcomp.files import File
from lexcomp.readers import articles, streams
from lexcomp.readers.contract import Layout, Split
from lexcomp.readers.rows import Rows

if TYPE_CHECKING:
    from lexcomp.settings import Settings

_SIGN = re.compile(rb"\n(?:TY  - [A-Z]+\s|FN [^\n]*\nVR 1)")
_BOUNDARY = re.compile(rb"\nER(?:  -)? *\r?\n")
_TAGGED = re.compile(r"([A-Z][A-Z0-9])(?:  -|(?= )|$) ?(.*)")
_TAGS = {
    "abstract": ("AB", "N2"),
    "year": ("PY", "Y1"),
    "author": ("AU", "A1"),
    "id": ("UT", "DO", "DI"),
    "title": ("TI", "T1"),
    "publication": ("SO", "T2", "JO", "JF"),
    "type": ("DT", "M3", "TY"),
    "language": ("LA",),
}


def is_export(head: bytes) -> bool:
    return bool(_SIGN.search(b"\n" + head[:1024]))


def _record(lines: list[str]) -> dict[str, str] | None:
    values: dict[str, list[str]] = {}
    current: list[str] = []
    ris = any(line.startswith("TY  -") for line in lines)  # there, a line that goes on isn't indented
    for line in lines:
        if (match := _TAGGED.fullmatch(line)) and (not ris or line[2:5] == "  -"):
            current, line = values.setdefault(match[1], []), match[2]
        current.append(line.strip())
    if not values.keys() & {"TY", "PT"}:
        return None
    found = {name: next((" ".join(values[t]).strip() for t in tags if t in values), "") for name, tags in _TAGS.items()}
    year = found["year"] or "".join(values.get("DA", ()) if ris else ())  # elsewhere DA is the day of the export
    return found | {"year": year.partition("/")[0]}  # RIS may write 1999///


def layouts(file: File, head: bytes, settings: Settings) -> list[Layout]:
    return [Layout(list(_TAGS))]


def cut(file: File, layout: Layout, settings: Settings, every: int) -> list[tuple[int, int | None, int]]:
    return streams.bounded(file, [0])


def rows(split: Split, settings: Settings, names: Sequence[str]) -> Iterator[Rows]:
    return articles.rows(split, settings, names, _BOUNDARY, _record)
