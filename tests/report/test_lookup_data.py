"""What the page can look up, and what keeps its size bounded."""

import numpy as np
import pytest

from lexcomp.analysis import corpus
from lexcomp.report import as_written, vocabulary
from lexcomp.report.steps import Steps
from lexcomp.report.view import View
from lexcomp.store.commits import Store
from lexcomp.units import Calendar


def known(store, findings=()):
    read = View.of(Store.open(store), {}).corpus
    return vocabulary.vocabulary(read, Steps.over(range(1900, 1908), Calendar("year")), findings, ())


def test_authors_are_counted_across_years(logbook):
    words = known(logbook).words
    assert "passedword" in words  # one author a year, and another each year
    assert not {"ownword", "twoword", "onceword"} & {*words}
    assert "ownword" in known(logbook, ["ownword"]).words


@pytest.mark.parametrize("large", [False, True])
def test_a_full_page_keeps_the_commonest_words_and_says_how_common(logbook, monkeypatch, large):
    everything = known(logbook)
    uses = dict(zip(everything.words, everything.counts.sum(axis=1), strict=True))
    monkeypatch.setattr(vocabulary, "_MOST_COUNTS", 8 * 10)
    monkeypatch.setattr("lexcomp.analysis.stretches._WORDS", 500)
    monkeypatch.setattr(corpus, "LARGE", 0 if large else 10**9)
    some = known(logbook)
    assert 0 < len(some.words) <= 10 and some.words == [word for word in uses if uses[word] >= some.least_uses]
    assert np.array_equal(some.counts, everything.counts[: len(some.words)])


def test_a_long_feed_is_drawn_in_whole_weeks():
    steps = Steps.over(range(100, 100 + 3650), Calendar("day"))
    assert (steps.width, steps.size) == (14, 261)
    assert steps.sums([100, 113, 114, 3749], [1, 2, 4, 8]) == [3, 4, *[0] * 258, 8]
    assert Steps.over(range(366), Calendar("day")).width == 1


def pair(word, loser, newer, older, **more):
    examples = [(loser, [(0, *line) for line in older]), (word, [(1, *line) for line in newer])]
    return {"word": word, "loser": loser, "lemmas": [word, loser], "relation": "word", "examples": examples} | more


def test_a_card_has_the_forms_and_capitals_of_its_sentences():
    older = [("the risks facing ", "NATO", " now"), ("to face ", "NATO", ".")]
    newer = [("", "Allies", " met"), ("those facing ", "allies", " now")]
    told = pair("ally", "nato", newer, older, shown={"left": "face ", "right": ""})
    as_written.respell(told, {"face": ["face", "facing"]})
    assert (told["word"], told["loser"]) == ("ally", "NATO")
    assert told["shown"] == {"left": "facing ", "right": "", "old": "NATO", "new": "allies"}


def test_each_spelling_is_quoted_only_as_it_is_spelt():
    lines = [("a ", "land-locked", " state"), ("a ", "landlocked", " state")]
    told = pair("landlock", "land-lock", lines, lines, shown=None, lemmas=["landlock"] * 2)
    as_written.respell(told, {})
    assert [[line[2] for line in lines] for _, lines in told["examples"]] == [["land-locked"], ["landlocked"]]
    assert as_written.spelt("land-lock", ["landlocked", "lan-dlocked", "land-locked"]) == "land-locked"
