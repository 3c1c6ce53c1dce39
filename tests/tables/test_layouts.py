"""The ways in which sites lay out one and the same table."""

from datetime import date

import pytest

from dam_gui.tables.options import QuestionError

P1 = {"2021-03-14": 1.5, "2021-03-21": 2.25, "2021-03-28": 3.0}
P2 = {"2021-03-14": -0.5, "2021-03-21": 0.0, "2021-03-28": 10.0}
ROWS = "2021-03-14,1.5,-0.5\n2021-03-21,2.25,0\n2021-03-28,3,10\n"

TWO_POINTS = {
    "title and notes": "Crest survey, 2021\n\nBy: site office\ndate,P1,P2\n" + ROWS + "Checked\n",
    "dated preamble": "Printed,2021-04-01\n2021-04-01\nJob,12\ndate,P1,P2\n" + ROWS,
    "units row": "date,P1,P2\n,mm,mm\n" + ROWS,
    "bracketed units row": "date,P1,P2\n(yyyy-mm-dd),(mm),(mm)\n" + ROWS,
    "units in names": "Date,P1 (mm),P2 [mm]\n" + ROWS,
    "no date heading": ",P1,P2\n" + ROWS,
    "foreign date heading": "Zeitpunkt,P1,P2\n,mm,mm\n" + ROWS,
    "group row": ",Crest,\ndate,P1,P2\n" + ROWS,
    "quantity row": "date,P1,P2\n,Settlement (mm),Settlement (mm)\n" + ROWS,
    "labelled rows": "Point,P1,P2\nChainage,0+100,0+200\nElevation,150,150\nDate,mm,mm\n" + ROWS,
    "initial values": "date,P1,P2\nInitial,5.1,6.2\n" + ROWS,
    "blank under header": "date,P1,P2\n\n" + ROWS,
    "summaries": "date,P1,P2\n" + ROWS + "\nMax,3,10\nMean,2.25,3.2\n,6.75,9.5\n",
    "header again": "date,P1,P2\n" + ROWS.replace("\n", "\ndate,P1,P2\n", 1),
    "counter and loads": "No.,date,Water level (m),P1,P2,Remarks\n1,2021-03-14,99,1.5,-0.5,ok\n"
    "2,2021-03-21,98,2.25,0,\n3,2021-03-28,97,3,10,wet\n",
    "long": "point,date,value\n"
    + "".join(f"{n},{d},{v}\n" for n, p in (("P1", P1), ("P2", P2)) for d, v in p.items()),
    "long, unknown heading": "日期,部件,沉降量\n"
    + "".join(f"{d},P1,{P1[d]}\n{d},P2,{P2[d]}\n" for d in P1),
    "long, date once": "date,point,value\n" + "".join(f"{d},P1,{P1[d]}\n,P2,{P2[d]}\n" for d in P1),
    "long, unit column": "point,date,value,unit\n"
    + "".join(f"P1,{d},{P1[d] / 1000},m\nP2,{d},{P2[d]},mm\n" for d in P1),
    "across": "point,2021-03-14,2021-03-21,2021-03-28\nP1,1.5,2.25,3\nP2,-0.5,0,10\n",
    "across, with places": "Title\nID,Chainage,D20210314,D20210321,D20210328\n"
    "P1,100,1.5,2.25,3\nP2,200,-0.5,0,10\n",
    "across, three a date": "测点,2021-03-14,,2021-03-21,,2021-03-28,\n"
    ",本次沉降(mm),累计沉降(mm),本次沉降(mm),累计沉降(mm),本次沉降(mm),累计沉降(mm)\n"
    "P1,0,1.5,0.75,2.25,0.75,3\nP2,0,-0.5,0.5,0,10,10\n",
    "across, after numbers": "Location,lat,velocity,20210314,20210321,20210328\n"
    "P1,45.1,-3.1,1.5,2.25,3\nP2,45.2,-3.1,-0.5,0,10\n",
    "three a point": "期数,观测日期,P1,,,P2,,\n"
    ",,高程(m),本次沉降(mm),累计沉降(mm),高程(m),本次沉降(mm),累计沉降(mm)\n"
    + "".join(f"{n},{d},99.1,0.1,{P1[d]},98.2,0.2,{P2[d]}\n" for n, d in enumerate(P1)),
    "side by side": "date,P1,,date,P2\n"
    + "".join(f"{d},{P1[d]},,{e},{P2[e]}\n" for d, e in zip(P1, reversed(P2), strict=True)),
    "date in parts": "年,月,日,P1,P2\n2021,3,14,1.5,-0.5\n,,21,2.25,0\n,,28,3,10\n",
    "day of year": "Year,Day,P1,P2\n2021,73,1.5,-0.5\n2021,80,2.25,0\n2021,87,3,10\n",
    "spaces": "date   P1   P2\n" + ROWS.replace(",", " "),
    "spaces and decimal commas": "date P1 P2\n" + ROWS.replace(",", " ").replace(".", ","),
    "full-width commas": ("date,P1,P2\n" + ROWS).replace(",", "，"),
    "logger": '"TOA5","Dam","CR6"\n"TIMESTAMP","RECORD","P1","P2"\n"TS","RN","mm","mm"\n'
    '"","","Avg","Avg"\n' + "".join(f'"{d} 00:00:00",7,{P1[d]},{P2[d]}\n' for d in P1),
    "centimetres in the title": "沉降观测表 单位：cm\n日期,P1,P2\n"
    "2021-03-14,0.15,-0.05\n2021-03-21,0.225,0\n2021-03-28,0.3,1\n",
}


