"""Which of a table's coordinates is the northing. In Chinese survey grids it is X."""

import re
from statistics import median

from dam_gui.support.language import tr
from dam_gui.tables.kinds.common import PLACE, POSITIONS
from dam_gui.tables.layout.columns import Layout, SheetColumn
from dam_gui.tables.options import AXES, QuestionError
from dam_gui.tables.parsing.cells import plain
from dam_gui.tables.parsing.statements import stated_axes

_COMPASS = {
    "x": re.compile(r"东|横|east|celle|(?<![a-z])e(?![a-z])"),
    "y": re.compile(r"北|纵|north|celln|(?<![a-z])n(?![a-z])"),
}


def settle_axes(layout: Layout) -> None:
    """The stored x is always the easting."""
    whole = [pair for pair in POSITIONS if all(map(layout.having, pair))]
    filled = [pair for pair in whole if not layout.having(pair[0])[0].blank]
    taken = (filled or whole or [("x", "y")])[0]
    for column in layout.having("x", "y", *PLACE):
        if column.role not in taken:
            column.leave("place")
    if taken != ("x", "y") or not whole:
        return
    x, y = layout.having("x")[0], layout.having("y")[0]
    axes = layout.options.axes or ("x-east" if x.chosen or y.chosen else _headed(x, y))
    axes = axes or stated_axes(layout.preamble)
    if axes == "x-north" and (_headed(x, y) != "x-east" or not layout.options.axes):
        x.role, y.role = "y", "x"
    if axes or not (layout.numbers(x) and layout.numbers(y)):
        return
    across, up = (median(layout.numbers(column)) for column in (x, y))
    # China's northings have seven digits; its eastings six, or eight with the zone before them.
    if 1.9e6 < across < 6e6 and (1e5 < up < 9e5 or 13e6 < up < 46e6):
        cause = tr(
            "{file}: X is about {x:,.0f} and Y about {y:,.0f}, as in a survey grid whose X is the "
            "northing.",
            file=layout.sheet.title,
            x=across,
            y=up,
        )
        layout.doubts.append(QuestionError(cause, "axes", AXES))
    layout.assumed.append(tr("X was taken as the easting, and Y as the northing."))


def _headed(x: SheetColumn, y: SheetColumn) -> str:
    said = {
        own == role
        for own, column in (("x", x), ("y", y))
        for role, words in _COMPASS.items()
        if words.search(plain(column.parts[-1]).lower() if column.parts else "")
    }
    return "" if len(said) != 1 else "x-east" if said.pop() else "x-north"
