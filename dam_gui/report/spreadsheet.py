"""Tables as CSV and xlsx files."""

import csv
import io
from collections.abc import Iterable, Mapping
from datetime import date, datetime
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, TextIO

import xlsxwriter
from xlsxwriter.exceptions import FileCreateError

from dam_gui.presentation.table import Status, Table
from dam_gui.support.errors import InputError
from dam_gui.support.files import replacing
from dam_gui.support.language import tr

_MOST_XLSX_ROWS = 1_048_575


def export_table(table: Table, target: Path) -> None:
    """Writes xlsx or CSV, as the name ends. No text becomes a formula in either."""
    with replacing(target) as draft:
        if target.suffix.lower() == ".xlsx":
            draft.write_bytes(to_workbook({"": table}))
        else:
            _write_csv(table, draft)


def as_clipboard_text(table: Table, rows: Iterable[int]) -> str:
    text = io.StringIO()
    _write_rows(table, rows, text, "excel-tab")
    return text.getvalue()


def _write_csv(table: Table, path: Path) -> None:
    # Without the byte-order mark, Excel reads Chinese in the PC's own code page.
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        _write_rows(table, range(len(table)), file, "excel")


def _write_rows(table: Table, rows: Iterable[int], stream: TextIO, dialect: str) -> None:
    writer = csv.writer(stream, dialect)
    writer.writerow(_inert(column.title) for column in table.columns)
    for row in rows:
        writer.writerow(_inert(column.cell(row)) for column in table.columns)


def _inert(value: object) -> object:
    """A leading apostrophe is how a CSV file tells a spreadsheet that a cell is text."""
    if isinstance(value, str | Status) and str(value).lstrip().startswith(("=", "+", "-", "@")):
        return f"'{value}"
    return value


def to_workbook(sheets: Mapping[str, Table]) -> bytes:
    """A sheet with no name takes Excel's."""
    if max(map(len, sheets.values())) > _MOST_XLSX_ROWS:
        raise InputError(tr("The table has more rows than a workbook holds. Export it as CSV."))
    options, written = {"constant_memory": True, "nan_inf_to_errors": True}, io.BytesIO()
    try:
        with (
            TemporaryDirectory(ignore_cleanup_errors=True) as parts,
            xlsxwriter.Workbook(written, {**options, "tmpdir": parts}) as book,
        ):
            for name, table in sheets.items():
                _add_sheet(book, name, table)
    except FileCreateError as error:
        raise error.args[0] from error  # the system's own error, which `replacing` explains
    return written.getvalue()


def _add_sheet(book: Any, name: str, table: Table) -> None:
    sheet, bold = book.add_worksheet(name or None), book.add_format({"bold": True})
    day = book.add_format({"num_format": "yyyy-mm-dd"})
    moment = book.add_format({"num_format": "yyyy-mm-dd hh:mm:ss"})
    sheet.freeze_panes(1, 0)
    for place, column in enumerate(table.columns):
        sheet.set_column(place, place, max(18, len(column.title) + 2))
        sheet.write_string(0, place, column.title, bold)
    for row in range(len(table)):
        for place, column in enumerate(table.columns):
            value = column.cell(row)
            if isinstance(value, date):
                sheet.write_datetime(
                    row + 1, place, value, moment if isinstance(value, datetime) else day
                )
            elif isinstance(value, int | float):
                sheet.write_number(row + 1, place, value)
            elif value is not None:
                sheet.write_string(row + 1, place, str(value))
