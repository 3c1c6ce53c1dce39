"""A table on screen, with copy and export."""

from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt, Signal
from PySide6.QtGui import QColor, QKeySequence, QShortcut
from PySide6.QtWidgets import QApplication, QTableView, QWidget

from dam_gui.presentation.table import Status, Table
from dam_gui.support.language import tr
from dam_gui.ui.session import Workers
from dam_gui.ui.widgets import ask_target, column, label, row, tool

_Index = QModelIndex | QPersistentModelIndex
_Role = Qt.ItemDataRole
# Looked up once: a view asks for several roles of every cell, and Qt's enums are slow to reach.
_DISPLAY, _ALIGNMENT, _BACKGROUND = _Role.DisplayRole, _Role.TextAlignmentRole, _Role.BackgroundRole
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
_WIDEST = 420


class _Model(QAbstractTableModel):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.table = Table([])

    def rowCount(self, parent: _Index | None = None) -> int:
        return len(self.table)

    def columnCount(self, parent: _Index | None = None) -> int:
        return len(self.table.columns)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _DISPLAY) -> Any:
        if role == _DISPLAY and orientation == Qt.Orientation.Horizontal:
            return self.table.columns[section].title
        if role == _ALIGNMENT and orientation == Qt.Orientation.Horizontal:
            return _RIGHT if self.table.columns[section].numeric else _LEFT
        return None

    def data(self, index: _Index, role: int = _DISPLAY) -> Any:
        if role == _DISPLAY:
            return self.table.columns[index.column()].text(index.row())
        if role == _ALIGNMENT and self.table.columns[index.column()].numeric:
            return _RIGHT
        if role == _BACKGROUND:
            value = self.table.columns[index.column()].values[index.row()]
            return QColor(f"#38{value.severity.colour[1:]}") if isinstance(value, Status) else None
        return None


class TableView(QWidget):
    chosen = Signal(int)
    """The row that has become the current one."""
    opened = Signal(int)
    """The row that was double-clicked, or on which Enter was pressed."""

    def __init__(self, workers: Workers, title: str = "") -> None:
        super().__init__()
        self._workers = workers
        self.title = label(title, bold=True)
        self._model = _Model(self)
        self.view = QTableView(wordWrap=False)
        self.view.setAlternatingRowColors(True)
        self.view.setTabKeyNavigation(False)
        self.view.setModel(self._model)
        self.view.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.view.verticalHeader().hide()
        self.view.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 8)
        self.view.horizontalHeader().setStretchLastSection(True)
        self.view.horizontalHeader().setHighlightSections(False)
        self.view.horizontalHeader().setDefaultAlignment(_LEFT)
        self.view.selectionModel().currentRowChanged.connect(
            lambda index: self.chosen.emit(index.row()) if index.isValid() else None
        )
        self.view.activated.connect(lambda index: self.opened.emit(index.row()))
        copy = QShortcut(QKeySequence.StandardKey.Copy, self.view, self._copy)
        copy.setContext(Qt.ShortcutContext.WidgetShortcut)
        self.export_button = tool(tr("Export the table"), self._export, "table-arrow-right")
        layout = column(row(self.title, self.export_button), self.view)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(0)
        self.setLayout(layout)

    @property
    def table(self) -> Table:
        return self._model.table

    def show_table(self, table: Table) -> None:
        self._model.beginResetModel()
        self._model.table = table
        self._model.endResetModel()
        # Measured here on the first rows: Qt's own fitting asks Python for every role of each.
        advance = self.fontMetrics().horizontalAdvance
        for place, shown in enumerate(table.columns):
            texts = [shown.title, *(shown.text(i) for i in range(min(len(table), 40)))]
            self.view.setColumnWidth(place, min(max(map(advance, texts)) + 20, _WIDEST))

    def selected_rows(self) -> list[int]:
        selection = self.view.selectionModel().selection()
        ranges = [selection.at(i) for i in range(selection.count())]
        return sorted({i for part in ranges for i in range(part.top(), part.bottom() + 1)})

    def _copy(self) -> None:
        from dam_gui.report.spreadsheet import as_clipboard_text

        QApplication.clipboard().setText(as_clipboard_text(self.table, self.selected_rows()))

    def _export(self) -> None:
        from dam_gui.report.spreadsheet import export_table

        name, table = f"{self.title.text() or tr('table')}.xlsx", self.table
        if target := ask_target(self, tr("Export the table"), name, "Excel (*.xlsx);;CSV (*.csv)"):
            self._workers.launch(
                lambda _: export_table(table, target),
                lambda _: self._workers.say(tr("Saved {file}.", file=target)),
            )
