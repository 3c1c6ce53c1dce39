"""What the project holds for a month or a year, as it stood at that period's end."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

import numpy as np

from dam_gui.presentation.period_summary import PeriodSummary
from dam_gui.presentation.period_tables import Amendment
from dam_gui.project import Database, Project, fits, history, records, register, series
from dam_gui.project.register import Instrument
from dam_gui.project.reviewed import Channel
from dam_gui.project.series import Proposal
from dam_gui.settlement.construction.cells import LONGEST_GAP
from dam_gui.settlement.periods.causes import Causes, causes_of
from dam_gui.settlement.periods.characteristics import Characteristics, within
from dam_gui.settlement.periods.doubts import unsound_channels
from dam_gui.settlement.records.loads import Environment
from dam_gui.settlement.records.record import Record
from dam_gui.settlement.records.screening import GAP
from dam_gui.settlement.records.series import Series
from dam_gui.support.clock import Period, day_text, days_of
from dam_gui.support.errors import InputError
from dam_gui.support.language import tr
from dam_gui.support.messages import Message, message
from dam_gui.tables.parsing.dates import DAY
from dam_gui.workflows import points
from dam_gui.workflows.data_review import all_records


def characteristic_values(project: Project, period: Period) -> dict[str, Characteristics]:
    """Of each point that was read in the period, retired ones too."""
    with project.read() as db:
        names = series.names(db, "readings")
        found = points.load_records(db, names, Environment(), period.last)
        _require_readings(db, period)
    own = {name: within(record.readings, period) for name, record in found.items()}
    return {name: Characteristics.of(read) for name, read in own.items() if read}


def summary_of(project: Project, period: Period) -> PeriodSummary:
    """A retired point is in it only if it was read in the period."""
    with project.read() as db:
        _require_readings(db, period)
        environment, in_use = points.load_environment(db, period.last), set(records.points(db))
        found = points.load_records(db, series.names(db, "readings"), environment, period.last)
        found = {
            name: record
            for name, record in found.items()
            if (record.readings and name in in_use) or within(record.readings, period)
        }
        entries = {name: register.instrument(db, name) for name in found}
        events = [e for e in register.events(db) if days_of(e.date) < period.last + 1]
    corrections, queries = _amendments(project, period)
    return PeriodSummary(
        period,
        entries,
        found,
        environment,
        events,
        corrections,
        queries,
        _doubts(entries, found, queries, period),
    )


def causes_in(project: Project, summary: PeriodSummary) -> dict[str, Causes]:
    """By a point's own model if that is validated and current, or else by a regression."""
    found = {}
    with project.read() as db:
        origins = fits.ORIGINS.all(db)
        whole = points.load_records(
            db, [n for n in summary.records if n in origins], points.load_environment(db)
        )
    for name, record in summary.records.items():
        fit = None
        if name in origins and not points.is_out_of_date(whole[name], origins[name]):
            with project.read() as db:
                fit = fits.load_fit(db, name, origins[name])
        usable = fit and fit.has_skill and record.environment.holds(fit.models.basis.scales)
        if causes := causes_of(record, summary.period, fit if usable else None):
            found[name] = causes
    return found


def _require_readings(db: Database, period: Period) -> None:
    points.chosen_points(db, None)
    days = points.reading_days(db)
    if not ((days >= period.first) & (days <= period.last)).any():
        raise InputError(
            tr(
                "No point was read from {first} to {last}. The readings run from {start} to {end}.",
                first=day_text(period.first),
                last=day_text(period.last),
                start=day_text(days[0]) if len(days) else "",
                end=day_text(days[-1]) if len(days) else "",
            )
        )


def _amendments(project: Project, period: Period) -> tuple[list[Amendment], list[Amendment]]:
    """The corrections of the period's readings, or made in it; and every query that is open."""
    corrections, queries = list[Amendment](), list[Amendment]()
    with project.read() as db:
        actions = {action.id: action for action in history.actions(db)}
    for record in all_records(project, until=period.last):
        title, unit = record.channel.title, record.unit
        queries += [Amendment(title, unit, p) for p in record.proposals if p.accepted is None]
        with project.read() as db:
            made = list(_corrections(db, record.channel, unit))
        for number, each in made:
            first, last = each.proposal.first / DAY, each.proposal.last / DAY
            then = days_of(actions[number].time) // 1
            if first < period.last + 1 and (
                last >= period.first or period.first <= then <= period.last
            ):
                corrections.append(replace(each, signed=actions[number].signed))
    return corrections, sorted(queries, key=lambda query: -query.proposal.last)


def _corrections(db: Database, channel: Channel, unit: str) -> Iterator[tuple[int, Amendment]]:
    """Each with its action."""
    for action, answer in series.answers(db, channel.kind, channel.name):
        if answer.accepted and answer.fault != GAP:
            yield action, Amendment(channel.title, unit, answer)
    stamps, values, actions = series.versions(db, channel.kind, channel.name)
    order = np.argsort(stamps, kind="stable")
    for old, new in np.column_stack([order[:-1], order[1:]])[np.diff(stamps[order]) == 0]:
        if values[old] != values[new]:
            replaced = Proposal("", int(stamps[new]), int(stamps[new]), 0.0, True)
            yield (
                int(actions[new]),
                Amendment(channel.title, unit, replaced, values[old], values[new]),
            )


def _doubts(
    entries: Mapping[str, Instrument],
    found: Mapping[str, Record],
    queries: list[Amendment],
    period: Period,
) -> dict[str, Message]:
    doubts = {}
    for query in queries:
        if query.channel in found and query.proposal.fault != GAP:
            # The reading before the period is the other end of its change.
            start = found[query.channel].readings.until(period.first - 1).days.max(initial=-np.inf)
            if query.proposal.last / DAY >= start - 1e-6:
                doubts[query.channel] = message("doubt.query")
    level = next(iter(found.values())).environment.series.get("level", Series.of())
    for kind in {(entry.quantity, entry.unit) for entry in entries.values()}:
        alike = {n: found[n].readings for n, e in entries.items() if (e.quantity, e.unit) == kind}
        doubts |= unsound_channels(alike, level, period.last)
    for name, entry in entries.items():
        if house := entry.gauge_house:
            surveyed = found[house].readings.days[-1] if house in found else -np.inf
            if found[name].readings.days[-1] - surveyed > LONGEST_GAP:
                doubts.setdefault(name, message("doubt.house_unread", name=house))
            elif house in doubts:
                doubts.setdefault(name, message("doubt.house", name=house))
    return {name: doubts[name] for name in entries if name in doubts}
