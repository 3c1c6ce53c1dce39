"""Dated numbers under a name (a point, a load, a weather quantity), and decisions on them."""

from collections.abc import Iterable
from dataclasses import astuple, dataclass

import numpy as np

from dam_gui.arrays import Floats, Ints
from dam_gui.project import register
from dam_gui.project.file import Database

STAMP = "datetime64[us]"


@dataclass(frozen=True)
class Decision:
    """The engineer's answer on the readings from `first` to `last` (microseconds since 1970).

    Accepted, a spike, flat line or exclusion leaves them out, and an offset takes `size` off
    every reading from `first` on. A gap changes nothing.
    """

    fault: str
    first: int
    last: int
    size: float
    accepted: bool


def names(db: Database, kind: str) -> list[str]:
    rows = db.execute(
        "SELECT name FROM series_blocks JOIN live USING (action) WHERE kind = ? "
        "GROUP BY name ORDER BY min(id)",
        (kind,),
    )
    return [name for (name,) in rows]


def raw(db: Database, kind: str, name: str) -> tuple[Ints, Floats]:
    """Times and values as imported, by time."""
    blocks = db.execute(
        "SELECT stamps, numbers FROM series_blocks JOIN live USING (action) "
        "WHERE kind = ? AND name = ? ORDER BY id",
        (kind, name),
    ).fetchall()
    stamps = np.frombuffer(b"".join(block[0] for block in blocks), "<i8").astype(np.int64)
    values = np.frombuffer(b"".join(block[1] for block in blocks), "<f8").astype(np.float64)
    if np.all(stamps[1:] > stamps[:-1]):
        return stamps, values
    stamps, latest = np.unique(stamps[::-1], return_index=True)
    return stamps, values[::-1][latest]


def cleaned(db: Database, kind: str, name: str) -> tuple[Ints, Floats]:
    """The raw values with the accepted decisions applied."""
    stamps, values = raw(db, kind, name)
    kept = np.ones(len(stamps), bool)
    for decision in decisions(db, kind, name):
        start = np.searchsorted(stamps, decision.first)
        if decision.accepted and decision.fault == "offset":
            values[start:] = np.round(values[start:] - decision.size, 9)
        elif decision.accepted and decision.fault != "gap":
            kept[start : np.searchsorted(stamps, decision.last, "right")] = False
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
    db.execute(
        "INSERT INTO series_blocks (action, kind, name, added, stamps, numbers) "
        "VALUES (?, ?, ?, ?, ?, ?)",
        (action, kind, name, added, stamps.astype("<i8").tobytes(), values.astype("<f8").tobytes()),
    )


def decisions(db: Database, kind: str, name: str) -> list[Decision]:
    """The latest answer to each question."""
    rows = db.execute(
        "SELECT fault, first, last, size, accepted FROM decisions JOIN live USING (action) "
        "WHERE kind = ? AND name = ? ORDER BY id",
        (kind, name),
    )
    latest = {
        (fault, first): Decision(fault, first, last, size, bool(accepted))
        for fault, first, last, size, accepted in rows
    }
    return list(latest.values())


def write_decisions(
    db: Database, action: int, kind: str, name: str, answers: Iterable[Decision]
) -> None:
    db.executemany(
        "INSERT INTO decisions (action, kind, name, fault, first, last, size, accepted) "
        "VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
        [(action, kind, name, *astuple(answer)) for answer in answers],
    )
