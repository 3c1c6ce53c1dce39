"""How much of each cell is short of passes, measured on points a hand's breadth apart.

A cell's own count is that at its centre. A missed strip can lie between two rows of centres, and a
seam of a few centimetres can lie along one, so areas are not taken from those counts.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from dam_gui.compaction.roller.cell_export import CellExport
from dam_gui.compaction.roller.grid import Edge, Grid, opened
from dam_gui.compaction.roller.pass_counts import Basis, Counting
from dam_gui.compaction.roller.track import Tally, Track
from dam_gui.support.arrays import Floats, Mask

_SPACING, _MOST_POINTS = 0.1, 30_000_000


def shortfall(
    sources: Sequence[Track | CellExport], grid: Grid, edge: Edge, counting: Counting
) -> dict[str, Floats]:
    """Shares of each cell of the grid.

    `short` lacks passes whatever the gaps hid, and `unproven` unless they hid enough; neither takes
    in a strip one point wide, which is the survey's noise. `any_short` does.
    """
    spacing = max((s.size for s in sources if isinstance(s, CellExport)), default=_SPACING)
    split = max(min(round(grid.size / spacing), int((_MOST_POINTS / len(grid)) ** 0.5)), 1)
    fine = replace(grid, size=grid.size / split, rows=grid.rows * split)
    fine = replace(fine, columns=grid.columns * split)
    logged, inferred, possible = (np.zeros(len(fine), np.int16) for _ in range(3))
    tallies: dict[Basis, Tally] = {Basis.INFERRED: inferred, Basis.POSSIBLE: possible}
    for source in sources:
        log = source.log
        counts = counting.vibrating(log.vibration) & ~counting.too_fast(log.speed)
        worth = log.count * (counts | (not counting.least) | (source.basis is Basis.POSSIBLE))
        source.add_to(tallies.get(source.basis, logged), fine, worth.clip(0, 999).astype(np.int16))
    least, rolled, inside = counting.least or 1, logged > 0, edge.encloses(fine)
    short = inside & (logged + inferred + possible * rolled < least)
    unproven = inside & (logged + inferred.clip(max=counting.most_inferred) * rolled < least)

    def shares(points: Mask, width: int) -> Floats:
        image = opened(points.reshape(fine.rows, fine.columns), width)
        by_row = image.reshape(grid.rows, split, -1).sum(axis=1, dtype=np.int16)
        return np.asarray(by_row.reshape(-1, split).sum(axis=1) / split**2)

    width = 2 if fine.size < 1.5 * _SPACING else 1
    return {
        "short": shares(short, width),
        "unproven": shares(unproven, width),
        "any_short": shares(short, 1),
    }
