"""Guessing what each column is, from its header and its cells."""

import re

import numpy as np

from dam_gui.support.language import tr
from dam_gui.tables import units
from dam_gui.tables.cells import Type, number_of, text_of
from dam_gui.tables.columns import Column
from dam_gui.tables.headers import key_of
from dam_gui.tables.kinds import DATE_PARTS, EXTRA, IGNORE, KINDS, Role
from dam_gui.tables.shape import Shape

_LOADS = KINDS["environment"].roles
_LOAD_NAMES = (
    *_LOADS["level"].names[:2],
    "(down|tail)(stream|water)(water)?(level)?|下游(水位)?|.*水位",
    *_LOADS["temperature"].names[:1],
    "(air|ambient|mean|avg|with|water)?temp[a-z]*|.*(气温|水温)|(daily)?(rain(fall)?|precip[a-z]*)",
    "日?(降雨|降水|雨)量?|humidity",
)
COUNTERS = (
    "no|nr|num|number|id|index|idx|row|record|recno|seq|unnamed\\d+|序号|[测期]次|期数|次数|编号"
    "|remarks?|notes?|comments?|observer|operator|flags?|备注|说明|观测人?|记录人?|天气"
)
DERIVED = (
    "(elapsed|total|cumulative)?days?(elapsed)?|elapsed(time)?|fill(height|level)|填[土筑]高[度程]"
    "|.*(天数|间隔|速率)|(settlement)?(rate|velocity)|vel"
    "|(本次|本期|单次|月|日)(沉降|位移|变形|变化)[量值]?|本[次期]|increment(al)?(settlement)?"
    "|lat(itude)?|lon(g|gitude)?|easting|northing|chainage|桩号|batt(ery)?(v|volt.*)?(min|avg)?"
)
# These follow from the dry density, so a model given them would only seem to predict it.
_OUTCOMES = (
    ".*(wet|bulk|moist|relative)density.*|.*(degreeofcompaction|relativecompaction).*|compaction"
    "|compaction(degree|ratio)|porosity|voidratio|.*(湿密度|压实度|相对密度|孔隙[率比]|湿容重).*"
)
_ELAPSED = "(elapsed|time)?days?(elapsed)?|t|(累计)?天数|years?|yr|months?|年份?|月份"
_SERIALS = (20_000, 80_000)


def guess(shape: Shape, columns: list[Column], kind: str) -> list[str]:
    """Gives every column that has no role yet its likeliest, and returns remarks on that."""
    roles = KINDS[kind].roles
    headed = any(column.title for column in columns)
    clock = next((name for name, role in roles.items() if role.measure == "time"), "")
    if clock:
        _find_clock(shape, columns, clock, kind)
    if kind == "sieves" and shape.sheet.transposed and not _taken(columns, "size_mm"):
        for column in [column for column in _free(columns) if column.numeric][:1]:
            column.role = "size_mm"
    if kind == "readings":
        remarks = _find_readings(shape, columns, headed)
    else:
        remarks = _by_name(columns, {n: r for n, r in roles.items() if n != clock})
        _by_content(columns, kind, headed)
    if kind == "pits":
        remarks += _find_inputs(columns)
    unused = [c.shown for c in _free(columns) if c.numeric and c.title and not c.fits(COUNTERS)]
    if unused and kind in ("environment", "weather", "sieves"):
        names = ", ".join(name[-24:] for name in unused[:8]) + (", …" if unused[8:] else "")
        remarks.append(tr("Columns not used: {columns}.", columns=names))
    for column in columns:
        column.role = column.role or IGNORE
    return remarks


def only_loads(columns: list[Column]) -> bool:
    return all(column.fits(*_LOAD_NAMES, "t[a-z]") for column in columns)


def _free(columns: list[Column]) -> list[Column]:
    return [column for column in columns if not column.role]


def _taken(columns: list[Column], role: str) -> bool:
    return any(column.role == role for column in columns)


def _best(columns: list[Column], patterns: tuple[str, ...]) -> list[Column]:
    """The columns that fit the earliest pattern that any fits, those with values first."""
    ranks = [((c.blank, r), c) for c in columns if (r := c.rank(patterns)) is not None]
    best = min((rank for rank, _ in ranks), default=None)
    return [column for rank, column in ranks if rank == best]


def _by_name(columns: list[Column], roles: dict[str, Role]) -> list[str]:
    remarks = []
    for depth in (1, 2, 3):
        for name, role in roles.items():
            fitting = [] if _taken(columns, name) else _best(_free(columns), role.names[:depth])
            if role.measure not in ("text", "flag") and depth > 1:
                fitting = [
                    column
                    for column in fitting
                    if (column.numeric or column.blank)
                    and units.conversion(column.unit, role.measure)
                ]
            if fitting:
                fitting[0].role = name
            if len(fitting) > 1:
                remarks.append(
                    tr(
                        "Several columns could be “{role}”; {column} was taken.",
                        role=tr(role.label),
                        column=fitting[0].shown,
                    )
                )
    return remarks


