"""Any points and loads: over time, as rates, against each other, and as profiles."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from dam_gui.presentation.exploring import Held, Monitored
from dam_gui.presentation.plots.canvas import Canvas
from dam_gui.presentation.plots.data import shown_of
from dam_gui.presentation.plots.plot import MOST_CURVES, Plot
from dam_gui.presentation.plots.profiles import draw_profile
from dam_gui.presentation.plots.settlement import downward, reading_axis
from dam_gui.project.views import View
from dam_gui.settlement.forecast.slowing import RATE_DAYS
from dam_gui.settlement.records.load_registry import LOADS
from dam_gui.settlement.records.sampling import between, changes, longest_wait
from dam_gui.settlement.records.series import Series
from dam_gui.support.arrays import Floats, Mask
from dam_gui.support.language import tr
from dam_gui.support.messages import words

_MOST_AXES = 4
_FEW = 60
_LOAD_COLOURS = {"level": 0, "fill": 7, "rain": 5, "temperature": 1}


def draw_view(holdings: Monitored, view: View, canvas: Canvas) -> None:
    """Nothing after `view.until` is shown, or used. Points that are not held are passed over."""
    last = np.inf if view.until is None else view.until
    chosen = holdings.only(view.points).points.values()
    points = [replace(point, readings=point.readings.until(last)) for point in chosen]
    loads = {
        name: holdings.loads[name].until(last) for name in view.loads if name in holdings.loads
    }
    loads = {name: series for name, series in loads.items() if _within(series, view).any()}
    read = [point for point in points if _within(point.readings, view).any()]
    if not read and (points or not loads or view.style in ("against", "profile")):
        late = tr("These points have no readings in this period. Choose other dates or points.")
        canvas.message(late if points else tr("Choose one or more points from the list."))
    elif view.style == "profile":
        draw_profile(_by_axis(read), view, canvas)
    elif view.style != "against":
        _draw_times(read, loads, view, canvas)
    elif view.loads and not loads:
        canvas.message(tr("That load was not measured in this period. Choose another record."))
    else:
        _draw_against(points, loads, view, canvas)


def load_title(name: str) -> str:
    return words(f"load_title.{name}")


def _draw_times(points: list[Held], loads: dict[str, Series], view: View, canvas: Canvas) -> None:
    rows, rates = _by_axis(points[:MOST_CURVES])[:_MOST_AXES], view.style == "rate"
    for row, alike in enumerate(rows):
        title = "" if row else shown_of(sum(map(len, rows)), len(points))
        rate = tr("Rate ({unit}/30 d)", unit=alike[0].entry.unit)
        plot = canvas.plot(row, title=title, y=rate if rates else _axis(alike[0]), dates=True)
        curves = [
            changes(p.readings, RATE_DAYS, p.resets) if rates else p.readings.values for p in alike
        ]
        for number, (point, values) in enumerate(zip(alike, curves, strict=True)):
            x, y = _broken(point.readings, point.readings.days, values, view)
            _curve(plot, sum(map(len, rows[:row])) + number, x, y, point.entry.name, len(points))
        if not rates:
            downward(plot, alike[0].entry.quantity, *(p.readings.values for p in alike))
        elif not any(np.isfinite(values).any() for values in curves):
            plot.tag(tr("A rate needs 30 days of readings."), plot.theme.ink)
    units = list(dict.fromkeys(LOADS[name].unit for name in loads))
    ranges = {}
    for row, unit in enumerate(units, len(rows)):
        plot = canvas.plot(row, y=unit, dates=True)
        own = {name: series for name, series in loads.items() if LOADS[name].unit == unit}
        for name, series in own.items():
            _draw_load(plot, name, series, view)
        values = np.concatenate([series.values[_within(series, view)] for series in own.values()])
        low = 0 if any(LOADS[name].summed for name in own) else values.min()
        ranges[plot] = low, values.max() + 0.5 * max(values.max() - low, 1)  # room for the names
    canvas.link_x()
    shares = [max(12 // len(rows), 6) for _ in rows] + [4] * len(units)
    canvas.share_height(*shares[:-1], shares[-1] + 2)  # the last has the dates
    canvas.one_legend()
    for plot, (low, high) in ranges.items():
        plot.setYRange(low, high, padding=0.04)
    records = [*(point.readings for point in points), *loads.values()]
    days = np.concatenate([own.days[_within(own, view)] for own in records[: len(points) or None]])
    first = days.min() if view.since is None else view.since
    canvas.one_date_axis(first, days.max() if view.until is None else view.until)


def _draw_load(plot: Plot, name: str, series: Series, view: View) -> None:
    colour = plot.theme.colour(_LOAD_COLOURS.get(name, 2))
    if LOADS[name].summed:
        own = series[_within(series, view)]
        plot.stems(own.days, own.values, colour, load_title(name))
    else:
        x, y = _broken(series, series.days, series.values, view)
        plot.line(x, y, colour, load_title(name), 0 if len(x) > 400 else 1.5)
        plot.dots(x[_alone(y)], y[_alone(y)], colour, size=3)
    plot.key.clear()
    plot.tag(load_title(name), colour)


def _draw_against(points: list[Held], loads: dict[str, Series], view: View, canvas: Canvas) -> None:
    across = {
        tr("{quantity} ({unit})", quantity=load_title(name), unit=LOADS[name].unit): series
        for name, series in loads.items()
    }
    if not across:
        first, *points = points
        label = tr("{quantity} ({unit})", quantity=first.entry.name, unit=first.entry.unit)
        across = {label: first.readings}
    if not points:
        canvas.message(tr("Choose a load or a second point to plot against."))
        return
    rows = _by_axis(points[:MOST_CURVES])[:_MOST_AXES]
    for column, (label, other) in enumerate(across.items()):
        for row, alike in enumerate(rows):
            title = "" if row or column else shown_of(sum(map(len, rows)), len(points))
            plot, paired = canvas.plot(row, column, title=title, x=label, y=_axis(alike[0])), False
            for number, point in enumerate(alike):
                own = point.readings
                # A load is a day's, whatever the hour of the reading.
                x = between(other, np.floor(own.days) if loads else own.days)
                x, y = _broken(own, x, np.where(np.isnan(x), np.nan, own.values), view)
                _curve(
                    plot, sum(map(len, rows[:row])) + number, x, y, point.entry.name, len(points)
                )
                paired |= bool(np.isfinite(y).any())
            downward(plot, alike[0].entry.quantity, *(p.readings.values for p in alike))
            if not paired:
                plot.tag(tr("These records share no dates. Choose others."), plot.theme.ink)
    canvas.one_legend()


def _by_axis(points: Sequence[Held]) -> list[list[Held]]:
    """Those that measure one quantity in one unit."""
    found: dict[tuple[str, str], list[Held]] = {}
    for point in points:
        found.setdefault((point.entry.quantity, point.entry.unit), []).append(point)
    return list(found.values())


def _axis(point: Held) -> str:
    return reading_axis(point.entry.unit, point.entry.quantity)


def _within(series: Series, view: View) -> Mask:
    return series.days >= (-np.inf if view.since is None else np.floor(view.since))


def _broken(series: Series, x: Floats, y: Floats, view: View) -> tuple[Floats, Floats]:
    """Those of the period, with NaN put into each gap so that no line crosses it."""
    kept = _within(series, view)
    gaps = np.flatnonzero(np.diff(series.days[kept]) > longest_wait(series)) + 1
    return np.insert(x[kept], gaps, x[kept][gaps]), np.insert(y[kept], gaps, np.nan)


def _alone(y: Floats) -> Mask:
    known = np.pad(np.isfinite(y), 1)
    return np.asarray(known[1:-1] & ~known[:-2] & ~known[2:])


def _curve(plot: Plot, number: int, x: Floats, y: Floats, name: str, count: int) -> None:
    plot.series(number, x, y, name, 0 if len(x) * count > 1500 else 1.5)
    marked = np.isfinite(y) if len(x) * count <= 4 * _FEW else _alone(y)
    plot.dots(x[marked], y[marked], plot.theme.colour(number), size=4)
