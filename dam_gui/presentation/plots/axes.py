"""Axes, and the legend under them."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pyqtgraph as pg
from numpy.typing import ArrayLike
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter, QPen, QTransform

from dam_gui.support.arrays import Floats
from dam_gui.support.clock import seconds_of

_SECONDS = {"h": 3600, "D": 86400, "M": 2629800, "Y": 31557600}


def position(values: ArrayLike, days: bool = False) -> Floats:
    """Where values lie on an axis: dates, and `days`, become seconds since 1970, with no zone."""
    array = np.asarray(values)
    if array.dtype.kind == "M":
        return np.asarray((array - np.datetime64(0, "s")) / np.timedelta64(1, "s"))
    return seconds_of(array) if days else array.astype(float, copy=False)


def date_text(seconds: float) -> str:
    return str(np.datetime64(int(seconds), "s"))[:16].replace("T", " ").removesuffix(" 00:00")


class DateAxis(pg.AxisItem):
    """ISO dates, which read the same in every language."""

    # A count of NumPy's time units, and the pixels that its label needs.
    _STEPS = (
        *((count, "h", 95) for count in (1, 6)),
        *((count, "D", 90) for count in (1, 2, 7, 14)),
        *((count, "M", 70) for count in (1, 3, 6)),
        *((count, "Y", 48) for count in (1, 2, 5, 10, 25, 100)),
    )

    def __init__(self) -> None:
        super().__init__("bottom")

    def tickValues(self, least: float, most: float, size: float) -> list[tuple[float, list[float]]]:
        for count, unit, room in self._STEPS:
            if count * _SECONDS[unit] * size >= room * (most - least):
                ends = np.array([least, most]).astype("datetime64[s]").astype(f"datetime64[{unit}]")
                first, last = ends.astype(np.int64)
                ticks = np.arange(first - first % count, last + 1, count).astype(ends.dtype)
                return [(_SECONDS[unit], [at for at in position(ticks) if least <= at <= most])]
        return []

    def tickStrings(self, values: Sequence[float], scale: float, spacing: float) -> list[str]:
        unit = next(unit for unit, seconds in _SECONDS.items() if seconds == spacing)
        part = {"h": slice(5, 16), "D": slice(10), "M": slice(7), "Y": slice(4)}[unit]
        return [str(np.datetime64(int(value), "s"))[part].replace("T", " ") for value in values]


class NumberAxis(pg.AxisItem):
    """Prints survey coordinates in full, where pyqtgraph would round them to six digits."""

    def tickStrings(self, values: Sequence[float], scale: float, spacing: float) -> list[str]:
        if self.logMode:
            return list(super().tickStrings(values, scale, spacing))
        return [f"{round(value, 12):z.10g}" for value in values]


class Legend(pg.GraphicsWidget):
    """Entries in rows under the plot, so that they hide no data."""

    _ROW, _SAMPLE, _GAP = 18, 26, 14

    def __init__(self, ink: str) -> None:
        super().__init__()
        self._ink = QColor(ink)
        self._entries: list[tuple[str, QPen, str]] = []
        self._places: list[QPointF] = []
        self._arrange()

    def clear(self) -> None:
        self._entries.clear()
        self._arrange()

    def add(self, name: str, pen: QPen, symbol: str = "") -> None:
        """`symbol` is one of pyqtgraph's, or empty for a stretch of line."""
        if name and all(name != entry[0] for entry in self._entries):
            self._entries.append((name, pen, symbol))
            self._arrange()

    def boundingRect(self) -> QRectF:
        return QRectF(self.rect())

    def resizeEvent(self, event: Any) -> None:
        self._arrange()

    def paint(self, painter: QPainter, *_: Any) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setFont(self.font())
        for (name, pen, symbol), place in zip(self._entries, self._places, strict=True):
            middle = place + QPointF(10, self._ROW / 2)
            if symbol:
                placed = QTransform().translate(middle.x(), middle.y()).scale(8, 8)
                shape = pg.graphicsItems.ScatterPlotItem.Symbols[symbol]
                painter.fillPath(placed.map(shape), pen.color())
            else:
                painter.setPen(pen)
                painter.drawLine(middle - QPointF(10, 0), middle + QPointF(10, 0))
            painter.setPen(self._ink)
            box = QRectF(place.x() + self._SAMPLE, place.y(), self.width(), self._ROW)
            painter.drawText(box, Qt.AlignmentFlag.AlignVCenter, name)

    def _arrange(self) -> None:
        metrics, x, y = QFontMetricsF(self.font()), 0.0, 0.0
        self._places = []
        for name, _, _ in self._entries:
            width = self._SAMPLE + metrics.horizontalAdvance(name)
            if x > 0 and x + width > max(self.width(), 200):
                x, y = 0, y + self._ROW
            self._places.append(QPointF(x, y))
            x += width + self._GAP
        self.setFixedHeight(y + self._ROW if self._entries else 0)
        self.update()
