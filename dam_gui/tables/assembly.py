"""From a sheet's filtered columns to a table with its kind's canonical columns."""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd

from dam_gui.support.arrays import Floats, Ints
from dam_gui.support.language import tr
from dam_gui.tables.kinds.common import PLACE, POSITIONS
from dam_gui.tables.kinds.readings import DERIVED, ELEVATION, VALUE_NAMES
from dam_gui.tables.layout.columns import SheetColumn
from dam_gui.tables.layout.headers import place_of
from dam_gui.tables.layout.roles import EXTRA
from dam_gui.tables.options import REPEATS, QuestionError
from dam_gui.tables.parsing import units
from dam_gui.tables.parsing.cells import key_of
from dam_gui.tables.parsing.dates import NONE
from dam_gui.tables.row_filter import RowFilter


@dataclass(frozen=True)
class PointFacts:
    """What a sheet says of an instrument. `fields` are the register's, with lengths in metres."""

    name: str
    unit: str
    sense: str
    fields: dict[str, object]


def series_table(
    data: RowFilter, clocks: dict[SheetColumn, Ints]
) -> tuple[pd.DataFrame, list[PointFacts]]:
    """Readings, loads or weather in long form: point (or quantity), date, value."""
    layout = data.layout
    groups, labels = _groups(data)
    quantity = _one_quantity(data, groups, labels)
    parts: dict[str, list[tuple[Ints, Floats]]] = {}
    points = []
    for column in data.measured:
        clock = max(clocks, key=lambda c: c.index if c.index < column.index else -1 - c.index)
        if quantity:
            column.keys, column.unit = [key_of(quantity)], column.unit or units.split(quantity)[1]
        stamps, values = clocks[clock], data.values(column, groups)
        valued = ~np.isnan(values)
        data.note("note", np.flatnonzero(valued & (stamps == NONE)), column)
        for label, rows in _split(np.flatnonzero(valued & (stamps != NONE)), groups, labels):
            name = f"{'' if quantity else label} {column.name}".strip() or layout.owner
            name = name if column.role == layout.kind.value_role else column.role
            if layout.kind.instruments:
                points.append(_point(data, column, name, _own_unit(data, column, rows, values)))
            parts.setdefault(name, []).append(_once_each(data, column, rows, stamps, values))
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


def curve_table(data: RowFilter) -> pd.DataFrame:
    """One curve a name, in long form. The kind's identity is the name and the abscissa."""
    kind = data.layout.kind
    groups, labels = _groups(data)
    name, axis = kind.identity
    places = data.values(data.layout.having(axis)[0])
    data.drop("incomplete", np.isnan(places))
    parts = []
    for column in data.layout.having(kind.value_role):
        values = data.values(column)
        for label, rows in _split(np.flatnonzero(~np.isnan(values)), groups, labels):
            whose = f"{label} {column.name}".strip()
            parts.append(pd.DataFrame({name: whose, axis: places[rows], column.role: values[rows]}))
            again = parts[-1].duplicated(axis, keep="last")
            exact = parts[-1].duplicated(keep="last")
            data.note("repeat", rows[exact], column)
            data.note("conflict", rows[again & ~exact], column)
            parts[-1] = parts[-1][~again]
    return pd.concat(parts, ignore_index=True) if parts else pd.DataFrame()


def row_table(data: RowFilter, clocks: dict[SheetColumn, Ints]) -> pd.DataFrame:
    """Pits, roller fixes or the corners of a boundary."""
    layout, kind = data.layout, data.layout.kind
    frame = pd.DataFrame(index=pd.RangeIndex(len(data.kept)))
    for stamps in clocks.values():
        frame[kind.time_role] = stamps.view("datetime64[us]")
    for column in layout.columns:
        if column in data.measured:
            frame[column.name if column.role == EXTRA else column.role] = data.values(column)
        elif column.index in data.parsed.text:
            labels = pd.array([*data.parsed.labels[column.index], None], dtype="str")
            frame[column.role] = labels.take(data.parsed.text[column.index])
    needed = [name for name, role in kind.roles.items() if role.required]
    whole = [pair for pair in POSITIONS if set(pair) <= set(frame.columns) and "x" in kind.roles]
    pair = max(whole, key=lambda pair: frame[pair[0]].notna().any(), default=POSITIONS[0])
    frame = frame.drop(columns=[n for n in PLACE if n in frame and n not in pair])
    if "latitude" in pair:
        # A receiver with no fix writes zeros.
        frame.loc[(frame["latitude"] == 0) & (frame["longitude"] == 0), "latitude"] = np.nan
    needed = [{"x": pair[0], "y": pair[1]}.get(name, name) for name in needed]
    data.drop("incomplete", frame[needed].isna().any(axis=1).to_numpy())
    if (
        kind.machine_log
        and not (np.diff(frame[kind.clock].to_numpy()[data.kept]) > np.timedelta64(0, "s")).all()
    ):
        identity = frame.filter([*kind.identity, *PLACE])[data.kept]
        again = identity.duplicated(keep="last").reindex(frame.index, fill_value=False)
        data.drop("repeat", again.to_numpy())
    return frame if data.kept.all() else frame[data.kept].reset_index(drop=True)


