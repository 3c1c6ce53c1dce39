"""Checking new readings, and the alarms and limits that go with it."""

from collections.abc import Mapping, Sequence
from dataclasses import astuple, replace
from datetime import date

import numpy as np
import pandas as pd

from dam_gui.project import Database, Project, alarms, fits, history, integrity, records
from dam_gui.settlement.forecast.study import Origin
from dam_gui.settlement.monitoring.alarms import MOVEMENTS, Acknowledgement, Alarm, merged
from dam_gui.settlement.monitoring.limits import Grade, Graded, Limits
from dam_gui.settlement.monitoring.safety_review import review
from dam_gui.settlement.monitoring.state import DamState, PointState
from dam_gui.settlement.monitoring.watched import Reviewed, Watched
from dam_gui.support.clock import dates_of, days_of
from dam_gui.support.errors import InputError
from dam_gui.support.language import tr
from dam_gui.workflows import points

_COLUMNS = "point date measured expected lower upper status reason with_neighbours"
_settled: dict[tuple[Project, str, int, date], DamState] = {}
"""The latest review that found nothing new to store, by the file's state and the day."""


def check_points(project: Project) -> DamState:
    """Reviews every reading of every point, and stores what was found unless read-only.

    Each page asks for this, so it is done again only once the file or the day has changed.
    """
    with project.read() as db:
        # The time of writing shows a change by another program, which leaves the stamp.
        written = (project.copy or project.path).stat().st_mtime_ns
        key = project, integrity.state(db).stamp, written, (today := date.today())
        if settled := _settled.get(key):
            return settled
        watched, origins, known = _watched(db), fits.ORIGINS.all(db), alarms.load_alarms(db)
    _settled.clear()
    reviewed = review(watched, float(days_of(today)))
    found = {name: own.found for name, own in reviewed.items()}
    cleared = {
        alarm.number
        for alarm in known
        if alarm.episode.kind in MOVEMENTS
        and alarm.point in reviewed
        and reviewed[alarm.point].clears(alarm.episode)
    }
    register = merged(known, found, cleared)
    changed = [n for n, own in reviewed.items() if not own.judgements.equals(watched[n].before)]
    if project.read_only or not (changed or register != known):
        _settled[key] = state = _state(watched, reviewed, register, origins)
        return state
    with project.write() as db:
        # Merged again, so that an acknowledgement made meanwhile is kept.
        register = merged(alarms.load_alarms(db), found, cleared)
        alarms.store_alarms(db, register)
        for name in changed:
            alarms.JUDGEMENTS.put(db, name, reviewed[name].judgements)
    return _state(watched, reviewed, register, origins)


def state_on(project: Project, day: float) -> DamState:
    """The dam as it stood at the end of that day: no later reading, load, model or acknowledgement
    counts. Nothing is stored, so an alarm that the register never held has the number 0."""
    with project.read() as db:
        watched, origins, known = _watched(db, day), fits.ORIGINS.all(db), alarms.load_alarms(db)
    reviewed = review(watched, min(day, float(days_of(date.today()))))
    then = [
        alarm.on(day, watched[alarm.point].readings.days[-1])
        for alarm in known
        if alarm.point in watched and alarm.episode.raised < day + 1
    ]
    numbers = {alarm.number for alarm in then}
    register = [
        alarm if alarm.number in numbers else replace(alarm, number=0)
        for alarm in merged(then, {name: own.found for name, own in reviewed.items()})
    ]
    return _state(watched, reviewed, register, origins)


def _state(
    watched: Mapping[str, Watched],
    reviewed: Mapping[str, Reviewed],
    register: Sequence[Alarm],
    origins: Mapping[str, Origin],
) -> DamState:
    still_open = [alarm for alarm in register if alarm.acknowledgement is None]
    states = (
        PointState(
            name,
            point,
            reviewed[name],
            tuple(alarm for alarm in still_open if alarm.point == name),
            point.trained_until is not None and points.is_out_of_date(point.record, origins[name]),
        )
        for name, point in watched.items()
    )
    return DamState(tuple(states), tuple(register))


def check_named(project: Project, names: Sequence[str] | None) -> list[PointState]:
    """The named points, or all."""
    with project.read() as db:
        wanted = points.chosen_points(db, names)
    states = {point.name: point for point in check_points(project).points}
    return [states[name] for name in wanted if name in states]


