"""The frozen model against which new readings are judged, and the judging."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import groupby

import numpy as np
from scipy.ndimage import median_filter

from dam_gui.settlement.models.fill_creep.model import FillCreep
from dam_gui.settlement.models.state_space.regression import StateSpace
from dam_gui.settlement.monitoring.combination import ByModel, Combination
from dam_gui.settlement.monitoring.one_step import Followed, follow
from dam_gui.settlement.monitoring.status import Status
from dam_gui.settlement.records.loads import NEW_LOAD, Loads, loaded_since
from dam_gui.settlement.records.series import Series
from dam_gui.support.arrays import Floats, Ints, Mask
from dam_gui.support.clock import MONTH, day_text
from dam_gui.support.messages import Message, message

# In standard deviations. An alarm lasts until the departure has fallen below the watch level.
WATCH, ALARM = 3.0, 4.0
# Tests of a slow drift overlap, so far fewer pass a level by chance. These standard deviations of
# one count as those beneath them.
_DRIFT_SCALE = (0, 2.9, 3.2, 1e9), (0, 2.9, ALARM, 1e9)
_SUDDEN_RUN = 3
_MOST_FOLLOWED = 12
_VAGUE = 2.0
"""Where new loads widen the band so many times, a step cannot be told from their effect."""
_LOAD_EXPLAINS = 90
"""Days for which a new load may explain a departure."""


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
    young: FillCreep | None = None
    """On a young dam this judges, in place of `model`."""
    least_drift: float | None = None
    """The slowest new movement a month that raises an alarm within six months."""
    combination: Combination | None = None
    """Without one, the expected reading is the judging model's own."""

    @property
    def judging(self) -> StateSpace | FillCreep:
        return self.young or self.model

    @property
    def last_day(self) -> float:
        return self.model.last_day


@dataclass(frozen=True)
class Judged:
    readings: Series
    expected: Floats
    modelled: Floats
    """The judging model's own one-step prediction, against which the tests are made."""
    spread: Floats
    half_width: Floats
    """Of the 95 % band about `expected`."""
    departure: Floats
    """Signed, in standard deviations: of the reading, or of the run that it ends."""
    onset: Floats
    """The day on which that run began."""
    sudden: Mask
    """Where the run is so short that it is a step rather than a drift."""
    statuses: tuple[Status, ...]
    reasons: tuple[Message | None, ...]
    beyond: Mask
    """Where the loads are beyond the model's, and the tests without it may vouch for a reading."""
    displaced: Floats
    """In an alarm, the distance from what was expected before it began; else from `modelled`."""

    @cached_property
    def judged(self) -> Mask:
        return np.array([status is not Status.UNJUDGED for status in self.statuses])

    @property
    def innovations(self) -> Floats:
        return (self.readings.values - self.modelled) / self.spread


