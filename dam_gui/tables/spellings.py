"""The spellings of dates and times.

Cells are grouped by shape (their text with every digit as 0). Each shape is matched once, and
its digits are then read for all its cells at a time.
"""

import re
from dataclasses import dataclass, fields
from functools import lru_cache

import numpy as np

from dam_gui.support.arrays import Ints, Mask
from dam_gui.tables.sheet import Cells

NONE = np.iinfo(np.int64).min
SECOND = 1_000_000
DAY = 86_400 * SECOND
ORDERS = ("day-first", "month-first", "year-first")
_WIDTH = 48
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
_FIELDS = ("year", "month", "day", "first", "other", "hour", "minute", "second", "fraction")


@dataclass(frozen=True)
class Form:
    """Where a shape has its digits, and what its words say."""

    spans: dict[str, tuple[int, int]]
    month: int
    half_day: str
    zone_sign: int
    dotted: bool


@dataclass(frozen=True)
class Spelled:
    """Each cell in microseconds since 1970 under each of `ORDERS`, or `NONE`.

    `loose` marks the cells whose order is open, and `zone` is an offset from UTC or `NONE`.
    """

    stamps: Ints
    loose: Mask
    dotted: Mask
    time_only: Mask
    zone: Ints

    @staticmethod
    def joined(parts: list["Spelled"]) -> "Spelled":
        names = [field.name for field in fields(Spelled)]
        return Spelled(*(np.concatenate([getattr(p, name) for p in parts], -1) for name in names))


@lru_cache(maxsize=1)
def _patterns() -> list[re.Pattern[str]]:
    dates = [re.sub("|".join(_PIECES), lambda piece: _PIECES[piece[0]], d) for d in _DATES]
    whole = [rf"{_WEEKDAY}{date}(([ t_,-]+|(?<=日)){_TIME}{_ZONE})?" for date in dates]
    packed = rf"(?P<year>0000)(?P<month>00)(?P<day>00){_PACKED_TIME}z?"
    return [re.compile(rf"[\s']*{pattern}\s*") for pattern in (*whole, packed, _TIME)]


@lru_cache(maxsize=4096)
def form_of(shape: str) -> Form | None:
    shape = re.sub(r"\s", " ", shape.lower())
    found = next(filter(None, (pattern.fullmatch(shape) for pattern in _patterns())), None)
    if found is None:
        return None
    words = found.groupdict()
    spans = {n: found.span(n) for n in (*_FIELDS, "zone_hour", "zone_minute") if words.get(n)}
    half = words.get("half") or words.get("meridian") or ""
    return Form(
        spans,
        month_number(words.get("name") or ""),
        "pm" if half.startswith(("p", "下")) else half and "am",
        {"+": 1, "-": -1}.get(words.get("sign") or "", 0),
        words.get("mark") == ".",
    )


def month_number(name: str) -> int:
    """0 for what is no month's name."""
    return next((n for n, names in enumerate(_MONTHS, 1) if re.fullmatch(names, name.lower())), 0)


def spell(cells: Cells) -> Spelled:
    size = len(cells)
    loose, dotted, time_only = np.zeros((3, size), bool)
    result = Spelled(np.full((3, size), NONE), loose, dotted, time_only, np.full(size, NONE))
    codes = cells.astype(f"U{_WIDTH}").view(np.uint32).reshape(size, _WIDTH)
    codes = codes[:, : int(codes.any(0).sum())]
    codes = np.where((codes > 0xFF00) & (codes < 0xFF5F), codes - 0xFEE0, codes)
    digits = codes - np.uint32(48)
    shapes = np.where(digits < 10, np.uint32(48), codes)
    for rows in _alike(shapes):
        form = form_of("".join(map(chr, shapes[rows[0]])).rstrip("\0"))
        if form is not None:
            _read(form, digits[rows], rows, result)
    return result


def compose(year: Ints, month: Ints, day: Ints) -> Ints:
    """Midnight of each date, or `NONE` where the calendar has no such day."""
    months = ((year - 1970) * 12 + month - 1).astype("datetime64[M]")
    first = months.astype("datetime64[D]").view(np.int64)
    length = (months + 1).astype("datetime64[D]").view(np.int64) - first
    real = (year >= 1900) & (year < 2200) & (month >= 1) & (month <= 12)
    return np.where(real & (day >= 1) & (day <= length), (first + day - 1) * DAY, NONE)


def full_year(year: Ints) -> Ints:
    return np.where(year < 100, year + np.where(year < 60, 2000, 1900), year)


def _alike(shapes: np.ndarray) -> list[Ints]:
    if (shapes == shapes[:1]).all():
        return [np.arange(len(shapes))] if len(shapes) else []
    keys = np.ascontiguousarray(shapes).view(f"U{shapes.shape[1]}").ravel()
    order = np.argsort(keys, kind="stable")
    return np.split(order, np.flatnonzero(keys[order][1:] != keys[order][:-1]) + 1)


def _read(form: Form, digits: np.ndarray, rows: Ints, result: Spelled) -> None:
    def field(name: str, default: int = 0) -> Ints:
        start, end = form.spans.get(name, (0, 0))
        value = np.full(len(rows), 0 if end else default)
        for place in range(start, end):
            value = value * 10 + digits[:, place]
        return value

    def width(name: str) -> int:
        start, end = form.spans.get(name, (0, 0))
        return end - start

    hour, minute, second = field("hour"), field("minute"), field("second")
    if form.half_day:
        hour = np.where(hour <= 12, hour % 12 + (12 if form.half_day == "pm" else 0), hour)
    time = ((hour * 60 + minute) * 60 + second) * SECOND
    time += field("fraction") * SECOND // 10 ** width("fraction")
    year = field("year") if width("year") == 4 else full_year(field("year"))
    if "first" in form.spans:
        first, other = field("first"), field("other")
        days = np.stack([compose(year, other, first), compose(year, first, other), year * 0 + NONE])
        if width("year") == width("first") == 2:
            days[2] = compose(full_year(first), other, field("year"))
        result.loose[rows], result.dotted[rows] = True, form.dotted
    elif "year" in form.spans:
        days = compose(year, field("month", form.month or 1), field("day", 1))
    else:
        days, result.time_only[rows] = np.zeros(len(rows), np.int64), True
    real = (days != NONE) & (time <= DAY) & (minute < 60) & (second <= 60)
    result.stamps[:, rows] = np.where(real, days + time, NONE)
    if form.zone_sign:
        minutes = field("zone_hour") * 60 + field("zone_minute")
        result.zone[rows] = form.zone_sign * minutes * 60 * SECOND
