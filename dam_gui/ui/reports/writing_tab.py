"""Choosing a report and its period, writing on it, and saving or issuing it."""

from dataclasses import dataclass
from functools import partial
from pathlib import Path

from PySide6.QtCore import QTimer, QUrl
from PySide6.QtGui import QDesktopServices, QHideEvent
from PySide6.QtWidgets import QListWidget

from dam_gui.presentation.report_kinds import REPORTS
from dam_gui.project import Project
from dam_gui.project.reports import Paperwork, Subject
from dam_gui.support.language import tr
from dam_gui.ui.form import Form
from dam_gui.ui.layouts import STRETCH, column, panel, row
from dam_gui.ui.page import Page
from dam_gui.ui.reporting import start_report
from dam_gui.ui.reports.paperwork_panel import PaperworkPanel
from dam_gui.ui.session import Session
from dam_gui.ui.signer import sign_as, signer
from dam_gui.ui.widgets import ChoiceBox, JobBar, button, enable, label
from dam_gui.workflows import paperwork
from dam_gui.workflows.exploring import saved_views
from dam_gui.workflows.monthly import monthly_review
from dam_gui.workflows.publishing import write_report
from dam_gui.workflows.report_subjects import subjects_of

KINDS = [key for key, kind in REPORTS.items() if kind.meaning]
_TYPING_MILLISECONDS = 500


@dataclass(frozen=True)
class _Offer:
    kind: str
    subjects: dict[str, Subject]
    chosen: str
    paperwork: Paperwork
    views: list[str]


def _offer(project: Project, kind: str, wanted: str) -> _Offer:
    subjects = subjects_of(project, kind)
    chosen = wanted if wanted in subjects else next(iter(subjects), "")
    own = paperwork.paperwork_of(project, subjects.get(chosen, Subject(kind)))
    return _Offer(
        kind, subjects, chosen, own, list(saved_views(project)) * REPORTS[kind].monitoring
    )


class WritingTab(Page):
    def __init__(self, session: Session, job_bar: JobBar) -> None:
        super().__init__(session)
        self._job_bar, self._written = job_bar, Path()
        self._subject: Subject | None = None
        self.kinds = QListWidget()
        self.kinds.setWordWrap(True)
        self.kinds.setSpacing(5)
        self.kinds.addItems([tr(REPORTS[kind].title) for kind in KINDS])
        self.kinds.setAccessibleName(tr("Report"))
        self.kinds.setFixedWidth(230)
        self.kinds.setCurrentRow(0)
        self.kinds.currentRowChanged.connect(lambda _: self._choose(""))
        self.meaning, self.subjects = label(), ChoiceBox(tr("Period, point or lift"))
        self.subjects.setMinimumWidth(220)
        self.subjects.activated.connect(lambda _: self._choose(self.subjects.key))
        self.write_button = button(tr("Write…"), self.write, "file-document-outline", primary=True)
        self.issue_button = button(tr("Issue…"), self._issue, "stamper")
        self.open_button = button(tr("Open the last report"), self._open, "open-in-new")
        self.open_button.hide()
        self.paperwork = PaperworkPanel()
        self._typing = QTimer(self, singleShot=True, interval=_TYPING_MILLISECONDS)
        self._typing.timeout.connect(self._save)
        self.paperwork.edited.connect(self._typing.start)
        actions = row(
            self.subjects, self.write_button, self.issue_button, self.open_button, STRETCH
        )
        self._form = panel(column(self.meaning, actions, self.paperwork, grow=self.paperwork), 6)
        self.setLayout(row(self.kinds, self._form, grow=self._form))
        job_bar.changed.connect(self._enable)
        self._enable()

    def refresh(self) -> None:
        kind = KINDS[self.kinds.currentRow()]
        self.session.load(partial(_offer, kind=kind, wanted=self.subjects.key or ""), self._show)

    def hideEvent(self, event: QHideEvent) -> None:
        self._flush()

    def write(self, issuer: str | None = None) -> bool:
        """False where no file was chosen."""
        if (subject := self._subject) is None:
            return False
        self._flush()
        report = partial(monthly_review, files=()) if subject.kind == "monthly" else write_report
        work = partial(report, changes=vars(self.paperwork.read()), issuer=issuer)
        if job := start_report(self, subject, report=work, changes=issuer is not None):
            job.succeeded.connect(self._saved)
            self._job_bar.watch(job)
        return job is not None

    def _choose(self, wanted: str) -> None:
        """Nothing can be typed or written until the new report's own paperwork has come."""
        self._flush()
        self._subject = None
        self.subjects.offer({wanted: wanted})
        self._enable()
        self.refresh()

    def _show(self, offer: _Offer) -> None:
        kind, subject = REPORTS[offer.kind], offer.subjects.get(offer.chosen)
        self.meaning.setText(tr(kind.meaning))
        self.subjects.offer({name: name for name in offer.subjects}, offer.chosen)
        # What is being typed is newer than what was stored.
        same = subject is not None and subject == self._subject
        if not same:
            self._flush()
            self.paperwork.show_paperwork(kind, offer.paperwork)
        self.paperwork.offer_views(
            offer.views, (self.paperwork.read() if same else offer.paperwork).views
        )
        self._subject = subject
        self._enable()

    def _enable(self) -> None:
        ready = self._subject is not None
        enable(ready, self.subjects, self.paperwork)
        self.write_button.setEnabled(ready and not self._job_bar.job)
        self.issue_button.setEnabled(self.write_button.isEnabled() and self.session.writable)

    def _flush(self) -> None:
        if self._typing.isActive():
            self._typing.stop()
            self._save()

    def _save(self) -> None:
        if self._subject and self.session.writable:
            work = partial(paperwork.save, subject=self._subject, paperwork=self.paperwork.read())
            self.session.edit(work, quietly=True)

    def _issue(self) -> None:
        IssueForm(self).open()

    def _saved(self, written: tuple[Path, object]) -> None:
        self._written = written[0]
        self.open_button.show()

    def _open(self) -> None:
        QDesktopServices.openUrl(QUrl.fromLocalFile(self._written))


class IssueForm(Form):
    def __init__(self, tab: WritingTab) -> None:
        advice = tr(
            "An issued report is kept in the project as it is, and cannot be changed or removed."
        )
        super().__init__(tab, tr("Issue the report"), advice, tr("Issue…"))
        self._tab = tab
        self.number = self.fields.text(tr("Report number"), tab.paperwork.number.text())
        self.person = self.fields.text(tr("Name"), signer())

    def save(self) -> None:
        self._tab.paperwork.number.setText(self.number.text())
        if not (self.number.text().strip() and self.person.text().strip()):
            self.banner.say(tr("To be issued, a report needs its number and your name."))
        elif self._tab.write(sign_as(self.person.text())):
            self.accept()
