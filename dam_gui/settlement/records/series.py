"""Dated values."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from dam_gui.support.arrays import Floats, Ints, Mask
from dam_gui.support.clock import FIRST_DAY, LAST_DAY, days_of


def robust_spread(values: Floats) -> float:
    """The standard deviation of normal errors around zero, judged from their median size."""
    return 1.4826 * float(np.median(np.abs(values))) if len(values) else 0.0


def runs_of(where: Mask) -> Ints:
    """(runs, 2): the start of each run of True, and the index after its end."""
    return np.flatnonzero(np.diff(where, prepend=False, append=False)).reshape(-1, 2)


@dataclass(frozen=True)
class Series:
    """`days` rise, and no value is missing."""

    days: Floats
    values: Floats

    def __post_init__(self) -> None:
        dated = self.days.min(initial=0) >= FIRST_DAY and self.days.max(initial=0) < LAST_DAY + 1
        if not dated or self.days.shape != self.values.shape:
            raise ValueError("each value needs one possible date")

    @classmethod
    def of(cls, dates: ArrayLike = (), values: ArrayLike = ()) -> Self:
        """From sorted dates; missing values are left out."""
        numbers = np.asarray(values, float)
        known = np.isfinite(numbers)
        return cls(days_of(dates)[known], numbers[known])

    def __len__(self) -> int:
        return len(self.days)

    def __getitem__(self, chosen: Mask | slice) -> Self:
        return type(self)(self.days[chosen], self.values[chosen])

    def until(self, day: float) -> Self:
        """Up to the end of that day."""
        return self[: np.searchsorted(self.days, np.floor(day) + 1)]

    def after(self, day: float) -> Self:
        return self[len(self.until(day)) :]

    def daily(self, total: bool = False) -> Self:
        """One value a day: the mean of that day's, or their total."""
        days, starts, counts = np.unique(np.floor(self.days), return_index=True, return_counts=True)
        sums = np.add.reduceat(self.values, starts) if len(days) else self.values
        return type(self)(days, sums if total else sums / counts)

    def noise(self) -> float:
        """The standard deviation of a reading, by how far the quieter ones lie off the line
        through their neighbours."""
        waits, values = np.diff(self.days), self.values
        line = (values[:-2] * waits[1:] + values[2:] * waits[:-1]) / (waits[1:] + waits[:-1])
        # A normal error's 40 % quantile, widened by that of the line.
        off = np.quantile(np.abs(values[1:-1] - line), 0.4) / (0.524 * 1.22) if len(line) else 0
        steps = np.diff(np.unique(values.round(9)))
        rounding = (
            steps.min() / 12**0.5 if len(steps) > 4 and not np.ptp(values % steps.min()) else 0
        )
        return float(max(off, rounding, 2e-4 * np.ptp(values), 1e-6))

    def movement(self, noise: float) -> Floats:
        """The size of each change since the reading before, less what the noise explains."""
        changes = np.diff(self.values, prepend=self.values[0])
        steady = np.convolve(np.pad(self.values, 1, "edge"), np.full(3, 1 / 3), "valid")
        usual = np.gradient(steady, self.days) * np.diff(self.days, prepend=self.days[0])
        return np.asarray(
            np.maximum(np.abs(changes) - 2 * noise, np.abs(usual) - noise / 2).clip(0)
        )

    @property
    def span(self) -> float:
        return float(self.days[-1] - self.days[0]) if len(self) else 0.0

    @property
    def spacing(self) -> float:
        """The usual number of days between values: half the time passes in shorter steps."""
        steps = np.sort(np.diff(self.days))
        return float(steps[np.searchsorted(np.cumsum(steps), self.span / 2)]) if len(steps) else 1.0
