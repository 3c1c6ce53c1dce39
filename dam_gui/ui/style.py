"""The application's name and look. Colours come from the system's light or dark palette."""

import gc
import sys
from importlib.resources import files

from PySide6.QtCore import QTimer
from PySide6.QtGui import QFontDatabase, QFontInfo, QIcon, QPalette
from PySide6.QtWidgets import QApplication

from dam_gui.presentation.plots.fonts import chinese_family


def prepare(application: QApplication) -> None:
    application.setOrganizationName("Dam Workbench")
    application.setApplicationName("Dam Workbench")
    # With no style sheet, under which every widget would be slower to make and to move.
    application.setStyle("Fusion")
    # Windows' own palette all but hides the chosen row of a table that has lost the focus.
    chosen = QPalette()
    chosen.setColor(QPalette.ColorRole.Highlight, "#1f6fb5")
    chosen.setColor(QPalette.ColorRole.HighlightedText, "white")
    application.setPalette(chosen)
    application.setDesktopFileName("dam-workbench")
    application.setWindowIcon(QIcon(str(files("dam_gui.resources") / "icon.svg")))
    # Painting calls into Python many times, and each call waits this long behind a busy job.
    sys.setswitchinterval(0.0005)
    _collect_garbage_here(application)


def set_font(language: str) -> None:
    """Names a font for Chinese, or Qt may pick a Japanese one, or several."""
    font = QFontDatabase.systemFont(QFontDatabase.SystemFont.GeneralFont)
    families = [QFontInfo(font).family(), chinese_family()]
    # Widgets take their height from the first family, and clip a taller second one.
    font.setFamilies(list(filter(None, families[::-1] if language == "zh" else families)))
    QApplication.setFont(font)


def _collect_garbage_here(application: QApplication) -> None:
    """Python collects on whichever thread allocates, and a widget freed off the GUI thread
    crashes Qt. So only a timer on this thread collects."""

    def collect() -> None:
        counts = zip(gc.get_count(), gc.get_threshold(), strict=True)
        due = [count > limit for count, limit in counts]
        if due[0]:
            gc.collect(2 if due[2] and due[1] else int(due[1]))

    gc.disable()
    timer = QTimer(application, interval=1000)
    timer.timeout.connect(collect)
    timer.start()