@pytest.mark.parametrize("text", TWO_POINTS.values(), ids=TWO_POINTS)
def test_layouts_of_two_points(series, text):
    assert series(text) == {"P1": P1, "P2": P2}


@pytest.mark.parametrize(
    "header", ["date,settlement\n", "日期,累计沉降量(mm)\n", "", "Instrument: P1\n\ndate,value\n"]
)
def test_a_file_of_one_instrument_is_named_after_it(series, header):
    name = "other" if "Instrument" in header else "P1"
    assert series(header + "".join(f"{d},{v}\n" for d, v in P1.items()), name=name) == {"P1": P1}


def test_points_may_be_numbers_or_letters(series):
    assert series("date,101,102\n" + ROWS) == {"101": P1, "102": P2}
    assert series("date,C,S1_M\n" + ROWS) == {"C": P1, "S1_M": P2}
    assert series("date,P1,P1\n" + ROWS) == {"P1": P1, "P1 (2)": P2}


def test_one_row_is_enough(series):
    assert series("date,P1,P2\n2021-03-14,1.5,\n") == {"P1": {"2021-03-14": 1.5}}
    assert series("point,date,value\nP1,2021-03-14,1.5\n") == {"P1": {"2021-03-14": 1.5}}
    assert series("point,2021-03-14\nP1,1.5\nP2,2\n") == {
        "P1": {"2021-03-14": 1.5},
        "P2": {"2021-03-14": 2},
    }


def test_merged_headers_name_channels_and_places(read):
    table = read(
        [
            ["仪器编号", "IP1", None, "IP2"],
            ["桩号", "坝下0+007.600 坝左0+161.800", None, "K1+020.5"],
            ["高程(m)", 153.0],
            ["观测时间", "左右岸", "上下游", "位移mm"],
            [date(2021, 3, 14), 1, 2, 3],
            [date(2021, 3, 21), 4, 5, 6],
        ],
        merges=["B1:C1", "B2:C2", "B3:D3"],
    )
    left = {"chainage": -161.8, "offset": 7.6, "elevation": 153}
    assert {point.name: point.fields for point in table.points} == {
        "IP1 左右岸": left,
        "IP1 上下游": left,
        "IP2": {"chainage": 1020.5, "elevation": 153},
    }


def test_a_form_above_the_table_names_and_places_its_instrument(read):
    (point,) = read(
        """
        工程名称,某大坝,测点编号,ES1-2
        桩号,0+120,高程,850.5
        观测日期,累计天数,填土高度(m),沉降量(mm),温度(℃)
        2021-03-14,0,3,1.5,20
        """
    ).points
    assert (point.name, point.fields) == ("ES1-2", {"chainage": 120, "elevation": 850.5})


@pytest.mark.parametrize("place", ["39.5N,105.1W", "39°30'00\"N,105°06'W", "39.5,-105.1"])
def test_spellings_of_latitude_and_longitude(read, place):
    frame = read(f"Time,Lat,Long\n2021-03-14 08:00,{place}\n", "roller").frame
    assert list(frame.iloc[0, 1:]) == pytest.approx([39.5, -105.1])


def test_every_row_is_read_or_listed(read):
    table = read(
        """
        Title
        date,P1
        2021-03-14,1
        2021-03-14,1
        2021-03-21,2
        2021-03-21,2.5
        gauge replaced
        2021-03-28,<0.1
        2021-04-04,-9999
        Total,3
        """,
        repeats="last",
    )
    assert list(table.frame["value"]) == [1, 2.5]
    assert {item.reason: list(item.rows + 1) for item in table.left_out} == {
        "preamble": [1],
        "repeat": [3],
        "conflict": [5],
        "note": [7],
        "no_reading": [8],
        "sentinel": [9],
        "summary": [10],
    }


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("a,P1\n1,2\n3,4\n", "no column was recognised as “Date”"),
        ("date,P1\n", "no rows of data"),
        (
            "date,P1\n2021-03-14,1\n2021-03-21,oops\n",
            r"row 3, column B \(P1\): “oops” is not a num",
        ),
        ("date,P1,P2\n2021-03-14,a,1\n2021-03-21,b,2\n2021-03-28,3,3\n", "row 2, column B"),
        ("date,P1\n2021-03-14,1\n2021-02-30,2\n", "row 3, column A .*“2021-02-30” is not a date"),
        ("date,P1\n2021-13-45,1\n2021-03-14,2\n", "row 2, column A .* is not a date"),
        ("date,P1\n2021-03-14,1\nsoon,2\n2021-03-28,3\n", "row 3.*“soon” is not a date"),
        ("date,P1\n2021-03-14,1\n,2\n,3\n2021-03-28,4\n", "row 3.*values but no date"),
        ("date,P1\n2021-03-14,1\n2021-03-21,2,5\n2021-03-28,3\n", "row 3.*more cells"),
        ("date,P1\n2021-03-14,1\ndate,P2\n2021-03-28,3\n", "row 3.*another table"),
        ("date;P1\n2021-03-14;1,234\n2021-03-21;1,236\n", "decimal mark or a thousands mark"),
        ("date,P1\n" + "".join(f"2021-03-{14 + n % 2},{n}\n" for n in range(9)), "same time"),
    ],
)
def test_what_may_be_a_mistake_is_refused(read, text, cause):
    with pytest.raises(QuestionError, match=cause):
        read(text)


