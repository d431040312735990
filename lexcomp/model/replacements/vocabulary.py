"""The terms that are searched: words and two-word phrases with enough uses, from the forms of every batch."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from lexcomp.model.replacements.batches import Batches, Bigrams, each

RARE = 0  # the term that stands for every word under the floor
TALLIES = (
    "count",
    "running",  # uses as a word, not as punctuation
    "searched",  # as a word that could replace another: no number, link or scrap
    "content",
    "numeral",
    "tagged_name",
    "lower",  # in lower case
    "capital",  # with a capital in mid-sentence
    "upper",  # all in capitals
    "as_noun",  # after an article or number, or inflected, where capitals don't tell a name
    "bracketed",  # alone between brackets, as a transcript's remarks are
)

_MOST_WORDS, _MOST_PHRASES = 24_000, 6_000  # together, they must fit in 15 bits
_LEAST_USES = 20
_HELD = 1_000_000  # forms, before they are added up
_REMEMBERED = 512  # batches whose forms needn't be looked up again
_USES_A_COUNTER = 16
_BOUND = 0.05  # a phrase holds this share of the uses of its rarer word,
_LIFT = 8  # and is this many times as common as chance would make it


@dataclass(frozen=True)
class Vocabulary:
    terms: pd.DataFrame  # words, then phrases: name, lemma, TALLIES, and for a phrase its words `first` and `second`
    words: int
    floor: int
    spellings: pa.Table  # each `spelling` that counts as a word, with that `word`
    words_of: Callable[[int], np.ndarray]  # from a batch's number, the word of each of its forms

    @classmethod
    def of(cls, batches: Batches, settled: int, ignored: Sequence[str] = ()) -> Vocabulary:
        """From the first `settled` batches."""
        held: list[pa.Table] = []
        for forms in each(lambda number: batches.forms(number, "spelling", "lemma", *TALLIES), settled):
            held.append(forms)
            if sum(map(len, held[1:])) > max(_HELD, len(held[0])):
                held = [_by_spelling(held)]
        words = cls.over(batches, *_words(_by_spelling(held), ignored))
        return replace(words, terms=pd.concat([words.terms, _phrases(words, batches, settled)], ignore_index=True))

    @classmethod
    def over(cls, batches: Batches, terms: pd.DataFrame, floor: int, spellings: pa.Table) -> Vocabulary:
        """From terms that are already chosen."""

        @lru_cache(_REMEMBERED)
        def words_of(number: int) -> np.ndarray:
            places = pc.index_in(batches.forms(number, "spelling")["spelling"], spellings["spelling"])
            return spellings["word"].take(places).fill_null(RARE).to_numpy().astype(np.uint16)

        return cls(terms, int((terms["first"] < 0).sum()), floor, spellings, words_of)

    def phrases_in(self, pairs: Bigrams, word: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The tokens at which a phrase starts, and its number among the phrases."""
        (known, marked), keys = self._phrase_keys, _keys(pairs, word, self.words)
        likely = np.flatnonzero(marked.take(keys % len(marked)))
        found = pc.index_in(keys.take(likely), known)
        return pairs.places[likely[found.is_valid().to_numpy(False)]], found.drop_null().to_numpy()

    @property
    def searched(self) -> np.ndarray:
        """A mask of the terms that could replace another."""
        return (self.terms.searched > self.terms["count"] / 2).to_numpy()

    @property
    def parts(self) -> np.ndarray:
        """(terms, 2): a phrase's words, or a word twice."""
        parts = self.terms[["first", "second"]].to_numpy()
        return np.ascontiguousarray(np.where(parts < 0, np.arange(len(parts))[:, None], parts))

    @cached_property
    def _phrase_keys(self) -> tuple[pa.Array, np.ndarray]:
        keys, marked = self.parts[self.words :] @ [self.words, 1], np.zeros(40 * _MOST_PHRASES + 1, bool)
        marked[keys % len(marked)] = True
        return pa.array(keys, pa.uint32()), marked


def _keys(pairs: Bigrams, word: np.ndarray, words: int) -> np.ndarray:
    """A number for each pair's two words."""
    return word.take(pairs.first) * np.uint32(words) + word.take(pairs.second)


def _by_spelling(tables: list[pa.Table]) -> pa.Table:
    groups = pa.concat_tables(tables, promote_options="permissive").group_by("spelling", use_threads=False)
    sums = groups.aggregate([("lemma", "min"), *((name, "sum") for name in TALLIES)])
    return sums.rename_columns([name.removesuffix("_min").removesuffix("_sum") for name in sums.column_names])


