"""The safety review of all points: each by its own record, its model, its neighbours and limits."""

import functools
from collections.abc import Callable, Mapping

import numpy as np

from dam_gui.settlement.monitoring import neighbours
from dam_gui.settlement.monitoring.alarms import Episode, Found
from dam_gui.settlement.monitoring.limits import breaches, overdue
from dam_gui.settlement.monitoring.monitor import WATCH, Judged, Monitor, judge
from dam_gui.settlement.monitoring.movement import Run, Tested, Track, examine
from dam_gui.settlement.monitoring.neighbours import Neighbourhood
from dam_gui.settlement.monitoring.sheet import Sheet
from dam_gui.settlement.monitoring.status import Status
from dam_gui.settlement.monitoring.watched import Reviewed, Watched
from dam_gui.settlement.records.loads import Loads
from dam_gui.support.arrays import Floats
from dam_gui.support.messages import Message, message

_NEARBY, _CLOSE = 6, 4
# So many readings at most, after so many days and usual intervals without one, may be misdated.
_MOST_MISDATED, _LONG_SILENCE, _INTERVALS = 2, 180, 6


def review(points: Mapping[str, Watched], today: float) -> dict[str, Reviewed]:
    """A point is compared only with those that measure the same thing."""
    ends = {name: _before_silence(point) for name, point in points.items()}
    loads = [point.record.environment.last_day for point in points.values()]
    # A lone late reading is believed while it is not far ahead of today and of all other records.
    others = max([*ends.values(), *loads], default=today)
    believed = (
        min(others + _LONG_SILENCE, today + 1)
        if len(ends) > 1 or max(loads, default=0) > -np.inf
        else today + 1
    )
    sheets = {name: Sheet(point, max(ends[name], believed)) for name, point in points.items()}
    newest = max(
        (float(sheet.record.readings.days[-1]) for sheet in sheets.values()), default=today
    )
    for kind in {(point.quantity, point.unit) for point in points.values()}:
        alike = {n: s for n, s in sheets.items() if (s.point.quantity, s.point.unit) == kind}
        _review_alike(alike, newest)
    for sheet in sheets.values():
        if late := overdue(sheet.record.readings, sheet.point.limits, today, newest):
            last = float(sheet.record.readings.days[-1])
            sheet.found.append(Found(Episode("overdue", last, last, last, (late,))))
    return {name: sheet.finish() for name, sheet in sheets.items()}


def _before_silence(point: Watched) -> float:
    """The day of its last reading, or of the last before a few that come long after."""
    days = point.readings.days
    silent = np.diff(days) > max(
        _LONG_SILENCE, _INTERVALS * np.median(np.diff(days, prepend=days[0]))
    )
    gaps = np.flatnonzero(silent[-_MOST_MISDATED:]) + max(len(silent) - _MOST_MISDATED, 0)
    return float(days[gaps[0]] if len(gaps) else days[-1])


