"""The kinds of table that a site brings, their columns, and the names those go by.

Names are patterns over a header in lower case, without its unit, spaces or punctuation. Earlier
patterns win over later ones where several columns could have the role.
"""

from dataclasses import dataclass

from dam_gui.support.language import mark


@dataclass(frozen=True)
class Role:
    """`measure` is time, text, flag, number, or the unit that values are converted to."""

    label: str
    measure: str
    names: tuple[str, ...]
    required: bool = False
    always: bool = False


@dataclass(frozen=True)
class Kind:
    """A `dated` kind is stored as one series a column, along its `clock`."""

    label: str
    roles: dict[str, Role]
    clock: str = ""
    dated: bool = False


def _role(label: str, measure: str, *names: str) -> Role:
    return Role(label, measure, names)


def _needed(role: Role, required: bool = True) -> Role:
    return Role(role.label, role.measure, role.names, required, always=True)


_WHEN = _role(
    mark("Date"),
    "time",
    "date|datetime|dateandtime|timestamp|(观测|测量|监测|检测|试验|取样|采集)?日期(时间)?",
    "time|gpstime|(观测|测量|监测|采集|记录|定位)?时间|datum|fecha|data|年月日?",
    ".*(date|timestamp|日期).*|.*(time|时间)|time.*",
)
_X = _role(
    mark("Easting"),
    "m",
    "x|celle|easting|east|e|东坐标|x坐标|坐标x",
    "(gps|drum|local|grid|pos|coord)(x|easting)|xcoord(inate)?",
)
_Y = _role(
    mark("Northing"),
    "m",
    "y|celln|northing|north|n|北坐标|y坐标|坐标y",
    "(gps|drum|local|grid|pos|coord)(y|northing)|ycoord(inate)?",
)
_PLACE = {
    "latitude": _role(mark("Latitude"), "number", "(gps|cell)?lat(itude)?(dd)?|纬度"),
    "longitude": _role(
        mark("Longitude"), "number", "(gps|cell)?(lon|long|lng|longitude)(dd)?|经度"
    ),
}
_LIFT = _role(
    mark("Lift"),
    "text",
    "(lift|layer)(no|id|name|number)?|仓面(编号|号|名称)?|(填筑)?层(号|次|数)?",
)
_TEMPERATURE = _role(
    mark("Temperature"),
    "°C",
    "temperature|temp|(日?平均|日均)?(气温|温度)",
    "(air|ambient|mean|avg)temp.*|tair|airtc?(avg)?|tmean|tavg|t|环境温度|.*气温",
    "(?!.*(water|soil|panel|dew|ptemp|水温)).*(temp|温度).*|t[a-z0-9]",
)
_HUMIDITY = _role(mark("Humidity"), "%", "humidity|rh|(相对|空气)?湿度", ".*(hum|湿度).*|rh.*")
_SPEED = _role(mark("Speed"), "km/h", "speed|velocity|(碾压|行驶|行走|行车)?速度|车速", ".*speed")
_FORCE = _role(mark("Exciting force"), "kN", "force|激振力", ".*force")

