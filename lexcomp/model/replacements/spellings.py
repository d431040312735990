"""Which terms are spellings of one word. They are listed apart, and pooled before words are compared."""

import re
import unicodedata
from collections import Counter

import numpy as np
import pandas as pd
import scipy.sparse as sp
from rapidfuzz.distance import OSA, Postfix, Prefix
from scipy.sparse.csgraph import connected_components

from lexcomp.model.replacements.tables import LEFT, Contexts, Uses
from lexcomp.model.replacements.vocabulary import Vocabulary

_CLOSEST, _CLOSE = 2, 12  # the product of two terms' places among each other's neighbours
_SHORTEST, _LONG = 5, 7  # letters
_TELLING = 10  # documents that should hold both, for their absence to mean something
_AVOIDED = 0.4
_RECURRING = 3
# What the Latin alphabet writes in several ways.
_SOUNDS = [(r"ph|v", "f"), (r"ct(?=i)|ks|cs", "x"), (r"z|c(?=[eiy])|t(?=io)", "s"), (r"[cq]", "k"), ("dt", "t")]
_SOUNDS += [(r"[aeiouyjh]", ""), (r"(.)\1", r"\1")]


def heads(vocabulary: Vocabulary, neighbours: pd.DataFrame, contexts: Contexts, uses: Uses) -> np.ndarray:
    """For each term, the commonest spelling of it."""
    terms, words = vocabulary.terms, vocabulary.words
    plain = terms["name"].str.casefold().str.replace(r"(?<=\w)[-' ](?=\w)", "", regex=True)
    names = np.concatenate([plain, terms.lemma.str.replace(" ", "")])
    term = pd.Series(np.tile(terms.index, 2))
    close = neighbours[(neighbours.new < neighbours.old) & (neighbours.old < words)]
    close = close[close.places <= _CLOSE]
    close = close.assign(one=plain.to_numpy()[close.new], other=plain.to_numpy()[close.old])
    close = close[(terms.numeral.to_numpy()[close[["new", "old"]]] == 0).all(axis=1)]
    links = [
        np.column_stack([term, term.groupby(names).transform("first")]),
        _alike(close, terms["name"].str.contains("-").to_numpy(), uses),
        _written_apart(close, vocabulary, contexts),
    ]
    found, phrases = _commonest(links, terms["count"]), terms[words:]
    # Phrases follow their words: neighbouring countries, neighboring countries.
    same = pd.Series(phrases.index).groupby([found[phrases["first"]], found[phrases.second]]).transform("first")
    return _commonest([*links, np.column_stack([phrases.index, same])], terms["count"])


def pairs_of(heads: np.ndarray, words: int) -> pd.DataFrame:
    """Spellings of one word, each pair both ways round. Two phrases add nothing to the pair of their words."""
    terms = pd.DataFrame({"head": heads, "term": np.arange(len(heads))})
    terms = terms[terms.duplicated("head", keep=False)]
    pairs = terms.rename(columns={"term": "new"}).merge(terms.rename(columns={"term": "old"}))[["new", "old"]]
    return pairs[(pairs.new != pairs.old) & (pairs.min(axis=1) < words)]


