"""What a title or a note says of the numbers: their unit, their sign, and which axis is north."""

import re
from collections.abc import Iterable, Iterator

from dam_gui.tables.parsing import units

_UNIT = re.compile(
    r"单位[均都为是: ]*(?P<chinese>[^\s,;()]{1,8})|以(?P<counted>\S{1,4}?)(?:计|为单位)"
    r"|\bunits?\b[ :=]*(?:are |is )?(?:in )?(?P<named>[^\s,;()]+)|\bin (?P<prose>[^\s,;()]+)"
    r"|[(\[](?P<bracket>[^()\[\]]{1,40})[)\]](?![ :=]*[-+]?\d)|[:=] ?(?P<pair>[^\s\d,;():]+) *$",
    re.IGNORECASE,
)
_SUBJECTS = {
    "value": "沉降|沉陷|位移|变形|settle|displace|deform|movement",
    "level": "水位|高程|标高|level|elevation|stage",
    "rain": "雨|降水|rain|precip",
    "thickness": "厚|thick",
    "speed": "速度|车速|speed",
    "x": "坐标|coordinate|easting|northing",
    "other": "桩号|轴距|深|坝高|填[土筑]高|量程|精度|chainage|offset|depth|height|range|accuracy",
}
_UP, _DOWN = "向上|上升|上抬|抬升|隆起|回弹", "向下|下沉|沉降|下降"
_RISE, _FALL = r"\b(up(wards?)?|heave|uplift)\b", r"\b(down(wards?)?|settlements?|subsidence)\b"
_MEANS = r"([ :=(]+(is|are|values?|means?|indicates?|denotes?|for|movement))*[ :=(]+"


def stated_units(texts: Iterable[str]) -> Iterator[tuple[set[str], str]]:
    """Each unit, with the keys of `_SUBJECTS` that it is said of; none for the whole sheet."""
    for clause in (part for text in texts for part in re.split("[;,]", text[:500])):
        start, clause = 0, re.sub(r"(?i)\b(us ?(survey )?|survey )f(ee|oo)?t", "usft", clause)
        for found in _UNIT.finditer(clause):
            said = found[found.lastgroup or 0].rstrip(".")
            unit = (
                units.scaled(said)
                or units.within(said)
                or (units.known(said) if said == "in" else "")
            )
            if unit and not (found.lastgroup == "prose" and unit == "°"):
                before, start = clause[start : found.start()].lower(), found.end()
                yield {name for name, words in _SUBJECTS.items() if re.search(words, before)}, unit


def stated_sense(texts: Iterable[str]) -> str:
    """Up or down: the direction that is said to be positive."""
    text = " ; ".join(text[:500] for text in texts).lower()

    def is_said(chinese: str, english: str, sign: str, word: str) -> bool:
        return bool(
            re.search(
                rf"({chinese})[量值]?为\W?[{sign}]|[{sign}][值号数]?\W?号?(表示|为|代表)({chinese})(?!游)"
                rf"|{english}{_MEANS}{word}|{word}{_MEANS}{english}",
                text,
            )
        )

    up = is_said(_UP, _RISE, "正+", "positive") or is_said(_DOWN, _FALL, "负-", "negative")
    down = is_said(_DOWN, _FALL, "正+", "positive") or is_said(_UP, _RISE, "负-", "negative")
    return "" if up == down else "up" if up else "down"


def stated_axes(texts: Iterable[str]) -> str:
    text = " ; ".join(text[:500] for text in texts).lower()
    link = r"(?<![a-z]){}(轴|坐标)?[ :=-]*(为|是|指向|is|is the)? ?({})"
    if re.search(link.format("x", "正?北|north") + "|" + link.format("y", "正?东|east"), text):
        return "x-north"
    return "x-east" if re.search(link.format("x", "正?东|east"), text) else ""


def is_upstream_positive(texts: Iterable[str]) -> bool:
    """Of offsets from the axis. The same words are said of horizontal movement."""
    signs = (
        r"上游[侧方向]*[为是取]?\W?[正+]|下游[侧方向]*[为是取]?\W?(负|-(?!\d))|正[值号数]?(表示|为|代表)向?上游"
        rf"|upstream{_MEANS}positive|positive{_MEANS}upstream|downstream{_MEANS}negative"
    )
    clauses = (part for text in texts for part in re.split("[;；]", text[:500].lower()))
    return any(
        re.search(signs, clause) and re.search("轴距|距坝?轴|偏距|桩号|坝轴线|offset", clause)
        for clause in clauses
    )


def names_side(text: str) -> bool:
    return bool(re.search(r"(?i)[上下]|(?<![a-z])[ud]/?s(?![a-z])|stream", text))
