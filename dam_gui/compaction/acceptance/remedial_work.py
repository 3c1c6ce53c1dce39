"""Where a lift is weak, what would cure it, and where the next pit would tell most."""

from dataclasses import dataclass
from enum import Enum

import numpy as np
from scipy import ndimage

from dam_gui.compaction.acceptance.defects import connected, without_specks
from dam_gui.compaction.acceptance.monte_carlo import Judge
from dam_gui.compaction.acceptance.rolling_rules import first_causes, owed, rolling_tests
from dam_gui.compaction.acceptance.specification import CONFIDENCE, Specification
from dam_gui.compaction.acceptance.verdicts import Cause, Verdict, verdicts_of
from dam_gui.compaction.roller.rolling import Cells
from dam_gui.support.arrays import Floats, Ints, Mask
from dam_gui.support.progress import Progress

SMALLEST_PATCH, MOST_PATCHES = 1.0, 100
_SAMPLED_CELLS, _MOST_EXTRA, _CURED_SHARE = 8, 24, 0.75
_PIT_SPACING, _SUGGESTIONS = 15.0, 3
# Causes from one of these up to the next call for the same kind of work, and so share a patch.
_KINDS = [
    *(Cause.TOO_THICK, Cause.LAYERS, Cause.GAP, Cause.LESS_THAN_PITS, Cause.NO_ROLLING_RULE),
    *(Cause.BRIDGED, Cause.UNCERTAIN, Cause.NONE),
]


class Remedy(Enum):
    ROLL = "roll"
    NOT_BY_ROLLING = "not by rolling"
    RETEST = "retest"
    FIND_OUT = "find out"
    SPECIFY = "specify"
    SPLIT = "split"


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
    beyond: int = 0
    """How many of the extra passes the density needs over and above the specification."""
    length: float = 0
    width: float = 0
    """Along and across the patch itself. Earlier releases knew only its box."""

    @property
    def verdict(self) -> Verdict:
        return Verdict(int(verdicts_of(np.array([self.cause]))[0]))


def weak_patches(
    cells: Cells,
    causes: Ints,
    short: Floats,
    rule: Specification,
    judge: Judge | None,
    progress: Progress,
) -> tuple[tuple[Patch, ...], Ints]:
    """The largest patches, the worst first; and each cell's patch, from 1, or 0.

    `short` is the share of each cell that is too little rolled.
    """
    found = _members(cells, causes, short)
    numbers = np.zeros(len(cells), np.int64)
    if not found:
        return (), numbers
    vibrating, static = owed(cells.values, rule)
    passes, picks = cells.values["vibrating"], np.linspace(0, 1, _SAMPLED_CELLS)
    samples = [
        m[np.argsort(passes[m], kind="stable")][(picks * (len(m) - 1)).astype(int)]
        for m, _ in found
    ]
    chosen = np.concatenate(samples)
    advice = (
        extra_passes(cells, chosen, judge, progress)
        if judge
        else (vibrating[chosen], static[chosen])
    )
    cures, statics = (part.reshape(len(found), -1) for part in advice)
    knows_enough = judge.knows_enough_rolling if judge else bool(rule.min_vibrating)
    patches = []
    for k, (patch, area) in enumerate(found):
        numbers[patch] = k + 1
        centres, half = cells.grid.centres(cells.numbers[patch]), cells.grid.size / 2
        x, y = centres[((centres - centres.mean(axis=0)) ** 2).sum(axis=1).argmin()].tolist()
        (west, south), (east, north) = centres.min(axis=0) - half, centres.max(axis=0) + half
        cause = int(np.bincount(causes[patch]).argmax())
        due = float(vibrating[patch].max())
        if cause == Cause.MISSED_STRIP or (
            cause == Cause.TOO_FAST and not due + static[patch].max()
        ):
            # Its cells' own counts do not show how little it has had.
            due = rule.min_vibrating or np.ceil(np.median(passes[patch]))
        remedy = _remedy(cause, np.isfinite(cures[k]), knows_enough)
        extra = int(np.nanmax([*cures[k], due]) if remedy is Remedy.ROLL else due)
        if remedy is Remedy.ROLL and not extra + statics[k].max():
            remedy = Remedy.FIND_OUT
        work = remedy, extra, int(max(statics[k].max(), static[patch].max()))
        beyond = int(extra - due) if rule.min_vibrating else 0
        box, sides = (west, east, south, north), _sides(centres, area, cells.grid.size)
        patches.append(Patch(cause, area, x, y, box, *work, beyond, *sides))
    return tuple(patches), numbers


