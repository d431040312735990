"""Tables that were once misread without a word."""

import csv
import io
import json
import zipfile
from datetime import date

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl import Workbook

from lexcomp import files
from lexcomp.errors import InputError
from lexcomp.readers.formats import delimited
from tests.readers.reading import read, write


def workbook(path, hidden=(), **sheets):
    book = Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        sheet.sheet_state = "hidden" if name in hidden else "visible"
        for row in rows:
            sheet.append(row)
    book.save(path)
    return path


def test_bad_lines_in_every_split_do_not_make_reading_quadratic(tmp_path, monkeypatch):
    path = write(tmp_path / "a.jsonl", ('{"year": 1999, "text": "%s"}\n{bad\n' % ("word " * 2000)) * 300)
    read_bytes = []

    class Counting(io.BufferedReader):
        def read(self, size=-1):
            read_bytes.append(len(data := super().read(size)))
            return data

    monkeypatch.setattr(files, "open_file", lambda url: Counting(io.FileIO(url)))
    result = read(path, split_bytes=70_000)
    assert len(result.splits) > 40 and result.lines == list(range(2, 601, 2))
    assert sum(read_bytes) < 5 * path.stat().st_size


CELLS = st.sampled_from(["comment", "user", "forum", "text", "year", "time, speech, place", "a;b", "so\tso", "ok"])


@given(
    rows=st.lists(st.tuples(st.integers(1500, 2020), CELLS, CELLS), min_size=1, max_size=6),
    header=st.sampled_from([("date", "text", "kind"), ("Year written", "Body", "role")]),
    title=st.sampled_from([[], [["Letters"]], [["Text"], [], ["Date", "2024-01-01"]]]),
    separator=st.sampled_from(",;\t|"),
    encoding=st.sampled_from(["utf-8-sig", "utf-16", "cp1252"]),
)
def test_no_data_row_beats_the_header(tmp_path_factory, rows, header, title, separator, encoding):
    out = io.StringIO()
    csv.writer(out, delimiter=separator).writerows([*title, header, *rows])
    result = read(write(tmp_path_factory.mktemp("t") / "saved_2024.csv", out.getvalue().encode(encoding)))
    assert list(zip(result["unit"], result["text"], strict=True)) == [row[:2] for row in rows]


@pytest.mark.parametrize("separator", ",;\t")
@pytest.mark.parametrize("order", [1, -1])
def test_two_stray_quotes_join_no_rows(tmp_path, separator, order):
    texts = ['"the start', "a middle", 'an end"', "more"]
    rows = [("date", "text"), *zip(["1901-02-03", "1902-11-04", "1903-01-01", "1904-01-01"], texts, strict=True)]
    result = read(write(tmp_path / "a.csv", "".join(separator.join(row[::order]) + "\n" for row in rows)))
    assert (result["text"], result["unit"]) == (texts, [1901, 1902, 1903, 1904])


@pytest.mark.parametrize(
    "content",
    [
        'speaker\ttext\nann\t"one\nbo\ttwo\ncy\tthree"\n',
        'date,text\n1999,"one\n4 May 1999,two\n1999-02-03,three"\n',
        'date,text\n4 March 1999,"one\nSpring 1999,two\n1999-02-03,three"\n',
        'year,text,author_name\n1999,one,"A\n1999,two,B\n1999,three,C"\n',
    ],
)
def test_stray_quotes_without_like_dates_or_outside_the_text(tmp_path, content):
    assert [t.strip('"') for t in read(write(tmp_path / "1999.csv", content))["text"]] == ["one", "two", "three"]


