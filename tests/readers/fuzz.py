"""Damages small files at random, and reports any error but an InputError.

python -m tests.readers.fuzz --seconds 60 [--seed N] [NAME...]
"""

import argparse
import io
import json
import random
import sys
import tempfile
import time
import traceback
import zipfile
from pathlib import Path

from lexcomp.errors import InputError
from tests.readers import formats, test_corpora, test_dates, test_exports, test_files, test_posts, test_tables
from tests.readers.reading import read, write

NOISE = [
    *(bytes([byte]) for byte in b'\0\t\n\r ",;|<>[]{}:\\-09\xe9\xff'),
    *b'null true 1e999 -1 "" [] {} [[1]] "\\ud83d" 99999999999999999999 1999 text date \xff\xfe \xef\xbb\xbf'.split(),
]
VALUES = [None, True, 0, -1, 1.5, 10**30, "", "x", "\ud83d", [], [None], [[1]], [{}], {}, {"a": 1}]
TWARC = """id,referenced_tweets.retweeted.id,author_id,created_at,text,edit_history_tweet_ids,geo.full_name
2,,7,2020-03-11T12:00:00.000Z,"one\\ntwo","[""1"", ""2""]","Leith, Scotland"
3,9,7,2020-03-11T12:00:00.000Z,three,,
"""


def seeds(folder):
    """For each parser, files by name."""
    posts, message = test_posts, {"id": 1, "type": "message", "date": "2020-01-01T02:00:00", "from_id": "u"}
    chat = {"name": "a", "type": "public_channel", "messages": [message | {"text": ["a", {"type": "b", "text": "c"}]}]}
    frame = {"$type": "network.bsky.jetstream.subscribeEvents#commit", "did": "d", "time": "2026-01-01T00:00:00Z"}
    frame |= posts.bluesky(text="a")["commit"]
    record = {"id": 1, "sent": "1999-01-02", "user": {"id": 2}, "text": ["a", "b"], "full_text": "c"}
    works = enumerate(test_corpora.WORKS)
    found = {
        "delimited": {f"{name}_1999.csv": text for name, text in test_tables.SAVED.items()}
        | {"posts.txt": test_tables.POSTS, "wide.txt": test_tables.TABLE.encode("utf-16")},
        "json": {"1999.jsonl": posts.lines(record, record), "1999.json": json.dumps({"all": [record] * 2}, indent=1)},
        "nexis": {f"{name}_1999.txt": text for name, text in test_exports.NEXIS.items()},
        "citations": test_exports.CITATIONS,
        "mastodon": test_exports.MASTODON,
        "telegram": {"result.json": json.dumps(chat)},
        "bluesky": {"a.jsonl": posts.lines(posts.bluesky(text="a"), {"$type": "message", "payload": frame})},
        "twitter": {"a.jsonl": posts.lines(posts.v1(), {"data": [posts.v2()], "includes": {"places": [posts.LEITH]}})},
        "archive": {"tweets.js": "window.YTD.tweets.part0 = " + json.dumps([{"tweet": posts.v1()}] * 2, indent=1)},
        "twarc": {"a.csv": TWARC},
        "reddit": {"a.jsonl": posts.lines(posts.reddit(body="a"), posts.reddit(title="b", selftext="c"))},
        "dates": {f"{n}.tsv": f"date\ttext\n{date}\ta\n{date}\tb\n" for n, date in enumerate(test_dates.WRITTEN)},
        "works": {f"{n}.xml": test_corpora.tei(**{"body": test_corpora.PLAY} | parts) for n, (parts, _) in works},
        "conllup": {"1999.conllup": "# global.columns = FORM ID XPOS\n# newdoc id = a\ntrees\t1\tNNS\n\n"},
        "db": {"db_fic_1999.txt": "1\t1\t9\r\n1\t2\t2\r\n2\t3\t5\r\n"},
    }
    write(folder / "lexicon.txt", test_corpora.LEXICON)
    for name, writer in (formats.RAW | formats.TAGGED).items():
        (own := folder / "seeds" / name).mkdir(parents=True)
        source = writer(own, formats.corpus([1999], each=2, length=8))
        path = source if source.is_file() else min(path for path in source.rglob("*") if path.is_file())
        found.setdefault(name, {})[f"1999/{path.name}"] = path.read_bytes()
    return {name: {n: c if isinstance(c, bytes) else c.encode() for n, c in one.items()} for name, one in found.items()}


def _retyped(value, draw):
    if draw.random() < 0.06:
        return draw.choice(VALUES)
    if isinstance(value, dict):
        return {key: _retyped(inner, draw) for key, inner in value.items() if draw.random() > 0.03}
    return [_retyped(inner, draw) for inner in value] if isinstance(value, list) else value


def damaged(data, draw):
    if data.startswith(b"PK") and draw.random() < 0.9:  # a checksum would catch any change from outside
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            members = {name: archive.read(name) for name in archive.namelist()}
        name = draw.choice([name for name in members if "sheets/" in name] * 20 + list(members))
        return test_files.zipped(members | {name: damaged(members[name], draw)})
    if data.startswith(b"window.") and draw.random() < 0.9:
        name, equals, value = data.partition(b"= ")
        return name + equals + damaged(value, draw)
    if (
        data.startswith((b"{", b"[")) and draw.random() < 0.7
    ):  # valid JSON of another shape gets further than broken JSON
        whole = data[1:2] == b"\n"
        values = [json.loads(data)] if whole else map(json.loads, data.splitlines())
        return "\n".join(json.dumps(_retyped(value, draw), indent=1 if whole else None) for value in values).encode()
    for _ in range(draw.randint(1, 4)):
        start, other = (draw.randint(0, len(data)) for _ in range(2))
        stop = start + draw.choice([0, 0, 1, 5, 40, len(data) * (draw.random() < 0.3)])
        data = data[:start] + draw.choice([b"", data[other : other + 40], *draw.sample(NOISE, 3)]) + data[stop:]
    return data


def attempts(files, folder, draw):
    """Without end, a traceback or None for each damaged file."""
    while True:
        name, data = draw.choice(list(files.items()))
        path = write(folder / name, data := damaged(data, draw))
        try:
            read(path, *draw.choice([(), ("twitter",)]))
        except InputError:
            pass
        except Exception:
            yield f"{name}: {data[:2000]!r}\n{traceback.format_exc(-3)}"
            continue
        yield None


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help="the parsers; all if none is given")
    parser.add_argument("--seconds", type=float, default=15, help="CPU time for each parser")
    parser.add_argument("--seed", type=int, default=0)
    options, failed = parser.parse_args(), False
    with tempfile.TemporaryDirectory() as folder:
        found = seeds(Path(folder))
        for name in options.names or found:
            end, count, faults = time.process_time() + options.seconds, 0, {}
            for fault in attempts(found[name], Path(folder), random.Random(options.seed)):
                count += 1
                if fault:
                    faults.setdefault(fault.splitlines()[-1][:40], fault)
                if time.process_time() > end:
                    break
            print(f"{name}: {count:,} files, {len(faults)} kinds of traceback", *faults.values(), sep="\n", flush=True)
            failed |= bool(faults)
    sys.exit(failed)


if __name__ == "__main__":
    main()
