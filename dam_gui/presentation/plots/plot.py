"""One pair of axes, and the marks that figures put on it.

All text given to it is plain. Along an axis of dates, numbers are days since 1970.
"""

from collections.abc import Callable, Sequence

import numpy as np
import pyqtgraph as pg
from numpy.typing import ArrayLike, NDArray
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPen

from dam_gui.presentation.plots.axes import DateAxis, NumberAxis, date_text, position
from dam_gui.presentation.plots.lettering import Caption, Legend, Notes
from dam_gui.presentation.plots.theme import Theme
from dam_gui.support.arrays import Floats
from dam_gui.support.severity import Severity

# Past this many samples a curve is thinned to its peaks and drawn one pixel wide.
_MANY, _HAIRLINE = 4000, 0
MOST_CURVES = 24
"""That colours and dashes can tell apart."""
_STYLES = Qt.PenStyle.SolidLine, Qt.PenStyle.DashLine, Qt.PenStyle.DotLine
SYMBOLS = {Severity.GOOD: "o", Severity.WATCH: "t1", Severity.BAD: "s", Severity.NEUTRAL: "d"}


class Plot(pg.PlotItem):
    def __init__(self, theme: Theme, dates: bool) -> None:
        axes = {"left": NumberAxis("left"), "bottom": DateAxis() if dates else NumberAxis("bottom")}
        super().__init__(axisItems=axes, enableMenu=False)
        self.theme, self.dates = theme, dates
        self.key, self.heading = Legend(theme.ink), Caption(theme.ink, bold=True)
        # Its own title cannot shrink. Left outside the layout, that would crash Qt on exit.
        self.layout.removeItem(self.titleLabel)
        self.layout.addItem(self.titleLabel, 0, 0)
        self.layout.addItem(self.heading, 0, 1)
        self.layout.setRowMaximumHeight(0, 100)
        self.layout.addItem(self.key, 4, 1)
        self.notes = Notes(self.vb, theme.ink, _faded(theme.background, 205))
        self.readout: Callable[[float, float], str] = self._nearest
        """The hover text for a position; a map replaces it."""
        self.pick: Callable[[float, float], str] | None = None
        """The name of what a click at a position chooses, where a figure offers a choice."""
        self._series: list[tuple[str, Floats, Floats]] = []
        self._categories: Sequence[str] = ()
        for side, axis in axes.items():
            axis.setPen(theme.faint)
            axis.setTextPen(theme.ink)
            axis.enableAutoSIPrefix(False)
            axis.setStyle(maxTickLevel=1, hideOverlappingLabels=40 if side == "bottom" else False)
            axis.setZValue(-1000)
        self.showGrid(x=True, y=True, alpha=0.25)

    def reset(self, title: str, x_label: str, y_label: str) -> None:
        """As new, which is far quicker than making a new plot."""
        self.clear()
        self.key.clear()
        self.notes.clear()
        self._series, self._categories, self.readout = [], (), self._nearest
        self.heading.show_text(title)
        for side, label in (("bottom", x_label), ("left", y_label)):
            axis = self.getAxis(side)
            axis.name(label, self.theme.ink)
            axis.setTicks(None)
            axis.setStyle(showValues=True)
        self.pick = None
        self.getAxis("left").setWidth(None)
        self.setXLink(None)
        self.setLogMode(False, False)
        self.invertY(False)
        self.setAspectLocked(False)
        self.vb.setAutoVisible(y=False)
        self.enableAutoRange()

    def line(
        self,
        x: ArrayLike,
        y: ArrayLike,
        colour: str,
        name: str = "",
        width: float = 1.5,
        dashed: bool = False,
        dots: float = 0,
    ) -> None:
        """A curve, broken where `y` is NaN. `dots` is the size of a marker on each sample."""
        self._curve(x, y, self._pen(colour, width, _STYLES[dashed]), name, dots)

    def series(self, number: int, x: ArrayLike, y: ArrayLike, name: str, width: float) -> None:
        """One of many curves: once the colours are used up, dashes tell them apart."""
        style = _STYLES[number // len(self.theme.series) % len(_STYLES)]
        self._curve(x, y, self._pen(self.theme.colour(number), width, style), name)

    def bundle(self, curves: Sequence[tuple[str, Floats, Floats]]) -> None:
        """Named curves. If they are too many for a legend, only the pointer names them."""
        if len(curves) <= MOST_CURVES:
            width = 1.2 if sum(len(x) for _, x, _ in curves) <= _MANY else _HAIRLINE
            for number, (name, x, y) in enumerate(curves):
                self.series(number, x, y, name, width)
            return
        noted, colours = [self._note(*curve) for curve in curves], self.theme.series
        for number, colour in enumerate(colours):
            own = [np.c_[np.array(curve), [np.nan] * 2] for curve in noted[number :: len(colours)]]
            pen = self._pen(colour, _HAIRLINE)
            self.plot(*np.hstack(own), pen=pen, connect="finite", antialias=False)

    def stems(self, x: ArrayLike, heights: ArrayLike, colour: str, name: str = "") -> None:
        """Thin bars, quick to draw by the thousand."""
        xs, ys = self._note(name, x, heights)
        self.key.add(name, pen := self._pen(colour, 2 if len(xs) < 200 else _HAIRLINE))
        wet = (ys != 0) | (np.arange(len(ys)) == 0)
        ends = np.repeat(xs[wet], 2), np.c_[0 * ys, ys][wet].ravel()
        self.addItem(pg.PlotCurveItem(*ends, pen=pen, connect="pairs", antialias=False))

    def dots(
        self,
        x: ArrayLike,
        y: ArrayLike,
        colour: str,
        name: str = "",
        size: float = 4,
        symbol: str = "o",
    ) -> None:
        """Markers; a time series too dense for them becomes a line, and none get no legend."""
        if self.dates and np.size(x) > _MANY:
            self.line(x, y, colour, name)
        elif np.size(x):
            self.key.add(name, self._pen(colour), symbol)
            style = {"symbolSize": size, "symbolPen": None, "symbolBrush": QColor(colour)}
            self.plot(*self._note(name, x, y), pen=None, symbol=symbol, antialias=True, **style)

    def band(
        self, x: ArrayLike, lower: ArrayLike, upper: ArrayLike, colour: str, name: str = ""
    ) -> None:
        xs, low, high = position(x, self.dates), position(lower), position(upper)
        known = np.isfinite(low + high)
        fill = _faded(colour)
        self.key.add(name, self._pen(fill, 9))
        if known.any():
            outline = np.r_[xs[known], xs[known][::-1]], np.r_[low[known], high[known][::-1]]
            area = pg.PlotCurveItem(*outline, pen=None, brush=fill, fillLevel="enclosed")
            area.setZValue(-10)
            self.addItem(area)

    def bars(
        self, x: ArrayLike, heights: ArrayLike, colour: str, name: str = "", width: float = 0.7
    ) -> None:
        xs, ys = self._note(name, x, heights)
        self.key.add(name, self._pen(colour, 9))
        self.addItem(
            pg.BarGraphItem(x=xs, height=ys, width=width, brush=colour, pen=self._pen(colour, 0.5))
        )

    def box(self, x: float, values: Floats, colour: str, name: str = "") -> None:
        """Quartiles, whiskers to 1.5 times their distance, and the values beyond."""
        low, middle, high = np.percentile(values, [25, 50, 75])
        inside = np.abs(values - (low + high) / 2) <= 2 * (high - low)
        least, most = values[inside].min(initial=low), values[inside].max(initial=high)
        self.addItem(
            pg.BarGraphItem(x=[x], y0=[low], y1=[high], width=0.5, brush=_faded(colour), pen=colour)
        )
        self.line([x] * 5, [least, low, np.nan, high, most], colour)
        self.line([x - 0.25, x + 0.25], [middle, middle], colour, width=2.5)
        beyond = np.sort(values[~inside])
        shown = beyond[np.linspace(0, len(beyond) - 1, min(len(beyond), 200)).astype(int)]
        self.dots(np.full(len(shown), x), shown, colour, size=3)

    def rule(self, at: ArrayLike, colour: str, name: str = "", vertical: bool = False) -> None:
        """A dashed line right across the plot."""
        pen, place = self._pen(colour, 1, _STYLES[1]), float(position(at, vertical and self.dates))
        self.key.add(name, pen)
        self.addItem(pg.InfiniteLine(place, 90 if vertical else 0, pen))

    def shade(self, start: float, end: float, colour: str, name: str = "") -> None:
        """Tints a stretch of the x axis."""
        fill = _faded(colour, 35)
        self.key.add(name, self._pen(fill, 9))
        edges = position([start, end], self.dates).tolist()
        region = pg.LinearRegionItem(edges, brush=fill, pen=pg.mkPen(None), movable=False)
        region.setZValue(-20)
        self.addItem(region, ignoreBounds=True)

    def text(
        self, x: float, y: float, text: str, anchor: tuple[float, float] = (0.5, 1.35)
    ) -> None:
        """On a patch of the background, so that it can be read over a map.

        It moves aside from an earlier text, or is left out until zooming in makes room.
        """
        self.notes.add(x, y, text, anchor)

    def tag(self, text: str, colour: str) -> None:
        """In the top left corner, where a legend would take too much room."""
        self.notes.tag(text, colour)

    def image(self, pixels: NDArray[np.uint8], area: QRectF) -> None:
        """RGBA by row and column, under all else."""
        item = pg.ImageItem(pixels, axisOrder="row-major", autoLevels=False, rect=area)
        item.setZValue(-50)
        self.addItem(item)

    def categories(self, names: Sequence[str], side: str = "bottom") -> None:
        """Names the positions 0, 1, 2... of an axis."""
        self.getAxis(side).setTicks([list(enumerate(names))])
        if side == "bottom":
            self._categories = names
            self.setXRange(-0.6, len(names) - 0.4, padding=0)

    def _curve(self, x: ArrayLike, y: ArrayLike, pen: QPen, name: str, dots: float = 0) -> None:
        xs, ys = self._note(name, x, y)
        if many := len(xs) > _MANY:
            pen.setWidth(1)
        self.key.add(name, pen)
        marked = dots and np.isfinite(ys).any() and not (many and self.dates)
        style = {"symbol": "o", "symbolSize": dots, "symbolPen": None, "symbolBrush": pen.color()}
        curve = self.plot(
            xs, ys, pen=pen, connect="finite", antialias=not many, **(style if marked else {})
        )
        if many and np.all(np.diff(xs) >= 0):
            curve.setDownsampling(auto=True, method="peak")
            curve.setClipToView(True)

    def _note(self, name: str, x: ArrayLike, y: ArrayLike) -> tuple[Floats, Floats]:
        xs, ys = position(x, self.dates), position(y)
        self._series.append((name, xs, ys))
        return xs, ys

    def _nearest(self, x: float, y: float) -> str:
        """The sample closest to a position, as the eye judges it."""
        per_x, per_y = self.vb.viewPixelSize()
        closest, text = np.inf, ""
        for name, xs, ys in self._series:
            distance = ((self._scaled("bottom", xs) - x) / per_x) ** 2
            distance += ((self._scaled("left", ys) - y) / per_y) ** 2
            if np.isfinite(distance).any() and distance[i := np.nanargmin(distance)] < closest:
                closest, text = distance[i], f"{name}  {self._x_text(xs[i])}:  {ys[i]:.5g}".strip()
        return text

    def _scaled(self, side: str, values: Floats) -> Floats:
        return np.log10(np.maximum(values, 1e-300)) if self.getAxis(side).logMode else values

    def _x_text(self, x: float) -> str:
        if self._categories:
            return self._categories[int(np.clip(round(x), 0, len(self._categories) - 1))]
        return date_text(x) if self.dates else f"{x:.8g}"

    def _pen(self, colour: str | QColor, width: float = 1, style: Qt.PenStyle = _STYLES[0]) -> QPen:
        # Qt draws lines one pixel wide many times faster, so those for dense curves stay so.
        pen: QPen = pg.mkPen(colour, width=width * self.theme.pixel or 1, style=style)
        pen.setCapStyle(Qt.PenCapStyle.FlatCap)
        return pen


def _faded(colour: str, alpha: int = 55) -> QColor:
    faded = QColor(colour)
    faded.setAlpha(alpha)
    return faded