def _words(table: pa.Table, ignored: Sequence[str]) -> tuple[pd.DataFrame, int, pa.Table]:
    """The terms, the floor and the spellings.

    The floor grows with the root of the corpus's size, and further if too many words reach it.
    """
    words = table.sort_by("spelling").to_pandas().rename(columns={"spelling": "name"})
    floor = max(_LEAST_USES, round(np.sqrt(words.running.sum()) / 100))
    if len(words) > _MOST_WORDS:
        floor = max(floor, int(np.sort(words["count"])[-_MOST_WORDS - 1]) + 1)
    # A spelling that is too rare to stand alone, such as an odd hyphen, counts as its lemma's commonest.
    commonest = words.groupby("lemma", sort=False)["count"].transform("idxmax")
    head = np.where(words["count"] >= floor, words.index, commonest)
    words[[*TALLIES]] = np.column_stack([np.bincount(head, words[name], len(words)) for name in TALLIES])
    kept = (words["count"] >= floor) & ~words.lemma.isin(ignored) & ~words["name"].isin(ignored)
    word = np.where(kept, np.cumsum(kept), RARE)[head]
    spellings = pa.table({"spelling": pa.array(words["name"], pa.string()), "word": word}).filter(word != RARE)
    rare = (
        {"name": "…", "lemma": "…"} | dict.fromkeys(TALLIES, 0.0) | dict(words.loc[~kept, ["count", "running"]].sum())
    )
    terms = pd.concat([pd.DataFrame([rare]), words[kept]], ignore_index=True).assign(first=-1, second=-1)
    return terms, floor, spellings


def _phrases(words: Vocabulary, batches: Batches, settled: int) -> pd.DataFrame:
    """The phrases, each named by its commonest form."""
    counts, lemmas = words.terms["count"].to_numpy(), words.terms.lemma.to_numpy()

    def qualify(keys: np.ndarray, uses: np.ndarray) -> np.ndarray:
        places = np.flatnonzero(uses >= words.floor)
        first, second = np.divmod(keys[places], words.words)
        bound = uses[places] >= _BOUND * np.minimum(counts[first], counts[second])
        lifted = uses[places] * counts.sum() >= _LIFT * counts[first] * counts[second]
        return places[bound & lifted & (first != RARE) & (second != RARE)]

    # Pairs of words are too many to count one by one. Those that share a counter can only seem commoner than they are.
    counters = np.zeros(min(int(counts.sum() / _USES_A_COUNTER), words.words**2) | 1, np.int32)

    def slots(number: int) -> np.ndarray:
        return _keys(batches.pairs(number), words.words_of(number), words.words) % len(counters)

    def named(number: int) -> pa.Table:
        pairs, word, names = batches.pairs(number), words.words_of(number), batches.forms(number, "key")["key"]
        keys = _keys(pairs, word, words.words)
        kept = qualify(keys, counters.take(keys % len(counters)))
        both, uses = np.unique(pairs.first[kept] * np.int64(len(word)) + pairs.second[kept], return_counts=True)
        first, second = np.divmod(both, len(word))
        name = pc.binary_join_element_wise(names.take(first), names.take(second), " ")
        return pa.table({"key": word[first] * np.int64(words.words) + word[second], "name": name, "uses": uses})

    for own in each(slots, settled):
        np.add.at(counters, own, np.int32(1))
    found = each(named, settled)
    forms = pa.concat_tables(found).group_by(["key", "name"], use_threads=False).aggregate([("uses", "sum")])
    forms = forms.sort_by([("uses_sum", "descending"), ("name", "ascending")]).to_pandas()
    phrases = forms.groupby("key").agg(name=("name", "first"), count=("uses_sum", "sum"))
    phrases = phrases.iloc[qualify(phrases.index.to_numpy(), phrases["count"].to_numpy())]
    phrases = phrases.sort_values("count", ascending=False, kind="stable")[:_MOST_PHRASES]
    first, second = np.divmod(phrases.index.to_numpy(), words.words)
    tallies = dict.fromkeys(TALLIES, 0.0) | dict.fromkeys(
        ("count", "searched", "content"), phrases["count"].astype(float)
    )
    return phrases.assign(**tallies, lemma=lemmas[first] + " " + lemmas[second], first=first, second=second)
