"""The one detector of outliers: for training, for the review and for the Data page alike."""

import numpy as np

from dam_gui.settlement.records.loads import NEW_LOAD
from dam_gui.settlement.records.record import Record
from dam_gui.settlement.records.scatter import last_digit, scatter
from dam_gui.settlement.records.screening import SPIKE, head_of, screen
from dam_gui.settlement.records.series import Series
from dam_gui.support.arrays import Floats, Mask

# Metres: of a spike that came back, and of one in the last value.
_TYPOS = {"fill": (2, 30), "level": (10, 50)}
_STUCK_READINGS = 6


def spikes(record: Record) -> Mask:
    """The readings that screening finds to be spikes, unless the engineer has vouched for them.
    A jump at either end is one only if no new fill explains it."""
    read, loads = record.readings, record.environment.series
    found = np.zeros(len(read), bool)
    for finding in screen(read.days, read.values, head_of(read.days, loads.get("level"))):
        found[finding.first : finding.last + 1] |= finding.fault == SPIKE
    if (fill := loads.get("fill")) and len(read) > 2:
        rises = np.diff(np.interp(read.days[[0, 2, -3, -1]], fill.days, fill.values))
        found[[0, -1]] &= rises[::2] <= NEW_LOAD["fill"]
    return _unless_vouched(found, read.days, record.vouched)


def sound_readings(record: Record) -> Series:
    return record.readings[~spikes(record)].daily()


def without_typos(load: str, series: Series, vouched: Floats) -> Series:
    """The models go by the highest fill and level so far, so one mistyped height would spoil all
    that follows it. Only spikes too large to be real are left out."""
    if load not in _TYPOS:
        return series
    returned, last = _TYPOS[load]
    found = np.zeros(len(series), bool)
    for spike in screen(series.days, series.values):
        least = last if spike.last == len(series) - 1 else returned
        found[spike.first : spike.last + 1] |= spike.fault == SPIKE and abs(spike.size) > least
    return series[~_unless_vouched(found, series.days, vouched)]


def stuck_since(read: Series) -> int | None:
    """The first of the last readings, if they vary far less than the instrument's own noise."""
    if len(read) < 2 * _STUCK_READINGS:
        return None
    back = read.values[::-1]
    ranges = (np.maximum.accumulate(back) - np.minimum.accumulate(back))[::-1]
    noise = scatter(read.days, read.values)
    still = (ranges < noise / 2) & (noise > last_digit(read.values))
    still &= read.days < read.days[-_STUCK_READINGS] + 1
    still &= (read.days[-1] - read.days >= 25) & (np.arange(len(read)) >= _STUCK_READINGS)
    return int(still.argmax()) if still.any() else None


def _unless_vouched(found: Mask, days: Floats, vouched: Floats) -> Mask:
    first, last = vouched.reshape(-1, 2).T
    found[found] = ~((first - 1e-4 <= days[found, None]) & (days[found, None] <= last + 1e-4)).any(
        1
    )
    return found
