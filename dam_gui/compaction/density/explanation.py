"""What the model leans on, and how it stands up to noise."""

from dataclasses import dataclass

import numpy as np

from dam_gui.compaction.density.gaussian_process import fit_process
from dam_gui.compaction.density.learners import MODELS, fit_models
from dam_gui.compaction.density.training import Trained
from dam_gui.compaction.pits.table import Pits
from dam_gui.support.arrays import Floats
from dam_gui.support.bounds import require_alike
from dam_gui.support.progress import Progress, Step

NOISE_LEVELS = (0.0, 0.1, 0.3, 0.5, 0.7, 0.9)
"""In standard deviations of each input and of the density."""
_SHUFFLES, _BACKGROUND_PITS, _NOISY_TUNING_PITS = 16, 200, 150


@dataclass(frozen=True)
class Dependence:
    """The mean prediction over the pits, with one input set to each of `values`."""

    name: str
    values: Floats
    default: Floats
    forest: Floats

    def __post_init__(self) -> None:
        require_alike(self.values, self.default, self.forest)


def partial_dependence(trained: Trained, pits: Pits) -> tuple[Dependence, ...]:
    x, mix = trained.matrix(pits), trained.models.mix
    background = x[:: len(x) // _BACKGROUND_PITS + 1]
    curves = []
    for k, name in enumerate(trained.inputs):
        values = np.unique(np.quantile(x[:, k], np.linspace(0.02, 0.98, 25), method="nearest"))
        rows, others = np.repeat(values[:, None], x.shape[1], axis=1), np.arange(x.shape[1]) != k
        means = [
            model.predict_pairs(rows, background, others).mean(axis=1, dtype=float)
            for model in (mix, mix.forest)
        ]
        curves.append(Dependence(name, values, *means))
    return tuple(curves)


def shuffled_errors(trained: Trained, train: Pits, test: Pits) -> dict[str, float]:
    """How much the held-out pits' summed squared error grows when one input is another pit's."""
    x, mix = trained.matrix(test), trained.models.mix
    rng = np.random.default_rng(trained.recipe.seed)
    donors = trained.matrix(train)[rng.integers(len(train), size=_SHUFFLES)]
    before = ((mix.predict(x) - test.density) ** 2).sum()
    growth = {}
    for k, name in enumerate(trained.inputs):
        pairs = mix.predict_pairs(x, donors, np.arange(x.shape[1]) == k)
        growth[name] = float(((pairs - test.density[:, None]) ** 2).mean(axis=1).sum() - before)
    return growth


def noisy_predictions(trained: Trained, train: Pits, test: Pits, progress: Progress) -> Floats:
    """(noise levels, models, held-out pits), each model refitted to noisy pits as it was tuned."""
    clean = np.column_stack([trained.matrix(train), train.density])
    noise = np.random.default_rng(trained.recipe.seed).standard_normal(clean.shape)
    held_out, lifts = trained.matrix(test), train.lift_numbers()
    predictions = []
    for done, level in enumerate(NOISE_LEVELS):
        progress(Step(done / len(NOISE_LEVELS)))
        models = trained.models
        if level:
            noisy = clean + level * clean.std(axis=0) * noise
            x, y = noisy[:, :-1], noisy[:, -1]
            process = fit_process(x, y, lifts, tuning_pits=_NOISY_TUNING_PITS)
            models = fit_models(x, y, process, trained.recipe)
        predictions.append([models[name].predict(held_out) for name in MODELS])
    return np.array(predictions)
