from itertools import pairwise

import pyarrow as pa
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from lexcomp.settings import load
from lexcomp.text.lemmas import CAPITAL, MID_SENTENCE, Lemmas
from lexcomp.text.strings import split
from lexcomp.text.tokenizer import _pattern, cut, readings
from lexcomp.text.tokens import Kind, Tokens
from tests.text.test_lemmas import process


def tokens(document, **text):
    return Tokens.of(process(document, **text)["tokens"])


def column(name, document, **text):
    found = tokens(document, **text)
    return found.types[name].take(found.ids).to_pylist()


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        ("en", "nation's don’t o'clock we'll 'tis boys'", "nation 's don’t o'clock we 'll ' tis boys '"),
        ("en", "long-term pre- war--peace and/or a_b", "long-term pre - war -- peace and / or a _ b"),
        ("en", "U.S.-led e.g., Mr. end.Next", "U.S. - led e.g. , Mr . end . Next"),
        ("en", "3.5% 1,000, (A.Smith)", "3.5 % 1,000 , ( A . Smith )"),
        ("en", "#vaccine #1 C# #stay_home#now", "#vaccine # 1 C # #stay_home #now"),
        ("en", "(www.example.org/a-b x@y", "( www.example.org/a-b x @ y"),
        ("fr", "l'homme qu’il aujourd'hui dit-il", "l' homme qu’ il aujourd'hui dit-il"),
        ("it", "dell'anno", "dell' anno"),
        ("de", "geht's Groß-Britannien", "geht's Groß-Britannien"),
    ],
)  # fmt: skip
def test_the_rule_for_cutting(language, text, expected):
    assert [token for string in text.split() for token in cut(string, language, False)] == expected.split()


def test_every_token_has_a_lemma_and_a_kind():
    text = "Whilst the media's G7 ox weren't in 1990, see www.example.org"
    assert column("lemma", text)[:5] == ["whilst", "the", "medium", "'s", "g7"]
    kinds = " ".join(Kind(kind).name.lower() for kind in column("kind", text))
    assert kinds == "function function content function other other function function number punctuation content link"
    assert tokens(text).words().tolist() == [10]
    assert column("lemma", "It was them") == ["it", "be", "they"]


def test_a_hashtag_is_a_form_of_its_own_and_accounts_are_masked():
    text = "#Vaccine vaccine .@someone, u/other (https://t.co/x"
    assert column("key", text, posts=True) == ["#vaccine", "vaccine", ".", "@…", ",", "@…", "(", "[link]"]
    assert column("lemma", text, posts=True)[:2] == ["vaccine", "vaccine"]


def test_tagged_tokens_keep_their_tags():
    tagged = ["Rome\tRome\tnp1", "was\tbe\tvbdz", "n't\tnot\txx", "built\tbuild\tvvn", "12\t12\tmc", ",\t,\ty"]
    document = {"tagged": tagged, "tagset": "claws7"}
    kinds = [Kind.NAME, Kind.FUNCTION, Kind.FUNCTION, Kind.CONTENT, Kind.NUMBER, Kind.PUNCTUATION]
    assert column("kind", document) == kinds and column("tag", document)[0] == "np1"
    assert tokens(document).text(0, 6) == "Rome wasn't built 12,"
    assert ("was", "n't") in readings("Wasn’t", load().text)


@pytest.mark.parametrize(
    ("text", "mid_sentence"),
    [("we met Mr. Quill", True), ("we met J. Quill", True), ("we met (Quill", True), ("we left. Quill", False),
     ('we left.”) Quill', False), ("(Quill", False), ("we said: “Quill", False)],
)  # fmt: skip
def test_only_the_edge_of_a_sentence_excuses_a_capital(text, mid_sentence):
    flags = Lemmas.of(process("an earlier document", text)).flags[-1]
    assert flags & CAPITAL and bool(flags & MID_SENTENCE) == mid_sentence


_PIECES = st.sampled_from([*"ab ZÉß1.,'’-#@/()_*😷\t\n", "n't", "'s", "www.", "e\u0301", " "])


@given(st.lists(st.lists(_PIECES, max_size=20).map("".join), min_size=1, max_size=4))
def test_tokens_give_the_text_back_and_a_query_is_cut_as_the_text_is(texts):
    texts = [text.replace("-", "-x") for text in texts]  # a hyphen before a space may be mended
    found = Tokens.of(process(*texts)["tokens"])
    for text, start, stop in zip(texts, found.bounds, found.bounds[1:], strict=False):
        assert found.text(start, stop) == " ".join(text.split())
        if text.strip() and "*" not in text:
            assert readings(text, load().text)[0] == tuple(found.types["key"].take(found.ids[start:stop]).to_pylist())


def test_a_star_in_a_query_is_part_of_its_word():
    assert readings("Global* *ing", load().text) == [("global*", "*ing")]
    assert readings("a.b C's", load(text={"tokenized": True}).text) == [("a.b", "c's")]


@given(st.lists(st.none() | st.text(" \t\n\x0b\xa0\u3000aé😷", max_size=12), min_size=1, max_size=5))
def test_texts_are_split_as_python_splits_them(texts):
    distinct, ids, bounds = split(pa.chunked_array([texts[:1], texts[1:]], pa.large_string()))
    found = [distinct.take(ids[start:stop]).to_pylist() for start, stop in pairwise(bounds)]
    assert found == [(text or "").split() for text in texts] and len(distinct) == len(distinct.unique())


@given(st.text("wWaUs.,?'", min_size=1, max_size=5), st.sampled_from(["en", "fr", "it"]), st.booleans())
@example("www.", "en", False)
def test_the_quick_ways_to_cut_agree_with_the_pattern(string, language, posts):
    assert cut(string, language, posts) == [token[0] for token in _pattern(language, posts, False).finditer(string)]
