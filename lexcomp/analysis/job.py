"""From a store to results: replacements, targets, equalization, advection and the regression."""

from __future__ import annotations

from functools import cache, partial
from importlib import metadata
from typing import Any, NamedTuple

import pandas as pd

from lexcomp import progress
from lexcomp.analysis.corpus import Corpus
from lexcomp.analysis.findings import findings
from lexcomp.analysis.onsets import Study
from lexcomp.analysis.replacements import searching
from lexcomp.model.advice import advise
from lexcomp.model.conclusion import conclude
from lexcomp.model.regression import regress, targets_needed
from lexcomp.model.targets import find_targets
from lexcomp.query.metadata import Column
from lexcomp.query.parts import parts_for
from lexcomp.settings import Settings
from lexcomp.spark.workers import Workers
from lexcomp.store import derived
from lexcomp.store.commits import Store
from lexcomp.version import VERSION

_LIBRARIES = ("numpy", "scipy", "pyarrow", "statsmodels", "numba")


class Analysed(NamedTuple):
    tables: dict[str, pd.DataFrame]  # by file stem
    regression: dict[str, Any]
    run: dict[str, Any]  # the store's state, the funnel and advice
    corpus: Corpus


def load_libraries() -> None:
    """The slow imports and the compiled loops, which can load while the JVM starts."""
    import statsmodels.regression.linear_model  # noqa: F401

    from lexcomp.model import sparse

    sparse.compile_loops()


def analyse(store: Store, settings: Settings, cluster: Workers) -> Analysed:
    needed = targets_needed(settings)
    parts = parts_for(store, settings, cluster)
    parts.require_tokens(cluster)
    read = cache(partial(Corpus.read, parts, settings, cluster))
    with searching(parts, lambda: read().names.words, cluster) as searched:
        corpus = read()
        with progress.stage("Finding targets"):
            search = find_targets(corpus.frequencies, settings.targets)
            study = Study.of(parts, corpus.frequencies, settings)
        outcomes = study.outcomes(search.targets, cluster, meanwhile=load_libraries)
        found = findings(outcomes.table, settings)
        regression = conclude(found.targets, found.placebos) | regress(found.targets, settings)
        replacements = searched()
    # Twice the least, since the leftover filter takes some.
    too_few = regression["fits"]["paper"]["n"] < needed or regression["conclusion"] == "too_few"
    advice = advise(corpus.frequencies, settings.targets, max(2 * needed, 2 * len(search.targets))) if too_few else None
    recorded = settings.model_dump(mode="json", exclude={"spark", "collect", "slang"})
    run = {
        "lexcomp": VERSION,
        "libraries": {name: metadata.version(name) for name in _LIBRARIES} | store.manifest.fingerprints,
        "store": {"version": store.manifest.version, "committed": store.manifest.committed} | _size(corpus, settings),
        "onsets": {"possible": search.onsets, "with_targets": len(outcomes.keys), "reused": outcomes.reused},
        "search": replacements.summary,
        "funnel": search.funnel | {"words": corpus.distinct_words},
        "refused_for_dispersion": search.refused_for_dispersion,
        "unmatched_pairs": parts.unmatched_pairs(),
        "enough_targets": not too_few,
        "advice": advice and advice._asdict(),
        "settings": recorded,
    }
    derived.prune(store, outcomes.keys)
    return Analysed(found._asdict() | replacements.tables, regression, run, corpus)


def _size(corpus: Corpus, settings: Settings) -> dict[str, Any]:
    held = corpus.frequencies.units.tolist()
    return {
        "documents": sum(part.rows - part.duplicates for part in corpus.parts.all),
        "words": sum(part.words for part in corpus.parts.all),
        "tagsets": sorted(corpus.parts.values(Column("tagset", "tagset"))),  # an empty name stands for raw text
        "lemmas": int(corpus.frequencies.totals.sum()),
        "masked_names": corpus.distinct_names,
        "units": len(held),
        "first": settings.calendar.label(held[0]) if held else None,
        "last": settings.calendar.label(held[-1]) if held else None,
    }
