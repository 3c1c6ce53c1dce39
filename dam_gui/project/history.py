"""The list of what the user has done to the data, any entry of which can be undone."""

from dataclasses import dataclass, replace
from datetime import datetime

from dam_gui.project import rows
from dam_gui.project.codec import vetting
from dam_gui.project.rows import Database
from dam_gui.project.stores import Entries
from dam_gui.support.errors import InputError
from dam_gui.support.language import tr


@dataclass(frozen=True)
class Signed:
    """Who changed the data by hand, and why."""

    by: str
    reason: str

    def check(self) -> None:
        if not (self.by.strip() and self.reason.strip()):
            raise InputError(tr("A change by hand needs your name and a reason."))


@dataclass(frozen=True)
class Action:
    """`verb` is a key of `data_review.ACTIONS`."""

    id: int
    time: datetime
    verb: str
    kind: str
    subject: str
    count: int
    undone: bool
    signed: Signed | None = None


_SIGNED = Entries("signed action", tuple[int, Signed])
"""Under action 0, so that an undone entry still says whose it was."""
BY_HAND = ("typed", "corrected")


def begin(
    db: Database, verb: str, kind: str, subject: str, count: int, signed: Signed | None = None
) -> int:
    """A new entry, whose id the rows that it writes carry."""
    time = datetime.now().isoformat(timespec="seconds")
    action = rows.insert(db, "actions", time, verb, kind, subject, count, 0)
    if signed:
        _SIGNED.add(db, 0, "", (action, signed))
    return action


def resume(db: Database, verb: str, kind: str, subject: str, count: int) -> int:
    """Adds to the latest entry of this description, so that a followed log is one entry."""
    for found in actions(db):
        if (found.verb, found.kind, found.subject, found.undone) == (verb, kind, subject, False):
            return update(db, replace(found, count=found.count + count))
    return begin(db, verb, kind, subject, count)


def actions(db: Database) -> list[Action]:
    """Newest first."""
    query = "SELECT id, time, verb, kind, subject, count, undone FROM actions ORDER BY id DESC"
    # A backup of format 1 is listed as it is, and has no entries.
    current = db.execute("PRAGMA user_version").fetchone()[0] > 1
    signed = dict(entry for _, entry in _SIGNED.read(db)) if current else {}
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
                signed.get(number),
            )
            for number, time, verb, kind, subject, count, undone in db.execute(query)
        ]


def update(db: Database, action: Action) -> int:
    cells = action.time.isoformat(), action.verb, action.kind, action.subject, action.count
    return rows.insert(db, "actions", *cells, int(action.undone), row=action.id)
