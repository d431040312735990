import time
from datetime import UTC, date, datetime, timedelta, timezone
from zoneinfo import ZoneInfo

import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lexcomp.errors import InputError
from lexcomp.files import File
from lexcomp.readers import dates, days, paths
from lexcomp.settings import load
from tests.readers.reading import read, write

START = datetime(1970, 1, 1, tzinfo=UTC)


def parsed(values, order=None, zone="UTC", unit="day", **source):
    found = dates.parse(
        pa.array(values, pa.string()), load(source=source, text={"timezone": zone, "unit": unit}), order
    )
    return [(START + timedelta(microseconds=int(t)), int(g)) for t, g in zip(found.time, found.grain, strict=True)]


WRITTEN = {
    "1500": ("1500-01-01", days.YEAR),
    " 1650.0 ": ("1650-01-01", days.YEAR),
    "1850-03": ("1850-03-01", days.MONTH),
    "March 1850": ("1850-03-01", days.MONTH),
    "03/1850": ("1850-03-01", days.MONTH),
    "202003": ("2020-03-01", days.MONTH),
    **dict.fromkeys(
        ["2020-03-14", "2020/3/14", "20200314", "14.03.2020", "14. 3. 2020", "14/03/2020", "3/14/2020", "14-Mar-2020"],
        ("2020-03-14", days.DAY),
    ),
    **dict.fromkeys(["Saturday, March 14th, 2020", "14. März 2020", "43904", "2020-W11-6"], ("2020-03-14", days.DAY)),
    **dict.fromkeys(
        ["1850-00-00", "1850 NA NA", "1850 NA 5", "1850  5", "18500000", "1850-??-??", "00.00.1850", "14/00/1850"],
        ("1850-01-01", days.YEAR),
    ),
    **dict.fromkeys(["Spring 1850", "1850 Q3", "May-June 1850", "1850-03-01/1850-04-02"], ("1850-01-01", days.YEAR)),
    **dict.fromkeys(
        ["1850-03-00", "1850 3 NA", "??.03.1850", "14-16 March 1850", "18500300"], ("1850-03-01", days.MONTH)
    ),
    **dict.fromkeys(
        ["2020031415", "202003141500", "20200314150000", "20200314T150000Z"], ("2020-03-14T15:00", days.DAY)
    ),
    "01.02.2020": ("2020-02-01", days.DAY),
    **dict.fromkeys(
        [
            "Sat Sep 28 18:05:23 +0000 2019",
            "Sat, 28 Sep 2019 14:05:23 EDT",
            "2019-09-28T18:05:23.000Z",
            "2019-09-28 18:05:23 UTC",
            "2019-09-28T23:35:23+05:30",
            "9/28/2019 6:05:23\u202fPM",
            "September 28, 2019 at 6:05:23 p.m.",
            "28 Sep 2019 - 19:05:23 BST",
            "2019-09-28 18:05:23 +0000 UTC",
            "Sat Sep 28 2019 20:05:23 GMT+0200 (Central European Summer Time)",
            "1569693923",
            "1569693923.0",
            "1569693923000",
            "1569693923000000",
        ],
        ("2019-09-28T18:05:23", days.DAY),
    ),
    "31.12.2020 23:59:59.9999999": ("2020-12-31T23:59:59.999999", days.DAY),
    "2019-09-28 12:30 AM": ("2019-09-28T00:30", days.DAY),
}


def test_dates_as_people_and_programs_write_them():
    expected = [(datetime.fromisoformat(iso).replace(tzinfo=UTC), grain) for iso, grain in WRITTEN.values()]
    assert parsed(list(WRITTEN)) == expected
    assert [parsed([text])[0] for text in WRITTEN] == expected


@pytest.mark.parametrize(
    ("text", "why"),
    [
        *((text, days.UNREADABLE) for text in ("2020-02-30", "soon", "12", "9999", "1850-1860", "1999.5", "1850s")),
        *((text, days.UNREADABLE) for text in ("2020-03-14 25:61", "12:30", "2020-03-14 10:00 XYZ", "9" * 30, "١٢")),
        *((text, days.UNREADABLE) for text in ("-1850", "1850/1851", "1850-51", "4102444800", "1850-13")),
        ("14.03.2020 10:00 +99:00", days.UNREADABLE),
        ("01/02/2020", days.AMBIGUOUS),
        ("1/31/24", days.SHORT_YEAR),
        ("18000", days.SERIAL),
        (" ", days.MISSING),
        (None, days.MISSING),
    ],
)
def test_a_doubtful_date_is_never_guessed(text, why):
    assert parsed([text])[0][1] == why


@given(st.lists(st.text("0123456789-/.:TZ+ APMar", max_size=24) | st.text(max_size=10), max_size=8))
def test_no_text_breaks_the_parser(values):
    assert [grain for _, grain in parsed(values)] == [parsed([value])[0][1] for value in values]