def check_table(states: Sequence[PointState]) -> pd.DataFrame:
    """A row for each reading that is new to its model or in doubt, with the command's columns."""
    parts = [
        [
            column[own.new]
            for column in (
                np.full(len(own.new), point.name, object),
                dates_of(own.readings.days),
                own.readings.values,
                own.expected.round(6),
                (own.expected - own.half_width).round(6),
                (own.expected + own.half_width).round(6),
                np.array([status.value for status in own.statuses]),
                np.array([" ".join(map(str, reasons)) for reasons in own.reasons], object),
                own.with_neighbours.round(6),
            )
        ]
        for point in states
        for own in [point.reviewed]
    ]
    columns = map(np.concatenate, zip(*parts, strict=True))
    names = _COLUMNS.split()
    return pd.DataFrame(dict(zip(names, columns, strict=False)), columns=names)


def list_alarms(project: Project) -> list[Alarm]:
    with project.read() as db:
        return alarms.load_alarms(db)


def acknowledge(project: Project, numbers: Sequence[int], signed: Acknowledgement) -> None:
    if not signed.by.strip():
        raise InputError(tr("An acknowledgement needs the name of the person who makes it."))
    with project.write() as db:
        register = {alarm.number: alarm for alarm in alarms.load_alarms(db)}
        for number in numbers:
            if number not in register or register[number].acknowledgement:
                raise InputError(tr("There is no open alarm number {number}.", number=number))
            register[number] = replace(
                alarm := register[number], acknowledgement=signed, seen_until=alarm.episode.last
            )
        alarms.store_alarms(db, list(register.values()))


def entered_limits(project: Project) -> dict[Grade, dict[str, Limits]]:
    """For each grade that has any, the general one first: every point's, then each point's own."""
    with project.read() as db:
        stored = {n: alarms.load_limits(db, n) for n in (alarms.EVERY_POINT, *records.points(db))}
    used = [g for own in stored.values() for g, limits in own.items() if limits != Limits()]
    return {
        grade: {name: own.get(grade, Limits()) for name, own in stored.items()}
        for grade in dict.fromkeys([Grade(), *used])
    }


def set_limits(project: Project, limits: Mapping[str, Limits], grade: Grade | None = None) -> None:
    """Those that change are one entry of the history."""
    grade = grade or Grade()
    if any(not 0 < v < np.inf for own in limits.values() for v in astuple(own) if v is not None):
        raise InputError(tr("A limit must be a number above zero."))
    if grade != Grade() and any(own.overdue for own in limits.values()):
        raise InputError(tr("The overdue limit has no level, direction or stage."))
    with project.write() as db:
        points.chosen_points(db, [name for name in limits if name != alarms.EVERY_POINT])
        old = {name: alarms.load_limits(db, name).get(grade, Limits()) for name in limits}
        if changed := {name: own for name, own in limits.items() if own != old[name]}:
            name, own = next(iter(changed.items()))
            steps = zip(vars(own), astuple(old[name]), astuple(own), strict=True)
            said = ", ".join(f"{kind} {a or 0:g} → {b or 0:g}" for kind, a, b in steps if a != b)
            subject = " ".join(filter(None, (name or "*", *astuple(grade)))) + f": {said}"
            action = history.begin(db, "limits", "readings", subject, len(changed))
            for name, own in changed.items():
                alarms.LIMITS.add(db, action, name, Graded(grade, own))


def _watched(db: Database, day: float = np.inf) -> dict[str, Watched]:
    environment = points.load_environment(db, day)
    origins = {n: o for n, o in fits.ORIGINS.all(db).items() if o.trained_until <= day}
    found = points.load_records(db, records.points(db), environment, day)
    stages = tuple(points.load_stages(db, environment, day))
    return {
        entry.name: Watched(
            found[entry.name],
            entry.unit,
            entry.quantity,
            points.place_of(entry),
            fits.load_monitor(db, entry.name, origin) if origin else None,
            origin.trained_until if origin else None,
            tuple(alarms.limits_of(db, entry.name)),
            stages,
            alarms.JUDGEMENTS.get(db, entry.name),
        )
        for entry in records.instruments(db)
        for origin in [origins.get(entry.name)]
        if len(found[entry.name].readings)
    }
