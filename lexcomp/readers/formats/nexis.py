"""Newspaper articles from Nexis, saved as text: the numbered form, and Nexis Uni's with "End of Document"."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from itertools import groupby, takewhile
from typing import TYPE_CHECKING

from lexcomp.files import File
from lexcomp.readers import articles, days, streams
from lexcomp.readers.contract import Layout, Split
from lexcomp.readers.rows import Rows

if TYPE_CHECKING:
    from lexcomp.settings import Settings

_NUMBER = r"(?:\d+ (?:of|van|von|de|di) \d+ DO[CK]UMENT[A-Z]{0,2}|Do[ck]umento? \d+ (?:of|von|de|van|di) \d+)"
_END = r"(?:End of Document|Ende des Dokuments|Fin du document|Einde van document)"
_BODY = ("Body", "Text", "Corps")
_SIGN = re.compile(rf"\n(?: *(?:{_NUMBER}|{_END})|Length:.*\n(?:.*\n){{0,12}}Body) *\r?\n".encode())
_BOUNDARY = re.compile(rf"[\r\n](?:(?= *{_NUMBER} *[\r\n])| *{_END} *(?:\r\n?|\n))".encode())

# Only known labels are fields: a transcript has lines such as "CLINTON: ...".
_KEPT = {
    "author": "BYLINE|AUTOR|AUTEUR",
    "section": "SECTION|RUBRIK|RUBRIQUE",
    "language": "LANGUAGE|SPRACHE|LANGUE",
    "type": "PUBLICATION-TYPE|PUBLIKATIONSTYP|TYPE-PUBLICATION",
}
_LOADED = "LOAD-DATE|UPDATE|DATE-CHARGEMENT"
_OTHERS = (
    "LENGTH|LÄNGE|LONGUEUR|DATELINE|ORIGINE|HIGHLIGHT|GRAPHIC|GRAFIK|GRAPHIQUE|URL|SOURCE|SERIES|GUESTS|ANCHORS|SHOW"
    "|DOCUMENT-TYPE|JOURNAL-CODE|ZEITUNGS-CODE|SUBJECT|PERSON|COMPANY|ORGANIZATION|INDUSTRY|TICKER|COUNTRY|STATE|CITY"
    "|GEOGRAPHIC|CORRECTION|CORRECTION-DATE|DISTRIBUTION|NOTES|TYPE|ACC-NO"
)
_FIELD = re.compile(rf"({'|'.join(_KEPT.values())}|{_LOADED}|{_OTHERS}): *(.*)", re.DOTALL)
_PLAIN = "(?:SOURCE|UPDATE|NOTES|CORRECTION|SUBJECT|PERSON|COMPANY|INDUSTRY|COUNTRY|STATE|CITY|TYPE|SHOW):"
_COPYRIGHT = r"\s{8,}Copyright |\s*Copyright (?:©|\([Cc]\)|\d)"
_DATE = re.compile(
    r"(?:[^\W\d]+,? )?(?P<date>\d\d?\.? (?:de )?[^\W\d]+\.? (?:de )?\d{4})\b"
    r"|(?:[^\W\d]+, )?(?P<american>[^\W\d]+\.? (?:\d\d?, )?(?P<year>\d{4}))\b"
)
_SEASON = re.compile(r"(?:Spring|Summer|Fall|Autumn|Winter),? (\d{4})\b")


def is_export(head: bytes) -> bool:
    return bool(_SIGN.search(b"\n" + (head if b"\n" in head else head.replace(b"\r", b"\n"))))


def _date(line: str) -> str | None:
    """The date that opens a line such as "March 4, 1999, Thursday, Late Edition"."""
    if match := _SEASON.match(line := line.strip()):
        return match[1]
    written = (match := _DATE.match(line)) and (match["date"] or match["american"])
    return written if written and days.parse(written).grain >= days.YEAR else None


def _fields(parts: Sequence[str]) -> dict[str, str]:
    found = {}
    for label, colon, value in (part.strip().partition(":") for part in reversed(parts)):
        for name, labels in _KEPT.items():
            if colon and label.upper() in labels.split("|"):
                value = re.sub(r"; *(?:Pg|S|Blz)\. .*", "", value) if name == "section" else value  # the page
                found[name] = " ".join(value.split())
    return found


def _before_loading(parts: list[str], article: list[str]) -> list[str]:
    """Up to the day of loading. In German that is "UPDATE", which an English article may well say itself."""
    german = any(re.match(r"(?i)(?:LÄNGE|SPRACHE|AUTOR):", part) for part in article)
    label = _LOADED if german else _LOADED.replace("UPDATE|", "")
    ends = [n for n, part in enumerate(parts) if re.match(rf"(?i)(?:{label}):\s.{{0,20}}\d{{4}}$", part)]
    return parts[: max(ends, default=len(parts))]


def _numbered(lines: list[str]) -> dict[str, str]:
    """Centred lines name the paper and the day. The headline and the text stand among labelled paragraphs."""
    parts = ["\n".join(group) for filled, group in groupby(lines, bool) if filled]
    head = list(takewhile(lambda part: not _FIELD.match(part), parts[:8]))
    at = next((n for n, part in enumerate(head) if any(map(_date, part.splitlines()))), -1)
    date = next(filter(None, map(_date, head[at].splitlines())), "") if at >= 0 else ""
    above = [line.strip() for part in head[: at + 1] for line in part.splitlines()]
    paper = next((line for line in above if not _date(line) and not line.startswith("Copyright")), "")
    rest = [part for part in _before_loading(parts[at + 1 :], parts) if not re.match(_COPYRIGHT, part)]
    labelled = [bool(_FIELD.match(part)) for part in rest]
    # Between two paragraphs of the body, "SOURCE: ..." is the article's own.
    first = [*labelled, True].index(True)
    body = [n for n in range(first, len(rest)) if not labelled[n]] or [0]
    text = [p for n, p in enumerate(rest) if not labelled[n] or (body[0] < n < body[-1] and re.match(_PLAIN, p))]
    return _fields(parts) | {"date": date, "publication": paper, "text": "\n\n".join(text)}


def _unnumbered(lines: list[str]) -> dict[str, str]:
    """The headline, the paper and the day come last before "Body": the first article follows a list of all."""
    body = next((n for n, line in enumerate(lines) if line in _BODY), len(lines))
    head = [line for line in lines[:body] if line]
    labelled = next((n for n, line in enumerate(head) if re.match("Copyright |Length:", line)), len(head))
    at = max((n for n, line in enumerate(head[:labelled]) if _date(line)), default=-1)
    ends = rf"(?i)(?:Graphic|Classification|{_END})$"
    text = list(takewhile(lambda line: not re.match(ends, line), _before_loading(lines[body + 1 :], lines)))
    title, paper = ["", "", *head[: max(at, 0)]][-2:]
    found = _fields(head[labelled:] + lines[body + 1 + len(text) :])
    date = (_date(head[at]) or "") if at >= 0 else ""
    return found | {"date": date, "publication": paper, "text": "\n".join([title, *text]).strip()}


def _article(lines: list[str]) -> dict[str, str] | None:
    if lines and re.fullmatch(rf"\s*{_NUMBER}", lines[0]):
        return _numbered(lines[1:])
    lines = [line.strip() for line in lines]
    return _unnumbered(lines) if any(line in _BODY or re.fullmatch(_END, line) for line in lines) else None


def layouts(file: File, head: bytes, settings: Settings) -> list[Layout]:
    return [Layout(["text", "date", "publication", *_KEPT])]


def cut(file: File, layout: Layout, settings: Settings, every: int) -> list[tuple[int, int | None, int]]:
    return streams.bounded(file, [0])


def rows(split: Split, settings: Settings, names: Sequence[str]) -> Iterator[Rows]:
    return articles.rows(split, settings, names, _BOUNDARY, _article)
