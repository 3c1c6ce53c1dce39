"""Units: finding them in headers, and converting them."""

import re
import unicodedata

_METRES = {
    "µm": 1e-6,
    "0.01mm": 1e-5,
    "0.1mm": 1e-4,
    "mm": 1e-3,
    "cm": 1e-2,
    "m": 1.0,
    "km": 1e3,
    "in": 0.0254,
    "ft": 0.3048,
    "usft": 1200 / 3937,
}
PACKED = ("dd.mmss", "ddmm.mm")
"""Angles with their minutes written as decimals, which no factor converts."""
_SCALES = (
    _METRES,
    {"km/h": 1.0, "m/s": 3.6, "m/min": 0.06, "mph": 1.609344, "knots": 1.852},
    {"g/cm³": 1.0, "kg/m³": 1e-3, "kN/m³": 1 / 9.80665, "lb/ft³": 0.016018463374},
    {"kN": 1.0, "tf": 9.80665, "lbf": 0.0044482216, "kips": 4.4482216},
    {"%": 1.0, "fraction": 100.0},
    {"Hz": 1.0, "vpm": 1 / 60},
    {"°": 1.0, **dict.fromkeys(PACKED, 1.0)},
)
_CELSIUS = {"°C": (1.0, 0.0), "°F": (5 / 9, -160 / 9), "K": (1.0, -273.15)}
OWN = (
    *("Hz", "digits", "mbar", "hPa", "kPa", "MPa", "psi", "mH₂O", "°", "″", "µε", "mV", "V", "Ω"),
    *("L/s", "L/min", "m³/s", "mm/d"),
)
"""Units of instruments whose readings are kept as they are."""
_ALIASES = {
    "mm": "毫米 millimetres millimeters millimetre millimeter",
    "mm/d": "mm/day mm/天",
    "0.1mm": "10-1mm ×10-1mm x10-1mm 1/10mm",
    "0.01mm": "丝 10-2mm ×10-2mm x10-2mm 1/100mm",
    "cm": "厘米 公分 centimetres centimeters centimetre centimeter",
    "m": "米 metres meters metre meter masl ma.s.l. ma.s.l mamsl maod mod mahd mslm ms.l.m. "
    "mbgs mbgl mbtoc mbmp magl mnap müm",
    "µm": "um micron microns",
    "in": "inch inches 英寸",
    "ft": "feet foot 英尺 ftbgs ftmsl famsl fasl",
    "usft": "ftus surveyft ussurveyfeet ussurveyfoot ussurveyft usfeet surveyfeet",
    "km/h": "kmh kph km/hr km_h kmph 公里/小时",
    "m/s": "mps m_s",
    "g/cm³": "g/cc gcm3 g_cm3 t/m3 t_m3 mg/m3 g·cm-3 g.cm-3",
    "kg/m³": "kgm3 kg_m3 kg·m-3",
    "kN/m³": "knm3 kn_m3",
    "lb/ft³": "pcf",
    "kN": "千牛",
    "V": "volt volts",
    "tf": "吨 吨力 tonne tonnes",
    "vpm": "rpm r/min 次/分 次/min 转/分",
    "dd.mmss": "ddd.mmss d.mmss d.ms dd.mmssss 度.分秒",
    "ddmm.mm": "ddmm.mmmm dddmm.mmmm ddmm.mmm dddmm.mm",
    "%": "pct percent %rh",
    "°C": "c degc oc celsius 摄氏度",
    "°F": "f degf fahrenheit 华氏度",
    "K": "kelvin",
    "°": "deg degrees 度",
    "digits": "digit",
    "µε": "ue microstrain",
    "Ω": "ohm ohms",
}


def _folded(text: str) -> str:
    text = unicodedata.normalize("NFKC", text).casefold()
    return text.replace(" ", "").replace("^", "").replace("−", "-").replace("º", "°")


