"""A settlement cell as it stood on one day, and its measured rates."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from dam_gui.settlement.forecast.fitting import Fit
from dam_gui.settlement.forecast.outlook import Reaching
from dam_gui.settlement.forecast.slowing import RATE_DAYS, rate_reached
from dam_gui.settlement.records.loads import Environment
from dam_gui.settlement.records.outliers import sound_readings
from dam_gui.settlement.records.record import Record
from dam_gui.settlement.records.series import Series
from dam_gui.support.arrays import Floats

# A rate is not measured across a longer gap, in days, and a cell so long unread is not current.
LONGEST_GAP = 45
_SAME_SECTION = 10.0


@dataclass(frozen=True)
class Cell:
    """Lengths in m, NaN where unknown."""

    name: str
    record: Record
    """Up to the day in question."""
    environment: Environment
    """With whatever is planned after it."""
    section: str
    elevation: float
    beneath: float
    """The depth of fill below it."""
    design: float
    house: Series | None
    """The surveys of its gauge house, if it is read against one."""
    fit: Fit | None
    """None unless it is current, and knows nothing after the day in question."""
    in_alarm: bool = False

    @cached_property
    def sound(self) -> Series:
        return sound_readings(self.record)

    @property
    def offset(self) -> float:
        return self.record.siting.offset

    def slowing(self, limit: float) -> Reaching | None:
        return rate_reached(self.fit, self.environment, self.sound, limit) if self.fit else None

    def at(self, days: Floats) -> Floats:
        """Its settlement; NaN before the first reading, and long after the last."""
        read = self.sound
        values = np.interp(days, read.days, read.values, np.nan)
        return np.where(days > read.days[-1] + max(LONGEST_GAP, 2 * read.spacing), np.nan, values)


def monthly_rates(readings: Series, resets: Floats, count: int = 3) -> Floats:
    """The movement in each of the last periods of 30 days, oldest first. NaN where the record is
    too short, has a gap, or its datum may have moved."""
    ends = readings.days[-1] - RATE_DAYS * np.arange(count + 1.0)[::-1]
    before = readings.days[np.maximum(np.searchsorted(readings.days, ends, "right") - 1, 0)]
    after = readings.days[np.searchsorted(readings.days, ends)]
    longest = np.clip(3 * readings[-30:].spacing, 21, LONGEST_GAP)
    values = np.interp(ends, readings.days, readings.values, np.nan)
    rates = np.diff(np.where(after - before > longest, np.nan, values))
    reset = (resets[:, None] // 1 > before[:-1]) & (resets[:, None] // 1 <= after[1:])
    return np.where(reset.any(axis=0), np.nan, rates)


def sections_by_chainage(chainages: Floats) -> list[str]:
    """Such as "0+245", for each run of chainages that lie close together; empty for NaN."""
    known = np.unique(chainages[np.isfinite(chainages)])
    names: dict[float, str] = {}
    for run in np.split(known, np.flatnonzero(np.diff(known) > _SAME_SECTION) + 1):
        middle = round(float(np.median(run))) if len(run) else 0
        name = f"{abs(middle) // 1000}{'-' if middle < 0 else '+'}{abs(middle) % 1000:03}"
        names |= dict.fromkeys(run.tolist(), name)
    return [names.get(chainage, "") for chainage in chainages.tolist()]
