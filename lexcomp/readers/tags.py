"""Which tagset a corpus uses, and its lemmas without the marks that its tagger adds."""

from __future__ import annotations

import re
from collections.abc import Iterable
from typing import TYPE_CHECKING

import pyarrow as pa
import pyarrow.compute as pc

from lexcomp.errors import InputError
from lexcomp.settings.source import TAGSETS

if TYPE_CHECKING:
    from lexcomp.settings import Settings

# What the tags of words look like, the most distinctive first.
_SHAPES = {
    "universal": "NOUN|PROPN|VERB|AUX|ADJ|ADV|ADP|DET|PRON|NUM|PART|[CS]?CONJ|INTJ|PUNCT|SYM|X",
    "czech": r"[NAPCVDRJTIZXBFSQ]\S[-\w]{13,14}",
    "estonian": r"[ACDGHIJKNOPSUVXYZ](\..*)?",
    "penn": r"NNP?S?|NPS?|JJ[RS]?|V[BVH][DGNPZ]?|RB[RS]?|P?DT|IN|CC|CD|PR?P[$Z]?|MD|TO|W(DT|P\$?|RB)|RP|EX|POS|UH|SENT",
    "stts": r"N[NE]|ADJ[AD]|ADV|AP(PR(ART)?|PO|ZR)|ART|CARD|FM.*|ITJ|KO[A-Z]+|P[DIPRWATO][A-Z]+|TRUNC|V[VAM][A-Z]+|XY",
    "claws7": r"(?i:(nn|np|nd|j[jk]|v[vbhdm]|r[aeglprt]|at|i[ifow]|c[cs]|d[abd]|m[cdf]|p[np]|appge|to|xx|ex|uh|ge)"
    r"[a-z]{0,3}\d{0,2}([_@%].*)?)",
}
_ENOUGH = 0.8  # the share of tags that must fit


def chosen(settings: Settings) -> str | None:
    """The name of the tagset in the settings."""
    tagset = settings.source.tagset
    return tagset if tagset is None or isinstance(tagset, str) else "custom"


def guess(tags: Iterable[str]) -> str | None:
    tags = [tag for tag in tags if any(map(str.isalpha, tag))]
    fits = {name: sum(bool(re.fullmatch(shape, tag)) for tag in tags) for name, shape in _SHAPES.items()}
    best = max(fits, key=fits.__getitem__)
    return best if tags and fits[best] >= _ENOUGH * len(tags) else None


def settle(tags: Iterable[str], settings: Settings, place: str) -> str:
    if tagset := chosen(settings) or guess(tags):
        return tagset
    raise InputError(
        f"{place}: the tagset is not recognised. Set source.tagset to a .toml file or one of {', '.join(TAGSETS)}."
    )


def _bare(lemma: str, tagset: str, suffixed: bool) -> str:
    if suffixed:  # riik-s, where the suffix repeats the part of speech
        lemma = re.sub(r"(?<=.)-[a-z]$", "", lemma)
    if tagset == "czech":  # stát-1_^(státní_útvar)
        return re.sub(r"(?<=\D)-\d+$", "", re.sub(r"(?<=.)(?:_[:;,^]|`).*", "", lemma))
    lemma = re.sub(r"(?<=\w)\|.+", "", lemma)  # the first of several readings
    if tagset in ("estonian", "universal"):  # the joints of compounds and derivations: eel_nõu, austa=tud
        lemma = re.sub(r"(?<=[^_=+])[_=+]+(?=\w)", "", lemma)
    return lemma


def tokens(word: pa.Array, lemma: pa.Array, tag: pa.Array, tagset: str, *, suffixed: bool = False) -> pa.Array:
    """Tokens as the contract has them. A word whose lemma the tagger didn't know stands for it."""
    coded = lemma.dictionary_encode()
    bare = [
        None if text in ("_", "<unknown>") else text if text.isalpha() else _bare(text, tagset, suffixed)
        for text in coded.dictionary.to_pylist()
    ]
    lemma = pc.coalesce(pa.array(bare, pa.string()).take(coded.indices), word)
    return pc.binary_join_element_wise(word, lemma, tag, "\t")


def from_triples(triples: Iterable[tuple[str, str, str]], tagset: str) -> pa.Array:
    """The same, for formats that are read token by token. Three empty strings make a hole."""
    columns = [pa.array(column, pa.string()) for column in zip(*triples, strict=True)] or [pa.array([], "string")] * 3
    word, lemma, tag = (pc.replace_substring_regex(pc.utf8_trim_whitespace(c), r"[\t\r\n]\s*", " ") for c in columns)
    return tokens(word, lemma, tag, tagset)
