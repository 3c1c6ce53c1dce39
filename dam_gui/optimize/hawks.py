"""Harris hawks optimisation (settlement paper, eqs. 6-16)."""

import math

import numpy as np

from dam_gui.optimize.search import Bounds, Objective, Result, Search
from dam_gui.support.arrays import Floats
from dam_gui.support.compiling import compiled
from dam_gui.support.progress import Progress, silent

_LEVY_POWER = 1.5
_LEVY_SCALE = 0.01 * (
    math.gamma(1 + _LEVY_POWER)
    * math.sin(math.pi * _LEVY_POWER / 2)
    / (math.gamma((1 + _LEVY_POWER) / 2) * _LEVY_POWER * 2 ** ((_LEVY_POWER - 1) / 2))
) ** (1 / _LEVY_POWER)


def harris_hawks(
    f: Objective,
    bounds: Bounds,
    population: int = 30,
    iterations: int = 100,
    seed: int = 0,
    progress: Progress = silent,
) -> Result:
    """Minimises `f` over the box. A hawk keeps a move only where it is an improvement."""
    search, rng = Search(f, bounds, iterations, progress), np.random.default_rng(seed)
    hawks, values = search.start(rng, population)
    for iteration in range(iterations):
        draws = rng.random((population, 7))
        moves = _moves(hawks, search.best, 2 * (1 - iteration / iterations), draws)
        reached = search.evaluate(moves)
        # Eqs. 12-13: a diving hawk whose first dive failed tries a Lévy flight from there.
        energy = np.abs(2 * (1 - iteration / iterations) * (2 * draws[:, 0] - 1))
        diving = np.flatnonzero((energy < 1) & (draws[:, 1] < 0.5) & (reached >= values))
        if len(diving):
            u, v = rng.standard_normal((2, len(diving), search.dimensions))
            flight = rng.random(u.shape) * _LEVY_SCALE * u / np.abs(v) ** (1 / _LEVY_POWER)
            moves[diving] = np.clip(moves[diving] + flight, 0, 1)
            reached[diving] = search.evaluate(moves[diving])
        better = reached < values
        hawks[better], values[better] = moves[better], reached[better]
        search.record(hawks)
    return search.result(hawks)


@compiled
def _moves(hawks: Floats, prey: Floats, full_energy: float, draws: Floats) -> Floats:
    """The equations take differences of positions for positions, which is even-handed only in a
    box about the origin, as in the hawks' first trials. So the moves are made from -1 to 1."""
    hawks, prey, population = 2 * hawks - 1, 2 * prey - 1, len(hawks)
    centre = hawks.sum(axis=0) / population
    moves = np.empty_like(hawks)
    for i in range(population):
        start, choice, r1, r2, r3, jump, other = draws[i]
        energy, hawk = full_energy * (2 * start - 1), hawks[i]
        if abs(energy) >= 1 and choice >= 0.5:  # eq. 6, beside another hawk
            perch = hawks[int(other * population)]
            moves[i] = perch - r1 * np.abs(perch - 2 * r2 * hawk)
        elif abs(energy) >= 1:  # eq. 6, away from the family
            moves[i] = prey - centre - r3 * (2 * r1 - 1)
        elif choice >= 0.5 and abs(energy) >= 0.5:  # eq. 9, soft besiege
            moves[i] = prey - hawk - energy * np.abs(2 * jump * prey - hawk)
        elif choice >= 0.5:  # eq. 10, hard besiege
            moves[i] = prey - energy * np.abs(prey - hawk)
        else:  # eqs. 11 and 15, soft and hard dives
            source = hawk if abs(energy) >= 0.5 else centre
            moves[i] = prey - energy * np.abs(2 * jump * prey - source)
    return np.clip((moves + 1) / 2, 0.0, 1.0)