def judge(
    monitor: Monitor, loads: Loads, readings: Series, resets: Floats, unit: str = "mm"
) -> Judged:
    """`readings` follow the model's last; each is judged from the loads and those before it."""
    daily = readings.daily()
    missing = _missing(monitor, loads, daily.days)
    outside, loading = _range(monitor, loads, daily)
    blind = np.any([np.zeros(len(daily), bool), *missing.values()], axis=0)
    since = np.r_[monitor.last_day, daily.days]
    reset = np.diff(np.searchsorted(np.sort(np.floor(resets)), since, "right")) > 0
    followed = follow(monitor.judging, loads, daily, blind, reset, monitor.outlier_size)
    day = np.searchsorted(daily.days, np.floor(readings.days))
    expected = modelled = followed.expected[day]
    if monitor.combination:
        by_model = ByModel(daily.values - followed.expected, followed.moves, blind, reset)
        expected = monitor.combination.follow(loads, daily, by_model)[0][day]
    spread = np.hypot(monitor.inflation * followed.spread[day], monitor.within_day)
    # Wider where the two disagree, so that no normal reading is over two half widths away.
    half_width = np.maximum(
        monitor.coverage * spread, (WATCH * spread + np.abs(expected - modelled)) / 2
    )
    misses, shown = readings.values - modelled, readings.values - expected
    departure, run = _departures(followed, day, misses / spread, monitor.inflation)
    onset = daily.days[np.maximum(day + 1 - run, 0)]
    moved = readings.values - np.cumsum(followed.moves)[day]
    behind = _left_behind(loading[day], np.abs(departure) >= WATCH, moved, spread)
    statuses, reasons, alarmed = [], [], False
    for i, at in enumerate(day):
        size = abs(float(departure[i]))
        if reset[at]:
            status, reason = Status.UNJUDGED, message("reading.new_datum")
        elif blind[at] and abs(misses[i]) < monitor.reach + ALARM * spread[i]:
            load = next(name for name, where in missing.items() if where[at])
            status, reason = Status.UNJUDGED, message(f"load_missing.{load}")
        elif size >= WATCH and behind[i] and not alarmed:
            status, reason = Status.WATCH, message("reading.left_behind", size=round(size, 1))
        elif size >= WATCH:
            status = Status.ALARM if size >= ALARM or alarmed else Status.WATCH
            miss = shown[i] if abs(shown[i]) > half_width[i] else None
            reason = _why(miss, departure[i], run[i], onset[i], outside[at], unit)
        elif outside[at] or loading[at]:
            status = Status.UNJUDGED
            reason = message("reading.outside_range")
        else:
            status, reason = Status.NORMAL, None
        alarmed = alarmed if status is Status.UNJUDGED else status is Status.ALARM
        statuses.append(status)
        reasons.append(reason)
    displaced, end = misses.copy(), -1
    for first, *others in alarm_runs(statuses)[-_MOST_FOLLOWED:]:
        if first > end and others:
            ignored = blind | (daily.days >= onset[[first, *others[:3]]].min())
            away = (
                readings.values
                - follow(monitor.judging, loads, daily, ignored, reset).expected[day]
            )
            end = _still_displaced(away, others[-1], spread, reset[day])
            displaced[first : end + 1] = away[first : end + 1]
            for i in range(first + 1, end + 1):
                ended = i > others[-1] and statuses[i] is not Status.ALARM
                # A test that has got used to a step may take what follows for the opposite.
                contrary = away[i] * departure[i] < 0 and abs(away[i]) > 2 * spread[i]
                if ended or (contrary and statuses[i] is Status.ALARM):
                    statuses[i] = Status.ALARM
                    reasons[i] = message("reading.displaced", date=day_text(onset[first]))
    return Judged(
        readings,
        expected,
        modelled,
        spread,
        np.where(reset[day], np.nan, half_width),
        departure,
        onset,
        run <= _SUDDEN_RUN,
        tuple(statuses),
        tuple(reasons),
        ((outside | loading) & ~blind & ~reset & (followed.vagueness < _VAGUE))[day],
        displaced,
    )


def alarm_runs(statuses: Sequence[Status]) -> list[list[int]]:
    """The readings of each run of alarms. One that could not be judged does not end a run."""
    told = [i for i, status in enumerate(statuses) if status is not Status.UNJUDGED]
    groups = groupby(told, lambda i: statuses[i] is Status.ALARM)
    return [list(run) for alarming, run in groups if alarming]


