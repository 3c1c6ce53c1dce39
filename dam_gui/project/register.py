"""The instrument register and the dated events."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, fields, replace
from typing import Any

import msgspec

from dam_gui.project.codec import vetting
from dam_gui.project.point_names import names_of
from dam_gui.project.rows import LIVE, Database
from dam_gui.project.stores import Entries
from dam_gui.support.bounds import Moment
from dam_gui.support.errors import InputError
from dam_gui.support.language import tr

EVENT_KINDS = ("replacement", "rezeroing", "first_filling", "earthquake", "other")
QUANTITIES = ("settlement", "horizontal", "pressure", "other")
_HINTS = {
    "settlement": "settle|vertical|沉降|沉陷|垂直|竖向",
    "horizontal": r"horizontal|(?<!vibrating.)wire|plumb|pendulum|inclino"
    "|水平|引张线|垂线|[正倒]垂|测斜",
    "other": "joint|crack|测缝|裂缝|开合",
}


@dataclass(frozen=True)
class Instrument:
    """Lengths in m; `offset` is downstream of the axis.

    Corrected readings are the raw ones times `sign`, counted from the first reading on or after
    `zero_date` where there is one.
    """

    name: str
    type: str = ""
    chainage: int | float | None = None
    offset: int | float | None = None
    elevation: int | float | None = None
    fill_height: int | float | None = None
    unit: str = "mm"
    sign: int = 1
    zero_date: Moment | None = None
    measures: str = ""
    """One of `QUANTITIES`; empty to go by the unit, the type and the name."""
    section: str = ""
    """Empty to go by the chainage."""
    gauge_house: str = ""
    """The point whose settlement is added, since this one is read against it."""
    design: int | float | None = None
    """The design's final settlement, mm."""

    @property
    def quantity(self) -> str:
        if self.measures in QUANTITIES:
            return self.measures
        if self.unit != "mm":
            return "pressure" if self.unit.lower().endswith(("pa", "bar", "psi")) else "other"
        said = f"{self.type} {self.name}".lower()
        return next((name for name, hint in _HINTS.items() if re.search(hint, said)), "settlement")


FIELDS = [field.name for field in fields(Instrument)][1:]


@dataclass(frozen=True)
class Event:
    """`kind` is a key of `EVENT_KINDS`; `point` is None where it concerns every point."""

    date: Moment
    kind: str
    point: str | None = None
    note: str = ""

    def __post_init__(self) -> None:
        if self.kind not in EVENT_KINDS:
            raise InputError(tr("“{kind}” is not a kind of event.", kind=self.kind))


_INSTRUMENTS = Entries("instrument", dict[str, Any])
"""The fields that each action set."""
_EVENTS = Entries("event", tuple[Event, bool])
"""With whether it was removed."""


def instrument(db: Database, name: str) -> Instrument:
    """The point's entry, or the defaults where it has none."""
    names, given = names_of(db), dict[str, Any]()
    for stored, floor in reversed(names.sources(name)):
        for action, values in _INSTRUMENTS.read(db, stored):
            given |= values if action > floor else {}
    with vetting():
        entry = msgspec.convert(given | {"name": name}, Instrument)
    return replace(entry, gauge_house=names.current(entry.gauge_house))


def listed_points(db: Database) -> list[str]:
    """Those of an imported register, which may have no readings yet."""
    rows = db.execute(
        f"SELECT name, action FROM entries WHERE kind = ? AND {LIVE} AND action IN "
        "(SELECT id FROM actions WHERE kind = 'instruments') ORDER BY id",
        (_INSTRUMENTS.kind,),
    )
    names = names_of(db)
    return list(dict.fromkeys(filter(None, (names.shown(*row) for row in rows))))


def measured_by(text: str) -> str:
    """The one quantity that a heading speaks of, if it speaks of one."""
    hints = _HINTS | {"pressure": "piezo|pressure|渗压|压力|测压管"}
    found = [name for name, hint in hints.items() if re.search(hint, text.lower())]
    return found[0] if len(found) == 1 else ""


def write_fields(db: Database, action: int, name: str, values: Mapping[str, object]) -> None:
    if values:
        _INSTRUMENTS.add(db, action, names_of(db).home(name), dict(values))


def events(db: Database, point: str | None = None) -> list[Event]:
    """By date: all of them, or those that concern `point`."""
    names, removed = names_of(db), dict[Event, bool]()
    for action, (event, gone) in _EVENTS.read(db):
        if (whose := event.point and names.shown(event.point, action)) or not event.point:
            removed[replace(event, point=whose)] = gone
    kept = (
        e for e, gone in removed.items() if not gone and (not point or e.point in (None, point))
    )
    return sorted(kept, key=lambda event: event.date)


def write_events(db: Database, action: int, entries: Iterable[Event], removed: bool) -> None:
    for event in entries:
        stored = replace(event, point=event.point and names_of(db).home(event.point))
        _EVENTS.add(db, action, "", (stored, removed))
