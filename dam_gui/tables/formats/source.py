"""A file or a paste, opened: its sheets by name."""

import threading
from pathlib import Path
from typing import Self

from dam_gui.support.errors import InputError
from dam_gui.support.language import listed, tr
from dam_gui.tables.formats.delimited import read_text
from dam_gui.tables.formats.sheet import MAX_BYTES, Sheet
from dam_gui.tables.formats.workbook import OLE, ZIP, Workbook


class Source:
    """What a file is goes by its content, since loggers write text under any extension."""

    def __init__(self, name: str, data: bytes, encoding: str = "") -> None:
        if not data[:4096].strip() and not data.strip():
            raise InputError(tr("{file} is empty.", file=name))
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
