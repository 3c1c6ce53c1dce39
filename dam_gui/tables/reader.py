"""The one way in which a sheet becomes a table."""

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pandas as pd

from dam_gui.support.arrays import Ints
from dam_gui.support.errors import InputError
from dam_gui.support.language import tr
from dam_gui.support.progress import Progress, silent
from dam_gui.tables import assembly, ledgers
from dam_gui.tables.accounting import assumed_units, assumed_zone, unused_parts
from dam_gui.tables.column_values import read_values
from dam_gui.tables.dated_series import DatedSeries, Earlier, PointFacts, series_of
from dam_gui.tables.formats.source import Source
from dam_gui.tables.kinds import pits
from dam_gui.tables.layout.columns import Layout, SheetColumn
from dam_gui.tables.layout.detection import check, understand
from dam_gui.tables.omissions import LeftOut
from dam_gui.tables.options import Options
from dam_gui.tables.parsing.cells import text_of
from dam_gui.tables.parsing.dates import NONE
from dam_gui.tables.row_filter import RowFilter
from dam_gui.tables.sieve_curves import curve_table
from dam_gui.tables.stated_units import take_stated_units
from dam_gui.tables.timestamps import TimeReader


@dataclass(frozen=True)
class SheetTable:
    """Readings, loads and weather are long (point, date, value); other kinds are canonical.

    `order` is how dates that could have been read in several ways were read, and `settled` what
    was said of odd ones. `beside` has the series of other kinds that the sheet holds too.
    """

    layout: Layout
    frame: pd.DataFrame
    points: list[PointFacts]
    left_out: list[LeftOut]
    remarks: list[str]
    order: str
    assumed: list[str]
    settled: dict[str, str]
    beside: dict[str, pd.DataFrame]


def read(
    layout: Layout,
    progress: Progress = silent,
    habit: str = "",
    earlier: Earlier = lambda kind, name: np.empty(0),
) -> SheetTable:
    """`habit` is the `order` of an earlier such file."""
    check(layout)
    if layout.doubts:
        raise layout.doubts[0]
    with np.errstate(all="ignore"):
        parsed = read_values(layout, progress)
        data = RowFilter(layout, parsed, list(layout.remarks), parsed.rows["filled"].copy())
        data.drop_worded_rows()
        clock = TimeReader(layout, parsed, habit, data.remarks)
        dates = layout.having("year") or layout.having(layout.kind.time_role)
        clocks = {column: clock.times(column) for column in dates}
        settled = _filter(data, clocks)
        found = _assemble(data, clocks, earlier)
    assumed = [*layout.assumed, *assumed_units(data), *data.assumed, *assumed_zone(data, clocks)]
    return SheetTable(
        layout,
        found.frames.pop(layout.kind.name),
        found.points,
        [*_preamble(layout), *_merged(data.left_out, len(data.measured))],
        list(dict.fromkeys([*data.remarks, *unused_parts(layout)])),
        clock.order,
        list(dict.fromkeys(assumed)),
        settled,
        found.frames,
    )


def read_inputs(path: Path) -> pd.DataFrame:
    """A table like that of test pits, which need have no density: every row of it, in order."""
    source, density = Source.open(path), replace(pits.ROLES["dry_density"], required=False)
    kind = replace(pits.KIND, roles=pits.ROLES | {"dry_density": density}, tests=False)
    for name in source.visible_names:
        if source.sheet(name).cells.size:
            layout = understand(source.sheet(name), kind, Options(odd_dates="keep"))
            if any(column.numeric for column in layout.columns):
                return read(layout).frame
    raise InputError(tr("{file} has no rows of data below its header.", file=source.name))


def _filter(data: RowFilter, clocks: dict[SheetColumn, Ints]) -> dict[str, str]:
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
        if layout.kind.tests:
            ledgers.drop_requirements(data)
            ledgers.fill_groups(data, clocks)
        for column, stamps in clocks.items():
            data.blank_bad_dates(column, stamps)
    settled: dict[str, str] = {}
    for column, stamps in clocks.items() if not layout.kind.register else ():
        settled |= data.drop_odd_dates(column, stamps)
    return settled


def _assemble(data: RowFilter, clocks: dict[SheetColumn, Ints], earlier: Earlier) -> DatedSeries:
    kind = data.layout.kind
    if kind.dated:
        return series_of(data, clocks, earlier)
    take_stated_units(data)
    frame = curve_table(data) if kind.value_role else assembly.row_table(data, clocks)
    return DatedSeries({kind.name: frame})


def _fill_down(data: RowFilter, clock: SheetColumn, stamps: Ints) -> None:
    """In a long table, a date may be written once for all the points read that day."""
    blank = (stamps == NONE) & np.isnan(data.parsed.numbers[clock.index]) & data.kept
    blank[list(data.parsed.odd[clock.index])] = False
    blank &= data.parsed.text[data.layout.having("point")[0].index] >= 0
    if blank.sum() >= (stamps != NONE).sum() / 2 or data.layout.sheet.transposed:
        stamps[:] = stamps[np.maximum.accumulate(np.arange(len(stamps)) * ~blank)]


def _preamble(layout: Layout) -> list[LeftOut]:
    above = layout.sheet.cells[: layout.first_row]
    words = {row: next(filter(None, map(text_of, cells)), "") for row, cells in enumerate(above)}
    rows = [row for row, text in words.items() if text and row not in layout.header_rows]
    rows = [] if layout.sheet.origins else rows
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
