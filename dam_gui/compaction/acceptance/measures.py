"""Where a lift lies, and how much fill it holds."""

from dataclasses import dataclass, field

import numpy as np
from scipy.spatial import ConvexHull

from dam_gui.compaction.acceptance.remedial_work import known_median
from dam_gui.compaction.roller.rolling import Cells
from dam_gui.support.arrays import Floats, Matrix
from dam_gui.support.geometry import Axis


@dataclass(frozen=True)
class Measures:
    """In metres. What is not known is NaN."""

    area: float = np.nan
    thickness: float = np.nan
    elevation: float = np.nan
    """Of its surface."""
    corners: Matrix = field(default_factory=lambda: np.empty((0, 2)))
    """Eastings and northings that span it in every direction."""

    def __post_init__(self) -> None:
        if self.corners.shape[1] != 2:
            raise ValueError("a corner is an easting and a northing")

    @classmethod
    def of_cells(cls, cells: Cells) -> Measures:
        """A thickness that under half the area has is not the lift's."""
        thickness, rows = cells.column("thickness"), cells.numbers // cells.grid.columns
        ends = (np.diff(rows, prepend=-1) != 0) | (np.diff(rows, append=-1) != 0)
        points = cells.grid.centres(cells.numbers[ends])
        if len(points) > 3:
            points = points[ConvexHull(points - points[0], qhull_options="QJ").vertices]
        known = known_median(thickness) if np.isfinite(thickness).mean() >= 0.5 else np.nan
        return cls(float(cells.area), known, known_median(cells.column("elevation")), points)

    @property
    def volume(self) -> float:
        return self.area * self.thickness if self.thickness > 0 else np.nan

    def extent(self, axis: Axis | None) -> Floats:
        """The least and greatest chainage, then offset; with no axis, easting and northing."""
        if not len(self.corners):
            return np.full((2, 2), np.nan)
        places = axis.to_dam(self.corners) if axis else self.corners
        return np.column_stack([places.min(axis=0), places.max(axis=0)])
