"""Counting each word and phrase in a batch of documents, and what stands beside it.

Every count belongs to one document, so batches add up exactly, however they were divided.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from lexcomp.model.compiled import compiled

_USE = np.dtype([("document", np.int32), ("near", np.uint16), ("far", np.uint16)])
_NONE = 0xFFFF  # a column that a use lacks


class Stream(NamedTuple):
    """Running text, and what each of its distinct forms is."""

    forms: np.ndarray  # (tokens,) into the masks
    bounds: np.ndarray  # (documents + 1,)
    content: np.ndarray
    ends_sentence: np.ndarray


class Followers(NamedTuple):
    """A sparse table. A column is 2 * the word that follows, plus 1 if function words stand between.

    The rows are the words, the phrases, and then the phrases again, with the words that stand before them.
    """

    sizes: np.ndarray  # (rows,) how many cells each has
    columns: np.ndarray  # (cells,)
    counts: Any = None  # (cells,), or none while a cell stands as often as it counts


class Index(NamedTuple):
    """Every use of every term, in the rows of `Followers`, and within a row by document."""

    starts: np.ndarray  # (rows + 1,)
    uses: np.ndarray  # each one's `document`, and the columns `near` and `far`

    @classmethod
    def of(cls, stream: Stream, word: np.ndarray, places: np.ndarray, phrases: np.ndarray, rows: int) -> "Index":
        """`word` is what each form counts as. Phrases start at the tokens `places`, and have the (2, n) rows given."""
        own = np.concatenate([word.take(stream.forms), *phrases], dtype=np.uint16, casting="unsafe")
        starts, ranks = _ranks(own, rows)
        uses = np.empty(len(own) + 2, _USE)  # two spare ones let a loop look ahead
        kinds = (2 * np.uint8(stream.content | stream.ends_sentence) + stream.content).take(stream.forms)
        _of_words(own, kinds, stream.bounds, ranks, uses)
        _of_phrases(own, kinds, stream.bounds, ranks, places, uses)
        return cls(starts, uses)

    def followers(self) -> Followers:
        """A document's n uses of a term in one context count as 1 + log2(n), rounded down: one speech is no trend."""
        columns = np.empty(2 * len(self.uses), np.uint16)
        ends = _columns(*self, columns)
        return Followers(np.diff(ends), columns[: ends[-1]])

    def damped(self, lengths: np.ndarray, rates: np.ndarray, sample: np.ndarray) -> tuple[np.ndarray, Sequence[Any]]:
        """Each term's uses, where a document's count for less past twice its fair share; and a CSR triple of them.

        The triple is by term. Its columns are the documents' numbers in `sample`, in which -1 leaves one out.
        """
        sums, ends, documents, values = _damped(self.starts, self.uses, lengths, rates, sample)
        return sums, (values[: ends[-1]].copy(), documents[: ends[-1]].copy(), ends)


@compiled
def _ranks(rows: Any, size: int) -> Any:
    """Where each row starts, and where each item stands, when they are sorted by row and otherwise keep their order."""
    at, ranks = np.zeros(size + 1, np.uint32), np.empty(len(rows), np.uint32)
    for row in rows:
        at[row + np.uint64(1)] += np.uint32(1)
    at[:] = starts = np.cumsum(at).astype(np.int64)
    for item, row in enumerate(rows):
        ranks[item] = at[row]
        at[row] += np.uint32(1)
    return starts, ranks


@compiled
def _of_words(words: Any, kinds: Any, bounds: Any, ranks: Any, uses: Any) -> None:
    """A kind is 1 for a content word, plus 2 if the look for the nearest one ends there. Masks replace branches."""
    for document in range(len(bounds) - 1):
        near = ahead = far = np.int64(_NONE)  # `ahead` is the next content word, as is `far` unless it is `near`
        for before in range(bounds[document + 1] - bounds[document]):
            token = np.uint64(bounds[document + 1] - 1 - before)
            content, stops, use = np.int64(kinds[token] & 1), np.int64(kinds[token] >> 1), uses[ranks[token]]
            use["document"], use["near"], use["far"] = document, near, far | content - 1
            near = 2 * np.int64(words[token])
            ahead = ahead & stops - 1 | (near + 1 | content - 1) & -stops
            far = ahead | -stops


@compiled
def _of_phrases(words: Any, kinds: Any, bounds: Any, ranks: Any, places: Any, uses: Any) -> None:
    """What follows a phrase is what follows its second word."""
    for number, place in enumerate(places):
        after, before = ranks[len(kinds) + number], ranks[len(kinds) + len(places) + number]
        uses[after] = uses[before] = uses[ranks[place + 1]]
        first, left = bounds[uses[before]["document"]], place - 1
        uses[before]["near"] = 2 * words[left] if left >= first else _NONE
        while left >= first and not kinds[left]:
            left -= 1
        reaches = left >= first and kinds[place] & 1 and uses[ranks[left]]["far"] != _NONE
        uses[before]["far"] = 2 * words[left] + 1 if reaches else _NONE


@compiled
def _columns(starts: Any, uses: Any, columns: Any) -> Any:
    ends, seen, end = np.zeros(len(starts), np.int64), np.zeros(_NONE + 1, np.int32), np.uint64(0)
    one, two = np.uint64(1), np.uint64(2)
    for row in range(len(starts) - 1):
        at, stop = np.uint64(starts[row]), np.uint64(starts[row + 1])
        while at < stop:
            first, document = at, uses[at]["document"]
            # Only a third use can count for less, and in posts there are few.
            if uses[at + two]["document"] != document:
                for column in (uses[at]["near"], uses[at]["far"]):
                    columns[end] = column
                    end += np.uint64(column != _NONE)
                at += one
                continue
            while at < stop and uses[at]["document"] == document:
                for column in (uses[at]["near"], uses[at]["far"]):
                    columns[end], seen[column] = column, seen[column] + 1
                    end += np.uint64((column != _NONE) & (seen[column] & seen[column] - 1 == 0))
                at += one
            for again in range(first, at):
                seen[uses[again]["near"]] = seen[uses[again]["far"]] = 0
        ends[row + 1] = end
    return ends


@compiled
def _damped(starts: Any, uses: Any, lengths: Any, rates: Any, sample: Any) -> Any:
    documents, values = np.empty(len(uses), np.int32), np.empty(len(uses), np.float32)
    sums, ends, end, one = np.zeros(len(rates)), np.zeros(len(rates) + 1, np.int32), np.uint64(0), np.uint64(1)
    for term in range(len(rates)):
        at, stop, lost = np.uint64(starts[term]), np.uint64(starts[term + 1]), np.float64(0)
        while at < stop:
            first, document, value = at, np.uint32(uses[at]["document"]), np.float32(1)
            at += one
            if uses[at]["document"] == document:  # a single use is never damped
                while at < stop and uses[at]["document"] == document:
                    at += one
                value, fair = np.float32(at - first), 1 + 2 * lengths[document] * rates[term]
                if value > fair:
                    value = np.float32(fair + fair * np.log(value / fair))  # so that sums are exact
                    lost += np.float64(at - first) - value
            documents[end], values[end] = sample[document], value
            end += np.uint64(sample[document] >= 0)
        sums[term], ends[term + 1] = starts[term + 1] - starts[term] - lost, end
    return sums, ends, documents, values
