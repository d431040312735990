"""The counting of contexts, against a plain counter."""

from collections import Counter
from itertools import pairwise
from types import SimpleNamespace
from unittest.mock import patch

import numpy as np
import pyarrow as pa
import pytest
import scipy.sparse as sp
from hypothesis import given, settings
from hypothesis import strategies as st

from lexcomp.model.replacements import gathering, loops
from lexcomp.model.replacements.counting import Index, Stream
from lexcomp.model.replacements.tables import LEFT
from lexcomp.query.contexts import Context, around
from lexcomp.text.tokens import Kind, Tokens

# Forms 0 and 1 are one content word, and 2 and 3 others; 4 is a function word, 5 a numeral and 6 a full stop.
WORD = np.array([0, 0, 1, 2, 3, 4, 5], np.uint16)
CONTENT, STOP = (np.isin(range(7), forms) for forms in ([0, 1, 2, 3], [6]))

PHRASES = {(0, 2): 0, (1, 2): 0, (2, 2): 1, (5, 3): 2}  # by their forms; as terms, they follow the six words
DOCUMENTS = st.lists(st.lists(st.integers(0, 6), max_size=40), min_size=1, max_size=4)


def phrases_of(document):
    return {at: 6 + PHRASES[two] for at, two in enumerate(pairwise(document)) if two in PHRASES}


def indexed(documents):
    forms, bounds = np.array([f for one in documents for f in one], np.int32), np.cumsum([0, *map(len, documents)])
    starting = np.array([phrases_of(one).get(at, 5) - 6 for one in documents for at in range(len(one))], np.int32)
    places = np.flatnonzero(starting >= 0).astype(np.int32)
    stream = Stream(forms, bounds, CONTENT, STOP)
    return stream, Index.of(stream, WORD, places, np.add.outer([6, 9], starting[places]), 12)


def plainly(document):
    phrases = phrases_of(document)
    cells = Counter()
    for left in range(len(document) - 1):
        links = [(left + 1, 0)]
        following = [at for at in range(left + 1, len(document)) if CONTENT[document[at]] or STOP[document[at]]]
        if CONTENT[document[left]] and following and following[0] > left + 1 and CONTENT[document[following[0]]]:
            links.append((following[0], 1))
        for right, far in links:
            first, second = WORD[document[left]], WORD[document[right]]
            cells.update([(first, second, far), (phrases.get(left - 1), second, far), (first, phrases.get(right), far)])
    return Counter({cell: times.bit_length() for cell, times in cells.items() if None not in cell})


def cells_of(table):
    """The last three rows hold what stands before each phrase."""
    cells = zip(np.repeat(range(12), table.sizes), *np.divmod(table.columns, 2), table.counts, strict=True)
    return {((row, word, far) if row < 9 else (word, row - 3, far)): count for row, word, far, count in cells}


@settings(max_examples=300)
@given(st.lists(DOCUMENTS, min_size=1, max_size=5), st.sampled_from([0, 50, 10**6]))
def test_counts_equal_a_plain_counters_however_many_batches_are_held(batches, held):
    with patch.object(gathering, "_HELD", held):
        total = gathering._total((indexed(documents)[1].followers() for documents in batches), 6)
    assert cells_of(total) == sum((plainly(one) for documents in batches for one in documents), Counter())


@settings(max_examples=200)
@given(st.lists(st.lists(st.integers(0, 6), max_size=9), min_size=1, max_size=6))
def test_a_query_sees_the_contexts_that_the_search_does(documents):
    (stream, index), keys = indexed(documents), [*"abcde."]
    kinds = [*[Kind.CONTENT] * 4, Kind.FUNCTION, Kind.FUNCTION, Kind.PUNCTUATION]
    tokens = Tokens(pa.table({"key": np.take(keys, WORD), "kind": np.uint8(kinds)}), stream.forms, stream.bounds)
    start = np.flatnonzero(WORD[stream.forms] == 0)
    matches = SimpleNamespace(start=start, stop=start + 1, document=np.searchsorted(stream.bounds, start, "right") - 1)
    expected = Counter()
    for (first, second, far), count in cells_of(gathering._total([index.followers()], 6)).items():
        for own, other, follows in (first, second, True), (second, first, False):
            if own == 0 and other < 6:
                expected[Context(keys[other].strip("."), follows, bool(far))] = count
    assert around(tokens, matches) == expected


