"""The readings of a record that can be relied on."""

import numpy as np

from dam_gui.settlement.records.record import Record
from dam_gui.settlement.records.screening import SPIKE, screen
from dam_gui.settlement.records.series import Series


def sound_readings(record: Record) -> Series:
    """Daily, without the spikes that screening finds. A jump at the very end is one only if no
    new fill explains it."""
    daily = record.readings.daily()
    kept = np.ones(len(daily), bool)
    for found in screen(daily.days, daily.values):
        kept[found.first : found.last + 1] &= found.fault != SPIKE
    if (fill := record.environment.series.get("fill")) and len(daily) > 2:
        loaded = np.diff(np.interp(daily.days[[0, 2, -3, -1]], fill.days, fill.values))[::2] > 0.3
        kept[[0, -1]] |= loaded
    return daily[kept]
