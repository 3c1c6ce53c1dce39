"""What the page's three tabs have in common."""

from collections.abc import Callable
from functools import partial
from typing import TypeVar

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QComboBox, QPushButton, QSplitter, QStackedWidget, QWidget

from dam_gui.presentation.labels import zone_label
from dam_gui.project import Project
from dam_gui.support.language import tr
from dam_gui.support.progress import Progress
from dam_gui.ui.data.wizard import Wizard, open_wizard
from dam_gui.ui.jobs import Job
from dam_gui.ui.page import Page
from dam_gui.ui.report_choices import ask_pdf, report_language
from dam_gui.ui.session import Session
from dam_gui.ui.widgets import EmptyState, JobBar, button, column
from dam_gui.workflows.compaction_model import ZoneView, view_zone
from dam_gui.workflows.compaction_report import report_compaction

T = TypeVar("T")


class Shared(QObject):
    """The chosen zone, and the one bar for long work."""

    state_changed = Signal()
    """Long work has begun or ended."""
    zone_chosen = Signal()

    def __init__(self, session: Session, page: QWidget) -> None:
        super().__init__(page)
        self.session, self.page = session, page
        self.zone: str | None = None
        self.job_bar = JobBar()
        self.wizard: Wizard | None = None

    @property
    def idle(self) -> bool:
        return self.job_bar.job is None

    @property
    def can_change(self) -> bool:
        return self.idle and not self.session.project.read_only

    def run(
        self,
        work: Callable[[Project, Progress], T],
        done: Callable[[T], object] | None = None,
        changes: bool = True,
    ) -> Job:
        job = self.session.run(work, done, changes=changes)
        self.job_bar.watch(job)
        job.ended.connect(self.state_changed)
        self.state_changed.emit()
        return job

    def import_kind(self, kind: str, lift: str | None = None) -> None:
        self.wizard = open_wizard(self.page, self.session, kind, lift=lift)

    def save_pdf(self, name: str, lift: str | None) -> None:
        if target := ask_pdf(self.page, name):
            language = report_language()
            self.run(
                lambda project, progress: report_compaction(
                    project, target, lift, language, progress
                ),
                lambda _: self.session.say(tr("Saved {file}.", file=target)),
                changes=False,
            )


class Tab(Page):
    """Says what to do while it has nothing, and builds its widgets when it first has something."""

    def __init__(self, shared: Shared, title: str, advice: str, *actions: QPushButton) -> None:
        super().__init__(shared.session)
        self.shared = shared
        self.empty = EmptyState(title, advice, *actions)
        self._content: QWidget | None = None
        self._stack = QStackedWidget()
        self._stack.addWidget(QWidget())
        self._stack.addWidget(self.empty)
        for action in actions:
            action.setEnabled(shared.can_change)
        layout = column(self._stack)
        layout.setContentsMargins(0, 6, 0, 0)
        self.setLayout(layout)

    def build(self) -> QWidget:
        raise NotImplementedError

    def enable(self) -> None:
        """Enables the buttons that may be used now."""
        raise NotImplementedError

    def show_content(self, there_is_some: bool) -> None:
        if there_is_some and self._content is None:
            self._content = self.build()
            self._stack.addWidget(self._content)
            self.shared.state_changed.connect(self.enable)
        self._stack.setCurrentWidget(
            self._content if there_is_some and self._content else self.empty
        )


class ZoneTab(Tab):
    """A tab about one zone's pits."""

    def __init__(self, shared: Shared) -> None:
        self.import_button = button(
            tr("Import test pits"), partial(shared.import_kind, "pits"), "tray-arrow-down", True
        )
        advice = tr(
            "Import a table with each pit's dry density and whatever else was measured: moisture, "
            "P5, passes, or the site's own columns."
        )
        super().__init__(shared, tr("No test pits yet"), advice, self.import_button)
        self.view: ZoneView
        self.zone_box = choice_box(tr("Zone"))
        self.zone_box.activated.connect(self._choose_zone)
        shared.zone_chosen.connect(self._outdate)

    def refresh(self) -> None:
        self.session.load(partial(view_zone, zone=self.shared.zone), self._loaded)

    def present(self) -> None:
        """Shows `view`."""
        raise NotImplementedError

    def _loaded(self, view: ZoneView | None) -> None:
        if view is not None:
            self.view = view
        self.show_content(view is not None)
        if view is not None:
            zones = {zone: zone_label(zone) for zone in view.zones}
            offer(self.zone_box, zones, view.zone)
            self.zone_box.setVisible(any(zones))
            self.present()
            self.enable()

    def _choose_zone(self) -> None:
        self.shared.zone = self.zone_box.currentData()
        self.shared.zone_chosen.emit()


def choice_box(name: str, choices: dict[str, str] | None = None) -> QComboBox:
    box = QComboBox()
    box.setAccessibleName(name)
    box.setToolTip(name)
    box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
    offer(box, choices or {})
    return box


def offer(box: QComboBox, choices: dict[str, str], chosen: str | None = None) -> None:
    """Fills a box with keys and their titles, keeping its choice unless another is given."""
    chosen = box.currentData() if chosen is None else chosen
    box.clear()
    for key, title in choices.items():
        box.addItem(title, key)
    box.setCurrentIndex(max(box.findData(chosen), 0))


def split(first: QWidget, second: QWidget, shares: tuple[int, int]) -> QSplitter:
    """Side by side, with a handle between them."""
    splitter = QSplitter()
    splitter.setChildrenCollapsible(False)
    splitter.addWidget(first)
    splitter.addWidget(second)
    splitter.setSizes([100 * share for share in shares])
    return splitter
