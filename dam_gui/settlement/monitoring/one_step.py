"""The next reading, given all before it: a trained model run on past its training."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from dam_gui.settlement.models.factors import matrix
from dam_gui.settlement.models.fill_creep.inference import whiten
from dam_gui.settlement.models.fill_creep.model import FillCreep
from dam_gui.settlement.models.state_space.kalman import UNKNOWN, ObservationVariances, run_filter
from dam_gui.settlement.models.state_space.regression import StateSpace
from dam_gui.settlement.records.loads import Loads
from dam_gui.settlement.records.series import Series
from dam_gui.support.arrays import Floats, Mask
from dam_gui.support.clock import MONTH, YEAR
from dam_gui.support.compiling import compiled

# The runs of readings whose joint departure is tested; the last is all of them.
_RUNS = np.array([1, 2, 3, 5, 8, 12, 18, 27, 40, 60, 90, 135, 200, 400, 800, 1e9])
_MOST_SET_ASIDE = 50
_ONSETS_APART, _MOST_ONSETS = 30, 240
# A drift is looked for in no less than so many days: the tests of runs are for quicker ones.
_SHORTEST_DRIFT = 80
# A young dam's stage ahead is never quite that on which its errors were measured.
_LEAST_MISFIT, _WATER_MISFIT, _LEAST_DRIFT = 0.05, 0.1, 1.0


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
    drift: Floats
    drift_run: Floats
    """The same for the likeliest steady drift."""
    moves: Floats
    """Since the reading before, by the frozen coefficients alone."""
    vagueness: Floats
    """How many times the doubt in the coefficients widens `spread`."""


@dataclass(frozen=True)
class _Whitened:
    """In units of the noise, whose variance is `unit`."""

    residuals: Floats
    leverage: Floats
    """What each of the model's doubts, of standard size, would add to the residuals."""
    drifts: Floats
    """What each of the drifts that are looked for would add."""
    variances: Floats
    unit: float
    moves: Floats


def follow(
    model: StateSpace | FillCreep,
    loads: Loads,
    readings: Series,
    blind: Mask | None = None,
    reset: Mask | None = None,
    outlier_size: float = np.inf,
) -> Followed:
    """`readings` are daily. Nothing is learned from `blind` ones, nor from a lone one that is
    more than `outlier_size` away; at a `reset` the datum is found anew."""
    nowhere = np.zeros(len(readings), bool)
    ignored = (nowhere if blind is None else blind).copy()
    jump = np.where(nowhere if reset is None else reset, UNKNOWN, 0.0)
    onsets = np.arange(model.last_day, readings.days[-1], _ONSETS_APART)[:_MOST_ONSETS]
    drifts = (readings.days[:, None] - onsets).clip(0)
    whitening = (
        _of_young(model, loads, readings, drifts)
        if isinstance(model, FillCreep)
        else _of_operating(model, loads, readings, drifts)
    )
    for _ in range(_MOST_SET_ASIDE):
        seen = whitening(doubt := np.where(ignored, UNKNOWN, 0.0), jump)
        frozen, scale = seen.residuals, np.sqrt(seen.variances)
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
    relearned, uncertainty = _relearn(np.column_stack([frozen, seen.drifts]), seen.leverage)
    innovations, standard = relearned[:, 0], relearned / np.sqrt(1 + uncertainty)[:, None]
    counted = (~ignored & (jump == 0)).astype(float)
    # Years after training the frozen creep law is vague, and what has been read since is a
    # sharper test of a fresh step. The frozen test stays for a movement too slow for that.
    slow = _strongest_run(frozen, seen.leverage, counted, _RUNS)
    fresh = _strongest_run(standard[:, 0].copy(), seen.leverage[:, :0].copy(), counted, _RUNS)
    departure, run = np.where(np.abs(slow[0]) >= np.abs(fresh[0]), slow, fresh)
    drift, drift_run = _strongest_drift(standard, readings.days, onsets)
    return Followed(
        readings.values - innovations * scale,
        np.sqrt(seen.unit * (seen.variances * (1 + uncertainty) - doubt)),
        departure / np.sqrt(seen.unit),
        run,
        drift / np.sqrt(seen.unit),
        drift_run,
        seen.moves,
        np.sqrt(1 + uncertainty),
    )


