"""State-space regression: factors plus drift, averaged over noise models by their evidence."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Self

import numpy as np

from dam_gui.settlement.models import factors
from dam_gui.settlement.models.factors import Basis, Group, Part
from dam_gui.settlement.models.state_space.evidence import Posterior, Problem, regress
from dam_gui.settlement.models.state_space.kalman import Noise, ObservationVariances, run_filter
from dam_gui.settlement.models.training import Trainer
from dam_gui.settlement.records.loads import Loads
from dam_gui.settlement.records.series import Series
from dam_gui.support.arrays import Floats, Matrix
from dam_gui.support.progress import Progress

NOISES = [
    Noise(drift * (1 + passing), passing, memory)
    for passing, memory in [(0.02, 30), (0.5, 60), (4, 20), (4, 120), (30, 15), (30, 50), (30, 200)]
    for drift in (0.003, 0.15, 1.5, 12)
]
_STEADY = NOISES[::4]
_BRIEF = [noise for noise in _STEADY if noise.memory <= 60]
# No noise model is exactly true, so a long record counts as this many readings in choosing one.
_MOST_EVIDENCE = 150


@dataclass(frozen=True)
class Recipe:
    loads: Callable[[Basis, Loads, Floats], list[Group]]
    creep: Callable[[Basis, Loads, Floats], list[Group]]
    noises: list[Noise]
    firm_creep: bool = False

    def factors(self, basis: Basis, loads: Loads, days: Floats) -> list[Group]:
        return [*self.loads(basis, loads, days), *self.creep(basis, loads, days)]


RECIPES = {
    "state-space": Recipe(factors.rich_loads, factors.free_creep, NOISES),
    "backbone": Recipe(factors.plain_loads, factors.free_creep, NOISES),
    "trend": Recipe(factors.fill_loads, factors.free_creep, NOISES),
    "log-creep": Recipe(factors.plain_loads, factors.paper_creep, _BRIEF, firm_creep=True),
    "straight-creep": Recipe(factors.rich_loads, factors.straight_creep, _STEADY, firm_creep=True),
}


@dataclass(frozen=True)
class StateSpace:
    recipe: str
    basis: Basis
    coefficients: Floats
    constant: float
    """Includes the drift at the last reading, which is taken to last."""
    departures: Matrix
    """(noise models, 2): the passing departure at the last reading, and its memory in days."""
    likeliest: Posterior
    last_row: Floats
    past_drift: Series
    """The drift up to the last reading, less its value there."""

    @classmethod
    def fit(
        cls,
        recipe: str,
        basis: Basis,
        loads: Loads,
        readings: Series,
        reliability: ObservationVariances,
    ) -> Self:
        how = RECIPES[recipe]
        problem = Problem.of(
            readings.days, how.factors(basis, loads, readings.days), readings.values
        )
        fits = [regress(problem, noise, reliability, how.firm_creep) for noise in how.noises]
        evidence = np.array([fit.evidence for fit in fits])
        weights = np.exp((evidence - evidence.max()) * min(1, _MOST_EVIDENCE / len(readings)))
        weights /= weights.sum()
        coefficients = weights @ np.array([fit.coefficients for fit in fits])
        ends = weights[:, None] * np.array([fit.end.means @ fit.residual_weights for fit in fits])
        likeliest, residual_weights = fits[evidence.argmax()], np.append(-coefficients, 1)
        filtered = run_filter(
            readings.days,
            (problem.columns @ residual_weights)[:, None],
            likeliest.noise,
            reliability,
        )
        moves = filtered.gains[:, 0] * filtered.innovations[:, 0] * np.sqrt(filtered.variances)
        return cls(
            recipe,
            basis,
            coefficients,
            float(problem.last_row @ residual_weights + ends[:, 0].sum()),
            np.column_stack([ends[:, 1], [fit.noise.memory for fit in fits]]),
            likeliest,
            problem.last_row,
            Series(readings.days, np.cumsum(moves) - moves.sum()),
        )

    @classmethod
    def train(cls, name: str, trainer: Trainer, progress: Progress) -> Self:
        data = trainer.data
        return cls.fit(name, data.basis, data.loads, data.readings, data.reliability)

    @property
    def last_day(self) -> float:
        return self.likeliest.end.day

    def groups(self, loads: Loads, days: Floats) -> list[Group]:
        return RECIPES[self.recipe].factors(self.basis, loads, days)

    def regression(self, loads: Loads, days: Floats) -> Floats:
        """The factors' share alone, without drift."""
        return factors.matrix(self.groups(loads, days)) @ self.coefficients + self.constant

    def parts(self, loads: Loads, days: Floats) -> dict[Part, Floats]:
        parts = factors.by_part(self.groups(loads, days), self.coefficients, self.constant)
        parts[Part.CREEP] += np.interp(days, self.past_drift.days, self.past_drift.values)
        ahead = days > self.last_day
        fading = np.exp((self.last_day - days[ahead, None]) / self.departures[:, 1])
        # What fades within months is weather that the factors missed, not creep.
        parts[Part.SEASON][ahead] += fading @ self.departures[:, 0]
        return parts
