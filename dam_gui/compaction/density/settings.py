"""What the engineer may choose about a zone's model."""

from dataclasses import dataclass

import numpy as np

from dam_gui.compaction.pits.table import Pits


@dataclass(frozen=True)
class Settings:
    inputs: tuple[str, ...] | None = None
    """None leaves the choice to the driving models."""
    left_out: tuple[str, ...] = ()
    """Pits that do not train the model. They still count when their lift is accepted."""
    seed: int = 0
    fireflies: int = 50
    iterations: int = 200
    most_trees: int = 500

    def training_pits(self, pits: Pits) -> Pits:
        return pits.take(~np.isin(np.array(pits.names, dtype=str), self.left_out))
