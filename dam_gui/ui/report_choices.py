"""What is asked for any report: its language and its file."""

from pathlib import Path

from PySide6.QtCore import QSettings
from PySide6.QtWidgets import QComboBox, QWidget

from dam_gui.support.language import LANGUAGES, current_language, tr
from dam_gui.ui.widgets import ask_target


def report_language() -> str:
    chosen = str(QSettings().value("report_language", ""))
    return chosen if chosen in LANGUAGES else current_language()


def ask_pdf(parent: QWidget, name: str) -> Path | None:
    return ask_target(parent, tr("Save the report"), f"{name}.pdf", "PDF (*.pdf)")


class LanguageBox(QComboBox):
    """The reports' language, which is remembered apart from the window's."""

    def __init__(self) -> None:
        super().__init__()
        for code, name in LANGUAGES.items():
            self.addItem(name, code)
        self.setCurrentIndex(self.findData(report_language()))
        self.currentIndexChanged.connect(
            lambda _: QSettings().setValue("report_language", self.currentData())
        )
