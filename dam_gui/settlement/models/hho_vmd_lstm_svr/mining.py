"""Factor mining: partial least squares ranks the factors, held-out error picks how many."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from dam_gui.support.arrays import Floats, Ints

_COMPONENTS = 3
_MOST_FACTORS = 8
_CLOSE = 1.01


@dataclass(frozen=True)
class Mined:
    ranking: Ints
    """The factors' columns, the most important first."""
    errors: Floats
    """The held-out mean absolute error with the first 1, 2, ... of them."""
    count: int

    @property
    def chosen(self) -> Ints:
        return self.ranking[: self.count]


def mine(x: Floats, y: Floats, fewest: int = 2) -> Mined:
    """Rows are in order of time; each fold ranks and fits on the rows before it."""
    most = min(x.shape[1], _MOST_FACTORS)
    errors = np.zeros(most)
    edges = np.linspace(len(y) // 2, len(y), 4).astype(int)
    for start, end in pairwise(edges):
        centre, spread = x[:start].mean(axis=0), x[:start].std(axis=0) + 1e-12
        past, ahead = (x[:start] - centre) / spread, (x[start:end] - centre) / spread
        gram, moments = past.T @ past, past.T @ y[:start]
        ranking = _rank(gram, moments)
        for count in range(most):
            kept = ranking[: count + 1]
            predicted = ahead[:, kept] @ pls(gram[np.ix_(kept, kept)], moments[kept])[0]
            errors[count] += np.abs(predicted + y[:start].mean() - y[start:end]).sum()
    errors /= len(y) - edges[0]
    least = min(fewest, most) - 1
    count = least + 1 + int(np.argmax(errors[least:] <= _CLOSE * errors[least:].min()))
    standard = (x - x.mean(axis=0)) / (x.std(axis=0) + 1e-12)
    return Mined(_rank(standard.T @ standard, standard.T @ y), errors, count)


def pls(gram: Floats, moments: Floats, components: int = _COMPONENTS) -> tuple[Floats, Floats]:
    """One-response PLS from X'X and X'y: coefficients, and each factor's importance (VIP²).

    Working on the cross-products lets every subset of the factors share them.
    """
    coefficients, importance = np.zeros((2, len(moments)))
    left, directions = moments.copy(), np.empty((0, len(moments)))
    for _ in range(min(components, len(moments))):
        if left @ left <= 1e-20 * (moments @ moments):
            break
        weight = left / np.linalg.norm(left)
        direction = weight - directions.T @ (directions @ gram @ weight)
        direction /= np.sqrt(max(float(direction @ gram @ direction), 1e-300))
        loading = direction @ left
        coefficients += loading * direction
        importance += loading**2 * weight**2
        left -= loading * gram @ direction
        directions = np.vstack([directions, direction])
    return coefficients, importance


def _rank(gram: Floats, moments: Floats) -> Ints:
    return np.argsort(-pls(gram, moments)[1], kind="stable")
