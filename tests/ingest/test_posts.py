import json
import random
from datetime import UTC, datetime, timedelta

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from lexcomp import files
from lexcomp.ingest import changes
from lexcomp.ingest.duplicates import COUNTED, Rules, id_ranges
from lexcomp.ingest.job import ingest
from lexcomp.jobs import analyse
from lexcomp.store.commits import Store
from tests.stores import assert_same_results, counts, leftovers, snapshot, tables, write_jsonl

POSTS = {"text": {"posts": True, "unit": "day", "tokenized": True}}
MODEL = {"targets": {"span": 5, "min_count": 40}, "space": {"min_vocabulary": 10, "dimensions": 10}}


def post(id, day, text, user="someone", hour=12):
    time = datetime(2020, 6, 1, tzinfo=UTC) + timedelta(days=day, hours=hour)
    return {"id": str(id), "created_at": time.isoformat(), "user": user, "text": text}


def feed(days=14, each=120, accounts=300):
    """From day 5 on, `campaign` stands where `slogan` stood."""
    draw, posts = random.Random(0), []
    for n in range(days * each):
        words, user = [f"w{draw.randrange(40)}" for _ in range(6)], f"account{draw.randrange(300)}"
        if n % 6 == 0:
            words[2:4], user = ["w0", "campaign" if n // each >= 5 else "slogan"], f"account{n // 6 % accounts}"
        posts.append(post(10_000 + n, n // each, " ".join(words), user, hour=n % each / each * 24))
    return posts


def stored_text(store):
    return str([pq.read_table(path).to_pylist() for path in store.rglob("*.parquet")]) + str(snapshot(store))


def test_any_order_of_arrival_gives_one_clean_run(tmp_path):
    posts = feed()
    posts += [one | {"id": f"9{one['id']}", "user": "copier"} for one in posts[::50]]  # the same text
    posts += [post(one["id"], 13, one["text"], one["user"]) for one in posts[:200:40]]  # the same post, days later
    ingest([write_jsonl(tmp_path / "all.jsonl", posts)], tmp_path / "clean", POSTS | MODEL)
    assert counts(tmp_path / "clean").total() == 14 * 120 * 6
    random.Random(1).shuffle(posts)
    for number, batch in enumerate([posts[:700], posts[1200:], posts[600:1300], posts[:100]]):
        spark = {"spark": {"part_tokens": 300}} if number == 2 else {}
        ingest([write_jsonl(tmp_path / "landing/today.jsonl", batch).parent], tmp_path / "fed", POSTS | MODEL | spark)
    assert tables(tmp_path / "fed") == tables(tmp_path / "clean") and not leftovers(tmp_path / "fed")
    folders = (analyse(tmp_path / name, {}).folder for name in ("fed", "clean"))
    assert_same_results(*folders, may_be_empty=("replacements", "handovers"))


@pytest.mark.parametrize(("accounts", "targets", "refused"), [(3, [], ["campaign"]), (300, ["campaign"], [])])
def test_a_campaign_of_three_accounts_is_refused(cli, tmp_path, accounts, targets, refused):
    ingest([write_jsonl(tmp_path / "a.jsonl", feed(accounts=accounts))], tmp_path / "store", POSTS | MODEL)
    done = cli("analyse", "--store", tmp_path / "store")
    assert pd.read_parquet(tmp_path / "store/results/targets.parquet").word.tolist() == targets
    assert ("few accounts use them: campaign" in done.out) == bool(refused)


def test_a_new_day_touches_only_itself_and_old_onsets_are_reused(cli, tmp_path):
    posts, store = feed(), tmp_path / "store"
    ingest([write_jsonl(tmp_path / "a.jsonl", posts)], store, POSTS | MODEL)
    analyse(store, {})
    before = Store.open(store).manifest.parts
    later = [post(20_000 + n, 14 + n // 20, f"w{n % 37} fresh w{n % 40} n{n}", f"account{n}") for n in range(100)]
    assert ingest([write_jsonl(tmp_path / "b.jsonl", [*later, posts[0]])], store, {}).units_written == 5
    assert all(part in Store.open(store).manifest.parts for part in before)
    out = cli("analyse", "--store", store).out
    assert "New since the last run: fresh." in out and "1 of 2 onsets were unchanged" in out


def test_hourly_batches_leave_files_in_proportion_to_days(tmp_path):
    for hour in range(4):
        write_jsonl(tmp_path / f"in/{hour}.jsonl", [post(hour, 0, f"word{hour}", hour=hour)])
        ingest([tmp_path / "in"], tmp_path / "store", POSTS | {"spark": {"partitions": 1}})
    assert len(snapshot(tmp_path / "store")) == 6  # a manifest, the sources, and one part's four files


def test_the_full_text_and_the_first_version_count(tmp_path):
    def tweet(id, time, text, first=None):
        return {
            "id": id,
            "created_at": time,
            "author_id": "7",
            "text": text,
            "edit_history_tweet_ids": [first or id, id],
        }

    edit = tweet("102", "2020-06-02T00:10:00.000Z", "corrected words", first="101")
    cut = tweet("100", "2020-06-01T10:00:00.000Z", "a long sto…")
    ingest([write_jsonl(tmp_path / "a.jsonl", [edit, cut])], tmp_path / "store", POSTS)
    assert counts(tmp_path / "store")["corrected"] == 1
    late = [tweet("101", "2020-06-01T23:50:00.000Z", "first words"), cut | {"text": "a long story told"}]
    ingest([write_jsonl(tmp_path / "b.jsonl", late)], tmp_path / "store", {})
    assert set(counts(tmp_path / "store")) == {"a", "long", "story", "told", "first", "words"}


def test_a_growing_file_and_a_bad_one(cli, tmp_path):
    store, lines = tmp_path / "store", [json.dumps(post(n, n * 2, f"word{n}")) + "\n" for n in range(3)]
    (tmp_path / "in").mkdir()
    (tmp_path / "in/stream.jsonl").write_text(lines[0] + lines[1][:30])
    (tmp_path / "in/bad.jsonl").write_text(json.dumps(post(9, 0, "lost")) + "\nnot json\n")
    done = cli("ingest", tmp_path / "in", "--store", store, "--config", "twitter", "--tokenized", "--json")
    assert done.code == 3 and "bad.jsonl" in done.err and json.loads(done.out)["dropped"] == {"cut short": 1}
    (tmp_path / "in/stream.jsonl").write_text("".join(lines))
    assert cli("ingest", tmp_path / "in", "--store", store).code == 3
    assert set(counts(store)) == {"word0", "word1", "word2"}
    assert "Gaps: 2020-06-02, 2020-06-04" in cli("status", "--store", store).out
    write_jsonl(tmp_path / "in/bad.jsonl", [post(9, 0, "mended")])
    assert cli("ingest", tmp_path / "in", "--store", store).code == 0
    assert counts(store)["mended"] == 1


def test_posts_appended_during_a_run_are_read_by_the_next(tmp_path, monkeypatch):
    path, find = write_jsonl(tmp_path / "stream.jsonl", [post(1, 0, "early")]), files.find

    def find_then_grow(source):
        found = find(source)
        write_jsonl(path, [post(1, 0, "early"), post(2, 0, "late")])
        return found

    with monkeypatch.context() as patched:
        patched.setattr(files, "find", find_then_grow)
        ingest([path], tmp_path / "store", POSTS)
    ingest([path], tmp_path / "store", {})
    assert counts(tmp_path / "store") == {"early": 1, "late": 1}


def test_a_file_that_was_out_of_reach_is_tried_again(tmp_path, monkeypatch):
    away, judge = write_jsonl(tmp_path / "in/b.jsonl", [post(2, 0, "second")]), changes.changes
    write_jsonl(tmp_path / "in/a.jsonl", [post(1, 0, "first")])

    def then_hide(*arguments):
        away.rename(tmp_path / "hidden")
        return judge(*arguments)

    with monkeypatch.context() as patched:
        patched.setattr(changes, "changes", then_hide)
        assert list(ingest([tmp_path / "in"], tmp_path / "store", POSTS).files_failed) == [str(away)]
    (tmp_path / "hidden").rename(away)
    assert not ingest([tmp_path / "in"], tmp_path / "store", {}).files_failed
    assert counts(tmp_path / "store") == {"first": 1, "second": 1}


def test_forgotten_posts_leave_the_disk_and_stay_out(cli, tmp_path):
    store = tmp_path / "store"
    posts = [post(1, 0, "secretive", "ann"), post(2, 0, "shared words", "bob", 1), post(3, 0, "shared words", "cy", 2)]
    posts += [post(4, 1, "private", "bob"), post(5, 1, "retracted", "cy")]
    ingest([write_jsonl(tmp_path / "a.jsonl", posts)], store, {"text": {"posts": True, "unit": "day"}})
    assert "secretive" in stored_text(store)
    assert "Removed 3 posts" in cli("forget", "--store", store, "--post", "1", "--account", "bob").out
    notices = [{"delete": {"status": {"id_str": id, "user_id_str": "99"}}} for id in ("5", "6")]
    ingest([write_jsonl(tmp_path / "notices.jsonl", notices)], store, {})
    ingest([write_jsonl(tmp_path / "again.jsonl", [*posts, post(6, 2, "belated")])], store, {})
    assert counts(store) == {"share": 1, "word": 1}  # the copy now counts in the original's place
    assert not any(word in stored_text(store) for word in ("secretive", "private", "retract", "belated"))


def test_no_account_is_in_the_store(cli, tmp_path, monkeypatch):
    commit = {"operation": "create", "collection": "app.bsky.feed.post", "rkey": "3kabc", "record": {"text": "hello"}}
    event = {"did": "did:plc:covertaccount", "time_us": 1_725_911_162_329_308, "kind": "commit", "commit": commit}
    write_jsonl(tmp_path / "in/coverthandle.jsonl", [post(1, 0, "some words", "coverthandle")])
    write_jsonl(tmp_path / "in/events.jsonl", [event])
    monkeypatch.setenv("LEXCOMP_AUTHOR_KEY", "covertkey")
    assert cli("run", tmp_path / "in", "--store", tmp_path / "s", "--config", "twitter", "--tokenized").code == 0
    assert counts(tmp_path / "s").total() == 3 and "covert" not in stored_text(tmp_path / "s")
    cli("forget", "--store", tmp_path / "s", "--post", "at://did:plc:covertaccount/app.bsky.feed.post/3kabc")
    assert counts(tmp_path / "s").total() == 2 and "covert" not in stored_text(tmp_path / "s")
    monkeypatch.delenv("LEXCOMP_AUTHOR_KEY")
    assert "LEXCOMP_AUTHOR_KEY is not" in cli("forget", "--store", tmp_path / "s", "--account", "x").err


def test_the_day_follows_the_configured_zone(cli, tmp_path, monkeypatch):
    monkeypatch.setenv("TZ", "Europe/London")
    ingest([write_jsonl(tmp_path / "a.jsonl", [post(1, 0, "late", hour=23.5)])], tmp_path / "store", POSTS)
    assert "2020-06-01 to" in cli("status", "--store", tmp_path / "store").out
    ingest([], tmp_path / "store", {"text": {"timezone": "Europe/London"}}, rebuild=True)
    assert "2020-06-02 to" in cli("status", "--store", tmp_path / "store").out


def test_an_empty_landing_folder_is_no_error(cli, tmp_path):
    (tmp_path / "in").mkdir()
    done = cli("ingest", tmp_path / "in", "--store", tmp_path / "store", "--config", "twitter")
    assert (done.code, done.out.splitlines()[0]) == (0, "Nothing new.")


@pytest.mark.slow
def test_the_pandemic_in_congress_tweets(shared, cli, tmp_path):
    assert cli("run", shared / "data/tweets_2020.parquet", "--config", "twitter", "--store", tmp_path).code == 0
    onsets = pd.read_parquet(tmp_path / "results/targets.parquet").set_index("word").onset
    assert all("2020-02" <= onsets[word] < "2020-04" for word in ("coronavirus", "pandemic", "ventilator"))
    assert counts(tmp_path)["amp"] < 10  # the tweets escape 15% of their ampersands


@pytest.mark.slow
def test_sixty_real_days_in_shuffled_batches(shared, tmp_path):
    year = pd.read_parquet(shared / "data/tweets_2020.parquet")
    day = pd.to_datetime(year.created_at, format="%a %b %d %H:%M:%S %z %Y").dt.dayofyear
    year, week = year[day.between(40, 99)], pd.read_parquet(shared / "data/tweets_week_with_retweets.parquet")
    late = year.sample(frac=0.03, random_state=0)
    batches = [batch for _, batch in year.drop(late.index).groupby(day // 12)] + [late, week[:9000], week[8000:]]
    chosen = {"text": {"posts": True, "unit": "day"}, "targets": {"span": 20}}
    (tmp_path / "all").mkdir()
    year.to_parquet(tmp_path / "all/year.parquet")
    week.to_parquet(tmp_path / "all/week.parquet")
    assert ingest([tmp_path / "all"], tmp_path / "clean", chosen).dropped["retweet"] == 6598
    (tmp_path / "landing").mkdir()
    for number, batch in enumerate(random.Random(0).sample([*batches, batches[1][::-1], late[::-1]], len(batches) + 2)):
        batch.to_parquet(tmp_path / f"landing/{number}.parquet")
        ingest([tmp_path / "landing"], tmp_path / "fed", chosen)
    assert tables(tmp_path / "fed") == tables(tmp_path / "clean")
    assert_same_results(*(analyse(tmp_path / name, {}).folder for name in ("fed", "clean")))


@pytest.mark.parametrize(
    ("ids", "ranges"),
    [
        (["1005", "1001", "1009"], {"4": ["1001", "1009"]}),
        (["1005", "9001", "10050"], {"4": ["1005", "9001"], "5": ["10050", "10050"]}),
        (["t1_b", "t2_a", "t3_c", "t1_a"], {"t1_4": ["t1_a", "t1_b"], "t2_4": ["t2_a"] * 2, "t3_4": ["t3_c"] * 2}),
    ],
)
def test_ids_have_a_range_for_each_length_and_kind(ids, ranges):
    assert id_ranges(pa.table({"id": ids, "original_id": pa.nulls(len(ids), pa.string())})) == ranges


@pytest.mark.parametrize(("edit_removed", "counted"), [(False, [0]), (True, [0, 1])])
def test_only_an_edit_that_remains_makes_one_post_of_two_rows_with_one_number(edit_removed, counted):
    keys = pa.table(
        {"id": ["7", "7", "8"], "original_id": [None, None, "7"], "author": [1, 1, 1], "author_rank": [0, 0, 0]}
        | {"time": [hour * 3_600_000_000 for hour in (1, 2, 3)], "size": [5, 5, 5], "text_key": [10, 11, 12]}
    )
    status = Rules("UTC").statuses(keys, np.array([False, False, edit_removed]), [])
    assert np.flatnonzero(status == COUNTED).tolist() == counted
