import numpy as np
import pytest
import scipy.sparse as sp
from hypothesis import given
from hypothesis import strategies as st

from lexcomp.model.advice import advise
from lexcomp.model.equalization import equalize
from lexcomp.model.frequencies import Change, Frequencies, Spans, log_change
from lexcomp.model.targets import find_targets, peak, user_ratio
from lexcomp.settings.model import Targets

SETTINGS = Targets(span=5, min_count=100)


def frequencies(units=None, total=100_000, authors=None, **series):
    counts = np.array([series[word] for word in sorted(series)])
    units = np.arange(counts.shape[1]) if units is None else np.array(units)
    authors = authors and sp.csr_array(np.array([authors[word] for word in sorted(series)]))
    return Frequencies(
        np.array(sorted(series), object), units, sp.csr_array(counts), np.full(len(units), total), authors
    )


def found(table, settings=SETTINGS):
    return {target.word: target.spans.onset for target in find_targets(table, settings).targets}


def test_each_criterion_refuses_its_own_word():
    table = frequencies(
        riser=[1] * 5 + [30] * 5,
        slight=[10] * 5 + [30] * 5,
        rare=[0] * 5 + [10] * 5,
        patchy=[1] * 5 + [60, 0, 60, 0, 60],
        spike=[1] * 5 + [5, 5, 500, 6, 5],
    )
    assert found(table) == {"riser": 5}
    assert list(find_targets(table, SETTINGS).funnel.values()) == [5, 4, 3, 2, 1]


def test_a_word_keeps_its_greatest_change_and_the_earliest_on_a_tie():
    table = frequencies(late=[1] * 7 + [40] * 13, twice=([1] * 5 + [40] * 5) * 2)
    assert found(table) == {"late": 7, "twice": 5}


def test_the_script_wants_the_word_in_the_first_unit():
    table = frequencies(word=[1] * 5 + [0, 40, 41, 40, 42])
    assert found(table) == {"word": 5}
    assert found(table, SETTINGS.model_copy(update={"selection": "script"})) == {}


def test_units_without_text_are_missing_not_zero():
    assert found(frequencies([0, 1, 2, 5, 7, 9], word=[1, 1, 1, 40, 41, 42])) == {"word": 5}
    assert found(frequencies([0, 1, 2, 5, 9], word=[1, 1, 1, 60, 61])) == {}


def test_dispersion_refuses_a_word_of_few_accounts():
    rising = [1] * 5 + [30] * 5
    search = find_targets(
        frequencies(many=rising, few=rising, authors={"many": rising, "few": [1] * 5 + [3] * 5}), SETTINGS
    )
    assert ([target.word for target in search.targets], search.refused_for_dispersion) == (["many"], ["few"])
    assert user_ratio(np.array([[1, 0, 3, 2]]), np.array([[2, 0, 3, 8]])) == [0.5]


def test_totals_past_two_billion():
    change = Change(frequencies(total=4 * 10**9, word=[10**8] * 5 + [3 * 10**9] * 5), Spans(5, 5))
    assert (change.count2[0], change.log[0]) == (15 * 10**9, pytest.approx(np.log(30)))


def test_zero_counts():
    assert log_change(np.array([0, 0, 5]), np.array([0, 8, 0]), 100, 200) == pytest.approx([0, np.log(4), np.log(0.1)])


@given(st.lists(st.integers(0, 6), min_size=3, max_size=12))
def test_peak_is_the_largest_leave_one_out_score(values):
    series = np.array(values, float)
    rests = [np.delete(series, i) for i in range(len(series))]
    expected = max((value - rest.mean()) / (rest.std(ddof=1) or 1) for value, rest in zip(series, rests, strict=True))
    assert peak(series[None]) == pytest.approx([expected])


def test_advice_names_a_value_that_works():
    rare = [0] * 5 + [12] * 5
    table = frequencies(rare=rare, **{f"steady{i}": [9] * 10 for i in range(150)})
    assert advise(table, SETTINGS, 1) == ({"min_count": 50}, 1, True)
    assert advise(table, SETTINGS, 2)[1:] == (1, False)
    assert advise(table, Targets(span=10, min_count=50), 1) == ({"span": 5}, 1, True)
    assert advise(frequencies(rare=rare), SETTINGS, 1) is None  # it would have no neighbours
    assert advise(frequencies(steady=[9] * 6), SETTINGS, 1) is None  # a shorter span fits, and finds nothing
    assert advise(frequencies(word=[1, 2, 3]), SETTINGS, 1) is None


def test_the_papers_example_of_equalization():
    similarity, change = np.array([0.68, 0.67, 0.66, 0.5]), np.array([-5.68, 9, -11.64, -3])
    walk = equalize(13.2, similarity, change, np.full(4, 20))
    assert (walk.rank, round(walk.range, 2), round(walk.leftover, 2), walk.losers.tolist()) == (3, 0.03, 0.31, [0, 2])
    assert walk.max_decrease_pct == pytest.approx(58.2)
    assert equalize(5, similarity, change, np.full(4, 20)).range == 0
    assert equalize(21, similarity, change, np.full(4, 20)) is None