@given(
    st.datetimes(datetime(1500, 1, 1), datetime(2100, 1, 1)),
    st.integers(-48, 56),
    st.sampled_from(["%Y-%m-%dT%H:%M:%S%z", "%a %b %d %H:%M:%S %z %Y", "%d/%m/%Y %I:%M:%S %p %z"]),
    st.sampled_from(["UTC", "Asia/Kathmandu", "America/St_Johns"]),
)
def test_times_agree_with_the_standard_library(moment, quarters, pattern, zone):
    moment = moment.replace(microsecond=0, tzinfo=timezone(timedelta(minutes=15 * quarters)))
    found = dates.parse(
        pa.array([moment.strftime(pattern)]), load(text={"timezone": zone}), days.Convention("day-first")
    )
    assert START + timedelta(microseconds=int(found.time[0])) == moment
    assert date(1970, 1, 1) + timedelta(int(found.day[0])) == moment.astimezone(ZoneInfo(zone)).date()


def test_a_pattern_reads_what_is_otherwise_refused():
    assert parsed(["1/31/24"], date_format="%m/%d/%y") == [(datetime(2024, 1, 31, tzinfo=UTC), days.DAY)]
    assert parsed(["2000"], date_format="excel") == [(datetime(1905, 6, 22, tzinfo=UTC), days.DAY)]


def test_a_pattern_is_the_only_reading():
    found = parsed(["03/04/2020", "04/13/2020", "2020-04-13", ""], date_format="%d/%m/%Y")
    assert [grain for _, grain in found] == [days.DAY, days.MISFIT, days.DAY, days.MISSING]
    assert (found[0][0].month, found[2][0].day) == (4, 13)
    assert parsed(["2020-04-13"], date_format="%Y-%d-%m")[0][1] == days.MISFIT


def test_a_two_digit_year_is_never_in_the_future():
    assert [moment.year for moment, _ in parsed(["1.5.67", "1.5.09"], date_format="%d.%m.%y")] == [1967, 2009]
    assert parsed(["1.5.09"], date_format="%d.%m.%y", last_year=1950)[0][0].year == 1909


def test_the_year_unit_needs_only_the_year(tmp_path):
    rows = "date,text\n03/04/1911,a\n05/06/1912 23:30 -0500,b\n"
    assert read(write(tmp_path / "a.csv", rows))["date"] == ["1911", "1912"]
    assert read(write(tmp_path / "a.csv", rows + "13/06/1913,c\n"))["date"][0] == "1911-04-03"
    mixed = read(write(tmp_path / "a.csv", rows + "13/06/1913,c\n06/14/1914,d\n"))
    assert mixed["date"] == ["1911", "1912", "1913-06-13", "1914-06-14"]
    parts = read(write(tmp_path / "a.csv", "year,month,day,text\n1901,,7,a\n1902,4,,b\n1903,0,0,c\n1904,May,2,d\n"))
    assert parts["date"] == ["1901", "1902-04", "1903", "1904-05-02"]


def column_days(values):
    column, daily = pa.array(map(str, values)), load(text={"unit": "day"})
    found = dates.parse(column, daily, dates.settle_order([column], daily, "here"))
    return [
        date(1970, 1, 1) + timedelta(int(d)) if g == days.DAY else None
        for d, g in zip(found.day, found.grain, strict=True)
    ]


_PAST = st.dates(date(1700, 1, 1), date(2025, 12, 31))


@settings(derandomize=True)
@given(
    st.lists(_PAST | st.dates(date(1967, 1, 1), date(1973, 1, 1)), max_size=6),
    st.dates(date(1975, 1, 1), date(2025, 1, 1)),
)
def test_dates_in_milliseconds_as_pandas_writes_them(others, one):
    written = [*others, one]
    assert column_days((day - date(1970, 1, 1)).days * 86_400_000 for day in written) == written


@settings(derandomize=True)
@given(
    st.lists(st.dates(date(1850, 1, 1), date(2025, 12, 31)), min_size=1, max_size=5),
    st.sampled_from(["%Y%m%d", "%Y%m%d09", "%Y%m%d2359", "%Y%m%d000000", "%d.%m.%Y", "%b %d, %Y", "%A %d %B %Y"]),
)
def test_a_written_column_gives_its_days_back(written, pattern):
    assert column_days(day.strftime(pattern) for day in written) == written


def test_times_of_day_near_1970_as_pandas_writes_them():
    assert column_days([-14552880000, -14182940000]) == [date(1969, 7, 16), date(1969, 7, 20)]
    assert column_days([68551872000, 31654867000]) == [date(1972, 3, 4), date(1971, 1, 2)]
    assert column_days([-8640000000 - 5 * 86_400]) == [date(1696, 3, 12)]  # in seconds, at midnight


def test_early_serial_numbers_are_settled_by_later_ones():
    assert column_days([7306, 36526]) == [date(1920, 1, 1), date(2000, 1, 1)]


def test_counts_in_one_column_may_have_different_units():
    expected = [date(2019, 9, 28)] * 3 + [None]
    assert column_days([1569693923, 1569693923000, 1569693924000, 0]) == expected
    assert column_days([31536000000, -31536000000]) == [date(1971, 1, 1), date(1969, 1, 1)]


