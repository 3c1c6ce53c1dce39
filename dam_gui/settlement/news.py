"""What training sends to the live plots, as the `detail` of its progress steps."""

from dataclasses import dataclass

from dam_gui.arrays import Floats
from dam_gui.language import Phrase
from dam_gui.settlement.series import Series
from dam_gui.settlement.vmd import Decomposition


@dataclass(frozen=True)
class Convergence:
    title: Phrase
    measure: Phrase
    history: Floats


@dataclass(frozen=True)
class BestModes:
    days: Floats
    decomposition: Decomposition


@dataclass(frozen=True)
class Losses:
    """An LSTM's mean squared errors on its standardised target, at some of the epochs."""

    epochs: Floats
    training: Floats
    held_out: Floats


@dataclass(frozen=True)
class BuildUp:
    """What the backbone left, and the sum of the modes learned so far."""

    target: Series
    predicted: Floats
    done: int
    total: int
