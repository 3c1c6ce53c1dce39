"""Dated numbers under a name (a point, a load, a weather quantity), and decisions on them."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Annotated

import numpy as np
from msgspec import Meta

from dam_gui.project import register
from dam_gui.project.codec import checked, damaged_content, with_checksum
from dam_gui.project.point_names import Names, names_of
from dam_gui.project.rows import LIVE, Database, insert
from dam_gui.project.stores import Entries
from dam_gui.settlement.records.screening import GAP, OFFSET, SPIKE
from dam_gui.support.arrays import Floats, Ints
from dam_gui.support.clock import DAY_SECONDS, FIRST_DAY, LAST_DAY
from dam_gui.tables.kinds import KINDS

STAMP = "datetime64[us]"
_EARLIEST, _LATEST = (day * DAY_SECONDS * 10**6 for day in (FIRST_DAY, LAST_DAY + 1))
Stamp = Annotated[int, Meta(ge=_EARLIEST, lt=_LATEST)]


@dataclass(frozen=True)
class Proposal:
    """A correction to the readings from `first` to `last` (microseconds since 1970).

    Accepted, a spike, flat line or exclusion leaves them out, and an offset takes `size` off
    every reading from `first` on. A gap changes nothing.
    """

    fault: str
    first: Stamp
    last: Stamp
    size: Annotated[float, Meta(ge=-1e300, le=1e300)]
    accepted: bool | None = None
    """None until the engineer has decided."""

    @property
    def signed(self) -> bool:
        """Whether `size` is in the record's unit and has its sign; otherwise it is days."""
        return self.fault in (SPIKE, OFFSET)


_DECISIONS = Entries("decision", Proposal)
_HELD = Entries("held readings", list[tuple[int, int, int]])
"""Runs of values that an import found already stored: their action, first time and last time."""


def names(db: Database, kind: str) -> list[str]:
    rows = db.execute(
        f"SELECT name, action FROM series_blocks WHERE kind = ?1 AND ({LIVE} OR ?1 || ' ' || name "
        f"IN (SELECT name FROM entries WHERE kind = ?2 AND {LIVE})) ORDER BY id",
        (kind, _HELD.kind),
    )
    moved = _names(db, kind)
    found = dict.fromkeys(filter(None, (moved.shown(*row) for row in rows)))
    return [name for name in found if KINDS[kind].name_role or name in KINDS[kind].roles]


def raw(db: Database, kind: str, name: str) -> tuple[Ints, Floats]:
    """Times and values as imported, by time."""
    return _stored(db, kind, name)[:2]


def cleaned(db: Database, kind: str, name: str) -> tuple[Ints, Floats]:
    """The raw values with the accepted decisions applied."""
    stamps, values, imports = _stored(db, kind, name)
    kept = np.ones(len(stamps), bool)
    for action, decision in answers(db, kind, name):
        rows = _rows(stamps, decision)
        if decision.accepted and decision.fault == OFFSET:
            values[rows.start :] = np.round(values[rows.start :] - decision.size, 9)
        elif decision.accepted and decision.fault != GAP:
            # A value imported since, such as a slip put right, was not what the engineer judged.
            kept[rows] &= imports[rows] > action
    return stamps[kept], values[kept]


def corrected(db: Database, kind: str, name: str) -> tuple[Ints, Floats]:
    """What the models see: cleaned, and with the register's sign and zero date."""
    stamps, values = cleaned(db, kind, name)
    sign, zero = datum(db, kind, name, stamps, values)
    return stamps, sign * (np.round(values - zero, 7) if zero else values) + 0.0


def datum(db: Database, kind: str, name: str, stamps: Ints, values: Floats) -> tuple[int, float]:
    """The register's sign, and the cleaned value that its zero date makes zero."""
    entry = register.instrument(db, name) if kind == "readings" else register.Instrument(name)
    if entry.zero_date is None or not len(stamps):
        return entry.sign, 0.0
    zero = np.searchsorted(stamps, np.datetime64(entry.zero_date, "us").astype(np.int64))
    return entry.sign, float(values[min(int(zero), len(values) - 1)])


def write(
    db: Database, action: int, kind: str, name: str, stamps: Ints, values: Floats, added: int
) -> None:
    """`added` counts the times that were not there before."""
    blobs = np.ascontiguousarray(stamps, "<i8").data, np.ascontiguousarray(values, "<f8").data
    name = _names(db, kind).home(name)
    insert(db, "series_blocks", action, kind, name, added, *map(with_checksum, blobs))


