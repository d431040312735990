import csv
import gzip
import io
import json
import re
from datetime import UTC, date, datetime

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexcomp.errors import InputError
from tests.readers.reading import read, write

TABLE = 'id,date,text\n1,1500,"Café, please"\n2,1650,null\n3,1850,"two\nlines and ""quotes"""\n'
EXPECTED = [("1", 1500, "Café, please"), ("2", 1650, "null"), ("3", 1850, 'two\nlines and "quotes"')]
SAVED = {
    "plain": TABLE,
    "bom": "\ufeff" + TABLE,
    "windows": TABLE.replace("\n", "\r\n").replace("two\r", "two"),
    "mac": TABLE.replace("\n", "\r").replace("two\r", "two\n"),
    "no last newline": TABLE.rstrip(),
    "semicolons": "sep=;\n" + TABLE.replace(",", ";").replace("é;", "é,"),
    "tabs": TABLE.replace(",", "\t").replace("é\t", "é,"),
    "title": "Text,,\nDate,2024-01-01,\n,,\n" + TABLE,
    "preamble": "Title,Letters\nAuthor,Date\n\n" + TABLE,
    "row names": '"id","date","text"\n' + re.sub(r"(?m)^(\d),", r'"\1",\1,', TABLE.partition("\n")[2]),
    "header": TABLE.replace("id,date,text", " ID , Date ,TEXT "),
    "spaces": TABLE.replace(',"', ', "'),
    "empty rows": TABLE.replace("\n2", "\n\n,,\n  \n2") + ",,\n",
    "empty column": TABLE.replace("text\n", "text,\n").replace("null", "null,"),
    "decimal points": TABLE.replace("1,1500", "1.0,1500.0"),
}


@pytest.mark.parametrize("name", SAVED)
def test_a_table_however_it_is_saved(tmp_path, name):
    result = read(write(tmp_path / "a.CSV", SAVED[name]))
    assert [(d["id"], d["unit"], d["text"]) for d in result.documents] == EXPECTED
    assert (result.rejects, result.dropped) == ([], {})


@given(
    st.lists(st.text('a ,;\t"\n\ré', max_size=12).map(lambda text: f"{text}x"), min_size=1, max_size=12),
    st.sampled_from(",;\t"),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    st.booleans(),
)
def test_what_the_csv_module_writes_is_read_back(tmp_path_factory, texts, separator, quoting, ragged):
    out = io.StringIO()
    rows = [["text", "year"], *([text, 1999] for text in texts * 20), *[["ragged"]] * ragged]
    csv.writer(out, delimiter=separator, quoting=quoting).writerows(rows)
    result = read(write(tmp_path_factory.mktemp("csv") / "a.csv", out.getvalue()), max_line_mb=0.0002)
    assert result["text"] == texts * 20
    assert result.lines == [len(out.getvalue().encode().splitlines())] * ragged


@pytest.mark.parametrize("separator", ",\t")
def test_a_stray_quote_swallows_no_rows(tmp_path, separator):
    texts = ['"never closed', 'a 5" disk', '"Yes" he said', "last"]
    result = read(write(tmp_path / "a.csv", f"year{separator}text\n" + "".join(f"1999{separator}{t}\n" for t in texts)))
    assert result["text"] == texts
    path = write(tmp_path / "a.csv", 'time,text\n2020-01-02,"never closed\n' + "2020-01-02,more\n" * 3)
    assert read(path, "twitter")["text"] == ['"never closed', "more", "more", "more"]


def test_unquoted_tsv_keeps_quotes_that_span_rows(tmp_path):
    texts = ['"It begins', 'and ends."', 'he said "no" twice']
    assert read(write(tmp_path / "a.tsv", "year\ttext\n" + "".join(f"1999\t{t}\n" for t in texts)))["text"] == texts


def test_a_table_of_one_column_is_dated_by_its_path(tmp_path):
    result = read(write(tmp_path / "1999.csv", 'text\nyes, and; no\n"two\nlines"\n'))
    assert (result["text"], result.dates) == (["yes, and; no", "two\nlines"], ["1999"] * 2)


