from dataclasses import replace
from datetime import datetime
from functools import partial
from itertools import combinations

import numpy as np
import pytest
from PySide6.QtWidgets import QApplication

from dam_gui.presentation.exploring import groups
from dam_gui.presentation.plots.canvas import Canvas
from dam_gui.presentation.plots.data import draw_record
from dam_gui.presentation.plots.explorer import draw_view
from dam_gui.presentation.plots.safety import draw_check, draw_dam, unplaced
from dam_gui.presentation.plots.theme import LIGHT
from dam_gui.project import Project
from dam_gui.project.history import Signed
from dam_gui.project.register import Event, Instrument
from dam_gui.project.reviewed import Channel
from dam_gui.project.views import View
from dam_gui.settlement.records.series import Series
from dam_gui.workflows import data_review, exploring, point_moves, undoing
from dam_gui.workflows.checking import check_points
from tools.simulated_sites import add_series

DAYS = 18262 + 10.0 * np.arange(40)  # from 2020-01-01
SIGNED = Signed("tester", "why")
# Each settles by so many mm a day.
CELLS = {"A1": (-20, 400, 0.1), "A2": (20, 400, 0.2), "B1": (-20, 430, 0.3), "B2": (20, 430, 0.4)}


@pytest.fixture
def site(tmp_path):
    project = Project.create(tmp_path / "site.damproj")
    read = {name: Series(DAYS, cell[2] * (DAYS - DAYS[0])) for name, cell in CELLS.items()}
    others = {"PZ": read["A1"], "far": read["A1"], "loose": Series(DAYS, -read["B2"].values)}
    add_series(project, "readings", others | read)
    loads = {"level": Series(DAYS, 400 + (DAYS - DAYS[0]) / 20), "rain": Series(DAYS, DAYS % 7)}
    add_series(project, "environment", loads)
    entries = [Instrument(name, "", 245, *cell[:2]) for name, cell in CELLS.items()]
    entries += [Instrument("PZ", "VW", 246, 0, 390, unit="kPa"), Instrument("far", "", 1020, 0)]
    data_review.save_instruments(project, entries)
    return project


@pytest.fixture
def draw(qtbot):
    canvas = Canvas(LIGHT)
    qtbot.addWidget(canvas)
    canvas.resize(780, 330)
    canvas.show()

    def drawn(figure, *data):
        canvas.draw(partial(figure, *data))
        for _ in range(3):
            canvas.grab()
            QApplication.processEvents()
        return list(canvas.plots.values())

    drawn.canvas = canvas
    return drawn


def curves(plot):
    return {name: (x / 86400 if plot.dates else x, y) for name, x, y in plot._series if name}


def test_points_are_grouped_by_section_along_the_dam_and_then_by_kind(site):
    found = groups(exploring.holdings_of(site))
    assert [(g.section, g.kind, g.unit, g.points) for g in found] == [
        ("Section 0+246", "Settlement", "mm", tuple(CELLS)),
        ("Section 0+246", "VW", "kPa", ("PZ",)),
        ("Section 1+020", "Settlement", "mm", ("far",)),
        ("", "Settlement", "mm", ("loose",)),
    ]
    point_moves.retire(site, "PZ", SIGNED)
    assert exploring.groups_of(site) == found


def test_units_are_stacked_and_only_settlement_goes_down(site, draw):
    view = View("time", ("A1", "PZ", "B2"), ("level", "rain", "fill"), DAYS[3], DAYS[20] + 5)
    plots = draw(draw_view, exploring.holdings_of(site), view)
    assert [p.getAxis("left").title for p in plots] == [
        "Settlement (mm)",
        "Pressure (kPa)",
        "m",
        "mm",
    ]
    assert [p.vb.yInverted() for p in plots] == [True, False, False, False]
    for plot in plots:
        assert plot.vb.viewRange()[0] == pytest.approx(plots[0].vb.viewRange()[0], abs=86400)
        assert all(np.array_equal(days, DAYS[3:21]) for days, _ in curves(plot).values())


def test_settlement_goes_down_with_either_sign(site, draw):
    for sign in (1, -1):
        data_review.save_instruments(site, [Instrument("loose", sign=sign)])
        record = data_review.load_record(site, Channel("readings", "loose"))
        (state,) = (point for point in check_points(site).points if point.name == "loose")
        for figure in (
            (draw_view, exploring.holdings_of(site), View("time", ("loose",))),
            (draw_record, record, True, True, None),
            (draw_check, state),
        ):
            view = draw(*figure)[0].vb
            assert view.childTransform().m22() * (record.values[-1] - record.values[0]) > 0


