"""The band of a young dam: its models' own doubt, widened stage by stage as the backtest shows."""

from collections.abc import Sequence
from typing import cast

import numpy as np

from dam_gui.settlement.forecast.backtest import Fold
from dam_gui.settlement.forecast.ensemble import mix
from dam_gui.settlement.models.fill_creep.model import FillCreep
from dam_gui.settlement.models.registry import ENSEMBLE, votes
from dam_gui.settlement.models.training import Models, total
from dam_gui.settlement.records.loads import Loads, loaded_since
from dam_gui.support.arrays import Floats

_MOST_WIDENING = 4.0


def spread_about(
    predicted: Floats,
    models: Models,
    shares: dict[str, float],
    loads: Loads,
    days: Floats,
    since: float | None = None,
) -> Floats:
    """How far from `predicted` the members expect a reading to lie. With `since`, all are
    movements from that day's reading."""
    # Where none of them is recommended, they still say how far the last reading may be off.
    members = votes(True)
    if not (shares and shares.keys() <= members.keys()):
        shares = {name: count / sum(members.values()) for name, count in members.items()}
    squares = {}
    for name in shares:
        model = cast(FillCreep, models.by_name[name])
        told = total(model.parts(loads, np.r_[since or 0, days]))
        own = told[1:] if since is None else told[1:] - told[0]
        squares[name] = model.variance(loads, days, since) + (own - predicted) ** 2
    return np.sqrt(mix(squares, shares))


def widenings(trials: Sequence[tuple[Models, Fold]], loads: Loads) -> tuple[float, float]:
    """At rest, and under new load. Each goes by the held-out readings of its own stage alone."""
    sizes, loaded = [], []
    for models, fold in trials:
        days, predicted = fold.measured.days, fold.predicted[ENSEMBLE]
        spread = spread_about(predicted, models, {}, loads, days)
        sizes.append(np.abs(predicted - fold.measured.values) / spread)
        loaded.append(loaded_since(loads, fold.origin, days))
    size, stage = np.concatenate(sizes), np.concatenate(loaded)

    def widening(own: Floats) -> float:
        seen = np.quantile(own, 0.9) / 1.645 if len(own) else 1.0
        return float(np.clip(np.sqrt((5 + len(own) * seen**2) / (5 + len(own))), 1, _MOST_WIDENING))

    return widening(size[~stage]), widening(size[stage])
