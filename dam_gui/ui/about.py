"""The version, and the licences of what the program stands on."""

from PySide6.QtGui import QFontDatabase
from PySide6.QtWidgets import QApplication, QDialog, QLabel, QPlainTextEdit, QWidget

from dam_gui import __version__
from dam_gui.support.language import tr
from dam_gui.support.licences import third_party_licences
from dam_gui.ui.layouts import STRETCH, column, row
from dam_gui.ui.session import Workers
from dam_gui.ui.widgets import button, label


class AboutDialog(QDialog):
    def __init__(self, parent: QWidget, workers: Workers) -> None:
        super().__init__(parent)
        self.setWindowTitle(tr("About Dam Workbench"))
        self.resize(720, 560)
        picture = QLabel()
        picture.setPixmap(QApplication.windowIcon().pixmap(64, 64))
        words = column(
            label(f"Dam Workbench {__version__}", 1.5, bold=True),
            label(tr("Settlement forecasts and compaction verdicts for the dam site office.")),
            label(tr("It works offline, and never opens a network connection.")),
        )
        heading = row(picture, words, grow=words)
        self.licences = QPlainTextEdit(readOnly=True)
        self.licences.setFont(QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont))
        title, close = label(tr("Third-party licences"), bold=True), button(tr("Close"), self.close)
        self.setLayout(column(heading, title, self.licences, row(STRETCH, close)))
        workers.launch(lambda _: third_party_licences(), self.licences.setPlainText)
