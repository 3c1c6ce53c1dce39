"""The fill at each point, as a thickness or an elevation: one column a point."""

from dataclasses import replace

from dam_gui.support.language import mark
from dam_gui.tables.kinds import readings
from dam_gui.tables.kinds.base import Kind
from dam_gui.tables.kinds.environment import KIND as ENVIRONMENT
from dam_gui.tables.layout.columns import Layout
from dam_gui.tables.layout.roles import COUNTERS, by_name


def _find_roles(layout: Layout) -> None:
    by_name(layout, {"point": readings.ROLES["point"]})
    for column in layout.free:
        if column.numeric and column.title and not column.fits(COUNTERS):
            column.role = "value"


KIND = Kind(
    "fill",
    mark("Fill at each point"),
    {
        "point": readings.ROLES["point"],
        "date": readings.ROLES["date"],
        "value": replace(ENVIRONMENT.roles["fill"], label=mark("Fill"), sheet_unit=True),
    },
    clock="date",
    dated=True,
    name_role="point",
    value_role="value",
    find_roles=_find_roles,
    likely=lambda layout, read_as: False,
)
