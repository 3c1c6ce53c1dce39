"""Tables written in random spellings read back as they were, and any bytes get an answer."""

import csv
import io
import random
import re
import zipfile
from contextlib import suppress
from datetime import datetime, timedelta

import openpyxl
import pandas as pd
import pytest
from hypothesis import HealthCheck, settings

from dam_gui.support.errors import InputError
from dam_gui.tables.formats import sheet
from dam_gui.tables.formats.source import Source
from dam_gui.tables.kinds import KINDS
from dam_gui.tables.options import Options, QuestionError
from dam_gui.workflows.import_drafts import draft_sheets, read_drafts

FORMATS = [
    "{0:%Y-%m-%d}",
    "{0:%d/%m/%Y}",
    "{0.month}/{0.day}/{0.year}",
    "{0:%d.%m.%Y %H:%M}",
    "{0:%Y%m%d}",
    "{0:%d %b %Y}",
    "{0:%B %d, %Y}",
    "{0.year}年{0.month}月{0.day}日",
    "{1}",
]
HEADERS = {
    "environment": {
        "date": ["date", "日期", "Date/Time"],
        "level": ["level", "库水位(m)", "Water Level [m]"],
        "rain": ["rain", "降雨量", "Rainfall_mm"],
    },
    "weather": {
        "time": ["time", "时间", "TIMESTAMP"],
        "temperature": ["temperature", "气温(℃)", "Temp °C"],
        "humidity": ["humidity", "相对湿度", "RH (%)"],
    },
    "roller": {
        "time": ["time", "定位时间", "GPS Time"],
        "x": ["x", "东坐标", "Easting (m)"],
        "y": ["y", "北坐标", "northing_m"],
    },
    "pits": {
        "date": ["date", "检测日期"],
        "dry_density": ["dry_density", "干密度(g/cm3)", "Dry Density"],
        "moisture": ["moisture", "含水率（%）", "Water content"],
    },
    "readings": {"date": ["date", "观测日期"], "P1": ["P1", "P1 (mm)"], "测点2": ["测点2"]},
}
FIXTURES = settings(max_examples=150, suppress_health_check=[HealthCheck.function_scoped_fixture])


def saved(rows, chance):
    """The rows as some program or person might save them."""
    if chance.random() < 0.15:
        return [[None, *row] for row in rows]
    text, separator = io.StringIO(), chance.choice(",;\t|")
    quoting = chance.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
    ending = chance.choice(["\n", "\r\n", "\r"])
    csv.writer(text, delimiter=separator, quoting=quoting, lineterminator=ending).writerows(rows)
    encoding = chance.choice(["utf-8", "utf-8-sig", "utf-16", "gbk", "cp1252"])
    try:
        return text.getvalue().encode(encoding)
    except UnicodeEncodeError:
        return text.getvalue().encode()


def decorated(header, rows, chance):
    order = chance.sample(range(len(header)), len(header))
    rows = [[row[i] for i in order] for row in (header, *rows)]
    if chance.random() < 0.3:
        rows.insert(chance.randrange(2, len(rows)), [])
    title = chance.choice(
        [[], [["Monthly report"], []], [["Site", "North"], ["Printed", "2024"], []]]
    )
    return title + rows + chance.choice([[], [[], ["Checked by the site office"]]])


@pytest.mark.parametrize("kind", HEADERS)
@pytest.mark.parametrize("seed", range(8))
def test_random_spellings_read_back(read, kind, seed):
    chance = random.Random(seed)
    names, spelling = list(HEADERS[kind]), chance.choice(FORMATS)
    start = datetime(chance.randrange(1985, 2025), chance.randrange(1, 13), 13)
    days = [start + timedelta(7 * n) for n in range(chance.randrange(3, 30))]
    first = [chance.randrange(150, 250) / 100 for _ in days]
    second = [chance.randrange(-200_000, 200_000) / 100 for _ in days]
    if kind in ("environment", "weather", "pits"):
        second = [round(1 + abs(value) % 90, 2) for value in second]
        second[2::2] = [1.0] * len(second[2::2])
    second[1] = None if kind != "roller" else second[1]
    marks = chance.choice([".,", ",.", ". "])
    grouping, blank = (
        chance.choice([",", ""]),
        chance.choice(["", "NAN", "/", "?", "-9999", "1000000"]),
    )

    def number(value):
        return (
            blank
            if value is None
            else f"{value:{grouping}.2f}".translate(str.maketrans(".,", marks))
        )

    rows = [
        [spelling.format(day, (day - datetime(1899, 12, 30)).days), number(a), number(b)]
        for day, a, b in zip(days, first, second, strict=True)
    ]
    header = [chance.choice(HEADERS[kind][name]) for name in names]
    content = saved(decorated(header, rows, chance), chance)
    try:
        frame = read(content, kind).frame
    except QuestionError as question:
        # 年, 月 and 日 alone are too few characters to tell GBK by.
        assert question.option == "encoding" and "".join(header).isascii()
        frame = read(content, kind, encoding="gb18030").frame
    if KINDS[kind].dated:
        frame = frame.pivot(index="date", columns="point", values="value").reset_index(
            names=names[0]
        )
    assert list(frame[names[0]]) == days
    assert list(frame[names[1]]) == first
    assert [None if value != value else value for value in frame[names[2]]] == second


def answer(data, kind):
    source = Source("fuzz", data)
    return read_drafts(None, source, draft_sheets(source, kind, Options(), []))


