"""The models of one point as trained at one origin."""

from dataclasses import dataclass
from typing import Protocol

from dam_gui.settlement.models.factors import Basis, Part
from dam_gui.settlement.models.hho_vmd_lstm_svr.hybrid import Hybrid, SingleLearner
from dam_gui.settlement.models.late_creep import Hyperbolas, LateCreep
from dam_gui.settlement.models.state_space.regression import StateSpace
from dam_gui.settlement.models.stepwise import Regression
from dam_gui.settlement.records.loads import Loads
from dam_gui.support.arrays import Floats


class Model(Protocol):
    def parts(self, loads: Loads, days: Floats) -> dict[Part, Floats]:
        """Their sum is the model's value on each of the days, from the loads alone."""


@dataclass(frozen=True)
class Models:
    hybrid: Hybrid
    stepwise: Regression
    lstm: SingleLearner
    svr: SingleLearner
    regressions: dict[str, StateSpace]
    hyperbolas: Hyperbolas
    trained_until: float

    @property
    def basis(self) -> Basis:
        return self.stepwise.basis

    def by_name(self) -> dict[str, Model]:
        return {
            "vmd-lstm-svr": self.hybrid,
            "stepwise": self.stepwise,
            "lstm": self.lstm,
            "svr": self.svr,
            **self.regressions,
            "late-creep": LateCreep(self.regressions["state-space"], self.hyperbolas),
        }


def total(parts: dict[Part, Floats]) -> Floats:
    return sum(parts.values(), start=0 * parts[Part.CREEP])
