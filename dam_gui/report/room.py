"""About how much of an A4 page the blocks of a compact document take, in mm. It errs high."""

import math
from collections.abc import Iterable, Sequence

from dam_gui.presentation.table import Table
from dam_gui.report.document import Block, Bullets, Callout, Heading, Listing, Picture
from dam_gui.report.layout import ROW_ROOM, SMALL_ROW_ROOM, Grid, is_paired, width

PAGE = 255
_LINE, _GAP = 4.2, 1.5
_ROW, _SMALL_ROW = 4.0, 3.8


def height(blocks: Iterable[Block]) -> float:
    return sum(map(_height, blocks))


def front_height(title: str) -> float:
    """Of what page one has besides its blocks: a logo, the title and the signature lines."""
    return 61 + 8 * _lines(title, 55)


def sticking(blocks: Sequence[Block]) -> set[int]:
    """The places of those that stay on a page with the next."""
    found, heading = set(range(_closing(blocks), len(blocks) - 1)), None
    for place, block in enumerate(blocks):
        if isinstance(block, Heading):
            heading = place
        elif isinstance(block, Listing | Picture) and heading is not None:
            # A heading is as stranded with its first few lines as it is alone.
            if height(blocks[heading:place]) < PAGE / 4:
                found.update(range(heading, place))
            heading = None
    return found


def _closing(blocks: Sequence[Block]) -> int:
    """Where the blocks begin that are kept together, so that no last page is nearly empty."""
    kept = 0.0
    for place, block in reversed(list(enumerate(blocks))):
        kept += _height(block)
        if kept >= PAGE / 4 or (isinstance(block, Heading) and block.new_page):
            return place
    return 0


def _lines(text: str, letters: float = ROW_ROOM) -> int:
    return sum(max(math.ceil(width(line) / letters), 1) for line in text.split("\n"))


def _height(block: Block) -> float:
    if isinstance(block, str):
        return _LINE * _lines(block) + _GAP
    if isinstance(block, Heading):
        return 10
    if isinstance(block, Bullets):
        return sum(_LINE * _lines(item, ROW_ROOM - 3) + 0.6 for item in block.items) + _GAP
    if isinstance(block, Callout):
        return 14 + 6 * (_lines(block.title, 70) - 1) + _LINE * (_lines(block.text, 107) + 0.5)
    if isinstance(block, Picture):
        return block.height_mm + _LINE * _lines(block.caption) + 2 * _GAP
    if isinstance(block, Listing):
        return _LINE * _lines(block.caption) + _table(block.table) + 2 * _GAP
    assert isinstance(block, dict)
    if is_paired(block):
        lines = [_lines(value, 30) for value in block.values()]
        rows = [max(lines[k : k + 2]) for k in range(0, len(lines), 2)]
    else:
        rows = [max(_lines(name, 29), _lines(value, 80)) for name, value in block.items()]
    return _LINE * sum(rows) + 0.7 * len(rows) + _GAP


def _table(table: Table) -> float:
    grid = Grid.of(table)
    if not grid.crowded:
        return (_SMALL_ROW if grid.small else _ROW) * (len(grid.rows) + 1)
    rooms = [max(SMALL_ROW_ROOM * share / sum(grid.shares) - 2.7, 1) for share in grid.shares]
    return _SMALL_ROW * sum(
        max(map(_lines, row, rooms, strict=True)) for row in (grid.heads, *grid.rows)
    )
