"""The contexts that a word gained and lost between two periods. They are those of the search for replacements."""

from __future__ import annotations

from collections import Counter
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from lexcomp.machine import threaded
from lexcomp.query.language import Query
from lexcomp.query.matching import Matcher, Matches
from lexcomp.query.subcorpus import Subcorpus
from lexcomp.store.manifest import Part
from lexcomp.text.tokens import Kind, Tokens

_REACH = 8  # tokens searched for the nearest content word
_ENOUGH = 200  # uses that a period is widened to hold
_MOST_WORDS = 40_000_000  # read in each period
_CHANCE = 15.1  # the log-likelihood ratio that chance reaches for one context in 10,000
_FACTOR, _LEAST = 2, 5  # a context's share must change by this factor, and it needs this many damped uses


class Context(NamedTuple):
    word: str
    follows: bool
    apart: bool  # the nearest content word, with function words between

    def __str__(self) -> str:
        pieces = ["_", *"…" * self.apart, self.word]
        return " ".join(pieces if self.follows else pieces[::-1])


class Shift(NamedTuple):
    context: Context
    share_before: float
    share_after: float
    evidence: float  # the log-likelihood ratio


def periods(units: np.ndarray, counts: np.ndarray) -> tuple[range, range] | None:
    """The first and last third of the time in which a word is used. One with few uses is widened."""
    units, counts = units[counts > 0], counts[counts > 0]
    if len(units) < 2:
        return None
    third, enough = (units[-1] - units[0]) // 3, min(_ENOUGH, counts.sum() / 3)
    end = max(units[0] + third, units[np.searchsorted(np.cumsum(counts), enough)])
    start = min(units[-1] - third, units[::-1][np.searchsorted(np.cumsum(counts[::-1]), enough)])
    end = min(end, units[-2])
    return range(units[0], end + 1), range(max(start, end + 1), units[-1] + 1)


def shifts(subcorpus: Subcorpus, query: Query, before: range, after: range) -> list[Shift]:
    """The contexts whose share of the query's uses changed beyond chance, the surest first."""
    subcorpus.require_tokens()
    old, new = (_in_period(subcorpus, Matcher([query]), span) for span in (before, after))
    found = []
    for follows in (False, True):
        sizes = [sum(n for c, n in period.items() if c.follows == follows and not c.apart) for period in (old, new)]
        own = [c for c in old | new if c.follows == follows and c.word and max(old[c], new[c]) >= _LEAST]
        if not own or not all(sizes):
            continue
        uses = np.minimum([(old[context], new[context]) for context in own], sizes)
        shares, cells = uses / sizes, np.array([uses, sizes - uses])
        expected = cells.sum(axis=2, keepdims=True) * sizes / sum(sizes)
        evidence = 2 * (cells * np.log(np.maximum(cells, 1) / np.maximum(expected, 1e-9))).sum(axis=(0, 2))
        moved = (evidence >= _CHANCE) & (shares.max(axis=1) >= _FACTOR * shares.min(axis=1))
        found += [
            Shift(own[n], float(shares[n, 0]), float(shares[n, 1]), float(evidence[n])) for n in np.flatnonzero(moved)
        ]
    return sorted(found, key=lambda shift: (-shift.evidence, shift.context))


def _in_period(subcorpus: Subcorpus, matcher: Matcher, span: range) -> Counter[Context]:
    """Of a very large period, only units at equal steps are read."""
    pairs = [
        (stored.unit, part) for stored, part in zip(subcorpus.stored, subcorpus.all, strict=True) if part.unit in span
    ]
    step = max(-(-sum(part.words for _, part in pairs) // _MOST_WORDS), 1)
    read = {*sorted({unit for unit, _ in pairs})[::step]}
    total: Counter[Context] = Counter()

    def in_part(part: Part) -> Counter[Context]:
        return around(tokens := subcorpus.tokens(part)[0], matcher(tokens))

    for found in threaded(in_part, [part for unit, part in pairs if unit in read]):
        total.update(found)
    return total


def around(tokens: Tokens, matches: Matches) -> Counter[Context]:
    """Marks and numbers have no name. The search's compiled loops would take longer to load than this takes to run."""
    if not len(matches.start):
        return Counter()
    keys, kinds = tokens.types["key"].combine_chunks(), tokens.kinds
    words, edge = keys.dictionary_encode(), len(keys)  # one more type
    names = pc.if_else(kinds < Kind.NUMBER, keys, "")
    content = np.append(np.isin(kinds, (Kind.CONTENT, Kind.NAME, Kind.OTHER)), False)
    stops = content | np.append(pc.is_in(keys, pa.array([*".!?"])).to_numpy(False) | (kinds == Kind.HOLE), True)
    first, stop, steps = tokens.bounds[matches.document, None], tokens.bounds[matches.document + 1, None], range(_REACH)
    found: Counter[Context] = Counter()
    for follows, places in ((True, matches.stop[:, None] + steps), (False, matches.start[:, None] - 1 - steps)):
        near = np.where((first <= places) & (places < stop), tokens.ids.take(places, mode="clip"), np.int32(edge))
        nearest = stops[near].argmax(axis=1)
        far = near[np.arange(len(near)), nearest]
        for apart, types, kept in ((False, near[:, 0], near[:, 0] != edge), (True, far, content[far] & (nearest > 0))):
            word, types = words.indices.to_numpy()[types[kept]], types[kept]
            _, at, uses = np.unique(matches.document[kept] * np.int64(edge) + word, True, return_counts=True)
            damped = np.bincount(types[at], np.frexp(uses)[1]).astype(int)  # 1 + log2, rounded down
            used = np.flatnonzero(damped)
            for name, count in zip(names.take(used).to_pylist(), damped[used].tolist(), strict=True):
                found[Context(name, follows, apart)] += count
    return found
