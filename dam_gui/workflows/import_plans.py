"""What an import would do to the project, and doing it."""

from dataclasses import dataclass, field, replace
from pathlib import PurePath

import numpy as np
import pandas as pd

from dam_gui.compaction.pits.gradation import SieveConvention
from dam_gui.project import Database, history, merging, point_names, records, register, series
from dam_gui.project.merging import Change, Difference
from dam_gui.project.plane import PLANE, Plane
from dam_gui.project.series import Proposal
from dam_gui.project.site import DAM, SIEVE_CONVENTION
from dam_gui.support.errors import InputError
from dam_gui.support.geometry import Dam
from dam_gui.support.language import prose, tr
from dam_gui.tables.kinds import KINDS
from dam_gui.tables.kinds.common import PLACE
from dam_gui.tables.options import REPEATS, QuestionError
from dam_gui.workflows import import_places, import_register
from dam_gui.workflows.import_drafts import ParsedFile
from dam_gui.workflows.import_namesakes import told_apart
from dam_gui.workflows.import_series import Fitting, ask_changes, check_alike
from dam_gui.workflows.import_tests import check_tests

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
    remarks: list[str] = field(default_factory=list)
    beside: list[Plan] = field(default_factory=list)
    """For the loads and the fill that a sheet of readings holds too."""
    decisions: dict[str, list[Proposal]] = field(default_factory=dict)
    spellings: dict[str, str] = field(default_factory=dict)
    retired: dict[str, bool] = field(default_factory=dict)
    builds_on: list[int] = field(default_factory=list)

    @property
    def count(self) -> int:
        return self.difference.new + self.difference.changed + sum(p.count for p in self.beside)

    @property
    def changes_anything(self) -> bool:
        return bool(self.count or self.registered)

    def write(self, db: Database, action: int, holding: bool = True) -> None:
        merging.write(db, action, self.kind, self.difference)
        if holding:
            merging.hold(db, action, self.kind, self.difference)
        if self.plane is not None:
            PLANE.put(db, "", self.plane)
        for name, values in self.entries.items():
            register.write_fields(db, action, name, values)
        for name, answers in self.decisions.items():
            series.write_decisions(db, action, self.kind, name, answers)
        for name, state in self.retired.items():
            point_names.RETIRED.add(db, action, point_names.names_of(db).home(name), state)
        for plan in self.beside:
            plan.write(db, action)


def plan_frame(
    db: Database, kind: str, frame: pd.DataFrame, changing: str = "replace", alike: str = "same"
) -> Plan:
    """Dated kinds come long, as the reader gives them."""
    if KINDS[kind].register:
        return _plan_register(db, frame)
    surface, remarks = None, []
    if "latitude" in frame and frame["latitude"].notna().any():
        middle = (round(float(frame[name].median()), 3) for name in ("latitude", "longitude"))
        surface = PLANE.get(db) or Plane(*middle)
        x, y = surface.project(frame["latitude"].to_numpy(), frame["longitude"].to_numpy())
        frame = frame.assign(x=x, y=y)
    elif {"chainage", "offset"} <= set(frame.columns):
        places, axis = frame[["chainage", "offset"]].to_numpy(), (DAM.get(db) or Dam()).axis
        x, y = (np.round(axis.to_site(places), 4) if axis else places).T
        frame = frame.assign(x=x, y=y)
        if not axis:
            remarks.append(
                tr("The project has no dam axis, so x is the chainage and y the offset.")
            )
    frame = with_p5(frame, SIEVE_CONVENTION.get(db) or SieveConvention(), remarks)
    frame = frame.drop(columns=list(PLACE), errors="ignore")
    if cause := KINDS[kind].objection(frame):
        raise InputError(cause)
    difference = merging.compare(db, kind, frame, changing, alike=alike)
    return Plan(kind, frame, difference, surface, remarks=remarks)


def with_p5(frame: pd.DataFrame, convention: SieveConvention, remarks: list[str]) -> pd.DataFrame:
    """A share under or over 5 mm as the project's P5."""
    for side in {"finer", "coarser"} & set(frame.columns):
        coarser = convention.p5_coarser
        share = frame[side] if coarser == (side == "coarser") else (100 - frame[side]).round(9)
        frame = frame.assign(p5=share).drop(columns=side)
        remarks.append(
            tr("P5 is stored as the project counts it: the share coarser than 5 mm.")
            if coarser
            else tr("P5 is stored as the project counts it: the share finer than 5 mm.")
        )
    return frame


def plan_reading(db: Database, reading: ParsedFile, asking: bool = True) -> Plan:
    kind, options = KINDS[reading.kind], reading.options
    reading, remarks, same = told_apart(db, reading)
    fitting = Fitting(db, reading, remarks, same)
    tables = [table for table in reading.tables if not table.frame.empty]
    owners = [t.layout.owner if len(tables) > 1 else PurePath(reading.file).stem for t in tables]
    pairs = zip(tables, owners, strict=True)
    frames = [import_places.lifted(db, table, owner, fitting.remarks) for table, owner in pairs]
    frame = frames[0] if len(frames) == 1 else pd.concat(frames, ignore_index=True)
    if kind.dated:
        plan = _plan_series(fitting, frame)
    elif kind.register:
        names = fitting.named(list(frame["name"].unique()))
        frame = frame.assign(name=frame["name"].map(names))
        plan = _plan_register(db, frame[frame["name"] != ""])
    else:
        if asking:
            frame = import_places.respelt(
                db, kind.name, frame, reading.file, options.alike, fitting.remarks
            )
            frame = import_places.on_site(db, frame, reading.file, options.axes, fitting.remarks)
        plan = plan_frame(db, kind.name, frame, options.changes, options.alike)
        plan.remarks.extend(check_tests(db, reading, plan.frame, plan.difference))
    if plan.difference.by_hand and not options.changes:
        cause = tr("{file} differs from what was typed in by hand. For example:", file=reading.file)
        raise ask_changes(cause, plan.difference.by_hand[0])
    return replace(
        plan,
        remarks=[*fitting.remarks, *plan.remarks],
        spellings=fitting.spellings,
        builds_on=sorted(fitting.builds_on),
    )


