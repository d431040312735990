"""The regression, its clustered errors, and the draws of the nulls, each against a slower way."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from scipy import linalg, stats

from lexcomp import settings
from lexcomp.errors import InputError
from lexcomp.model import draws, null, regression
from lexcomp.model.clustering import clustered_errors
from lexcomp.model.equalization import equalize

CONTROLS = list(regression.PAPER_CONTROLS)


@pytest.fixture
def targets():
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.random((80, len(CONTROLS) + 1)), columns=["advection", *CONTROLS])
    outcome = 0.5 * table.advection + table.peak_z + rng.normal(0, 0.2, 80)
    return table.assign(equalization_range=outcome, leftover=table.leftover * 1.3, event=np.arange(80) // 4)


def test_the_papers_fit_is_plain_ols_after_the_leftover_filter(targets):
    kept, fits = targets[targets.leftover < 1], regression.regress(targets, settings.load())["fits"]
    full, reduced = (
        sm.OLS(kept.equalization_range, sm.add_constant(kept[names])).fit()
        for names in (["advection", *CONTROLS], CONTROLS)
    )
    found = fits["paper"]["coefficients"]["advection"]
    assert [found["low"], found["high"]] == pytest.approx(full.conf_int().loc["advection"].tolist())
    assert found["p"] == pytest.approx(full.pvalues.advection) == fits["paper"]["f_test"]["p"]
    assert fits["paper"]["partial_r2"] == pytest.approx(1 - (1 - full.rsquared_adj) / (1 - reduced.rsquared_adj))
    assert fits["without_leftover_filter"]["n"] == 80 > fits["clustered"]["n"] == len(kept)
    assert "leftover" not in fits["without_walk_controls"]["coefficients"]


def test_the_quick_slope_agrees_with_the_fit_even_with_a_constant_control_and_gaps(targets):
    targets = targets.assign(onset_unit=1990.0, peak_z=targets.peak_z.where(targets.index > 2))
    fit = regression.fit(targets, CONTROLS)
    expected = [fit["coefficients"]["advection"][key] for key in ("estimate", "p")]
    assert regression.slope(targets[["equalization_range", "advection", *CONTROLS]].to_numpy()) == pytest.approx(
        expected, rel=1e-6
    )
    assert "onset_unit was left out" in fit["notes"][0]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda t: t.head(14), "it needs 15 usable targets, and there are 14"),
        (lambda t: t.assign(advection=2 * t.peak_z), "advection is collinear with the controls"),
        (lambda t: t.assign(equalization_range=0.0), "every target has the same range"),
    ],
)
def test_a_fit_that_cannot_be_made_says_why(targets, change, message):
    assert regression.fit(change(targets), CONTROLS)["message"] == message
    assert np.isnan(regression.slope(change(targets)[["equalization_range", "advection", *CONTROLS]].to_numpy())).all()


def test_few_or_lopsided_events_are_noted(targets):
    few = regression.fit(targets.assign(event=targets.index % 3), CONTROLS, clustered=True)
    lopsided = regression.fit(
        targets.assign(event=targets.index.where(targets.index < 10, 99)), CONTROLS, clustered=True
    )
    assert few["events"] is None and "only 3 events" in few["notes"][0]
    assert lopsided["events"] == 11


@pytest.mark.parametrize(
    ("name", "message"), [("peak", "Did you mean peak_z"), ("dissemination", "space.dissemination=true")]
)
def test_a_control_must_be_known_and_measured(name, message):
    with pytest.raises(InputError, match=message):
        regression.controls(settings.load(regression={"controls": name}))


def test_clustered_errors_follow_the_definition():
    rng, clusters = np.random.default_rng(1), np.repeat(np.arange(12), [20, 9, *[2] * 5, *[1] * 5])
    design = np.column_stack([np.ones(44), rng.normal(1990, 9, 44), rng.normal(size=44)])
    bread, free = np.linalg.pinv(design), np.eye(44) - design @ np.linalg.pinv(design)
    residuals = free @ rng.normal(size=44)
    groups = [clusters == g for g in range(12)]
    adjusted = [linalg.inv(linalg.sqrtm(free[g][:, g])) @ bread[2, g] for g in groups]
    spread = np.column_stack([free[:, g] @ a for g, a in zip(groups, adjusted, strict=True)])
    values = np.linalg.eigvalsh(spread.T @ spread)
    error, freedom = clustered_errors(design, residuals, clusters)
    assert error[2] == pytest.approx(np.linalg.norm([a @ residuals[g] for g, a in zip(groups, adjusted, strict=True)]))
    assert freedom[2] == pytest.approx(values.sum() ** 2 / (values**2).sum())
    singly = clustered_errors(design, residuals, np.arange(44))[0]
    assert singly == pytest.approx(sm.OLS(residuals, design).fit().HC2_se)


def test_shuffled_walks_are_equalization_in_an_even_random_order():
    rng = np.random.default_rng(2)
    change, before = rng.normal(size=12), rng.uniform(4, 9, 12)
    gain = -change[change < 0].sum() / 2
    walks = null.shuffled_walks(gain, change, before, 12, 600, rng)
    for order, *found in zip(walks.first, walks.rank, walks.leftover, walks.max_decrease_pct, strict=True):
        assert found == pytest.approx(equalize(gain, np.ones(12), change[order], before[order])[1:4])
    short = null.shuffled_walks(gain, change, before, 1, 600, rng)
    assert stats.chisquare(np.bincount(short.first[:, 0])).pvalue > 0.01
    assert stats.ks_2samp(short.rank, walks.rank).pvalue > 0.01


@pytest.mark.parametrize("rank", [1, 4, 30])
def test_two_order_statistics_stand_for_a_whole_sorted_draw(rank):
    rng = np.random.default_rng(3)
    pool = np.sort(rng.random(5000) ** 2)
    drawn = -np.sort(-rng.choice(pool, (4000, 30)), axis=1)
    first, last = null.drawn_cosines(pool, 30, np.full(4000, rank), rng)
    assert stats.ks_2samp(first, drawn[:, 0]).pvalue > 0.01
    assert stats.ks_2samp(last / first, drawn[:, rank - 1] / drawn[:, 0]).pvalue > 0.01


def test_the_permutation_p_does_not_assume_a_null_centred_on_zero():
    values = np.linspace(-3, -1, 99)
    assert [null.permutation_p(real, values) for real in (0, -2, -4)] == [0.02, 1, 0.02]


def test_times_drawn_are_independent_poisson_draws():
    times = draws.times_drawn(np.arange(2000, dtype=np.uint64), seed=0, resamples=50)
    assert np.bincount(times.astype(int).ravel())[:4] / times.size == pytest.approx(
        stats.poisson(1).pmf(range(4)), abs=0.005
    )
    assert abs(np.corrcoef(times.T) - np.eye(50)).max() < 0.1
    assert abs(np.corrcoef(times[1:].ravel(), times[:-1].ravel())[0, 1]) < 0.01
    assert (times != draws.times_drawn(np.arange(2000, dtype=np.uint64), seed=1, resamples=50)).mean() > 0.6
