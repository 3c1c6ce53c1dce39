"""Passes from a track of drum positions.

The track is thinned to vertices far enough apart that jitter makes none, and cut into runs at
gaps and reversals. The drum's width is swept along each run; a run covers a cell once.
"""

import math
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from dam_gui.compaction.roller.fixes import gaps_and_clock, steadied
from dam_gui.compaction.roller.grid import Grid
from dam_gui.compaction.roller.log import Log
from dam_gui.compaction.roller.pass_counts import Basis
from dam_gui.support.arrays import Floats, Ints, Mask
from dam_gui.support.compiling import compiled

_STEP, _RETREAT, _SHORTEST_RUN = 0.75, 1.0, 1.5
_SLICES = 16
_PACE_SEGMENTS = 7
"""Some five metres, over which a few centimetres of jitter change no speed."""
_SPEEDOMETER_ERROR, _MOST_OVERRUN = 1.2, 0.4
type Tally = np.ndarray[tuple[Any, ...], np.dtype[np.int16]]


@dataclass(frozen=True)
class Track:
    """One machine's runs."""

    log: Log
    broken: Mask
    """Whether the track breaks off after each fix."""
    drum_width: float
    vertices: Ints
    """Rows of the log."""
    runs: Ints
    """(runs, 2): the first vertex of each, and its last."""
    basis: Basis = Basis.TRACKED

    @classmethod
    def of(cls, log: Log, drum_width: float) -> Track:
        log = steadied(log)
        gaps, clock = gaps_and_clock(log.time, log.x, log.y)
        vertices, starts = _thin(gaps, log.x, log.y)
        runs = np.column_stack([starts, np.r_[starts[1:], len(vertices)] - 1])
        x, y = log.x[vertices], log.y[vertices]
        width, height = (
            np.maximum.reduceat(along, starts) - np.minimum.reduceat(along, starts)
            for along in (x, y)
        )
        runs = runs[np.hypot(width, height) >= _SHORTEST_RUN]
        pace = _paces(clock, log.x, log.y, vertices, runs)
        # The logged speed holds, unless the positions show that it cannot be true.
        speed = np.where(pace <= _SPEEDOMETER_ERROR * log.speed, log.speed, pace)
        log = replace(log, speed=speed, count=np.ones(len(log)))
        return cls(log, gaps, drum_width, vertices, runs)

    def extent(self) -> Floats:
        """Two opposite corners of what the drum covered, or none."""
        if not len(self.runs):
            return np.empty((0, 2))
        edges = np.zeros(len(self.vertices) + 1, np.int64)
        edges[self.runs[:, 0]] += 1
        edges[self.runs[:, 1] + 1] -= 1
        rows, half = self.vertices[edges.cumsum()[:-1] > 0], self.drum_width / 2
        x, y = self.log.x[rows], self.log.y[rows]
        return np.array([[x.min() - half, y.min() - half], [x.max() + half, y.max() + half]])

    def over(self, grid: Grid) -> tuple[Ints, Ints]:
        """The cell and the fix of each pass."""
        none, room = np.empty(0, np.int16), 16 * len(grid)
        while True:
            passes = np.empty((2, room), np.int64)
            if (count := self._swept(grid, 0.0, none, none, passes)) <= room:
                return passes[0, :count], passes[1, :count]
            room = count

    def add_to(self, tally: Tally, grid: Grid, worth: Tally) -> None:
        """Adds each pass's worth, which is given by fix. The drum turns back somewhere between two
        fixes, so here a run reaches half a step beyond its ends."""
        steps = np.hypot(np.diff(self.log.x), np.diff(self.log.y))
        overrun = min(float(np.median(steps)) / 2, _MOST_OVERRUN) if len(steps) else 0.0
        none = np.empty((2, 0), np.int64)
        self._swept(grid, overrun * (self.basis is Basis.TRACKED), worth, tally, none)

    def _swept(self, grid: Grid, overrun: float, worth: Tally, tally: Tally, passes: Ints) -> int:
        shape, place = (
            (grid.rows, grid.columns),
            (float(grid.west), float(grid.south), float(grid.size)),
        )
        drum = self.drum_width / 2 / grid.size, overrun / grid.size
        path = self.log.x, self.log.y, self.vertices, self.runs
        return _sweep(shape, place, drum, *path, worth, tally, passes)


