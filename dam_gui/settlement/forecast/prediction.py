"""Long-range forecasts, from the loads alone."""

from dataclasses import dataclass

import numpy as np

from dam_gui.settlement.forecast.ensemble import mix
from dam_gui.settlement.forecast.fitting import Fit
from dam_gui.settlement.forecast.young_bands import spread_about
from dam_gui.settlement.models.factors import Part
from dam_gui.settlement.models.registry import ENSEMBLE, FORECASTERS
from dam_gui.settlement.models.training import total
from dam_gui.settlement.records.loads import Environment, loaded_since
from dam_gui.settlement.records.series import Series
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


def forecast(
    fit: Fit,
    environment: Environment,
    days: Floats,
    name: str = ENSEMBLE,
    start: Series | None = None,
) -> Forecast:
    """`start` is one reading, from which the forecast then goes on."""
    basis = fit.models.basis
    if name not in fit.names:
        only_young = name in FORECASTERS and FORECASTERS[name].young
        raise InputError(words("fit.not_young" if only_young else "fit.not_trained", name=name))
    if not environment.holds(basis.scales):
        raise InputError(words("fit.loads_gone"))
    since = float(start.days[0]) if start else fit.last_day
    loads = environment.loads(basis.start, days.max(initial=max(since, fit.last_day)))
    shares = fit.weights if name == ENSEMBLE else {name: 1.0}
    members = {m: fit.models.by_name[m].parts(loads, np.r_[since, days]) for m in shares}
    if start:
        for own in members.values():
            own[Part.CREEP] = own[Part.CREEP] + start.values[0] - total(own)[0]
    parts = {part: mix({m: own[part][1:] for m, own in members.items()}, shares) for part in Part}
    predicted = total(parts)
    physical = fit.young and (name == ENSEMBLE or FORECASTERS[name].young)
    lower, upper = np.full(len(days), -np.inf), np.full(len(days), np.inf)
    if fit.widening and physical:
        begun = mix({m: total(own)[:1] for m, own in members.items()}, shares)
        told = np.r_[begun, predicted] - (begun if start else 0)
        spread = spread_about(
            told, fit.models, shares, loads, np.r_[since, days], since if start else None
        )
        half_width = 1.96 * spread[1:] * np.take(fit.widening, loaded_since(loads, since, days))
        # However unsure the response, a growing load does not take settlement back.
        noise = 1.96 * spread[0] * fit.widening[0]
        if np.diff(fit.readings.values[[0, -1]])[0] > 0:
            lower = np.minimum(predicted, begun) - noise
        else:
            upper = np.maximum(predicted, begun) + noise
    else:
        # Where the members fall out, as under loads that none has seen, the band must cover them.
        discord = mix({m: (total(own)[1:] - predicted) ** 2 for m, own in members.items()}, shares)
        half_width = fit.bands[name].half_width(np.maximum(days - since, 0))
        half_width = np.maximum(half_width, 1.96 * discord**0.5)
    half_width = np.where(days > since, half_width, np.nan)
    # Earlier readings were taken on earlier datums.
    to_come = np.r_[np.cumsum(fit.offsets.values[::-1])[::-1], 0]
    predicted -= to_come[np.searchsorted(fit.offsets.days, days, "right")]
    return Forecast(
        days,
        predicted,
        np.maximum(predicted - half_width, lower),
        np.minimum(predicted + half_width, upper),
        parts,
        loads.assumed(days, tuple(basis.scales)),
        # A young dam's loads always pass all before them, and its models are made for that.
        basis.outside(loads, days) & (not physical),
    )
