"""From a sheet's sifted columns to a table with its kind's canonical columns."""

import re
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from dam_gui.support.arrays import Floats, Ints
from dam_gui.support.language import tr
from dam_gui.tables import units
from dam_gui.tables.columns import Column
from dam_gui.tables.headers import key_of, place_of
from dam_gui.tables.kinds import EXTRA, KINDS
from dam_gui.tables.options import REPEATS, QuestionError
from dam_gui.tables.roles import DERIVED
from dam_gui.tables.sifting import RowFilter
from dam_gui.tables.spellings import NONE

_ELEVATION = KINDS["readings"].roles["value"].names[2]
ROLLER_IDENTITY = ["lift", "machine", "time", "x", "y", "latitude", "longitude", "pass_number"]


@dataclass(frozen=True)
class Point:
    """What a sheet says of an instrument. `place` has fields of the register, in metres."""

    name: str
    unit: str
    sense: str
    type: str = ""
    place: dict[str, float] = field(default_factory=dict)


def series_table(sieve: RowFilter, clocks: dict[Column, Ints]) -> tuple[pd.DataFrame, list[Point]]:
    """Readings, loads or weather in long form: point (or quantity), date, value."""
    layout = sieve.layout
    groups, labels = _groups(sieve, "point")
    quantity = _one_quantity(sieve, groups, labels)
    parts: dict[str, list[tuple[Ints, Floats]]] = {}
    points = []
    for column in sieve.measured:
        clock = max(clocks, key=lambda c: c.index if c.index < column.index else -1 - c.index)
        if quantity:
            column.keys, column.unit = [key_of(quantity)], column.unit or units.split(quantity)[1]
        stamps, values = clocks[clock], sieve.values(column, groups)
        valued = ~np.isnan(values)
        sieve.note("note", np.flatnonzero(valued & (stamps == NONE)), column)
        for label, rows in _split(np.flatnonzero(valued & (stamps != NONE)), groups, labels):
            name = f"{'' if quantity else label} {column.name}".strip() or layout.owner
            name = name if column.role == "value" else column.role
            if layout.kind == "readings":
                points.append(_point(sieve, column, name, _own_unit(sieve, column, rows, values)))
            parts.setdefault(name, []).append(_once_each(sieve, column, rows, stamps, values))
    sizes = [sum(len(stamps) for stamps, _ in found) for found in parts.values()]
    pairs = [(np.empty(0, np.int64), np.empty(0)), *(p for found in parts.values() for p in found)]
    frame = pd.DataFrame(
        {
            "point": pd.Categorical.from_codes(
                np.repeat(np.arange(len(parts), dtype=np.int32), sizes), pd.Index(list(parts))
            ),
            "date": np.concatenate([stamps for stamps, _ in pairs]).view("datetime64[us]"),
            "value": np.concatenate([values for _, values in pairs]),
        },
        copy=False,
    )
    return frame, points


def sieve_table(sieve: RowFilter) -> pd.DataFrame:
    groups, labels = _groups(sieve, "sample")
    sizes = sieve.values(sieve.layout.having("size_mm")[0])
    sieve.drop("incomplete", np.isnan(sizes))
    parts = []
    for column in sieve.layout.having("passing_pct"):
        passing = sieve.values(column)
        for label, rows in _split(np.flatnonzero(~np.isnan(passing)), groups, labels):
            sample = f"{label} {column.name}".strip()
            curve = {"sample": sample, "size_mm": sizes[rows], "passing_pct": passing[rows]}
            parts.append(pd.DataFrame(curve, rows))
            again = parts[-1].duplicated("size_mm", keep="last")
            exact = parts[-1].duplicated(keep="last")
            sieve.note("repeat", rows[exact], column)
            sieve.note("conflict", rows[again & ~exact], column)
            parts[-1] = parts[-1][~again]
    return pd.concat(parts, ignore_index=True) if parts else pd.DataFrame()


def row_table(
    sieve: RowFilter, clocks: dict[Column, Ints], optional: tuple[str, ...]
) -> pd.DataFrame:
    """Pits, roller fixes or the corners of a boundary."""
    layout, roles = sieve.layout, KINDS[sieve.layout.kind].roles
    frame = pd.DataFrame(index=pd.RangeIndex(len(sieve.kept)))
    for stamps in clocks.values():
        frame[KINDS[layout.kind].clock or "date"] = stamps.view("datetime64[us]")
    for column in layout.columns:
        if column in sieve.measured:
            frame[column.name if column.role == EXTRA else column.role] = sieve.values(column)
        elif column.index in sieve.scanned.text:
            labels = pd.array([*sieve.scanned.labels[column.index], None], dtype="str")
            frame[column.role] = labels.take(sieve.scanned.text[column.index])
    needed = [name for name, role in roles.items() if role.required and name not in optional]
    if {"x", "y"} <= set(frame.columns) or not {"latitude", "longitude"} <= set(frame.columns):
        frame = frame.drop(columns=["latitude", "longitude"], errors="ignore")
    else:
        # A receiver with no fix writes zeros.
        frame.loc[(frame["latitude"] == 0) & (frame["longitude"] == 0), "latitude"] = np.nan
        needed = [{"x": "longitude", "y": "latitude"}.get(name, name) for name in needed]
    sieve.drop("incomplete", frame[needed].isna().any(axis=1).to_numpy())
    if layout.kind == "roller" and not (np.diff(frame["time"].to_numpy()[sieve.kept]) > 0).all():
        identity = frame.loc[sieve.kept, frame.columns.intersection(ROLLER_IDENTITY)]
        again = identity.duplicated(keep="last").reindex(frame.index, fill_value=False)
        sieve.drop("repeat", again.to_numpy())
    return frame if sieve.kept.all() else frame[sieve.kept].reset_index(drop=True)


