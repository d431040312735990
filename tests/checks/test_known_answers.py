"""The model and the checks on generated corpora, held in memory."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pytest

from benchmarks import studies
from lexcomp import settings, synthetic
from lexcomp.analysis.findings import placebo_table, target_table
from lexcomp.analysis.onsets import Study
from lexcomp.checks import frequency_bias, null, stability, sweep
from lexcomp.checks.spans import chosen_span, similarity_in
from lexcomp.model import draws, regression, twins
from lexcomp.model.conclusion import conclude
from lexcomp.model.similarity import between, with_each
from lexcomp.model.targets import Target, find_targets
from lexcomp.spark.workers import InProcess

MEASURED = ("log_change", "advection", "equalization_range")


@pytest.fixture(scope="module")
def study(batches, layer):
    return studies.study_of(batches, layer)


@pytest.fixture(scope="module")
def found(study):
    return studies.analysed(study)


@pytest.fixture(scope="module")
def mirrored(batches, layer):
    backwards = [b.set_column(1, "year", pc.subtract(4000, b["year"])) for b in batches]
    return studies.study_of(backwards, layer, {"targets": {"falling": True}})


@pytest.fixture(scope="module")
def rearranged(batches, layer):
    """The same documents backwards, in other parts, under other pseudonyms."""
    pieces = [b.take(np.arange(len(b))[::-1][half::2]) for b in batches for half in (0, 1)]
    renamed = [b.set_column(2, "author", pc.utf8_reverse(b["author"].cast(pa.string()))) for b in pieces]
    return studies.study_of(renamed, layer)


def targets_of(study):
    return find_targets(study.frequencies, study.settings.targets).targets


def resampled(study, by_author=True, masked=(), targets=None):
    authors = stability.find_authors(study, InProcess()) if by_author else None
    return stability.resample(study, targets or targets_of(study), authors, masked, InProcess()).set_index("word")


def test_planted_risers_are_targets_and_distractors_are_refused_or_flagged():
    rows = pd.DataFrame(studies.recovery(synthetic.small(seed=100))).groupby("kind").mean()
    assert (rows.loc[["replacement", "co-occurring replacement"], "target"] >= 0.9).all()
    assert rows.target["one-unit spike"] == 0
    assert rows.flagged["two-unit spike"] == rows.target["two-unit spike"] > 0
    assert rows.flagged["book"] == rows.target["book"] > 0


def test_falling_words_are_rising_words_with_time_reversed(found, mirrored):
    back = studies.analysed(mirrored)
    rising, falling = (result.targets.set_index("word").sort_index() for result in (found, back))
    same = ["equalization_range", "losers", "leftover", "peak_z", "topic", "flags"]
    pd.testing.assert_frame_equal(rising[same], falling[same], atol=1e-4)
    assert len(rising) > 25 and (falling.onset_unit == 4001 - rising.onset_unit).all()
    assert (falling.count_before == rising.count_after).all()
    changes = ["log_change", "advection", "rival_change", "rival_excess"]
    assert np.allclose(falling[changes], -rising[changes], atol=1e-3, equal_nan=True)


def test_a_placebo_is_a_steady_word_that_is_measured_as_a_target_would_be(study, found):
    placebos, targets = found.placebos, found.targets.set_index("word")
    assert len(placebos) > 2 * len(targets) and not placebos.word.isin(targets.index).any()
    assert (placebos.log_change.abs() < 1).all() and not placebos.duplicated(["word", "onset"]).any()
    assert np.median(placebos.count_after / targets.count_after[placebos.target].to_numpy()) == pytest.approx(
        1, abs=0.03
    )

    first = placebos.iloc[0]
    spans = next(target.spans for target in targets_of(study) if target.word == first.target)
    row = studies.analysed(study, [Target(first.word, spans)]).targets.iloc[0]
    same = ["advection", "nearest_similarity", "rival_change", "rival_drift"]
    assert first[same].tolist() == pytest.approx(row[same].tolist(), abs=1e-4) and first.rivals == row.rivals


@pytest.mark.parametrize(("effect", "drift", "expected"), [(0, True, "not_detected"), (2, False, "supported")])
@pytest.mark.slow
def test_drift_alone_passes_the_papers_regression_but_not_the_test(effect, drift, expected):
    spec = replace(synthetic.small(100, need_effect=effect, planted_drift=drift), documents=30_000, topics=30)
    study = studies.generated(replace(spec, replacements=150, gain=300))
    result = studies.analysed(study)
    assert regression.regress(result.targets, study.settings)["fits"]["paper"]["coefficients"]["advection"]["low"] > 0
    assert conclude(result.targets, result.placebos)["conclusion"] == expected


def test_words_that_a_boom_alone_carried_up_are_not_tested():
    spec = synthetic.small(1000)  # one topic grows over fourfold
    targets = studies.analysed(studies.generated(spec)).targets.set_index("word")
    truth = synthetic.Truth(spec)
    planted = targets.index.isin([word.word for word in (*truth.replacements, *truth.distractors)])
    assert (~planted).sum() > 5 and targets.rival_excess[~planted].isna().all()
    assert targets.rival_excess[planted].notna().mean() > 0.9


def test_optional_controls_follow_their_definitions(study):
    chosen = settings.resolve(study.settings.model_dump(), {"space": {"dissemination": True, "semantic_change": True}})
    study = replace(study, settings=chosen)
    result, target = studies.analysed(study), targets_of(study)[0]
    row, word = result.targets.set_index("word").loc[target.word], study.frequencies.find(target.word)
    (onset,) = study.each_onset(study.questions([target]), lambda _, onset: onset)

    frequent, pairs = onset.t2.vocabulary, sum((half + half.T).toarray() for half in onset.matrices2)
    variety, count = np.log((pairs[np.ix_(frequent, frequent)] > 0).sum(axis=1)), np.log(onset.t2.count[frequent])
    residuals = variety - np.polyval(np.polyfit(count, variety, 2), count)
    assert row.dissemination == pytest.approx(residuals[np.searchsorted(frequent, word)])

    walk = result.walks.query("word == @target.word and role in ('loser', 'passed', 'beyond')").head(20)
    near = np.array([i for i in map(study.frequencies.find, walk.neighbour) if i in frequent])
    cosines = (onset.space.vectors[np.searchsorted(onset.space.vocabulary, near)] * onset.place(near)).sum(axis=1)
    assert row.semantic_change == pytest.approx(1 - cosines.mean(), abs=1e-5)
    fitted = regression.regress(result.targets, chosen)["fits"]["paper"]["coefficients"]
    assert {"dissemination", "semantic_change"} <= fitted.keys()


def test_a_resample_that_draws_everything_once_gives_the_results(batches, layer, study, monkeypatch):
    ignored = study.frequencies.words[np.argsort(study.frequencies.overall)[-3:]].tolist()
    study = studies.study_of(batches, layer, {"words": {"ignore": ignored}})
    monkeypatch.setattr(draws, "times_drawn", lambda keys, seed, resamples: np.ones((len(keys), resamples), "f4"))
    real, once = studies.analysed(study).targets.set_index("word"), resampled(study, masked=ignored)
    real.loc[real.count_before == 0, "log_change"] = np.inf
    for name in MEASURED:
        assert once[f"{name}_high"].tolist() == pytest.approx(real[name].tolist(), abs=1e-4)
    assert once.losers.tolist() == [dict.fromkeys(losers.split(), 1) for losers in real.losers]


@pytest.mark.parametrize("by_author", [True, False])
def test_resamples_depend_on_no_order_partition_or_pseudonym(study, rearranged, by_author):
    pd.testing.assert_frame_equal(resampled(study, by_author), resampled(rearranged, by_author), atol=1e-4)


def test_true_losers_are_stable_and_a_book_is_not(spec, study, found):
    truth, table = synthetic.Truth(spec), resampled(study)
    losers = found.targets.set_index("word").losers
    named = [pair for pair in truth.replacements if pair.loser in losers.get(pair.word, "").split()]
    assert len(named) > 15 and np.median([table.losers[pair.word][pair.loser] for pair in named]) == 1
    books = [word.word for word in truth.distractors if word.kind == "book" and word.word in table.index]
    assert books and (table.log_change_low[books] < 1).all()


def test_a_zero_count_gives_a_one_sided_interval(batches, layer, study):
    target = targets_of(study)[0]
    erased = [
        b.set_column(3, "text", pc.replace_substring(b["text"], target.word, "other"))
        if b["year"][0].as_py() < target.spans.onset
        else b
        for b in batches
    ]
    row = resampled(studies.study_of(erased, layer), targets=[target]).iloc[0]
    assert row.log_change_high == np.inf and 2 < row.log_change_low < 5


def test_intervals_of_falling_words_run_forwards_in_time(mirrored):
    table = resampled(mirrored).join(studies.analysed(mirrored).targets.set_index("word")[list(MEASURED)])
    for name in MEASURED:
        assert table[name].between(table[f"{name}_low"], table[f"{name}_high"]).mean() > 0.8


def test_the_nulls_are_seeded_and_differ(study, rearranged, found):
    def run(one):
        outcomes = one.outcomes(targets_of(one), InProcess(), cache=False, neighbours=True).table
        return null.permutations(one, outcomes, found.targets)

    runs = run(study)
    pd.testing.assert_frame_equal(runs, run(rearranged), atol=1e-3)
    assert runs.groupby("null").size().to_dict() == {"paper": 50, "own_cosines": 50}
    assert runs.coefficient.nunique() == 100


def test_every_cell_of_a_sweep_is_what_analyse_gives(study):
    axes = {"span": "4,5", "min_count": "40,60", "dimensions": "20,40", "window": "2,3"}
    axes |= {"topic_size": "10,75", "topic_window": "4,10"}
    wanted = sweep.grid(settings.resolve(study.settings.model_dump(), {"checks": axes}))[::9]
    cells = [sweep.Cell(v, s, find_targets(study.frequencies, s.targets).targets) for v, s in wanted]
    solved = sweep.solve(replace(study, settings=cells[0].settings), cells, InProcess())
    assert all(len({cell.values[key] for cell in cells}) == 2 for key in axes)
    for _, own, targets in cells:
        alone = studies.analysed(Study.of(study.parts, study.frequencies, own))
        shared = target_table(records := [solved[sweep.Model.of(own)][target] for target in targets], own)
        columns = ["word", "onset", *MEASURED, "losers", "topic", "flags", "event"]
        pd.testing.assert_frame_equal(shared[columns], alone.targets[columns], atol=1e-3)
        placebos = placebo_table(records, shared, own)[columns := ["word", "target", "advection"]]
        pd.testing.assert_frame_equal(placebos, alone.placebos[columns])


def test_the_three_measures_follow_their_definitions(study):
    similarity = similarity_in(study, *chosen_span(study))
    dense = similarity.matrix.toarray()
    ranks = [
        {c: rank for rank, c in enumerate(np.argsort(-row.round(5), kind="stable")[:100], 1) if row[c]}
        for row in dense[:2]
    ]
    values, vectors = np.linalg.eigh(dense.astype(float))
    reduced = (vectors * values)[:, np.argsort(-abs(values))[:40]]
    expected = {"apsyn": sum(2 / (ranks[0][c] + ranks[1][c]) for c in ranks[0].keys() & ranks[1].keys())}
    for name, (a, b) in {"ppmi": dense[:2], "lsa": reduced[:2]}.items():
        expected[name] = a @ b / np.linalg.norm(a) / np.linalg.norm(b)
    for name, value in expected.items():
        words = similarity.vocabulary(name)
        assert between(name, words[[0]], words[[1]])[0] == pytest.approx(value, abs=1e-3)
        assert with_each(name, words[[0]], words)[0, 1] == pytest.approx(value, abs=1e-3)


def test_twins_have_their_share_of_uses_and_are_found_when_frequent(study, rearranged):
    span, name = chosen_span(study)
    similarity = similarity_in(study, span, name)
    words = np.sort(np.argsort(similarity.span.count)[-30:])
    split, again = (frequency_bias.relabel(one, words, one.parts.within(span)) for one in (study, rearranged))
    assert (split.counts == again.counts).all() and (split.contexts != again.contexts).nnz == 0
    assert (split.counts[-1] == similarity.span.count[words]).all()
    uses = split.counts.sum(axis=1)
    assert 1 - uses[:-1] / (uses[-1] - uses[:-1]) == pytest.approx(twins.FEWER, abs=0.03)
    pairs, nearest = twins.compare(similarity, "lsa", words, split)
    assert nearest[0].mean() > 0.8 > 0.2 > nearest[-1].mean() and pairs[0].mean() > pairs[-2].mean()


@pytest.mark.parametrize(("shares", "least"), [([0.95, 0.5, 0.9], 100), ([1, 1, 1], 1), ([1, 1, 0.8], None)])
def test_a_measure_is_stable_from_the_last_failing_band_up(shares, least):
    assert frequency_bias.stable_from(np.array([1, 10, 100]), np.array(shares)) == least
