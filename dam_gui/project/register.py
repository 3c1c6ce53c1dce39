"""The instrument register and the dated events."""

from collections.abc import Iterable
from dataclasses import astuple, dataclass
from datetime import datetime

from dam_gui.language import mark
from dam_gui.project.file import Database

EVENT_KINDS = {
    "replacement": mark("Replacement"),
    "rezeroing": mark("Re-zeroing"),
    "first_filling": mark("First filling"),
    "earthquake": mark("Earthquake"),
    "other": mark("Other"),
}
_FIELDS = 'name, type, chainage, "offset", elevation, fill_height, unit, sign, zero_date'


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


@dataclass(frozen=True)
class Event:
    """`kind` is a key of `EVENT_KINDS`; `point` is None where it concerns every point."""

    date: datetime
    kind: str
    point: str | None = None
    note: str = ""


def instrument(db: Database, name: str) -> Instrument:
    """The point's entry, or the defaults where it has none."""
    row = db.execute(
        f"SELECT {_FIELDS} FROM instruments JOIN live USING (action) WHERE name = ? "
        "ORDER BY id DESC",
        (name,),
    ).fetchone()
    if row is None:
        return Instrument(name)
    row = (*row[:-1], row[-1] and datetime.fromisoformat(row[-1]))
    return Instrument(*row)


def write_instruments(db: Database, action: int, entries: Iterable[Instrument]) -> None:
    db.executemany(
        f"INSERT INTO instruments (action, {_FIELDS}) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        [
            (action, *astuple(entry)[:-1], entry.zero_date and entry.zero_date.isoformat())
            for entry in entries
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
