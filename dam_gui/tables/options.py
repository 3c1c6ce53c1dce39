"""What the user may say about a file, and the questions that are asked where it is unclear."""

from dataclasses import dataclass, field

from dam_gui.support.errors import InputError
from dam_gui.support.language import mark

DATES = {
    "day-first": mark("Day, month, year"),
    "month-first": mark("Month, day, year"),
    "year-first": mark("Year, month, day"),
    "year.month": mark("Year and month (2007.1 after 2007.9 is October)"),
    "decimal-year": mark("Decimal years (2007.5 is mid-year)"),
}
DECIMALS = {"point": mark("Point: 1,234.5"), "comma": mark("Comma: 1.234,5")}
SEPARATORS = {
    "tab": mark("Tab"),
    "semicolon": mark("Semicolon"),
    "bar": mark("Vertical bar"),
    "comma": mark("Comma"),
    "wide-comma": mark("Full-width comma"),
    "gaps": mark("Two or more spaces"),
    "spaces": mark("Spaces"),
    "spaces-but-time": mark("Spaces, except before a time"),
}
ENCODINGS = {
    "gb18030": mark("Chinese (GBK)"),
    "cp1252": mark("Western (Windows-1252)"),
    "utf-8": mark("UTF-8"),
    "utf-16-le": mark("UTF-16"),
}
SENSES = {
    "down": mark("As in the file"),
    "up": mark("Up is positive: reverse the sign"),
    "elevation": mark("Elevations: settlement from the first"),
}
REPEATS = {"last": mark("Keep the last"), "mean": mark("Take the mean")}
ORIENTATIONS = {"rows": mark("Dates run down"), "columns": mark("Dates run across")}
TEXTS = {
    "skip": mark("Leave such cells out"),
    "number": mark("Take the number, without the remark beside it"),
}
AXES = {"x-east": mark("X is east, Y is north"), "x-north": mark("X is north, Y is east")}
AMOUNTS = {"totals": mark("Running totals"), "increments": mark("Each since the one before")}
SHARES = {
    "passing": mark("Passing, as they stand"),
    "retained": mark("Retained, as a running total"),
    "separate": mark("Retained on each sieve alone"),
}
ODD_DATES = {"skip": mark("Leave those rows out"), "keep": mark("The dates are right")}
JOINS = {"keep": mark("The step is real: store the values as they are")}
ALIKE = {"same": mark("They are the same"), "new": mark("It is a new one")}
CHANGES = {"keep": mark("Keep what is stored"), "replace": mark("Take the file's values")}
ALL_COLUMNS = ALL_SHEETS = "*"


@dataclass(frozen=True)
class Options:
    """Whatever is left empty is guessed.

    `roles`, `units` and `names` are keyed by a column's header, number (from 1) or letter. Rows
    count from 1. The texts are keys of the tables above; `start` is an ISO date.
    """

    sheets: tuple[str, ...] = ()
    lift: str | None = None
    point: str = ""
    roles: dict[str, str] = field(default_factory=dict)
    units: dict[str, str] = field(default_factory=dict)
    names: dict[str, str] = field(default_factory=dict)
    dates: str = ""
    start: str = ""
    decimal: str = ""
    separator: str = ""
    encoding: str = ""
    missing: tuple[float, ...] = ()
    sense: str = ""
    first_row: int = 0
    name_row: int = 0
    orientation: str = ""
    text: str = ""
    repeats: str = ""
    axes: str = ""
    amounts: str = ""
    shares: str = ""
    hours: float = 0.0
    """Added to the file's times, to give the site's."""
    odd_dates: str = ""
    settled: dict[str, str] = field(default_factory=dict)
    """The answer to `odd_dates` for each day that was asked about before."""
    join: str = ""
    alike: str = ""
    changes: str = ""
    no_register: bool = False
    afresh: bool = False
    """Whether to disregard how such a file was read before."""


class QuestionError(InputError):
    """The file cannot be read until the field `option` of `Options` is set.

    `choices` maps each answer to its label; for roles and units, a whole answer is COLUMN=VALUE.
    `others` are the choices of other options that settle it too. `cell` is the (row, column) at
    issue, from 0.
    """

    def __init__(
        self,
        cause: str,
        option: str = "",
        choices: dict[str, str] | None = None,
        cell: tuple[int, int] | None = None,
        others: dict[str, dict[str, str]] | None = None,
    ) -> None:
        super().__init__(cause)
        self.option = option
        self.choices = choices or {}
        self.cell = cell
        self.answers = {option: self.choices} | (others or {})
