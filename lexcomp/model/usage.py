"""How targets are used in the running text: their wide contexts, and who uses them. It adds up over parts."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import scipy.sparse as sp

from lexcomp.model.cooccurrence import contexts, masses, padded
from lexcomp.model.frequencies import Spans


class Question(NamedTuple):
    """What one onset needs from the text."""

    spans: Spans
    targets: np.ndarray  # word ids, rising
    vocabulary: np.ndarray  # ids of the words that reach the floor in both spans together
    placebos: np.ndarray = np.zeros((0, 0), int)  # (targets, a few) word ids

    @property
    def words(self) -> np.ndarray:
        """The targets and the placebos, rising."""
        return np.union1d(self.targets, self.placebos)


class Passage(NamedTuple):
    """Some documents of one unit."""

    unit: int
    ids: np.ndarray  # (tokens,) word ids; any other word is `size`
    size: int
    starts: np.ndarray  # where windows break: at documents and holes
    bounds: np.ndarray  # (documents + 1,) where each document starts
    authors: np.ndarray  # (documents,) pseudonyms; 0 if unknown


@dataclass(frozen=True)
class Usage:
    """The answer to a Question; arrays have a row for each target."""

    mass: float  # N
    contexts: sp.csr_array  # (the question's words, all words): rows of C over both spans
    documents: np.ndarray  # documents of t2 with the target
    top_document: np.ndarray  # its most uses in one of them
    authors: np.ndarray  # (3, n): target's row, author, uses in t2

    @staticmethod
    def total(usages: list[Usage]) -> Usage:
        return Usage(
            sum(usage.mass for usage in usages),
            sum_of([usage.contexts for usage in usages]),
            np.sum([usage.documents for usage in usages], axis=0),
            np.max([usage.top_document for usage in usages], axis=0),
            _add_up(np.concatenate([usage.authors for usage in usages], axis=1)),
        )

    def top_author(self) -> np.ndarray:
        """Each target's most uses by one known author."""
        most = np.zeros(len(self.documents), np.int64)
        np.maximum.at(most, self.authors[0], self.authors[2])
        return most


def observe(text: Passage, questions: list[Question], window: int) -> list[Usage]:
    """One text's share of the answer to each question."""
    stream = padded(text.ids, text.starts, window, text.size)
    vocabularies, asked = np.zeros((len(questions), text.size + 1), bool), np.zeros(text.size + 1, bool)
    owns = [question.words for question in questions]
    for vocabulary, question, own in zip(vocabularies, questions, owns, strict=True):
        vocabulary[question.vocabulary] = asked[own] = True
    positions = np.flatnonzero(asked.take(stream))
    documents = np.searchsorted(text.bounds, np.flatnonzero(asked.take(text.ids)), side="right") - 1
    order = np.argsort(words := stream[positions])
    words, positions, documents = words[order], positions[order], documents[order]
    found = []
    for question, own, mass in zip(questions, owns, masses(stream, vocabularies, window), strict=True):
        mine, rows = _among(words, own)
        around = contexts(stream, positions[mine], rows, (len(own), text.size), window)
        (mine, rows), size = _among(words, question.targets), len(question.targets)
        counted = slice(None if text.unit in question.spans.t2 else 0)
        rows, document, uses = _add_up(np.stack([rows, documents[mine], np.ones_like(rows)])[:, counted])
        top_document, author = np.zeros(size, np.int64), text.authors[document]
        np.maximum.at(top_document, rows, uses)
        by_author = np.stack([rows, author, uses])[:, author != 0]
        found.append(Usage(mass, around, np.bincount(rows, minlength=size), top_document, by_author))
    return found


def sum_of(matrices: list[sp.csr_array]) -> sp.csr_array:
    """By halves, so that a cell is copied only a few times."""
    half = len(matrices) // 2
    return sum_of(matrices[:half]) + sum_of(matrices[half:]) if half else matrices[0]


def _among(words: np.ndarray, wanted: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The places of some ids among sorted words, and which of them stands at each."""
    starts, stops = (np.searchsorted(words, wanted.astype(words.dtype), side) for side in ("left", "right"))
    rows = np.repeat(np.arange(len(wanted)), stops - starts)
    return np.arange(len(rows)) + (stops - np.cumsum(stops - starts))[rows], rows


def _add_up(cells: np.ndarray) -> np.ndarray:
    """Sum the third row of (3, n) cells over equal values of the first two."""
    cells = cells[:, np.lexsort(cells[1::-1])]
    new = np.ones(cells.shape[1], bool)
    new[1:] = (cells[:2, 1:] != cells[:2, :-1]).any(axis=0)
    return np.vstack([cells[:2, new], np.add.reduceat(cells[2], np.flatnonzero(new))])
