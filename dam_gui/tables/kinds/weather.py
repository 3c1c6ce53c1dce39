"""The weather on the fill, by time."""

from dam_gui.support.language import mark
from dam_gui.tables.kinds.base import Kind, ReadAs
from dam_gui.tables.kinds.common import HUMIDITY, TEMPERATURE, WHEN
from dam_gui.tables.layout.columns import Layout
from dam_gui.tables.layout.roles import needed

ROLES = {
    "time": needed(WHEN),
    "temperature": needed(TEMPERATURE, required=False),
    "humidity": needed(HUMIDITY, required=False),
}


def _likely(layout: Layout, read_as: ReadAs) -> bool:
    loads = read_as("environment")
    return bool(layout.having("humidity")) and not (loads and loads.having("level"))


KIND = Kind("weather", mark("Weather"), ROLES, "time", dated=True, likely=_likely, precedence=40)
