"""What a forecaster must do, and the training of all of them at one origin."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Protocol, Self

import numpy as np

from dam_gui.settlement.models.factors import Basis, Part
from dam_gui.settlement.models.hho_vmd_lstm_svr.settings import Settings
from dam_gui.settlement.models.registry import FORECASTERS
from dam_gui.settlement.records.loads import Loads
from dam_gui.settlement.records.record import Record
from dam_gui.support.arrays import Floats
from dam_gui.support.clock import Day
from dam_gui.support.progress import Progress, span

if TYPE_CHECKING:
    from dam_gui.settlement.models.preparation import PreparedRecord


class Model(Protocol):
    """A frozen dataclass of plain values and arrays, so that it can be stored."""

    @classmethod
    def train(cls, name: str, trainer: "Trainer", progress: Progress) -> Self:
        """`name` is its key in the registry, where one class may have several."""

    def parts(self, loads: Loads, days: Floats) -> dict[Part, Floats]:
        """Their sum is the model's value on each of the days, from the loads alone."""


@dataclass(frozen=True)
class Trainer:
    record: Record
    data: "PreparedRecord"
    settings: Settings
    seed: int
    trained: dict[str, Model] = field(default_factory=dict)
    """The forecasters that come earlier in the registry."""


@dataclass(frozen=True)
class Models:
    basis: Basis
    trained_until: Day
    by_name: dict[str, Model]


def train(
    record: Record, settings: Settings, seed: int, progress: Progress
) -> tuple["PreparedRecord", Models]:
    """For the final fit and each backtest fold alike. `record` must already end at the origin."""
    from dam_gui.settlement.models.preparation import prepare

    trainer, done = Trainer(record, prepare(record), settings, seed), 0.0
    whole = sum(entry.effort for entry in FORECASTERS.values()) or 1
    for name, entry in FORECASTERS.items():
        part = span(progress, done, done := done + entry.effort / whole)
        if record.young or not entry.young:
            trainer.trained[name] = entry.model.train(name, trainer, part)
    last = float(np.floor(record.readings.days[-1]))
    return trainer.data, Models(trainer.data.basis, last, trainer.trained)


def total(parts: dict[Part, Floats]) -> Floats:
    return sum(parts.values(), start=0 * parts[Part.CREEP])
