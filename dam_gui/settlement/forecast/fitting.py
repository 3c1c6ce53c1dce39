"""One point's finished fit, put together from its final models and its backtest."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import cast

import numpy as np

from dam_gui.settlement.forecast import backtest
from dam_gui.settlement.forecast.backtest import Band, Fold, Score
from dam_gui.settlement.forecast.ensemble import MEANS, Ensemble, mix, recommended
from dam_gui.settlement.forecast.young_bands import widenings
from dam_gui.settlement.models.hho_vmd_lstm_svr.hybrid import Hybrid, SingleLearner
from dam_gui.settlement.models.preparation import PreparedRecord
from dam_gui.settlement.models.registry import ENSEMBLE, FORECASTERS, HYBRID, NAIVE
from dam_gui.settlement.models.state_space.regression import StateSpace
from dam_gui.settlement.models.training import Models, total
from dam_gui.settlement.monitoring.calibration import (
    Doubted,
    NextReading,
    before_any_alarm,
    calibrate_monitor,
)
from dam_gui.settlement.monitoring.monitor import Monitor
from dam_gui.settlement.records.loads import Loads, loaded_since
from dam_gui.settlement.records.record import Record
from dam_gui.settlement.records.series import Series
from dam_gui.support.arrays import Floats
from dam_gui.support.bounds import Positive
from dam_gui.support.clock import day_text
from dam_gui.support.errors import InputError
from dam_gui.support.messages import Message, message, words

FEWEST_READINGS = 6
_LATELY = 30
_LARGEST_VALUE = 1e12
NO_SKILL, TOO_SHORT = message("fit.no_skill"), message("fit.too_short")


@dataclass(frozen=True)
class Fit:
    models: Models
    weights: dict[str, float]
    bands: dict[str, Band]
    folds: tuple[Fold, ...]
    held_out: dict[str, Score]
    in_sample: dict[str, Score]
    next_reading: NextReading
    has_skill: bool
    readings: Series
    """As trained on: daily, without outliers, and on the datum of the last."""
    offsets: Series
    outliers: Floats
    notes: tuple[Message, ...]
    widening: tuple[Positive, Positive] | None = None
    """For a young dam alone: see `young_bands`."""
    error_ratio: float | None = None
    """The recommended forecast's error over the naive ones', by which it was validated."""

    @property
    def last_day(self) -> float:
        return self.models.trained_until

    @property
    def young(self) -> bool:
        return self.widening is not None

    def uses(self, load: str) -> bool:
        return load in self.models.basis.scales or (self.young and load in ("fill", "level"))

    @property
    def names(self) -> list[str]:
        """Of the forecasters that it was trained with, which later versions may add to."""
        return [ENSEMBLE, *self.models.by_name]

    def lacks(self, names: Sequence[str]) -> list[str]:
        """Those of these forecasters that were left until someone should ask for them."""
        left = [name for name, entry in FORECASTERS.items() if entry.on_request or entry.stand_in]
        return [name for name in left if name in names and name not in self.names]


def hybrid_of(models: Models) -> Hybrid:
    """Where it is not trained, one with no modes."""
    if HYBRID in models.by_name:
        return cast(Hybrid, models.by_name[HYBRID])
    return Hybrid(cast(StateSpace, models.by_name[FORECASTERS[HYBRID].stand_in]), None, None)


def falls_back(model: object) -> bool:
    """Whether it is a learner by name alone, the record having been too short to train one."""
    return isinstance(model, Hybrid | SingleLearner) and not model.inputs


def require_trainable(record: Record, name: str) -> None:
    readings = record.readings
    if (count := len(readings.daily())) < FEWEST_READINGS:
        raise InputError(
            words("fit.too_few_readings", point=name, count=count, least=FEWEST_READINGS)
        )
    if np.ptp(readings.daily().values) == 0:
        raise InputError(words("fit.constant", point=name, value=readings.values[0]))
    if np.abs(readings.values).max() > _LARGEST_VALUE:
        raise InputError(words("fit.too_large", point=name))


def require_overlap(record: Record, name: str) -> None:
    """Takes the whole record, so that loads which begin after the readings end are noticed."""
    days = record.readings.days
    series = record.environment.series.values()
    if series and all(load.days[0] > days[-1] or load.days[-1] + 1 <= days[0] for load in series):
        raise InputError(
            words(
                "fit.no_overlap",
                first=day_text(min(load.days[0] for load in series)),
                last=day_text(record.environment.last_day),
                point=name,
                start=day_text(days[0]),
                end=day_text(days[-1]),
            )
        )


def assemble(
    record: Record,
    data: PreparedRecord,
    final: Models,
    earlier: Sequence[Models],
    doubted: Doubted | None = None,
) -> tuple[Fit, Monitor]:
    """`earlier` are the models trained at the backtest's origins."""
    begun = [models for models in earlier if models.trained_until >= data.readings.days[0]]
    trials = [(models, _readings_after(data, models)) for models in begun]
    trials = [(models, readings) for models, readings in trials if len(readings)]
    if not trials:
        raise InputError(words("fit.nothing_to_test"))
    rising = loaded_since(data.loads, final.trained_until - _LATELY, data.readings.days[-1:])
    ensemble = Ensemble(record.young, bool(rising[0]))
    folds = ensemble.backtested([_fold(data, *trial) for trial in trials])
    tested = [
        (models, fold) for (models, _), fold in zip(trials[-len(folds) :], folds, strict=True)
    ]
    ratios = ensemble.error_ratios(folds)
    choice = recommended(ratios)
    weights = _trained(final, ensemble.weights(folds) if choice == ENSEMBLE else {choice: 1.0})
    folds = tuple(
        replace(f, predicted=f.predicted | {ENSEMBLE: f.predicted[choice]}) for f in folds
    )
    fitted = _predictions(final, data.loads, data.readings.days)
    fitted[ENSEMBLE] = mix(fitted, weights)
    names = dict.fromkeys([ENSEMBLE, *final.by_name, NAIVE])
    held_out = {name: Score.of(*backtest.pooled(folds, name)) for name in names}
    has_skill = choice != NAIVE
    fallen_back = (
        [] if choice == ENSEMBLE else [message("fit.fallen_back") if has_skill else NO_SKILL]
    )
    monitor, next_reading = calibrate_monitor(record, data, final, trials)
    noise = _noise(final, monitor)
    monitor = before_any_alarm(monitor, data, begun, doubted or Doubted())
    if monitor.last_day < data.readings.days[-1]:
        fallen_back.append(message("fit.in_alarm"))
    return Fit(
        final,
        weights,
        {name: Band.of(folds, name, data.basis.span, noise) for name in fitted},
        folds,
        held_out,
        {name: Score.of(data.readings.values, values) for name, values in fitted.items()},
        next_reading,
        has_skill,
        data.readings,
        data.offsets,
        data.outliers,
        (*fallen_back, *data.notes, *_notes(data, final, record.young)),
        widenings(tested, data.loads) if record.young else None,
        ratios.get(choice),
    ), monitor


