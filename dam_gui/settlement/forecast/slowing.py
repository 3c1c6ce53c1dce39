"""When a point's rate will stay below a limit, as it must before a face slab is cast."""

from dataclasses import replace

import numpy as np

from dam_gui.settlement.forecast.ensemble import mix
from dam_gui.settlement.forecast.fitting import Fit
from dam_gui.settlement.forecast.outlook import FURTHEST_YEARS, Reaching
from dam_gui.settlement.models.factors import Part
from dam_gui.settlement.models.fill_creep.model import FillCreep
from dam_gui.settlement.models.training import total
from dam_gui.settlement.records.loads import Environment
from dam_gui.settlement.records.series import Series
from dam_gui.settlement.records.stages import fill_periods
from dam_gui.support.arrays import Floats
from dam_gui.support.clock import YEAR

RATE_DAYS = 30
# Of a rate, for the models that state no doubt of their own.
_USUAL_DOUBT = 0.15
_MOST_OUTRUN = 3.0
_STILL_FILLING = 21


def rate_reached(
    fit: Fit, environment: Environment, sound: Series, limit: float
) -> Reaching | None:
    """The day from which the movement in 30 days stays within `limit`; it may be past.

    None where no validated model describes the latest of the `sound` readings, or filling goes on
    with no planned end. Fill that is planned counts,
    but no later rise of the reservoir: the slab comes first.
    """
    now, fill = float(sound.days[-1]), environment.series.get("fill", Series.of())
    rises = [end for _, end in fill_periods(fill)]
    unplanned = rises and now - _STILL_FILLING < rises[-1] <= fill.days[-1] <= now
    if not fit.has_skill or unplanned:
        return None
    if fit.young and (level := environment.series.get("level")):
        held = level.until(now) or level[:1]
        environment = replace(environment, series=environment.series | {"level": held})
    first = min(fit.readings.days[0] + RATE_DAYS, now - RATE_DAYS)
    near = np.arange(first, now + 2 * YEAR, 1 if fit.young else RATE_DAYS)
    days = np.r_[near, np.arange(near[-1] + 7, now + FURTHEST_YEARS * YEAR, RATE_DAYS)]
    loads, both = environment.loads(fit.models.basis.start, days[-1]), np.r_[days - RATE_DAYS, days]
    rates, doubts, wholes = {}, {}, {}
    for name in fit.weights:
        parts = (model := fit.models.by_name[name]).parts(loads, both)
        wholes[name] = np.subtract(*np.split(total(parts), 2)[::-1])
        creep = np.subtract(*np.split(parts[Part.CREEP], 2)[::-1])
        if isinstance(model, FillCreep):
            rates[name] = wholes[name] - np.subtract(*np.split(parts[Part.WATER], 2)[::-1])
            doubts[name] = model.movement_variance(loads, days - RATE_DAYS, days)
        else:
            rates[name], doubts[name] = creep, (_USUAL_DOUBT * creep) ** 2
    rate = mix(rates, fit.weights)
    spread = np.sqrt(mix({n: doubts[n] + (rates[n] - rate) ** 2 for n in rates}, fit.weights))
    told = np.interp([now - RATE_DAYS, now], days, mix(wholes, fit.weights)).sum()
    measured = sound.values[-1] - np.interp(now - 2 * RATE_DAYS, sound.days, sound.values)
    # A point that runs ahead of its model is taken to go on doing so.
    excess = max(abs(measured) - abs(told) - 3 * fit.next_reading.rmse, 0) / 2
    outrun = 1 + excess / max(abs(float(np.interp(now, days, rate))), 1e-9)
    if outrun > _MOST_OUTRUN:
        return None
    rate, half_width = np.abs(rate), 1.96 * spread * (fit.widening or (1,))[0]
    trials = outrun * rate, rate - half_width, outrun * (rate + half_width)
    return Reaching(*(_stays_below(days, trial, limit) for trial in trials))


def _stays_below(days: Floats, rates: Floats, limit: float) -> float | None:
    first = np.flatnonzero(rates > limit).max(initial=-1) + 1
    return float(days[first]) if first < len(days) else None
