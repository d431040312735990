"""Files that are packed, moved, renamed, edited or read with settings of their own."""

import gzip
import json
import random
import shutil
import zipfile

import pandas as pd
import pytest
import xxhash

import lexcomp
from lexcomp.store.commits import Store
from tests.stores import counts, leftovers

ONE_TASK = {"spark.partitions": 1}
NEW = ONE_TASK | {"text.tokenized": True}

pytestmark = pytest.mark.filterwarnings("ignore:.*(largely repeats|has changed|joined nothing)")


def table(path, texts, year=2000, encoding="utf-8"):
    path.parent.mkdir(parents=True, exist_ok=True)
    pd.DataFrame({"year": year, "text": texts}).to_csv(path, index=False, encoding=encoding)
    return path


def sentences(first, last):
    return [f"letter{n} tells of the harvest and the weather" for n in range(first, last)]


def zipped(path, **members):
    path.parent.mkdir(parents=True, exist_ok=True)
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in members.items():
            archive.writestr(".".join(name.rsplit("_", 1)), text)
    return path


def test_the_sources_folder_can_be_the_store(tmp_path):
    names = ["data.csv", "results_of_votes.csv", "phrases.csv", "data/old.csv", "results/votes.csv", "cache/found.csv"]
    for number, name in enumerate(names):
        table(tmp_path / name, [f"post office word{number}"])
    own = (tmp_path / "phrases.csv").read_bytes()
    phrases = {"phrases.pairs": [("post", "office"), ("=1+1", "x")]}
    assert lexcomp.ingest(tmp_path, tmp_path, settings=NEW | phrases).documents == len(names)
    assert (tmp_path / "phrases.csv").read_bytes() == own
    again = lexcomp.ingest(tmp_path, tmp_path)
    assert (again.files_unchanged, again.committed) == (len(names), False)
    assert (tmp_path / "lexcomp-phrases.csv").read_text("utf-8-sig") == "'=1+1,x\npost,office\n"
    read_back = lexcomp.ingest(tmp_path, tmp_path, settings={"phrases.pairs": tmp_path / "lexcomp-phrases.csv"})
    assert read_back.phrases is None  # the same list


def test_a_file_is_known_by_its_unpacked_content(tmp_path):
    folder, store = tmp_path / "in", tmp_path / "store"
    text = table(folder / "a.csv", ["one two"]).read_text()
    lexcomp.ingest(folder, store, settings=NEW)
    (folder / "a.csv.gz").write_bytes(gzip.compress(text.encode()))
    zipped(folder / "both.zip", a_csv=text, b_csv="year,text\n2001,three\n")
    done = lexcomp.ingest(folder, store, settings=ONE_TASK)
    assert counts(store) == {"one": 1, "two": 1, "three": 1} and len(done.files_copied) == 2
    zipped(folder / "both.zip", c_csv="year,text\n2001,four\n")
    lexcomp.ingest(folder, store, settings=ONE_TASK)
    assert counts(store) == {"one": 1, "two": 1, "four": 1} and not leftovers(store)


@pytest.mark.parametrize("name", ["a.csv.gz", "a.zip"])
def test_a_ledger_of_packed_bytes_still_knows_its_files(tmp_path, name):
    path, store, text = tmp_path / name, tmp_path / "store", "year,text\n2000,word\n"
    zipped(path, a_csv=text) if name == "a.zip" else path.write_bytes(gzip.compress(text.encode()))
    lexcomp.ingest(path, store, settings=NEW)
    (ledger,) = store.rglob("sources*.json")
    row = {key: json.loads(ledger.read_text())[-1][key] for key in ("size", "modified", "reading", "id", "units")}
    ledger.write_text(json.dumps([row | {"path": str(path), "content": xxhash.xxh3_128_hexdigest(path.read_bytes())}]))
    done = lexcomp.ingest(path.rename(tmp_path / f"moved-{name}"), store)
    assert (done.documents, done.files_read, len(done.files_copied)) == (1, 0, 1)


def test_a_zip_takes_its_date_from_where_it_is_moved(cli, tmp_path):
    folder, store = tmp_path / "in", tmp_path / "store"
    zipped(folder / "1999/letters.zip", first_txt="one two", second_txt="three")
    lexcomp.ingest(folder, store, settings=NEW)
    for old, new in (("1999", "2001"), ("2001", "1999")):
        (folder / old).rename(folder / new)
        lexcomp.ingest(folder, store, settings=ONE_TASK)
        state = json.loads(cli("status", "--store", store, "--json").out)
        assert (state["first"], state["last"], state["documents"]) == (new, new, 2)


def test_repeats_count_once_until_the_other_file_lets_go(cli, tmp_path):
    folder, store = tmp_path / "in", tmp_path / "store"
    table(folder / "a.csv", [*sentences(0, 10), "aye", "aye"])
    lexcomp.ingest(folder, store, settings=NEW)
    table(folder / "b.csv", [*sentences(3, 12), "aye", "aye", "aye"])
    out = cli("ingest", folder, "--store", store, "--set", "spark.partitions=1").out
    assert "b.csv largely repeats" in out and "9 duplicates" in out
    assert (counts(store)["harvest"], counts(store)["aye"]) == (12, 3)
    table(folder / "b.csv", ["quite another text"])
    lexcomp.ingest(folder, store, settings=ONE_TASK)
    assert (counts(store)["harvest"], counts(store)["aye"]) == (10, 2)


