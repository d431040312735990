"""Cutting a string into tokens. One regular expression serves both the text and the queries."""

from __future__ import annotations

from functools import cache
from typing import TYPE_CHECKING

import regex

from lexcomp.text import cleaning

if TYPE_CHECKING:
    from lexcomp.settings.text import Text

# Little words that are written as one with their neighbour: those after an apostrophe, and those before one.
_ENCLITICS = {"en": "s|d|ll|m|re|ve", "ca": "l|ls|m|n|ns|s|t"}
_PROCLITICS = {"fr": r"[cdjlmnst]|(?:jus|lors|puis|quoi)?qu", "ca": "[dlmnst]", "it": r"\p{L}+"}
_NEGATION = regex.compile(r"(?<=\p{L})(?=n't$)")


def fold(form: str) -> str:
    """What a query must equal to match a token: its lower case, with one kind of apostrophe and plain letters."""
    if form.isascii():
        return form.lower()
    if cleaning.EMOJI.fullmatch(form):
        return cleaning.one_form(form)
    return cleaning.normalise(form).lower().replace("’", "'").replace("i̇", "i")


def cut(string: str, language: str, posts: bool, wildcards: bool = False) -> list[str]:
    """The tokens of a string without whitespace. Joined, they are the string again."""
    if string.isalpha() and string.isascii():
        return [string]
    if string[-1:] in ",.;:?!" and (word := string[:-1]).isalpha() and word.isascii() and word.lower() != "www":
        return [word, string[-1]]  # as the pattern would, in a tenth of the time
    return [token[0] for token in _pattern(language, posts, wildcards).finditer(string)]


def readings(query: str, text: Text) -> list[tuple[str, ...]]:
    """The runs of folded tokens that a query may stand as. There are several, since taggers cut in their own ways."""
    typed = [fold(string) for string in query.split()]
    own = [fold(token) for string in query.split() for token in cut(string, text.language, text.posts, True)]
    found = [typed] if text.tokenized else [own, typed, [piece for key in own for piece in _NEGATION.split(key)]]
    if text.pipeline:
        found.append([piece for key in found[-1] for piece in regex.split("(-)", key)])
    return [reading for reading in dict.fromkeys(tuple(filter(None, keys)) for keys in found) if reading]


@cache
def _pattern(language: str, posts: bool, wildcards: bool) -> regex.Pattern[str]:
    star = "*" if wildcards else ""
    inside = rf"[\p{{L}}\p{{N}}\p{{M}}\p{{Cf}}{star}]"
    piece = rf"[\p{{L}}\p{{N}}{star}]{inside}*+"
    enclitic = rf"['’](?i:{_ENCLITICS.get(language, '(?!)')})(?!{inside})"
    joiner = rf"[-‐‑·]|(?<=\d)[.,](?=\d)|(?!{enclitic})['’]"
    choices = [
        f"(?i:{cleaning.LINK.pattern})",
        *([cleaning.MENTION.pattern] if posts else []),
        cleaning.EMOJI.pattern,
        rf"\p{{L}}(?:\.\p{{L}}(?!{inside}))+\.?",  # U.S., e.g.
        rf"(?i:{_PROCLITICS.get(language, '(?!)')})['’](?=[\p{{L}}{star}]|$)",
        rf"#(?=[\p{{N}}_]*[\p{{L}}{star}]){piece}(?:(?:_+|{joiner}){piece})*",
        rf"{piece}(?:(?:{joiner}){piece})*",
        enclitic,
        r"\.{2,}|-{2,}|\S",
    ]
    return regex.compile("|".join(choices))
