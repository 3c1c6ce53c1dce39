"""The rolling trial: how many passes, on how thick a lift?"""

from functools import partial

from PySide6.QtWidgets import QLayout, QLineEdit

from dam_gui.compaction.acceptance.specification import Specification
from dam_gui.compaction.acceptance.trial import Trial
from dam_gui.presentation.lift_tables import proposal_text, trial_table
from dam_gui.presentation.plots.pits import draw_trial
from dam_gui.support.errors import InputError
from dam_gui.support.language import tr
from dam_gui.support.messages import words
from dam_gui.support.severity import Severity
from dam_gui.ui.compaction.forms import SpecificationForm
from dam_gui.ui.compaction.tab import CompactionTab
from dam_gui.ui.form import parse_number
from dam_gui.ui.layouts import STRETCH, column, row, split
from dam_gui.ui.plot_view import PlotView
from dam_gui.ui.session import Session
from dam_gui.ui.table_view import TableView
from dam_gui.ui.widgets import Banner, JobBar, button, label
from dam_gui.workflows.specifying import lifts_with_pits, rolling_trial


class TrialTab(CompactionTab[list[str]]):
    def __init__(self, session: Session, job_bar: JobBar) -> None:
        super().__init__(session, job_bar)
        advice = tr(
            "Import the trial's pits, each with its lift, passes and thickness, or its place on a"
            " log."
        )
        self.advise_import(tr("No test pits yet"), advice, tr("Import test pits"), "pits")
        self._found: tuple[str, Specification, Trial] | None = None

    def refresh(self) -> None:
        self.session.load(lambda project: lifts_with_pits(project) or None, self.present)

    def build(self) -> QLayout:
        self.list, self.table = TableView(self.session, tr("Lifts")), TableView(self.session)
        self.banner, self.plot = Banner(), PlotView(tr("Rolling trial"))
        self.limit = QLineEdit(placeholderText=tr("The zone's"))
        self.limit.setAccessibleName(title := words("criterion.density"))
        self.run_button = button(tr("Propose limits"), self._run, "play", primary=True)
        self.use_button = button(tr("Specification…"), self._use, "ruler")
        self.banner.say(tr("Select the trial's lifts, and press Propose limits."), Severity.NEUTRAL)
        actions = row(
            label(title, wrap=False), self.limit, self.run_button, self.use_button, STRETCH
        )
        results = split(self.list, split(self.plot, self.table, 3, 2, stacked=True), 5, 19)
        return column(actions, self.banner, results, grow=results)

    def fill(self) -> None:
        self.list.show_rows([tr("Lift")], [(name,) for name in self.view])
        self.enable_actions()

    def enable_actions(self) -> None:
        self.run_button.setEnabled(self.idle)
        self.use_button.setEnabled(
            self.can_change and bool(self._found and self._found[2].proposal)
        )

    def _run(self) -> None:
        try:
            text = self.limit.text().strip()
            limit = parse_number(text, self.limit.accessibleName()) if text else None
        except InputError as error:
            self.banner.say(str(error))
            return
        work = partial(rolling_trial, names=self.list.selected(self.view), min_density=limit)
        self.job_bar.watch(
            self.session.run(lambda own, _: work(own), self._show, self.banner.say, False)
        )

    def _show(self, found: tuple[str, Specification, Trial]) -> None:
        self._found, trial = found, found[2]
        self.banner.say(proposal_text(trial), Severity.GOOD if trial.proposal else Severity.WATCH)
        self.table.show_table(trial_table(trial))
        self.plot.show_figure(partial(draw_trial, trial))

    def _use(self) -> None:
        if self._found and (proposal := self._found[2].proposal):
            SpecificationForm(self, *self._found[:2], proposal).open()