def test_the_day_follows_the_configured_zone_and_not_the_machine(tmp_path, monkeypatch):
    path = write(tmp_path / "a.csv", "date,text\n2020-06-01T23:30Z,a\n2020-06-01 23:30,b\n2020-06-01,c\n")
    with monkeypatch.context() as patch:
        patch.setenv("TZ", "Europe/London")
        time.tzset()
        in_utc = read(path, text={"unit": "day"})
    time.tzset()
    assert in_utc.dates == ["2020-06-01"] * 3
    in_london = read(path, text={"unit": "day", "timezone": "Europe/London"})
    assert in_london.dates == ["2020-06-02", "2020-06-01", "2020-06-01"]
    assert in_london["time"][0] - in_london["time"][1] == 3600 * 10**6


def test_the_whole_column_settles_day_and_month(tmp_path):
    rows = "date,text\n" + "01/02/2020,words\n" * 9000
    month = {"text": {"unit": "month"}, "split_bytes": 1000, "max_line_mb": 0.01}
    assert read(write(tmp_path / "a.csv", rows + "13/02/2020,x\n"), **month).dates[0] == "2020-02"
    assert read(write(tmp_path / "a.csv", rows + "02/13/2020,x\n"), **month).dates[0] == "2020-01"
    assert read(write(tmp_path / "a.csv", rows), date_order="day-first", **month).dates[0] == "2020-02"
    with pytest.raises(InputError, match=r"01/02/2020 could be .*source\.date_order"):
        read(tmp_path / "a.csv", **month)
    with pytest.raises(InputError, match="13/02/2020 is day-first, but 02/13/2020 is month-first"):
        read(write(tmp_path / "a.csv", rows + "13/02/2020,x\n02/13/2020,x\n"), **month)


def test_a_date_too_coarse_for_the_unit_says_so(tmp_path):
    with pytest.raises(InputError, match=r"line 2: .*'1999' is only a year.*--unit year"):
        read(write(tmp_path / "a.csv", "year,text\n1999,a\n"), text={"unit": "month"})
    result = read(write(tmp_path / "a.csv", "date,text\n1999-01-02,a\n1999-03,b\n"), text={"unit": "week"})
    assert result.dates == ["1998-W53"]
    assert "only a month" in result.rejects[0].reason


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        ("sotu1999.txt", "1999"),
        ("Session 25 - 1970/ARG_25_1970.txt.gz", "1970"),
        ("1999/speech.txt", "1999"),
        ("2020/3/14/a.txt", "2020-03-14"),
        ("2020/03/14.txt", "2020-03-14"),
        ("year=2020/month=03/part-00000.parquet", "2020-03"),
        ("news_20200314_1234.txt", "2020-03-14"),
        ("brief 14.03.1850.txt", "1850-03-14"),
        ("luup_1996_21.t3", "1996"),
        ("1990/1994.txt", "1994"),
        ("thesis-2024/1850.txt", "1850"),
        ("sn8602/1904/07/09/ed-2/seq-1204/ocr.txt", "1904-07-09"),
        ("1904/Jul/9/morning/front/1203.txt", "1904-07-09"),
        ("1904/July/page_1203.txt", "1904-07"),
        ("1904/0709/a.txt", "1904-07-09"),
        ("2021/02/03/letters/1850/a.txt", "1850"),
        ("2021/02/03/letters/1850_a.txt", "1850"),
        ("1990s/a.txt", None),
        ("after the 1920s/1931/a.txt", "1931"),
        ("t50865.txt", None),
        ("2024/a/b/c/d.txt", None),
    ],
)
def test_dates_in_paths(path, expected):
    assert paths.date_of(File(f"/data/{path}", 1, 1), load(), apart=False) == expected


@pytest.mark.parametrize("path", ["1949/1984.txt", "1949_1984.txt", "1949/02/03/books/1984.txt", "1949/1850s/a.txt"])
def test_two_dates_in_a_path_need_a_pattern(path):
    with pytest.raises(InputError, match=r"source\.date_pattern"):
        paths.date_of(File(f"/data/{path}", 1, 1), load())
    assert paths.date_of(File(f"/data/{path}", 1, 1), load(source={"date_pattern": r"/data/(\d{4})"})) == "1949"


def test_a_pattern_may_name_its_groups():
    pattern = r"(?P<day>\d+)_(?P<month>\w+)/(?P<year>\d{4})"
    assert paths.date_of(File("/data/9_jul/1904/a.txt", 1, 1), load(source={"date_pattern": pattern})) == "1904-07-09"


@settings(max_examples=200)
@given(
    st.lists(st.from_regex(r"(2020-03-14|3/4/2020) [012]?\d:\d{0,3}(:\d{0,3})?(\.5| PM|\+01:30|:)?", fullmatch=True))
)
def test_setting_minutes_and_seconds_aside_changes_no_time(values):
    column = pa.array(["1999-01-01 0:00", "1999-01-01 23:59", *values], pa.large_string())[1:]
    quick, plain = dates._clocks(column, None), dates._taken_apart(column, None)
    read = plain.grain != days.UNREADABLE
    assert quick.grain.tolist() == plain.grain.tolist() and quick.time[read].tolist() == plain.time[read].tolist()
