"""Reading a column's dates and times, in every order of day and month.

Cells are grouped by shape (their text with every digit as 0). Each shape is matched once, and
its digits are then read for all its cells at a time.
"""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from dam_gui.support.arrays import Ints, Mask
from dam_gui.tables.parsing.date_formats import date_fields, month_number

NONE = np.iinfo(np.int64).min
SECOND = 1_000_000
DAY = 86_400 * SECOND
ORDERS = ("day-first", "month-first", "year-first")
_WIDTH = 48


class ParsedDates(NamedTuple):
    """Each cell in microseconds since 1970 under each of `ORDERS`, or `NONE`.

    `loose` marks the cells whose order is open, and `zone` is an offset from UTC or `NONE`.
    """

    stamps: Ints
    loose: Mask
    dotted: Mask
    time_only: Mask
    zone: Ints


def parse_dates(cells: np.ndarray) -> ParsedDates:
    size = len(cells)
    loose, dotted, time_only = np.zeros((3, size), bool)
    result = ParsedDates(np.full((3, size), NONE), loose, dotted, time_only, np.full(size, NONE))
    codes = cells.astype(f"U{_WIDTH}").view(np.uint32).reshape(size, _WIDTH)
    codes = codes[:, : int(codes.any(0).sum())]
    codes = np.where((codes > 0xFF00) & (codes < 0xFF5F), codes - 0xFEE0, codes)
    digits = codes - np.uint32(48)
    shapes = np.where(digits < 10, np.uint32(48), codes)
    for rows in _alike(shapes):
        shape = "".join(map(chr, shapes[rows[0]])).rstrip("\0").lower()
        if spans := date_fields(shape):
            _read(shape, spans, digits[rows], rows, result)
    return result


def compose(year: Ints, month: Ints, day: Ints) -> Ints:
    """Midnight of each date, or `NONE` where the calendar has no such day."""
    months = ((year - 1970) * 12 + month - 1).astype("datetime64[M]")
    first = months.astype("datetime64[D]").view(np.int64)
    length = (months + np.timedelta64(1, "M")).astype("datetime64[D]").view(np.int64) - first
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


def _read(
    shape: str, spans: dict[str, slice], digits: np.ndarray, rows: Ints, result: ParsedDates
) -> None:
    words = defaultdict(str, {name: shape[span] for name, span in spans.items()})

    def field(name: str, default: int = 0) -> Ints:
        value = np.full(len(rows), 0 if name in spans else default)
        for digit in digits[:, spans.get(name, slice(0))].T:
            value = value * 10 + digit
        return value

    hour, minute, second = field("hour"), field("minute"), field("second")
    if half := words["half"] or words["meridian"]:
        hour = np.where(hour <= 12, hour % 12 + (12 if half[0] in "p下" else 0), hour)
    time = ((hour * 60 + minute) * 60 + second) * SECOND
    time += field("fraction") * SECOND // 10 ** len(words["fraction"])
    year = field("year") if len(words["year"]) == 4 else full_year(field("year"))
    if "first" in spans:
        first, other = field("first"), field("other")
        days = np.stack([compose(year, other, first), compose(year, first, other), year * 0 + NONE])
        if len(words["year"]) == 1:
            days[:2] = NONE  # in 24.1.5, only the first can be the year
        if len(words["year"]) <= len(words["first"]) == 2:
            days[2] = compose(full_year(first), other, field("year"))
        result.loose[rows], result.dotted[rows] = True, words["mark"] == "."
    elif "year" in spans:
        days = compose(year, field("month", month_number(words["name"]) or 1), field("day", 1))
    else:
        days, result.time_only[rows] = np.zeros(len(rows), np.int64), True
    real = (days != NONE) & (time <= DAY) & (minute < 60) & (second <= 60)
    result.stamps[:, rows] = np.where(real, days + time, NONE)
    if words["sign"]:
        minutes = field("zone_hour") * 60 + field("zone_minute")
        result.zone[rows] = (-1 if words["sign"] == "-" else 1) * minutes * 60 * SECOND
