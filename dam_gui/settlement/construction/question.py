"""Which day, section and plan the construction figures are asked for."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Question:
    day: float | None = None
    """None for that of the newest reading."""
    section: str = ""
    """Empty for the whole dam."""
    plan: str = ""
    period: tuple[float, float] | None = None
    """Of constant load, for the hand methods; None for the present stage."""
