"""Which files are sources, and in which format."""

from __future__ import annotations

import re
from functools import cache
from typing import TYPE_CHECKING

from lexcomp.errors import InputError, suggest
from lexcomp.files import File
from lexcomp.readers import columns, companions, exports, posts, streams
from lexcomp.readers.formats import citations, delimited, mastodon, nexis

if TYPE_CHECKING:
    from lexcomp.settings import Settings

_TABLES = {
    "parquet": "parquet pq parq",
    "csv": "csv",
    "tsv": "tsv tab",
    "jsonl": "jsonl ndjson json",
    "excel": "xlsx xlsm xlsb xls ods",
}
_OTHERS = {
    "zip": "zip",
    "citations": "ris ciw",
    "conllu": "conllu conllup cupt",
    "vertical": "vert vrt",
    "wlp": "wlp",
    "tcf": "tcf",
}
_BY_SUFFIX = {suffix: format for format, suffixes in (_TABLES | _OTHERS).items() for suffix in suffixes.split()}
FORMATS = (*_TABLES, *_OTHERS, "db", "tei", "erc", "nexis", "text")
BINARY = ("parquet", "excel", "zip")

_WLP = rb"^(?:\d+\t){0,2}[^\t\n]{1,50}\t[^\t\n]{0,50}\t[a-z][\w@%]*\r?\n"
# Tried in order on the start of a file whose suffix doesn't settle it.
_SIGNS = {
    "parquet": rb"\APAR1",
    "tcf": rb"\A\s*<(?s:.*?)(?<=[<:])D-Spin\b",
    "tei": rb"\A\s*<(?s:.*?)(?<=[<:])(?:TEI|teiCorpus)\b",
    "jsonl": rb'\A\s*\{\s*"',
    "conllu": rb"(?m)^1(?:\t[^\t\n]*){9}$|\A# ?global\.columns",
    "db": rb"\A(?:(?:textID\t.*|[-\t\r]*)\n)*+(?:\d+\t\d+\t\d+\r?(?:\n|\Z)){2}",
    "erc": rb"\S    [^\n]{1,200} //_[A-Z]_ |<ignoreeri>",
    "vertical": rb"\A\s*(?:<[^\n]*>\r?\n)+[^\t\n]+\t|\A(?:[^\s]+\t[A-Z$.,:]+\t[^\s]+\r?\n){5}",
    "wlp": rb"(?m)^(?:\d+\t){0,2}(?:@@|##)\d+\t|\A(?:%s)+\Z|(?:%s){5}" % (_WLP, _WLP),
}
# One of these stands in every match. They rule a sign out far sooner than its pattern does.
_MARKS = {"conllu": [b"\t", b"global.columns"], "erc": [b" //_", b"<ignoreeri>"], "vertical": [b"\t"], "wlp": [b"\t"]}
_OPENS_AS_WLP = re.compile(rb"(?:\d+\t){0,2}(?:@@|##)\d+\t[^\t\n]*\t[^\t\n]*\n")
_SIGN = {format: re.compile(sign) for format, sign in _SIGNS.items()}

_PASSED_OVER = {
    r"(?:readme|licen[cs]e|copying|changelog|citation)(?:[-_]\w\w)?(?:\.\w+)?": "a note about the corpus",
    r"thumbs\.db|desktop\.ini": "not text",
    r"(?:.*[-_.])?meta(?:data)?(?:-\w\w)?\.(?:tsv|csv|xlsx)": "a metadata table",
    r"~\$.*|.*(?:\.(?:partial|part|tmp|temp|crdownload|swp|bak|lock)|~)": "a temporary file",
    r".*\.(?:pdf|docx?|odt|rtf|epub|html?)": "a document that must first be saved as plain text",
    r".*\.(?:png|jpe?g|gif|svg|web[pm]|tgs|mov|ogg|mp[34]|wav)": "not text",
    r".*\.(?:py|r|sh|ipynb|toml|ya?ml|log|crc|md5|sha256|css|xsd|xsl|rng|dtd)": "not text",
}
_PASSED = re.compile("|".join(f"(?P<n{n}>{pattern})" for n, pattern in enumerate(_PASSED_OVER)), re.IGNORECASE)
_REASONS = list(_PASSED_OVER.values())


