"""Which columns hold the dates, their parts and the times of day."""

import numpy as np

from dam_gui.support.language import tr
from dam_gui.tables.layout.columns import Layout, SheetColumn
from dam_gui.tables.layout.roles import DATE_PARTS, IGNORE, best, by_name, unclaimed

_ELAPSED = "(elapsed|time)?days?(elapsed)?|t|(累计)?天数|years?|yr|months?|年份?|月份"
_OTHER_DATES = (
    "last.*|.*(上[次期月]|前次|初[始次]|首次|基准|埋设|安装|录入|审核|报告|打印|prev|prior|initial"
    "|baseline|install|entered|entry|created|updated|modified|report|printed|checked|upload).*"
)
_SERIALS = (20_000, 80_000)


def find_dates(layout: Layout) -> None:
    kind, clock = layout.kind, layout.kind.time_role
    names = kind.roles[clock].names
    if not layout.having(clock, "year"):
        others = [c for c in layout.free if c.dated and c.fits(_OTHER_DATES)]
        for column in others if sum(c.dated for c in layout.free) > len(others) else ():
            column.leave("other_date")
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
    if kind.dated and layout.having(clock):
        first = layout.having(clock)[0]
        _find_panels(layout, first, names)
        _explain_dates(layout, first, names)


def _find_panels(layout: Layout, first: SheetColumn, names: tuple[str, ...]) -> None:
    """Tables side by side: dates are a table's own where numbers part them from the others."""
    numeric = [c.index for c in unclaimed(layout) if not c.fits(*names)]
    runs: dict[int, list[SheetColumn]] = {}
    for column in layout.having("", first.role):
        alike = column.fits(*names[:2], r"(date|time|日期|时间)\d+") or column.keys == first.keys
        numbered = alike and column.title and not (first.dated or column.blank or column.timed)
        varies = len(set(layout.texts(column)) - {""}) > 1 or len(layout.sample) < 3 or alike
        if column.role or numbered or (column.dated and varies):
            runs.setdefault(int(np.searchsorted(numeric, column.index)), []).append(column)
    if 0 in runs and len(runs) > 1:
        # With dates before the first numbers, those after the last are nobody's.
        runs.pop(len(numeric), None)
    for run in runs.values():
        if not any(column.role for column in run):
            own = (best(run, names) or run)[0]
            own.role = first.role
            for column in layout.columns[own.index + 1 : own.index + 2]:
                column.role = column.role or ("time_of_day" if column.timed else "")


def _explain_dates(layout: Layout, first: SheetColumn, names: tuple[str, ...]) -> None:
    """A second column of dates is passed over only if it can make no difference, or if the first
    is plainly the one."""
    for column in [column for column in layout.free if column.dated]:
        own, taken = (layout.texts(c) for c in (column, first))
        same = sum(a[:10] == b[:10] for a, b in zip(own, taken, strict=True)) > 0.6 * len(own)
        fixed = len(set(own)) == 1 < len(set(taken))
        plainly = first.fits(*names[:2], ".*(本[次期]|current|present).*") and not column.fits(
            names[0]
        )
        if same or fixed or plainly or first.chosen:
            column.leave("other_date")
        else:
            cause = tr(
                "these are dates, and so are those of column {other}. Which are the dates of the "
                "values?",
                other=first.shown,
            )
            layout.doubt(cause, column, first.role, IGNORE)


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
        numbers = np.array(layout.numbers(column))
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
    numbers = np.array(layout.numbers(numeric[0]))
    serial = np.all((numbers > _SERIALS[0]) & (numbers < _SERIALS[1]))
    rising = serial and np.mean(np.diff(numbers, prepend=0) >= 0) > 0.9
    return best(numeric, (_ELAPSED,)) or (numeric[:1] if rising else [])
