"""The counting of contexts, against a plain counter."""

from collections import Counter
from itertools import pairwise

import numpy as np
import pytest
import scipy.sparse as sp
from hypothesis import given, settings
from hypothesis import strategies as st

from lexcomp.model.replacements import loops
from lexcomp.model.replacements.counting import Stream, of_phrases, of_words

# Forms 0 and 1 are one content word, and 2 and 3 others; 4 is a function word, 5 a numeral and 6 a full stop.
WORD = np.array([0, 0, 1, 2, 3, 4, 5], np.int32)
CONTENT, OPENS, STOP = (np.isin(range(7), forms) for forms in ([0, 1, 2, 3], [0, 1, 2, 3, 5], [6]))


PHRASES = {(0, 2): 0, (1, 2): 0, (2, 2): 1, (5, 3): 2}  # by their forms; as terms, they follow the six words
DOCUMENTS = st.lists(st.lists(st.integers(0, 6), max_size=40), max_size=4)


def phrases_of(document):
    return {at: 6 + PHRASES[two] for at, two in enumerate(pairwise(document)) if two in PHRASES}


def stream_of(documents):
    forms, bounds = np.array([f for one in documents for f in one], np.int32), np.cumsum([0, *map(len, documents)])
    starting = np.array([phrases_of(one).get(at, 5) - 6 for one in documents for at in range(len(one))], np.int32)
    places = np.flatnonzero(starting >= 0).astype(np.int32)
    return Stream(forms, bounds, WORD, CONTENT, OPENS, STOP), places, starting[places]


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
    rows = np.repeat(range(len(table.sizes)), table.sizes)
    return dict(zip(zip(rows, *np.divmod(table.columns, 2), strict=True), table.counts, strict=True))


@given(DOCUMENTS)
def test_counts_equal_a_plain_counters(documents):
    stream, *phrases = stream_of(documents)
    found = cells_of(of_words(stream)) | cells_of(of_phrases(stream, *phrases, 3))
    assert found == sum(map(plainly, documents), Counter())


@settings(deadline=None)
@given(DOCUMENTS, st.integers(1, 3))
def test_a_documents_uses_are_damped_past_twice_their_share_and_sampled_by_content(documents, stride):
    (stream, places, numbers), running, rate = stream_of(documents), np.arange(9) < 5, np.full(9, 0.02)
    about = running * 1.0, rate, (marks := np.arange(9))
    sums, lengths, _, cells = loops.by_document(
        stream.forms, stream.bounds, WORD.astype(np.uint16), places, 6 + numbers, about, stride
    )
    uses = np.array([np.bincount([*WORD[one], *phrases_of(one).values()], minlength=9) for one in documents])
    uses = uses.reshape(-1, 9)
    fair = 1 + 2 * (uses @ running)[:, None] * rate
    damped = np.minimum(uses, fair) + fair * np.log(np.maximum(uses / fair, 1))
    assert lengths.tolist() == (uses @ running).tolist()
    assert np.array(sums) == pytest.approx(np.array([uses.sum(axis=0), damped.sum(axis=0)]), rel=1e-5)
    sample = damped[uses @ marks % stride == 0]
    assert sp.csr_array(cells, shape=sample.shape).toarray() == pytest.approx(sample, rel=1e-5)


def test_a_vocabulary_whose_keys_pass_32_bits():
    forms = np.tile(np.arange(80_000, dtype=np.int32), 2)
    no = np.zeros(80_000, bool)
    counts = of_words(Stream(forms, np.array([0, 80_000, 160_000]), forms[:80_000], ~no, no, no))
    assert (counts.columns == 2 * np.arange(1, 80_000)).all() and (counts.counts == 2).all()


@given(st.integers(0, 1000))
def test_documents_are_added_up_by_several_groupings_at_once(seed):
    table = sp.random_array((30, 7), density=0.3, rng=seed, dtype=np.float32, format="csc")
    groups = np.random.default_rng(seed).integers(0, 4, (30, 3), np.uint8)
    expected = np.einsum("dt,dwg->twg", table.toarray(), groups[:, :, None] == np.arange(4))
    found = [loops.grouped(table[:, [term]].indices, table[:, [term]].data, groups, 4) for term in range(7)]
    assert np.array(found) == pytest.approx(expected, rel=1e-5)
