"""Making a point's monitor from its final models and those of its backtest."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self, cast

import numpy as np
from scipy.special import stdtrit

from dam_gui.settlement.models.factors import Part
from dam_gui.settlement.models.fill_creep.model import FillCreep
from dam_gui.settlement.models.preparation import PreparedRecord
from dam_gui.settlement.models.state_space.regression import StateSpace
from dam_gui.settlement.models.training import Models
from dam_gui.settlement.monitoring.alarms import MOVEMENTS, Alarm
from dam_gui.settlement.monitoring.combination import ByModel, Combination
from dam_gui.settlement.monitoring.monitor import Monitor, alarm_runs, judge, least_drift
from dam_gui.settlement.monitoring.one_step import follow
from dam_gui.settlement.records.loads import Loads
from dam_gui.settlement.records.record import Record
from dam_gui.settlement.records.series import Series
from dam_gui.support.arrays import Floats

_LATELY = 90


@dataclass(frozen=True)
class NextReading:
    """Backtest errors in telling each reading from all before it."""

    rmse: float
    repeating_rmse: float
    count: int


@dataclass(frozen=True)
class _Told:
    """The judging model's one-step predictions in the backtest."""

    days: Floats
    misses: Floats
    spreads: Floats
    moves: Floats


@dataclass(frozen=True)
class Doubted:
    """What the point's alarms say of its latest readings."""

    since: float = np.inf
    """The onset of an open alarm among them."""
    acknowledged_until: float = -np.inf

    @classmethod
    def of(cls, alarms: Sequence[Alarm], last_day: float) -> Self:
        known = [
            a for a in alarms if a.episode.kind in MOVEMENTS and a.episode.raised < last_day + 1
        ]
        still_open = [
            a.episode for a in known if not a.acknowledgement and a.episode.kind == "movement"
        ]
        return cls(
            min((e.onset for e in still_open if e.last > last_day - _LATELY), default=np.inf),
            max((a.episode.last for a in known if a.acknowledgement), default=-np.inf),
        )


def calibrate_monitor(
    record: Record, data: PreparedRecord, final: Models, trials: Sequence[tuple[Models, Series]]
) -> tuple[Monitor, NextReading]:
    told = _backtest(data, trials)
    errors = told.misses
    sizes = Series(told.days, errors / told.spreads)
    # The model's own spread counts as ten readings, which steadies a short record.
    tail = max(np.quantile(np.abs(sizes.values), 0.95) / 1.96, _rms(np.clip(sizes.values, -4, 4)))
    inflation = float(np.sqrt((10 + len(errors) * tail**2) / (10 + len(errors))))
    model = _state_space(final)
    parts = model.parts(data.loads, data.readings.days)
    monitor = Monitor(
        model,
        max(inflation, 1.15 if record.young else 0.8),
        float(stdtrit(len(errors) + 2, 0.975)),
        _within_day(record.readings),
        _needed_loads(final, data, _rms(errors)),
        float(
            np.ptp(data.readings.values if record.young else parts[Part.WATER] + parts[Part.SEASON])
        ),
        float(max(10 * _rms(errors), 2 * np.abs(errors).max())),
        Series(sizes.days, sizes.values / inflation),
        _young(final),
    )
    drift = least_drift(monitor, data.loads, data.readings[-30:].spacing)
    expected, combination = _combine(monitor, data.loads, data.readings, told)
    at, values = np.searchsorted(data.readings.days, told.days), data.readings.values
    return replace(monitor, least_drift=drift, combination=combination), NextReading(
        _rms(values[at] - expected[at]), _rms(values[at] - values[at - 1]), len(at)
    )


def before_any_alarm(
    monitor: Monitor, data: PreparedRecord, earlier: Sequence[Models], doubted: Doubted
) -> Monitor:
    """What the latest readings do must not be learned as normal before anyone has seen it. So the
    backtest's last model judges them, and if they are in alarm it goes on judging."""
    since = doubted.since
    for models in reversed(earlier):
        if since > models.trained_until and len(
            new := data.on_datum_of(models.trained_until).after(models.trained_until)
        ):
            older = replace(
                monitor, model=_state_space(models), young=_young(models), combination=None
            )
            statuses = judge(older, data.loads, new, np.empty(0)).statuses
            run = next((run for run in alarm_runs(statuses) if run[-1] == len(new) - 1), [])
            unseen = len(run) > 2 and new.days[run[0]] > doubted.acknowledged_until
            if not (unseen or np.isfinite(since)):
                break
            known = data.on_datum_of(models.trained_until).until(older.last_day)
            trials = [
                (m, data.on_datum_of(m.trained_until).after(m.trained_until).until(older.last_day))
                for m in earlier
            ]
            told = _backtest(data, trials)
            return replace(older, combination=_combine(older, data.loads, known, told)[1])
    return monitor


def _backtest(data: PreparedRecord, trials: Sequence[tuple[Models, Series]]) -> _Told:
    """Follows each fold's model up to the next origin, so that every reading is told once."""
    ends = [*(models.trained_until for models, _ in trials[1:]), np.inf]
    found = [np.empty((4, 0))]
    for (models, readings), end in zip(trials, ends, strict=True):
        if len(told := readings.until(end)):
            own = follow(_young(models) or _state_space(models), data.loads, told)
            found.append(np.array([told.days, told.values - own.expected, own.spread, own.moves]))
    return _Told(*np.hstack(found))


def _combine(
    monitor: Monitor, loads: Loads, readings: Series, told: _Told
) -> tuple[Floats, Combination]:
    """The combination learns from the whole record, but of the model only from its backtest."""
    by_model = np.full((2, len(readings)), np.nan)
    by_model[:, np.searchsorted(readings.days, told.days)] = told.misses, told.moves
    nowhere = np.zeros(len(readings) - 1, bool)
    first = Combination.starting(readings, tuple(monitor.model.basis.scales), monitor.outlier_size)
    expected, last = first.follow(
        loads, readings[1:], ByModel(by_model[0, 1:], by_model[1, 1:], nowhere, nowhere)
    )
    return np.r_[np.nan, expected], last


def _young(models: Models) -> FillCreep | None:
    return cast(FillCreep | None, models.by_name.get("fill-creep"))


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


def _state_space(models: Models) -> StateSpace:
    return cast(StateSpace, models.by_name["state-space"])


def _rms(values: Floats) -> float:
    return float(np.sqrt(np.mean(values**2)))
