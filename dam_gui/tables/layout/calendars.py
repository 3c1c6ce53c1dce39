"""Yearbook tables, with months or days across, unfolded into a list of dates and values."""

import re
from dataclasses import dataclass, field, replace

import numpy as np

from dam_gui.support.errors import InputError
from dam_gui.support.language import listed, tr
from dam_gui.tables.formats.sheet import Cells, Sheet, whole
from dam_gui.tables.kinds.base import Kind
from dam_gui.tables.layout.roles import COUNTERS
from dam_gui.tables.options import Options, QuestionError
from dam_gui.tables.parsing.cells import SUMMARY, is_missing, key_of, line_of, number_of, plain
from dam_gui.tables.parsing.date_formats import month_number

_YEAR = re.compile(r"(?<![\d.+])((?:19|20)\d\d)(?![\d.])")
_QUANTITIES = {
    "level": "水位|level|stage|elevation",
    "rain": "雨|降水|rain|precip",
    "temperature": "气温|温度|temp",
    "humidity": "湿度|humid",
    "fill": "填筑|fill",
}


@dataclass
class Calendar:
    sheet: Sheet
    first_row: int
    remarks: list[str] = field(default_factory=list)
    assumed: list[str] = field(default_factory=list)
    doubts: list[QuestionError] = field(default_factory=list)


def unfolded(sheet: Sheet, kind: Kind, options: Options) -> Calendar | None:
    if not kind.dated or options.orientation or sheet.head.done < 1 or sheet.cells.shape[1] < 4:
        return None
    top = next((n for n, row in enumerate(sheet.cells[:15]) if _across(row)[1]), None)
    if top is None:
        return None
    part, across = _across(sheet.cells[top])
    margin = _margin(sheet.cells[top:, : min(across)], "day" if part == "month" else "month")
    if not {"year", "day", "month"} & {*margin.values()} or {part, *margin.values()} == {
        "day",
        "year",
    }:
        return None
    if list(across.values()) != sorted(across.values()):
        text = tr("{file}: the months run across the turn of the year. Put January first.")
        raise InputError(text.format(file=sheet.title))
    return _unfold(sheet, kind, options, top, margin)


def _unfold(
    sheet: Sheet, kind: Kind, options: Options, top: int, margin: dict[int, str]
) -> Calendar:
    part, across = _across(sheet.cells[top])
    titles = [line_of(row) for row in sheet.cells[: top + 1, : min(across)]]
    titles[:top] = map(line_of, sheet.cells[:top])
    years = _YEAR.findall(" ".join([*titles, sheet.name, sheet.file]))
    known: dict[str, int | str] = {"year": int(options.start[:4] or (years or [0])[0])}
    rows, origins, passed = [], [], []
    for number, row in enumerate(sheet.cells[top + 1 :], top + 1):
        said = {k: v for c, name in margin.items() for k, v in _parts(name, plain(row[c])).items()}
        if _across(row) == (part, across) and not said.keys() - {"point"}:
            continue
        summary = any(SUMMARY.fullmatch(plain(cell)) for cell in row[: min(across)])
        if summary or not said.keys() - {"point"}:
            if text := line_of(row):
                passed.append((number, text))
                # The title of the next year's table.
                if not summary and (year := _YEAR.search(text)) and not number_of(row[-1], "point"):
                    known["year"] = int(year[1])
            continue
        known |= said
        for column, count in across.items():
            when = {"day": 1} | known | {part: count}
            if not is_missing(row[column]):
                date = f"{when['year'] or 2000}-{when['month']:02}-{when['day']:02}"
                rows.append([date, row[column], when.get("point", "")])
                origins.append((number, column))
    found = Calendar(sheet, top + 2)
    heading = _quantity(found, kind, " ".join([*titles, sheet.name, sheet.file]), rows)
    above = [[title, "", ""] for title in (*titles[:top], " ; ".join(t for _, t in passed[-9:]))]
    above[-1][0] = f"{titles[top]} ; {above[-1][0]}"
    cells = np.array([*above, ["date", heading, "point"], *rows], object)
    cells = cells if "point" in margin.values() else cells[:, :2]
    origins[:0] = [(min(row, top), 0) for row in range(top + 2)]
    found.sheet = replace(sheet, head=whole(cells), copied=None, origins=tuple(origins))
    found.remarks.append(tr("The calendar was read as a list of {count:,} dates.", count=len(rows)))
    beside = [plain(cell) for cell in sheet.cells[top, max(across) + 1 :] if plain(cell)]
    if unused := [*beside, *(tr("rows {rows}", rows=number + 1) for number, _ in passed[:30])]:
        found.remarks.append(tr("No part of the calendar: {parts}.", parts=listed(unused)))
    if not known["year"]:
        cause = tr("{file} is a calendar that names no year. Give its first day.", file=sheet.title)
        found.doubts.append(QuestionError(cause, "start"))
    return found