@compiled
def _paces(clock: Floats, x: Floats, y: Floats, vertices: Ints, runs: Ints) -> Floats:
    """km/h at each fix of a run, without its stops."""
    pace, along = np.full(len(x), np.nan), np.zeros(len(vertices))
    for k in range(1, len(vertices)):
        i, j = vertices[k - 1], vertices[k]
        along[k] = along[k - 1] + math.hypot(x[j] - x[i], y[j] - y[i])
    for first, last in runs:
        for k in range(first, last):
            low = max(first, min(k - _PACE_SEGMENTS // 2, last - _PACE_SEGMENTS))
            high = min(last, low + _PACE_SEGMENTS)
            seconds = clock[vertices[high]] - clock[vertices[low]]
            for fix in range(vertices[k] + 1, vertices[k + 1] + 1):
                pace[fix] = 3.6 * (along[high] - along[low]) / seconds if seconds > 0 else 0.0
    return pace


@compiled
def _thin(gaps: Mask, x: Floats, y: Floats) -> tuple[Ints, Ints]:
    """The vertices, and where each run starts among them."""
    vertices, starts = np.empty(3 * len(x) + 2, np.int64), np.empty(len(x) + 1, np.int64)
    vertices[0], starts[0], count, runs = 0, 0, 1, 1
    east, north, tip, lead = 0.0, 0.0, 0, 0.0  # the heading; the fix furthest along it, how far
    for i in range(1, len(x) + 1):
        anchor, broken = vertices[count - 1], gaps[i - 1]
        if not broken:
            dx, dy = x[i] - x[anchor], y[i] - y[anchor]
            ahead, distance = dx * east + dy * north, math.sqrt(dx * dx + dy * dy)
            if distance >= _STEP and ahead >= 0 and ahead >= lead - _STEP / 2:
                vertices[count], count = i, count + 1
                east, north, tip, lead = dx / distance, dy / distance, i, 0.0
                continue
            if ahead > lead:
                tip, lead = i, ahead
            dx, dy = x[i] - x[tip], y[i] - y[tip]
            if (distance < _STEP and ahead >= 0) or dx * dx + dy * dy < _RETREAT**2:
                continue
        # The run ends at its tip. A last stub would have no sure direction, so it joins the rest.
        if tip != anchor:
            count += lead > _STEP / 2
            vertices[count - 1] = tip
        if i < len(x):
            starts[runs], runs = count, runs + 1
            east, north = 0.0, 0.0
            if not broken:
                vertices[count], count = tip, count + 1
                east, north = dx / math.hypot(dx, dy), dy / math.hypot(dx, dy)
            vertices[count], count, tip, lead = i, count + 1, i, 0.0
    return vertices[:count].copy(), starts[:runs].copy()


@compiled
def _narrowed(span: tuple[float, float], slope: float, value: float) -> tuple[float, float]:
    """The part of a span in which `slope * column + value` is not negative, and a hair more."""
    if slope > 1e-6:
        return max(span[0], -value / slope - 1e-3), span[1]
    if slope < -1e-6:
        return span[0], min(span[1], -value / slope + 1e-3)
    return span


@compiled
def _sweep(
    shape: tuple[int, int],
    place: tuple[float, float, float],
    drum: tuple[float, float],
    x: Floats,
    y: Floats,
    vertices: Ints,
    runs: Ints,
    worth: Tally,
    tally: Tally,
    passes: Ints,
) -> int:
    """Counts the passes; lists those that `passes` has room for, or else adds them to a `tally`.

    Points are complex numbers, in cells, with the centres of cells at whole numbers. A segment
    takes the centres between the lines that halve its two bends, so segments tile.
    """
    (rows, columns), (west, south, size), (half, overrun) = shape, place, drum
    # The nudge puts a centre that lies exactly on the edge between two lanes in just one of them.
    origin = complex(west + size / 2 + 1.3e-6, south + size / 2 + 0.7e-6)
    last_covered, travelled, count = np.full(rows * columns, -np.inf, np.float32), 0.0, 0
    fixes = np.empty(_SLICES, np.int64)
    for first, last in runs:
        travelled += 100 * half
        for vertex in range(first, last):
            i, j = vertices[vertex], vertices[vertex + 1]
            a, b = (complex(x[i], y[i]) - origin) / size, (complex(x[j], y[j]) - origin) / size
            reach = 1.5 * half + overrun
            left, right = min(a.real, b.real) - reach, max(a.real, b.real) + reach
            bottom, top = min(a.imag, b.imag) - reach, max(a.imag, b.imag) + reach
            if right < 0 or top < 0 or left > columns or bottom > rows:
                travelled += abs(b.real - a.real) + abs(b.imag - a.imag)
                continue
            length = abs(b - a)
            back = (b - a).conjugate() / length  # times this turns the segment to the real axis
            entry, leave = back, back
            if vertex > first:
                h = vertices[vertex - 1]
                before = complex(x[i] - x[h], y[h] - y[i])
                entry += before / abs(before)
            if vertex + 1 < last:
                k = vertices[vertex + 2]
                after = complex(x[k] - x[j], y[j] - y[k])
                leave += after / abs(after)
            fix = i + 1
            for part in range(_SLICES):  # the fix at which the drum had reached each slice
                goal = (part + 0.5) / _SLICES * length * size
                while fix < j and (complex(x[fix] - x[i], y[fix] - y[i]) * back).real < goal:
                    fix += 1
                fixes[part] = fix
            start = a - overrun * (vertex == first) * back.conjugate()
            end = b + overrun * (vertex + 1 == last) * back.conjugate()
            for row in range(max(math.ceil(bottom), 0), min(math.floor(top) + 1, rows)):
                aside = ((complex(0, row) - a) * back).imag
                span = _narrowed(
                    (max(left, 0.0), min(right, columns - 1.0)), back.imag, half + aside
                )
                span = _narrowed(span, -back.imag, half - aside)
                span = _narrowed(span, entry.real, ((complex(0, row) - start) * entry).real)
                span = _narrowed(span, -leave.real, ((end - complex(0, row)) * leave).real)
                for column in range(math.ceil(span[0]), math.floor(span[1]) + 1):
                    centre, cell = complex(column, row), row * columns + column
                    local = (centre - a) * back
                    if abs(local.imag) > half or ((centre - start) * entry).real < 0:
                        continue
                    if ((centre - end) * leave).real >= 0:
                        continue
                    again = travelled - last_covered[cell] < 2 * half + length
                    last_covered[cell] = travelled
                    if again:
                        continue
                    at = fixes[min(max(int(local.real / length * _SLICES), 0), _SLICES - 1)]
                    if len(tally):
                        tally[cell] += worth[at]
                    elif count < passes.shape[1]:
                        passes[0, count], passes[1, count] = cell, at
                    count += 1
            travelled += length
    return count
