"""Pits, sieves, logs, weather and boundaries: the right result, or a question that leads to it."""

import zipfile

import ezdxf
import numpy as np
import openpyxl
import pytest

from dam_gui.compaction.pits.gradation import SieveConvention
from dam_gui.project import records, register
from dam_gui.support.errors import InputError
from dam_gui.tables.formats.dxf import read_lines
from dam_gui.tables.formats.source import Source
from dam_gui.tables.options import QuestionError
from dam_gui.tables.reader import read_inputs
from dam_gui.workflows.import_plans import with_p5
from dam_gui.workflows.import_trials import try_reading
from dam_gui.workflows.importing import Options, import_file
from dam_gui.workflows.lifts import set_boundary

AT, THEN = "2024-05-13 08:00:00", "2024-05-13 08:00:01"


@pytest.fixture
def take(project, tmp_path):
    """Imports lines parted by bars, or sheets of them, and gives all that is then stored."""

    def run(kind, content, name="a", **options):
        path = tmp_path / f"{name}.{'csv' if isinstance(content, str) else 'xlsx'}"
        if isinstance(content, str):
            path.write_text(content.replace("|", "\n") + "\n", "utf-8")
        else:
            book = openpyxl.Workbook()
            book.remove(book.active)
            for title, lines in content.items():
                sheet = book.create_sheet(title)
                for line in lines.split("|"):
                    sheet.append(line.split(","))
            book.save(path)
        run.imported = import_file(project, kind, path, Options(**options))
        with project.read() as db:
            return records.load(db, kind)

    return run


def check(frame, expected):
    for name, values in expected.items():
        if values is None:
            assert name not in frame
        elif isinstance(values[0], str):
            assert list(frame[name].fillna("")) == values
        else:
            np.testing.assert_allclose(frame[name].astype(float), values, atol=2e-3)


@pytest.mark.parametrize(
    "text",
    [
        "试坑编号,干密度|设计指标,2.18|K1,2.21|K2,2.15|代表值,2.17",
        "序号,试坑编号,干密度,备注|1,K1,2.21,设计要求|2,K2,2.15,|规范要求,,2.18,",
        "Test,Dry density|Spec (min),2.18|K1,2.21|K2,2.15|Target,2.2",
        "项目,K1,K2,设计值|含水率(%),4,5,|干密度,2.21,2.15,2.18",
        "试坑编号,干密度,|,设计,实测|K1,2.18,2.21|K2,2.18,2.15",
        "试坑编号,设计指标,,检测结果,|,干密度,含水率,干密度,含水率|K1,2.18,5,2.21,4|K2,2.18,5,2.15,5",
        "Pit,Dry density (required),Dry density (field)|K1,2.18,2.21|K2,2.18,2.15",
        "试坑编号,密度,|,湿,干|K1,2.3,2.21|K2,2.28,2.15",
        "试坑编号,细料干密度,全料干密度,复测干密度|K1,1.9,2.21,|K2,1.8,2.15,2.22",
    ],
)
def test_only_what_was_measured_is_a_pit_or_its_density(take, text):
    pits = take("pits", text)
    check(pits, {"pit": ["K1", "K2"], "dry_density": [2.21, 2.15]})
    assert set(pits.dropna(axis=1, how="all")) <= {"pit", "dry_density", "moisture"}
    assert take.imported.left_out or any("not used" in said for said in take.imported.remarks)


