"""The safety review of all points: the model's judgement, the site's limits, and the neighbours."""

import functools
from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np

from dam_gui.settlement.monitoring import neighbours
from dam_gui.settlement.monitoring.alarms import Episode, limit_episodes, model_runs
from dam_gui.settlement.monitoring.limits import Limits, breaches, overdue
from dam_gui.settlement.monitoring.monitor import Judged, Monitor, Status, judge
from dam_gui.settlement.monitoring.neighbours import Neighbourhood
from dam_gui.settlement.records.loads import Environment
from dam_gui.settlement.records.series import Series
from dam_gui.support.arrays import Floats
from dam_gui.support.messages import Message, message

# The first few readings of an alarm date its onset: one alone may take a drift for a jump.
_DATING = 4


@dataclass(frozen=True)
class Watched:
    """One point, as the review needs it."""

    unit: str
    readings: Series
    resets: Floats
    limits: Limits
    monitor: Monitor | None
    trained_until: float | None
    place: Floats | None
    """Chainage, offset and elevation; NaN where one is unknown."""
    environment: Environment
    quantity: str = "settlement"


@dataclass(frozen=True)
class Reviewed:
    """The readings after the model's last; for a point with none, or no model, its latest."""

    readings: Series
    statuses: tuple[Status, ...]
    reasons: tuple[tuple[Message, ...], ...]
    episodes: tuple[Episode, ...]
    judged: Judged | None
    with_neighbours: Floats


def review(points: Mapping[str, Watched], today: float) -> dict[str, Reviewed]:
    """A point is compared only with those that measure the same thing."""
    newest = max((float(point.readings.days[-1]) for point in points.values()), default=today)
    reviewed: dict[str, Reviewed] = {}
    for kind in {(point.quantity, point.unit) for point in points.values()}:
        alike = {name: p for name, p in points.items() if (p.quantity, p.unit) == kind}
        reviewed |= _review_alike(alike, today, newest)
    return {name: reviewed[name] for name in points}


def _review_alike(
    points: Mapping[str, Watched], today: float, newest: float
) -> dict[str, Reviewed]:
    environments = {id(point.environment): point.environment for point in points.values()}
    loads_from = functools.cache(lambda key, start: environments[key].loads(start, newest))
    judged, innovations = {}, {}
    for name, point in points.items():
        monitor = point.monitor
        if (
            monitor
            and point.trained_until is not None
            and point.environment.holds(monitor.model.basis.scales)
        ):
            innovations[name] = monitor.innovations
            if len(new := point.readings.after(point.trained_until)):
                loads = loads_from(id(point.environment), monitor.model.basis.start)
                judged[name] = judge(monitor, loads, new, point.resets, point.unit)
    places = {name: point.place for name, point in points.items() if point.place is not None}
    around = neighbours.neighbourhoods(innovations, places)
    reviewed = {}
    for name, point in points.items():
        own = (
            _by_model(judged[name], around[name], judged)
            if name in judged
            else _unjudged(point, name in innovations)
        )
        nearest = neighbours.nearest(name, places, 1) or (
            around[name].names if name in around else ()
        )
        beside = (nearest[0], points[nearest[0]].readings) if nearest else None
        reviewed[name] = _with_limits(own, point, beside, today, newest)
    return reviewed


def _by_model(own: Judged, around: Neighbourhood, judged: Mapping[str, Judged]) -> Reviewed:
    reasons: list[tuple[Message, ...]] = [(why,) if why else () for why in own.reasons]
    departures = neighbours.departures_beside(own, around, judged)
    for i, status in enumerate(own.statuses):
        if status in (Status.WATCH, Status.ALARM) and around.names:
            reasons[i] += (neighbours.diagnosis(around, departures[i]),)
    episodes = tuple(_episode(own, run, reasons) for run in model_runs(own))
    helped = neighbours.expected_with_neighbours(own, around, judged)
    return Reviewed(own.readings, own.statuses, tuple(reasons), episodes, own, helped)


def _episode(own: Judged, run: list[int], reasons: list[tuple[Message, ...]]) -> Episode:
    first, last, days = run[0], run[-1], own.readings.days
    # Neighbours show a step at once, but a slow departure perhaps only weeks after this point did.
    beside = reasons[first if own.sudden[first] else last][1:]
    onset = own.onset[run[:_DATING]].min()
    return Episode("model", onset, days[first], days[last], (reasons[first][0], *beside))


def _unjudged(point: Watched, usable: bool) -> Reviewed:
    if point.trained_until is None:
        why = message("point.no_model")
    elif point.monitor is None:
        why = message("point.awaits_training")
    else:
        why = message("point.no_new_reading" if usable else "point.loads_gone")
    return Reviewed(point.readings[-1:], (Status.UNJUDGED,), ((why,),), (), None, np.empty(0))


def _with_limits(
    own: Reviewed, point: Watched, beside: tuple[str, Series] | None, today: float, newest: float
) -> Reviewed:
    statuses, reasons, episodes = list(own.statuses), list(own.reasons), list(own.episodes)
    for kind, passed in breaches(point.readings, len(statuses), point.limits, beside).items():
        episodes += limit_episodes(kind, own.readings.days, passed)
        for i, reason in passed.items():
            statuses[i], reasons[i] = Status.ALARM, (reason, *reasons[i])
    if late := overdue(point.readings, point.limits, today, newest):
        last = float(point.readings.days[-1])
        episodes.append(Episode("overdue", last, last, last, (late,)))
    return replace(own, statuses=tuple(statuses), reasons=tuple(reasons), episodes=tuple(episodes))
