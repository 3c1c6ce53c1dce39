"""Figures of data as it is imported and reviewed."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from dam_gui.presentation.labels import EVENT_LABELS, FAULT_LABELS
from dam_gui.presentation.plots.axes import position
from dam_gui.presentation.plots.canvas import Canvas
from dam_gui.presentation.plots.plot import Plot
from dam_gui.project.reviewed import Proposal, Record
from dam_gui.settlement.records.screening import FLAT, GAP, OFFSET, SPIKE
from dam_gui.support.arrays import Floats, Ints
from dam_gui.support.language import tr
from dam_gui.support.severity import Severity
from dam_gui.tables.kinds import KINDS

_MOST_CURVES, _MOST_SAMPLES, _MOST_SHADES = 8, 3000, 30
_SYMBOLS = {SPIKE: "t1", OFFSET: "d"}


@dataclass(frozen=True)
class Panel:
    """One plot of a sketch. `style` is dates, map, outline, log or dots."""

    x_label: str
    y_label: str
    style: str
    curves: list[tuple[str, Floats, Floats]]
    title: str = ""


def sketch(kind: str, frame: pd.DataFrame, units: dict[str, str]) -> list[Panel]:
    """A table thinned to what a glance needs, so that drawing it is quick. `units` is by point."""
    roles = KINDS[kind].roles
    if kind == "readings":
        return [_readings_panel(frame, units)]
    if KINDS[kind].dated:
        return [
            Panel("", roles[name].measure, "dates", [("", x, y)], tr(roles[name].label))
            for name, x, y in _curves(frame, "point", "date", "value")
        ]
    if kind == "sieves":
        curves = _curves(
            frame.sort_values(["sample", "size_mm"]), "sample", "size_mm", "passing_pct"
        )
        title = _shown(len(curves), frame["sample"].nunique())
        return [Panel(tr("Sieve size (mm)"), tr("Passing (%)"), "log", curves, title)]
    if kind == "pits":
        moist = "moisture" in frame
        x = frame["moisture"].to_numpy() if moist else np.arange(1.0, len(frame) + 1)
        curve = ("", x[:_MOST_SAMPLES], frame["dry_density"].to_numpy()[:_MOST_SAMPLES])
        label = tr("Moisture (%)") if moist else tr("Pit number")
        return [Panel(label, tr("Dry density (g/cm³)"), "dots", [curve])]
    style = "outline" if kind == "boundary" else "map"
    return [Panel(tr("Easting (m)"), tr("Northing (m)"), style, _curves(frame, "lift", "x", "y"))]


def draw_sketch(panels: list[Panel], canvas: Canvas) -> None:
    for row, panel in enumerate(panels):
        dates = panel.style == "dates"
        plot = canvas.plot(row, title=panel.title, x=panel.x_label, y=panel.y_label, dates=dates)
        plot.setAspectLocked(panel.style in ("map", "outline"))
        plot.setLogMode(x=panel.style == "log")
        for number, (name, x, y) in enumerate(panel.curves):
            colour = canvas.theme.colour(number + row)
            if panel.style == "outline":
                plot.line(np.append(x, x[:1]), np.append(y, y[:1]), colour, name)
            elif panel.style in ("map", "dots") or len(x) < 3:
                plot.dots(x, y, colour, name)
            else:
                plot.line(x, y, colour, name, width=1)


def draw_record(
    record: Record, raw: bool, corrected: bool, marked: tuple[int, int] | None, canvas: Canvas
) -> None:
    """`marked` is the span of time that the engineer has picked."""
    theme = canvas.theme
    label = tr("Value ({unit})", unit=record.unit)
    plot = canvas.plot(title=record.channel.title, y=label, dates=True)
    if raw:
        plot.line(_dates(record.raw_stamps), record.raw_drawn, theme.faint, tr("Raw"), width=1)
    if corrected:
        plot.line(_dates(record.stamps), record.values, theme.colour(0), tr("Corrected"), width=1)
        if len(record.stamps) <= 400:
            plot.dots(_dates(record.stamps), record.values, theme.colour(0), size=3)
    _draw_proposals(plot, record, [p for p in record.proposals if p.accepted is None])
    for event in record.events[:_MOST_SHADES]:
        name = tr(
            "{event} {date}", event=tr(EVENT_LABELS[event.kind]), date=f"{event.date:%Y-%m-%d}"
        )
        plot.rule(np.datetime64(event.date), theme.colour(6), name, vertical=True)
    if marked is not None:
        stamps = np.unique(marked)
        stamps, values = _at(record, stamps)
        plot.dots(stamps, values, Severity.BAD.colour, tr("Picked"), size=15, symbol="x")


def _draw_proposals(plot: Plot, record: Record, proposals: list[Proposal]) -> None:
    for fault, colour in ((SPIKE, Severity.WATCH.colour), (OFFSET, plot.theme.colour(3))):
        stamps = [t for p in proposals if p.fault == fault for t in {p.first, p.last}]
        if stamps:
            name = tr("{fault}?", fault=tr(FAULT_LABELS[fault]))
            plot.dots(*_at(record, np.array(stamps[:1000])), colour, name, 12, _SYMBOLS[fault])
    for fault, colour in ((FLAT, plot.theme.colour(2)), (GAP, plot.theme.colour(4))):
        spans = [p for p in proposals if p.fault == fault][:_MOST_SHADES]
        for number, span in enumerate(spans):
            name = "" if number else tr("{fault}?", fault=tr(FAULT_LABELS[fault]))
            plot.shade(span.first / 1e6, span.last / 1e6, colour, name)


def _at(record: Record, stamps: Ints) -> tuple[Floats, Floats]:
    """The corrected values at these times, and the raw ones where those were left out."""
    values = np.interp(stamps, record.raw_stamps, record.raw_drawn)
    if len(record.stamps):
        place = np.minimum(np.searchsorted(record.stamps, stamps), len(record.stamps) - 1)
        values = np.where(record.stamps[place] == stamps, record.values[place], values)
    return _dates(stamps), values


def _dates(stamps: Ints) -> Floats:
    return stamps / 1e6


def _readings_panel(frame: pd.DataFrame, units: dict[str, str]) -> Panel:
    names = list(frame["point"].unique())
    unit = units.get(names[0], "mm")
    alike = [name for name in names if units.get(name, "mm") == unit][:_MOST_CURVES]
    curves = _curves(frame[frame["point"].isin(alike)], "point", "date", "value")
    label = tr("Value ({unit})", unit=unit)
    return Panel("", label, "dates", curves, _shown(len(curves), len(names)))


def _shown(shown: int, count: int) -> str:
    return tr("The first {shown} of {count}", shown=shown, count=count) if shown < count else ""


def _curves(frame: pd.DataFrame, by: str, x: str, y: str) -> list[tuple[str, Floats, Floats]]:
    curves = []
    for name in frame[by].unique()[:_MOST_CURVES]:
        rows = frame[frame[by] == name]
        rows = rows.sort_values(x) if x == "date" else rows
        xs, ys = position(rows[x].to_numpy()), rows[y].to_numpy()
        if len(xs) > _MOST_SAMPLES:
            # The extremes of each stretch, so that a spike still shows.
            size = -(-2 * len(xs) // _MOST_SAMPLES)
            parts = ys[: len(ys) // size * size].reshape(-1, size)
            starts = np.arange(len(parts)) * size
            kept = np.unique([starts + parts.argmin(1), starts + parts.argmax(1)])
            xs, ys = xs[kept], ys[kept]
        curves.append((str(name), xs, ys))
    return curves
