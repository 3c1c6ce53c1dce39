"""Reviewing the stored data: the register, events, proposed corrections and the history."""

from collections.abc import Sequence

from dam_gui.project import Project, history, register
from dam_gui.project.register import Event, Instrument


def save_instruments(project: Project, entries: Sequence[Instrument]) -> None:
    with project.write() as db:
        action = history.begin(db, "register", "readings", entries[0].name, len(entries))
        for entry in entries:
            register.write_fields(
                db, action, entry.name, {f: getattr(entry, f) for f in register.FIELDS}
            )


def add_events(project: Project, events: Sequence[Event]) -> None:
    with project.write() as db:
        action = history.begin(db, "event", "readings", f"{events[0].date:%Y-%m-%d}", len(events))
        register.write_events(db, action, events, removed=False)
