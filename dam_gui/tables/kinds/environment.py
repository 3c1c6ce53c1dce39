"""The loads on the dam, by date."""

from dam_gui.support.language import mark
from dam_gui.tables.kinds.base import Kind, ReadAs
from dam_gui.tables.kinds.common import TEMPERATURE, WHEN
from dam_gui.tables.layout.columns import Layout
from dam_gui.tables.layout.roles import by_name, by_position, needed, remark_unused, role

LOADS = {
    "level": role(
        mark("Reservoir level"),
        "m",
        "level|reservoir(water)?(level|elevation)?|(水?库|上游|坝前)水位",
        "waterlevel|(upstream|headwater|pool|lake)(water)?(level|elevation)?|上游|水位",
        "(?!.*(down|tail|下游|尾水))(.*(level|水位).*|h|wl|rwl|stage|elevation|高程)",
        always=True,
        sheet_unit=True,
    ),
    "temperature": TEMPERATURE,
    "rain": role(
        mark("Rain"),
        "mm",
        "rain(fall)?|日?(降雨|降水|雨)量?",
        ".*(rain|precip|prcp|雨|降水).*",
        words={"t|tr|trace|微量": 0.0},
    ),
}
LOAD_NAMES = (
    *LOADS["level"].names[:2],
    "(down|tail)(stream|water)(water)?(level)?|下游(水位)?|.*水位",
    *LOADS["temperature"].names[:1],
    "(air|ambient|mean|avg|with|water)?temp[a-z]*|.*(气温|水温)|(daily)?(rain(fall)?|precip[a-z]*)",
    "日?(降雨|降水|雨)量?|humidity",
)
"""The headers that, beside readings, are not taken for points."""


def _find_roles(layout: Layout) -> None:
    by_name(layout)
    by_position(layout, "level")
    remark_unused(layout)


def _likely(layout: Layout, read_as: ReadAs) -> bool:
    readings = read_as("readings")
    return not readings or all(c.fits(*LOAD_NAMES, "t[a-z]") for c in readings.having("value"))


KIND = Kind(
    "environment",
    mark("Loads"),
    {"date": needed(WHEN), **LOADS},
    clock="date",
    dated=True,
    find_roles=_find_roles,
    likely=_likely,
    precedence=60,
)
