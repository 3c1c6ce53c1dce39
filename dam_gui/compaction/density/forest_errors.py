"""The held-out error of a forest of any settings, from trees that many such forests share."""

import math
from typing import NamedTuple

import numpy as np

from dam_gui.compaction.density.folds import Fold
from dam_gui.compaction.density.forest import Nursery
from dam_gui.compaction.density.growing import add_errors
from dam_gui.compaction.density.settings import Settings
from dam_gui.support.arrays import Floats

MOST_LEAF, _MOST_MTRY = 32, 16
_TREES_AT_ONCE = 250


class Candidate(NamedTuple):
    ntree: int
    mtry: int
    leaf: int
    sample: int


class ForestErrors:
    """The held-out RMSE of any candidate, exactly that of growing its forest on each fold.

    Trees are grown when first asked for. Candidates of one Mtry and sample share have them in
    common, whatever their Ntree and leaf size.
    """

    def __init__(self, x: Floats, y: Floats, folds: list[Fold], settings: Settings) -> None:
        self.levels, self.most_trees = min(x.shape[1], _MOST_MTRY), settings.most_trees
        self._folds = [
            (Nursery(x[train], y[train], self.most_trees, settings.seed), x[test], y[test])
            for train, test in folds
        ]
        self._held = sum(len(test) for _, test in folds)
        self._known: dict[tuple[int, int], tuple[Floats, list[Floats]]] = {}

    def of(self, candidate: Candidate) -> float:
        ntree, mtry, leaf, sample = candidate
        return math.sqrt(self._squares(ntree, mtry, sample)[-1, leaf - 1] / self._held)

    def by_ntree(self, mtry: int, leaf: int = 1, sample: int = 100) -> Floats:
        """By default a row of the paper's surface."""
        return np.sqrt(self._squares(self.most_trees, mtry, sample)[:, leaf - 1] / self._held)

    def _squares(self, ntree: int, mtry: int, sample: int) -> Floats:
        """Summed squared errors by (Ntree - 1, leaf size - 1)."""
        squares, sums = self._known.get((mtry, sample)) or (
            np.empty((0, MOST_LEAF)),
            [np.zeros((len(y), MOST_LEAF)) for _, _, y in self._folds],
        )
        for start in range(len(squares), ntree, _TREES_AT_ONCE):
            trees = slice(start, min(start + _TREES_AT_ONCE, ntree))
            more = np.zeros((trees.stop - start, MOST_LEAF))
            for (nursery, x, y), own in zip(self._folds, sums, strict=True):
                roots, feature, _, left, contents, reached = nursery.grow(trees, mtry, 1, sample, x)
                add_errors(roots, feature, left, contents, reached, y, start, own, more)
            squares = np.vstack([squares, more])
            self._known[mtry, sample] = squares, sums
        return squares[:ntree]