def _quantity(calendar: Calendar, kind: Kind, said: str, rows: list[list[object]]) -> str:
    """The heading of the values. Where nothing names them, only levels can be told by sight."""
    named = [
        n for n, words in _QUANTITIES.items() if n in kind.roles and re.search(words, said.lower())
    ]
    if kind.value_role or named:
        return kind.value_role or next((name for name in named if name != "level"), "level")
    values = [found[0] for row in rows if (found := number_of(str(row[1]), "point"))]
    if "level" in kind.roles and values and min(values) > max(values) / 2:
        calendar.assumed.append(tr("Nothing names the values, so they were taken as levels."))
        return "level"
    return "value"


def _across(row: Cells) -> tuple[str, dict[int, int]]:
    """Whether a header counts months or days, and the count of each column."""
    months, counts = {}, {}
    for column, text in enumerate(plain(cell).lower().rstrip(".") for cell in row[:40]):
        if month := _month(text, bare=False):
            months[column] = month
        elif found := re.fullmatch(r"(?:d|day)? ?(\d\d?)[日号]?", text):
            counts[column] = int(found[1])
    if len(set(months.values())) == len(months) >= 3:
        return "month", months
    if list(counts.values()) == list(range(1, len(counts) + 1)) and len(counts) in (12, 30, 31):
        return "month" if len(counts) == 12 else "day", counts
    return "", {}


def _month(text: str, bare: bool) -> int:
    found = re.fullmatch(r"(0?[1-9]|1[0-2]) ?" + ("(月份?)?" if bare else "月份?"), text)
    return int(found[1]) if found else month_number(text) if 1 < len(text) < 12 else 0


def _margin(cells: Cells, down: str) -> dict[int, str]:
    """What each column before the values holds: the year, `down`, or a point's name."""
    found: dict[int, str] = {}
    for index, (head, *below) in enumerate(cells[:80].T):
        said = [text for text in map(plain, below) if text and not SUMMARY.fullmatch(text)]
        if not said or re.fullmatch(COUNTERS, key_of(plain(head))):
            continue
        for name in (down, "year"):
            enough = len(said) >= (20 if name == "day" else 1) and name not in found.values()
            if enough and sum(bool(_parts(name, text)) for text in said) > len(said) / 2:
                found.setdefault(index, name)
        if index not in found and any(number_of(text, "point") is None for text in said[:1]):
            found[index] = "point"
    return found


def _parts(name: str, text: str) -> dict[str, int | str]:
    if name == "point":
        return {name: text} if text else {}
    if name == "month":
        dated = re.fullmatch(r"(\d{4})[-/年](\d\d?)(月|-01)?", text)
        month = _month(dated[2] if dated else text.lower(), bare=True)
        year: dict[str, int | str] = {"year": int(dated[1])} if dated else {}
        return {**year, name: month} if month else {}
    pattern = r"((?:19|20)\d\d)年?" if name == "year" else r"(0?[1-9]|[12]\d|3[01])[日号]?"
    found = re.fullmatch(pattern, text)
    return {name: int(found[1])} if found else {}