RIGHT = [
    ("pits", "层号,干密度|C1,2.2|,2.1|C2,2.3|同上,2.4", {"lift": ["C1", "C1", "C2", "C2"]}),
    ("pits", "层号,干密度|C1,2.2|C1,2.1|,2.3|C2,2.4", {"lift": ["C1", "C1", "", "C2"]}),
    ("pits", "编号,干密度|主堆石区,|1,2.2|过渡区,|1,2.3", {"zone": ["主堆石区", "过渡区"]}),
    ("pits", "层号：C12|编号,干密度|1,2.2", {"lift": ["C12"]}),
    (
        "pits",
        {"主堆石区": "编号,干密度|1,2.2", "过渡区": "编号,干密度|1,2.3"},
        {"zone": ["主堆石区", "过渡区"]},
    ),
    ("pits", "干密度,<5mm含水率(%),综合含水率|2.2,9,4", {"p5": None, "moisture": [4]}),
    (
        "pits",
        "填筑区,干密度,Field moisture,遍数|3B,2.2,4,2+8",
        {"zone": ["3B"], "moisture": [4], "passes": [10], "static_passes": [2]},
    ),
    ("pits", "桩号,轴距(坝上),干密度|0+125,12,2.2", {"x": [125], "y": [-12]}),
    ("pits", "Chainage,Offset (upstream negative),Dry density|125,-12,2.2", {"y": [-12]}),
    ("pits", "桩号,上下游,轴距,干密度|0+125,坝上,12,2.2|0+130,坝下,9,2.2", {"y": [-12, 9]}),
    ("pits", "Station,Offset (ft),Dry density|12+50,10,2.2", {"x": [381], "y": [3.048]}),
    ("pits", "干密度,激振力(t)|2.2,40", {"force": [392.266]}),
    ("pits", "干密度,激振力,速度|g/cm3,t,km/h|2.2,40,2", {"force": [392.266]}),
    ("weather", f"时间,气温(0.1℃)|{AT},32|{THEN},172", {"temperature": [3.2, 17.2]}),
    ("weather", f"时间,气温,湿度|,0.1℃,%|{AT},32,60", {"temperature": [3.2]}),
    ("weather", f"time,Temp (tenths of degrees C)|{AT},32", {"temperature": [3.2]}),
    ("weather", f"时间,湿球温度,干球温度|{AT},12,17", {"temperature": [17]}),
    (
        "weather",
        f"Time,Inside Temp,Inside Hum,Outside Temp,Outside Hum|{AT},22,40,9,60",
        {"temperature": [9], "humidity": [60]},
    ),
    (
        "roller",
        f"Units: US survey feet|Speed: mph|Time,East,North,Speed|{AT},3937,0,2",
        {"x": [1200], "speed": [3.2187]},
    ),
    ("roller", f"time,x,y,ValidPos|{AT},1,1,No|{THEN},2,1,Yes", {"x": [2], "valid": None}),
    (
        "roller",
        "时间戳,车牌号,x,y,振动状态|1715558400,R1,1,1,未开启|1715558401,R2,2,1,已开启",
        {"machine": ["R1", "R2"], "vibration": [0, 1]},
    ),
]


@pytest.mark.parametrize(("kind", "content", "expected"), RIGHT)
def test_what_a_sheet_says_is_taken(take, kind, content, expected):
    check(take(kind, content), expected)


@pytest.mark.parametrize(
    ("text", "options", "place"),
    [
        ("时间,纬度(dd.mmss),经度(dd.mmss)|{},30.1236,101.3000", {}, "30.21° N, 101.5° E"),
        ("时间,B,L|{},30.1236,101.3000", {"units": {"B": "dd.mmss"}}, "30.21° N, 101.5° E"),
        ("time,lat,lon|{},3012.6,10130.0", {"units": {"lat": "ddmm.mm"}}, "30.21° N, 101.5° E"),
        ("Time,Lat,N/S,Lon,E/W|{},30.2,S,70.5,W", {}, "-30.2° N, -70.5° E"),
    ],
)
def test_angles(take, text, options, place):
    if options:
        with pytest.raises(QuestionError, match=r"ddmm|mmss"):
            take("roller", text.format(AT))
    take("roller", text.format(AT), **options)
    assert place in " ".join(take.imported.remarks)


@pytest.mark.parametrize(
    "text",
    [
        "孔径(mm),累计筛余(%)|19.05,10|4.75,65|0.075,95",
        "粒径(mm),大于某粒径含量(%)|0.075,95|4.75,65|19.05,10",
        "孔径(mm),分计筛余(%)|19.05,10|4.75,55|0.075,30",
        "Sieve (mm),% Retained|19.05,10|4.75,55|0.075,30",
        'Sieve,Mass retained (g)|3/4",50|No. 4,275|#200,150|Pan,25|Total,500',
        "Sieve No.,Percent finer|3/4,90|4,35|200,5",
        "孔径(mm),筛余质量(kg),小于该孔径质量(kg),小于该孔径质量百分数(%)|19.05,5,45,90|4.75,27.5,17.5,35|0.075,15,2.5,5",
        "累计筛余(%)|试样编号,19.05,4.75,0.075,0,Cu|K1,10,65,95,100,25|平均,10,65,95,100,25",
        "试样编号,>19.05,19.05~4.75,4.75~0.075,<0.075|K1,10,55,30,5",
        "试样编号,孔径(mm),累计筛余(%)|K1,19.05,10|K1,4.75,65|K1,0.075,95",
        "粒径(mm),上包线,K1,|,,筛余(%),通过(%)|19.05,100,10,90|4.75,50,55,35|0.075,9,30,5",
    ],
)
def test_every_form_of_a_sieve_curve_gives_the_share_passing(take, text):
    curve = take("sieves", text, "K1").sort_values("size_mm")
    check(
        curve, {"sample": ["K1"] * 3, "size_mm": [0.075, 4.75, 19.05], "passing_pct": [5, 35, 90]}
    )


