"""IFA-RF: the improved firefly searches Ntree and Mtry for the least held-out error."""

from dataclasses import dataclass, field, replace

import numpy as np

from dam_gui.compaction.density.folds import Fold
from dam_gui.compaction.density.forest import grow_forest
from dam_gui.compaction.density.settings import Settings
from dam_gui.optimize import Result, improved_firefly
from dam_gui.support.arrays import Cube, Floats, Ints, Matrix
from dam_gui.support.progress import Progress, Step, silent

LEAST_TREES = 50
_MOST_MTRY = 16


@dataclass(frozen=True)
class Tuning:
    """Also the `detail` of progress steps: first the surface as it grows, then the search."""

    surface: Matrix
    """Held-out RMSE by (Mtry - 1, Ntree - 1); NaN where not yet known."""
    ntree: int = 0
    mtry: int = 0
    history: Floats = field(default_factory=lambda: np.empty(0))
    swarms: Cube = field(default_factory=lambda: np.empty((0, 0, 2)))
    """(iterations + 1, fireflies, 2): each firefly's Ntree and Mtry, before rounding."""


def tune(
    x: Floats, y: Floats, folds: list[Fold], settings: Settings, progress: Progress = silent
) -> tuple[Tuning, Floats]:
    """The search, and the held-out predictions of the forest that it chose."""
    levels, trees = min(x.shape[1], _MOST_MTRY), settings.most_trees
    held_out = np.empty((levels, trees, len(y)))
    surface = np.full((levels, trees), np.nan)
    for level in range(levels):
        for done, (train, test) in enumerate(folds):
            progress(Step((level + done / len(folds)) / levels))
            forest = grow_forest(x[train], y[train], trees, level + 1, settings.seed)
            running = forest.by_tree(x[test]).cumsum(axis=0) / np.arange(1, trees + 1)[:, None]
            held_out[level][:, test] = running
        surface[level] = np.sqrt(((held_out[level] - y) ** 2).mean(axis=1))
        progress(Step((level + 1) / levels, detail=Tuning(surface.copy())))
    tuning = _search(Tuning(surface), settings)
    progress(Step(1, detail=tuning))
    return tuning, held_out[tuning.mtry - 1, tuning.ntree - 1].copy()


def _search(tuning: Tuning, settings: Settings) -> Tuning:
    levels, trees = tuning.surface.shape
    swarms: list[Floats] = []

    def score(candidates: Floats) -> Floats:
        whole: Ints = np.rint(candidates).astype(np.int64) - 1
        return tuning.surface[whole[:, 1], whole[:, 0]]

    def note(step: Step) -> None:
        assert isinstance(step.detail, Result)
        swarms.append(step.detail.swarm)

    bounds = [(LEAST_TREES, trees), (0.51, levels + 0.49)]
    size = settings.fireflies, settings.iterations
    best = improved_firefly(score, bounds, *size, settings.seed, note)
    ntree, mtry = (round(float(value)) for value in best.x)
    return replace(tuning, ntree=ntree, mtry=mtry, history=best.history, swarms=np.array(swarms))
