"""One suite over every optimiser."""

import numpy as np
import pytest

from dam_gui.optimize import firefly, harris_hawks, improved_firefly
from dam_gui.support.errors import CancelledError
from tests.optimize.functions import BOX, FUNCTIONS, SHIFT, TABLE_1

every_optimizer = pytest.mark.parametrize("optimize", [harris_hawks, firefly, improved_firefly])
sphere = FUNCTIONS["Sphere"]


@every_optimizer
@pytest.mark.parametrize("optimum", [np.zeros(5), SHIFT, np.full(5, -4.5)])
def test_finds_the_optimum_wherever_it_lies(optimize, optimum):
    results = [optimize(lambda x: sphere(x - optimum), BOX, 50, 300, seed) for seed in range(5)]
    assert np.median([np.abs(result.x - optimum).max() for result in results]) < 0.05


@every_optimizer
@pytest.mark.parametrize("name", FUNCTIONS)
def test_beats_random_search_of_as_many_candidates_on_shifted_functions(optimize, name):
    asked = []

    def f(x):
        asked.append(len(x))
        return FUNCTIONS[name](x - SHIFT)

    found = [optimize(f, BOX, 50, 100, seed).fun for seed in range(9)]
    random = f(np.random.default_rng(0).uniform(-5, 5, (9, sum(asked) // 9, 5))).min(axis=1)
    assert np.median(found) < np.median(random)


@every_optimizer
def test_stays_in_the_box_and_reports_the_best_it_saw(optimize):
    seen = []

    def f(x):
        seen.append(x.copy())
        return x.sum(axis=1)

    result = optimize(f, [(1, 2), (-300, -100), (7, 7)], population=8, iterations=20)
    seen = np.concatenate(seen)
    assert (seen >= [1, -300, 7]).all() and (seen <= [2, -100, 7]).all()
    assert result.fun == seen.sum(axis=1).min() == result.x.sum()
    assert len(result.history) == 21 and (np.diff(result.history) <= 0).all()


@every_optimizer
def test_one_seed_gives_one_result(optimize):
    first, again, other = (optimize(sphere, BOX, 10, 10, seed).x for seed in (1, 1, 2))
    assert (first == again).all() and (first != other).any()


@every_optimizer
def test_nan_counts_as_the_worst(optimize):
    result = optimize(lambda x: np.where(x[:, 0] < 1, np.nan, x[:, 0]), [(0, 2)], 20, 50)
    assert 1 <= result.fun < 1.02


@every_optimizer
def test_progress_shows_the_swarm_and_can_cancel(optimize):
    steps = []

    def progress(step):
        steps.append(step)
        if len(steps) == 3:
            raise CancelledError

    with pytest.raises(CancelledError):
        optimize(sphere, BOX, 12, 50, progress=progress)
    assert [step.detail.swarm.shape for step in steps] == [(12, 5)] * 3


@every_optimizer
def test_refuses_reversed_bounds(optimize):
    with pytest.raises(ValueError, match="low, high"):
        optimize(sphere, [(1, 0)])


@pytest.mark.parametrize("name", FUNCTIONS)
@pytest.mark.parametrize("optimum", [np.zeros(5), SHIFT])
def test_improved_firefly_beats_the_papers_table_1(name, optimum):
    found = [
        improved_firefly(lambda x: FUNCTIONS[name](x - optimum), BOX, 50, 300, s).fun
        for s in range(25)
    ]
    assert np.median(found) < TABLE_1[name]
