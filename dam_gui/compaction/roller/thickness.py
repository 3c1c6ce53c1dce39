"""A lift's thickness: its surface less the one below, over an area wide enough to trust."""

from collections.abc import Iterable

import numpy as np
from scipy import ndimage

from dam_gui.compaction.roller.pass_counts import THINNEST_LAYER
from dam_gui.compaction.roller.rolling import Cells
from dam_gui.support.arrays import Floats

COARSEST_ACCURACY = 0.05
"""Metres. An elevation less accurate than this says nothing of a lift's thickness."""
_AREA_WIDTH = 2.5


def thickness(points: Floats, elevation: Floats, below: Iterable[Cells]) -> tuple[Floats, float]:
    """Above the latest of the earlier lifts, given latest first, that lies under each point; and
    the greatest height noise of those lifts.

    Where that lift was not rolled the thickness is missing, and not measured from further down. A
    lift at the same level is a neighbour whose edge was rolled over, and is looked through.
    """
    found, waiting = np.full(len(points), np.nan), np.flatnonzero(np.isfinite(elevation))
    noise = 0.0
    for lift in below if len(waiting) else ():
        place = lift.find(points[waiting])
        rise = elevation[waiting] - lift.values["elevation"][place]
        done = (place >= 0) & ~(np.abs(rise) < THINNEST_LAYER / 2)
        found[waiting[done]], waiting = rise[done], waiting[~done]
        noise = max(noise, lift.noise * bool(done.any()))
        if len(waiting) <= len(points) // 200:
            break
    return np.where(found > 0, found, np.nan), noise


def over_area(cells: Cells, values: Floats) -> Floats:
    """The mean of the known values around each rolled cell."""
    width, known = 2 * int(_AREA_WIDTH / 2 / cells.grid.size) + 1, np.isfinite(values)
    images = (cells.grid.image(cells.numbers, v, 0) for v in (np.where(known, values, 0), known))
    total, share = (
        ndimage.uniform_filter(image, width, mode="constant").ravel()[cells.numbers]
        for image in images
    )
    enough = (share > 0.5 / width**2) & (cells.values["passes"] > 0)
    return np.where(enough, total / share.clip(1e-9), np.nan).round(6)


def noise_allowance(noise: float) -> float:
    """By how much a thickness may pass its limit before it is more than the survey's noise."""
    return float(np.clip(2.5 * noise, 0.0005, COARSEST_ACCURACY))
