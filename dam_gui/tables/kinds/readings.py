"""Instrument readings: one column a point, or rows of point, date and value."""

from dataclasses import replace
from statistics import median

from dam_gui.settlement.records.load_registry import LOADS
from dam_gui.support.language import mark
from dam_gui.tables.kinds import environment, instruments
from dam_gui.tables.kinds.base import Kind
from dam_gui.tables.kinds.common import POINT, WHEN
from dam_gui.tables.layout import forms
from dam_gui.tables.layout.columns import Layout, SheetColumn
from dam_gui.tables.layout.roles import COUNTERS, best, by_name, needed, role
from dam_gui.tables.parsing import units
from dam_gui.tables.parsing.cells import annotated

ROLES = {
    "point": POINT,
    "date": needed(WHEN),
    "value": role(
        mark("Reading"),
        "mm",
        "value|(cumulative|total)(settlement|displacement)|cumulative"
        "|(本[次期])?((累[计积]|总)(沉降|位移|变形|变化)[量值]?|累[计积][量值]?)",
        "settlement|reading|measured|measurement|(vertical)?(displacement|deformation)"
        "|(垂直|竖向|水平)?(沉降|沉陷|位移|变形)[量值]?|测值|观测值|读数|数值|监测值",
        "elevation|reducedlevel|rl|height|(本次|观测|实测|测点)?高程",
        sheet_unit=True,
    ),
    "unit": role(mark("Unit"), "text", "units?|uom|单位", stored=False),
    "place": role(mark("For the register"), "text", "(?!)", stored=False),
    **{
        name: replace(environment.KIND.roles[name], stored=False, always=False, sheet_unit=False)
        for name in LOADS
    },
}
VALUE_NAMES = ROLES["value"].names
DERIVED = (
    "(elapsed|total|cumulative)?days?(elapsed)?|elapsed(time)?|.*(天数|间隔)|vel"
    "|lat(itude)?|lon(g|gitude)?|easting|northing|chainage|桩号|batt(ery)?(v|volt.*)?(min|avg)?"
    "|(埋设|安装|仪器|[孔管]口)高程|install(ed|ation)(elevation|level)"
)
_EARLIER = (
    ".*(上[次期月]|前次|初始|初值|previous|prior|initial|baseline).*|prev.*|last(reading|value)"
)
_TEMPERATURES = "(?!.*attempt).*(temp(erature)?|温度|水温|气温)[0-9]*"
_FILL = (*LOADS["fill"].headers, f"(.*[0-9]|.*累[计积]|总)({'|'.join(LOADS['fill'].headers)})")
_PLAIN_LOADS = {
    "level": LOADS["level"].headers[:2],
    "rain": (LOADS["rain"].headers[0], "(daily)?(rain(fall)?|precip[a-z]*)"),
    "temperature": ("(air|ambient)temp.*|.*气温|环境温度",),
}
"""An instrument's own temperature, or the tailwater, is no load on the dam."""


def _find_roles(layout: Layout) -> None:
    headed, long = layout.headed, bool(layout.having("point"))
    environment.take_daily_rain(layout)
    worded = replace(layout, columns=[column for column in layout.columns if not column.numeric])
    by_name(worded, {"unit": ROLES["unit"]})
    if long and not layout.sheet.transposed:
        _find_places(layout)
    for column in layout.free:
        if column.numeric and column.fits(environment.LOAD_CHANGES):
            column.leave("change")
    numeric = [column for column in layout.free if _may_be_readings(layout, column)]
    if long and not headed and len(numeric) > 1:
        numeric = []
    for column in (*numeric, *layout.having("value")):
        column.form = forms.form_of(*column.parts)
    _find_heights(layout, numeric)
    loads = [column for column in numeric if column.fits(*environment.LOAD_NAMES, *_FILL)]
    loads += [column for column in numeric if loads and column.fits("t[a-z]")]
    if not (layout.having("value") and (long or not headed)):
        others = [column for column in numeric if column not in loads]
        # With nothing else in the table, a level is a well's, and the temperature its logger's.
        wells = [c for c in loads if not c.fits(_TEMPERATURES, *_PLAIN_LOADS["rain"], "t[a-z]")]
        for column in _points(others, long) or ([] if layout.having("value") else wells or loads):
            column.role = "value"
    for column in layout.having("value"):
        column.unit = column.unit or ("°C" if column.fits(_TEMPERATURES) else "")
    _find_loads(layout, [column for column in loads if not column.role and not column.blank])
    for column in [column for column in numeric if not (column.role or column.blank)]:
        known = "derived" if column.form or column.fits(DERIVED) else "unknown"
        column.leave("load" if column in loads else known)


