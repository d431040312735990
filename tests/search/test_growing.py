"""A large feed's search keeps its settled blocks from day to day."""

import shutil

import numpy as np
import pandas as pd
import pytest

from lexcomp.analysis import replacements
from lexcomp.ingest.job import ingest
from lexcomp.model.replacements.standings import why
from lexcomp.model.replacements.timeline import LEAST_Z, Timeline
from lexcomp.store import derived
from lexcomp.store.commits import Store
from tests.search.speeches import speeches
from tests.search.test_search import pairs_in, searched, stored

DAYS = pd.date_range("2020-01-01", periods=120).strftime("%Y-%m-%d")  # in 40 blocks of three


@pytest.fixture(scope="module")
def feed():
    table = speeches().drop(columns="year").assign(date=DAYS.repeat(2))
    table.loc[table.date == DAYS[-2], "text"] += " And the zorble. And the frontier." * 30
    return table


@pytest.fixture
def read(monkeypatch):
    """The days whose text a search has read. Every store counts as large."""
    days, stream = set(), replacements._Cached.stream

    def watched(batches, number):
        days.add(str(np.datetime64(int(batches.units[number]), "D")))
        return stream(batches, number)

    monkeypatch.setattr(replacements._Cached, "stream", watched)
    monkeypatch.setattr("lexcomp.analysis.corpus.LARGE", 0)
    return days


def begun(feed, days, folder):
    return stored(feed[feed.date.isin(days)], folder, {"text": {"unit": "day"}})


def assert_as_afresh(found, store):
    shutil.rmtree(store / "cache/blocks")
    for name, table in searched(store).tables.items():
        pd.testing.assert_frame_equal(table, found.tables[name], check_exact=True)


def test_a_term_of_the_last_block_alone_could_not_have_moved():
    for days in range(49, 800):
        timeline = Timeline.of(np.arange(days), np.ones(days), feed=True)
        sizes, uses = np.bincount(timeline.blocks) * 1e6, np.eye(timeline.size)[-1:] * 1e5
        assert timeline.growing and timeline.size <= 48
        assert timeline.movement(uses, sizes, np.ones(1)).z.max() < LEAST_Z


@pytest.mark.parametrize(("days", "last", "feed"), [(300, 1, False), (48, 1, True), (300, 100, True)])
def test_all_blocks_choose_terms_in_a_short_or_closed_corpus_or_if_the_last_is_large(days, last, feed):
    timeline = Timeline.of(np.arange(days), np.append(np.ones(days - 1), last), feed)
    assert timeline.settled == timeline.size


@pytest.mark.slow
def test_a_new_day_reads_only_its_block_and_finds_what_a_fresh_search_does(feed, tmp_path, spark, read):
    searched(store := begun(feed, DAYS[:-3], tmp_path))
    for day, expected in ((DAYS[-3], DAYS[:-2]), (DAYS[-2], DAYS[-3:-1])):  # the first settles a block
        read.clear()
        found = searched(begun(feed, [day], tmp_path))
        assert sorted(read) == [*expected]
    assert len([*(store / "cache/blocks").iterdir()]) <= 2 * 41
    assert_as_afresh(found, store)
    assert pairs_in(found).strength["border", "frontier"] == "strong"
    counts = found.tables["standings"].set_index("word")["count"]
    assert counts["frontier"] == feed.text[feed.date < DAYS[-1]].str.count("frontier").sum()
    assert "zorble" not in counts and f"20 uses by {DAYS[-4]}" in why(None, "zorble", found.summary)


@pytest.mark.slow
def test_kept_blocks_follow_damage_settings_changed_days_and_deletions(feed, tmp_path, spark, read):
    first, kept = searched(store := begun(feed, DAYS, tmp_path)), tmp_path / "store/cache/blocks"
    for entry in sorted(old := {*kept.iterdir()})[::2]:
        entry.write_bytes(entry.read_bytes()[:200])
    pd.testing.assert_frame_equal(searched(store).tables["replacements"], first.tables["replacements"])

    (tmp_path / "ignore.txt").write_text("border\n")
    assert "border" not in {
        *searched(store, {"words": {"ignore": str(tmp_path / "ignore.txt")}}).tables["standings"].word
    }
    read.clear()
    searched(store)
    assert sorted(read) == [*DAYS[-3:]]

    feed[1:].to_parquet(tmp_path / "0.parquet")
    ingest([tmp_path / "0.parquet"], store, {})
    found = searched(store)
    assert old.isdisjoint(kept.iterdir()) and not found.tables["curves"].equals(first.tables["curves"])
    assert_as_afresh(found, store)

    units = np.array(DAYS, "datetime64[D]").astype(int)
    derived.forget(Store.open(store), [units[-1]])
    assert len([*kept.iterdir()]) == 41
    derived.forget(Store.open(store), [units[50]])
    assert not [*kept.glob("*")]
