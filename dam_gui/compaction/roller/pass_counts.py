"""What the passes over each cell add up to, whichever kind of log they come from."""

import math
from dataclasses import dataclass
from enum import IntEnum

import numpy as np

from dam_gui.compaction.roller.log import Log
from dam_gui.support.arrays import Floats, Ints, Mask
from dam_gui.support.clock import DAY_SECONDS

THINNEST_LAYER = 0.15
"""Metres. A smaller rise between two passes is the ground's unevenness, or the survey's."""
_SPEED_MARGIN = 0.1
"""km/h: the last digit of a speedometer."""
_LONGEST_PAUSE = 14 * DAY_SECONDS
"""With no elevation to go by, passes further apart are taken to be on two layers."""
SHIFT_PAUSE = 6 * 3600.0
"""Seconds: time enough to spread another layer."""


class Basis(IntEnum):
    """How a pass is known."""

    TRACKED = 0
    EXPORTED = 1
    INFERRED = 2
    """In a gap of the log whose length leaves the roller no other way to have gone."""
    POSSIBLE = 3
    """In a gap that had time for it."""


@dataclass(frozen=True)
class Counting:
    """Which passes count, and how many are wanted."""

    least: float = 0
    max_speed: float | None = None
    unrecorded_vibrate: bool = False

    @property
    def most_inferred(self) -> int:
        """Three quarters of a cell's passes must be on record."""
        return max(math.ceil(self.least / 4), 1)

    def vibrating(self, vibration: Floats) -> Mask:
        return np.asarray(vibration != 0 if self.unrecorded_vibrate else vibration > 0)

    def too_fast(self, speed: Floats) -> Mask:
        return np.asarray(speed > (self.max_speed or np.inf) + _SPEED_MARGIN + 1e-9)


@dataclass(frozen=True)
class Passes:
    """One entry for each time that a drum went over a cell, by cell and then by time."""

    size: int
    """The number of cells."""
    cells: Ints
    rows: Ints
    """Of `fixes`, whose `count` says how many passes a row stands for."""
    fixes: Log
    bases: Ints
    """Of each of `fixes`."""

    def take(self, chosen: Mask) -> Passes:
        return Passes(self.size, self.cells[chosen], self.rows[chosen], self.fixes, self.bases)

    def on_record(self) -> Passes:
        return self.take(self.bases[self.rows] <= Basis.EXPORTED)

    def total(self, by_fix: Floats | Mask) -> Floats:
        weights = (self.fixes.count * by_fix)[self.rows]
        return np.asarray(np.bincount(self.cells, weights, self.size), dtype=float)

    def mean(self, by_fix: Floats) -> Floats:
        known = np.isfinite(by_fix)
        if not known.any():
            return np.full(self.size, np.nan)
        with np.errstate(invalid="ignore"):
            return self.total(np.where(known, by_fix, 0)) / self.total(known)

    def latest(self, by_fix: Floats, depth: int = 1) -> Floats:
        """(depth, cells): each cell's last known value, the one before it, and so on."""
        values = by_fix[self.rows]
        known = np.isfinite(values)
        counts, values = np.bincount(self.cells[known], minlength=self.size), values[known]
        found, ends = np.full((depth, self.size), np.nan), counts.cumsum()
        for back in range(depth):
            found[back, counts > back] = values[ends[counts > back] - 1 - back]
        return found

    def greatest(self, by_fix: Floats) -> Floats:
        found = np.full(self.size, np.nan)
        if len(starts := np.flatnonzero(np.diff(self.cells, prepend=-1))):
            found[self.cells[starts]] = np.fmax.reduceat(by_fix[self.rows], starts)
        return found


