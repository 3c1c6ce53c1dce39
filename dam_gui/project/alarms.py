"""Stored judgements and alarms, their acknowledgements, and the site's limits."""

from collections.abc import Sequence

from dam_gui.project.rows import Database
from dam_gui.project.stores import Entries, Records
from dam_gui.settlement.monitoring.alarms import Alarm
from dam_gui.settlement.monitoring.limits import Grade, Graded, Limits
from dam_gui.settlement.monitoring.watched import Judgements

EVERY_POINT = ""
JUDGEMENTS = Records("judgements", Judgements)
FIRST_LIMITS = Records("limits", Limits)
"""Those that a project had before its history held any."""
LIMITS = Entries("limits", Graded)
"""By point or under `EVERY_POINT`."""
_ALARMS = Records("alarm", Alarm)


def load_alarms(db: Database) -> list[Alarm]:
    return sorted(_ALARMS.all(db).values(), key=lambda alarm: (alarm.episode.raised, alarm.number))


def store_alarms(db: Database, alarms: Sequence[Alarm]) -> None:
    """Makes the project hold exactly these."""
    stored = _ALARMS.all(db)
    for alarm in alarms:
        if stored.pop(str(alarm.number), None) != alarm:
            _ALARMS.put(db, str(alarm.number), alarm)
    for number in stored:
        _ALARMS.remove(db, number)


def load_limits(db: Database, point: str) -> dict[Grade, Limits]:
    """As they were entered."""
    first = {Grade(): FIRST_LIMITS.get(db, point) or Limits()}
    return first | {entry.grade: entry.limits for _, entry in LIMITS.read(db, point)}


def limits_of(db: Database, point: str) -> list[Graded]:
    """Those in force on a point, from the most general to the most particular."""
    general, own = load_limits(db, EVERY_POINT), load_limits(db, point)
    grades = sorted(general | own, key=lambda g: (bool(g.stage), bool(g.direction), g.level))
    return [Graded(g, own.get(g, Limits()).over(general.get(g, Limits()))) for g in grades]