@given(DOCUMENTS, st.integers(1, 3))
def test_a_documents_uses_are_damped_past_twice_their_share(documents, stride):
    (stream, index), running, rates, marks = indexed(documents), np.arange(9) < 5, np.full(9, 0.02), np.arange(9)
    lengths, contents = loops.by_document(stream.forms, stream.bounds, running[WORD] * 1.0, marks[WORD])
    uses = np.array([np.bincount([*WORD[one], *phrases_of(one).values()], minlength=9) for one in documents])
    assert lengths.tolist() == (uses @ running).tolist() and contents.tolist() == (uses[:, :6] @ marks[:6]).tolist()

    numbers = np.arange(len(documents), dtype=np.int32)
    sums, cells = index.damped(lengths, rates, np.where(numbers % stride, -1, numbers // stride))
    fair = 1 + 2 * lengths[:, None] * rates
    damped = np.minimum(uses, fair) + fair * np.log(np.maximum(uses / fair, 1))
    assert sums == pytest.approx(damped.sum(axis=0), rel=1e-5)
    sample = damped[::stride].T
    twice = sp.csr_array(gathering._side_by_side([cells, cells], [sample.shape[1]] * 2), (9, 2 * sample.shape[1]))
    assert twice.toarray() == pytest.approx(np.hstack([sample, sample]), rel=1e-5)


@given(DOCUMENTS, st.integers(1, 60))
def test_cells_are_pruned_by_their_share_of_the_rarer_terms_uses(documents, most):
    cells = cells_of(total := gathering._total([indexed(documents)[1].followers()], 6))
    uses = np.float32([1, 2, 3, 5, 7, 11, 13, 17, 19, 13, 17, 19])
    worth = {cell: np.float32(count) / min(uses[cell[0]], uses[cell[1]]) for cell, count in cells.items()}
    least = sorted([0] * (most + 1) + [*worth.values()])[-most - 1]
    assert cells_of(gathering._within(total, most, uses)) == {c: n for c, n in cells.items() if worth[c] > least}


@given(DOCUMENTS)
def test_each_cell_is_filed_under_both_terms_with_words_as_contexts(documents):
    total, expected = gathering._total([indexed(documents)[1].followers()], 6), np.zeros((9, 9 * 4))
    for (first, second, far), count in cells_of(total).items():
        expected[first, 4 * second + far] += count
        expected[second, 4 * first + LEFT + far] += count
    starts, totals, room = np.zeros(10, np.int64), np.zeros(6 * 4), 2 * len(total.columns)
    contexts, weights = np.zeros(room, np.int32), np.zeros(room, np.float32)
    loops.both_ways(*total, 6, starts, contexts, weights, totals)
    assert (sp.csr_array((weights, contexts, starts), (9, 6 * 4)).toarray() == expected[:, : 6 * 4]).all()
    assert (totals == expected[:6, : 6 * 4].sum(axis=0)).all()


@given(st.integers(0, 1000))
def test_documents_are_added_up_by_several_groupings_at_once(seed):
    table = sp.random_array((30, 7), density=0.3, rng=seed, dtype=np.float32, format="csc")
    groups = np.random.default_rng(seed).integers(0, 4, (30, 3), np.uint8)
    expected = np.einsum("dt,dwg->twg", table.toarray(), groups[:, :, None] == np.arange(4))
    found = [loops.grouped(table[:, [term]].indices, table[:, [term]].data, groups, 4) for term in range(7)]
    assert np.array(found) == pytest.approx(expected, rel=1e-5)
