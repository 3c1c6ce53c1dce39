"""What is added to a registry shows without a label, or any other line of presentation."""

from dataclasses import replace
from functools import partial

import numpy as np
import pytest

from dam_gui.presentation.plots.data import draw_sketch, sketch
from dam_gui.presentation.plots.render import to_png
from dam_gui.report.document import Listing, Picture
from dam_gui.report.settlement_report import Chapter, settlement_document
from dam_gui.settlement.forecast.study import Origin, Point, study
from dam_gui.settlement.models.registry import FORECASTERS
from dam_gui.settlement.monitoring.limits import Limits
from dam_gui.settlement.records.load_registry import LOADS, Load
from dam_gui.settlement.records.loads import Environment
from dam_gui.settlement.records.record import Record
from dam_gui.settlement.records.series import Series
from dam_gui.tables.kinds import KINDS
from tests.settlement.conftest import BRIEF, fitted  # noqa: F401
from tests.tables.test_kinds import CORES, SEEPAGE, clean_table

ADDED = [
    SEEPAGE,
    CORES,
    replace(CORES, name="holes", roles=CORES.roles | KINDS["boundary"].roles),
    replace(KINDS["readings"], name="weirs", instruments=False),
]


@pytest.mark.parametrize("kind", [*KINDS.values(), *ADDED], ids=lambda kind: kind.name)
def test_every_kind_of_table_has_a_sketch(kind, monkeypatch, qapp):
    monkeypatch.setitem(KINDS, kind.name, kind)
    frame = clean_table(kind)
    if kind.dated:
        frame = frame.rename(columns={kind.clock: "date"}).astype({"date": "datetime64[us]"})
        frame = frame if kind.name_role else frame.melt("date", var_name="point")
    panels = sketch(kind.name, frame, {})
    assert panels and all(p.y_label and len(p.curves[0][1]) == 6 for p in panels)
    assert to_png(partial(draw_sketch, panels), 400, 400, 1)


def test_a_table_with_no_numbers_has_no_sketch(monkeypatch):
    monkeypatch.setitem(KINDS, "cores", CORES)
    assert sketch("cores", clean_table(CORES).drop(columns="depth"), {}) == []


def test_a_report_names_a_new_load_and_forecaster_and_omits_a_later_one(fitted, monkeypatch, qapp):  # noqa: F811
    monkeypatch.setitem(LOADS, "tailwater", Load("m", (), 20, "W", (7,), memories=(1, 10)))
    monkeypatch.setitem(FORECASTERS, "added", replace(FORECASTERS["stepwise"], votes=1000))
    days = 15000.0 + np.arange(700)
    load = np.sin(days / 23) + np.sin(days / 37)
    noise = np.random.default_rng(0).normal(0, 0.1, 700)
    readings = Series(days, 0.01 * days + 5 * load + noise)[::14]
    environment = Environment({"tailwater": Series(days, load)})
    fit, _ = fitted(Record(readings, environment))
    monkeypatch.setitem(FORECASTERS, "later", FORECASTERS["stepwise"])

    origin = Origin(fit.last_day, "", "", "", BRIEF, 0, {}, {})
    point = Point(
        "P", "mm", None, readings, Limits(), fit, origin, False, environment, readings, "settlement"
    )
    shown = study(point, "added", fit.last_day + 400)
    body = settlement_document("site", [Chapter(shown, shown.every(3), [])], [], method=True).body
    assert all(to_png(b.figure, 700, 300, 1) for b in body if isinstance(b, Picture))
    columns = [c for b in body if isinstance(b, Listing) for c in b.table.columns]
    cells = " ".join(str(cell) for column in columns for cell in column.values)
    assert "added" in cells and "W7" in cells and "later" not in cells
    assert any("tailwater" in b.values() for b in body if isinstance(b, dict))
