"""Connected defects, which have a limit of their own, and the specks that are only noise."""

from dataclasses import dataclass

import numpy as np
from scipy import ndimage

from dam_gui.compaction.acceptance.rolling_rules import too_few
from dam_gui.compaction.acceptance.specification import Specification
from dam_gui.compaction.acceptance.verdicts import Cause, Verdict, verdicts_of
from dam_gui.compaction.pits.table import MEASURED_BY_CELL
from dam_gui.compaction.roller.grid import opened
from dam_gui.compaction.roller.rolling import Cells
from dam_gui.support.arrays import Floats, Ints, Mask

_NARROWEST, _FRINGE, _NARROWEST_AT_FRINGE = 1.0, 1.0, 1.5
"""Metres. With no boundary the ends of the lanes are ragged, and that fringe is no defect."""
_STRIP_SHARE = 0.2


@dataclass(frozen=True)
class Defects:
    failed: float = 0
    """The largest connected area that fails, m²."""
    unproven: float = 0
    """The same, with the ground that is not shown to have been rolled as specified."""
    specks: float = 0
    """% of the area by which the failed cells overstate seams of a few centimetres."""


def measure_defects(
    cells: Cells, causes: Ints, rule: Specification, bounded: bool
) -> tuple[Ints, Floats, Defects]:
    """The causes with the missed strips marked, each cell's share that is too little rolled, and
    the defects. The ground at a pit is left to the rule for pits."""
    values, area = cells.values, cells.grid.size**2
    few, fails = too_few(values, rule), verdicts_of(causes) == Verdict.FAIL
    sampled = few & (values["buried"] == 0)
    other = fails & (causes != Cause.FAILED_PIT)
    other = without_specks(cells, other) & ~sampled | (few & fails & cells.exported)
    doubt = without_specks(cells, np.isin(causes, _unproven_causes(rule)))
    short = np.maximum(values["short"], other & (causes <= Cause.TOO_FAST))
    failed = np.maximum(short, other)
    unproven = np.maximum(failed, np.maximum(values["unproven"], doubt))
    if not bounded:
        short, failed, unproven = (_without_fringe(cells, w) for w in (short, failed, unproven))
    causes, patches = causes.copy(), connected(cells, short > 0)
    areas, seen = np.bincount(patches, short) * area, np.bincount(patches, few) * area
    hidden = (areas > rule.largest_patch) & (seen < areas / 2)
    causes[hidden[patches] & (short >= _STRIP_SHARE) & ~fails] = Cause.MISSED_STRIP
    seams = ((sampled & fails) - values["any_short"])[(values["short"] == 0) & ~other].sum()
    largest = [np.bincount(connected(cells, w > 0), w).max() * area for w in (failed, unproven)]
    specks = 0 if cells.exported else max(100 * seams / len(cells), 0)
    return causes, short, Defects(float(largest[0]), float(largest[1]), float(specks))


def connected(cells: Cells, chosen: Mask) -> Ints:
    """Numbers the groups of chosen cells that touch, from 1; the rest get 0."""
    labels = ndimage.label(_image(cells, chosen), np.ones((3, 3)))[0]
    return np.asarray(labels.ravel()[cells.numbers], dtype=np.int64)


def without_specks(cells: Cells, chosen: Mask, metres: float = _NARROWEST) -> Mask:
    width = max(round(metres / cells.grid.size), 1)
    return np.asarray(opened(_image(cells, chosen), width).ravel()[cells.numbers])


def _unproven_causes(rule: Specification) -> list[int]:
    place = MEASURED_BY_CELL.index
    causes = [Cause.LAYERS, Cause.GAP, Cause.OUTSIDE + place("cmv")]
    causes += [Cause.MISSING + place("thickness")] * bool(rule.max_thickness)
    causes += [Cause.MISSING + place("speed")] * bool(rule.max_speed)
    return causes + [Cause.LESS_THAN_PITS] * (not rule.min_vibrating)


def _without_fringe(cells: Cells, shares: Floats) -> Floats:
    lift, width = _image(cells, np.ones(len(cells), bool)), 2 * int(_FRINGE / cells.grid.size) + 1
    inner = ndimage.minimum_filter(lift, width, mode="constant")
    wide = _image(cells, without_specks(cells, shares >= 0.5, _NARROWEST_AT_FRINGE))
    return np.asarray(shares * (inner | ndimage.maximum_filter(wide, 3)).ravel()[cells.numbers])


def _image(cells: Cells, chosen: Mask) -> Mask:
    return cells.grid.image(cells.numbers, chosen, 0) > 0