def test_a_text_that_is_renamed_and_edited_counts_in_its_new_form(tmp_path):
    draw, folder, store = random.Random(0), tmp_path / "1999", tmp_path / "store"
    speech, other = (" ".join(f"w{draw.randrange(500)}" for _ in range(300)) for _ in range(2))
    folder.mkdir()
    (folder / "speech.txt").write_text(f"{speech} mistaek")
    (folder / "deleted.txt").write_text(f"{other} kept")
    lexcomp.ingest(folder, store, settings=NEW)
    shutil.rmtree(folder)
    folder.mkdir()
    (folder / "corrected.txt").write_text(f"{speech} mistake")
    assert lexcomp.ingest(folder, store, settings=ONE_TASK).documents == 2
    assert [counts(store)[word] for word in ("mistaek", "mistake", "kept")] == [0, 1, 1]


def test_only_a_renamed_file_with_all_its_texts_has_had_its_dates_corrected(tmp_path):
    def texts(name, numbers=range(8), words=30):
        return [" ".join([f"{name}{n}"] * words) for n in numbers]

    folder, store, early, late = tmp_path / "in", tmp_path / "store", [1800, 1801] * 4, [1900, 1901] * 4
    table(folder / "kept.csv", texts("b"), early)
    gone = {"a": texts("a"), "rolling": texts("c"), "short": texts("d", words=5)}
    for name, own in gone.items():
        table(folder / f"{name}.csv", own, early)
    table(folder / "snapshot.csv", texts("e"), 1800)
    lexcomp.ingest(folder, store, settings=NEW)
    for name in [*gone, "snapshot"]:
        (folder / f"{name}.csv").unlink()
    new = {"fixed": texts("a"), "reprint": texts("b"), "rolled": texts("c", range(1, 9)), "brief": gone["short"]}
    for name, own in new.items():
        table(folder / f"{name}.csv", own, late)
    table(folder / "next.csv", texts("e"), 1900)
    assert lexcomp.ingest(folder, store, settings=ONE_TASK).files_replaced == [str(folder / "fixed.csv")]
    assert {part.unit: part.rows for part in Store.open(store).manifest.parts} == {
        1800: 20,
        1801: 12,
        1900: 24,
        1901: 16,
    }
    assert not lexcomp.ingest(folder, store, settings=ONE_TASK).committed


def test_short_texts_that_coincide_all_stay(tmp_path):
    stock = ["yes", "no", "thank you very much indeed", "I have nothing more to add to that"]
    table(tmp_path / "in/a.csv", [*stock * 9, *sentences(0, 5), "hear hear"])
    table(tmp_path / "in/b.csv", [*stock * 7, *sentences(5, 9), "hear hear"])
    table(tmp_path / "in/c.csv", ["hear hear"])
    assert lexcomp.ingest(tmp_path / "in", tmp_path / "store", settings=NEW).documents == 16 * 4 + 9 + 3


@pytest.mark.slow
def test_repeats_are_the_same_in_any_batches_and_after_a_rebuild(cli, tmp_path):
    paths = [table(tmp_path / f"{n}.csv", sentences(10 * n, 10 * n + 25)) for n in range(3)]
    lexcomp.ingest(paths, tmp_path / "once", settings=NEW)
    for path in paths[::-1]:
        lexcomp.ingest(path, tmp_path / "fed", settings=NEW | {"spark.partitions": 2, "spark.part_tokens": 100})
    assert counts(tmp_path / "once") == counts(tmp_path / "fed") and counts(tmp_path / "fed")["harvest"] == 45
    assert cli("ingest", "--store", tmp_path / "fed", "--rebuild").code == 0
    assert counts(tmp_path / "once") == counts(tmp_path / "fed")


def test_an_encoding_stays_with_its_file(tmp_path):
    folder, store = tmp_path / "in", tmp_path / "store"
    table(folder / "a.csv", ["мир"], encoding="koi8-r")
    lexcomp.ingest(folder, store, settings=NEW | {"source.encoding": "koi8-r"})
    table(folder / "b.csv", ["café"])
    table(folder / "c.csv", ["a naïve fiancée"], encoding="cp1252")
    shutil.copy(folder / "a.csv", folder / "copy.csv")
    done = lexcomp.ingest(folder, store, settings=ONE_TASK)
    assert counts(store) == dict.fromkeys(["мир", "café", "a", "naïve", "fiancée"], 1)
    assert (done.files_read, done.files_unchanged, done.files_replaced) == (2, 1, [])


def test_the_order_of_dates_holds_only_for_its_source(cli, tmp_path):
    store = tmp_path / "store"
    table(tmp_path / "uk/a.csv", ["one"], "01/02/2024")
    lexcomp.ingest(tmp_path / "uk", store, settings=NEW | {"text.unit": "month", "source.date_order": "day-first"})
    table(tmp_path / "uk/b.csv", ["two"], "01/03/2024")
    assert lexcomp.ingest(tmp_path / "uk", store, settings=ONE_TASK).files_read == 1
    assert "2024-02 to 2024-03" in cli("status", "--store", store).out
    with pytest.raises(lexcomp.InputError, match="day-first or month-first"):
        lexcomp.ingest(table(tmp_path / "us/a.csv", ["three"], "04/01/2024").parent, store)


def test_a_frame_keeps_its_name_when_the_store_moves(tmp_path):
    frame = pd.DataFrame({"year": [2000], "text": ["old"]})
    lexcomp.ingest(frame, tmp_path / "here", name="letters", settings=NEW)
    store = (tmp_path / "here").rename(tmp_path / "there")
    with pytest.warns(UserWarning, match="replaced the earlier one"):
        lexcomp.ingest(frame.assign(text="new"), store, name="letters", settings=ONE_TASK)
    assert counts(store) == {"new": 1}
