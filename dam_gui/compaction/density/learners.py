"""The five models, as plain arrays, fitted together on one set of pits."""

import warnings
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from dam_gui.compaction.density.folds import Fold
from dam_gui.compaction.density.forest import Forest, grow_forest
from dam_gui.compaction.density.gaussian_process import GaussianProcess, Scaling, fit_process
from dam_gui.compaction.pits.statistics import regress
from dam_gui.support.arrays import Floats, Ints, Mask, Matrix, Singles
from dam_gui.support.progress import Progress, Step

_PLAIN_TREES, _PLAIN_MTRY, _RANDOMISED_TREES, _HIDDEN = 500, 2, 150, 10
_NEGLIGIBLE_SHARE = 0.03
MODELS = ("default", "ifa-rf", "rf", "bpnn", "mlr")


@dataclass(frozen=True)
class Linear:
    coefficients: Floats

    def predict(self, x: Floats) -> Floats:
        return np.asarray(self.coefficients[0] + x @ self.coefficients[1:])


@dataclass(frozen=True)
class Network:
    """One hidden layer of tanh units."""

    scaling: Scaling
    hidden: Matrix
    hidden_bias: Floats
    output: Floats
    output_bias: float

    @classmethod
    def of(cls, trained: Any, scaling: Scaling, level: float, spread: float) -> Network:
        """From scikit-learn's `MLPRegressor`, trained on (density - level) / spread."""
        (hidden, output), (hidden_bias, bias) = trained.coefs_, trained.intercepts_
        return cls(scaling, hidden, hidden_bias, spread * output[:, 0], level + spread * bias[0])

    def predict(self, x: Floats) -> Floats:
        units = np.tanh(self.scaling(x) @ self.hidden + self.hidden_bias)
        return np.asarray(units @ self.output + self.output_bias)


@dataclass(frozen=True)
class Mix:
    """The default model. Extremely randomised trees see the inputs as `process` scales them."""

    forest: Forest
    randomised: Forest
    process: GaussianProcess
    shares: Floats

    def predict(self, x: Floats) -> Floats:
        randomised = self.randomised.predict(self.process.scaling(x))
        members = [self.forest.predict(x), randomised, self.process.predict(x)]
        return np.asarray(self.shares @ np.array(members))

    def predict_pairs(self, rows: Floats, draws: Floats, drawn: Mask) -> Singles:
        """As `Forest.predict_pairs`."""
        forest, randomised, process = map(float, self.shares)
        pairs = self.process.predict_pairs(rows, draws, drawn).astype(np.float32) * process
        if forest:
            pairs += forest * self.forest.predict_pairs(rows, draws, drawn)
        if randomised:
            scale = self.process.scaling
            pairs += randomised * self.randomised.predict_pairs(scale(rows), scale(draws), drawn)
        return pairs


@dataclass(frozen=True)
class Recipe:
    """What tuning decided."""

    ntree: int
    mtry: int
    shares: Floats
    seed: int
    leaf: int = 1
    sample: int = 100

    def forest(self, x: Floats, y: Floats) -> Forest:
        return grow_forest(x, y, self.ntree, self.mtry, self.seed, self.leaf, self.sample)


@dataclass(frozen=True)
class Models:
    mix: Mix
    plain_forest: Forest
    network: Network
    linear: Linear

    def __getitem__(self, name: str) -> Mix | Forest | Network | Linear:
        members: dict[str, Mix | Forest | Network | Linear] = {
            "default": self.mix,
            "ifa-rf": self.mix.forest,
            "rf": self.plain_forest,
            "bpnn": self.network,
            "mlr": self.linear,
        }
        return members[name]


def fit_models(x: Floats, y: Floats, process: GaussianProcess, recipe: Recipe) -> Models:
    forest = recipe.forest(x, y)
    mix = Mix(forest, _randomised(process.scaling(x), y, recipe.seed), process, recipe.shares)
    plain = grow_forest(x, y, _PLAIN_TREES, min(_PLAIN_MTRY, x.shape[1]), recipe.seed)
    return Models(mix, plain, _network(x, y, recipe.seed), Linear(regress(x, y).coefficients))


def held_out_members(
    x: Floats,
    y: Floats,
    lifts: Ints,
    folds: list[Fold],
    recipe: Recipe,
    process: GaussianProcess,
    progress: Progress,
) -> Floats:
    """(3, pits): what each member of the mix predicts for pits not seen."""
    held_out, z = np.empty((3, len(y))), process.scaling(x)
    for done, (train, test) in enumerate(folds):
        progress(Step(done / len(folds)))
        forest = replace(recipe, seed=recipe.seed + 1).forest(x[train], y[train])
        held_out[0, test] = forest.predict(x[test])
        held_out[1, test] = _randomised(z[train], y[train], done).predict(z[test])
        refitted = fit_process(x[train], y[train], lifts[train], process.parameters)
        held_out[2, test] = refitted.predict(x[test])
    return held_out


def mix_shares(held_out: Floats, y: Floats) -> Floats:
    """The mean of all mixes of three members, each weighted by the likelihood of its errors.

    With few pits that is close to equal shares, and with many it is the best mix.
    """
    steps = 20
    mixes = np.array(
        [(a, b, steps - a - b) for a in range(steps + 1) for b in range(steps + 1 - a)]
    )
    errors = held_out - y
    squares = np.einsum("ma,ab,mb->m", mixes, errors @ errors.T, mixes) + 1e-18
    weights = (squares.min() / squares) ** len(y)
    shares = weights @ mixes / (steps * weights.sum())
    shares[shares < _NEGLIGIBLE_SHARE] = 0
    return np.asarray(shares / shares.sum())


def _randomised(z: Floats, y: Floats, seed: int) -> Forest:
    return grow_forest(z, y, _RANDOMISED_TREES, z.shape[1], seed, sample=None, random_cuts=True)


def _network(x: Floats, y: Floats, seed: int) -> Network:
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.neural_network import MLPRegressor

    scaling, level, spread = Scaling.of(x, straighten=False), float(y.mean()), float(y.std()) or 1.0
    network = MLPRegressor(
        hidden_layer_sizes=(_HIDDEN,),
        activation="tanh",
        solver="lbfgs",
        alpha=1.0,
        max_iter=150,
        random_state=seed,
    )
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        network.fit(scaling(x), (y - level) / spread)
    return Network.of(network, scaling, level, spread)
