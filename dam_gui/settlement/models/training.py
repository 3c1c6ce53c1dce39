"""What a forecaster must do, and the training of all of them at one origin."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Protocol, Self

import numpy as np

from dam_gui.settlement.models.factors import Basis, Part
from dam_gui.settlement.models.hho_vmd_lstm_svr.settings import Settings
from dam_gui.settlement.models.registry import FORECASTERS, Forecaster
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
    def train(cls, name: str, trainer: Trainer, progress: Progress) -> Self:
        """`name` is its key in the registry, where one class may have several."""

    def parts(self, loads: Loads, days: Floats) -> dict[Part, Floats]:
        """Their sum is the model's value on each of the days, from the loads alone."""


@dataclass(frozen=True)
class Trainer:
    record: Record
    data: PreparedRecord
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
    record: Record, settings: Settings, seed: int, progress: Progress, asked: Sequence[str] = ()
) -> tuple[PreparedRecord, Models]:
    """For the final fit and each backtest fold alike. `record` must already end at the origin.

    Trains the forecasters that are `asked` for, or else all that the ensemble has need of.
    """
    from dam_gui.settlement.models.preparation import prepare

    trainer, done = Trainer(record, prepare(record), settings, seed), 0.0
    usual = [
        n for n, f in FORECASTERS.items() if not f.on_request and (record.young or not f.young)
    ]
    entries = {name: FORECASTERS[name] for name in asked or usual}
    whole = sum(entry.effort for entry in entries.values()) or 1
    for name, entry in entries.items():
        part = span(progress, done, done := done + entry.effort / whole)
        if asked or _passes_pretest(entry, trainer):
            trainer.trained[name] = entry.model.train(name, trainer, part)
    last = float(np.floor(record.readings.days[-1]))
    return trainer.data, Models(trainer.data.basis, last, trainer.trained)


def _passes_pretest(entry: Forecaster, trainer: Trainer) -> bool:
    """Each origin is tested by itself, so that the backtest sees what would have been done then."""
    if not (entry.stand_in and trainer.settings.pretest):
        return True
    model: Any = entry.model
    has_vote = entry.young == trainer.record.young
    return has_vote and bool(model.worth_training(trainer, trainer.trained[entry.stand_in]))


def total(parts: dict[Part, Floats]) -> Floats:
    return sum(parts.values(), start=0 * parts[Part.CREEP])
