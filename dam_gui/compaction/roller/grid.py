"""Square cells over a lift, and which of them belong to it."""

import math
from dataclasses import dataclass
from typing import Annotated, Any

import numpy as np
from msgspec import Meta
from numpy.typing import NDArray
from scipy import ndimage

from dam_gui.support.arrays import Floats, Ints, Mask
from dam_gui.support.bounds import Metres
from dam_gui.support.errors import InputError
from dam_gui.support.messages import words

MOST_CELLS = 4_000_000
_WIDEST_SKIP = 16.0
"""Metres. A wider strip that is open at an end is taken to lie between two areas."""


@dataclass(frozen=True)
class Grid:
    """Cell number `row * columns + column`, counted from the south-west corner."""

    west: Metres
    south: Metres
    size: Annotated[float, Meta(ge=1e-4, le=1e6)]
    columns: Annotated[int, Meta(ge=1)]
    rows: Annotated[int, Meta(ge=1)]

    @classmethod
    def covering(cls, points: Floats, size: float, corner: tuple[float, float] = (0, 0)) -> Grid:
        """Over (n, 2) points, in step with a cell that has the given corner."""
        first = np.floor((points.min(axis=0) - corner) / size + 1e-6)
        counts = np.maximum(np.ceil((points.max(axis=0) - corner) / size - 1e-6) - first, 1)
        if counts.prod() > MOST_CELLS:
            raise InputError(
                words(
                    "log.too_large",
                    width=counts[0] * size,
                    height=counts[1] * size,
                    most=MOST_CELLS,
                    size=size,
                )
            )
        west, south = (float(edge) for edge in first * size + corner)
        return cls(west, south, size, int(counts[0]), int(counts[1]))

    @classmethod
    def at(cls, x: float, y: float) -> Grid:
        """One cell, centred on a point."""
        return cls(x - 0.25, y - 0.25, 0.5, 1, 1)

    def __len__(self) -> int:
        return self.rows * self.columns

    def centres(self, cells: Ints) -> Floats:
        """(n, 2) eastings and northings."""
        row, column = np.divmod(cells, self.columns)
        return np.asarray(
            (np.column_stack([column, row]) + 0.5) * self.size + (self.west, self.south)
        )

    def locate(self, points: Floats) -> Ints:
        """The cell under each point, or -1."""
        column, row = np.floor((points - (self.west, self.south)) / self.size).T
        inside = (column >= 0) & (column < self.columns) & (row >= 0) & (row < self.rows)
        return np.where(inside, row * self.columns + column, -1).astype(np.int64)

    def image(self, cells: Ints, values: NDArray[Any], outside: float = np.nan) -> Floats:
        """(rows, columns), with `values` at `cells`."""
        image = np.full(len(self), outside, dtype=float)
        image[cells] = values
        return image.reshape(self.rows, self.columns)

    def near(self, polygon: Floats, metres: float) -> Mask:
        """The cells in the polygon or so close to it."""
        outside = ~self.within(polygon).reshape(self.rows, self.columns)
        if outside.all():
            return ~outside.ravel()
        return np.asarray(ndimage.distance_transform_edt(outside) * self.size <= metres).ravel()

    def within(self, polygon: Floats) -> Mask:
        """The cells whose centre the polygon encloses, by the even-odd rule along each row."""
        corners = (polygon - (self.west, self.south)) / self.size - 0.5
        crossings = np.zeros((self.rows, self.columns + 1), bool)
        for (x0, y0), (x1, y1) in zip(corners, np.roll(corners, -1, axis=0), strict=True):
            rows = np.arange(max(math.ceil(min(y0, y1)), 0), min(math.ceil(max(y0, y1)), self.rows))
            at = np.ceil(x0 + (rows - y0) * (x1 - x0) / (y1 - y0 or 1))
            crossings[rows, at.clip(0, self.columns).astype(int)] ^= True
        return np.asarray(np.logical_xor.accumulate(crossings, axis=1)[:, :-1].ravel())

    def outline(self, rolled: Mask) -> Mask:
        """The rolled cells, with the holes and skipped lanes between them."""
        reach = _WIDEST_SKIP / 2 / self.size
        margin = math.ceil(reach) + 2
        image = np.pad(rolled.reshape(self.rows, self.columns), margin)
        grown = ndimage.distance_transform_edt(~image) <= reach
        closed = ndimage.distance_transform_edt(grown) > reach
        whole = ndimage.binary_fill_holes((closed | image)[margin:-margin, margin:-margin])
        return np.asarray(whole).ravel()


@dataclass(frozen=True)
class Edge:
    """What bounds a lift, as polygons."""

    boundaries: tuple[Floats, ...] = ()
    """It takes in each of these; with none, it reaches as far as was rolled."""
    zones: tuple[Floats, ...] = ()
    """It lies within all of these."""

    def encloses(self, grid: Grid) -> Mask:
        inside = np.full(len(grid), not self.boundaries)
        for polygon in self.boundaries:
            inside |= grid.within(polygon)
        for polygon in self.zones:
            inside &= grid.within(polygon)
        return inside

    @property
    def area(self) -> float:
        """Of the boundaries; NaN with none."""
        sides = [(p - p[0], np.roll(p, 1, axis=0) - p[0]) for p in self.boundaries]
        return float(
            sum(abs(a[:, 0] @ b[:, 1] - a[:, 1] @ b[:, 0]) / 2 for a, b in sides) or np.nan
        )


def opened(image: Mask, width: int) -> Mask:
    """Without what no square of so many cells fits into. By shifts, which is far quicker than
    `ndimage.binary_opening`."""
    if width > min(image.shape):
        return image
    core, (rows, columns) = image, image.shape
    for _ in range(width - 1):
        core = core[1:, 1:] & core[1:, :-1] & core[:-1, 1:] & core[:-1, :-1]
    found = np.zeros_like(image)
    for row, column in np.ndindex(width, width):
        found[row : rows - width + 1 + row, column : columns - width + 1 + column] |= core
    return found
