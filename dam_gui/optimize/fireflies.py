"""The firefly algorithm and its improved form (compaction paper, eqs. 3-5 and Algorithm 1)."""

import math

import numpy as np

from dam_gui.optimize.search import Bounds, Objective, Result, Search
from dam_gui.support.arrays import Floats
from dam_gui.support.compiling import compiled
from dam_gui.support.progress import Progress, silent

_INERTIA = (0.9, 0.4)
_CROSSOVER = (0.1, 0.9)
# Both on the unit cube. A short range lets the improved swarm hold several basins at once.
_PLAIN_ABSORPTION, _IMPROVED_ABSORPTION = 1.0, 100.0
_FIRST_STEP, _LAST_STEP = 0.2, 1e-4


def firefly(
    f: Objective,
    bounds: Bounds,
    population: int = 50,
    iterations: int = 300,
    seed: int = 0,
    progress: Progress = silent,
) -> Result:
    """Minimises `f` over the box by eq. 3, with a random step that shrinks geometrically."""
    search, rng = Search(f, bounds, iterations, progress), np.random.default_rng(seed)
    flies, values = search.start(rng, population)
    for step in np.geomspace(_FIRST_STEP, _LAST_STEP, iterations):
        noise = step * rng.standard_normal(flies.shape)
        flies = _fly(flies, values, _PLAIN_ABSORPTION, 0.2, noise)
        values = search.evaluate(flies)
        search.record(flies)
    return search.result(flies)


def improved_firefly(
    f: Objective,
    bounds: Bounds,
    population: int = 50,
    iterations: int = 300,
    seed: int = 0,
    progress: Progress = silent,
) -> Result:
    """Minimises `f` over the box by Algorithm 1.

    The inertia weight scales the step. On the position it would drag the swarm to the origin.
    """
    search, rng = Search(f, bounds, iterations, progress), np.random.default_rng(seed)
    flies, values = search.start(rng, population)

    def keep_better(trials: Floats) -> None:
        reached = search.evaluate(trials)
        better = reached <= values
        flies[better], values[better] = trials[better], reached[better]

    for iteration in range(1, iterations + 1):
        share = iteration / iterations
        inertia = _INERTIA[0] - (_INERTIA[0] - _INERTIA[1]) * share  # eq. 4
        factor = math.sin(math.pi * share / 2)  # eq. 5
        noise = inertia * _wander(flies, rng.random(population), rng.standard_normal(flies.shape))
        keep_better(_fly(flies, values, _IMPROVED_ABSORPTION, inertia, noise))
        keep_better(_evolve(flies, factor, rng.random((population, 4 + search.dimensions))))
        search.record(flies)
    return search.result(flies)


@compiled
def _fly(flies: Floats, values: Floats, absorption: float, pull: float, noise: Floats) -> Floats:
    """Eq. 3: each firefly moves towards every brighter one, the brightest last."""
    order = np.argsort(-values, kind="mergesort")
    moved = flies.copy()
    population, dimensions = flies.shape
    for rank in range(population):
        i = order[rank]
        for j in order[rank + 1 :]:
            fading = 0.0
            for k in range(dimensions):
                fading += absorption * (flies[j, k] - moved[i, k]) ** 2
            if values[j] < values[i] and fading < 20:
                attraction = pull * math.exp(-fading)
                for k in range(dimensions):
                    moved[i, k] += attraction * (flies[j, k] - moved[i, k])
    return np.clip(moved + noise, 0.0, 1.0)


@compiled
def _wander(flies: Floats, others: Floats, normal: Floats) -> Floats:
    """Eq. 3's random term, sized by the distance to another firefly so that it shrinks with it."""
    population, dimensions = flies.shape
    steps = np.empty_like(flies)
    for i in range(population):
        other = int(others[i] * population)
        for k in range(dimensions):
            steps[i, k] = abs(flies[other, k] - flies[i, k]) * normal[i, k]
    return steps


@compiled
def _evolve(flies: Floats, factor: float, draws: Floats) -> Floats:
    """Differential mutation and binomial crossover: one trial for each firefly."""
    population, dimensions = flies.shape
    trials = flies.copy()
    for i in range(population):
        plus = int(draws[i, 0] * population)
        minus = (plus + 1 + int(draws[i, 1] * (population - 1))) % population
        forced = int(draws[i, 2] * dimensions)
        # A low rate suits inputs that act apart, a high one inputs that act together.
        crossover = _CROSSOVER[0] if draws[i, 3] < 0.5 else _CROSSOVER[1]
        for k in range(dimensions):
            if k == forced or draws[i, 4 + k] < crossover:
                gene = flies[i, k] + factor * (flies[plus, k] - flies[minus, k])
                trials[i, k] = min(max(gene, 0.0), 1.0)
    return trials
