"""What training sends to the live plots, as the `detail` of its progress steps."""

from dataclasses import dataclass

from dam_gui.settlement.models.hho_vmd_lstm_svr.vmd import Decomposition
from dam_gui.settlement.records.series import Series
from dam_gui.support.arrays import Floats
from dam_gui.support.messages import Message


@dataclass(frozen=True)
class Convergence:
    title: Message
    measure: Message
    history: Floats


@dataclass(frozen=True)
class BestModes:
    days: Floats
    decomposition: Decomposition


@dataclass(frozen=True)
class Losses:
    """An LSTM's mean squared errors on its standardised target, after each epoch."""

    epochs: Floats
    training: Floats
    held_out: Floats


@dataclass(frozen=True)
class BuildUp:
    """What was decomposed, and the sum of the modes learned so far."""

    target: Series
    predicted: Floats
    done: int
    total: int
    of_record: bool
