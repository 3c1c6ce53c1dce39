"""Passes from a Veta-style export: a row for each pass over a cell, or the last with a count."""

from dataclasses import dataclass, replace
from typing import Any, ClassVar

import numpy as np
from scipy.spatial import KDTree

from dam_gui.compaction.roller.grid import Grid
from dam_gui.compaction.roller.log import Log
from dam_gui.compaction.roller.pass_counts import Basis
from dam_gui.compaction.roller.track import Tally
from dam_gui.support.arrays import Floats, Ints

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
    basis: ClassVar[Basis] = Basis.EXPORTED

    @classmethod
    def of(cls, log: Log) -> CellExport | None:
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
        return cls(*_with_unlisted(log.take(order), starts), tree, size, aligned)

    @property
    def corner(self) -> tuple[float, float]:
        return self.log.x[0] - self.size / 2, self.log.y[0] - self.size / 2

    def extent(self) -> Floats:
        return np.array([self.tree.mins - self.size / 2, self.tree.maxes + self.size / 2])

    def over(self, grid: Grid) -> tuple[Ints, Ints]:
        """The cell and the row of each pass."""
        source = self._under(grid)
        cells = np.flatnonzero(source < len(self.starts) - 1)
        first, counts = self.starts[source[cells]], np.diff(self.starts)[source[cells]]
        rows = np.arange(counts.sum()) + np.repeat(first - (counts.cumsum() - counts), counts)
        made = self.log.count[rows] > 0
        return cells.repeat(counts)[made], rows[made]

    def add_to(self, tally: Tally, grid: Grid, worth: Tally) -> None:
        tally += np.r_[np.add.reduceat(worth, self.starts[:-1]), 0][self._under(grid)]

    def _under(self, grid: Grid) -> Ints:
        """Each cell of the grid takes the exported cell that lies under its centre."""
        norm, reach = (np.inf, 0.505) if self.aligned else (2, 0.71)
        centres = grid.centres(np.arange(len(grid)))
        return np.asarray(
            self.tree.query(centres, p=norm, distance_upper_bound=reach * self.size)[1]
        )


def _on_lattice(centres: Floats, size: float) -> bool:
    steps = (centres - centres[0]) / size
    return bool(np.abs(steps - np.rint(steps)).max() < 0.1)


def _with_unlisted(log: Log, starts: Ints) -> tuple[Log, Ints]:
    """A further row for the passes that a cell counts but does not list. Of those, nothing is known
    but that they came by the time of its highest count."""
    cell = np.repeat(np.arange(len(starts)), np.diff(starts, append=len(log)))
    highest = np.lexsort((log.count, cell))[np.r_[starts[1:], len(log)] - 1]
    listed = (log.count > 0).astype(float)
    unlisted = log.count[highest] - np.bincount(cell, listed)
    rows, unknown = highest[unlisted > 0], np.full((unlisted > 0).sum(), np.nan)
    measures = dict.fromkeys(
        ("vibration", "speed", "force", "cmv", "frequency", "amplitude"), unknown
    )
    more = replace(log.take(rows), count=unlisted[unlisted > 0], **measures)
    cell = np.r_[cell, cell[rows]]
    order = np.argsort(cell, kind="stable")
    whole = Log.joined([replace(log, count=listed, speed=np.abs(log.speed)), more])
    return whole.take(order), np.r_[0, np.bincount(cell).cumsum()]
