"""Sieves as laboratories name them: No. 200, 1 1/2", 60~40 mm, the pan."""

import re
from collections.abc import Iterable
from itertools import pairwise

from dam_gui.tables.parsing import units
from dam_gui.tables.parsing.cells import Cell, Type, plain, type_of

_NUMBERS = (4, 5, 6, 7, 8, 10, 12, 14, 16, 18, 20, 25, 30, 35, 40, 45, 50, 60, 70, 80, 100)
_COARSE = (4.75, 4, 3.35, 2.8, 2.36, 2, 1.7, 1.4, 1.18, 1, 0.85, 0.71, 0.6, 0.5, 0.425, 0.355)
_FINE = (0.3, 0.25, 0.212, 0.18, 0.15, 0.125, 0.106, 0.09, 0.075, 0.063, 0.053, 0.045, 0.038)
MESH: dict[float, float] = dict(
    zip((*_NUMBERS, 120, 140, 170, 200, 230, 270, 325, 400), (*_COARSE, *_FINE), strict=True)
)
"""The opening in mm of each numbered sieve, from ASTM E11."""
_SIZE = r"(\d+(?:\.\d+)?) ?([a-zµμ]*)"
_NUMBERED = re.compile(r"(?:no\.?|#) ?(\d+)|(\d+) ?(?:#|目|mesh)")
_INCHES = re.compile(
    r"(?:(\d+(?:\.\d+)?)[ -]?)??(?:(\d)[/⁄](2|4|8|16))?[ -]?(\"|”|′′|''|in\.?|inch)?"
)
_RANGE = re.compile(rf"{_SIZE} ?[-~—至] ?{_SIZE}")
_BOUND = re.compile(rf"(?:[<>≤≥]|小于|大于) ?{_SIZE}")
_BOTH = re.compile(r"(.+?) ?\((.+)\)")
_PAN = re.compile(r"pan|receiver|筛底|底盘?|盘底")


def size_of(cell: Cell) -> tuple[float, str] | None:
    """The opening and its unit, where the cell is no plain number. Of a range, its lower end."""
    text = plain(cell).casefold()
    if both := _BOTH.fullmatch(text):
        return size_of(both[1]) or size_of(both[2])
    if found := _NUMBERED.fullmatch(text):
        number = int(found[1] or found[2])
        return (MESH[number], "mm") if number in MESH else None
    if (found := _INCHES.fullmatch(text)) and (found[2] or (found[1] and found[4])):
        return float(found[1] or 0) + int(found[2] or 0) / int(found[3] or 1), "in"
    if ends := ends_of(text):
        return ends[0]
    if found := _BOUND.fullmatch(text):
        return float(found[1]), units.known(found[2])
    return (0.0, "") if _PAN.fullmatch(text) else None


def ends_of(cell: Cell) -> list[tuple[float, str]]:
    """The lower and the upper size of a range; nothing for any other cell."""
    if not (found := _RANGE.fullmatch(plain(cell).casefold())):
        return []
    unit = units.known(found[4])
    return sorted([(float(found[1]), units.known(found[2]) or unit), (float(found[3]), unit)])


def are_sizes(cells: Iterable[Cell]) -> bool:
    """Named sieves in order, which pits such as 1-1, 1-2 and 1-3 are not."""
    found = filter(None, (size_of(cell) for cell in cells if type_of(cell) == Type.TEXT))
    sizes = [size * (25.4 if unit == "in" else 1) for size, unit in found if size]
    steps = {a < b for a, b in pairwise(sizes) if a != b}
    return len(sizes) >= 3 and len(steps) == 1 and max(sizes) > 8 * min(sizes)
