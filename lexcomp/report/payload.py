"""The data that the page's scripts draw from."""

import base64
import zlib
from concurrent.futures import ThreadPoolExecutor
from typing import Any, NamedTuple

import orjson
from markupsafe import Markup

from lexcomp.model.replacements.standings import why
from lexcomp.report import pair_data, target_data
from lexcomp.report.as_written import respell
from lexcomp.report.authorship import LEAST_AUTHORS
from lexcomp.report.commands import Place, where_options
from lexcomp.report.direction import wording
from lexcomp.report.near_misses import near_misses
from lexcomp.report.steps import Steps
from lexcomp.report.view import View
from lexcomp.report.vocabulary import LEAST_DOCUMENTS, Vocabulary, vocabulary


class Payload(NamedTuple):
    pairs: list[dict[str, Any]]  # for the page's prose; the rest is text that can stand inside a script element
    data: Markup  # JSON, for scripts/data.js
    words: str  # these two are packed, for scripts/vocabulary.js
    counts: str


def payload(view: View, place: Place, source: str) -> Payload:
    settings, results, parts = view.settings, view.results, view.corpus.parts
    units = range(min(parts.by_unit), max(parts.by_unit) + 1) if parts.all else range(0)
    steps = Steps.over(units, settings.calendar)
    curves = pair_data.curves(view, steps)
    lemmas = dict(zip(results.standings.word, results.standings.lemma, strict=True))
    targets = target_data.targets(view)
    findings = {lemmas[term] for term, _ in curves} | {target["word"] for target in targets}
    known = vocabulary(view.corpus, steps, findings, settings.ignored)
    forms = {word: dict(own) for word, own in zip(known.words, known.forms, strict=True)}
    pairs = pair_data.pairs(view, curves, lemmas, forms)
    with ThreadPoolExecutor(1) as pool:
        quoted = pool.submit(_quote, view, [*pairs, *(target["story"] for target in targets if target["story"])])
        packed = _packed(orjson.dumps(_entries(view, known))), _packed(known.counts.astype("<u4").tobytes())
        quoted.result()
    for pair in pairs:
        respell(pair, forms)
    data = {
        "source": source,
        "version": f"lexcomp {results.run['lexcomp']}",
        "place": place._asdict() | {"where": where_options(settings)},
        "time": steps.described() | {"words": steps.sums([p.unit for p in parts.all], [p.words for p in parts.all])},
        "pairs": pairs,
        "movers": pair_data.movers(view, curves, lemmas),
        "span": settings.targets.span,
        "wording": wording(settings.targets.falling),
        "targets": targets,
        "placebos": target_data.placebos(view),
        "lines": results.regression["lines"],
        "noExamples": view.why_no_examples,
        "leftOut": (
            f"It holds single words with {known.least_uses:,} uses or more, and leaves out those of fewer than "
            f"{LEAST_DOCUMENTS} documents or {LEAST_AUTHORS} authors."
        ),
    }
    return Payload(pairs, Markup(orjson.dumps(data).decode().replace("<", "\\u003c")), *packed)


def _quote(view: View, findings: list[dict[str, Any]]) -> None:
    """Put sentences in place of each finding's requests for them. All are read in one pass."""
    lines = view.examples([request for finding in findings for request in finding["examples"]])
    for finding in findings:
        finding["examples"] = [
            (request.word, [(line.unit, line.before, line.match, line.after) for line in lines[request]])
            for request in finding["examples"]
        ]


def _entries(view: View, known: Vocabulary) -> list[tuple[Any, ...]]:
    """Each word as it is usually spelt, its lemma, uses and forms, and why it is in no pair and is no target."""
    results, search = view.results, view.results.run["search"]
    # A partner that was too weak to list is mostly nonsense, and may be a word that the page must leave out.
    table = results.standings.sort_values("count").replace({"standing": {"weak": "unpartnered"}})
    standings = {row["lemma"]: row for row in table.to_dict("records")}
    uses, targets = dict(zip(known.words, known.counts.sum(axis=1).tolist(), strict=True)), {*results.targets.word}
    missed = near_misses(view, {lemma: count for lemma, count in uses.items() if lemma not in targets})
    entries = []
    for lemma, forms in zip(known.words, known.forms, strict=True):
        word = standings[lemma]["word"] if lemma in standings else lemma
        no_pair = why(standings.get(lemma), word, search) if search["terms"] else search["note"]
        entries.append((word, lemma, uses[lemma], forms, no_pair, missed.get(lemma)))
    return entries


def _packed(data: bytes) -> str:
    return base64.b64encode(zlib.compress(data, 3)).decode()
