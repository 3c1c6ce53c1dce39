"""Simulated material: fitted distributions, tied by a Gaussian copula and to the lift's pits."""

from dataclasses import dataclass

import numpy as np
from scipy.spatial import KDTree
from scipy.special import ndtr, ndtri

from dam_gui.compaction.pits.statistics import correlation
from dam_gui.compaction.pits.table import MEASURED_BY_CELL, Pits
from dam_gui.support.arrays import Floats, Ints

_GOOD_FIT = 0.985
"""The correlation that a probability plot must reach."""
_RINGS, _KEPT = np.array([1.0, 3.0, 6.0]), np.array([1.0, 0.67, 0.4])
"""Metres from a pit, and how much of its departure from the lift's mean the fill there keeps."""


@dataclass(frozen=True)
class Distribution:
    name: str
    family: str
    values: Floats
    """The pits', ascending."""

    @classmethod
    def fitted(cls, name: str, column: Floats) -> Distribution:
        values = np.sort(column[np.isfinite(column)])
        scores = ndtri((np.arange(len(values)) + 0.5) / len(values))
        fits = {"empirical": _GOOD_FIT, "normal": correlation(values, scores)}
        if values[0] > 0:
            fits["lognormal"] = correlation(np.log(values), scores)
        family = max(fits, key=fits.__getitem__) if len(np.unique(values)) > 5 else "empirical"
        return cls(name, family, values)

    def score(self, values: Floats) -> Floats:
        """The standard normal value with the same rank."""
        if self.family == "empirical":
            ranks = np.searchsorted(self.values, values) + np.searchsorted(
                self.values, values, "right"
            )
            scores = ndtri((ranks + 1) / (2 * len(self.values) + 2))
            return np.where(np.isnan(values), np.nan, scores)
        known = self._straightened(self.values)
        return np.asarray((self._straightened(values) - known.mean()) / known.std(ddof=1))

    def value(self, scores: Floats) -> Floats:
        if self.family == "empirical":
            ranks = np.rint(ndtr(scores) * (len(self.values) + 1) - 1).clip(0, len(self.values) - 1)
            return np.asarray(self.values[ranks.astype(int)])
        known = self._straightened(self.values)
        drawn = known.mean() + known.std(ddof=1) * scores
        if self.family == "lognormal":
            return np.asarray(np.exp(drawn))
        return np.asarray(np.maximum(drawn, 0 if self.values[0] >= 0 else -np.inf))

    def _straightened(self, values: Floats) -> Floats:
        return np.log(np.maximum(values, 1e-9)) if self.family == "lognormal" else values


@dataclass(frozen=True)
class Simulation:
    """Cells that are as far from the same pit share their draws; class 0 is far from all."""

    distributions: tuple[Distribution, ...]
    classes: Ints
    """Of each cell."""
    draws: dict[str, Floats]
    """(classes, simulations) for each input."""
    count: int


def simulate(zone: Pits, own: Pits, centres: Floats, count: int, seed: int) -> Simulation:
    """`zone` gives the distributions, and `own`, the lift's pits, say where in them it lies."""
    known = [name for name, column in zone.inputs.items() if np.isfinite(column).any()]
    names = [name for name in known if name not in MEASURED_BY_CELL]
    fitted = tuple(Distribution.fitted(name, zone.column(name)) for name in names)
    placed = own.take(np.isfinite(own.x + own.y))
    classes = _classes(placed, centres) if names else np.zeros(len(centres), np.int64)
    scores = np.array([d.score(zone.column(d.name)) for d in fitted]).reshape(-1, len(zone))
    noise = _correlated(np.nan_to_num(scores), count, np.random.default_rng(seed))
    draws = {}
    for k, distribution in enumerate(fitted):
        at_own = distribution.score(own.column(distribution.name))
        mean, spread = _on_this_lift(scores[k], zone.lift_numbers(), at_own[np.isfinite(at_own)])
        spread *= allowance(len(distribution.values))
        measured = placed.column(distribution.name)
        departure = np.r_[np.nan, np.repeat(distribution.score(measured), len(_RINGS))] - mean
        kept = np.where(np.isnan(departure), 0, np.r_[0, np.tile(_KEPT, len(placed))])[:, None]
        centre = mean + kept * np.nan_to_num(departure)[:, None]
        drawn = distribution.value(centre + spread * np.sqrt(1 - kept**2) * noise[k])
        exact = np.r_[np.nan, np.repeat(measured, len(_RINGS))][:, None]
        draws[distribution.name] = np.where(kept == 1, exact, drawn)
    return Simulation(fitted, classes, draws, count)


def allowance(count: int) -> float:
    """Widens a spread that was estimated from so many pits by its own standard error."""
    return float(1 + (2 * count) ** -0.5)


def _classes(pits: Pits, centres: Floats) -> Ints:
    if not len(pits):
        return np.zeros(len(centres), np.int64)
    tree = KDTree(np.column_stack([pits.x, pits.y]))
    distance, nearest = tree.query(centres, distance_upper_bound=_RINGS[-1])
    ring = np.searchsorted(_RINGS, distance)
    return np.where(ring < len(_RINGS), 1 + nearest * len(_RINGS) + ring, 0).astype(np.int64)


def _correlated(scores: Floats, count: int, rng: np.random.Generator) -> Floats:
    """(inputs, count) standard normal draws: a Latin hypercube with the pits' correlation."""
    if not len(scores):
        return np.empty((0, count))
    strata = ndtri((np.arange(count) + 0.5) / count)
    draws = rng.permuted(np.tile(strata, (len(scores), 1)), axis=1)
    wanted = np.array([[correlation(a, b) for a in scores] for b in scores])
    np.fill_diagonal(wanted, 1)
    return np.asarray(_power(wanted, 0.5) @ _power(draws @ draws.T / count, -0.5) @ draws)


def _power(matrix: Floats, exponent: float) -> Floats:
    values, vectors = np.linalg.eigh(matrix)
    return np.asarray(vectors * np.maximum(values, 1e-9) ** exponent @ vectors.T)


def _on_this_lift(scores: Floats, lifts: Ints, own: Floats) -> tuple[float, float]:
    """The mean and spread of an input's score on one lift, given the scores of its pits."""
    known = np.isfinite(scores)
    scores, lifts = scores[known], lifts[known]
    sizes = np.bincount(lifts)
    departures = scores - (np.bincount(lifts, scores) / np.maximum(sizes, 1))[lifts]
    freedom = len(scores) - np.count_nonzero(sizes)
    within = float(np.clip(departures @ departures / freedom, 0.01, 1)) if freedom >= 5 else 1.0
    between = 1 - within
    # Even where past lifts were all alike, this one's own pits must be able to show it is not.
    pull = max(between, 0.3)
    mean = pull * own.sum() / (len(own) * pull + 1 - pull)
    return float(mean), float(np.sqrt(within + between * within / (len(own) * between + within)))