def extended(
    fit: Fit, monitor: Monitor, loads: Loads, final: Models, earlier: Sequence[Models]
) -> Fit:
    """With further models, trained at its own origins. What it recommends stays as it was."""
    folds = tuple(
        replace(f, predicted=f.predicted | _predictions(models, loads, f.measured.days))
        for f, models in zip(fit.folds, earlier, strict=True)
    )
    fitted, noise = _predictions(final, loads, fit.readings.days), _noise(fit.models, monitor)
    every = fit.models.by_name | final.by_name
    bare = any(map(falls_back, every.values()))
    return replace(
        fit,
        models=replace(fit.models, by_name={n: every[n] for n in FORECASTERS if n in every}),
        bands=fit.bands | {n: Band.of(folds, n, fit.models.basis.span, noise) for n in fitted},
        folds=folds,
        notes=(*fit.notes, *[TOO_SHORT] * (bare and TOO_SHORT not in fit.notes)),
        held_out=fit.held_out | {n: Score.of(*backtest.pooled(folds, n)) for n in fitted},
        in_sample=fit.in_sample | {n: Score.of(fit.readings.values, v) for n, v in fitted.items()},
    )


def _noise(final: Models, monitor: Monitor) -> float:
    variance = cast(StateSpace, final.by_name["state-space"]).likeliest.variance
    return float(np.hypot(np.sqrt(variance), monitor.within_day))


def _trained(final: Models, weights: dict[str, float]) -> dict[str, float]:
    """The weight of a member that was not worth training goes to its stand-in."""
    found: dict[str, float] = {}
    for member, weight in weights.items():
        name = member if member in final.by_name else FORECASTERS[member].stand_in
        found[name] = found.get(name, 0) + weight
    return found


def _readings_after(data: PreparedRecord, models: Models) -> Series:
    later = data.on_datum_of(models.trained_until).after(models.trained_until)
    end = max([models.trained_until + backtest.HORIZON * data.basis.span, *later.days[:1]])
    return later.until(end)


def _predictions(models: Models, loads: Loads, days: Floats) -> dict[str, Floats]:
    return {name: total(model.parts(loads, days)) for name, model in models.by_name.items()}


def _fold(data: PreparedRecord, models: Models, measured: Series) -> Fold:
    past = data.on_datum_of(models.trained_until).until(models.trained_until).values
    recent = past[-max(len(past) // 4, 1) :]
    naive = {NAIVE: past[-1], **dict(zip(MEANS, (past.mean(), recent.mean()), strict=True))}
    predicted = _predictions(models, data.loads, measured.days)
    stand_ins = {n: predicted[f.stand_in] for n, f in FORECASTERS.items() if f.stand_in}
    predicted = stand_ins | predicted
    predicted |= {name: np.full(len(measured), value) for name, value in naive.items()}
    loading = loaded_since(data.loads, models.trained_until, measured.days).mean() > 0.5
    return Fold(models.trained_until, measured, predicted, bool(loading))


def _notes(data: PreparedRecord, final: Models, young: bool) -> list[Message]:
    notes = []
    if not data.loads.values:
        notes.append(message("fit.no_loads"))
    if not (data.basis.seasonal or young):
        notes.append(message("fit.no_season"))
    if any(map(falls_back, final.by_name.values())):
        notes.append(TOO_SHORT)
    if len(data.outliers):
        notes.append(message("fit.outliers", count=len(data.outliers)))
    return notes
