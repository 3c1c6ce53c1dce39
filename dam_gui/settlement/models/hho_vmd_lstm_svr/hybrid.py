"""The trained HHO-VMD-LSTM-SVR model and its two single-learner baselines."""

from dataclasses import dataclass

import numpy as np

from dam_gui.settlement.models.factors import Basis, Part, matrix, paper_factors
from dam_gui.settlement.models.hho_vmd_lstm_svr.learners import STEPS, Lstm, Svr
from dam_gui.settlement.models.hho_vmd_lstm_svr.mining import Mined
from dam_gui.settlement.models.hho_vmd_lstm_svr.vmd import Decomposition
from dam_gui.settlement.models.state_space.regression import StateSpace
from dam_gui.settlement.models.stepwise import Regression
from dam_gui.settlement.models.training import Model, Trainer
from dam_gui.settlement.records.loads import Loads
from dam_gui.support.arrays import Floats, Ints
from dam_gui.support.bounds import require_alike
from dam_gui.support.progress import Progress

_CHUNK = 4096


@dataclass(frozen=True)
class Inputs:
    """How windows of the paper's factors are made for the learners.

    All are held within what training saw, time too: neither learner extrapolates.
    """

    basis: Basis
    step: float
    names: tuple[str, ...]
    least: Floats
    most: Floats
    centre: Floats
    spread: Floats

    def windows(self, loads: Loads, days: Floats) -> Floats:
        """(days, steps, factors), each window ending on its day."""
        earlier = (days[:, None] - self.step * np.arange(STEPS)[::-1]).ravel()
        groups = [g for g in paper_factors(self.basis, loads, earlier) if g.name in self.names]
        values = np.clip(matrix(groups), self.least, self.most)
        return ((values - self.centre) / self.spread).reshape(len(days), STEPS, len(self.names))


@dataclass(frozen=True)
class Learned:
    """A prediction from some of the inputs: `centre + spread * (weighted sum of the learners)`."""

    columns: Ints
    centre: float
    spread: float
    lstm: Lstm | None
    svr: Svr | None
    weights: tuple[float, float]

    def predict(self, windows: Floats) -> Floats:
        total = np.zeros(len(windows))
        for learner, weight in zip((self.lstm, self.svr), self.weights, strict=True):
            if learner and weight:
                for start in range(0, len(windows), _CHUNK):
                    chunk = windows[start : start + _CHUNK, :, self.columns]
                    total[start : start + _CHUNK] += weight * learner.predict(chunk)
        return self.centre + self.spread * total


@dataclass(frozen=True)
class Mode:
    """What became of one mode, or of the remainder."""

    mined: Mined
    tuned: bool
    lstm_share: float
    """ξ of eq. 19."""
    gain: float
    """How much of the blend is used, from 0 to 1: as much as proved true on held-out readings."""
    skill: float
    """The share of the mode's held-out variance that this explains."""
    learned: Learned


@dataclass(frozen=True)
class Modes:
    days: Floats
    decomposition: Decomposition
    search: Floats
    """The criterion's least value after each iteration; empty if K and α were given."""
    modes: tuple[Mode, ...]
    """One for each mode, then one for the remainder."""
    of_record: bool = False
    """Whether the record itself was decomposed, rather than what the backbone left."""

    def __post_init__(self) -> None:
        parts = self.decomposition
        require_alike(self.days, parts.modes.T, parts.remainder)
        require_alike(self.modes[1:], parts.modes, parts.frequencies)
        for mode in self.modes:
            chosen, learned = mode.mined.chosen, mode.learned
            require_alike(mode.mined.errors[: mode.mined.count], range(mode.mined.count))
            if not (learned.lstm and learned.svr and np.array_equal(chosen, learned.columns)):
                raise ValueError("a mode has both learners, on its mined factors")


@dataclass(frozen=True)
class Hybrid:
    """Where the record was too short for the learners, `inputs` and `modes` are None."""

    backbone: StateSpace
    inputs: Inputs | None
    modes: Modes | None

    @classmethod
    def train(cls, name: str, trainer: Trainer, progress: Progress) -> Hybrid:
        from dam_gui.settlement.models.hho_vmd_lstm_svr.pipeline import train_hybrid

        return train_hybrid(trainer.data, trainer.settings, trainer.seed, progress)

    @staticmethod
    def worth_training(trainer: Trainer, stand_in: Model) -> bool:
        from dam_gui.settlement.models.hho_vmd_lstm_svr.pretest import something_left

        return something_left(trainer.data, stand_in)

    def parts(self, loads: Loads, days: Floats) -> dict[Part, Floats]:
        parts = self.backbone.parts(loads, days)
        if self.inputs and self.modes:
            windows = self.inputs.windows(loads, days)
            parts[Part.LEARNED] += sum(mode.learned.predict(windows) for mode in self.modes.modes)
        return parts


@dataclass(frozen=True)
class SingleLearner:
    """HHO-LSTM or HHO-SVR: the creep law of a regression, and one learner for all the rest."""

    trend: Regression
    inputs: Inputs | None
    learned: Learned | None

    @classmethod
    def train(cls, name: str, trainer: Trainer, progress: Progress) -> SingleLearner:
        from dam_gui.settlement.models.hho_vmd_lstm_svr.pipeline import train_baseline

        return train_baseline(name, trainer.data, trainer.settings, trainer.seed, progress)

    def parts(self, loads: Loads, days: Floats) -> dict[Part, Floats]:
        parts = self.trend.parts(loads, days)
        if self.inputs and self.learned:
            parts[Part.WATER][:] = parts[Part.SEASON][:] = 0
            parts[Part.LEARNED] += self.learned.predict(self.inputs.windows(loads, days))
        return parts
