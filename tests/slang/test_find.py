import json
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest
from lxml import html

from lexcomp import settings
from lexcomp.slang import find, shift
from tests.slang.corpus import PLANTED, plus, posts

MARKUP = "<script>alert(1)</script>"


@pytest.fixture(scope="module")
def table():
    table = plus(posts(), "raiders", [f"Buy SPMZ now, offer {n}" for n in range(400)], author="account_spammer")
    table = plus(table, "raiders", [f"Buy ADZ now, offer {n}" for n in range(400)], author="account_spammer")
    table = plus(table, "raiders", [f"What is this ADZ number {n}" for n in range(3)])
    table = plus(table, "raiders", [f"{MARKUP} QZX said /u/account_named null {n}" for n in range(30)])
    return pd.concat([table, table.head(10)])


@pytest.fixture(scope="module")
def found(table, tmp_path_factory, spark):
    folder = tmp_path_factory.mktemp("slang")
    table.to_parquet(folder / "posts.parquet", index=False)
    (folder / "glossary.csv").write_text("community,term\nRaiders,KJ\nRaiders,gw2\nRaiders,two words\n")
    chosen = settings.load(slang={"glossary": str(folder / "glossary.csv")})
    return find(folder / "posts.parquet", folder / "out", chosen, spark)


def test_planted_words_lead_and_a_shared_abbreviation_does_not(found):
    for community, planted in PLANTED.items():
        ranking = list(found.top(50)[community])
        assert {word.lower() for word in planted} <= set(ranking[:8])
        assert ranking.index("faq") > ranking.index(planted[0].lower())


def test_one_prolific_account_cannot_make_a_word_slang(found):
    raiders = found.words[found.words.community == "raiders"].set_index("word")
    assert raiders.log_odds["spmz"] > raiders.log_odds["kj"]
    assert raiders.score["spmz"] < raiders.score[raiders.authors >= 3].min()
    assert raiders.score["adz"] < raiders.score["kj"]  # though three others quote it


def test_the_files(found, table):
    words = pd.read_csv(f"{found.out}/words.csv", keep_default_na=False)
    assert list(words.columns[:4]) == ["community", "word", "count", "score"]
    assert words.groupby("community").score.is_monotonic_decreasing.all()
    assert words.set_index(["community", "word"])["count"]["raiders", "null"] == 30
    assert found.dropped == {"duplicate": 10}
    assert found.communities.documents.sum() == len(table) - 10
    figures = found.retrieval.set_index("score").loc["score"]
    assert (figures.community, figures.terms, figures.scorable, figures.recall_25) == ("raiders", 3, 2, 1)


def test_users_text_stays_text_and_accounts_stay_out(found):
    page = html.parse(f"{found.out}/report.html").getroot()
    assert "</script> QZX" in page.text_content()
    assert not any("alert(1)" in (script.text or "") for script in page.iter("script"))
    assert all(path.is_file() and b"account_" not in path.read_bytes() for path in Path(found.out).iterdir())


def test_one_file_a_community_in_other_partitions_and_without_a_glossary_gives_the_same(found, table, tmp_path):
    (tmp_path / "in").mkdir()
    for community, own in table.groupby("community"):
        own.drop(columns="community")[::-1].to_csv(tmp_path / "in" / f"{community}.csv", index=False)
    again = find(tmp_path / "in", tmp_path / "out", settings.load(spark={"partitions": 3}))
    pd.testing.assert_frame_equal(again.words, found.words.drop(columns="in_glossary"))
    pd.testing.assert_frame_equal(again.examples, found.examples)


def test_a_single_community_without_examples(cli, tmp_path):
    (tmp_path / "raiders.txt").write_text("\n".join(posts().query("community == 'raiders'").text + " I didn't."))
    done = cli("slang", tmp_path / "raiders.txt", "--out", tmp_path / "out", "--set", "report.examples=false")
    words = pd.read_csv(tmp_path / "out" / "words.csv")
    assert done.code == 0
    assert {"kj", "gw2"} <= set(words.word[:3])
    assert "didn" not in set(words.word[:5])
    assert words.npmi.isna().all()
    assert not (tmp_path / "out" / "examples.csv").exists()
    assert "near the" not in (tmp_path / "out" / "report.html").read_text()


def test_no_candidate_is_no_error_and_every_record_is_counted(cli, tmp_path):
    lines = [json.dumps({"subreddit": "a", "body": "few words", "id": str(n), "created_utc": 1e9}) for n in range(3)]
    (tmp_path / "RC.jsonl").write_text("\n".join([lines[0], "{broken", *lines[1:]]) + "\n")
    arguments = "slang", tmp_path / "RC.jsonl", "--out", tmp_path / "out"
    refused = cli(*arguments)
    assert refused.code == 2
    assert "RC.jsonl: 1 of 4 records" in refused.err and "line 2" in refused.err
    done = cli(*arguments, "--set", "source.max_rejected=0.5")
    assert done.code == 0
    assert "No word occurs 5 times" in done.out
    assert pd.read_csv(tmp_path / "out" / "rejects.csv").line.tolist() == [2]


def test_shift_without_torch_gives_the_install_command(cli, tmp_path, monkeypatch):
    monkeypatch.setattr(shift, "find_spec", lambda name: None)
    done = cli("slang", tmp_path, "--out", tmp_path / "out", "--shift")
    assert done.code == 2
    assert "pip install '.[slang]'" in done.err


def test_counting_imports_no_torch():
    subprocess.run([sys.executable, "-c", "import sys, lexcomp.slang; sys.exit('torch' in sys.modules)"], check=True)


@pytest.mark.slow
def test_the_default_score_beats_npmi_on_real_glossaries(shared, tmp_path):
    chosen = settings.load(slang={"glossary": str(shared / "data/glossaries.csv")}, report={"examples": False})
    means = find(shared / "data/reddit.parquet", tmp_path, chosen).retrieval.groupby("score").mean(numeric_only=True)
    assert means.average_precision["score"] >= 2.5 * means.average_precision["npmi"]
    assert means.recall_10["score"] >= 0.6
