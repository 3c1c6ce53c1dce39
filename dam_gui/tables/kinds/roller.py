"""A roller's log: its fixes, or the cells of a compaction system's export."""

from dam_gui.support.language import mark
from dam_gui.tables.kinds.base import Kind, ReadAs
from dam_gui.tables.kinds.common import FORCE, LIFT, PLACE, POINT, SIDE, SPEED, WHEN, X, Y, Z
from dam_gui.tables.layout.columns import Layout
from dam_gui.tables.layout.roles import by_name, needed, role

_ON = (
    "on|true|yes|y|t|vib(e|rating|ration)?|high|low|auto|打?开启?|启动|是|有|动[碾压]"
    "|([高低][频幅]){0,2}[强弱高低大小有开起]?[振震](动|碾|压|动碾压)?|([高低][频幅]){1,2}"
)
_OFF = "off|false|no|n|f|static|关闭?|停止|否|静(碾|压|碾压)"
ROLES = {
    "time": needed(WHEN),
    "x": needed(X),
    "y": needed(Y),
    **PLACE,
    "side": SIDE,
    "valid": role(
        mark("Position is valid"),
        "flag",
        "valid(pos|position|fix)|(pos|position|fix|gps)valid|(定位|位置)是?否?有效",
        words={"yes|y|true|valid|是|有效": 1.0, "no|n|false|invalid|否|无效": 0.0},
        stored=False,
    ),
    "z": Z,
    "vibration": role(
        mark("Vibration"),
        "flag",
        "(last)?(vibration|vibe|vib|vibrating|vibratory)(on|state|status)?|振动(状态|开关)?",
        words={
            f"已?({_ON})中?": 1.0,
            f"([无不未停非关]|没有?|not? )({_ON})|已?({_OFF})": 0.0,
        },
    ),
    "machine": role(
        mark("Machine"),
        "text",
        "(machine|roller|vehicle)(id|name|no)?|(碾压机|压路机|车辆|设备|机械)(编号|号|名称)?",
        "车牌号?码?|车号",
    ),
    "lift": LIFT,
    "force": FORCE,
    "speed": SPEED,
    "pass_number": role(mark("Pass number"), "number", "pass(number|no)?|遍次"),
    "pass_count": role(mark("Pass count"), "number", "passcount|passes|(碾压)?遍数"),
    "accuracy": role(mark("Accuracy"), "m", "(gps|gnss)?(accuracy|acctol)|(定位)?精度"),
    "cmv": role(
        mark("Compaction meter value"),
        "number",
        "(last)?(cmv|ccv|icmv|hmv|vcv|cv|evib[12]?)值?|compaction(meter)?value|压实[计测]?值",
        if_numeric=True,
    ),
    "frequency": role(
        mark("Frequency"),
        "Hz",
        "(last|vib(e|ration)?)?freq(uency)?|(振动|激振)?频率",
        if_numeric=True,
    ),
    "amplitude": role(
        mark("Amplitude"), "mm", "(last|vib(e|ration)?)?amp(litude)?|(名义)?振幅", if_numeric=True
    ),
}


def is_cell_export(layout: Layout) -> bool:
    """As Trimble's software, and CAT's, writes them."""
    return any(column.fits("cell[ne]|lastgpsmode|lastradioltncy") for column in layout.columns)


def _find_roles(layout: Layout) -> None:
    by_name(layout)
    for column in layout.columns if is_cell_export(layout) else ():
        column.unit = "usft" if column.unit == "ft" else column.unit


def _likely(layout: Layout, read_as: ReadAs) -> bool:
    """A survey of points has times and coordinates too, but names its points."""
    readings = read_as("readings")
    named = readings and any(column.fits(*POINT.names) for column in readings.having("point"))
    return is_cell_export(layout) or not named


KIND = Kind(
    "roller",
    mark("Roller log"),
    ROLES,
    clock="time",
    machine_log=True,
    identity=("lift", "machine", "time", "x", "y", "pass_number"),
    by_lift=True,
    axes=("x", "y"),
    style="map",
    find_roles=_find_roles,
    likely=_likely,
    precedence=20,
)
