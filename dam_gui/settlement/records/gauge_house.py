"""Hydraulic cells are read against a gauge house, which itself settles."""

import numpy as np

from dam_gui.settlement.records.series import Series


def with_gauge_house(cell: Series, house: Series) -> Series:
    """Adds what the house has settled since the cell's first reading.

    Each reading takes the surveys up to its own day, carried on at their last rate for one more
    interval. So a later survey never changes it.
    """
    if not (len(cell) and len(house := house.daily())):
        return cell
    last = np.maximum(np.searchsorted(house.days, cell.days, "right") - 1, 0)
    waits = np.diff(house.days, prepend=house.days[0] - 1)[last]
    steps = np.diff(house.values, prepend=house.values[0])[last]
    settled = house.values[last] + steps * np.clip(
        (cell.days // 1 - house.days[last]) / waits, 0, 1
    )
    return Series(cell.days, cell.values + settled - settled[0])
