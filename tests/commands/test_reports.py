"""The monthly and yearly reports and the register, through the commands."""

import io
from datetime import date

import docx
import numpy as np
import openpyxl
import pandas as pd
import pytest
from pypdf import PdfReader

from benchmarks.yearly_extremes import plain_reading
from dam_gui import __version__
from dam_gui.project.register import Event, Instrument
from dam_gui.settlement.monitoring.alarms import Acknowledgement
from dam_gui.support.clock import Period, days_of
from dam_gui.workflows.checking import acknowledge, check_points
from dam_gui.workflows.data_review import add_events, save_instruments
from dam_gui.workflows.importing import import_frame
from tests.report.composing import composed

DATES = pd.date_range("2021-01-03", "2023-12-31", freq="7D")
JUNE = {"period": Period.around(float(days_of(date(2023, 6, 1))), "M"), "latest": False}


def record(seed=0):
    rng, years = np.random.default_rng(seed), np.arange(len(DATES)) / 52
    points = {
        f"S{k}": 20 * k * np.log1p(years) + rng.normal(0, 0.2, len(DATES)) for k in (1, 2, 3, 4)
    }
    return pd.DataFrame(points).round(2).assign(date=DATES)


@pytest.fixture
def site(project, cli, tmp_path):
    class Site:
        def run(self, command, *rest, code=0):
            found, out, self.said = cli(command, project.path, *rest)
            assert found == code, self.said
            return pd.read_csv(io.StringIO(out), keep_default_na=False) if out else None

        def add(self, frame):
            import_frame(project, "readings", frame, "readings")

        def word(self, command, *rest):
            self.run(
                command,
                *rest[: command == "report"],
                tmp_path / "r.docx",
                *rest[command == "report" :],
            )
            return docx.Document(tmp_path / "r.docx")

    return Site()


def table_with(word, head):
    grids = ([[cell.text for cell in row.cells] for row in table.rows] for table in word.tables)
    heads, *rows = next(grid for grid in grids if head in grid[0])
    return pd.DataFrame(rows, columns=heads)


def words_of(document):
    """All but the figures."""
    blocks = [*document.cover, *document.body]
    return [repr(block) for block in blocks if not hasattr(block, "figure")]


def test_statistics_are_those_of_the_years_readings(site):
    site.add(frame := record())
    year = frame.set_index("date").loc["2022"]
    found = site.run("statistics", "--year", 2022).set_index("point")
    expected = {
        "max": year.max(),
        "min": year.min(),
        "range": year.max() - year.min(),
        "mean": year.mean(),
        "count": year.count(),
    }
    assert all(np.allclose(found[name], values) for name, values in expected.items())
    assert (found["max_date"] == year.idxmax().astype(str)).all()
    assert (found["min_date"] == year.idxmin().astype(str)).all()
    site.run("statistics", "--year", 2019, code=2)
    assert "from 2021-01-03 to 2023-12-31" in site.said


def test_the_workbooks_yearly_extremes(site, shared):
    path = shared / "raw" / "gravity-dam.xlsx"
    site.run("import", "readings", path, "--sheet", "*")
    own = plain_reading("静力水准")[0].sort_index(kind="stable")
    for year in range(2018, 2025):
        found, read = site.run("statistics", "--year", year).set_index("point"), own.loc[str(year)]
        assert "上游" not in found.index
        assert np.allclose(found.loc[read.columns, ["max", "min"]], np.c_[read.max(), read.min()])
        assert list(found.loc[read.columns, "max_date"]) == [
            str(day.date()) for day in read.idxmax()
        ]


