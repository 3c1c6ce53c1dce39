from datetime import datetime, time

import pytest

from dam_gui.tables.options import QuestionError


def dates(series, *cells, **options):
    text = "date;P1\n" + "".join(f"{cell};{n}\n" for n, cell in enumerate(cells))
    return list(series(text, **options)["P1"])


@pytest.mark.parametrize(
    ("cell", "meant"),
    [
        ("2021-3-4", "2021-03-04"),
        ("2021.03.04", "2021-03-04"),
        ("04.03.2021", "2021-03-04"),
        ("20210304", "2021-03-04"),
        ("202103040830", "2021-03-04 08:30:00"),
        ("2021年3月4日 8时30分", "2021-03-04 08:30:00"),
        ("２０２１年３月４日", "2021-03-04"),
        ("2021/3/4 下午 2:05:00", "2021-03-04 14:05:00"),
        ("2021年3月", "2021-03-01"),
        ("202103", "2021-03-01"),
        ("2021.03", "2021-03-01"),
        ("Mar-21", "2021-03-01"),
        ("4-Mar-21", "2021-03-04"),
        ("Thursday, March 4th, 2021", "2021-03-04"),
        ("4. März 2021", "2021-03-04"),
        ("3/14/2021 12:05 AM", "2021-03-14 00:05:00"),
        ("2021-03-04 24:00", "2021-03-05"),
        ("2021-03-04T08:00:00.25+08:00", "2021-03-04 08:00:00.250000"),
        ("44259", "2021-03-04"),
        ("44259,333333", "2021-03-04 08:00:00"),
        ("1614816000", "2021-03-04"),
    ],
)
def test_spellings(series, cell, meant):
    assert dates(series, cell) == [meant]


def test_one_row_settles_the_order_of_the_whole_column(series):
    assert dates(series, "03/04/2021", "13/04/2021") == ["2021-04-03", "2021-04-13"]
    assert dates(series, "03/04/2021", "03/14/2021") == ["2021-03-04", "2021-03-14"]
    assert dates(series, "25/12/20", "26/12/20", "02/01/21")[-1] == "2021-01-02"
    assert dates(series, "20/12/25", "20/12/26", "21/01/02")[-1] == "2021-01-02"


def test_an_open_order_is_asked(series):
    with pytest.raises(QuestionError, match="2021-04-03 or 2021-03-04") as raised:
        dates(series, "03/04/2021", "05/04/2021")
    assert list(raised.value.choices) == ["day-first", "month-first"]
    assert dates(series, "03/04/2021", dates="month-first") == ["2021-03-04"]


def test_orders_are_never_mixed(series):
    with pytest.raises(QuestionError, match=r"row 4.*another order"):
        dates(series, "13/04/2021", "14/04/2021", "04/15/2021")


def test_year_and_month_is_asked_and_october_found(series):
    cells = ("2007.1", "2007.2", "2007.9", "2007.1", "2007.11", "2008.1")
    with pytest.raises(QuestionError, match="January and October"):
        dates(series, *cells)
    months = ["2007-01", "2007-02", "2007-09", "2007-10", "2007-11", "2008-01"]
    for order in (cells, cells[::-1]):
        assert [day[:7] for day in dates(series, *order, dates="year.month")] == months
    assert dates(series, "2007.5", dates="decimal-year") == ["2007-07-02"]


def test_counted_days_need_their_start(series):
    with pytest.raises(QuestionError) as raised:
        series("days,P1\n0,1\n6,2\n")
    assert raised.value.option == "start"
    assert list(series("days,P1\n0,1\n6,2\n", start="2019-07-07")["P1"])[1] == "2019-07-13"


@pytest.mark.parametrize(
    "content",
    [
        "Date,Time,P1\n2021-03-04,08:30,1\n",
        "Time,Date,P1\n8:30 AM,2021-03-04,1\n",
        "date time P1\n2021-03-04 08:30:00 1\n",
        "date P1\n2021-03-04 08:30:00 1\n",
        "date,time,P1\n20210304,830,1\n",
        "Year,Month,Day,Hour,Minute,P1\n2021,Mar,4,8,30,1\n",
        [["date", "time", "P1"], [datetime(2021, 3, 4), time(8, 30), 1]],
        [["date", "P1"], [datetime(2021, 3, 4, 8, 29, 59, 990000), 1]],
    ],
)
def test_times_of_day(series, content):
    assert series(content) == {"P1": {"2021-03-04 08:30:00": 1}}


def test_dates_that_a_spreadsheet_swapped_are_put_back(series):
    cells = [datetime(2021, 1, 3), datetime(2021, 8, 3), "15/03/2021", datetime(2021, 5, 4)]
    found = series([["date", "P1"], *([cell, 1] for cell in cells)])
    assert list(found["P1"]) == ["2021-03-01", "2021-03-08", "2021-03-15", "2021-04-05"]
