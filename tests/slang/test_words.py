import math
import re
from collections import Counter

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import average_precision_score

from lexcomp import settings
from lexcomp.errors import InputError
from lexcomp.slang import markup, retrieval, scores, tallies, words
from lexcomp.text.lemmatize import lemmatizer
from lexcomp.text.tokens import Tokens


def tokens(*texts, posts=True):
    table = pa.table({"text": pa.array(texts, pa.large_string())})
    table = table.append_column("tagset", pa.nulls(len(texts), pa.string())).append_column("tagged", table["text"])
    (done,) = lemmatizer(settings.load(text={"posts": posts, "language": "xx", "stop_list": ()}))(table, Counter())
    return Tokens.of(done["tokens"])


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("KJ in GW2, 2020: a 5x5!", ["kj", "in", "gw2", "a", "5x5"]),
        ("see https://x.org/a_b &amp;gt; /u/some_one @other", ["see"]),
        ("cafe\u0301 café हिन्दी", ["café", "café", "हिन्दी"]),
        ("null nan", ["null", "nan"]),
        ("add Some_Name#1234, or #tag 4", ["add", "or", "tag"]),
        ("[ask us](/message/compose?to=%2Fr%2Fx) at x.com/a, and/or q=%2Fy", ["ask", "us", "at", "and", "or"]),
        ("", []),
    ],
)
@pytest.mark.parametrize("posts", [True, False])
def test_words_are_runs_of_letters_and_digits(text, expected, posts):
    found = words.occurrences(tokens(text, posts=posts))
    assert found.words.take(found.word).to_pylist() == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("> **Bold** and _thin_ ~~old~~ `code` ^up", " Bold and thin old code up"),
        ("see [the rules](/r/x/wiki/rules), or [this]([link]", "see the rules, or this"),
        ("add Name#1234 at x.com/a […]", "add @… at [link] […]"),
        ("f*ck snake_case 2 > 1 #tag", "f*ck snake_case 2 > 1 #tag"),
    ],
)
def test_a_quotation_is_as_its_readers_saw_it(text, expected):
    assert markup.readable(text) == expected


def test_shouting_makes_no_abbreviation():
    read = tokens("The DPS in PvP", "WHY SO LOUD", "OK", "GG WP")
    found = words.occurrences(read)
    abbreviation = found.case(read.bounds.searchsorted(found.token, "right") - 1)[1]
    assert found.words.take(found.word[abbreviation]).to_pylist() == ["dps", "pvp", "ok", "gg", "wp"]


def test_a_long_document_is_cut_into_passages():
    bounds, document = words.passages(tokens("short", "", "seven77 " * 2000))
    assert (bounds.tolist(), document.tolist()) == ([0, 1, 801, 1601, 2001], [0, 2, 2, 2])


@given(
    st.lists(st.tuples(st.integers(0, 1), st.sampled_from([7, -8, None]), st.text("aB1 -", max_size=12)), min_size=1)
)
def test_the_tally_matches_a_plain_count(rows):
    count, passages = Counter(), Counter()
    for number, (community, author, text) in enumerate(rows):
        found = [word for word in re.findall(r"\w+", text.lower()) if not word.isdigit()]
        count.update((community, word) for word in found)
        passages.update((community, word, author or str(number)) for word in set(found))
    votes = Counter()
    for (community, word, _), number in passages.items():
        votes[community, word] += number.bit_length()
    communities, authors, texts = zip(*rows, strict=True)
    tallied = tallies.tally(tokens(*texts), np.array(communities), pa.array(authors, pa.int64()))
    voted = tallies.with_votes(tallied, np.zeros(2, bool)).to_pylist()
    tally = {(r["community"], r["word"]): (r["count"], r["votes"]) for r in voted}
    assert tally == {key: (count[key], votes[key]) for key in count}


def test_npmi_and_log_odds_by_hand():
    one = pd.Series([1.0])
    assert scores.npmi(10 * one, 100 * one, 20 * one, 1000)[0] == pytest.approx(math.log(5) / math.log(100))
    # The prior is 10,000 words at the pooled rate of 1 in 1,000, so it adds 10 uses to each side.
    expected = (math.log(40 / 19_960) - math.log(20 / 39_980)) / math.sqrt(1 / 40 + 1 / 20)
    assert scores.log_odds(30 * one, 10_000 * one, 10 * one, 30_000)[0] == pytest.approx(expected)


def test_the_controlled_shift_removes_frequency_and_keeps_the_rest():
    count = pd.Series(np.arange(5, 205))
    shift = 1 / count
    shift[100], shift[7] = 3 * shift[100], np.nan
    controlled = scores.controlled_shift(shift, count)
    assert controlled[100] == pytest.approx(math.log(3), abs=0.05)
    assert controlled.drop(100).abs().max() < 0.05
    assert np.isnan(controlled[7])


@given(st.lists(st.tuples(st.integers(0, 5), st.booleans()), min_size=1).filter(lambda rows: any(y for _, y in rows)))
def test_average_precision_matches_scikit_learn_with_ties(rows):
    score, listed = map(pd.Series, zip(*rows, strict=True))
    assert retrieval.figures(score, listed)["average_precision"] == pytest.approx(
        average_precision_score(listed, score)
    )


def test_retrieval_figures_by_hand():
    figures = retrieval.figures(pd.Series(range(40, 0, -1)), pd.Series(range(1, 41)).isin([2, 4, 10, 30]))
    assert (figures["reciprocal_rank"], figures["precision_5"], figures["recall_10"]) == (0.5, 0.5, 0.5)
    assert (figures["precision_25"], figures["recall_25"]) == (0.3, 0.75)


@pytest.mark.parametrize(
    ("text", "message"), [("word\nkj\n", "line 1: a glossary"), ("community,term\nwow\n", "line 2")]
)
def test_a_bad_glossary_is_refused(tmp_path, text, message):
    (tmp_path / "g.csv").write_text(text)
    with pytest.raises(InputError, match=message):
        retrieval.read_glossary(str(tmp_path / "g.csv"))
