"""The search for replacements, from raw text to its tables and sentences."""

import shutil

import numpy as np
import pandas as pd
import pytest

import lexcomp
from lexcomp.analysis.replacements import searching
from lexcomp.ingest.configuration import settings_for
from lexcomp.ingest.job import ingest
from lexcomp.model.replacements import calibration, gathering
from lexcomp.model.replacements.columns import COLUMNS
from lexcomp.query.parts import parts_for
from lexcomp.spark.workers import InProcess
from lexcomp.store.commits import Store
from tests.search.speeches import GERMAN, speeches


def stored(table, folder, layer=None):
    folder.mkdir(exist_ok=True)
    table.to_parquet(path := folder / f"{len([*folder.iterdir()])}.parquet")
    ingest([path], folder / "store", layer or {})
    return folder / "store"


def searched(store, layer=None):
    opened = Store.open(store)
    parts = parts_for(opened, settings_for(opened.manifest, layer or {}), InProcess())
    with searching(parts, tuple, InProcess()) as found:
        return found()


def pairs_in(found):
    return found.tables["replacements"].set_index(["word", "loser"]).sort_index()


@pytest.fixture(scope="module")
def corpus():
    return speeches()


@pytest.fixture(scope="module")
def store(corpus, tmp_path_factory, spark):
    return stored(corpus, tmp_path_factory.mktemp("search"))


@pytest.fixture(scope="module")
def found(store):
    return searched(store)


def test_just_the_planted_pairs_are_strong_and_each_has_its_relation(found):
    pairs = pairs_in(found)
    strong = pairs[pairs.strength == "strong"].relation.to_dict()
    for skipping in (("podcast", "wireless"), ("castro", "abbot")):
        strong.pop(skipping, None)
    assert strong == {
        ("border", "frontier"): "word",
        ("lorry", "motor carriage"): "word",
        ("between", "amongst"): "word",
        ("radio", "wireless"): "word",
        ("podcast", "radio"): "word",
        ("connection", "connexion"): "spelling",
        ("cooperation", "co-operation"): "spelling",
        ("lanka", "ceylon"): "name",
        ("sixth", "fifth"): "series",
        ("brandt", "abbot"): "series",
        ("castro", "brandt"): "series",
    }
    assert pairs.chain["radio", "wireless"] == "wireless → radio → podcast"


def test_pairs_of_words_come_first_and_best_first(found):
    table = found.tables["replacements"]
    assert [*table][:5] == ["word", "onset", "loser", "score", "flags"]
    assert table.relation.drop_duplicates().tolist() == ["word", "spelling", "name", "series"]
    assert all(scores.is_monotonic_decreasing for _, scores in table.groupby("relation").score)


def test_a_words_further_losers_must_score_higher_than_its_first():
    rows = [(1, 2, 0.5, ""), (1, 3, 0.35, ""), (1, 4, 0.27, ""), (5, 6, 0.9, "one_author"), (5, 7, 0.26, "")]
    pairs = calibration.with_strength(pd.DataFrame(rows, columns=["new", "old", "score", "flags"]).assign(z=9), 4)
    assert pairs.old[pairs.strength == "strong"].tolist() == [2, 3, 7]
    assert pairs.score.is_monotonic_decreasing


def test_one_author_and_a_transcripts_format_do_not_pass_for_language(found):
    pairs = pairs_in(found)
    assert pairs["flags"]["paradigm", "maxim"] == "one_author"
    assert pairs["flags"]["inaudible", "laughter"] == "format"


def test_the_evidence_agrees_with_the_text(found, corpus):
    pair = pairs_in(found).loc["border", "frontier"]
    later = corpus.text[corpus.year.between(pair.onset_unit, pair.after_last_unit)]
    new, old = (later.str.count(f" {word} ").sum() for word in ("border", "frontier"))
    assert (pair.word_after, pair.loser_after, pair.share_after) == (new, old, pytest.approx(new / (new + old)))
    assert pair.crossover_low_unit < 1966 < pair.crossover_high_unit < pair.crossover_low_unit + 4
    assert pair.gain_from_loser > 0.7 > 0.2 > pair.gain_from_growth
    clearest = found.tables["handovers"].query("word == 'border'").iloc[0]
    assert clearest.share_before < 0.3 < 0.7 < clearest.share_after
    assert pair.contexts.startswith(" → ".join(clearest.context.replace("_", word) for word in ("frontier", "border")))
    curve = found.tables["curves"].query("term == 'border'").set_index("unit")["count"]
    assert (
        curve.to_dict() == corpus.text.str.count(" border ").groupby(corpus.year).sum().loc[lambda n: n > 0].to_dict()
    )


def test_every_other_word_has_its_standing(found):
    movers, standings = found.tables["movers"].set_index("word"), found.tables["standings"].set_index("word")
    assert movers.direction[["satellite", "telegraph"]].tolist() == ["riser", "faller"]
    assert not {"border", "connection", "connexion"} & {*movers.index}
    assert standings.standing[["satellite", "drama", "dogma"]].tolist() == ["mover", "stable", "stable"]
    assert "spelling" in standings.standing[["connection", "connexion"]].tolist()


def test_merged_and_ignored_words(store, tmp_path):
    (tmp_path / "merge.csv").write_text("frontier,border\n")
    found = searched(store, {"words": {"merge": str(tmp_path / "merge.csv"), "ignore": ["Wireless"]}})
    pairs = found.tables["replacements"]
    assert not {"border", "frontier", "wireless"} & {*pairs.word, *pairs.loser} and "podcast" in {*pairs.word}


