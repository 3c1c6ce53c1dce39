"""The list of what the user has done to the data, any entry of which can be undone."""

from dataclasses import dataclass, replace
from datetime import datetime

from dam_gui.project import rows
from dam_gui.project.codec import vetting
from dam_gui.project.rows import Database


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
    time = datetime.now().isoformat(timespec="seconds")
    return rows.insert(db, "actions", time, verb, kind, subject, count, 0)


def resume(db: Database, verb: str, kind: str, subject: str, count: int) -> int:
    """Adds to the latest entry of this description, so that a followed log is one entry."""
    for found in actions(db):
        if (found.verb, found.kind, found.subject, found.undone) == (verb, kind, subject, False):
            return update(db, replace(found, count=found.count + count))
    return begin(db, verb, kind, subject, count)


def actions(db: Database) -> list[Action]:
    """Newest first."""
    query = "SELECT id, time, verb, kind, subject, count, undone FROM actions ORDER BY id DESC"
    with vetting():
        return [
            Action(
                number,
                datetime.fromisoformat(time).replace(tzinfo=None),
                verb,
                kind,
                subject,
                count,
                bool(undone),
            )
            for number, time, verb, kind, subject, count, undone in db.execute(query)
        ]


def update(db: Database, action: Action) -> int:
    cells = action.time.isoformat(), action.verb, action.kind, action.subject, action.count
    return rows.insert(db, "actions", *cells, int(action.undone), row=action.id)
