"""Keeps a workbook's used range within bounds before it is opened.

The workbook library holds a sheet as a full rectangle, so one stray cell in the far corner would
take hundreds of gigabytes and end the process.
"""

import io
import re
import zipfile

import numpy as np

from dam_gui.support.arrays import Ints
from dam_gui.support.errors import InputError
from dam_gui.support.language import tr
from dam_gui.tables.formats.sheet import MAX_GRID_CELLS, check_grid

MAX_UNPACKED = 600_000_000
_MOST_STRAYS = 100
_FAR = 1000, 100
_SMALL = 1_000_000
_CELL = re.compile(rb"""<(?:\w+:)?c\s[^>]*?\br=["']([A-Za-z]+)(\d+)["'][^>]*(?<!/)>(?!</)""")
_ODS_TAG = re.compile(rb"<table:(table|table-row|table-cell|covered-table-cell)(\s[^>]*)?>")
_REPEATED = re.compile(rb'number-(?:rows|columns)-repeated="(\d+)"')


def bounded(file: str, data: bytes) -> tuple[bytes, tuple[str, ...]]:
    """The workbook without its stray cells, and their addresses."""
    if not data.startswith(b"PK"):
        return data, ()
    archive = zipfile.ZipFile(io.BytesIO(data))
    if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED:
        raise InputError(
            tr(
                "{file} unpacks to more than {limit} MB, the limit for a workbook. Save the table "
                "as CSV.",
                file=file,
                limit=MAX_UNPACKED // 10**6,
            )
        )
    trimmed: dict[str, bytes] = {}
    strays: list[str] = []
    for name in archive.namelist():
        if name == "content.xml":
            _check_ods(file, archive.read(name))
        elif "sheets/" in name.lower() and name.lower().endswith(".xml"):
            xml = archive.read(name)
            if far := _strays(file, xml):
                cell = rb"""(?s)<((?:\w+:)?c)\s[^>]*?\br=["'](?:%s)["'].*?</\1>""" % b"|".join(far)
                trimmed[name] = re.sub(cell, b"", xml)
                strays += [address.decode() for address in far]
    if not trimmed:
        return data, ()
    copy = io.BytesIO()
    with zipfile.ZipFile(copy, "w") as target:
        for name in archive.namelist():
            target.writestr(name, trimmed.get(name) or archive.read(name))
    return copy.getvalue(), tuple(strays)


def _strays(file: str, xml: bytes) -> list[bytes]:
    wide = re.search(rb"""r=["'][A-Za-z]{2}\d""", xml)
    if not re.search(rb"""r=["'](?:[A-Za-z]{3,}\d|[A-Za-z]+\d{%d})""" % (5 if wide else 6), xml):
        return []  # At most 702 columns by 10,000 rows, or 26 by 100,000.
    found: list[tuple[bytes, bytes]] = []
    start = 0
    while start < len(xml):
        # In pieces, so that the window's thread gets its turn.
        end = xml.find(b"</row>", start + _SMALL) + 1 or len(xml)
        found += _CELL.findall(xml, start, end)
        start = end
    if not found:
        return []
    numbers = {letters: column_number(letters) for letters in {cell[0] for cell in found}}
    columns = np.array([numbers[cell[0]] for cell in found])
    rows = np.array([int(cell[1]) for cell in found])
    height, width = int(rows.max()), int(columns.max())
    if height * width <= _SMALL:
        return []
    far = np.flatnonzero((rows > _reach(rows, _FAR[0])) | (columns > _reach(columns, _FAR[1])))
    if len(far) > min(_MOST_STRAYS, len(found) // 2):
        far = far[:0]
    check_grid(file, int(np.delete(rows, far).max()), int(np.delete(columns, far).max()))
    return [b"".join(found[index]) for index in far]


def column_number(letters: bytes) -> int:
    return sum((code - 64) * 26**power for power, code in enumerate(letters.upper()[:6][::-1]))


def _reach(places: Ints, gap: int) -> int:
    """The last row or column before the first wide gap beyond the middle of the table."""
    used = np.unique(places)
    used = used[used >= np.quantile(places, 0.5, method="lower")]
    return int(used[np.argmax(np.append(np.diff(used) > gap, True))])


def _check_ods(file: str, xml: bytes) -> None:
    total = row = column = height = width = 0
    for tag in _ODS_TAG.finditer(xml):
        attributes = tag[2] or b""
        count = int(repeated[1]) if (repeated := _REPEATED.search(attributes)) else 1
        if tag[1] == b"table":
            total, row, height, width = total + height * width, 0, 0, 0
        elif tag[1] == b"table-row":
            row, column = row + count, 0
        else:
            column += count
            if b"value" in attributes or b"formula" in attributes:
                height, width = row, max(width, column)
                # All sheets of an ods file are held at once.
                if total + height * width > MAX_GRID_CELLS:
                    check_grid(file, height + total // width + 1, width)