WORDS = re.split(
    r"[|]",
    "date|time|point|value|unit|x|y|lat|lon|level|dry_density|size_mm|passing_pct|sample|year|month"
    "|day|hour|lift|vibration|高程|桩号|累计沉降|mm|(m)|Total|TOA5|2021-03-04|2021-03-14 08:00"
    '|3/4/21|13/04/2021|2007.1|20210304|44259|08:30|0|1|-1.5|1,234|1.234|1e308|1e-320|-9999|nan|?|"'
    "|2m|<5|0+100|||| |99999999999999999999",
)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("kind", KINDS)
def test_any_text_gives_a_table_or_a_message(kind):
    chance, tables = random.Random(kind), 0
    clean = [
        ["point", "date", "value", "level", "temp", "x", "y", "dry_density", "size_mm", "passing"],
        *([f"P{n % 2}", f"2021-03-1{n}", *[f"{n + 1}.5"] * 5, "2.1", "5", "50"] for n in range(5)),
    ]
    for _ in range(150):
        columns = chance.sample(range(10), chance.choice([1, 2, 3, 10, 10]))
        damage = chance.choice([0.02, 0.2, 1])
        rows = [
            [chance.choice(WORDS) if chance.random() < damage else row[c] for c in columns]
            for row in clean[: chance.randrange(1, 9)]
        ]
        data = bytearray("\n".join(map(chance.choice(",;\t ").join, rows)).encode())
        for _ in range(chance.choice([0, 0, 3])):
            data.insert(chance.randrange(len(data) + 1), chance.randrange(256))
        with suppress(InputError):
            tables += len(answer(bytes(data), kind).tables[0].frame) > 0
    assert tables


def workbook(*far):
    book, data = openpyxl.Workbook(), io.BytesIO()
    for row in (["date", "P1"], ["2021-03-14", 1], ["2021-03-21", 2]):
        book.active.append(row)
    for address in far:
        book.active[address] = "x"
    book.save(data)
    return data.getvalue()


def test_damaged_workbooks_give_a_table_or_a_message():
    chance, refused = random.Random(0), 0
    archive = zipfile.ZipFile(io.BytesIO(workbook()))
    for _ in range(150):
        copy, damaged = io.BytesIO(), chance.choice(["xl/worksheets/sheet1.xml", "xl/workbook.xml"])
        with zipfile.ZipFile(copy, "w") as target:
            for name in archive.namelist():
                part = bytearray(archive.read(name))
                for _ in range(2 * (name == damaged)):
                    part[chance.randrange(len(part))] = chance.choice(b'<>"/9Z \xff')
                target.writestr(name, bytes(part))
        try:
            answer(copy.getvalue()[: chance.choice([None, None, None, 900])], "readings")
        except InputError:
            refused += 1
    assert 0 < refused < 150


def test_a_stray_cell_in_the_far_corner_is_left_out():
    reading = answer(workbook("XFD1048576"), "readings")
    assert list(reading.tables[0].frame["value"]) == [1, 2]
    assert "XFD1048576" in " ".join(reading.remarks)


def ods(last_row=""):
    def row(*cells):
        kinds = {str: 'string"><text:p>{}</text:p>', int: 'float" office:value="{}">'}
        inner = [kinds[type(cell)].format(cell) for cell in cells]
        tags = (f'<table:table-cell office:value-type="{text}</table:table-cell>' for text in inner)
        return f"<table:table-row>{''.join(tags)}</table:table-row>"

    rows = row("date", "P1") + row("2021-03-14", 1) + last_row + row("2021-03-21", 2)
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        archive.writestr(
            "content.xml",
            '<office:document-content><office:body><office:spreadsheet><table:table table:name="A">'
            f"{rows}</table:table></office:spreadsheet></office:body></office:document-content>",
        )
    return data.getvalue()


def test_ods_is_read_and_bounded():
    assert list(answer(ods(), "readings").tables[0].frame["value"]) == [1, 2]
    huge = (
        '<table:table-row table:number-rows-repeated="1000000"><table:table-cell '
        'table:number-columns-repeated="16000" office:value-type="float" office:value="1"/>'
        "</table:table-row>"
    )
    with pytest.raises(InputError, match="the limit is"):
        answer(ods(huge), "readings")


def test_too_many_rows_are_refused_before_they_are_read():
    with pytest.raises(InputError, match="too large"):
        Source("long.csv", b"date,P1\n" + b",\n" * sheet.MAX_ROWS).sheet("")


def test_a_stray_quote_does_not_swallow_rows():
    with pytest.raises(InputError, match="row 2: a quotation mark"):
        answer(b'date,P1,note\n2021-03-14,1,"\n2021-03-21,2,"\n2021-03-28,3,\n', "readings")


@pytest.mark.parametrize("line", ["{};{},5\n", '"{}";"{},5"\n', "{}; {},5;\n"])
def test_a_long_file_is_read_to_its_end_in_one_spelling(read, line):
    times = pd.date_range("2000-01-01", periods=100_000, freq="15s")
    lines = list(map(line.format, times.strftime("%m/%d/%Y %H:%M:%S"), times.day, strict=True))
    lines.insert(70_000, "\n")
    frame = read(("date;P1\n" + "".join(lines)).encode()).frame
    assert (frame["date"] == times).all() and (frame["value"] == times.day + 0.5).all()
    lines[-2] = lines[-2].replace(",5", "x")
    with pytest.raises(QuestionError, match="row 100001,"):
        read(("date;P1\n" + "".join(lines)).encode())
