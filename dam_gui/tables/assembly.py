"""From a sheet's filtered columns to the rows of pits, fixes, corners or instruments."""

import numpy as np
import pandas as pd

from dam_gui.support.arrays import Ints
from dam_gui.support.language import tr
from dam_gui.tables.kinds.common import PLACE, POSITIONS
from dam_gui.tables.kinds.pits import GROUPS, passes_of
from dam_gui.tables.layout.columns import SheetColumn
from dam_gui.tables.layout.roles import EXTRA
from dam_gui.tables.ledgers import subheadings
from dam_gui.tables.measures import values_of
from dam_gui.tables.row_filter import RowFilter


def row_table(data: RowFilter, clocks: dict[SheetColumn, Ints]) -> pd.DataFrame:
    """Pits, roller fixes or the corners of a boundary."""
    layout, kind = data.layout, data.layout.kind
    frame = pd.DataFrame(index=pd.RangeIndex(len(data.kept)))
    for stamps in clocks.values():
        frame[kind.time_role] = stamps.view("datetime64[us]")
    for column in layout.columns:
        if column in data.measured:
            frame[column.name if column.role == EXTRA else column.role] = values_of(data, column)
        elif column.index in data.parsed.text and column.role != "side":
            labels = pd.array([*data.parsed.labels[column.index], None], dtype="str")
            frame[column.role] = labels.take(data.parsed.text[column.index])
    for name, text in layout.stated.items():
        frame[name] = pd.Series(text, frame.index, "str")
    for name in [name for name in GROUPS if kind.tests and not layout.having(name)]:
        if (names := subheadings(data, name)).notna().any():
            frame[name] = names.fillna(frame[name]) if name in frame else names
    if "valid" in frame:
        data.drop("invalid", frame.pop("valid").to_numpy() == 0)
    for column in layout.having("passes") if "static_passes" not in frame else ():
        if column.spelling:
            cells = (data.cell(row, column.index) for row in frame.index)
            frame["static_passes"] = [(passes_of(cell) or (0, np.nan))[1] for cell in cells]
    needed = [name for name, role in kind.roles.items() if role.required]
    if "wet_density" in frame:
        frame["dry_density"] = (frame.pop("wet_density") / (1 + frame["moisture"] / 100)).round(4)
        data.remarks.append(tr("The dry density was worked out from the wet, and the moisture."))
    pair = next((pair for pair in POSITIONS if set(pair) <= set(frame.columns)), POSITIONS[0])
    if "latitude" in pair:
        # A receiver with no fix writes zeros.
        frame.loc[(frame["latitude"] == 0) & (frame["longitude"] == 0), "latitude"] = np.nan
    needed = [{"x": pair[0], "y": pair[1]}.get(name, name) for name in needed]
    incomplete = frame[needed].isna().any(axis=1).to_numpy() & data.kept
    if kind.replaced_whole and incomplete.any():
        cause = tr("this corner lacks a coordinate, and without it the lift has another shape.")
        data.refuse(cause, int(incomplete.argmax()), layout.having(*needed)[0])
    data.drop("incomplete", incomplete)
    if (
        kind.machine_log
        and not (np.diff(frame[kind.clock].to_numpy()[data.kept]) > np.timedelta64(0, "s")).all()
    ):
        identity = frame.filter([*kind.identity, *PLACE])[data.kept]
        again = identity.duplicated(keep="last").reindex(frame.index, fill_value=False)
        data.drop("repeat", again.to_numpy())
    return frame if data.kept.all() else frame[data.kept].reset_index(drop=True)


def groups_of(data: RowFilter) -> tuple[Ints | None, list[str]]:
    """Whose each row of a long table is. A name left blank is the one above."""
    groups, labels = None, list[str]()
    for column in data.layout.having(data.layout.kind.name_role):
        codes = np.where(data.kept, data.parsed.text[column.index], -1)
        codes = codes[np.maximum.accumulate(np.arange(len(codes)) * (codes >= 0))]
        data.drop("incomplete", codes < 0)
        own = list(data.parsed.labels[column.index])
        if groups is not None and own and labels:
            codes, pairs = pd.factorize(np.maximum(groups, 0) * len(own) + np.maximum(codes, 0))
            own = [f"{labels[pair // len(own)]} {own[pair % len(own)]}" for pair in pairs]
        groups, labels = codes, own
    return groups, labels


def split_by(rows: Ints, groups: Ints | None, labels: list[str]) -> list[tuple[str, Ints]]:
    if groups is None or not len(rows):
        return [("", rows)] if len(rows) else []
    # A stable sort of small integers is a radix sort.
    small = groups[rows].astype(np.min_scalar_type(len(labels)))
    rows = rows[np.argsort(small, kind="stable")]
    parts = np.split(rows, np.flatnonzero(np.diff(groups[rows])) + 1)
    return [(labels[groups[part[0]]], part) for part in parts]