def least_drift(monitor: Monitor, loads: Loads, spacing: float) -> float:
    """Found by trial, on readings that are as expected but for a drift of 1 a month."""
    days = monitor.last_day + np.arange(1, max(6 * MONTH // spacing, 1) + 1) * round(spacing)
    expected = follow(monitor.judging, loads, Series(days, 0 * days), days > -np.inf).expected
    drifting = Series(days, expected + (days - monitor.last_day) / MONTH)
    departure = follow(monitor.judging, loads, drifting).drift[-1]
    return float(_DRIFT_SCALE[0][2] * monitor.inflation / max(abs(departure), 1e-9))


def _left_behind(loading: Mask, departs: Mask, moved: Floats, spread: Floats) -> Mask:
    """Where a new load may explain a departure: while it acts, and then until the point is back
    with the model, or has `moved` from it as far again."""
    behind, start, most = loading.copy(), 0.0, 0.0
    for i in range(len(behind)):
        carried = i > 0 and behind[i - 1]
        if loading[i]:
            start = start if carried else moved[max(i - 1, 0)]
            most = 2 * abs(moved[i] - start) + ALARM * spread[i]
        else:
            behind[i] = carried and departs[i] and abs(moved[i] - start) <= most
    return behind


def _still_displaced(away: Floats, last: int, spread: Floats, reset: Mask) -> int:
    """The last reading that has not come half way back. Time alone never makes a step normal."""
    steady = median_filter(away, 5, mode="nearest", origin=2)
    way, least = np.sign(steady[last]), max(abs(steady[last]) / 2, 2 * spread[last])
    over = (way * steady < least) | (way * away < 0) | reset
    return last + int(np.argmax(np.r_[over[last + 1 :], True]))


def _missing(monitor: Monitor, loads: Loads, days: Floats) -> dict[str, Mask]:
    """For each load that is needed, where it is not known."""
    if not monitor.young:
        return {name: loads.assumed(days, (name,)) for name in monitor.needs}
    found = {}
    if "level" in loads.values:  # which matters once the reservoir has begun to rise
        risen = loaded_since(replace(loads, values={"level": loads.values["level"]}), -np.inf, days)
        found["level"] = loads.assumed(days, ("level",)) & risen
    if "fill" in loads.values:  # which may have gone on since its last survey
        now, before = (loads.values["fill"][loads.index(days - ago)] for ago in (0, 60))
        found["fill"] = loads.assumed(days, ("fill",)) & (now - before > NEW_LOAD["fill"])
    return found


def _range(monitor: Monitor, loads: Loads, daily: Series) -> tuple[Mask, Mask]:
    """Where the loads are outside the trained range; and where new fill or a first rise of the
    reservoir is still acting. A young dam's model is made for both."""
    if monitor.young:
        return np.zeros(len(daily), bool), np.zeros(len(daily), bool)
    outside = monitor.model.basis.outside(loads, daily.days)
    rising = loaded_since(loads, daily.days - _LOAD_EXPLAINS, daily.days, share=0.5)
    return outside, rising & loaded_since(loads, monitor.last_day, daily.days)


def _departures(
    followed: Followed, day: Ints, own: Floats, inflation: float
) -> tuple[Floats, Ints]:
    """The larger of each reading's own departure and its run's, and that run's length in days read.

    Where a day has several readings, its mean counts only from the last of them on.
    """
    last_complete = day - np.r_[day[1:] == day[:-1], False]
    drift = np.sign(followed.drift) * np.interp(np.abs(followed.drift) / inflation, *_DRIFT_SCALE)
    stepped = np.abs(followed.departure) / inflation >= np.abs(drift)
    joint = np.where(stepped, followed.departure / inflation, drift)[last_complete] * (
        last_complete >= 0
    )
    runs = np.where(stepped, followed.run, followed.drift_run)
    alone = np.abs(own) >= np.abs(joint)
    run = runs[last_complete].astype(np.int64) + day - last_complete
    return np.where(alone, own, joint), np.where(alone, 1, run)


def _why(
    miss: float | None, departure: float, run: int, onset: float, outside: bool, unit: str
) -> Message:
    """`miss` is from the expected reading; None within its band."""
    size = round(abs(float(departure)), 1)
    if outside:
        return message("reading.departs_outside_range", size=size)
    if run == 1:
        if miss is None:
            return message("reading.off_model", size=size)
        return message("reading.sudden", miss=float(miss), unit=unit, size=size)
    since = day_text(onset)
    if departure > 0:
        return message("reading.above", date=since, size=size)
    return message("reading.below", date=since, size=size)
