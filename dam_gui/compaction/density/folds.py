"""Five folds that keep the pits of a lift together."""

import numpy as np

from dam_gui.support.arrays import Ints

type Fold = tuple[Ints, Ints]
"""The rows to train on, and the rows held out."""

FOLDS = 5
_LEAST_TRAINING = 6


def can_hold_out(lifts: Ints) -> bool:
    """Whether enough pits are left when the largest lift is held out."""
    return bool(len(lifts) - np.bincount(lifts).max() >= _LEAST_TRAINING)


def make_folds(lifts: Ints, seed: int) -> list[Fold]:
    """Whole lifts where that is possible, and single pits otherwise."""
    groups = (
        np.unique(lifts, return_inverse=True)[1] if can_hold_out(lifts) else np.arange(len(lifts))
    )
    sizes = np.bincount(groups)
    shuffled = np.random.default_rng(seed).permutation(len(sizes))
    fold_of, held = np.empty(len(sizes), np.int64), np.zeros(min(FOLDS, len(sizes)), np.int64)
    for group in shuffled[np.argsort(-sizes[shuffled], kind="stable")]:
        fold_of[group] = held.argmin()
        held[fold_of[group]] += sizes[group]
    place = fold_of[groups]
    return [(np.flatnonzero(place != k), np.flatnonzero(place == k)) for k in range(len(held))]


def sample_by_lift(lifts: Ints, most: int, seed: int) -> Ints:
    """At most so many rows, in order. Each lift gives its share of them."""
    shuffled = np.random.default_rng(seed).permutation(len(lifts))
    by_lift = shuffled[np.argsort(lifts[shuffled], kind="stable")]
    places = np.linspace(0, len(lifts) - 1, min(most, len(lifts))).round().astype(int)
    chosen: Ints = by_lift[places]
    return np.sort(chosen)
