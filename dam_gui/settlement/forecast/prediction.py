"""Long-range forecasts, from the loads alone."""

from dataclasses import dataclass

import numpy as np

from dam_gui.settlement.forecast.backtest import mix
from dam_gui.settlement.forecast.fitting import Fit
from dam_gui.settlement.models.factors import Part
from dam_gui.settlement.models.registry import ENSEMBLE
from dam_gui.settlement.models.training import total
from dam_gui.settlement.records.loads import Environment
from dam_gui.support.arrays import Floats, Mask
from dam_gui.support.errors import InputError
from dam_gui.support.messages import words


@dataclass(frozen=True)
class Forecast:
    """Up to the last reading, `predicted` is the in-sample fit and the band is NaN."""

    days: Floats
    predicted: Floats
    lower: Floats
    upper: Floats
    parts: dict[Part, Floats]
    assumed: Mask
    """Where the loads are not measured ones."""
    outside: Mask
    """Where they lie beyond the trained range."""


def forecast(fit: Fit, environment: Environment, days: Floats, name: str = ENSEMBLE) -> Forecast:
    basis, models = fit.models.basis, fit.models.by_name
    if name not in fit.names:
        raise InputError(words("fit.not_trained", name=name))
    if not environment.holds(basis.scales):
        raise InputError(words("fit.loads_gone"))
    loads = environment.loads(basis.start, days.max(initial=fit.last_day))
    shares = fit.weights if name == ENSEMBLE else {name: 1.0}
    members = {member: models[member].parts(loads, days) for member in shares}
    parts = {part: mix({m: values[part] for m, values in members.items()}, shares) for part in Part}
    predicted = total(parts)
    # Where the members fall out, as under loads that none has seen, the band must cover them.
    discord = mix({m: (total(values) - predicted) ** 2 for m, values in members.items()}, shares)
    half_width = fit.bands[name].half_width(np.maximum(days - fit.last_day, 0))
    half_width = np.where(days > fit.last_day, np.maximum(half_width, 1.96 * discord**0.5), np.nan)
    # Earlier readings were taken on earlier datums.
    to_come = np.r_[np.cumsum(fit.offsets.values[::-1])[::-1], 0]
    predicted -= to_come[np.searchsorted(fit.offsets.days, days, "right")]
    return Forecast(
        days,
        predicted,
        predicted - half_width,
        predicted + half_width,
        parts,
        loads.assumed(days, tuple(basis.scales)),
        basis.outside(loads, days),
    )
