"""The instrument register: a row for each point."""

from dataclasses import replace

from dam_gui.support.language import mark
from dam_gui.tables.kinds.base import Kind, ReadAs
from dam_gui.tables.kinds.common import CHAINAGE, OFFSET, POINT, SIDE
from dam_gui.tables.layout.columns import Layout
from dam_gui.tables.layout.roles import needed, role

ROLES = {
    "name": needed(replace(POINT, names=(f"name|{POINT.names[0]}", *POINT.names[1:]))),
    "type": role(mark("Type"), "text", "(instrument|sensor)?type|(仪器|测点)?类型", "仪器名称"),
    "chainage": role(mark("Chainage"), "m", f"{CHAINAGE}|平面位置"),
    "offset": role(mark("Offset from the axis"), "m", OFFSET),
    "side": SIDE,
    "elevation": role(
        mark("Elevation"),
        "m",
        "(installation|installed)?(elevation|level)|elev|el|rl|(埋设|安装|测点|仪器)?高程",
        "z",
    ),
    "fill_height": role(
        mark("Fill height"), "m", "fillheight|heightoffill|填筑高度|填土高度?|坝高"
    ),
    "unit": role(mark("Unit"), "text", "units?|单位"),
    "sign": role(
        mark("Sign of readings"),
        "number",
        "sign(ofreadings)?|符号|测值符号",
        words={"as imported|down|[+正]": 1.0, "reversed|up|反号|取反|负": -1.0},
    ),
    "zero_date": role(mark("Zero date"), "time", "zerodate|(基准|起算|零点)日期"),
    "measures": role(mark("Measures"), "text", "measures|quantity|(监测|观测)(项目|量)|物理量"),
    "section": role(mark("Section"), "text", "(cross)?section|(监测|观测)?断面"),
    "gauge_house": role(mark("Gauge house"), "text", "gaugehouse|观测房(测点)?"),
    "design": role(
        mark("Design settlement"), "mm", "design(settlement|value)?|设计(最终)?(值|沉降[量值]?)"
    ),
    "retired": role(
        mark("Retired"), "flag", "retired|已?停测", words={"yes|是": 1.0, "no|否": 0.0}
    ),
}
FACTS = ("chainage", "offset", "elevation", "fill_height", "type", "section", "gauge_house")
"""Those that a sheet of readings may give too, in its header or beside each name."""


def _likely(layout: Layout, read_as: ReadAs) -> bool:
    """Each name once, and no readings."""
    if layout.sheet.transposed:
        return False
    names, readings = layout.texts(layout.having("name")[0]), read_as("readings")
    undated = not readings or bool(layout.having("zero_date"))
    installed = any(c.dated and c.fits(".*(install|埋设|安装).*") for c in layout.columns)
    described = sum(column.role in ROLES for column in layout.columns) > 1
    return (undated or installed) and described and len(set(names)) > 0.9 * len(names)


KIND = Kind(
    "instruments",
    mark("Instrument register"),
    ROLES,
    register=True,
    missing_codes=False,
    identity=("name",),
    axes=("offset", "elevation"),
    likely=_likely,
    precedence=65,
)
