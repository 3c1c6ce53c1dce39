"""The search for a forest's settings scores what it says, and finds what there is to find."""

import numpy as np
import pytest

from dam_gui.compaction.density.folds import make_folds
from dam_gui.compaction.density.forest import grow_forest
from dam_gui.compaction.density.forest_errors import Candidate, ForestErrors
from dam_gui.compaction.density.settings import Settings
from dam_gui.compaction.density.tuning import LEAST_TREES, Trials, tune

RNG = np.random.default_rng(0)
X = RNG.normal(size=(120, 4))
SIGNAL, NOISE = np.sin(X[:, 0]) + X[:, 1] / 2, RNG.normal(size=120)
FOLDS, SETTINGS = make_folds(np.arange(120) // 4, 0), Settings(most_trees=300)


def refitted(y, ntree, mtry, leaf, sample, x=X, folds=FOLDS):
    errors = [
        grow_forest(x[train], y[train], ntree, mtry, 0, leaf, sample).predict(x[test]) - y[test]
        for train, test in folds
    ]
    return pytest.approx(np.sqrt(np.mean(np.concatenate(errors) ** 2)), rel=1e-9)


def test_shared_trees_give_each_candidate_the_score_of_refitting_it():
    x, y = X.round(1), (SIGNAL + NOISE / 5).round(1)  # ties end a branch early
    errors = ForestErrors(x, y, FOLDS, SETTINGS)
    for candidate in ((60, 2, 5, 40), (290, 2, 1, 40), (51, 2, 32, 40), (70, 4, 2, 100)):
        assert errors.of(Candidate(*candidate)) == refitted(y, *candidate, x=x)


def test_so_they_do_where_each_tree_takes_a_sample_of_its_own():
    x, folds = np.random.default_rng(1).normal(size=(1600, 2)), make_folds(np.arange(1600), 0)
    errors = ForestErrors(x, y := x.prod(axis=1), folds, SETTINGS)
    assert errors.of(Candidate(5, 1, 3, 70)) == refitted(y, 5, 1, 3, 70, x, folds)


def test_the_surface_is_the_papers_and_has_no_say_in_the_search():
    y, steps = SIGNAL + NOISE / 5, []
    shown = tune(ForestErrors(X, y, FOLDS, SETTINGS), SETTINGS, steps.append)
    unseen = tune(ForestErrors(X, y, FOLDS, SETTINGS), SETTINGS, shown=False)
    assert shown.surface[2, 86] == refitted(y, 87, 3, 1, 100)
    assert shown.history[-1] == refitted(y, shown.ntree, shown.mtry, shown.leaf, shown.sample)
    np.testing.assert_allclose(shown.swarms, unseen.swarms)
    live = [len(step.detail.history) for step in steps if step.detail]
    assert live == [0] * 4 + list(range(1, SETTINGS.flights + 2))
    assert (np.diff([step.fraction for step in steps]) >= 0).all()


def test_on_noisy_pits_the_search_beats_every_ntree_and_mtry():
    tuning = tune(ForestErrors(X, SIGNAL + 2 * NOISE, FOLDS, SETTINGS), SETTINGS)
    assert tuning.history[-1] < tuning.surface[:, LEAST_TREES - 1 :].min()


def test_a_forest_that_falls_behind_is_scored_as_the_smaller_one_that_it_is():
    trials = Trials(ForestErrors(X, SIGNAL, FOLDS, SETTINGS))
    trials.score(np.array([280, 3, 0, 100]))
    assert trials.score(np.array([280, 1, np.log(20), 20])) == refitted(SIGNAL, 50, 1, 20, 20)
    assert trials.tried == [(280, 3, 1, 100), (50, 1, 20, 20)] and trials.best == trials.tried[0]
