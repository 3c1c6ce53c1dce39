"""The one way in which a sheet becomes a table."""

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pandas as pd

from dam_gui.support.arrays import Ints
from dam_gui.support.errors import InputError
from dam_gui.support.language import listed, tr
from dam_gui.support.progress import Progress, silent
from dam_gui.tables import assembly
from dam_gui.tables.column_values import read_values
from dam_gui.tables.formats.source import Source
from dam_gui.tables.kinds import pits
from dam_gui.tables.layout.columns import Layout, SheetColumn
from dam_gui.tables.layout.detection import check, understand
from dam_gui.tables.omissions import LeftOut
from dam_gui.tables.options import Options
from dam_gui.tables.parsing.cells import text_of
from dam_gui.tables.parsing.dates import NONE
from dam_gui.tables.row_filter import RowFilter
from dam_gui.tables.timestamps import TimeReader


@dataclass(frozen=True)
class SheetTable:
    """Readings, loads and weather are long (point, date, value); other kinds are canonical.

    `order` is how dates that could have been read in several ways were read.
    """

    layout: Layout
    frame: pd.DataFrame
    points: list[assembly.PointFacts]
    left_out: list[LeftOut]
    remarks: list[str]
    order: str


def read(layout: Layout, progress: Progress = silent, habit: str = "") -> SheetTable:
    """`habit` is the `order` of an earlier such file."""
    check(layout)
    for column in layout.having("value"):
        if assembly.is_elevation(column) or layout.options.sense == "elevation":
            column.unit = column.unit or "m"
    with np.errstate(all="ignore"):
        parsed = read_values(layout, progress)
        remarks = list(layout.remarks)
        data = RowFilter(layout, parsed, remarks, parsed.rows["filled"].copy())
        data.drop_worded_rows()
        clock = TimeReader(layout, parsed, habit, remarks)
        dates = layout.having("year") or layout.having(layout.kind.time_role)
        frame, points = _assemble(data, {column: clock.times(column) for column in dates})
    left_out = [*_preamble(layout), *_merged(data.left_out, len(data.measured))]
    if layout.sheet.strays:
        cells = listed(layout.sheet.strays[:10])
        remarks.append(tr("Cells far outside the table were left out: {cells}.", cells=cells))
    return SheetTable(layout, frame, points, left_out, list(dict.fromkeys(remarks)), clock.order)


def read_inputs(path: Path) -> pd.DataFrame:
    """A table like that of test pits, which need have no density: every row of it, in order."""
    source, density = Source.open(path), replace(pits.ROLES["dry_density"], required=False)
    kind = replace(pits.KIND, roles=pits.ROLES | {"dry_density": density})
    for name in source.visible_names:
        if source.sheet(name).cells.size:
            layout = understand(source.sheet(name), kind, Options())
            if any(column.numeric for column in layout.columns):
                return read(layout).frame
    raise InputError(tr("{file} has no rows of data below its header.", file=source.name))


def _assemble(
    data: RowFilter, clocks: dict[SheetColumn, Ints]
) -> tuple[pd.DataFrame, list[assembly.PointFacts]]:
    layout = data.layout
    if layout.kind.clock:
        if layout.having("point"):
            for column, stamps in clocks.items():
                _fill_down(data, column, stamps)
        data.drop_undated(clocks)
        if layout.kind.machine_log:
            data.salvage_damaged()
    else:
        data.drop_notes()
        for column, stamps in clocks.items():
            data.blank_bad_dates(column, stamps)
    if layout.kind.dated:
        return assembly.series_table(data, clocks)
    if layout.kind.value_role:
        return assembly.curve_table(data), []
    return assembly.row_table(data, clocks), []


def _fill_down(data: RowFilter, clock: SheetColumn, stamps: Ints) -> None:
    """In a long table, a date may be written once for all the points read that day."""
    blank = (stamps == NONE) & np.isnan(data.parsed.numbers[clock.index]) & data.kept
    blank[list(data.parsed.odd[clock.index])] = False
    blank &= data.parsed.text[data.layout.having("point")[0].index] >= 0
    if blank.sum() >= (stamps != NONE).sum() / 2:
        stamps[:] = stamps[np.maximum.accumulate(np.arange(len(stamps)) * ~blank)]


def _preamble(layout: Layout) -> list[LeftOut]:
    above = layout.sheet.cells[: layout.first_row]
    words = {row: next(filter(None, map(text_of, cells)), "") for row, cells in enumerate(above)}
    rows = [row for row, text in words.items() if text and row not in layout.header_rows]
    return [LeftOut(layout.sheet, "preamble", np.array(rows), None, words[rows[0]])] if rows else []


def _merged(items: list[LeftOut], columns: int) -> list[LeftOut]:
    """One entry for each reason and column, and one for rows that repeat in every column."""
    groups: dict[tuple[str, int | None], list[LeftOut]] = {}
    for item in items:
        whole = item.reason == "repeat" and columns > 1
        groups.setdefault((item.reason, None if whole else item.column), []).append(item)
    return [
        replace(found[0], rows=np.unique(np.concatenate([i.rows for i in found])), column=column)
        for (_, column), found in groups.items()
    ]