def _may_be_readings(layout: Layout, column: SheetColumn) -> bool:
    if column.fits(COUNTERS) or not (column.title or (column.numeric and not layout.headed)):
        return False
    if column.numeric or column.blank or column.fits(*VALUE_NAMES):
        return True
    # Numbers with remarks beside them must be asked about, and not pass for a column of words.
    numbers = [text for text in layout.texts(column) if annotated(text) is not None]
    named = column.fits(r".*\d.*") or any("." in text for text in numbers)
    return bool(numbers) and named and not (column.dated or column.timed)


def _find_heights(layout: Layout, numeric: list[SheetColumn]) -> None:
    """Beside a survey's eastings and northings, Z is an elevation."""
    for column in numeric:
        if column.fits("(.*[^a-z])?[xyen](坐标)?") and median(layout.numbers(column) or [0]) > 1e4:
            column.form = "position"
    if any(column.form == "position" for column in numeric):
        for column in numeric:
            column.form = "elevation" if column.fits("(.*[^a-z])?[zh](坐标)?") else column.form


def _points(columns: list[SheetColumn], long: bool) -> list[SheetColumn]:
    """One column for each instrument, where it has several for one measurement."""
    for column in columns:
        if column.fits(_EARLIER) and len(columns) > 1:
            column.leave("earlier")
        elif column.fits(".*填([土筑]|[土筑]?[高厚]度?)"):
            column.leave("load")
        elif column.form in ("rate", "position") or column.unit == "mm/d" or column.fits(DERIVED):
            column.leave("change" if column.form == "rate" and len(columns) == 1 else "derived")
    columns = [column for column in columns if not column.role]
    if long:
        formed = [column for column in columns if column.form and not column.blank]
        return best(columns, VALUE_NAMES[:2]) or (formed and forms.preferred(formed)) or columns
    own: dict[str, list[SheetColumn]] = {}
    for column in columns:
        own.setdefault(forms.stem(column), []).append(column)
    kept = [c for g in own.values() for c in forms.preferred([c for c in g if not c.blank] or g)]
    if any(map(str.isdigit, "".join(own))):
        # Among numbered points, a column of elevations or increments is no point.
        kept = [c for c in kept if forms.stem(c) or c.form not in ("elevation", "increment")]
    return [column for column in columns if column in kept]


def _find_places(layout: Layout) -> None:
    """In a long table, what stays the same for each point belongs to the register."""
    names = layout.texts(layout.having("point")[0])
    for column in layout.free:
        fact = next(
            (n for n in instruments.FACTS if column.fits(instruments.ROLES[n].names[0])), ""
        )
        fixed = len(set(zip(names, layout.texts(column), strict=True))) == len(set(names))
        # An elevation or a fill height may be what is measured.
        others = [c for c in layout.free if c is not column and forms.form_of(*c.parts)]
        unsure = fact in ("elevation", "fill_height") and not column.fits(DERIVED)
        if unsure and (len(set(names)) == len(names) or not others or fact == "fill_height"):
            continue
        if fact and fixed and not column.blank and units.conversion(column.unit, "m") == (1, 0):
            column.role, column.facts = "place", {fact: ""}


def _find_loads(layout: Layout, columns: list[SheetColumn]) -> None:
    for column in columns:
        if column.fits(*_FILL) and units.conversion(column.unit, "m"):
            column.role = "fill"
    alone = len(layout.having("value")) == 1
    for name, patterns in _PLAIN_LOADS.items():
        if name == "temperature" and layout.having("level") and not alone:
            patterns = (*patterns, LOADS[name].headers[0])
        if name == "level" and alone and not any(c.form for c in layout.having("value")):
            # Beside one piezometer, "water level" is its own.
            patterns = (LOADS[name].headers[0].removeprefix("level|"), "upstream.*")
        fitting = best([column for column in columns if not column.role], patterns)
        usable = len(fitting) == 1 and units.conversion(fitting[0].unit, LOADS[name].unit)
        if usable and not layout.having(name):
            fitting[0].role = name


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
