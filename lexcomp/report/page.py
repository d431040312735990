"""report.html: one file that needs nothing else."""

import json
import os
from functools import cache
from typing import Any

import pandas as pd
from jinja2 import Template
from markupsafe import Markup

from lexcomp import files, progress
from lexcomp.model.evidence import FLAGS
from lexcomp.report import overview, scripts, sentences, verdict
from lexcomp.report.advice import advice
from lexcomp.report.commands import Place
from lexcomp.report.direction import wording
from lexcomp.report.payload import payload
from lexcomp.report.target_data import MOST_TARGETS
from lexcomp.report.templating import environment
from lexcomp.report.view import View
from lexcomp.results import written
from lexcomp.results.origin import NoCurrentResults
from lexcomp.store.commits import Store

_CHECK_ROWS = 25
# The section `source` is left out: its filters can name accounts, and its paths the sender's machine.
_SECTIONS = ("targets", "space", "topic", "regression", "flags", "text", "words", "phrases")


def write_report(view: View) -> str:
    """Write the page beside the results, and return its location."""
    with progress.stage("Writing the report"):
        url = written.write(view.results.folder, "report.html", render(view).encode())
    newest = Store.open(view.store.url).manifest
    if newest.tables.get("tombstones") != view.store.manifest.tables.get("tombstones"):
        files.delete([url])  # it could quote a post that has just been forgotten
        raise NoCurrentResults("Posts were forgotten while the report was being written. Run `lexcomp analyse` again.")
    return url


@cache
def template() -> Template:
    templates = environment()
    templates.filters |= {"p_value": sentences.p_value, "cell": _cell}
    return templates.get_template("report.html")


def render(view: View) -> str:
    settings, store = view.settings, view.store
    place = Place(store.url, None if view.folder == store.path("results") else view.folder).by_name()
    name = f"{place.store} ({settings.corpus.described})" if settings.corpus.where else place.store
    data, libraries, script = payload(view, place, name), scripts.libraries(), scripts.bundle()
    return template().render(
        name=name,
        place=place,
        run=view.results.run,
        settings=settings,
        document="post" if settings.text.posts else "document",
        unit=settings.calendar.name,
        gaps=[settings.calendar.period(gap) for gap in overview.gaps(view)],
        chosen=_settings(view.results.run["settings"]),
        movers=len(view.results.movers),
        **_findings(data.pairs),
        **_model(view),
        payload=data,
        libraries=Markup(libraries),
        script=Markup(script),
        allowed_scripts=Markup(" ".join(map(scripts.allowed, (libraries, script)))),
    )


def _findings(pairs: list[dict[str, Any]]) -> dict[str, Any]:
    by_relation = {name: [pair for pair in pairs if pair["relation"] == name] for name in ("word", "spelling", "name")}
    strong = {relation: [pair for pair in own if pair["strong"]] for relation, own in by_relation.items()}
    return {
        "strong": strong,
        "possible": {relation: len(own) - len(strong[relation]) for relation, own in by_relation.items()},
        "dated": sum(bool(pair["crossover"]) for own in strong.values() for pair in own),
    }


def _model(view: View) -> dict[str, Any]:
    results, falling = view.results, view.settings.targets.falling
    raised = results.targets["flags"].str.split().explode().value_counts()
    return {
        "falling": falling,
        "wording": wording(falling),
        "targets": len(results.targets),
        "most_targets": MOST_TARGETS,
        "answer": verdict.answer(results.regression),
        "verdict": verdict.conclusion(results.regression, falling),
        "paper_fit": verdict.paper_fit(results.regression),
        "test_method": verdict.METHOD,
        "advice": advice(results.run, view.settings, view.store.manifest),
        "fits": overview.fitted(results),
        "fit_names": overview.FITS,
        "terms": list(overview.coefficients(results).query("fit == 'clustered'").itertuples()),
        "flags": [(flag, meaning, raised[flag]) for flag, meaning in FLAGS.items() if flag in raised],
        "funnel": sentences.funnel(results.run, view.settings),
        "checks": {name: check | {"table": view.check_table(check["main"])} for name, check in view.checks.items()},
        "check_rows": _CHECK_ROWS,
    }


def _settings(recorded: dict[str, Any]) -> dict[str, dict[str, str]]:
    def shown(key: str, value: Any) -> str:
        if isinstance(value, list):
            return ", ".join(value) if key == "controls" else f"{len(value):,} listed"
        if isinstance(value, str):
            return os.path.basename(value) if key == "pipeline" else value
        return "unset" if value is None else json.dumps(value)

    return {section: {key: shown(key, value) for key, value in recorded[section].items()} for section in _SECTIONS}


def _cell(value: Any) -> str:
    if pd.isna(value):
        return "–"
    if isinstance(value, float):
        return f"{value:,.0f}" if abs(value) >= 1000 else f"{value:.3g}"
    return str(value)
