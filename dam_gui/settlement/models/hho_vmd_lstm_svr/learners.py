"""The trained LSTM and SVR as plain arrays, and all predicting from them.

Both take windows of shape (samples, steps, factors); the SVR looks at the last step only.
"""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from dam_gui.support.arrays import Floats, Matrix

STEPS = 8


@dataclass(frozen=True)
class Layer:
    """Gates in torch's order: input, forget, cell, output."""

    inputs: Matrix
    recurrent: Matrix
    bias: Floats


@dataclass(frozen=True)
class Lstm:
    layers: tuple[Layer, ...]
    head: Floats
    constant: float
    rate: float
    epochs: int

    def predict(self, windows: Floats) -> Floats:
        sequence = windows
        for layer in self.layers:
            driven = sequence @ layer.inputs + layer.bias
            hidden, cell = np.zeros((2, len(windows), len(layer.recurrent)))
            states = []
            for step in range(windows.shape[1]):
                enter, keep, new, show = np.hsplit(driven[:, step] + hidden @ layer.recurrent, 4)
                cell = expit(keep) * cell + expit(enter) * np.tanh(new)
                hidden = expit(show) * np.tanh(cell)
                states.append(hidden)
            sequence = np.stack(states, axis=1)
        return np.asarray(sequence[:, -1] @ self.head + self.constant)


@dataclass(frozen=True)
class Svr:
    support: Matrix
    weights: Floats
    constant: float
    c: float
    gamma: float

    def predict(self, windows: Floats) -> Floats:
        """Eq. 18 with a Gaussian kernel."""
        x = windows[:, -1]
        distance = (
            (x**2).sum(axis=1)[:, None] + (self.support**2).sum(axis=1) - 2 * x @ self.support.T
        )
        return np.asarray(np.exp(-self.gamma * distance) @ self.weights + self.constant)


def blend_weight(first: Floats, second: Floats, truth: Floats, penalty: float) -> float:
    """ξ of eq. 19, the share of `first`.

    The penalty is on both weights, ξ² + (1 - ξ)², so that it favours neither learner.
    """
    gap = first - second
    weight = (gap @ (truth - second) + penalty) / max(float(gap @ gap) + 2 * penalty, 1e-300)
    return float(np.clip(weight, 0, 1))
