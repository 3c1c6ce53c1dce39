"""Every real file goes through the wizard, and is checked against a reading made for it alone."""

from datetime import datetime

import numpy as np
import openpyxl
import pandas as pd
import pytest
from PySide6.QtCore import QDate

from dam_gui.project import records


def stored(project, kind):
    with project.read() as db:
        return records.load(db, kind)


def assert_series(found, dates, values):
    """`found` has the dates and then the values."""
    expected = pd.Series(np.asarray(values, float), pd.DatetimeIndex(dates).round("s")).dropna()
    expected = expected[~expected.index.duplicated(keep="last")].sort_index()
    found = found.dropna()
    assert list(found.iloc[:, 0]) == list(expected.index)
    np.testing.assert_allclose(found.iloc[:, 1], expected, atol=1e-9)


def assert_points(project, dates, columns, all_of_them=True):
    with project.read() as db:
        assert not all_of_them or records.points(db) == list(columns)
        for name, values in columns.items():
            assert_series(records.load_point(db, name), dates, values)


def assert_loads(project, kind, dates, **columns):
    found = stored(project, kind)
    for name, values in columns.items():
        assert_series(found[[found.columns[0], name]], dates, values)


@pytest.mark.parametrize(
    ("sheet", "date_column", "first_column"),
    [("引张线", 0, 2), ("静力水准", 1, 2), ("水位", 0, 1), ("倒垂线", 1, 3)],
)
def test_gravity_dam(clerk, project, shared, sheet, date_column, first_column):
    path = shared / "raw" / "gravity-dam.xlsx"
    clerk.open(path)
    clerk.pick(clerk.wizard.sheets, sheet)
    clerk.finish()
    assert clerk.clicks < 10
    book = openpyxl.load_workbook(path, read_only=True, data_only=True)
    cells = pd.DataFrame(book[sheet].values)
    book.close()
    rows = cells[cells[date_column].map(lambda cell: isinstance(cell, datetime))]
    values = (
        rows.iloc[:, first_column:].apply(pd.to_numeric, errors="coerce").dropna(axis=1, how="all")
    )
    if sheet == "水位":
        assert_loads(project, "environment", rows[0], level=values[1])
        return
    with project.read() as db:
        entries = records.instruments(db)
    names = [entry.name for entry in entries]
    assert_points(project, rows[date_column], dict(zip(names, values.T.to_numpy(), strict=True)))
    second = {
        "引张线": ("EX1-2", -150, None, 153),
        "静力水准": ("TC1-2", -150, None, 153),
        "倒垂线": ("IP1 上下游CH2", -199.6, -0.9, 153),
    }
    assert (names[1], entries[1].chainage, entries[1].offset, entries[1].elevation) == second[sheet]


def test_icold(clerk, project, shared):
    path = shared / "raw" / "icold.xlsx"
    table = pd.read_excel(path, engine="openpyxl")
    clerk.open(path)
    clerk.finish()
    assert_points(project, table["Date"], dict(table.iloc[:, 1:7]))
    clerk.open(path)
    clerk.pick(clerk.wizard.kinds, "environment")
    clerk.correct(9, "Temperature")
    clerk.finish()
    loads = {"level": table["Water_Level"], "temperature": table["Tb"], "rain": table["Rainfall"]}
    assert_loads(project, "environment", table["Date"], **loads)


def test_bazimen(clerk, project, shared):
    clerk.open(shared / "raw" / "bazimen.xls")
    assert not clerk.wizard.import_button.isEnabled()
    clerk.answer("Year and month")
    clerk.finish()
    tidied = pd.read_csv(shared / "settlement" / "bazimen" / "readings.csv")
    dates, values = ["2006-12-01", *tidied["date"]], [519.7, *tidied["ZG111"]]
    assert_points(project, dates, {"ZG111 ΔF": values}, all_of_them=False)


def test_plate(clerk, project, shared):
    clerk.open(shared / "raw" / "plate.csv")
    clerk.correct(6, "Reading")
    clerk.correct(6, "Unit in the file", "m")
    clerk.finish()
    table = pd.read_csv(shared / "raw" / "plate.csv", header=None)
    assert_points(project, pd.to_datetime(table[1], format="%m/%d/%Y"), {"E790M": table[6] * 1000})


