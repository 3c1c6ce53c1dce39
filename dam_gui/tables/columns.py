"""A column of a sheet, and what it has been taken for."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field

from dam_gui.support.errors import InputError
from dam_gui.support.language import tr
from dam_gui.tables import units
from dam_gui.tables.cells import Type, text_of
from dam_gui.tables.headers import Header, key_of
from dam_gui.tables.shape import Shape
from dam_gui.tables.sheet import letter


@dataclass(eq=False)
class Column:
    """`reference` is how options name it. `chosen` marks a role that the user gave.

    `name` is the point, sample or input that its numbers go to, and `unit` is the file's.
    """

    index: int
    header: Header
    reference: str
    numeric: bool
    dated: bool
    timed: bool
    blank: bool
    role: str = ""
    chosen: bool = False
    name: str = ""
    unit: str = ""
    keys: list[str] = field(default_factory=list)

    @property
    def title(self) -> str:
        return self.header.title

    @property
    def shown(self) -> str:
        return self.title or letter(self.index)

    def rank(self, patterns: tuple[str, ...]) -> int | None:
        """The first of the patterns that the header fits."""
        fits = (any(re.fullmatch(pattern, key) for key in self.keys) for pattern in patterns)
        return next((rank for rank, fit in enumerate(fits) if fit), None)

    def fits(self, *patterns: str) -> bool:
        return self.rank(patterns) is not None


def describe(shape: Shape, headers: list[Header], is_name: bool) -> list[Column]:
    """`is_name` is for tables whose headers name points."""
    titles = [header.title for header in headers]
    seen: set[str] = set()
    columns = []
    for index, (header, title) in enumerate(zip(headers, titles, strict=True)):
        dated = shape.share(index, Type.DATE) > 0.5
        column = Column(
            index,
            header,
            title if title and title not in seen else f"#{index + 1}",
            numeric=shape.share(index, Type.NUMBER) >= 0.2,
            dated=dated,
            timed=shape.share(index, Type.TIME) > 0.5,
            blank=not (shape.types[:, index] > Type.MISSING).any(),
        )
        seen.add(title)
        parts = [part for part in (header.name, *header.labels) if part] or header.asides[:1]
        keys = [key for key in map(key_of, parts) if key]
        column.keys = list(dict.fromkeys([*keys[-1:], "".join(keys)])) if keys else []
        found = [
            units.split(part, is_name)[1] or (units.known(part) if above else "")
            for above, part in reversed(list(enumerate(parts)))
        ]
        column.unit = header.unit or next(filter(None, found), "")
        columns.append(column)
    return columns


def find(columns: list[Column], reference: str) -> Column | None:
    """The column with this header, or else this number or letter."""
    wanted = text_of(reference).casefold()
    tests: tuple[Callable[[Column], bool], ...] = (
        lambda c: c.reference == reference,
        lambda c: c.title.casefold() == wanted,
        lambda c: wanted in (part.casefold() for part in (c.header.name, *c.header.labels) if part),
        lambda c: bool(c.title) and units.split(c.title)[0].casefold() == wanted,
        lambda c: wanted.lstrip("#") in (str(c.index + 1), letter(c.index).casefold()),
    )
    return next((column for test in tests for column in columns if test(column)), None)


def require(columns: list[Column], reference: str, file: str) -> Column:
    column = find(columns, reference)
    if column is None:
        raise InputError(
            tr(
                "{file} has no column {column}. Its columns are: {columns}.",
                file=file,
                column=reference,
                columns=listed(columns),
            )
        )
    return column


def listed(columns: list[Column]) -> str:
    names = [f"{c.index + 1} {c.title}".strip() for c in columns if c.title or not c.blank]
    return ", ".join(names[:30]) + (", …" if len(names) > 30 else "")
