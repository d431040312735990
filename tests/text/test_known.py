"""What a worker remembers from batch to batch must change no result."""

from collections import Counter

import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexcomp.readers.contract import DOCUMENTS
from lexcomp.settings import load
from lexcomp.text import known
from lexcomp.text.lemmatize import Lemmatizer
from lexcomp.text.lexicon import Lexicon
from lexcomp.text.numbering import Numbering
from lexcomp.text.strings import split

WORDS = st.sampled_from(["The", "Ships", "ships,", "Mr.", "ADA", "sank.", "(it's)", "\u200b", "@ada", "www.x.org", "é"])
BATCHES = st.lists(st.lists(st.lists(WORDS, max_size=8).map(" ".join), min_size=1, max_size=3), max_size=5)


def rows(lemmatize, texts):
    (table,) = lemmatize(pa.Table.from_pylist([{"text": text} for text in texts], DOCUMENTS), Counter())
    return table.select(["tokens", "words", "lemmas", "flags", "text_key"]).to_pylist()


@given(st.lists(st.lists(st.text("aé", max_size=2), max_size=6), max_size=5))
def test_strings_keep_their_numbers(batches):
    numbering, expected = Numbering(), {}
    for batch in batches:
        numbers = numbering.of(pa.chunked_array([batch[:2], batch[2:]], pa.large_string()))
        assert numbers.tolist() == [expected.setdefault(string, len(expected)) for string in batch]
    assert numbering.strings.to_pylist() == [*expected]


@given(BATCHES, st.booleans(), st.sampled_from([3, 1000]))
def test_a_batch_gives_the_same_after_any_others(batches, posts, most):
    settings = load(text={"posts": posts})
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(known, "_MOST_STRINGS", most)
        worker = Lemmatizer(settings)
        assert [rows(worker, texts) for texts in batches] == [rows(Lemmatizer(settings), texts) for texts in batches]


def test_a_string_is_analysed_once_and_a_failure_leaves_nothing_behind():
    asked, lexicon = [], Lexicon(load())

    def analyse(string):
        asked.append(string)
        if string == "bad":
            raise MemoryError
        return lexicon.raw(string)

    def written(text):
        tokens, _ = worker.tokens(split(pa.chunked_array([[text]])))
        return tokens.types["form"].take(tokens.ids).to_pylist()

    worker = known.Known(analyse)
    assert written("a b, a") + written("b, c") == ["a", "b", ",", "a", "b", ",", "c"] and asked == ["a", "b,", "c"]
    with pytest.raises(MemoryError):
        written("d bad e")
    assert written("e a d") == ["e", "a", "d"]
