"""Stepwise regression on the paper's factors: the trade's usual model, and the baseline."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.special import stdtr

from dam_gui.settlement.models.factors import Basis, Part, by_part, matrix, paper_factors
from dam_gui.settlement.models.training import Trainer
from dam_gui.settlement.records.loads import Loads
from dam_gui.settlement.records.series import Series
from dam_gui.support.arrays import Floats
from dam_gui.support.progress import Progress

_ENTER, _LEAVE = 0.05, 0.10


@dataclass(frozen=True)
class Regression:
    basis: Basis
    coefficients: Floats
    """One for each of the paper's factors, without weather; zero for those left out."""
    constant: float

    @classmethod
    def fit(cls, basis: Basis, loads: Loads, readings: Series, stepwise: bool = True) -> Self:
        x = matrix(paper_factors(basis, loads, readings.days, weather=False))
        centred, y = x - x.mean(axis=0), readings.values - readings.values.mean()
        chosen = select(centred, y) if stepwise else list(range(x.shape[1]))
        coefficients = np.zeros(x.shape[1])
        coefficients[chosen] = np.linalg.lstsq(centred[:, chosen], y, rcond=1e-9)[0]
        return cls(
            basis, coefficients, float(readings.values.mean() - x.mean(axis=0) @ coefficients)
        )

    @classmethod
    def train(cls, name: str, trainer: Trainer, progress: Progress) -> Self:
        return cls.fit(trainer.data.basis, trainer.data.loads, trainer.data.readings)

    def parts(self, loads: Loads, days: Floats) -> dict[Part, Floats]:
        groups = paper_factors(self.basis, loads, days, weather=False)
        return by_part(groups, self.coefficients, self.constant)


def select(x: Floats, y: Floats) -> list[int]:
    """The columns that enter at p < 0.05 and stay at p ≤ 0.10. Both arguments are centred."""
    scaled = x / np.maximum(np.linalg.norm(x, axis=0), 1e-12)
    gram, moments, total = scaled.T @ scaled, scaled.T @ y, y @ y

    def t_values(columns: list[int]) -> Floats:
        block = gram[np.ix_(columns, columns)]
        if np.linalg.eigvalsh(block)[0] < 1e-9:
            return np.zeros(len(columns))
        inverse = np.linalg.inv(block)
        weights = inverse @ moments[columns]
        misfit = max(float(total - weights @ moments[columns]), 1e-12 * float(total), 1e-30)
        return np.asarray(np.abs(weights) / np.sqrt(np.diag(inverse) * misfit / freedom(columns)))

    def freedom(columns: list[int]) -> int:
        return len(y) - len(columns) - 1

    chosen: list[int] = []
    for _ in range(4 * x.shape[1]):
        trials = [[*chosen, column] for column in range(x.shape[1]) if column not in chosen]
        if not trials or len(chosen) >= len(y) // 3:
            break
        best = max(trials, key=lambda columns: t_values(columns)[-1])
        if 2 * stdtr(freedom(best), -t_values(best)[-1]) >= _ENTER:
            break
        chosen = best
        while 2 * stdtr(freedom(chosen), -(t := t_values(chosen)).min()) > _LEAVE:
            chosen.pop(int(t.argmin()))
    return chosen
