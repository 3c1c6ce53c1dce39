"""The recommended forecast: members weighted by their backtests, and never one that failed them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from dam_gui.settlement.forecast.backtest import Fold, Score, pooled
from dam_gui.settlement.models.registry import ENSEMBLE, NAIVE, votes
from dam_gui.support.arrays import Floats

# Below this share of the naive forecasts' error, a model is validated.
SKILFUL = 0.9
_LATER_COUNTS_MORE = 1.5
_OTHER_STAGE_COUNTS = 0.25
MEANS = ("mean", "recent mean")


@dataclass(frozen=True)
class Ensemble:
    young: bool
    loading: bool
    """Whether fill or water was coming at the origin. Folds that were alike count most."""

    def weights(self, folds: Sequence[Fold], known_by: float = np.inf) -> dict[str, float]:
        """Each member's votes over a power of its mean square error, on readings to `known_by`."""
        members = votes(self.young)
        typical = self._typical_errors(folds, list(members), known_by)
        # A young dam's backtest is of other stages than the one ahead, and so says less.
        power = 0.5 if self.young else 2
        shares = np.array(list(members.values())) * np.exp(-power * (typical - typical.min()))
        return dict(zip(members, (shares / shares.sum()).tolist(), strict=True))

    def backtested(self, folds: Sequence[Fold]) -> tuple[Fold, ...]:
        """Adds itself to each fold, weighted only by what was known at that fold's origin.

        Nothing is known at the first, so it serves only to weight the others and is not scored.
        """
        return tuple(
            replace(
                f,
                predicted={
                    ENSEMBLE: mix(f.predicted, self.weights(folds, f.origin)),
                    **f.predicted,
                },
            )
            for f in folds[len(folds) > 2 :]
        )

    def error_ratios(self, folds: Sequence[Fold]) -> dict[str, float]:
        """Its own error, and each member's, over the naive forecasts'."""
        names = [ENSEMBLE, *votes(self.young)]
        errors = {name: Score.of(*pooled(folds, name)).rmse for name in (*names, NAIVE, *MEANS)}
        naive = max(min(errors[name] for name in (NAIVE, *MEANS)), 1e-300)
        return {name: errors[name] / naive for name in names}

    def _typical_errors(self, folds: Sequence[Fold], names: list[str], known_by: float) -> Floats:
        """The logarithm of each one's mean square error, averaged over the folds."""
        errors, counts = [], []
        for number, fold in enumerate(folds):
            if (seen := fold.measured.days <= known_by).any():
                misses = np.array([fold.predicted[name] - fold.measured.values for name in names])
                errors.append(np.log(np.mean(misses[:, seen] ** 2, axis=1) + 1e-30))
                unlike = self.young and fold.loading != self.loading
                counts.append(_LATER_COUNTS_MORE**number * (_OTHER_STAGE_COUNTS if unlike else 1))
        return np.average(errors, axis=0, weights=counts) if errors else np.zeros(len(names))


def recommended(ratios: dict[str, float]) -> str:
    """The ensemble; or, where it failed, the best member that did not, or the last reading."""
    best = min(ratios, key=ratios.__getitem__)
    return next((name for name in (ENSEMBLE, best) if ratios[name] < SKILFUL), NAIVE)


def mix(predicted: dict[str, Floats], shares: dict[str, float]) -> Floats:
    return np.asarray(sum(share * predicted[name] for name, share in shares.items()))
