"""Readings and pits that are typed in or put right, each under a name and a reason."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime, timedelta

import numpy as np
import pandas as pd

from dam_gui.project import Project, blocks, history, merging, records, register, series
from dam_gui.project.history import Signed
from dam_gui.project.point_names import retired
from dam_gui.project.reviewed import Channel
from dam_gui.support.arrays import Floats, Ints
from dam_gui.support.clock import now
from dam_gui.support.errors import InputError
from dam_gui.support.language import listed, tr
from dam_gui.tables.kinds import KINDS
from dam_gui.tables.plausibility import other_unit
from dam_gui.workflows.import_joins import allowance
from dam_gui.workflows.import_places import respelt
from dam_gui.workflows.import_plans import plan_frame


@dataclass(frozen=True)
class Gauge:
    """A line of the field book. Values are as the instrument gives them, before corrections."""

    channel: Channel
    unit: str
    scale: float
    """From the typed unit to the stored one: elevations are typed in m."""
    stamps: Ints
    values: Floats

    def last(self, when: datetime) -> tuple[datetime, float] | None:
        count = int(np.searchsorted(self.stamps, _stamp(when)))
        if not count:
            return None
        day = np.datetime64(int(self.stamps[count - 1]), "us").item()
        return day, float(self.values[count - 1]) / self.scale

    def surprises(self, when: datetime, value: float) -> bool:
        count = int(np.searchsorted(self.stamps, _stamp(when)))
        stamps, values = self.stamps[:count], self.values[:count]
        return bool(
            count and abs(value * self.scale - values[-1]) > allowance(stamps, values, _stamp(when))
        )


def gauges(project: Project) -> list[Gauge]:
    """The reservoir level, the fill, and every point in use."""
    with project.read() as db:
        gone, found = retired(db), []
        channels = [Channel("environment", name) for name in ("level", "fill")]
        channels += [Channel("readings", n) for n in records.every_point(db) if n not in gone]
        for channel in channels:
            stamps, values = series.raw(db, channel.kind, channel.name)
            sound = np.isin(stamps, series.cleaned(db, channel.kind, channel.name)[0])
            entry, is_point = register.instrument(db, channel.name), channel.kind == "readings"
            levelled = is_point and entry.zero_date and entry.sign < 0 and (values > 5000).all()
            unit = entry.unit if is_point and not levelled else "m"
            found.append(
                Gauge(
                    channel,
                    unit,
                    1000 if levelled else 1,
                    stamps[sound][-400:],
                    values[sound][-400:],
                )
            )
    return found


def add_readings(
    project: Project, when: datetime, values: Mapping[Channel, float], signed: Signed
) -> None:
    """`values` are in the stored unit. None may replace a stored one: that is a correction."""
    signed.check()
    _refuse_future(when)
    if not values:
        raise InputError(tr("Type at least one reading."))
    with project.write() as db:
        action = history.begin(db, "typed", "readings", f"{when:%Y-%m-%d}", len(values), signed)
        for channel, value in values.items():
            if _stamp(when) in series.raw(db, channel.kind, channel.name)[0]:
                text = tr("{point} already has a reading at that time. Correct it under Review.")
                raise InputError(text.format(point=channel.title))
            series.write(db, action, channel.kind, channel.name, *_one(_stamp(when), value), 1)


def correct_reading(
    project: Project, channel: Channel, stamp: int, value: float, signed: Signed
) -> None:
    """Replaces one raw value. A later file that still has the old one does not bring it back."""
    signed.check()
    with project.write() as db:
        stamps, values = series.raw(db, channel.kind, channel.name)
        if not len(old := values[stamps == stamp]):
            raise InputError(tr("{point} has no reading at that time.", point=channel.title))
        day = np.datetime64(stamp, "us").astype("datetime64[D]")
        subject = f"{channel.name} {day}: {old[0]:.10g} → {value:.10g}"
        action = history.begin(db, "corrected", channel.kind, subject, 1, signed)
        series.write(db, action, channel.kind, channel.name, *_one(stamp, value), 0)


def stored_pits(project: Project) -> pd.DataFrame:
    """In the order of `records.load`, with each pit's key."""
    with project.read() as db:
        return blocks.read(db, "pits")


def save_pit(
    project: Project, fields: Mapping[str, object], signed: Signed, key: int | None = None
) -> None:
    """A new pit, or the stored one with `key`, in which None then blanks a field."""
    signed.check()
    frame = _pit_frame(fields)
    with project.write() as db:
        plan = plan_frame(db, "pits", respelt(db, "pits", frame, "", "same", []))
        name = str(fields["pit"])
        if key is None:
            if not plan.difference.new:
                raise InputError(
                    tr("Pit {pit} is stored already. Correct it under Tables.", pit=name)
                )
            merging.write(
                db, history.begin(db, "typed", "pits", name, 1, signed), "pits", plan.difference
            )
            return
        stored = blocks.read(db, "pits")
        old = stored[stored[blocks.KEY] == np.uint64(key)].reset_index(drop=True)
        if old.empty:
            raise InputError(tr("That pit is no longer in the project."))
        new = old.assign(**{name: plan.frame[name] for name in plan.frame.columns})
        before = old.reindex(columns=new.columns).iloc[0].to_dict()
        changes = [
            f"{column} {before[column]} → {value}".replace(" 00:00:00", "").replace("nan", "–")
            for column, value in new.drop(columns=blocks.KEY).iloc[0].items()
            if value != before[column] and not (pd.isna(value) and pd.isna(before[column]))
        ]
        if changes:
            action = history.begin(db, "corrected", "pits", f"{name}: {listed(changes)}", 1, signed)
            blocks.write(db, action, "pits", "", new, 0)


def _pit_frame(fields: Mapping[str, object]) -> pd.DataFrame:
    roles, types = KINDS["pits"].roles, {"time": series.STAMP, "text": "str"}
    if not fields.get("pit") or fields.get("dry_density") is None:
        raise InputError(tr("A pit needs its number and its dry density."))
    for name, value in fields.items():
        if isinstance(value, datetime):
            _refuse_future(value)
        elif isinstance(value, float) and (role := roles.get(name)):
            odd = name != "p5" and other_unit(name, role.measure, "", np.array([value]))
            if odd or not role.possible[0] <= value <= role.possible[1]:
                text = tr("{name} can hardly be {value:g} {unit}.")
                raise InputError(text.format(name=tr(role.label), value=value, unit=role.measure))
    measures = {name: roles[name].measure if name in roles else "" for name in fields}
    return pd.DataFrame([fields]).astype({n: types.get(m, "float64") for n, m in measures.items()})


def _refuse_future(when: datetime) -> None:
    if when > now() + timedelta(days=1):
        raise InputError(tr("{date} is in the future.", date=f"{when:%Y-%m-%d}"))


def _stamp(when: datetime) -> int:
    return int(np.datetime64(when, "us").astype(np.int64))


def _one(stamp: int, value: float) -> tuple[Ints, Floats]:
    return np.array([stamp], np.int64), np.asarray_chkfinite([round(value, 9)], np.float64)
