"""Settlement over a section of the dam, between the cells that measure it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.interpolate import CloughTocher2DInterpolator
from scipy.spatial import QhullError

from dam_gui.settlement.construction.cells import Cell
from dam_gui.support.arrays import Floats
from dam_gui.support.geometry import Outline

_GRID = (420, 210)


@dataclass(frozen=True)
class Field:
    places: Floats
    """(cells, 2): the offset and elevation of each cell that was being read."""
    values: Floats
    extent: Floats
    """The grid's two corners."""
    grid: Floats
    """By elevation and offset; NaN beyond the cells, where nothing is known."""


def settlement_field(cells: Sequence[Cell], outline: Outline | None, day: float) -> Field:
    """With an outline, the foundation is taken as not settling unless a cell lies on it."""
    rows = np.array([(c.offset, c.elevation, *c.at(np.array([day]))) for c in cells]).reshape(-1, 3)
    known = rows = rows[np.isfinite(rows).all(axis=1)]
    if outline and len(rows) and rows[:, 1].min() > outline.base + 3:
        offsets = np.linspace(min(outline.corners)[0], max(outline.corners)[0], 9)
        known = np.vstack([rows, np.column_stack([offsets, outline.span(offsets)[0], 0 * offsets])])
    if len(known) < 3:
        return Field(rows[:, :2], rows[:, 2], np.eye(2), np.full((1, 1), np.nan))
    extent = np.array([known[:, :2].min(axis=0), known[:, :2].max(axis=0)])
    x, z = np.meshgrid(*(np.linspace(extent[0, i], extent[1, i], _GRID[i]) for i in (0, 1)))
    try:
        grid = CloughTocher2DInterpolator(known[:, :2], known[:, 2], rescale=True)(x, z)
    except QhullError:  # all in one line
        grid = x * np.nan
    return Field(rows[:, :2], rows[:, 2], extent, grid.clip(known[:, 2].min(), known[:, 2].max()))
