"""The forecasters. An entry here has one trained, backtested, stored and offered."""

from dataclasses import dataclass
from pkgutil import resolve_name
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from dam_gui.settlement.models.training import Model

ENSEMBLE, NAIVE, HYBRID = "default", "last-reading", "vmd-lstm-svr"
ENSEMBLE_ALGORITHM = 1
"""As `Forecaster.algorithm`, for the weights, the bands and the judging of new readings."""


@dataclass(frozen=True)
class Forecaster:
    source: str
    """Its `Model`, as "module:Class" under this package: listing the names then loads no numba."""
    algorithm: int = 1
    """Raise it when stored models would give other numbers. They are then trained again."""
    votes: float = 0
    """Its weight in the ensemble, before the backtest has spoken."""
    compared: bool = False
    """Whether it is among those that `fit` scores and `--model all` prints."""
    effort: float = 0
    """Its share of the training time."""
    young: bool = False
    """For a dam under construction or newly impounded, where the others have no vote."""
    on_request: bool = False
    """Trained only when someone asks to see it."""
    stand_in: str = ""
    """An earlier forecaster that takes its vote where a pretest finds it not worth training. Its
    class then has `worth_training`."""

    @property
    def model(self) -> type[Model]:
        found: type[Model] = resolve_name(f"{__package__}.{self.source}")
        return found


_LEARNERS = "hho_vmd_lstm_svr.hybrid"
# The hybrid, state-space and late-creep all go on from a drifting regression, so share one vote.
FORECASTERS = {
    "backbone": Forecaster("state_space.regression:StateSpace"),
    HYBRID: Forecaster(
        f"{_LEARNERS}:Hybrid", votes=1 / 3, compared=True, effort=0.75, stand_in="backbone"
    ),
    "stepwise": Forecaster("stepwise:Regression", votes=1, compared=True),
    "lstm": Forecaster(f"{_LEARNERS}:SingleLearner", compared=True, effort=0.2, on_request=True),
    "svr": Forecaster(f"{_LEARNERS}:SingleLearner", compared=True, effort=0.05, on_request=True),
    "state-space": Forecaster("state_space.regression:StateSpace", votes=1 / 3),
    "log-creep": Forecaster("state_space.regression:StateSpace", votes=1),
    "straight-creep": Forecaster("state_space.regression:StateSpace", votes=1),
    "late-creep": Forecaster("late_creep:LateCreep", votes=1 / 3),
    "fill-creep": Forecaster("fill_creep.model:FillCreep", votes=5, young=True),
    "fill-log": Forecaster("fill_creep.model:FillCreep", votes=1, young=True),
    "last-reading": Forecaster("last_reading:LastReading"),
}


def algorithms() -> dict[str, int]:
    return {ENSEMBLE: ENSEMBLE_ALGORITHM} | {name: f.algorithm for name, f in FORECASTERS.items()}


def votes(young: bool) -> dict[str, float]:
    return {name: f.votes for name, f in FORECASTERS.items() if f.votes and f.young == young}


def compared() -> list[str]:
    return [ENSEMBLE, *(name for name, entry in FORECASTERS.items() if entry.compared)]
