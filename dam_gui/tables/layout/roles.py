"""What a column can be, and finding that out from its header.

Names are patterns over a header in lower case, without its unit, spaces or punctuation. Earlier
patterns win over later ones where several columns could have the role.
"""

import re
from dataclasses import dataclass, field, replace
from math import inf
from statistics import median
from typing import Any

from dam_gui.support.language import mark, tr
from dam_gui.tables.layout.columns import Layout, SheetColumn
from dam_gui.tables.options import QuestionError
from dam_gui.tables.parsing import units
from dam_gui.tables.parsing.cells import DESIGN, is_missing, key_of, plain, text_of
from dam_gui.tables.parsing.stations import STATIONED, lengths_of


@dataclass(frozen=True)
class Role:
    """`measure` is time, text, flag, number, or the unit that values are converted to."""

    label: str
    measure: str
    names: tuple[str, ...]
    required: bool = False
    always: bool = False
    """The stored table has this column even where no file gave it."""
    possible: tuple[float, float] = (-inf, inf)
    words: dict[str, float] = field(default_factory=dict)
    """Patterns of the words that stand for a number."""
    sheet_unit: bool = False
    """A unit stated for the whole sheet is this column's."""
    if_numeric: bool = False
    """A column of words is not taken for it, however it is headed."""
    unless: str = "(?!)"
    """The pattern of headers that name a change in the quantity, or something else."""
    tolerance: float = inf
    """Where several columns fit equally and differ by more than this, the user must choose."""
    stored: bool = True
    """Otherwise it only serves to work out another column, or goes to another kind."""


def role(label: str, measure: str, *names: str, **more: Any) -> Role:
    return Role(label, measure, names, **more)


def needed(role: Role, required: bool = True) -> Role:
    return replace(role, required=required, always=True)


DATE_PARTS = {
    "year": role(mark("Year"), "number", "year|yr|yyyy|年份?"),
    "month": role(mark("Month"), "number", "month|mon|mo|月份?"),
    "day": role(mark("Day"), "number", "day|dd|日"),
    "hour": role(mark("Hour"), "number", "hour|hr|hh|小?时"),
    "minute": role(mark("Minute"), "number", "minute|分钟?"),
    "second": role(mark("Second"), "number", "second|sec|秒"),
    "time_of_day": role(mark("Time of day"), "number", "timeofday|时刻"),
}
IGNORE = "ignore"
EXTRA = "input"
"""The role of a pit table's own numeric columns, which keep their names."""
COUNTERS = (
    "no|nr|num|number|id|index|idx|row|record|recno|seq|unnamed\\d+|序号|[测期]次|期数|次数|编号"
    "|remarks?|notes?|comments?|observer|operator|flags?|备注|说明|观测人?|记录人?|天气"
)
_NUMBERED = re.compile(r"(?![\d.]+[cm]?m$|\d+\.\d+$).*\d.*")
_REQUIRED = re.compile(r"(设计|规范|要求|控制|目标|允许)(?!.*(编号|桩号|分区))")


def best(columns: list[SheetColumn], patterns: tuple[str, ...]) -> list[SheetColumn]:
    """The columns that fit the earliest pattern that any fits, those with values first."""
    ranks = [((c.blank, r), c) for c in columns if (r := c.rank(patterns)) is not None]
    best = min((rank for rank, _ in ranks), default=None)
    return [column for rank, column in ranks if rank == best]


def by_name(layout: Layout, roles: dict[str, Role] | None = None) -> None:
    """Gives each of these roles, or of the kind's, to the free column whose header fits it best."""
    for depth in (1, 2, 3):
        for name, role in (roles or layout.kind.roles).items():
            if role.measure == "time" or layout.having(name):
                continue
            fitting = best([c for c in layout.free if not c.fits(role.unless)], role.names[:depth])
            if role.measure not in ("text", "flag") and (depth > 1 or role.if_numeric):
                fitting = [
                    column
                    for column in fitting
                    if (column.numeric or column.blank or _holds_stations(layout, column, name))
                    and (depth == 1 or units.conversion(column.unit, role.measure))
                ]
            if fitting:
                fitting[0].role = name
            if len(fitting) > 1 and _disagree(layout, fitting, role.tolerance):
                cause = tr("{file}: several columns could be “{role}”. Which is it?")
                cause = cause.format(file=layout.sheet.title, role=tr(role.label))
                choices = {f"{column.reference}={name}": column.shown for column in fitting[:6]}
                layout.doubts.append(QuestionError(cause, "roles", choices))
            elif len(fitting) > 1 and not fitting[0].blank:
                text = tr(
                    "Several columns could be “{role}”; {column} was taken.",
                    role=tr(role.label),
                    column=fitting[0].shown,
                )
                layout.assumed.append(text)


def _disagree(layout: Layout, columns: list[SheetColumn], tolerance: float) -> bool:
    if tolerance and len({re.sub(r"\d", "", column.title) for column in columns}) == 1:
        return False  # numbered sensors of one station
    usual = [median(numbers) for column in columns if (numbers := layout.numbers(column))]
    return bool(usual) and max(usual) - min(usual) > tolerance


def leave_design(layout: Layout, columns: list[SheetColumn]) -> None:
    """Leaves out those whose heading, in any row or bracket, says they are what is required."""
    for column in columns:
        words = re.split(r"[\s_()\[\]/]+", plain(column.title))
        if any(DESIGN.fullmatch(key_of(word)) or _REQUIRED.match(word) for word in words):
            column.leave("design")


def stated(layout: Layout, label: str, words: re.Pattern[str] | None = None) -> str:
    """The numbered name, or these `words`, that a line above the table gives after the label."""
    rows = [row for row in range(min(layout.first_row, 100)) if row not in layout.header_rows]
    for cells in layout.sheet.cells[rows, :40]:
        line = "\t".join(dict.fromkeys(filter(None, map(plain, cells))))
        for found in re.finditer(r"([^\t:=,;]+)(?=(?:[:=]\s*|\t)([^\s:=,;]+)(?![^\s,;]))", line):
            said = (key_of(" ".join(found[1].split()[-count:])) for count in (1, 2))
            named = _NUMBERED.fullmatch(found[2]) or (words and words.fullmatch(found[2]))
            if named and any(re.fullmatch(label, key) for key in said):
                return found[2]
    return ""


def _holds_stations(layout: Layout, column: SheetColumn, name: str) -> bool:
    said = [cell for cell in layout.sample[:50, column.index] if not is_missing(cell)]
    read = sum(name in lengths_of(text_of(cell), name) for cell in said)
    return name in STATIONED and read > len(said) / 2


def unclaimed(layout: Layout) -> list[SheetColumn]:
    """The columns of numbers that have no role yet, and do not merely count the rows."""
    return [column for column in layout.free if column.numeric and not column.fits(COUNTERS)]


def by_position(layout: Layout, *roles: str) -> None:
    """For a table with no header and one column of numbers a role, unless the user gave any."""
    given = any(column.chosen and column.role != IGNORE for column in layout.columns)
    if not (layout.headed or given) and len(numeric := unclaimed(layout)) == len(roles):
        for column, name in zip(numeric, roles, strict=True):
            column.role = name
            text = tr("Column {column} has no heading, and was taken as “{role}”.")
            label = tr(layout.kind.roles[name].label)
            layout.assumed.append(text.format(column=column.shown, role=label))
