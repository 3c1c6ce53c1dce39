"""How much of a period's movement is put down to water, season, fill and creep."""

from dataclasses import dataclass

import numpy as np

from dam_gui.settlement.forecast.fitting import Fit
from dam_gui.settlement.forecast.prediction import forecast
from dam_gui.settlement.models.factors import Part
from dam_gui.settlement.models.preparation import prepare
from dam_gui.settlement.models.stepwise import Regression
from dam_gui.settlement.models.training import total
from dam_gui.settlement.periods.characteristics import within
from dam_gui.settlement.records.record import Record
from dam_gui.support.clock import YEAR, Period

_LEAST_READINGS, _LEAST_IN_PERIOD = 24, 4
_REGRESSED_YEARS = 5


@dataclass(frozen=True)
class Causes:
    """Water and season come and go, so theirs is a range; fill and creep are a change. NaN is for
    a cause that the model does not have."""

    water: float
    season: float
    fill: float
    creep: float
    unexplained: float
    """The root mean square of what is left."""
    explained: float
    """The share of the period's variance."""
    trained: bool
    """By the point's own model, rather than a stepwise regression made for the purpose."""


def causes_of(record: Record, period: Period, fit: Fit | None) -> Causes | None:
    """None where the readings are too few, or a young dam's point has no model of its own."""
    record = record.until(period.last)
    if len(within(record.readings.daily(), period)) < _LEAST_IN_PERIOD:
        return None
    if fit and fit.readings.days[0] <= max(period.first, record.readings.days[0] // 1 + 31):
        read = within(record.readings.daily(), period)
        told = forecast(fit, record.environment, read.days)
        parts, predicted = told.parts, told.predicted
    else:
        recent, fit = record.since(period.last - _REGRESSED_YEARS * YEAR), None
        if len(recent.readings.daily()) < _LEAST_READINGS or record.staged().young:
            return None
        data = prepare(recent)
        read = within(data.readings, period)
        if len(read) < _LEAST_IN_PERIOD or not data.basis.seasonal:
            return None
        parts = Regression.fit(data.basis, data.loads, data.readings).parts(data.loads, read.days)
        predicted = total(parts)
    left, variance = np.var(read.values - predicted), np.var(read.values)
    cycles = (np.ptp(parts[Part.WATER]), np.ptp(parts[Part.SEASON] + parts[Part.LEARNED]))
    fill, creep = (parts[part][-1] - parts[part][0] for part in (Part.FILL, Part.CREEP))
    # Loads that move together can be given huge shares that cancel.
    if max(cycles) > 3 * np.ptp(read.values):
        return None
    loads = record.environment.series
    return Causes(
        float(cycles[0]) if "level" in loads else np.nan,
        float(cycles[1]),
        float(fill) if "fill" in loads else np.nan,
        float(creep),
        float(left**0.5),
        float(max(1 - left / variance, 0)) if variance else np.nan,
        fit is not None,
    )