def hold(db: Database, action: int, kind: str, name: str, runs: list[tuple[int, int, int]]) -> None:
    """Keeps these values in force even if the import that brought them is undone."""
    _HELD.add(db, action, f"{kind} {_names(db, kind).home(name)}", runs)


def decisions(db: Database, kind: str, name: str) -> list[Proposal]:
    """The latest answer to each question, but for those whose readings have all been replaced."""
    if not (found := answers(db, kind, name)):
        return []
    stamps, _, imports = _stored(db, kind, name)
    return [
        decision
        for action, decision in found
        if decision.fault == OFFSET or (imports[_rows(stamps, decision)] < action).any()
    ]


def write_decisions(
    db: Database, action: int, kind: str, name: str, given: Iterable[Proposal]
) -> None:
    for answer in given:
        _DECISIONS.add(db, action, f"{kind} {_names(db, kind).home(name)}", answer)


def are_possible(stamps: Ints) -> bool:
    return bool(stamps.min(initial=0) >= _EARLIEST and stamps.max(initial=0) < _LATEST)


def versions(db: Database, kind: str, name: str) -> tuple[Ints, Floats, Ints]:
    """Every value in force, those since corrected too, as stored and with its action."""
    held = [run for _, runs in _entries(db, _HELD, kind, name) for run in runs]
    rows = [
        row
        for stored, floor in _names(db, kind).sources(name)
        for row in db.execute(
            f"SELECT id, stamps, numbers, action, {LIVE} FROM series_blocks "
            f"WHERE kind = ? AND name = ? AND action > ? AND (? OR {LIVE})",
            (kind, stored, floor, bool(held)),
        )
    ]
    rows.sort()
    blocks = [(checked(t, i), checked(v, i), action) for i, t, v, action, _ in rows]
    if any(len(stamps) != len(numbers) or len(stamps) % 8 for stamps, numbers, _ in blocks):
        raise damaged_content()
    stamps = np.frombuffer(b"".join(block[0] for block in blocks), "<i8").astype(np.int64)
    values = np.frombuffer(b"".join(block[1] for block in blocks), "<f8").astype(np.float64)
    sizes = np.array([len(block[0]) // 8 for block in blocks], np.int64)
    imports = np.array([block[2] for block in blocks], np.int64).repeat(sizes)
    if not (are_possible(stamps) and np.isfinite(values).all()):
        raise damaged_content()
    if not (undone := {row[3] for row in rows if not row[4]}):
        return stamps, values, imports
    kept = ~np.isin(imports, list(undone))
    for action, first, last in (run for run in held if run[0] in undone):
        kept |= (imports == action) & (stamps >= first) & (stamps <= last)
    return stamps[kept], values[kept], imports[kept]


def latest(stamps: Ints, values: Floats, imports: Ints) -> tuple[Ints, Floats, Ints]:
    """Of `versions`, the last for each time."""
    if np.all(stamps[1:] > stamps[:-1]):
        return stamps, values, imports
    stamps, last = np.unique(stamps[::-1], return_index=True)
    return stamps, values[::-1][last], imports[::-1][last]


def _stored(db: Database, kind: str, name: str) -> tuple[Ints, Floats, Ints]:
    return latest(*versions(db, kind, name))


def _names(db: Database, kind: str) -> Names:
    return names_of(db) if KINDS[kind].name_role else Names()


def _entries[T](db: Database, store: Entries[T], kind: str, name: str) -> list[tuple[int, T]]:
    sources = _names(db, kind).sources(name)
    found = (e for n, floor in sources for e in store.read(db, f"{kind} {n}") if e[0] > floor)
    return sorted(found, key=lambda entry: entry[0])


def answers(db: Database, kind: str, name: str) -> list[tuple[int, Proposal]]:
    """The latest to each question, with its action."""
    found = _entries(db, _DECISIONS, kind, name)
    return list(
        {(answer.fault, answer.first): (action, answer) for action, answer in found}.values()
    )


def _rows(stamps: Ints, decision: Proposal) -> slice:
    return slice(*np.searchsorted(stamps, [decision.first, decision.last + 1]))
