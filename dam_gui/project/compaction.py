"""Reads and writes of the compaction tables."""

import hashlib
import json
from dataclasses import astuple, dataclass
from datetime import datetime
from typing import TypeVar

import numpy as np

from dam_gui.compaction.acceptance.assessment import Assessment
from dam_gui.compaction.acceptance.verdicts import Verdict
from dam_gui.compaction.density.calibration import Calibration
from dam_gui.compaction.density.training import Trained
from dam_gui.compaction.roller.grid import MOST_CELLS
from dam_gui.project import codec
from dam_gui.project.checksums import damaged_content
from dam_gui.project.file import Database

T = TypeVar("T")


@dataclass(frozen=True)
class StoredModel:
    time: datetime
    digest: str
    calibration: Calibration


@dataclass(frozen=True)
class LiftSummary:
    """An assessment, without its cells."""

    zone: str
    time: datetime
    digest: str
    verdict: Verdict
    passing: float
    """% of the area."""


@dataclass(frozen=True)
class Entry:
    """A line of the register. `action` is assessed, re-rolled, retested or released."""

    lift: str
    action: str
    person: str
    time: datetime
    comment: str = ""
    pit: str = ""
    retest: str = ""


def digest(*values: object) -> str:
    """A hash of dataclasses, arrays and plain values that is the same on every PC."""

    def plain(item: object) -> object:
        if isinstance(item, np.ndarray):
            # Rounded, because the last digits of a logarithm depend on the processor.
            return (np.nan_to_num(item.round(6), nan=-1e30) + 0.0).astype("<f8").tobytes().hex()
        return vars(item)

    return hashlib.sha256(json.dumps(values, default=plain).encode()).hexdigest()[:16]


def now() -> datetime:
    return datetime.now().replace(microsecond=0)


def choices(db: Database, kind: type[T]) -> dict[str, T]:
    rows = db.execute("SELECT name, value FROM compaction_choices WHERE kind = ?", (kind.__name__,))
    return {name: codec.decode(kind, value) for name, value in rows}


def store_choice(db: Database, name: str, value: object) -> None:
    row = type(value).__name__, name, codec.encode(value)
    db.execute("REPLACE INTO compaction_choices VALUES (?, ?, ?)", row)


def modelled_zones(db: Database) -> list[str]:
    return [zone for (zone,) in db.execute("SELECT zone FROM compaction_models ORDER BY zone")]


def load_model(db: Database, zone: str) -> StoredModel | None:
    query = "SELECT time, digest, calibration FROM compaction_models WHERE zone = ?"
    if row := db.execute(query, (zone,)).fetchone():
        return StoredModel(
            datetime.fromisoformat(row[0]), row[1], codec.decode(Calibration, row[2])
        )
    return None


def load_trained(db: Database, zone: str) -> Trained:
    query = "SELECT trained FROM compaction_models WHERE zone = ?"
    trained = codec.decode(Trained, db.execute(query, (zone,)).fetchone()[0])
    trained.check()
    return trained


def store_model(db: Database, zone: str, model: StoredModel, trained: Trained) -> None:
    blobs = codec.encode(model.calibration), codec.encode(trained)
    row = zone, model.time.isoformat(), model.digest, *blobs
    db.execute("REPLACE INTO compaction_models VALUES (?, ?, ?, ?, ?)", row)


def outcomes(db: Database) -> dict[str, LiftSummary]:
    rows = db.execute("SELECT lift, zone, time, digest, verdict, passing FROM assessments")
    return {
        lift: LiftSummary(zone, datetime.fromisoformat(time), made_from, Verdict(verdict), passing)
        for lift, zone, time, made_from, verdict, passing in rows
    }


def load_assessment(db: Database, lift: str) -> Assessment | None:
    row = db.execute("SELECT result FROM assessments WHERE lift = ?", (lift,)).fetchone()
    result = codec.decode(Assessment, row[0]) if row else None
    if result and not 0 < result.cells.grid.rows * result.cells.grid.columns <= MOST_CELLS:
        raise damaged_content()
    return result


def store_assessment(db: Database, result: Assessment, made_from: str) -> None:
    summary = int(result.verdict), float(result.shares[Verdict.PASS])
    row = result.lift, result.zone, now().isoformat(), made_from, *summary, codec.encode(result)
    db.execute("REPLACE INTO assessments VALUES (?, ?, ?, ?, ?, ?, ?)", row)


def entries(db: Database) -> dict[str, list[Entry]]:
    """Each lift's, in the order in which they were made."""
    found: dict[str, list[Entry]] = {}
    for lift, action, person, time, *rest in db.execute(
        "SELECT lift, action, person, time, comment, pit, retest FROM lift_register ORDER BY id"
    ):
        entry = Entry(lift, action, person, datetime.fromisoformat(time), *rest)
        found.setdefault(lift, []).append(entry)
    return found


def add_entry(db: Database, entry: Entry) -> None:
    row = [value.isoformat() if isinstance(value, datetime) else value for value in astuple(entry)]
    db.execute("INSERT INTO lift_register VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)", row)


def log_versions(db: Database) -> dict[str, str]:
    """For each lift, a text that changes whenever its log or its boundary does."""
    rows = db.execute(
        "SELECT lift, group_concat(id || '+' || added) FROM table_blocks JOIN live USING (action) "
        "WHERE kind IN ('roller', 'boundary') GROUP BY lift"
    )
    return dict(rows)


def log_spans(db: Database) -> dict[str, tuple[float, float]]:
    """The first and last time of each lift's log, in seconds since 1970."""
    rows = db.execute(
        "SELECT lift, min(first), max(last) FROM table_blocks JOIN live USING (action) "
        "WHERE kind = 'roller' GROUP BY lift"
    )
    return {lift: (first / 1e6, last / 1e6) for lift, first, last in rows}


def cached(db: Database, name: str, made_from: str) -> bytes | None:
    query = "SELECT value FROM rolling_cache WHERE name = ? AND digest = ?"
    row = db.execute(query, (name, made_from)).fetchone()
    return bytes(row[0]) if row else None


def store_cached(db: Database, rows: list[tuple[str, str, bytes]]) -> None:
    db.executemany("REPLACE INTO rolling_cache VALUES (?, ?, ?)", rows)
