"""The frozen model against which new readings are judged, and the judging."""

from dataclasses import dataclass
from enum import Enum
from functools import cached_property

import numpy as np

from dam_gui.settlement.models.state_space.regression import StateSpace
from dam_gui.settlement.monitoring.one_step import Followed, follow
from dam_gui.settlement.records.loads import Loads
from dam_gui.settlement.records.series import Series
from dam_gui.support.arrays import Floats, Ints, Mask
from dam_gui.support.clock import day_text
from dam_gui.support.messages import Message, message
from dam_gui.support.severity import Severity

# In standard deviations. An alarm lasts until the departure has fallen below the watch level.
WATCH, ALARM = 3.0, 4.0
_SUDDEN_RUN = 3


class Status(Enum):
    NORMAL = "normal"
    UNJUDGED = "unjudged"
    WATCH = "watch"
    ALARM = "alarm"

    @property
    def severity(self) -> Severity:
        severities = {"normal": Severity.GOOD, "watch": Severity.WATCH, "alarm": Severity.BAD}
        return severities.get(self.value, Severity.NEUTRAL)


@dataclass(frozen=True)
class Monitor:
    model: StateSpace
    inflation: float
    """How much larger the backtest's next-reading errors were than the model supposed."""
    coverage: float
    """The half width of the 95 % band, in stretched standard deviations."""
    within_day: float
    """The spread of single readings about their day's mean."""
    needs: tuple[str, ...]
    """The loads without which a reading cannot be judged."""
    reach: float
    """The most that the loads moved the point in training."""
    outlier_size: float
    innovations: Series
    """The backtest's next-reading errors, in standard deviations, for comparing neighbours."""


@dataclass(frozen=True)
class Judged:
    readings: Series
    expected: Floats
    spread: Floats
    half_width: Floats
    departure: Floats
    """Signed, in standard deviations: of the reading, or of the run that it ends."""
    onset: Floats
    """The day on which that run began."""
    sudden: Mask
    """Where the run is so short that it is a step rather than a drift."""
    statuses: tuple[Status, ...]
    reasons: tuple[Message | None, ...]

    @cached_property
    def judged(self) -> Mask:
        return np.array([status is not Status.UNJUDGED for status in self.statuses])

    @property
    def innovations(self) -> Floats:
        return (self.readings.values - self.expected) / self.spread


def judge(
    monitor: Monitor, loads: Loads, readings: Series, resets: Floats, unit: str = "mm"
) -> Judged:
    """`readings` follow the model's last; each is judged from the loads and those before it."""
    daily = readings.daily()
    blind = loads.assumed(daily.days, monitor.needs)
    outside = monitor.model.basis.outside(loads, daily.days)
    since = np.r_[monitor.model.last_day, daily.days]
    reset = np.diff(np.searchsorted(np.sort(np.floor(resets)), since, "right")) > 0
    followed = follow(monitor.model, loads, daily, blind, reset, monitor.outlier_size)
    day = np.searchsorted(daily.days, np.floor(readings.days))
    expected = followed.expected[day]
    spread = np.hypot(monitor.inflation * followed.spread[day], monitor.within_day)
    misses = readings.values - expected
    departure, run = _departures(followed, day, misses / spread, monitor.inflation)
    onset = daily.days[np.maximum(day + 1 - run, 0)]
    statuses, reasons, alarmed = [], [], False
    for i, at in enumerate(day):
        size = abs(departure[i])
        if reset[at]:
            status, reason = Status.UNJUDGED, message("reading.new_datum")
        elif blind[at] and abs(misses[i]) < monitor.reach + ALARM * spread[i]:
            status, reason = (
                Status.UNJUDGED,
                _no_load(loads, daily.days[at : at + 1], monitor.needs),
            )
        elif size >= WATCH:
            status = Status.ALARM if size >= ALARM or alarmed else Status.WATCH
            reason = _why(misses[i], departure[i], run[i], onset[i], outside[at], unit)
        elif outside[at]:
            status = Status.UNJUDGED
            reason = message("reading.outside_range")
        else:
            status, reason = Status.NORMAL, None
        alarmed = alarmed if status is Status.UNJUDGED else status is Status.ALARM
        statuses.append(status)
        reasons.append(reason)
    half_width = np.where(reset[day], np.nan, monitor.coverage * spread)
    return Judged(
        readings,
        expected,
        spread,
        half_width,
        departure,
        onset,
        run <= _SUDDEN_RUN,
        tuple(statuses),
        tuple(reasons),
    )


def _departures(
    followed: Followed, day: Ints, own: Floats, inflation: float
) -> tuple[Floats, Ints]:
    """The larger of each reading's own departure and its run's, and that run's length in days read.

    Where a day has several readings, its mean counts only from the last of them on.
    """
    last_complete = day - np.r_[day[1:] == day[:-1], False]
    joint = np.where(last_complete >= 0, followed.departure[last_complete] / inflation, 0)
    alone = np.abs(own) >= np.abs(joint)
    run = followed.run[last_complete].astype(np.int64) + day - last_complete
    return np.where(alone, own, joint), np.where(alone, 1, run)


def _why(
    miss: float, departure: float, run: int, onset: float, outside: bool, unit: str
) -> Message:
    size = round(abs(float(departure)), 1)
    if outside:
        return message("reading.departs_outside_range", size=size)
    if run == 1:
        return message("reading.sudden", miss=float(miss), unit=unit, size=size)
    since = day_text(onset)
    if departure > 0:
        return message("reading.above", date=since, size=size)
    return message("reading.below", date=since, size=size)


def _no_load(loads: Loads, day: Floats, needs: tuple[str, ...]) -> Message:
    return next(message(f"load_missing.{name}") for name in needs if loads.assumed(day, (name,))[0])
