"""The rolling-origin backtest: held-out scores, the weights of the mix, and the bands."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.special import stdtrit

from dam_gui.settlement.records.series import Series
from dam_gui.support.arrays import Floats
from dam_gui.support.clock import Day

_ORIGINS = (0.5, 0.6, 0.7, 0.8, 0.9)
HORIZON = 0.2
"""How far each fold forecasts, as a share of the record's span."""
FEWEST_AT_ORIGIN = 4


def origins(readings: Series) -> list[float]:
    """Days of readings, each with enough before it and at least one after."""
    days = np.unique(np.floor(readings.days))
    last = np.searchsorted(days, days[0] + np.array(_ORIGINS) * (days[-1] - days[0]), "right") - 1
    return [float(day) for day in days[np.unique(last.clip(FEWEST_AT_ORIGIN - 1, len(days) - 2))]]


@dataclass(frozen=True)
class Fold:
    """What each model, trained up to `origin`, forecast for the readings that followed."""

    origin: Day
    measured: Series
    predicted: dict[str, Floats]
    loading: bool = False
    """Whether new fill or water came in its time."""

    def __post_init__(self) -> None:
        if {len(values) for values in self.predicted.values()} != {len(self.measured) or None}:
            raise ValueError("each model forecasts each of one or more readings")


@dataclass(frozen=True)
class Score:
    rmse: float
    mae: float
    r2: float

    @classmethod
    def of(cls, measured: Floats, predicted: Floats) -> Self:
        errors, variance = predicted - measured, measured.var()
        r2 = 1 - np.mean(errors**2) / variance if variance > 0 else np.nan
        return cls(float(np.sqrt(np.mean(errors**2))), float(np.abs(errors).mean()), float(r2))


def pooled(folds: Sequence[Fold], name: str) -> tuple[Floats, Floats]:
    """Measured and predicted values of all folds."""
    return (
        np.concatenate([fold.measured.values for fold in folds]),
        np.concatenate([fold.predicted[name] for fold in folds]),
    )


@dataclass(frozen=True)
class Band:
    """The 95 % band's half width: `start` at the origin, growing with the days ahead."""

    start: float
    span: float

    @classmethod
    def of(cls, folds: Sequence[Fold], name: str, span: float, noise: float) -> Self:
        """`noise` is the least standard deviation that a forecast of one reading can have."""
        measured, predicted = pooled(folds, name)
        ahead = np.concatenate([fold.measured.days - fold.origin for fold in folds])
        spread = np.sqrt(np.mean(((predicted - measured) / _growth(ahead / span)) ** 2))
        distinct = len(np.unique(np.concatenate([fold.measured.days for fold in folds])))
        return cls(float(stdtrit(distinct, 0.975) * max(spread, noise)), span)

    def half_width(self, days_ahead: Floats) -> Floats:
        return self.start * _growth(days_ahead / self.span)


def _growth(ahead: Floats) -> Floats:
    """Noise, drift and an error in the rate. A few folds can tell only their sum."""
    return np.asarray(np.sqrt(1 + 8 * ahead + 10 * ahead**2))
