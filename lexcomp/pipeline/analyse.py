"""From a store to results: targets, equalization, advection and the regression."""

from __future__ import annotations

import os
from functools import partial
from importlib import metadata
from typing import TYPE_CHECKING, Any

import xxhash

from lexcomp import progress, units
from lexcomp.model.advice import advise
from lexcomp.model.regression import regress, targets_needed
from lexcomp.model.targets import find_targets
from lexcomp.pipeline.configuration import settings_for
from lexcomp.pipeline.findings import findings
from lexcomp.pipeline.onsets import Study
from lexcomp.pipeline.recipes import parts_for
from lexcomp.pipeline.results import Results, read_run, results_folder
from lexcomp.settings import Layer, Settings
from lexcomp.spark.tasks import Cluster
from lexcomp.store import derived, parquet
from lexcomp.store.commits import Store, attempt
from lexcomp.store.corpus import Corpus
from lexcomp.version import VERSION

if TYPE_CHECKING:
    from pyspark.sql import SparkSession

_LIBRARIES = ("numpy", "scipy", "pyarrow", "statsmodels", "numba")


def analyse(
    store: str | os.PathLike[str],
    chosen: Layer,
    *,
    out: str | os.PathLike[str] | None = None,
    session: SparkSession | None = None,
) -> Results:
    return attempt(store, partial(_analyse, chosen, out, session))


def load_libraries() -> None:
    """The slow imports and the compiled loops, which can load while the JVM starts."""
    import statsmodels.regression.linear_model  # noqa: F401

    from lexcomp.model import sparse

    sparse.compile_loops()


def _analyse(chosen: Layer, out: str | os.PathLike[str] | None, session: SparkSession | None, store: Store) -> Results:
    settings = settings_for(store.manifest, chosen)
    needed, cluster = targets_needed(settings), Cluster(settings.spark, session)
    parts = parts_for(store, settings, cluster)
    with progress.stage("Finding targets"):
        corpus = Corpus.read(parts, settings)
        search = find_targets(corpus.frequencies, settings.targets)
        study = Study.of(parts, corpus.frequencies, settings)
    outcomes = study.outcomes(search.targets, cluster, meanwhile=load_libraries)
    found = findings(outcomes.table, study.frequencies, settings)
    regression, folder = regress(found.targets, settings), results_folder(store, out)
    # Twice the least, since the leftover filter takes some.
    too_few = regression["fits"]["paper"]["n"] < needed
    advice = advise(corpus.frequencies, settings.targets, max(2 * needed, 2 * len(search.targets))) if too_few else None
    recorded = settings.model_dump(mode="json", exclude={"spark", "collect", "slang"})
    shaping = [recorded[section] for section in ("words", "phrases", "targets", "space", "topic", "regression")]
    run = {
        "lexcomp": VERSION,
        "libraries": {name: metadata.version(name) for name in _LIBRARIES} | store.manifest.fingerprints,
        "inputs": xxhash.xxh3_64_hexdigest(repr([shaping, [p.documents for p in store.manifest.parts]]).encode()),
        "store": {"version": store.manifest.version, "committed": store.manifest.committed} | _size(corpus, settings),
        "onsets": {"possible": search.onsets, "with_targets": len(outcomes.keys), "reused": outcomes.reused},
        "funnel": search.funnel,
        "refused_for_dispersion": search.refused_for_dispersion,
        "new_targets": _new_since(folder, found.targets.word.tolist()),
        "enough_targets": not too_few,
        "advice": advice and advice._asdict(),
        "settings": recorded,
    }
    results = Results(folder, *found, regression, run)
    results.write()
    derived.prune(store, outcomes.keys)
    return results


def _size(corpus: Corpus, settings: Settings) -> dict[str, Any]:
    held = corpus.frequencies.units.tolist()
    return {
        "documents": sum(part.rows - part.duplicates for part in corpus.parts.store.manifest.parts),
        "lemmas": int(corpus.frequencies.totals.sum()),
        "masked_names": len(corpus.names.words),
        "units": len(held),
        "first": units.label(held[0], settings.text.unit) if held else None,
        "last": units.label(held[-1], settings.text.unit) if held else None,
    }


def _new_since(folder: str, words: list[str]) -> list[str] | None:
    """The targets that the last results in a folder didn't have; None if there were no such results."""
    if not read_run(folder):
        return None
    earlier = set(parquet.read(f"{folder}/targets.parquet", ["word"])["word"].to_pylist())
    return [word for word in words if word not in earlier]
