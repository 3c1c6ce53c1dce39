"""The verdicts on a cell, and their causes."""

from enum import IntEnum

import numpy as np

from dam_gui.compaction.pits.table import MEASURED_BY_CELL
from dam_gui.support.arrays import Ints
from dam_gui.support.severity import Severity


class Verdict(IntEnum):
    FAIL = 0
    UNKNOWN = 1
    DOUBTFUL = 2
    PASS = 3

    @property
    def severity(self) -> Severity:
        return (Severity.BAD, Severity.NEUTRAL, Severity.WATCH, Severity.GOOD)[self]


class Cause(IntEnum):
    """In the order in which they are tested. A cell's code is its first cause; to `MISSING`
    and `OUTSIDE` is added the place of the input in `MEASURED_BY_CELL`."""

    NOT_ROLLED = 0
    FEW_VIBRATING = 1
    FEW_STATIC = 2
    VIBRATION_UNRECORDED = 3
    TOO_FAST = 4
    MISSED_STRIP = 5
    TOO_THICK = 6
    MOISTURE = 7
    FAILED_PIT = 8
    LOW_DENSITY = 9
    LAYERS = 10
    GAP = 11
    LESS_THAN_PITS = 12
    NO_ROLLING_RULE = 13
    MATERIAL_MISSING = 14
    MATERIAL_OUTSIDE = 15
    MISSING = 20
    OUTSIDE = 40
    BRIDGED = 59
    """It would pass with the passes inferred for a short gap in the log."""
    UNCERTAIN = 60
    NONE = 61


CAUSE_CODES = {cause.name.lower(): int(cause) for cause in Cause} | {
    f"{cause.name.lower()} {name}": cause + place
    for cause in (Cause.MISSING, Cause.OUTSIDE)
    for place, name in enumerate(MEASURED_BY_CELL)
}
"""Projects know a cause by its name here, so the numbers may change."""


def verdicts_of(causes: Ints) -> Ints:
    return np.searchsorted([Cause.LAYERS, Cause.UNCERTAIN, Cause.NONE], causes, "right")
