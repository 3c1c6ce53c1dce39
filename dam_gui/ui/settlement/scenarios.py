"""Scenarios side by side, and the form that makes one."""

from functools import partial

import numpy as np
from PySide6.QtWidgets import QDoubleSpinBox, QLayout

from dam_gui.presentation.plots.settlement import draw_level_curve, draw_scenarios
from dam_gui.presentation.settlement_tables import scenarios_table
from dam_gui.settlement.forecast.scenarios import Scenario, move_to
from dam_gui.settlement.forecast.study import Compared, Study
from dam_gui.settlement.records.series import Series
from dam_gui.support.language import tr
from dam_gui.ui.form import Change, Form
from dam_gui.ui.layouts import STRETCH, column, row, split
from dam_gui.ui.page import Page
from dam_gui.ui.plot_view import PlotView
from dam_gui.ui.settlement.tabs import StudyTab
from dam_gui.ui.table_view import TableView
from dam_gui.ui.widgets import ask_file, button
from dam_gui.workflows import forecasting


class ScenariosTab(StudyTab):
    def build(self) -> QLayout:
        self.compared: list[Compared] = []
        self.table = TableView(self.session, tr("Scenarios"))
        self.add_button = button(tr("Add a scenario…"), self._add, "plus")
        self.remove_button = button(tr("Remove"), self._remove, "delete-outline")
        self.table.chosen.connect(lambda number: self.remove_button.setEnabled(number > 0))
        actions = row(self.add_button, self.remove_button, STRETCH)
        self.add_button.setEnabled(False)
        return column(actions, split(self.plot, self.table, 3, 1, stacked=True))

    def fill(self) -> None:
        shown = self.view
        self.session.load(
            lambda project: (shown, forecasting.compare_scenarios(project, shown)), self._show
        )

    def _show(self, found: tuple[Study, list[Compared]]) -> None:
        point, self.compared = found[0].point, found[1]
        self.add_button.setEnabled(bool(self.compared) and self.session.writable)
        self.remove_button.setEnabled(False)
        self.table.show_table(scenarios_table(point, self.compared))
        why_not = tr("The model of {point} does not use the reservoir level.", point=point.name)
        if self.compared:
            self.plot.show_figure(partial(draw_scenarios, point, self.compared))
        else:
            self.plot.show_message(why_not)

    def _add(self) -> None:
        ScenarioForm(self, self.view, self.compared[0].level).open()

    def _remove(self) -> None:
        for number in filter(None, self.table.selected_rows()):
            self.session.edit(partial(forecasting.remove_scenario, name=self.compared[number].name))


class ScenarioForm(Form):
    """A scenario starts where the measured level ends, or else at the end of training."""

    def __init__(self, page: Page, shown: Study, typical: Series) -> None:
        super().__init__(page, tr("Add a scenario"), tr("Click on the plot to draw a curve."))
        self._typical = typical
        measured = shown.point.environment.series["level"].until(
            max(shown.point.fit.last_day, shown.point.readings.days[-1])
        )
        self._start, self._level = float(measured.days[-1]), float(measured.values[-1])
        self._curve = measured[-1:]
        kinds = {
            "hold": tr("Hold the present level"),
            "move": tr("Fill or draw down, then hold"),
            "curve": tr("A drawn or imported curve"),
        }
        self.kind = self.fields.choice(tr("Kind"), kinds)
        self.target = QDoubleSpinBox(suffix=" m", minimum=-1e4, maximum=1e4, value=self._level)
        self.rate = QDoubleSpinBox(
            suffix=tr(" m a day"), minimum=0.01, maximum=50, value=0.3, singleStep=0.1
        )
        self.file_button = button(tr("Import a curve…"), self._import, "file-import-outline")
        self.fields.add(tr("Target level"), self.target)
        self.fields.add(tr("Rate"), self.rate)
        self.name = self.fields.text(tr("Scenario name"))
        self.plot = PlotView()
        self.plot.clicked.connect(lambda _, seconds, level: self.add_corner(seconds / 86400, level))
        self.fields.addRow(self.plot)
        self.buttons.insertLayout(0, row(button(tr("Clear"), self._clear), self.file_button))
        self.kind.currentIndexChanged.connect(self._preview)
        for box in (self.target, self.rate):
            box.valueChanged.connect(self._preview)
        self.resize(760, 540)
        self._preview()

    def change(self) -> Change:
        return partial(forecasting.save_scenario, scenario=self.scenario())

    def scenario(self) -> Scenario:
        kind = self.kind.key
        target = self.target.value() if kind == "move" else self._level
        if kind == "curve":
            return Scenario(self.name.text().strip() or tr("Custom curve"), self._curve)
        usual = (
            tr("Hold {level:g} m", level=target)
            if kind == "hold"
            else tr("To {level:g} m at {rate:g} m a day", level=target, rate=self.rate.value())
        )
        return move_to(
            self.name.text().strip() or usual, self._start, self._level, target, self.rate.value()
        )

    def add_corner(self, day: float, level: float) -> None:
        if (day := float(round(day))) > self._start:
            others = self._curve[self._curve.days != day]
            at = np.searchsorted(others.days, day)
            levels = np.insert(others.values, at, round(level, 2))
            self._take(Series(np.insert(others.days, at, day), levels))

    def _clear(self) -> None:
        self._take(Series(np.array([self._start]), np.array([self._level])))

    def _import(self) -> None:
        if path := ask_file(self, tr("Import a curve"), f"{tr('All files')} (*)"):
            job = self.session.load(
                lambda _: forecasting.read_level_curve(path), self._take, self.banner.say
            )
            self.finished.connect(job.cancel)

    def _take(self, curve: Series) -> None:
        self._curve = curve
        self.banner.hide()
        self.kind.choose("curve")
        self._preview()

    def _preview(self) -> None:
        for field in (self.target, self.rate):
            self.fields.setRowVisible(field, self.kind.key == "move")
        scenario = self.scenario()
        self.name.setPlaceholderText(scenario.name)
        self.plot.show_figure(partial(draw_level_curve, self._typical, scenario.levels))
