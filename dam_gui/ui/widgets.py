"""Small widgets that every page uses. Whatever text they are given stays plain text."""

import functools
import time
from collections.abc import Callable, Mapping
from datetime import datetime
from pathlib import Path
from typing import Any

import qtawesome
from PySide6.QtCore import QDate, QSettings, Qt, Signal
from PySide6.QtGui import QAction, QIcon
from PySide6.QtWidgets import (
    QComboBox,
    QDateEdit,
    QFileDialog,
    QFrame,
    QLabel,
    QMenu,
    QMessageBox,
    QProgressBar,
    QPushButton,
    QToolButton,
    QWidget,
)

from dam_gui.support.language import tr
from dam_gui.support.progress import Step
from dam_gui.support.severity import Severity
from dam_gui.ui.jobs import Job
from dam_gui.ui.layouts import row

_EPOCH = QDate(1970, 1, 1)

_PRIMARY = """
QPushButton {
    background: #1f6fb5; color: white; border: 1px solid #1a5f9c; border-radius: 3px;
    padding: 3px 12px;
}
QPushButton:hover, QPushButton:focus { background: #174f82; }
QPushButton:disabled { background: #8fa3b5; border-color: #8fa3b5; }
"""


def icon(name: str, colour: str | None = None) -> QIcon:
    """One of the Material Design icons, such as "folder-open"."""
    made: QIcon = _icon_font().icon(f"mdi6.{name}", **({"color": colour} if colour else {}))
    return made


@functools.cache
def _icon_font() -> qtawesome.IconicFont:
    """`qtawesome.icon` loads twelve fonts, and on Windows installs them in the user's account."""
    folder, _ = qtawesome.get_fonts_info()
    (font,), (names,) = (
        Path(folder).glob(f"materialdesignicons6*{end}") for end in (".ttf", ".json")
    )
    return qtawesome.IconicFont(("mdi6", font.name, names.name, folder))


def label(text: str = "", scale: float = 1, bold: bool = False, wrap: bool = True) -> QLabel:
    made = QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    font = made.font()
    font.setPointSizeF(font.pointSizeF() * scale)
    font.setBold(bold)
    made.setFont(font)
    return made


def button(
    text: str, act: Callable[[], object], icon_name: str = "", primary: bool = False
) -> QPushButton:
    made = QPushButton(text, autoDefault=False)
    if primary:
        made.setStyleSheet(_PRIMARY)
    if icon_name:
        made.setIcon(icon(icon_name, "white" if primary else None))
    made.clicked.connect(lambda: act())
    return made


def menu_button(text: str, icon_name: str) -> QPushButton:
    """Add its actions to its `menu()`."""
    made = QPushButton(icon(icon_name), text)
    made.setMenu(QMenu(made))
    return made


def tool(name: str, act: Callable[[], object], icon_name: str) -> QToolButton:
    """A small button that shows only its icon."""
    made = QToolButton(autoRaise=True)
    made.setIcon(icon(icon_name))
    made.setToolTip(name)
    made.setAccessibleName(name)
    made.clicked.connect(lambda: act())
    return made


def date_box() -> QDateEdit:
    """Shows today at first."""
    made = QDateEdit(QDate.currentDate())
    made.setCalendarPopup(True)
    made.setDisplayFormat("yyyy-MM-dd")
    return made


def date_of(box: QDateEdit) -> datetime:
    return datetime(box.date().year(), box.date().month(), box.date().day())


def day_of(box: QDateEdit) -> float:
    return float(_EPOCH.daysTo(box.date()))


