"""What databases put in their exports: the names of their columns, and text that no author wrote."""

import re
from collections.abc import Mapping
from typing import NamedTuple

import pyarrow as pa
import pyarrow.compute as pc


class Export(NamedTuple):
    """Names are given without case, spaces or punctuation, and set apart by spaces."""

    signs: str  # columns that it always has
    roles: Mapping[str, str]  # in place of the usual names
    about: str  # the columns that describe a document and name no person


_SCOPUS = Export(
    "abstract year sourcetitle",
    {"text": "abstract", "date": "year", "author": "authorsid authors", "id": "eid doi"},
    "title sourcetitle documenttype languageoforiginaldocument publisher doi citedby",
)
EXPORTS = {
    "Scopus": _SCOPUS,
    "Scopus, with fewer columns": _SCOPUS._replace(signs="abstract year eid"),
    # DA is the day of the export, and PD a day without its year.
    "Web of Science": Export(
        "pt ab py",
        {"text": "ab", "date": "py", "author": "au af", "id": "ut di", "language": "la"},
        "pt ti so dt la wc sc di tc",
    ),
    "Web of Science, as a workbook": Export(
        "articletitle abstract publicationyear",
        {"text": "abstract", "date": "publicationyear", "author": "authors", "id": "utuniquewosid doi"},
        "articletitle sourcetitle documenttype language woscategories researchareas doi",
    ),
}
ABSTRACTS = ("abstract", "ab")

_PLACEHOLDER = (
    r"(?i)^\s*(?:\[\s*(?:no abstract(?: available)?|abstract not available|removed|deleted|deleted by user|unavailable"
    r"|removed by (?:moderator|reddit.{0,150}))\s*\]|(?:no abstract(?: is)? available|abstract not available)\.?)\s*$"
)
_LONGEST_PLACEHOLDER = 1000
_YEARS = r" ?\d{4}(?:[-–]\d{2,4})?"
_SIGN, _SPELT = r"(?:Crown )?(?:Copyright:? ?)?©", rf"(?:(?:Crown )?Copyright:?(?: ?\([Cc]\))?|\([Cc]\)){_YEARS}"
# A holder is names and the few words that join them. Any other word shows that the abstract has begun.
_NAME = (
    r"(?:[\p{Lu}\d][\pL\d'’]*|authors?|s|et|al|of|for|and|the|by|a|as|to|on|an|its|de[lrs]?|la|für|und|part|under"
    r"|exclusive|licen[cs]e|trading|behalf|division|company|published|imprint|hosting)"
)
_LAST = r"(?:All rights reserved\.|B\.V\.|Ltd\.?|Inc\.|(?:\)|\p{Lu}\pL+|\d{4}|authors?|al)?(?:\.|$))"
_HOLDER = rf"[\s,]*(?:{_NAME}[\s,;:()&/+|–-]+|\p{{Lu}}\.\s*)*?{_LAST}"
# A notice before the abstract ends with its holder. One after it runs to the end.
_LEADING = (
    rf"^\s*(?:{_SIGN}(?:{_YEARS})?|{_SPELT})(?:{_HOLDER}(?:\s*(?:Published by|Licensee){_HOLDER})?)?"
    r"[\s,]*(?:All rights reserved\.\s*)?"
)
_TRAILING = rf"([.?!)\]\"”])\s*(?:{_SIGN}|{_SPELT}[\s,]*(?:%s|$)).{{0,400}}$"


def is_placeholder(text: str) -> bool:
    return "[" in text[:3] and bool(re.match(_PLACEHOLDER, text))


def without_placeholders(texts: pa.Array) -> pa.Array:
    if (pc.min(pc.binary_length(texts)).as_py() or 0) > _LONGEST_PLACEHOLDER:  # the pattern is slow to compile
        return texts
    found = pc.match_substring_regex(texts, _PLACEHOLDER)
    return pc.if_else(found, pa.scalar("", texts.type), texts) if pc.any(found).as_py() else texts


def without_copyright(abstracts: pa.Array) -> pa.Array:
    """After a (b), a (c) may go on a list, so there the holder must be plain."""
    abstracts = pc.replace_substring_regex(abstracts, _LEADING, "")
    ended = pc.replace_substring_regex(abstracts, _TRAILING % r"\p{Lu}|by |the ", r"\1")
    if pc.any(listing := pc.match_substring(abstracts, "(b)", ignore_case=True).fill_null(False)).as_py():
        careful = pc.replace_substring_regex(abstracts.filter(listing), _TRAILING % _HOLDER, r"\1")
        return pc.replace_with_mask(ended, listing, careful)
    return ended
