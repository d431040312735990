"""Real files of each post format, against a plain second reading of the same file."""

import json
from collections import Counter

import pandas as pd
import pytest
import zstandard

from lexcomp import files, readers, settings

SETTINGS = settings.load("twitter")


def read(path):
    batches = [b for split in readers.plan(files.stat(str(path)), SETTINGS) for b in readers.read(split, SETTINGS)]
    assert not [reject for batch in batches for reject in batch.rejects]
    rows = [row for batch in batches for row in batch.documents.to_pylist()]
    found = [
        (r["id"], r["text"], pd.Timestamp(r["time"], unit="us", tz="UTC"), r["author"], r["retweet"]) for r in rows
    ]
    return found, sum((b.dropped for b in batches), Counter()), [id for b in batches for id in b.deleted_posts]


def records(path):
    return [json.loads(line) for line in path.read_bytes().splitlines() if line.strip().endswith(b"}")]


@pytest.mark.parametrize("name", ["stream", "rest_rounded_ids"])
def test_v1(shared, name):
    path = shared / f"samples/twitter_v1/{name}.jsonl"
    assert read(path)[0] == [
        (
            r["id_str"],
            r["extended_tweet"]["full_text"] if "extended_tweet" in r else r.get("full_text") or r["text"],
            pd.Timestamp(r["created_at"]),
            r["user"]["id_str"],
            "retweeted_status" in r,
        )
        for r in records(path)
    ]


def test_v1_notices(shared):
    path = shared / "samples/twitter_v1/notices.jsonl"
    assert read(path) == ([], {"a notice": 1}, [str(records(path)[0]["delete"]["status"]["id"])])


@pytest.mark.parametrize("name", ["pages/search_pages", "pages/edits", "stream/filtered_stream", "flat/flat"])
def test_v2(shared, name):
    path = shared / f"samples/twitter_v2_{name}.jsonl"
    data = [record.get("data", record) for record in records(path)]
    found, dropped, _ = read(path)
    assert found == [
        (
            r["id"],
            r["text"],
            pd.Timestamp(r["created_at"]),
            r["author_id"],
            "retweeted" in [reference["type"] for reference in r.get("referenced_tweets", [])],
        )
        for item in data
        for r in (item if isinstance(item, list) else [item])
    ]
    assert dropped == ({"cut short": 1} if "stream" in name else {})


def test_v2_default_fields(shared):
    path = shared / "samples/twitter_v2_pages/recent_search_default_fields.json"
    found = read(path)[0]
    assert [(id, text, author) for id, text, _, author, _ in found] == [
        (r["id"], r["text"], None) for r in records(path)[0]["data"]
    ]
    for _, text, time, *_ in found:  # each of these posts states when it was sent
        assert abs(time - pd.Timestamp(text[:26], tz="UTC")) < pd.Timedelta(seconds=2)


def test_twarc_csv(shared):
    path = shared / "samples/twarc_csv/tweets.csv"
    rows = pd.read_csv(path, dtype=str, keep_default_na=False).to_dict("records")
    assert read(path)[0] == [
        (
            r["id"],
            r["text"].replace("\\n", "\n"),
            pd.Timestamp(r["created_at"]),
            r["author_id"],
            r["referenced_tweets.retweeted.id"] != "",
        )
        for r in rows
    ]


def test_archive(shared):
    folder = shared / "samples/twitter_archive"
    tweets, notes, headers = (
        [next(iter(record.values())) for record in json.loads((folder / name).read_bytes().partition(b"=")[2])]
        for name in ("tweets.js", "note-tweet.js", "tweet-headers.js")
    )
    long = {pd.Timestamp(note["createdAt"]): note["core"]["text"] for note in notes}
    (chosen,), _ = readers.select(files.find(folder), SETTINGS)
    found = read(chosen.url)[0]
    assert found == [
        (
            r["id_str"],
            long.get(pd.Timestamp(r["created_at"]), r["full_text"]),
            pd.Timestamp(r["created_at"]),
            headers[0]["user_id"],
            r["full_text"].startswith("RT @"),
        )
        for r in tweets
    ]
    assert set(long.values()) <= {text for _, text, *_ in found}


@pytest.mark.parametrize("name", ["comments.ndjson", "submissions.ndjson", "comments_long_window.zst"])
def test_reddit(shared, tmp_path, name):
    plain = path = shared / "samples/reddit" / name
    if name.endswith(".zst"):
        plain = tmp_path / "plain"
        plain.write_bytes(
            zstandard.ZstdDecompressor(max_window_size=2**31).decompressobj().decompress(path.read_bytes())
        )
    gone = ("", "[removed]", "[deleted]")
    expected = [
        (
            ("t1_" if "body" in r else "t3_") + r["id"],
            "\n\n".join(r[key] for key in ("body", "title", "selftext") if r.get(key, "") not in gone),
            pd.Timestamp(int(r["created_utc"]), unit="s", tz="UTC"),
            None if r["author"] == "[deleted]" else r["author"],
            False,
        )
        for r in records(plain)
    ]
    found, dropped, _ = read(path)
    assert found == [post for post in expected if post[1]] and len(found) + dropped.total() == len(expected)


def test_bluesky(shared):
    path = shared / "samples/bluesky_jetstream/events.jsonl"
    expected = {"create": [], "delete": []}
    for r in records(path):
        if (commit := r.get("commit")) and commit["collection"].endswith("post"):
            uri = f"at://{r['did']}/{commit['collection']}/{commit['rkey']}"
            text, time = commit.get("record", {}).get("text", ""), pd.Timestamp(r["time_us"], unit="us", tz="UTC")
            expected[commit["operation"]].append((uri, text, time, r["did"], commit["collection"].endswith("repost")))
    found, dropped, deleted = read(path)
    assert found == expected["create"] and deleted == [expected["delete"][0][0]]
    assert len(found) + dropped.total() + len(deleted) == len(records(path))
