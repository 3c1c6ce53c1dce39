"""Fixes that a log holds twice, as when one day is exported in two ways. They are one pass."""

from dataclasses import replace

import numpy as np
from scipy import ndimage
from scipy.spatial import KDTree

from dam_gui.compaction.roller.fixes import GAP_SECONDS
from dam_gui.compaction.roller.log import Log
from dam_gui.compaction.roller.pass_counts import THINNEST_LAYER
from dam_gui.compaction.roller.replays import ZONE_SHIFTS, is_zone_shift
from dam_gui.support.arrays import Floats, Ints, Mask

_SHADOW_METRES, _SHADOW_FIXES = 0.5, 21
_LEAST_CELLS, _LEAST_SHARE = 50, 0.25
_TRACKED_SHARE = 0.45
"""Of the passes on a track's ground: an untracked roller may have made as many."""
_UNDER_DRUM = 2.0
"""m from the drum's middle, with a second's travel."""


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


def on_tracks_clock(export: Log, tracks: list[Log]) -> Log:
    """A cell export in UTC and a track in local time would otherwise add up the same passes."""
    rows = export.take(np.linspace(0, len(export) - 1, _LEAST_CELLS * 8).astype(np.int64))
    ways = KDTree(np.concatenate([np.c_[track.x, track.y] for track in tracks]))
    rows = rows.take(ways.query(np.c_[rows.x, rows.y])[0] < _UNDER_DRUM)
    times = rows.time + ZONE_SHIFTS[:, None]
    timely, beneath = np.zeros((2, *times.shape), dtype=bool)
    for track in tracks:
        x, y, z = (np.interp(times, track.time, v) for v in (track.x, track.y, track.z))
        running = (times >= track.time[0]) & (times <= track.time[-1])
        near = np.hypot(x - rows.x, y - rows.y) < _UNDER_DRUM
        timely |= running
        beneath |= running & near & ~(np.abs(z - rows.z) > THINNEST_LAYER)
    hits = beneath.sum(axis=1)
    hits *= (hits >= _LEAST_CELLS / 5) & (hits >= _TRACKED_SHARE * timely.sum(axis=1).max())
    return replace(export, time=export.time + ZONE_SHIFTS[hits.argmax()])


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