def extra_passes(
    cells: Cells, chosen: Ints, judge: Judge, progress: Progress
) -> tuple[Floats, Floats]:
    """The fewest vibrating passes that cure each chosen cell, or NaN; and static ones it needs.

    A cell keeps the best probability that it has had on the way, so that more rolling never
    counts as loosening, whatever the pits suggest.
    """
    rule = judge.specification
    rolled = cells.values["passes"] > 0
    usual = {name: known_median(column[rolled]) for name, column in cells.values.items()}
    now = {
        name: np.where(np.isnan(column[chosen]), usual[name], column[chosen])
        for name, column in cells.values.items()
    }
    modelled = "static_passes" in judge.trained.inputs
    fewest = np.nanmin(judge.calibration.pits.column("static_passes")) if modelled else 0
    due, static = owed(now, rule)
    static = np.maximum(static, np.ceil(fewest - now["static_passes"]))
    added = np.arange(_MOST_EXTRA + 1)[:, None]
    then = {name: np.tile(column, (len(added), 1)) for name, column in now.items()}
    then["vibrating"] += added
    then["static_passes"] += static
    then["passes"] += added + static
    pace = np.fmin(usual["speed"], 0.9 * (rule.max_speed or np.nan))
    then["speed"] += (pace - now["speed"]) * (added + static) / then["passes"].clip(1)
    flat = {name: column.ravel() for name, column in then.items()}
    classes = np.tile(judge.simulation.classes[chosen], len(added))
    probability = judge.densities(flat, classes, progress)[1].reshape(len(added), -1)
    # Outside the pits' passes the model cannot say what rolling gains.
    tests = [
        *rolling_tests(flat, rule, cells.noise),
        *judge.tests(flat, classes, np.ones(len(classes))),
    ]
    sure = first_causes(tests).reshape(probability.shape)
    allowed = (sure > Cause.LESS_THAN_PITS) & (then["passes"] <= judge.most_passes())
    cured = np.maximum.accumulate(np.where(allowed, probability, 0)) >= CONFIDENCE
    cures = np.where(cured.any(axis=0), cured.argmax(axis=0), np.nan)
    # That no pit had so few passes is no reason to ask for more than the specified ones.
    return np.where(
        bool(rule.min_vibrating) & (cures == allowed.argmax(axis=0)), due, cures
    ), static


def next_pits(cells: Cells, causes: Ints, probability: Floats, dug: Floats) -> Floats:
    """(n, 2) places where the outcome is least sure, away from other pits and from the edge.

    Ground that must be rolled again anyway is passed over.
    """
    doubt = np.nan_to_num(4 * probability * (1 - probability)) + 0.01
    doubt[(verdicts_of(causes) == Verdict.UNKNOWN) & (causes != Cause.BRIDGED)] += 1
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
    if cause == Cause.LAYERS:
        return Remedy.SPLIT
    if cause in (Cause.TOO_THICK, Cause.MOISTURE):
        return Remedy.NOT_BY_ROLLING
    if cause in (Cause.MISSED_STRIP, Cause.TOO_FAST, Cause.GAP):
        return Remedy.ROLL
    if not knows_enough_rolling and cause in (Cause.NOT_ROLLED, Cause.NO_ROLLING_RULE):
        return Remedy.SPECIFY
    if Cause.NO_ROLLING_RULE <= cause < Cause.UNCERTAIN:
        return Remedy.FIND_OUT
    return Remedy.ROLL if curable.mean() >= _CURED_SHARE else Remedy.NOT_BY_ROLLING


def _members(cells: Cells, causes: Ints, short: Floats) -> list[tuple[Ints, float]]:
    """Each patch's cells and its area. A speck joins the patch that it touches, or is left out."""
    kinds, found = np.searchsorted(_KINDS, causes, "right"), []
    for kind in set(np.unique(kinds)) - {len(_KINDS), _KINDS.index(Cause.UNCERTAIN)}:
        own = kinds == kind
        weights = short if kind == 0 else own.astype(float)
        labels = connected(cells, weights > 0)
        areas = np.bincount(labels, weights) * cells.grid.size**2
        solid = np.bincount(labels, own if kind == 0 else without_specks(cells, own)) > 0
        large = np.flatnonzero(solid & (areas >= SMALLEST_PATCH))
        for label in large[np.argsort(-areas[large])][:MOST_PATCHES]:
            found.append((np.flatnonzero(own & (labels == label)), float(areas[label])))
    found.sort(key=lambda patch: (causes[patch[0][0]] > Cause.LOW_DENSITY, -patch[1]))
    return found[:MOST_PATCHES]


def _sides(centres: Floats, area: float, size: float) -> tuple[float, float]:
    """Of the narrowest rectangle round a patch, widened by up to a cell to hold its area."""
    places = (centres[:: len(centres) // 2000 + 1] - centres[0]) @ [1, 1j]
    turned = places[:, None] * np.exp(1j * np.radians(np.arange(0, 180, 0.5)))
    turned = turned[:, np.ptp(turned.imag, axis=0).argmin()]
    length, width = np.ptp(turned.real), np.ptp(turned.imag)
    margin = np.clip((np.sqrt((length - width) ** 2 + 4 * area) - length - width) / 2, 0, size)
    return float(length + margin), float(width + margin)