@pytest.mark.parametrize(
    ("kind", "text", "cause", "answer", "expected"),
    [
        (
            "sieves",
            "size,value|60,20|20,55|5,85",
            "coarser",
            {"shares": "retained"},
            {"passing_pct": [80, 45, 15]},
        ),
        (
            "sieves",
            "size,retained|60,5|20,20|5,30",
            "alone",
            {"shares": "separate"},
            {"passing_pct": [95, 75, 45]},
        ),
        (
            "pits",
            "编号,干密度|1,2.2|2,2.1|碾压试验,2.19",
            "a pit",
            {"text": "skip"},
            {"pit": ["1", "2"]},
        ),
        (
            "pits",
            "编号,干密度|1,2.2|2,2.1|左岸,2.19",
            "a pit",
            {"roles": {"编号": "pit"}},
            {"pit": ["1", "2", "左岸"]},
        ),
        (
            "pits",
            "干密度(甲),干密度(乙)|2.2,2.1",
            "Which",
            {"roles": {"干密度(乙)": "dry_density"}},
            {"dry_density": [2.1], "干密度(甲)": None},
        ),
        (
            "pits",
            "Station,Offset,Dry density|12+50,3,2.2",
            "hundreds",
            {"units": {"Station": "m"}},
            {"x": [1250]},
        ),
        (
            "pits",
            "dry_density,Force (tons)|2.2,40",
            "tons",
            {"units": {"2": "tf"}},
            {"force": [392.266]},
        ),
        (
            "pits",
            "dry_density,OMC|2.2,0.055",
            "fractions",
            {"units": {"OMC": "fraction"}},
            {"omc": [5.5]},
        ),
        (
            "roller",
            f"时间,x,y,速度|{AT},1,1,42",
            "m/min",
            {"units": {"速度": "m/min"}},
            {"speed": [2.52]},
        ),
        (
            "readings",
            "date,settlement (dm)|2024-05-13,2",
            "dm",
            {"units": {"2": "0.1m"}},
            {"value": [200]},
        ),
    ],
)
def test_a_question_names_the_cause_and_its_answer_settles_it(
    take, kind, text, cause, answer, expected
):
    with pytest.raises(QuestionError, match=cause) as asked:
        take(kind, text)
    assert set(answer) <= set(asked.value.answers)
    check(take(kind, text, **answer), expected)


@pytest.mark.parametrize(
    ("kind", "text", "cause"),
    [
        ("sieves", "孔径(mm),筛余质量(kg)|60,18|20,26|5,21", "whole mass"),
        ("sieves", "size,passing|20,60|5,20|20,70|5,30", "several samples"),
        ("pits", "编号,日期,干密度|1,5.13,2.2|2,5.14,2.1", "has no year"),
        ("boundary", "x,y|100,100|140,100|100,120|140,120", "crosses itself"),
        ("boundary", "x,y|100,100|140,100|140,|100,120", "lacks a coordinate"),
    ],
)
def test_what_cannot_be_right_is_refused(take, kind, text, cause):
    with pytest.raises(InputError, match=cause):
        take(kind, text)


def test_a_column_may_be_mapped_to_the_optimum_moisture(take):
    pits = take("pits", "干密度,含水率,最优|2.2,4,5", roles={"3": "optimum_moisture"})
    check(pits, {"optimum_moisture": [5]})


def test_a_sample_is_never_named_after_its_quantity(take):
    take("sieves", "孔径(mm),通过率(%)|20,60|5,15", "K1")
    take("sieves", {"筛分成果": "孔径(mm),通过率(%)|20,62|5,18"}, "K2")
    curves = take("sieves", "试坑编号：K3|孔径(mm),通过率(%)|20,64|5,21")
    assert dict(curves.groupby("sample")["passing_pct"].min()) == {"K1": 15, "K2": 18, "K3": 21}
    with pytest.raises(QuestionError, match="another curve"):
        take("sieves", "size,K1|20,70|5,30", "other")


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (
            "编号,分区,日期,干密度|1,3B,2024-05-13,2.11|2,3B,2024-05-13,2.2",
            "编号,分区,日期,干密度|1,3A,2024-05-13,2.31|2,3A,2024-05-13,2.2",
        ),
        (
            "编号,层号,日期,干密度|1,C1,2024-05-13,2.11|2,,,2.2",
            "编号,层号,日期,干密度|1,C2,2024-05-15,2.3|2,,,2.1",
        ),
    ],
)
def test_a_pit_is_not_overwritten_by_another_of_its_number(take, first, second):
    take("pits", first)
    assert len(take("pits", second)) == len(take("pits", first)) == 4


