"""Sheets of xlsx, xls and ods workbooks."""

import io
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from datetime import timedelta

import numpy as np
from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from dam_gui.support.arrays import Mask
from dam_gui.support.errors import InputError
from dam_gui.support.language import tr
from dam_gui.tables.formats.cell_marks import mark_cells
from dam_gui.tables.formats.sheet import Cells, Sheet, check_grid, whole
from dam_gui.tables.formats.used_range import bounded
from dam_gui.tables.parsing.cells import Cell, Type, type_of

ZIP, OLE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_AS_THEY_ARE = (float, str)
MAX_WORKBOOK_BYTES = 100_000_000


class Workbook:
    def __init__(self, file: str, data: bytes) -> None:
        self._file = file
        if len(data) > MAX_WORKBOOK_BYTES:
            raise InputError(
                tr(
                    "{file} is larger than {limit} MB, the limit for a workbook. Save the table "
                    "as CSV.",
                    file=file,
                    limit=MAX_WORKBOOK_BYTES // 10**6,
                )
            )
        with self._explained():
            data, self._strays = bounded(file, data)
            self._book = CalamineWorkbook.from_filelike(io.BytesIO(data))
            archive = zipfile.ZipFile(io.BytesIO(data)) if data.startswith(ZIP) else None
        parts = archive.namelist() if archive else []
        self._xlsx = archive if "xl/workbook.xml" in parts else None
        self._has_merges = "content.xml" not in parts
        sheets = [s for s in self._book.sheets_metadata if s.typ == SheetTypeEnum.WorkSheet]
        self.names = [sheet.name for sheet in sheets]
        self.hidden = {sheet.name for sheet in sheets if sheet.visible != SheetVisibleEnum.Visible}

    def sheet(self, name: str) -> Sheet:
        with self._explained():
            found = self._book.get_sheet_by_name(name, load_merged_cells=self._has_merges)
            if found.start is None or found.end is None:
                return Sheet(self._file, name, whole(np.empty((0, 1), object)), typed=True)
            height, width = found.end[0] + 1, found.end[1] + 1
            check_grid(self._file, height, width)
            cells = np.full((height, width), "", object)
            # Rows come from the top of the sheet, but columns from the first that is used.
            for index, row in enumerate(found.iter_rows()):
                if row.count("") < len(row):
                    cells[index, width - len(row) :] = [
                        cell if type(cell) in _AS_THEY_ARE else _plain(cell) for cell in row
                    ]
            hidden = mark_cells(self._xlsx, name, cells) if self._xlsx else ()
            merges = found.merged_cell_ranges if self._has_merges else None
            copied = _spread(cells, merges) if merges else None
        sheet = Sheet(self._file, name, whole(cells), typed=True, strays=self._strays)
        return replace(sheet, hidden=hidden, copied=copied, formats_unseen=not self._xlsx)

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except InputError, KeyboardInterrupt, SystemExit:
            raise
        # A damaged workbook can make the Rust reader panic, which is no `Exception`.
        except BaseException as error:
            raise InputError(
                tr(
                    "{file} cannot be read as a workbook: it is damaged, protected by a password, "
                    "or of another kind ({cause}).",
                    file=self._file,
                    cause=str(error)[:100],
                )
            ) from error


def _plain(cell: object) -> Cell:
    if isinstance(cell, bool):
        return str(cell).upper()
    if isinstance(cell, timedelta):
        return cell / timedelta(days=1)
    return float(cell) if isinstance(cell, int) else str(cell)


def _spread(cells: Cells, merges: list[tuple[tuple[int, int], tuple[int, int]]]) -> Mask:
    """Gives each cell of a merged range its value, and marks the copies of numbers."""
    copied = np.zeros(cells.shape, bool)
    for (top, left), (bottom, right) in merges:
        if top < cells.shape[0] and left < cells.shape[1]:
            value = cells[top, left]
            # A number beside a date is one reading, and must not become the next point's too.
            alone = isinstance(value, float) and Type.DATE in map(type_of, cells[top, :left][:5])
            cells[top : bottom + 1, left : (left if alone else right) + 1] = value
            copied[top : bottom + 1, left : right + 1] = type_of(value) == Type.NUMBER
            copied[top, left] = False
    return copied
