"""The naive forecast, which is recommended where every model has failed its backtest."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from dam_gui.settlement.models.factors import Part
from dam_gui.settlement.models.training import Trainer
from dam_gui.settlement.records.loads import Loads
from dam_gui.support.arrays import Floats
from dam_gui.support.progress import Progress


@dataclass(frozen=True)
class LastReading:
    value: float

    @classmethod
    def train(cls, name: str, trainer: Trainer, progress: Progress) -> Self:
        return cls(float(trainer.data.readings.values[-1]))

    def parts(self, loads: Loads, days: Floats) -> dict[Part, Floats]:
        return {part: np.full(len(days), self.value * (part is Part.CREEP)) for part in Part}
