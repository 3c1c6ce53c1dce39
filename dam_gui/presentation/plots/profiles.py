"""Points along a line through the dam, as they stood on chosen dates."""

from collections.abc import Sequence

import numpy as np

from dam_gui.presentation.construction_text import section_label
from dam_gui.presentation.exploring import Held
from dam_gui.presentation.plots.canvas import Canvas
from dam_gui.presentation.plots.plot import Plot
from dam_gui.presentation.plots.settlement import downward, reading_axis
from dam_gui.project.views import View
from dam_gui.settlement.records.sampling import standing
from dam_gui.support.arrays import Floats
from dam_gui.support.clock import day_text
from dam_gui.support.language import clauses, listed, mark, tr

AXIS_LABELS = {
    "chainage": mark("Chainage (m)"),
    "offset": mark("Offset downstream (m)"),
    "elevation": mark("Elevation (m)"),
}
_LINE_LABELS = {"offset": mark("Offset {metres:g} m"), "elevation": mark("Elevation {metres:g} m")}
_MOST_LINES, _USUAL_DATES = 6, 4
# Points within so many metres of each other are at one place, or on one line.
_SAME_PLACE, _SAME_LINE = 0.5, 3.0


def draw_profile(kinds: Sequence[Sequence[Held]], view: View, canvas: Canvas) -> None:
    """A plot for each line of points. Each of `kinds` has one unit, and all have readings."""
    lines = [line for alike in kinds for line in profile_lines(alike, view.along)][:_MOST_LINES]
    if not lines:
        canvas.message(
            tr("Choose two or more points on a line, or enter their places under Instruments.")
        )
        return
    points, drawn = [p for alike in kinds for p in alike], [p for _, own in lines for p in own]
    asked = _dates(drawn, view)
    read = np.isfinite([standing(point.readings, asked) for point in drawn]).any(axis=0)
    if not len(days := asked[read]):
        canvas.message(tr("Choose dates within the period on which these points were being read."))
        return
    columns = len(lines) if len(lines) < 4 else (len(lines) + 1) // 2
    for number, (title, own) in enumerate(lines):
        labels = tr(AXIS_LABELS[view.along]), reading_axis(own[0].entry.unit, own[0].entry.quantity)
        x, y = labels[::-1] if view.along == "elevation" else labels
        plot = canvas.plot(*divmod(number, columns), title=title, x=x, y=y)
        _draw_line(plot, own, view.along, days)
    names = {point.entry.name for point in drawn}
    left = [point.entry.name for point in points if point.entry.name not in names]
    left = [*map(day_text, asked[~read]), *left]
    note = tr("Not drawn ({count}): {names}.", count=len(left), names=listed(left))
    canvas.one_legend(note if left else "")


def _draw_line(plot: Plot, points: Sequence[Held], along: str, days: Floats) -> None:
    places, upright = _places(points, along), along == "elevation"
    values = np.array([standing(point.readings, days) for point in points]).T
    for number, (day, own) in enumerate(zip(days, values, strict=True)):
        colour, width = plot.theme.colour(len(days) - 1 - number), 2.2 if day == days[-1] else 1.2
        x, y = (own, places) if upright else (places, own)
        plot.line(x, y, colour, day_text(day), width, dots=6)
    if not np.isfinite(values).any():
        plot.tag(tr("Not read on these dates."), plot.theme.ink)
    if not upright:
        downward(plot, points[0].entry.quantity, *(point.readings.values for point in points))
    sample = plot.readout

    def readout(x: float, y: float) -> str:
        nearest = int(np.abs(places - (y if upright else x)).argmin())
        return f"{points[nearest].entry.name}  {sample(x, y)}"

    plot.readout = readout


def _dates(points: Sequence[Held], view: View) -> Floats:
    if view.dates:
        days = np.unique(np.floor(view.dates))
        return days[days <= (np.inf if view.until is None else view.until)]
    read = np.unique(np.floor(np.concatenate([point.readings.days for point in points])))
    read = read[read >= (-np.inf if view.since is None else np.floor(view.since))]
    wanted = np.linspace(read[0], read[-1], _USUAL_DATES + 1)[view.since is None :]
    return np.unique(read[np.searchsorted(read, wanted, "right") - 1])


def profile_lines(points: Sequence[Held], along: str) -> list[tuple[str, list[Held]]]:
    """Two or more points each, with a title. No line joins sections, or points one above another
    or side by side."""
    placed = [point for point in points if getattr(point.entry, along) is not None]
    placed.sort(key=lambda point: getattr(point.entry, along))
    sections: dict[str, list[Held]] = {}
    for point in placed:
        sections.setdefault("" if along == "chainage" else point.section, []).append(point)
    others = [axis for axis in ("elevation", "offset") if axis != along]
    return [
        (clauses(titles), line)
        for name, own in sections.items()
        for titles, line in _split([section_label(name)] if name else [], own, along, others)
        if np.ptp(_places(line, along)) > _SAME_PLACE
    ]


def _split(
    titles: list[str], points: list[Held], along: str, others: list[str]
) -> list[tuple[list[str], list[Held]]]:
    if not others or (np.diff(_places(points, along)) > _SAME_PLACE).all():
        return [(titles, points)]
    across = np.nan_to_num(_places(points, others[0]), nan=-1e13)
    levels = np.unique(across)
    found = []
    runs = np.split(levels, np.flatnonzero(np.diff(levels) > _SAME_LINE) + 1)
    for run in runs[::-1] if others[0] == "elevation" else runs:
        own = [point for point, at in zip(points, across, strict=True) if at in run]
        title = [tr(_LINE_LABELS[others[0]], metres=round(np.median(run), 1))] * bool(
            run[0] > -1e13
        )
        found += _split([*titles, *title], own, along, others[1:])
    return found


def _places(points: Sequence[Held], axis: str) -> Floats:
    return np.array([getattr(point.entry, axis) for point in points], float)
