"""The list of points that every page uses: grouped under headings, with a search box."""

import unicodedata
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from PySide6.QtCore import QItemSelection, QItemSelectionModel, QRect, Qt, Signal
from PySide6.QtGui import QKeyEvent, QKeySequence, QMouseEvent, QPainter, QPaintEvent, QShortcut
from PySide6.QtWidgets import QLineEdit, QStyledItemDelegate, QTableView, QWidget

from dam_gui.presentation.exploring import Group
from dam_gui.presentation.table import Table
from dam_gui.support.language import tr
from dam_gui.ui.session import Workers
from dam_gui.ui.table_view import Index, TableModel, TableView

_TICK = Qt.ItemDataRole.CheckStateRole
_Select = QItemSelectionModel.SelectionFlag


def in_groups[T](
    groups: Sequence[Group], items: Sequence[T], name: Callable[[T], str], rest: str = ""
) -> tuple[list[T], list[str]]:
    """The items in the groups' order, and the heading of each. Any others come last, as `rest`."""
    places = {point: (at, group.title) for at, group in enumerate(groups) for point in group.points}
    placed = [(places.get(name(item), (len(groups), rest)), item) for item in items]
    placed.sort(key=lambda pair: pair[0][0])
    return [item for _, item in placed], [place[1] for place, _ in placed]


