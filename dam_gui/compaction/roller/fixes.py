"""What a track's fixes need before they are swept: whose they are, jitter, and gaps."""

import math
from dataclasses import replace

import numpy as np
from scipy import ndimage

from dam_gui.compaction.roller.log import Log
from dam_gui.support.arrays import Floats, Ints, Mask
from dam_gui.support.compiling import compiled

GAP_SECONDS, _GAP_METRES = 5.0, 10.0
_JUMP_METRES, _JUMP_SPEED, _JUMP_RATIO = 1.0, 5.0, 3.0
"""A step so long, so fast in m/s, and so many times as fast as one beside it, is no movement of
the drum. Real logs have such jumps where the machine reverses."""
_STANDING_FIXES, _STANDING_WANDER, _STANDING_METRES, _STANDING_SPEED = 10, 3.0, 2.5, 0.1
_MOST_ROLLERS, _LEAST_HOPS = 16, 50
_MEDIAN_FIXES = 9


def by_machine(log: Log) -> list[Log]:
    """Each roller's own fixes. Rollers that work at once under one name are told apart."""
    logs = []
    for named in _split(log, log.machine) if len(log) else ():
        tangled = _hops(named.time, named.x, named.y) >= max(_LEAST_HOPS, len(named) / 100)
        logs += _split(named, _untangle(named.time, named.x, named.y)) if tangled else [named]
    return logs


def steadied(log: Log) -> Log:
    """With a standing roller's jitter averaged, spikes taken out of what was measured, and times
    that lost their fractions spread out."""
    x, y = _average_standing(log.x, log.y)
    time = log.time
    if (time[1:] == time[:-1]).any():
        stamps, first, counts = np.unique(time, return_index=True, return_counts=True)
        step = np.diff(stamps, append=np.inf).clip(max=1) / counts
        time = time + (np.arange(len(time)) - first.repeat(counts)) * step.repeat(counts)
    z, speed, cmv = map(_running_median, (log.z, np.abs(log.speed), log.cmv))
    return replace(log, time=time, x=x, y=y, z=z, speed=speed, cmv=cmv)


@compiled
def gaps_and_clock(time: Floats, x: Floats, y: Floats) -> tuple[Mask, Floats]:
    """Whether the track breaks off after each fix, and the seconds spent moving up to it."""
    gaps, clock, speed = np.ones(len(x), np.bool_), np.zeros(len(x)), np.full(len(x) + 1, np.inf)
    for i in range(1, len(x)):
        speed[i] = _apart(x, y, i - 1, i) / max(time[i] - time[i - 1], 1e-3)
    for i in range(1, len(x)):
        metres, seconds = _apart(x, y, i - 1, i), time[i] - time[i - 1]
        usual = min(speed[i - 1], speed[i + 1])
        jump = metres > _JUMP_METRES and speed[i] > max(_JUMP_SPEED, _JUMP_RATIO * usual)
        gaps[i - 1] = jump or seconds > GAP_SECONDS or metres > _GAP_METRES
        clock[i] = clock[i - 1] + seconds * (speed[i] > _STANDING_SPEED)
    return gaps, clock


def _running_median(values: Floats) -> Floats:
    known, found = np.isfinite(values), values.copy()
    if known.sum() >= _MEDIAN_FIXES:
        found[known] = ndimage.median_filter(values[known], _MEDIAN_FIXES, mode="nearest")
    return found


def _split(log: Log, owners: Floats | Ints) -> list[Log]:
    return [log.take(owners == owner) for owner in np.unique(owners)] if np.ptp(owners) else [log]


@compiled
def _apart(x: Floats, y: Floats, i: int, j: int) -> float:
    return math.sqrt((x[i] - x[j]) ** 2 + (y[i] - y[j]) ** 2)


@compiled
def _hops(time: Floats, x: Floats, y: Floats) -> int:
    """How often the track jumps away and comes straight back."""
    count = 0
    for i in range(len(x) - 1):
        away = _apart(x, y, i, i + 1)
        if away > max(_JUMP_METRES, _JUMP_SPEED * (time[i + 1] - time[i])):
            for j in range(i + 2, min(i + _MOST_ROLLERS, len(x))):
                if _apart(x, y, i, j) < away / 2:
                    count += 1
                    break
    return count


@compiled
def _untangle(time: Floats, x: Floats, y: Floats) -> Ints:
    """Gives each fix to the nearest roller that could have got there, or to the longest idle."""
    owners, last = np.empty(len(x), np.int64), np.full(_MOST_ROLLERS, -1)
    for i in range(len(x)):
        owner, nearest = last.argmin(), np.inf
        for roller in range(_MOST_ROLLERS):
            j = last[roller]
            if j >= 0 and time[i] - time[j] <= GAP_SECONDS:
                away = _apart(x, y, i, j)
                if away < min(nearest, max(_JUMP_METRES, _JUMP_SPEED * (time[i] - time[j]))):
                    owner, nearest = np.intp(roller), away
        owners[i], last[owner] = owner, i
    return owners


@compiled
def _average_standing(x: Floats, y: Floats) -> tuple[Floats, Floats]:
    """Where the fixes around one wander far but get nowhere, their mean takes its place."""
    east, north, path = x.copy(), y.copy(), np.zeros(len(x))
    for i in range(1, len(x)):
        path[i] = path[i - 1] + _apart(x, y, i - 1, i)
    for i in range(len(x)):
        first, last = max(i - _STANDING_FIXES, 0), min(i + _STANDING_FIXES, len(x) - 1)
        most = min((path[last] - path[first]) / _STANDING_WANDER, _STANDING_METRES)
        if _apart(x, y, first, last) < most:
            xs, ys = x[first : last + 1], y[first : last + 1]
            if math.hypot(xs.max() - xs.min(), ys.max() - ys.min()) < most:
                east[i], north[i] = xs.mean(), ys.mean()
    return east, north