def test_a_rate_is_not_measured_across_a_re_zeroing(site, draw):
    data_review.add_events(site, [Event(datetime(2020, 4, 15), "rezeroing", "A2")])  # day 105
    (plot,) = draw(draw_view, exploring.holdings_of(site), View("rate", ("A2",)))
    rates = curves(plot)["A2"][1]
    assert list(np.flatnonzero(np.isnan(rates))) == [0, 1, 2, 11, 12, 13]
    assert rates[np.isfinite(rates)] == pytest.approx(6)


def test_one_record_against_another_uses_nothing_later(site, draw):
    held = exploring.holdings_of(site)
    (plot,) = draw(draw_view, held, View("against", ("A2",), ("level",)))
    level, settled = curves(plot)["A2"]
    assert settled == pytest.approx(4 * (level - 400))
    held.points["A1"] = replace(held.points["A1"], readings=held.points["A1"].readings[::2])
    (plot,) = draw(draw_view, held, View("against", ("A1", "B1"), until=DAYS[5]))
    assert curves(plot)["B1"][0] == pytest.approx([0, 1, 2, 3, 4, np.nan], nan_ok=True)


def test_profiles_part_the_rows_of_cells_and_stop_at_the_last_day(site, draw):
    held, dates = exploring.holdings_of(site), (DAYS[10] + 9, DAYS[30])
    view = View("profile", (*CELLS, "loose"), until=DAYS[20], dates=dates)
    upper, lower = draw(draw_view, held, view)
    assert "430" in upper.heading.text and upper.vb.yInverted()
    assert np.allclose([*curves(upper).values()], [[[-20, 20], [30, 40]]])
    assert np.allclose(curves(lower)["2020-04-19"], [[-20, 20], [10, 20]])
    assert "Not drawn (1): loose." in [getattr(item, "text", "") for item in draw.canvas.ci.items]
    upstream, _ = draw(draw_view, held, replace(view, along="elevation"))
    assert np.allclose(curves(upstream)["2020-04-19"], [[10, 30], [400, 430]])
    assert not draw(draw_view, held, replace(view, until=None, dates=(DAYS[-1] + 60,)))


@pytest.mark.parametrize("style", ["time", "rate", "against", "profile"])
def test_nothing_to_draw_says_what_to_do(site, draw, style):
    held = exploring.holdings_of(site)
    held.points["A1"] = replace(held.points["A1"], readings=Series.of())
    for view in (View(style), View(style, ("A1", "gone")), View(style, ("A2",), until=0)):
        assert not draw(draw_view, held, view)
        (message,) = draw.canvas.ci.items
        assert "Choose" in message.text


def test_a_saved_view_follows_its_points_through_moves_and_their_undoing(site):
    def points():
        return exploring.saved_views(site)["mine"].points

    point_moves.rename(site, "B1", "C1", SIGNED)
    exploring.save_view(site, " mine ", View(points=("C1", "far", "A1", "B2")))
    undoing.undo(site)
    assert points() == ("B1", "far", "A1", "B2")
    point_moves.merge(site, "far", "A1", SIGNED)
    point_moves.rename(site, "B1", "new", SIGNED)
    point_moves.rename(site, "A2", "B1", SIGNED)
    point_moves.remove(site, "B2", SIGNED)
    assert points() == ("new", "A1")
    undoing.undo(site)
    assert points() == ("new", "A1", "B2")


@pytest.mark.parametrize(
    "stem", ["Downstream rockfill settlement cell ES", "下游堆石区水管式沉降仪ES"]
)
def test_long_names_stay_apart_and_within_the_figure(tmp_path, draw, stem):
    project, names = Project.create(tmp_path / "p.damproj"), [f"{stem}2-{n}" for n in range(12)]
    add_series(project, "readings", dict.fromkeys(names, Series(DAYS, DAYS - DAYS[0])))
    entries = [Instrument(name, "", 245, n % 6 / 5, 400 + n // 6) for n, name in enumerate(names)]
    data_review.save_instruments(project, entries)
    draw(draw_view, exploring.holdings_of(project), View("time", tuple(names)))
    legend = draw.canvas.legend
    assert [text.rpartition("ES")[2] for text, _ in legend.laid_out()] == [
        f"2-{n}" for n in range(12)
    ]
    for _, box in legend.laid_out():
        assert draw.canvas.sceneRect().contains(legend.mapRectToScene(box))
    (section,) = draw(draw_dam, state := check_points(project))
    boxes = [box for _, box, _ in section.notes.laid_out()]
    assert 2 <= len(boxes) < 12 and not unplaced(state)
    assert not any(one.intersects(other) for one, other in combinations(boxes, 2))
    section.setRange(xRange=(-0.2, 1.2), yRange=(399, 402))
    draw.canvas.grab()
    assert len(section.notes.laid_out()) == 12
