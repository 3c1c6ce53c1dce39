"""ε-SVR with a Gaussian kernel, by the sequential minimal optimisation of Fan, Chen and Lin.

A search fits hundreds on the same rows, so their distances are worked out once.
"""

from functools import cached_property

import numpy as np
from scipy.spatial.distance import cdist

from dam_gui.settlement.models.hho_vmd_lstm_svr.learners import Svr
from dam_gui.support.arrays import Floats, Singles
from dam_gui.support.compiling import compiled

# scikit-learn's defaults, for a target with a spread of one.
_EPSILON, _TOLERANCE = 0.1, 1e-3
_MOST_STEPS = 200_000
_CEILING, _BARRED = np.float32(256), np.float32(1e9)


class SvrProblem:
    """The rows before `split` are learned, and those after it held out."""

    def __init__(self, x: Floats, target: Floats, split: int) -> None:
        self.x, self.target, self.split = x, target, split

    def fit(self, c: float, gamma: float) -> tuple[Svr, float]:
        """With its held-out mean squared error."""
        split, kernel = self.split, self._distances * np.float32(-gamma)
        # Smaller numbers than e^-30 count for nothing, and are slow to work with.
        np.exp(np.maximum(kernel, -30, out=kernel), out=kernel)
        weights, constant = _solve(kernel[:split], self.target[:split].astype(np.float32), c)
        misses = kernel[split:] @ weights.astype(np.float32) + constant - self.target[split:]
        used = weights != 0
        svr = Svr(self.x[:split][used], weights[used], constant, c, gamma)
        return svr, float(misses @ misses / max(len(misses), 1))

    @cached_property
    def _distances(self) -> Singles:
        return np.asarray(cdist(self.x, self.x[: self.split], "sqeuclidean"), np.float32)


@compiled
def _solve(kernel: Singles, target: Singles, c: float) -> tuple[Floats, float]:
    """Each step moves weight to the row that most wants it, from the one that gains most by it."""
    count, none = len(target), np.float32(0)
    weights, slope, scores = np.zeros(count), -target, np.empty(count, np.float32)
    # What the tube adds to the slope of raising each weight, and of lowering it.
    up, down = np.full(count, _EPSILON, np.float32), np.full(count, -_EPSILON, np.float32)
    least = most = none
    for _ in range(_MOST_STEPS):
        for k in range(count):
            scores[k] = max(_CEILING - slope[k] - up[k], none)
        i = _largest(scores)
        least, row, open_pairs = slope[i] + up[i], kernel[i], 0
        for k in range(count):
            gap = max(slope[k] + down[k] - least, none)
            open_pairs += int(gap > np.float32(_TOLERANCE))
            scores[k] = gap * gap / (np.float32(1.000001) - row[k])
        j = _largest(scores)
        most, other = slope[j] + down[j], kernel[j]
        if not open_pairs:
            break
        room = min(
            -weights[i] if weights[i] < 0 else c - weights[i],
            weights[j] if weights[j] > 0 else c + weights[j],
        )
        step = min((most - least) / max(2 - 2 * row[j], 1e-12), room)
        weights[i], weights[j] = weights[i] + step, weights[j] - step
        for k in (i, j):
            tube = -_EPSILON if weights[k] < 0 else _EPSILON
            up[k] = _BARRED if weights[k] > c * (1 - 1e-12) else tube
            tube = _EPSILON if weights[k] > 0 else -_EPSILON
            down[k] = -_BARRED if weights[k] < -c * (1 - 1e-12) else tube
        for k in range(count):
            slope[k] += np.float32(step) * (row[k] - other[k])
    return weights, -float(least + (slope + down).max()) / 2


@compiled
def _largest(scores: Singles) -> int:
    """As argmax, for scores of zero or more: their bits compare as integers, which vectorises."""
    bits, top = scores.view(np.int32), 0
    for k in range(len(bits)):
        top = max(top, int(np.int64(bits[k]) << 32) | k)
    return top & 0xFFFFFFFF