def _plan_series(fitting: Fitting, frame: pd.DataFrame) -> Plan:
    db, reading, kind = fitting.db, fitting.reading, fitting.reading.kind
    given = list(frame["point"].unique())
    if len(given) > MAX_POINTS:
        text = tr("{file} names more than {limit:,} points.", file=reading.file, limit=MAX_POINTS)
        raise InputError(text)
    names = fitting.named(given) if KINDS[kind].name_role else {}
    frame, entries, registered = _renamed(frame, names), {}, 0
    stored = set(series.names(db, kind))
    for point in {point.name: point for t in reading.tables for point in t.points}.values():
        if not (name := names[point.name]):
            continue
        old = register.instrument(db, name)
        if name in stored:
            check_alike(reading.file, point, old)
        if point.summed and sum(p.name == point.name for t in reading.tables for p in t.points) > 1:
            text = tr("The increments of {point} are on several sheets. Import one at a time.")
            raise InputError(text.format(point=name))
        factor, base, sign = fitting.continued(point, old, frame)
        if (factor, base) != (1, 0):
            own = (base + factor * frame["value"]).round(9)
            frame = frame.assign(value=own.where(frame["point"] == name, frame["value"]))
        # What gives the values their meaning is set by every import, so that any can be undone.
        values = import_register.from_readings(
            point, old, not reading.options.no_register, name not in stored
        )
        if point.sense and -1 in (sign, old.sign):
            values["sign"] = sign
        if point.sense == "elevation":
            dates = frame["date"].to_numpy()[np.asarray(frame["point"] == name)]
            values["zero_date"] = old.zero_date or dates.min().item()
        entries[name] = values
        registered += any(getattr(old, key) != value for key, value in values.items())
    _check_sheets_agree(reading, frame, len(set(names.values())) < len(names))
    difference = merging.compare(db, kind, frame, reading.options.changes)
    plan = Plan(kind, frame, difference, None, entries, registered)
    for other in dict.fromkeys(name for table in reading.tables for name in table.beside):
        loads = pd.concat(
            [table.beside[other] for table in reading.tables if other in table.beside]
        )
        loads = _renamed(loads, names if KINDS[other].name_role else {})
        # The loads' own record, or a correction to it, outranks a copy beside the readings.
        own_files = frozenset(action.id for action in history.actions(db) if action.kind == other)
        found = merging.compare(db, other, loads, reading.options.changes, own_files)
        plan.beside.append(Plan(other, loads, found, None))
    for part in (plan, *plan.beside):
        part.decisions.update(fitting.check(part.kind, part.difference))
    return plan


def _check_sheets_agree(reading: ParsedFile, frame: pd.DataFrame, merged: bool) -> None:
    if (len(reading.tables) > 1 or merged) and not reading.options.repeats:
        again = frame[frame.duplicated(["point", "date"], keep=False)]
        spans = again.groupby(["point", "date"])["value"].agg(["min", "max"])
        for (point, date), low, high in spans[spans["max"] - spans["min"] > 0.5][:1].itertuples():
            both = tr(
                "{point} has both {low:g} and {high:g} on {date}.",
                point=point,
                low=low,
                high=high,
                date=str(date)[:10],
            )
            cause = prose([tr("The parts of {file} disagree.", file=reading.file), both])
            raise QuestionError(cause, "repeats", {"last": REPEATS["last"]})


def _renamed(frame: pd.DataFrame, names: dict[str, str]) -> pd.DataFrame:
    if all(name == point for name, point in names.items()):
        return frame
    frame = frame.assign(point=frame["point"].map(lambda name: names.get(name, name)).astype("str"))
    return frame[frame["point"] != ""]


def _plan_register(db: Database, frame: pd.DataFrame) -> Plan:
    import_register.check_once_each(frame)
    plan = Plan("instruments", frame, found := Difference(), None)
    known, gone = set(records.every_point(db)), point_names.retired(db)
    for _, row in frame.drop_duplicates().iterrows():
        old = register.instrument(db, name := row["name"])
        values = import_register.from_row(row, old)
        plan.entries[name] = {"unit": old.unit} | values if name not in known else values
        changes = [
            Change(name, key, str(getattr(old, key) or ""), str(value))
            for key, value in values.items()
            if name in known and getattr(old, key) != value
        ]
        if pd.notna(state := row.get("retired")) and bool(state) != (name in gone):
            plan.retired[name] = bool(state)
        found.count(
            np.array([name in known]),
            np.array([name in known and bool(changes or name in plan.retired)]),
        )
        found.changes += changes[: found.room]
    return plan
