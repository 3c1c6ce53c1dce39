"""Bayesian regression with no negative coefficient, and errors that grow with the movement."""

from dataclasses import dataclass

import numpy as np

from dam_gui.settlement.records.series import Series
from dam_gui.support.arrays import Floats
from dam_gui.support.bounds import Positive
from dam_gui.support.clock import MONTH, YEAR
from dam_gui.support.compiling import compiled


@dataclass(frozen=True)
class Errors:
    noise: Positive
    """The standard deviation of one reading."""
    misfit: Positive
    """The share of a month's movement that the model misses."""
    forgetting: float = 0
    """How much more it misses of the oldest movement, as a logarithm."""
    drift: Positive = 0.3
    """The variance that a benchmark's own wandering gains in a year, in that of the noise."""

    def lasting(self, readings: Series, movement: Floats) -> Floats:
        """The variance that each interval adds for good. So filling, where the movement is
        large, says little about creep, and its errors do not reach into the rest."""
        waits = np.diff(readings.days, prepend=readings.days[0] - 7)
        age = (readings.days[-1] - readings.days) / max(readings.span, 1)
        missed = (self.misfit * movement) ** 2 * np.maximum(MONTH / waits, 1)
        return np.asarray(
            missed * np.exp(self.forgetting * age) + self.drift * self.noise**2 * waits / YEAR
        )


@dataclass(frozen=True)
class Solved:
    """One row for each law."""

    coefficients: Floats
    covariance: Floats
    evidence: Floats


def solve(whitened: Floats, mean: Floats, covariance: Floats) -> Solved:
    """`whitened` is (laws, rows, columns), the readings last. The others are the normal prior's."""
    gram, precision = whitened.mT @ whitened, np.linalg.inv(covariance)
    pull = (precision @ mean[..., None])[..., 0]
    normal, moments = gram[:, :-1, :-1] + precision, gram[:, :-1, -1] + pull
    found = _least_squares_above_zero(normal, moments)
    misfit = gram[:, -1, -1] + (pull * mean).sum(-1) - (found * moments).sum(-1)
    volume = np.linalg.slogdet(normal)[1] + np.linalg.slogdet(covariance)[1]
    return Solved(found, np.linalg.inv(normal), -(misfit + volume) / 2)


@compiled
def whiten(columns: Floats, lasting: Floats, noise: Floats) -> tuple[Floats, Floats, Floats]:
    """A Kalman filter for a level that wanders: the standardised innovations of each column, their
    variances, and each column's filtered level at the end. The first row only sets the level.
    `noise` is each reading's variance."""
    count, width = columns.shape
    innovations, variances = np.empty((count - 1, width)), np.empty(count - 1)
    level, doubt = columns[0].copy(), noise[0]
    for i in range(1, count):
        doubt += lasting[i]
        variance = variances[i - 1] = doubt + noise[i]
        gain, unit = doubt / variance, 1 / np.sqrt(variance)
        for j in range(width):
            innovation = columns[i, j] - level[j]
            innovations[i - 1, j] = innovation * unit
            level[j] += gain * innovation
        doubt *= noise[i] / variance
    return innovations, variances, level


@compiled
def _least_squares_above_zero(normal: Floats, moments: Floats) -> Floats:
    """By an active set, which starts with every coefficient free."""
    found = np.zeros(moments.shape)
    for law in range(len(moments)):
        free, size = np.ones(moments.shape[1], np.bool_), np.sqrt(np.diag(normal[law]))
        for _ in range(40):
            kept, trial = np.flatnonzero(free), np.zeros(len(free))
            if len(kept):
                trial[kept] = np.linalg.solve(normal[law][kept][:, kept], moments[law][kept])
            if trial.min() < 0:
                free[np.argmin(trial * size)] = False
                continue
            found[law] = trial
            gain = (moments[law] - normal[law] @ trial) / size * ~free
            if gain.max() < 1e-6:
                break
            free[gain.argmax()] = True
    return found
