"""Namesakes, later blocks, increments and notes: each gives its right result or is refused."""

from datetime import datetime

import openpyxl
import pytest

from dam_gui.project import records, register
from dam_gui.support.errors import InputError
from dam_gui.workflows import undoing
from dam_gui.workflows.importing import Options, import_file

JAN, FEB, MAR = (datetime(2024, month, 5) for month in (1, 2, 3))


@pytest.fixture
def take(project, tmp_path):
    """Imports lines parted by bars, or sheets of rows, and gives the values of each point."""

    def run(content, kind="readings", merged=(), **options):
        path = tmp_path / ("a.csv" if isinstance(content, str) else "a.xlsx")
        if isinstance(content, str):
            path.write_text(content.replace("|", "\n") + "\n", "utf-8")
        else:
            book = openpyxl.Workbook()
            book.remove(book.active)
            for name, rows in content.items():
                sheet = book.create_sheet(name)
                for row in rows:
                    sheet.append(row)
                for cells in merged:
                    sheet.merge_cells(cells)
            book.save(path)
        import_file(project, kind, path, Options(**options))
        with project.read() as db:
            found = records.load(db, "fill" if kind == "fill" else "readings")
        return {name: list(rows["value"]) for name, rows in found.groupby("point")}

    return run


def entry(project, name):
    with project.read() as db:
        return register.instrument(db, name)


@pytest.mark.parametrize(
    ("kind", "text", "cause"),
    [
        (
            "readings",
            "测点编号：S1|日期,沉降|2024-01-05,1|测点编号：S2|日期,沉降|2024-02-05,2",
            "of its own",
        ),
        (
            "readings",
            "S1观测表|日期,沉降|2024-01-05,1|S2观测表|日期,沉降|2024-02-05,2",
            "of its own",
        ),
        ("readings", "日期,S1|,mm|2024-01-05,11|日期,S1|,cm|2024-02-05,1.3", "of its own"),
        ("readings", "年,月,日,S1|2023,11,5,1|,12,5,2|,12,20,3|,1,5,4", "no year is written"),
        ("readings", "日期,S1本次(mm)|2024-01-05,3|2024-02-05,1", "running totals"),
        ("readings", "日期,S1|2024-01-05,11|2024-01-15,12|2024年1月,2|2024-02-05,14", "subtotal"),
        ("readings", "观测日期：2024年2月25日|测点,累计沉降(mm)|S1,12|S2,23", "Add a column"),
        ("readings", "2024年1月月报|日期,S1,S2|12月26日,1,2|1月5日,2,3", "has no year"),
        ("fill", "日期,S1本次填高(m)|2024-01-05,0.8|2024-01-15,0.6", "is a change"),
        ("environment", "日期,库水位|2024-01-05,801.01|2024-01-06,.02|2024-01-07,.03", "in full"),
        ("environment", "下游水位记录|日期,水位(m)|2024-01-05,721|2024-01-06,722", "下游"),
    ],
)
def test_refused_with_its_cause(take, kind, text, cause):
    with pytest.raises(InputError, match=cause):
        take(text, kind)


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("测点编号：S1|日期,沉降|2024-01-05,1|测点编号：S1|日期,沉降|2024-02-05,2", {"S1": [1, 2]}),
        ("测点,日期,方向,位移|A,2024-01-05,X,1|A,2024-01-06,Z,9", {"A X": [1], "A Z": [9]}),
        (
            "断面,测点,日期,沉降|0+100,1#,2024-01-05,1|0+200,1#,2024-01-06,9",
            {"0+100 1#": [1], "0+200 1#": [9]},
        ),
        (
            "测点,项目,2024-01-05,2024-02-05|S1,本次沉降(cm),1,2|S1,累计沉降(cm),1,3",
            {"S1": [10, 30]},
        ),
        (
            "测点,项目,2024-01-05,2024-02-05|S1,本次沉降(cm),1,2|S2,本次沉降(cm),1,3",
            {"S1": [10, 30], "S2": [10, 40]},
        ),
        ("日期,S1本次(mm),S1累计(mm)|2024-01-05,1,11|2024-01-15,2,13", {"S1累计": [11, 13]}),
        ("日期,本次填土高度(m),累计填土高度(m),累计沉降(mm)|2024-01-05,0.8,10.8,11", {"a": [11]}),
        ("日期,S1|24.1.5,1|24.1.15,2|24.2.5,4", {"S1": [1, 2, 4]}),
        (
            "测点,上次观测日期,上次累计沉降,本次观测日期,本次累计沉降"
            "|S1,2024-01-25,10,2024-02-25,12|S2,2024-01-25,20,2024-02-25,23",
            {"S1": [12], "S2": [23]},
        ),
    ],
)
def test_read_with_no_question(take, text, values):
    assert take(text) == values


