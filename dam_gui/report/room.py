"""About how much of an A4 page the blocks of a compact document take, in mm. It errs high."""

import math
from collections.abc import Iterable, Iterator
from unicodedata import east_asian_width

from dam_gui.presentation.table import Table
from dam_gui.report.document import Block, Bullets, Callout, Heading, Listing, Picture

PAGE = 255
_LINE, _GAP = 4.2, 1.5
_ROW, _SMALL_ROW = 4.0, 3.8
_LETTERS = 112
"""In a line. A Chinese character counts as two."""


def height(blocks: Iterable[Block]) -> float:
    return sum(map(_height, blocks))


def front_height(title: str) -> float:
    """Of what page one has besides its blocks: a logo, the title and the signature lines."""
    return 61 + 8 * _lines(title, 55)


def spaces(blocks: Iterable[Block]) -> Iterator[tuple[float, bool]]:
    """The height of each block with its heading, and whether it may break: only long tables do."""
    above = 0.0
    for block in blocks:
        above += _height(block)
        if not isinstance(block, Heading):
            yield above, isinstance(block, Listing) and len(block.table) > 14
            above = 0


def pages(needed: Iterable[tuple[float, bool]], used: float) -> list[float]:
    """How much of each page those `spaces` fill, after so much of the first."""
    filled = [used]
    for space, breaks in needed:
        if filled[-1] + space > PAGE and not breaks:
            filled.append(0)
        whole, rest = divmod(filled.pop() + space, PAGE)
        filled += [*[PAGE] * int(whole), rest]
    return filled


def width(text: str) -> int:
    return len(text) if text.isascii() else sum(1 + (east_asian_width(c) in "WF") for c in text)


def _lines(text: str, letters: float = _LETTERS) -> int:
    return sum(max(math.ceil(width(line) / letters), 1) for line in text.split("\n"))


def _height(block: Block) -> float:
    if isinstance(block, str):
        return _LINE * _lines(block) + _GAP
    if isinstance(block, Heading):
        return 10
    if isinstance(block, Bullets):
        return sum(_LINE * _lines(item, _LETTERS - 3) + 0.6 for item in block.items) + _GAP
    if isinstance(block, Callout):
        return 14 + 6 * (_lines(block.title, 70) - 1) + _LINE * (_lines(block.text, 107) + 0.5)
    if isinstance(block, Picture):
        return block.height_mm + _LINE * _lines(block.caption) + 2 * _GAP
    if isinstance(block, Listing):
        return _LINE * _lines(block.caption) + _table(block.table) + 2 * _GAP
    assert isinstance(block, dict)
    if len(block) > 3 and max(map(width, block.values())) <= 40:
        lines = [_lines(value, 30) for value in block.values()]
        rows = [max(lines[k : k + 2]) for k in range(0, len(lines), 2)]
    else:
        rows = [max(_lines(name, 29), _lines(value, 80)) for name, value in block.items()]
    return _LINE * sum(rows) + 0.7 * len(rows) + _GAP


def _table(table: Table) -> float:
    """Where it is too wide, its columns share the width as their longest cells do."""
    heads = [column.title for column in table.columns]
    rows = [[column.text(row) for column in table.columns] for row in range(len(table))]
    widest = [max((width(row[k]) for row in rows), default=0) for k in range(len(heads))]
    if sum(max(pair) + 2 for pair in zip(widest, map(width, heads), strict=True)) <= _LETTERS:
        return (_SMALL_ROW if len(heads) > 7 else _ROW) * (len(rows) + 1)
    words = [min(max(map(width, head.split()), default=0), 10) for head in heads]
    shares = [max(min(cell, 46), word) + 3 for cell, word in zip(widest, words, strict=True)]
    rooms = [max(126 * share / sum(shares) - 2.7, 1) for share in shares]
    return _SMALL_ROW * sum(max(map(_lines, row, rooms)) for row in (heads, *rows))
