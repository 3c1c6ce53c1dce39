"""Least squares that learn row by row, and forget. Each row is told before it is learned."""

from dataclasses import dataclass

import numpy as np

from dam_gui.support.arrays import Floats, Mask, Matrix
from dam_gui.support.compiling import compiled

_FADE = float(np.exp(-1 / 100))
# Times the mean error, beyond which a row loses weight; and the rows needed to know that mean.
_HUBER, _FEWEST = 3.0, 5
# In readings' worth: how firmly a combination is held to the weights of each forecast's own errors.
_HELD = 10.0
_LATELY = 12
_SWEEPS = 3
_TINY = 1e-14


@dataclass(frozen=True)
class Sums:
    """Over the rows so far, each fading by 1/e in a hundred more."""

    products: Matrix
    count: float
    errors: float = 0.0
    """The sum of a regression's absolute errors; a combination's mean square error of late."""
    weights: Floats | None = None
    """A combination's, from which the search for the next begins."""


def regressed(
    factors: list[Floats], target: Floats, taught: Mask, ridge: float, sums: Sums | None
) -> tuple[Floats, Sums]:
    """A robust ridge regression through the origin, whatever the factors' units."""
    size = len(factors) + 1
    sums = sums or Sums(np.zeros((size, size)), 0.0)
    # `sums` may come from a file, and the compiled loops check no index.
    products = sums.products.reshape(size, size).copy()
    rows = np.column_stack([*factors, target])
    told, count, errors = _regress(rows, taught, ridge, products, sums.count, sums.errors)
    return told, Sums(products, count, errors)


def stacked(
    forecasts: list[Floats], target: Floats, taught: Mask, limit: float, sums: Sums | None
) -> tuple[Floats, Sums]:
    """The weighted mean that would have erred least. No error counts as more than `limit`."""
    size = len(forecasts)
    sums = sums or Sums(np.zeros((size, size)), 0.0)
    products = sums.products.reshape(size, size).copy()
    weights = np.full(size, 1 / size) if sums.weights is None else sums.weights.reshape(size).copy()
    rows = np.column_stack(forecasts)
    errors = (rows - target[:, None]).clip(-limit, limit)
    told, count, lately = _stack(rows, errors, taught, products, sums.count, sums.errors, weights)
    return told, Sums(products, count, lately, weights)


@compiled
def _regress(
    rows: Floats, taught: Mask, ridge: float, products: Floats, count: float, errors: float
) -> tuple[Floats, float, float]:
    told, width = np.empty(len(rows)), rows.shape[1] - 1
    for i in range(len(rows)):
        row, gram = rows[i], products[:-1, :-1].copy()
        # With the row's own square in the ridge, a factor far beyond all earlier ones is damped.
        for j in range(width):
            gram[j, j] += ridge * (gram[j, j] + row[j] ** 2) / (count + 1) + _TINY
        told[i] = (row[:-1] * np.linalg.solve(gram, products[-1, :-1])).sum()
        if taught[i]:
            error = abs(row[-1] - told[i])
            usual = error if count < _FEWEST else _HUBER * errors / count
            _learn(products, row, usual / error if error > usual else 1.0)
            count, errors = _FADE * count + 1, _FADE * errors + error
    return told, count, errors


@compiled
def _stack(
    rows: Floats,
    errors: Floats,
    taught: Mask,
    products: Floats,
    count: float,
    lately: float,
    weights: Floats,
) -> tuple[Floats, float, float]:
    told = np.empty(len(rows))
    for i in range(len(rows)):
        told[i] = (weights * rows[i]).sum()
        if taught[i]:
            count = _FADE * count + 1
            lately += ((weights * errors[i]).sum() ** 2 - lately) / min(count, _LATELY)
            # Otherwise one restless season would decide the weights for years.
            _learn(products, errors[i], 1 / np.sqrt(lately + _TINY))
            _reweigh(weights, products, count)
    return told, count, lately


@compiled
def _reweigh(weights: Floats, products: Floats, count: float) -> None:
    """Weight is traded between each pair in turn, so it stays positive and sums to one."""
    own = np.diag(products) + _TINY
    held = (own.min() / own) ** (2 * count / (count + _FEWEST))
    held /= held.sum()
    slopes = products @ weights
    ridge = _HELD * (weights * slopes).sum() / count + _TINY
    for _ in range(_SWEEPS):
        for a in range(len(weights)):
            for b in range(a):
                slope = (
                    slopes[a] - slopes[b] + ridge * (weights[a] - held[a] - weights[b] + held[b])
                )
                bend = products[a, a] + products[b, b] - 2 * products[a, b] + 2 * ridge
                traded = min(max(-slope / max(bend, _TINY), -weights[a]), weights[b])
                weights[a] += traded
                weights[b] -= traded
                for k in range(len(weights)):
                    slopes[k] += traded * (products[a, k] - products[b, k])


@compiled
def _learn(products: Floats, row: Floats, weight: float) -> None:
    for j in range(len(row)):
        for k in range(len(row)):
            products[j, k] = _FADE * products[j, k] + weight * row[j] * row[k]
