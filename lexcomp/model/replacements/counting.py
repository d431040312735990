"""Counting what stands beside each word and phrase in a batch of documents.

Every count is a whole number and belongs to one document, so batches add up exactly, however they were divided.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from lexcomp.model.cooccurrence import runs


class Followers(NamedTuple):
    """A sparse table: terms by 2 * the term that follows, plus 1 if function words stand between them."""

    sizes: np.ndarray  # (terms,) how many cells each has
    columns: np.ndarray  # (cells,)
    counts: np.ndarray


class Stream(NamedTuple):
    """Running text, and what each of its distinct forms is."""

    forms: np.ndarray  # (tokens,) int32, into the arrays below
    bounds: np.ndarray  # (documents + 1,)
    word: np.ndarray  # (forms,) the word that it counts as
    content: np.ndarray  # masks
    opens_phrase: np.ndarray
    ends_sentence: np.ndarray

    @property
    def words(self) -> int:
        return int(self.word.max(initial=-1)) + 1

    def documents(self) -> np.ndarray:
        """Each token's document."""
        return np.repeat(np.arange(len(self.bounds) - 1, dtype=np.int32), np.diff(self.bounds))


def of_words(stream: Stream) -> Followers:
    words, document = stream.word.take(stream.forms), stream.documents()
    joined, marks = document[:-1] == document[1:], np.flatnonzero(_marks(stream))
    gaps = np.flatnonzero(np.diff(marks) > 1)
    left, right = marks.take(gaps), marks.take(gaps + 1)
    content = stream.content.take(stream.forms.take(left)) & stream.content.take(stream.forms.take(right))
    kept = content & (document.take(left) == document.take(right))
    left, right = left[kept], right[kept]
    beside = words[:-1][joined], 2 * words[1:][joined], document[1:][joined]
    apart = words.take(left), 2 * words.take(right) + 1, document.take(left)
    return _damped([beside, apart], stream.words, len(stream.bounds))


def of_phrases(stream: Stream, places: np.ndarray, numbers: np.ndarray, phrases: int) -> Followers:
    """From the tokens at which a phrase starts, and its number. As terms, phrases follow the words."""
    own, document = stream.words + numbers, np.searchsorted(stream.bounds, places, "right") - 1
    marks = np.concatenate([[-1], np.flatnonzero(_marks(stream)), [len(stream.forms)]])
    last, events = np.searchsorted(marks, places + 1), []  # a phrase ends with a content word, which is a mark
    opens = marks[last - 1] == places
    opens &= stream.content[stream.forms[places]]
    for others, far, possible in (
        (places + 2, 0, True),
        (marks[last + 1], 1, marks[last + 1] > places + 2),
        (places - 1, 0, True),
        (marks[last - 2], 1, opens & (marks[last - 2] < places - 1)),
    ):
        forms = stream.forms.take(others, mode="clip")
        inside = (stream.bounds[document] <= others) & (others < stream.bounds[document + 1])
        kept = np.flatnonzero(possible & inside & (stream.content[forms] if far else True))
        other, follows = stream.word[forms[kept]], others[kept] > places[kept]
        first, second = np.where(follows, own[kept], other), np.where(follows, other, own[kept])
        events.append((first, 2 * second + far, document[kept]))
    return _damped(events, stream.words + phrases, len(stream.bounds))


def _marks(stream: Stream) -> np.ndarray:
    """The tokens at which the look for the nearest content word ends."""
    return (stream.content | stream.ends_sentence).take(stream.forms)


def _damped(events: Sequence[Sequence[np.ndarray]], terms: int, documents: int) -> Followers:
    """From rows, columns and documents, given in pieces.

    A document's n uses of a term in one context count as 1 + log2(n), rounded down: one speech is no trend.
    """
    rows, *others = zip(*events, strict=True)
    column_bits, document_bits = (2 * terms).bit_length(), documents.bit_length()
    keys: Any = np.concatenate(rows, dtype=np.int64)
    for pieces, width in zip(others, (column_bits, document_bits), strict=True):
        keys <<= width
        keys |= np.concatenate(pieces)
    keys.sort()
    keys = keys[~_is_damped(keys)] >> document_bits
    firsts = runs(keys)
    keys, counts = keys.take(firsts), np.diff(firsts, append=len(keys))
    sizes = np.diff(np.searchsorted(keys, np.arange(terms + 1) << column_bits))
    return Followers(sizes.astype(np.int32), keys.astype(np.int32) & (1 << column_bits) - 1, counts.astype(np.int32))


def _is_damped(keys: np.ndarray) -> np.ndarray:
    """Of each run of equal keys, all but the 1st, the 2nd, the 4th, the 8th and so on."""
    found, later = np.zeros(len(keys), bool), np.flatnonzero(keys[2:] == keys[:-2]) + 2
    firsts = runs(later - np.arange(len(later)))
    rank = 3 + np.arange(len(later)) - np.repeat(firsts, np.diff(firsts, append=len(later)))
    found[later] = rank & rank - 1
    return found
