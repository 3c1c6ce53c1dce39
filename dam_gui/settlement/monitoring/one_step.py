"""The next reading, given all before it: the state-space regression run on past its training."""

from dataclasses import dataclass

import numpy as np

from dam_gui.settlement.models.factors import matrix
from dam_gui.settlement.models.state_space.kalman import UNKNOWN, ObservationVariances, run_filter
from dam_gui.settlement.models.state_space.regression import StateSpace
from dam_gui.settlement.records.loads import Loads
from dam_gui.settlement.records.series import Series
from dam_gui.support.arrays import Floats, Mask
from dam_gui.support.compiling import compiled

# The runs of readings whose joint departure is tested; the last is all of them.
_RUNS = np.array([1, 2, 3, 5, 8, 12, 18, 27, 40, 60, 90, 135, 200, 400, 800, 1e9])
_MOST_SET_ASIDE = 50


@dataclass(frozen=True)
class Followed:
    expected: Floats
    spread: Floats
    """The standard deviation of each reading about `expected`."""
    departure: Floats
    """Of the runs that end at each reading, the one furthest from the frozen model, signed, in
    standard deviations."""
    run: Floats
    """How many readings that run has."""


def follow(
    model: StateSpace,
    loads: Loads,
    readings: Series,
    blind: Mask | None = None,
    reset: Mask | None = None,
    outlier_size: float = np.inf,
) -> Followed:
    """`readings` are daily. Nothing is learned from `blind` ones, nor from a lone one that is
    more than `outlier_size` away; at a `reset` the datum is found anew."""
    fit, nowhere = model.likeliest, np.zeros(len(readings), bool)
    columns = np.column_stack([matrix(model.groups(loads, readings.days)), readings.values])
    columns -= model.last_row
    ignored = (nowhere if blind is None else blind).copy()
    jump = np.where(nowhere if reset is None else reset, UNKNOWN, 0.0)
    for _ in range(_MOST_SET_ASIDE):
        reliability = ObservationVariances(
            np.ones(len(readings)), np.where(ignored, UNKNOWN, 0.0), jump
        )
        filtered = run_filter(readings.days, columns, fit.noise, reliability, fit.end)
        frozen, scale = filtered.innovations @ fit.residual_weights, np.sqrt(filtered.variances)
        # A second reading as far off is believed: the dam, or the datum, has moved.
        lone = (
            (np.abs(frozen * scale) > outlier_size)
            & ~ignored
            & ~np.r_[False, ignored[:-1]]
            & (jump == 0)
        )
        if not lone.any():
            break
        ignored[lone.argmax()] = True
    leverage = filtered.innovations[:, :-1] @ fit.root.reshape(2 * [len(fit.coefficients)]).T
    innovations, uncertainty = _relearn(frozen, leverage)
    variance = filtered.variances * (1 + uncertainty) - reliability.doubt
    counted = (~ignored & (jump == 0)).astype(float)
    # Years after training the frozen creep law is vague, and what has been read since is a
    # sharper test of a fresh drift. The frozen test stays for one too slow for that.
    slow = _strongest_run(frozen, leverage, counted, _RUNS)
    fresh = _strongest_run(
        innovations / np.sqrt(1 + uncertainty), leverage[:, :0].copy(), counted, _RUNS
    )
    departure, run = np.where(np.abs(slow[0]) >= np.abs(fresh[0]), slow, fresh)
    return Followed(
        readings.values - innovations * scale,
        np.sqrt(fit.variance * variance),
        departure / np.sqrt(fit.variance),
        run,
    )


@compiled
def _relearn(residuals: Floats, leverage: Floats) -> tuple[Floats, Floats]:
    """Recursive least squares: each residual less what those before it say of the coefficients."""
    count, width = leverage.shape
    shift, covariance = np.zeros(width), np.eye(width)
    innovations, uncertainty = np.empty(count), np.empty(count)
    for i in range(count):
        pull = covariance @ leverage[i]
        innovations[i], uncertainty[i] = residuals[i] - shift @ leverage[i], pull @ leverage[i]
        for j in range(width):
            gain = pull[j] / (1 + uncertainty[i])
            shift[j] += gain * innovations[i]
            for k in range(width):
                covariance[j, k] -= gain * pull[k]
    return innovations, uncertainty


@compiled
def _strongest_run(
    residuals: Floats, leverage: Floats, counted: Floats, runs: Floats
) -> tuple[Floats, Floats]:
    """A run's sum varies by its length, and by the doubt in the frozen coefficients."""
    count, width = leverage.shape
    sums = np.zeros((count + 1, width + 2))
    strongest, length = np.zeros(count), np.ones(count)
    for i in range(count):
        sums[i + 1, 0], sums[i + 1, 1] = sums[i, 0] + residuals[i], sums[i, 1] + counted[i]
        sums[i + 1, 2:] = sums[i, 2:] + leverage[i]
        for run in runs:
            first = max(i + 1 - int(run), 0)
            gained = sums[i + 1] - sums[first]
            size = gained[0] / np.sqrt(max(gained[1], 1.0) + (gained[2:] ** 2).sum())
            if abs(size) > abs(strongest[i]):
                strongest[i], length[i] = size, i + 1 - first
            if first == 0:
                break
    return strongest, length
