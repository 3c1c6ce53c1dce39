"""Which columns hold the dates, their parts and the times of day."""

import numpy as np

from dam_gui.tables.layout.columns import Layout, SheetColumn
from dam_gui.tables.layout.roles import DATE_PARTS, best, by_name, unclaimed
from dam_gui.tables.parsing.cells import Type, number_of, type_of

_ELAPSED = "(elapsed|time)?days?(elapsed)?|t|(累计)?天数|years?|yr|months?|年份?|月份"
_SERIALS = (20_000, 80_000)


def find_dates(layout: Layout) -> None:
    kind, clock = layout.kind, layout.kind.time_role
    names = kind.roles[clock].names
    if not layout.having(clock, "year"):
        free = [column for column in layout.free if not column.timed]
        dated = [column for column in free if column.dated]
        # Where rows need no date, only a column that is plainly headed so is taken for one.
        found = best(dated, names) or (dated if kind.clock else [])
        if not found and not _find_parts(layout):
            found = best(free, names if kind.clock else names[:2])
            if kind.clock:
                found = found or _numeric_clock(layout, free) or best(layout.free, names)
        for column in found[:1]:
            column.role = clock
    clocks = layout.having(clock, *DATE_PARTS)
    if clocks and not layout.having("time_of_day", "hour"):
        beside = [c for c in layout.free if any(abs(c.index - k.index) == 1 for k in clocks)]
        times = [c for c in beside if c.timed] or [c for c in layout.free if c.timed]
        times = times or [c for c in beside if c.numeric and c.fits("time|hhmm(ss)?|时间|时刻")]
        for column in times[:1]:
            column.role = "time_of_day"
        if not times and any(column.fits(*DATE_PARTS["hour"].names) for column in beside):
            by_name(layout, {part: DATE_PARTS[part] for part in ("hour", "minute", "second")})
    if clocks and kind.dated and clocks[0].role == clock:
        _find_panels(layout.columns, clocks[0], names)


def _find_panels(columns: list[SheetColumn], first: SheetColumn, names: tuple[str, ...]) -> None:
    """Tables side by side, each with dates of its own."""
    last = first.index
    for column in [c for c in columns[first.index + 2 : -1] if not c.role]:
        alike = column.fits(*names[:2]) or column.keys[:1] == first.keys[:1]
        alike = alike or column.fits("(date|time|日期|时间)\\d+")
        between = any(other.numeric for other in columns[last + 1 : column.index])
        same_sort = column.dated == first.dated and (first.dated or bool(column.title))
        if alike and between and same_sort and not (column.blank or column.timed):
            column.role, last = first.role, column.index


def _find_parts(layout: Layout) -> bool:
    parts = {name: best(layout.free, role.names)[:1] for name, role in DATE_PARTS.items()}
    if parts["year"] and (parts["month"] or parts["day"]):
        for name, found in parts.items():
            for column in found:
                column.role = name
        return True
    leading = [column for column in layout.free if column.numeric and not column.title][:3]
    ranges = {"year": (1900, 2100), "month": (1, 12), "day": (1, 31)}
    if len(leading) < 3:
        return False
    for column, (low, high) in zip(leading, ranges.values(), strict=True):
        numbers = _numbers(layout, column)
        if not np.all((numbers >= low) & (numbers <= high) & (numbers % 1 == 0)):
            return False
    for column, name in zip(leading, ranges, strict=True):
        column.role = name
    return True


def _numeric_clock(layout: Layout, free: list[SheetColumn]) -> list[SheetColumn]:
    numeric = [column for column in unclaimed(layout) if not column.timed]
    if len(numeric) < 2:
        return []
    first = next((column for column in free if not column.blank), numeric[0])
    if layout.sheet.transposed:
        return [first]
    numbers = _numbers(layout, numeric[0])
    serial = np.all((numbers > _SERIALS[0]) & (numbers < _SERIALS[1]))
    rising = serial and np.mean(np.diff(numbers, prepend=0) >= 0) > 0.9
    return best(numeric, (_ELAPSED,)) or (numeric[:1] if rising else [])


def _numbers(layout: Layout, column: SheetColumn) -> np.ndarray:
    cells = [cell for cell in layout.sample[:, column.index] if type_of(cell) == Type.NUMBER]
    return np.array([found[0] for cell in cells if (found := number_of(cell, "point"))])