def _strongest_drift(standard: Floats, days: Floats, onsets: Floats) -> tuple[Floats, Floats]:
    """The likelihood-ratio test of a drift from each onset: the readings' innovations, in the
    first column, against those that each drift would cause."""
    own, drifts = standard[:, :1], standard[:, 1:]
    sizes = np.cumsum(own * drifts, axis=0) / np.sqrt(np.cumsum(drifts**2, axis=0) + 1e-9)
    sizes *= days[:, None] - onsets > _SHORTEST_DRIFT
    best, rows = np.abs(sizes).argmax(axis=1), np.arange(len(days))
    return sizes[rows, best], np.maximum(rows + 1 - np.searchsorted(days, onsets[best], "right"), 1)


def _of_operating(
    model: StateSpace, loads: Loads, readings: Series, drifts: Floats
) -> Callable[[Floats, Floats], _Whitened]:
    fit = model.likeliest
    columns = np.column_stack([matrix(model.groups(loads, readings.days)), readings.values])
    columns -= model.last_row
    root = fit.root.reshape(2 * [len(fit.coefficients)])

    def whitened(doubt: Floats, jump: Floats) -> _Whitened:
        reliability = ObservationVariances(np.ones(len(readings)), doubt, jump)
        filtered = run_filter(readings.days, columns, fit.noise, reliability, fit.end)
        still = replace(fit.end, means=np.zeros((2, drifts.shape[1])))
        seen, drifting = (
            filtered.innovations,
            run_filter(readings.days, drifts, fit.noise, reliability, still),
        )
        return _Whitened(
            seen @ fit.residual_weights,
            seen[:, :-1] @ root.T,
            drifting.innovations,
            filtered.variances,
            fit.variance,
            np.diff(columns[:, :-1] @ model.coefficients, prepend=0),
        )

    return whitened


def _of_young(
    model: FillCreep, loads: Loads, readings: Series, drifts: Floats
) -> Callable[[Floats, Floats], _Whitened]:
    """Its errors grow with the movement that it expects, never with that which is measured."""
    told, doubts, by_water = model.doubts(loads, readings.days)
    errors, waits = model.errors, np.diff(readings.days, prepend=model.last_day)
    missed = (max(errors.misfit, _LEAST_MISFIT) * np.diff(told)) ** 2
    missed += (_WATER_MISFIT * np.diff(by_water)) ** 2
    lasting = missed * np.maximum(MONTH / waits, 1) / errors.noise**2
    lasting += max(errors.drift, _LEAST_DRIFT) * waits / YEAR
    ahead = np.column_stack([readings.values - told[1:], drifts])
    columns, width = (
        np.hstack([doubts / errors.noise, np.pad(ahead, ((1, 0), (0, 0)))]),
        doubts.shape[1],
    )

    def whitened(doubt: Floats, jump: Floats) -> _Whitened:
        first = max(model.level_variance / errors.noise**2, 0.1)
        seen, variances, _ = whiten(columns, np.r_[0, lasting + jump], np.r_[first, 1 + doubt])
        return _Whitened(
            seen[:, width].copy(),
            seen[:, :width].copy(),
            seen[:, width + 1 :],
            variances,
            errors.noise**2,
            np.diff(told),
        )

    return whitened


@compiled
def _relearn(columns: Floats, leverage: Floats) -> tuple[Floats, Floats]:
    """Recursive least squares: each row less what those before it say of the coefficients."""
    count, width = leverage.shape
    shift, covariance = np.zeros((width, columns.shape[1])), np.eye(width)
    innovations, uncertainty = np.empty(columns.shape), np.empty(count)
    for i in range(count):
        pull = covariance @ leverage[i]
        innovations[i], uncertainty[i] = columns[i] - leverage[i] @ shift, pull @ leverage[i]
        for j in range(width):
            gain = pull[j] / (1 + uncertainty[i])
            for k in range(columns.shape[1]):
                shift[j, k] += gain * innovations[i, k]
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