def _review_alike(sheets: Mapping[str, Sheet], newest: float) -> None:
    loads_of = _loads_up_to(newest, sheets)
    monitors = {
        name: monitor
        for name, sheet in sheets.items()
        if (monitor := sheet.point.monitor)
        and sheet.record.environment.holds(monitor.model.basis.scales)
    }
    judged = _judge_all(sheets, monitors, loads_of)
    places = {name: s.point.place for name, s in sheets.items() if s.point.place is not None}
    closest = neighbours.nearest(places, _NEARBY)
    around = neighbours.neighbourhoods({n: m.innovations for n, m in monitors.items()}, closest)
    near = neighbours.nearby(list(sheets), closest, _NEARBY)
    tests = {
        n: examine(s.track, [sheets[other].track for other in near[n]]) for n, s in sheets.items()
    }
    for name, sheet in sheets.items():
        tracks = {other: sheets[other].track for other in near[name]}
        close = dict(list(tracks.items())[:_CLOSE])
        sheet.begin(tests[name], None if name in monitors else _why_no_model(sheet.point))
        if own := judged.get(name):
            helped = neighbours.expected_with_neighbours(own, around[name], judged)
            unmodelled = {other: track for other, track in close.items() if other not in judged}
            diagnoses = _diagnoses(own, around[name], judged, unmodelled)
            sheet.by_model(monitors[name], own, helped, diagnoses)
        if name in monitors and sheet.late.any():
            sheet.by_late_arrival(monitors[name], loads_of(name, monitors[name]))
        for run in tests[name].runs:
            sheet.by_movement(run, _diagnosis_of_run(sheet.track, run, close, tests))
        sheet.by_habit(neighbours.dead(sheet.track, tracks), _unlike(sheet, tracks, places))
        sheet.by_dates_and_spikes()
        nearest = closest.get(name) or (around[name].names if name in around else ())
        beside = (nearest[0], sheets[nearest[0]].record.readings) if nearest else None
        sheet.by_limits(
            breaches(sheet.point.readings, sheet.point.graded, sheet.point.stages, beside)
        )


def _diagnosis_of_run(
    track: Track, run: Run, close: Mapping[str, Track], tests: Mapping[str, Tested]
) -> Message | None:
    """Whether the points close by moved along, by their records."""
    first, last = track.read.days[[run.onset, run.first]]
    along = neighbours.moved_along(close, first, last, run.sizes[run.first - run.onset])
    for name, other in close.items():  # which may have been moving for longer
        spans = [
            other.read.days[[r.onset, r.last]] for r in tests[name].runs if r.moved * run.moved > 0
        ]
        if any(start <= last and first < end for start, end in spans):
            along[name] = WATCH
    return neighbours.diagnosis(along) if close else None


def _unlike(
    sheet: Sheet, near: Mapping[str, Track], places: Mapping[str, Floats]
) -> Message | None:
    """Only settlements, at known places, are alike enough to compare."""
    if sheet.point.quantity != "settlement" or sheet.point.place is None:
        return None
    placed = {name: track for name, track in near.items() if name in places}
    return neighbours.unlike(sheet.track, placed, sheet.point.unit)


def _loads_up_to(newest: float, sheets: Mapping[str, Sheet]) -> Callable[[str, Monitor], Loads]:
    """Points that share their environment and first day share their daily loads."""
    environments = {id(s.record.environment): s.record.environment for s in sheets.values()}
    cached = functools.cache(lambda key, start: environments[key].loads(start, newest))
    return lambda name, own: cached(id(sheets[name].record.environment), own.model.basis.start)


def _judge_all(
    sheets: Mapping[str, Sheet],
    monitors: Mapping[str, Monitor],
    loads_of: Callable[[str, Monitor], Loads],
) -> dict[str, Judged]:
    judged = {}
    for name, monitor in monitors.items():
        record, unit = sheets[name].record, sheets[name].point.unit
        if len(new := record.readings.after(monitor.last_day)):
            judged[name] = judge(monitor, loads_of(name, monitor), new, record.resets, unit)
    return judged


def _diagnoses(
    own: Judged, around: Neighbourhood, judged: Mapping[str, Judged], unmodelled: dict[str, Track]
) -> dict[int, Message]:
    """For each reading in doubt: by the neighbours' models, or else by their records."""
    departures, days, found = (
        neighbours.departures_beside(own, around, judged),
        own.readings.days,
        {},
    )
    for i, status in enumerate(own.statuses):
        if status.rank >= Status.WATCH.rank and (around.names or unmodelled):
            along = dict(zip(around.names, departures[i].tolist(), strict=True))
            along |= neighbours.moved_along(unmodelled, own.onset[i] - 1, days[i], own.displaced[i])
            found[i] = neighbours.diagnosis(along)
    return found


def _why_no_model(point: Watched) -> Message:
    if point.trained_until is None:
        return message("point.no_model")
    return message("point.loads_gone" if point.monitor else "point.awaits_training")
