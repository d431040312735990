"""What is done to stored lemmas before they are counted: merging words, then joining two-word units."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lexcomp.errors import InputError
from lexcomp.text.lemmas import ADJACENT, CAPITAL, Lemmas, index_in

WordPairs = tuple[tuple[str, str], ...]


@dataclass(frozen=True)
class Recipe:
    merge: WordPairs = ()  # sorted, with chains followed to their end
    phrases: WordPairs = ()  # sorted

    def apply(self, lemmas: Lemmas, *, ordered: bool = True) -> Lemmas:
        """The words as they are counted, in code point order if they must be."""
        if not (ordered or self.merge or self.phrases):
            return lemmas
        if self.phrases:
            lemmas = _join(lemmas.renamed(self.merged(lemmas.words)), self.phrases)
        return lemmas.renamed(self.merged(lemmas.words))

    @cached_property
    def merged_into(self) -> dict[str, list[str]]:
        """For each word that others are counted as, those others."""
        found = defaultdict(list)
        for old, new in self.merge:
            found[new].append(old)
        return dict(found)

    @cached_property
    def units(self) -> dict[str, list[tuple[str, str]]]:
        """For each joined word, the pairs that make it."""
        found = defaultdict(list)
        for pair in self.phrases:
            found["".join(pair)].append(pair)
        return dict(found)

    def merged(self, words: pa.Array) -> pa.Array:
        if not self.merge:
            return words
        old, new = (pa.array(side) for side in zip(*self.merge, strict=True))
        return pc.coalesce(new.take(pc.index_in(words, old)), words)


def resolve_merges(pairs: WordPairs) -> WordPairs:
    """Each word with the word that it is finally counted as."""
    table: dict[str, str] = {}
    for old, new in pairs:
        if old != new and table.setdefault(old, new) != new:
            raise InputError(f"words.merge sends {old} to both {table[old]} and {new}. Keep one of them.")
    for old in table:
        seen = {old}
        while table[old] in table:
            if table[old] in seen:
                raise InputError(f"words.merge goes in a circle through {old}. Remove one of its lines.")
            seen.add(table[old])
            table[old] = table[table[old]]
    return tuple(sorted(table.items()))


def _join(lemmas: Lemmas, phrases: WordPairs) -> Lemmas:
    """Join listed pairs that are adjacent in the running text, left to right."""
    left, right = (index_in(pa.array(side), lemmas.words).astype(np.int64) for side in zip(*phrases, strict=True))
    present, size = np.flatnonzero((left >= 0) & (right >= 0)), len(lemmas.words)
    if not len(present):
        return lemmas
    present = present[np.argsort(left[present] * size + right[present])]
    listed = left[present] * size + right[present]
    opens = np.zeros(size, bool)
    opens[left[present]] = True
    at = np.flatnonzero(opens.take(lemmas.ids[:-1]) & (lemmas.flags[1:] & ADJACENT > 0))
    keys = lemmas.ids[at].astype(np.int64) * size + lemmas.ids[at + 1]
    phrase = np.searchsorted(listed, keys) % len(listed)
    at, phrase = at[listed[phrase] == keys], phrase[listed[phrase] == keys]
    # In a run of overlapping matches, the first, third and so on win.
    run_start = np.maximum.accumulate(np.where(np.diff(at, prepend=-2) > 1, at, 0))
    at, phrase = at[(at - run_start) % 2 == 0], phrase[(at - run_start) % 2 == 0]

    ids, flags = lemmas.ids.copy(), lemmas.flags.copy()
    ids[at] = size + phrase
    flags[at] &= flags[at + 1] | ~np.uint8(CAPITAL)
    return Lemmas(
        pa.concat_arrays([lemmas.words, pa.array(["".join(phrases[index]) for index in present])]),
        np.delete(ids, at + 1),
        lemmas.bounds - np.searchsorted(at + 1, lemmas.bounds),
        np.delete(flags, at + 1),
        None if lemmas.places is None else np.delete(lemmas.places, at + 1),
    )
