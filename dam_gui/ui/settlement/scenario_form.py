"""The form that plans the level and the fill: typed, drawn or imported."""

from functools import partial

import numpy as np
from PySide6.QtWidgets import QDoubleSpinBox, QWidget

from dam_gui.presentation.plots.settlement import draw_planned_load
from dam_gui.settlement.forecast.scenarios import Scenario, move_to
from dam_gui.settlement.forecast.study import Point
from dam_gui.settlement.records.series import Series
from dam_gui.support.clock import DAY_SECONDS
from dam_gui.support.language import clauses, tr
from dam_gui.ui.form import Change, Fields, Form
from dam_gui.ui.layouts import row, tabbed
from dam_gui.ui.page import Page
from dam_gui.ui.plot_view import PlotView
from dam_gui.ui.widgets import ask_file, button, date_box, day_of, show_day
from dam_gui.workflows import forecasting

_ROOM_FOR_FILL = 40


class ScenarioForm(Form):
    def __init__(self, page: Page, point: Point, unplanned: dict[str, Series]) -> None:
        advice = tr("Type the corners of a curve, click on the plot to draw them, or import them.")
        super().__init__(page, tr("Add a scenario"), advice)
        self.curves = {
            load: CurveEditor(load, point, unplanned.get(load))
            for load in forecasting.planned_loads(point)
        }
        titles = {"level": tr("Reservoir level"), "fill": tr("Fill")}
        self.name = self.fields.text(tr("Scenario name"))
        self.tabs = tabbed(*((titles[load], editor) for load, editor in self.curves.items()))
        self.fields.addRow(self.tabs)
        self.file_button = button(tr("Import a curve…"), self._import, "file-import-outline")
        self.buttons.insertWidget(0, self.file_button)
        self.resize(780, 620)

    def change(self) -> Change:
        planned = {load: editor for load, editor in self.curves.items() if editor.kind.key}
        name = self.name.text().strip() or clauses(editor.title() for editor in planned.values())
        scenario = Scenario.of(name, {load: editor.corners() for load, editor in planned.items()})
        return partial(forecasting.save_scenario, scenario=scenario)

    def _import(self) -> None:
        if path := ask_file(self, tr("Import a curve"), f"{tr('All files')} (*)"):
            job = self.session.load(
                lambda _: forecasting.read_plan(path), self._take, self.banner.say
            )
            self.finished.connect(job.cancel)

    def _take(self, curves: dict[str, Series]) -> None:
        self.banner.hide()
        for load in curves.keys() & self.curves.keys():
            self.curves[load].take(curves[load])


class CurveEditor(QWidget):
    """One load's curve. It starts from the last value measured by the point's latest reading."""

    def __init__(self, load: str, point: Point, unplanned: Series | None) -> None:
        super().__init__()
        self._load, fields = load, Fields(self)
        measured = point.environment.series.get(load, Series.of()).until(point.start_day)
        self._first, self._unplanned = measured[-1:], unplanned or Series.of()
        self._drawn, fill = self._first, point.environment.series.get("fill")
        room = (_ROOM_FOR_FILL if load == "fill" else 0) + (fill.values.max() if fill else -np.inf)
        self._highest = room if point.fit.young else -np.inf
        moving = tr("Fill or draw down, then hold") if load == "level" else tr("Fill, then rest")
        kinds = {"hold": tr("Hold the present level"), "move": moving} if measured else {}
        kinds = {"": tr("No plan")} | kinds | {"curve": tr("A typed, drawn or imported curve")}
        self.kind = fields.choice(tr("Kind"), kinds, "hold" if load == "level" else "")
        present = measured.values[-1] if measured else 0
        self.target = QDoubleSpinBox(suffix=" m", minimum=-1e4, maximum=1e4, value=present)
        self.rate = QDoubleSpinBox(
            suffix=tr(" m a day"), minimum=0.01, maximum=50, value=0.3, singleStep=0.1
        )
        self.date, self.plot, self._fields = date_box(), PlotView(), fields
        show_day(self.date, point.start_day)
        fields.add(tr("Date"), self.date)
        fields.add(tr("Target elevation"), self.target)
        fields.add(tr("Rate"), self.rate)
        self.corner_button = button(
            tr("Add this corner"), lambda: self.add_corner(day_of(self.date), self.target.value())
        )
        self._actions = row(self.corner_button, button(tr("Clear"), lambda: self.take(self._first)))
        fields.addRow(self._actions)
        fields.addRow(self.plot)
        self.plot.clicked.connect(lambda _, seconds, y: self.add_corner(seconds / DAY_SECONDS, y))
        signals = self.kind.currentIndexChanged, self.target.valueChanged, self.rate.valueChanged
        for signal in (*signals, self.date.dateChanged):
            signal.connect(self._preview)
        self._preview()

    def corners(self) -> Series:
        if self.kind.key == "move":
            start, level = max(day_of(self.date), self._first.days[0]), self._first.values[0]
            move = move_to(start, level, self.target.value(), self.rate.value())
            return _with_corner(move, self._first.days[0], level)
        return {"hold": self._first, "curve": self._drawn}.get(self.kind.key, Series.of())

    def title(self) -> str:
        move = tr(
            "To {level:g} m at {rate:g} m a day", level=self.target.value(), rate=self.rate.value()
        )
        if self.kind.key == "hold":
            return tr("Hold {level:g} m", level=self._first.values[0])
        return move if self.kind.key == "move" else tr("Custom curve")

    def add_corner(self, day: float, level: float) -> None:
        if round(day) > self._first.days.max(initial=-np.inf):
            self.take(_with_corner(self._drawn, round(day), round(level, 2)))

    def take(self, curve: Series) -> None:
        self._drawn = curve
        self.kind.choose("curve")
        self._preview()

    def _preview(self) -> None:
        kind = self.kind.key
        for field in (self.date, self.target):
            self._fields.setRowVisible(field, kind in ("move", "curve"))
        self._fields.setRowVisible(self.rate, kind == "move")
        self._fields.setRowVisible(self._actions, kind == "curve")
        corners = self.corners()
        if unplanned := self._unplanned or corners:
            self.plot.show_figure(
                partial(draw_planned_load, self._load, unplanned, corners, self._highest)
            )


def _with_corner(curve: Series, day: float, level: float) -> Series:
    others = curve[curve.days != day]
    at = np.searchsorted(others.days, day)
    return Series(np.insert(others.days, at, day), np.insert(others.values, at, level))
