"""The one way in which a sheet becomes a table."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from dam_gui.support.arrays import Ints
from dam_gui.support.errors import InputError
from dam_gui.support.language import captioned, clauses, listed, tr
from dam_gui.support.progress import Progress, silent
from dam_gui.tables import assembly
from dam_gui.tables.assembly import Point
from dam_gui.tables.cells import text_of
from dam_gui.tables.clock import Clock
from dam_gui.tables.columns import Column
from dam_gui.tables.kinds import KINDS
from dam_gui.tables.layout import Layout, check, understand
from dam_gui.tables.omissions import LeftOut
from dam_gui.tables.options import Options, QuestionError
from dam_gui.tables.scanning import scan
from dam_gui.tables.sifting import RowFilter
from dam_gui.tables.source import Source
from dam_gui.tables.spellings import NONE


@dataclass(frozen=True)
class Table:
    """Readings, loads and weather are long (point, date, value); other kinds are canonical.

    `order` is how dates that could have been read in several ways were read.
    """

    layout: Layout
    frame: pd.DataFrame
    points: list[Point]
    left_out: list[LeftOut]
    remarks: list[str]
    order: str


def read(
    layout: Layout,
    options: Options,
    progress: Progress = silent,
    habit: str = "",
    optional: tuple[str, ...] = (),
) -> Table:
    """`habit` is the `order` of an earlier such file; `optional` lifts the need for some roles."""
    check(layout, optional)
    for column in layout.columns:
        if assembly.is_elevation(column) or (
            column.role == "value" and options.sense == "elevation"
        ):
            column.unit = column.unit or "m"
    with np.errstate(all="ignore"):
        scanned = scan(layout, progress)
        remarks = list(layout.remarks)
        sieve = RowFilter(layout, scanned, options, remarks, scanned.rows["filled"].copy())
        sieve.drop_worded_rows()
        clock = Clock(layout, scanned, options, habit, remarks)
        clocks = {c: clock.times(c) for c in layout.having("year") or layout.having("date", "time")}
        frame, points = _assemble(sieve, clocks, optional)
    left_out = [*_preamble(layout), *_merged(sieve.left_out, len(sieve.measured))]
    if layout.sheet.strays:
        cells = listed(layout.sheet.strays[:10])
        remarks.append(tr("Cells far outside the table were left out: {cells}.", cells=cells))
    return Table(layout, frame, points, left_out, list(dict.fromkeys(remarks)), clock.order)


def read_inputs(path: Path) -> pd.DataFrame:
    """A table like that of test pits, which need have no density: every row of it, in order."""
    source, options = Source.open(path), Options()
    for name in source.visible_names:
        if source.sheet(name).cells.size:
            layout = understand(source.sheet(name), "pits", options)
            if any(column.numeric for column in layout.columns):
                return read(layout, options, optional=("dry_density",)).frame
    raise InputError(tr("{file} has no rows of data below its header.", file=source.name))


def require_rows(table: Table) -> Table:
    if table.frame.empty:
        reasons = clauses(captioned(item.where, item.why) for item in table.left_out[-3:])
        raise QuestionError(
            tr(
                "{file} has no values to import. {reasons}",
                file=table.layout.sheet.title,
                reasons=reasons,
            ).strip()
        )
    return table


def _assemble(
    sieve: RowFilter, clocks: dict[Column, Ints], optional: tuple[str, ...]
) -> tuple[pd.DataFrame, list[Point]]:
    layout = sieve.layout
    if KINDS[layout.kind].clock:
        if layout.having("point"):
            for column, stamps in clocks.items():
                _fill_down(sieve, column, stamps)
        sieve.drop_undated(clocks)
        if layout.kind == "roller":
            sieve.salvage_damaged()
    else:
        sieve.drop_notes()
        for column, stamps in clocks.items():
            sieve.blank_bad_dates(column, stamps)
    if KINDS[layout.kind].dated:
        return assembly.series_table(sieve, clocks)
    if layout.kind == "sieves":
        return assembly.sieve_table(sieve), []
    return assembly.row_table(sieve, clocks, optional), []


def _fill_down(sieve: RowFilter, clock: Column, stamps: Ints) -> None:
    """In a long table, a date may be written once for all the points read that day."""
    blank = (stamps == NONE) & np.isnan(sieve.scanned.numbers[clock.index]) & sieve.kept
    blank[list(sieve.scanned.odd[clock.index])] = False
    blank &= sieve.scanned.text[sieve.layout.having("point")[0].index] >= 0
    if blank.sum() >= (stamps != NONE).sum() / 2:
        stamps[:] = stamps[np.maximum.accumulate(np.arange(len(stamps)) * ~blank)]


def _preamble(layout: Layout) -> list[LeftOut]:
    above = layout.sheet.cells[: layout.first_row]
    words = {row: next(filter(None, map(text_of, cells)), "") for row, cells in enumerate(above)}
    rows = [row for row, text in words.items() if text and row not in layout.headers.rows]
    return [LeftOut(layout.sheet, "preamble", np.array(rows), None, words[rows[0]])] if rows else []


def _merged(items: list[LeftOut], columns: int) -> list[LeftOut]:
    """One entry for each reason and column, and one for rows that repeat in every column."""
    groups: dict[tuple[str, int | None], list[LeftOut]] = {}
    for item in items:
        whole = item.reason == "repeat" and columns > 1
        groups.setdefault((item.reason, None if whole else item.column), []).append(item)
    return [
        LeftOut(
            found[0].sheet,
            reason,
            np.unique(np.concatenate([item.rows for item in found])),
            column,
            found[0].example,
        )
        for (reason, column), found in groups.items()
    ]