def cell_values(passes: Passes, counting: Counting) -> tuple[dict[str, Floats], float]:
    """Of the top layer; and the standard deviation of one pass's elevation.

    A pass whose vibration is unknown counts in the total alone. Speed, force, frequency and
    amplitude are means over the passes; the roller's measure is the last vibrating pass's.
    """
    fixes, recorded = passes.fixes, passes.on_record()
    last = recorded.latest(fixes.z, 3)
    noise = _scatter(last[0] - last[1]) / math.sqrt(2)
    top = passes.take(
        ~(fixes.time[passes.rows] <= _covered_at(recorded, last, noise)[passes.cells])
    )
    logged, lost = top.on_record(), top.take(top.bases[top.rows] > Basis.EXPORTED)
    vibrating, static = counting.vibrating(fixes.vibration), fixes.vibration == 0
    fast, every = counting.too_fast(fixes.speed), np.ones(len(fixes), dtype=bool)
    inferred = (passes.bases == Basis.INFERRED) & ~fast
    unlevelled = _before_blind_pause(logged)
    values = {
        "passes": logged.total(every),
        "vibrating": logged.total(vibrating),
        "static_passes": logged.total(static),
        "too_fast": logged.total(fast),
        "fast_static": logged.total(fast & static),
        "fast_vibrating": logged.total(fast & vibrating),
        "inferred": lost.total(inferred & vibrating),
        "inferred_static": lost.total(inferred & static),
        "possible": lost.total(passes.bases == Basis.POSSIBLE),
        "unlevelled": unlevelled.total(every),
        "unlevelled_vibrating": unlevelled.total(vibrating & ~fast),
        "speed": logged.mean(fixes.speed),
        "top_speed": logged.greatest(fixes.speed),
        "cmv": logged.latest(np.where(static, np.nan, fixes.cmv))[0],
        "begun": -recorded.greatest(-fixes.time) / DAY_SECONDS,
        "day": logged.greatest(fixes.time) / DAY_SECONDS,
        "elevation": _middle(logged.latest(fixes.z, 3)),
    }
    for name in ("force", "frequency", "amplitude"):
        values[name] = logged.mean(np.where(static, np.nan, getattr(fixes, name)))
    return values | {"buried": recorded.total(every) - values["passes"]}, noise


def _covered_at(passes: Passes, last: Floats, noise: float) -> Floats:
    """The time of each cell's last pass on another layer than its top one, or NaN.

    One pass at an odd height amid the others is a fault of the survey, and no layer.
    """
    cells, time, z = passes.cells, passes.fixes.time[passes.rows], passes.fixes.z[passes.rows]
    step = float(np.clip(7 * noise, THINNEST_LAYER, 2 * THINNEST_LAYER))
    height = z - np.fmax(last[0], _middle(last))[cells]
    # Rolling lowers the fill, so more is allowed above the last pass than below it.
    other = (height < -step) | (height > step + THINNEST_LAYER)
    first = np.diff(cells, prepend=-1) != 0
    other &= (np.bincount(cells, other, passes.size)[cells] > 1) | (first & (height < 0))
    other[:-1] |= ~first[1:] & (np.diff(time) > _LONGEST_PAUSE) & np.isnan(np.diff(z))
    # A fault in the very last pass must not bury the passes before it.
    other &= np.diff(cells, append=-1) == 0
    return passes.take(other).greatest(passes.fixes.time)


def _before_blind_pause(passes: Passes) -> Passes:
    """Those before a cell's last long pause that lacks an elevation on either side of it: they may
    be on a layer below."""
    fixes, cells = passes.fixes, passes.cells
    time = fixes.time[passes.rows]
    paused = np.zeros(len(time), dtype=bool)
    paused[:-1] = (np.diff(cells) == 0) & (np.diff(time) > SHIFT_PAUSE)
    if not paused.any():
        return passes.take(paused)
    levelled = np.where(np.isnan(fixes.z), np.nan, fixes.time)
    first, last = -passes.greatest(-levelled)[cells], passes.greatest(levelled)[cells]
    blind = passes.take(paused & ~((first <= time) & (time < last)))
    return passes.take(time <= blind.greatest(fixes.time)[cells])


def _middle(last: Floats) -> Floats:
    """The median of three, or else the latest."""
    a, b, c = last
    median = np.maximum(np.minimum(a, b), np.minimum(np.maximum(a, b), c))
    return np.asarray(np.where(np.isnan(c), a, median))


def _scatter(values: Floats) -> float:
    known = values[np.isfinite(values)]
    return float(1.4826 * np.median(np.abs(known - np.median(known)))) if len(known) else 0.0
