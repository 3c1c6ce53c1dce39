"""The Settlement page: what will this point do, why, and how far can I trust that?"""

from functools import partial

from PySide6.QtCore import QDate
from PySide6.QtWidgets import QCheckBox, QComboBox, QSpinBox, QStackedWidget, QTabBar, QWidget

from dam_gui.presentation.labels import FORECASTER_LABELS
from dam_gui.presentation.plots.settlement import draw_readings
from dam_gui.presentation.settlement_text import warnings
from dam_gui.presentation.table import Status, Table
from dam_gui.project import Project
from dam_gui.settlement.forecast.study import Study
from dam_gui.settlement.models.hho_vmd_lstm_svr.settings import TrainingChoice
from dam_gui.settlement.models.registry import ENSEMBLE, FORECASTERS
from dam_gui.support.clock import YEAR, day_text
from dam_gui.support.language import mark, prose, tr
from dam_gui.support.progress import Progress, Step
from dam_gui.support.severity import Severity
from dam_gui.ui.page import Page
from dam_gui.ui.plot_view import PlotView
from dam_gui.ui.session import Session
from dam_gui.ui.settlement import tabs
from dam_gui.ui.settlement.advanced import AdvancedDialog
from dam_gui.ui.settlement.scenarios import ScenariosTab
from dam_gui.ui.settlement.training_view import TrainingView
from dam_gui.ui.table_view import TableView
from dam_gui.ui.widgets import (
    STRETCH,
    Banner,
    EmptyState,
    JobBar,
    button,
    column,
    date_box,
    date_of,
    label,
    panel,
    row,
)
from dam_gui.workflows.fitting import Fitted, Live, choose_training, fit_points, training_choice
from dam_gui.workflows.forecasting import Listed, list_points, study_point

TABS: dict[str, type[tabs.Tab]] = {
    mark("Forecast"): tabs.ForecastTab,
    mark("Causes"): tabs.CausesTab,
    mark("Scenarios"): ScenariosTab,
    mark("New readings"): tabs.CheckTab,
    mark("Models"): tabs.ModelsTab,
    mark("Modes"): tabs.ModesTab,
    mark("Factors"): tabs.FactorsTab,
}


