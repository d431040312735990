import subprocess
import sys

import pytest

from lexcomp.settings import load
from lexcomp.text.tagset import classify
from tests.readers import formats
from tests.readers.reading import read

CORPUS = formats.corpus()
KINDS = {"noun": "content", "adjective": "content", "name": "name", "function": "other", "stop": "other"}


@pytest.mark.parametrize("split_bytes", [700, 32 << 20])
@pytest.mark.parametrize("name", formats.TAGGED)
def test_every_tagged_format_gives_the_same_documents(tmp_path, name, split_bytes):
    result = read(formats.TAGGED[name](tmp_path, CORPUS), split_bytes=split_bytes)
    assert (result.rejects, result.dropped) == ([], {})
    assert list(zip(result["id"], result["unit"], strict=True)) == [(d.id, d.year) for d in CORPUS]
    for document, expected in zip(result.documents, CORPUS, strict=True):
        kind = classify(document["tagset"], load())
        tokens = [(word, lemma, kind(lemma, tag)) for word, lemma, tag in (t.split("\t") for t in document["tagged"])]
        assert tokens == [(t.word, t.lemma, KINDS[t.kind]) for t in expected.tokens]


@pytest.mark.parametrize("split_bytes", [700, 32 << 20])
@pytest.mark.parametrize("name", formats.RAW)
def test_every_raw_format_gives_the_same_documents(tmp_path, name, split_bytes):
    result = read(formats.RAW[name](tmp_path, CORPUS), split_bytes=split_bytes)
    assert (result.rejects, result.dropped) == ([], {})
    assert [(d["id"], d["unit"], d["text"]) for d in result.documents] == [(d.id, d.year, d.text) for d in CORPUS]


WRITERS = formats.RAW | formats.TAGGED


@pytest.mark.parametrize("name", ["parquet", "csv", "jsonl", "text-zip", "wlp-zip", "vertical-czech", "conllu"])
def test_one_big_file_is_shared_among_tasks(tmp_path, name):
    corpus = formats.corpus(each=60, length=120)
    result = read(WRITERS[name](tmp_path, corpus), split_bytes=20_000)
    assert len(result.splits) > 3
    assert result["id"] == [d.id for d in corpus]


@pytest.mark.parametrize("name", WRITERS)
def test_a_range_of_dates_and_a_metadata_filter_work_for_any_source(tmp_path, name):
    (tmp_path / "corpus").mkdir()
    source = WRITERS[name](tmp_path / "corpus", CORPUS)
    table = tmp_path / "about.csv"
    table.write_text("id,register\n" + "".join(f"{d.id},{'News' if int(d.id) % 2 else 'poem'}\n" for d in CORPUS))
    result = read(source, since=1700, until=1851, metadata=table, where="register=news")
    assert result["id"] == ["103", "105", "107"]
    assert result.dropped == {"other register": 6, "outside the dates": 3}


@pytest.mark.parametrize("name", WRITERS)
def test_without_dates_a_file_is_a_community(tmp_path, name):
    result = read(WRITERS[name](tmp_path, CORPUS), dated=False)
    assert result["unit"] == [None] * len(CORPUS)
    assert result["community"][0] in ("corpus", "100", "fic_1650_100")


def test_importing_the_readers_loads_no_heavy_library():
    code = "import sys, lexcomp.readers; sys.exit(bool({'pandas', 'lxml', 'pyspark'} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
