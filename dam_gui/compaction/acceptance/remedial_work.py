"""Where a lift is weak, what would cure it, and where the next pit would tell most."""

from dataclasses import dataclass
from enum import Enum

import numpy as np
from scipy import ndimage

from dam_gui.compaction.acceptance.monte_carlo import Judge
from dam_gui.compaction.acceptance.specification import CONFIDENCE
from dam_gui.compaction.acceptance.verdicts import Cause, Verdict, verdicts_of
from dam_gui.compaction.roller.rolling import Cells
from dam_gui.support.arrays import Floats, Ints, Mask
from dam_gui.support.progress import Progress

SMALLEST_PATCH, MOST_PATCHES = 1.0, 100
_SAMPLED_CELLS, _MOST_EXTRA, _CURED_SHARE = 8, 24, 0.75
_PIT_SPACING, _SUGGESTIONS = 15.0, 3
# Causes between two of these call for the same kind of work, and so share a patch.
_KINDS = [Cause.TOO_THICK, Cause.LESS_THAN_PITS, Cause.NO_ROLLING_RULE, Cause.UNCERTAIN, Cause.NONE]


class Remedy(Enum):
    ROLL = "roll"
    NOT_BY_ROLLING = "not by rolling"
    RETEST = "retest"
    FIND_OUT = "find out"
    SPECIFY = "specify"


@dataclass(frozen=True)
class Patch:
    cause: int
    """That of most of its cells."""
    area: float
    x: float
    y: float
    """The cell of the patch that is nearest to its middle."""
    box: tuple[float, float, float, float]
    """West, east, south and north."""
    remedy: Remedy
    extra: int
    """Vibrating passes: those that cure it, or else those that the specification still asks."""
    extra_static: int

    @property
    def verdict(self) -> Verdict:
        return Verdict(int(verdicts_of(np.array([self.cause]))[0]))


def weak_patches(
    cells: Cells, causes: Ints, judge: Judge, progress: Progress
) -> tuple[tuple[Patch, ...], Ints]:
    """The largest patches, the worst first; and each cell's patch, from 1, or 0."""
    members = _connected(cells, causes)
    numbers = np.zeros(len(cells), np.int64)
    if not members:
        return (), numbers
    passes = cells.values["vibrating"]
    picks = np.linspace(0, 1, _SAMPLED_CELLS)
    samples = [
        m[np.argsort(passes[m], kind="stable")][(picks * (len(m) - 1)).astype(int)] for m in members
    ]
    cures, statics = extra_passes(cells, np.concatenate(samples), judge, progress)
    cures, statics = cures.reshape(len(members), -1), statics.reshape(len(members), -1)
    patches = []
    for k, patch in enumerate(members):
        numbers[patch] = k + 1
        centres, half = cells.grid.centres(cells.numbers[patch]), cells.grid.size / 2
        x, y = centres[((centres - centres.mean(axis=0)) ** 2).sum(axis=1).argmin()].tolist()
        (west, south), (east, north) = centres.min(axis=0) - half, centres.max(axis=0) + half
        cause = int(np.bincount(causes[patch]).argmax())
        remedy = _remedy(cause, np.isfinite(cures[k]), judge.knows_enough_rolling)
        owed = max((judge.specification.min_vibrating or 0) - passes[patch].min(), 0)
        extra = max(np.nanmax(cures[k]), owed) if remedy is Remedy.ROLL else owed
        area, box = len(patch) * cells.grid.size**2, (west, east, south, north)
        patches.append(Patch(cause, area, x, y, box, remedy, int(extra), int(statics[k].max())))
    return tuple(patches), numbers


