"""Axes of dates and of numbers."""

import re
from collections.abc import Sequence
from html import escape
from typing import Any

import numpy as np
import pyqtgraph as pg
from numpy.typing import ArrayLike
from PySide6.QtGui import QFontMetricsF

from dam_gui.presentation.plots.lettering import shortened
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


class _Axis(pg.AxisItem):
    """A label that is longer than its axis takes two lines or is shortened, and keeps its unit."""

    title = _shown = ""

    def name(self, title: str, ink: str) -> None:
        self.title = self._shown = title
        self.label.setTextWidth(-1)
        self.setLabel(escape(title), color=ink)
        self.showLabel(bool(title))
        self.resizeEvent()

    def resizeEvent(self, event: Any = None) -> None:
        if self.title and (shown := self._fitted()) != self._shown:
            self._shown = shown
            self.labelText = f"<center>{escape(shown)}</center>".replace("\n", "<br>")
            self.label.setTextWidth(-1)
            self.label.setHtml(self.labelString())
            self.label.setTextWidth(self.label.document().idealWidth())
        super().resizeEvent(event)

    def _fitted(self) -> str:
        metrics, upright = QFontMetricsF(self.label.font()), self.orientation == "left"
        room = self.height() + 6 if upright else self.width() + 40
        parts = re.fullmatch(r"(.+?) ?([(（].*)", self.title)
        if metrics.horizontalAdvance(self.title) <= room or not parts:
            return shortened(metrics, self.title, max(room, 40))
        if upright:
            return "\n".join(shortened(metrics, part, max(room, 40)) for part in parts.groups())
        spare = room - metrics.horizontalAdvance(parts[2])
        return f"{shortened(metrics, parts[1], spare)} {parts[2]}"


class DateAxis(_Axis):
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


class NumberAxis(_Axis):
    """Prints survey coordinates in full, where pyqtgraph would round them to six digits."""

    def tickSpacing(self, least: float, most: float, size: float) -> list[tuple[float, float]]:
        """Wider than pyqtgraph's where its numbers would touch."""
        levels: list[tuple[float, float]] = super().tickSpacing(least, most, size)
        if self.logMode or not levels or size <= 0:
            return levels
        ends = [round(end / levels[0][0]) * levels[0][0] for end in (least, most)]
        digits = max(map(len, self.tickStrings(ends, 1, 1)))
        need = (most - least) / size * (15 if self.orientation == "left" else 8 * digits + 10)
        if levels[0][0] >= need:
            return [level for level in levels if level[0] >= need]
        steps = np.array([1, 2, 5, 10]) * 10 ** np.floor(np.log10(need))
        return [(float(steps[steps >= need][0]), 0)]

    def tickStrings(self, values: Sequence[float], scale: float, spacing: float) -> list[str]:
        if self.logMode:
            return list(super().tickStrings(values, scale, spacing))
        return [f"{round(value, 12):z.10g}" for value in values]
