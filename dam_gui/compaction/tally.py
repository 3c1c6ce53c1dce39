"""What the passes over each cell add up to, whichever kind of log they come from."""

import math

import numpy as np

from dam_gui.arrays import Floats
from dam_gui.jit import compiled

PASSES, VIBRATING, STATIC, SPEEDS, SPEED_SUM, FORCES, FORCE_SUM, TIME, ELEVATION = range(9)


def empty_tally(cells: int) -> Floats:
    tally = np.zeros((cells, ELEVATION + 1))
    tally[:, TIME:] = np.nan
    return tally


def cell_values(tally: Floats) -> dict[str, Floats]:
    """Speed and force are means over the passes; time and elevation are the last pass's."""
    with np.errstate(invalid="ignore"):
        return {
            "passes": tally[:, PASSES].copy(),
            "vibrating": tally[:, VIBRATING].copy(),
            "static_passes": tally[:, STATIC].copy(),
            "speed": tally[:, SPEED_SUM] / tally[:, SPEEDS],
            "force": tally[:, FORCE_SUM] / tally[:, FORCES],
            "time": tally[:, TIME].copy(),
            "elevation": tally[:, ELEVATION].copy(),
        }


@compiled
def add_pass(
    tally: Floats, cell: int, time: float, z: float, vibration: float, speed: float, force: float
) -> None:
    """A pass whose vibration is unknown counts in the total alone."""
    tally[cell, PASSES] += 1
    tally[cell, VIBRATING] += vibration > 0
    tally[cell, STATIC] += vibration == 0
    if math.isfinite(speed):
        tally[cell, SPEEDS] += 1
        tally[cell, SPEED_SUM] += abs(speed)
    if math.isfinite(force) and vibration != 0:
        tally[cell, FORCES] += 1
        tally[cell, FORCE_SUM] += force
    if not time < tally[cell, TIME]:
        tally[cell, TIME], tally[cell, ELEVATION] = time, z
