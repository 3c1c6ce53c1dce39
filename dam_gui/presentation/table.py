"""A table as the screen, the PDF, spreadsheets and standard output all take it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import date, datetime, time
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from dam_gui.support.severity import Severity

type Heads = Sequence[str | tuple[str, int]]
"""Each a title, or a title and its number of decimals."""


@dataclass(frozen=True)
class Status:
    """A cell that says how good or bad something is."""

    text: str
    severity: Severity

    def __str__(self) -> str:
        return self.text


@dataclass(frozen=True)
class Column:
    """Cells are text, numbers, dates or a `Status`; None and NaN are empty."""

    title: str
    values: Sequence[Any] | NDArray[Any]
    decimals: int | None = None
    """Shown on screen and in the PDF; exports keep every digit."""

    def cell(self, row: int) -> Any:
        """The value as a plain Python object, None where it is empty."""
        value = self.values[row]
        if isinstance(value, np.datetime64):
            value = value.astype("datetime64[ms]")
        if isinstance(value, np.generic):
            value = value.item()
        if value is None or value != value:
            return None
        return value.date() if isinstance(value, datetime) and value.time() == time() else value

    def text(self, row: int) -> str:
        value = self.cell(row)
        if isinstance(value, Status):
            return f"{value.severity.sign} {value.text}"
        if isinstance(value, float):
            return f"{value:.10g}" if self.decimals is None else f"{value:z.{self.decimals}f}"
        if isinstance(value, datetime):
            return value.isoformat(" ", "seconds" if value.second else "minutes")
        if isinstance(value, date):
            return value.isoformat()
        return "" if value is None else str(value)

    @cached_property
    def numeric(self) -> bool:
        filled = (cell for cell in map(self.cell, range(len(self.values))) if cell is not None)
        return self.decimals is not None or isinstance(next(filled, None), int | float)


@dataclass(frozen=True)
class Table:
    columns: Sequence[Column]

    @classmethod
    def of(cls, *columns: Column) -> Self:
        return cls(columns)

    @classmethod
    def of_rows(cls, heads: Heads, rows: Iterable[Sequence[object]]) -> Self:
        listed = list(rows)
        pairs = [(head, None) if isinstance(head, str) else head for head in heads]
        return cls(
            [
                Column(title, [row[i] for row in listed], decimals)
                for i, (title, decimals) in enumerate(pairs)
            ]
        )

    def take(self, rows: Iterable[int]) -> Table:
        chosen = list(rows)
        return Table([replace(c, values=[c.values[k] for k in chosen]) for c in self.columns])

    def without_blanks(self) -> Table:
        """Without the columns that have nothing in them."""
        return Table([c for c in self.columns if any(map(c.text, range(len(self))))])

    def __len__(self) -> int:
        return len(self.columns[0].values) if self.columns else 0