@pytest.mark.parametrize(
    ("table", "text"),
    [
        ('year,text\n1999,"{}"\n', "My life\n1980, we moved\n1990, we left"),
        ('"date","text"\n1999-03-14,"{}"\n', "The mill\n1850,built\n1901,burnt"),
        ('year,text\n1917,"{}"\n', "They sold\n12,000 bushels"),
        ('text,year\n"{}",1999\n', "In 1945, it ended\nBy 1950, it was rebuilt"),
        ('text,kind\n"{}",note\n', "In 1945, it ended\nBy 1950, it was rebuilt"),
    ],
)
def test_quoted_prose_with_years_stays_one_text(tmp_path, table, text):
    assert read(write(tmp_path / "1999.csv", table.format(text)))["text"] == [text]


@pytest.mark.parametrize(
    "content",
    [
        'date\ttext\n1990\t"one\n\tbad\n1992\ttwo"\n',
        'date,text\n1990,"one\nn.d.,bad\n1992,two"\n',
        'text,date\n"one,1990\nbad, very,1991\ntwo",1992\n',
    ],
)
def test_a_bad_row_between_stray_quotes_is_a_reject(tmp_path, content):
    result = read(write(tmp_path / "a.csv", content))
    assert (result.dates, result.lines) == (["1990", "1992"], [3])


def test_a_list_of_years_is_text_where_the_writer_quotes_and_is_otherwise_asked_about(tmp_path):
    listing = '1999-03-14,"The mill\n1850,built\n1901,burnt"\n2000-01-01,last\n'
    result = read(write(tmp_path / "a.csv", f'date,text\n1998-01-01,"yes, do"\n{listing}'))
    assert (result.dates, result.rejects) == (["1998", "1999", "2000"], [])
    result = read(write(tmp_path / "a.csv", f"date,text\n{listing}"))
    assert (result.dates, result.lines) == (["2000"], [2]) and "may be rows" in result.rejects[0].reason


def test_stray_quotes_in_a_well_quoted_file_are_asked_about(tmp_path):
    result = read(write(tmp_path / "a.csv", 'year,text\n1998,"yes, do"\n1999,"one\n2000,two\n2001,a 5"\n2002,last\n'))
    assert (result.dates, result.lines) == (["1998", "2002"], [3]) and "may be rows" in result.rejects[0].reason


def test_a_row_may_open_with_backticks(tmp_path):
    texts = ["```x``` fails", '"Hi" she said']
    assert read(write(tmp_path / "a.csv", "text,year\n" + "".join(f"{t},1999\n" for t in texts)))["text"] == texts


def test_a_sheets_name_with_words_and_a_year(tmp_path):
    sheets = {f"Letters {year}": [["text"], ["a"]] for year in (1850, 1860)}
    assert read(workbook(tmp_path / "letters_2024.xlsx", **sheets)).dates == ["1850", "1860"]
    assert read(tmp_path / "letters_2024.xlsx", sheet="Letters 1860").dates == ["1860"]
    for name in ("Export 2024-03-01", "Top 1000"):
        assert read(workbook(tmp_path / "1850.xlsx", **{name: [["text"], ["a"]]})).dates == ["1850"]


def test_each_record_gives_the_text_that_it_has(tmp_path):
    records = [{"year": 1999, "text": "a"}] * 250
    records += [{"year": 1999, "text": "cut", "full_text": "whole"}, {"date": "2001-02-03", "body": "b"}]
    for order in (records, records[::-1]):
        result = read(write(tmp_path / "a.jsonl", "\n".join(map(json.dumps, order))))
        assert (sorted(result["text"]), sorted(result["unit"])) == (["a"] * 250 + ["b", "whole"], [1999] * 251 + [2001])
    assert read(write(tmp_path / "a.csv", "year,text,full_text\n1999,a,\n1999,b,bb\n"))["text"] == ["a", "bb"]


@pytest.mark.parametrize(
    ("content", "texts"),
    [
        ('time,text\n2020-01-12,one\n2020-01-13,"two, three"', ["one", "two, three"]),
        ("time,text\n2020-01-12,one\n2020-01-13,two", ["one", "two"]),
        ("text,time\none,2020-01-12\ntwo,2020-01-13", ["one", "two"]),
        ("text,time\none,2020-01-12\ntwo,2020-01-1", ["one"]),
    ],
)
def test_a_last_post_needs_no_line_end(tmp_path, content, texts):
    result = read(write(tmp_path / "a.csv", content), "twitter")
    assert (result["text"], result.dropped["cut short"]) == (texts, 2 - len(texts))


