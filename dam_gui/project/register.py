"""The instrument register and the dated events."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, fields
from datetime import datetime

from dam_gui.project.file import Database
from dam_gui.support.language import mark

EVENT_KINDS = {
    "replacement": mark("Replacement"),
    "rezeroing": mark("Re-zeroing"),
    "first_filling": mark("First filling"),
    "earthquake": mark("Earthquake"),
    "other": mark("Other"),
}


@dataclass(frozen=True)
class Instrument:
    """Lengths in m; `offset` is downstream of the axis.

    Corrected readings are the raw ones times `sign`, counted from the first reading on or after
    `zero_date` where there is one.
    """

    name: str
    type: str = ""
    chainage: float | None = None
    offset: float | None = None
    elevation: float | None = None
    fill_height: float | None = None
    unit: str = "mm"
    sign: int = 1
    zero_date: datetime | None = None


FIELDS = [field.name for field in fields(Instrument)][1:]


@dataclass(frozen=True)
class Event:
    """`kind` is a key of `EVENT_KINDS`; `point` is None where it concerns every point."""

    date: datetime
    kind: str
    point: str | None = None
    note: str = ""


def instrument(db: Database, name: str) -> Instrument:
    """The point's entry, or the defaults where it has none."""
    rows = db.execute(
        "SELECT field, value FROM instruments JOIN live USING (action) WHERE name = ? ORDER BY id",
        (name,),
    )
    given = {field: value for field, value in rows if field in FIELDS}
    if given.get("zero_date"):
        given["zero_date"] = datetime.fromisoformat(given["zero_date"])
    return Instrument(name, **given)


def write_fields(db: Database, action: int, name: str, values: Mapping[str, object]) -> None:
    db.executemany(
        "INSERT INTO instruments (action, name, field, value) VALUES (?, ?, ?, ?)",
        [
            (action, name, field, value.isoformat() if isinstance(value, datetime) else value)
            for field, value in values.items()
        ],
    )


def events(db: Database, point: str | None = None) -> list[Event]:
    """By date: all of them, or those that concern `point`."""
    rows = db.execute(
        "SELECT date, kind, point, note, removed FROM events JOIN live USING (action) ORDER BY id"
    )
    removed = {
        Event(datetime.fromisoformat(date), kind, name, note): gone
        for date, kind, name, note, gone in rows
        if point is None or name in (None, point)
    }
    return sorted((event for event, gone in removed.items() if not gone), key=lambda e: e.date)


def write_events(db: Database, action: int, entries: Iterable[Event], removed: bool) -> None:
    db.executemany(
        "INSERT INTO events (action, date, kind, point, note, removed) VALUES (?, ?, ?, ?, ?, ?)",
        [(action, e.date.isoformat(), e.kind, e.point, e.note, removed) for e in entries],
    )
