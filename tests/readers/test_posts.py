import csv
import gzip
import io
import json
import shutil
from collections import Counter
from datetime import UTC, datetime

import pytest
import zstandard
from hypothesis import given
from hypothesis import strategies as st

from lexcomp import files, readers, settings
from lexcomp.errors import InputError
from lexcomp.readers import posts
from lexcomp.readers.contract import DOCUMENTS, Split

NOON = int(datetime(2020, 3, 11, 12, tzinfo=UTC).timestamp()) * 10**6
LEITH = {"id": "p1", "full_name": "Leith, Scotland", "country_code": "GB", "country": "United Kingdom"}


def v1(id=1, **fields):
    created = "Wed Mar 11 12:00:00 +0000 2020"
    return {"created_at": created, "id_str": str(id), "text": "hello", "user": {"id_str": "7"}} | fields


def v2(id=1, **fields):
    return {"id": str(id), "text": "hello", "author_id": "7", "created_at": "2020-03-11T12:00:00.000Z"} | fields


def reddit(**fields):
    return {"id": "abc", "author": "ann", "subreddit": "wow", "created_utc": NOON // 10**6} | fields


def bluesky(operation="create", collection="post", **record):
    commit = {"operation": operation, "collection": f"app.bsky.feed.{collection}", "rkey": "k", "record": record}
    return {"did": "did:plc:ann", "time_us": NOON, "kind": "commit", "commit": commit}


def lines(*records):
    return b"".join(json.dumps(record).encode() + b"\n" for record in records)


class Read:
    def __init__(self, path, format, start=0, stop=None, **source):
        split = Split(files.stat(str(path)), format, 0, start, stop)
        self.batches = list(posts.read(split, settings.load(source=source)))
        assert all(batch.documents.schema == DOCUMENTS for batch in self.batches)
        self.rows = [row for batch in self.batches for row in batch.documents.to_pylist()]
        self.rejects = [(reject.line, reject.reason) for batch in self.batches for reject in batch.rejects]
        self.dropped = sum((batch.dropped for batch in self.batches), Counter())
        self.deleted_posts = [id for batch in self.batches for id in batch.deleted_posts]
        self.deleted_accounts = [id for batch in self.batches for id in batch.deleted_accounts]

    def __getitem__(self, column):
        return [row[column] for row in self.rows]


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    folder = tmp_path_factory.mktemp("posts")

    def read(content, format=None, name="feed.jsonl", **options):
        (folder / name).write_bytes(content)
        return Read(folder / name, format or posts.recognise(name, content[:65536]), **options)

    return read


def test_v1_gives_the_full_text_the_exact_id_and_true_retweets(read):
    long = v1(2**60 + 1, text="cut…", extended_tweet={"full_text": "cut &amp; whole"}) | {"id": 2.0**60}
    got = read(lines(long, v1(2, full_text="full", retweeted=True), v1(3, retweeted_status=v1(9))))
    assert got["id"] == [str(2**60 + 1), "2", "3"] and got["text"] == ["cut &amp; whole", "full", "hello"]
    assert got["retweet"] == [False, False, True] and got["time"] == [NOON] * 3 and got["author"] == ["7"] * 3


@pytest.mark.parametrize("word", ["tweet", "post"])
@pytest.mark.parametrize("shape", ["page", "stream", "flat", "indented"])
def test_v2_is_read_in_every_shape_and_spelling(read, word, shape):
    data = [
        v2(1, **{f"note_{word}": {"text": "long"}, f"edit_history_{word}_ids": ["1", "2"]}),
        v2(2, **{f"edit_history_{word}_ids": ["1", "2"], f"referenced_{word}s": [{"type": "quoted", "id": "9"}]}),
        v2(3, **{f"referenced_{word}s": [{"type": "retweeted", "id": "9"}]}),
    ]
    page = {"data": data, "includes": {"tweets": [v2(9)]}, "errors": [{"title": "Not Found"}]}
    shapes = {"page": lines(page), "stream": lines(*({"data": post} for post in data)), "flat": lines(*data)}
    got = read(shapes.get(shape) or json.dumps(page, indent=2).encode())
    assert got["text"] == ["long", "hello", "hello"] and got["original_id"] == [None, "1", None]
    assert got["retweet"] == [False, False, True] and got["time"] == [NOON] * 3 and not got.dropped


def test_a_bare_v2_post_is_dated_by_its_id(read):
    id = (NOON // 1000 - 1288834974657) << 22
    got = read(lines({"data": [{"id": str(id), "text": "a"}, {"id": "20", "text": "before such ids"}]}))
    assert (got["time"], got["author"], got.rejects) == ([NOON], [None], [(1, "no usable time")])


def test_notices_delete_or_are_counted_whatever_the_filter(read):
    notices = [
        {"limit": {"track": 5}},
        {"delete": {"status": {"id": 11, "user_id": 7}}},
        {"user_delete": {"id": 12}},
        {"data": {"delete": {"tweet": {"id": "13", "author_id": "7"}}}},
        {"data": {"user_delete": {"user": {"id": "14"}}}},
        {"data": {"user_suspend": {"user": {"id": "15"}}}},
        {"meta": {"result_count": 0}},
        {"errors": [{"title": "operational-disconnect"}]},
    ]
    got = read(b"\r\n" + lines(*notices), languages="en")
    assert (got.deleted_posts, got.deleted_accounts, got.rejects) == (["11", "13"], ["12", "14"], [])
    assert got.dropped == {"a notice": 2, "an empty reply": 1, "an error reply": 1}
    assert all(posts.recognise("a.jsonl", lines(notice)) == "twitter" for notice in notices[:-1])


@pytest.mark.parametrize(
    ("source", "kept"),
    [
        ({"places": "scotland"}, "145"),
        ({"places": "GB"}, "145"),
        ({"places": "CA"}, ""),
        ({"places": ["Fresno, CA"]}, "2"),
        ({"languages": "en,SCO"}, "124"),
        ({"languages": "en", "places": "United Kingdom"}, "1"),
    ],
)
def test_filters_by_language_and_place(read, source, kept):
    content = lines(
        v1(1, lang="en", place=LEITH),
        v1(2, lang="en-GB", place={"full_name": "Fresno, CA", "country_code": "US"}),
        v1(3, lang="und", place=None),
        {"data": [v2(4, lang="sco", geo={"place_id": "p1"})], "includes": {"places": [{"id": "p0"}, LEITH]}},
        v2(5, geo=LEITH | {"place_id": "p1"}),
    )
    got = read(content, **source)
    assert got["id"] == list(kept) and got.dropped.total() == 5 - len(kept)


def test_reddit(read):
    got = read(
        lines(
            reddit(body="a comment", author="[deleted]"),
            reddit(title="Title", selftext="more", created_utc=str(NOON // 10**6)),
            reddit(title="Title", selftext="[removed]", created_utc=NOON / 1e6),
            reddit(body="[deleted]"),
        )
    )
    assert got["id"] == ["t1_abc", "t3_abc", "t3_abc"] and got["text"] == ["a comment", "Title\n\nmore", "Title"]
    assert got["author"] == [None, "ann", "ann"] and got["community"] == ["wow"] * 3 and got["time"] == [NOON] * 3
    assert got.dropped == {"removed or deleted": 1}


def test_bluesky(read):
    accounts = [{"did": s, "time_us": NOON, "account": {"status": s}} for s in ("deleted", "deactivated")]
    events = bluesky(text="hi"), bluesky(collection="repost"), bluesky(collection="like"), bluesky("delete")
    got = read(lines(*events, bluesky("delete", "repost"), *accounts))
    assert got["id"][:1] == got.deleted_posts == ["at://did:plc:ann/app.bsky.feed.post/k"]
    assert (got["text"], got["retweet"], got["author"][0]) == (["hi", ""], [False, True], "did:plc:ann")
    assert got.deleted_accounts == ["deleted"] and got.dropped == {"not a post": 3}


def test_twarc_csv(read):
    table = io.StringIO()
    header = "id referenced_tweets.retweeted.id author_id created_at text edit_history_tweet_ids geo.full_name".split()  # noqa: SIM905
    rows = [
        ["2", "", "7", "2020-03-11T12:00:00.000Z", "one\\ntwo\nthree", '["1", "2"]', "Leith, Scotland"],
        ["3", "9", "7", "2020-03-11T12:00:00.000Z", "null", "", ""],
        ["4", "", "7", "soon", "late", "", ""],
    ]
    csv.writer(table).writerows([header, *rows])
    got = read(table.getvalue().encode(), name="tweets.csv")
    assert (got["text"], got["retweet"]) == (["one\ntwo\nthree", "null"], [False, True])
    assert got["original_id"] == ["1", None] and [reason for _, reason in got.rejects] == ["no usable time"]
    assert read(table.getvalue().encode(), name="tweets.csv", places="Scotland")["id"] == ["2"]


def test_an_archive_takes_long_posts_and_the_author_from_its_companions(tmp_path):
    def save(name, key, records):
        content = f"window.YTD.{name.replace('-', '_')}.part0 = " + json.dumps([{key: r} for r in records], indent=2)
        (tmp_path / f"{name}.js").write_text(content)

    edit = {"edit": {"initialTweetId": "1"}}
    texts = ["@bo second &amp; la… https://t.co/x", "first and lo…", "RT @bo: hi"]
    save("tweets", "tweet", [v1(i, full_text=t, user=None, edit_info=edit) for i, t in enumerate(texts, 1)])
    format = posts.recognise("tweets.js", (tmp_path / "tweets.js").read_bytes())
    alone = Read(tmp_path / "tweets.js", format)
    assert (alone["text"], alone["author"], alone["retweet"]) == (texts, [None] * 3, [False, False, True])
    assert alone["original_id"] == [None, "1", "1"]

    notes = ["first and longer", "second & last"]
    save("note-tweet", "noteTweet", [{"createdAt": "2020-03-11T12:00:00.000Z", "core": {"text": t}} for t in notes])
    save("tweet-headers", "tweet", [{"tweet_id": "1", "user_id": "7"}])
    joined = Read(tmp_path / "tweets.js", format)
    assert (joined["text"], joined["author"]) == ([notes[1], notes[0], texts[2]], ["7"] * 3)
    assert [path.name for path in tmp_path.iterdir() if not posts.is_companion(path.name)] == ["tweets.js"]

    zipped = shutil.make_archive(tmp_path.with_name("archive"), "zip", tmp_path)
    (split,) = readers.plan(files.stat(zipped), settings.load("twitter"))
    (batch,) = readers.read(split, settings.load("twitter"))
    assert batch.documents["text"].to_pylist() == joined["text"]

    (tmp_path / "tweets.js").write_text("window.YTD.tweets.part0 = [\n{")
    with pytest.raises(InputError, match=r"tweets\.js, line 2"):
        Read(tmp_path / "tweets.js", format)


@pytest.mark.parametrize(
    "head",
    [
        lines({"id": "1", "text": "a", "created_at": "2020-03-11", "user": "ann"}),
        lines({"id": "1", "text": "a", "created_at": "2020-03-11", "user": {"id": 7}, "author_id": "7"}),
        lines({"id": 1, "text": json.dumps(v1()), "subreddit": "wow", "created_utc": 5}),
        lines({"data": "notes", "id": "1", "text": "a"}),
        lines({"data": [{"id": "1", "text": "a", "created_at": "2020-03-11", "user": "ann"}]}),
        lines({"limit": 5, "id": "1", "text": "a"}),
        b"id,text,created_at,user,author_id\n1,a,2020-03-11,ann,7\n",
        b"",
    ],
)
def test_plain_tables_are_not_claimed(head):
    assert posts.recognise("table.jsonl", head) is None and posts.recognise("table.csv", head) is None


def test_a_first_record_longer_than_the_head_is_recognised(read):
    assert len(read(lines({"data": [v2(i) for i in range(2000)]})).rows) == 2000


def test_rejects_give_the_line_and_quote_nothing(read):
    bad = lines(v1(created_at="secret"), v1(text=None), v1(user="secret"), ["secret"], {"secret": 1})
    got = read(lines(v1()) + b'{"secret\n\n' + bad + b'{"text": "\xff secret"}\n' + lines(v1(2)))
    assert got["id"] == ["1", "2"] and [line for line, _ in got.rejects] == [2, 4, 5, 6, 7, 8, 9]
    assert "secret" not in str(got.rejects)


def test_half_an_emoji_is_read(read):
    assert read(lines(v1(text="cut \ud83d"), v1(text="😀 \\ud83d")))["text"] == ["cut \ufffd", "😀 \\ud83d"]


FEED = lines(*(v1(i, text=f"é{i}") for i in range(9)), {"id_str": "9"}, v1(10)).replace(b"\\u00e9", "é".encode())


@given(st.integers(1, FEED.index(b'{"id_str')))
def test_a_file_cut_anywhere_gives_its_complete_records(read, size):
    got, whole = read(FEED[:size], "twitter"), FEED[: size + 1].count(b"\n")
    assert got["id"] == [str(i) for i in range(whole)] and not got.rejects
    assert got.dropped["cut short"] == (b"\n" not in FEED[size - 1 : size + 1])


@pytest.mark.parametrize("line", [1, 5, 9, 10])
def test_splits_give_each_record_once_with_its_line_in_the_file(read, line):
    middle = len(b"".join(FEED.splitlines(keepends=True)[:line]))
    first, second = read(FEED, stop=middle), read(FEED, start=middle)
    assert first.rows + second.rows == read(FEED).rows
    assert [line for line, _ in first.rejects + second.rejects] == [10] and not first.dropped + second.dropped


@pytest.mark.parametrize(("suffix", "compress"), [("gz", gzip.compress), ("zst", zstandard.compress)])
def test_a_compressed_stream_cut_short_gives_its_complete_records(read, suffix, compress):
    packed = compress(lines(*(v1(i) for i in range(6000))))
    got = read(packed[: len(packed) * 3 // 4], "twitter", f"feed.jsonl.{suffix}")
    assert len(got.rows) > 2000 and got["id"] == [str(i) for i in range(len(got.rows))]
    assert got.dropped == {"cut short": 1} and not got.rejects


def test_batches_are_bounded(read):
    got = read(lines(*(v1(i, text="x" * 10**6) for i in range(9))), "twitter")
    assert len(got.rows) == 9 and max(batch.documents.nbytes for batch in got.batches) < 5e6


JUNK = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=3),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(["id", "text", "type"]), inner),
    max_leaves=3,
)
WHOLE = [
    ("twitter", v1(lang="en", place=LEITH, extended_tweet=None, edit_history=None)),
    ("twitter", v2(lang="en", geo=LEITH, note_tweet=None, referenced_tweets=[], edit_history_tweet_ids=["1"])),
    ("reddit", reddit(title="a", selftext="b")),
    ("bluesky", bluesky(text="a", langs=["en"])),
]


@given(JUNK, st.sampled_from([{}, {"languages": "en", "places": "GB"}]))
def test_a_record_with_any_field_spoilt_is_accounted_for(read, junk, source):
    for format, record in WHOLE:
        got = read(lines(*(record | {key: junk} for key in record)), format, **source)
        assert len(got.rows) + len(got.rejects) + got.dropped.total() == len(record)
