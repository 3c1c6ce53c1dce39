"""Small widgets that every page uses. Whatever text they are given stays plain text."""

import functools
import time
from collections.abc import Callable
from datetime import datetime
from pathlib import Path

import qtawesome
from PySide6.QtCore import QDate, QSettings, Qt
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import (
    QBoxLayout,
    QDateEdit,
    QDialog,
    QDialogButtonBox,
    QFileDialog,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QMessageBox,
    QProgressBar,
    QPushButton,
    QSizePolicy,
    QSplitter,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from dam_gui.support.language import tr
from dam_gui.support.progress import Step
from dam_gui.support.severity import Severity
from dam_gui.ui.jobs import Job

STRETCH = None
"""In `row` and `column`, the gap that takes up the spare room."""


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
    made.setProperty("primary", primary)
    if icon_name:
        made.setIcon(icon(icon_name, "white" if primary else None))
    made.clicked.connect(lambda: act())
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


def row(*items: QWidget | QLayout | None) -> QBoxLayout:
    return _filled(QHBoxLayout(), items)


def column(*items: QWidget | QLayout | None) -> QBoxLayout:
    return _filled(QVBoxLayout(), items)


def panel(layout: QLayout, margin: int = 0) -> QWidget:
    made = QWidget()
    layout.setContentsMargins(margin, margin, margin, margin)
    made.setLayout(layout)
    return made


def stacked(upper: QWidget, lower: QWidget, upper_share: int, lower_share: int) -> QSplitter:
    """Two widgets, one above the other, with a handle between them."""
    made = QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False)
    made.addWidget(upper)
    made.addWidget(lower)
    made.setSizes([1000 * upper_share, 1000 * lower_share])
    made.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
    return made


def dialog_buttons(dialog: QDialog) -> QDialogButtonBox:
    """OK and Cancel."""
    kinds = QDialogButtonBox.StandardButton
    made = QDialogButtonBox(kinds.Ok | kinds.Cancel)
    made.accepted.connect(dialog.accept)
    made.rejected.connect(dialog.reject)
    return made


def _filled(layout: QBoxLayout, items: tuple[QWidget | QLayout | None, ...]) -> QBoxLayout:
    for item in items:
        if item is None:
            layout.addStretch(1)
        elif isinstance(item, QLayout):
            layout.addLayout(item)
        else:
            layout.addWidget(item)
    return layout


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


class EmptyState(QWidget):
    """What an empty page shows: what to do next, and the buttons that do it."""

    def __init__(self, title: str, advice: str, *buttons: QWidget) -> None:
        super().__init__()
        self.title, self.advice = label(title, 1.4, bold=True), label(advice)
        for text in (self.title, self.advice):
            text.setAlignment(Qt.AlignmentFlag.AlignCenter)
        actions = row(STRETCH, *buttons, STRETCH)
        self.setLayout(column(STRETCH, self.title, self.advice, actions, STRETCH))


class JobBar(QWidget):
    """Progress, time left and a cancel button; shown only while its job runs."""

    def __init__(self) -> None:
        super().__init__()
        self.job: Job | None = None
        self._bar = QProgressBar(maximum=1000, textVisible=False)
        self._bar.setMaximumWidth(260)
        self._message, self._left = label(), label(wrap=False)
        self.cancel_button = button(tr("Cancel"), self.cancel, "close")
        layout = row(self._bar, self._message, self._left, self.cancel_button)
        layout.setStretch(1, 1)
        layout.setContentsMargins(0, 0, 0, 0)
        self.setLayout(layout)
        self._began = 0.0
        self.hide()

    def watch(self, job: Job, *idle_only: QWidget) -> None:
        """The `idle_only` widgets are disabled until the job ends."""
        self.job = job
        self._show(Step(0, tr("Starting")))
        job.stepped.connect(self._show)
        job.ended.connect(lambda: self._end(job, idle_only))
        for widget in idle_only:
            widget.setEnabled(False)
        self.show()

    def cancel(self) -> None:
        if self.job:
            self.job.cancel()

    def _end(self, job: Job, idle_only: tuple[QWidget, ...]) -> None:
        for widget in idle_only:
            widget.setEnabled(True)
        if self.job is job:
            self.job = None
            self.hide()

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
