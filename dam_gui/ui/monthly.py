"""The monthly review's one dialog: the new files, and where the report goes."""

from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QLineEdit

from dam_gui.project.reports import Subject
from dam_gui.support.language import tr
from dam_gui.ui.form import Form
from dam_gui.ui.page import Page
from dam_gui.ui.reporting import language_box, start_report
from dam_gui.ui.widgets import JobBar, ask_file, button, enable
from dam_gui.workflows.monthly import monthly_review


class MonthlyForm(Form):
    def __init__(self, page: Page, job_bar: JobBar) -> None:
        advice = tr(
            "Imports the files as such files were imported before, checks every point against its "
            "model and the limits, and writes the latest month's report."
        )
        super().__init__(page, tr("Monthly monitoring report"), advice, tr("Write…"))
        self._page, self._job_bar = page, job_bar
        self.files = {"environment": QLineEdit(), "readings": QLineEdit()}
        for kind, title in (("readings", tr("New readings")), ("environment", tr("New loads"))):
            field = self.files[kind]
            field.setPlaceholderText(tr("None: use what the project holds"))
            choose = button(tr("Choose…"), partial(self._choose, field, title))
            enable(self.session.writable, self.fields.add(title, field, choose), choose)
        self.language = self.fields.add(tr("Language of the report"), language_box())
        self.setMinimumWidth(620)

    def save(self) -> None:
        files = [(kind, Path(field.text())) for kind, field in self.files.items() if field.text()]
        review = partial(monthly_review, files=files)
        if job := start_report(
            self._page, Subject("monthly"), self.language.key, review, changes=True
        ):
            self._job_bar.watch(job)
            self.accept()

    def _choose(self, field: QLineEdit, title: str) -> None:
        if path := ask_file(self, title, f"{tr('All files')} (*)"):
            field.setText(str(path))