def test_a_month_has_each_points_change_and_rate(site, project):
    frame = record().set_index("date")
    frame.loc["2023-06-01":, "S4"] = np.nan
    site.add(frame.reset_index())
    add_events(project, [Event(pd.Timestamp("2023-06-10").to_pydatetime(), "rezeroing", "S3")])
    table = table_with(site.word("review", "--month", "2023-06"), "Previous (mm)").set_index(
        "Point"
    )
    before, now = frame.loc["2023-05-28", "S1"], frame.loc["2023-06-25", "S1"]
    numbers = table.loc[
        "S1", ["Previous (mm)", "Present (mm)", "Change (mm)", "Rate (mm in 30 days)"]
    ]
    assert list(map(float, numbers)) == pytest.approx(
        [before, now, now - before, (now - before) * 30 / 28], abs=0.006
    )
    assert (table.loc["S3", "Change (mm)"], table.loc["S3", "Note"]) == ("", "New datum")
    assert table.loc["S4", "Present (mm)"] == "" and "Normal" not in table.loc["S4", "Status"]


def test_a_month_is_as_it_stood_whatever_came_later(site, project):
    frame = record()
    frame.loc[frame["date"] >= "2023-06-11", "S1"] += 15
    frame.loc[frame["date"] >= "2023-07-02", "S2"] += 40
    site.add(frame[frame["date"] < "2023-07-01"])
    check_points(project)
    then = words_of(composed(project, "monthly", **JUNE))
    assert "There are alarms" in then[1] and "Points in alarm: 1." in then[1]
    site.add(frame)
    alarms = check_points(project).alarms
    assert {alarm.point for alarm in alarms} == {"S1", "S2"}
    assert words_of(composed(project, "monthly", **JUNE)) == then
    acknowledge(
        project, [a.number for a in alarms], Acknowledgement("Li", date(2023, 7, 5), "Seen")
    )
    later = words_of(composed(project, "monthly", **JUNE))
    assert later[:5] == then[:5] and "Open at the month's end. Acknowledged by Li" in "".join(later)


@pytest.mark.parametrize("kind", ["monthly", "yearly"])
@pytest.mark.parametrize("fault", ["spike", "step", "erratic"])
def test_a_faulty_channel_never_makes_the_headline(site, project, kind, fault):
    frame = record()
    if fault == "erratic":
        frame["S1"] += np.random.default_rng(1).normal(0, 30, len(frame))
    else:
        frame.loc[len(frame) - (1 if fault == "spike" else 3) :, "S1"] += 300
    site.add(frame)
    brief = next(
        block.items for block in composed(project, kind).cover[::-1] if hasattr(block, "items")
    )
    assert not any("S1 changed" in line or "S1 has" in line for line in brief)
    assert any("changed most" in line for line in brief) and any(
        "checked: S1" in line for line in brief
    )


def test_the_year_is_split_into_its_true_causes_and_has_a_workbook(site, project, tmp_path):
    days = np.arange(len(DATES)) * 7.0
    level = 100 + 10 * np.sin(days / 37)
    season, creep = 3 * np.sin(2 * np.pi * days / 365.25), days / 100
    site.add(
        pd.DataFrame(
            {
                "date": DATES,
                "=S": 0.4 * level
                + season
                + creep
                + np.random.default_rng(0).normal(0, 0.1, len(days)),
            }
        )
    )
    import_frame(project, "environment", pd.DataFrame({"date": DATES, "level": level}), "levels")
    site.run("report", "yearly", tmp_path / "y.xlsx", "--year", 2023)
    book = openpyxl.load_workbook(tmp_path / "y.xlsx")
    name, _, water, season, fill, creep, *_ = (cell.value for cell in book["Causes"][2])
    assert (name, fill) == ("=S", None) and [water, season, creep] == pytest.approx(
        [8, 6, 3.64], rel=0.05
    )
    assert book["Readings"].max_row == 1 + (DATES.year == 2023).sum()
    assert book["Readings"]["B1"].data_type == "s"
    site.run("review", tmp_path / "m.xlsx", code=2)


