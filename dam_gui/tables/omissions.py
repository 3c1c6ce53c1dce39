"""What a reading leaves out, and why."""

from dataclasses import dataclass

import numpy as np

from dam_gui.support.arrays import Ints
from dam_gui.support.language import mark, tr
from dam_gui.tables.formats.sheet import Sheet
from dam_gui.tables.parsing.cells import letter

REASONS = {
    "preamble": mark("title or note above the table"),
    "summary": mark("summary row"),
    "design": mark("a requirement or a statistic, not a test"),
    "invalid": mark("the machine marks this position as not valid"),
    "no_sieve": mark("no sieve size"),
    "header": mark("the header again"),
    "note": mark("note, or no date"),
    "bad_date": mark("the date cannot be read"),
    "incomplete": mark("a needed value is missing"),
    "unfinished": mark("the last line is cut short"),
    "damaged": mark("a damaged line, of which only the time and position are kept"),
    "long": mark("more cells than the header"),
    "text": mark("text among numbers"),
    "no_reading": mark("the gauge could not be read"),
    "no_value": mark("marked as having no value"),
    "error": mark("a spreadsheet error, or a formula that was never calculated"),
    "merged": mark("merged with another cell, whose value counts once"),
    "remark": mark("a remark beside the number; the number is kept"),
    "odd_date": mark("a date in the future, or far from the rest"),
    "first_total": mark("the first running total, with none before it to subtract"),
    "sentinel": mark("a code for a missing value"),
    "impossible": mark("not a possible value"),
    "derived": mark("the same measurement in another form"),
    "repeat": mark("repeats another row"),
    "conflict": mark("the same time again with another value; the last one is kept"),
    "averaged": mark("the same time again with another value; the mean is kept"),
}
UNUSED = {
    "unknown": mark("not recognised"),
    "chosen": mark("as you chose"),
    "empty": mark("no values"),
    "aside": mark("row numbers or remarks"),
    "other_date": mark("another date than that of the measurement"),
    "earlier": mark("of an earlier survey"),
    "derived": mark("a rate, a count, a position, or the same measurement in another form"),
    "load": mark("no point, and not plainly a load on the dam"),
    "change": mark("a change, not the quantity itself"),
    "outcome": mark("it follows from the density, so it is no input"),
    "design": mark("a requirement or a statistic, not a test"),
    "density": mark("another density; give a retest a row of its own"),
    "place": mark("a position needs two coordinates, and the first such pair is taken"),
    "unit": mark("it gives the unit of the column before it"),
}
"""Why a column is not used."""
_MOST_RUNS = 30


@dataclass(frozen=True)
class LeftOut:
    """Whole rows, or their cells in one `column`. Both count from 0, as the sheet is read."""

    sheet: Sheet
    reason: str
    rows: Ints
    column: int | None = None
    example: str = ""

    @property
    def where(self) -> str:
        if self.sheet.origins:
            cells = (self.sheet.origins[row] for row in self.rows[:_MOST_RUNS])
            return ", ".join(f"{letter(column)}{row + 1}" for row, column in cells)
        runs = np.split(self.rows, np.flatnonzero(np.diff(self.rows) != 1)[:_MOST_RUNS] + 1)
        name = letter if self.sheet.transposed else lambda row: str(row + 1)
        spans = [
            "–".join(dict.fromkeys((name(run[0]), name(run[-1])))) for run in runs[:_MOST_RUNS]
        ]
        places = ", ".join(spans) + (", …" if len(runs) > _MOST_RUNS else "")
        if self.column is None and self.sheet.transposed:
            return tr("columns {columns}", columns=places)
        if self.column is None:
            return tr("rows {rows}", rows=places)
        rows, columns = places, letter(self.column)
        if self.sheet.transposed:
            rows, columns = str(self.column + 1), places
        return tr("column {column}, rows {rows}", column=columns, rows=rows)

    @property
    def why(self) -> str:
        reason = tr(REASONS[self.reason])
        if not self.example:
            return reason
        return tr("{reason} (“{example}”)", reason=reason, example=self.example[:40])
