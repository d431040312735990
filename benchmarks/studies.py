"""The many-seed figures of docs/evidence.md, on generated corpora of about a million lemmas each. No JVM starts.

python benchmarks/studies.py recovery [SEEDS]      are planted replacements found, and distractors refused or flagged?
python benchmarks/studies.py conclusion [SEEDS]    false conclusions without a planted effect, and power with one
python benchmarks/studies.py coverage [SEEDS]      do the stability check's intervals hold the expected values?
python benchmarks/studies.py events RESULTS        false positives of each interval, with a real corpus's events
"""

import math
import sys
from dataclasses import dataclass, field
from itertools import product

import numpy as np
import pandas as pd
import pyarrow as pa
from statsmodels.regression.linear_model import OLS
from threadpoolctl import threadpool_limits

from lexcomp import files, settings, synthetic
from lexcomp.analysis.corpus import Corpus
from lexcomp.analysis.findings import findings
from lexcomp.analysis.onsets import Study
from lexcomp.checks import stability
from lexcomp.model import regression
from lexcomp.model.conclusion import conclude
from lexcomp.model.frequencies import Spans
from lexcomp.model.targets import Target, find_targets
from lexcomp.query.parts import Parts
from lexcomp.results.folder import Results
from lexcomp.spark.workers import InProcess
from lexcomp.store.commits import Store
from lexcomp.store.manifest import Manifest, Part
from lexcomp.text.lemmas import Lemmas
from lexcomp.text.recipe import Recipe
from lexcomp.text.strings import split

# Each need effect, with its share of the seeds. At 1, a loser pays 40 points less of the gain where its topic rose by
# one SD, 0.4. The test was chosen on seeds 1000 to 1039, so these studies keep below them.
NEED_EFFECTS = {0: 1, 2: 0.5, 1: 0.15}


@dataclass(frozen=True)
class InMemory(Parts):
    """Parts that were never written, so their tables are counted as they are read."""

    batches: dict = field(default_factory=dict)
    _as_stored = False

    def read(self, part, columns=(), ordered=True):
        lemmas, table = self.batches[part.documents]
        return lemmas, table.select(columns)


def study_of(batches, *layers):
    """A study of batches that each hold documents of one `year`, with their `author` and their lemmas as `text`."""
    parts, held = [], {}
    for number, batch in enumerate(batches):
        words, ids, bounds = split(pa.chunked_array([batch["text"]]))
        lemmas = Recipe().apply(Lemmas(words, ids, bounds, np.zeros(len(ids), np.uint8)))
        authors = pd.util.hash_array(batch["author"].to_numpy(zero_copy_only=False)).view(np.int64)
        held[str(number)] = lemmas, pa.table({"author": authors})
        parts.append(Part(batch["year"][0].as_py(), str(number), "", "", len(batch), 0, len(ids), len(ids)))
    chosen = settings.resolve({"text": {"tokenized": True}}, *layers)
    store, parts = Store("", Manifest(parts=parts), ""), sorted(parts, key=lambda part: part.unit)
    corpus = Corpus.read(InMemory(store, chosen, parts, {}, Recipe(), held), chosen)
    return Study.of(corpus.parts, corpus.frequencies, chosen)


def analysed(study, targets=None):
    targets = targets or find_targets(study.frequencies, study.settings.targets).targets
    return findings(study.outcomes(targets, InProcess(), cache=False).table, study.settings)


def generated(spec):
    return study_of(synthetic.documents(spec), spec.layer)


def recovery(spec):
    found, truth = analysed(generated(spec)), synthetic.Truth(spec)
    flags = found.targets.set_index("word")["flags"]
    for pair in truth.replacements:
        kind = "co-occurring replacement" if pair.co_occurs else "replacement"
        yield {"kind": kind, "target": pair.word in flags, "flagged": bool(flags.get(pair.word))}
    for word in truth.distractors:
        yield {"kind": word.kind, "target": word.word in flags, "flagged": bool(flags.get(word.word))}


