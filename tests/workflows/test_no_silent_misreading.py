"""A file gives its right result, or a question whose answer does; and no work is undone."""

import io
import random
from datetime import date, datetime, timedelta

import pandas as pd
import pytest

from dam_gui.project import Project, alarms, records
from dam_gui.project.history import Signed
from dam_gui.project.reviewed import Channel
from dam_gui.project.series import Proposal
from dam_gui.settlement.monitoring.limits import Grade, Limits
from dam_gui.support.errors import InputError
from dam_gui.tables.options import QuestionError
from dam_gui.workflows import checking, data_review, hand_entry, point_moves, undoing
from dam_gui.workflows.importing import Options, import_file

ME, P1 = Signed("Li", "field book"), Channel("readings", "P1")
# File: kind, the option that answers its question, a column, and that column's count and sum.
CASES = {
    "markers-zh.csv": ("readings", "", "BM2", 6, 615),
    "numbered-markers.csv": ("readings", "", "102", 6, 615),
    "dotted-names.csv": ("readings", "", "1.10", 4, 806),
    "own-dates.csv": ("readings", "", "S2", 12, 198),
    "own-dates-zh.csv": ("environment", "", "level", 20, 9190),
    "previous-and-present.csv": ("readings", "", "S2", 6, 210),
    "increments.csv": ("readings", "", "S1", 6, 42),
    "cumulative-rain.csv": ("environment", "", "rain", 12, 55),
    "trace-rain.csv": ("environment", "", "rain", 10, 30),
    "annotated.csv": ("readings", "--text number", "P1", 1, 472.7),
    "elevations.csv": ("readings", "", "LD1", 6, 150),
    "levelling.csv": ("readings", "", "M1", 9, 144),
    "unit-in-note.csv": ("readings", "", "S1", 6, 225),
    "unit-in-phrase.csv": ("readings", "", "unit-in-phrase", 12, -660),
    "level-in-feet.csv": ("environment", "", "level", 12, 12 * 304.8),
    "fahrenheit.csv": ("weather", "", "temperature", 11, 110),
    "logger-temperature.csv": ("readings", "", "well7", 12, 222.6),
    "clock-reset.csv": ("readings", "--odd-dates skip", "S1", 10, 53),
    "broken-cells.xlsx": ("readings", "", "P3", 1, 7),
    "year-by-month.csv": ("environment", "", "level", 120, 120 * 445.5),
    "day-by-month-zh.csv": ("environment", "", "level", 336, 336 * 445.645),
    "energy.csv": ("pits", "", "e", 14, 16200),
    "void-ratio.csv": ("pits", "", "x", 14, 14455),
    "pits-across.csv": ("pits", "", "dry_density", 12, 12 * 2.1475),
    "ledger-zh.xlsx": ("pits", "", "p5", 12, 12 * 86),
    "roller-zh.csv": ("roller", "", "vibration", 10, 6),
    "faced-dam.xlsx": ("readings", "", "fill", 183, None),
}


@pytest.mark.parametrize("name", CASES)
def test_cases(cli, shared, tmp_path, name):
    kind, answer, column, count, total = CASES[name]
    command = "import", tmp_path / "a.damproj", kind, shared.parent / "cases" / name
    if answer:
        code, _, said = cli(*command)
        assert code == 2 and answer in said
    assert cli(*command, *answer.split())[0] == 0
    kind = "environment" if column == "fill" else kind
    table = pd.read_csv(io.StringIO(cli("export", command[1], kind)[1]), dtype={"point": str})
    found = table["value"][table["point"] == column] if kind == "readings" else table[column]
    assert found.count() == count and (total is None or found.sum() == pytest.approx(total, 1e-4))


@pytest.fixture
def take(project, tmp_path):
    def run(text, kind="readings", /, name="a.csv", into=project, **options):
        (tmp_path / name).write_text(text, "utf-8")
        import_file(into, kind, tmp_path / name, Options(**options))
        return stored(into, kind)

    return run


def stored(project, kind="readings"):
    with project.read() as db:
        return records.load(db, kind)


def weekly(values, start=0, head="P1"):
    rows = (f"{date(2024, 1, 1) + timedelta(7 * n)},{v}\n" for n, v in enumerate(values, start))
    return f"date,{head}\n" + "".join(rows)


