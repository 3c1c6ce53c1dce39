"""A sheet as its file has it, with what was understood coloured over it."""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from PySide6.QtCore import QModelIndex, QPoint, Qt, Signal
from PySide6.QtGui import QColor, QCursor
from PySide6.QtWidgets import QInputDialog, QMenu, QTableView

from dam_gui.support.arrays import Mask
from dam_gui.support.language import mark, tr
from dam_gui.tables.layout.columns import Layout, SheetColumn
from dam_gui.tables.layout.roles import DATE_PARTS, EXTRA, IGNORE
from dam_gui.tables.omissions import LeftOut
from dam_gui.tables.options import ALL_COLUMNS, Options
from dam_gui.tables.parsing import units
from dam_gui.tables.parsing.cells import letter, text_of
from dam_gui.ui.table_view import GridModel, Index

_Role = Qt.ItemDataRole
_DISPLAY, _BACKGROUND, _FOREGROUND = _Role.DisplayRole, _Role.BackgroundRole, _Role.ForegroundRole
_ACROSS = Qt.Orientation.Horizontal
TINTS = {
    "header": (mark("Header"), "#508a6fc4"),
    "time": (mark("Dates"), "#401f8fe0"),
    "text": (mark("Names"), "#45c9a100"),
    "number": (mark("Values"), "#382e9e5b"),
    "out": (mark("Left out"), "#45d63b3b"),
}
_COLOURS = {name: QColor(colour) for name, (_, colour) in TINTS.items()}
_UNUSED = QColor("#8a929b")


class _SheetModel(GridModel):
    def __init__(self, parent: QTableView) -> None:
        super().__init__(parent)
        self.layout: Layout | None = None
        self.out: Mask = np.zeros((0, 0), bool)
        self.tints: list[str] = []

    def show(self, layout: Layout | None, left_out: list[LeftOut]) -> None:
        self.beginResetModel()
        self.layout, self.shape = layout, (0, 0)
        if layout is not None:
            self.shape = layout.sheet.as_saved(*layout.sheet.cells.shape)
            self.tints = [_tint(layout, column) for column in layout.columns]
            self.out = np.zeros(layout.sheet.cells.shape, bool)
            for item in left_out:
                columns = slice(None) if item.column is None else item.column
                self.out[item.rows[item.rows < len(self.out)], columns] = True
        self.endResetModel()

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _DISPLAY) -> Any:
        if role != _DISPLAY or self.layout is None:
            return None
        name = letter(section) if orientation == _ACROSS else str(section + 1)
        if (orientation == _ACROSS) == self.layout.sheet.transposed:
            return name
        role_text, detail = _caption(self.layout, self.layout.columns[section])
        return f"{name}  {role_text} ▾" + ("\n" if orientation == _ACROSS else "  ") + detail

    def data(self, index: Index, role: int = _DISPLAY) -> Any:
        if self.layout is None or role not in (_DISPLAY, _BACKGROUND, _FOREGROUND):
            return None
        row, column = self.layout.sheet.as_saved(index.row(), index.column())
        if role == _DISPLAY:
            cell = self.layout.sheet.cells[row, column]
            return f"{cell:.10g}" if isinstance(cell, float) else text_of(cell[:200])
        tint = self.tints[column] if row >= self.layout.first_row else ""
        tint = "header" if row in self.layout.header_rows else tint
        tint = "out" if self.out[row, column] else tint
        if role == _BACKGROUND:
            return _COLOURS.get(tint)
        return None if tint else _UNUSED


def _tint(layout: Layout, column: SheetColumn) -> str:
    measure = "time" if column.role in DATE_PARTS else layout.measure(column)
    return "" if column.role == IGNORE else measure if measure in TINTS else "number"


def _caption(layout: Layout, column: SheetColumn) -> tuple[str, str]:
    role = tr(layout.kind.choices[column.role])
    if _tint(layout, column) != "number":
        return role, ""
    unit = column.unit or layout.measure(column)
    return role, f"{column.name[:40]} {f'[{unit}]' if units.known(unit) else ''}".strip()


