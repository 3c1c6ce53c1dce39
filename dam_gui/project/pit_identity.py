"""Which stored pit a row of a table is. Sites use a number again, and correct every field."""

import numpy as np
import pandas as pd

from dam_gui.support.arrays import Ints, Mask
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


def by_number_alone(stored: pd.DataFrame, new: pd.DataFrame, place: Ints) -> Mask:
    """The matches with another result, which no lift, date or position bears out."""
    if not (place >= 0).any():
        return np.zeros(len(new), bool)
    gap = np.abs(_facts(new) - _facts(stored)[place])
    unsupported = (place >= 0) & np.isnan(gap[:, :5]).all(1)
    differing: Mask = unsupported & (gap[:, 5] >= 1e-9)
    # Where most of the results agree, it is the same table with a correction.
    return differing if 2 * differing.sum() > unsupported.sum() else np.zeros(len(new), bool)


def _facts(frame: pd.DataFrame) -> np.ndarray:
    names = ["lift", "date", "x", "y", "z", "dry_density", "moisture", "zone"]
    facts = frame.reindex(columns=names)
    for name in ("lift", "zone"):
        facts[name] = facts[name].map(lambda text: hash(name_key(text)) % 2**50, na_action="ignore")
    facts["date"] = (pd.to_datetime(facts["date"]) - pd.Timestamp(0)).dt.total_seconds()
    return facts.to_numpy(np.float64, na_value=np.nan)


def _likeness(new: np.ndarray, old: np.ndarray) -> np.ndarray:
    """Zero for another pit. One of lift, date, place and result may have been corrected."""
    gap = np.abs(new - old)
    lift, date, _, _, _, density, moisture, _ = np.moveaxis(gap < 1e-9, -1, 0)
    other_lift, other_date, *_, other_moisture, other_zone = np.moveaxis(gap >= 1e-9, -1, 0)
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
    completed = result & np.isnan(old[..., 0]) & ~other_date & ~far & (date | np.isnan(old[..., 1]))
    same = (same_entry & ~far) | corrected | retested | completed
    # Each zone counts its own pits.
    same &= ~other_zone | (result & (near | moisture))
    return np.where(same, 1 + agreeing + 2 * same_entry + result, 0)
