"""The compression modulus during construction: E = γ · d · H / s."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from dam_gui.settlement.construction.cells import Cell

# Metres: a cell with less fill beneath it measures the foundation, and less cover tells nothing.
_ON_FOUNDATION, _LEAST_COVER = 3.0, 5.0
_UNDER_CREST = 10.0


@dataclass(frozen=True)
class Modulus:
    """NaN for what cannot be told."""

    cell: Cell
    cover: float
    """d, m: the fill placed above the cell since its first reading."""
    compression: float
    """s, mm: its settlement in that time, less the foundation's."""
    megapascals: float


def moduli(cells: Sequence[Cell], unit_weight: float, day: float) -> list[Modulus]:
    """`day` is that of topping out, or the present one while filling goes on."""
    found = []
    for cell in cells:
        days = np.array([cell.sound.days[0], min(day, cell.sound.days[-1])])
        siting, fill = cell.record.siting, cell.record.environment.series.get("fill")
        surface = np.inf if siting.own_fill or abs(cell.offset) <= _UNDER_CREST else siting.surface
        tops = (
            np.minimum(np.interp(days, fill.days, fill.values), surface) if fill else days * np.nan
        )
        cover = tops[1] - (tops[0] if siting.own_fill else np.maximum(tops[0], cell.elevation))
        grounds = [c for c in cells if c.section == cell.section and c.beneath < _ON_FOUNDATION]
        ground = min(grounds, key=lambda other: abs(other.offset - cell.offset), default=None)
        moved = cell.at(days) - (ground.at(days) if ground and ground is not cell else 0)
        compression = abs(moved[1] - moved[0])
        told = cover >= _LEAST_COVER and cell.beneath >= _ON_FOUNDATION and compression > 0
        modulus = unit_weight * cover * cell.beneath / compression if told else np.nan
        found.append(Modulus(cell, float(cover), float(compression), float(modulus)))
    return found
