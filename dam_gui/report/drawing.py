"""A lift's weak patches as a DXF drawing, in the site's coordinates."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
from ezdxf.filemanagement import new

from dam_gui.compaction.acceptance.assessment import Assessment
from dam_gui.compaction.acceptance.verdicts import Verdict
from dam_gui.compaction.roller.grid import Grid
from dam_gui.presentation.labels import advice_text
from dam_gui.support.arrays import Floats, Ints
from dam_gui.support.files import replacing

_COLOURS = {Verdict.FAIL: 1, Verdict.UNKNOWN: 8, Verdict.DOUBTFUL: 2}
_METRES = 6


def draw_patches(result: Assessment, target: Path) -> None:
    """A layer for each verdict, with each patch's outline, number and advice."""
    drawing = new(units=_METRES)
    for verdict, colour in _COLOURS.items():
        drawing.layers.add(verdict.name, color=colour)
    space = drawing.modelspace()
    for number, patch in enumerate(result.patches, 1):
        layer = {"layer": patch.verdict.name}
        for ring in _rings(result.cells.grid, result.cells.numbers[result.patch_numbers == number]):
            space.add_lwpolyline(ring.tolist(), close=True, dxfattribs=layer)
        label = space.add_text(f"{number}: {advice_text(patch)}", height=0.6, dxfattribs=layer)
        label.set_placement((patch.x, patch.y))
    with replacing(target) as draft:
        drawing.saveas(draft)


def _rings(grid: Grid, cells: Ints) -> Iterator[Floats]:
    """Walks the sides that no two of the cells share. Corners are complex numbers, in cells."""
    row, column = np.divmod(cells, grid.columns)
    round_a_cell = ((0, 1), (1, 1 + 1j), (1 + 1j, 1j), (1j, 0))
    sides = {(c + a, c + b) for c in (column + 1j * row).tolist() for a, b in round_a_cell}
    onward: dict[complex, list[complex]] = {}
    for start, end in sides - {side[::-1] for side in sides}:
        onward.setdefault(start, []).append(end)
    for start in onward:
        ring = [start]
        while onward[ring[-1]]:
            ring.append(onward[ring[-1]].pop())
        if len(ring) > 1:
            steps = np.diff(ring)
            corners = np.array(ring[:-1])[steps != np.roll(steps, 1)] * grid.size
            yield np.column_stack([corners.real + grid.west, corners.imag + grid.south])