def joint_table(path):
    table = pd.read_csv(path, dtype=str).apply(lambda column: column.str.strip("，"))
    return pd.to_datetime(table["Date"]), table.astype(float).replace(1e6, np.nan)


def test_joint_meters(clerk, project, shared):
    for file, name in (("joint-D9J35", "Crackwidth"), ("joint-D9J40", "joint-D9J40")):
        clerk.open(shared / "raw" / f"{file}.csv")
        clerk.finish()
        dates, table = joint_table(shared / "raw" / f"{file}.csv")
        assert_points(project, dates, {name: table["Crackwidth"]}, all_of_them=False)
    clerk.open(shared / "raw" / "joint-environment.csv")
    clerk.finish()
    dates, table = joint_table(shared / "raw" / "joint-environment.csv")
    loads = {
        "level": table["Upstream"],
        "temperature": table["Temprate"],
        "rain": table["Rainfall"],
    }
    assert_loads(project, "environment", dates, **loads)


def test_campbell_weather(clerk, project, shared):
    clerk.open(shared / "raw" / "weather-toa5.dat")
    clerk.finish()
    table = pd.read_csv(
        shared / "raw" / "weather-toa5.dat", skiprows=4, header=None, na_values="NAN"
    )
    assert_loads(project, "weather", table[0], temperature=table[2], humidity=table[3])


def test_worldsensing(clerk, project, shared):
    clerk.open(shared / "raw" / "worldsensing.csv")
    clerk.finish()
    table = pd.read_csv(shared / "raw" / "worldsensing.csv", skiprows=9, index_col=0)
    assert_points(project, table.index, {n.removesuffix("-in-mbar"): table[n] for n in table})
    with project.read() as db:
        assert [entry.unit for entry in records.instruments(db)] == ["mbar", "Hz", "digits"]


def test_nocelle(clerk, project, shared):
    clerk.open(shared / "raw" / "nocelle-level.dat")
    clerk.pick(clerk.wizard.kinds, "environment")
    clerk.finish()
    lines = (shared / "raw" / "nocelle-level.dat").read_text().splitlines()[7:-1]
    dates, levels = zip(*(line.split(";") for line in lines), strict=True)
    assert_loads(project, "environment", dates, level=levels)
    clerk.open(shared / "raw" / "nocelle-points.xlsx")
    clerk.wizard.question.start.setDate(QDate(2019, 7, 7))
    clerk.answer("Count from")
    clerk.finish()
    path = shared / "raw" / "nocelle-points.xlsx"
    table = pd.read_excel(path, index_col=0, engine="openpyxl").iloc[:, 3:]
    dates = pd.Timestamp("2019-07-07") + pd.to_timedelta(table.columns.astype(float), "D")
    assert_points(project, dates, {str(point): row for point, row in table.iterrows()})


TRACK = {"x": "easting_m", "y": "northing_m", "z": "elevation_m", "vibration": "vibration_on"}
CELLS = {"x": "CellE_m", "y": "CellN_m", "z": "Elevation_m"}


@pytest.mark.parametrize(
    ("file", "spelling", "columns"),
    [
        ("track-a", "ISO8601", TRACK),
        ("track-b", "ISO8601", TRACK),
        (
            "veta-cells",
            "%Y-%b-%d %H:%M:%S.%f",
            CELLS | {"pass_number": "PassNumber", "speed": "Speed_km/h"},
        ),
        (
            "cat-cells",
            "%Y/%b/%d %H:%M:%S.%f",
            CELLS | {"pass_count": "PassCount", "speed": "Speed", "vibration": "VibeState"},
        ),
    ],
)
def test_roller_logs(clerk, project, shared, file, spelling, columns):
    clerk.open(shared / "roller" / f"{file}.csv")
    clerk.finish()
    table = pd.read_csv(shared / "roller" / f"{file}.csv", dtype=str, na_values="?")
    if file == "cat-cells":
        # This line has lost its elevation, and all that follows has slipped one column.
        table.iloc[50, 3:] = None
    times = pd.to_datetime(table.iloc[:, 0], format=spelling)
    table = table.replace({"km/h$": "", "^On$": "1", "^Off$": "0"}, regex=True)
    expected = pd.DataFrame({name: table[own].astype(float) for name, own in columns.items()})
    expected = expected.assign(time=times).sort_values("time", kind="stable", ignore_index=True)
    pd.testing.assert_frame_equal(stored(project, "roller")[expected.columns], expected)
