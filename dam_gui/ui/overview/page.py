"""The Overview page: what needs my attention today?"""

from dataclasses import dataclass
from functools import partial

from PySide6.QtWidgets import QLayout

from dam_gui.presentation import safety_tables as tables
from dam_gui.presentation.plots.plot import Plot
from dam_gui.presentation.plots.safety import draw_dam, draw_profiles, unplaced
from dam_gui.project import Project
from dam_gui.settlement.monitoring.alarms import Alarm
from dam_gui.settlement.monitoring.limits import Grade, Limits
from dam_gui.settlement.monitoring.state import DamState, PointState
from dam_gui.settlement.monitoring.status import Status
from dam_gui.support.language import tr
from dam_gui.ui.layouts import column, panel, row, split, tabbed
from dam_gui.ui.monthly import MonthlyForm
from dam_gui.ui.overview.forms import AcknowledgeForm, LimitsForm
from dam_gui.ui.page import Pane
from dam_gui.ui.plot_view import PlotView
from dam_gui.ui.point_list import PointList, in_groups
from dam_gui.ui.session import Session
from dam_gui.ui.table_view import TableView
from dam_gui.ui.widgets import Banner, JobBar, button, label
from dam_gui.workflows.checking import check_points, entered_limits
from dam_gui.workflows.exploring import groups_of
from dam_gui.workflows.lift_register import LiftStatus, latest_lifts

_LATEST_LIFTS = 20


@dataclass(frozen=True)
class _Overview:
    state: DamState
    points: list[PointState]
    alarms: list[Alarm]
    lifts: list[LiftStatus]
    groups: list[str]
    """The title of each point's."""


def _load(project: Project) -> _Overview | None:
    state = check_points(project)
    alarms = sorted(state.alarms, key=lambda a: (a.acknowledgement is not None, -a.episode.last))
    ranked, lifts = state.most_urgent_first(), latest_lifts(project, _LATEST_LIFTS)
    groups = groups_of(project)
    titles = {name: group.title for group in groups for name in group.points}
    calm, _ = in_groups(groups, [p for p in ranked if not _is_urgent(p)], lambda p: p.name)
    points = [*filter(_is_urgent, ranked), *calm]
    loaded = _Overview(state, points, alarms, lifts, [titles.get(p.name, "") for p in points])
    return loaded if points or lifts else None


def _is_urgent(point: PointState) -> bool:
    return point.status in (Status.ALARM, Status.WATCH)


