"""A dam under construction, through the commands."""

import io

import numpy as np
import pandas as pd
import pytest
from pypdf import PdfReader

from dam_gui.project import Project
from dam_gui.project.register import Instrument
from dam_gui.settlement.construction.question import Question
from dam_gui.settlement.records.series import Series
from dam_gui.support.clock import dates_of, day_text, days_of
from dam_gui.workflows.construction import construction_of
from dam_gui.workflows.data_review import save_instruments
from dam_gui.workflows.example import create_example
from dam_gui.workflows.fitting import fit_points
from dam_gui.workflows.forecasting import list_points, study_point
from dam_gui.workflows.lift_register import latest_lifts
from dam_gui.workflows.renewal import outdated_points, outdated_zones
from tests.settlement.conftest import BRIEF
from tools.simulated_construction import simulate_dam
from tools.simulated_sites import add_series, add_simulated_dam

DAM, POINT = simulate_dam(7), "ES2-2"
ORIGIN, READ = DAM.topped_out + 60, DAM.topped_out + 100
TRUTH = DAM.cells[POINT].truth


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    project = Project.create(tmp_path_factory.mktemp("young") / "young.damproj")
    add_simulated_dam(project, DAM, READ)
    fit_points(project, [POINT], dates_of(ORIGIN).item(), BRIEF)
    return project


@pytest.fixture
def site(trained, tmp_path):
    trained.save_copy(tmp_path / "copy.damproj")
    return Project.open(tmp_path / "copy.damproj")


def table(cli, *arguments):
    code, out, err = cli(*arguments)
    assert code == 0, err
    return pd.read_csv(io.StringIO(out))


def test_the_rest_is_forecast_closely_within_a_narrow_band(site, cli):
    told = table(cli, "forecast", site.path, "--to", day_text(ORIGIN + 290))
    true = np.interp(days_of(told["date"]), TRUTH.days, TRUTH.values)
    assert np.abs(told["predicted"] - true).max() < 0.25 * np.ptp(true)
    assert ((told["lower"] < true) & (true < told["upper"])).all()
    assert (told["upper"] - told["lower"]).max() < 0.04 * true[0]


def test_no_reading_of_any_cell_after_the_origin_changes_a_forecast(site, cli, project):
    add_simulated_dam(project, DAM, ORIGIN)
    later = {name: cell.readings.after(ORIGIN)[:9] for name, cell in DAM.cells.items()}
    add_series(project, "readings", {n: Series(r.days, 3 * r.values) for n, r in later.items()})
    fit_points(project, [POINT], dates_of(ORIGIN).item(), BRIEF)
    first, second = (table(cli, "forecast", p.path)["predicted"] for p in (site, project))
    assert first.to_numpy() == pytest.approx(second.to_numpy(), abs=0.05)


def test_latest_starts_from_the_last_sound_reading(site, cli):
    read = DAM.cells[POINT].readings.after(READ)[:4]
    add_series(
        site, "readings", {POINT: Series(read.days, read.values + np.array([30, 30, 30, 900]))}
    )
    first = table(cli, "forecast", site.path, "--latest").iloc[0]
    assert first["date"] == day_text(read.days[2] + 1)
    assert first["predicted"] == pytest.approx(read.values[2] + 30, abs=1)
    assert study_point(site, POINT).ahead.predicted[0] == pytest.approx(first["predicted"])


def test_rates_are_measured_for_all_and_dated_by_a_model(site, cli):
    save_instruments(site, [Instrument("ES1-1", "horizontal wire")])
    found = table(cli, "rates", site.path).set_index("point")
    assert "ES1-1" not in found.index and list(found["reached"].dropna().index) == [POINT]
    row, rest = found.loc[POINT], TRUTH.until(DAM.topped_out + 360)
    rates = Series(rest.days[30:], rest.values[30:] - rest.values[:-30])
    assert row["rate"] == pytest.approx(rates.until(days_of(row["date"])).values[-1], abs=4)
    true = rates.days[rates.values > 5].max()
    assert days_of(row["earliest"]) < true < days_of(row["latest"])


def test_a_plan_of_more_fill_adds_settlement_and_puts_off_the_slab(site, cli, tmp_path):
    crest, dates = DAM.outline.crest, dates_of(READ + np.array([20, 200]))
    pd.DataFrame({"date": dates, "fill": [crest, crest + 4]}).to_csv(
        tmp_path / "a.csv", index=False
    )
    assert cli("plan", site.path, "raise", tmp_path / "a.csv")[0] == 0
    plain, raised = (
        table(cli, "forecast", site.path, *more)["predicted"].iloc[-1]
        for more in ((), ("--scenario", "raise"))
    )
    per_metre = TRUTH.until(ORIGIN).values[-1] / (crest - DAM.cells[POINT].elevation)
    assert raised - plain == pytest.approx(4 * per_metre, rel=0.4)
    checks = construction_of(site, Question(plan="raise")).slab.checks
    assert next(c.ready for c in checks if c.cell.name == POINT).earliest >= READ + 200 + 70


def test_an_earlier_date_uses_no_later_model(site):
    assert all(cell.fit is None for cell in construction_of(site, Question(ORIGIN - 30)).cells)


def test_training_from_a_date_leaves_out_what_came_before(site):
    since = DAM.topped_out - 200
    fit_points(site, [POINT], None, BRIEF, since=dates_of(since).item())
    point = study_point(site, POINT).point
    assert since <= point.fit.readings.days[0] < since + 14 and not point.out_of_date


def test_the_example_is_one_dam_with_results_that_are_current(cli, tmp_path):
    assert cli("example", tmp_path / "a.damproj")[0] == 0
    example = Project.open(tmp_path / "a.damproj")
    assert not outdated_points(example) and not outdated_zones(example)
    assert all(point.origin and not point.out_of_date for point in list_points(example))
    state, lifts = construction_of(example, Question()), latest_lifts(example)
    assert all(lift.summary and not lift.out_of_date for lift in lifts)
    assert days_of(lifts[0].rolled) == pytest.approx(state.stages[-1].first, abs=14)
    assert cli("report", example.path, "construction", tmp_path / "a.pdf")[0] == 0
    assert "slab are not met" in PdfReader(tmp_path / "a.pdf").pages[0].extract_text()
    assert (
        len(list_points(create_example(tmp_path / "b.damproj", operating=True))[0].readings) > 800
    )
