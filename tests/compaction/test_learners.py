"""The predictors over plain arrays, against scikit-learn's own."""

from dataclasses import replace

import numpy as np
import pytest
from sklearn.ensemble import ExtraTreesRegressor, RandomForestRegressor
from sklearn.gaussian_process import GaussianProcessRegressor, kernels
from sklearn.neural_network import MLPRegressor
from sklearn.tree import DecisionTreeRegressor

from dam_gui.compaction.density.folds import make_folds
from dam_gui.compaction.density.forest import Forest, grow_forest
from dam_gui.compaction.density.gaussian_process import Scaling, fit_process
from dam_gui.compaction.density.learners import Mix, Network, mix_shares

rng = np.random.default_rng(0)
X, NEW = rng.normal(size=(2, 120, 4)).astype(np.float32).astype(float)
LIFTS = np.arange(120) // 4


def f(x):
    return 2 + 0.1 * np.sin(2 * x[:, 0]) + 0.05 * x[:, 1] * x[:, 2]


Y = f(X) + rng.normal(0, 0.01, len(X))


def as_arrays(trees):
    feature, value, left, roots = [], [], [], [0]
    for tree in (estimator.tree_ for estimator in trees):
        order = [0]
        for node in order:
            split = tree.children_left[node] >= 0
            feature.append(tree.feature[node] if split else -1)
            value.append(tree.threshold[node] if split else tree.value[node, 0, 0])
            left.append(roots[-1] + len(order))
            order += [tree.children_left[node], tree.children_right[node]] * int(split)
        roots.append(len(feature))
    return Forest(np.array(roots), np.int32(feature), np.array(value), np.int32(left))


def test_the_forest_predictor_matches_the_librarys():
    library = RandomForestRegressor(20, max_features=2, random_state=0).fit(X, Y)
    np.testing.assert_allclose(as_arrays(library.estimators_).predict(NEW), library.predict(NEW))


def test_a_tree_splits_as_the_librarys_does():
    ours = grow_forest(X[:, :1], Y, 1, 1, 0, sample=None)
    theirs = DecisionTreeRegressor().fit(X[:, :1], Y)
    np.testing.assert_allclose(ours.predict(NEW[:, :1]), theirs.predict(NEW[:, :1]))
    # Deeper down, several inputs part the same few pits equally well.
    ours = grow_forest(X, Y, 1, 4, 0, sample=None)
    theirs = as_arrays([DecisionTreeRegressor().fit(X, Y)])
    np.testing.assert_allclose(ours.value[:3], theirs.value[:3])
    np.testing.assert_allclose(ours.predict(X), Y)


@pytest.mark.parametrize("random_cuts", [False, True])
def test_a_forest_predicts_like_the_librarys(random_cuts):
    kind = ExtraTreesRegressor if random_cuts else RandomForestRegressor
    theirs = kind(300, max_features=2, random_state=0).fit(X, Y).predict(NEW)
    ours = grow_forest(X, Y, 2000, 2, 0, 1, None if random_cuts else 100, random_cuts).predict(NEW)
    assert np.sqrt(np.mean((ours - theirs) ** 2)) < 0.06 * Y.std()


def test_leaf_size_and_sample_share_mean_what_the_librarys_do():
    theirs = DecisionTreeRegressor(min_samples_split=10).fit(X[:, :1], Y)
    ours = grow_forest(X[:, :1], Y, 1, 1, 0, leaf=9, sample=None)
    np.testing.assert_allclose(ours.predict(NEW[:, :1]), theirs.predict(NEW[:, :1]))
    theirs = RandomForestRegressor(300, max_features=2, max_samples=0.2, random_state=0).fit(X, Y)
    ours = grow_forest(X, Y, 2000, 2, 0, sample=20)
    assert np.sqrt(np.mean((ours.predict(NEW) - theirs.predict(NEW)) ** 2)) < 0.06 * Y.std()
    assert np.diff(ours.roots).max() <= 2 * 24 - 1


def test_the_network_predictor_matches_the_librarys():
    scaling = Scaling.of(X, straighten=False)
    library = MLPRegressor(hidden_layer_sizes=(10,), activation="tanh", tol=1, random_state=0)
    library.fit(scaling(X), Y)
    expected = 2 + 0.5 * library.predict((NEW - X.mean(axis=0)) / X.std(axis=0))
    np.testing.assert_allclose(Network.of(library, scaling, 2, 0.5).predict(NEW), expected)


