"""The verdicts on a cell, and their causes."""

from enum import IntEnum

import numpy as np

from dam_gui.compaction.pits.table import MEASURED_BY_CELL, input_label
from dam_gui.support.arrays import Ints
from dam_gui.support.language import mark, tr
from dam_gui.support.severity import Severity


class Verdict(IntEnum):
    FAIL = 0
    UNKNOWN = 1
    DOUBTFUL = 2
    PASS = 3

    @property
    def label(self) -> str:
        return (tr("Fail"), tr("Unknown"), tr("Doubtful"), tr("Pass"))[self]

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
    TOO_THICK = 5
    MOISTURE = 6
    FAILED_PIT = 7
    LOW_DENSITY = 8
    LESS_THAN_PITS = 9
    NO_ROLLING_RULE = 10
    MATERIAL_MISSING = 11
    MATERIAL_OUTSIDE = 12
    MISSING = 20
    OUTSIDE = 40
    UNCERTAIN = 60
    NONE = 61


_TEXTS = {
    Cause.NOT_ROLLED: mark("Never rolled"),
    Cause.FEW_VIBRATING: mark("Too few vibrating passes"),
    Cause.FEW_STATIC: mark("Too few static passes"),
    Cause.VIBRATION_UNRECORDED: mark("Too few passes with a record of vibration"),
    Cause.TOO_FAST: mark("Rolled too fast"),
    Cause.TOO_THICK: mark("Too thick"),
    Cause.MOISTURE: mark("Moisture outside its limits"),
    Cause.FAILED_PIT: mark("A pit here is below the limit"),
    Cause.LOW_DENSITY: mark("Density likely below the limit"),
    Cause.LESS_THAN_PITS: mark("Rolled less than any pit"),
    Cause.NO_ROLLING_RULE: mark("Neither pits nor specification say how much rolling is enough"),
    Cause.MATERIAL_MISSING: mark("Moisture has limits, but no pit measures it"),
    Cause.MATERIAL_OUTSIDE: mark("Material unlike that of the model's pits"),
    Cause.UNCERTAIN: mark("Density not sure to meet the limit"),
    Cause.NONE: mark("Meets the limit"),
}


def verdicts_of(causes: Ints) -> Ints:
    return np.searchsorted([Cause.LESS_THAN_PITS, Cause.UNCERTAIN, Cause.NONE], causes, "right")


def cause_text(code: int) -> str:
    if Cause.MISSING <= code < Cause.OUTSIDE:
        return tr("{name} is missing", name=input_label(MEASURED_BY_CELL[code - Cause.MISSING]))
    if Cause.OUTSIDE <= code < Cause.UNCERTAIN:
        name = input_label(MEASURED_BY_CELL[code - Cause.OUTSIDE])
        return tr("{name} is outside what the pits cover", name=name)
    return tr(_TEXTS[Cause(code)])
