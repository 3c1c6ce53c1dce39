"""The safety review: the points on the dam, profiles along its crest, and one point's check."""

import numpy as np

from dam_gui.presentation.labels import label_of
from dam_gui.presentation.plots.canvas import Canvas
from dam_gui.presentation.plots.plot import Plot
from dam_gui.presentation.plots.settlement import settlement_axis
from dam_gui.settlement.monitoring.monitor import ALARM, WATCH, Status
from dam_gui.settlement.monitoring.state import DamState, PointState, Profiles
from dam_gui.support.arrays import Floats
from dam_gui.support.clock import dates_of, day_text
from dam_gui.support.language import tr

_SYMBOLS = {Status.NORMAL: "o", Status.UNJUDGED: "d", Status.WATCH: "t1", Status.ALARM: "s"}
_MOST_NAMED = 25
# The share of the plot that a name needs, along x and y.
_LABEL_ROOM = np.array([0.1, 0.1])
PLAN, SECTION = (0, 1), (1, 2)
"""Which of chainage, offset and elevation lie along x and y."""
_ALONG_AXIS = (0, 2)


def draw_dam(state: DamState, canvas: Canvas) -> None:
    """The plan, and the section across the dam or, without offsets, along it."""
    labels = tr("Chainage (m)"), tr("Offset downstream (m)"), tr("Elevation (m)")
    views = [(tr("Plan"), PLAN)] if _placed(state, PLAN) else []
    if _placed(state, SECTION):
        views.append((tr("Cross-section"), SECTION))
    elif _placed(state, _ALONG_AXIS):
        views.append((tr("Section along the axis"), _ALONG_AXIS))
    for column, (title, axes) in enumerate(views):
        plot = canvas.plot(0, column, title=title, x=labels[axes[0]], y=labels[axes[1]])
        _draw_points(plot, _placed(state, axes))
        plot.invertY(axes == PLAN)
    if not views:
        plot = canvas.plot(title=tr("The points, in order: the register gives no positions"))
        across = int(np.ceil(np.sqrt(2 * len(state.points))))
        _draw_points(
            plot, [(p, np.array([i % across, -(i // across)])) for i, p in enumerate(state.points)]
        )
        for side in ("left", "bottom"):
            plot.getAxis(side).setTicks([])


def _placed(state: DamState, axes: tuple[int, int]) -> list[tuple[PointState, Floats]]:
    found = [(p, p.watched.place[list(axes)]) for p in state.points if p.watched.place is not None]
    return [(point, place) for point, place in found if np.isfinite(place).all()]


def _draw_points(plot: Plot, placed: list[tuple[PointState, Floats]]) -> None:
    places = np.array([place for _, place in placed], float)
    statuses = np.array([point.status for point, _ in placed])
    for status, symbol in _SYMBOLS.items():
        if (own := statuses == status).any():
            plot.dots(
                places[own, 0], places[own, 1], status.severity.colour, label_of(status), 13, symbol
            )
    # Points at one spot of this view share a label, which names the worst of them.
    spots: dict[tuple[float, ...], list[PointState]] = {}
    for point, place in sorted(placed, key=lambda pair: -list(Status).index(pair[0].status)):
        spots.setdefault(tuple(place), []).append(point)
    margin = np.array([0.15, 0.35]) * np.maximum(np.ptp(places, axis=0), 1)
    low, high = places.min(axis=0) - margin, places.max(axis=0) + margin
    plot.setRange(xRange=(low[0], high[0]), yRange=(low[1], high[1]), padding=0)
    named = np.empty((0, 2))
    for spot, there in spots.items():
        wanted = len(spots) <= _MOST_NAMED or there[0].status in (Status.WATCH, Status.ALARM)
        if wanted and not (np.abs(named - spot) < _LABEL_ROOM * (high - low)).all(axis=1).any():
            named = np.vstack([named, spot])
            name = there[0].name + f" +{len(there) - 1}" * (len(there) > 1)
            plot.text(spot[0], spot[1], name, (0.5, 1.3))

    def nearest(x: float, y: float) -> list[PointState]:
        return spots[tuple(places[(((places - (x, y)) / (high - low)) ** 2).sum(axis=1).argmin()])]

    plot.readout = lambda x, y: ";  ".join(f"{p.name}: {label_of(p.status)}" for p in nearest(x, y))
    plot.pick = lambda x, y: nearest(x, y)[0].name


def draw_profiles(profiles: Profiles, canvas: Canvas) -> None:
    plot = canvas.plot(title=tr("Along the crest"), x=tr("Chainage (m)"), y=settlement_axis("mm"))
    for number, (day, values) in enumerate(zip(profiles.days, profiles.values, strict=True)):
        colour, read = canvas.theme.colour(len(profiles.days) - 1 - number), np.isfinite(values)
        plot.line(
            profiles.chainages[read],
            values[read],
            colour,
            day_text(day),
            1 + 1.5 * (day == profiles.days[-1]),
        )
        plot.dots(profiles.chainages[read], values[read], colour, size=6)
    # The profile sags as the crest does.
    plot.invertY(bool(np.nansum(profiles.values) > 0))


def draw_check(point: PointState, canvas: Canvas) -> None:
    """New readings against what was expected of each, and their departure from the frozen model."""
    theme, reviewed, judged = canvas.theme, point.reviewed, point.reviewed.judged
    title = tr("{point}: each reading, told from those before it", point=point.name)
    plot = canvas.plot(0, title=title, y=settlement_axis(point.unit), dates=True)
    first, new = reviewed.readings.days[0], reviewed.readings
    before = point.watched.readings.after(first - max(new.span / 3, 180))[: -len(new)]
    plot.dots(dates_of(before.days), before.values, theme.faint, tr("Earlier readings"), 4)
    days, statuses = dates_of(new.days), np.array(reviewed.statuses)
    if judged:
        edges = judged.expected - judged.half_width, judged.expected + judged.half_width
        plot.band(days, *edges, theme.colour(0), tr("95 % band"))
        plot.line(
            days,
            np.where(np.isnan(edges[0]), np.nan, judged.expected),
            theme.colour(0),
            tr("Expected"),
        )
        if len(days) < 3:  # too few for a line to show
            plot.dots(
                np.tile(days, 3),
                np.concatenate([judged.expected, *edges]),
                theme.colour(0),
                symbol="+",
                size=9,
            )
        lower = canvas.plot(
            1, title=tr("Departure from the frozen model"), y=tr("Std. deviations"), dates=True
        )
        departure = np.where(judged.judged, judged.departure, np.nan)
        lower.line(days, departure, theme.ink, width=1)
        lower.dots(days, departure, theme.ink, size=3)
        for level, status in ((WATCH, Status.WATCH), (ALARM, Status.ALARM)):
            lower.rule(level, status.severity.colour, label_of(status))
            lower.rule(-level, status.severity.colour)
        canvas.link_x()
        canvas.share_height(3, 2)
    for status, symbol in _SYMBOLS.items():
        if (own := statuses == status).any():
            plot.dots(
                days[own], new.values[own], status.severity.colour, label_of(status), 6, symbol
            )
