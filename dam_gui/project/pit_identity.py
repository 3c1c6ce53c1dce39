"""Which stored pit a row of a table is. Sites use a number again, and correct every field."""

import numpy as np
import pandas as pd

from dam_gui.support.arrays import Ints
from dam_gui.tables.parsing.cells import name_key

_SAME_PLACE, _SAME_LAYER = 2.0, 0.25
"""m: a pit's width, and less than any lift's thickness."""


def matches(stored: pd.DataFrame, new: pd.DataFrame) -> Ints:
    """For each new row with a number, the place of that pit in `stored`, or -1."""
    found = np.full(len(new), -1)
    if "pit" not in stored or "pit" not in new:
        return found
    old, given = _facts(stored), _facts(new)
    numbers = stored.groupby(stored["pit"].map(name_key, na_action="ignore")).indices
    for number, rows in new.groupby(new["pit"].map(name_key, na_action="ignore")).indices.items():
        if (known := numbers.get(number)) is None:
            continue
        score = _likeness(given[rows][:, None], old[known][None])
        row, other = np.nonzero(score)
        taken = set()
        for pair in np.argsort(-score[row, other], kind="stable"):
            if found[rows[row[pair]]] < 0 and other[pair] not in taken:
                found[rows[row[pair]]] = known[other[pair]]
                taken.add(other[pair])
    return found


def _facts(frame: pd.DataFrame) -> np.ndarray:
    facts = frame.reindex(columns=["lift", "date", "x", "y", "z", "dry_density", "moisture"])
    facts["lift"] = facts["lift"].map(lambda name: hash(name_key(name)) % 2**50, na_action="ignore")
    facts["date"] = (pd.to_datetime(facts["date"]) - pd.Timestamp(0)).dt.total_seconds()
    return facts.to_numpy(np.float64, na_value=np.nan)


def _likeness(new: np.ndarray, old: np.ndarray) -> np.ndarray:
    """Zero for another pit. One of lift, date, place and result may have been corrected."""
    gap = np.abs(new - old)
    lift, date, _, _, _, density, moisture = np.moveaxis(gap < 1e-9, -1, 0)
    other_lift, other_date, *_, other_moisture = np.moveaxis(gap >= 1e-9, -1, 0)
    distance = np.hypot(gap[..., 2], gap[..., 3])
    far = (distance > _SAME_PLACE) | (gap[..., 4] > _SAME_LAYER)
    near, result = (distance <= _SAME_PLACE) & ~far, density & ~other_moisture
    blank = np.isnan(new) & np.isnan(old)
    same_entry = (lift | blank[..., 0]) & (date | blank[..., 1])
    # One agreeing density may be chance, where numbers begin again each day.
    agreeing = lift.astype(int) + date + near + moisture
    corrected = result & (other_lift.astype(int) + other_date + far <= 1) & (agreeing >= 1)
    corrected &= near | ~other_lift
    retested = near & date & ~other_lift
    return np.where(
        (same_entry & ~far) | corrected | retested, 1 + agreeing + 2 * same_entry + result, 0
    )
