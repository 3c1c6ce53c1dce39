"""A file or a paste, opened: its sheets by name."""

import re
import threading
from pathlib import Path
from typing import Self

from dam_gui.support.errors import InputError
from dam_gui.support.language import listed, mark, tr
from dam_gui.tables.formats.delimited import read_text
from dam_gui.tables.formats.sheet import MAX_BYTES, Sheet
from dam_gui.tables.formats.workbook import OLE, ZIP, Workbook

_RESAVE = mark("Open it in Excel or WPS, and use Save As to make an .xlsx workbook of it.")
_EXPORT = mark("Export the table from the program that made it, as CSV or as an .xlsx workbook.")
_NOT_READ = {
    rb"(?is)(<!--.*?-->\s*)?<(!doctype html|html|table|meta|head|body|style|div)\b|mime-version:": (
        mark("a web page (HTML)"),
        _RESAVE,
    ),
    rb"<\?xml|<Workbook": (mark("an XML document"), _RESAVE),
    rb"%PDF": (mark("a PDF document"), _EXPORT),
    rb"(?s)PK\x03\x04.*word/(document|_rels)|\{\\rtf": (
        mark("a Word document"),
        mark("Copy its table, and paste that here or into a spreadsheet."),
    ),
    rb"Rar!|7z\xbc\xaf|\x1f\x8b": (mark("a packed archive"), mark("Unpack it first.")),
    rb'\[?\s*\{\s*"': (mark("a JSON document"), _EXPORT),
    rb"\x89PNG|\xff\xd8\xff": (mark("a picture"), _EXPORT),
    rb"AC10\d\d|SQLite format|.{0,4}Standard (Jet|ACE)": (mark("a drawing or a database"), _EXPORT),
}
"""By how a file begins: what it is, and what to do."""


class Source:
    """What a file is goes by its content, since loggers write text under any extension."""

    def __init__(self, name: str, data: bytes, encoding: str = "") -> None:
        if not data[:4096].strip() and not data.strip():
            raise InputError(tr("{file} is empty.", file=name))
        start = data[:4096].replace(b"\0", b"").removeprefix(b"\xef\xbb\xbf")
        for pattern, (what, advice) in _NOT_READ.items():
            if re.match(pattern, start.removeprefix(b"\xff\xfe").lstrip()):
                text = tr("{file} is {what}, which is not read. {advice}")
                raise InputError(text.format(file=name, what=tr(what), advice=tr(advice)))
        self.name = name
        self._data, self._encoding = data, encoding
        self._book = Workbook(name, data) if data.startswith((ZIP, OLE)) else None
        self._lock = threading.Lock()
        self._sheets: dict[tuple[str, str], Sheet] = {}

    @classmethod
    def open(cls, path: Path) -> Self:
        return cls(path.name, read_bytes(path))

    @classmethod
    def pasted(cls, text: str) -> Self:
        return cls(tr("Clipboard"), text.encode(errors="replace"), "utf-8")

    @property
    def sheet_names(self) -> list[str]:
        """A text file has one sheet, with no name."""
        return self._book.names if self._book else [""]

    @property
    def visible_names(self) -> list[str]:
        return [n for n in self.sheet_names if not (self._book and n in self._book.hidden)]

    def sheet(self, name: str, separator: str = "", encoding: str = "") -> Sheet:
        key = (name, "") if self._book else (encoding, separator)
        with self._lock:
            if key not in self._sheets:
                self._sheets[key] = (
                    self._book.sheet(self._named(name))
                    if self._book
                    else read_text(self.name, self._data, separator, self._encoding or encoding)
                )
        return self._sheets[key]

    def _named(self, name: str) -> str:
        names = self.sheet_names
        alike = [other for other in names if other.strip().casefold() == name.strip().casefold()]
        if name not in names and not alike:
            raise InputError(
                tr(
                    "{file} has no sheet named {sheet}. Its sheets are: {sheets}.",
                    file=self.name,
                    sheet=name,
                    sheets=listed(names),
                )
            )
        return name if name in names else alike[0]


def read_bytes(path: Path, start: int = 0, size: int = -1) -> bytes:
    try:
        if path.stat().st_size > MAX_BYTES:
            raise InputError(
                tr(
                    "{file} is larger than the limit of {limit:,} MB. Split it into several files.",
                    file=path,
                    limit=MAX_BYTES // 10**6,
                )
            )
        with path.open("rb") as file:
            if start:
                file.seek(start)
            return file.read(size)
    except OSError as error:
        raise InputError(
            tr("{file} cannot be read: {cause}.", file=path, cause=error.strerror)
        ) from error
