"""The one detector of outliers: for training, for the review and for the Data page alike."""

import numpy as np

from dam_gui.settlement.records.record import Record
from dam_gui.settlement.records.screening import SPIKE, head_of, screen
from dam_gui.settlement.records.series import Series
from dam_gui.support.arrays import Mask


def spikes(record: Record) -> Mask:
    """The readings that screening finds to be spikes, unless the engineer has vouched for them.
    A jump at either end is one only if no new fill explains it."""
    read, loads = record.readings, record.environment.series
    found = np.zeros(len(read), bool)
    for finding in screen(read.days, read.values, head_of(read.days, loads.get("level"))):
        found[finding.first : finding.last + 1] |= finding.fault == SPIKE
    if (fill := loads.get("fill")) and len(read) > 2:
        rises = np.diff(np.interp(read.days[[0, 2, -3, -1]], fill.days, fill.values))
        found[[0, -1]] &= rises[::2] <= 0.3
    first, last = record.vouched.reshape(-1, 2).T
    days = read.days[found, None]
    found[found] = ~((first - 1e-4 <= days) & (days <= last + 1e-4)).any(axis=1)
    return found


def sound_readings(record: Record) -> Series:
    return record.readings[~spikes(record)].daily()
