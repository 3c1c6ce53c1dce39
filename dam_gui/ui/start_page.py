"""What the window shows while no project is open."""

from pathlib import Path

from PySide6.QtCore import QSettings, Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QListWidget, QWidget

from dam_gui.support.language import tr
from dam_gui.ui.layouts import STRETCH, column, panel, row
from dam_gui.ui.widgets import button, label

_MOST_RECENT = 8


def recent_projects() -> list[Path]:
    return [Path(name) for name in str(QSettings().value("recent", "")).splitlines()]


def remember_project(path: Path) -> None:
    paths = [path, *(other for other in recent_projects() if other != path)]
    QSettings().setValue("recent", "\n".join(map(str, paths[:_MOST_RECENT])))


class StartPage(QWidget):
    picked = Signal(Path)

    def __init__(self, new: QAction, open_: QAction, example: QAction) -> None:
        super().__init__()
        self.new_button = button(tr("New project…"), new.trigger, primary=True)
        self.open_button = button(tr("Open a project…"), open_.trigger)
        self.example_button = button(tr("Open the example"), example.trigger)
        self.recent = QListWidget()
        self.recent.setMaximumHeight(260)
        for picking in (self.recent.clicked, self.recent.activated):
            picking.connect(lambda index: self.picked.emit(self._paths[index.row()]))
        self._recent_title = label(tr("Recent projects"), bold=True)
        content = column(
            label("Dam Workbench", 2.4, bold=True),
            label(
                tr("Settlement forecasts and compaction verdicts for the dam site office."), 1.15
            ),
            row(self.new_button, self.open_button, self.example_button, STRETCH),
            label(tr("The example is a simulated rockfill dam: all its data is synthetic.")),
            self._recent_title,
            self.recent,
        )
        content.setSpacing(14)
        middle = panel(content)
        middle.setFixedWidth(620)
        self.setLayout(column(STRETCH, row(STRETCH, middle, STRETCH), STRETCH))
        self.list_recent()

    def list_recent(self) -> None:
        self.recent.clear()
        self._paths = recent_projects()
        self.recent.addItems([f"{path.stem}    {path.parent}" for path in self._paths])
        for widget in (self._recent_title, self.recent):
            widget.setHidden(not self.recent.count())
