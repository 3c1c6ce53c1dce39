"""What an import would do to the project, and doing it."""

from dataclasses import dataclass, field
from pathlib import PurePath

import numpy as np
import pandas as pd

from dam_gui.project import Database, merging, records, register
from dam_gui.project.merging import Difference
from dam_gui.project.plane import PLANE, Plane
from dam_gui.project.site import DAM
from dam_gui.support.errors import InputError
from dam_gui.support.geometry import Dam
from dam_gui.support.language import tr
from dam_gui.tables.assembly import PointFacts
from dam_gui.tables.kinds import KINDS
from dam_gui.tables.kinds.common import PLACE
from dam_gui.tables.parsing.cells import plain
from dam_gui.workflows.import_drafts import ParsedFile

MAX_POINTS = 20_000


@dataclass(frozen=True)
class Plan:
    """`entries` are the fields of the register to set, by point."""

    kind: str
    frame: pd.DataFrame
    difference: Difference
    plane: Plane | None
    entries: dict[str, dict[str, object]] = field(default_factory=dict)
    registered: int = 0
    """How many points' entries would change."""

    @property
    def count(self) -> int:
        return self.difference.new + self.difference.changed

    @property
    def changes_anything(self) -> bool:
        return bool(self.count or self.registered)

    def write(self, db: Database, action: int) -> None:
        merging.write(db, action, self.kind, self.difference)
        if self.plane is not None:
            PLANE.put(db, "", self.plane)
        for name, values in self.entries.items():
            register.write_fields(db, action, name, values)


def plan_frame(db: Database, kind: str, frame: pd.DataFrame) -> Plan:
    """Dated kinds come long, as the reader gives them."""
    surface = None
    if "latitude" in frame and frame["latitude"].notna().any():
        middle = (round(float(frame[name].median()), 3) for name in ("latitude", "longitude"))
        surface = PLANE.get(db) or Plane(*middle)
        x, y = surface.project(frame["latitude"].to_numpy(), frame["longitude"].to_numpy())
        frame = frame.assign(x=x, y=y)
    elif {"chainage", "offset"} <= set(frame.columns):
        places, axis = frame[["chainage", "offset"]].to_numpy(), (DAM.get(db) or Dam()).axis
        x, y = (np.round(axis.to_site(places), 4) if axis else places).T
        frame = frame.assign(x=x, y=y)
    frame = frame.drop(columns=list(PLACE), errors="ignore")
    if cause := KINDS[kind].objection(frame):
        raise InputError(cause)
    return Plan(kind, frame, merging.compare(db, kind, frame), surface)


def plan_reading(db: Database, reading: ParsedFile) -> Plan:
    kind, options = reading.kind, reading.drafts[0].layout.options
    tables = [table for table in reading.tables if not table.frame.empty]
    owners = [t.layout.owner if len(tables) > 1 else PurePath(reading.file).stem for t in tables]
    frames = [
        with_lift(kind, table.frame, options.lift, owner)
        for table, owner in zip(tables, owners, strict=True)
    ]
    frame = frames[0] if len(frames) == 1 else pd.concat(frames, ignore_index=True)
    if not KINDS[kind].instruments:
        return plan_frame(db, kind, frame)
    points = {point.name: point for table in tables for point in table.points}
    if len(points) > MAX_POINTS:
        raise InputError(
            tr("{file} names more than {limit:,} points.", file=reading.file, limit=MAX_POINTS)
        )
    stored = records.points(db)
    names = _stored_spellings(list(points), stored)
    frame = frame.assign(point=frame["point"].astype("category").cat.rename_categories(names))
    entries, registered = {}, 0
    for name, point in points.items():
        old = register.instrument(db, names[name])
        if old.name in stored:
            _check_alike(reading.file, point, old)
        values = _entry(point, old, frame, with_place=not options.no_register)
        entries[old.name] = values
        registered += any(getattr(old, key) != value for key, value in values.items())
    return Plan(kind, frame, merging.compare(db, kind, frame), None, entries, registered)


def with_lift(kind: str, frame: pd.DataFrame, lift: str | None, fallback: str) -> pd.DataFrame:
    """A given lift wins over the table's own; roller logs and boundaries always have one."""
    if "lift" not in KINDS[kind].roles:
        return frame
    if lift and lift.strip():
        return frame.assign(lift=lift.strip())
    if not KINDS[kind].by_lift:
        return frame
    if "lift" not in frame:
        return frame.assign(lift=fallback)
    named = frame["lift"].ffill() if KINDS[kind].replaced_whole else frame["lift"]
    return frame.assign(lift=named.fillna(fallback))


def _stored_spellings(names: list[str], stored: list[str]) -> dict[str, str]:
    """P1 in one month's file is p1 in another's."""
    unmatched = {plain(name).casefold(): name for name in set(stored) - set(names)}
    exact = set(stored)
    return {n: n if n in exact else unmatched.pop(plain(n).casefold(), n) for n in names}


def _check_alike(file: str, point: PointFacts, old: register.Instrument) -> None:
    if "mm" in (point.unit, old.unit) and point.unit not in ("mm", old.unit):
        raise InputError(
            tr(
                "{file} gives {point} in {unit}, but the project has it in {stored}.",
                file=file,
                point=old.name,
                unit=point.unit,
                stored=old.unit,
            )
        )
    if point.sense == "elevation" and old.zero_date is None:
        raise InputError(
            tr(
                "{file} gives {point} as elevations, but the project has its settlement. Undo the "
                "earlier import, or give the point another name.",
                file=file,
                point=old.name,
            )
        )


def _entry(
    point: PointFacts, old: register.Instrument, frame: pd.DataFrame, with_place: bool
) -> dict[str, object]:
    """What gives the values their meaning is set by every import, so that any can be undone."""
    found = point.fields if with_place else {}
    values = {key: value for key, value in found.items() if getattr(old, key) in (None, "", value)}
    if point.unit != "mm":
        values["unit"] = point.unit
    if point.sense in ("up", "elevation") or (point.sense == "down" and old.sign != 1):
        values["sign"] = 1 if point.sense == "down" else -1
    if point.sense == "elevation":
        dates = frame["date"].to_numpy()[np.asarray(frame["point"] == old.name)]
        values["zero_date"] = old.zero_date or dates.min().item()
    return values