@pytest.mark.parametrize("name", ["Date of letter", "yearWritten", "Erscheinungsjahr", "sent"])
def test_an_unusual_date_column_beats_the_files_name(tmp_path, name):
    table = {name: ["1790", "1791"], "Date of birth": ["1750", "1760"], "text": ["a", "b"]}
    pq.write_table(pa.table(table), tmp_path / "list_2023.parquet")
    lines = "".join(",".join(row) + "\n" for row in [table, *zip(*table.values(), strict=True)])
    for path in (tmp_path / "list_2023.parquet", *(write(tmp_path / f"list_2023.{x}", lines) for x in ("csv", "txt"))):
        assert read(path).dates == ["1790", "1791"]


@pytest.mark.parametrize(
    "content",
    [
        "vuosi,text\n1790,a\n1791,b\n",
        "Date sent,Date received,text\n1790,1791,a\n",
        "Date sent,text\nspring of 1790,a\n",
        "period,text\n1790s,a\n1800s,b\n",
        "col,text\n14/03/45,a\n",
        "Date of review,text\n2010-01-02,a\n",
        "päivä,text\n1790-03-04,a\n",
    ],
)
def test_a_doubtful_date_column_is_asked_about(tmp_path, content):
    path = write(tmp_path / "list_2023.csv", content)
    with pytest.raises(InputError, match=r"the date may be in .*source\.date="):
        read(path)
    assert set(read(path, date_pattern=r"_(\d{4})\.").dates) == {"2023"}


def test_counts_and_other_events_leave_the_paths_date(tmp_path):
    content = "words,likes,downloaded,text\n1790,31000,2024-01-01,a\n12,32000,2024-01-01,b\n"
    assert read(write(tmp_path / "1850.csv", content)).dates == ["1850"] * 2


@pytest.mark.parametrize(
    "content",
    [
        "1790\tfirst letter\n1791\tsecond letter\n",
        "Sent\tLetter\n3 May 1790\tfirst\n",
        "Wann;Wortlaut\n01.02.1790;eins\n03.04.1791;zwei\n",
        "Title: A\nPublication date: May 3, 2001\n\nwords\n____\nTitle: B\nPublication date: May 4, 2002\n\nwords\n",
        "@article{a,\n  year = {2001},\n}\n@article{b,\n  year = {2002},\n}\n",
        "Voss E.\nOwls\n(2001) Zoo, 4\nSOURCE: Scopus\n\nRoe B.\nBats\n(2002) Zoo, 5\nSOURCE: Scopus\n",
        "chat\n12/03/19, 10:15 - Ann: hello\n13/03/19, 10:16 - Bo: hi\n",
    ],
)
def test_many_records_are_not_one_text_of_the_year_in_their_name(tmp_path, content):
    path = write(tmp_path / "download_2023.txt", content)
    with pytest.raises(InputError, match="many records"):
        read(path)
    assert read(path, format="text").dates == ["2023"]


@pytest.mark.parametrize(
    "prose",
    [
        "In time, speech, date and place were lost.\n1790, they said, was dry.\n1791, they said, was wet.\n",
        "In 1830 the mills paid $1,204,118.\nIn 1840 the mills paid $2,911,050.\n",
        "In 1830 the mills stood idle;1 was sold.\nIn 1840 the mills ran again;2 were built.\n",
    ],
)
def test_prose_with_commas_and_years_is_one_text(tmp_path, prose):
    assert read(write(tmp_path / "1850.txt", prose))["text"] == [prose]


