"""The self-test, run from the Help menu."""

import tempfile
from pathlib import Path
from typing import TYPE_CHECKING, cast

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QDialog, QWidget

from dam_gui.support.language import tr
from dam_gui.support.progress import Progress, Step
from dam_gui.support.severity import Severity
from dam_gui.ui.layouts import STRETCH, column, row
from dam_gui.ui.session import Workers
from dam_gui.ui.widgets import Banner, JobBar, button, label

if TYPE_CHECKING:
    from dam_gui.workflows.self_test import CheckResult


class SelfTestDialog(QDialog):
    def __init__(self, parent: QWidget, workers: Workers) -> None:
        super().__init__(parent)
        self.setWindowTitle(tr("Self-test"))
        self.resize(680, 440)
        self.folder = Path(tempfile.mkdtemp(prefix="dam-self-test-"))
        self.verdict, self._job_bar, self._findings = Banner(), JobBar(), column()
        purpose = tr(
            "This checks the PC by doing both jobs on synthetic data, from files to reports. "
            "It takes a minute or two, and touches none of your projects."
        )
        files = button(tr("Show the files"), self._show_files)
        buttons = row(files, STRETCH, button(tr("Close"), self.close))
        parts = (label(purpose), self._findings, STRETCH, self.verdict, self._job_bar, buttons)
        self.setLayout(column(*parts))
        job = workers.launch(self._run, self._conclude, self.verdict.say)
        job.stepped.connect(self._note)
        self._job_bar.watch(job, files)
        self.finished.connect(self._job_bar.cancel)

    def _run(self, progress: Progress) -> list[CheckResult]:
        from dam_gui.workflows.self_test import self_test

        return self_test(self.folder, progress)

    def _note(self, step: Step) -> None:
        if outcome := cast("CheckResult | None", step.detail):
            line = Banner()
            self._findings.addWidget(line)
            line.say(
                f"{outcome.check} – {outcome.finding}",
                Severity.GOOD if outcome.passed else Severity.BAD,
            )

    def _conclude(self, outcomes: list[CheckResult]) -> None:
        if outcomes[-1].passed:
            self.verdict.say(tr("The self-test passed."), Severity.GOOD)
        else:
            self.verdict.say(tr("The self-test failed."))

    def _show_files(self) -> None:
        QDesktopServices.openUrl(QUrl.fromLocalFile(self.folder))
