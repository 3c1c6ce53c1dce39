"""The columns of a sheet and what they have been taken for, before its rows are read."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING

from dam_gui.support.errors import InputError
from dam_gui.support.language import tr
from dam_gui.tables.options import Options, QuestionError
from dam_gui.tables.parsing import units
from dam_gui.tables.parsing.cells import Cell, letter, line_of, number_of, text_of

if TYPE_CHECKING:
    from dam_gui.tables.formats.sheet import Cells, Sheet
    from dam_gui.tables.kinds.base import Kind


@dataclass(eq=False)
class SheetColumn:
    """A column: what its header says, what its cells are like, and what it has been taken for."""

    index: int
    numeric: bool
    dated: bool
    timed: bool
    blank: bool
    labels: list[str] = field(default_factory=list)
    """The header's words, from the top row down."""
    stated_name: str = ""
    """From a header row that is labelled as the names."""
    asides: list[str] = field(default_factory=list)
    """The words of rows labelled as something else, from the lowest up."""
    facts: dict[str, str] = field(default_factory=dict)
    keys: list[str] = field(default_factory=list)
    reference: str = ""
    """How options name it."""
    role: str = ""
    chosen: bool = False
    """The user gave the role."""
    name: str = ""
    """The point, sample or input that its numbers go to."""
    unit: str = ""
    """The unit in the file."""
    decimal: str = ""
    why: str = ""
    """It is not used: a key of `omissions.UNUSED`."""
    form: str = ""
    """What a heading says its readings are: a key of `forms.FORMS`; or "mass" or "share"."""
    spelling: Callable[[Cell], tuple[float, str] | None] | None = None
    """Gives the number and unit of a cell that is written in this column's own way."""

    def leave(self, why: str) -> None:
        self.role, self.why = "ignore", why

    @property
    def parts(self) -> list[str]:
        return [part for part in (self.stated_name, *self.labels) if part] or self.asides[:1]

    @property
    def title(self) -> str:
        return " ".join(dict.fromkeys(self.parts))

    @property
    def shown(self) -> str:
        return self.title or letter(self.index)

    def rank(self, patterns: tuple[str, ...]) -> int | None:
        """The first of the patterns that the header fits."""
        fits = (any(re.fullmatch(pattern, key) for key in self.keys) for pattern in patterns)
        return next((rank for rank, fit in enumerate(fits) if fit), None)

    def fits(self, *patterns: str) -> bool:
        return self.rank(patterns) is not None


@dataclass
class Layout:
    """`sheet` is turned where its dates run across. `sample` is rows from all over its head."""

    kind: Kind
    options: Options
    sheet: Sheet
    first_row: int
    sample: Cells
    columns: list[SheetColumn]
    header_rows: list[int] = field(default_factory=list)
    notes: dict[str, str] = field(default_factory=dict)
    """What a preamble says of the whole sheet."""
    owner: str = ""
    stated: dict[str, str] = field(default_factory=dict)
    """By role: what the sheet says once for all its rows."""
    remarks: list[str] = field(default_factory=list)
    assumed: list[str] = field(default_factory=list)
    doubts: list[QuestionError] = field(default_factory=list)
    """What must be settled before the rows are read."""

    @property
    def free(self) -> list[SheetColumn]:
        return self.having("")

    @property
    def headed(self) -> bool:
        return any(column.title for column in self.columns)

    @cached_property
    def header_length(self) -> int:
        return int(max(self.sheet.head.lengths[self.header_rows], default=len(self.columns)))

    def having(self, *roles: str) -> list[SheetColumn]:
        return [column for column in self.columns if column.role in roles]

    def texts(self, column: SheetColumn) -> list[str]:
        return [text_of(cell) for cell in self.sample[:, column.index]]

    def numbers(self, column: SheetColumn) -> list[float]:
        """Those of the sample."""
        found = (number_of(cell, "point") for cell in self.sample[:, column.index])
        return [number[0] for number in found if number]

    @cached_property
    def preamble(self) -> list[str]:
        """The lines above the header."""
        rows = [row for row in range(min(self.first_row, 100)) if row not in self.header_rows]
        lines = [line_of(cells) for cells in self.sheet.cells[rows, :40]]
        if self.sheet.transposed:
            # Its titles and notes have become columns, with nothing else in them.
            lone = [c.index for c in self.columns if not (c.numeric or c.dated)]
            across = self.sheet.cells[:40, lone].T
            lines += [line_of(cells) for cells in across if len(set(cells) - {""}) <= 3]
        return lines

    def doubt(self, cause: str, column: SheetColumn, *roles: str) -> None:
        """Asks which of these roles the column has."""
        choices = {f"{column.reference}={role}": self.kind.choices[role] for role in roles}
        text = tr("{place}: {cause}", place=self.place(self.first_row, column), cause=cause)
        self.doubts.append(QuestionError(text, "roles", choices, (self.first_row, column.index)))

    def measure(self, column: SheetColumn) -> str:
        """time, text, flag, number, or the unit in which the column is stored."""
        role = self.kind.roles.get(column.role)
        if column.role == "value" and units.conversion(column.unit, "mm") is None:
            return column.unit
        if column.form in ("mass", "share"):
            return "number" if column.form == "mass" else "%"
        return role.measure if role else "time" if column.role == "time_of_day" else "number"

    def place(self, row: int, column: SheetColumn) -> str:
        return self.sheet.place(row, column.index, column.title)

    @property
    def signature(self) -> list[str]:
        """What another file of the same layout has too."""
        return [
            column.reference.casefold() + ("" if column.title else f" {column.numeric:d}")
            for column in self.columns
            if column.title or not (column.blank or self.header_rows)
        ]

    def question(
        self, cause: str, row: int, column: SheetColumn, option: str, choices: dict[str, str]
    ) -> QuestionError:
        """About one cell, whose `row` counts from the first of the data."""
        row += self.first_row
        text = tr("{place}: {cause}", place=self.place(row, column), cause=cause)
        return QuestionError(text, option, choices, (row, column.index))

    def find(self, reference: str) -> SheetColumn | None:
        """The column with this header, or else this number or letter."""
        wanted = text_of(reference).casefold()
        tests: tuple[Callable[[SheetColumn], bool], ...] = (
            lambda c: c.reference == reference,
            lambda c: c.title.casefold() == wanted,
            lambda c: wanted in (part.casefold() for part in (c.stated_name, *c.labels) if part),
            lambda c: bool(c.title) and units.split(c.title)[0].casefold() == wanted,
            lambda c: wanted.lstrip("#") in (str(c.index + 1), letter(c.index).casefold()),
        )
        return next((column for test in tests for column in self.columns if test(column)), None)

    def require(self, reference: str) -> SheetColumn:
        column = self.find(reference)
        if column is None:
            raise InputError(
                tr(
                    "{file} has no column {column}. Its columns are: {columns}.",
                    file=self.sheet.title,
                    column=reference,
                    columns=self.listed(),
                )
            )
        return column

    def listed(self) -> str:
        names = [f"{c.index + 1} {c.title}".strip() for c in self.columns if c.title or not c.blank]
        return ", ".join(names[:30]) + (", …" if len(names) > 30 else "")
