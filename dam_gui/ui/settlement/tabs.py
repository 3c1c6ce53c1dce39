"""The tabs that show one trained point. Each is built, and filled, only when it is looked at."""

from collections.abc import Callable
from functools import cached_property, partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QDoubleSpinBox, QLayout

from dam_gui.presentation import settlement_tables as tables
from dam_gui.presentation import settlement_text as text
from dam_gui.presentation.plots import modes as mode_plots
from dam_gui.presentation.plots import settlement as plots
from dam_gui.presentation.plots.canvas import Canvas
from dam_gui.presentation.plots.safety import draw_check
from dam_gui.presentation.safety_tables import check_table
from dam_gui.presentation.table import Table
from dam_gui.project import Project
from dam_gui.settlement.forecast.fitting import hybrid_of
from dam_gui.settlement.forecast.outlook import limit_reached
from dam_gui.settlement.forecast.slowing import rate_reached
from dam_gui.settlement.forecast.study import Study
from dam_gui.settlement.models.hho_vmd_lstm_svr.mode_search import record_modes
from dam_gui.settlement.models.registry import HYBRID, compared
from dam_gui.settlement.monitoring.state import PointState
from dam_gui.support.language import prose, tr
from dam_gui.ui.layouts import STRETCH, column, panel, row, split
from dam_gui.ui.page import Pane
from dam_gui.ui.plot_view import PlotView
from dam_gui.ui.table_view import TableView
from dam_gui.ui.widgets import button, label
from dam_gui.workflows.checking import check_named


class StudyTab(Pane[Study]):
    asked = Signal(list)
    """For forecasters that the point has not been trained with yet."""

    @cached_property
    def plot(self) -> PlotView:
        return PlotView()


class ForecastTab(StudyTab):
    def build(self) -> QLayout:
        self.summary, self.answer = label(), label()
        self.limit = QDoubleSpinBox(decimals=1, minimum=0.1, maximum=1e6, value=100)
        self.rate = QDoubleSpinBox(decimals=2, minimum=0.01, maximum=1e4, value=0.1, singleStep=0.1)
        self.limit_button = button(tr("When is this value reached?"), self._ask_limit)
        self.rate_button = button(tr("When is this monthly rate reached?"), self._ask_rate)
        self.limit.setAccessibleName(self.limit_button.text())
        self.rate.setAccessibleName(self.rate_button.text())
        questions = row(self.limit, self.limit_button, self.rate, self.rate_button, STRETCH)
        return column(self.summary, self.plot, questions, self.answer, grow=self.plot)

    def fill(self) -> None:
        self.summary.setText(prose(text.conclusions(self.view)))
        self.answer.clear()
        self.rate.setValue(5 if self.view.point.fit.young else 0.1)
        for box in (self.limit, self.rate):
            box.setSuffix(f" {self.view.point.unit}")
        self.plot.show_figure(partial(plots.draw_forecast, self.view))

    def _ask_limit(self) -> None:
        self._ask(self.limit.value(), limit_reached, text.limit_sentence)

    def _ask_rate(self) -> None:
        self._ask(self.rate.value(), rate_reached, text.rate_sentence)

    def _ask(self, value: float, when: Callable[..., object], say: Callable[..., str]) -> None:
        point = self.view.point
        reached = partial(when, point.fit, point.environment, point.sound, value)
        self.session.load(lambda _: say(point, value, reached()), self.answer.setText)


class CausesTab(StudyTab):
    def build(self) -> QLayout:
        self.table = TableView(self.session, tr("Forecast"))
        return column(split(self.plot, self.table, 4, 1, stacked=True))

    def fill(self) -> None:
        self.plot.show_figure(partial(plots.draw_parts, self.view))
        study = self.view
        self.session.load(
            lambda _: tables.forecast_table(study.point, study.every(months=1)),
            self.table.show_table,
        )


class CheckTab(StudyTab):
    def build(self) -> QLayout:
        self.table = TableView(self.session, tr("Readings since training"))
        return column(split(self.plot, self.table, 5, 2, stacked=True))

    def fill(self) -> None:
        names = [self.view.point.name]

        def work(project: Project) -> list[tuple[PointState, Table]]:
            return [(point, check_table(point)) for point in check_named(project, names)]

        self.session.load(work, self._show)

    def _show(self, found: list[tuple[PointState, Table]]) -> None:
        for point, table in found:
            self.plot.show_figure(partial(draw_check, point))
            self.table.show_table(table)


class ModelsTab(StudyTab):
    def build(self) -> QLayout:
        self.reasons, self.table = label(), TableView(self.session, tr("The models compared"))
        self.ask_button = button(tr("Compare all models"), lambda: self.asked.emit(compared()))
        self.ask_button.setToolTip(tr("Trains the rest. The recommended forecast stays as it is."))
        both = split(self.table, self.plot, 1, 1, stacked=True)
        return column(row(self.reasons, self.ask_button, grow=self.reasons), both, grow=both)

    def fill(self) -> None:
        self.ask_button.setVisible(bool(self.view.point.fit.lacks(compared())))
        self.reasons.setText(prose(text.trust(self.view.point)))
        self.table.show_table(tables.comparison_table(self.view.point))
        self.plot.show_figure(partial(plots.draw_backtest, self.view.point, self.view.model))


class ModesTab(StudyTab):
    def build(self) -> QLayout:
        self.residual = QCheckBox(tr("Of the regression's residual"))
        self.residual.toggled.connect(self.fill)
        note = label(tr("VMD modes from the trend down to the noise, each to its own scale"))
        return column(row(note, self.residual, grow=note), self.plot, grow=self.plot)

    def fill(self) -> None:
        point = self.view.point
        modes = hybrid_of(point.fit.models).modes
        self.residual.setVisible(bool(modes and not modes.of_record))
        stored = modes if modes and (modes.of_record or self.residual.isChecked()) else None
        down = plots.positive_down(point.quantity, point.readings.values)

        def figure(_: Project) -> Callable[[Canvas], None]:
            if stored:
                return partial(mode_plots.draw_modes, stored, point.unit, down=down)
            if own := record_modes(point.fit.readings, point.origin.seed):
                days, found = own.signal.days, own.decomposition
                return partial(
                    mode_plots.draw_decomposition, days, found, True, point.unit, down=down
                )
            return _no_modes

        self.plot.show_message(tr("Decomposing…"))
        self.session.load(figure, self.plot.show_figure)


class FactorsTab(StudyTab):
    def build(self) -> QLayout:
        self.table = TableView(self.session, tr("The learners of each mode"))
        self.ask_button = button(tr("Train HHO-VMD-LSTM-SVR"), lambda: self.asked.emit([HYBRID]))
        note = label(tr("The recommended forecast does without the hybrid, so it is not trained."))
        self.untrained = panel(row(note, self.ask_button, grow=note))
        self.found = split(self.table, self.plot, 1, 1, stacked=True)
        return column(self.untrained, self.found, grow=self.found)

    def fill(self) -> None:
        fit, unit = self.view.point.fit, self.view.point.unit
        hybrid, lacking = hybrid_of(fit.models), bool(fit.lacks([HYBRID]))
        self.untrained.setVisible(lacking)
        self.table.show_table(tables.modes_table(hybrid))
        if hybrid.modes:
            self.plot.show_figure(partial(mode_plots.draw_mining, hybrid.modes, unit))
        elif lacking:
            self.plot.show_message(tr("Not trained"))
        else:
            self.plot.show_figure(_no_modes)


def _no_modes(canvas: Canvas) -> None:
    canvas.message(tr("This record is too short, or has too few factors, to be decomposed."))
