"""Choosing inputs, tuning and fitting on one set of pits, and nothing but those pits."""

from dataclasses import dataclass, replace

import numpy as np

from dam_gui.compaction.density.folds import make_folds, sample_by_lift
from dam_gui.compaction.density.forest_errors import ForestErrors
from dam_gui.compaction.density.gaussian_process import fit_process
from dam_gui.compaction.density.learners import (
    Models,
    Recipe,
    fit_models,
    held_out_members,
    mix_shares,
)
from dam_gui.compaction.density.settings import Settings
from dam_gui.compaction.density.tuning import Tuning, tune
from dam_gui.compaction.pits.input_selection import choose_inputs
from dam_gui.compaction.pits.table import Pits, filled
from dam_gui.support.arrays import Floats
from dam_gui.support.errors import InputError
from dam_gui.support.messages import words
from dam_gui.support.progress import Progress, silent, span

# Enough to choose four settings and three shares. The models are then fitted to every pit.
_MOST_TUNED = 3000


@dataclass(frozen=True)
class Trained:
    inputs: tuple[str, ...]
    medians: Floats
    recipe: Recipe
    models: Models

    def __post_init__(self) -> None:
        forests = self.models.mix.forest, self.models.mix.randomised, self.models.plain_forest
        if not all(forest.is_sound(len(self.inputs)) for forest in forests):
            raise ValueError("a walk would leave its tree")

    def matrix(self, pits: Pits) -> Floats:
        return filled(pits.matrix(self.inputs), self.medians)


def train(
    pits: Pits, settings: Settings, progress: Progress = silent, shown: bool = False
) -> tuple[Trained, Tuning]:
    inputs = choose_inputs(pits, settings.inputs)
    if not inputs:
        raise InputError(words("density.no_inputs"))
    medians = np.nanmedian(pits.matrix(inputs), axis=0)
    x, y, lifts = filled(pits.matrix(inputs), medians), pits.density, pits.lift_numbers()
    rows = sample_by_lift(lifts, _MOST_TUNED, settings.seed)
    errors = ForestErrors(x[rows], y[rows], make_folds(lifts[rows], settings.seed), settings)
    tuning = tune(errors, settings, span(progress, 0, 0.7), shown)
    recipe = Recipe(
        tuning.ntree, tuning.mtry, np.full(3, 1 / 3), settings.seed, tuning.leaf, tuning.sample
    )
    process = fit_process(x, y, lifts)
    # Not the folds and trees that chose the forest, or its luck on them would earn it a share.
    folds = make_folds(lifts[rows], settings.seed + 1)
    held_out = held_out_members(
        x[rows], y[rows], lifts[rows], folds, recipe, process, span(progress, 0.8, 0.95)
    )
    recipe = replace(recipe, shares=mix_shares(held_out, y[rows]))
    return Trained(inputs, medians, recipe, fit_models(x, y, process, recipe)), tuning
