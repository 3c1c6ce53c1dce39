"""The tabs that show one trained point. Each is built, and filled, only when it is looked at."""

from collections.abc import Callable
from functools import cached_property, partial

from PySide6.QtWidgets import QDoubleSpinBox, QLayout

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
from dam_gui.settlement.monitoring.state import PointState
from dam_gui.support.language import prose, tr
from dam_gui.ui.layouts import STRETCH, column, row, split
from dam_gui.ui.page import Pane
from dam_gui.ui.plot_view import PlotView
from dam_gui.ui.table_view import TableView
from dam_gui.ui.widgets import button, label
from dam_gui.workflows.checking import check_named


class StudyTab(Pane[Study]):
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
        both = split(self.table, self.plot, 1, 1, stacked=True)
        return column(self.reasons, both, grow=both)

    def fill(self) -> None:
        self.reasons.setText(prose(text.trust(self.view.point)))
        self.table.show_table(tables.comparison_table(self.view.point))
        self.plot.show_figure(partial(plots.draw_backtest, self.view.point, self.view.model))


class ModesTab(StudyTab):
    def build(self) -> QLayout:
        note = tr("VMD modes of the regression residuals, each to its own scale")
        return column(label(note), self.plot)

    def fill(self) -> None:
        modes = hybrid_of(self.view.point.fit.models).modes
        self.plot.show_figure(
            partial(mode_plots.draw_modes, modes, self.view.point.unit) if modes else _no_modes
        )


class FactorsTab(StudyTab):
    def build(self) -> QLayout:
        self.table = TableView(self.session, tr("The learners of each mode"))
        return column(split(self.table, self.plot, 1, 1, stacked=True))

    def fill(self) -> None:
        hybrid, unit = hybrid_of(self.view.point.fit.models), self.view.point.unit
        self.table.show_table(tables.modes_table(hybrid))
        self.plot.show_figure(
            partial(mode_plots.draw_mining, hybrid.modes, unit) if hybrid.modes else _no_modes
        )


def _no_modes(canvas: Canvas) -> None:
    canvas.message(tr("This record is too short, or has too few factors, to be decomposed."))