def test_the_engineers_words_stay_with_their_month_and_the_roles_go_on(site):
    site.add(record())
    words = "--number", "JC-6", "--conclusions", "All is well", "--notes", "No cracks"
    site.word(
        "review",
        "--month",
        "2023-06",
        *words,
        "--signers",
        "Surveyor",
        "监理",
        "--without",
        "plots",
    )
    for month, own in (("2023-06", True), ("2023-07", False)):
        word = site.word("review", "--month", month)
        text = "\n".join(paragraph.text for paragraph in word.paragraphs)
        assert [part in text for part in words[1::2]] == [own] * 3
        assert list(table_with(word, "监理").columns) == ["", "Surveyor", "监理"]
        assert "Time plots" not in text and "How readings are judged" in text
    site.run("review", "r.pdf", "--without", "alarms", code=2)


def test_an_issued_report_reprints_unchanged_and_the_register_says_what_was_corrected(
    site, tmp_path
):
    frame = record()
    site.add(frame[:-10])
    issue = "review", tmp_path / "a.pdf", "--month", "2023-06", "--issue", "Li"
    site.run(*issue, code=2)
    site.run(*issue, "--number", "7")
    issued = (tmp_path / "a.pdf").read_bytes()
    site.run(*issue, "--number", "7", code=2)
    site.add(frame)
    assert list(site.run("reports")["changed"]) == [""]
    frame.loc[frame["date"] == "2023-06-18", "S2"] += 0.3
    site.add(frame)
    assert list(site.run("reports", "--reprint", "7", tmp_path / "b.pdf")["changed"]) == ["S2"]
    assert (tmp_path / "b.pdf").read_bytes() == issued == (tmp_path / "a.pdf").read_bytes()
    assert "No. 7" in PdfReader(tmp_path / "b.pdf").pages[0].extract_text()
    site.run("reports", "--reprint", "7", tmp_path / "b.docx")
    assert "No reading was corrected." in [
        p.text for p in docx.Document(tmp_path / "b.docx").paragraphs
    ]
    assert "→" in table_with(site.word("review", "--month", "2023-06"), "Size")["Size"][0]
    site.run("undo")
    assert list(site.run("reports")["changed"]) == [""]


def test_a_dead_channel_is_not_normal(site, project):
    site.add(record().assign(S2=0.0))
    statuses = {point.name: point.status.value for point in check_points(project).points}
    assert statuses["S2"] == "watch" and "watch" not in (statuses["S1"], statuses["S3"])


@pytest.mark.parametrize("fault", ["spike", "unread"])
def test_a_cell_shares_the_doubt_of_its_gauge_house(site, project, fault):
    frame = record()
    if fault == "spike":
        frame.loc[len(frame) - 1, "S1"] += 30
    else:
        frame.loc[len(frame) - 12 :, "S1"] = np.nan
    site.add(frame)
    save_instruments(project, [Instrument("S4", gauge_house="S1")])
    brief = " ".join(composed(project, "monthly").cover[-1].items)
    assert "S4 changed" not in brief and "S4 (" in brief


def test_a_later_writing_does_not_pass_for_the_issued_report(site, project, tmp_path):
    site.add(record())
    site.run("report", "yearly", tmp_path / "y.xlsx", "--number", "N7", "--issue", "Li")
    about = [row[0].value for row in openpyxl.load_workbook(tmp_path / "y.xlsx")["Report"]]
    assert "No. N7" in about and any(__version__ in line for line in about)
    assert site.word("report", "yearly").paragraphs[1].text.endswith("Draft, not the issued N7")
    save_instruments(project, [Instrument("S3", unit="kPa")])
    assert list(site.run("reports")["changed"]) == ["S3"]


def test_in_january_the_year_just_ended_is_compiled(site):
    site.add(frame := record())
    for day, year in (("2024-01-07", "2023"), ("2024-02-04", "2024")):
        site.add(frame[-1:].assign(date=pd.Timestamp(day)))
        assert site.run("statistics")["max_date"].str.startswith(year).all()