def show_day(box: QDateEdit, day: float) -> None:
    box.setDate(_EPOCH.addDays(int(day // 1)))


def enable(enabled: bool, *widgets: QWidget | QAction) -> None:
    for widget in widgets:
        widget.setEnabled(enabled)


def ask_file(parent: QWidget, title: str, filters: str) -> Path | None:
    """A file to open; the dialog starts where the last one ended."""
    name, _ = QFileDialog.getOpenFileName(parent, title, str(_last_folder()), filters)
    return _remembered(Path(name)) if name else None


def ask_target(parent: QWidget, title: str, name: str, filters: str) -> Path | None:
    """A file to write. `filters` is Qt's "Name (*.ext);;..."; a missing ending is added."""
    suggestion = _last_folder() / "".join("_" if c in '\\/:*?"<>|' else c for c in name)
    chosen, kind = QFileDialog.getSaveFileName(parent, title, str(suggestion), filters)
    if not chosen:
        return None
    if f"*{Path(chosen).suffix.lower()})" not in filters:
        chosen += (kind or filters).split("*")[1].split(")")[0]
        # The dialog asked only about the name without its ending.
        question = tr("{file} exists already. Replace it?", file=chosen)
        if Path(chosen).exists() and not confirm(parent, question):
            return None
    return _remembered(Path(chosen))


def warn(parent: QWidget, text: str) -> None:
    _message(parent, text, QMessageBox.StandardButton.Ok).open()


def confirm(parent: QWidget, question: str) -> bool:
    answers = QMessageBox.StandardButton
    return _message(parent, question, answers.Yes | answers.No).exec() == answers.Yes


def _message(parent: QWidget, text: str, buttons: QMessageBox.StandardButton) -> QMessageBox:
    box = QMessageBox(QMessageBox.Icon.Warning, "Dam Workbench", text, buttons, parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    return box


def _last_folder() -> Path:
    return Path(str(QSettings().value("folder", str(Path.home()))))


def _remembered(path: Path) -> Path:
    QSettings().setValue("folder", str(path.parent))
    return path


class ChoiceBox(QComboBox):
    """A choice among keys, each shown by its title."""

    def __init__(self, name: str, choices: Mapping[Any, str] | None = None, chosen: object = None):
        super().__init__(sizeAdjustPolicy=QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.setAccessibleName(name)
        self.setToolTip(name)
        self.setMaximumWidth(380)  # or a long name would widen the window
        self.offer(choices or {}, chosen)

    @property
    def key(self) -> Any:
        return self.currentData()

    def offer(self, choices: Mapping[Any, str], chosen: object = None) -> None:
        """Keeps its choice unless another is given."""
        chosen = self.key if chosen is None else chosen
        self.clear()
        for key, title in choices.items():
            self.addItem(title, key)
        self.choose(chosen)

    def choose(self, key: object) -> None:
        """Or the first, if there is no such key."""
        self.setCurrentIndex(max(self.findData(key), 0))


def translated(titles: Mapping[Any, str]) -> dict[Any, str]:
    return {key: tr(title) for key, title in titles.items()}


class Banner(QFrame):
    """A message in place, hidden while there is none."""

    def __init__(self, closable: bool = False) -> None:
        super().__init__()
        self._label = label()
        self._label.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        close = tool(tr("Close"), self.hide, "close")
        layout = row(self._label, close)
        layout.setContentsMargins(10, 6, 6, 6)
        self.setLayout(layout)
        close.setVisible(closable)
        self.hide()

    def say(self, text: str, severity: Severity = Severity.BAD) -> None:
        colour = severity.colour
        self.setStyleSheet(
            f"Banner {{ background: #28{colour[1:]}; border-left: 4px solid {colour}; }}"
        )
        self._label.setText(f"{severity.sign}  {text}" if text else "")
        self.setVisible(bool(text))

    def text(self) -> str:
        return self._label.text()


class JobBar(QWidget):
    """Progress, time left and a cancel button; shown only while its job runs."""

    changed = Signal()
    """A job has begun or ended."""

    def __init__(self) -> None:
        super().__init__()
        self.job: Job | None = None
        self._bar = QProgressBar(maximum=1000, textVisible=False)
        self._bar.setMaximumWidth(260)
        self._message, self._left = label(), label(wrap=False)
        self.cancel_button = button(tr("Cancel"), self.cancel, "close")
        layout = row(self._bar, self._message, self._left, self.cancel_button, grow=self._message)
        layout.setContentsMargins(0, 0, 0, 0)
        self.setLayout(layout)
        self._began = 0.0
        self.hide()

    def watch(self, job: Job, *idle_only: QWidget) -> Job:
        """The `idle_only` widgets are disabled until the job ends."""
        self.job = job
        self._show(Step(0, tr("Starting")))
        job.stepped.connect(self._show)
        job.ended.connect(lambda: self._end(job, idle_only))
        enable(False, *idle_only)
        self.show()
        self.changed.emit()
        return job

    def cancel(self) -> None:
        if self.job:
            self.job.cancel()

    def _end(self, job: Job, idle_only: tuple[QWidget, ...]) -> None:
        enable(True, *idle_only)
        if self.job is job:
            self.job = None
            self.hide()
            self.changed.emit()

    def _show(self, step: Step) -> None:
        self._bar.setValue(round(1000 * step.fraction))
        if step.message:
            self._message.setText(step.message)
        if step.fraction == 0:  # starting the workers says nothing of their pace
            self._began = time.monotonic()
        seconds = (time.monotonic() - self._began) * (1 / max(step.fraction, 1e-6) - 1)
        if step.fraction < 0.03:
            self._left.clear()
        elif seconds < 90:
            self._left.setText(tr("About {count} s left", count=max(1, round(seconds))))
        else:
            self._left.setText(tr("About {count} min left", count=round(seconds / 60)))