def _by_content(columns: list[Column], kind: str, headed: bool) -> None:
    numeric = [c for c in _free(columns) if c.numeric and not c.fits(COUNTERS)]
    if kind == "sieves":
        if numeric and not _taken(columns, "size_mm") and not _taken(columns, "passing_pct"):
            numeric.pop(0).role = "size_mm"
        names = KINDS[kind].roles["passing_pct"].names
        if _taken(columns, "passing_pct"):
            numeric = [column for column in numeric if column.fits(*names)]
        if not _taken(columns, "sample"):
            for column in numeric:
                column.role = "passing_pct" if column.title or len(numeric) == 1 else ""
    elif headed or any(column.chosen and column.role != IGNORE for column in columns):
        return
    elif kind == "environment" and len(numeric) == 1:
        numeric[0].role = "level"
    elif kind == "boundary" and len(numeric) == 2:
        numeric[0].role, numeric[1].role = "x", "y"


def _find_inputs(columns: list[Column]) -> list[str]:
    numeric = [c for c in _free(columns) if c.numeric and c.title and not c.fits(COUNTERS)]
    outcomes = [column for column in numeric if column.fits(_OUTCOMES)]
    for column in numeric:
        column.role = IGNORE if column in outcomes else EXTRA
    names = ", ".join(column.shown for column in outcomes)
    if not names:
        return []
    return [tr("Not taken as inputs, as they follow from the density: {columns}.", columns=names)]


def _numbers(shape: Shape, column: Column) -> np.ndarray:
    cells = shape.sample[shape.types[:, column.index] == Type.NUMBER, column.index]
    return np.array([(number_of(cell, "point") or (np.nan,))[0] for cell in cells])


def _find_clock(shape: Shape, columns: list[Column], clock: str, kind: str) -> None:
    names = KINDS[kind].roles[clock].names
    if not _taken(columns, clock) and not _taken(columns, "year"):
        free = [column for column in _free(columns) if not column.timed]
        dated = [column for column in free if column.dated]
        found = _best(dated, names) or (dated if kind != "pits" else [])
        if not found and not _find_parts(shape, columns):
            found = _best(free, names[:2] if kind == "pits" else names)
            found = found or (_numeric_clock(shape, free) if kind != "pits" else [])
            found = found or _best([c for c in _free(columns) if kind != "pits"], names)
        for column in found[:1]:
            column.role = clock
    clocks = [column for column in columns if column.role in (clock, *DATE_PARTS)]
    if not clocks:
        return
    if not _taken(columns, "time_of_day") and not _taken(columns, "hour"):
        beside = [c for c in _free(columns) if any(abs(c.index - k.index) == 1 for k in clocks)]
        times = [c for c in beside if c.timed] or [c for c in _free(columns) if c.timed]
        times = times or [c for c in beside if c.numeric and c.fits("time|hhmm(ss)?|时间|时刻")]
        for column in times[:1]:
            column.role = "time_of_day"
        if not times and any(column.fits(*DATE_PARTS["hour"].names) for column in beside):
            _by_name(columns, {part: DATE_PARTS[part] for part in ("hour", "minute", "second")})
    if KINDS[kind].dated and clocks[0].role == clock:
        _find_panels(columns, clocks[0], names)


def _find_panels(columns: list[Column], first: Column, names: tuple[str, ...]) -> None:
    """Tables side by side, each with dates of its own."""
    last = first.index
    for column in _free(columns[first.index + 2 : -1]):
        alike = column.fits(*names[:2]) or column.keys[:1] == first.keys[:1]
        alike = alike or column.fits("(date|time|日期|时间)\\d+")
        between = any(other.numeric for other in columns[last + 1 : column.index])
        same_sort = column.dated == first.dated and (first.dated or bool(column.title))
        if alike and between and same_sort and not (column.blank or column.timed):
            column.role, last = first.role, column.index


def _find_parts(shape: Shape, columns: list[Column]) -> bool:
    free = _free(columns)
    parts = {name: _best(free, role.names)[:1] for name, role in DATE_PARTS.items()}
    if parts["year"] and (parts["month"] or parts["day"]):
        for name, found in parts.items():
            for column in found:
                column.role = name
        return True
    leading = [column for column in free if column.numeric and not column.title][:3]
    ranges = {"year": (1900, 2100), "month": (1, 12), "day": (1, 31)}
    if len(leading) < 3:
        return False
    for column, (low, high) in zip(leading, ranges.values(), strict=True):
        numbers = _numbers(shape, column)
        if not np.all((numbers >= low) & (numbers <= high) & (numbers % 1 == 0)):
            return False
    for column, name in zip(leading, ranges, strict=True):
        column.role = name
    return True