def stamp(week):
    return pd.Timestamp(date(2024, 1, 1) + timedelta(7 * week)).value // 1000


@pytest.mark.parametrize("seed", range(60))
def test_unit_layout_axis_and_annotation_change_nothing_unasked(take, seed):
    chance = random.Random(seed)
    unit, size = chance.choice([("mm", 1), ("cm", 10), ("m", 1000), ("ft", 304.8)])
    where, layout = (
        chance.choice(["head", "title", "note"]),
        chance.choice(["wide", "long", "across"]),
    )
    where = "title" if layout == "across" else where
    truth = {p: [chance.randrange(9, 400) for _ in range(4)] for p in ("S1", "S2")}
    days, tail = [f"2024-03-{14 + n}" for n in range(4)], f"({unit})" * (where == "head")
    cell = {p: [f"{v / size:.9f}" for v in values] for p, values in truth.items()}
    cell["S2"][2] += (remark := chance.choice(["", "", "(复测)", "*"]))
    rows = {
        "wide": [["日期", f"S1{tail}", f"S2{tail}"], *zip(days, *cell.values(), strict=True)],
        "long": [
            ["日期", "标", f"沉降{tail}"],
            *([d, p, cell[p][n]] for n, d in enumerate(days) for p in cell),
        ],
        "across": [["point", *days], *([p, *cell[p]] for p in cell)],
    }[layout]
    said = [chance.choice([f"单位：{unit}", f"All values in {unit}", f"Settlement ({unit})"])]
    text = "\n".join(map(",".join, [said] * (where == "title") + rows + [said] * (where == "note")))
    if remark:
        with pytest.raises(QuestionError, match="is not a number"):
            take(text)
    found = take(text, text="number").round({"value": 4})
    assert found.groupby("point")["value"].agg(list).to_dict() == truth

    north, east = chance.choice(
        [("X(北)", "Y(东)"), ("N", "E"), ("北坐标X", "东坐标Y"), ("y", "x"), ("X", "Y")]
    )
    text = f"pit,{north},{east},dry_density\nK1,3301100,512300,2.1\nK2,3301110,512305,2.2\n"
    if north == "X":
        with pytest.raises(QuestionError, match="northing"):
            take(text, "pits")
    assert list(take(text, "pits", axes="x-north" * (north == "X"))["x"]) == [512300, 512305]


@pytest.mark.parametrize(
    ("text", "cause", "answer"),
    [
        (weekly([0.105, 0.106], 5), "another unit", {"units": {"*": "m"}}),
        (weekly([-105, -106], 5), "opposite sign", {"sense": "up"}),
        (weekly([105, 106], 5, "P-01"), "the project has P1", {"alike": "same"}),
        (weekly([105, 106], 3) + "2024-01-15,7\n", "already stored", None),
        (weekly([0, 1], 5), "another datum", None),
    ],
)
def test_a_file_that_does_not_continue_the_record_is_asked_about(take, text, cause, answer):
    take(weekly(range(100, 105)))
    with pytest.raises(QuestionError, match=cause):
        take(text)
    assert not answer or list(take(text, **answer)["value"]) == list(range(100, 107))


def test_later_files_undo_no_work(take, project):
    take(weekly([1, 20, 3, 54, 55]))
    hand_entry.correct_reading(project, P1, stamp(1), 2, ME)
    data_review.decide(project, P1, [Proposal("offset", stamp(3), stamp(3), 50)], True)
    assert list(take(weekly([1, 20, 3, 54, 55, 56]))["value"]) == [1, 2, 3, 4, 5, 6]
    assert list(take(weekly([1, 2, 3, 4, 5, 6, 7]))["value"]) == [1, 2, 3, 4, 5, 6, 7]
    undoing.undo(project, 1)
    assert list(stored(project)["value"]) == [1, 2, 3, 4, 5, 6, 7]


def test_history_decides_codes_increments_and_channels(take):
    take(weekly([996, 997, 998]))
    assert take(weekly([999.9], 3))["value"].iloc[-1] == 999.9
    take(weekly([2, 2], head="S1本次沉降"))
    assert list(take(weekly([3], 2, "S1本次沉降"))["value"][-3:]) == [2, 4, 7]
    take(weekly([1, 2, 3], head="Channel1"), name="left.csv")
    assert list(take(weekly([7, 8, 9], head="Channel1"), name="b.csv")["value"][-6:]) == [
        1,
        2,
        3,
        7,
        8,
        9,
    ]


