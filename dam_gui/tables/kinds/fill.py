"""The fill at each point, as a thickness or an elevation: one column a point."""

import re
from dataclasses import replace

from dam_gui.support.language import mark
from dam_gui.tables.kinds import readings
from dam_gui.tables.kinds.base import Kind
from dam_gui.tables.kinds.environment import KIND as ENVIRONMENT
from dam_gui.tables.kinds.environment import LOAD_NAMES
from dam_gui.tables.layout.columns import Layout
from dam_gui.tables.layout.forms import form_of
from dam_gui.tables.layout.roles import COUNTERS

_QUANTITY = re.compile(
    r"(?i)[ _-]*(fill[ _]?(height|thickness|level|elevation)?"
    r"|(本[次期])?(累[计积])?填[土筑高]\w*)( ?[(（].*)?$"
)
_ADDED = "(?!.*(累[计积]|高程|标高)).*(本[次期月周层]|单次|当[次期日]|增量|层厚|increment).*"


def _find_roles(layout: Layout) -> None:
    for column in layout.free:
        if column.numeric and column.fits(_ADDED):
            column.leave("change")
    numeric = [
        c for c in layout.free if (c.numeric or c.blank) and c.title and not c.fits(COUNTERS)
    ]
    filled = [column for column in numeric if column.fits(".*(fill|填[土筑高]).*")]
    for column in [] if layout.having("value") and layout.having("point") else filled or numeric:
        if column in filled or (column.fits("level|height|elevation|高程") and len(numeric) == 1):
            column.role = "value"
        elif column.fits(*LOAD_NAMES, readings.DERIVED):
            column.leave("load")
        elif form_of(*column.parts) in ("", "elevation"):
            column.role = "value"
    for column in layout.having("value"):
        # The point is named as it is among the readings.
        column.labels = [_QUANTITY.sub("", label) or "value" for label in column.labels]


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