@pytest.mark.parametrize("name", ["a.csv", "a.jsonl"])
def test_rejects_have_their_line_in_the_whole_file(tmp_path, name):
    head, good, undated, broken = {
        "a.csv": ("date,text\n", '1999,"two\nlines"\n', "soon,secret\n", "1999,secret,more\n"),
        "a.jsonl": ("\n", '{"date":1999,"text":"a"}\n\n', '{"date":"soon","text":"secret"}\n', '{"secret\n'),
    }[name]
    result = read(write(tmp_path / name, head + good * 6000 + undated + good * 50 + broken + good), split_bytes=3000)
    assert len(result.splits) > 3
    assert (len(result.documents), result.lines) == (6051, [12002, 12103])
    assert "'soon'" in result.rejects[0].reason
    assert "secret" not in str(result.rejects)


@pytest.mark.parametrize(
    ("content", "source", "message"),
    [
        ("year,words\n1999,a\n", {}, r"no text column among year, words.*source\.text"),
        ("kind,text\nodd,a\n", {}, r"no date column among kind, text.*source\.date"),
        ("year,text\n1999,a\n", {"date": "yaer"}, "no column 'yaer'.*Did you mean year"),
        ("year,text\n1999,a\n", {"where": "genre=fic"}, "no column 'genre'"),
        ("year,text\n1999,a\n", {"languages": "en"}, r"source\.languages needs a column"),
        ("year,text\n1999,a\n", {"places": "GB"}, r"source\.places needs a column"),
        ("year,text\n1999,a\n", {"format": "cvs"}, "Did you mean csv"),
        ("year,text\n1999,a\n".encode("utf-16-le"), {}, "source.encoding=utf-16-le"),
        ("year,text,text\n1999,a,b\n", {}, "two columns are named"),
        ("date,text\nsoon,a\nlater,b\n", {}, "line 2: the date 'soon' can't be read"),
    ],
)
def test_a_table_that_cannot_be_used_is_refused_with_the_fix(tmp_path, content, source, message):
    with pytest.raises(InputError, match=message):
        read(write(tmp_path / "a.csv", content), **source)


def test_columns_can_be_named_and_dates_can_have_three(tmp_path):
    path = write(tmp_path / "a.csv", "Wann;text;Wer\n1999;a;b\n")
    assert read(path, date="wann", author="Wer")["author"] == ["b"]
    path = write(tmp_path / "a.csv", "day,month,year,text\n2,3,2020,a\n4,May,2020,b\n")
    assert read(path, text={"unit": "day"}).dates == ["2020-03-02", "2020-05-04"]


def test_json_as_programs_write_it(tmp_path):
    lines = [
        r'{"id": 1212000000000000001, "user": {"id": 7}, "date": 1999, "text": "half \ud83d an emoji"}',
        '{"id": "b", "user": null, "date": "1999-01-02", "text": "nan", "score": NaN},',
        '{"id": "c", "date": 1999.0, "text": ["already", "split"]}',
        '{"id": "d", "date": 1999, "text": null}',
        "[1]",
    ]
    result = read(write(tmp_path / "a.jsonl", "\n".join(lines)))
    assert result["text"] == ["half \ufffd an emoji", "nan", "already split"]
    assert (result["id"][0], result["author"]) == ("1212000000000000001", ["7", None, None])
    assert (result.lines, result.dropped) == ([5], {"no text": 1})
    array = json.dumps({"speeches": [{"year": 1999, "body": "a"}] * 2}, indent=1)
    assert read(write(tmp_path / "a.json", array))["text"] == ["a", "a"]


def test_parquet_types(tmp_path):
    moment, path = datetime(2020, 6, 1, 23, 30, tzinfo=UTC), tmp_path / "a.parquet"
    london = {"unit": "day", "timezone": "Europe/London"}
    for column, day in [([moment], "2020-06-02"), ([date(1500, 6, 1)], "1500-06-01"), ([1591054200.0], "2020-06-02")]:
        table = {"id": pa.array([2**63 + 1], "uint64"), "date": column, "tokens": [["a", "b"]], "user": [{"id": 7}]}
        pq.write_table(pa.table(table), path)
        result = read(path, text=london)
        assert (result.dates, result["id"], result["text"], result["author"]) == (
            [day],
            [str(2**63 + 1)],
            ["a b"],
            ["7"],
        )
    pq.write_table(pa.table({"date": [moment], "text": ["a"]}), path, use_deprecated_int96_timestamps=True)
    assert read(path, text=london).dates == ["2020-06-02"]


