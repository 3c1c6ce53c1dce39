"""A track that repeats another at a constant shift of time, however thinned or rounded, is a copy.

A self-steering roller repeats its way too, but not its jitter. So a copy either agrees to its last
digit, or keeps closely to the other for minutes at the shift of a time zone.
"""

import numpy as np
from scipy import ndimage

from dam_gui.compaction.roller.fixes import GAP_SECONDS, by_machine
from dam_gui.compaction.roller.log import Log
from dam_gui.support.arrays import Floats, Ints, Mask

LEAST_ECHOES, _LEAST_JITTER = 50, 0.003
_ZONE_STEP, _LEAP_SECONDS, _WIDEST_ZONE = 900, 20, 24.1 * 3600
_GRAINS = (0.01, 0.05, 0.1, 0.2, 0.25, 0.5, 1.0)
"""Metres, to which an export may have rounded."""
_CLOSE, _SAME_LEVEL = 0.15, 0.1
_SAMPLES, _CROWDED, _LEAST_VOTES, _MOST_SHIFTS = 1000, 1000, 10, 4
_SECONDS, _SHARE, _EXACT_SHARE, _SPARSER = 300, 0.9, 0.95, 0.8


def is_zone_shift(seconds: Floats) -> Mask:
    """As between UTC, GPS time and a local time."""
    stepped = (seconds + _LEAP_SECONDS) % _ZONE_STEP <= 2 * _LEAP_SECONDS
    return np.asarray(stepped & (seconds > GAP_SECONDS) & (seconds < _WIDEST_ZONE))


def jitters(log: Log) -> bool:
    bends = np.hypot(np.diff(log.x, 2), np.diff(log.y, 2))
    return bool(len(bends) and np.median(bends) > _LEAST_JITTER)


def without_replays(log: Log) -> Log:
    """The thinner of the two goes, or else the later."""
    for shift, zoned in _shifts(log) if len(log) > LEAST_ECHOES else ():
        for signed in (shift, -shift):
            tracks = by_machine(log)
            copied = [_copied(track, tracks, signed, zoned) for track in tracks]
            if sum(map(np.count_nonzero, copied)) >= LEAST_ECHOES:
                log = Log.joined([t.take(~rows) for t, rows in zip(tracks, copied, strict=True)])
                log = log.take(np.argsort(log.time, kind="stable"))
    return log


def _shifts(log: Log) -> list[tuple[float, bool]]:
    """The commonest times between two fixes at one place, and whether each is a time zone's."""
    first, second = _neighbours(log)
    a, b = log.take(first), log.take(second)
    seconds, apart = np.abs(a.time - b.time), np.maximum(np.abs(a.x - b.x), np.abs(a.y - b.y))
    rounding = np.maximum(_rounding(a), _rounding(b))
    zoned = is_zone_shift(seconds.round()) & (seconds > _ZONE_STEP / 2)
    found = []
    for votes, zone in (
        (seconds[zoned & (apart <= _CLOSE + rounding)].round(), True),
        (seconds[(seconds > GAP_SECONDS) & (apart <= rounding)].round(3), False),
    ):
        shifts, counts = np.unique(votes, return_counts=True)
        best = np.argsort(-counts, kind="stable")[:_MOST_SHIFTS]
        found += [(float(shifts[k]), zone) for k in best if counts[k] >= _LEAST_VOTES]
    return found


def _neighbours(log: Log) -> tuple[Ints, Ints]:
    """Pairs a sample of the fixes with all in the same square metre, but not where one parked."""
    squares = np.rint(log.x).astype(np.int64) * 2**31 + np.rint(log.y).astype(np.int64)
    order = np.argsort(squares, kind="stable")
    sample = np.arange(0, len(log), max(len(log) // _SAMPLES, 1))
    low, high = (np.searchsorted(squares[order], squares[sample], s) for s in ("left", "right"))
    sizes = np.where(high - low > _CROWDED, 0, high - low)
    places = np.arange(sizes.sum()) + (low + sizes - sizes.cumsum()).repeat(sizes)
    return sample.repeat(sizes), order[places]


def _rounding(log: Log) -> Floats:
    """How far rounding may have moved each fix, east or north."""
    found = np.full(len(log), 0.001)
    for grain in _GRAINS:
        east, north = (np.abs(v - np.rint(v / grain) * grain) < 1e-6 for v in (log.x, log.y))
        found[east & north] = grain
    return found / 2 + 1e-4


def _copied(log: Log, tracks: list[Log], shift: float, zoned: bool) -> Mask:
    """The fixes that repeat what a track no thinner did `shift` seconds before."""
    close, exact = np.zeros((2, len(log)), dtype=bool)
    if len(log) < LEAST_ECHOES or not jitters(log):
        return close
    then, steps, own = log.time - shift, _steps(log), _rounding(log)
    for other in (track for track in tracks if len(track) > 1):
        later = np.searchsorted(other.time, then).clip(1, len(other) - 1)
        nearest = later - (then - other.time[later - 1] < other.time[later] - then)
        east, north = (
            np.abs(mine - np.interp(then, other.time, theirs))
            for mine, theirs in ((log.x, other.x), (log.y, other.y))
        )
        apart, rounding = np.maximum(east, north), np.maximum(own, _rounding(other)[nearest])
        alike = np.abs(other.time[nearest] - then) <= GAP_SECONDS
        alike &= steps >= _SPARSER * _steps(other)[nearest]
        alike &= ~(np.abs(log.z - other.z[nearest]) > _SAME_LEVEL)
        close |= alike & (apart <= _CLOSE + rounding)
        exact |= alike & (apart <= rounding)
    if zoned:
        width = max(int(_SECONDS / max(float(np.median(steps)), 0.05)), LEAST_ECHOES)
        return _sustained(close, min(width, len(log)))
    copied = _sustained(close, LEAST_ECHOES)
    return copied & (exact[copied].sum() >= _EXACT_SHARE * copied.sum())


def _steps(log: Log) -> Floats:
    """The usual seconds between fixes, around each."""
    return np.asarray(ndimage.median_filter(np.diff(log.time, append=np.inf), 9, mode="mirror"))


def _sustained(chosen: Mask, width: int) -> Mask:
    """Those in a stretch of so many, nearly all of which are chosen."""
    share = ndimage.uniform_filter1d(chosen.astype(float), width | 1, mode="constant")
    return np.asarray(chosen & (ndimage.maximum_filter1d(share, width | 1) >= _SHARE))
