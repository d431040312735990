"""Example sentences for many words at once, read from as few units as their frequencies allow."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from functools import partial
from itertools import compress, product
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lexcomp.machine import threaded
from lexcomp.query.language import Query, Term
from lexcomp.query.matching import Matcher, Matches, Terms
from lexcomp.query.parts import Parts
from lexcomp.query.quoting import lots, places_within, quote
from lexcomp.store.manifest import Part
from lexcomp.text.lemmas import index_in
from lexcomp.text.recipe import Recipe
from lexcomp.text.tokenizer import fold
from lexcomp.text.tokens import Tokens

_MOST_WORDS = 60_000_000  # of text read for one call
_ROUNDS = 3  # a phrase, or a word beside another, may not be where its words are
_A_UNIT = 2  # uses quoted for a request from one unit
_TELLING = 10  # a document of fewer tokens shows little, so it comes last
_NEAR = 3  # tokens within which a word is still beside another


class Request(NamedTuple):
    word: str  # a word as the store counts it, or a phrase of lemmas or forms
    span: range
    uses: int
    beside: str = ""  # sentences that have this lemma or form next to the word come first


class Line(NamedTuple):
    word: str
    unit: int
    before: str
    match: str
    after: str


class _Ranked(NamedTuple):
    apart: int  # 0 next to the word asked for, or if none was; 1 near it; 2 not
    short: bool
    nth: int  # in its document
    lot: int
    line: Line


def as_counted(word: str, recipe: Recipe) -> Query:
    """The query for all that is counted as a word: its forms, the words merged into it, and its two-word units."""
    merged = recipe.merged_into

    def lemmas(name: str) -> list[Term]:
        return [Term(fold(lemma), lemma=True) for lemma in (name, *merged.get(name, ()))]

    if len(words := word.split()) > 1:
        return Query(word, tuple(product(*([*lemmas(one), Term(fold(one))] for one in words))))
    pairs = (pair for name in (word, *merged.get(word, ())) for pair in recipe.units.get(name, ()))
    joined = (reading for first, second in pairs for reading in product(lemmas(first), lemmas(second)))
    spelt = [] if word.isalnum() else [Term(fold(word))]  # a form with the hyphen that its lemma has lost
    return Query(word, (*((term,) for term in (*lemmas(word), *spelt)), *joined))


def examples(parts: Parts, requests: Sequence[Request]) -> dict[Request, list[Line]]:
    """A few typical uses for each request, by date. One may get fewer, or none, once enough text has been read."""
    asked = list(dict.fromkeys(requests))
    if not asked or not parts.all:
        return {request: [] for request in asked}
    parts.require_tokens()
    # Which part of a day holds a post depends on its author's pseudonym, so units are read whole.
    by_unit = defaultdict(list)
    for stored, part in zip(parts.stored, parts.all, strict=True):
        by_unit[stored.unit].append(part)
    units, queries = list(by_unit.values()), [as_counted(request.word, parts.recipe) for request in asked]
    sizes = np.array([sum(part.words for part in unit) for unit in units])
    times, spans = np.array([unit[0].unit for unit in units]), np.array([(r.span.start, r.span.stop) for r in asked])
    inside = (spans[:, :1] <= times) & (times < spans[:, 1:])
    counts, inside = _survey(parts, units, asked, queries, inside, max(sizes.sum() // _MOST_WORDS, 1))
    rates = counts * inside / np.maximum(sizes, 1)
    untried = rates > rates.sum(axis=1, keepdims=True) / np.maximum(inside.sum(axis=1, keepdims=True), 1) / 2
    found: list[list[_Ranked]] = [[] for _ in asked]
    left = _MOST_WORDS
    for round_ in range(_ROUNDS):
        wanted = np.array([r.uses - sum(one.apart < 2 for one in own) for r, own in zip(asked, found, strict=True)])
        plan, left = _plan(rates, untried, np.maximum(wanted, 0) * 3**round_, sizes, left)
        read = partial(_read_unit, parts, asked, queries)
        for unit in threaded(read, [(units[column], rows) for column, rows in plan.items()]):
            for row, ranked in unit.items():
                found[row] += ranked
    return {request: _best(own, request.uses) for request, own in zip(asked, found, strict=True)}


def _best(found: list[_Ranked], uses: int) -> list[Line]:
    """A sentence that was said twice is shown once."""
    distinct = {one.line[2:]: one.line for one in sorted(found, reverse=True)}
    order = dict.fromkeys(one.line[2:] for one in sorted(found))
    return sorted((distinct[text] for text in list(order)[:uses]), key=lambda line: line.unit)


def _survey(
    parts: Parts, units: list[list[Part]], asked: list[Request], queries: list[Query], inside: np.ndarray, step: int
) -> tuple[np.ndarray, np.ndarray]:
    """(requests, units): their counts, and where `inside` these were taken.

    More than can be read would be of no use. So it counts one unit in `step`, and the rest only for the scarce.
    """
    counts, taken = np.zeros(inside.shape), np.zeros(len(units), bool)
    wanted = inside.any(axis=0) & (np.arange(len(units)) % step == 0)
    for _ in range(2):
        if wanted.any():
            counts[:, wanted] = _counts(parts, [*compress(units, wanted)], queries, [one.beside for one in asked])
        taken |= wanted
        scarce = ((counts > 0) & inside).sum(axis=1) < [request.uses for request in asked]
        wanted = inside[scarce].any(axis=0) & ~taken
    return counts, inside & taken


def _counts(parts: Parts, units: list[list[Part]], queries: list[Query], besides: list[str]) -> np.ndarray:
    """(queries, units): at most how often each occurs, which for a phrase is the count of its rarest word."""
    readings = [
        (*reading, *([Term(fold(beside), lemma)] if beside else []))
        for query, beside in zip(queries, besides, strict=True)
        for reading in query.readings
        for lemma in (True, False)[: 1 + bool(beside)]
    ]
    numbers = {term: n for n, term in enumerate(dict.fromkeys(term for reading in readings for term in reading))}
    terms = Terms(list(numbers))

    def count(unit: list[Part]) -> np.ndarray:
        table = pa.concat_tables(parts.forms(part, ["key", "lemma"], whole=True) for part in unit)
        term, row = terms.types(table)
        return np.bincount(term, table["count"].to_numpy()[row], terms.size)

    counted = np.column_stack(list(threaded(count, units)))
    least = (counted[[numbers[term] for term in reading]].min(axis=0) for reading in readings)
    sizes = (len(query.readings) * (1 + bool(beside)) for query, beside in zip(queries, besides, strict=True))
    return np.array([sum(next(least) for _ in range(size)) for size in sizes], float)


def _plan(
    rates: np.ndarray, untried: np.ndarray, wanted: np.ndarray, sizes: np.ndarray, left: int
) -> tuple[dict[int, list[int]], int]:
    """The requests to look for in each unit. The unit that serves most of them is always taken next."""
    plan = {}
    while left > 0 and (open_ := untried & (wanted > 0)[:, None]).any():
        column = int(np.lexsort([(rates * open_).sum(axis=0), open_.sum(axis=0)])[-1])
        plan[column], left = np.flatnonzero(open_[:, column]).tolist(), left - sizes[column]
        wanted[plan[column]] -= _A_UNIT
        untried[plan[column], column] = False
    return plan, left


def _read_unit(
    parts: Parts, requests: list[Request], queries: list[Query], work: tuple[list[Part], list[int]]
) -> dict[int, list[_Ranked]]:
    unit, rows = work
    matcher, found = Matcher([queries[row] for row in rows]), defaultdict(list)
    for part in unit:
        tokens = parts.tokens(part)[0]
        if not len((matches := matcher(tokens)).query):
            continue
        lot, short = lots(tokens, matches), np.diff(tokens.bounds)[matches.document] < _TELLING
        apart = _apart(tokens, matches, [fold(requests[row].beside) for row in rows])
        nth = places_within(matches.query * np.int64(len(tokens.bounds)) + matches.document, apart, lot)
        kept = np.flatnonzero(places_within(matches.query, apart, short, nth, lot) < _A_UNIT)
        ranks = zip(*(column[kept].tolist() for column in (matches.query, apart, short, nth, lot)), strict=True)
        for (place, *rank), text in zip(ranks, quote(tokens, matches.take(kept), parts.posts), strict=True):
            found[rows[place]].append(_Ranked._make([*rank, Line(requests[rows[place]].word, part.unit, *text)]))
    return {row: sorted(ranked)[:_A_UNIT] for row, ranked in found.items()}


def _apart(tokens: Tokens, matches: Matches, besides: list[str]) -> np.ndarray:
    """How far each match is from the word that its request wants beside it."""
    apart = np.zeros(len(matches.query), np.int8)
    if not len(asking := np.flatnonzero(np.array([*map(bool, besides)]).take(matches.query))):
        return apart
    own, words = matches.take(asking), pa.array(besides).dictionary_encode()
    wanted, found = words.indices.to_numpy().take(own.query), np.full(len(asking), 2, np.int8)
    columns = (tokens.types["key"], pc.utf8_lower(tokens.types["lemma"]))
    key, lemma = (index_in(column.combine_chunks(), words.dictionary) for column in columns)
    for distance in range(_NEAR, 0, -1):
        for place in (own.start - distance, own.stop + distance - 1):
            ids = tokens.ids.take(place, mode="clip")
            inside = (tokens.bounds[own.document] <= place) & (place < tokens.bounds[own.document + 1])
            found[inside & ((key.take(ids) == wanted) | (lemma.take(ids) == wanted))] = distance > 1
    apart[asking] = found
    return apart
