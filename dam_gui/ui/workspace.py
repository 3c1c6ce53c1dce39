"""An open project: the side bar and its pages."""

import gc
import sys
from dataclasses import dataclass
from functools import partial
from pkgutil import resolve_name

from PySide6.QtCore import QSize
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QLineEdit, QListWidget, QListWidgetItem, QStackedWidget, QWidget

from dam_gui.support.language import mark, tr
from dam_gui.ui.layouts import panel, row
from dam_gui.ui.page import Page, empty_state
from dam_gui.ui.session import Session
from dam_gui.ui.turns import later
from dam_gui.ui.widgets import icon

_SIDE_BAR = """
QListWidget { border: none; border-right: 1px solid palette(mid); background: palette(base); }
QListWidget::item { padding: 0 8px; border-left: 4px solid transparent; }
QListWidget::item:selected {
    background: #301f6fb5; color: palette(text); border-left: 4px solid #1f6fb5;
}
"""


@dataclass(frozen=True)
class _Place:
    title: str
    icon: str
    page: str
    """As "module:Class". Imported on a worker thread, because its libraries take seconds."""
    manual: str
    """The page of the manual that F1 opens."""

    def load(self) -> type[Page]:
        name = f"dam_gui.ui.{self.page}"
        first = name.partition(":")[0] not in sys.modules
        kind: type[Page] = resolve_name(name)
        if first:
            gc.freeze()  # libraries never become garbage, and searching them stalls the window
        return kind


PAGES = {
    "overview": _Place(
        mark("Overview"), "view-dashboard-outline", "overview.page:OverviewPage", "safety-review.md"
    ),
    "data": _Place(mark("Data"), "database-outline", "data.page:DataPage", "importing.md"),
    "settlement": _Place(
        mark("Settlement"), "chart-line", "settlement.page:SettlementPage", "settlement.md"
    ),
    "construction": _Place(
        mark("Construction"), "crane", "construction.page:ConstructionPage", "construction.md"
    ),
    "compaction": _Place(
        mark("Compaction"), "texture-box", "compaction.page:CompactionPage", "compaction.md"
    ),
    "reports": _Place(
        mark("Reports"), "file-document-outline", "reports.page:ReportsPage", "reports.md"
    ),
}


class Workspace(QWidget):
    def __init__(self, session: Session, first: str = "overview") -> None:
        super().__init__()
        self.session = session
        self.pages: dict[str, Page] = {}
        self._wanted = ""
        self.side_bar = QListWidget()
        self.side_bar.setStyleSheet(_SIDE_BAR)
        self.side_bar.setIconSize(QSize(22, 22))
        self.side_bar.setFixedWidth(148)
        for number, (key, entry) in enumerate(PAGES.items(), 1):
            item = QListWidgetItem(icon(entry.icon), tr(entry.title), self.side_bar)
            item.setSizeHint(QSize(0, 46))
            QShortcut(QKeySequence(f"Ctrl+{number}"), self, partial(self.go_to, key))
        self._stack = QStackedWidget()
        self._stack.addWidget(panel(empty_state("", tr("Loading…"))))
        self.setLayout(row(self.side_bar, self._stack, tight=True))
        self.side_bar.currentRowChanged.connect(lambda _: self._show())
        session.went_to.connect(self.go_to)
        self.go_to(first)

    @property
    def current(self) -> str:
        return list(PAGES)[self.side_bar.currentRow()]

    def go_to(self, key: str, name: str = "") -> None:
        self._wanted = name
        if self.side_bar.currentRow() == list(PAGES).index(key):
            self._show()
        else:
            self.side_bar.setCurrentRow(list(PAGES).index(key))

    def dismantle(self) -> None:
        """A page a turn: deleting them all at once stalls the window."""
        self._stack.setCurrentIndex(0)
        for page in self.pages.values():
            later(page, page.deleteLater)
        later(self, self.deleteLater)

    def _show(self) -> None:
        key = self.current
        if key not in self.pages:
            self._stack.setCurrentIndex(0)
            self.session.load(lambda _: (key, PAGES[key].load()), self._build)
            return
        self._stack.setCurrentWidget(self.pages[key])
        if self._wanted:
            name, self._wanted = self._wanted, ""
            self.pages[key].reveal(name)

    def _build(self, loaded: tuple[str, type[Page]]) -> None:
        key, kind = loaded
        # The first search box takes 50 ms to find its icon: better now than amid filling a page.
        later(self, lambda: QLineEdit(clearButtonEnabled=True))
        self.pages[key] = kind(self.session)
        self._stack.addWidget(self.pages[key])
        self._show()
