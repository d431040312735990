import json
import os
import shutil

import pandas as pd
import pytest

from lexcomp.analysis.corpus import Corpus
from lexcomp.errors import InputError
from lexcomp.ingest.job import ingest
from lexcomp.query.parts import parts_for
from lexcomp.settings import load
from lexcomp.spark.tasks import Cluster
from lexcomp.spark.workers import InProcess
from lexcomp.store.commits import Overtaken, Store
from lexcomp.text import languages
from tests.readers import formats
from tests.stores import counts, leftovers, snapshot, tables, write_jsonl

TOKENIZED = {"text": {"tokenized": True}}


def source(path, *texts, year=2000):
    return write_jsonl(path, [{"year": year, "text": text} for text in texts])


@pytest.mark.parametrize("writers", [formats.TAGGED, formats.RAW], ids=["tagged", "raw"])
def test_every_format_gives_the_same_tables(writers, tmp_path):
    found = {}
    for name, write in writers.items():
        (tmp_path / name).mkdir()
        ingest([write(tmp_path / name, formats.corpus())], tmp_path / f"{name}.store", {"spark": {"partitions": 1}})
        found[name] = tables(tmp_path / f"{name}.store")
    frequencies, pairs = first = next(iter(found.values()))
    assert {unit for unit, _, _ in frequencies} == {1650, 1850, 1851, 1999} and len(pairs) > 100
    assert {"null", "true", "café"} <= {word for _, word, _ in frequencies}
    assert [name for name in found if found[name] != first] == []


def test_files_are_known_by_their_content(tmp_path):
    folder, store = tmp_path / "in", tmp_path / "store"
    source(folder / "a.jsonl", "one two")
    source(folder / "b.jsonl", "three", year=1500)
    ingest([folder], store, TOKENIZED)
    assert not ingest([folder], store, {}).committed

    (folder / "a.jsonl").rename(folder / "moved.jsonl")
    shutil.copy(folder / "b.jsonl", folder / "copy.jsonl")
    done = ingest([folder], store, {})
    assert (done.documents, done.files_read, len(done.files_copied)) == (2, 0, 2)

    source(folder / "moved.jsonl", "four", year=2001)
    assert ingest([folder], store, {}).files_replaced
    assert counts(store) == {"three": 1, "four": 1}
    source(folder / "b.jsonl", "five")  # its copy still holds the old text
    ingest([folder], store, {})
    assert counts(store) == {"three": 1, "four": 1, "five": 1}
    assert not leftovers(store)


def test_a_text_file_takes_its_date_with_it(tmp_path):
    folder, store = tmp_path / "in", tmp_path / "store"
    folder.mkdir()
    for name in ("1990_a.txt", "1991_a.txt"):
        (folder / name).write_text("same words")
    ingest([folder], store, TOKENIZED)
    (folder / "1991_a.txt").rename(folder / "1992_a.txt")
    ingest([folder], store, {})
    assert [part.unit for part in Store.open(store).manifest.parts] == [1990, 1992]


def test_reading_a_file_another_way_replaces_its_documents(tmp_path):
    path = write_jsonl(tmp_path / "a.jsonl", [{"year": 2000, "text": "body", "title": "head"}])
    ingest([path], tmp_path / "store", TOKENIZED)
    ingest([path], tmp_path / "store", {"source": {"text": "title"}})
    assert counts(tmp_path / "store") == {"head": 1}


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["missing.csv"], "missing.csv: no such file"),
        (["good.csv", "--set", "source.text=speech"], "speech"),
        (["undated.csv"], "undated.csv"),
        (["good.csv", "--set", "targets.spam=3"], "Did you mean targets.span?"),
        (["good.csv", "--set", "targets.span=many"], "targets.span can't be 'many'"),
        (["good.csv", "--config", "twiter"], "Did you mean twitter?"),
        (["good.csv", "--unit", "day"], "text.unit = year, not day"),
        (["good.csv", "--language", "de"], "text.language = en, not de"),
        (["good.csv", "--min-count", "5", "--min-vocabulary", "9"], "space.min_vocabulary (9) is above"),
        (["good.csv", "--set", "regression.controls=lenght"], "lenght is not a control"),
    ],
)
def test_bad_input_exits_2_and_leaves_the_store(store, cli, tmp_path, monkeypatch, arguments, message):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "good.csv").write_text("year,text\n2000,some words\n")
    (tmp_path / "undated.csv").write_text("date,text\nsoon,some words\nlater,more words\n")
    before = snapshot(store)
    done = cli("run", *arguments, "--store", store)
    assert done.code == 2 and message in done.err.splitlines()[-1] and len(done.err) < 500
    assert snapshot(store) == before


