"""Passes from a Veta-style export: a row for each pass over a cell, or the last with a count."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.spatial import KDTree

from dam_gui.compaction.roller.grid import Grid
from dam_gui.compaction.roller.log import Log
from dam_gui.compaction.roller.pass_counts import PASSES, add_pass
from dam_gui.support.arrays import Floats, Ints
from dam_gui.support.compiling import compiled

_USUAL_SIZE = 0.34


@dataclass(frozen=True)
class CellExport:
    log: Log
    """Sorted by cell."""
    starts: Ints
    """Cell k has the rows from starts[k] to starts[k + 1]."""
    tree: Any
    size: float
    aligned: bool
    """The centres lie on a north-south lattice, as those from latitude and longitude do not."""

    @classmethod
    def of(cls, log: Log) -> "CellExport | None":
        """None for a track that merely numbers its passes."""
        east, north = np.rint(log.x * 200), np.rint(log.y * 200)
        order = np.lexsort((north, east))
        starts = np.flatnonzero(
            np.r_[True, (np.diff(east[order]) != 0) | (np.diff(north[order]) != 0)]
        )
        centres = np.column_stack([log.x, log.y])[order[starts]]
        tree = KDTree(centres, balanced_tree=False)
        near = np.median(tree.query(centres[:: len(centres) // 2000 + 1], [2, 4])[0], axis=0)
        usual, packed = abs(near[0] - _USUAL_SIZE) < 0.02, near[1] < 1.45 * near[0]
        steps = np.hypot(np.diff(log.x), np.diff(log.y))
        if not (usual or packed) and len(centres) > 100 and np.median(steps) < 2:
            return None
        size = round(float(near[0]), 4) if packed else _USUAL_SIZE
        aligned = _on_lattice(centres, size)
        if usual and not aligned:
            size, aligned = _USUAL_SIZE, _on_lattice(centres, _USUAL_SIZE)
        return cls(log.take(order), np.r_[starts, len(log)], tree, size, aligned)

    @property
    def corner(self) -> tuple[float, float]:
        return self.log.x[0] - self.size / 2, self.log.y[0] - self.size / 2

    def extent(self) -> Floats:
        return np.array([self.tree.mins - self.size / 2, self.tree.maxes + self.size / 2])

    def add_to(self, counts: Floats, grid: Grid, until: float) -> None:
        """Each cell of the grid takes the exported cell that lies under its centre."""
        norm, reach = (np.inf, 0.505) if self.aligned else (2, 0.71)
        centres = grid.centres(np.arange(len(grid)))
        source = self.tree.query(centres, p=norm, distance_upper_bound=reach * self.size)[1]
        log = self.log
        recorded = log.time, log.z, log.vibration, log.speed, log.force
        _add(counts, source, self.starts, recorded, log.count, until)


def _on_lattice(centres: Floats, size: float) -> bool:
    steps = (centres - centres[0]) / size
    return bool(np.abs(steps - np.rint(steps)).max() < 0.1)


@compiled
def _add(
    counts: Floats,
    source: Ints,
    starts: Ints,
    recorded: tuple[Floats, Floats, Floats, Floats, Floats],
    count: Floats,
    until: float,
) -> None:
    time, z, vibration, speed, force = recorded
    for cell in range(len(source)):
        if source[cell] == len(starts) - 1:
            continue
        listed, counted = 0, 0.0
        for row in range(starts[source[cell]], starts[source[cell] + 1]):
            if time[row] <= until and count[row] > 0:
                add_pass(counts, cell, time[row], z[row], vibration[row], speed[row], force[row])
                listed, counted = listed + 1, max(counted, count[row])
        # Of passes that are counted but not listed nothing is known.
        counts[cell, PASSES] += max(counted - listed, 0)