@pytest.mark.parametrize(("alike", "densities"), [("new", [2.1, 2.3]), ("same", [2.3])])
def test_a_number_alone_does_not_make_another_file_s_pit_the_same(take, alike, densities):
    take("pits", "编号,干密度|1,2.1")
    with pytest.raises(QuestionError, match="same pits"):
        take("pits", "编号,干密度|1,2.3", "b")
    check(take("pits", "编号,干密度|1,2.3", "b", alike=alike), {"dry_density": densities})


def test_a_drawn_boundary_may_be_concave_but_not_cross_itself(project):
    set_boundary(project, "A", np.array([(0, 0), (9, 0), (4, 2), (9, 5), (0, 5), (0, 0.0)]))
    with pytest.raises(InputError, match="corner 2 cuts that after corner 4"):
        set_boundary(project, "A", np.array([(0, 0), (9, 0), (0, 5), (9, 5.0)]))


@pytest.mark.parametrize(
    ("unit", "drawn", "metres"),
    [(6, 40, 40), (4, 40_000, 40), (4, 40, 40), (2, 100, 30.48), (1, 400, 0)],
)
def test_a_drawing_s_unit_holds_where_its_size_agrees(tmp_path, unit, drawn, metres):
    drawing = ezdxf.new(units=unit)
    drawing.modelspace().add_lwpolyline([(0, 0), (drawn, 0), (drawn, drawn / 2)])
    drawing.saveas(path := tmp_path / "a.dxf")
    if metres:
        assert read_lines(path)[0][1].max() == pytest.approx(metres)
    else:
        with pytest.raises(InputError, match="UNITS"):
            read_lines(path)


@pytest.mark.parametrize(("one", "other"), [("0+100", "0+200"), ("A-A", "B-B")])
def test_a_section_in_the_title_keeps_two_files_apart(take, project, one, other):
    take("readings", f"{one}断面沉降观测|日期,1#|2024-01-05,1")
    later = f"{other}断面沉降观测|日期,1#|2024-02-05,2"
    with pytest.raises(QuestionError, match="another section"):
        take("readings", later, "b")
    assert set(take("readings", later, "b", alike="new")["point"]) == {"1#", f"{other} 1#"}
    with project.read() as db:
        assert register.instrument(db, "1#").section == one


def test_the_wizard_takes_no_change_of_level_for_a_point(project):
    source = Source.pasted("日期,单日库水位变化/m\n2024-01-15,0.1\n2024-01-16,0.2\n")
    trial = try_reading(project, source, None, Options(), lambda step: None)
    assert "is a change" in str(trial.problem)


def test_a_share_under_5_mm_is_p5_for_a_prediction_too(tmp_path):
    (path := tmp_path / "in.csv").write_text("passes,<5mm (%)\n8,20\n")
    assert list(with_p5(read_inputs(path), SieveConvention(), [])["p5"]) == [80]


@pytest.mark.parametrize("heading", ["含水率", "含泥量(%)"])
def test_a_percentage_whose_format_is_not_seen_is_asked_about(project, tmp_path, heading):
    words = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'
    number = '<table:table-cell office:value-type="{}" office:value="{}"/>'
    rows = (
        words.format("干密度") + words.format(heading),
        number.format("float", 2.2) + number.format("percentage", 0.041),
    )
    table = "".join(f"<table:table-row>{row}</table:table-row>" for row in rows)
    with zipfile.ZipFile(path := tmp_path / "a.ods", "w") as book:
        book.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        book.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        book.writestr("content.xml", f'<table:table table:name="1">{table}</table:table>')
    with pytest.raises(QuestionError, match="fractions of one"):
        import_file(project, "pits", path)
    import_file(project, "pits", path, Options(units={"2": "fraction"}))
    with project.read() as db:
        assert records.load(db, "pits").iloc[0].tolist() == [2.2, 4.1]