def _numeric_clock(shape: Shape, free: list[Column]) -> list[Column]:
    numeric = [column for column in free if column.numeric and not column.fits(COUNTERS)]
    if len(numeric) < 2:
        return []
    first = next((column for column in free if not column.blank), numeric[0])
    if shape.sheet.transposed:
        return [first]
    numbers = _numbers(shape, numeric[0])
    serial = np.all((numbers > _SERIALS[0]) & (numbers < _SERIALS[1]))
    rising = serial and np.mean(np.diff(numbers, prepend=0) >= 0) > 0.9
    return _best(numeric, (_ELAPSED,)) or (numeric[:1] if rising else [])


def _find_readings(shape: Shape, columns: list[Column], headed: bool) -> list[str]:
    roles = KINDS["readings"].roles
    if not _taken(columns, "point"):
        for column in _point_columns(shape, columns, headed)[:1]:
            column.role = "point"
    long = _taken(columns, "point")
    _by_name([column for column in columns if not column.numeric], {"unit": roles["unit"]})
    if _taken(columns, "value") and (long or not headed):
        return []
    numeric = [
        column
        for column in _free(columns)
        if (column.numeric or column.blank or column.fits(*roles["value"].names))
        and (column.title or (column.numeric and not headed))
        and not column.fits(COUNTERS)
    ]
    if long and not headed and len(numeric) > 1:
        return []
    loads = {column for column in numeric if column.fits(*_LOAD_NAMES)}
    loads |= {column for column in numeric if loads and column.fits("t[a-z]")}
    others = [column for column in numeric if column not in loads and not column.fits(DERIVED)]
    others = (_best(others, roles["value"].names) if long else []) or _one_each(others)
    for column in others or numeric:
        column.role = "value"
    unused = ", ".join(c.shown for c in numeric if c.role != "value" and not c.blank)
    return [tr("Not taken as points: {columns}.", columns=unused)] if unused else []


def _one_each(columns: list[Column]) -> list[Column]:
    """An instrument's elevation, beside its settlement, is the same measurement again."""
    names = KINDS["readings"].roles["value"].names
    instruments: dict[tuple[str, ...], list[Column]] = {}
    for column in columns:
        above = [
            label
            for label in column.header.labels[:-1]
            if not re.fullmatch("|".join(names), key_of(label))
        ]
        instruments.setdefault((column.header.name, *above), []).append(column)
    kept = {column for group in instruments.values() for column in _best(group, names)}
    if len(instruments) == 1 and any(re.search(r"\d", "".join(c.keys)) for c in columns):
        # Among numbered points, a column of elevations is no point.
        kept = {column for column in kept if not column.fits(names[2])}
    return [column for column in columns if column in kept or not column.fits(*names)]


def _point_columns(shape: Shape, columns: list[Column], headed: bool) -> list[Column]:
    names = KINDS["readings"].roles["point"].names
    free = [column for column in _free(columns) if not column.blank and not column.dated]
    dates = [column.index for column in columns if column.role in ("date", *DATE_PARTS)]
    stamps: list[tuple[object, ...]] = []
    for row in shape.sample[:, dates]:
        stamps.append(tuple(row) if any(row) or not stamps else stamps[-1])
    repeats = len(stamps) - len(set(stamps))

    def labels(column: Column) -> list[str]:
        return [text_of(cell) for cell in shape.sample[:, column.index]]

    def recurs(column: Column) -> bool:
        whole = not column.numeric or all(re.fullmatch(r"\d*", text) for text in labels(column))
        return whole and len(set(labels(column))) <= max(1, len(stamps) / 2)

    def tells_apart(column: Column) -> bool:
        left = len(stamps) - len(set(zip(stamps, labels(column), strict=True)))
        return repeats > len(stamps) / 5 and left <= repeats / 5

    worded = [column for column in free if not column.numeric]
    measured = sum(column.numeric for column in free) > 1
    return (
        [c for c in _best(free, names[:1]) if not c.numeric or (measured and _whole(labels(c)))]
        or [
            c for c in _best(free, names[1:]) if recurs(c) or (tells_apart(c) and _whole(labels(c)))
        ]
        or [c for c in worded if tells_apart(c) and not c.fits(COUNTERS)]
        or [c for c in worded if not headed and c.index == 0 and recurs(c)]
    )


def _whole(labels: list[str]) -> bool:
    named = sum(bool(re.fullmatch(r"\d*(\.0)?|.*[^\d.,-].*", text)) for text in labels)
    return named > 0.9 * len(labels)
