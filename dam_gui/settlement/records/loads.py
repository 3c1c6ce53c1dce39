"""Each load for every day: as measured, or as in a typical year."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Self

import numpy as np

from dam_gui.settlement.records.load_registry import LOADS
from dam_gui.settlement.records.series import Series
from dam_gui.settlement.records.stages import is_newly_filled
from dam_gui.support.arrays import Floats, Ints, Mask
from dam_gui.support.clock import YEAR

_TYPICAL_YEARS = 5
# Slow responses need the loads of this many days before the first reading.
RUN_IN = 1100
# Metres of new fill or of new water that count as loading.
NEW_LOAD = {"fill": 0.3, "level": 5.0}


@dataclass(frozen=True)
class Environment:
    """The measured loads, one value a day at most, by the names in `LOADS`."""

    series: dict[str, Series] = field(default_factory=dict)

    @classmethod
    def of(cls, measured: dict[str, Series]) -> Self:
        return cls({name: s.daily(LOADS[name].summed) for name, s in measured.items() if len(s)})

    def until(self, day: float) -> Self:
        cut = {name: series.until(day) for name, series in self.series.items()}
        return type(self)({name: series for name, series in cut.items() if len(series)})

    def holds(self, names: Iterable[str]) -> bool:
        return set(names) <= set(self.series)

    @property
    def last_day(self) -> float:
        return max((float(series.days[-1]) for series in self.series.values()), default=-np.inf)

    def loads(self, first_reading: float, last_day: float) -> Loads:
        days = np.arange(np.floor(first_reading) - RUN_IN, np.floor(last_day) + 1)
        filled = {
            name: _fill(series, days, LOADS[name].persistence)
            for name, series in self.series.items()
        }
        return Loads(
            days,
            {name: values for name, (values, _) in filled.items()},
            {name: known for name, (_, known) in filled.items()},
        )


@dataclass(frozen=True)
class Loads:
    """A value for each of the consecutive `days`; `known` is False where it is assumed."""

    days: Floats
    values: dict[str, Floats]
    known: dict[str, Mask]

    def index(self, days: Floats) -> Ints:
        return np.asarray(np.clip(days - self.days[0], 0, len(self.days) - 1), np.int64)

    def assumed(self, days: Floats, names: tuple[str, ...]) -> Mask:
        """Where any of these loads is not a measured one."""
        unknown = [~known[self.index(days)] for name, known in self.known.items() if name in names]
        return np.asarray(np.any([np.zeros(len(days), bool), *unknown], axis=0))


def loaded_since(loads: Loads, start: float | Floats, days: Floats, share: float = 1) -> Mask:
    """Where the fill or the reservoir has since stood higher than ever before, by that share of a
    new load. There may be a `start` for each day."""
    then, now = loads.index(np.atleast_1d(start)), loads.index(days)
    loaded = np.zeros(len(days), bool)
    for name in NEW_LOAD.keys() & loads.values.keys():
        highest = np.maximum.accumulate(loads.values[name])
        loaded |= highest[now] > highest[then] + share * NEW_LOAD[name]
    return loaded


def _fill(series: Series, days: Floats, memory: float | None) -> tuple[Floats, Mask]:
    values = np.interp(days, series.days, series.values)
    if memory is None:
        return values, days <= series.days[-1] + min(series.spacing, 31) / 2
    before = np.searchsorted(series.days, days, "right") - 1
    since = np.where(before >= 0, days - series.days[before], np.inf)
    after = np.minimum(before + 1, len(series) - 1)
    to_come = np.where(before + 1 < len(series), series.days[after] - days, np.inf)
    known = (since == 0) | (since + to_come <= max(45, 3 * series.spacing))
    known |= since <= min(series.spacing, 31) / 2
    slow = memory == LOADS["level"].persistence
    cyclic = series.span >= YEAR - series.spacing and not known.all()
    if cyclic and not (slow and is_newly_filled(series)):
        year = _typical_year(series, seamless=slow)
        departure = series.values - year[_day_of_year(series.days)]
        # Before the record nothing says that the reservoir was in use, so its first level stays.
        guessed = ~known & ((before >= 0) | (not slow))
        weights = 1 / np.expm1(np.minimum([since[guessed], to_come[guessed]], 50 * memory) / memory)
        carried = (weights * departure[[before[guessed], after[guessed]]]).sum(axis=0)
        values[guessed] = year[_day_of_year(days[guessed])] + carried / (1 + weights.sum(axis=0))
    return values, known


def _typical_year(series: Series, seamless: bool) -> Floats:
    """The mean of the last few years, without those of another regime, such as first filling."""
    count = int(np.clip(series.span // YEAR, 1, _TYPICAL_YEARS))
    days = np.arange(series.days[-1] - round(count * YEAR) + 1, series.days[-1] + 1)
    values = np.interp(days, series.days, series.values)
    age = ((days[-1] - days) // YEAR).astype(int)
    means = np.bincount(age, values) / np.bincount(age)
    alike = (np.abs(means - means[0]) <= np.ptp(values[age == 0]) / 3)[age]
    place = _day_of_year(days[alike])
    counts = np.bincount(place, minlength=365)
    seen = np.flatnonzero(counts)
    sums = np.bincount(place, values[alike], minlength=365)
    year = np.interp(np.arange(365), seen, sums[seen] / counts[seen], period=365)
    # The years end at another value than they began; that step is spread over the whole year.
    seam = place[-1]
    step = year[(seam + 1) % 365] - year[seam] if seamless else 0
    return np.asarray(year + step * ((np.arange(365) - seam - 1) % 365 / 365 - 0.5))


def _day_of_year(days: Floats) -> Ints:
    return np.asarray((days % YEAR * (365 / YEAR)).astype(np.int64))
