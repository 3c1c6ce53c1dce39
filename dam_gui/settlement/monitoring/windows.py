"""How much faster a point moved over the last so many days than in the time before them."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.ndimage import maximum_filter1d

from dam_gui.support.arrays import Floats, Ints, Mask

WINDOWS = (0, 30, 90, 365)
"""Days; 0 is from the reading before."""
_LEAST_BASELINE, _FEWEST_BEFORE = 40, 4


@dataclass(frozen=True)
class Window:
    """For each reading, the one at the window's start and the one at its baseline's."""

    days: Floats
    length: int
    start: Ints
    base: Ints
    averaged: Ints
    """How many readings each value is the mean of: those of a fifth of the window."""

    @classmethod
    def of(cls, days: Floats, length: int) -> Self:
        def before(limits: Floats) -> Ints:
            return np.searchsorted(days, limits, "right") - 1

        start = before(days - max(length, 0.5))
        base = np.minimum(before(days[start.clip(0)] - max(length, _LEAST_BASELINE)), start - 2)
        averaged = np.arange(len(days)) - before(days - max(length / 5, 0.5))
        return cls(days, length, start.clip(0), base.clip(0), averaged)

    @property
    def usable(self) -> Mask:
        baseline = self.days[self.start] - self.days[self.base]
        return np.asarray((self.start >= _FEWEST_BEFORE) & (baseline >= 0.8 * self.length))

    def mean(self, values: Floats) -> Floats:
        sums, ends = np.r_[0, np.cumsum(values - values[0])], np.arange(1, len(values) + 1)
        return np.asarray(values[0] + (sums[ends] - sums[ends - self.averaged]) / self.averaged)

    def movements(self, values: Floats) -> tuple[Floats, Floats, Floats]:
        """The movement in the window, the baseline's rate a day, and the window's own days."""
        level, time = self.mean(values), self.mean(self.days)
        rate = (level[self.start] - level[self.base]) / np.maximum(
            time[self.start] - time[self.base], 1
        )
        return level - level[self.start], rate, time - time[self.start]

    def excess(self, values: Floats) -> Floats:
        """Creep may go on as before, or slow to a stop. This is what it did beyond that."""
        moved, rate, span = self.movements(values)
        return np.asarray(
            moved - moved.clip(np.minimum(rate * span, 0), np.maximum(rate * span, 0))
        )

    def most_before(self, sizes: Floats, days: float) -> Floats:
        """The largest of those that ended by each window's start, over about so many days."""
        count = int(days / max(np.median(np.diff(self.days[:100])), 1)) + 1
        running = maximum_filter1d(sizes, count, mode="constant", origin=(count - 1) // 2)
        return np.asarray(running[self.start])