KINDS = {
    "readings": Kind(
        mark("Readings"),
        {
            "point": _role(
                mark("Point name"),
                "text",
                "(point|instrument|sensor|gauge|station|marker|monument|plate)(id|name|no|code)?"
                "|(测点|仪器|监测点)(编号|名称|号|名)?|点号|点名|设计编号",
                "name|id|pid|tag|code|编号|名称",
            ),
            "date": _needed(_WHEN),
            "value": _role(
                mark("Reading"),
                "mm",
                "value|(cumulative|total)(settlement|displacement)|cumulative"
                "|(累[计积]|总)(沉降|位移|变形|变化)[量值]?|累[计积][量值]?",
                "settlement|reading|measured|measurement|(vertical)?(displacement|deformation)"
                "|(垂直|竖向|水平)?(沉降|沉陷|位移|变形)[量值]?|测值|观测值|读数|数值|监测值",
                "elevation|reducedlevel|rl|height|(本次|观测|实测|测点)?高程",
            ),
            "unit": _role(mark("Unit"), "text", "units?|uom|单位"),
        },
        "date",
        dated=True,
    ),
    "environment": Kind(
        mark("Loads"),
        {
            "date": _needed(_WHEN),
            "level": _needed(
                _role(
                    mark("Reservoir level"),
                    "m",
                    "level|reservoir(water)?(level|elevation)?|(水?库|上游|坝前)水位",
                    "waterlevel|(upstream|headwater|pool|lake)(water)?(level|elevation)?|上游|水位",
                    "(?!.*(down|tail|下游|尾水))(.*(level|水位).*|h|wl|rwl|stage|elevation|高程)",
                ),
                required=False,
            ),
            "temperature": _TEMPERATURE,
            "rain": _role(
                mark("Rain"),
                "mm",
                "rain(fall)?|日?(降雨|降水|雨)量?",
                ".*(rain|precip|prcp|雨|降水).*",
            ),
        },
        "date",
        dated=True,
    ),
    "pits": Kind(
        mark("Test pits"),
        {
            "pit": _role(
                mark("Pit"),
                "text",
                "(test)?pit(no|id|name|number)?|试坑(编号|号)?|坑号",
                "(test|sample)(no|id|number)?|(试样|试验|取样|样品|测点)?编号",
                "id|no|序号",
            ),
            "lift": _LIFT,
            "zone": _role(
                mark("Zone"), "text", "(fill)?zone|(坝料|填筑)?分区|料区", "material|坝料"
            ),
            "date": _WHEN,
            "x": _X,
            "y": _Y,
            **_PLACE,
            "dry_density": _needed(
                _role(
                    mark("Dry density"),
                    "g/cm³",
                    "drydensity|(实测|现场)?干密度(ρd)?|ρd|rhod",
                    "(field|insitu|measured)drydensity|drydens|dd|density|干容重",
                )
            ),
            "moisture": _role(
                mark("Moisture"), "%", "moisture(content)?|watercontent|含水[率量][wω]?", "w|mc|ω"
            ),
            "p5": _role(mark("P5"), "%", "p5(含量|content)?|含砾量|砾石含量"),
            "cu": _role(mark("Cu"), "number", "cu|不均匀系数(cu)?|.*uniformity.*"),
            "cc": _role(mark("Cc"), "number", "cc|曲率系数(cc)?|.*curvature.*"),
            "thickness": _role(
                mark("Thickness"), "m", "(lift|layer)?thickness|(铺料|铺层|压实|铺土)?厚度|层厚"
            ),
            "passes": _role(
                mark("Passes"), "number", "(total|roller|noof|numberof)?passes|总?(碾压)?总?遍数"
            ),
            "static_passes": _role(mark("Static passes"), "number", "staticpasses|静[碾压]遍数"),
            "speed": _SPEED,
            "force": _FORCE,
            "temperature": _role(mark("Temperature"), "°C", *_TEMPERATURE.names[:2]),
            "humidity": _HUMIDITY,
            "retest_of": _role(
                mark("Retest of"), "text", "retest(of)?|复[测检](试坑|对象)?|原试坑"
            ),
        },
    ),
    "sieves": Kind(
        mark("Sieve curves"),
        {
            "sample": _needed(
                _role(
                    mark("Sample"),
                    "text",
                    "(sample|test|pit|specimen)(no|id|name)?|(试样|试坑|样品|试验)(编号|号)?",
                    "lift|id|name|编号",
                ),
                required=False,
            ),
            "size_mm": _needed(
                _role(
                    mark("Sieve size"), "mm", "size", ".*(size|sieve|diameter|粒径|孔径|筛孔).*|d"
                )
            ),
            "passing_pct": _needed(
                _role(mark("Passing"), "%", "passing", ".*(passing|finer|通过|小于|过筛).*")
            ),
        },
    ),
    "roller": Kind(
        mark("Roller log"),
        {
            "time": _needed(_WHEN),
            "x": _needed(_X),
            "y": _needed(_Y),
            **_PLACE,
            "z": _role(
                mark("Elevation"), "m", "z|elevation|elev|高程|z坐标", "height|alt(itude)?|h"
            ),
            "vibration": _role(
                mark("Vibration"),
                "flag",
                "(last)?(vibration|vibe|vib|vibrating|vibratory)(on|state|status)?|振动(状态|开关)?",
            ),
            "machine": _role(
                mark("Machine"),
                "text",
                "(machine|roller|vehicle)(id|name|no)?|(碾压机|压路机|车辆|设备|机械)(编号|号|名称)?",
            ),
            "lift": _LIFT,
            "force": _FORCE,
            "speed": _SPEED,
            "pass_number": _role(mark("Pass number"), "number", "pass(number|no)?|遍次"),
            "pass_count": _role(mark("Pass count"), "number", "passcount|passes|(碾压)?遍数"),
            "accuracy": _role(mark("Accuracy"), "m", "(gps|gnss)?(accuracy|acctol)|(定位)?精度"),
        },
        "time",
    ),
    "weather": Kind(
        mark("Weather"),
        {
            "time": _needed(_WHEN),
            "temperature": _needed(_TEMPERATURE, required=False),
            "humidity": _needed(_HUMIDITY, required=False),
        },
        "time",
        dated=True,
    ),
    "boundary": Kind(
        mark("Lift boundary"),
        {"lift": _needed(_LIFT, required=False), "x": _needed(_X), "y": _needed(_Y), **_PLACE},
    ),
}

DATE_PARTS = {
    "year": _role(mark("Year"), "number", "year|yr|yyyy|年份?"),
    "month": _role(mark("Month"), "number", "month|mon|mo|月份?"),
    "day": _role(mark("Day"), "number", "day|dd|日"),
    "hour": _role(mark("Hour"), "number", "hour|hr|hh|小?时"),
    "minute": _role(mark("Minute"), "number", "minute|分钟?"),
    "second": _role(mark("Second"), "number", "second|sec|秒"),
    "time_of_day": _role(mark("Time of day"), "number", "timeofday|时刻"),
}
IGNORE = "ignore"
EXTRA = "input"
"""The role of a pit table's own numeric columns, which keep their names."""


def choices(kind: str) -> dict[str, str]:
    """Every role that a column of this kind may be given, with its untranslated label."""
    roles = KINDS[kind].roles | (DATE_PARTS if KINDS[kind].clock or kind == "pits" else {})
    extra = {EXTRA: mark("Other input")} if kind == "pits" else {}
    return {IGNORE: mark("Ignore")} | extra | {name: role.label for name, role in roles.items()}