def test_a_subcorpus_and_bins(store):
    assert ("paradigm", "maxim") not in pairs_in(searched(store, {"corpus": {"where": ["author!=speaker0"]}})).index
    binned = searched(store, {"corpus": {"bin": 10}})
    assert binned.summary["counted"] == 0 and binned.summary["blocks"] == 4
    assert pairs_in(binned).loc[("border", "frontier"), ["strength", "crossover"]].tolist() == ["strong", "1960"]


def test_one_date_gives_empty_tables_and_says_why(store):
    found = searched(store, {"corpus": {"bin": 100}})
    assert "two" in found.summary["note"]
    assert {name: " ".join(table) for name, table in found.tables.items() if table.empty} == COLUMNS


def test_a_damaged_count_is_made_again(store, found):
    entry = min((store / "cache/contexts").iterdir(), key=lambda path: path.stat().st_mtime)
    entry.write_bytes(entry.read_bytes()[:200])
    again = searched(store)
    assert again.summary["counted"] == 1
    pd.testing.assert_frame_equal(again.tables["replacements"], found.tables["replacements"])


@pytest.mark.slow
def test_neither_order_nor_parts_nor_batches_matter_and_a_new_year_counts_only_itself(
    store, corpus, tmp_path, monkeypatch
):
    mixed, small = corpus.sample(frac=1, random_state=1), {"spark": {"part_tokens": 700}}
    other = stored(mixed[mixed.year < 1989], tmp_path, small)
    earlier = searched(other).summary["counted"]
    stored(mixed[mixed.year == 1989], tmp_path, small)
    assert earlier > 60 and searched(other).summary["reused"] == earlier
    for cells in (gathering._MOST_CELLS, 40_000):  # and where a large corpus would be pruned and sampled
        monkeypatch.setattr(gathering, "_MOST_CELLS", cells)
        monkeypatch.setattr(gathering, "_MOST_DOCUMENT_CELLS", cells)
        one, another = searched(store), searched(other)
        assert one.summary["strong"] > 2
        for name, table in one.tables.items():
            pd.testing.assert_frame_equal(table, another.tables[name], atol=1e-4)


@pytest.mark.slow
def test_counts_go_with_their_part(corpus, tmp_path):
    store = stored(corpus[corpus.year < 1953], tmp_path)
    searched(store)
    corpus[corpus.year < 1952].to_parquet(tmp_path / "0.parquet")
    ingest([tmp_path / "0.parquet"], store, {})
    searched(store)
    assert sorted(path.name[:4] for path in (store / "cache/contexts").iterdir()) == ["1950", "1951"]


@pytest.mark.slow
def test_with_shuffled_dates_nothing_is_headlined(corpus, tmp_path, cli):
    store = stored(corpus.assign(year=np.random.default_rng(0).permutation(corpus.year)), tmp_path)
    assert cli("analyse", "--store", store).out.startswith("No replacement of one word by another is strong")
    assert (lexcomp.Analysis(store).replacements.strength == "possible").all()


@pytest.mark.slow
def test_german_names_and_spellings(tmp_path, spark):
    corpus = speeches(GERMAN, "das K{}")
    pairs = pairs_in(searched(stored(corpus.replace("And", "Und", regex=True), tmp_path, {"text": {"language": "de"}})))
    assert pairs.relation["kino", "lichtspiel"] == "word"
    assert pairs.relation["kowalski", "brandauer"] == "name"
    assert pairs.relation["dass", "daß"] == pairs.relation["wachstum", "wachsthum"] == "spelling"


@pytest.mark.slow
def test_a_store_without_text_is_searched_for_content_words(corpus, tmp_path, cli):
    store = stored(corpus, tmp_path, {"text": {"keep_text": False}})
    assert "only content words" in cli("analyse", "--store", store).out
    pairs = lexcomp.Analysis(store).replacements.set_index("word")
    assert pairs.relation[["border", "lanka"]].tolist() == ["word", "name"] and "between" not in pairs.index
    assert "replaced “frontier”" in cli("explain", "border", "--store", store).out


@pytest.mark.slow
def test_the_summary_explain_and_the_api_show_the_pairs(store, tmp_path, cli):
    store = shutil.copytree(store, tmp_path / "store")
    summary = cli("analyse", "--store", store).out
    assert (
        summary.startswith("Who took whose place")
        and "paradigm" not in summary.partition("The paper")[0].partition("Rose")[0]
    )
    for asked, pair in {
        "frontier": "“border” replaced “frontier”",
        "Motor carriage": "“lorry” replaced “motor carriage”",
        "amongst": "“between” replaced “amongst”",
        "cooperation": "“cooperation” replaced the spelling “co-operation”",
    }.items():
        told = cli("explain", asked, "--store", store).out
        assert told.startswith(pair) and "share of the two, from none to all" in told
        assert all(f"[{term}]" in told for term in pair.replace("”", "“").split("“")[1::2])
    assert cli("explain", "drama", "--store", store).out.startswith("“drama” neither rose nor fell")
    analysis = lexcomp.Analysis(store)
    shares = analysis.share_curve("border", "frontier").share
    assert shares["1950"] < 0.1 < 0.9 < shares["1989"] and len(analysis.handovers) and len(analysis.movers)
    with pytest.raises(lexcomp.InputError, match="don't list"):
        analysis.share_curve("drama", "dogma")
