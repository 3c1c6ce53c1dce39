"""What a forecast means for the dam: its rate, its end, and when a limit would be reached."""

from dataclasses import dataclass

import numpy as np

from dam_gui.settlement.forecast.fitting import Fit
from dam_gui.settlement.forecast.prediction import forecast
from dam_gui.settlement.models.factors import Part
from dam_gui.settlement.records.loads import Environment
from dam_gui.settlement.records.series import Series
from dam_gui.support.arrays import Floats, Mask
from dam_gui.support.clock import MONTH, YEAR

FURTHEST_YEARS = 30
_SHORTEST_FOR_FINAL = 2 * YEAR
# Laws with shapes at or below zero never end; those just above take centuries.
_SHAPES = np.array(
    [-0.9, -0.6, -0.3, -0.1, 0.05, 0.2, 0.35, 0.5, 0.7, 0.85, 1, 1.2, 1.5, 2, 3, 5, 10, 50]
)
_ENDING_SHAPE = 0.3


@dataclass(frozen=True)
class Final:
    expected: float
    least: float
    most: float


@dataclass(frozen=True)
class Outlook:
    monthly_rate: float
    """Of creep alone, over the month after the last reading."""
    yearly_rate: float
    """Over the year after it."""
    final: Final | None
    """At average loads; None where the record does not show that creep ends."""


def outlook(fit: Fit, environment: Environment, start: float) -> Outlook:
    days = np.r_[fit.readings.days, start + np.array([0, MONTH, YEAR])]
    parts = forecast(fit, environment, days).parts
    now, next_month, next_year = parts[Part.CREEP][-3:]
    reversible = sum(values[:-3] for part, values in parts.items() if part is not Part.CREEP)
    recent = fit.readings.days > fit.last_day - 3 * YEAR
    creep = fit.readings.values - reversible + np.asarray(reversible)[recent].mean()
    # A young dam has no one creep curve: its final settlement goes by the loads still to come.
    steady = fit.has_skill and not fit.young
    final = final_settlement(Series(fit.readings.days, creep)) if steady else None
    return Outlook(float(next_month - now), float(next_year - now), final)


def final_settlement(creep: Series) -> Final | None:
    """Fits (1 - (1 + t/τ)^-m) / m for many τ and m: a power law below m = 0, a logarithm at 0,
    a hyperbola at 1 and an exponential as m grows. There is an answer only if every law that
    fits about as well as the best one comes to an end."""
    if creep.span < _SHORTEST_FOR_FINAL:
        return None
    age, values = _block_means((creep.days - creep.days[0]) / creep.span, creep.values)
    if len(age) < 8:
        return None
    shape = _SHAPES[:, None, None]
    time = np.geomspace(0.003, 5, 160)[None, :, None] * np.maximum(shape, 1)
    laws = (1 - (1 + age / time) ** -shape) / shape
    centred = laws - laws.mean(axis=2, keepdims=True)
    amount = centred @ (values - values.mean()) / ((centred**2).sum(axis=2) + 1e-12)
    misfit = ((values - values.mean() - amount[..., None] * centred) ** 2).sum(axis=2)
    ends = values.mean() + amount * (1 / _SHAPES[:, None] - laws.mean(axis=2))
    # Neighbouring means are not independent, so a law may miss by twice as much as the best.
    plausible = misfit <= 2 * misfit.min()
    if plausible[_SHAPES < _ENDING_SHAPE].any():
        return None
    scatter = 2 * np.sqrt(misfit.min() / len(age))
    least, most = ends[plausible].min() - scatter, ends[plausible].max() + scatter
    if most - least > np.ptp(values):
        return None
    return Final(float(ends.flat[misfit.argmin()]), float(least), float(most))


@dataclass(frozen=True)
class Reaching:
    """Days; None where it does not happen within `FURTHEST_YEARS`."""

    expected: float | None
    earliest: float | None = None
    """When the near edge of the 95 % band gets there."""
    latest: float | None = None


def limit_reached(fit: Fit, environment: Environment, sound: Series, limit: float) -> Reaching:
    """When the settlement, up or down, is as large as `limit`, on typical years."""
    weeks = sound.days[-1] + np.arange(1, FURTHEST_YEARS * YEAR, 7)
    ahead = forecast(fit, environment, weeks, start=sound[-1:])
    edge = np.maximum(np.abs(ahead.lower), np.abs(ahead.upper))
    return Reaching(
        _first(ahead.days, np.abs(ahead.predicted) >= limit), _first(ahead.days, edge >= limit)
    )


def _first(days: Floats, happens: Mask) -> float | None:
    return float(days[happens.argmax()]) if happens.any() else None


def _block_means(age: Floats, values: Floats) -> tuple[Floats, Floats]:
    """Thirty stretches of equal time. The first fifth, with first filling, is left out."""
    kept = age >= 0.2
    block = ((age[kept] - 0.2) / 0.8 * 29.999).astype(int)
    counts = np.bincount(block)
    return (
        np.bincount(block, age[kept])[counts > 0] / counts[counts > 0],
        np.bincount(block, values[kept])[counts > 0] / counts[counts > 0],
    )
