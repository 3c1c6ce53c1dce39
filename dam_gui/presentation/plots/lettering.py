"""The words on a figure. Each sort fits itself to the room that it has whenever it is painted."""

import re
from itertools import takewhile
from math import inf
from typing import Any

import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter, QPen, QTransform

_ROW, _SHORT = 18, 14
_CODE = re.compile(r"[A-Za-z0-9+\-_.#]+$")
_MIDDLE = Qt.AlignmentFlag.AlignVCenter


def shortened(metrics: QFontMetricsF, text: str, width: float) -> str:
    """It loses its middle, since points' names differ at their ends."""
    return metrics.elidedText(text, Qt.TextElideMode.ElideMiddle, width + 1)


def brief(name: str) -> str:
    """A long name by the code at its end, such as ES2-3, if it has one."""
    code = _CODE.search(name)
    return f"…{code[0]}" if len(name) > _SHORT and code and 2 < len(code[0]) < len(name) else name


class _Words(pg.GraphicsWidget):
    def __init__(self, ink: str) -> None:
        super().__init__()
        self._ink = QColor(ink)

    def boundingRect(self) -> QRectF:
        return QRectF(self.rect())

    def _begin(self, painter: QPainter) -> QFontMetricsF:
        painter.setFont(self.font())
        painter.setPen(self._ink)
        return QFontMetricsF(self.font())


class Message(_Words):
    """In the middle of its room, on as many lines as it needs."""

    def __init__(self, text: str, ink: str) -> None:
        super().__init__(ink)
        self.text = text

    def paint(self, painter: QPainter, *_: Any) -> None:
        self._begin(painter)
        flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
        painter.drawText(self.boundingRect(), flags, self.text)


class Caption(_Words):
    """A title or a note, on one line or two."""

    def __init__(self, ink: str, bold: bool = False) -> None:
        super().__init__(ink)
        self.text, font = "", self.font()
        font.setBold(bold)
        self.setFont(font)

    def show_text(self, text: str) -> None:
        self.text = text
        self.resizeEvent(None)
        self.update()

    def resizeEvent(self, event: Any) -> None:
        self.setFixedHeight(_ROW * len(self._lines()) + 4 * bool(self.text))

    def paint(self, painter: QPainter, *_: Any) -> None:
        self._begin(painter)
        for number, line in enumerate(self._lines()):
            painter.drawText(QRectF(0, number * _ROW, self.width() + 9, _ROW), _MIDDLE, line)

    def _lines(self) -> list[str]:
        metrics, width, text = QFontMetricsF(self.font()), max(self.width(), 60), self.text
        if metrics.horizontalAdvance(text) <= width:
            return [text] * bool(text)
        end = len(metrics.elidedText(text, Qt.TextElideMode.ElideRight, width)) - 1
        end = space if (space := text.rfind(" ", 0, end + 1)) > end / 2 else end
        return [text[:end], shortened(metrics, text[end:].strip(), width)]


class Legend(_Words):
    """Entries in rows under the plot, so that they hide no data.

    Where they would need too many rows the names are shortened, and at last only counted.
    """

    _SAMPLE, _GAP, _MOST_ROWS = 26, 12, 4
    _NAME_WIDTHS = (inf, 260, 200, 160, 130, 105, 85)

    def __init__(self, ink: str) -> None:
        super().__init__(ink)
        self.entries: list[tuple[str, QPen, str]] = []
        self._names: list[str] = []
        self._boxes: list[QRectF] = []
        self._arrange()

    def clear(self) -> None:
        self.entries.clear()
        self._arrange()

    def add(self, name: str, pen: QPen, symbol: str = "") -> None:
        """`symbol` is one of pyqtgraph's, or empty for a stretch of line."""
        if name and all(name != entry[0] for entry in self.entries):
            self.entries.append((name, pen, symbol))
            self._arrange()

    def resizeEvent(self, event: Any) -> None:
        self._arrange()

    def laid_out(self) -> list[tuple[str, QRectF]]:
        """What is written, and where; after the entries that fit, the number of the others."""
        metrics, shown = QFontMetricsF(self.font()), zip(self._names, self._boxes, strict=False)
        found = [(shortened(metrics, name, box.width()), box) for name, box in shown]
        if len(found) < len(self.entries):
            found[-1] = f"+{len(self.entries) - len(found) + 1}", found[-1][1]
        return found

    def paint(self, painter: QPainter, *_: Any) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        counted = len(self._boxes) - 1 if len(self._boxes) < len(self.entries) else None
        for number, (name, box) in enumerate(self.laid_out()):
            self._begin(painter)
            painter.drawText(box.adjusted(0, 0, self._GAP, 0), _MIDDLE, name)
            pen, symbol = self.entries[number][1:]
            middle = QPointF(box.x() - 16, box.center().y())
            if number != counted and symbol:
                placed = QTransform().translate(middle.x(), middle.y()).scale(8, 8)
                shape = pg.graphicsItems.ScatterPlotItem.Symbols[symbol]
                painter.fillPath(placed.map(shape), pen.color())
            elif number != counted:
                bold = QPen(pen)
                bold.setWidthF(max(pen.widthF(), 1.6))
                painter.setPen(bold)
                painter.drawLine(middle - QPointF(10, 0), middle + QPointF(10, 0))

    def _arrange(self) -> None:
        metrics, names = QFontMetricsF(self.font()), [entry[0] for entry in self.entries]
        boxes = self._rows(list(map(metrics.horizontalAdvance, names)), inf)
        if boxes and boxes[-1].y() >= 2 * _ROW:
            names = [
                _ditto(name, before) for name, before in zip(names, ["", *names], strict=False)
            ]
            widths = list(map(metrics.horizontalAdvance, names))
            for longest in self._NAME_WIDTHS:
                if (boxes := self._rows(widths, longest))[-1].y() < self._MOST_ROWS * _ROW:
                    break
        self._names, self._boxes = names, [b for b in boxes if b.y() < self._MOST_ROWS * _ROW]
        self.setFixedHeight(self._boxes[-1].bottom() if boxes else 0)
        self.update()

    def _rows(self, widths: list[float], longest: float) -> list[QRectF]:
        room, boxes, x, y = max(self.width(), 100), [], 0.0, 0.0
        for whole in widths:
            width = min(whole, longest, room - self._SAMPLE)
            if x > 0 and x + self._SAMPLE + width > room:
                x, y = 0, y + _ROW
            boxes.append(QRectF(x + self._SAMPLE, y, width, _ROW))
            x += self._SAMPLE + width + self._GAP
        return boxes


