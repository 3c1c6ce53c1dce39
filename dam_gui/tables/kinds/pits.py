"""Test pits: a dry density, and whatever may explain it."""

import re

from dam_gui.support.language import mark
from dam_gui.tables.kinds import common
from dam_gui.tables.kinds.base import Kind
from dam_gui.tables.layout.columns import Layout
from dam_gui.tables.layout.roles import EXTRA, best, by_name, needed, role, unclaimed
from dam_gui.tables.parsing import units
from dam_gui.tables.parsing.cells import plain

ROLES = {
    "pit": role(
        mark("Pit"),
        "text",
        "(test)?pit(no|id|name|number)?|试坑(编号|号)?|坑号",
        "(test|sample)(no|id|number)?|(试样|试验|取样|样品|测点)?编号",
        "id|no|序号",
    ),
    "lift": common.LIFT,
    "zone": role(mark("Zone"), "text", "(fill)?zone|(坝料|填筑)?分区|料区", "material|坝料"),
    "date": common.WHEN,
    "x": common.X,
    "y": common.Y,
    **common.PLACE,
    "dry_density": needed(
        role(
            mark("Dry density"),
            "g/cm³",
            "drydensity|(实测|现场)?干密度(ρd)?|ρd|rhod",
            "(field|insitu|measured)drydensity|drydens|dd|density|干容重",
            possible=(0.3, 4.0),
        )
    ),
    "moisture": role(
        mark("Moisture"),
        "%",
        "moisture(content)?|watercontent|含水[率量][wω]?",
        "w|mc|ω",
        possible=(0, 1000),
    ),
    "p5": role(mark("P5"), "%", "p5(含量|content)?|含砾量|砾石含量"),
    "finer": role(mark("Finer than 5 mm"), "%", "(?!)", stored=False),
    "coarser": role(mark("Coarser than 5 mm"), "%", "(?!)", stored=False),
    "wet_density": role(mark("Wet density"), "g/cm³", "(?!)", possible=(0.3, 4.0), stored=False),
    "cu": role(mark("Cu"), "number", "cu|不均匀系数(cu)?|.*uniformity.*"),
    "cc": role(mark("Cc"), "number", "cc|曲率系数(cc)?|.*curvature.*"),
    "thickness": role(
        mark("Thickness"), "m", "(lift|layer)?thickness|(铺料|铺层|压实|铺土)?厚度|层厚"
    ),
    "passes": role(
        mark("Passes"), "number", "(total|roller|noof|numberof)?passes|总?(碾压)?总?遍数"
    ),
    "static_passes": role(mark("Static passes"), "number", "staticpasses|静[碾压]遍数"),
    "speed": common.SPEED,
    "force": common.FORCE,
    "temperature": role(
        mark("Temperature"),
        "°C",
        *common.TEMPERATURE.names[:2],
        possible=common.TEMPERATURE.possible,
    ),
    "humidity": common.HUMIDITY,
    "retest_of": role(mark("Retest of"), "text", "retest(of)?|复[测检](试坑|对象)?|原试坑"),
    "z": role(
        mark("Elevation"),
        "m",
        "z|elevation|elev|el|rl|(取样|试坑|检测|填筑|坑顶|层面)?(高程|标高)|z坐标",
        if_numeric=True,
    ),
}
# These follow from the dry density, so a model given them would only seem to predict it.
_OUTCOMES = (
    ".*(wet|bulk|moist|relative)density.*|.*(degreeofcompaction|relativecompaction).*|compaction"
    "|compaction(degree|ratio)|porosity.?|voidratio.?|dr|.*(湿密度|压实度|相对密度|孔隙[率比]|湿容重).*"
)

_WET = "(field|insitu)?(wet|bulk|moist)density|(实测|现场|天然)?湿(密度|容重)ρ?"
_SIEVED = {
    "finer": re.compile(r"(<|≤|小于|finer than|passing) ?5(\.0)? ?mm|(?<![\d.])5 ?mm ?以下"),
    "coarser": re.compile(
        r"(>|≥|大于|coarser than|retained on) ?5(\.0)? ?mm|(?<![\d.])5 ?mm ?以上"
    ),
}


def _find_roles(layout: Layout) -> None:
    for column in layout.free:
        # The void ratio and the porosity, which as capitals might be an easting and a northing.
        symbol = units.split(column.title)[0].strip()
        ratio = symbol in ("e", "E") and 0 < max(layout.numbers(column), default=0) < 3
        if ratio or (symbol == "n" and 0 < max(layout.numbers(column), default=0) < 60):
            column.leave("outcome")
    by_name(layout)
    if len(placed := layout.having("x", "y")) == 1 and not placed[0].chosen:
        placed[0].role = "" if placed[0].fits("e|n") else placed[0].role
    for name, pattern in _SIEVED.items():
        for column in layout.having("", "p5"):
            unsaid = all(other is column for other in layout.having("p5", *_SIEVED))
            if column.numeric and unsaid and pattern.search(plain(column.title).lower()):
                column.role = column.role if column.chosen else name
    if all(column.blank for column in layout.having("dry_density")) and layout.having("moisture"):
        for column in [] if layout.having("wet_density") else best(layout.free, (_WET,))[:1]:
            column.role = "wet_density"
    for column in [column for column in unclaimed(layout) if column.title]:
        if column.fits(_OUTCOMES):
            column.leave("outcome")
        else:
            column.role = EXTRA


KIND = Kind(
    "pits",
    mark("Test pits"),
    ROLES,
    extra_inputs=True,
    identity=("lift", "pit", "date"),
    named_by="pit",
    keeps_repeats=True,
    axes=("moisture", "dry_density"),
    find_roles=_find_roles,
    precedence=10,
)
