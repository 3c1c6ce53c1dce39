"""The Settlement page: what will this point do, why, and how far can I trust that?"""

import time
from functools import partial

from PySide6.QtCore import QSignalBlocker
from PySide6.QtWidgets import QCheckBox, QLayout, QSpinBox, QStackedWidget, QTabBar, QWidget

from dam_gui.presentation.exploring import Group
from dam_gui.presentation.labels import FORECASTER_LABELS
from dam_gui.presentation.plots.settlement import draw_readings, reading_axis
from dam_gui.presentation.settlement_text import warnings
from dam_gui.presentation.table import Status, Table
from dam_gui.project import Project
from dam_gui.settlement.forecast.study import Point, Study
from dam_gui.settlement.models.hho_vmd_lstm_svr.settings import TrainingChoice
from dam_gui.settlement.models.registry import ENSEMBLE, FORECASTERS
from dam_gui.support.clock import YEAR, day_text
from dam_gui.support.language import mark, prose, tr
from dam_gui.support.progress import Step
from dam_gui.support.severity import Severity
from dam_gui.ui.jobs import Job
from dam_gui.ui.layouts import STRETCH, column, panel, row
from dam_gui.ui.page import Pane
from dam_gui.ui.plot_view import PlotView
from dam_gui.ui.point_list import PointList, in_groups
from dam_gui.ui.session import Session
from dam_gui.ui.settlement import tabs
from dam_gui.ui.settlement.advanced import TrainingForm
from dam_gui.ui.settlement.scenarios import ScenariosTab
from dam_gui.ui.settlement.training_view import TrainingView
from dam_gui.ui.widgets import Banner, ChoiceBox, JobBar, button, date_box, date_of, label, show_day
from dam_gui.workflows.comparing import with_models, with_models_of
from dam_gui.workflows.exploring import groups_of
from dam_gui.workflows.fitting import Fitted, Live, fit_points, training_choice
from dam_gui.workflows.forecasting import Listed, list_points, load_points, study_of

_LISTING_SECONDS = 2
TABS: dict[str, type[tabs.StudyTab]] = {
    mark("Forecast"): tabs.ForecastTab,
    mark("Causes"): tabs.CausesTab,
    mark("Scenarios"): ScenariosTab,
    mark("New readings"): tabs.CheckTab,
    mark("Models"): tabs.ModelsTab,
    mark("Modes"): tabs.ModesTab,
    mark("Factors"): tabs.FactorsTab,
}


