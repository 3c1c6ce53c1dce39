"""Reviewing the stored data: proposed corrections, the register, events and the history."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from dam_gui.project import (
    Database,
    Project,
    history,
    register,
    series,
)
from dam_gui.project.history import Action, Signed
from dam_gui.project.register import Event, Instrument
from dam_gui.project.reviewed import Channel, Record
from dam_gui.project.series import Proposal
from dam_gui.settlement.records.load_registry import LOADS
from dam_gui.settlement.records.screening import FLAT, GAP, OFFSET, SPIKE, head_of, screen
from dam_gui.settlement.records.series import Series
from dam_gui.support.arrays import Floats, Ints
from dam_gui.support.errors import InputError
from dam_gui.support.language import clauses, mark, some, tr
from dam_gui.support.progress import Progress, Step, silent
from dam_gui.tables.kinds import KINDS
from dam_gui.tables.parsing.dates import DAY

ACTIONS = {
    "import": mark("Import of {kind} from {subject} ({count:,})"),
    "follow": mark("Followed the log {subject} ({count:,})"),
    "regroup": mark("Lifts regrouped: {subject}"),
    "remove_lift": mark("Lift {subject} removed"),
    "assign": mark("Pit assigned: {subject}"),
    "register": mark("Register entry of {subject} ({count:,})"),
    "event": mark("Event on {subject} added ({count:,})"),
    "remove_event": mark("Event on {subject} removed ({count:,})"),
    "limits": mark("Limits changed, {subject} ({count:,})"),
    "accept": mark("Corrections to {subject} accepted ({count:,})"),
    "reject": mark("Corrections to {subject} rejected ({count:,})"),
    "typed": mark("{kind} typed in: {subject} ({count:,})"),
    "corrected": mark("Corrected by hand: {subject}"),
    "rename": mark("Point renamed: {subject}"),
    "merge": mark("Points merged: {subject}"),
    "remove": mark("Point removed: {subject}"),
    "retire": mark("Point retired: {subject}"),
    "reinstate": mark("Point back in use: {subject}"),
}


def open_findings(project: Project, progress: Progress = silent) -> dict[Channel, list[Proposal]]:
    """What is proposed and not yet accepted or rejected."""
    return {
        record.channel: [proposal for proposal in record.proposals if proposal.accepted is None]
        for record in all_records(project, progress)
    }


def load_record(project: Project, channel: Channel) -> Record:
    with project.read() as db:
        level = series.corrected(db, "environment", "level")
    return _record(project, channel, level)


def decide(
    project: Project,
    channel: Channel,
    proposals: Sequence[Proposal],
    accepted: bool,
    signed: Signed | None = None,
) -> None:
    """A proposal may also be the engineer's own, or one that was decided otherwise before."""
    with project.write() as db:
        # Offsets are shown with the register's sign, and stored with the file's.
        sign = register.instrument(db, channel.name).sign if channel.kind == "readings" else 1
        answers = [
            Proposal(p.fault, p.first, p.last, p.size * (sign if p.signed else 1), accepted)
            for p in proposals
        ]
        verb = "accept" if accepted else "reject"
        action = history.begin(db, verb, channel.kind, channel.name, len(answers), signed)
        series.write_decisions(db, action, channel.kind, channel.name, answers)


def save_instruments(
    project: Project, entries: Sequence[Instrument], signed: Signed | None = None
) -> None:
    """Stores the fields that differ from the register's."""
    for entry in entries:
        check_entry(entry)
    with project.write() as db:
        changes = {entry.name: _changes(db, entry) for entry in entries}
        changes = {name: values for name, values in changes.items() if values}
        if changes:
            action = history.begin(
                db, "register", "readings", some(changes, 3), len(changes), signed
            )
            for name, values in changes.items():
                register.write_fields(db, action, name, values)


def add_events(project: Project, events: Sequence[Event]) -> None:
    _write_events(project, events, removed=False)


def remove_events(project: Project, events: Sequence[Event]) -> None:
    _write_events(project, events, removed=True)


def describe(action: Action) -> str:
    kind = tr(KINDS[action.kind].label) if action.kind in KINDS else action.kind
    text = ACTIONS.get(action.verb, "{subject}")
    text = tr(text, kind=kind, subject=action.subject, count=action.count)
    signed = filter(None, (action.signed.by, action.signed.reason)) if action.signed else ()
    return clauses([text, *signed])


def _write_events(project: Project, events: Sequence[Event], removed: bool) -> None:
    if events:
        dates = some(dict.fromkeys(f"{event.date:%Y-%m-%d}" for event in events), 3)
        with project.write() as db:
            verb = "remove_event" if removed else "event"
            action = history.begin(db, verb, "readings", dates, len(events))
            register.write_events(db, action, events, removed)


