"""What can be said of a zone's pits before any model is trained."""

from dataclasses import dataclass

from dam_gui.compaction.density.settings import Settings
from dam_gui.compaction.pits.gradation import Grading, SieveConvention
from dam_gui.compaction.pits.input_selection import DrivingModel
from dam_gui.compaction.pits.statistics import Flag, Summary
from dam_gui.compaction.pits.table import Pits


@dataclass(frozen=True)
class PitSurvey:
    pits: Pits
    """All of them; the summary and the driving models are without those left out."""
    settings: Settings
    specific_gravity: float
    summary: tuple[Summary, ...]
    flags: tuple[Flag, ...]
    driving: tuple[DrivingModel, ...]
    inputs: tuple[str, ...]
    gradings: tuple[Grading, ...]
    convention: SieveConvention