_UNITS = {_folded(unit): unit for table in (*_SCALES, _CELSIUS, OWN) for unit in table} | {
    _folded(alias): unit for unit, aliases in _ALIASES.items() for alias in aliases.split()
}
_BRACKETS = re.compile(r"\s*[(（\[【]([^()（）\[\]]{1,60})[)）\]】]")
_BREAK = re.compile(r"[\s_/,，]+|(?<=[一-鿿])(?![一-鿿])|-in-")
_INSIDE = re.compile(r"(?:In|-in-)(Hz|Digit|mbar|kPa|mm)(?![a-z])")
_TOKEN = re.compile(r"[\d.]+ ?[^\W\d_]*|[毫厘]?米|英[尺寸]|[A-Za-zµμ°%][A-Za-z\d/°·-]*")
_COMPOUND = re.compile(r"[a-zµ][A-Za-z]{0,2}[23²³]?/[a-z]{1,5}[23²³]?|M[NJ]/m[23²³]")
_FAHRENHEIT = re.compile(r"(?i:temp)[a-z]*[_ ]?F(?![A-Za-z\d])|(?i:deg(rees)?[_ ]?f)\b")
# Letters that, after a point's name, are more likely part of it: S1_M, P2 (C), gate_in.
_MISTAKABLE = {"M", "C", "c", "F", "f", "K", "k", "V", "v", "in", "IN", "In", "TF", "OC", "UM"}
_SCALED = re.compile(r"(?<![\d.])(0\.0*1|10\^?-[1-4]|1/10+) ?([^\s\d(),\[\]][^\s(),\[\]]*)")
_UNIT_LIKE = re.compile(
    r"[×x]?[\d.^/-]* ?([a-zµμ°%‰\"'][a-zµμ°%/·.'\"-]*[23]?( [a-z]+)?"
    r"|[千毫厘分微公英市万百方立每/吨斤度米秒时克帕牛转尺寸里丝升成]+)"
)
_QUALIFIER = re.compile(
    r"[a-dehnrs-z]|[ρωγ]d?|avg|ave(rage)?|mean|m(ax|in)(imum)?|total|sum|cum(ulative)?|daily|hourly"
    r"|field|lab|measured|actual|calc(ulated)?|corr(ected)?|raw|dry|wet|loose|compacted|air|out(side)?"
    r"|local|grid|site|utm|gps|gnss|rtk|wgs|ngvd|navd|msl|ahd|lat|lon|dd|decimal|metric|si|rh|rel(ative)?"
    r"|(north|south|east|west)(ing)?|[ud]/?s|(up|down)(stream)?|left|right|top|base|crest|toe|mid|old|new"
    r"|positive|negative"
    r"|auto|manual|passing|retained|finer|vib(rating)?|static|oven|sand|nuclear|bulb|by|in|situ|mass|weight"
)
"""What a bracket says that is no unit."""


def known(text: str) -> str:
    """The unit's usual spelling, or nothing if it is none."""
    return _UNITS.get(_folded(text).strip("()[]"), "")


def split(label: str, is_name: bool = False) -> tuple[str, str]:
    """A header without its unit, and the unit. `is_name` is for headers that name a point."""
    for found in _BRACKETS.finditer(label):
        if (unit := known(found[1])) and not (is_name and found[1] in ("C", "F", "K", "V")):
            return (label[: found.start()] + label[found.end() :]).strip(), unit
    for found in _BREAK.finditer(label):
        tail = label[found.end() :]
        if found.start() and (unit := known(tail)) and not (is_name and tail in _MISTAKABLE):
            return label[: found.start()], unit
    for found in _BRACKETS.finditer(label):
        rest = (label[: found.start()] + label[found.end() :]).strip()
        # A unit that is not known must still not pass for the usual one.
        unit = found[1] if _COMPOUND.fullmatch(found[1]) else within(found[1])
        if unit:
            return rest, unit
        if unit := split(rest, is_name)[1]:
            return (label if is_name else split(rest)[0]), unit
    if inside := _INSIDE.search(label):
        return label, known(inside[1])
    if _FAHRENHEIT.search(label):
        return label, "°F"
    words = re.split(r"[\s_]+", _BRACKETS.sub("", label))[1:]
    return label, within(" ".join(w for w in words if not is_name or (w[1:] and not w.isupper())))


def within(phrase: str) -> str:
    """The unit of a phrase such as "ft NGVD29". After a number, as in "at 10 m", it is none."""
    words = _TOKEN.findall(unicodedata.normalize("NFKC", phrase))
    return next(filter(None, (known(word) for word in words if word not in _MISTAKABLE)), "")


def scaled(text: str) -> str:
    """A tenth or a hundredth of a unit, such as 0.1°C, anywhere in the text."""
    text = re.sub(r"(?i)tenths of (an? )?(degrees? (?=\w))?", "0.1", text)
    found = _SCALED.search(unicodedata.normalize("NFKC", text).replace("−", "-"))
    if not found or not (unit := known(found[2])):
        return ""
    places = int(found[1][-1]) if "-" in found[1] else found[1].count("0")
    return f"{10**-places:.{places}f}{unit}"


def set_apart(label: str) -> list[str]:
    """What a heading has in brackets, or after a stroke, as 激振力/t has."""
    tail = re.search(r"(?<=[一-鿿]) ?/ ?([^一-鿿]+)$", _BRACKETS.sub("", label))
    return [found[1].strip() for found in (*_BRACKETS.finditer(label), tail) if found]


def is_strange(text: str) -> bool:
    """Whether this could be a unit, but is none that is known."""
    text = unicodedata.normalize("NFKC", text).casefold()
    is_said = known(text.lstrip("0123456789. ")) or all(map(_QUALIFIER.fullmatch, text.split()))
    return bool(_UNIT_LIKE.fullmatch(text)) and (text == "t" or not is_said)


def conversion(unit: str, target: str) -> tuple[float, float] | None:
    """The factor and the addend that take `unit` to `target`; None if nothing does."""
    if not unit or unit == target or target == "number":
        return 1.0, 0.0
    if (part := re.fullmatch(r"(0\.0*1)(.+)", unit)) and (whole := conversion(part[2], target)):
        return float(part[1]) * whole[0], whole[1]
    if target == "°C":
        return _CELSIUS.get("°C" if unit == "°" else unit)
    for scale in _SCALES:
        if unit in scale and target in scale:
            return scale[unit] / scale[target], 0.0
    return None


def alternatives(target: str) -> list[str]:
    """The units that convert to `target`."""
    return next((list(table) for table in (*_SCALES, _CELSIUS) if target in table), [])
