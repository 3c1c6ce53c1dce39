"""A table on screen, with copy and export."""

from collections.abc import Iterable, Sequence
from functools import partial
from html import escape
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt, Signal
from PySide6.QtGui import QColor, QKeySequence, QShortcut
from PySide6.QtWidgets import QApplication, QTableView, QWidget

from dam_gui.presentation.table import Heads, Status, Table
from dam_gui.support.language import tr
from dam_gui.ui.exporting import export
from dam_gui.ui.layouts import column, row
from dam_gui.ui.session import Workers
from dam_gui.ui.widgets import ask_target, label, tool

Index = QModelIndex | QPersistentModelIndex
_Role = Qt.ItemDataRole
# Looked up once: a view asks for several roles of every cell, and Qt's enums are slow to reach.
_DISPLAY, _ALIGNMENT, _BACKGROUND = _Role.DisplayRole, _Role.TextAlignmentRole, _Role.BackgroundRole
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
_TIP = _Role.ToolTipRole
# A longer text than `_SHORT` may be cut by its column, and so is shown whole under the pointer.
_WIDEST, _SHORT, _MEASURED = 420, 12, 40


class GridModel(QAbstractTableModel):
    shape = (0, 0)

    def rowCount(self, parent: Index | None = None) -> int:
        return self.shape[0]

    def columnCount(self, parent: Index | None = None) -> int:
        return self.shape[1]


class TableModel(GridModel):
    table = Table([])

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _DISPLAY) -> Any:
        if role == _DISPLAY and orientation == Qt.Orientation.Horizontal:
            return self.table.columns[section].title
        if role == _ALIGNMENT and orientation == Qt.Orientation.Horizontal:
            return _RIGHT if self.table.columns[section].numeric else _LEFT
        return None

    def data(self, index: Index, role: int = _DISPLAY) -> Any:
        if role == _DISPLAY:
            return self.table.columns[index.column()].text(index.row())
        if role == _ALIGNMENT and self.table.columns[index.column()].numeric:
            return _RIGHT
        if role == _TIP:
            text = self.table.columns[index.column()].text(index.row())
            return f"<p>{escape(text)}</p>" if len(text) > _SHORT else None
        if role == _BACKGROUND:
            value = self.table.columns[index.column()].values[index.row()]
            return QColor(f"#38{value.severity.colour[1:]}") if isinstance(value, Status) else None
        return None


class TableView(QWidget):
    chosen = Signal(int)
    """The row that has become the current one."""
    opened = Signal(int)
    """The row that was double-clicked, or on which Enter was pressed."""
    selection_changed = Signal()
    _view_kind: type[QTableView] = QTableView
    _model_kind = TableModel

    def __init__(self, workers: Workers, title: str = "") -> None:
        super().__init__()
        self._workers = workers
        self.title = label(title, bold=True)
        self._model = self._model_kind(self)
        self.view = self._view_kind()
        self.view.setWordWrap(False)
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
        self.view.selectionModel().selectionChanged.connect(self.selection_changed)
        self.view.activated.connect(lambda index: self.opened.emit(index.row()))
        copy = QShortcut(QKeySequence.StandardKey.Copy, self.view, self._copy)
        copy.setContext(Qt.ShortcutContext.WidgetShortcut)
        self.export_button = tool(tr("Export the table"), self._export, "table-arrow-right")
        self._tools = row(self.title, self.export_button)
        self._column = column(self._tools, self.view, tight=True)
        self.setLayout(self._column)

    def add_tool(self, widget: QWidget) -> None:
        self._tools.addWidget(widget)

    @property
    def table(self) -> Table:
        return self._model.table

    def show_table(self, table: Table) -> None:
        self._model.beginResetModel()
        self._model.table, self._model.shape = table, (len(table), len(table.columns))
        self._model.endResetModel()
        # Measured here on a spread of rows: Qt's own fitting asks Python for every role of each.
        advance = self.fontMetrics().horizontalAdvance
        rows = range(0, len(table), -(-len(table) // _MEASURED) or 1)
        for place, shown in enumerate(table.columns):
            texts = [shown.title, *(shown.text(i) for i in rows)]
            self.view.setColumnWidth(place, min(max(map(advance, texts)) + 20, _WIDEST))

    def show_rows(self, heads: Heads, rows: Iterable[Sequence[object]]) -> None:
        self.show_table(Table.of_rows(heads, rows))

    def select[T](self, keys: Sequence[T], wanted: T) -> None:
        """The row of the `wanted` among the rows' `keys`, or else the first."""
        self.view.selectRow(keys.index(wanted) if wanted in keys else 0)

    def selected[T](self, items: Sequence[T]) -> list[T]:
        """Of `items`, one a row."""
        return [items[number] for number in self.selected_rows()]

    def selected_rows(self) -> list[int]:
        selection = self.view.selectionModel().selection()
        ranges = [selection.at(i) for i in range(selection.count())]
        return sorted({i for part in ranges for i in range(part.top(), part.bottom() + 1)})

    def _copy(self) -> None:
        from dam_gui.report.spreadsheet import as_clipboard_text

        QApplication.clipboard().setText(as_clipboard_text(self.table, self.selected_rows()))

    def _export(self) -> None:
        from dam_gui.report.spreadsheet import export_table

        name = f"{self.title.text() or tr('table')}.xlsx"
        write = partial(export_table, self.table)
        target = ask_target(self, tr("Export the table"), name, "Excel (*.xlsx);;CSV (*.csv)")
        export(self, target, write, self._workers)
