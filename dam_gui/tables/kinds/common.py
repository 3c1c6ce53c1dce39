"""The roles that several kinds have."""

from dataclasses import replace

from dam_gui.settlement.records.load_registry import LOADS
from dam_gui.support.language import mark
from dam_gui.tables.layout.roles import role

WHEN = role(
    mark("Date"),
    "time",
    "date|datetime|dateandtime|timestamp|(观测|测量|监测|检测|试验|取样|采集)?日期(时间)?",
    "time|gpstime|时间戳|(观测|测量|监测|采集|记录|定位)?时间|datum|fecha|data|年月日?",
    ".*(date|timestamp|日期).*|.*(time|时间)|time.*",
)
X = role(
    mark("Easting"),
    "m",
    "x|celle|easting|east|东坐标[exy]?|[exy]东坐标|x坐标|坐标x|横坐标[ey]?|y横坐标|[xy](东|east(ing)?)",
    "(gps|drum|local|grid|pos|coord)(x|easting)|xcoord(inate)?|easting[xy]",
    "e|e坐标|坐标e|东",
)
Y = role(
    mark("Northing"),
    "m",
    "y|celln|northing|north|北坐标[nxy]?|[nxy]北坐标|y坐标|坐标y|纵坐标[nx]?|x纵坐标|[xy](北|north(ing)?)",
    "(gps|drum|local|grid|pos|coord)(y|northing)|ycoord(inate)?|northing[xy]",
    "n|n坐标|坐标n|北",
)
CHAINAGE = "chainage|ch|stationing|(坝轴线?|坝横|坝)?桩号|里程"
OFFSET = (
    "(axis)?offset|坝?轴距|距坝?轴线?(距离)?|偏距|坝纵桩号"
    "|坝[上下](距离)?|(距坝?轴线?|轴距)坝?[上下]游?(距离)?|offset([ud]s|(up|down)stream)"
)
_PLACE = {
    "chainage": role(mark("Chainage"), "m", CHAINAGE, "station|sta", if_numeric=True),
    "offset": role(mark("Offset from the axis"), "m", OFFSET, if_numeric=True),
    "latitude": role(
        mark("Latitude"), "°", "(gps|cell)?lat(itude)?(dd)?|纬度|[南北]纬", possible=(-90, 90)
    ),
    "longitude": role(
        mark("Longitude"),
        "°",
        "(gps|cell)?(lon|long|lng|longitude)(dd)?|经度|[东西]经",
        possible=(-180, 360),
    ),
}
PLACE = {name: replace(own, stored=False) for name, own in _PLACE.items()}
SIDE = role(mark("Side"), "text", "(?!)", stored=False)
"""Words such as 坝上 or W, which give a position its sign."""
POSITIONS = (("x", "y"), ("longitude", "latitude"), ("chainage", "offset"))
"""The pairs of roles that place a row. Of several in one table, the first is taken."""
Z = role(mark("Elevation"), "m", "z|elevation|elev|高程|z坐标", "height|alt(itude)?|h")
POINT = role(
    mark("Point name"),
    "text",
    "(point|instrument|sensor|gauge|station|marker|monument|plate)(id|name|no|code)?"
    "|(测点|仪器|监测点)(编号|名称|号|名)?|点号|点名|设计编号",
    "name|id|pid|tag|code|编号|名称",
)
LIFT = role(
    mark("Lift"),
    "text",
    "(lift|layer)(no|id|name|number)?|仓面(编号|号|名称)?|(填筑)?层(号|次|数)?",
    "(填筑)?单元(工程)?(编号|号|名称)?|仓号",
)
NOT_OUTDOOR_AIR = (
    ".*(湿球|露点|室内|体感|绝对|wetbulb|dew|inside|indoor|chill|index|absolute).*|in(temp|hum).*"
)
_NOT_AIR = f"{NOT_OUTDOOR_AIR}|.*(地[面表]|土壤?|soil|ground).*"
TEMPERATURE = role(
    mark("Temperature"),
    "°C",
    *LOADS["temperature"].headers,
    possible=(-80, 70),
    unless=_NOT_AIR,
    tolerance=2,
)
HUMIDITY = role(
    mark("Humidity"),
    "%",
    "humidity|rh|(日?平均)?(相对|空气)?湿度",
    ".*(hum|湿度).*|rh.*",
    possible=(0, 105),
    unless=_NOT_AIR,
    tolerance=10,
)
SPEED = role(mark("Speed"), "km/h", "speed|velocity|(碾压|行驶|行走|行车)?速度|车速", ".*speed")
FORCE = role(mark("Exciting force"), "kN", "force|激振力t?", ".*force")
