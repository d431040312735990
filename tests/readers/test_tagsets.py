import unicodedata
from importlib import resources

import pytest

from lexcomp.errors import InputError
from lexcomp.settings import Settings, load
from lexcomp.text.tagset import classify

TAGS = {  # content words, names, others
    "claws7": (
        "nn1 nn2 jj jj@_nn1%_vv0 vvd rr rrr rr_jj@ NN1",
        "np1 nn1_np1@",
        "nnu nnu2 vbz vm rrq rg rp ii_nn1 y null",
    ),
    "stts": ("NN ADJA ADJD ADV VVFIN", "NE", "ART VAFIN VMFIN CARD $."),
    "czech": ("NNIP1-----A---- AAFS1----1A---- VB-S---3P-AA--- Db-------------", "", "RR--6---------- Cn-S1----------"),
    "estonian": ("S A C U G V D S.sg.n", "H H.sg.g", "P J K N O Y Z P.pl.n"),
    "universal": ("NOUN VERB ADJ ADV", "PROPN", "AUX ADP NUM PUNCT"),
    "penn": ("NN NNS JJR VBD VVG RB", "NNP NNPS NP", "MD DT CD RP WRB"),
}


@pytest.mark.parametrize("tagset", TAGS)
def test_built_in_tagsets(tagset):
    kind = classify(tagset, load())
    for expected, tags in zip(("content", "name", "other"), TAGS[tagset], strict=True):
        assert {tag: kind("word", tag) for tag in tags.split()} == dict.fromkeys(tags.split(), expected)
    assert kind("word", "") == "other"


def test_only_czech_takes_a_capitalised_lemma_for_a_name():
    assert classify("czech", load())("Praha", "NNFS1-----A----") == "name"
    assert classify("stts", load())("Haus", "NN") == "content"


def test_a_tagset_file_travels_inside_the_settings(tmp_path):
    (path := tmp_path / "own.toml").write_text("content = ['subst:.*']\nnames = ['prop']")
    settings = Settings.model_validate_json(load(source={"tagset": str(path)}).model_dump_json())
    path.write_text("content = ['(']")
    assert [classify("custom", settings)("a", tag) for tag in ("subst:sg", "prop", "prep")] == [
        "content",
        "name",
        "other",
    ]
    with pytest.raises(InputError, match="not a tagset"):
        load(source={"tagset": str(path)})
    with pytest.raises(InputError, match=r"source\.tagset"):
        classify("custom", load())


@pytest.mark.parametrize(
    "source",
    [{"tagset": "claws"}, {"since": "1880-13"}, {"since": 1900, "until": 1899}, {"where": "fic"}, {"encoding": "hex"}],
)
def test_bad_source_settings_are_refused_by_name(source):
    with pytest.raises(InputError, match=rf"source\.{next(iter(source))}"):
        load(source=source)


@pytest.mark.parametrize(
    ("preset", "expected"),
    {
        "coha": ("en", "1880", "2009", 10, True),
        "dta": ("de", "1800", "1919", 10, False),
        "erc": ("et", "1994", "2007", 5, False),
        "syn2006pub": ("cs", "1991", "2004", 5, False),
    }.items(),
)
def test_presets_have_the_papers_years_and_spans(preset, expected):
    s = load(preset)
    assert (s.text.language, s.source.since, s.source.until, s.targets.span, s.phrases.enabled) == expected


def test_lists_of_function_words_hold_function_words_only():
    lists = {
        entry.name: [word for word in entry.read_text("utf-8").splitlines() if word and not word.startswith("#")]
        for entry in resources.files("lexcomp.text").joinpath("function_words").iterdir()
    }
    for words in lists.values():
        assert all(word.isalpha() and word == unicodedata.normalize("NFC", word.lower()) for word in words)
        assert len(words) == len(set(words))
    assert {"the", "would", "nt", "seven"} <= set(lists["en.txt"])
    assert not {"name", "call", "show", "part", "side", "front", "serious"} & set(lists["en.txt"])