def test_a_nul_in_a_parquet_columns_name_is_named(tmp_path):
    pq.write_table(pa.table({"year": [1999], "text": ["a"], "no\0te": ["b"]}), path := tmp_path / "a.parquet")
    with pytest.raises(InputError, match=r"a.parquet: the column name 'no\\x00te' holds a NUL"):
        read(path)


def test_one_huge_row_group_is_cut_into_rows(tmp_path):
    years = [None if n == 900 else 1999 for n in range(1000)]
    pq.write_table(pa.table({"year": years, "text": [f"text {n}" for n in range(1000)]}), tmp_path / "a.parquet")
    result = read(tmp_path / "a.parquet", split_bytes=2000)
    assert len(result.splits) > 3
    assert (result["text"], result.lines) == ([f"text {n}" for n in range(1000) if n != 900], [901])


def test_every_sheet_with_a_table_is_read(tmp_path):
    from openpyxl import Workbook

    book = Workbook()
    book.active.append(["Notes on this workbook"])
    for name, day in (("old", "1650-03-14"), ("new", datetime(2020, 3, 14, 9, 30))):
        sheet = book.create_sheet(name)
        for row in (["My corpus"], [], [None, "Date", "Text"], [None, day, "true"], [None, "soon", "x"]):
            sheet.append(row)
    book.save(tmp_path / "a.xlsx")
    result = read(tmp_path / "a.xlsx", text={"unit": "day"})
    assert (result.dates, result["text"], result.lines) == (["1650-03-14", "2020-03-14"], ["true"] * 2, [5, 5])
    assert read(tmp_path / "a.xlsx", sheet="new").dates == ["2020"]
    with pytest.raises(InputError, match="Did you mean new"):
        read(tmp_path / "a.xlsx", sheet="news")


POSTS = """id,time,user,lang,place,text
1212000000000000001,Sat Sep 28 18:05:23 +0000 2019,ann,en-GB,"Glasgow, Scotland",RT @bob hello
1212000000000000002,1569693923,bob,en,"Leeds, England",there
1212000000000000003,1569693923,bob,gd,"Oban, Scotland",madainn
1.212E+18,1569693923,cy,en,Scotland,rounded
1212000000000000005,a secret post,cy,en,Scotland,shifted
"""


def test_a_table_of_posts(tmp_path):
    result = read(write(tmp_path / "a.csv", POSTS), "twitter")
    assert result["id"] == [f"121200000000000000{n}" for n in (1, 2, 3)]
    assert (result["retweet"], set(result["time"])) == ([True, False, False], {1569693923 * 10**6})
    assert result.lines == [5, 6]
    assert "secret" not in str(result.rejects)
    result = read(tmp_path / "a.csv", "twitter", languages="en", places="scotland")
    assert (result["author"], result.dropped) == (["ann"], {"other language": 1, "other place": 1})


@pytest.mark.parametrize("name", ["a.csv", "a.jsonl"])
def test_posts_cut_short_anywhere_give_only_whole_records(tmp_path, name):
    head, row = {
        "a.csv": ("id,time,text\n", '{0},2020-01-02,"post\n{0}"\n'),
        "a.jsonl": ("", '{{"id":{0},"time":"2020-01-02","text":"post\\n{0}"}}\n'),
    }[name]
    rows = [row.format(n) for n in range(3)]
    whole = head + "".join(rows)
    for cut in range(len(whole) - 1):
        result = read(write(tmp_path / name, whole[:cut]), "twitter")
        assert result["text"] == [f"post\n{n}" for n in range(len(result.documents))]
        assert not result.rejects
        if cut > len(whole) - len(rows[2]):
            assert (len(result.documents), result.dropped) == (2, {"cut short": 1})
    packed = gzip.compress((head + "".join(row.format(n) for n in range(3000))).encode())
    result = read(write(tmp_path / f"{name}.gz", packed[: len(packed) // 2]), "twitter")
    assert 1000 < len(result.documents) < 3000
    assert (result["text"][-1], result.rejects) == (f"post\n{len(result.documents) - 1}", [])
