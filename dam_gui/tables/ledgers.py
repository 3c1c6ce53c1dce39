"""What a ledger of tests writes besides its tests: requirements, and what holds for a group."""

import re

import numpy as np
import pandas as pd

from dam_gui.support.arrays import Ints
from dam_gui.support.language import tr
from dam_gui.tables.kinds.pits import GROUPS
from dam_gui.tables.layout.columns import SheetColumn
from dam_gui.tables.options import TEXTS
from dam_gui.tables.parsing.cells import DESIGN, SUMMARY, key_of, line_of, plain
from dam_gui.tables.parsing.dates import NONE
from dam_gui.tables.row_filter import RowFilter

_DITTO = ("同上", "〃", '"', "”", "″", "ditto")


def drop_requirements(data: RowFilter) -> None:
    """A row of design values looks like a pit, but for its label."""
    names = [_texts(data, column) for column in data.layout.having("pit", "sample")]
    design, summary = np.zeros((2, len(data.kept)), bool)
    for row in np.flatnonzero(data.kept).tolist():
        labels = (data.first_words(row), *(texts[row] for texts in names))
        design[row] = any(DESIGN.fullmatch(key_of(label)) for label in labels)
        summary[row] = any(SUMMARY.fullmatch(plain(label)) for label in labels)
    data.drop("summary", summary)
    data.drop("design", design)
    for column in data.layout.having("pit"):
        if not column.chosen:
            _drop_unnumbered(data, column)


def _texts(data: RowFilter, column: SheetColumn) -> dict[int, str]:
    labels, codes = [*data.parsed.labels[column.index], ""], data.parsed.text[column.index]
    return {row: labels[codes[row]] for row in np.flatnonzero(data.kept).tolist()}


def _drop_unnumbered(data: RowFilter, column: SheetColumn) -> None:
    """Whatever it is called, a row with no number among numbered pits may be no pit."""
    layout = data.layout
    texts = _texts(data, column)
    others = [row for row, text in texts.items() if not re.search(r"\d", text)]
    odd = [row for row in others if len(key_of(texts[row])) > 1]
    if not odd or 2 * len(others) > len(texts):
        return
    if layout.options.text != "skip":
        cause = tr("“{text}” has no number, as the other pits have. Is this row a pit?")
        cause = cause.format(text=texts[odd[0]][:60])
        asked = layout.question(cause, odd[0], column, "text", {"skip": TEXTS["skip"]})
        asked.answers["roles"] = {f"{column.reference}=pit": layout.kind.choices["pit"]}
        raise asked
    data.drop("design", np.isin(np.arange(len(data.kept)), odd))


def subheadings(data: RowFilter, name: str) -> pd.Series[str]:
    """For each row, the lift or zone of the nearest line above it that says nothing else."""
    first, cells = data.layout.first_row, data.layout.sheet.cells
    names = pd.Series(None, pd.RangeIndex(-first, len(data.kept)), "str")
    for row in [*range(first), *(np.flatnonzero(~data.kept[: len(cells) - first]) + first)]:
        if GROUPS[name].fullmatch(text := line_of(cells[row])) and len({*cells[row]} - {""}) == 1:
            names[row - first] = text
            said = tr("The pits below the line “{text}” were taken to belong to it.", text=text)
            data.assumed.append(said)
    return names.ffill().iloc[first:]


def fill_groups(data: RowFilter, clocks: dict[SheetColumn, Ints]) -> None:
    """A ledger writes a lift, zone or date only on the first row of its pits."""
    rows = np.flatnonzero(data.kept)
    for column in data.layout.having("lift", "zone", "date") if len(rows) else ():
        texts = np.array([data.cell(row, column.index) for row in rows.tolist()])
        values = clocks[column] if column in clocks else data.parsed.text[column.index]
        blank = (texts == "") & (values[rows] == (NONE if column in clocks else -1))
        again = np.isin(np.char.lower(texts), _DITTO)
        repeats = ((texts[1:] == texts[:-1]) & ~(blank | again)[1:]).sum()
        # Among rows that each have their own, a blank is only missing.
        if not blank[0] and (blank | again).sum() >= max(len(rows) / 3, 4 * repeats):
            again |= blank
        if again.any():
            values[rows] = values[rows[np.maximum.accumulate(np.arange(len(rows)) * ~again)]]
            text = tr("Where {column} is left blank, it is as in the row above.")
            data.assumed.append(text.format(column=column.shown))
