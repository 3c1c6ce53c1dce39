"""Fixes that a log holds twice, as when one day is exported in two ways. They are one pass."""

import numpy as np
from scipy import ndimage

from dam_gui.compaction.roller.fixes import GAP_SECONDS
from dam_gui.compaction.roller.log import Log
from dam_gui.compaction.roller.pass_counts import THINNEST_LAYER
from dam_gui.compaction.roller.replays import is_zone_shift
from dam_gui.support.arrays import Floats, Ints, Mask

_SHADOW_METRES, _SHADOW_FIXES = 0.5, 21
_LEAST_CELLS, _LEAST_SHARE = 50, 0.25


def without_repeats(log: Log) -> Log:
    """One row for each time and place; that with a roller's name, if there is one."""
    if not (log.time[1:] == log.time[:-1]).any():
        return log
    keys = np.nan_to_num(log.count), _places(log, 200), log.time
    order = np.lexsort((np.where(log.machine < 0, np.inf, log.machine), *keys))
    new = np.r_[True, np.any([np.diff(key[order]) != 0 for key in keys], axis=0)]
    return log.take(np.sort(order[new]))


def without_reexports(log: Log) -> Log:
    """Of a cell export: without the same passes over the same cells in a later time zone."""
    places = _places(log, 200)
    order = np.lexsort((log.time, log.count, places))
    same = np.flatnonzero((np.diff(places[order]) == 0) & (np.diff(log.count[order]) == 0))
    first, again = order[same], order[same + 1]
    shift = (log.time[again] - log.time[first]).round()
    echo = is_zone_shift(shift) & ~(np.abs(log.z[again] - log.z[first]) > THINNEST_LAYER)
    shifts, counts = np.unique(shift[echo], return_counts=True)
    common = shifts[counts >= max(_LEAST_CELLS, _LEAST_SHARE * len(same))]
    return log.take(np.delete(np.arange(len(log)), again[echo & np.isin(shift, common)]))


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
