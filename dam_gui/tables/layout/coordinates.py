"""How a table writes positions: which axis is north, which side is meant, stations and angles."""

import re
from functools import partial
from statistics import median

from dam_gui.support.language import tr
from dam_gui.tables.kinds.common import PLACE, POSITIONS
from dam_gui.tables.layout.columns import Layout, SheetColumn
from dam_gui.tables.options import AXES, QuestionError
from dam_gui.tables.parsing.cells import Cell, is_missing, plain
from dam_gui.tables.parsing.statements import stated_axes
from dam_gui.tables.parsing.stations import side_of

_COMPASS = {
    "x": re.compile(r"东|横|east|celle|(?<![a-z])e(?![a-z])"),
    "y": re.compile(r"北|纵|north|celln|(?<![a-z])n(?![a-z])"),
}
_HUNDREDS = re.compile(r"(?i)(?:sta\.? ?)?(-?)(\d+) ?\+ ?(\d\d(?:\.\d+)?)")


def settle_axes(layout: Layout) -> None:
    """The stored x is always the easting. In Chinese survey grids X is the northing."""
    lettered = [[c for c in layout.free if c.numeric and c.fits(key)] for key in "bl"]
    if all(lettered) and not layout.having("x", "y", *PLACE):
        lettered[0][0].role, lettered[1][0].role = "latitude", "longitude"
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


def find_sides(layout: Layout) -> None:
    """A column of nothing but sides gives the sign to a position that has none."""
    for place in layout.having(*PLACE):
        if not place.numeric or min(layout.numbers(place), default=0) < 0:
            continue
        for column in [column for column in layout.free if not (column.numeric or column.blank)]:
            texts = {text for text in layout.texts(column) if not is_missing(text)}
            # One letter could be anything, unless it stands beside the position or is headed so.
            plain_side = abs(column.index - place.index) == 1 or column.fits(
                "ns|ew|.*(side|hemi|上下游|方向|半球).*"
            )
            if any(side_of(text, place.role) for text in texts) and all(
                side_of(text, place.role) or re.search("轴线|(?i:axis|^c/?l$)", text)
                for text in texts
            ):
                column.role = "side" if plain_side or min(map(len, texts)) > 1 else ""
            elif (
                place.role == "offset"
                and plain_side
                and texts <= {"L", "R", "Lt", "Rt", "LT", "RT"}
            ):
                cause = tr("left and right do not say which side is upstream. Write U/S and D/S.")
                layout.doubt(cause, column, "ignore")


def settle_angles(layout: Layout) -> None:
    """Surveyors head latitude and longitude B and L, and often write 30°12′34″ as 30.1234."""
    pair = layout.having("latitude", "longitude")
    for column in pair:
        column.unit = column.unit or next((other.unit for other in pair if other.unit), "")
    parts = [abs(n) * scale % 1 for c in pair for n in layout.numbers(c) for scale in (1, 100)]
    for column in [c for c in pair if c.fits("b") and not c.unit and max(parts, default=1) < 0.6]:
        cause = tr("these may be decimal degrees, or degrees, minutes and seconds (dd.mmss).")
        choices = {f"{column.reference}={unit}": unit for unit in ("deg", "dd.mmss")}
        layout.doubts.append(layout.question(cause, 0, column, "units", choices))


def settle_stations(layout: Layout) -> None:
    """With two digits after the plus, as in 12+50, a station counts hundreds, mostly of feet."""
    for column in layout.having("chainage"):
        found = [_HUNDREDS.fullmatch(plain(t)) for t in layout.texts(column) if "+" in plain(t)]
        if not found or not all(found):
            continue
        feet = [c.unit for c in layout.having("offset") if c.unit in ("ft", "usft")]
        column.unit = column.unit or "".join(feet[:1])
        column.spelling = partial(_hundreds, column.unit)
        given = any(layout.find(key) is column for key in layout.options.units)
        if not (given or column.unit in ("ft", "usft")) and any(int(f[2]) for f in found if f):
            cause = tr(
                "stations such as 12+50 count hundreds: of feet, or of metres? If they count "
                "kilometres, write three digits after the plus."
            )
            choices = {f"{column.reference}={unit}": unit for unit in ("ft", "m")}
            layout.doubts.append(layout.question(cause, 0, column, "units", choices))


def _hundreds(unit: str, cell: Cell) -> tuple[float, str] | None:
    if not (found := _HUNDREDS.fullmatch(plain(cell))):
        return None
    return (-1 if found[1] else 1) * (100 * float(found[2]) + float(found[3])), unit


def _headed(x: SheetColumn, y: SheetColumn) -> str:
    said = {
        own == role
        for own, column in (("x", x), ("y", y))
        for role, words in _COMPASS.items()
        if words.search(plain(column.parts[-1]).lower() if column.parts else "")
    }
    return "" if len(said) != 1 else "x-east" if said.pop() else "x-north"
