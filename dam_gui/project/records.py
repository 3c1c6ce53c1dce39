"""The stored data as the rest of the program sees it: canonical columns, corrections applied."""

from dataclasses import asdict

import numpy as np
import pandas as pd

from dam_gui.project import blocks, series
from dam_gui.project.point_names import retired
from dam_gui.project.register import FIELDS, Instrument, instrument, listed_points
from dam_gui.project.rows import LIVE, Database
from dam_gui.tables.kinds import KINDS

_EMPTY = {"time": series.STAMP, "text": "str"}
_IF_USED = ("measures", "section", "gauge_house", "design", "retired")
_ONCE_INPUTS = ("chainage", "offset", "z")
"""Earlier releases kept these among a pit's own columns, and their place in an export stays."""


def load(db: Database, kind: str, lift: str | None = None) -> pd.DataFrame:
    """One kind of data; `lift` narrows pits, roller and boundary to that lift.

    A kind's required columns are always there, the others only where some row has a value.
    Readings are long (point, date, value), and roller rows are in order of time.
    """
    if KINDS[kind].register:
        return _register(db)
    if KINDS[kind].dated and KINDS[kind].name_role:
        parts = [load_point(db, n, kind).assign(point=n) for n in series.names(db, kind) or [""]]
        return pd.concat(parts, ignore_index=True)[["point", "date", "value"]]
    if KINDS[kind].dated:
        return _in_order(kind, _joined(db, kind))
    clock = KINDS[kind].clock
    frame = blocks.read(db, kind, lift if KINDS[kind].by_lift else None)
    if lift is not None and "lift" in KINDS[kind].roles and not KINDS[kind].by_lift:
        frame = frame[frame["lift"] == lift] if "lift" in frame else frame[:0]
    if KINDS[kind].machine_log and len(frame) and not frame[clock].is_monotonic_increasing:
        frame = frame.sort_values(clock, kind="stable")
    return _in_order(kind, frame.drop(columns=blocks.KEY).reset_index(drop=True))


def points(db: Database) -> list[str]:
    """The points that have readings and are not retired, in the order of their files."""
    gone = retired(db)
    return [name for name in series.names(db, "readings") if name not in gone]


def every_point(db: Database) -> list[str]:
    """With the retired ones, and those that are only in the register so far."""
    return list(dict.fromkeys([*series.names(db, "readings"), *listed_points(db)]))


def load_point(db: Database, name: str, kind: str = "readings") -> pd.DataFrame:
    """`date` and `value`, corrected and sorted; empty for an unknown point."""
    stamps, values = series.corrected(db, kind, name)
    return pd.DataFrame({"date": stamps.view(series.STAMP), "value": values}, copy=False)


def instruments(db: Database) -> list[Instrument]:
    """The register's entry for each of `points`."""
    return [instrument(db, name) for name in points(db)]


def lifts(db: Database) -> list[str]:
    """The lifts that have a roller log, by the time of their first fix."""
    rows = db.execute(
        f"SELECT name FROM table_blocks WHERE kind = 'roller' AND {LIVE} "
        "GROUP BY name ORDER BY min(first), min(id)"
    )
    return [lift for (lift,) in rows]


def counts(db: Database) -> dict[str, int]:
    """Rows imported of each kind, without loading them. Loads and weather count their longest
    column."""
    found = dict.fromkeys(KINDS, 0)
    for table in ("series_blocks", "table_blocks"):
        query = f"SELECT kind, total(added) FROM {table} WHERE {LIVE} GROUP BY kind, name"
        for kind, rows in db.execute(query):
            if kind in KINDS:
                longest = KINDS[kind].dated and not KINDS[kind].name_role
                found[kind] = int(max(found[kind], rows) if longest else found[kind] + rows)
    # What a later file held too has outlived the import that counted it.
    undone = "SELECT DISTINCT kind FROM actions WHERE undone"
    for kind in {kind for (kind,) in db.execute(undone)} & {*KINDS}:
        found[kind] = len(load(db, kind))
    return found | {"instruments": len(listed_points(db))}


def _register(db: Database) -> pd.DataFrame:
    names, gone = every_point(db), retired(db)
    table = pd.DataFrame([asdict(instrument(db, n)) for n in names], columns=["name", *FIELDS])
    table["retired"] = [int(name in gone) for name in names]
    return table.drop(columns=[name for name in _IF_USED if not any(table[name].dropna())])


def _joined(db: Database, kind: str) -> pd.DataFrame:
    parts = {name: series.corrected(db, kind, name) for name in series.names(db, kind)}
    times = np.concatenate([np.empty(0, np.int64), *(part[0] for part in parts.values())])
    # A stable sort merges runs that are in order, many times faster than `np.unique`.
    times.sort(kind="stable")
    times = times[np.diff(times, prepend=times[:1] - 1) != 0]
    frame = pd.DataFrame({KINDS[kind].clock: times.view(series.STAMP)})
    for name, (stamps, values) in parts.items():
        column = np.full(len(times), np.nan)
        column[np.searchsorted(times, stamps)] = values
        frame[name] = column
    return frame


def _in_order(kind: str, frame: pd.DataFrame) -> pd.DataFrame:
    roles = KINDS[kind].roles
    for name, role in roles.items():
        if role.always and name not in frame:
            frame[name] = pd.Series(index=frame.index, dtype=_EMPTY.get(role.measure, "float64"))
    order = [n for n in roles if n in frame and not (kind == "pits" and n in _ONCE_INPUTS)]
    order += sorted(set(frame.columns) - set(order))
    kept = [name for name in order if (name in roles and roles[name].always) or _any(frame[name])]
    return frame[kept]


def _any(column: pd.Series) -> bool:
    return bool(column[:1].notna().any() or column.notna().any())
