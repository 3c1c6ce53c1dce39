"""Stored alarms, their acknowledgements, and the site's limits."""

from collections.abc import Mapping, Sequence

from dam_gui.project.rows import Database
from dam_gui.project.stores import Records
from dam_gui.settlement.monitoring.alarms import Alarm
from dam_gui.settlement.monitoring.limits import Limits

EVERY_POINT = ""
LIMITS = Records("limits", Limits)
"""As they were entered, by point or under `EVERY_POINT`."""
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


def limits_of(entered: Mapping[str, Limits], point: str) -> Limits:
    return entered.get(point, Limits()).over(entered.get(EVERY_POINT, Limits()))