def test_a_failed_first_ingest_leaves_no_store(cli, tmp_path):
    path = write_jsonl(tmp_path / "a.jsonl", [{"date": "2000", "text": "a"}, {"date": "soon", "text": "b"}])
    done = cli("ingest", path, "--store", tmp_path / "store", "--tokenized")
    assert done.code == 2 and "1 of 2 records" in done.err and "line 2" in done.err
    assert not (tmp_path / "store").exists()


def test_a_few_rejects_are_counted_and_listed(cli, tmp_path):
    path = source(tmp_path / "a.jsonl", *["word"] * 200)
    path.write_text(path.read_text() + "{broken\n")
    done = json.loads(cli("ingest", path, "--store", tmp_path / "store", "--tokenized", "--json").out)
    assert (done["documents"], done["rejected"]) == (200, 1)
    assert cli("status", "--store", tmp_path / "store", "--rejects").out.startswith(f"{path}, line 201: ")
    ingest([source(path, "mended")], tmp_path / "store", {})
    assert cli("status", "--store", tmp_path / "store", "--rejects").out == ""


def test_preview_shows_dates_and_lemmas_and_stores_nothing(cli, tmp_path):
    done = cli(
        "ingest", source(tmp_path / "a.jsonl", "The cats ran", year=1850), "--preview", "--store", tmp_path / "s"
    )
    assert "1850" in done.out and "cat run" in done.out and not (tmp_path / "s").exists()


def test_names_are_masked_by_their_capitals(tmp_path):
    path = source(tmp_path / "a.jsonl", "Peace came to Ruritania. Trade with Ruritania brought peace. Nobody spoke")
    ingest([path], tmp_path / "store", {})

    def words(**chosen):
        settings = load(words=chosen)
        return Corpus.read(parts_for(Store.open(tmp_path / "store"), settings, InProcess()), settings)

    masked, kept = words(), words(names="keep")
    assert masked.names.words.tolist() == ["ruritania"] and {"trade", "peace"} <= set(masked.frequencies.words)
    assert kept.frequencies.totals - masked.frequencies.totals == [2]


def test_a_new_lemmatizer_is_refused_until_a_rebuild(cli, tmp_path, monkeypatch):
    store, first = tmp_path / "store", source(tmp_path / "a.jsonl", "An ox and the cats")
    ingest([first], store, {})
    first.unlink()
    monkeypatch.setattr(languages, "_RULES", 0)
    done = cli("ingest", source(tmp_path / "b.jsonl", "dogs"), "--store", store)
    assert done.code == 2 and "tokenizer has changed" in done.err
    assert cli("ingest", "--store", store, "--rebuild", "--set", "text.min_length=2").code == 0
    assert cli("ingest", tmp_path / "b.jsonl", "--store", store).code == 0
    assert counts(store) == {"ox": 1, "cat": 1, "dog": 1} and not leftovers(store)


def test_tagged_and_tokenized_stores_can_be_rebuilt(tmp_path):
    ingest([formats.wlp(tmp_path, formats.corpus())], tmp_path / "tagged", {})
    before = tables(tmp_path / "tagged")
    ingest([], tmp_path / "tagged", {}, rebuild=True)
    assert tables(tmp_path / "tagged") == before
    ingest([source(tmp_path / "in/a.jsonl", "The cats")], tmp_path / "store", TOKENIZED)
    ingest([], tmp_path / "store", {"text": {"tokenized": False}}, rebuild=True)
    assert counts(tmp_path / "store") == {"cat": 1}


