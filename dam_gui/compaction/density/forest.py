"""Breiman's random forest as plain arrays: growing it, and the predictors over those arrays.

Tree number t depends only on the data, Mtry, the sample share, the seed and t. So a forest is the
start of any larger one, and a tree with large leaves is the top of one with small ones.
"""

from dataclasses import dataclass

import numpy as np

from dam_gui.compaction.density.growing import grow_trees
from dam_gui.compaction.density.trees import LEAF, Indices, walk, walk_pairs
from dam_gui.support.arrays import Floats, Ints, Mask, Singles

MOST_PITS_A_TREE = 1200
"""From more, each tree takes a sample of its own, so that a lift takes no longer to assess."""


@dataclass(frozen=True)
class Forest:
    """Tree t holds nodes roots[t] to roots[t + 1]; a node comes after its parent."""

    roots: Ints
    feature: Indices
    """The input that a node splits on, or `LEAF`."""
    value: Floats
    """A split's threshold (left takes what is at or below it), or a leaf's density."""
    left: Indices
    """The left child; the right one follows it."""

    @property
    def size(self) -> int:
        return len(self.roots) - 1

    def is_sound(self, inputs: int) -> bool:
        """Whether every walk stays in its own tree. The compiled loops check no index."""
        count, sizes = len(self.feature), np.diff(self.roots)
        if not (len(self.value) == len(self.left) == count == sizes.sum() and self.size > 0):
            return False
        if self.roots[0] != 0 or not np.all(self.roots[1:] > self.roots[:-1]):
            return False
        splits = np.flatnonzero(self.feature != LEAF)
        children, ends = (
            self.left[splits].astype(np.int64),
            np.repeat(self.roots[1:], sizes)[splits],
        )
        return bool(
            np.all((self.feature >= LEAF) & (self.feature < inputs))
            and np.all((children > splits) & (children + 1 < ends))
            and np.bincount(np.r_[children, children + 1]).max(initial=0) <= 1
        )

    def by_tree(self, x: Floats) -> Floats:
        """(trees, rows) predictions."""
        return walk(self.roots, self.feature, self.value, self.left, np.ascontiguousarray(x))

    def predict(self, x: Floats) -> Floats:
        blocks = np.array_split(x, len(x) // 2000 + 1)
        return np.concatenate([self.by_tree(block).mean(axis=0) for block in blocks])

    def predict_pairs(self, rows: Floats, draws: Floats, drawn: Mask) -> Singles:
        """(rows, draws) predictions: inputs marked `drawn` come from `draws`, the rest from `rows`.

        The same as `predict` on every pair, but a tree is walked once for all the draws, and
        once for all the rows that it cannot tell apart.
        """
        order, ranks = np.argsort(rows.T, axis=1), np.empty(rows.T.shape, np.uint32)
        np.put_along_axis(ranks, order, np.arange(len(rows)), axis=1)
        ranked = np.ascontiguousarray(np.take_along_axis(rows.T, order, axis=1))
        nodes = self.roots, self.feature, self.value, self.left
        return walk_pairs(*nodes, np.ascontiguousarray(rows), ranks, ranked, draws.copy(), drawn)


class Nursery:
    """Pits that are sorted once, for any number of trees."""

    def __init__(self, x: Floats, y: Floats, most_trees: int, seed: int) -> None:
        self._columns, self._y = np.array(x.T, float, order="C"), np.array(y, float)
        self._order = np.argsort(self._columns, axis=1, kind="stable").astype(np.uint32)
        self._seeds = np.random.SeedSequence(seed).generate_state(most_trees, np.uint64)

    def grow(
        self,
        trees: slice,
        mtry: int,
        leaf: int,
        sample: int | None,
        asked: Floats,
        random_cuts: bool = False,
    ) -> tuple[Ints, Indices, Floats, Indices, Floats, Indices]:
        """As `grow_trees`."""
        offered = min(len(self._y), MOST_PITS_A_TREE)
        draws = 0 if sample is None else max(round(offered * sample / 100), 1)
        pits = self._columns, self._y, self._order, self._seeds[trees].astype(np.uint64)
        questions = np.array(asked.T, float, order="C")
        return grow_trees(*pits, offered, draws, mtry, leaf, random_cuts, questions)


def grow_forest(
    x: Floats,
    y: Floats,
    ntree: int,
    mtry: int,
    seed: int,
    leaf: int = 1,
    sample: int | None = 100,
    random_cuts: bool = False,
) -> Forest:
    """Regression trees, each split the best among `mtry` inputs drawn at random.

    A tree draws `sample` % of the pits with replacement, or with None has each once. A node of
    `leaf` pits or fewer is not split. With `random_cuts` each input offers one cut drawn at random:
    extremely randomised trees.
    """
    grown = Nursery(x, y, ntree, seed).grow(slice(None), mtry, leaf, sample, x[:0], random_cuts)
    return Forest(grown[0], grown[1].copy(), grown[2].copy(), grown[3].copy())
