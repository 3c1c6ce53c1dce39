"""The tabs that show one trained point. Each is built, and filled, only when it is looked at."""

from functools import partial

from PySide6.QtWidgets import QDoubleSpinBox, QWidget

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
from dam_gui.settlement.forecast.outlook import limit_reached, rate_reached
from dam_gui.settlement.forecast.study import Study
from dam_gui.settlement.monitoring.state import PointState
from dam_gui.support.language import prose, tr
from dam_gui.ui.plot_view import PlotView
from dam_gui.ui.session import Session
from dam_gui.ui.table_view import TableView
from dam_gui.ui.widgets import STRETCH, button, column, label, row, stacked
from dam_gui.workflows.checking import check_trained


class Tab(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self.plot = PlotView()
        self.shown: Study | None = None

    def show_study(self, shown: Study) -> None:
        if shown is not self.shown:
            self.shown, self.plot.name = shown, shown.point.name
            self.fill(shown)

    def fill(self, shown: Study) -> None:
        raise NotImplementedError


class ForecastTab(Tab):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.summary, self.answer = label(), label()
        self.limit = QDoubleSpinBox(decimals=1, minimum=0.1, maximum=1e6, value=100)
        self.rate = QDoubleSpinBox(decimals=2, minimum=0.01, maximum=1e4, value=0.1, singleStep=0.1)
        self.limit_button = button(tr("When is this value reached?"), self._ask_limit)
        self.rate_button = button(tr("When is this monthly rate reached?"), self._ask_rate)
        self.limit.setAccessibleName(self.limit_button.text())
        self.rate.setAccessibleName(self.rate_button.text())
        questions = row(self.limit, self.limit_button, self.rate, self.rate_button, STRETCH)
        layout = column(self.summary, self.plot, questions, self.answer)
        layout.setStretch(1, 1)
        self.setLayout(layout)

    def fill(self, shown: Study) -> None:
        self.summary.setText(prose(text.conclusions(shown)))
        self.answer.clear()
        for box in (self.limit, self.rate):
            box.setSuffix(f" {shown.point.unit}")
        self.plot.show_figure(partial(plots.draw_forecast, shown))

    def _ask_limit(self) -> None:
        if self.shown:
            point, limit = self.shown.point, self.limit.value()
            self.session.load(
                lambda _: text.limit_sentence(
                    point, limit, limit_reached(point.fit, point.environment, limit)
                ),
                self._answer,
            )

    def _ask_rate(self) -> None:
        if self.shown:
            point, rate = self.shown.point, self.rate.value()
            self.session.load(
                lambda _: text.rate_sentence(
                    point, rate, rate_reached(point.fit, point.environment, rate)
                ),
                self._answer,
            )

    def _answer(self, sentence: str) -> None:
        self.answer.setText(sentence)


class CausesTab(Tab):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.table = TableView(session, tr("Forecast"))
        self.setLayout(column(stacked(self.plot, self.table, 4, 1)))

    def fill(self, shown: Study) -> None:
        self.plot.show_figure(partial(plots.draw_parts, shown))
        self.session.load(
            lambda _: tables.forecast_table(shown.point, shown.every(months=1)),
            self.table.show_table,
        )


class CheckTab(Tab):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.table = TableView(session, tr("Readings since training"))
        self.setLayout(column(stacked(self.plot, self.table, 5, 2)))

    def fill(self, shown: Study) -> None:
        def work(project: Project) -> list[tuple[PointState, Table]]:
            return [
                (point, check_table(point)) for point in check_trained(project, [shown.point.name])
            ]

        self.session.load(work, self._show)

    def _show(self, found: list[tuple[PointState, Table]]) -> None:
        for point, table in found:
            self.plot.show_figure(partial(draw_check, point))
            self.table.show_table(table)


class ModelsTab(Tab):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.reasons, self.table = label(), TableView(session, tr("The models compared"))
        layout = column(self.reasons, stacked(self.table, self.plot, 1, 1))
        layout.setStretch(1, 1)
        self.setLayout(layout)

    def fill(self, shown: Study) -> None:
        self.reasons.setText(prose(text.trust(shown.point)))
        self.table.show_table(tables.comparison_table(shown.point))
        self.plot.show_figure(partial(plots.draw_backtest, shown.point, shown.model))


class ModesTab(Tab):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        note = tr("Modes of what the regression backbone leaves, each to its own scale")
        self.setLayout(column(label(note), self.plot))

    def fill(self, shown: Study) -> None:
        modes = hybrid_of(shown.point.fit.models).modes
        self.plot.show_figure(
            partial(mode_plots.draw_modes, modes, shown.point.unit) if modes else _no_modes
        )


class FactorsTab(Tab):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.table = TableView(session, tr("The learners of each mode"))
        self.setLayout(column(stacked(self.table, self.plot, 1, 1)))

    def fill(self, shown: Study) -> None:
        hybrid, unit = hybrid_of(shown.point.fit.models), shown.point.unit
        self.table.show_table(tables.modes_table(hybrid))
        self.plot.show_figure(
            partial(mode_plots.draw_mining, hybrid.modes, unit) if hybrid.modes else _no_modes
        )


def _no_modes(canvas: Canvas) -> None:
    canvas.message(tr("This record is too short, or has too few factors, to be decomposed."))