def conclusions(spec):
    study = generated(spec)
    found = analysed(study)
    result = conclude(found.targets, found.placebos) | regression.regress(found.targets, study.settings)
    row = {"need_effect": spec.need_effect, "planted_drift": spec.planted_drift}
    row |= {name: result["conclusion"] == name for name in ("supported", "opposite", "too_few")}
    row |= {"effect": result["test"].get("effect", {}).get("estimate"), "detectable": result["test"].get("detectable")}
    paper = result["fits"]["paper"].get("coefficients", {}).get("advection", {})
    yield row | {"paper_slope": paper.get("estimate"), "paper_positive": paper.get("low", 0) > 0}


def coverage(spec):
    study, truth = generated(spec), synthetic.Truth(spec)
    authors = stability.find_authors(study, InProcess())
    planted = [Target(pair.word, Spans(pair.onset, spec.span)) for pair in truth.replacements]
    words = {target.word for target in planted}
    selected = [t for t in find_targets(study.frequencies, study.settings.targets).targets if t.word in words]
    for onsets, targets in (("planted", planted), ("selected", selected)):
        intervals = stability.resample(study, targets, authors, (), InProcess()).set_index("word")
        topics = analysed(study, targets).topics.groupby("word")
        for word, spans in targets:
            earlier = truth.counts([word])[0, np.array(spans.t1) - spec.first_unit].sum()
            topic, row = topics.get_group(word), intervals.loc[word]
            expected = {
                "log_change": truth.log_change([word], spans.onset)[0],
                "advection": np.average(truth.log_change(topic.topic_word, spans.onset), weights=topic.ppmi),
            }
            covered = {name: row[f"{name}_low"] <= value <= row[f"{name}_high"] for name, value in expected.items()}
            yield {"onset": onsets, "earlier_count": "5 or more" if earlier >= 5 else "under 5"} | covered


def events(folder):
    """Keeps the real advection, controls and events, and draws ranges of pure noise, part of it shared by an event."""
    results, rng = Results.read(files.absolute(folder)), np.random.default_rng(0)
    targets, controls = regression.usable(results.targets, results.settings), regression.controls(results.settings)
    design, event = targets[["advection", *controls]].assign(intercept=1), pd.factorize(targets.event)[0]
    for shared, _ in product((0, 0.3), range(1000)):
        noise = np.sqrt([shared, 1 - shared]) @ [rng.normal(size=len(event))[event], rng.normal(size=len(event))]
        plain = OLS(noise, design).fit()
        usual = plain.get_robustcov_results("cluster", groups=event)
        ours = regression.fit(targets.assign(equalization_range=noise), controls, clustered=True)
        p = {
            "plain": plain.pvalues.iloc[0],
            "sandwich": usual.pvalues[0],
            "cr2": ours["coefficients"]["advection"]["p"],
        }
        yield {"shared_variance": shared} | {name: value < 0.05 for name, value in p.items()}


def over(function, specs):
    return pd.DataFrame([row for spec in specs for row in function(spec)])


def means(table, by):
    groups = table.astype(dict.fromkeys(table.columns.difference(by), float)).groupby(by)
    print(groups.mean().assign(cases=groups.size()).round(3).to_string(), flush=True)


def main(name, argument=None):
    if name == "events":
        means(pd.DataFrame(events(argument)), ["shared_variance"])
        return
    seeds = range(int(argument or {"recovery": 100, "conclusion": 200, "coverage": 10}[name]))
    if name == "recovery":
        means(over(recovery, map(synthetic.small, seeds)), ["kind"])
    elif name == "coverage":
        means(over(coverage, map(synthetic.small, seeds)), ["onset", "earlier_count"])
    else:
        for (effect, share), drift in product(NEED_EFFECTS.items(), (False, True)):
            some = seeds[: math.ceil(share * len(seeds))]
            specs = (synthetic.small(seed, need_effect=effect, planted_drift=drift) for seed in some)
            means(over(conclusions, specs), ["need_effect", "planted_drift"])


if __name__ == "__main__":
    with threadpool_limits(1):
        main(*sys.argv[1:])
