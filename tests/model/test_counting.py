"""The fast counters, held to plain ones."""

import numpy as np
import pytest
import scipy.sparse as sp
from hypothesis import given
from hypothesis import strategies as st

from lexcomp.model import sparse
from lexcomp.model.cooccurrence import count_distinct, count_pairs, padded, weights
from lexcomp.model.frequencies import Spans
from lexcomp.model.usage import Passage, Question, Usage, observe

SIZE = 9
documents = st.lists(st.lists(st.integers(0, SIZE - 1), max_size=90), max_size=6)
windows = st.integers(1, 12)


def plain(texts, window):
    found = np.zeros((SIZE, SIZE))
    for text in texts:
        for i, a in enumerate(text):
            for j, b in enumerate(text):
                if a != b and abs(i - j) <= window:
                    found[a, b] += 1 / abs(i - j)
    return found * weights(window)[0]


def flat(texts):
    return np.array([word for text in texts for word in text], np.int32), np.cumsum([0, *map(len, texts)])


def pairs(texts, window):
    return count_pairs(padded(*flat(texts), window, SIZE), SIZE, window)


@given(documents, windows)
def test_pairs(texts, window):
    first, second, weight = pairs(texts, window)
    assert len({*zip(first, second, strict=True)}) == len(first)
    assert sp.coo_array((weight, (first, second)), (SIZE, SIZE)).toarray() == pytest.approx(
        np.triu(plain(texts, window))
    )


@given(documents, documents, st.sets(st.integers(0, SIZE - 1), min_size=1), st.sets(st.integers(0, SIZE - 1)))
def test_units_add_up_to_a_span(one, other, rows, columns):
    rows, columns = np.array(sorted(rows)), np.array(sorted(columns), int)
    matrices = [sparse.triangle(pairs(texts, 2), np.arange(SIZE), SIZE) for texts in (one, other)]
    expected = plain(one + other, 2)
    assert sparse.whole_rows(matrices, rows, columns).toarray() == pytest.approx(expected[rows][:, columns])
    assert sparse.total(matrices, np.isin(range(SIZE), rows)) == pytest.approx(expected[rows][:, rows].sum())


@given(documents, st.lists(st.booleans(), min_size=SIZE, max_size=SIZE))
def test_a_triangle_holds_only_the_words_that_have_a_row(texts, kept):
    rows = 2 * np.flatnonzero(kept)  # the rows between are those of words that this part lacks
    expected = np.zeros((2 * SIZE, 2 * SIZE))
    expected[np.ix_(rows, rows)] = np.triu(plain(texts, 2))[np.ix_(kept, kept)]
    found = sparse.triangle(pairs(texts, 2), np.where(kept, 2 * np.arange(SIZE), -1), 2 * SIZE)
    assert found.toarray() == pytest.approx(expected)


@given(documents, windows, st.lists(st.sets(st.integers(0, SIZE - 1)), min_size=1, max_size=10))
def test_topic_rows_mass_and_evidence(texts, window, vocabularies):
    targets = np.array([1, 4])
    questions = [Question(Spans(0, 2), targets, np.array(sorted(words), int)) for words in vocabularies]
    authors = np.arange(len(texts)) % 3  # 0 is unknown
    halves = []
    for half in (slice(0, 2), slice(2, None)):
        ids, bounds = flat(texts[half])
        halves.append(observe(Passage(1, ids, SIZE, bounds, bounds, authors[half]), questions, window))
    expected = plain(texts, window)
    for question, *parts in zip(questions, *halves, strict=True):
        usage = Usage.total(parts)
        assert usage.mass == pytest.approx(expected[question.vocabulary][:, question.vocabulary].sum())
        for row, target in enumerate(targets):
            others, uses = np.arange(SIZE) != target, np.array([text.count(target) for text in texts], int)
            assert usage.contexts.toarray()[row, others] == pytest.approx(expected[target, others])
            assert (usage.documents[row], usage.top_document[row]) == ((uses > 0).sum(), uses.max(initial=0))
            assert usage.top_author()[row] == max(uses[authors == author].sum() for author in (1, 2))


@given(st.lists(st.tuples(st.lists(st.integers(0, SIZE - 1)), st.sampled_from([0, 1, 5, 2**30]))))
def test_distinct_documents_and_authors(texts):
    ids = np.array([word for words, _ in texts for word in words], np.int32)
    bounds, authors = np.cumsum([0, *(len(words) for words, _ in texts)]), np.array([who for _, who in texts], int)
    using = [[who for words, who in texts if word in words] for word in range(SIZE)]
    expected = [[len(own) for own in using], [len(set(own)) for own in using]]
    assert np.array_equal(count_distinct(ids, bounds, authors, SIZE), expected)
    assert np.array_equal(count_distinct(ids, bounds, None, SIZE), expected[:1])


@pytest.mark.parametrize("size", [32_767, 32_768, 70_001, 5_000_000])
def test_many_word_types_do_not_overflow_the_keys(size):
    ids = np.array([size - 1, size - 2, 0, size - 1], np.int32)
    found = count_pairs(padded(ids, np.array([0]), 2, size), size, 2)
    assert [*zip(*found, strict=True)] == [(0, size - 2, 2), (0, size - 1, 3), (size - 2, size - 1, 3)]
