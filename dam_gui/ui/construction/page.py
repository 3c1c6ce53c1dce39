"""The Construction page: may the slab be cast, and what will the dam come to?"""

from dataclasses import astuple, replace
from functools import partial

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QCheckBox, QLayout

from dam_gui.presentation.construction_text import section_label
from dam_gui.project import Project
from dam_gui.project.reports import Subject
from dam_gui.settlement.construction.question import Question
from dam_gui.settlement.construction.summary import Construction
from dam_gui.support.clock import Period
from dam_gui.support.language import tr
from dam_gui.ui.construction import tabs
from dam_gui.ui.construction.forms import CriteriaForm, StagesForm
from dam_gui.ui.dam_form import DamForm
from dam_gui.ui.layouts import STRETCH, column, panel, row, tabbed
from dam_gui.ui.page import Pane
from dam_gui.ui.reporting import start_report
from dam_gui.ui.session import Session
from dam_gui.ui.widgets import Banner, ChoiceBox, JobBar, button, date_box, day_of, enable, show_day
from dam_gui.workflows.construction import construction_of
from dam_gui.workflows.forecasting import scenarios_of


class ConstructionPage(Pane[Construction]):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.advise(
            tr("No settlement readings yet"),
            tr("Import the cells' readings, with the fill elevation and the reservoir level."),
            self.link(tr("Go to the Data page"), "data", primary=True),
        )
        self.section, self.plan = ChoiceBox(tr("Section")), ChoiceBox(tr("Scenario"))
        self.earlier, self.date = QCheckBox(tr("As it stood on")), date_box()
        self.refusal, self.job_bar = Banner(), JobBar()
        self.slab, self.long_term = tabs.SlabTab(session), tabs.LongTermTab(session)
        self.contours = tabs.ContoursTab(session)
        self.panes: dict[str, Pane[Construction]] = {
            tr("Slab casting"): self.slab,
            tr("Final settlement and camber"): self.long_term,
            tr("Stages"): tabs.StagesTab(session),
            tr("Response to load"): tabs.ResponseTab(session),
            tr("Contours"): self.contours,
        }

    @property
    def asked(self) -> Question:
        day = day_of(self.date) if self.earlier.isChecked() else None
        return Question(day, self.section.key or "", self.plan.key or "", self.long_term.period)

    def build(self) -> QLayout:
        self.criteria_button = button(tr("Criteria…"), lambda: CriteriaForm(self, self.view).open())
        self.stages_button = button(tr("Stages…"), lambda: StagesForm(self, self.view).open())
        self.dam_button = button(
            tr("Axis and outline…"), lambda: DamForm(self, self.view.dam).open()
        )
        editing = self.criteria_button, self.stages_button, self.dam_button
        enable(self.session.writable, *editing)
        self.report_button = button(tr("Write the report…"), self._report, "file-pdf-box", True)
        self.date.setEnabled(False)
        self.date.setKeyboardTracking(False)
        self.earlier.toggled.connect(self.date.setEnabled)
        signals = self.section.currentIndexChanged, self.plan.currentIndexChanged
        for signal in (
            *signals,
            self.earlier.toggled,
            self.date.dateChanged,
            self.long_term.chosen,
        ):
            signal.connect(self.refresh)
        self.tabs = tabbed(*self.panes.items())
        self.tabs.currentChanged.connect(self._show_tab)
        choices = self.section, self.plan, self.earlier, self.date
        self._actions = panel(row(*choices, STRETCH, *editing, self.report_button))
        return column(self._actions, self.refusal, self.tabs, self.job_bar, grow=self.tabs)

    def refresh(self) -> None:
        self.session.load(partial(_load, asked=self.asked), self._take, self._refused)

    def fill(self) -> None:
        with QSignalBlocker(self.section), QSignalBlocker(self.date):
            self.section.offer({name: section_label(name) for name in ("", *self.view.sections)})
            show_day(self.date, self.view.day)
        self._show_tab()

    def _take(self, found: tuple[list[str], Construction | None]) -> None:
        plans, state = found
        with QSignalBlocker(self.plan):
            self.plan.offer({"": tr("No plan")} | {name: name for name in plans})
        if state is None and self.earlier.isChecked():
            self._refused(tr("No settlement had been read by that date."))
            return
        self.refusal.hide()
        self.present(state)
        if state:
            self.tabs.setEnabled(True)

    def _refused(self, why: str) -> None:
        if hasattr(self, "tabs"):
            self.refusal.say(why)
            self.tabs.setEnabled(False)
        else:
            self.session.say(why)

    def _show_tab(self) -> None:
        list(self.panes.values())[self.tabs.currentIndex()].present(self.view)

    def _report(self) -> None:
        day, section, plan, constant_load = astuple(self.asked)
        subject = Subject("construction", section=section, plan=plan, constant_load=constant_load)
        if day is not None:
            subject = replace(subject, period=Period(day, day), latest=False)
        if job := start_report(self, subject):
            self.job_bar.watch(job, self._actions)


def _load(project: Project, asked: Question) -> tuple[list[str], Construction | None]:
    plans = [scenario.name for scenario in scenarios_of(project)]
    return plans, construction_of(
        project, asked if asked.plan in plans else replace(asked, plan="")
    )
