"""Passes from a track of drum positions.

The track is thinned to vertices far enough apart that jitter makes none, and cut into runs at
gaps and reversals. The drum's width is swept along each run; a run covers a cell once.
"""

import math
from dataclasses import dataclass

import numpy as np

from dam_gui.compaction.roller.fixes import gaps_and_clock, steadied
from dam_gui.compaction.roller.grid import Grid
from dam_gui.compaction.roller.log import Log
from dam_gui.compaction.roller.pass_counts import add_pass
from dam_gui.support.arrays import Floats, Ints, Mask
from dam_gui.support.compiling import compiled

_STEP, _RETREAT, _SHORTEST_RUN = 0.75, 1.0, 1.5
_SLICES = 16


@dataclass(frozen=True)
class Track:
    """One machine's runs."""

    log: Log
    clock: Floats
    """Seconds spent moving, at each fix."""
    drum_width: float
    vertices: Ints
    """Rows of the log."""
    runs: Ints
    """(runs, 2): the first vertex of each, and its last."""

    @classmethod
    def of(cls, log: Log, drum_width: float) -> "Track":
        log = steadied(log)
        gaps, clock = gaps_and_clock(log.time, log.x, log.y)
        vertices, starts = _thin(gaps, log.x, log.y)
        runs = np.column_stack([starts, np.r_[starts[1:], len(vertices)] - 1])
        x, y = log.x[vertices], log.y[vertices]
        width, height = (
            np.maximum.reduceat(along, starts) - np.minimum.reduceat(along, starts)
            for along in (x, y)
        )
        return cls(log, clock, drum_width, vertices, runs[np.hypot(width, height) >= _SHORTEST_RUN])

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

    def add_to(self, counts: Floats, grid: Grid, until: float) -> None:
        log, place = self.log, (grid.west, grid.south, grid.size)
        recorded = log.time, self.clock, log.z, log.vibration, log.speed, log.force
        shape, half = (grid.rows, grid.columns), self.drum_width / 2 / grid.size
        _sweep(counts, shape, place, half, log.x, log.y, recorded, self.vertices, self.runs, until)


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
def _sweep(
    counts: Floats,
    shape: tuple[int, int],
    place: tuple[float, float, float],
    half: float,
    x: Floats,
    y: Floats,
    recorded: tuple[Floats, Floats, Floats, Floats, Floats, Floats],
    vertices: Ints,
    runs: Ints,
    until: float,
) -> None:
    """Points are complex numbers, in cells, with the centres of cells at whole numbers.

    A segment takes the centres between the lines that halve its two bends, so segments tile.
    """
    (rows, columns), (west, south, size) = shape, place
    time, clock, z, vibration, speed, force = recorded
    # The nudge puts a centre that lies exactly on the edge between two lanes in just one of them.
    origin = complex(west + size / 2 + 1.3e-6, south + size / 2 + 0.7e-6)
    last_covered, travelled = np.full(len(counts), -np.inf), 0.0
    fixes = np.empty(_SLICES, np.int64)
    for first, last in runs:
        travelled += 100 * half
        for vertex in range(first, last):
            i, j = vertices[vertex], vertices[vertex + 1]
            a, b = (complex(x[i], y[i]) - origin) / size, (complex(x[j], y[j]) - origin) / size
            reach = 1.5 * half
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
            pace = 3.6 * length * size / (clock[j] - clock[i])
            for row in range(max(math.ceil(bottom), 0), min(math.floor(top) + 1, rows)):
                for column in range(max(math.ceil(left), 0), min(math.floor(right) + 1, columns)):
                    centre, cell = complex(column, row), row * columns + column
                    local = (centre - a) * back
                    if abs(local.imag) > half or ((centre - a) * entry).real < 0:
                        continue
                    if ((centre - b) * leave).real >= 0:
                        continue
                    again = travelled - last_covered[cell] < 2 * half + length
                    last_covered[cell] = travelled
                    at = fixes[min(max(int(local.real / length * _SLICES), 0), _SLICES - 1)]
                    if not again and time[at] <= until:
                        rate = speed[at] if math.isfinite(speed[at]) else pace
                        add_pass(counts, cell, time[at], z[at], vibration[at], rate, force[at])
            travelled += length
