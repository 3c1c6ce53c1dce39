"""Figures as SVG and PNG, always in the colours of paper."""

import atexit
import functools
import gc
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
import pyqtgraph as pg
import shiboken6
from PySide6.QtCore import QBuffer, QEvent, QRect, QRectF, QSize, Qt
from PySide6.QtGui import QImage, QImageWriter, QPaintDevice, QPainter
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import QApplication, QGraphicsPathItem

from dam_gui.presentation.plots.canvas import Canvas, Figure
from dam_gui.presentation.plots.flatten import Flattener
from dam_gui.presentation.plots.fonts import report_font
from dam_gui.presentation.plots.theme import LIGHT

_FEW_DOTS = 20


def start_without_window() -> None:
    """Starts Qt in a process that only draws."""
    if QApplication.instance() is None:
        if sys.platform != "win32":  # there, the offscreen platform has no fonts
            os.environ["QT_QPA_PLATFORM"] = "offscreen"
        QApplication([]).setFont(report_font())


def to_svg(figure: Figure, width: int, height: int) -> bytes:
    buffer = QBuffer()
    generator = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)
    generator.setOutputDevice(buffer)
    generator.setSize(QSize(width, height))
    generator.setViewBox(QRect(0, 0, width, height))
    generator.setResolution(_paper().logicalDpiX())
    with QPainter(generator) as page:
        _paint(figure, width, height, Flattener(page, generator))
    return bytes(buffer.data().data())


def to_png(figure: Figure, width: int, height: int, scale: int = 2) -> bytes:
    return png_of(to_image(figure, width, height, scale))


def to_image(figure: Figure, width: int, height: int, scale: int = 2) -> QImage:
    image = QImage(width * scale, height * scale, QImage.Format.Format_RGB32)
    image.setDevicePixelRatio(scale)
    with QPainter(image) as page:
        page.setRenderHint(QPainter.RenderHint.Antialiasing)
        _paint(figure, width, height, Flattener(page, _paper()))
    image.setDevicePixelRatio(1)
    return image


def png_of(image: QImage) -> bytes:
    buffer = QBuffer()
    QImageWriter(buffer, b"png").write(image)
    return bytes(buffer.data().data())


@functools.cache
def _paper() -> Canvas:
    canvas = Canvas(LIGHT)
    canvas.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
    canvas.setAttribute(Qt.WidgetAttribute.WA_QuitOnClose, False)
    canvas.show()
    # Left to the interpreter's exit, its items are freed in an order that crashes Qt.
    atexit.register(lambda: shiboken6.delete(canvas) if shiboken6.isValid(canvas) else None)
    return canvas


@contextmanager
def _no_collecting() -> Iterator[None]:
    """An earlier figure's item that is freed while Qt paints can crash it."""
    collecting = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if collecting:
            gc.enable()


@_no_collecting()
def _paint(figure: Figure, width: int, height: int, device: QPaintDevice) -> None:
    canvas = _paper()
    canvas.resize(width, height)
    canvas.draw(figure)
    # Axes learn their width only by being painted, and the layout follows a step later.
    for opacity in (0, 0, 1):
        for plot in canvas.plots.values():
            plot.vb.childGroup.setOpacity(opacity)
        if not opacity:
            canvas.grab()
            QApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)
    with _exporting(canvas), QPainter(device) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        area = QRectF(0, 0, width, height)
        painter.fillRect(area, LIGHT.background)
        canvas.scene().render(painter, area, area)


@contextmanager
def _exporting(canvas: Canvas) -> Iterator[None]:
    """Makes markers vector shapes rather than the bitmaps that the screen gets."""
    items = [item for item in canvas.scene().items() if hasattr(item, "setExportMode")]
    dotted = [item for item in items if _is_dots(item)]
    for item in items:
        item.setExportMode(True, {"antialias": True})
    for item in dotted:
        item.setOpacity(0)
    stand_ins = list(map(_strokes_for, dotted))
    try:
        yield
    finally:
        for item in items:
            item.setExportMode(False)
        for item, stand_in in zip(dotted, stand_ins, strict=True):
            shiboken6.delete(stand_in)
            item.setOpacity(1)


def _is_dots(item: Any) -> bool:
    plain = isinstance(item, pg.ScatterPlotItem) and item.opts["symbol"] == "o"
    return plain and item.isVisible() and len(item.data) > _FEW_DOTS and item.opts["size"] > 0


def _strokes_for(dots: pg.ScatterPlotItem) -> QGraphicsPathItem:
    """A stroke of no length with round ends is a dot, at a tenth of a circle's size in SVG."""
    x, y = dots.getData()
    known = np.isfinite(x + y)
    ends = (x[known, None] + [0, 0.1 * (dots.pixelWidth() or 0)]).ravel(), y[known].repeat(2)
    strokes = QGraphicsPathItem(pg.arrayToQPath(*ends, connect="pairs"), dots.parentItem())
    pen = pg.mkPen(dots.opts["brush"].color(), width=dots.opts["size"])
    pen.setCapStyle(Qt.PenCapStyle.RoundCap)
    strokes.setPen(pen)
    return strokes