def test_refused_text_can_be_left_out_and_listed(read):
    table = read("date,P1\n2021-03-14,1\nsoon,2\n2021-03-28,oops\n2021-04-04,4\n", text="skip")
    assert list(table.frame["value"]) == [1, 4]
    assert {item.reason: list(item.rows) for item in table.left_out} == {
        "bad_date": [2],
        "text": [3],
    }


def test_a_code_is_a_reading_where_the_record_passes_through_it(series):
    found = series("date,P1,P2\n2021-03-14,990,1\n2021-03-21,999,999\n2021-03-28,1004,2\n")
    assert list(found["P1"].values()) == [990, 999, 1004]
    assert list(found["P2"].values()) == [1, 2]


def test_loads_convert_and_take_the_upstream_level(series):
    found = series(
        "Date,Tailwater level (ft),Reservoir level (ft),Air temp (°F),Precipitation (in)\n"
        "2021-03-14,10,1000,86,1\n",
        "environment",
    )
    assert {name: values["2021-03-14"] for name, values in found.items()} == {
        "level": 304.8,
        "temperature": 30,
        "rain": 25.4,
    }


def test_chinese_pits_with_two_header_rows(read):
    frame = read(
        """
        堆石坝试坑检测成果表
        序号,试坑编号,仓面,坝料分区,检测日期,坐标,,湿密度,干密度,含水率,铺料厚度,碾压遍数,CMV
        ,,,,,X,Y,g/cm³,kg/m3,%,cm,,
        1,K-01,L3,主堆石,2021年3月14日,10,20,2.3,2210,4.1,80,8,55
        2,K-02,L3,主堆石,2021年3月15日,11,21,2.3,2190,3.9,82,8,/
        平均值,,,,,,,2.3,2200,4,81,8,55
        """,
        "pits",
    ).frame
    assert frame.drop(columns="date").iloc[0].to_dict() == {
        "pit": "K-01",
        "lift": "L3",
        "zone": "主堆石",
        "x": 10,
        "y": 20,
        "dry_density": 2.21,
        "moisture": 4.1,
        "thickness": 0.8,
        "passes": 8,
        "cmv": 55,
    }
    assert list(frame["date"].dt.day) == [14, 15]


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ("1,2.1\n2,2150\n3,2.2\n", r"row 3.*2150 is outside"),
        ("1,oops\n2,2.1\n3,2.2\n", r"row 2.*“oops” is not a number"),
        ("A,2.1\nB,oops\nC,2.2\n", r"row 3.*“oops” is not a number"),
    ],
)
def test_a_bad_density_is_named(read, rows, cause):
    with pytest.raises(QuestionError, match=cause):
        read("pit,dry_density\n" + rows, "pits")


@pytest.mark.parametrize(
    "text",
    [
        "sample,size_mm,passing_pct\nA,60,100\nA,20,70\nA,5,30\nA,2,10\n"
        "B,60,90\nB,20,60\nB,5,20\nB,2,5\n",
        "粒径(mm),A,B\n60,100,90\n20,70,60\n5,30,20\n2,10,5\n",
        "Sample,60 mm,20 mm,5 mm,2 mm\nA,100,70,30,10\nB,90,60,20,5\n",
    ],
)
def test_sieve_curves_long_wide_and_across(read, text):
    assert read(text, "sieves").frame.to_dict("list") == {
        "sample": list("AAAABBBB"),
        "size_mm": [60, 20, 5, 2] * 2,
        "passing_pct": [100, 70, 30, 10, 90, 60, 20, 5],
    }


def test_a_cell_export_in_feet_and_mph(read):
    frame = read(
        """
        Time,CellN_FT,CellE_FT,Elevation_FT,PassCount,Speed,GPSAccTol,VibeState
        2021/Mar/14 09:00:00.500,1000,2000,100,3,2.0mph,Fine (0.1ft),On
        2021/Mar/14 09:00:01.500,1001,2000,?,4,?,?,Not Applicable
        """,
        "roller",
    ).frame.drop(columns="time")
    assert frame.iloc[0].to_dict() == pytest.approx(
        {
            "y": 304.8006096,
            "x": 609.6012192,
            "z": 30.48006096,
            "pass_count": 3,
            "speed": 3.218688,
            "accuracy": 0.03048006,
            "vibration": 1,
        }
    )
    assert frame.iloc[1][["z", "speed", "vibration"]].isna().all()
