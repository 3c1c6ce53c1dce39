"""The colours of the figures. The series colours are told apart by colour-blind readers too."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Theme:
    background: str
    ink: str
    """Text, axes and measured values."""
    faint: str
    series: tuple[str, ...]
    pixel: float = 1
    """The screen's scaling, which Qt does not apply to the width of a plot's lines."""

    def colour(self, index: int) -> str:
        return self.series[index % len(self.series)]


LIGHT = Theme(
    "#ffffff",
    "#28313a",
    "#98a2ac",
    ("#0072b2", "#d55e00", "#009e73", "#b5589a", "#c99700", "#3fa9dc", "#6a4c93", "#7a6a4f"),
)
DARK = Theme(
    "#1e2227",
    "#dfe4ea",
    "#747e89",
    ("#56b4e9", "#ff8c42", "#2fcf9f", "#e08cc4", "#f0d042", "#9fd8f5", "#b39ddb", "#c9b48a"),
)