class _Lowered(QStyledItemDelegate):
    """Leaves the top of a tall row to its heading."""

    def paint(self, painter: QPainter, option: Any, index: Index) -> None:
        option.rect.setTop(option.rect.top() + option.rect.height() // 2)
        super().paint(painter, option, index)


class _HeadedView(QTableView):
    """A heading is painted in the first row under it, so that a row stays one point."""

    heading_clicked = Signal(int)

    def __init__(self) -> None:
        super().__init__()
        self._headings: dict[int, str] = {}
        self._lowered = _Lowered(self)
        self.horizontalScrollBar().valueChanged.connect(self.viewport().update)

    def head(self, headings: dict[int, str]) -> None:
        usual = self.verticalHeader().defaultSectionSize()
        for number in self._headings | headings:
            self.setRowHeight(number, usual * (1 + (number in headings)))
            self.setItemDelegateForRow(number, self._lowered if number in headings else None)  # type: ignore[arg-type]
        self._headings = headings
        self.viewport().update()

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        font = self.font()
        font.setBold(True)
        with QPainter(self.viewport()) as painter:
            painter.setFont(font)
            for number, title in self._headings.items():
                if (band := self._band(number)).intersects(event.rect()):
                    painter.fillRect(band, self.palette().button())
                    band.adjust(4, 0, -2, 0)
                    elide = painter.fontMetrics().elidedText
                    title = elide(title, Qt.TextElideMode.ElideMiddle, band.width())
                    painter.drawText(band, Qt.AlignmentFlag.AlignVCenter, title)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        number = self.rowAt((at := event.position().toPoint()).y())
        if number in self._headings and self._band(number).contains(at):
            self.heading_clicked.emit(number)
        else:
            super().mousePressEvent(event)

    def _band(self, number: int) -> QRect:
        top = self.rowViewportPosition(number)
        return QRect(0, top, self.viewport().width(), self.rowHeight(number) // 2)


class PointList(TableView):
    """A table whose first column names the points. Rows keep their numbers during a search."""

    view: _HeadedView
    _view_kind = _HeadedView

    def __init__(self, workers: Workers, title: str = "") -> None:
        super().__init__(workers, title)
        self._headings: Sequence[str] = ()
        self._words: list[str] = []
        self.search = QLineEdit(placeholderText=tr("Search"))
        self.search.setToolTip(tr("Search by name, section or kind"))
        self.search.setAccessibleName(tr("Search by name, section or kind"))
        self.search.setClearButtonEnabled(True)
        self.search.textChanged.connect(self._filter)
        self.search.returnPressed.connect(self._enter)
        self.view.heading_clicked.connect(lambda number: self._take(self._group_of(number)))
        self._tools.insertWidget(1, self.search, 1)
        self._tools.setSpacing(6)
        self.title.setWordWrap(False)
        QWidget.setTabOrder(self.search, self.view)
        QShortcut(QKeySequence.StandardKey.Find, self, self.search.setFocus)

    def show_points(
        self, table: Table, headings: Sequence[str], found_by: Sequence[str] = ()
    ) -> None:
        """Each row has a heading, and rows of one heading are together. `found_by` is what else
        each can be searched for by."""
        self.view.head({})
        self.show_table(table)
        self._headings = headings
        texts = zip(table.columns[0].values, found_by or headings, headings, strict=True)
        self._words = [_folded(" ".join(own)) for own in texts]
        self._filter()

    def stretch_names(self) -> None:
        """For a narrow list: the names take whatever width the other columns leave, and lose
        their middles if they must, since they differ at their ends."""
        self.view.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        header = self.view.horizontalHeader()
        header.setStretchLastSection(False)
        header.setSectionResizeMode(0, header.ResizeMode.Stretch)

    def found_rows(self) -> list[int]:
        return [number for number in range(len(self._words)) if not self.view.isRowHidden(number)]

    def select[T](self, keys: Sequence[T], wanted: T) -> None:
        """A search that hides the wanted row is ended."""
        if wanted in keys and self.view.isRowHidden(keys.index(wanted)):
            self.search.clear()
        self.view.selectRow(keys.index(wanted) if wanted in keys else [*self.found_rows(), 0][0])

    def selected_rows(self) -> list[int]:
        """Nothing is done to a point that the search hides."""
        return [number for number in super().selected_rows() if not self.view.isRowHidden(number)]

    def _filter(self) -> None:
        sought, firsts = _folded(self.search.text()).split(), dict[str, int]()
        self.view.head({})
        for number, words in enumerate(self._words):
            self.view.setRowHidden(number, hidden := not all(part in words for part in sought))
            if not hidden:
                firsts.setdefault(self._headings[number], number)
        self.view.head({number: title for title, number in firsts.items() if title})
        self.selection_changed.emit()

    def _enter(self) -> None:
        for number in self.found_rows()[:1]:
            self.view.selectRow(number)
            self.view.setFocus()

    def _group_of(self, first: int) -> list[int]:
        return [n for n in self.found_rows() if self._headings[n] == self._headings[first]]

    def _take(self, rows: list[int]) -> None:
        self.view.selectRow(rows[0])
        span = QItemSelection(self._model.index(rows[0], 0), self._model.index(rows[-1], 0))
        self.view.selectionModel().select(span, _Select.Select | _Select.Rows)


class _TickModel(TableModel):
    ticked: tuple[str, ...] = ()

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if role == _TICK and index.column() == 0:
            ticked = self.table.columns[0].values[index.row()] in self.ticked
            return Qt.CheckState.Checked if ticked else Qt.CheckState.Unchecked
        return super().data(index, role)


class TickList(PointList):
    """A click or Space ticks a point, a heading its group, and Ctrl+A all that were found."""

    ticks_changed = Signal()
    _model: _TickModel
    _model_kind = _TickModel

    def __init__(self, workers: Workers, title: str = "") -> None:
        super().__init__(workers, title)
        self.view.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.view.horizontalHeader().hide()
        self.view.pressed.connect(lambda index: self._take([index.row()]))
        self.view.installEventFilter(self)

    @property
    def ticked(self) -> tuple[str, ...]:
        """In the order in which they were ticked, whatever the search shows."""
        return self._model.ticked

    def tick(self, names: Sequence[str]) -> None:
        self._model.ticked = tuple(dict.fromkeys(names))
        self.view.viewport().update()
        self.ticks_changed.emit()

    def eventFilter(self, watched: Any, event: Any) -> bool:
        if not isinstance(event, QKeyEvent) or event.type() != QKeyEvent.Type.KeyPress:
            return False
        if event.matches(QKeySequence.StandardKey.SelectAll):
            self._take(self.found_rows())
        elif event.key() == Qt.Key.Key_Space:
            self._take({self.view.currentIndex().row()} & {*self.found_rows()})
        elif event.key() == Qt.Key.Key_Delete:
            self.tick(())
        else:
            return False
        return True

    def _take(self, rows: Iterable[int]) -> None:
        names = [self.table.columns[0].values[number] for number in rows]
        kept = [name for name in self.ticked if name not in names]
        self.tick(kept if set(names) <= set(self.ticked) else [*self.ticked, *names])


def _folded(text: str) -> str:
    """A Chinese keyboard types full-width letters and digits."""
    return unicodedata.normalize("NFKC", text).casefold()
