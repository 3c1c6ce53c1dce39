"""One point's finished fit, put together from its final models and its backtest."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import cast

import numpy as np
from scipy.special import stdtrit

from dam_gui.settlement.forecast import backtest
from dam_gui.settlement.forecast.backtest import Band, Fold, Score
from dam_gui.settlement.forecast.ensemble import MEANS, Ensemble, mix, recommended
from dam_gui.settlement.forecast.young_bands import loaded_since, widenings
from dam_gui.settlement.models.factors import Part
from dam_gui.settlement.models.hho_vmd_lstm_svr.hybrid import Hybrid
from dam_gui.settlement.models.preparation import PreparedRecord
from dam_gui.settlement.models.registry import ENSEMBLE, NAIVE
from dam_gui.settlement.models.state_space.regression import StateSpace
from dam_gui.settlement.models.training import Models, total
from dam_gui.settlement.monitoring.monitor import Monitor
from dam_gui.settlement.monitoring.one_step import follow
from dam_gui.settlement.records.loads import Loads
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
NO_SKILL = message("fit.no_skill")


@dataclass(frozen=True)
class NextReading:
    """Backtest errors in telling each reading from all before it."""

    rmse: float
    repeating_rmse: float
    count: int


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


def hybrid_of(models: Models) -> Hybrid:
    return cast(Hybrid, models.by_name["vmd-lstm-svr"])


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
    weights = ensemble.weights(folds) if choice == ENSEMBLE else {choice: 1.0}
    folds = tuple(
        replace(f, predicted=f.predicted | {ENSEMBLE: f.predicted[choice]}) for f in folds
    )
    fitted = _predictions(final, data.loads, data.readings.days)
    fitted[ENSEMBLE] = mix(fitted, weights)
    names = [name for name in folds[0].predicted if name not in MEANS]
    held_out = {name: Score.of(*backtest.pooled(folds, name)) for name in names}
    has_skill = choice != NAIVE
    fallen_back = (
        [] if choice == ENSEMBLE else [message("fit.fallen_back") if has_skill else NO_SKILL]
    )
    monitor, next_reading = _calibrate(record, data, final, trials)
    noise = float(np.hypot(np.sqrt(monitor.model.likeliest.variance), monitor.within_day))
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


def _on_datum_of(data: PreparedRecord, origin: float) -> Series:
    shift = data.offsets.after(origin).values.sum()
    return Series(data.readings.days, data.readings.values - shift)


def _readings_after(data: PreparedRecord, models: Models) -> Series:
    later = _on_datum_of(data, models.trained_until).after(models.trained_until)
    end = max([models.trained_until + backtest.HORIZON * data.basis.span, *later.days[:1]])
    return later.until(end)


def _predictions(models: Models, loads: Loads, days: Floats) -> dict[str, Floats]:
    return {name: total(model.parts(loads, days)) for name, model in models.by_name.items()}


def _fold(data: PreparedRecord, models: Models, measured: Series) -> Fold:
    past = _on_datum_of(data, models.trained_until).until(models.trained_until).values
    recent = past[-max(len(past) // 4, 1) :]
    naive = {NAIVE: past[-1], **dict(zip(MEANS, (past.mean(), recent.mean()), strict=True))}
    predicted = _predictions(models, data.loads, measured.days)
    predicted |= {name: np.full(len(measured), value) for name, value in naive.items()}
    loading = loaded_since(data.loads, models.trained_until, measured.days).mean() > 0.5
    return Fold(models.trained_until, measured, predicted, bool(loading))


def _calibrate(
    record: Record, data: PreparedRecord, final: Models, trials: Sequence[tuple[Models, Series]]
) -> tuple[Monitor, NextReading]:
    """Follows each fold's model up to the next origin, so that every reading is told once."""
    ends = [*(models.trained_until for models, _ in trials[1:]), np.inf]
    days, misses, spreads = [], [], []
    for (models, readings), end in zip(trials, ends, strict=True):
        if len(told := readings.until(end)):
            followed = follow(_state_space(models), data.loads, told)
            days.append(told.days)
            misses.append(told.values - followed.expected)
            spreads.append(followed.spread)
    errors = np.concatenate(misses)
    sizes = Series(np.concatenate(days), errors / np.concatenate(spreads))
    # The model's own spread counts as ten readings, which steadies a short record.
    tail = max(np.quantile(np.abs(sizes.values), 0.95) / 1.96, _rms(np.clip(sizes.values, -4, 4)))
    inflation = float(np.sqrt((10 + len(errors) * tail**2) / (10 + len(errors))))
    steps = np.diff(data.readings.values)[np.searchsorted(data.readings.days, sizes.days) - 1]
    model = _state_space(final)
    parts = model.parts(data.loads, data.readings.days)
    monitor = Monitor(
        model,
        max(inflation, 0.8),
        float(stdtrit(len(errors) + 2, 0.975)),
        _within_day(record.readings),
        _needed_loads(final, data, _rms(errors)),
        float(np.ptp(parts[Part.WATER] + parts[Part.SEASON])),
        float(max(10 * _rms(errors), 2 * np.abs(errors).max())),
        Series(sizes.days, sizes.values / inflation),
    )
    return monitor, NextReading(_rms(errors), _rms(steps), len(errors))


def _needed_loads(final: Models, data: PreparedRecord, noise: float) -> tuple[str, ...]:
    """The level, and any other load that does more than the noise when it strays from the usual."""
    model, days, loads = _state_space(final), data.readings.days, data.loads

    def matters(name: str) -> bool:
        last_year = replace(loads, values={**loads.values, name: np.roll(loads.values[name], 365)})
        change = model.regression(last_year, days) - model.regression(loads, days)
        return float(change.std()) > noise

    return tuple(
        name for name in data.basis.scales if name == "level" or (name != "fill" and matters(name))
    )


def _within_day(readings: Series) -> float:
    daily = readings.daily()
    spare = len(readings) - len(daily)
    about_mean = (
        readings.values - daily.values[np.searchsorted(daily.days, np.floor(readings.days))]
    )
    shared = about_mean[about_mean != 0]
    return (
        float(np.quantile(np.abs(shared), 0.95) / 1.96)
        if spare > len(daily) / 2 and len(shared)
        else 0.0
    )


def _notes(data: PreparedRecord, final: Models, young: bool) -> list[Message]:
    notes = []
    if not data.loads.values:
        notes.append(message("fit.no_loads"))
    if not (data.basis.seasonal or young):
        notes.append(message("fit.no_season"))
    if not young and hybrid_of(final).modes is None:
        notes.append(message("fit.too_short"))
    if len(data.outliers):
        notes.append(message("fit.outliers", count=len(data.outliers)))
    return notes


def _state_space(models: Models) -> StateSpace:
    return cast(StateSpace, models.by_name["state-space"])


def _rms(values: Floats) -> float:
    return float(np.sqrt(np.mean(values**2)))
