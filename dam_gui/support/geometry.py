"""The dam's own coordinates: chainage along its axis, offset downstream, and elevation. In m."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from dam_gui.support.arrays import Floats
from dam_gui.support.bounds import Metres, Positive
from dam_gui.support.errors import InputError
from dam_gui.support.messages import words


@dataclass(frozen=True)
class Axis:
    """A line through two points, each (easting, northing). Chainage rises towards `end`."""

    start: tuple[Metres, Metres]
    end: tuple[Metres, Metres]
    chainage: Metres = 0
    """At `start`."""
    downstream_right: bool = True
    """Looking from `start` to `end`."""

    def __post_init__(self) -> None:
        if not np.hypot(*np.subtract(self.end, self.start)) >= 1:
            raise InputError(words("dam.short_axis"))

    def to_dam(self, points: ArrayLike) -> Floats:
        """(n, 2) eastings and northings, as chainages and offsets."""
        return np.asarray(np.subtract(points, self.start) @ self._turn().T + (self.chainage, 0))

    def to_site(self, points: ArrayLike) -> Floats:
        return np.asarray(np.subtract(points, (self.chainage, 0)) @ self._turn() + self.start)

    def _turn(self) -> Floats:
        east, north = (along := np.subtract(self.end, self.start)) / np.hypot(*along)
        side = 1 if self.downstream_right else -1
        return np.array([[east, north], [side * north, -side * east]])


@dataclass(frozen=True)
class Outline:
    """The dam's greatest section: its corners in order, each (offset, elevation)."""

    corners: tuple[tuple[Metres, Metres], ...]

    def __post_init__(self) -> None:
        if len(self.corners) < 3 or not np.ptp(self.corners, axis=0).min() > 0:
            raise InputError(words("dam.flat_outline"))

    @property
    def crest(self) -> float:
        return max(elevation for _, elevation in self.corners)

    @property
    def base(self) -> float:
        return min(elevation for _, elevation in self.corners)

    def span(self, offsets: ArrayLike) -> tuple[Floats, Floats]:
        """The foundation's and the surface's elevation at each offset; NaN beside the dam."""
        (x0, z0), (x1, z1) = (np.roll(self.corners, k, axis=0).T for k in (0, 1))
        at = np.asarray(offsets, float)[..., None]
        crossed = (np.minimum(x0, x1) <= at) & (at <= np.maximum(x0, x1)) & (x0 != x1)
        heights = np.where(
            crossed, z0 + (z1 - z0) * (at - x0) / np.where(crossed, x1 - x0, 1), np.nan
        )
        return np.fmin.reduce(heights, axis=-1), np.fmax.reduce(heights, axis=-1)


@dataclass(frozen=True)
class Dam:
    axis: Axis | None = None
    outline: Outline | None = None
    unit_weight: Positive = 21.0
    """Of the fill, kN/m³."""
