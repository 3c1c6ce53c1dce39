"""The list of what the user has done to the data, any entry of which can be undone."""

from dataclasses import dataclass
from datetime import datetime

from dam_gui.project.file import Database


@dataclass(frozen=True)
class Action:
    """`verb` is import, follow, register, event, remove_event, accept or reject."""

    id: int
    time: datetime
    verb: str
    kind: str
    subject: str
    count: int
    undone: bool


def begin(db: Database, verb: str, kind: str, subject: str, count: int) -> int:
    """A new entry, whose id the rows that it writes carry."""
    cursor = db.execute(
        "INSERT INTO actions (time, verb, kind, subject, count) VALUES (?, ?, ?, ?, ?)",
        (datetime.now().isoformat(timespec="seconds"), verb, kind, subject, count),
    )
    return cursor.lastrowid or 0


def resume(db: Database, verb: str, kind: str, subject: str, count: int) -> int:
    """Adds to the latest entry of this description, so that a followed log is one entry."""
    found = db.execute(
        "SELECT max(id) FROM actions WHERE NOT undone AND verb = ? AND kind = ? AND subject = ?",
        (verb, kind, subject),
    ).fetchone()[0]
    if found is None:
        return begin(db, verb, kind, subject, count)
    db.execute("UPDATE actions SET count = count + ? WHERE id = ?", (count, found))
    return int(found)


def actions(db: Database) -> list[Action]:
    """Newest first."""
    rows = db.execute(
        "SELECT id, time, verb, kind, subject, count, undone FROM actions ORDER BY id DESC"
    )
    return [
        Action(number, datetime.fromisoformat(time), verb, kind, subject, count, bool(undone))
        for number, time, verb, kind, subject, count, undone in rows
    ]


def set_undone(db: Database, action: int, undone: bool) -> bool:
    """False if there is no such entry."""
    return db.execute("UPDATE actions SET undone = ? WHERE id = ?", (undone, action)).rowcount > 0
