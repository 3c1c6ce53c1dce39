"""Checking new readings, and the alarms and limits that go with it."""

from collections.abc import Mapping, Sequence
from dataclasses import astuple, replace
from datetime import date

import numpy as np
import pandas as pd

from dam_gui.project import Project, alarms, fits, records
from dam_gui.settlement.monitoring.alarms import Acknowledgement, Alarm, merged
from dam_gui.settlement.monitoring.limits import Limits
from dam_gui.settlement.monitoring.safety_review import Watched, review
from dam_gui.settlement.monitoring.state import DamState, PointState
from dam_gui.support.clock import dates_of, days_of
from dam_gui.support.errors import InputError
from dam_gui.support.language import tr
from dam_gui.workflows import points

_COLUMNS = "point date measured expected lower upper status reason with_neighbours"


def check_points(project: Project) -> DamState:
    """Reviews every point against its frozen model, and stores the alarms unless read-only."""
    with project.read() as db:
        environment = points.load_environment(db)
        found = points.load_records(db, records.points(db), environment)
        instruments = {instrument.name: instrument for instrument in records.instruments(db)}
        origins, limits = fits.ORIGINS.all(db), alarms.LIMITS.all(db)
        monitors = {name: fits.load_monitor(db, name, origin) for name, origin in origins.items()}
        known = alarms.load_alarms(db)
    watched = {
        name: Watched(
            instruments[name].unit,
            record.readings,
            record.resets,
            alarms.limits_of(limits, name),
            monitors.get(name),
            origins[name].trained_until if name in origins else None,
            points.place_of(instruments[name]),
            record.environment,
            instruments[name].quantity,
        )
        for name, record in found.items()
        if len(record.readings)
    }
    reviewed = review(watched, float(days_of(date.today())))
    episodes = {name: own.episodes for name, own in reviewed.items()}
    register = merged(known, episodes)
    if register != known and not project.read_only:
        with project.write() as db:
            # Merged again, so that an acknowledgement made meanwhile is kept.
            register = merged(alarms.load_alarms(db), episodes)
            alarms.store_alarms(db, register)
    still_open = [alarm for alarm in register if alarm.acknowledgement is None]
    states = (
        PointState(
            name,
            watched[name],
            own,
            tuple(alarm for alarm in still_open if alarm.point == name),
            name in origins and points.is_out_of_date(found[name], origins[name]),
        )
        for name, own in reviewed.items()
    )
    return DamState(tuple(states), tuple(register))


def check_trained(project: Project, names: Sequence[str] | None) -> list[PointState]:
    """The named points, or all that have a model."""
    with project.read() as db:
        wanted = points.trained_points(db, names)
    states = {point.name: point for point in check_points(project).points}
    return [states[name] for name in wanted if name in states]


def check_table(states: Sequence[PointState]) -> pd.DataFrame:
    """A row for each reading after its model's last, with the command line's columns."""
    parts = [
        (
            np.full(len(judged.readings), point.name, object),
            dates_of(judged.readings.days),
            judged.readings.values,
            judged.expected.round(6),
            (judged.expected - judged.half_width).round(6),
            (judged.expected + judged.half_width).round(6),
            [status.value for status in point.reviewed.statuses],
            [" ".join(map(str, reasons)) for reasons in point.reviewed.reasons],
            point.reviewed.with_neighbours.round(6),
        )
        for point in states
        if (judged := point.reviewed.judged)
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
            register[number] = replace(register[number], acknowledgement=signed)
        alarms.store_alarms(db, list(register.values()))


def entered_limits(project: Project) -> dict[str, Limits]:
    """The limits for every point, then each point's own."""
    with project.read() as db:
        stored = alarms.LIMITS.all(db)
        return {
            name: stored.get(name, Limits()) for name in (alarms.EVERY_POINT, *records.points(db))
        }


def set_limits(project: Project, limits: Mapping[str, Limits]) -> None:
    if any(not 0 < v < np.inf for own in limits.values() for v in astuple(own) if v is not None):
        raise InputError(tr("A limit must be a number above zero."))
    with project.write() as db:
        points.chosen_points(db, [name for name in limits if name != alarms.EVERY_POINT])
        for name, own in limits.items():
            alarms.LIMITS.put(db, name, own)
