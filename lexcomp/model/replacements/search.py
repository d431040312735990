"""The search, step by step."""

from collections.abc import Collection
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from lexcomp.model.replacements import calibration, relations, scoring, spellings
from lexcomp.model.replacements.curves import curves
from lexcomp.model.replacements.evidence import Described, described
from lexcomp.model.replacements.movers import movers
from lexcomp.model.replacements.slots import Neighbours
from lexcomp.model.replacements.standings import standings
from lexcomp.model.replacements.tables import Contexts, Uses
from lexcomp.model.replacements.vocabulary import Vocabulary

_LISTED = {
    "word": 300,
    "spelling": 100,
    "name": 100,
    "series": 100,
}  # in the table's order; more if strong, or well matched
_EXAMINED = 4  # times as many have their contexts compared
_LEAST_SCORE = 0.08
_SPELLING_FIT = 0.3  # about that of the closest pairs of words


class Found(NamedTuple):
    tables: dict[str, pd.DataFrame]
    summary: dict[str, Any]


def search(
    vocabulary: Vocabulary, contexts: Contexts, uses: Uses, neighbours: Neighbours, known_names: Collection[str]
) -> Found:
    kinds = relations.kinds(vocabulary, known_names)
    heads = spellings.heads(vocabulary, near := neighbours.pairs(), contexts, uses)
    pooled_contexts, pooled = contexts.pooled(heads), uses.pooled(heads)

    candidates = neighbours.pooled(heads, vocabulary).pairs()
    grammatical = kinds.grammatical.to_numpy()[candidates[["new", "old"]]].all(axis=1)
    candidates = candidates.assign(fit=scoring.fit(candidates, vocabulary.words), grammatical=grammatical)
    chance = calibration.chance(candidates, pooled)
    moved = scoring.moved(candidates, pooled.movement)
    pairs = _judged(
        moved.assign(relation=relations.relation(moved, kinds, pooled)), pooled_contexts, pooled, kinds, chance
    )

    spelt = spellings.pairs_of(heads, vocabulary.words).merge(near[["new", "old", "similarity", "places"]], "left")
    spelt = scoring.moved(spelt.assign(fit=_SPELLING_FIT, grammatical=False, relation="spelling"), uses.movement)
    spelt = _judged(spelt, contexts, uses, kinds, chance)

    found = Described.joined(
        [described(spelt, vocabulary, contexts, uses), described(pairs, vocabulary, pooled_contexts, pooled)],
        [*_LISTED],
    )
    strong = pairs[pairs.strength == "strong"]
    lone = movers(vocabulary, kinds, pooled, strong[["new", "old"]].to_numpy(), calibration.MARGIN * chance)
    terms = vocabulary.terms.assign(count=uses.raw.sum(axis=1))  # with the last block's uses
    tables = {
        "replacements": found.pairs,
        "handovers": found.handovers,
        "curves": pd.concat(
            [
                curves(vocabulary, pooled, np.append(pairs[["new", "old"]], lone.index), "", totals=True),
                curves(vocabulary, uses, spelt[["new", "old"]].to_numpy(), "spelling"),
            ],
            ignore_index=True,
        ),
        "movers": lone.reset_index(drop=True),
        "standings": standings(terms, kinds, heads, pooled, pairs, moved, lone.index.to_numpy(), chance),
    }
    summary: dict[str, float] = {
        "floor": vocabulary.floor,
        "terms": int(kinds.searched.sum()),
        "blocks": uses.timeline.size,
    }
    summary |= {"chance": round(chance, 2), "strong": int((strong.relation == "word").sum())}
    return Found(tables, nothing("").summary | summary)


def nothing(note: str) -> Found:
    """What a corpus that can't be searched gives, and why."""
    summary = dict.fromkeys(("floor", "terms", "blocks", "chance", "strong", "counted", "reused"), 0)
    return Found(
        {}, summary | {"shuffles": calibration.SHUFFLES, "threshold": calibration.STRONG, "until": "", "note": note}
    )


def _judged(pairs: pd.DataFrame, contexts: Contexts, uses: Uses, kinds: pd.DataFrame, chance: float) -> pd.DataFrame:
    """Of the pairs that moved, those to list, with their scores, flags and strength."""
    pairs = pairs.sort_values("promise", ascending=False, kind="stable")
    # Two rare words score low for want of contexts, but are worth listing if each is the other's closest.
    pairs = pairs.assign(matched=(pairs.places == 1) & (pairs.z > chance))
    pairs = pairs[_is_among_first(pairs, _EXAMINED) | pairs.matched | (pairs.promise >= 2 * calibration.STRONG**3)]
    pairs = scoring.scored(pairs, contexts, uses.timeline.windows).sort_values("score", ascending=False, kind="stable")
    pairs = pairs[pairs.score >= np.where(_is_among_first(pairs, 1) | pairs.matched, _LEAST_SCORE, calibration.STRONG)]
    pairs = pairs[~relations.repeats(pairs, kinds)]
    return calibration.with_strength(pairs.assign(flags=relations.flags(pairs, kinds, uses)), chance)


def _is_among_first(pairs: pd.DataFrame, times: int) -> pd.Series:
    return pairs.groupby("relation").cumcount() < times * pairs.relation.map(_LISTED)