def test_dates_merged_over_an_increment_and_a_total(take):
    rows = [["测点", JAN, None, FEB, None], [None, *["本次(mm)", "累计(mm)"] * 2]]
    rows += [["S1", 1, 1, 2, 3], ["S2", 2, 2, 3, 5]]
    found = take({"Sheet1": rows}, merged=("A1:A2", "B1:C1", "D1:E1"))
    assert found == {"S1": [1, 3], "S2": [2, 5]}


@pytest.mark.parametrize(("heading", "name"), [("水平位移", "A horizontal"), ("X位移", "A X位移")])
def test_another_quantity_is_another_point(take, project, heading, name):
    take("测点,日期,沉降|A,2024-01-05,1")
    with pytest.raises(InputError, match="measures something else"):
        take(f"测点,日期,{heading}|A,2024-01-06,2")
    take(f"测点,日期,{heading}|A,2024-01-06,2", alike="new")
    assert take(f"测点,日期,{heading}|A,2024-02-06,3") == {"A": [1], name: [2, 3]}
    assert [entry(project, n).quantity for n in ("A", name)] == ["settlement", "horizontal"]


def test_the_same_point_is_asked_about_once(take):
    take("测点,日期,沉降|A,2024-01-05,1")
    take("测点,日期,水平位移|A,2024-02-05,2", alike="same")
    assert take("测点,日期,水平位移|A,2024-03-05,3") == {"A": [1, 2, 3]}


@pytest.mark.parametrize(
    ("sheets", "names"),
    [
        (("沉降", "水平位移"), ("A1", "A1 horizontal")),
        (("0+100断面", "0+200断面"), ("0+100 A1", "0+200 A1")),
    ],
)
def test_sheets_of_namesakes(take, sheets, names):
    take({sheets[0]: [["日期", "A1"], [JAN, 1]], sheets[1]: [["日期", "A1"], [FEB, 7]]})
    assert take({sheets[1]: [["日期", "A1"], [MAR, 8]]}) == {names[0]: [1], names[1]: [7, 8]}


def test_what_a_file_states_outranks_what_is_remembered(take):
    take("日期,S1|2024-01-05,1|2024-01-15,0.1", units={"*": "cm"}, amounts="increments")
    assert take("累计沉降量 单位：mm|日期,S1|2024-01-25,12") == {"S1": [10, 11, 12]}


def test_a_statement_that_was_overruled_stays_so(take):
    take("单位：mm|日期,S1|2024-01-05,1", units={"*": "cm"})
    assert take("单位：mm|日期,S1|2024-01-25,1.2") == {"S1": [10, 12]}


def test_increments_follow_on(take, project):
    head = "日期,S1本次沉降(mm)|"
    take(head + "2024-01-25,2|2024-02-25,2|2024-03-25,2")
    with pytest.raises(InputError, match="survey is missing"):
        take(head + "2024-05-25,2")
    for _ in range(2):
        assert take(head + "2024-03-25,0|2024-04-25,1") == {"S1": [2, 4, 6, 7]}
    with pytest.raises(InputError, match="later entry first"):
        undoing.undo(project, 1)
    undoing.undo(project, 2)
    undoing.undo(project, 1)
    with pytest.raises(InputError, match="restore it last"):
        undoing.undo(project, 2, undone=False)


def test_movement_does_not_continue_elevations(take):
    take("日期,S1高程(m)|2024-01-05,812.345|2024-02-05,812.340")
    with pytest.raises(InputError, match="has its elevations"):
        take("日期,S1累计沉降(mm)|2024-04-05,9", alike="same", join="keep")


@pytest.mark.parametrize(
    ("kind", "text", "offset"),
    [
        ("instruments", "测点,桩号,距坝轴线距离(m)(上游为正)|S1,0+100,20", -20),
        ("instruments", "测点,桩号,坝轴距(m)|S1,0+100,20|注：坝轴距上游为正", -20),
        ("instruments", "测点,桩号,坝轴距(上游为正)|S1,0+100,坝上0+020", -20),
        ("instruments", "测点,桩号,坝轴距(m)|S1,0+100,20|注：水平位移向上游为正", 20),
        ("readings", "测点,坝轴距(m)(上游为正),日期,沉降|S1,20,2024-01-05,1", -20),
    ],
)
def test_offsets_counted_upstream(take, project, kind, text, offset):
    take(text, kind)
    assert entry(project, "S1").offset == offset


def test_fill_is_its_total(take):
    with pytest.raises(InputError, match="not added up"):
        take("日期,S1|2024-01-05,0.8", "fill", amounts="increments")
    found = take("测点,日期,本次填筑高度(m),累计填筑高度(m)|S1,2024-01-05,0.8,10.8", "fill")
    assert found == {"S1": [10.8]}
