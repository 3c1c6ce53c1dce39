"""Stored alarms, their acknowledgements, and the site's limits."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import astuple
from datetime import date

from dam_gui.project.file import Database
from dam_gui.settlement.monitoring.alarms import Acknowledgement, Alarm, Episode
from dam_gui.settlement.monitoring.limits import Limits
from dam_gui.support.language import Phrase

EVERY_POINT = ""


def load_alarms(db: Database) -> list[Alarm]:
    return [
        Alarm(
            number,
            point,
            Episode(kind, onset, raised, last, tuple(Phrase(*why) for why in json.loads(reasons))),
            None if by is None else Acknowledgement(by, date.fromisoformat(on), comment),
        )
        for number, point, kind, onset, raised, last, reasons, by, on, comment in db.execute(
            "SELECT * FROM alarms ORDER BY raised, id"
        )
    ]


def store_alarms(db: Database, alarms: Sequence[Alarm]) -> None:
    """Makes the table hold exactly these."""
    stored = {alarm.number: alarm for alarm in load_alarms(db)}
    for alarm in alarms:
        if stored.pop(alarm.number, None) != alarm:
            *episode, reasons = astuple(alarm.episode)
            seen = alarm.acknowledgement
            signed = (seen.by, seen.on.isoformat(), seen.comment) if seen else (None, None, "")
            db.execute(
                "REPLACE INTO alarms VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                (alarm.number, alarm.point, *episode, json.dumps(reasons), *signed),
            )
    db.executemany("DELETE FROM alarms WHERE id = ?", [(number,) for number in stored])


def load_limits(db: Database) -> dict[str, Limits]:
    """As they were entered, by point or under `EVERY_POINT`."""
    return {point: Limits(*limits) for point, *limits in db.execute("SELECT * FROM limits")}


def limits_of(entered: Mapping[str, Limits], point: str) -> Limits:
    return entered.get(point, Limits()).over(entered.get(EVERY_POINT, Limits()))


def store_limits(db: Database, limits: Mapping[str, Limits]) -> None:
    rows = [(point, *astuple(own)) for point, own in limits.items()]
    db.executemany("REPLACE INTO limits VALUES (?, ?, ?, ?, ?)", rows)
