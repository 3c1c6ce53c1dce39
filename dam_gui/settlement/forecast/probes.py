"""A fixed question to each kind of trained model, by which a stored one is tried on loading."""

import functools

import numpy as np

from dam_gui.settlement.forecast.backtest import pooled
from dam_gui.settlement.forecast.fitting import Fit
from dam_gui.settlement.models.factors import Basis
from dam_gui.settlement.models.fill_creep.model import FillCreep
from dam_gui.settlement.models.registry import NAIVE
from dam_gui.settlement.models.training import Model, total
from dam_gui.settlement.monitoring.monitor import Monitor, judge
from dam_gui.settlement.records.loads import Environment, Loads
from dam_gui.settlement.records.series import Series
from dam_gui.support.arrays import Floats

_AHEAD = np.array([-30.0, 1, 200, 400])


def probe_model(fit: Fit, model: Model) -> Floats:
    loads, days = _loads(fit.models.basis, fit.last_day), fit.last_day + _AHEAD
    doubt = [model.variance(loads, days)] if isinstance(model, FillCreep) else []
    return np.concatenate([total(model.parts(loads, days)), *doubt])


def probe_fit(fit: Fit) -> Floats:
    """Its bands, and all that is shown of its backtest."""
    names = dict.fromkeys([*fit.bands, NAIVE])
    shown = [
        [fit.held_out[name].rmse, np.subtract(*pooled(fit.folds, name)).std()] for name in names
    ]
    bands = [band.half_width(_AHEAD[1:]) for band in fit.bands.values()]
    shares = [np.std([*fit.weights.values()]), fit.readings.values.std(), fit.next_reading.rmse]
    return np.concatenate([*shown, *bands, shares])


def probe_monitor(monitor: Monitor) -> Floats:
    model = monitor.model
    readings = Series(model.last_day + _AHEAD[1:], model.last_row[-1] + np.arange(3))
    judged = judge(monitor, _loads(model.basis, model.last_day), readings, np.empty(0))
    return np.concatenate([judged.expected, judged.half_width, judged.departure])


def _loads(basis: Basis, last_day: float) -> Loads:
    unit = _standard_loads(tuple(basis.scales), last_day)
    values = {name: s.centre + s.spread * unit.values[name] for name, s in basis.scales.items()}
    return Loads(unit.days, values, unit.known)


@functools.lru_cache(8)
def _standard_loads(names: tuple[str, ...], last_day: float) -> Loads:
    """Two made-up years of each, and typical ones after them."""
    days = np.floor(last_day) - np.arange(0, 750, 10.0)[::-1]
    made_up = {name: Series(days, np.sin(days / 50 + len(name))) for name in names}
    return Environment(made_up).loads(last_day, last_day + _AHEAD[-1])
