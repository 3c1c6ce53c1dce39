"""What the engineer may choose about a zone's model."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np
from msgspec import Meta

from dam_gui.compaction.pits.table import Pits
from dam_gui.support.bounds import Seed


@dataclass(frozen=True)
class Settings:
    inputs: tuple[str, ...] | None = None
    """None leaves the choice to the driving models."""
    left_out: tuple[str, ...] = ()
    """Pits that do not train the model. They still count when their lift is accepted."""
    seed: Seed = 0
    fireflies: Annotated[int, Meta(ge=2, le=1000)] = 50
    iterations: Annotated[int, Meta(ge=1, le=10_000)] = 200
    """These two sized the search of earlier releases, over Ntree and Mtry, and are only kept."""
    most_trees: Annotated[int, Meta(ge=50, le=5000)] = 500
    swarm: Annotated[int, Meta(ge=2, le=200)] = 10
    flights: Annotated[int, Meta(ge=1, le=500)] = 12
    """The search's fireflies and iterations."""

    def training_pits(self, pits: Pits) -> Pits:
        return pits.take(~np.isin(np.array(pits.names, dtype=str), self.left_out))
