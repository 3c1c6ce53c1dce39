"""The trade's hyperbolic method: creep as it has gone lately, whatever it did before.

One law for the whole record misleads where fill was still being placed in its first part.
"""

from dataclasses import dataclass
from typing import Self, cast

import numpy as np

from dam_gui.settlement.models.factors import Part
from dam_gui.settlement.models.state_space.regression import StateSpace
from dam_gui.settlement.models.training import Trainer
from dam_gui.settlement.records.loads import Loads
from dam_gui.settlement.records.series import Series
from dam_gui.support.arrays import Floats
from dam_gui.support.clock import YEAR
from dam_gui.support.progress import Progress

_SHARE = 0.35
_FEWEST = 5
# In lengths of the window: from a hyperbola that bends sharply to one that is nearly straight.
_TIMES = np.geomspace(0.5, 30, 12)
# Neighbouring readings err together, so the window counts as this many in weighing the shapes.
_INDEPENDENT = 8


@dataclass(frozen=True)
class Hyperbolas:
    """A weighted sum of hyperbolas, fitted to the last `window` days."""

    window: float
    amounts: Floats

    @classmethod
    def fit(cls, model: StateSpace, loads: Loads, readings: Series) -> Self:
        parts, ago = model.parts(loads, readings.days), model.last_day - readings.days
        least = YEAR * model.basis.seasonal, ago[-_FEWEST:].max()
        window = float(max(_SHARE * model.basis.span, *least))
        creep = (readings.values - parts[Part.WATER] - parts[Part.SEASON] - parts[Part.FILL])[
            ago <= window
        ]
        shapes = _shapes(-ago[ago <= window] / window)
        shapes, creep = shapes - shapes.mean(axis=0), creep - creep.mean()
        amounts = creep @ shapes / (shapes**2).sum(axis=0)
        misfit = ((shapes * amounts - creep[:, None]) ** 2).sum(axis=0) + 1e-300
        weights = (misfit.min() / misfit) ** (min(len(creep), _INDEPENDENT) / 2)
        return cls(window, amounts * weights / weights.sum())


@dataclass(frozen=True)
class LateCreep:
    """The state-space regression, with the hyperbolas in place of its creep to come."""

    model: StateSpace
    hyperbolas: Hyperbolas

    @classmethod
    def train(cls, name: str, trainer: Trainer, progress: Progress) -> Self:
        model = cast(StateSpace, trainer.trained["state-space"])
        return cls(model, Hyperbolas.fit(model, trainer.data.loads, trainer.data.readings))

    def parts(self, loads: Loads, days: Floats) -> dict[Part, Floats]:
        last, law = self.model.last_day, self.hyperbolas
        parts = self.model.parts(loads, np.append(days, last))
        ahead = np.flatnonzero(days > last)
        growth = (_shapes((days[ahead] - last) / law.window) - _shapes(np.zeros(1))) @ law.amounts
        parts[Part.CREEP][ahead] = parts[Part.CREEP][-1] + growth
        return {part: values[:-1] for part, values in parts.items()}


def _shapes(windows_ahead: Floats) -> Floats:
    age = windows_ahead[:, None] + 1
    return np.asarray(age / (_TIMES + age))
