"""All the points and loads as the explorer and the reports take them, and their grouping."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np

from dam_gui.presentation.construction_text import section_label
from dam_gui.project.register import QUANTITIES, Instrument
from dam_gui.settlement.records.series import Series
from dam_gui.support.arrays import Floats
from dam_gui.support.language import captioned, mark, tr

QUANTITY_LABELS = {
    "settlement": mark("Settlement"),
    "horizontal": mark("Horizontal movement"),
    "pressure": mark("Pressure"),
    "other": mark("Other"),
}


@dataclass(frozen=True)
class Held:
    """One point."""

    entry: Instrument
    readings: Series
    """Corrected, and with its gauge house's settlement added. It may be empty."""
    section: str = ""
    """Its name, such as "0+245"; empty where the register does not place it."""
    resets: Floats = field(default_factory=lambda: np.empty(0))
    """Days on which it was replaced or re-zeroed."""
    retired: bool = False


@dataclass(frozen=True)
class Monitored:
    points: dict[str, Held]
    loads: dict[str, Series]
    """Daily, by the keys of `LOADS`; only those that were measured."""

    def only(self, names: Iterable[str]) -> Self:
        """All that a view of these points needs, and so far less to send to another process."""
        return replace(self, points={n: self.points[n] for n in names if n in self.points})


@dataclass(frozen=True)
class Group:
    """The points of one section that are of one kind, and so can share an axis."""

    section: str
    """Its label; empty for points with no place."""
    kind: str
    title: str
    unit: str
    points: tuple[str, ...]


def groups(holdings: Monitored) -> list[Group]:
    held = holdings.points.values()
    return grouped((point.entry for point in held), {p.entry.name: p.section for p in held})


def grouped(entries: Iterable[Instrument], sections: Mapping[str, str]) -> list[Group]:
    """By section, with the unplaced last, and then by kind: the type, or else what is measured."""
    members: dict[tuple[str, str, str, str], list[str]] = {}
    for e in entries:
        members.setdefault((sections[e.name], e.quantity, e.type, e.unit), []).append(e.name)
    found = []
    for key in sorted(members, key=lambda k: (_order(k[0]), QUANTITIES.index(k[1]), k[2:])):
        name, quantity, made, unit = key
        section, kind = name and section_label(name), made or tr(QUANTITY_LABELS[quantity])
        if made and any(k[1] != quantity and (k[0], *k[2:]) == (name, made, unit) for k in members):
            kind = captioned(made, tr(QUANTITY_LABELS[quantity]))
        title = tr("{quantity} ({unit})", quantity=kind, unit=unit)
        title = captioned(section, title) if section else title
        found.append(Group(section, kind, title, unit, tuple(members[key])))
    return found


def _order(section: str) -> tuple[bool, float, list[str]]:
    """Chainages as they lie along the dam, then other names with their numbers in order."""
    station = re.fullmatch(r"(\d+)([+-])(\d+)", section)
    metres = float(f"{station[2]}1") * (1000 * int(station[1]) + int(station[3])) if station else 0
    parts = [part.zfill(12) if part.isdigit() else part for part in re.split(r"(\d+)", section)]
    return not section, metres if station else np.inf, parts
