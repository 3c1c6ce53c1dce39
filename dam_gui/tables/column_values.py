"""One pass over a sheet's rows that turns the cells of the used columns into arrays."""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from functools import partial

import numpy as np
import pandas as pd

from dam_gui.support.arrays import Floats, Ints, Mask
from dam_gui.support.language import tr
from dam_gui.support.progress import Progress, Step
from dam_gui.tables.formats.sheet import Block, Cells
from dam_gui.tables.kinds.roller import is_cell_export
from dam_gui.tables.layout.columns import Layout, SheetColumn
from dam_gui.tables.layout.roles import IGNORE
from dam_gui.tables.options import DECIMALS, QuestionError
from dam_gui.tables.parsing import units
from dam_gui.tables.parsing.cells import (
    SUMMARY,
    Cell,
    Type,
    either_way,
    is_missing,
    number_of,
    plain,
    text_of,
    type_of,
)
from dam_gui.tables.parsing.date_formats import month_number
from dam_gui.tables.parsing.dates import NONE, ParsedDates, parse_dates
from dam_gui.tables.parsing.stations import STATIONED, lengths_of

_PART = r"(\d{1,3}(?:\.\d+)?)"
_ANGLE = re.compile(
    rf"([-nsew]?) ?{_PART}°? ?(?:(?<=[° ]){_PART}['′ ]+(?:{_PART}['′\" ]*)?)?([nsew]?)"
)
_IN_BRACKETS = re.compile(r"\D*\((.*)\)")


@dataclass
class ColumnValues:
    """Arrays over the rows from the layout's first on, by column index.

    `odd` has, by column, the rows whose cell is neither a value nor blank, with its text.
    `text` columns are indices into `labels`, -1 for none.
    """

    numbers: dict[int, Floats] = field(default_factory=dict)
    dates: dict[int, ParsedDates] = field(default_factory=dict)
    text: dict[int, Ints] = field(default_factory=dict)
    labels: dict[int, dict[str, int]] = field(default_factory=lambda: defaultdict(dict))
    odd: dict[int, dict[int, str]] = field(default_factory=lambda: defaultdict(dict))
    marks: dict[int, list[tuple[str, Ints]]] = field(default_factory=lambda: defaultdict(list))
    """By column: each sign for no value, such as / or #REF!, with the rows that have it."""
    usual_marks: dict[int, list[Cell]] = field(default_factory=lambda: defaultdict(list))
    """The first of those signs, which are set aside so that the rest can be read at once."""
    units: dict[int, str] = field(default_factory=dict)
    rows: dict[str, Mask] = field(default_factory=dict)
    last_length: int = 0


def read_values(layout: Layout, progress: Progress) -> ColumnValues:
    parsed = ColumnValues()
    parts: dict[tuple[str, int | str], list[np.ndarray]] = defaultdict(list)
    dates: dict[int, list[ParsedDates]] = defaultdict(list)
    message = tr("Reading {file}", file=layout.sheet.title)
    for block in layout.sheet.blocks(layout.first_row):
        progress(Step(block.done, message))
        start = block.start - layout.first_row
        for column in layout.columns:
            if column.role == IGNORE:
                continue
            cells, index = block.cells[:, column.index], column.index
            if layout.measure(column) == "text":
                parts["text", index].append(_labels(cells, parsed.labels[index]))
                continue
            if layout.measure(column) == "time":
                dates[index].append(parse_dates(cells))
                undated = (dates[index][-1].stamps == NONE).all(0)
                if not undated.any():
                    parts["numbers", index].append(np.full(len(cells), np.nan))
                    continue
                cells = np.where(undated, cells, "")
            parts["numbers", index].append(_numbers(layout, column, cells, start, parsed))
        for name, mask in _row_marks(layout, block).items():
            parts["rows", name].append(mask)
        parsed.last_length = int(block.lengths[-1])
    while parts:
        (group, key), arrays = parts.popitem()
        getattr(parsed, group)[key] = np.concatenate(arrays)
    for index, found in dates.items():
        parsed.dates[index] = ParsedDates(*map(np.hstack, zip(*found, strict=True)))
    return parsed


def _labels(cells: Cells, known: dict[str, int]) -> Ints:
    codes, distinct = pd.factorize(cells)
    names = [
        "" if is_missing(cell) else re.sub(r"^(\d+)\.0$", r"\1", text_of(cell)) for cell in distinct
    ]
    return np.array([known.setdefault(n, len(known)) if n else -1 for n in names], np.int64)[codes]


def _numbers(
    layout: Layout, column: SheetColumn, cells: Cells, start: int, parsed: ColumnValues
) -> Floats:
    # Until a block has a gap or a mark, the whole column is taken for plain numbers.
    whole = None if column.index in parsed.usual_marks else _plain_numbers(column, cells)
    if whole is not None and np.isfinite(whole).all():
        return whole
    numbers, valued = np.full(len(cells), np.nan), cells != ""
    filled = np.flatnonzero(valued)
    for mark in parsed.usual_marks[column.index]:
        valued &= cells != mark
    given = np.flatnonzero(valued)
    if (found := _plain_numbers(column, cells[given])) is not None:
        numbers[given] = found
    else:
        if not column.spelling:
            numbers[given] = list(map(_float, _with_points(cells[given], column.decimal)))
        given = given[np.isnan(numbers[given])]
        codes, distinct = pd.factorize(cells[given])
        firsts = given[np.unique(codes, return_index=True)[1]] + start + layout.first_row
        number = partial(_number, layout, column, parsed)
        read = list(map(number, distinct, firsts.tolist(), strict=True))
        numbers[given] = np.array([np.nan if value is None else value for value in read])[codes]
        odd = given[np.array([value is None for value in read], bool)[codes]]
        parsed.odd[column.index].update((start + int(row), text_of(cells[row])) for row in odd)
        blanks = [c for c, value in zip(distinct, read, strict=True) if value and np.isnan(value)]
        parsed.usual_marks[column.index] = [*parsed.usual_marks[column.index], *blanks][:2]
    if not (finite := np.isfinite(numbers)).all():
        numbers[~finite], filled = np.nan, filled[~finite[filled]]
        codes, distinct = pd.factorize(cells[filled])
        for code, cell in enumerate(distinct):
            if text_of(cell) and is_missing(cell):
                parsed.marks[column.index].append((text_of(cell), filled[codes == code] + start))
    return numbers


