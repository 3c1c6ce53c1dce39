"""The ways in which dates and times are written, as patterns over text with every digit as 0."""

import re
from functools import lru_cache

_MONTHS = (
    "jan|january|januar|janv|janvier|ene|enero|gen|gennaio|一月",
    "feb|february|februar|févr?|février|fev|febrero|febbraio|二月",
    "mar|march|mär|märz|mrz|mars|marzo|三月",
    "apr|april|avr|avril|abr|abril|aprile|四月",
    "may|mai|mayo|mag|maggio|五月",
    "jun|june|juni|juin|junio|giu|giugno|六月",
    "jul|july|juli|juil|juillet|julio|lug|luglio|七月",
    "aug|august|août|ago|agosto|八月",
    "sep|sept|september|septembre|septiembre|set|settembre|九月",
    "oct|october|okt|oktober|octobre|octubre|ott|ottobre|out|十月",
    "nov|november|novembre|noviembre|十一月",
    "dec|december|dez|dezember|déc|décembre|dic|diciembre|dicembre|十二月",
)
_PIECES = {
    "Y4": "(?P<year>0000)",
    "YY": "(?P<year>0000|00)",
    "MM": "(?P<month>00?)",
    "DD": "(?P<day>00?)",
    "NAME": f"(?P<name>{'|'.join(_MONTHS)})",
}
_DATES = (
    r"Y4 ?[-/.年 _] ?MM ?[-/.月 _] ?DD ?[日号.]?",
    r"YY年MM月DD[日号]?",
    r"(?P<first>00?) ?(?P<mark>[-/.]) ?(?P<other>00?) ?[-/.] ?YY",
    r"(?P<first>00)(?P<mark>\.)(?P<other>00?)\.(?P<year>0)",
    r"Y4[-/. ]?NAME[-/. ]?DD",
    r"DD(st|nd|rd|th)?[-/. ]*NAME[-/., ]*YY",
    r"NAME[-/. ]*DD(st|nd|rd|th)?[-/, ]+YY",
    r"(d_?)?Y4(?P<month>00)(?P<day>00)(\.0)?",
    r"Y4 ?[-/年] ?MM ?月?份?",
    r"Y4[-/ 年]NAME",
    r"NAME[-/., ]*YY",
    r"MM[-/]Y4",
    r"Y4年",
)
_TIME = (
    r"(?P<half>上午|下午)? ?(?P<hour>00?)([:时点]((?P<minute>00?)分?(:?(?P<second>00?)"
    r"([.,:](?P<fraction>0{1,9}))?秒?)?)?|(?= ?[ap]m)) ?(?P<meridian>[ap]\.?m\.?)?"
)
_PACKED_TIME = r"[t _]?(?P<hour>00)((?P<minute>00)(?P<second>00)?)?(\.0)?"
_ZONE = r" ?(z|utc|gmt)?((?P<sign>[-+])(?P<zone_hour>00):?(?P<zone_minute>00)?)?"
_WEEKDAY = r"((mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? )?"


@lru_cache(maxsize=1)
def _patterns() -> list[re.Pattern[str]]:
    dates = [re.sub("|".join(_PIECES), lambda piece: _PIECES[piece[0]], d) for d in _DATES]
    whole = [rf"{_WEEKDAY}{date}(([ t_,-]+|(?<=日)){_TIME}{_ZONE})?" for date in dates]
    packed = rf"(?P<year>0000)(?P<month>00)(?P<day>00){_PACKED_TIME}z?"
    return [re.compile(rf"[\s']*{pattern}\s*") for pattern in (*whole, packed, _TIME)]


@lru_cache(maxsize=4096)
def date_fields(shape: str) -> dict[str, slice]:
    """Where the shape has its year, month, hour and so on; nothing if it is no date or time."""
    shape = re.sub(r"\s", " ", shape.lower())
    found = next(filter(None, (pattern.fullmatch(shape) for pattern in _patterns())), None)
    if found is None:
        return {}
    return {name: slice(*found.span(name)) for name, text in found.groupdict().items() if text}


def month_number(name: str) -> int:
    """0 for what is no month's name."""
    return next((n for n, names in enumerate(_MONTHS, 1) if re.fullmatch(names, name.lower())), 0)