class SettlementPage(Pane[list[Listed]]):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.view = []
        self.current = ""
        self.shown: Study | None = None
        self.tabs = [kind(session) for kind in TABS.values()]
        for tab in self.tabs:
            tab.asked.connect(self._train_further)
        self._watching = self._will_watch = False
        self._further: Point | None = None
        """With models that were asked for, in case the project could not keep them."""
        self._wanted, self._listed_at = "", 0.0
        self.advise(
            tr("No readings yet"),
            tr("Import the points' readings, and the reservoir level if there is one."),
            self.link(tr("Go to the Data page"), "data", primary=True),
        )
        self.job_bar = JobBar()
        self._side, self._results = self._build_side(), self._build_results()

    def build(self) -> QLayout:
        both = row(self._side, self._results)
        return column(both, self.job_bar, grow=both)

    @property
    def tab(self) -> tabs.StudyTab:
        return self.tabs[self.tab_bar.currentIndex()]

    def refresh(self) -> None:
        self.session.load(lambda project: (list_points(project), groups_of(project)), self._list)

    def _list(self, loaded: tuple[list[Listed], list[Group]]) -> None:
        listed, self._headings = in_groups(loaded[1], loaded[0], lambda point: point.name)
        self.present(listed or None)

    def reveal(self, name: str) -> None:
        self.current = name
        self.tab_bar.setCurrentIndex(list(TABS.values()).index(tabs.CheckTab))
        self._select_current()

    def _build_side(self) -> QWidget:
        self.points = PointList(self.session, tr("Points"))
        self.points.chosen.connect(self._choose)
        self.train_all_button = button(
            tr("Train all points"), lambda: self._train(None), "play", True
        )
        self.train_button = button(tr("Train the selected"), self._train_selected)
        self.advanced_button = button(
            tr("Advanced…"), lambda: self.session.load(training_choice, self._advanced), "tune"
        )
        self.limited = QCheckBox(tr("Only up to"))
        self.limited.setToolTip(
            tr("Later readings are then checked against the model, not learned.")
        )
        self.until = date_box()
        self.until.setEnabled(False)
        self.limited.toggled.connect(self.until.setEnabled)
        self.begun, self.since = QCheckBox(tr("Only from")), date_box()
        self.since.setEnabled(False)
        self.begun.toggled.connect(self.since.setEnabled)
        dates = row(self.begun, self.since), row(self.limited, self.until)
        more = row(self.train_button, self.advanced_button)
        self._controls = panel(column(*dates, self.train_all_button, more))
        self._controls.setEnabled(self.session.writable)
        side = panel(column(self.points, self._controls))
        side.setFixedWidth(262)
        return side

    def _build_results(self) -> QWidget:
        self.tab_bar = QTabBar(expanding=False, drawBase=False)
        for title in TABS:
            self.tab_bar.addTab(tr(title))
        self.tab_bar.tabBarClicked.connect(self._stop_watching)
        self.tab_bar.currentChanged.connect(self._present)
        models = {name: tr(FORECASTER_LABELS[name]) for name in (ENSEMBLE, *FORECASTERS)}
        self.model = ChoiceBox(tr("Model"), models)
        self.years = QSpinBox(minimum=1, maximum=30, value=2)
        self.years.setKeyboardTracking(False)
        self.model.currentIndexChanged.connect(self._choose_model)
        self.years.valueChanged.connect(self._load_study)
        self.watch_button = button(tr("Watch the training"), self._watch, "chart-bell-curve")
        self.watch_button.hide()
        self.notes, self.untrained, self.training = Banner(), PlotView(), TrainingView()
        self._views = QStackedWidget()
        for view in (self.untrained, self.training, *self.tabs):
            self._views.addWidget(view)
        self._choices = panel(
            row(self.tab_bar, STRETCH, self.model, label(tr("Years ahead"), wrap=False), self.years)
        )
        watching = row(STRETCH, self.watch_button)
        return panel(column(self._choices, self.notes, self._views, watching, grow=self._views))

    def fill(self) -> None:
        listed = self.view
        table = Table.of_rows(
            [tr("Point"), tr("Trained to")], [(p.name, _state(p)) for p in listed]
        )
        self.points.show_points(table, self._headings)
        self.points.stretch_names()
        ends = [point.readings.days[-1] for point in listed if len(point.readings)]
        if ends and not self.limited.isChecked():
            show_day(self.until, max(ends) - YEAR)
        if ends and not self.begun.isChecked():
            show_day(self.since, min(p.readings.days[0] for p in listed if len(p.readings)))
        self._select_current()

    def _select_current(self) -> None:
        self.points.select([point.name for point in self.view], self.current)

    def _current_point(self) -> Listed | None:
        return next((point for point in self.view if point.name == self.current), None)

    def _choose(self, number: int) -> None:
        if self.view[number].name != self.current:
            self._stop_watching()
        self.current = self.view[number].name
        self._load_study()

    def _load_study(self) -> None:
        if not (point := self._current_point()):
            return
        model, years, further = self.model.key, self.years.value(), self._further

        def work(project: Project) -> Study | None:
            if not point.origin:
                return None
            found = with_models_of(further, next(load_points(project, [point.name])))
            return study_of(found, ENSEMBLE if found.fit.lacks([model]) else model, years)

        self.session.load(work, self._take, self._refused)

    def _take(self, shown: Study | None) -> None:
        self.shown = shown
        if shown and shown.model != (model := self.model.key):
            # Until it is trained, the list must name the model that is drawn.
            with QSignalBlocker(self.model):
                self.model.choose(shown.model)
            if model == self._wanted:
                self._train_further([model])
        self._wanted = ""
        self._present()

    def _choose_model(self) -> None:
        self._wanted = self.model.key
        self._load_study()

    def _train_further(self, models: list[str]) -> None:
        if self.job_bar.job is not None:
            self.session.say(tr("Wait until the training has ended."), Severity.WATCH)
        elif self.shown:
            point = self.shown.point
            self._follow(
                self.session.run(
                    lambda project, progress: with_models(project, [point], models, progress),
                    partial(self._show_further, models),
                )
            )

    def _show_further(self, models: list[str], found: list[Point]) -> None:
        (self._further,) = found
        if len(models) == 1 and not isinstance(self.tab, tabs.FactorsTab):
            self.model.choose(models[0])

    def _refused(self, why: str) -> None:
        self._take(None)
        self.notes.say(why)

    def _present(self) -> None:
        self._choices.setEnabled(self.shown is not None)
        self.watch_button.setVisible(
            self.job_bar.job is not None and bool(self.training.latest) and not self._watching
        )
        if self._watching:
            self.notes.hide()
            self._views.setCurrentWidget(self.training)
        elif self.shown:
            self.notes.say(prose(warnings(self.shown)), Severity.WATCH)
            self.tab.present(self.shown)
            self.tab.plot.name = self.shown.point.name
            self._views.setCurrentWidget(self.tab)
        elif point := self._current_point():
            self.notes.say(
                tr("{point} has no model yet. Train it first.", point=point.name), Severity.NEUTRAL
            )
            self.untrained.show_figure(
                partial(
                    draw_readings,
                    point.name,
                    reading_axis(point.unit, point.quantity),
                    point.readings,
                )
            )
            self._views.setCurrentWidget(self.untrained)

    def _advanced(self, choice: TrainingChoice) -> None:
        TrainingForm(self, choice).open()

    def _train_selected(self) -> None:
        self._train([point.name for point in self.points.selected(self.view)] or [self.current])

    def _train(self, names: list[str] | None) -> None:
        until = date_of(self.until) if self.limited.isChecked() else None
        since = date_of(self.since) if self.begun.isChecked() else None
        work = partial(fit_points, names=names, until=until, since=since, first=self.current)
        self._further = None
        self._follow(
            self.session.run(
                lambda project, progress: work(project, progress=progress), self._trained
            )
        )

    def _follow(self, job: Job) -> None:
        """The live plots come up with their first event, if there is any before the forecast."""
        job.stepped.connect(self._step)
        self.job_bar.watch(job, self._controls)
        job.ended.connect(self._stop_watching)
        job.ended.connect(lambda: self._controls.setEnabled(self.session.writable))
        self.training.begin()
        self._will_watch = True

    def _step(self, step: Step) -> None:
        if isinstance(live := step.detail, Live) and live.event is None:
            if live.point == self.current:
                self._stop_watching()
            # Each listing reads every point, and a large dam stores several a second.
            if live.point == self.current or time.monotonic() > self._listed_at + _LISTING_SECONDS:
                self._listed_at = time.monotonic()
                self.session.changed.emit()
        elif isinstance(live, Live):
            unit = next((point.unit for point in self.view if point.name == live.point), "")
            begun = bool(self.training.latest)
            self.training.show_event(live.title, unit, live.event)
            if self.training.latest and not begun:
                self._watching = self._watching or self._will_watch
                self._present()

    def _trained(self, fitted: Fitted) -> None:
        said = [tr("Points trained: {count}.", count=len(fitted.scores)), *fitted.refused[:5]]
        self.session.say(prose(said), Severity.WATCH if fitted.refused else Severity.GOOD)

    def _watch(self) -> None:
        self._watching = True
        self._present()

    def _stop_watching(self) -> None:
        self._will_watch = False
        if self._watching or self.watch_button.isVisible():
            self._watching = False
            self._present()


def _state(point: Listed) -> Status:
    if point.origin is None:
        return Status(tr("Not trained"), Severity.NEUTRAL)
    if point.out_of_date:
        return Status(tr("Out of date"), Severity.WATCH)
    return Status(day_text(point.origin.trained_until), Severity.GOOD)
