"""What weighs on one cell: the fill above it, the water, and the fill that was there before it."""

from dataclasses import dataclass

import numpy as np

from dam_gui.settlement.models.fill_creep.laws import TIMES, lagged
from dam_gui.settlement.records.loads import Loads
from dam_gui.support.arrays import Floats
from dam_gui.support.bounds import Positive
from dam_gui.support.clock import Day

STIFFENING = np.array([1e6, 100, 25, 6])
"""Metres of cover over which the response fades. The first does not, and so is a straight line."""
FILL, WATER, AT_ONCE = slice(0, 5), slice(5, 9), 9
"""The columns that act at once. Three of creep follow: of the fill, the water and earlier fill."""
_EARLIER_DAYS = 120


@dataclass(frozen=True)
class Loading:
    start: Day
    first_fill: float
    """The fill at the cell's first reading."""
    lowest_level: float | None
    head: Positive
    """The rise of the reservoir that counts as 1."""
    surface: float | None = None
    """Under a slope: the fill beyond which the cell gains no more cover."""
    taper: Positive = 1.0
    """The metres of fill over which that happens, since stress spreads."""

    def cover(self, loads: Loads) -> Floats:
        """Daily. Fill that was taken off again has done its work."""
        fill = loads.values.get("fill", np.full(len(loads.days), self.first_fill))
        return np.asarray(np.maximum.accumulate(fill) - self.first_fill)

    def shapes(self, loads: Loads) -> Floats:
        """(days, `AT_ONCE`): concave forms of the cover, the fill beyond the slope, powers of the
        highest level so far, and the level itself."""
        depth = cover = np.maximum(self.cover(loads), 0)
        if self.surface is not None:
            limit = (self.first_fill - self.surface) / self.taper
            cover = self.taper * (np.logaddexp(0, limit) - np.logaddexp(-depth / self.taper, limit))
        level = loads.values.get("level", np.zeros(len(depth)))
        lowest = level[0] if self.lowest_level is None else self.lowest_level
        head = np.maximum(level - lowest, 0) / self.head * ("level" in loads.values)
        wetted = np.maximum.accumulate(head)
        concave = -STIFFENING * np.expm1(-cover[:, None] / STIFFENING)
        return np.column_stack([concave, depth - cover, wetted, wetted**2, wetted**4, head**2])

    def earlier(self, loads: Loads) -> Floats:
        """From 0 to 1, as the fill beneath the cell was placed: as recorded, or else lately."""
        beneath = np.minimum(self.cover(loads), 0)
        if np.ptp(beneath) > 5:
            return np.asarray(1 + beneath / np.ptp(beneath))
        return np.clip(1 + (loads.days - self.start) / _EARLIER_DAYS, 0, 1)

    def columns(self, loads: Loads, days: Floats, mix: Floats, times: Floats = TIMES) -> Floats:
        """The shapes, then each exponential's creep under each of the three loads.

        `mix` weighs the shapes into the settlement, in mm, whose creep that is.
        """
        shapes, at = self.shapes(loads), loads.index(days)
        creeping = shapes[:, FILL] @ mix[FILL], shapes[:, WATER] @ mix[WATER], self.earlier(loads)
        return np.hstack([shapes[at], *(lagged(load, at, times) for load in creeping)])


def by_law(columns: Floats, spectra: Floats) -> Floats:
    """(laws, rows, `AT_ONCE` + 3), from `Loading.columns`."""
    creep = columns[:, AT_ONCE:].reshape(len(columns), 3, -1) @ spectra.T
    at_once = np.broadcast_to(columns[:, :AT_ONCE], (len(spectra), len(columns), AT_ONCE))
    return np.concatenate([at_once, creep.transpose(2, 0, 1)], axis=2)