def _alike(pairs: pd.DataFrame, hyphened: np.ndarray, uses: Uses) -> np.ndarray:
    """Close neighbours that differ little, in the way that spellings do and "dramatic" and "drastic" don't."""
    pairs = pairs[np.array([OSA.distance(*two) <= 3 for two in zip(pairs.one, pairs.other, strict=True)], bool)]
    edits = [_edit(*two) for two in zip(pairs.one, pairs.other, strict=True)]
    recurring = Counter(edit for edit, places in zip(edits, pairs.places, strict=True) if places == 1)
    kept = []
    for pair, edit, (both, expected) in zip(pairs.to_dict("records"), edits, _overlap(pairs, uses), strict=True):
        one, other, closest = pair["one"], pair["other"], pair["places"] <= _CLOSEST
        short, long = sorted(edit.split("/")[:2], key=len)
        length, inside = min(len(one), len(other)), edit.endswith("inside")
        signs = [
            _bare(one) == _bare(other),
            closest
            and hyphened[pair["new"]] != hyphened[pair["old"]]
            and not short
            and len(long) <= 2
            and edit.endswith("end"),
        ]
        # Two words that are drawn to the same documents are related, but not the same.
        if length >= _SHORTEST and both <= expected + 2 * np.sqrt(expected) + 1:
            signs += [
                (inside or long == short[::-1] or (len(long) == 1 == len(short) and edit.endswith("start")))
                and (closest or length >= _LONG)
                and _sound(one) == _sound(other),
                closest and inside and len(long) == 1 and not long.isascii() and recurring[edit] >= _RECURRING,
                # A writer keeps to one spelling.
                closest and not edit.endswith("start") and expected >= _TELLING and both <= _AVOIDED * expected,
            ]
        kept.append(any(signs))
    return pairs[["new", "old"]].to_numpy()[np.array(kept, bool)]


def _edit(one: str, other: str) -> str:
    """The letters in which two words differ, and where: such as `ct/x/inside`."""
    start = Prefix.similarity(one, other)
    end = Postfix.similarity(one[start:], other[start:])
    pieces = sorted(word[start : len(word) - end].replace("/", "") for word in (one, other))
    return "/".join([*pieces, "start" if not start else "inside" if end else "end"])


def _bare(word: str) -> str:
    """Without accents. Vowel signs, as in Devanagari, are no accents."""
    return re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", word))


def _sound(word: str) -> str:
    word = _bare(word)
    opening = word[0] if word[0] in "aeou" else ""  # affect, effect
    for letters, sound in _SOUNDS:
        word = re.sub(letters, sound, word)
    return opening + word


def _overlap(pairs: pd.DataFrame, uses: Uses) -> list[tuple[int, float]]:
    """How many documents hold both terms, and how many would if the documents of a time took them independently."""
    blocks, found = uses.timeline.blocks[uses.dates], []
    sizes = np.bincount(blocks).clip(1)
    for new, old in zip(pairs.new, pairs.old, strict=True):
        one, other = uses.holders(new)[0], uses.holders(old)[0]
        shares = np.bincount(blocks[one], minlength=len(sizes)) / sizes
        found.append((len(np.intersect1d(one, other, assume_unique=True)), shares[blocks[other]].sum()))
    return found


def _written_apart(pairs: pd.DataFrame, vocabulary: Vocabulary, contexts: Contexts) -> np.ndarray:
    """Such as "percent" and a "cent" that mostly follows "per". No phrase opens with a function word."""
    names, found = vocabulary.terms["name"][: vocabulary.words].tolist(), []
    known = {name: term for term, name in enumerate(names)}
    for pair in pairs.to_dict("records"):
        (short, part), (long, whole) = sorted(
            [(pair["one"], pair["new"]), (pair["other"], pair["old"])], key=lambda x: len(x[0])
        )
        if "-" not in names[whole] and long.endswith(short) and (opening := known.get(long.removesuffix(short))):
            cells = contexts.sums(np.array([part]), np.array([[0, len(contexts.starts), 0, 0]]))
            if (
                cells.uses[cells.contexts == 4 * opening + LEFT].sum()
                > cells.uses[cells.contexts & 3 == LEFT].sum() / 2
            ):
                found.append((part, whole))
    return np.array(found, int).reshape(-1, 2)


def _commonest(links: list[np.ndarray], counts: pd.Series) -> np.ndarray:
    """The commonest of the terms that each is linked to."""
    ends = np.concatenate(links).astype(int).T
    graph = sp.coo_array((np.ones(ends.shape[1]), ends), shape=(len(counts), len(counts)))
    return counts.groupby(connected_components(graph, directed=False)[1]).transform("idxmax").to_numpy()