class SheetGrid(QTableView):
    """A click on a heading, or the context menu of a cell, corrects a guess."""

    corrected = Signal(object)
    """A function that takes the `Options` in force to the corrected ones."""

    def __init__(self) -> None:
        super().__init__(wordWrap=False)
        self._model = _SheetModel(self)
        self.setModel(self._model)
        self.setTabKeyNavigation(False)
        self.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.setAccessibleName(tr("The sheet"))
        self.menu = QMenu(self)
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 6)
        self.horizontalHeader().sectionClicked.connect(lambda n: self.offer(-1, n, QCursor.pos()))
        self.verticalHeader().sectionClicked.connect(lambda n: self.offer(n, -1, QCursor.pos()))
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.customContextMenuRequested.connect(lambda _: self._offer_here(self.currentIndex()))
        self.activated.connect(self._offer_here)

    def show_layout(self, layout: Layout | None, left_out: list[LeftOut]) -> None:
        before = self._model.layout
        self._model.show(layout, left_out)
        if layout is None:
            return
        if before is None or before.sheet.title != layout.sheet.title:
            self.scrollTo(self._model.index(0, 0))
        advance, (height, width) = self.fontMetrics().horizontalAdvance, self._model.shape
        first = 0 if layout.sheet.transposed else min(layout.first_row, height - 1)
        rows = np.linspace(first, height - 1, 4).astype(int).tolist()
        for column in range(min(width, 60)):
            texts = [self._model.data(self._model.index(row, column)) for row in rows]
            texts += self._model.headerData(column, _ACROSS).split("\n")
            self.setColumnWidth(column, min(max(map(advance, texts)) + 18, 220))

    def point_at(self, row: int, column: int) -> None:
        """Selects a cell, counted as the sheet is read."""
        if self._model.layout is not None:
            index = self._model.index(*self._model.layout.sheet.as_saved(row, column))
            self.setCurrentIndex(index)
            self.scrollTo(index)

    def offer(self, row: int, column: int, where: QPoint) -> None:
        """The menu for a row, a column or both, as the file has them; -1 for neither."""
        if (layout := self._model.layout) is None:
            return
        row, column = layout.sheet.as_saved(row, column)
        self.menu.deleteLater()
        self.menu = QMenu(self)
        if column >= 0:
            self._offer_column(layout, layout.columns[column])
        if row >= 0:
            self.menu.addSeparator()
            self._add(self.menu, tr("The data begins here"), first_row=row + 1)
            if row < layout.first_row and layout.kind.value_role:
                self._add(self.menu, tr("The names are here"), name_row=row + 1)
        self.menu.popup(where)

    def _offer_here(self, index: QModelIndex) -> None:
        where = self.viewport().mapToGlobal(self.visualRect(index).center())
        self.offer(index.row(), index.column(), where)

    def _offer_column(self, layout: Layout, column: SheetColumn) -> None:
        parts = QMenu(tr("Part of the date"), self.menu)
        for role, label in layout.kind.choices.items():
            others = [] if role in layout.kind.shared_roles else layout.having(role)
            roles = {other.reference: IGNORE for other in others} | {column.reference: role}
            menu = parts if role in DATE_PARTS else self.menu
            self._add(menu, tr(label), checked=role == column.role, roles=roles)
        if not parts.isEmpty():
            self.menu.addMenu(parts)
        self.menu.addSeparator()
        offered = units.alternatives(layout.measure(column))
        if column.role == "value":
            offered = [*units.alternatives("mm"), *units.OWN]
            every = self.menu.addMenu(tr("Unit of all readings"))
            for unit in offered:
                keys = [
                    ALL_COLUMNS,
                    *(c.reference for c in layout.having("value") if c.title and c.unit),
                ]
                self._add(every, unit, units=dict.fromkeys(keys, unit))
        if len(offered) > 1:
            own = self.menu.addMenu(tr("Unit in the file"))
            for unit in offered:
                checked = unit == (column.unit or layout.measure(column))
                self._add(own, unit, checked=checked, units={column.reference: unit})
        if column.role in (layout.kind.value_role, EXTRA):
            self.menu.addAction(tr("Rename…"), partial(self._rename, column))

    def _add(self, menu: QMenu, text: str, checked: bool | None = None, **changes: Any) -> None:
        action = menu.addAction(text, lambda: self.corrected.emit(partial(changed, **changes)))
        action.setCheckable(checked is not None)
        action.setChecked(bool(checked))

    def _rename(self, column: SheetColumn) -> None:
        name, agreed = QInputDialog.getText(self, tr("Rename"), tr("Name:"), text=column.name)
        if agreed and name.strip():
            self.corrected.emit(partial(changed, names={column.reference: name}))


def changed(options: Options, /, **changes: Any) -> Options:
    """Choices about columns add to the earlier ones."""
    for name in changes.keys() & {"roles", "units", "names"}:
        changes[name] = getattr(options, name) | changes[name]
    return replace(options, **changes)