class SettlementPage(Page):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.listed: list[Listed] = []
        self.current = ""
        self.shown: Study | None = None
        self.tabs: dict[int, tabs.Tab] = {}
        self.choice = TrainingChoice()
        self._watching = False
        self.empty = EmptyState(
            tr("No readings yet"),
            tr("Import the points' readings, and the reservoir level if there is one."),
            button(
                tr("Go to the Data page"), lambda: session.went_to.emit("data", ""), primary=True
            ),
        )
        self._content = panel(row(self._build_side(), self._build_results()))
        self.job_bar = JobBar()
        layout = column(self.empty, self._content, self.job_bar)
        layout.setStretch(1, 1)
        self.setLayout(layout)
        self.empty.hide()

    @property
    def tab(self) -> tabs.Tab:
        number = self.tab_bar.currentIndex()
        if number not in self.tabs:
            self.tabs[number] = list(TABS.values())[number](self.session)
            self._views.addWidget(self.tabs[number])
        return self.tabs[number]

    def refresh(self) -> None:
        self.session.load(list_points, self._list)
        self.session.load(training_choice, self._take_choice)

    def reveal(self, name: str) -> None:
        self.current = name
        self.tab_bar.setCurrentIndex(list(TABS.values()).index(tabs.CheckTab))
        self._select_current()

    def _build_side(self) -> QWidget:
        self.points = TableView(self.session, tr("Points"))
        self.points.chosen.connect(self._choose)
        self.train_all_button = button(
            tr("Train all points"), lambda: self._train(None), "play", True
        )
        self.train_button = button(tr("Train the selected"), self._train_selected)
        self.advanced_button = button(tr("Advanced…"), self._advanced, "tune")
        self.limited = QCheckBox(tr("Only up to"))
        self.limited.setToolTip(
            tr("Later readings are then checked against the model, not learned.")
        )
        self.until = date_box()
        self.until.setEnabled(False)
        self.limited.toggled.connect(self.until.setEnabled)
        self._controls = panel(
            column(
                row(self.limited, self.until),
                self.train_all_button,
                row(self.train_button, self.advanced_button),
            )
        )
        self._controls.setEnabled(not self.session.project.read_only)
        side = panel(column(self.points, self._controls))
        side.setFixedWidth(262)
        return side

    def _build_results(self) -> QWidget:
        self.tab_bar = QTabBar(expanding=False, drawBase=False)
        for title in TABS:
            self.tab_bar.addTab(tr(title))
        self.tab_bar.tabBarClicked.connect(self._stop_watching)
        self.tab_bar.currentChanged.connect(self._present)
        self.model = QComboBox()
        self.model.setAccessibleName(tr("Model"))
        for name in (ENSEMBLE, *FORECASTERS):
            self.model.addItem(tr(FORECASTER_LABELS[name]), name)
        self.years = QSpinBox(minimum=1, maximum=30, value=2)
        self.years.setKeyboardTracking(False)
        self.model.currentIndexChanged.connect(self._load_study)
        self.years.valueChanged.connect(self._load_study)
        self.watch_button = button(tr("Watch the training"), self._watch, "chart-bell-curve")
        self.watch_button.hide()
        self.notes, self.untrained, self.training = Banner(), PlotView(), TrainingView()
        self._views = QStackedWidget()
        self._views.addWidget(self.untrained)
        self._views.addWidget(self.training)
        self._choices = panel(
            row(self.tab_bar, STRETCH, self.model, label(tr("Years ahead"), wrap=False), self.years)
        )
        layout = column(self._choices, self.notes, self._views, row(STRETCH, self.watch_button))
        layout.setStretch(2, 1)
        return panel(layout)

    def _list(self, listed: list[Listed]) -> None:
        self.listed = listed
        self.empty.setVisible(not listed)
        self._content.setVisible(bool(listed))
        self.points.show_table(
            Table.of_rows([tr("Point"), tr("Trained to")], [(p.name, _state(p)) for p in listed])
        )
        if not self.limited.isChecked() and (
            ends := [p.readings.days[-1] for p in listed if len(p.readings)]
        ):
            self.until.setDate(QDate.fromString(day_text(max(ends) - YEAR), "yyyy-MM-dd"))
        self._select_current()

    def _select_current(self) -> None:
        if names := [point.name for point in self.listed]:
            self.points.view.selectRow(names.index(self.current) if self.current in names else 0)

    def _choose(self, number: int) -> None:
        if self.listed[number].name != self.current:
            self._stop_watching()
        self.current = self.listed[number].name
        self._load_study()

    def _load_study(self) -> None:
        if point := next((point for point in self.listed if point.name == self.current), None):
            study = partial(
                study_point,
                name=point.name,
                model=self.model.currentData(),
                years=self.years.value(),
            )
            self.session.load(
                lambda project: study(project) if point.origin else None, self._take, self._refused
            )

    def _take(self, shown: Study | None) -> None:
        self.shown = shown
        self._present()

    def _refused(self, why: str) -> None:
        self._take(None)
        self.notes.say(why)

    def _present(self) -> None:
        self._choices.setEnabled(self.shown is not None)
        self.watch_button.setVisible(self.job_bar.job is not None and not self._watching)
        if self._watching:
            self.notes.hide()
            self._views.setCurrentWidget(self.training)
        elif self.shown:
            self.notes.say(prose(warnings(self.shown)), Severity.WATCH)
            self.tab.show_study(self.shown)
            self._views.setCurrentWidget(self.tab)
        elif point := next((point for point in self.listed if point.name == self.current), None):
            self.notes.say(
                tr("{point} has no model yet. Train it first.", point=point.name), Severity.NEUTRAL
            )
            self.untrained.show_figure(
                partial(draw_readings, point.name, point.unit, point.readings)
            )
            self._views.setCurrentWidget(self.untrained)

    def _take_choice(self, choice: TrainingChoice) -> None:
        self.choice = choice

    def _advanced(self) -> None:
        dialog = self.advanced = AdvancedDialog(self, self.choice.settings, self.choice.seed)

        def take() -> None:
            self.choice = TrainingChoice(dialog.settings(), dialog.seed.value())
            self.session.edit(partial(choose_training, choice=self.choice))

        dialog.accepted.connect(take)
        dialog.open()

    def _train_selected(self) -> None:
        self._train(
            [self.listed[number].name for number in self.points.selected_rows()] or [self.current]
        )

    def _train(self, names: list[str] | None) -> None:
        until = date_of(self.until) if self.limited.isChecked() else None
        settings, seed = self.choice.settings, self.choice.seed

        def work(project: Project, progress: Progress) -> Fitted:
            return fit_points(project, names, until, settings, seed, progress)

        job = self.session.run(work, self._trained)
        job.stepped.connect(self._step)
        self.job_bar.watch(job, self._controls)
        job.ended.connect(self._stop_watching)
        self.training.begin()
        self._watch()

    def _step(self, step: Step) -> None:
        if isinstance(live := step.detail, Live) and live.event is None:
            self.session.changed.emit()
        elif isinstance(live, Live):
            unit = next((point.unit for point in self.listed if point.name == live.point), "")
            self.training.show_event(live.title, unit, live.event)

    def _trained(self, fitted: Fitted) -> None:
        said = [tr("Points trained: {count}.", count=len(fitted.scores)), *fitted.refused[:5]]
        self.session.say(prose(said), Severity.WATCH if fitted.refused else Severity.GOOD)

    def _watch(self) -> None:
        self._watching = True
        self._present()

    def _stop_watching(self) -> None:
        if self._watching or self.watch_button.isVisible():
            self._watching = False
            self._present()


def _state(point: Listed) -> Status:
    if point.origin is None:
        return Status(tr("Not trained"), Severity.NEUTRAL)
    if point.out_of_date:
        return Status(tr("Out of date"), Severity.WATCH)
    return Status(day_text(point.origin.trained_until), Severity.GOOD)
