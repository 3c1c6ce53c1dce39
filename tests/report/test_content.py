"""What the signer of a report must not be misled by."""

from dataclasses import replace
from datetime import date

import numpy as np
import pytest

from dam_gui.presentation.plots.canvas import Canvas
from dam_gui.presentation.plots.theme import LIGHT
from dam_gui.project import Project
from dam_gui.project.register import Instrument
from dam_gui.report.document import Bullets, Callout, Listing, Picture
from dam_gui.report.settlement_report import Chapter, settlement_document
from dam_gui.settlement.monitoring.alarms import Acknowledgement
from dam_gui.settlement.monitoring.limits import Limits
from dam_gui.settlement.records.series import Series
from dam_gui.support.clock import Period
from dam_gui.support.messages import message
from dam_gui.workflows.checking import acknowledge, check_points, set_limits
from dam_gui.workflows.data_review import save_instruments
from dam_gui.workflows.fitting import fit_points
from dam_gui.workflows.forecasting import load_points, study_of
from tests.report.composing import composed
from tests.settlement.conftest import BRIEF
from tools.simulated_construction import simulate_dam
from tools.simulated_sites import add_series, add_simulated_dam

DAM, POINT = simulate_dam(7), "ES2-2"
DAYS = 18262 + 7.0 * np.arange(106)  # from 2020-01-01 to 2022-01-05


@pytest.fixture(scope="module")
def young(tmp_path_factory):
    project = Project.create(tmp_path_factory.mktemp("young") / "young.damproj")
    add_simulated_dam(project, DAM, DAM.topped_out + 60)
    fit_points(project, [POINT], None, BRIEF)
    return project


@pytest.fixture(scope="module")
def shown(young):
    return study_of(*load_points(young, [POINT]))


@pytest.fixture
def drawn(qtbot):
    qtbot.addWidget(canvas := Canvas(LIGHT))

    def plots(document, words):
        canvas.draw(next(b for b in of(document, Picture) if words in b.caption).figure)
        return list(canvas.plots.values())

    return plots


def of(document, kind):
    return [block for block in (*document.cover, *document.body) if isinstance(block, kind)]


def settlement(shown, **options):
    return settlement_document("site", [Chapter(shown, shown.every(3), [])], [], **options)


def jumping(project, since):
    values = np.random.default_rng(0).normal(0, 0.1, len(DAYS)) + 20 * (since <= DAYS)
    add_series(project, "readings", {"A": Series(DAYS, values)})


def test_every_figure_of_a_point_names_it_and_the_trend_goes_down(shown, drawn):
    document = settlement(shown, method=True)
    assert all(picture.caption.startswith(POINT) for picture in of(document, Picture))
    assert f"{POINT}: The models compared" in [table.caption for table in of(document, Listing)]
    trend = drawn(document, "VMD modes")[0].listDataItems()[0].yData
    assert trend[-1] < trend[0]


def test_a_negligible_cause_is_drawn_flat(shown, drawn):
    water = drawn(settlement(shown), "by cause")[1]
    assert np.ptp(water.listDataItems()[0].yData) < np.ptp(water.viewRange()[1]) / 20


def test_the_cover_and_the_outlook_say_that_a_point_is_in_alarm(shown):
    def said(shown):
        document = settlement(shown)
        state = of(document, Listing)[0].table.columns[-1].text(0)
        return ["in alarm" in text for text in (str(of(document, Callout)), state)]

    fit = replace(shown.point.fit, notes=(message("fit.in_alarm"),))
    assert not any(said(shown)) and all(said(replace(shown, point=replace(shown.point, fit=fit))))


def test_an_alarm_raised_since_training_is_on_the_cover_until_acknowledged(young, tmp_path):
    def warned():
        return "in alarm" in str(of(composed(project, "settlement"), Callout))

    young.save_copy(tmp_path / "copy.damproj")
    project = Project.open(tmp_path / "copy.damproj")
    set_limits(project, {POINT: Limits(value=1)})
    numbers = [alarm.number for alarm in check_points(project).alarms]
    assert warned()
    acknowledge(project, numbers, Acknowledgement("inspector", date(2024, 1, 1), ""))
    assert not warned()


def test_a_young_dam_has_contours_and_moduli_but_no_plot_against_the_river(young, drawn):
    document = composed(young, "construction")
    assert "Compression modulus" in [table.caption for table in of(document, Listing)]
    assert drawn(document, "Contours") and len(drawn(document, "against load")) == 1


def test_one_cell_has_no_contours_or_table_of_moduli(project):
    jumping(project, np.inf)
    save_instruments(project, [Instrument("A", "", 245, 0, 400)])
    captions = str([b.caption for b in of(composed(project, "construction"), Listing | Picture)])
    assert "Contours" not in captions and "modulus" not in captions


def test_one_reading_is_no_widest_range(project):
    jumping(project, np.inf)
    last_year = Period.around(DAYS[-1], "Y")
    assert "widest" not in str(of(composed(project, "yearly", period=last_year), Bullets))


@pytest.mark.parametrize(("since", "old"), [(DAYS[60], True), (DAYS[-1], False)])
def test_the_verdict_tells_old_alarms_from_the_months(project, cli, since, old):
    jumping(project, since)
    cli("check", project.path)
    (verdict,) = of(composed(project, "monthly"), Callout)
    assert "in alarm: 1." in verdict.text and ("earlier months" in verdict.text) == old
