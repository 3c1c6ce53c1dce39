"""Breiman's random forest as plain arrays: growing it, and the predictors over those arrays.

Tree number t depends only on the data, Mtry, the seed and t. So a forest of Ntree trees is the
start of any larger one, and running means over one forest score every Ntree at once.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from dam_gui.compaction.density.trees import LEAF, Indices, Singles, grow_trees, walk, walk_pairs
from dam_gui.support.arrays import Floats, Ints, Mask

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


def grow_forest(
    x: Floats,
    y: Floats,
    ntree: int,
    mtry: int,
    seed: int,
    bootstrap: bool = True,
    random_cuts: bool = False,
) -> Forest:
    """Fully grown regression trees, each split the best among `mtry` inputs drawn at random.

    With `random_cuts` each input offers one cut drawn at random: extremely randomised trees.
    """
    seeds = np.random.SeedSequence(seed).generate_state(ntree, np.uint64).astype(np.uint64)

    def grown(rows: Ints | slice, own_seeds: NDArray[np.uint64]) -> Forest:
        columns, target = np.ascontiguousarray(x[rows].T, dtype=float), np.array(y[rows], float)
        order = np.argsort(columns, axis=1, kind="stable").astype(np.uint32)
        return Forest(*grow_trees(columns, target, order, own_seeds, mtry, bootstrap, random_cuts))

    if len(y) <= MOST_PITS_A_TREE:
        return grown(slice(None), seeds)
    samples = (np.random.default_rng(s).choice(len(y), MOST_PITS_A_TREE, False) for s in seeds)
    return _joined([grown(rows, seeds[t : t + 1]) for t, rows in enumerate(samples)])


def _joined(trees: list[Forest]) -> Forest:
    roots = np.cumsum([0, *(len(tree.feature) for tree in trees)])
    return Forest(
        roots,
        np.concatenate([tree.feature for tree in trees]),
        np.concatenate([tree.value for tree in trees]),
        np.concatenate([tree.left + int(root) for tree, root in zip(trees, roots, strict=False)]),
    )
