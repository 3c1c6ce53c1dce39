"""Where a track breaks off amid the rolling, and where the drum went, or may have, meanwhile.

Points and headings are complex numbers. A gap never adds to the passes on record.
"""

import math
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from dam_gui.compaction.roller.fixes import GAP_SECONDS
from dam_gui.compaction.roller.pass_counts import Basis
from dam_gui.compaction.roller.track import Track

_LONGEST_INFERRED, _LONGEST = 60.0, 900.0
"""Seconds. Anything longer than the second is a break in the work."""
_BASELINE, _NEAR_RUNS, _NEAR_LANES = 8, 3, 6.0
_SWERVE = 0.25
type Points = NDArray[np.complex128]
_CUT, _NEXT_LANE = 1.5, 4.0
_HABIT, _HABIT_SHARE = 3, 0.25


@dataclass(frozen=True)
class Gap:
    time: float
    seconds: float


@dataclass(frozen=True)
class _End:
    """The fix on one side of a gap, facing into it."""

    fix: int
    at: complex
    heading: complex
    ahead: float
    behind: float
    """How far the neighbouring runs reach either way."""
    vibration: float

    @property
    def turning(self) -> bool:
        return min(self.ahead, self.behind) <= _CUT

    def on(self, metres: float) -> complex:
        return self.at + metres * self.heading

    def sees(self, other: _End) -> complex:
        """The other's place, as metres ahead and aside."""
        return (other.at - self.at) * self.heading.conjugate()


@dataclass(frozen=True)
class _Leg:
    start: complex
    end: complex
    basis: Basis
    passes: int = 1


@dataclass(frozen=True)
class _Break:
    before: _End
    after: _End
    seconds: float
    metres: float
    """As far as the roller goes in that time."""

    @property
    def cuts(self) -> bool:
        """Otherwise the log merely paused where the runs end."""
        return max(self.before.ahead, self.after.ahead) > _CUT

    @property
    def turns(self) -> bool:
        return (self.before.heading * self.after.heading.conjugate()).real > 0.9

    @property
    def vibration(self) -> float | None:
        """None if it may have been on or off. Drivers switch it off to turn, so that it is off at
        a lane's end says nothing of the lane."""
        ends = self.before, self.after
        telling = [end.vibration for end in ends if not (end.turning and end.vibration == 0)]
        if not telling or (0 in telling and any(value > 0 for value in telling)):
            return None
        return float(np.min(telling))

    def legs(self) -> list[_Leg]:
        ways = self._ways()
        unsure = self.vibration is None
        return [replace(leg, basis=Basis.POSSIBLE) for leg in ways] if unsure else ways

    def _ways(self) -> list[_Leg]:
        a, b = self.before, self.after
        chord, seen = abs(b.at - a.at), (a.sees(b), b.sees(a))
        aside = sorted(abs(place.imag) / (0.3 + 0.05 * chord) for place in seen)
        straight = min(place.real for place in seen) > 0 and aside[0] <= 1 and aside[1] <= 2.5
        brief = self.seconds <= _LONGEST_INFERRED
        if straight and brief and 0.8 <= chord / self.metres <= 1.25:
            return [_Leg(a.at, b.at, Basis.INFERRED)]
        across, back = abs(seen[0].imag), a.ahead - seen[0].real
        spare = self.metres - a.ahead - back - across
        if (
            self.turns
            and brief
            and across <= _NEXT_LANE
            and spare <= 6 + across
            and self.metres >= 0.8 * chord
        ):
            # It had no more time than to reach the lane's end, and went as far as that allowed.
            short = min(spare / 2, 0)
            ends = (a, a.ahead + short), (b, back + short)
            return [_Leg(end.at, end.on(max(metres, 0)), Basis.INFERRED) for end, metres in ends]
        lane = max(a.ahead + a.behind, _CUT)
        if self.metres < lane:
            return [_Leg(e.at, e.on(min(self.metres, e.ahead)), Basis.POSSIBLE) for e in (a, b)]
        count = math.ceil(self.metres / lane) + 1
        lanes = (a, b) if across > 1 else (a,)
        return [_Leg(e.on(-e.behind), e.on(e.ahead), Basis.POSSIBLE, count) for e in lanes]


