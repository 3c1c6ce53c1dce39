"""A zone's control charts, and the stack of lifts in section."""

import numpy as np
import pyqtgraph as pg
from PySide6.QtGui import QColor

from dam_gui.compaction.quality.zones import FillQuality, PlacedLift, ZoneQuality
from dam_gui.presentation.labels import input_label, zone_label
from dam_gui.presentation.plots.canvas import Canvas
from dam_gui.presentation.plots.plot import SYMBOLS, Plot
from dam_gui.presentation.quality_tables import standing
from dam_gui.presentation.table import Status
from dam_gui.support.arrays import Floats
from dam_gui.support.language import tr
from dam_gui.support.severity import Severity

_MOST_NAMED, _MOST_MARKED = 16, 60


def draw_control(zone: ZoneQuality, canvas: Canvas) -> None:
    """Individual values, and under them the moving range."""
    if not zone.counted:
        canvas.message(tr("No test pits yet"))
        return
    theme, density, control = canvas.theme, zone.densities, zone.control
    order, across = np.arange(1.0, len(density) + 1), tr("Pits in order of date")
    title = tr("Zone {zone}", zone=zone_label(zone.zone))
    plot = canvas.plot(title=title, x="" if control else across, y=input_label("dry_density"))
    plot.line(order, density, theme.faint, width=1)
    for name, severity, chosen in (
        (tr("Passed"), Severity.GOOD, [p.passed and p.passed_first_time for p in zone.counted]),
        (tr("Not judged"), Severity.NEUTRAL, [not p.judged for p in zone.counted]),
        (
            tr("Passed on retest"),
            Severity.WATCH,
            [p.passed and not p.passed_first_time for p in zone.counted],
        ),
        (tr("Outside the limits"), Severity.BAD, [p.judged and not p.passed for p in zone.counted]),
    ):
        size = (7 if len(order) < 150 else 4) + 2 * (severity in (Severity.WATCH, Severity.BAD))
        plot.dots(order[chosen], density[chosen], severity.colour, name, size, SYMBOLS[severity])
    if np.isfinite(limits := np.array([place.lowest.limit for place in zone.counted])).any():
        steps = (order[:, None] + (-0.5, 0.5)).ravel()
        plot.line(steps, limits.repeat(2), Severity.BAD.colour, tr("Limit"))
    ends = [0.5, len(order) + 0.5]
    plot.line(ends, [zone.mean] * 2, theme.ink, tr("Mean"), 1)
    if len(order) < 15:
        plot.getAxis("bottom").setTicks([[(k, f"{k:g}") for k in order]])
    if control:
        ranges = canvas.plot(1, x=across, y=tr("Range (g/cm³)"))
        ranges.line(order[1:], np.abs(np.diff(density)), theme.faint, tr("Moving range"), 1, dots=3)
        ranges.line(ends, [control.mean_range] * 2, theme.ink, width=1)
        ranges.line(ends, [control.upper_range] * 2, theme.colour(0), dashed=True)
        for bound in (control.lower, control.upper):
            plot.line(ends, [bound] * 2, theme.colour(0), tr("Control limits"), dashed=True)
        canvas.share_height(3, 2)
        canvas.link_x()


def in_section(quality: FillQuality) -> tuple[list[PlacedLift], list[PlacedLift]]:
    """The lifts that can be drawn, and those whose place or elevation is not known."""
    found: tuple[list[PlacedLift], list[PlacedLift]] = [], []
    for lift in (lift for zone in quality.zones for lift in zone.lifts):
        found[not (len(lift.measures.corners) and np.isfinite(lift.measures.elevation))].append(
            lift
        )
    return found


def draw_stack(quality: FillQuality, canvas: Canvas) -> None:
    """Across the dam and along it. A lift of unknown thickness is a line."""
    if not (lifts := in_section(quality)[0]):
        canvas.message(tr("No lift has a known place and elevation."))
        return
    extents = np.array([lift.measures.extent(quality.axis) for lift in lifts])
    heads = tr("Easting (m)"), tr("Northing (m)")
    heads = (tr("Chainage (m)"), tr("Offset (m)")) if quality.axis else heads
    for row, side in enumerate((1, 0)):
        plot = canvas.plot(row, x=heads[side], y=tr("Elevation (m)"))
        _stack(plot, lifts, extents[:, side], keyed=bool(row))


def _stack(plot: Plot, lifts: list[PlacedLift], ends: Floats, keyed: bool) -> None:
    top = np.array([lift.measures.elevation for lift in lifts])
    bottom = top - np.nan_to_num([lift.measures.thickness for lift in lifts])
    kinds: dict[Status, list[int]] = {}
    for row, lift in enumerate(lifts):
        kinds.setdefault(standing(lift), []).append(row)
    # Passing lifts first, so that they hide no other.
    for status, rows in sorted(kinds.items(), key=lambda k: k[0].severity is not Severity.GOOD):
        colour, symbol = status.severity.colour, SYMBOLS[status.severity]
        if not (lift := lifts[rows[0]]).current:
            colour, symbol = plot.theme.colour(0 if lift.verdict is None else 3), "x"
            symbol = "star" if lift.released else symbol if lift.verdict is None else "+"
        fill, (left, right) = QColor(colour), ends[rows].T
        fill.setAlpha(110)
        sides = {"x0": left, "x1": right, "y0": bottom[rows], "y1": top[rows]}
        plot.addItem(pg.BarGraphItem(**sides, brush=fill, pen=pg.mkPen(colour)))
        plot.key.add(status.text * keyed, pg.mkPen(colour), symbol)
        if len(lifts) <= _MOST_MARKED or status.severity is not Severity.GOOD:
            plot.dots((left + right) / 2, (top + bottom)[rows] / 2, colour, "", 8, symbol)
    # Side by side in one view, lifts lie over each other in the other, and so would their names.
    clear = np.ptp(np.r_[top, bottom]) / _MOST_NAMED, np.ptp(ends) / 6
    named: list[tuple[float, float]] = []
    for row in range(len(lifts)) if len(lifts) <= _MOST_MARKED else ():
        z, x = (top[row] + bottom[row]) / 2, ends[row, 0]
        if all(abs(z - a) > clear[0] or abs(x - b) > clear[1] for a, b in named):
            named.append((z, x))
            plot.text(x, z, lifts[row].name[:16], (-0.1, 0.5))

    def readout(x: float, y: float) -> str:
        under = (ends[:, 0] <= x) & (x <= ends[:, 1]) & (bottom - 0.05 <= y) & (y <= top + 0.05)
        found = (lifts[row] for row in np.flatnonzero(under)[:4])
        return "  ·  ".join([f"{x:.1f}, {y:.2f}", *(f"{f.name} {standing(f)}" for f in found)])

    plot.readout = readout
