"""What can be said of a zone's pits before any model is trained."""

from dataclasses import dataclass

from dam_gui.compaction.driving import DrivingModel
from dam_gui.compaction.gradation import Grading, SieveConvention
from dam_gui.compaction.pits import Pits
from dam_gui.compaction.settings import Settings
from dam_gui.compaction.statistics import Flag, Summary


@dataclass(frozen=True)
class PitReview:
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