def test_sheets_that_are_no_corpus_are_counted_by_name(tmp_path):
    table = [["year", "text"], [1999, "kept"]]
    others = {"old": table, "fields": [["name", "comment"], ["year", "when"]], "sums": [["year", "n"], [1999, 1]]}
    path = workbook(tmp_path / "book_2024.xlsx", ["old"], letters=table, **others)
    result = read(path)
    assert (result["text"], result.dates) == (["kept"], ["1999"])
    assert list(result.dropped) == [
        "in the sheet 'old', hidden",
        "in the sheet 'fields', without a date column",
        "in the sheet 'sums', without a text column",
    ]
    assert read(path, sheet="old")["text"] == ["kept"]
    years = workbook(tmp_path / "book_2024.xlsx", **{year: [["text"], ["a"]] for year in ("1850", "1851")})
    assert read(years).dates == ["1850", "1851"]


def test_a_codebook_may_look_like_a_corpus(tmp_path):
    codebook = [["column", "type"], ["date", "text"], ["text", "text"]]
    result = read(workbook(tmp_path / "a.xlsx", one=codebook, two=[["date", "text"], [1999, "kept"]]))
    assert (result["text"], list(result.dropped)) == (["kept"], ["in the sheet 'one', a codebook or notes"])


def test_workbook_dates_before_1900(tmp_path):
    days = [date(1650, 3, 14), date(1899, 6, 1), date(1950, 1, 2)]
    path = workbook(tmp_path / "a.xlsx", a=[["date", "text"], *([day, "a"] for day in days)])
    assert read(path, text={"unit": "day"}).dates == [day.isoformat() for day in days]


@pytest.mark.slow
def test_a_stray_cell_in_the_far_corner(tmp_path):
    book = Workbook()
    for row in (["year", "text"], [1999, "kept"]):
        book.active.append(row)
    book.active["XFD1048576"] = "stray"
    book.save(tmp_path / "a.xlsx")
    result = read(tmp_path / "a.xlsx")
    assert (result["text"], result.rejects) == (["kept"], [])


def test_a_huge_cell_is_refused_before_it_is_unpacked(tmp_path):
    path = workbook(tmp_path / "a.xlsx", a=[["year", "text"], [1999, "CELL"]])
    with zipfile.ZipFile(path) as small, zipfile.ZipFile(tmp_path / "b.xlsx", "w") as large:
        for name in small.namelist():
            large.writestr(name, small.read(name).replace(b"CELL", b"word " * 10**6))
    pq.write_table(pa.table({"year": [1999], "text": ["word " * 2 * 10**6]}), tmp_path / "b.parquet")
    for name in ("b.xlsx", "b.parquet"):
        with pytest.raises(InputError, match=r"source\.max_document_mb"):
            read(tmp_path / name, max_document_mb=1)


@pytest.mark.parametrize("depth", [30, 600, 5000])
def test_deep_json_is_a_reject(tmp_path, depth):
    deep = "[" * depth + '"x"' + "]" * depth
    result = read(write(tmp_path / "a.jsonl", f'{{"year":1999,"text":"a"}}\n{{"year":1999,"text":{deep}}}\n'))
    assert (result["text"], result.lines) == (["a"], [2])


@settings(max_examples=300)
@given(st.lists(st.sampled_from([b'"', b'"', b'""', b",", b"\n", b"\r\n", b"\r", b" ", b"a"]), max_size=14))
def test_counting_quotes_agrees_with_the_grammar(pieces):
    data, grammar = b"".join(pieces), delimited._grammar(",", True)
    assert grammar.is_regular(data, grammar.quotes(data)) == bool(grammar.regular.fullmatch(data))
    assert b'"' not in data or grammar.end(data) == grammar.whole.match(data).end()


@pytest.mark.parametrize("padding", ["", "word " * 1000], ids=["many quotes", "few"])
def test_rows_between_two_stray_quotes_stay_apart(tmp_path, padding):
    result = read(write(tmp_path / "a.csv", f'year,text\n1998,"{padding}a"\n1999,"b\n2000,c\n2001,d"\n'))
    assert result.dates == ["1998", "1999", "2000", "2001"]
