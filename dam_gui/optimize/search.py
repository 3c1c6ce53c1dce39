"""What the optimisers share: their result and the box they search."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from dam_gui.support.arrays import Floats
from dam_gui.support.progress import Progress, Step, silent

type Objective = Callable[[Floats], Floats]
"""(m, d) candidates -> m values, lower is better."""

type Bounds = Sequence[tuple[float, float]]


@dataclass(frozen=True)
class Result:
    """The best point so far. It is also the `detail` of each iteration's progress step."""

    x: Floats
    fun: float
    history: Floats
    """The best value at the start and after each iteration."""
    swarm: Floats
    """(population, d) positions at the end."""


class Search:
    """One run's book-keeping. Optimisers move in the unit cube; `f` sees the user's box."""

    def __init__(self, f: Objective, bounds: Bounds, iterations: int, progress: Progress) -> None:
        box = np.asarray(bounds, dtype=float)
        if box.ndim != 2 or box.shape[1] != 2 or not np.all(box[:, 0] <= box[:, 1]):
            raise ValueError("bounds must be (low, high) pairs")
        self.dimensions = len(box)
        self.best = np.full(self.dimensions, 0.5)
        self._value = np.inf
        self._f, self._progress = f, progress
        self._low, self._width = box[:, 0].copy(), box[:, 1] - box[:, 0]
        self._history = np.empty(iterations + 1)
        self._recorded = 0

    def start(self, rng: np.random.Generator, population: int) -> tuple[Floats, Floats]:
        """A swarm spread at random, and its values."""
        values = self.evaluate(swarm := rng.random((population, self.dimensions)))
        self.record(swarm)
        return swarm, values

    def evaluate(self, points: Floats) -> Floats:
        """The values at unit-cube `points`; NaN counts as the worst."""
        values = np.fmin(self._f(self._low + points * self._width), np.inf, dtype=float)
        lowest = values.argmin()
        if values[lowest] < self._value:
            self.best, self._value = points[lowest].copy(), float(values[lowest])
        return np.asarray(values)

    def record(self, swarm: Floats) -> None:
        """Call once after each iteration."""
        self._history[self._recorded] = self._value
        self._recorded += 1
        if self._progress is not silent:
            self._progress(Step(self._recorded / len(self._history), detail=self.result(swarm)))

    def result(self, swarm: Floats) -> Result:
        return Result(
            self._low + self.best * self._width,
            self._value,
            self._history[: self._recorded].copy(),
            self._low + swarm * self._width,
        )
