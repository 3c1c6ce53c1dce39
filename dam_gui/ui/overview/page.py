"""The Overview page: what needs my attention today?"""

from dataclasses import dataclass
from functools import partial

from PySide6.QtWidgets import QDialog, QSizePolicy, QTabWidget

from dam_gui.presentation import safety_tables as tables
from dam_gui.presentation.plots.plot import Plot
from dam_gui.presentation.plots.safety import draw_dam, draw_profiles
from dam_gui.presentation.table import Table
from dam_gui.project import Project
from dam_gui.settlement.monitoring.alarms import Alarm
from dam_gui.settlement.monitoring.limits import Limits
from dam_gui.settlement.monitoring.state import DamState, PointState
from dam_gui.support.language import tr
from dam_gui.ui.monthly import MonthlyDialog
from dam_gui.ui.overview.dialogs import AcknowledgeDialog, LimitsDialog
from dam_gui.ui.page import Page
from dam_gui.ui.plot_view import PlotView
from dam_gui.ui.session import Session
from dam_gui.ui.table_view import TableView
from dam_gui.ui.widgets import (
    Banner,
    EmptyState,
    JobBar,
    button,
    column,
    label,
    panel,
    row,
    stacked,
)
from dam_gui.workflows.checking import check_points, entered_limits
from dam_gui.workflows.lift_register import LiftStatus, latest_lifts

_LATEST_LIFTS = 20


@dataclass(frozen=True)
class _Loaded:
    state: DamState
    points: list[PointState]
    alarms: list[Alarm]
    lifts: list[LiftStatus]


def _load(project: Project) -> _Loaded:
    state = check_points(project)
    alarms = sorted(state.alarms, key=lambda a: (a.acknowledgement is not None, -a.episode.last))
    return _Loaded(state, state.most_urgent_first(), alarms, latest_lifts(project, _LATEST_LIFTS))