def _plain_numbers(column: SheetColumn, cells: Cells) -> Floats | None:
    try:
        return None if column.spelling else _with_points(cells, column.decimal).astype(np.float64)
    except ValueError:
        return None


def _with_points(cells: Cells, decimal: str) -> Cells:
    """The cells as `float` reads them. What it would misread is spoiled, to be read with care."""
    if decimal not in ("comma", "unsure") or not len(cells):
        return cells
    try:
        text = "\0".join(cells.tolist())
    except TypeError:  # a workbook's own numbers are among them
        text = "\0".join(c if isinstance(c, str) else repr(c).replace(".", ",") for c in cells)
    return np.array(text.replace(".", "!").replace(",", ".").split("\0"), object)


def _float(cell: Cell) -> float:
    try:
        return float(cell)
    except ValueError:
        return np.nan


def _number(
    layout: Layout, column: SheetColumn, parsed: ColumnValues, cell: Cell, row: int
) -> float | None:
    """NaN for a blank, and None for text."""
    if column.spelling and (spelt := column.spelling(cell)):
        return _in_unit(layout, column, parsed, *spelt)
    if isinstance(cell, float):
        return cell
    if is_missing(cell):
        # Under "Vibration", 无 is an answer.
        return 0.0 if cell.strip() == "无" and layout.measure(column) == "flag" else np.nan
    if (worded := _worded(layout, column.role, plain(cell))) is not None:
        return worded
    if column.role in ("year", "month", "day", "hour", "minute"):
        cell = cell.strip().rstrip("年月日号时分")
    if column.role == "accuracy":
        cell = graded[1] if (graded := _IN_BRACKETS.fullmatch(plain(cell))) else cell
    if either_way(cell, {"": ",", "unsure": "."}.get(column.decimal, "\0")):
        raise QuestionError(
            tr(
                "{place}: “{text}” could have either a decimal mark or a thousands mark.",
                place=layout.place(row, column),
                text=text_of(cell),
            ),
            "decimal",
            DECIMALS,
            (row, column.index),
        )
    found = number_of(cell, "comma" if column.decimal == "unsure" else column.decimal)
    if found is None and column.role in STATIONED:
        metres = lengths_of(cell, column.role).get(column.role)
        found = None if metres is None else (metres, column.unit or "m")
    if found is None:
        return np.nan if column.role == "accuracy" else None
    return _in_unit(layout, column, parsed, *found)


def _in_unit(
    layout: Layout, column: SheetColumn, parsed: ColumnValues, value: float, unit: str
) -> float | None:
    if not unit:
        return value
    if unit == "ft" and layout.kind.machine_log and is_cell_export(layout):
        unit = "usft"
    # The first unit typed in a cell stands for a column whose header names none.
    scale = units.conversion(unit, column.unit or parsed.units.setdefault(column.index, unit))
    return None if scale is None else value * scale[0] + scale[1]


def _worded(layout: Layout, role: str, text: str) -> float | None:
    """The numbers that some columns spell in words or signs."""
    word = text.casefold().rstrip(".")
    if role == "month":
        return month_number(word) or None
    if role in ("latitude", "longitude") and (angle := _ANGLE.fullmatch(word)):
        degrees = sum(float(part or 0) / 60**n for n, part in enumerate(angle.groups()[1:4]))
        return -degrees if {angle[1], angle[5]} & {"s", "w", "-"} else degrees
    words = layout.kind.roles[role].words if role in layout.kind.roles else {}
    return next((value for pattern, value in words.items() if re.fullmatch(pattern, word)), None)


def _row_marks(layout: Layout, block: Block) -> dict[str, Mask]:
    cells, width = block.cells, layout.header_length
    first = next((c for c in layout.columns if c.role != IGNORE or not c.blank), layout.columns[0])
    filled = cells[:, first.index] != ""
    filled[~filled] = [bool("".join(map(str, row)).strip()) for row in cells[~filled]]
    for row in np.flatnonzero(filled & (block.lengths == 1)):
        filled[row] = bool(text_of(cells[row, 0]))
    summary = np.zeros(len(cells), bool)
    # A word in the column of dates or numbers is found later, when it fails to read as one.
    if first.role == IGNORE or layout.measure(first) == "text":
        summary = _summaries(cells[:, first.index])
    long = block.lengths > cells.shape[1]
    for column in layout.columns[width:]:
        if not column.chosen:
            given = np.flatnonzero(cells[:, column.index] != "")
            long[[row for row in given if type_of(cells[row, column.index]) == Type.NUMBER]] = True
    return {"filled": filled, "summary": summary, "long": long}


def _summaries(cells: Cells) -> Mask:
    codes, distinct = pd.factorize(cells)
    found = [
        isinstance(cell, str)
        and not (cell[:1] in "-0123456789" and cell[-1:].isdigit())
        and bool(SUMMARY.fullmatch(plain(cell)))
        for cell in distinct
    ]
    return np.array(found, bool)[codes]
