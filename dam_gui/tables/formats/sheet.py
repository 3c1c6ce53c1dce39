"""A sheet of cells as its file has them, and the limits on its size."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from dam_gui.support.arrays import Ints, Mask
from dam_gui.support.errors import InputError
from dam_gui.support.language import tr
from dam_gui.tables.parsing.cells import letter

type Cells = NDArray[Any]

MAX_BYTES = 1_000_000_000
MAX_ROWS = 12_000_000
MAX_COLUMNS = 16_384
MAX_CELLS = 120_000_000
MAX_GRID_CELLS = 12_000_000
"""For sheets that are held whole: those of workbooks, and tables that run across."""
BLOCK_CELLS = 50_000


@dataclass(frozen=True)
class Block:
    """Rows from `start` on. `lengths` counts the fields that each had; `done` is 0 to 1."""

    start: int
    cells: Cells
    lengths: Ints
    done: float


@dataclass(frozen=True)
class Sheet:
    """`head` is all of a workbook's sheet, and the top of a text file, whose `rest` streams."""

    file: str
    name: str
    head: Block
    rest: Callable[[], Iterator[Block]] = lambda: iter(())
    typed: bool = False
    formats_unseen: bool = False
    transposed: bool = False
    unfinished: bool = False
    strays: tuple[str, ...] = ()
    separator: str = ""
    encoding: str = ""
    hidden: tuple[str, ...] = ()
    """The numbers of hidden rows, and the letters of hidden columns."""
    copied: Mask | None = None
    """The cells that only share a number with the first of their merged range."""
    origins: tuple[tuple[int, int], ...] = ()
    """For a calendar unfolded into a list: the cell that each row came from."""

    @property
    def cells(self) -> Cells:
        return self.head.cells

    @property
    def title(self) -> str:
        if not self.name:
            return self.file
        return tr("{file}, sheet {sheet}", file=self.file, sheet=self.name)

    def blocks(self, first_row: int) -> Iterator[Block]:
        head, height = self.head, len(self.cells)
        step = max(2000, BLOCK_CELLS // max(1, self.cells.shape[1]))
        for start in range(first_row, height, step):
            rows = slice(start, start + step)
            done = head.done * min(1, rows.stop / height)
            yield Block(start, head.cells[rows], head.lengths[rows], done)
        yield from self.rest()

    def turned(self) -> Sheet:
        parts = [self.cells]
        for block in self.rest():
            parts.append(block.cells)
            check_grid(self.title, block.start + len(block.cells), block.cells.shape[1])
        cells = np.concatenate(parts).T
        check_size(self.title, *cells.shape)
        copied = None if self.copied is None else self.copied.T
        rest = partial(iter, ())
        return replace(self, head=whole(cells), rest=rest, transposed=True, copied=copied)

    def as_saved(self, row: int, column: int) -> tuple[int, int]:
        return (column, row) if self.transposed else (row, column)

    def place(self, row: int, column: int, label: str = "") -> str:
        """Where a cell is, as the user sees the file."""
        row, column = self.origins[row] if self.origins else self.as_saved(row, column)
        name = f"{letter(column)} ({label})" if label else letter(column)
        return tr("{file}, row {row}, column {column}", file=self.title, row=row + 1, column=name)


def whole(cells: Cells) -> Block:
    return Block(0, cells, np.full(len(cells), cells.shape[1]), 1.0)


def check_size(title: str, rows: int, columns: int) -> None:
    if rows > MAX_ROWS or columns > MAX_COLUMNS or rows * columns > MAX_CELLS:
        raise InputError(
            tr(
                "{file} is too large: the limits are {rows:,} rows, {columns:,} columns and "
                "{cells:,} cells. Split it into several files.",
                file=title,
                rows=MAX_ROWS,
                columns=MAX_COLUMNS,
                cells=MAX_CELLS,
            )
        )


def check_grid(title: str, rows: int, columns: int) -> None:
    if rows * columns > MAX_GRID_CELLS:
        raise InputError(
            tr(
                "{file} spans {rows:,} rows by {columns:,} columns, and the limit is {cells:,} "
                "cells. Clear what lies outside the table, or save the table as CSV.",
                file=title,
                rows=rows,
                columns=columns,
                cells=MAX_GRID_CELLS,
            )
        )