def check_entry(entry: Instrument) -> None:
    lengths = (entry.chainage, entry.offset, entry.elevation, entry.fill_height, entry.design)
    if not all(math.isfinite(length or 0) for length in lengths) or entry.sign not in (1, -1):
        raise InputError(
            tr("The entry of {point} holds a value that is no number.", point=entry.name)
        )
    if entry.gauge_house == entry.name:
        raise InputError(tr("{point} cannot be its own gauge house.", point=entry.name))
    if entry.fill_height is not None and entry.fill_height <= 0:
        raise InputError(tr("The fill height of {point} must be above zero.", point=entry.name))


def _changes(db: Database, entry: Instrument) -> dict[str, object]:
    old = register.instrument(db, entry.name)
    return {f: getattr(entry, f) for f in register.FIELDS if getattr(entry, f) != getattr(old, f)}


def all_records(
    project: Project, progress: Progress = silent, until: float = np.inf
) -> Iterator[Record]:
    """Every channel, screened as it stood at the end of that day."""
    with project.read() as db:
        level = _cut(*series.corrected(db, "environment", "level"), until)
        dated = [kind for kind in KINDS if KINDS[kind].dated]
        channels = [Channel(kind, name) for kind in dated for name in series.names(db, kind)]
    for number, channel in enumerate(channels):
        progress(Step(number / len(channels), channel.name))
        yield _record(project, channel, level, until)


def _cut(stamps: Ints, values: Floats, day: float) -> tuple[Ints, Floats]:
    kept = stamps < (day + 1) * DAY
    return stamps[kept], values[kept]


def _record(
    project: Project, channel: Channel, level: tuple[Ints, Floats], until: float = np.inf
) -> Record:
    from dam_gui.project import fits  # loads the models, which an import or export has no use for

    kind, name = channel.kind, channel.name
    with project.read() as db:
        raw_stamps, raw = series.raw(db, kind, name)
        stamps, values = series.cleaned(db, kind, name)
        sign, zero = series.datum(db, kind, name, stamps, values)
        decisions = series.decisions(db, kind, name)
        is_point = kind == "readings"
        entry = register.instrument(db, name) if is_point else None
        unit = entry.unit if entry else KINDS[kind].roles[KINDS[kind].value_role or name].measure
        events = register.events(db, name) if is_point else []
        origin = fits.ORIGINS.get(db, name) if is_point else None
    stamps, values = _cut(stamps, sign * (values - zero), until)
    proposals = [replace(p, size=p.size * sign) if p.signed else p for p in decisions]
    proposals += _proposed(channel, stamps, values, level, decisions)
    proposals += _left_out(origin.outliers if origin else (), stamps, values, proposals)
    proposals.sort(key=lambda proposal: proposal.first)
    drawn, quantity = sign * (raw - zero), entry.quantity if entry else ""
    return Record(
        channel, unit, raw_stamps, raw, drawn, stamps, values, proposals, events, quantity
    )


def _proposed(
    channel: Channel,
    stamps: Ints,
    values: Floats,
    level: tuple[Ints, Floats],
    decisions: list[Proposal],
) -> list[Proposal]:
    is_point = channel.kind == "readings"
    loads = head_of(stamps / DAY, Series(level[0] / DAY, level[1]).daily()) if is_point else None
    usual = (SPIKE, OFFSET, FLAT, GAP) if is_point else (SPIKE, FLAT, GAP)
    load = {"environment": channel.name, "fill": "fill"}.get(channel.kind)
    sought = LOADS[load].faults if load else usual
    decided = {(decision.fault, decision.first) for decision in decisions}
    cleared = np.sort([d.first for d in decisions if d.accepted and d.fault not in (OFFSET, GAP)])
    proposals = [
        Proposal(found.fault, int(stamps[found.first]), int(stamps[found.last]), found.size)
        for found in screen(stamps / DAY, values, loads)
        if found.fault in sought
    ]
    # A gap that the engineer has made by leaving readings out is no news.
    return [
        p
        for p in proposals
        if (p.fault, p.first) not in decided
        and not (p.fault == GAP and np.diff(np.searchsorted(cleared, [p.first, p.last]))[0])
    ]


def _left_out(
    days: Sequence[float], stamps: Ints, values: Floats, shown: list[Proposal]
) -> Iterator[Proposal]:
    """What training took for a spike, as the record then stood, and is not otherwise shown."""
    spikes = [proposal for proposal in shown if proposal.fault == SPIKE]
    for day in days:
        rows = np.flatnonzero(stamps // DAY == day)
        if len(rows) and not any(p.first <= stamps[rows[0]] <= p.last for p in spikes):
            size = values[rows[0]] - values[rows[0] - 1 if rows[0] else min(1, len(values) - 1)]
            yield Proposal(SPIKE, int(stamps[rows[0]]), int(stamps[rows[-1]]), float(size))
