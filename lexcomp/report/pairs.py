"""What is said about the search's pairs, in the terminal and by the API."""

from collections import defaultdict
from collections.abc import Mapping
from typing import Any

import pandas as pd

from lexcomp.errors import InputError
from lexcomp.model.replacements.curves import share_curve
from lexcomp.model.replacements.standings import why
from lexcomp.query.examples import Request
from lexcomp.results.folder import Results

Pair = Mapping[Any, Any]  # a row of the replacements

FLAGS = {
    "one_author": "Half of the change or more comes from one author or document.",
    "format": "One of them mostly stands alone in brackets, as a transcriber's remark does.",
    "one_context": "It happened in only one or two set phrases.",
}
_VERBS = {"word": "replaced", "spelling": "replaced the spelling", "name": "replaced the name", "series": "followed"}
_TOLD = 4  # pairs of one word


def headlines(results: Results) -> pd.DataFrame:
    """The only pairs that are shown as findings."""
    return results.replacements.query("relation == 'word' and strength == 'strong'")


def partners(results: Results) -> dict[str, list[str]]:
    """For each term of a strong pair that is no series, its partners, best first."""
    found = defaultdict(list)
    for word, loser in results.replacements.query("strength == 'strong' and relation != 'series'")[
        ["word", "loser"]
    ].to_numpy():
        found[word].append(loser)
        found[loser].append(word)
    return found


def shares(results: Results, word: str, loser: str) -> pd.DataFrame:
    table = results.replacements
    if not len(relations := table.relation[(table.word == word) & (table.loser == loser)]):
        raise InputError(f"The replacements don't list “{word}” for “{loser}”. To compare any two, use versus=.")
    curve = share_curve(results.curves, word, loser, relations.iloc[0])
    return curve.set_axis(pd.Index(map(results.settings.calendar.label, curve.unit), name="period"))


def standing_of(results: Results, word: str) -> Pair | None:
    """A term's row of the standings, by the name that the search gave it or else by its lemma."""
    table = results.standings
    rows = pd.concat([table[table.word == word], table[table.lemma == word].sort_values("count", ascending=False)])
    return next(iter(rows.to_dict("records")), None)


def pairs_with(results: Results, word: str) -> list[Pair]:
    """A word's strong pairs, and its best possible one if it has none of those."""
    standing = standing_of(results, word) or {"word": word, "standing": ""}
    terms = {standing["word"], *([standing["partner"]] if standing["standing"] == "spelling" else [])}
    table = results.replacements
    own = table[table.word.isin(terms) | table.loser.isin(terms)].sort_values("score", ascending=False, kind="stable")
    return [*own[: max(1, min((own.strength == "strong").sum(), _TOLD))].to_dict("records")]


def describe_pairs(results: Results, word: str) -> list[str]:
    """A paragraph for each of a word's pairs, or why it has none."""
    search = results.run["search"]
    if not search["terms"]:
        return []
    found, standing = [describe(results, pair) for pair in pairs_with(results, word)], standing_of(results, word)
    alone = not found or (standing and standing["standing"] == "mover")
    return [why(standing, word, search), *found] if alone else found


def describe(results: Results, pair: Pair) -> str:
    before, after = (results.settings.calendar.period(span) for span in spans(pair))
    verb = _VERBS[pair["relation"]] if pair["strength"] == "strong" else f"may have {_VERBS[pair['relation']]}"
    said = [
        f"“{pair['word']}” {verb} “{pair['loser']}” ({pair['strength']}, score {pair['score']:.2f}).",
        f"Its share of the two went from {pair['share_before']:.0%} in {before} "
        f"to {pair['share_after']:.0%} in {after}.",
        pair["crossover"] and f"It was half way in {when(pair)}.",
        f"Of its gain, {pair['gain_from_loser']:.0%} is what “{pair['loser']}” lost in the same contexts, and "
        f"{pair['gain_from_growth']:.0%} comes from their growth.",
        pair["contexts"] and f"Contexts: {pair['contexts']}.",
        pair["chain"] and f"Chain: {pair['chain']}.",
        *(FLAGS[flag] for flag in pair["flags"].split()),
    ]
    return " ".join(filter(None, said))


def when(pair: Pair) -> str:
    """The crossover with its interval."""
    low, high = pair["crossover_low"], pair["crossover_high"]
    return pair["crossover"] + (f" ({low} to {high})" if low != high else "")


def spans(pair: Pair) -> tuple[range, range]:
    before = range(pair["before_first_unit"], pair["before_last_unit"] + 1)
    return before, range(pair["onset_unit"], pair["after_last_unit"] + 1)


def requests(results: Results, pair: Pair, uses: int = 2) -> list[Request]:
    """Sentences from both ends: each term from the span where it is common, in the clearest context if possible."""
    table = results.handovers
    contexts = table.context[(table.word == pair["word"]) & (table.loser == pair["loser"])]
    beside = next(iter(contexts), "").strip("_… ")
    return [Request(pair[who], span, uses, beside) for who, span in zip(("loser", "word"), spans(pair), strict=True)]
