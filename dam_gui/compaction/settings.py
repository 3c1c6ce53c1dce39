"""What the engineer may choose about a zone's model."""

from dataclasses import dataclass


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
