"""Instrument readings: one column a point, or rows of point, date and value."""

import re
from dataclasses import replace

from dam_gui.support.language import mark, tr
from dam_gui.tables.kinds.base import Kind
from dam_gui.tables.kinds.common import WHEN
from dam_gui.tables.kinds.environment import LOAD_NAMES
from dam_gui.tables.layout.columns import Layout, SheetColumn
from dam_gui.tables.layout.roles import COUNTERS, DATE_PARTS, best, by_name, needed, role
from dam_gui.tables.parsing.cells import key_of, text_of

ROLES = {
    "point": role(
        mark("Point name"),
        "text",
        "(point|instrument|sensor|gauge|station|marker|monument|plate)(id|name|no|code)?"
        "|(测点|仪器|监测点)(编号|名称|号|名)?|点号|点名|设计编号",
        "name|id|pid|tag|code|编号|名称",
    ),
    "date": needed(WHEN),
    "value": role(
        mark("Reading"),
        "mm",
        "value|(cumulative|total)(settlement|displacement)|cumulative"
        "|(累[计积]|总)(沉降|位移|变形|变化)[量值]?|累[计积][量值]?",
        "settlement|reading|measured|measurement|(vertical)?(displacement|deformation)"
        "|(垂直|竖向|水平)?(沉降|沉陷|位移|变形)[量值]?|测值|观测值|读数|数值|监测值",
        "elevation|reducedlevel|rl|height|(本次|观测|实测|测点)?高程",
        sheet_unit=True,
    ),
    "unit": role(mark("Unit"), "text", "units?|uom|单位"),
}
VALUE_NAMES = ROLES["value"].names
ELEVATION = VALUE_NAMES[2]
DERIVED = (
    "(elapsed|total|cumulative)?days?(elapsed)?|elapsed(time)?|fill(height|level)|填[土筑]高[度程]"
    "|.*(天数|间隔|速率)|(settlement)?(rate|velocity)|vel"
    "|(本次|本期|单次|月|日)(沉降|位移|变形|变化)[量值]?|本[次期]|increment(al)?(settlement)?"
    "|lat(itude)?|lon(g|gitude)?|easting|northing|chainage|桩号|batt(ery)?(v|volt.*)?(min|avg)?"
)


def _find_roles(layout: Layout) -> None:
    headed = layout.headed
    if not layout.having("point"):
        for column in _point_columns(layout)[:1]:
            column.role = "point"
    long = layout.having("point")
    worded = replace(layout, columns=[column for column in layout.columns if not column.numeric])
    by_name(worded, {"unit": ROLES["unit"]})
    if layout.having("value") and (long or not headed):
        return
    numeric = [
        column
        for column in layout.free
        if (column.numeric or column.blank or column.fits(*VALUE_NAMES))
        and (column.title or (column.numeric and not headed))
        and not column.fits(COUNTERS)
    ]
    if long and not headed and len(numeric) > 1:
        return
    loads = {column for column in numeric if column.fits(*LOAD_NAMES)}
    loads |= {column for column in numeric if loads and column.fits("t[a-z]")}
    others = [column for column in numeric if column not in loads and not column.fits(DERIVED)]
    others = (best(others, VALUE_NAMES) if long else []) or _one_each(others)
    for column in others or numeric:
        column.role = "value"
    if unused := ", ".join(c.shown for c in numeric if c.role != "value" and not c.blank):
        layout.remarks.append(tr("Not taken as points: {columns}.", columns=unused))


def _one_each(columns: list[SheetColumn]) -> list[SheetColumn]:
    """An instrument's elevation, beside its settlement, is the same measurement again."""
    instruments: dict[tuple[str, ...], list[SheetColumn]] = {}
    for column in columns:
        above = [
            label
            for label in column.labels[:-1]
            if not re.fullmatch("|".join(VALUE_NAMES), key_of(label))
        ]
        instruments.setdefault((column.stated_name, *above), []).append(column)
    kept = {column for group in instruments.values() for column in best(group, VALUE_NAMES)}
    if len(instruments) == 1 and any(re.search(r"\d", "".join(c.keys)) for c in columns):
        # Among numbered points, a column of elevations is no point.
        kept = {column for column in kept if not column.fits(ELEVATION)}
    return [column for column in columns if column in kept or not column.fits(*VALUE_NAMES)]


def _point_columns(layout: Layout) -> list[SheetColumn]:
    names = ROLES["point"].names
    free = [column for column in layout.free if not column.blank and not column.dated]
    dates = [column.index for column in layout.having("date", *DATE_PARTS)]
    stamps: list[tuple[object, ...]] = []
    for row in layout.sample[:, dates]:
        stamps.append(tuple(row) if any(row) or not stamps else stamps[-1])
    repeats = len(stamps) - len(set(stamps))

    def labels(column: SheetColumn) -> list[str]:
        return [text_of(cell) for cell in layout.sample[:, column.index]]

    def recurs(column: SheetColumn) -> bool:
        whole = not column.numeric or all(re.fullmatch(r"\d*", text) for text in labels(column))
        return whole and len(set(labels(column))) <= max(1, len(stamps) / 2)

    def tells_apart(column: SheetColumn) -> bool:
        left = len(stamps) - len(set(zip(stamps, labels(column), strict=True)))
        return repeats > len(stamps) / 5 and left <= repeats / 5

    worded = [column for column in free if not column.numeric]
    measured = sum(column.numeric for column in free) > 1
    return (
        [c for c in best(free, names[:1]) if not c.numeric or (measured and _whole(labels(c)))]
        or [c for c in best(free, names[1:]) if recurs(c) or (tells_apart(c) and _whole(labels(c)))]
        or [c for c in worded if tells_apart(c) and not c.fits(COUNTERS)]
        or [c for c in worded if not layout.headed and c.index == 0 and recurs(c)]
    )


def _whole(labels: list[str]) -> bool:
    named = sum(bool(re.fullmatch(r"\d*(\.0)?|.*[^\d.,-].*", text)) for text in labels)
    return named > 0.9 * len(labels)


KIND = Kind(
    "readings",
    mark("Readings"),
    ROLES,
    clock="date",
    dated=True,
    name_role="point",
    value_role="value",
    instruments=True,
    find_roles=_find_roles,
    precedence=100,
)