def select(files: list[File], settings: Settings) -> tuple[list[File], list[tuple[File, str]]]:
    """Of the files in a folder or zip: those to read, and those passed over, each with the reason."""
    chosen, passed = [], []
    has_outbox = any(file.url.endswith("outbox.json") for file in files)
    has_lexicon = any(file.url.rpartition("/")[2].lower() in companions.LEXICONS for file in files)
    for file in files:
        name = streams.name(file)
        reason = _REASONS[int(match.lastgroup[1:])] if (match := _PASSED.fullmatch(name)) and match.lastgroup else None
        if file.url == settings.source.metadata:
            reason = "the metadata table"
        elif file.url == settings.source.lexicon or (has_lexicon and name.lower() in companions.NAMES):
            reason = "the corpus's lexicon or table of sources"
        elif not reason and (posts.is_companion(name) or (name in mastodon.COMPANIONS and has_outbox)):
            reason = "part of an archive of posts"
        if reason:
            passed.append((file, reason))
        else:
            chosen.append(file)
    return chosen, passed


def _suffix(name: str) -> str:
    return name.rpartition(".")[2].lower() if "." in name else ""


def is_binary(file: File) -> bool:
    return _BY_SUFFIX.get(_suffix(streams.name(file))) in BINARY


def table_format(name: str) -> str | None:
    format = _BY_SUFFIX.get(_suffix(name))
    return format if format in _TABLES else None


def format_of(file: File, head: bytes, settings: Settings) -> str:
    name, chosen = streams.name(file), settings.source.format
    suffix = _suffix(name)
    known = _BY_SUFFIX.get(suffix)
    if chosen and chosen not in (*FORMATS, *posts.FORMATS):
        raise InputError(f"source.format can't be {chosen!r}. {suggest(chosen, (*FORMATS, *posts.FORMATS))}")
    if known == "zip":  # source.format is about its members
        return known
    if format := chosen or (known if known in BINARY else posts.recognise(name, head) or known):
        return format
    if _OPENS_AS_WLP.match(head):  # COHA has 100,000 such files, and the other signs take long to rule out
        return "wlp"
    if citations.is_export(head):
        return "citations"
    if nexis.is_export(head):
        return "nexis"
    start = head[:4096] if suffix == "txt" else head
    possible = (format for format in _SIGN if any(mark in start for mark in _MARKS.get(format, [b""])))
    format = next((format for format in possible if _SIGN[format].search(start)), None)
    if format in (None, "wlp") and _has_header(file, head, settings):
        return "tsv"
    if format:
        return format
    if suffix in ("txt", "text", "md") or (not suffix.isalpha() and b"\0" not in head):
        return "text"
    if suffix in ("tar", "tgz", "7z", "rar"):
        raise InputError(f"{file.url}: of archives, only zips are read. Unpack it first.")
    raise InputError(f"{file.url}: the format is not recognised. Set source.format to one of {', '.join(FORMATS)}.")


@cache
def _text_cell(named: str | None) -> re.Pattern[bytes]:
    """A text column's name between separators, in a text without case, spaces or quotes."""
    names = [columns.plain(named)] if named else [*columns.USUAL["text"].split(), *exports.ABSTRACTS]
    return re.compile(rb"[\t,;|\r\n](?:%s)[\t,;|\r\n]" % "|".join(names).encode())


def _has_header(file: File, head: bytes, settings: Settings) -> bool:
    """Spreadsheets save tables as .txt."""
    named = settings.source.text
    start = b"\n" + head[:2048].translate(None, b' "_-.()').lower()
    if (not named or named.isascii()) and not _text_cell(named).search(start):
        return False
    for layout in delimited.layouts(file, head[:8192], settings):
        roles = columns.choose(layout.names, settings)
        lengths = [len(name.split()) for name in layout.names if name]
        if "text" in roles and len(lengths) > 1:
            # Prose has commas too, but a space after each.
            prose = layout.separator in ",;" and f"{layout.separator} {layout.names[1]}".encode() in head[:2048]
            return not prose or (len(roles) > 1 and layout.skip == 1 and max(lengths) <= 3)
    return False
