"""A Kalman filter for what no factor explains: lasting drift, passing departures and noise.

It runs on the readings' real dates. Filtering the factors along with the readings turns a
regression with such errors into an ordinary one. Variances are multiples of the noise's.
"""

from dataclasses import dataclass

import numpy as np

from dam_gui.support.arrays import Floats, Matrix
from dam_gui.support.clock import YEAR, Day
from dam_gui.support.compiling import compiled

UNKNOWN = 1e7
"""A variance so large that nothing is assumed."""


@dataclass(frozen=True)
class Noise:
    drift: float
    """The variance that a random walk gains in a year."""
    passing: float
    """The variance of departures that fade."""
    memory: float
    """The days in which they fade to 1/e."""


@dataclass(frozen=True)
class ObservationVariances:
    """For each reading: how restless the dam was then, and what is added to the usual variances."""

    unrest: Floats
    doubt: Floats
    """Added to the reading's own noise."""
    jump: Floats
    """Added to the drift since the reading before."""


@dataclass(frozen=True)
class State:
    day: Day
    means: Matrix
    """(2, columns): drift and passing departure."""
    covariance: Floats
    """The variance of the drift, their covariance, and the variance of the departure."""


@dataclass(frozen=True)
class Filtered:
    innovations: Floats
    """(readings, columns): each value less what was expected, over its standard deviation."""
    variances: Floats
    gains: Floats
    end: State


def run_filter(
    days: Floats,
    columns: Floats,
    noise: Noise,
    reliability: ObservationVariances,
    start: State | None = None,
) -> Filtered:
    if start is None:
        unknown = np.array([UNKNOWN, 0, noise.passing * reliability.unrest[0]])
        start = State(days[0], np.zeros((2, columns.shape[1])), unknown)
    # `start` may come from a file, and the compiled loop checks no index.
    means = start.means.reshape(2, columns.shape[1]).copy()
    covariance = start.covariance.reshape(3).copy()
    steps = np.diff(days, prepend=start.day)
    fading = np.exp(-steps / noise.memory)
    innovations, variances, gains = _forward(
        np.ascontiguousarray(columns),
        fading,
        reliability.unrest * noise.drift * steps / YEAR + reliability.jump,
        reliability.unrest * noise.passing * (1 - fading**2),
        reliability.unrest + reliability.doubt,
        means,
        covariance,
    )
    return Filtered(innovations, variances, gains, State(float(days[-1]), means, covariance))


@dataclass(frozen=True)
class Hindsight:
    """For each reading, the size and variance of its error if it alone were wild, and of a step
    if one came just before it (Harvey and Koopman's auxiliary residuals)."""

    error: Floats
    error_variance: Floats
    step: Floats
    step_variance: Floats


def look_back(
    days: Floats, residual: Floats, noise: Noise, reliability: ObservationVariances
) -> Hindsight:
    filtered = run_filter(days, residual[:, None], noise, reliability)
    fading = np.exp(-np.diff(days, prepend=days[0]) / noise.memory)
    return Hindsight(
        *_backward(filtered.innovations[:, 0], filtered.variances, filtered.gains, fading)
    )


@compiled
def _forward(
    columns: Floats,
    fading: Floats,
    drifting: Floats,
    stirring: Floats,
    noise: Floats,
    means: Floats,
    covariance: Floats,
) -> tuple[Floats, Floats, Floats]:
    count, width = columns.shape
    innovations, variances, gains = np.empty((count, width)), np.empty(count), np.empty((count, 2))
    drift, passing = means[0], means[1]
    p11, p12, p22 = covariance[0], covariance[1], covariance[2]
    for i in range(count):
        fade = fading[i]
        p11, p12, p22 = p11 + drifting[i], p12 * fade, p22 * fade * fade + stirring[i]
        c1, c2 = p11 + p12, p12 + p22
        variance = c1 + c2 + noise[i]
        k1, k2, unit = c1 / variance, c2 / variance, 1 / np.sqrt(variance)
        for j in range(width):
            innovation = columns[i, j] - drift[j] - fade * passing[j]
            innovations[i, j] = innovation * unit
            drift[j] += k1 * innovation
            passing[j] = fade * passing[j] + k2 * innovation
        p11, p12, p22 = p11 - c1 * k1, p12 - c1 * k2, p22 - c2 * k2
        variances[i], gains[i, 0], gains[i, 1] = variance, k1, k2
    covariance[0], covariance[1], covariance[2] = p11, p12, p22
    return innovations, variances, gains


@compiled
def _backward(innovations: Floats, variances: Floats, gains: Floats, fading: Floats) -> Floats:
    found = np.empty((4, len(innovations)))
    r1 = r2 = n11 = n12 = n22 = 0.0
    for i in range(len(innovations) - 1, -1, -1):
        k1, k2, fade = gains[i, 0], gains[i, 1], fading[i]
        m1, m2 = n11 * k1 + n12 * k2, n12 * k1 + n22 * k2
        score = innovations[i] / np.sqrt(variances[i]) - k1 * r1 - k2 * r2
        precision = 1 / variances[i] + k1 * m1 + k2 * m2
        r1, r2 = r1 + score, (r2 + score) * fade
        n11, n12 = n11 - 2 * m1 + precision, (n12 - m1 - m2 + precision) * fade
        n22 = (n22 - 2 * m2 + precision) * fade * fade
        found[0, i], found[1, i] = score / precision, 1 / precision
        found[2, i], found[3, i] = r1 / n11, 1 / n11
    return found
