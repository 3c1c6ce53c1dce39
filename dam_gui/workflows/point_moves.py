"""Renaming, merging, retiring and removing a point. What was set or signed goes with it."""

from dataclasses import astuple, replace

import numpy as np

from dam_gui.project import (
    Database,
    Project,
    alarms,
    fits,
    history,
    records,
    register,
    rows,
    series,
)
from dam_gui.project.history import Signed
from dam_gui.project.point_names import MOVES, RETIRED, Move, names_of, retired
from dam_gui.settlement.monitoring.limits import Graded, Limits
from dam_gui.support.errors import InputError
from dam_gui.support.language import tr
from dam_gui.tables.parsing.cells import text_of


def rename(project: Project, point: str, name: str, signed: Signed) -> None:
    """Files that still use the old name go on reaching the point."""
    with project.write() as db:
        _require(db, signed, point)
        _require_free(db, name := text_of(name))
        _begin(db, "rename", Move(point, name), signed)


def merge(project: Project, point: str, into: str, signed: Signed) -> None:
    """For one instrument that was imported under two names. The stricter limits hold."""
    with project.write() as db:
        _require(db, signed, point, into)
        one, other = (register.instrument(db, name) for name in (point, into))
        if point == into or (one.unit, one.sign) != (other.unit, other.sign):
            raise InputError(tr("Only two points of one unit and sign can be merged."))
        before = [series.cleaned(db, "readings", name) for name in (point, into)]
        numbers = tuple(alarm.number for alarm in alarms.load_alarms(db) if alarm.point == point)
        action = _begin(db, "merge", Move(point, into, True, numbers), signed)
        stamps, values = series.cleaned(db, "readings", into)
        for times, own in (pair for pair in before if len(pair[0])):
            if (lost := np.abs(np.interp(times, stamps, values) - own) > 0.051).any():
                day = np.datetime64(int(times[lost][0]), "us").astype("datetime64[D]")
                text = tr(
                    "Merging would change the reading of {date}. Correct it or its offset first."
                )
                raise InputError(text.format(date=day))
        if one.zero_date and other.zero_date:
            register.write_fields(
                db, action, into, {"zero_date": min(one.zero_date, other.zero_date)}
            )


def remove(project: Project, point: str, signed: Signed) -> None:
    with project.write() as db:
        _require(db, signed, point)
        for name in records.every_point(db):
            if register.instrument(db, name).gauge_house == point:
                text = tr("{point} is the gauge house of {other}.", point=point, other=name)
                raise InputError(text)
        _require_no_alarm(db, point)
        _begin(db, "remove", Move(point, ""), signed)


def retire(project: Project, point: str, signed: Signed, retiring: bool = True) -> None:
    """A retired point keeps its readings, but is no longer checked or trained."""
    with project.write() as db:
        _require(db, signed, point)
        if retiring:
            _require_no_alarm(db, point)
        if retiring != (point in retired(db)):
            verb = "retire" if retiring else "reinstate"
            action = history.begin(db, verb, "readings", point, 1, signed)
            RETIRED.add(db, action, names_of(db).home(point), retiring)


def switch(db: Database, action: int, undone: bool) -> None:
    """Before an action is undone or restored: carries alarms and models along."""
    own = history.actions(db)
    if not any(a.id == action and a.verb in ("rename", "merge", "remove") for a in own):
        return
    history.update(db, replace(entry := next(a for a in own if a.id == action), undone=False))
    moves = dict(MOVES.read(db))
    history.update(db, entry)
    move = moves[action]
    names = {move.old, move.new} - {""}
    if any(later > action and names & {m.old, m.new} for later, m in moves.items()):
        raise InputError(tr("Undo the later changes to this point first."))
    if move.new and not undone and not move.merged:
        _require_free(db, move.new)
    if move.new:
        _carry(db, move, undone)


def _begin(db: Database, verb: str, move: Move, signed: Signed) -> int:
    subject = f"{move.old} → {move.new}" if move.new else move.old
    MOVES.add(db, action := history.begin(db, verb, "readings", subject, 1, signed), "", move)
    if move.new:
        _carry(db, move, back=False)
        _carry_limits(db, action, move)
    return action


def _carry(db: Database, move: Move, back: bool) -> None:
    old, new = (move.new, move.old) if back else (move.old, move.new)
    parting = back and move.merged
    moved = [
        replace(a, point=new) if a.point == old and (not parting or a.number in move.alarms) else a
        for a in alarms.load_alarms(db)
    ]
    alarms.store_alarms(db, moved)
    if not move.merged:
        _carry_models(db, old, new)


def _carry_limits(db: Database, action: int, move: Move) -> None:
    """As entries of the move's own action, so that they go when it is undone."""
    old, new = (alarms.load_limits(db, name) for name in (move.old, move.new))
    for grade in old | new:
        one, other = old.get(grade, Limits()), new.get(grade, Limits())
        alarms.LIMITS.add(db, action, move.old, Graded(grade, Limits()))
        alarms.LIMITS.add(
            db, action, move.new, Graded(grade, _stricter(one, other) if move.merged else one)
        )


def _carry_models(db: Database, old: str, new: str) -> None:
    """As they are stored, since a model of an older algorithm cannot be loaded."""
    kinds = [fits.ORIGINS.kind, fits.FITS.kind, fits.MONITORS.kind, alarms.JUDGEMENTS.kind]
    where = "name = ? AND (kind IN (?, ?, ?, ?) OR kind LIKE 'forecaster %')"
    for table in ("records", "caches"):
        db.execute(f"DELETE FROM {table} WHERE {where}", (new, *kinds))
        query = f"SELECT id, kind, value FROM {table} WHERE {where}"
        for row, kind, blob in db.execute(query, (old, *kinds)).fetchall():
            rows.insert(db, table, kind, new, rows.bound(row, blob), row=row)


def _stricter(one: Limits, other: Limits) -> Limits:
    pairs = zip(astuple(one), astuple(other), strict=True)
    return Limits(*(min(filter(None, pair), default=None) for pair in pairs))


def _require(db: Database, signed: Signed, *points: str) -> None:
    signed.check()
    for point in set(points) - set(records.every_point(db)):
        raise InputError(tr("There is no point named {point}.", point=point))


def _require_free(db: Database, name: str) -> None:
    if not name or name in records.every_point(db):
        raise InputError(tr("Give a name that no point has. To join two points, merge them."))


def _require_no_alarm(db: Database, point: str) -> None:
    if any(alarm.point == point and not alarm.acknowledgement for alarm in alarms.load_alarms(db)):
        raise InputError(tr("{point} has an open alarm. Acknowledge it first.", point=point))