def _ditto(name: str, before: str) -> str:
    """Without the words with which the name before it begins too; a code such as ES2-3 stays."""
    alike = takewhile(lambda pair: pair[0] == pair[1], zip(name, before, strict=False))
    shared = _CODE.sub("", name[: len(list(alike))])
    return f"…{name[len(shared) :]}" if 5 <= len(shared) < len(name) else name


class Notes(_Words):
    """Texts at positions on a plot. None covers an earlier one, or leaves the plot."""

    _WIDEST = 190

    def __init__(self, view: pg.ViewBox, ink: str, patch: QColor) -> None:
        super().__init__(ink)
        self._view, self._patch = view, patch
        self._texts: list[tuple[QPointF, str, tuple[float, float]]] = []
        self._tags: list[tuple[str, QColor]] = []
        self._markers: list[QPointF] = []
        self.setParentItem(view)
        self.setAcceptedMouseButtons(Qt.MouseButton.NoButton)
        view.sigResized.connect(self._follow)
        view.sigTransformChanged.connect(self._follow)

    def clear(self) -> None:
        self._texts, self._tags, self._markers = [], [], []

    def keep_clear(self, x: float, y: float) -> None:
        """Of a marker that no text may cover."""
        self._markers.append(QPointF(x, y))

    def add(self, x: float, y: float, text: str, anchor: tuple[float, float]) -> None:
        self._texts.append((QPointF(x, y), text, anchor))

    def tag(self, text: str, colour: str) -> None:
        self._tags.append((text, QColor(colour)))

    def laid_out(self) -> list[tuple[str, QRectF, QColor]]:
        metrics, room, found, left = QFontMetricsF(self.font()), self.boundingRect(), [], 4.0
        for text, colour in self._tags:
            box = QRectF(left, 0, metrics.horizontalAdvance(text) + 2, metrics.height())
            found.append((text, box, colour))
            left = box.right() + 8
        transform = self._view.childTransform()
        half = QPointF(5, 5)
        taken = [QRectF(at - half, at + half) for at in map(transform.map, self._markers)]
        taken += [box for _, box, _ in found]
        for position, whole, (across, down) in self._texts:
            if not room.adjusted(-1, -1, 1, 1).contains(at := transform.map(position)):
                continue
            lines = [shortened(metrics, line, self._WIDEST) for line in whole.split("\n")]
            width = max(map(metrics.horizontalAdvance, lines)) + 2
            height = metrics.height() * len(lines)
            x = max(0, min(at.x() - across * width, room.width() - width))
            level = at.y() - height / 2
            corners = [(x, at.y() - side * height) for side in (down, 1 - down)]
            for corner in [*corners, (at.x() + 9, level), (at.x() - 9 - width, level)]:
                box = QRectF(*corner, width, height)
                wide = box.adjusted(-2, 0, 2, 0)
                if room.adjusted(-1, -1, 1, 1).contains(box) and not any(
                    map(wide.intersects, taken)
                ):
                    taken.append(box)
                    found.append(("\n".join(lines), box, self._ink))
                    break
        return found

    def paint(self, painter: QPainter, *_: Any) -> None:
        self._begin(painter)
        for text, box, colour in self.laid_out():
            painter.fillRect(box, self._patch)
            painter.setPen(colour)
            painter.drawText(box, Qt.AlignmentFlag.AlignCenter, text)

    def _follow(self) -> None:
        self.setGeometry(self._view.rect())
        self.update()
