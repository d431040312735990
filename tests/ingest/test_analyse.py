import json
import shlex
import shutil
import time
from functools import partial

import pandas as pd
import pyarrow.parquet as pq
import pytest

from lexcomp import synthetic
from lexcomp.ingest.job import ingest
from lexcomp.jobs import analyse
from tests.stores import SPEC, assert_same_results, snapshot, tables, write_jsonl

TOKENIZED = SPEC.layer | {"text": {"tokenized": True}}


def test_planted_words_are_found(reference):
    targets = pd.read_csv(reference / "results/targets.csv", encoding="utf-8-sig")
    planted = {replacement.word for replacement in synthetic.Truth(SPEC).replacements}
    assert len(planted & set(targets.word)) >= 0.9 * len(planted)


def test_partitions_parts_and_batches_change_nothing(corpus, reference, tmp_path):
    table = pq.read_table(corpus)
    spark = {"spark": {"partitions": 7, "part_tokens": 20_000, "distribute": True}}
    for batch in (2, 0, 1):
        pq.write_table(
            table.take([*range(batch, len(table), 3)][::-1]), tmp_path / f"{batch}.parquet", row_group_size=50
        )
        ingest([tmp_path / f"{batch}.parquet"], tmp_path / "store", TOKENIZED | spark)
    assert tables(tmp_path / "store") == tables(reference)
    assert_same_results(analyse(tmp_path / "store", spark).folder, reference / "results")


@pytest.mark.parametrize(
    "change",
    [{"targets": {"span": 4}}, {"space": {"window": 3}}, {"topic": {"size": 9}}, {"space": {"dimensions": 20}}],
)
def test_other_settings_give_fresh_results_and_touch_no_data(store, reference, change):
    data, earlier = snapshot(store / "data"), pd.read_parquet(store / "results/targets.parquet")
    results = analyse(store, change)
    assert results.run["onsets"]["reused"] == 0
    assert not results.targets.equalization_range.equals(earlier.equalization_range)
    assert snapshot(store / "data") == data
    again = analyse(store, {})  # the change was for that run only
    assert again.run["onsets"]["reused"] == again.run["onsets"]["with_targets"] > 0
    assert_same_results(again.folder, reference / "results")


@pytest.mark.slow
def test_merging_equals_editing_the_text(corpus, store, tmp_path):
    targets = pd.read_parquet(store / "results/targets.parquet")
    merge = {targets.word[0]: targets.word[1], targets.nearest[2]: "newword"}
    texts = pd.read_parquet(corpus)
    texts["text"] = [" ".join(merge.get(word, word) for word in text.split()) for text in texts.text]
    texts.to_parquet(tmp_path / "edited.parquet")
    ingest([tmp_path / "edited.parquet"], tmp_path / "edited", TOKENIZED)
    edited = analyse(tmp_path / "edited", {}).folder
    (tmp_path / "merge.csv").write_text("".join(f"{old},{new}\n" for old, new in merge.items()))
    chosen = {"words": {"merge": str(tmp_path / "merge.csv")}}
    assert_same_results(analyse(store, chosen).folder, edited)
    ingest([], store, chosen)
    assert tables(store) == tables(tmp_path / "edited")


def test_ignored_words_leave_the_totals_and_the_neighbours(store):
    before = pd.read_parquet(store / "results/targets.parquet")
    after = analyse(store, {"words": {"ignore": [before.word[0], before.nearest[1]]}})
    assert before.word[0] not in set(after.targets.word)
    assert before.nearest[1] not in set(after.walks.neighbour)
    assert after.targets.set_index("word").tokens_before[before.word[1]] < before.tokens_before[1]


def test_too_strict_a_setting_is_named_with_a_value_that_works(store, cli):
    done = cli("analyse", "--store", store, "--min-count", 50_000, "--min-vocabulary", 20)
    assert done.code == 0 and "No word qualifies" in done.out and "targets.min_count = 50000" in done.out
    advice = json.loads((store / "results/run.json").read_text())["advice"]
    command = next(line for line in done.out.splitlines() if line.startswith("  lexcomp analyse "))
    assert f"--min-count {advice['changes']['min_count']}" in command
    assert cli(*shlex.split(command)[1:]).code == 0
    assert pd.read_parquet(store / "results/targets.parquet").equalization_range.count() == advice["targets"] > 0


def test_a_tiny_vocabulary_and_a_target_without_context(tmp_path):
    old = [f"w{i % 30} w{i * 7 % 30} w{i * i % 29} fading" for i in range(90)]
    new = [text.replace("fading", "heir") for text in old]
    rows = [
        {"year": 2000 + y, "text": text} for y in range(4) for text in (old if y < 2 else [*new, *["alien other"] * 40])
    ]
    chosen = {"text": {"tokenized": True}, "targets": {"span": 2, "min_count": 50}, "space": {"min_vocabulary": 2}}
    ingest([write_jsonl(tmp_path / "a.jsonl", rows)], tmp_path / "store", chosen)
    results = analyse(tmp_path / "store", {})
    targets = results.targets.set_index("word")
    assert (targets.nearest["heir"], targets.reason["heir"]) == ("fading", "")
    assert "small_vocabulary" in targets["flags"]["heir"]
    assert pd.isna(targets.equalization_range["alien"]) and "shares no context" in targets.reason["alien"]
    assert "usable targets" in results.regression["fits"]["paper"]["message"]


@pytest.mark.slow
def test_raw_un_speeches(shared, cli, tmp_path):
    assert cli("run", shared / "data/ungdc.parquet", "--store", tmp_path).code == 0
    words = set(pd.read_parquet(tmp_path / "results/targets.parquet").word)
    assert {"globalization", "sustainable"} <= words and not {"bosnia", "obama", "rhodesia"} & words
    assert "csce" in analyse(tmp_path, {"words": {"names": "keep"}}).targets.set_index("word").losers["osce"].split()


def test_a_large_corpus_is_added_up_and_solved_in_tasks_with_the_same_results(store, reference, monkeypatch):
    monkeypatch.setattr("lexcomp.analysis.corpus.LARGE", 0)
    shutil.rmtree(store / "cache")
    results, expected = (
        analyse(store, {"spark": {"partitions": 3}}),
        json.loads((reference / "results/run.json").read_text()),
    )
    assert_same_results(results.folder, reference / "results")
    assert all(results.run[key] == expected[key] for key in ("funnel", "store", "onsets"))


def _endless_search(marker, *_):
    marker.touch()
    time.sleep(600)


def test_a_failed_analysis_leaves_no_task_running(store, spark, tmp_path, monkeypatch):
    def fail(*_):
        while not (tmp_path / "begun").exists():
            time.sleep(0.05)
        raise ZeroDivisionError

    monkeypatch.setattr("lexcomp.analysis.corpus.LARGE", 0)
    monkeypatch.setattr("lexcomp.analysis.replacements._search", partial(_endless_search, tmp_path / "begun"))
    monkeypatch.setattr("lexcomp.analysis.corpus.Corpus.read", fail)
    with pytest.raises(ZeroDivisionError):
        analyse(store, {}, session=spark)
    deadline = time.monotonic() + 30
    while spark.sparkContext.statusTracker().getActiveJobsIds():
        assert time.monotonic() < deadline
        time.sleep(0.05)