class OverviewPage(Pane[_Overview]):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.advise(
            tr("Nothing to show yet"),
            tr(
                "Import readings to forecast settlement, or pits and a roller log to assess a lift."
            ),
            self.link(tr("Go to the Data page"), "data", primary=True),
        )

    def build(self) -> QLayout:
        session = self.session
        self.summary, self.job_bar = Banner(), JobBar()
        self.train_button = self.link(tr("Go to training"), "settlement")
        self.monthly_button = button(tr("Monthly report…"), self._monthly, "calendar-check", True)
        self.acknowledge_button = button(tr("Acknowledge…"), self._acknowledge, "check")
        self.limits_button = button(
            tr("Limits…"), lambda: session.load(entered_limits, self._limits), "ruler"
        )
        self.limits_button.setEnabled(session.writable)
        self.attention = PointList(session, tr("The most urgent first"))
        self.alarms = TableView(session, tr("The open ones first"))
        self.lifts, self.why = TableView(session, tr("Latest lifts")), label()
        self.dam, self.profiles = PlotView(tr("Plan and section")), PlotView(tr("Crest profiles"))
        self.tables = tabbed((tr("Points"), self.attention), (tr("Alarms"), self.alarms))
        self.unplaced = label()
        drawn = panel(column(self.dam, self.unplaced, grow=self.dam))
        self.plots = tabbed((self.dam.name, drawn), (self.profiles.name, self.profiles))
        self._connect()
        buttons = self.train_button, self.acknowledge_button, self.limits_button
        self._actions = panel(row(self.summary, *buttons, self.monthly_button, grow=self.summary))
        self._upper = panel(column(self.tables, self.why))
        both = split(self._upper, split(self.plots, self.lifts, 2, 1), 1, 1, stacked=True)
        return column(self._actions, both, self.job_bar)

    def refresh(self) -> None:
        self.session.load(_load, self.present)

    def _connect(self) -> None:
        self.attention.opened.connect(partial(self._reveal, "settlement", self.attention, 0))
        self.alarms.opened.connect(partial(self._reveal, "settlement", self.alarms, 1))
        self.lifts.opened.connect(partial(self._reveal, "compaction", self.lifts, 0))
        self.dam.clicked.connect(self._pick)
        self.tables.currentChanged.connect(self._follow_selection)
        for view in (self.attention, self.alarms):
            view.selection_changed.connect(self._follow_selection)

    def fill(self) -> None:
        loaded, state = self.view, self.view.state
        self.lifts.setVisible(bool(loaded.lifts))
        for widget in (self._actions, self._upper, self.plots):
            widget.setVisible(bool(state.points))
        rows = [(lift.name, lift.rolled.date(), lift.verdict, lift.state) for lift in loaded.lifts]
        self.lifts.show_rows([tr("Lift"), tr("Rolled"), tr("Verdict"), tr("Register")], rows)
        if state.points:
            self._show_points(loaded)

    def _show_points(self, loaded: _Overview) -> None:
        state = loaded.state
        untrained = all(point.watched.trained_until is None for point in state.points)
        self.summary.say(tables.counts_sentence(state), tables.overall_severity(state))
        self.unplaced.setText(tables.unplaced_sentence(names := unplaced(state)))
        self.unplaced.setVisible(bool(names))
        self.train_button.setVisible(untrained)
        pairs = zip(loaded.points, loaded.groups, strict=True)
        headings = [tr("Needs attention") if _is_urgent(p) else title for p, title in pairs]
        self.attention.show_points(tables.attention_table(loaded.points), headings, loaded.groups)
        self.alarms.show_table(tables.alarms_table(loaded.alarms))
        self.attention.select([point.name for point in loaded.points], "")
        self.alarms.view.selectRow(0)
        self.dam.show_figure(partial(draw_dam, state))
        advice = tr(
            "Profiles need the chainage of two or more points: see the register on the Data page."
        )
        if profiles := state.profiles():
            self.profiles.show_figure(partial(draw_profiles, profiles))
        else:
            self.profiles.show_message(advice)

    def _selected_alarms(self) -> list[Alarm]:
        if self.tables.currentWidget() is self.alarms:
            chosen = self.alarms.selected(self.view.alarms)
            return [alarm for alarm in chosen if alarm.acknowledgement is None]
        points = self.attention.selected(self.view.points)
        return [alarm for point in points for alarm in point.open_alarms]

    def _follow_selection(self) -> None:
        view = self.alarms if self.tables.currentWidget() is self.alarms else self.attention
        self.why.setText(
            "".join(view.table.columns[-1].text(number) for number in view.selected_rows()[:1])
        )
        self.acknowledge_button.setEnabled(bool(self._selected_alarms()) and self.session.writable)

    def _reveal(self, page: str, view: TableView, name_column: int, number: int) -> None:
        self.session.went_to.emit(page, view.table.columns[name_column].text(number))

    def _pick(self, plot: Plot, x: float, y: float) -> None:
        if plot.pick:
            self.tables.setCurrentWidget(self.attention)
            self.attention.select([point.name for point in self.view.points], plot.pick(x, y))

    def _acknowledge(self) -> None:
        AcknowledgeForm(self, self._selected_alarms()).open()

    def _limits(self, limits: dict[Grade, dict[str, Limits]]) -> None:
        LimitsForm(self, limits).open()

    def _monthly(self) -> None:
        MonthlyForm(self, self.job_bar).open()
