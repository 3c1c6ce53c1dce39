"""A track that repeats another at a constant shift of time, however thinned or rounded, is a copy.

A self-steering roller repeats its way too, but not its jitter. So a copy either agrees to its last
digit, or keeps closely to the other for minutes at the shift of a time zone.
"""

import numpy as np
from scipy import ndimage

from dam_gui.compaction.roller.fixes import GAP_SECONDS, by_machine
from dam_gui.compaction.roller.log import Log
from dam_gui.support.arrays import Floats, Ints, Mask

_LEAST_ECHOES, _LEAST_JITTER = 50, 0.003
_ZONE_STEP, _LEAP_SECONDS, _WIDEST_ZONE = 900, 20, 24.1 * 3600
_GRAINS = (0.01, 0.05, 0.1, 0.2, 0.25, 0.5, 1.0)
"""Metres, to which an export may have rounded."""
_CLOSE, _SAME_LEVEL = 0.15, 0.1
_SAMPLES, _CROWDED, _LEAST_VOTES, _MOST_SHIFTS = 1000, 1000, 10, 4
_MOST_AT_ONCE, _PAUSE, _LEAP_SPEED = 8, 60.0, 3.0
_SECONDS, _SHARE, _EXACT_SHARE, _SPARSER = 300, 0.9, 0.95, 0.8
ZONE_SHIFTS = np.array(
    sorted((zone * _ZONE_STEP + leap for zone in range(-56, 57) for leap in (0, -18, 18)), key=abs),
    dtype=float,
)
"""Seconds, the smallest first. GPS time is 18 s ahead of UTC."""


def is_zone_shift(seconds: Floats) -> Mask:
    """As between UTC, GPS time and a local time."""
    stepped = (seconds + _LEAP_SECONDS) % _ZONE_STEP <= 2 * _LEAP_SECONDS
    return np.asarray(stepped & (seconds > GAP_SECONDS) & (seconds < _WIDEST_ZONE))


def _jitters(log: Log) -> bool:
    bends = np.hypot(np.diff(log.x, 2), np.diff(log.y, 2))
    return bool(len(bends) and np.median(bends) > _LEAST_JITTER)


def without_replays(log: Log) -> Log:
    """The thinner of the two goes, or else the later."""
    for shift, zoned in _shifts(log) if len(log) > _LEAST_ECHOES else ():
        if not zoned:
            log = log.take(~_echoes(log, shift))
        for signed in (shift, -shift):
            tracks = by_machine(log)
            copied = [_copied(track, tracks, signed, zoned) for track in tracks]
            if sum(map(np.count_nonzero, copied)) >= _LEAST_ECHOES:
                log = Log.joined([t.take(~rows) for t, rows in zip(tracks, copied, strict=True)])
                log = log.take(np.argsort(log.time, kind="stable"))
    return log


def _shifts(log: Log) -> list[tuple[float, bool]]:
    """The commonest times between two fixes at one place, and whether each is a time zone's."""
    first, second = _neighbours(log)
    a, b = log.take(first), log.take(second)
    seconds, apart = np.abs(a.time - b.time), np.maximum(np.abs(a.x - b.x), np.abs(a.y - b.y))
    rounding = np.maximum(_rounding(a), _rounding(b))
    found = []
    for votes, zone in (
        (seconds[(seconds > GAP_SECONDS) & (apart <= rounding)].round(3), False),
        (seconds[apart <= _CLOSE + rounding].round(), True),
    ):
        shifts, counts = np.unique(votes, return_counts=True)
        if zone:
            # Chance meetings spread over the seconds around; a copy's do not.
            around = [
                np.bincount(shifts.searchsorted(near[np.isin(near, shifts)]), minlength=len(shifts))
                for near in (votes - 2, votes + 2)
            ]
            chance = np.maximum(*around)
            zoned = is_zone_shift(shifts) & (shifts > _ZONE_STEP / 2)
            counts = zoned * (counts - chance - 4 * np.sqrt(chance))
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
    return np.asarray(found / 2 + 1e-4)


def _echoes(log: Log, shift: float) -> Mask:
    """Copies to the millimetre, or rounded further. This needs no tracks, so it finds a copy
    that is tangled with its original."""
    rounding, rows = _rounding(log), np.arange(len(log))
    start, source = np.searchsorted(log.time, log.time - shift - 1e-3), np.full(len(log), -1)
    for step in range(_MOST_AT_ONCE):
        other = (start + step).clip(max=len(log) - 1)
        apart = np.maximum(np.abs(log.x - log.x[other]), np.abs(log.y - log.y[other]))
        same = np.abs(log.time - log.time[other] - shift) < 2e-3
        same &= apart <= np.maximum(rounding, rounding[other])
        same &= ~(np.abs(log.z - log.z[other]) > _SAME_LEVEL)
        source[same] = other[same]
    sides, copied = (rows[source >= 0], source[source >= 0]), np.zeros(len(log), dtype=bool)
    if len(sides[0]) < _LEAST_ECHOES:
        return copied
    grains = [float(np.median(rounding[side])) for side in sides]
    if grains[0] == grains[1] > 0.001:
        return copied

    def company(side: Ints) -> float:
        """The fixes just before and after them, in time and in place."""
        near = (side[:, None] + np.arange(-_MOST_AT_ONCE, _MOST_AT_ONCE + 1)).clip(0, len(log) - 1)
        away = np.hypot(log.x[near] - log.x[side, None], log.y[near] - log.y[side, None])
        return float((away < _GRAINS[-1]).sum())

    if grains[0] != grains[1]:
        copy = int(grains[1] > grains[0])
    else:
        copy = int(company(sides[1]) < _SPARSER * company(sides[0]))
    copied[sides[copy]] = _jitters(max(by_machine(log.take(sides[1 - copy])), key=len))
    return copied


def _copied(log: Log, tracks: list[Log], shift: float, zoned: bool) -> Mask:
    """The fixes that repeat what a track no thinner did `shift` seconds before."""
    close, exact = np.zeros((2, len(log)), dtype=bool)
    if len(log) < _LEAST_ECHOES or not _jitters(log):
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
        if zoned and other is log:
            # A roller that drove on from there to here is repeating its lane.
            spells = _spells(log)
            alike &= spells != spells[nearest]
        close |= alike & (apart <= _CLOSE + rounding)
        exact |= alike & (apart <= rounding)
    if zoned:
        width = max(int(_SECONDS / max(float(np.median(steps)), 0.05)), _LEAST_ECHOES)
        return _sustained(close, min(width, len(log)))
    copied = _sustained(close, _LEAST_ECHOES)
    return np.asarray(copied & (exact[copied].sum() >= _EXACT_SHARE * copied.sum()))


def _spells(log: Log) -> Ints:
    """Numbers the stretches between pauses and leaps."""
    seconds, metres = np.diff(log.time), np.hypot(np.diff(log.x), np.diff(log.y))
    return np.asarray(
        np.r_[0, (seconds > _PAUSE) | (metres > _LEAP_SPEED * (seconds + 1))].cumsum()
    )


def _steps(log: Log) -> Floats:
    """The usual seconds between fixes, around each."""
    return np.asarray(ndimage.median_filter(np.diff(log.time, append=np.inf), 9, mode="mirror"))


def _sustained(chosen: Mask, width: int) -> Mask:
    """Those in a stretch of so many, nearly all of which are chosen."""
    share = ndimage.uniform_filter1d(chosen.astype(float), width | 1, mode="constant")
    return np.asarray(chosen & (ndimage.maximum_filter1d(share, width | 1) >= _SHARE))
