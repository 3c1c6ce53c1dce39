"""What an xlsx sheet shows that the workbook library does not pass on.

That is a cell's percent sign or unit, its error, and which rows and columns are hidden. The parts
are those of ECMA-376 part 1: `cellXfs` and `numFmt` in 18.8, and `c`, `row` and `col` in 18.3.
"""

import re
import zipfile
from posixpath import join, normpath
from xml.etree.ElementTree import Element, fromstring

from dam_gui.tables.formats.sheet import Cells
from dam_gui.tables.formats.used_range import column_number
from dam_gui.tables.parsing import units
from dam_gui.tables.parsing.cells import letter

_BUILT_IN = {"9": "0%", "10": "0.00%"}
_LITERAL = re.compile(r'"([^"]*)"|\\(.)|[_*].|\[.*?\]|([℃°一-鿿])')
_ADDRESS = re.compile(rb'\br="([A-Z]+)(\d+)"')
_ERROR = re.compile(rb'<c ([^>]*\bt="e"[^>]*)(?<!/)>(?:<f[^>]*>(?:[^<]*</f>)?)?<v>([^<]*)')
_UNCALCULATED = re.compile(rb"<c ([^>]*)><f[^>]*>(?:[^<]*</f>)?(?:<v ?/>|<v></v>)?</c>")
_HIDDEN = re.compile(rb'<(row|col) ([^>]*\bhidden="(?:1|true)"[^>]*)>')


def mark_cells(archive: zipfile.ZipFile, sheet: str, cells: Cells) -> tuple[str, ...]:
    """Writes into `cells` what the user sees there. Returns the hidden rows and columns."""
    xml = archive.read(_part(archive, sheet))
    for style, unit in _style_units(archive).items():
        for tag in re.findall(rb'<c ([^>]*\bs="%d"[^>]*)>' % style, xml):
            if (at := _place(tag, cells)) and isinstance(cells[at], float):
                cells[at] = f"{cells[at] * (100 if unit == '×%' else 1):.13g} {unit.lstrip('×')}"
    errors = _ERROR.findall(xml) if b't="e"' in xml else []
    if b"<f" in xml:
        errors += [(tag, b"#N/A") for tag in _UNCALCULATED.findall(xml) if b't="str"' not in tag]
    for tag, error in errors:
        if at := _place(tag, cells):
            cells[at] = error.decode()
    hidden = []
    for kind, tag in _HIDDEN.findall(xml) if b"hidden=" in xml else ():
        ends = [int(number) for number in re.findall(rb'\b(?:r|min|max)="(\d+)"', tag)]
        if kind == b"row":
            hidden += [str(row) for row in ends if row <= len(cells)]
        elif ends:
            hidden += map(letter, range(min(ends) - 1, min(max(ends), cells.shape[1])))
    return tuple(hidden)


def _place(tag: bytes, cells: Cells) -> tuple[int, int] | None:
    found = _ADDRESS.search(tag)
    at = (int(found[2]) - 1, column_number(found[1]) - 1) if found else cells.shape
    return (at[0], at[1]) if at[0] < len(cells) and at[1] < cells.shape[1] else None


def _read(archive: zipfile.ZipFile, name: str) -> Element:
    return fromstring(archive.read(name)) if name in archive.namelist() else Element("none")


def _part(archive: zipfile.ZipFile, sheet: str) -> str:
    listed = _read(archive, "xl/workbook.xml").iterfind(".//{*}sheet")
    own = next(entry for entry in listed if entry.get("name") == sheet)
    key = next(value for name, value in own.items() if name.endswith("}id"))
    links = _read(archive, "xl/_rels/workbook.xml.rels")
    target = next(link.get("Target", "") for link in links if link.get("Id") == key)
    return normpath(join("xl", target)).lstrip("/")


def _style_units(archive: zipfile.ZipFile) -> dict[int, str]:
    """By style: the unit that it writes after a number, or ×% where it also multiplies by 100."""
    styles = _read(archive, "xl/styles.xml")
    own = styles.iterfind("{*}numFmts/{*}numFmt")
    codes = _BUILT_IN | {entry.get("numFmtId", ""): entry.get("formatCode", "") for entry in own}
    found = {}
    for number, style in enumerate(styles.iterfind("{*}cellXfs/{*}xf")):
        code = codes.get(style.get("numFmtId", ""), "").split(";")[0]
        words = "".join(map("".join, _LITERAL.findall(code)))
        if unit := "×%" if "%" in _LITERAL.sub("", code) else units.known(words):
            found[number] = unit
    return found