def test_the_smooth_model_matches_the_librarys_gaussian_process():
    smooth = fit_process(X, Y, np.arange(len(X)))
    *lengths, curve, trend, own, lift, noise = np.exp(smooth.parameters)
    kernel = curve * kernels.RBF(lengths) + trend * kernels.DotProduct(trend**-0.5)
    library = GaussianProcessRegressor(
        kernel, alpha=own + lift + noise, optimizer=None, normalize_y=True
    )
    library.fit(smooth.scaling(X), Y)
    np.testing.assert_allclose(smooth.predict(NEW), library.predict(smooth.scaling(NEW)))
    assert np.std(smooth.predict(NEW) - f(NEW)) < 0.4 * Y.std() and np.argmax(lengths) == 3


def test_the_smooth_model_goes_below_the_lowest_pit_but_is_not_thrown_by_a_wild_input():
    x = np.linspace(8, 16, 40)[:, None]
    smooth = fit_process(x, 2 + 0.01 * x[:, 0], np.arange(40))
    near, wild = smooth.predict(np.array([[6.0], [1600.0]]))
    assert near == pytest.approx(2.06, abs=0.005) and wild < 2.5


@pytest.mark.parametrize("drawn", [(1, 0, 1, 0), (0, 0, 0, 0), (1, 1, 1, 1)])
def test_pairs_equal_predicting_every_pair(drawn):
    smooth, drawn = fit_process(X, Y, LIFTS), np.array(drawn, dtype=bool)
    randomised = grow_forest(smooth.scaling(X), Y, 20, 4, 0, 1, None, True)
    mix = Mix(grow_forest(X, Y, 30, 2, 0), randomised, smooth, np.array([0.5, 0.3, 0.2]))
    rows, draws = np.random.default_rng(1).normal(size=(3000, 4)).round(1), X[:7]
    pairs = np.where(drawn, draws[None], rows[:, None]).reshape(-1, 4)
    np.testing.assert_allclose(
        mix.predict_pairs(rows, draws, drawn).ravel(), mix.predict(pairs), atol=1e-5
    )


def test_many_rows_through_a_skeleton_equal_predicting_every_pair():
    rng, drawn = np.random.default_rng(0), np.array([1, 1, 0, 0], dtype=bool)
    x, rows = rng.normal(size=(600, 4)), rng.normal(0, 1.5, (900, 4))
    y = np.sin(x[:, 2]) * x[:, 0] + x[:, 3] ** 2 + rng.normal(0, 0.1, 600)
    smooth = fit_process(x, y, np.arange(600), tuning_pits=100)
    pairs = np.where(drawn, x[None, :5], rows[:, None]).reshape(-1, 4)
    found = smooth.predict_pairs(rows, x[:5], drawn)
    assert len(smooth._skeleton(~drawn)[0]) < 300
    np.testing.assert_allclose(found.ravel(), smooth.predict(pairs), atol=1e-4)


def test_folds_keep_lifts_whole_and_hold_each_pit_out_once():
    folds = make_folds(LIFTS, 3)
    assert sorted(np.concatenate([test for _, test in folds])) == list(range(120))
    assert all(not set(LIFTS[train]) & set(LIFTS[test]) for train, test in folds)
    assert len(make_folds(np.zeros(20, int), 0)) == 5


def test_the_mix_follows_held_out_error():
    errors = np.random.default_rng(0).normal(0, [[1], [1], [30]], (3, 2000))
    np.testing.assert_allclose(mix_shares(errors, np.zeros(2000)), [0.5, 0.5, 0], atol=0.04)


def test_a_forest_whose_walk_would_leave_its_tree_is_unsound():
    forest = grow_forest(X, Y, 3, 2, 0)
    assert forest.is_sound(4) and not forest.is_sound(2)
    assert not replace(forest, left=forest.left * 0).is_sound(4)
    assert not replace(forest, left=forest.left + 10_000).is_sound(4)


def test_a_forest_on_thousands_of_pits_has_bounded_trees_and_loses_no_accuracy():
    rng = np.random.default_rng(0)
    x = rng.uniform(size=(5500, 3))
    y = np.sin(4 * x[:, 0]) + x[:, 1] ** 2 + rng.normal(0, 0.1, len(x))
    forest = grow_forest(x[500:], y[500:], 60, 2, 0)
    peer = RandomForestRegressor(60, max_features=2, random_state=0).fit(x[500:], y[500:])
    ours, theirs = (np.std(model.predict(x[:500]) - y[:500]) for model in (forest, peer))
    assert forest.is_sound(3) and np.diff(forest.roots).max() < 2 * 1200
    assert ours < 1.03 * theirs
    assert np.array_equal(grow_forest(x[500:], y[500:], 9, 2, 0).by_tree(x), forest.by_tree(x)[:9])
