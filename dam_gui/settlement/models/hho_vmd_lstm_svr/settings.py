"""The settings of HHO-VMD-LSTM-SVR, and its presets."""

from dataclasses import dataclass
from typing import Annotated

from msgspec import Meta

from dam_gui.support.bounds import Seed

FEWEST_STEPS = 30
"""Of a record that is decomposed, or on which a learner is trained."""


@dataclass(frozen=True)
class Settings:
    """With `tune`, Harris hawks search for the values marked (*), and these only start them off."""

    tune: bool = True
    hawks: Annotated[int, Meta(ge=3, le=50)] = 6
    iterations: Annotated[int, Meta(ge=1, le=100)] = 3
    modes: Annotated[int, Meta(ge=2, le=12)] = 9
    """(*) K."""
    alpha: Annotated[float, Meta(ge=10, le=10000)] = 664
    """(*)"""
    layers: Annotated[int, Meta(ge=1, le=4)] = 1
    units: Annotated[int, Meta(ge=2, le=64)] = 8
    """(*)"""
    epochs: Annotated[int, Meta(ge=6, le=5000)] = 60
    batch: Annotated[int, Meta(ge=0, le=1000)] = 64
    """The windows in one gradient step; 0 for all of them. An epoch goes through them all."""
    rate: Annotated[float, Meta(ge=0.0001, le=0.5)] = 0.03
    """(*)"""
    drop: Annotated[float, Meta(ge=0.01, le=1)] = 0.15
    """Multiplies the learning rate once the net stalls, and for the last third of the epochs."""
    stop_early: bool = True
    c: Annotated[float, Meta(ge=0.01, le=100)] = 0.2
    """(*)"""
    gamma: Annotated[float, Meta(ge=0.001, le=10)] = 0.8
    """(*)"""
    penalty: Annotated[float, Meta(ge=0.001, le=10)] = 0.05
    """λ of eq. 19, as a share of the mode's held-out sum of squares."""
    whole_record: bool = False
    """Decompose the record itself, as the paper does, rather than what a regression leaves."""
    entropy: bool = True
    """Choose K and α by the paper's envelope entropy, rather than by the separation error."""
    pretest: bool = False
    """Train the hybrid only where it has a vote, and a cheap test shows something to learn."""


# The fields' defaults are what a project that lacks a field meant, so they are no preset.
PRESETS = {
    "standard": Settings(pretest=True),
    "thorough": Settings(hawks=10, iterations=10, layers=2, epochs=200),
    "paper": Settings(
        hawks=20, iterations=20, layers=2, epochs=1000, rate=0.05, whole_record=True, entropy=False
    ),
}


@dataclass(frozen=True)
class TrainingChoice:
    """What the project's next training uses."""

    settings: Settings = PRESETS["standard"]
    seed: Seed = 0
