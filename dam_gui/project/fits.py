"""Stored settlement models, the settings for the next ones, and scenarios."""

from dataclasses import replace
from functools import partial

from dam_gui.project.rows import Database
from dam_gui.project.stores import ModelCaches, Records
from dam_gui.settlement.forecast.fitting import Fit
from dam_gui.settlement.forecast.probes import probe_fit, probe_model, probe_monitor
from dam_gui.settlement.forecast.scenarios import Scenario
from dam_gui.settlement.forecast.study import Origin
from dam_gui.settlement.models.hho_vmd_lstm_svr.settings import TrainingChoice
from dam_gui.settlement.models.registry import FORECASTERS
from dam_gui.settlement.models.training import Model
from dam_gui.settlement.monitoring.monitor import Monitor

ORIGINS = Records("settlement model", Origin)
SCENARIOS = Records("scenario", Scenario)
TRAINING_CHOICE = Records("settlement settings", TrainingChoice)
FITS, MONITORS = ModelCaches("fit", Fit), ModelCaches("monitor", Monitor)


def forecaster_caches(name: str) -> ModelCaches[Model]:
    return ModelCaches(f"forecaster {name}", FORECASTERS[name].model)


def store_fit(db: Database, point: str, origin: Origin, fit: Fit, monitor: Monitor) -> None:
    MONITORS.put(db, point, monitor, probe_monitor)
    for name in FORECASTERS.keys() - fit.models.by_name.keys():
        forecaster_caches(name).remove(db, point)
    store_forecasters(db, point, origin, fit)


def store_forecasters(db: Database, point: str, origin: Origin, fit: Fit) -> None:
    ORIGINS.put(db, point, origin)
    FITS.put(db, point, replace(fit, models=replace(fit.models, by_name={})), probe_fit)
    for name, model in fit.models.by_name.items():
        forecaster_caches(name).put(db, point, model, partial(probe_model, fit))


def load_fit(db: Database, point: str, origin: Origin) -> Fit | None:
    """None where it must be trained again, as for `load_monitor`."""
    if not (fit := origin.is_current and FITS.get(db, point, probe_fit)):
        return None
    for name in (name for name in FORECASTERS if name in origin.algorithms):
        if not (model := forecaster_caches(name).get(db, point, partial(probe_model, fit))):
            return None
        fit.models.by_name[name] = model
    return fit if set(fit.weights) < set(fit.names) == set(fit.bands) else None


def load_monitor(db: Database, point: str, origin: Origin) -> Monitor | None:
    return MONITORS.get(db, point, probe_monitor) if origin.is_current else None
