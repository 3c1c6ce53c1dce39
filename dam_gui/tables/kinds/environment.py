"""The loads on the dam, by date."""

import re
from typing import Any

from dam_gui.settlement.records.load_registry import LOADS
from dam_gui.support.language import mark, tr
from dam_gui.support.messages import catalogue
from dam_gui.tables.kinds.base import Kind, ReadAs
from dam_gui.tables.kinds.common import NOT_OUTDOOR_AIR, TEMPERATURE, WHEN
from dam_gui.tables.layout.columns import Layout
from dam_gui.tables.layout.roles import by_name, by_position, needed, role

_CHANGE = ".*(变化|变幅|涨|落|升降|差|增量|速率|change|delta|diff|rise|drawdown|variation|rateof).*"
_QUIRKS: dict[str, dict[str, Any]] = {
    "level": {"always": True, "sheet_unit": True, "unless": f"{_CHANGE}|.*(batt|signal|rate).*"},
    "temperature": {"possible": TEMPERATURE.possible, "unless": f"{_CHANGE}|{NOT_OUTDOOR_AIR}"},
    "rain": {"words": {"t|tr|trace|微量": 0.0}, "possible": (0, 30_000)},
    "fill": {"unless": _CHANGE},
}
LOAD_NAMES = (
    *LOADS["level"].headers[:2],
    *(load.headers[0] for load in LOADS.values()),
    "(down|tail)(stream|water)(water)?(level)?|下游(水位)?|.*水位",
    "(air|ambient|mean|avg|with|water)?temp[a-z]*|.*(气温|水温)|(daily)?(rain(fall)?|precip[a-z]*)",
    "humidity",
)
"""The headers that, beside readings, are not taken for points."""
LOAD_CHANGES = f"(?=.*(库水位|上游水位|坝前水位|reservoir|气温)){_CHANGE}"


def take_daily_rain(layout: Layout) -> None:
    for column in layout.columns:
        if column.unit == "mm/d" and (column.fits(*LOADS["rain"].headers) or column.role == "rain"):
            column.unit = "mm"


def _find_roles(layout: Layout) -> None:
    take_daily_rain(layout)
    by_name(layout)
    by_position(layout, "level")
    for column in layout.free:
        if column.numeric and column.fits(_CHANGE):
            column.leave("change")
    titles = " ".join([*layout.preamble, layout.sheet.name, layout.sheet.file]).lower()
    for column in layout.having("level"):
        other = re.search(
            "下游|尾水|测压管|地下水|量水堰|tail ?water|downstream|piezo|groundwater", titles
        )
        own = re.search(
            "上游|库水位|坝前|reservoir level|upstream", f"{titles} {column.title.lower()}"
        )
        if other and not (own or column.chosen or column.fits(".*(库|reservoir).*")):
            cause = tr("the title says “{text}”, so this may not be the reservoir's level.")
            layout.doubt(cause.format(text=other[0]), column, "level", "ignore")


def _likely(layout: Layout, read_as: ReadAs) -> bool:
    readings = read_as("readings")
    return not readings or all(c.fits(*LOAD_NAMES, "t[a-z]") for c in readings.having("value"))


KIND = Kind(
    "environment",
    mark("Loads"),
    {"date": needed(WHEN)}
    | {
        name: role(
            catalogue()["load_title"][name], load.unit, *load.headers, **_QUIRKS.get(name, {})
        )
        for name, load in LOADS.items()
    },
    clock="date",
    dated=True,
    find_roles=_find_roles,
    likely=_likely,
    precedence=60,
)
