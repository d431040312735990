"""A batch of documents as every token in order, and the paper's stream of content lemmas that follows from it."""

from __future__ import annotations

from dataclasses import dataclass, field
from enum import IntEnum
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lexcomp.text.lemmas import ADJACENT, AFTER_HOLE, CAPITAL, MID_SENTENCE, Lemmas, inverse, only, pack, unpack


class Kind(IntEnum):
    """Those up to NUMBER are running words."""

    CONTENT = 0  # in the paper's stream; a name too, unless a tagger has marked it
    FUNCTION = 1
    NAME = 2
    OTHER = 3  # too short, or with digits
    NUMBER = 4
    PUNCTUATION = 5
    LINK = 6
    MENTION = 7
    HOLE = 8


TYPES = pa.schema(
    [
        ("key", pa.string()),  # the form, folded
        ("form", pa.string()),  # as written
        ("lemma", pa.string()),
        ("kind", pa.uint8()),
        ("spaced", pa.bool_()),  # whether whitespace stands before it
        ("tag", pa.string()),  # this and the next as a tagger gave them, or empty
        ("tagger_lemma", pa.string()),
    ]
)

EDGE = r'^[.!?:…"“‘«»„¿¡•*>|]'  # a capital after one of these says nothing about the word
_BRACKET = r"^[()\[\]”’']$"
ABBREVIATION = r"^(\pL|\p{Lu}[b-df-hj-np-tv-xz]{1,3}|Prof|Gen|Rev|Hon|Sen|Rep|Gov|Col|Capt|Mme|Mlle|Sra|vs)$"
_MOST_BRACKETS = 3


def token_type(key: str, form: str, lemma: str, kind: Kind, spaced: bool, tag: str = "", tagger_lemma: str = "") -> str:
    """A row of TYPES as one string, so that Arrow can keep a dictionary of them as documents are regrouped."""
    return f"{key}\t{form}\t{lemma}\t{kind:d}\t{'true' if spaced else 'false'}\t{tag}\t{tagger_lemma}"


def type_rows(packed: pa.Array) -> pa.Table:
    """TYPES, from what `token_type` makes."""
    fields = pc.split_pattern(packed, "\t")
    return pa.table([pc.list_element(fields, place) for place in range(len(TYPES))], TYPES.names).cast(TYPES)


@dataclass(frozen=True)
class Tokens:
    types: pa.Table  # TYPES, a row for each distinct token
    ids: np.ndarray  # (tokens,) uint16 or int32, into `types`
    bounds: np.ndarray  # (documents + 1,) int64
    matches: dict[str, np.ndarray] = field(default_factory=dict)  # what `matching` has found, for the first types

    @classmethod
    def of(cls, lists: pa.Array | pa.ChunkedArray) -> Tokens:
        """From lists of what `token_type` makes."""
        packed, ids, bounds = unpack(lists)
        return cls(type_rows(packed), ids, bounds)

    def lists(self) -> pa.Array:
        fields = (self.types[name].combine_chunks().cast(pa.string()) for name in TYPES.names)
        return pack(pc.binary_join_element_wise(*fields, "\t"), self.ids, self.bounds)

    @cached_property
    def kinds(self) -> np.ndarray:
        """Each type's kind."""
        return self.types["kind"].to_numpy()

    def counts(self) -> np.ndarray:
        """How often each type occurs."""
        return np.bincount(self.ids, minlength=len(self.types))

    def sorted(self) -> Tokens:
        """The same tokens, with the types in one order whatever order the documents came in."""
        order = pc.sort_indices(self.types, [(name, "ascending") for name in TYPES.names]).to_numpy()
        return Tokens(self.types.take(order), inverse(order).take(self.ids), self.bounds)

    def filter(self, kept: np.ndarray) -> Tokens:
        """Some of the documents, with the same types."""
        return self if kept.all() else Tokens(self.types, *only(self.ids, self.bounds, kept))

    def words(self) -> np.ndarray:
        """Each document's running words."""
        others = np.flatnonzero((self.kinds > Kind.NUMBER).take(self.ids))
        return np.diff(self.bounds - np.searchsorted(others, self.bounds))

    def text(self, start: int, stop: int) -> str:
        """Some tokens as they were written, with one space for any whitespace."""
        return "".join(self._written.take(self.ids[start:stop]).to_pylist()).lstrip()

    @cached_property
    def _written(self) -> pa.Array:
        spaces = pc.if_else(self.types["spaced"], " ", "")
        return pc.binary_join_element_wise(spaces, self.types["form"], "").combine_chunks()

    def lemmas(self, capitals: bool) -> Lemmas:
        """The content lemmas. Without `capitals`, no flags are set that would let case decide what is a name."""
        content = self.kinds == Kind.CONTENT
        places = np.flatnonzero(content.take(self.ids))
        own, before = self.ids.take(places), self.ids.take(places - 1)
        starts = np.searchsorted(places, self.bounds)
        flags = (content * np.uint8(ADJACENT)).take(before)
        if capitals:
            flags |= (self.matching(r"^\p{Lu}") * np.uint8(CAPITAL)).take(own)
            flags |= self._in_mid_sentence(places, before) * np.uint8(MID_SENTENCE)
        opens = starts[starts < len(places)]
        flags[opens[places[opens] == self.bounds[: len(opens)]]] &= CAPITAL
        if (holes := self.kinds == Kind.HOLE).any():
            after = np.searchsorted(places, np.flatnonzero(holes.take(self.ids)))
            flags[after[after < len(flags)]] |= AFTER_HOLE
        words = self.types["lemma"].combine_chunks().dictionary_encode()
        return Lemmas(words.dictionary, words.indices.to_numpy().take(own), starts, flags, places)

    def _in_mid_sentence(self, places: np.ndarray, before: np.ndarray) -> np.ndarray:
        """Whether each of some tokens has no sentence's edge before it. Brackets, and the dot of Mr., aren't one."""
        edge, bracket = self.matching(EDGE), self.matching(_BRACKET) | (self.kinds > Kind.PUNCTUATION)
        found = np.ones(len(places), bool)
        unsure = np.flatnonzero((edge | bracket).take(before))
        at = places[unsure] - 1
        first = self.bounds[np.searchsorted(self.bounds, places[unsure], "right") - 1]
        for _ in range(_MOST_BRACKETS):
            at -= bracket.take(self.ids.take(at, mode="clip"))
        last, previous = self.ids.take(at, mode="clip"), self.ids.take(at - 1, mode="clip")
        abbreviated = self.matching(r"^\.$").take(last) & self.matching(ABBREVIATION).take(previous) & (at > first)
        found[unsure] = (at >= first) & (abbreviated | ~edge.take(last))
        return found

    def matching(self, pattern: str) -> np.ndarray:
        """Which types' forms match."""
        found = self.matches.get(pattern, np.zeros(0, bool))
        if len(found) < len(self.types):
            later = pc.match_substring_regex(self.types["form"].slice(len(found)), pattern).to_numpy()
            self.matches[pattern] = found = np.concatenate([found, later])
        return found[: len(self.types)]
