"""What the passes over each cell add up to, whichever kind of log they come from."""

import math

import numpy as np

from dam_gui.support.arrays import Floats
from dam_gui.support.clock import DAY_SECONDS
from dam_gui.support.compiling import compiled

PASSES, VIBRATING, STATIC, SPEEDS, SPEED_SUM, FORCES, FORCE_SUM, TIME, ELEVATION = range(9)


def empty_counts(cells: int) -> Floats:
    counts = np.zeros((cells, ELEVATION + 1))
    counts[:, TIME:] = np.nan
    return counts


def cell_values(counts: Floats) -> dict[str, Floats]:
    """Speed and force are means over the passes; day and elevation are the last pass's."""
    with np.errstate(invalid="ignore"):
        return {
            "passes": counts[:, PASSES].copy(),
            "vibrating": counts[:, VIBRATING].copy(),
            "static_passes": counts[:, STATIC].copy(),
            "speed": counts[:, SPEED_SUM] / counts[:, SPEEDS],
            "force": counts[:, FORCE_SUM] / counts[:, FORCES],
            "day": counts[:, TIME] / DAY_SECONDS,
            "elevation": counts[:, ELEVATION].copy(),
        }


@compiled
def add_pass(
    counts: Floats, cell: int, time: float, z: float, vibration: float, speed: float, force: float
) -> None:
    """A pass whose vibration is unknown counts in the total alone."""
    counts[cell, PASSES] += 1
    counts[cell, VIBRATING] += vibration > 0
    counts[cell, STATIC] += vibration == 0
    if math.isfinite(speed):
        counts[cell, SPEEDS] += 1
        counts[cell, SPEED_SUM] += abs(speed)
    if math.isfinite(force) and vibration != 0:
        counts[cell, FORCES] += 1
        counts[cell, FORCE_SUM] += force
    if not time < counts[cell, TIME]:
        counts[cell, TIME], counts[cell, ELEVATION] = time, z
