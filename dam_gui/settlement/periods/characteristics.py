"""A record's characteristic values over a period, and its change across one."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from dam_gui.settlement.forecast.slowing import RATE_DAYS
from dam_gui.settlement.records.series import Series
from dam_gui.support.arrays import Floats
from dam_gui.support.clock import Period


def within(readings: Series, period: Period) -> Series:
    return readings.after(period.first - 1).until(period.last)


@dataclass(frozen=True)
class Characteristics:
    """Of equal extremes, the date is the first's. The mean is that of the readings."""

    maximum: float
    maximum_day: float
    minimum: float
    minimum_day: float
    mean: float
    count: int

    @classmethod
    def of(cls, readings: Series) -> Self:
        """There must be a reading."""
        values, days = readings.values, readings.days
        most, least = values.argmax(), values.argmin()
        return cls(values[most], days[most], values[least], days[least], values.mean(), len(values))

    @property
    def range(self) -> float:
        return self.maximum - self.minimum


@dataclass(frozen=True)
class Change:
    """From the last reading before a period to the last in it; NaN for what there is not."""

    previous_day: float
    previous: float
    present_day: float
    present: float
    new_datum: bool
    """The instrument was replaced or re-zeroed between the two, so they cannot be compared."""

    @classmethod
    def of(cls, readings: Series, period: Period, resets: Floats) -> Self:
        """A point that is new in the period starts from its first reading."""
        before, own = readings.until(period.first - 1), within(readings, period)
        start = before[-1:] if before else own[: int(len(own) > 1)]
        (then, previous), (now, present) = (
            (end.days[0], end.values[0]) if end else (np.nan, np.nan) for end in (start, own[-1:])
        )
        reset = (resets // 1 > then // 1) & (resets // 1 <= now)
        return cls(then, previous, now, present, bool(reset.any()))

    @property
    def amount(self) -> float:
        return np.nan if self.new_datum else self.present - self.previous

    @property
    def rate(self) -> float:
        """In 30 days."""
        days = self.present_day - self.previous_day
        return self.amount * RATE_DAYS / days if days >= 1 else np.nan
