"""The jobs behind the command line, spark-submit and the Python API. Heavy libraries load when a job runs."""

from __future__ import annotations

import contextlib
import os
from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from lexcomp import files
from lexcomp.ingest import job as ingesting
from lexcomp.ingest.configuration import settings_for
from lexcomp.settings import Layer, Settings, resolve
from lexcomp.settings.idle import NOT_READING, refuse_idle
from lexcomp.spark.tasks import Cluster
from lexcomp.store.commits import Store, attempt

if TYPE_CHECKING:
    from pyspark.sql import SparkSession

    from lexcomp.checks import Check
    from lexcomp.ingest.counts import Ingested
    from lexcomp.ingest.sources import Frame
    from lexcomp.report.view import View
    from lexcomp.results.folder import Results
    from lexcomp.slang import OwnWords

Location = str | os.PathLike[str]
_READING = ("source", "text", "words", "phrases", "spark")
_OF_LEMMAS = ("text.unit", "text.tokenized", "text.min_length", "text.pipeline")
_OF_COUNTS = ("min_count", "min_authors", "communities", "glossary", "shift")  # the other slang settings are a model's


def ingest(
    sources: Sequence[Location] | Frame, store: Location, chosen: Layer, *, run: bool = False, **options: Any
) -> Ingested:
    """With `run`, an analysis follows: its settings are welcome, and its libraries load while Spark starts."""
    manifest = (opened := Store.open(store, create=True)).manifest
    # A new store remembers all that it is given.
    idle = Settings.model_fields.keys() - _READING if manifest.version and not run else ("collect",)
    refuse_idle(chosen, manifest.settings, idle)
    if sources and not manifest.version:
        _require_commits(opened)
    if run:
        options["meanwhile"] = _load_model
    return ingesting.ingest(sources, store, chosen, **options)


def _require_commits(store: Store) -> None:
    """Find out now, not after hours of reading, that a new store's place can't take a commit."""
    try:
        files.require_exclusive(store.path("manifests"))
    finally:
        files.delete_empty([store.path("manifests"), store.url])


def _load_model() -> None:
    from lexcomp.analysis.job import load_libraries
    from lexcomp.report.page import template

    load_libraries()
    template()


def analyse(
    store: Location,
    chosen: Layer,
    *,
    run: bool = False,
    out: Location | None = None,
    session: SparkSession | None = None,
) -> Results:
    """Results and their report, from one version of the store. With `run`, an ingest has had the same settings."""
    from lexcomp.analysis import job as analysing
    from lexcomp.report.view import View
    from lexcomp.results import folder as saving

    if run:
        chosen = {section: values for section, values in chosen.items() if section not in NOT_READING}

    def work(opened: Store) -> Results:
        settings = settings_for(opened.manifest, refuse_idle(chosen, opened.manifest.settings, NOT_READING))
        saving.require_free(folder := saving.results_folder(opened, out))
        analysed = analysing.analyse(opened, settings, Cluster(settings.spark, session))
        results = saving.save(folder, opened, settings, analysed)
        _refresh_report(View(opened, folder, settings, None), chosen, results=results, corpus=analysed.corpus)
        return results

    return attempt(store, work)


def check(
    name: str,
    store: Location,
    chosen: Layer,
    *,
    out: Location | None = None,
    session: SparkSession | None = None,
    ratings: Location | None = None,
) -> Check:
    """Run a check, and add it to the report."""
    from lexcomp import checks
    from lexcomp.report.view import View

    done = checks.run(name, store, chosen, out=out, session=session, ratings=ratings)
    attempt(store, lambda opened: _refresh_report(View.of(opened, chosen, out), chosen))
    return done


def slang(
    sources: Sequence[Location], store: Location | None, by: str | None, out: Location | None, chosen: Layer
) -> OwnWords:
    """The communities of a store's column, or else of some sources."""
    stored = Store.open(store).manifest.settings if store else {}
    idle = Settings.model_fields.keys() - {"text", "slang", "report", "spark", "corpus" if store else "source"}
    idle |= {*(() if store else _OF_LEMMAS)}
    if not (own := resolve(stored, chosen).slang).shift:
        idle |= {f"slang.{key}" for key, _ in own if key not in _OF_COUNTS}
    chosen = refuse_idle(chosen, stored, idle)

    from lexcomp.slang import find, find_in_store

    if store:
        return find_in_store(store, by or "community", out, chosen)
    assert out
    return find(sources, out, resolve(chosen, {"source": {"community": by}} if by else {}))


def report(view: View) -> str:
    """Write the page, and remember how: a later `check` or `analyse` must not put quotations back."""
    from lexcomp.report.page import write_report
    from lexcomp.results import written

    written.write_json(view.results.folder, "report.json", view.settings.report.model_dump(exclude_defaults=True))
    return write_report(view)


def _refresh_report(view: View, chosen: Layer, **known: Any) -> None:
    """`known` holds what the view would otherwise read again."""
    from lexcomp.results import written
    from lexcomp.results.origin import NoCurrentResults

    own = view.settings.report
    last = written.read_json(view.folder, "report.json")
    kept = own.model_validate(own.model_dump() | last | own.model_dump(include={*chosen.get("report", ())}))
    view = replace(view, settings=view.settings.model_copy(update={"report": kept}))
    vars(view).update(known)
    with contextlib.suppress(NoCurrentResults):  # an ingest committed meanwhile, which is no failure of this job
        report(view)
