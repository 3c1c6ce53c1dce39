"""The expected reading: seven one-step forecasts, combined by their recent errors.

It adapts to whatever a point does, so it is shown but never decides a status.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from dam_gui.settlement.models.factors import smoothed
from dam_gui.settlement.monitoring.online import Sums, regressed, stacked
from dam_gui.settlement.records.load_registry import LOADS
from dam_gui.settlement.records.loads import Loads
from dam_gui.settlement.records.series import Series
from dam_gui.support.arrays import Floats, Mask
from dam_gui.support.clock import YEAR
from dam_gui.support.compiling import compiled

_YEARS, _YEAR_FADES = 6, 0.6
# In readings' worth: how firmly a regression is held to no change, or to the model's.
_RIDGE, _CORRECTION_RIDGE = 5.0, 10.0


@dataclass(frozen=True)
class ByModel:
    """What the trained model said of each reading; NaN before it began."""

    misses: Floats
    moves: Floats
    """Since the reading before, by its frozen coefficients alone."""
    blind: Mask
    reset: Mask


@dataclass(frozen=True)
class Combination:
    """All that it has learned up to its last reading."""

    loads: tuple[str, ...]
    outlier_size: float
    last: float
    track: Series
    """The last years' movement, without wild readings and changes of datum."""
    misses: Floats
    """The model's last two."""
    sums: tuple[Sums | None, Sums | None, Sums | None, Sums | None] = (None, None, None, None)
    """Of the three regressions, and of the forecasts' errors."""

    @classmethod
    def starting(cls, readings: Series, loads: tuple[str, ...], outlier_size: float) -> Self:
        """With only the first of the readings known."""
        track = Series(readings.days[0] + np.array([-1.0, 0]), np.zeros(2))
        return cls(loads, outlier_size, float(readings.values[0]), track, np.zeros(2))

    def follow(self, loads: Loads, readings: Series, model: ByModel) -> tuple[Floats, Self]:
        """What is expected of each daily reading from those before it, and what it then knows."""
        told = np.isfinite(model.misses)
        misses, moves = np.nan_to_num(model.misses), np.nan_to_num(model.moves)
        modelled, limit = readings.values - misses, self.outlier_size
        believed, taught = _believe(
            self.last, readings.values, modelled, model.blind, model.reset, limit
        )
        before = believed[:-1]
        changes = np.where(taught, readings.values - before, moves)
        track = Series(
            np.r_[self.track.days, readings.days],
            np.r_[self.track.values, self.track.values[-1] + np.cumsum(changes)],
        )
        recent = track[-len(readings) - 2 :]
        waits, last_change = np.diff(recent.days)[1:], np.diff(recent.values)[:-1]
        missed = np.r_[self.misses, (misses * taught).clip(-limit, limit)]
        by_model, season = modelled - before, _in_earlier_years(track, recent.days[1:])
        elastic, pushes = _causes(loads, self.loads, recent.days)

        habits = [waits, last_change, season, *pushes]
        faults = [by_model, moves, missed[1:-1], missed[:-2], last_change, *elastic]
        creep, creep_sums = regressed(habits, changes, taught, _RIDGE, self.sums[0])
        whole, whole_sums = regressed([*habits, *elastic], changes, taught, _RIDGE, self.sums[1])
        correction, correction_sums = regressed(
            faults, missed[2:], taught & told, _CORRECTION_RIDGE, self.sums[2]
        )
        forecasts = [by_model, by_model + correction, moves, 0 * moves, season, creep, whole]
        change, error_sums = stacked(forecasts, changes, taught & told, limit, self.sums[3])
        # After a gross step the model lags, and the weights have not learned that.
        change = np.where(np.r_[True, taught[:-1]], change, moves)
        # With no reading to go on from, the model is all that there is.
        alone = model.blind | (before != np.r_[self.last, readings.values[:-1]])
        return np.where(alone, modelled, before + change), type(self)(
            self.loads,
            limit,
            float(believed[-1]),
            track[max(len(track.until(track.days[-1] - _YEARS * YEAR)) - 2, 0) :],
            missed[-2:],
            (creep_sums, whole_sums, correction_sums, error_sums),
        )


@compiled
def _believe(
    last: float, values: Floats, modelled: Floats, blind: Mask, reset: Mask, limit: float
) -> tuple[Floats, Mask]:
    """Where the point is taken to be, first and after each reading; and which changes teach.

    The model's value stands in for a blind reading, and for a lone one that is far from both that
    and the last. Further ones as far off are believed, but such a step is no habit to learn.
    """
    believed, taught = np.full(len(values) + 1, last), np.zeros(len(values), np.bool_)
    doubted = wild = False
    for i in range(len(values)):
        was_wild = wild
        wild = min(abs(values[i] - modelled[i]), abs(values[i] - believed[i])) > limit
        taught[i] = not (wild or doubted or blind[i] or reset[i])
        doubted = (blind[i] or (wild and not (doubted or was_wild))) and not reset[i]
        believed[i + 1] = modelled[i] if doubted else values[i]
    return believed, taught


def _in_earlier_years(track: Series, days: Floats) -> Floats:
    """The mean movement between each two of these dates, the latest years counting most."""
    ago = np.arange(1, _YEARS + 1)[:, None]
    then = days - ago * YEAR
    known = (then[:, :-1] >= track.days[0]) & (then[:, 1:] <= days[:-1])
    weights, moved = _YEAR_FADES**ago * known, np.diff(np.interp(then, track.days, track.values))
    return np.asarray((weights * moved).sum(axis=0) / np.maximum(weights.sum(axis=0), 1e-9))


def _causes(
    loads: Loads, names: tuple[str, ...], days: Floats
) -> tuple[list[Floats], list[Floats]]:
    """For each day from the third: the changes of load, whose effect goes when they do; and the
    rain and drawdown of this interval and the last, which push creep on for good."""
    at, elastic, pushes = loads.index(days), [], []
    for name in names:
        load = loads.values[name]
        if LOADS[name].summed:
            fallen = np.diff(np.cumsum(load)[at])
            elastic.append(np.diff(smoothed(load, 10.0)[at]))
            pushes += [fallen[1:], fallen[:-1], (fallen**2 / np.diff(days))[1:]]
            continue
        risen = np.diff(load[at])
        elastic += [risen, *(np.diff(smoothed(load, lag)[at]) for lag in (5.0, 30.0))]
        if name == "level":
            elastic.append(risen * (load - smoothed(load, YEAR))[at[1:]])
            pushes += [(-risen[1:]).clip(0), (-risen[:-1]).clip(0)]
    return [change[1:] for change in elastic], pushes