def test_a_store_keeps_its_two_word_units_until_asked(tmp_path):
    store, filler = tmp_path / "store", " ".join(f"w{i % 7} w{i % 11}" for i in range(2000))
    chosen = TOKENIZED | {"phrases": {"enabled": True, "min_count": 3}}
    ingest([source(tmp_path / "a.jsonl", filler, *["post office"] * 3)], store, chosen)
    assert (store / "phrases.csv").read_text("utf-8-sig") == "post,office\n"
    ingest([source(tmp_path / "b.jsonl", "post office", *["ice cream"] * 3)], store, {})
    assert (counts(store)["postoffice"], counts(store)["icecream"]) == (4, 0)
    ingest([], store, {"phrases": {"refresh": True}})
    assert counts(store)["icecream"] == 3
    (store / "phrases.csv").write_text("ice cream\n")
    ingest([], store, {"phrases": {"pairs": str(store / "phrases.csv")}})
    assert (counts(store)["postoffice"], counts(store)["icecream"]) == (0, 3)


def test_a_novel_of_five_million_characters(tmp_path):
    ingest([source(tmp_path / "a.jsonl", "The whale swam. " * 320_000)], tmp_path / "store", {})
    assert counts(tmp_path / "store") == {"whale": 320_000, "swim": 320_000}


def test_pandas_reads_the_live_files(reference, cli):
    listed = cli("status", "--store", reference, "--files").out.split()
    frames = {os.path.basename(path).split("-")[0]: pd.read_parquet(path) for path in listed[:4]}
    assert frames["documents"].lemmas.map(len).sum() == frames["frequencies"]["count"].sum()
    assert frames["pairs"].second.max() < len(frames["frequencies"])


def test_only_one_of_two_runs_commits_a_version(store):
    slow, quick = Store.open(store), Store.open(store)
    newer = quick.commit(quick.manifest)
    with pytest.raises(Overtaken):
        slow.commit(slow.manifest)
    newer.commit(newer.manifest)  # deletes the manifest whose number the slow run wants
    with pytest.raises(Overtaken):
        slow.commit(slow.manifest)
    assert Store.open(store).manifest.version == 3


def test_a_newer_format_is_refused(store, cli):
    (manifest,) = (store / "manifests").iterdir()
    manifest.write_text(json.dumps(json.loads(manifest.read_text()) | {"format": 3}))
    done = cli("status", "--store", store)
    assert done.code == 2 and "newer format" in done.err


LONG = "word " * 100_000


@pytest.mark.parametrize(
    ("name", "content", "limit"),
    [
        ("a.csv", f'year,text\n1999,short\n1999,"{LONG}"\n', "max_line_mb"),
        ("a.jsonl", json.dumps({"year": 1999, "text": LONG}) + "\n", "max_line_mb"),
        ("1999.xml", f"<TEI><text><body><p>{LONG}</p></body></text></TEI>", "max_document_mb"),
        ("1999.txt", LONG, "max_document_mb"),
    ],
    ids=["csv", "json", "tei", "text"],
)
def test_a_record_past_a_limit_is_refused_before_spark_starts(name, content, limit, tmp_path, monkeypatch):
    monkeypatch.setattr(Cluster, "warm_up", lambda _: pytest.fail("Spark was started"))
    (tmp_path / name).write_text(content)
    with pytest.raises(InputError, match=limit):
        ingest([tmp_path / name], tmp_path / "store", {"source": {limit: 0.1}})


def test_a_small_file_that_is_nested_too_deeply_is_refused_before_spark_starts(tmp_path, monkeypatch):
    monkeypatch.setattr(Cluster, "warm_up", lambda _: pytest.fail("Spark was started"))
    (tmp_path / "a.jsonl").write_text(f'{{"year":1999,"text":"a"}}\n{{"year":1999,"text":{"[" * 500}{"]" * 500}}}\n')
    with pytest.raises(InputError, match=r"1 of 2 records .* line 2: the text is nested too deeply"):
        ingest([tmp_path / "a.jsonl"], tmp_path / "store", {})


def test_a_file_past_the_limits_is_read_whole_if_its_records_are_within_them(tmp_path):
    path = source(tmp_path / "a.jsonl", *(f"apple pear{n}" for n in range(300)))
    assert ingest([path], tmp_path / "store", TOKENIZED | {"source": {"max_line_mb": 0.001}}).documents == 300