class OverviewPage(Page):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.loaded: _Loaded | None = None
        self.dialog: QDialog | None = None
        self.summary, self.job_bar = Banner(), JobBar()
        self.train_button = button(
            tr("Go to training"), lambda: session.went_to.emit("settlement", "")
        )
        self.monthly_button = button(tr("Monthly review…"), self._monthly, "calendar-check", True)
        self.acknowledge_button = button(tr("Acknowledge…"), self._acknowledge, "check")
        self.limits_button = button(
            tr("Limits…"), lambda: session.load(entered_limits, self._limits), "ruler"
        )
        self.limits_button.setEnabled(not session.project.read_only)
        self.attention, self.alarms = (
            TableView(session, tr("The most urgent first")),
            TableView(session, tr("The open ones first")),
        )
        self.lifts, self.why = TableView(session, tr("Latest lifts")), label()
        self.dam, self.profiles = PlotView(tr("Plan and section")), PlotView(tr("Crest profiles"))
        self.tables, self.plots = QTabWidget(), QTabWidget()
        for tabs, view, title in (
            (self.tables, self.attention, tr("Points")),
            (self.tables, self.alarms, tr("Alarms")),
            (self.plots, self.dam, tr("Plan and section")),
            (self.plots, self.profiles, tr("Crest profiles")),
        ):
            tabs.addTab(view, title)
        self._connect()
        self.empty = EmptyState(
            tr("Nothing to show yet"),
            tr(
                "Import readings to forecast settlement, or pits and a roller log to assess a lift."
            ),
            button(
                tr("Go to the Data page"), lambda: session.went_to.emit("data", ""), primary=True
            ),
        )
        self._actions = panel(
            row(
                self.summary,
                self.train_button,
                self.acknowledge_button,
                self.limits_button,
                self.monthly_button,
            )
        )
        self.summary.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        self._upper = panel(column(self.tables, self.why))
        lower = row(self.plots, self.lifts)
        lower.setStretch(0, 2)
        lower.setStretch(1, 1)
        self._content = stacked(self._upper, panel(lower), 1, 1)
        self.setLayout(column(self.empty, self._actions, self._content, self.job_bar))
        for widget in (self.empty, self._actions, self._content):
            widget.hide()

    def refresh(self) -> None:
        self.session.load(_load, self._show)

    def _connect(self) -> None:
        self.attention.opened.connect(
            lambda number: self._reveal(self.attention, number, 0, "settlement")
        )
        self.alarms.opened.connect(
            lambda number: self._reveal(self.alarms, number, 1, "settlement")
        )
        self.lifts.opened.connect(lambda number: self._reveal(self.lifts, number, 0, "compaction"))
        self.dam.clicked.connect(self._pick)
        self.tables.currentChanged.connect(self._follow_selection)
        for view in (self.attention, self.alarms):
            view.view.selectionModel().selectionChanged.connect(self._follow_selection)

    def _show(self, loaded: _Loaded) -> None:
        self.loaded, state = loaded, loaded.state
        self.empty.setVisible(not state.points and not loaded.lifts)
        self._content.setVisible(self.empty.isHidden())
        self.lifts.setVisible(bool(loaded.lifts))
        for widget in (self._actions, self._upper, self.plots):
            widget.setVisible(bool(state.points))
        rows = [(lift.name, lift.rolled.date(), lift.verdict, lift.state) for lift in loaded.lifts]
        self.lifts.show_table(
            Table.of_rows([tr("Lift"), tr("Rolled"), tr("Verdict"), tr("Register")], rows)
        )
        if state.points:
            self._show_points(loaded)

    def _show_points(self, loaded: _Loaded) -> None:
        state = loaded.state
        untrained = all(point.watched.trained_until is None for point in state.points)
        said = (
            tr("No point has a model yet. Train them first.")
            if untrained
            else tables.counts_sentence(state)
        )
        self.summary.say(said, tables.overall_severity(state))
        self.train_button.setVisible(untrained)
        self.attention.show_table(tables.attention_table(loaded.points))
        self.alarms.show_table(tables.alarms_table(loaded.alarms))
        self.attention.view.selectRow(0)
        self.alarms.view.selectRow(0)
        self.dam.show_figure(partial(draw_dam, state))
        advice = tr(
            "Profiles need the chainage of two or more points: see the register on the Data page."
        )
        profiles = state.profiles()
        self.profiles.show_figure(
            partial(draw_profiles, profiles) if profiles else lambda canvas: canvas.message(advice)
        )

    def _selected_alarms(self) -> list[Alarm]:
        if not self.loaded:
            return []
        if self.tables.currentWidget() is self.alarms:
            chosen = [self.loaded.alarms[number] for number in self.alarms.selected_rows()]
            return [alarm for alarm in chosen if alarm.acknowledgement is None]
        return [
            alarm
            for number in self.attention.selected_rows()
            for alarm in self.loaded.points[number].open_alarms
        ]

    def _follow_selection(self) -> None:
        view = self.alarms if self.tables.currentWidget() is self.alarms else self.attention
        self.why.setText(
            "".join(view.table.columns[-1].text(number) for number in view.selected_rows()[:1])
        )
        self.acknowledge_button.setEnabled(
            bool(self._selected_alarms()) and not self.session.project.read_only
        )

    def _reveal(self, view: TableView, number: int, name_column: int, page: str) -> None:
        self.session.went_to.emit(page, view.table.columns[name_column].text(number))

    def _pick(self, plot: Plot, x: float, y: float) -> None:
        if plot.pick and self.loaded:
            self.tables.setCurrentWidget(self.attention)
            self.attention.view.selectRow(
                [point.name for point in self.loaded.points].index(plot.pick(x, y))
            )

    def _acknowledge(self) -> None:
        self._open(AcknowledgeDialog(self, self.session, self._selected_alarms()))

    def _limits(self, limits: dict[str, Limits]) -> None:
        self._open(LimitsDialog(self, self.session, limits))

    def _monthly(self) -> None:
        self._open(MonthlyDialog(self, self.session, self.job_bar))

    def _open(self, dialog: QDialog) -> None:
        self.dialog = dialog
        dialog.open()
