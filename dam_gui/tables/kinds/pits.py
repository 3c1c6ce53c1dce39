"""Test pits: a dry density, and whatever may explain it."""

import re

from dam_gui.support.language import mark, tr
from dam_gui.tables.kinds import common
from dam_gui.tables.kinds.base import Kind
from dam_gui.tables.layout.columns import Layout, SheetColumn
from dam_gui.tables.layout.roles import (
    EXTRA,
    best,
    by_name,
    leave_design,
    needed,
    role,
    stated,
    unclaimed,
)
from dam_gui.tables.parsing import units
from dam_gui.tables.parsing.cells import Cell, plain

ROLES = {
    "pit": role(
        mark("Pit"),
        "text",
        "(test)?pit(no|id|name|number)?|试坑(编号|号)?|坑号",
        "(test|sample)(no|id|number)?|(试样|试验|取样|样品|测点)?编号",
        "id|no|序号",
    ),
    "lift": common.LIFT,
    "zone": role(
        mark("Zone"), "text", "(fill)?zone|(坝料|填筑)?分区|料区|填筑区域?", "material|坝料"
    ),
    "date": common.WHEN,
    "x": common.X,
    "y": common.Y,
    **common.PLACE,
    "side": common.SIDE,
    "dry_density": needed(
        role(
            mark("Dry density"),
            "g/cm³",
            "drydensity|(实测|现场)?干密度(ρd)?|ρd|rhod",
            "(field|insitu|measured)drydensity|drydens|dd|density|干容重",
            possible=(0.3, 4.0),
            tolerance=0,
        )
    ),
    "moisture": role(
        mark("Moisture"),
        "%",
        "moisture(content)?|watercontent|含水[率量][wω]?",
        "w|mc|ω",
        possible=(0, 1000),
        tolerance=0,
    ),
    "optimum_moisture": role(mark("Optimum moisture"), "%", "optimummoisture", possible=(0, 1000)),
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
        unless=common.TEMPERATURE.unless,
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
_SHARE = re.compile(
    r"[\W\d_]|p5|[颗砾]粒?|粒径|百分[比数率]|比例|[的占料土石含量粗细]|质量|content|fraction|percent(age)?"
    r"|pct|share|particles?|material|sieve|size|gravel|fines|of|the|by|mass|weight"
)
"""All that the heading of such a share says besides its size."""
_MEASURED = re.compile(
    "(实测|检测)(值|结果|成果)?|现场|全料|综合|加权|measured|actual|field|insitu"
)
_OPTIMUM = ".*(optimum|最[优佳]含水).*|omc|wop"
_DENSITY = "(?!.*(最[大小]|击实|标准|颗粒|max|min|lab|proctor|particle)).*(干密度|干容重|drydens).*"
_CORNER = "(检测|试验)?(项目|内容|指标|参数)|名称|items?|parameters?|property|description"
GROUPS = {
    "lift": re.compile(r"(?i)第?[a-z\d-]*\d层|(lift|layer) [a-z\d-]*\d"),
    "zone": re.compile(
        r"(?i).{1,10}区|.{0,6}(堆石|过渡|垫层|反滤|心墙|砂砾石?)料?|zone \w+|\w+ zone"
        r"|(\w+ )?(core|shell|filter|transition|rockfill)"
    ),
}
"""How a sheet's name, or a line between the pits, names the lift or zone of those that follow."""
_SUM = re.compile(r"(静[碾压]?)? ?(\d\d?) ?\+ ?([振动][碾压]?)? ?(\d\d?)( ?\+ ?(\d\d?))?遍?")


def passes_of(cell: Cell) -> tuple[float, float] | None:
    """Of 2+8, all the passes and the static ones, which are the fewer."""
    if not (found := _SUM.fullmatch(plain(cell))):
        return None
    counts = [float(count or 0) for count in found.group(2, 4, 6)]
    vibrating = counts[1] if found[1] or found[3] else max(counts)
    return sum(counts), sum(counts) - vibrating


def _all_passes(cell: Cell) -> tuple[float, str] | None:
    return (found[0], "") if (found := passes_of(cell)) else None


def _is_share(column: SheetColumn, size: re.Pattern[str]) -> bool:
    rest, count = size.subn("", plain(column.parts[-1] if column.parts else "").lower())
    above = size.search(plain(column.title).lower())
    return bool(count or above) and not _SHARE.sub("", rest)


def _find_whose(layout: Layout) -> None:
    """The pits' names under a corner cell, and a lift or zone that is said once for the sheet."""
    for column in [column for column in layout.columns if not column.blank][:1]:
        corner = not (column.numeric and column.title) or column.fits(_CORNER)
        if layout.sheet.transposed and corner and not (column.role or layout.having("pit")):
            column.role = "pit"
    sheet = layout.sheet.name.strip()
    for name, group in GROUPS.items():
        text = stated(layout, ROLES[name].names[0], group) or (group.fullmatch(sheet) and sheet)
        if text and not layout.having(name):
            layout.stated[name] = text
            said = tr("{role} is {name} for all rows, as the sheet's name or title says.")
            layout.assumed.append(said.format(role=tr(ROLES[name].label), name=text))


def _find_roles(layout: Layout) -> None:
    leave_design(layout, [c for c in layout.free if not c.fits(_OPTIMUM) and c.index])
    for column in layout.free:
        column.keys += [bare for key in column.keys if (bare := _MEASURED.sub("", key))]
    for column in layout.free:
        # The void ratio and the porosity, which as capitals might be an easting and a northing.
        symbol = units.split(column.title)[0].strip()
        ratio = symbol in ("e", "E") and 0 < max(layout.numbers(column), default=0) < 3
        if ratio or (symbol == "n" and 0 < max(layout.numbers(column), default=0) < 60):
            column.leave("outcome")
    by_name(layout)
    _find_whose(layout)
    for column in layout.having("passes"):
        if any(map(passes_of, layout.texts(column))):
            column.spelling = _all_passes
            layout.assumed.append(tr("Passes such as 2+8 were taken as 2 static and 8 vibrating."))
    if len(placed := layout.having("x", "y")) == 1 and not placed[0].chosen:
        placed[0].role = "" if placed[0].fits("e|n") else placed[0].role
    for name, pattern in _SIEVED.items():
        for column in layout.having("", "p5"):
            unsaid = all(other is column for other in layout.having("p5", *_SIEVED))
            if column.numeric and unsaid and _is_share(column, pattern):
                column.role = column.role if column.chosen else name
    if all(column.blank for column in layout.having("dry_density")) and layout.having("moisture"):
        for column in [] if layout.having("wet_density") else best(layout.free, (_WET,))[:1]:
            column.role = "wet_density"
    for column in [column for column in unclaimed(layout) if column.title]:
        if column.fits(_OUTCOMES):
            column.leave("outcome")
        elif column.fits(_DENSITY):
            column.leave("density")
        else:
            column.role = EXTRA
            # The per cent format of an xls or ods cell is not seen, so its size must tell.
            if column.fits(_OPTIMUM) or (column.unit == "%" and layout.sheet.formats_unseen):
                column.form = "share"


KIND = Kind(
    "pits",
    mark("Test pits"),
    ROLES,
    tests=True,
    extra_inputs=True,
    identity=("lift", "pit", "date"),
    named_by="pit",
    keeps_repeats=True,
    axes=("moisture", "dry_density"),
    find_roles=_find_roles,
    precedence=10,
)
