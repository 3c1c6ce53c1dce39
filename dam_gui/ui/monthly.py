"""The monthly review's one dialog: the new files, and where the PDF goes."""

from datetime import date
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QDialog, QFormLayout, QLineEdit, QWidget

from dam_gui.support.language import tr
from dam_gui.support.severity import Severity
from dam_gui.ui.report_choices import LanguageBox, ask_pdf
from dam_gui.ui.session import Session
from dam_gui.ui.widgets import JobBar, ask_file, button, column, dialog_buttons, label, row
from dam_gui.workflows.monthly import monthly_review


class MonthlyDialog(QDialog):
    def __init__(self, parent: QWidget, session: Session, job_bar: JobBar) -> None:
        super().__init__(parent)
        self.setWindowTitle(tr("Monthly safety review"))
        self._session, self._job_bar = session, job_bar
        self.files = {"environment": QLineEdit(), "readings": QLineEdit()}
        self.language = LanguageBox()
        form = QFormLayout()
        for kind, title in (("readings", tr("New readings")), ("environment", tr("New loads"))):
            field = self.files[kind]
            field.setPlaceholderText(tr("None: use what the project holds"))
            field.setEnabled(not session.project.read_only)
            form.addRow(
                title, row(field, button(tr("Choose…"), partial(self._choose, field, title)))
            )
        form.addRow(tr("Language of the report"), self.language)
        advice = tr(
            "Imports the files as such files were imported before, checks every point against its "
            "model and the limits, and writes the PDF."
        )
        self.setLayout(column(label(advice), form, dialog_buttons(self)))
        self.setMinimumWidth(620)

    def accept(self) -> None:
        if not (target := ask_pdf(self, f"{tr('Monthly safety review')} {date.today():%Y-%m}")):
            return
        session, language = self._session, self.language.currentData()
        files = [(kind, Path(field.text())) for kind, field in self.files.items() if field.text()]
        job = session.run(
            lambda project, progress: monthly_review(project, files, target, language, progress),
            lambda said: session.say("\n".join(said[-8:]), Severity.NEUTRAL),
        )
        self._job_bar.watch(job)
        super().accept()

    def _choose(self, field: QLineEdit, title: str) -> None:
        if path := ask_file(self, title, f"{tr('All files')} (*)"):
            field.setText(str(path))
