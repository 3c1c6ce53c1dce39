"""Scenarios side by side, and the dialog that makes one."""

from functools import partial

import numpy as np
from PySide6.QtWidgets import QComboBox, QDialog, QDoubleSpinBox, QFormLayout, QLineEdit, QWidget

from dam_gui.presentation.plots.settlement import draw_level_curve, draw_scenarios
from dam_gui.presentation.settlement_tables import scenarios_table
from dam_gui.settlement.forecast.scenarios import Scenario, move_to
from dam_gui.settlement.forecast.study import Compared, Study
from dam_gui.settlement.records.series import Series
from dam_gui.support.language import tr
from dam_gui.ui.plot_view import PlotView
from dam_gui.ui.session import Session
from dam_gui.ui.settlement.tabs import Tab
from dam_gui.ui.table_view import TableView
from dam_gui.ui.widgets import (
    STRETCH,
    Banner,
    ask_file,
    button,
    column,
    dialog_buttons,
    label,
    row,
    stacked,
)
from dam_gui.workflows import forecasting


class ScenariosTab(Tab):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.compared: list[Compared] = []
        self.dialog: ScenarioDialog | None = None
        self.table = TableView(session, tr("Scenarios"))
        self.add_button = button(tr("Add a scenario…"), self._add, "plus")
        self.remove_button = button(tr("Remove"), self._remove, "delete-outline")
        self.table.chosen.connect(lambda number: self.remove_button.setEnabled(number > 0))
        actions = row(self.add_button, self.remove_button, STRETCH)
        self.setLayout(column(actions, stacked(self.plot, self.table, 3, 1)))

    def fill(self, shown: Study) -> None:
        self.session.load(
            lambda project: (shown, forecasting.compare_scenarios(project, shown)), self._show
        )

    def _show(self, found: tuple[Study, list[Compared]]) -> None:
        point, self.compared = found[0].point, found[1]
        self.add_button.setEnabled(bool(self.compared) and not self.session.project.read_only)
        self.remove_button.setEnabled(False)
        self.table.show_table(scenarios_table(point, self.compared))
        why_not = tr("The model of {point} does not use the reservoir level.", point=point.name)
        self.plot.show_figure(
            partial(draw_scenarios, point, self.compared)
            if self.compared
            else lambda canvas: canvas.message(why_not)
        )

    def _add(self) -> None:
        if self.shown:
            dialog = self.dialog = ScenarioDialog(
                self, self.session, self.shown, self.compared[0].level
            )
            dialog.accepted.connect(
                lambda: self.session.edit(
                    partial(forecasting.save_scenario, scenario=dialog.scenario())
                )
            )
            dialog.open()

    def _remove(self) -> None:
        for number in filter(None, self.table.selected_rows()):
            self.session.edit(partial(forecasting.remove_scenario, name=self.compared[number].name))


class ScenarioDialog(QDialog):
    """A scenario starts where the measured level ends, or else at the end of training."""

    def __init__(self, parent: QWidget, session: Session, shown: Study, typical: Series) -> None:
        super().__init__(parent)
        self.setWindowTitle(tr("Add a scenario"))
        self._session, self._typical = session, typical
        measured = shown.point.environment.series["level"].until(
            max(shown.point.fit.last_day, shown.point.readings.days[-1])
        )
        self._start, self._level = float(measured.days[-1]), float(measured.values[-1])
        self._curve = measured[-1:]
        self.name, self.kind, self.problem = QLineEdit(), QComboBox(), Banner()
        for code, text in (
            ("hold", tr("Hold the present level")),
            ("move", tr("Fill or draw down, then hold")),
            ("curve", tr("A drawn or imported curve")),
        ):
            self.kind.addItem(text, code)
        self.target = QDoubleSpinBox(suffix=" m", minimum=-1e4, maximum=1e4, value=self._level)
        self.rate = QDoubleSpinBox(
            suffix=tr(" m a day"), minimum=0.01, maximum=50, value=0.3, singleStep=0.1
        )
        self.file_button = button(tr("Import a curve…"), self._import, "file-import-outline")
        self._form = QFormLayout()
        self._form.addRow(tr("Kind"), self.kind)
        self._form.addRow(tr("Target level"), self.target)
        self._form.addRow(tr("Rate"), self.rate)
        self._form.addRow(tr("Scenario name"), self.name)
        self.plot = PlotView()
        self.plot.clicked.connect(lambda _, seconds, level: self.add_corner(seconds / 86400, level))
        tools = row(
            label(tr("Click on the plot to draw a curve."), wrap=False),
            STRETCH,
            button(tr("Clear"), self._clear),
            self.file_button,
        )
        self.setLayout(column(self._form, self.problem, self.plot, tools, dialog_buttons(self)))
        for changed in (
            self.kind.currentIndexChanged,
            self.target.valueChanged,
            self.rate.valueChanged,
        ):
            changed.connect(self._preview)
        self.resize(760, 540)
        self._preview()

    def scenario(self) -> Scenario:
        kind = self.kind.currentData()
        target = self.target.value() if kind == "move" else self._level
        if kind == "curve":
            return Scenario(self.name.text().strip() or tr("Own curve"), self._curve)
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
            self._take(
                Series(
                    np.insert(others.days, at, day), np.insert(others.values, at, round(level, 2))
                )
            )

    def _clear(self) -> None:
        self._take(Series(np.array([self._start]), np.array([self._level])))

    def _import(self) -> None:
        if path := ask_file(self, tr("Import a curve"), f"{tr('All files')} (*)"):
            self._session.load(
                lambda _: forecasting.read_level_curve(path), self._take, self.problem.say
            )

    def _take(self, curve: Series) -> None:
        self._curve = curve
        self.problem.hide()
        self.kind.setCurrentIndex(self.kind.findData("curve"))
        self._preview()

    def _preview(self) -> None:
        for field in (self.target, self.rate):
            self._form.setRowVisible(field, self.kind.currentData() == "move")
        scenario = self.scenario()
        self.name.setPlaceholderText(scenario.name)
        self.plot.show_figure(partial(draw_level_curve, self._typical, scenario.levels))