def _groups(data: RowFilter) -> tuple[Ints | None, list[str]]:
    """Whose each row of a long table is. A name left blank is the one above."""
    for column in data.layout.having(data.layout.kind.name_role):
        codes = np.where(data.kept, data.parsed.text[column.index], -1)
        codes = codes[np.maximum.accumulate(np.arange(len(codes)) * (codes >= 0))]
        data.drop("incomplete", codes < 0)
        return codes, list(data.parsed.labels[column.index])
    return None, []


def _one_quantity(data: RowFilter, groups: Ints | None, labels: list[str]) -> str:
    """Where each date has several rows (elevation, change, total), keeps the rows of the best."""
    names = (*VALUE_NAMES, DERIVED)
    if groups is None or not 1 < len(labels) < 10:
        return ""
    ranks = [
        next((n for n, name in enumerate(names) if re.fullmatch(name, key_of(label))), -1)
        for label in labels
    ]
    best = min(ranks)
    if best in (-1, len(names) - 1) or ranks.count(best) > 1:
        return ""
    data.drop("derived", groups != ranks.index(best))
    return labels[ranks.index(best)]


def _own_unit(data: RowFilter, column: SheetColumn, rows: Ints, values: Floats) -> str:
    """Converts these rows of `values` by a column of units, and gives the unit they are then in."""
    for given in data.layout.having("unit") if not column.unit else ():
        labels, codes = list(data.parsed.labels[given.index]), data.parsed.text[given.index]
        used = [code for code in np.unique(codes[rows]) if code >= 0]
        scales = [units.conversion(units.known(labels[code]) or "?", "mm") for code in used]
        for code, scale in zip(used, scales, strict=True):
            if scale is None:
                return units.known(labels[code]) or labels[code]
            some = rows[codes[rows] == code] if len(used) > 1 else rows
            values[some] = np.round(values[some] * scale[0], 9)
    return data.layout.measure(column)


def _split(rows: Ints, groups: Ints | None, labels: list[str]) -> list[tuple[str, Ints]]:
    if groups is None or not len(rows):
        return [("", rows)] if len(rows) else []
    rows = rows[np.argsort(groups[rows], kind="stable")]
    parts = np.split(rows, np.flatnonzero(np.diff(groups[rows])) + 1)
    return [(labels[groups[part[0]]], part) for part in parts]


def _once_each(
    data: RowFilter, column: SheetColumn, rows: Ints, stamps: Ints, values: Floats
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
    if not data.layout.options.repeats and differs.sum() > max(3, len(rows) / 4):
        row = int(rows[differs][0]) + data.layout.first_row
        cause = tr(
            "{place}: this date comes again with another value, as do {count} more. Perhaps a "
            "column of point names or of times was not recognised.",
            place=data.layout.place(row, column),
            count=int(differs.sum()) - 1,
        )
        raise QuestionError(cause, "repeats", REPEATS, (row, column.index))
    data.note("repeat", rows[~last & ~differs], column)
    if data.layout.options.repeats == "mean":
        data.note("averaged", rows[differs], column)
        return stamps[last], np.bincount(run, values) / np.bincount(run)
    data.note("conflict", rows[differs], column, f"{values[differs][0]:g}" if differs.any() else "")
    return stamps[last], values[last]


def _point(data: RowFilter, column: SheetColumn, name: str, unit: str) -> PointFacts:
    layout = data.layout
    alone = len(data.measured) == 1 and not layout.having("point")
    facts = (layout.notes if alone else {}) | column.facts
    sense = data.layout.options.sense or ("elevation" if is_elevation(column) else "")
    fields = {**place_of(facts), **({"type": facts["type"]} if facts.get("type") else {})}
    return PointFacts(name, unit, sense if unit == "mm" else "", fields)


def is_elevation(column: SheetColumn) -> bool:
    return column.role == "value" and column.fits(ELEVATION)