def extra_passes(
    cells: Cells, chosen: Ints, judge: Judge, progress: Progress
) -> tuple[Floats, Floats]:
    """The fewest vibrating passes that cure each chosen cell, or NaN; and static ones it needs.

    A cell keeps the best probability that it has had on the way, so that more rolling never
    counts as loosening, whatever the pits suggest.
    """
    rolled = cells.values["passes"] > 0
    usual = {name: known_median(column[rolled]) for name, column in cells.values.items()}
    now = {
        name: np.where(np.isnan(column[chosen]), usual[name], column[chosen])
        for name, column in cells.values.items()
    }
    modelled = "static_passes" in judge.trained.inputs
    fewest = np.nanmin(judge.calibration.pits.column("static_passes")) if modelled else 0
    static = np.ceil(max(judge.specification.min_static or 0, fewest) - now["static_passes"]).clip(
        0
    )
    added = np.arange(_MOST_EXTRA + 1)[:, None]
    then = {name: np.tile(column, (len(added), 1)) for name, column in now.items()}
    then["vibrating"] += added
    then["static_passes"] += static
    then["passes"] += added + static
    pace = np.fmin(usual["speed"], 0.9 * (judge.specification.max_speed or np.nan))
    then["speed"] += (pace - now["speed"]) * (added + static) / then["passes"].clip(1)
    flat = {name: column.ravel() for name, column in then.items()}
    classes = np.tile(judge.simulation.classes[chosen], len(added))
    probability = judge.densities(flat, classes, progress)[1].reshape(len(added), -1)
    # Outside the pits' passes the model cannot say what rolling gains.
    sure = judge.causes(flat, classes, np.ones(len(classes))).reshape(probability.shape)
    allowed = (sure > Cause.LESS_THAN_PITS) & (then["passes"] <= judge.most_passes())
    cured = np.maximum.accumulate(np.where(allowed, probability, 0)) >= CONFIDENCE
    return np.where(cured.any(axis=0), cured.argmax(axis=0), np.nan), static


def next_pits(cells: Cells, causes: Ints, probability: Floats, dug: Floats) -> Floats:
    """(n, 2) places where the outcome is least sure, away from other pits and from the edge.

    Ground that must be rolled again anyway is passed over.
    """
    doubt = 4 * probability * (1 - probability) + 0.01
    doubt[verdicts_of(causes) == Verdict.UNKNOWN] += 1
    doubt[causes < Cause.LOW_DENSITY] = 0
    around = ndimage.uniform_filter(
        cells.grid.image(cells.numbers, doubt, 0),
        max(1, round(5 / cells.grid.size)),
        mode="constant",
    )
    worth, centres = around.ravel()[cells.numbers] * (doubt > 0), cells.centres()
    north = centres[:, 1].copy()
    places: list[Floats] = []

    def keep_away(place: Floats) -> None:
        # Cells run from south to north, so those within reach lie together.
        near = slice(*np.searchsorted(north, (place[1] - _PIT_SPACING, place[1] + _PIT_SPACING)))
        worth[near] *= (np.hypot(*(centres[near] - place).T) / _PIT_SPACING).clip(max=1) ** 2

    for place in dug:
        keep_away(place)
    while len(places) < _SUGGESTIONS and worth.max() > 0:
        places.append(centres[worth.argmax()])
        keep_away(places[-1])
    return np.array(places).reshape(-1, 2)


def known_median(values: Floats) -> float:
    return float(np.nanmedian(values)) if np.isfinite(values).any() else np.nan


def _remedy(cause: int, curable: Mask, knows_enough_rolling: bool) -> Remedy:
    if cause == Cause.FAILED_PIT:
        return Remedy.RETEST
    if not knows_enough_rolling and cause in (Cause.NOT_ROLLED, Cause.NO_ROLLING_RULE):
        return Remedy.SPECIFY
    if Cause.NO_ROLLING_RULE <= cause < Cause.UNCERTAIN:
        return Remedy.FIND_OUT
    return Remedy.ROLL if curable.mean() >= _CURED_SHARE else Remedy.NOT_BY_ROLLING


def _connected(cells: Cells, causes: Ints) -> list[Ints]:
    kinds = np.searchsorted(_KINDS, causes, "right")
    image, labels = cells.grid.image(cells.numbers, kinds, -1), np.zeros(len(cells), np.int64)
    for kind in range(len(_KINDS)):
        found = ndimage.label(image == kind, np.ones((3, 3)))[0].ravel()[cells.numbers]
        labels[found > 0] = found[found > 0] + labels.max()
    sizes, verdict = np.bincount(labels), np.zeros(labels.max() + 1, np.int64)
    verdict[labels] = verdicts_of(causes)
    large = 1 + np.flatnonzero(sizes[1:] * cells.grid.size**2 >= SMALLEST_PATCH)
    listed = large[np.lexsort((-sizes[large], verdict[large] != Verdict.FAIL))][:MOST_PATCHES]
    order, ends = np.argsort(labels, kind="stable"), sizes.cumsum()
    return [order[ends[label - 1] : ends[label]] for label in listed]
