"""Passes a scene's drawing on in page coordinates.

pyqtgraph draws in the units of the data. Written so to SVG, survey coordinates are rounded to
six digits, and lines need "non-scaling strokes", which Typst and Word do not have.
"""

from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import (
    QBrush,
    QPaintDevice,
    QPaintEngine,
    QPainter,
    QPainterPath,
    QPolygonF,
    QTextItem,
)

_NO_PEN = Qt.PenStyle.NoPen
_MARKER_ELEMENTS, _MARKER_PIXELS = 14, 8
_LONG_PATH, _UNSEEN = 100, 0.05


class Flattener(QPaintDevice):
    """Paint on this; the result arrives at `page`."""

    def __init__(self, page: QPainter, like: QPaintDevice) -> None:
        super().__init__()
        self._engine, self._like = _Engine(page), like

    def paintEngine(self) -> QPaintEngine:
        return self._engine

    def metric(self, metric: QPaintDevice.PaintDeviceMetric) -> int:
        return self._like.metric(metric)


class _Engine(QPaintEngine):
    def __init__(self, page: QPainter) -> None:
        super().__init__(QPaintEngine.PaintEngineFeature.AllFeatures)
        self._page = page
        self._clipped: QRectF | None = None
        self._run = QPainterPath()
        self._run_style: tuple[object, ...] = ()

    def begin(self, device: QPaintDevice) -> bool:
        return True

    def end(self) -> bool:
        self._flush()
        return True

    def type(self) -> QPaintEngine.Type:
        return QPaintEngine.Type.User

    def updateState(self, state: Any) -> None:
        """The painter's state is read when something is drawn."""

    def drawPath(self, path: QPainterPath, filled: bool = True) -> None:
        source = self.painter()
        transform, pen, brush = source.combinedTransform(), source.pen(), source.brush()
        placed = transform.map(path)
        if not pen.isCosmetic():
            pen.setWidthF(pen.widthF() * abs(transform.determinant()) ** 0.5)
        pen.setWidthF(pen.widthF() or 1)
        pen.setCosmetic(False)
        brush, count = brush if filled else QBrush(), path.elementCount()
        if count > _LONG_PATH and pen.capStyle() != Qt.PenCapStyle.RoundCap:
            placed = _thinned(placed)
        # A run of like markers or grid lines becomes one shape, at a third of the size in SVG.
        marker = pen.style() == _NO_PEN and placed.controlPointRect().width() < _MARKER_PIXELS
        joins = count <= _MARKER_ELEMENTS and (marker or not filled)
        style = pen, brush, source.opacity(), self._clip()
        if joins and style == self._run_style:
            self._run.addPath(placed)
            return
        self._follow()
        self._page.setPen(pen)
        self._page.setBrush(brush)
        if joins:
            self._run, self._run_style = placed, style
        else:
            self._page.drawPath(placed)

    def drawPolygon(self, points: Any, mode: QPaintEngine.PolygonDrawMode) -> None:
        closed = mode != QPaintEngine.PolygonDrawMode.PolylineMode
        path = QPainterPath()
        path.addPolygon(QPolygonF(points))
        if closed:
            path.closeSubpath()
        self.drawPath(path, closed)

    def drawTextItem(self, at: Any, text: QTextItem) -> None:
        source = self._follow()
        self._page.setTransform(source.combinedTransform())
        self._page.setPen(source.pen())
        self._page.setFont(text.font())
        self._page.drawText(at, text.text())

    def drawPixmap(self, area: Any, pixmap: Any, part: Any) -> None:
        self._page.setTransform(self._follow().combinedTransform())
        self._page.drawPixmap(area, pixmap, part)

    def _flush(self) -> None:
        if self._run_style:
            self._run.setFillRule(Qt.FillRule.WindingFill)
            self._page.drawPath(self._run)
            self._run_style = ()

    def _clip(self) -> QRectF | None:
        """None where it is the whole page."""
        source, device = self.painter(), self._page.device()
        clip = source.combinedTransform().mapRect(source.clipBoundingRect())
        whole = QRectF(0, 0, device.width(), device.height()).size() / device.devicePixelRatio()
        return None if not source.hasClipping() or clip.size() == whole else clip

    def _follow(self) -> QPainter:
        self._flush()
        source = self.painter()
        self._page.resetTransform()
        self._page.setOpacity(source.opacity())
        if (clip := self._clip()) != self._clipped:
            self._clipped = clip
            self._page.setClipRect(clip) if clip else self._page.setClipping(False)
        return source


def _thinned(path: QPainterPath) -> QPainterPath:
    """Without the corners that lie within a small part of a pixel of the line past them."""
    parts = path.toSubpathPolygons()
    if len(parts) > path.elementCount() / 10:
        return path
    thinned = QPainterPath()
    thinned.setFillRule(path.fillRule())
    for part in parts:
        corners = pg.functions.ndarray_from_qpolygonf(part) @ (1, 1j)
        for start in (0, 1, 0, 1, 0):
            before, at, after = (corners[start + k : len(corners) - 2 + k : 2] for k in range(3))
            turn = (at - before).conjugate() * (after - at)
            straight = (turn.real >= 0) & (np.abs(turn.imag) <= _UNSEEN * np.abs(after - before))
            corners = np.delete(corners, start + 1 + 2 * np.flatnonzero(straight))
        thinned.addPolygon(
            pg.functions.arrayToQPolygonF(corners.real.round(1), corners.imag.round(1))
        )
    return thinned
