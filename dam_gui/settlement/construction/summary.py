"""The whole dam on one day of its construction."""

from dataclasses import dataclass

from dam_gui.settlement.construction.cells import Cell
from dam_gui.settlement.construction.long_term import Camber, LongTerm
from dam_gui.settlement.construction.modulus import Modulus
from dam_gui.settlement.construction.slab import Criteria, SlabCheck
from dam_gui.settlement.records.loads import Environment
from dam_gui.settlement.records.stages import Stage
from dam_gui.support.geometry import Dam


@dataclass(frozen=True)
class Construction:
    day: float
    section: str
    """Empty for the whole dam."""
    sections: tuple[str, ...]
    dam: Dam
    environment: Environment
    """Up to `day`."""
    stages: tuple[Stage, ...]
    cells: tuple[Cell, ...]
    criteria: Criteria
    slab: SlabCheck
    period: tuple[float, float] | None
    """Of constant load, for the hand methods."""
    plan: str
    full_level: float | None
    """Where no impoundment is recorded or planned, the level that is assumed."""
    complete: bool
    """Whether the loads reach both the crest and a full reservoir."""
    ends: tuple[LongTerm, ...]
    camber: Camber | None
    moduli: tuple[Modulus, ...]

    def cells_by_section(self) -> dict[str, list[Cell]]:
        names = dict.fromkeys(cell.section for cell in self.cells)
        return {name: [cell for cell in self.cells if cell.section == name] for name in names}