def test_pits_and_fixes_count_once_each(take, project):
    head = "pit,lift,date,x,y,dry_density\n"
    take(head + "K1,C-24,2024-05-01,0,0,1.9\n", "pits")
    assert len(take(head + "K1,c24,2024-05-01,24,0,2.2\n", "pits")) == 2
    found = take(head + "K1,C-24,2024-05-02,0,0,1.9\nK1,C-24,2024-05-01,24,0,2.2\n", "pits")
    assert list(found["date"].dt.day) == [2, 1] and set(found["lift"]) == {"C-24"}
    undoing.undo(project, 2)
    assert sorted(stored(project, "pits")["dry_density"]) == [1.9, 2.2]
    take("time,x,y\n2024-05-01 08:00,1,2\n", "roller", lift="L9")
    assert len(take("time,x,y,machine\n2024-05-01 08:00,1,2,R1\n", "roller", lift="L9")) == 1
    for month in (6, 7):
        found = take(
            f"Time,CellN_m,CellE_m,PassNumber,Lift\n2024-0{month}-01 08:00,2,1,1,1\n", "roller"
        )
    assert found["lift"].nunique() == 3


def test_a_point_keeps_its_limits_and_files_through_a_rename_or_merge(take, project):
    take(weekly([1, 2]))
    take(weekly([4], 3, "Q7"), name="q.csv")
    checking.set_limits(project, {"P1": Limits(value=9), "Q7": Limits(value=20, rate=3)})
    point_moves.rename(project, "P1", "A", ME)
    take(weekly([3], 2))
    point_moves.merge(project, "Q7", "A", ME)
    assert stored(project).groupby("point")["value"].agg(list).to_dict() == {"A": [1, 2, 3, 4]}
    assert checking.entered_limits(project)[Grade()]["A"] == Limits(value=9, rate=3)
    point_moves.retire(project, "A", ME)
    with project.read() as db:
        assert records.points(db) == [] and len(records.load(db, "readings")) == 4
    point_moves.remove(project, "A", ME)
    assert stored(project).empty
    for entry in (8, 7, 6, 4):
        undoing.undo(project, entry)
    assert list(stored(project)["point"]) == ["P1", "P1", "P1", "Q7"]
    with project.read() as db:
        assert [alarms.limits_of(db, name)[0].limits for name in ("P1", "Q7")] == [
            Limits(value=9),
            Limits(value=20, rate=3),
        ]


def test_the_register_comes_back_as_it_was_exported(take, tmp_path):
    first = take(
        "测点编号,桩号,高程(m),监测项目,观测房\nW1,0+200,740,水平位移,\nS1,0+200,775,沉降,W1\n",
        "instruments",
    )
    assert list(first["measures"]) == ["horizontal", "settlement"] and first["chainage"][0] == 200
    first.loc[0, "zero_date"] = datetime(2024, 1, 2)
    again = take(
        first.to_csv(index=False), "instruments", into=Project.create(tmp_path / "b.damproj")
    )
    assert again.astype(str).equals(first.astype({"zero_date": "M8[us]"}).astype(str))


@pytest.mark.parametrize(
    ("kind", "text", "cause"),
    [
        ("environment", weekly([0.1, 0.2], head="库水位变化/m"), "is a change"),
        ("readings", "<html><table><tr><td>1", "web page.*Save As"),
        ("readings", weekly([865.412, 865.402], head="LD1 (m)"), "look like elevations"),
        ("pits", "pit,dry_density,moisture\nK1,2.1,0.05\n", "hardly possible"),
    ],
)
def test_what_cannot_be_meant_is_named(take, kind, text, cause):
    with pytest.raises(InputError, match=cause):
        take(text, kind)


def test_a_sense_holds_for_its_own_file_and_a_plate_keeps_its_fill(take, project):
    take("date,S1,填土高度(m)\n2024-01-01,10,2\n2024-01-08,11,3\n")
    assert list(take(weekly([-12], 2, "S1"), sense="up")["value"]) == [10, 11, 12]
    assert list(stored(project, "fill")["value"]) == [2, 3]
