"""The safety review: the points on the dam, profiles along its crest, and one point's check."""

from collections.abc import Sequence

import numpy as np

from dam_gui.presentation.labels import label_of
from dam_gui.presentation.plots.canvas import Canvas
from dam_gui.presentation.plots.lettering import brief
from dam_gui.presentation.plots.plot import SYMBOLS, Plot
from dam_gui.presentation.plots.settlement import downward, reading_axis
from dam_gui.settlement.construction.cells import sections_by_chainage
from dam_gui.settlement.monitoring.monitor import ALARM, WATCH
from dam_gui.settlement.monitoring.state import DamState, PointState, Profiles
from dam_gui.settlement.monitoring.status import Status
from dam_gui.support.arrays import Floats
from dam_gui.support.clock import day_text
from dam_gui.support.language import tr

_MOST_NAMED = 25
PLAN, SECTION = (0, 1), (1, 2)
"""Which of chainage, offset and elevation lie along x and y."""
_ALONG_AXIS = (0, 2)


def draw_dam(state: DamState, canvas: Canvas) -> None:
    """The plan, and the section across the dam or, without offsets, along it."""
    labels = tr("Chainage (m)"), tr("Offset downstream (m)"), tr("Elevation (m)")
    plan, across = _placed(state, PLAN), {point.name for point, _ in _placed(state, SECTION)}
    # The plan of a single section is one row of markers, which the section shows better.
    one_row = len(set(sections_by_chainage(np.array([place[0] for _, place in plan])))) == 1
    needless = one_row and all(point.name in across for point, _ in plan)
    views = [(tr("Plan"), PLAN)] if plan and not needless else []
    if across:
        views.append((tr("Cross-section"), SECTION))
    elif _placed(state, _ALONG_AXIS):
        views.append((tr("Section along the axis"), _ALONG_AXIS))
    for column, (title, axes) in enumerate(views):
        plot = canvas.plot(0, column, title=title, x=labels[axes[0]], y=labels[axes[1]])
        _draw_points(plot, _placed(state, axes))
        plot.invertY(axes == PLAN)
    if not views:
        plot = canvas.plot(title=tr("The points, in order: the register gives no positions"))
        width = int(np.ceil(np.sqrt(2 * len(state.points))))
        _draw_points(
            plot, [(p, np.array([i % width, -(i // width)])) for i, p in enumerate(state.points)]
        )
        for side in ("left", "bottom"):
            plot.getAxis(side).setTicks([])
    canvas.one_legend()


def unplaced(state: DamState) -> list[str]:
    """The points that `draw_dam` leaves out."""
    section = _placed(state, SECTION) or _placed(state, _ALONG_AXIS)
    drawn = {point.name for point, _ in (*_placed(state, PLAN), *section)}
    return [point.name for point in state.points if drawn and point.name not in drawn]


def _placed(state: DamState, axes: tuple[int, int]) -> list[tuple[PointState, Floats]]:
    found = [(p, p.watched.place[list(axes)]) for p in state.points if p.watched.place is not None]
    return [(point, place) for point, place in found if np.isfinite(place).all()]


def _status_dots(plot: Plot, x: Floats, y: Floats, statuses: Sequence[Status], size: int) -> None:
    for status in sorted(Status, key=lambda status: status.rank):  # the worst on top
        own, severity = np.array(statuses) == status, status.severity
        plot.dots(x[own], y[own], severity.colour, label_of(status), size, SYMBOLS[severity])


def _draw_points(plot: Plot, placed: list[tuple[PointState, Floats]]) -> None:
    places = np.array([place for _, place in placed], float)
    _status_dots(plot, places[:, 0], places[:, 1], [point.status for point, _ in placed], 13)
    # Points at one spot of this view share a label, which names the worst of them.
    spots: dict[tuple[float, ...], list[PointState]] = {}
    for point, place in sorted(placed, key=lambda pair: -pair[0].status.rank):
        spots.setdefault(tuple(place), []).append(point)
    margin = np.array([0.15, 0.35]) * np.maximum(np.ptp(places, axis=0), 20)
    low, high = places.min(axis=0) - margin, places.max(axis=0) + margin
    plot.setRange(xRange=(low[0], high[0]), yRange=(low[1], high[1]), padding=0)
    for spot, there in spots.items():
        plot.notes.keep_clear(*spot)
        if len(spots) <= _MOST_NAMED or there[0].status in (Status.WATCH, Status.ALARM):
            name = brief(there[0].name) + f" +{len(there) - 1}" * (len(there) > 1)
            plot.text(spot[0], spot[1], name, (0.5, 1.45))

    def nearest(x: float, y: float) -> list[PointState]:
        return spots[tuple(places[(((places - (x, y)) / (high - low)) ** 2).sum(axis=1).argmin()])]

    plot.readout = lambda x, y: ";  ".join(f"{p.name}: {label_of(p.status)}" for p in nearest(x, y))
    plot.pick = lambda x, y: nearest(x, y)[0].name


def draw_profiles(profiles: Profiles, canvas: Canvas) -> None:
    plot = canvas.plot(title=tr("Along the crest"), x=tr("Chainage (m)"), y=reading_axis())
    for number, (day, values) in enumerate(zip(profiles.days, profiles.values, strict=True)):
        colour, read = canvas.theme.colour(len(profiles.days) - 1 - number), np.isfinite(values)
        width = 2.5 if day == profiles.days[-1] else 1
        plot.line(profiles.chainages[read], values[read], colour, day_text(day), width, dots=6)
    # Each is counted from nothing, since the first profile is long after the first reading.
    downward(plot, "settlement", *(np.r_[0, own] for own in profiles.values.T))


def draw_check(point: PointState, canvas: Canvas) -> None:
    """New readings against what was expected of each, and their departure from the frozen model."""
    theme, reviewed = canvas.theme, point.reviewed
    title = tr("{point}: readings and one-step predictions", point=point.name)
    title = title if reviewed.judged else point.name
    plot = canvas.plot(
        0, title=title, y=reading_axis(point.unit, point.watched.quantity), dates=True
    )
    downward(plot, point.watched.quantity, point.watched.readings.values)
    first, new = reviewed.readings.days[0], reviewed.readings
    before = point.watched.readings.after(first - max(new.span / 3, 180))
    before = before[~np.isin(before.days, new.days)]
    plot.dots(before.days, before.values, theme.faint, tr("Earlier readings"), 4)
    if reviewed.judged:
        expected, colour = reviewed.expected, theme.colour(0)
        low, high = expected - reviewed.half_width, expected + reviewed.half_width
        plot.band(new.days, low, high, colour, tr("95 % band"))
        plot.line(new.days, np.where(np.isnan(low), np.nan, expected), colour, tr("Expected"))
        if np.isfinite(expected).sum() < 3:  # too few for a line to show
            plot.dots(np.tile(new.days, 3), np.r_[expected, low, high], colour, size=9, symbol="+")
        title = tr("CUSUM-type test against the frozen model")
        lower = canvas.plot(1, title=title, y=tr("Score"), dates=True)
        lower.line(new.days, reviewed.departure, theme.ink, width=1, dots=3)
        for level, status in ((WATCH, Status.WATCH), (ALARM, Status.ALARM)):
            lower.rule(level, status.severity.colour, label_of(status))
            lower.rule(-level, status.severity.colour)
        canvas.link_x()
        canvas.share_height(3, 2)
    _status_dots(plot, new.days, new.values, reviewed.statuses, 6)
