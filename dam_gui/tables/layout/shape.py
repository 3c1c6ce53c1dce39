"""Where the table lies in a sheet: which way it runs, and its first row of data."""

import re

import numpy as np

from dam_gui.support.arrays import Ints, Mask
from dam_gui.tables.formats.sheet import Cells, Sheet
from dam_gui.tables.kinds.base import Kind
from dam_gui.tables.layout.columns import Layout, SheetColumn
from dam_gui.tables.options import Options
from dam_gui.tables.parsing import units
from dam_gui.tables.parsing.cells import SUMMARY, Type, key_of, number_of, plain, type_of
from dam_gui.tables.parsing.dates import parse_dates
from dam_gui.tables.parsing.sieve_sizes import are_sizes, size_of
from dam_gui.tables.parsing.stations import STATION

_SEARCHED_ROWS, _SEARCHED_CELLS = 300, 12_000
MOST_HEADER_ROWS = 12


def find_table(sheet: Sheet, kind: Kind, options: Options) -> Layout:
    """A layout whose header is yet to be read."""
    types = _types_of(sheet.cells[: _searched(sheet)], kind)
    across = options.orientation == "columns"
    if across or (not options.orientation and _runs_across(sheet.cells, types, kind)):
        sheet = sheet.turned()
        types = _types_of(sheet.cells[: _searched(sheet)], kind)
    first = min(options.first_row, len(sheet.cells) + 1) - 1
    if first < 0 and kind.register:
        first = _after_header(sheet.cells, kind)
    if first < 0:
        first = _first_row(
            sheet.cells, types, bool(kind.clock) or (sheet.transposed and bool(kind.value_role))
        )
    body = sheet.cells[first:]
    # Runs of rows, so that the dates of a long table are seen to repeat.
    runs = np.linspace(0, max(0, len(body) - 10), _searched(sheet) // 10).astype(int)
    rows = np.unique((runs[:, None] + np.arange(10)).ravel())
    sample = body[rows[rows < len(body)]]
    columns = [_column(index, types) for index, types in enumerate(_types_of(sample, kind).T)]
    return Layout(kind, options, sheet, first, sample, columns)


def _column(index: int, types: Ints) -> SheetColumn:
    """Judged by those of its cells that say something."""
    said = types[types > Type.MISSING]
    share = (np.bincount(said, minlength=len(Type)) / max(1, len(said))).tolist()
    dated, timed = share[Type.DATE] > 0.5, share[Type.TIME] > 0.5
    return SheetColumn(index, share[Type.NUMBER] >= 0.2, dated, timed, blank=not len(said))


def _types_of(cells: Cells, kind: Kind) -> Ints:
    types = np.fromiter(map(type_of, cells.ravel()), np.int64, cells.size).reshape(cells.shape)
    for index, column in enumerate(cells.T[:10] if "size_mm" in kind.roles else ()):
        if are_sizes(column):
            types[[bool(size_of(cell)) for cell in column], index] = Type.NUMBER
    return types


def _searched(sheet: Sheet) -> int:
    return int(np.clip(_SEARCHED_CELLS // sheet.cells.shape[1], 40, _SEARCHED_ROWS))


def _runs_across(cells: Cells, types: Ints, kind: Kind) -> bool:
    if not types.size or kind.machine_log:
        return False
    if not (kind.dated or kind.value_role):
        # A test report lists its quantities down the page, with a column for each pit.
        down = max(_roles_named(column, kind) for column in cells[:80, :3].T)
        return down > max(1, *(_roles_named(row[:80], kind) for row in cells[:MOST_HEADER_ROWS]))
    if "size_mm" in kind.roles and any(map(are_sizes, cells[:MOST_HEADER_ROWS])):
        return True
    dated = types == Type.DATE
    column = int(dated.sum(0).argmax())
    dates = cells[: len(types), column][dated[:, column]]
    down = len(set(dates))
    if dated.sum() == 1 and kind.instruments:
        # One survey: its date heads the column of values.
        row = int(dated[:, column].argmax())
        below = types[row + 1 :, column]
        return bool(
            column and len(below) and types[row, 0] == Type.TEXT and below[0] == Type.NUMBER
        )
    for row in range(min(MOST_HEADER_ROWS * 2, len(types) - 1)):
        if dated[row].sum() >= 2 and kind.dated:
            if (dated[row] == dated[row + 1]).all() and Type.NUMBER in types[row]:
                return False  # rows of data, each with the last survey's date and this one's
            in_order = _in_order(np.array(list(dict.fromkeys(cells[row][dated[row]])), object), 0.8)
            distinct = len(set(cells[row][dated[row]]))
            if distinct > max(down, 1) and (in_order or not down):
                return True
            if in_order and distinct >= 3 and down > 1 and not _in_order(dates, 0.7):
                return True
        elif (types[row] == Type.NUMBER).sum() >= 4 and (down <= 1 or not kind.dated):
            words_above = (types[:row, types[row] == Type.NUMBER] == Type.TEXT).all(1)
            named = any(len(set(above)) > 3 for above in cells[:row][words_above])
            return _is_scale(cells[row], types[row]) and not named
    return False


def _roles_named(labels: Cells, kind: Kind) -> int:
    keys = {key_of(cell) for cell in labels if type_of(cell) == Type.TEXT}
    patterns = ("|".join(role.names[:2]) for role in kind.roles.values())
    return sum(any(re.fullmatch(pattern, key) for key in keys) for pattern in patterns)


def _after_header(cells: Cells, kind: Kind) -> int:
    """For a table whose rows may hold no number at all."""
    first = int(np.argmax([_roles_named(row[:80], kind) for row in cells[:MOST_HEADER_ROWS]])) + 1
    while first < len(cells) and all(
        units.known(plain(cell)) or cell in ("", above)
        for cell, above in zip(cells[first], cells[first - 1], strict=True)
    ):
        first += 1
    return first


def _in_order(dates: Cells, share: float) -> bool:
    return any(_steady(order.astype(float), share) for order in parse_dates(dates).stamps)


def _is_scale(row: Cells, types: Ints) -> bool:
    """A header of day numbers, serial dates or sieve sizes after the row's own labels."""
    numbers = [number_of(cell, "point") for cell in row[types == Type.NUMBER]]
    labelled = (types[: int(np.argmax(types == Type.NUMBER))] == Type.TEXT).any()
    return bool(labelled) and _steady(np.array([n[0] for n in numbers if n]), 0.9)


def _steady(values: np.ndarray, share: float) -> bool:
    steps = np.diff(values)
    return len(steps) > 0 and bool(max((steps > 0).mean(), (steps < 0).mean()) >= share)


def _first_row(cells: Cells, types: Ints, clocked: bool) -> int:
    valued = np.isin(types, (Type.NUMBER, Type.DATE, Type.TIME))
    worded = types == Type.TEXT
    if not clocked:
        worded[worded] = [not STATION.search(plain(cell)) for cell in cells[: len(types)][worded]]
    if not valued.any():
        return int(np.argmax((types > 0).sum(1))) + 1 if len(types) else 0
    counts = valued.sum(1)
    typical = np.median(counts[counts > 0])
    full = counts >= typical
    columns = valued[full].sum(0) > worded[full].sum(0)
    data = valued[:, columns].sum(1) > 0
    anchor = _anchor(types, full, columns) if clocked else None
    if anchor is not None:
        data = valued[:, anchor] | (data & _part_of_data(cells, types, anchor))
    header = ~data & (worded.sum(1) >= 2)
    if anchor is None:
        header = (worded[:, columns].sum(1) > valued[:, columns].sum(1)) & (worded.sum(1) >= 2)
        data &= ~header
    # A preamble may hold numbers and dates too, but the header below it is wider.
    widths = (types > 0).sum(1)
    start = int(np.argmax(data))
    sure = data & full & (widths >= np.median(widths[full]))
    headers = np.flatnonzero(header[: max(int(np.argmax(sure)), start)])
    if len(headers):
        widest = headers[np.argmax(worded[headers][:, columns].sum(1))]
        start = int(widest + np.argmax(data[widest:]))
    return start if data.any() else len(types)


def _anchor(types: Ints, full: Mask, columns: Mask) -> int | None:
    """The column that has a value in every data row: the dates, or else the first numbers."""
    dates = (types == Type.DATE).sum(0)
    if dates.max() > 0.3 * full.sum():
        return int(np.argmax(dates >= 0.8 * dates.max()))
    return int(np.argmax(columns)) if columns.any() else None


def _part_of_data(cells: Cells, types: Ints, anchor: int) -> Mask:
    """Rows whose date is mistyped. They count as data, to be refused and not taken for a header."""
    labels = [plain(cell) for cell in cells[: len(types), anchor]]
    return np.array(
        [sum(map(str.isdigit, t)) > len(t) / 2 and not SUMMARY.fullmatch(t) for t in labels]
    )
