"""What the page's three tabs have in common."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QPushButton, QWidget

from dam_gui.presentation.labels import zone_label
from dam_gui.project.reports import Subject
from dam_gui.support.language import tr
from dam_gui.ui.data.wizard import open_wizard
from dam_gui.ui.page import Pane
from dam_gui.ui.reporting import start_report
from dam_gui.ui.session import Session
from dam_gui.ui.widgets import ChoiceBox, JobBar, button, enable
from dam_gui.workflows.compaction_model import ZoneView, view_zone


class CompactionTab[T](Pane[T]):
    """Loads its own content. The three share one bar, so one long job runs at a time."""

    def __init__(self, session: Session, job_bar: JobBar) -> None:
        super().__init__(session)
        self.job_bar = job_bar
        job_bar.changed.connect(self.follow_state)

    @property
    def idle(self) -> bool:
        return self.job_bar.job is None

    @property
    def can_change(self) -> bool:
        return self.idle and self.session.writable

    def enable_actions(self) -> None:
        """Enables the buttons that may be used now."""
        raise NotImplementedError

    def follow_state(self) -> None:
        if self._content:
            self.enable_actions()

    def advise_import(self, title: str, advice: str, text: str, kind: str, *more: QWidget) -> None:
        begin = partial(open_wizard, self, self.session, kind)
        self.advise(title, advice, button(text, begin, "tray-arrow-down", primary=True), *more)
        enable(self.can_change, *self.empty.findChildren(QPushButton))

    def print_report(self, subject: Subject) -> None:
        if job := start_report(self, subject):
            self.job_bar.watch(job)


class ZoneTab(CompactionTab[ZoneView]):
    """A tab about one zone's pits."""

    zone_chosen = Signal(str)

    def __init__(self, session: Session, job_bar: JobBar) -> None:
        super().__init__(session, job_bar)
        advice = tr(
            "Import a table with each pit's dry density and whatever else was measured: moisture, "
            "P5, passes, or the site's own columns."
        )
        self.advise_import(tr("No test pits yet"), advice, tr("Import test pits"), "pits")
        self._zone: str | None = None
        self.zone_box = ChoiceBox(tr("Zone"))
        self.zone_box.activated.connect(lambda: self.zone_chosen.emit(self.zone_box.key))

    def refresh(self) -> None:
        self.session.load(partial(view_zone, zone=self._zone), self.present)

    def present(self, view: ZoneView | None) -> None:
        super().present(view)
        if view is not None:
            self.zone_box.offer({zone: zone_label(zone) for zone in view.zones}, view.zone)
            self.zone_box.setVisible(any(view.zones))
            self.enable_actions()

    def reveal(self, name: str) -> None:
        self._zone = name
        self._outdate()
