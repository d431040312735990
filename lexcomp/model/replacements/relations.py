"""What kind of pair each is, and what speaks against taking it for a change in the language."""

from collections.abc import Collection
from itertools import product

import numpy as np
import pandas as pd
import scipy.sparse as sp

from lexcomp.model.replacements.tables import Uses
from lexcomp.model.replacements.vocabulary import Vocabulary

_CAPITALS = 0.7  # of a name's uses in mid-sentence
_LOWER = 0.03  # of its uses at most, in a word that is nothing but a name
_AS_NOUN = 0.15  # of a noun's uses at least, where nouns have capitals too
_FADED = 0.15  # of its peak
_TOPICAL = 1.15  # uses for each damped use: a topic's words come many to a document
_LONGEST = 4  # words in a chain that is no series
_PROLIFIC = 0.25  # of a term's uses, below which one author can't explain its change
_NARROW = 3  # contexts


def kinds(vocabulary: Vocabulary, known_names: Collection[str]) -> pd.DataFrame:
    """For each term, whether it is `searched`, a `name`, a `numeral`, `grammatical` or a transcriber's `remark`."""
    terms = vocabulary.terms

    def most(tally: str) -> pd.Series:
        return terms[tally] > terms["count"] / 2

    capitalised = (terms.capital > _CAPITALS * (terms.capital + terms.lower)) | (most("upper") & (terms.lower == 0))
    if terms.as_noun.any():
        capitalised &= (terms.as_noun < _AS_NOUN * terms["count"]) | most("upper")
    name = (capitalised & most("content")) | most("tagged_name") | terms.lemma.isin(known_names)
    only_name = name & ((terms.lower < _LOWER * terms["count"]) | most("tagged_name"))
    found = pd.DataFrame(
        {"name": name, "only_name": only_name, "numeral": most("numeral"), "remark": most("bracketed")}
    )
    phrases = terms[vocabulary.words :]
    first, second = (found.iloc[phrases[word]].set_axis(phrases.index) for word in ("first", "second"))
    found.loc[phrases.index] = first | second
    found[["first", "second"]] = vocabulary.parts
    return found.assign(
        searched=vocabulary.searched, grammatical=~most("content"), phrase=terms.index >= vocabulary.words
    )


def relation(pairs: pd.DataFrame, kinds: pd.DataFrame, uses: Uses) -> np.ndarray:
    """`word`, `name` or `series`, from the two terms alone.

    A series is two numerals, or two topics that have both come and gone.
    """
    new, old = (kinds.iloc[pairs[side]].set_axis(pairs.index) for side in ("new", "old"))
    numerals = (new.numeral & old.numeral) | (new.numeral & ~new.phrase) | (old.numeral & ~old.phrase)
    counts, sizes = uses.by_block
    rates, span = counts / sizes.clip(1), max(len(sizes) // 8, 1)
    smooth = np.lib.stride_tricks.sliding_window_view(rates, span, axis=1).mean(axis=2)
    passing = (smooth[:, -1] < _FADED * smooth.max(axis=1)) & (uses.raw.sum(axis=1) > _TOPICAL * counts.sum(axis=1))
    series = numerals | (passing[pairs.new] & passing[pairs.old])
    # Beside a common word, one that is often in lower case too is a word: black and Negro.
    names = (new["name"] & old["name"]) | new.only_name | old.only_name
    return np.select([series, names], ["series", "name"], "word")


def repeats(pairs: pd.DataFrame, kinds: pd.DataFrame) -> np.ndarray:
    """Of pairs, best first, those that only repeat a better pair of words inside phrases: kurt waldheim, annan."""
    parts, seen, found = kinds[["first", "second"]].to_numpy().tolist(), set[tuple[int, int]](), []
    for new, old in pairs[["new", "old"]].to_numpy().tolist():
        found.append(not seen.isdisjoint(product(parts[new], parts[old])))
        seen.add((new, old))
    return np.array(found, bool)


def successions(pairs: pd.DataFrame) -> tuple[np.ndarray, list[list[int]]]:
    """For dated pairs, best first: the relation, and the chain of three terms or more that each is a link of.

    Names that follow each other in a chain, such as the holders of an office, are a series.
    """
    chains: list[list[int]] = [[] for _ in range(len(pairs))]
    series = np.zeros(len(pairs), bool)
    for names in (False, True):
        # Strong pairs only, or any two frequent words would be linked. An office's holders are seldom strong.
        own = (pairs.relation != "word") if names else (pairs.relation == "word") & (pairs.strength == "strong")
        links = pairs[own & (pairs.relation != "spelling") & pairs.date.notna()]
        for number, chain in zip(links.index, _chains(links), strict=True):
            if len(chain) > 2:
                chains[number], series[number] = chain, names or len(chain) > _LONGEST
    return np.where(series, "series", pairs.relation), chains


def _chains(pairs: pd.DataFrame) -> list[list[int]]:
    links = list(zip(pairs.new.tolist(), pairs.old.tolist(), pairs.date.tolist(), strict=True))
    after = {old: (new, date) for new, old, date in reversed(links)}  # each term's best successor
    before = {new: (old, date) for new, old, date in reversed(links)}
    found = []
    for new, old, date in links:
        chain = [old, new]
        for steps, sign in ((after, 1), (before, -1)):
            last = date
            while (step := steps.get(chain[-1])) and sign * (step[1] - last) > 0 and step[0] not in chain:
                chain.append(step[0])
                last = step[1]
            chain.reverse()
        found.append(chain)
    return found


def flags(pairs: pd.DataFrame, kinds: pd.DataFrame, uses: Uses) -> list[str]:
    remark = kinds.remark.to_numpy()
    found = {
        "one_author": _one_author(pairs, uses),
        "format": remark[pairs.new] | remark[pairs.old],
        "one_context": pairs.breadth < _NARROW,
    }
    return [
        " ".join(name for name, on in zip(found, row, strict=True) if on) for row in zip(*found.values(), strict=True)
    ]


def _one_author(pairs: pd.DataFrame, uses: Uses) -> np.ndarray:
    """Whether half of a term's change goes with the author who uses it most. A document without one is its own."""
    keys = np.where(uses.authors == 0, np.argsort(uses.order), uses.authors)
    authors = np.empty(len(keys), int)
    authors[uses.order], distinct = pd.factorize(keys[uses.order])  # numbered by no pseudonym
    found = np.zeros(len(pairs), bool)
    if len(distinct) < 2:
        return found
    blocks = uses.timeline.blocks[uses.dates]
    words = sp.csr_array((uses.lengths, (authors, blocks)), shape=(len(distinct), uses.timeline.size))
    everyone = words.sum(axis=0)
    for number, (new, old, window) in enumerate(pairs[["new", "old", "window"]].to_numpy()):
        spans = [slice(*span) for span in uses.timeline.windows[window].reshape(2, 2)]
        for term, (low, high) in ((new, spans), (old, spans[::-1])):
            documents, counts = uses.holders(term)
            who, when = authors[documents], blocks[documents]
            by_author = np.bincount(who, counts * ((when >= high.start) & (when < high.stop)), 1)
            if by_author.max() > _PROLIFIC * by_author.sum():
                top = by_author.argmax()
                sides = ((counts, everyone), (counts * (who != top), everyone - words[[top]].toarray()[0]))
                rates = [
                    [np.bincount(when, n, len(size))[span].sum() / max(size[span].sum(), 1) for span in (low, high)]
                    for n, size in sides
                ]
                whole, others = np.diff(rates).ravel()
                found[number] |= others < whole / 2
    return found
