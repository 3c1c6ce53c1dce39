"""Creep after a unit load: J(t) = (1 - (1 + t/τ)^-m) / m, scaled to 1 after a year.

m below 0 is a power law, 0 the logarithm, 1 the hyperbola, and a large m the exponential. Each law
is held as a sum of exponentials, so that one pass over a load serves them all.
"""

import functools

import numpy as np

from dam_gui.support.arrays import Floats, Ints
from dam_gui.support.clock import YEAR
from dam_gui.support.compiling import compiled

TIMES = np.geomspace(1, 2e5, 17)
"""The exponentials' time constants, in days."""
SHAPES, _TAUS = (
    grid.ravel()
    for grid in np.meshgrid(
        [-0.6, -0.4, -0.2, 0.01, 0.25, 0.5, 1, 2, 8], np.geomspace(2, 700, 12), indexing="ij"
    )
)


@functools.cache
def spectra() -> Floats:
    """(laws, times): the weight of each exponential."""
    days = np.geomspace(0.5, 4e4, 120)
    exponentials, found = -np.expm1(-days[:, None] / TIMES), []
    for shape, tau in zip(SHAPES, _TAUS, strict=True):
        law = 1 - (1 + np.r_[days, YEAR] / (tau * max(shape, 1))) ** -shape
        creep = law[:-1] / law[-1]
        size = creep + 0.05
        found.append(np.linalg.lstsq(exponentials / size[:, None], creep / size, rcond=1e-6)[0])
    return np.array(found)


def prior() -> Floats:
    """Rockfill is mostly found to creep with about the logarithm of time."""
    apart = ((np.arcsinh(2 * SHAPES) + 0.1) / 0.9) ** 2 + (np.log(_TAUS / 40) / 1.8) ** 2
    return np.asarray(np.exp(-apart / 2) / np.exp(-apart / 2).sum())


@compiled
def lagged(load: Floats, at: Ints, times: Floats) -> Floats:
    """(len(at), times): the part of a daily load's rise that each exponential has followed."""
    followed, left = np.empty((len(load), len(times))), np.zeros(len(times))
    kept = np.exp(-1 / times)
    # A day's step falls, on average, in the middle of that day.
    fresh = np.sqrt(kept)
    for day in range(len(load)):
        step = load[day] - load[max(day - 1, 0)]
        for k in range(len(times)):
            left[k] = left[k] * kept[k] + step * fresh[k]
            followed[day, k] = load[day] - load[0] - left[k]
    return followed[at]