def _groups(sieve: RowFilter, role: str) -> tuple[Ints | None, list[str]]:
    """Whose each row of a long table is. A name left blank is the one above."""
    for column in sieve.layout.having(role):
        codes = np.where(sieve.kept, sieve.scanned.text[column.index], -1)
        codes = codes[np.maximum.accumulate(np.arange(len(codes)) * (codes >= 0))]
        sieve.drop("incomplete", codes < 0)
        return codes, list(sieve.scanned.labels[column.index])
    return None, []


def _one_quantity(sieve: RowFilter, groups: Ints | None, labels: list[str]) -> str:
    """Where each date has several rows (elevation, change, total), keeps the rows of the best."""
    names = (*KINDS["readings"].roles["value"].names, DERIVED)
    if groups is None or not 1 < len(labels) < 10:
        return ""
    ranks = [
        next((n for n, name in enumerate(names) if re.fullmatch(name, key_of(label))), -1)
        for label in labels
    ]
    best = min(ranks)
    if best in (-1, len(names) - 1) or ranks.count(best) > 1:
        return ""
    sieve.drop("derived", groups != ranks.index(best))
    return labels[ranks.index(best)]


def _own_unit(sieve: RowFilter, column: Column, rows: Ints, values: Floats) -> str:
    """Converts these rows of `values` by a column of units, and gives the unit they are then in."""
    for given in sieve.layout.having("unit") if not column.unit else ():
        labels, codes = list(sieve.scanned.labels[given.index]), sieve.scanned.text[given.index]
        used = [code for code in np.unique(codes[rows]) if code >= 0]
        scales = [units.conversion(units.known(labels[code]) or "?", "mm") for code in used]
        for code, scale in zip(used, scales, strict=True):
            if scale is None:
                return units.known(labels[code]) or labels[code]
            some = rows[codes[rows] == code] if len(used) > 1 else rows
            values[some] = np.round(values[some] * scale[0], 9)
    return sieve.layout.measure(column)


def _split(rows: Ints, groups: Ints | None, labels: list[str]) -> list[tuple[str, Ints]]:
    if groups is None or not len(rows):
        return [("", rows)] if len(rows) else []
    rows = rows[np.argsort(groups[rows], kind="stable")]
    parts = np.split(rows, np.flatnonzero(np.diff(groups[rows])) + 1)
    return [(labels[groups[part[0]]], part) for part in parts]


def _once_each(
    sieve: RowFilter, column: Column, rows: Ints, stamps: Ints, values: Floats
) -> tuple[Ints, Floats]:
    """One value for each time, in order."""
    if len(rows) < len(stamps):
        stamps, values = stamps[rows], values[rows]
    if (stamps[1:] > stamps[:-1]).all():
        return stamps, values
    order = np.argsort(stamps, kind="stable")
    rows, stamps, values = rows[order], stamps[order], values[order]
    last = np.append(stamps[1:] != stamps[:-1], True)
    run = np.cumsum(last) - last
    differs = values != values[last][run]
    if not sieve.options.repeats and differs.sum() > max(3, len(rows) / 4):
        row = int(rows[differs][0]) + sieve.layout.first_row
        cause = tr(
            "{place}: this date comes again with another value, as do {count} more. Perhaps a "
            "column of point names or of times was not recognised.",
            place=sieve.layout.place(row, column),
            count=int(differs.sum()) - 1,
        )
        raise QuestionError(cause, "repeats", REPEATS, (row, column.index))
    sieve.note("repeat", rows[~last & ~differs], column)
    if sieve.options.repeats == "mean":
        sieve.note("averaged", rows[differs], column)
        return stamps[last], np.bincount(run, values) / np.bincount(run)
    sieve.note(
        "conflict", rows[differs], column, f"{values[differs][0]:g}" if differs.any() else ""
    )
    return stamps[last], values[last]


def _point(sieve: RowFilter, column: Column, name: str, unit: str) -> Point:
    layout = sieve.layout
    alone = len(sieve.measured) == 1 and not layout.having("point")
    facts = (layout.headers.notes if alone else {}) | column.header.facts
    sense = sieve.options.sense or ("elevation" if is_elevation(column) else "")
    return Point(name, unit, sense if unit == "mm" else "", facts.get("type", ""), place_of(facts))


def is_elevation(column: Column) -> bool:
    return column.role == "value" and column.fits(_ELEVATION)