def find_gaps(track: Track) -> tuple[list[Gap], list[Track]]:
    """The gaps, and the drum's ways through them: a track for each basis."""
    breaks = _breaks(track)
    # Real positions jump about where the roller reverses, and that is no gap.
    cutting = [b for b in breaks if b.cuts and (b.seconds > GAP_SECONDS or not b.turns)]
    pauses = sum(GAP_SECONDS < b.seconds <= _LONGEST_INFERRED and not b.cuts for b in breaks)
    if pauses >= max(min(_HABIT, len(cutting)), _HABIT_SHARE * len(track.runs)):
        # This logger rests at every turn, so an early turn is no gap.
        cutting = [each for each in cutting if not each.turns]
    legs = [(b, leg) for b in cutting for leg in b.legs() if abs(leg.end - leg.start) > 0.05]
    groups = [[pair for pair in legs if pair[1].basis is basis] for basis in Basis]
    gaps = [Gap(float(track.log.time[b.before.fix]), b.seconds) for b in cutting]
    long = [gap for gap in gaps if gap.seconds > GAP_SECONDS]
    return long, [_as_track(track, group) for group in groups if group]


def _breaks(track: Track) -> list[_Break]:
    log, runs, vertices = track.log, track.runs, track.vertices
    ends, starts = vertices[runs[:-1, 1]], vertices[runs[1:, 0]]
    seconds, broken = log.time[starts] - log.time[ends], np.r_[0, track.broken.cumsum()]
    places, found = log.x[vertices] + 1j * log.y[vertices], []

    def side(run: int, vertex: int, inner: int) -> _End:
        own = np.diff(places[min(vertex, inner) : max(vertex, inner) + 1]) * np.sign(vertex - inner)
        around = runs[max(run - _NEAR_RUNS, 0) : run + _NEAR_RUNS + 2]
        near = places[around[0, 0] : around[-1, 1] + 1] - places[vertex]
        heading = _heading(own if vertex < inner else own[::-1], near)
        local = near * heading.conjugate()
        along = local.real[np.abs(local.imag) <= _NEAR_LANES]
        fix = vertices[vertex]
        return _End(fix, places[vertex], heading, along.max(), -along.min(), log.vibration[fix])

    for k in np.flatnonzero(
        (broken[starts] > broken[ends]) & (seconds > 0) & (seconds <= _LONGEST)
    ):
        (first, last), (start, end) = runs[k], runs[k + 1]
        before = side(int(k), last, max(first, last - _BASELINE))
        after = side(int(k), start, min(end, start + _BASELINE))
        speed = (log.speed[before.fix] + log.speed[vertices[start + 1]]) / 7.2
        if speed > 0:
            found.append(_Break(before, after, float(seconds[k]), float(speed * seconds[k])))
    return found


def _heading(own: Points, near: Points) -> complex:
    """Along the lane and into the gap. `own` are the steps beside the gap, the nearest first, and
    `near` the neighbouring runs. Amid a turn it points out of the lane's end."""
    steps = np.diff(near)
    lane = np.exp(0.5j * np.angle(np.exp(2j * np.angle(steps)).sum()))
    in_lane = own[np.abs((own / lane).imag) < _SWERVE * np.abs(own)]
    if len(in_lane):
        heading = in_lane[(in_lane / in_lane[0]).real > 0].sum()
    elif len(own) == _BASELINE:  # it is working across the others
        heading = own.sum()
    else:
        heading = -lane * np.sign((near.mean() / lane).real)
    return complex(heading / abs(heading)) if heading else 1


def _as_track(track: Track, legs: list[tuple[_Break, _Leg]]) -> Track:
    """Two fixes a leg."""
    before = np.repeat([b.before.fix for b, _ in legs], 2)
    places = np.array([(leg.start, leg.end) for _, leg in legs]).ravel()
    log = track.log.take(before)
    log = replace(
        log,
        x=places.real.copy(),
        y=places.imag.copy(),
        vibration=np.array([b.vibration for b, _ in legs], dtype=float).repeat(2),
        speed=np.repeat([3.6 * b.metres / b.seconds for b, _ in legs], 2),
        count=np.repeat([float(leg.passes) for _, leg in legs], 2),
    )
    rows = np.arange(len(log))
    broken = np.zeros(len(log), dtype=bool)
    return Track(log, broken, track.drum_width, rows, rows.reshape(-1, 2), legs[0][1].basis)
