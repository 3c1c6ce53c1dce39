"""Fixes that a log holds twice, as when one day is exported in two ways. They are one pass."""

import numpy as np
from scipy import ndimage

from dam_gui.compaction.roller.fixes import GAP_SECONDS
from dam_gui.compaction.roller.log import Log
from dam_gui.support.arrays import Floats, Ints, Mask

_SHADOW_METRES, _SHADOW_FIXES = 0.5, 21


def without_repeats(log: Log) -> Log:
    """One row for each time and place; that with a roller's name, if there is one."""
    if not (log.time[1:] == log.time[:-1]).any():
        return log
    keys = np.nan_to_num(log.count), _places(log, 200), log.time
    order = np.lexsort((np.where(log.machine < 0, np.inf, log.machine), *keys))
    new = np.r_[True, np.any([np.diff(key[order]) != 0 for key in keys], axis=0)]
    return log.take(np.sort(order[new]))


def without_shadows(logs: list[Log]) -> list[Log]:
    """Two rollers cannot keep to one spot, so there the one with fewer fixes is a copy."""
    kept: list[Log] = []
    for log in sorted(logs, key=len, reverse=True):
        for other in kept:
            log = log.take(~_shadows(log, other)) if len(log) else log
        if len(log):
            kept.append(log)
    return kept


def _shadows(log: Log, other: Log) -> Mask:
    def apart(own: Floats, others: Floats) -> Floats:
        return np.asarray(own - np.interp(log.time, other.time, others))

    later = np.searchsorted(other.time, log.time).clip(max=len(other) - 1)
    away = np.abs(other.time[[later, (later - 1).clip(0)]] - log.time).min(axis=0)
    near = np.hypot(apart(log.x, other.x), apart(log.y, other.y)) < _SHADOW_METRES
    near &= away <= GAP_SECONDS
    return np.asarray(ndimage.uniform_filter1d(near.astype(float), _SHADOW_FIXES) > 0.5)


def _places(log: Log, steps: int) -> Ints:
    """Equal for fixes at one place, to so many steps a metre."""
    east, north = (np.rint((v - v[:1]) * steps).astype(np.int64) for v in (log.x, log.y))
    return np.asarray(east * 2**31 + north)
