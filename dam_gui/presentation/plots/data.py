"""Figures of data as it is imported and reviewed."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from dam_gui.presentation.labels import EVENT_LABELS, FAULT_LABELS
from dam_gui.presentation.plots.canvas import Canvas
from dam_gui.presentation.plots.plot import Plot
from dam_gui.presentation.plots.settlement import downward
from dam_gui.project.register import Instrument
from dam_gui.project.reviewed import Record
from dam_gui.project.series import Proposal
from dam_gui.settlement.records.screening import FLAT, GAP, OFFSET, SPIKE
from dam_gui.support.arrays import Floats, Ints
from dam_gui.support.clock import DAY_SECONDS, days_of
from dam_gui.support.language import tr
from dam_gui.support.severity import Severity
from dam_gui.tables.kinds import KINDS
from dam_gui.tables.layout.roles import Role
from dam_gui.tables.parsing.units import known

_MOST_CURVES, _MOST_SAMPLES, _MOST_SHADES = 8, 3000, 30
_SYMBOLS = {SPIKE: "t1", OFFSET: "d"}
_STAMPS_A_DAY = DAY_SECONDS * 1e6


@dataclass(frozen=True)
class Panel:
    """One plot of a sketch. `style` is a `Kind.style`, or dates."""

    x_label: str
    y_label: str
    style: str
    curves: list[tuple[str, Floats, Floats]]
    title: str = ""
    quantity: str = ""


def sketch(kind: str, frame: pd.DataFrame, entries: dict[str, Instrument]) -> list[Panel]:
    """A table thinned to what a glance needs, so that drawing it is quick."""
    table, roles = KINDS[kind], KINDS[kind].roles
    if table.instruments:
        return [_readings_panel(frame, entries)]
    if table.dated:
        return [
            Panel(
                "", role.measure, "dates", [("", x, y)], tr(role.label) if name in roles else name
            )
            for name, x, y in _curves(frame, "point", "date", "value")
            for role in [roles.get(name) or roles[table.value_role]]
        ]
    numbers = [name for name in roles if name in frame and frame[name].dtype.kind == "f"]
    if not (axes := [name for name in table.axes or numbers[:2] if name in frame]):
        return []
    if table.style == "dots":
        rows = frame[:_MOST_SAMPLES]
        x = rows[axes[0]].to_numpy() if len(axes) > 1 else np.arange(1.0, len(rows) + 1)
        label = _label(roles[axes[0]]) if len(axes) > 1 else tr("Row")
        return [Panel(label, _label(roles[axes[-1]]), "dots", [("", x, rows[axes[-1]].to_numpy())])]
    by, (across, up) = table.name_role or "lift", axes
    frame = frame if by in frame else frame.assign(**{by: ""})
    curves = _curves(
        frame.sort_values([by, across]) if table.style == "log" else frame, by, across, up
    )
    title = shown_of(len(curves), frame[by].nunique())
    return [Panel(_label(roles[across]), _label(roles[up]), table.style, curves, title)]


def draw_sketch(panels: list[Panel], canvas: Canvas) -> None:
    for row, panel in enumerate(panels):
        dates = panel.style == "dates"
        plot = canvas.plot(row, title=panel.title, x=panel.x_label, y=panel.y_label, dates=dates)
        plot.setAspectLocked(panel.style in ("map", "outline"))
        plot.setLogMode(x=panel.style == "log")
        downward(plot, panel.quantity, *(y for _, _, y in panel.curves))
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
    downward(plot, record.quantity, record.values)
    if raw:
        plot.line(record.raw_stamps / _STAMPS_A_DAY, record.raw_drawn, theme.faint, tr("Raw"), 1)
    if corrected:
        days, dots = record.stamps / _STAMPS_A_DAY, 3 if len(record.stamps) <= 400 else 0
        plot.line(days, record.values, theme.colour(0), tr("Corrected"), 1, dots=dots)
    _draw_proposals(plot, record, [p for p in record.proposals if p.accepted is None])
    for event in record.events[:_MOST_SHADES]:
        name = tr(
            "{event} {date}", event=tr(EVENT_LABELS[event.kind]), date=f"{event.date:%Y-%m-%d}"
        )
        plot.rule(np.datetime64(event.date), theme.colour(6), name, vertical=True)
    if marked is not None:
        plot.dots(*_at(record, np.unique(marked)), Severity.BAD.colour, tr("Picked"), 15, "x")


def _draw_proposals(plot: Plot, record: Record, proposals: list[Proposal]) -> None:
    for fault, colour in ((SPIKE, Severity.WATCH.colour), (OFFSET, plot.theme.colour(3))):
        stamps = [t for p in proposals if p.fault == fault for t in {p.first, p.last}]
        if stamps:
            name = tr("{fault}?", fault=tr(FAULT_LABELS[fault]))
            plot.dots(*_at(record, np.array(stamps[:1000])), colour, name, 12, _SYMBOLS[fault])
    for fault, colour in ((FLAT, plot.theme.colour(2)), (GAP, plot.theme.colour(4))):
        name = tr("{fault}?", fault=tr(FAULT_LABELS[fault]))
        for span in [p for p in proposals if p.fault == fault][:_MOST_SHADES]:
            plot.shade(span.first / _STAMPS_A_DAY, span.last / _STAMPS_A_DAY, colour, name)


def _at(record: Record, stamps: Ints) -> tuple[Floats, Floats]:
    """The corrected values at these times, and the raw ones where those were left out."""
    values = np.interp(stamps, record.raw_stamps, record.raw_drawn)
    if len(record.stamps):
        place = np.minimum(np.searchsorted(record.stamps, stamps), len(record.stamps) - 1)
        values = np.where(record.stamps[place] == stamps, record.values[place], values)
    return stamps / _STAMPS_A_DAY, values


def _label(role: Role) -> str:
    name = tr(role.label)
    return (
        tr("{quantity} ({unit})", quantity=name, unit=role.measure) if known(role.measure) else name
    )


def _readings_panel(frame: pd.DataFrame, entries: dict[str, Instrument]) -> Panel:
    points = [entries.get(name) or Instrument(name) for name in frame["point"].unique()]
    unit, quantity = points[0].unit, points[0].quantity
    alike = [p.name for p in points if (p.unit, p.quantity) == (unit, quantity)][:_MOST_CURVES]
    curves = _curves(frame[frame["point"].isin(alike)], "point", "date", "value")
    label = tr("Value ({unit})", unit=unit)
    return Panel("", label, "dates", curves, shown_of(len(curves), len(points)), quantity)


def shown_of(shown: int, count: int) -> str:
    return tr("The first {shown} of {count}", shown=shown, count=count) if shown < count else ""


def _curves(frame: pd.DataFrame, by: str, x: str, y: str) -> list[tuple[str, Floats, Floats]]:
    curves = []
    for name in frame[by].unique()[:_MOST_CURVES]:
        rows = frame[frame[by] == name]
        rows = rows.sort_values(x) if x == "date" else rows
        xs, ys = days_of(rows[x]) if x == "date" else rows[x].to_numpy(), rows[y].to_numpy()
        if len(xs) > _MOST_SAMPLES:
            # The extremes of each stretch, so that a spike still shows.
            size = -(-2 * len(xs) // _MOST_SAMPLES)
            parts = ys[: len(ys) // size * size].reshape(-1, size)
            starts = np.arange(len(parts)) * size
            kept = np.unique([starts + parts.argmin(1), starts + parts.argmax(1)])
            xs, ys = xs[kept], ys[kept]
        curves.append((str(name), xs, ys))
    return curves
