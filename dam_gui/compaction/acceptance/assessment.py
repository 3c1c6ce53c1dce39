"""The whole lift: a verdict on each cell, on the lift, and what to do about it."""

from dataclasses import dataclass, field, replace
from functools import partial

import numpy as np
from threadpoolctl import threadpool_limits

from dam_gui.compaction.acceptance.defects import Defects, measure_defects
from dam_gui.compaction.acceptance.disclosure import rolling_remarks, unchecked
from dam_gui.compaction.acceptance.material import Distribution, simulate
from dam_gui.compaction.acceptance.measures import Measures
from dam_gui.compaction.acceptance.monte_carlo import Judge
from dam_gui.compaction.acceptance.pit_acceptance import (
    NEAR_EDGE,
    Acceptance,
    PitRecords,
    PitState,
    accept,
    check_not_swapped,
)
from dam_gui.compaction.acceptance.remedial_work import Patch, known_median, next_pits, weak_patches
from dam_gui.compaction.acceptance.rolling_rules import bridged, first_causes, rolling_tests
from dam_gui.compaction.acceptance.specification import LiftSetup, Specification
from dam_gui.compaction.acceptance.verdicts import Cause, Verdict, verdicts_of
from dam_gui.compaction.density.calibration import Calibration, check_densities
from dam_gui.compaction.density.training import Trained
from dam_gui.compaction.pits.table import ROLLING, WEATHER, Pits
from dam_gui.compaction.roller.rollers import Roller
from dam_gui.compaction.roller.rolling import Cells
from dam_gui.support.arrays import Floats, Ints, Mask, Matrix
from dam_gui.support.bounds import require_alike
from dam_gui.support.geometry import Axis
from dam_gui.support.messages import Message, message, words
from dam_gui.support.progress import Progress, Step, silent, span

ALGORITHM = 3
"""Raise it when the rules change. Older assessments then say so, and release no lift."""
_FAILED_REACH, _PASSED_REACH = 1.5, 1.0


@dataclass(frozen=True)
class Lift:
    """What is known of a lift before it is judged."""

    name: str
    zone: str
    setup: LiftSetup
    specification: Specification
    cells: Cells
    pits: Pits
    records: PitRecords
    area: float
    """Within its boundary; NaN with none."""
    remarks: tuple[Message, ...] = ()


@dataclass(frozen=True)
class ModelNote:
    inputs: tuple[str, ...]
    pits: int
    rmse: float
    seed: int
    distributions: tuple[Distribution, ...]
    version: str = ""
    """When and from what it was calibrated."""


@dataclass(frozen=True)
class Assessment:
    lift: str
    zone: str
    setup: LiftSetup
    specification: Specification
    model: ModelNote | None
    cells: Cells
    """Empty for a lift that has no log."""
    density: Floats
    """NaN where no model can speak for the cell."""
    probability: Floats
    causes: Ints
    patches: tuple[Patch, ...]
    patch_numbers: Ints
    next_pits: Matrix
    acceptance: Acceptance
    remarks: tuple[Message, ...]
    algorithm: int = 1
    defects: Defects = field(default_factory=Defects)
    unchecked: tuple[Message, ...] = ()
    rollers: tuple[Roller, ...] = ()
    axis: Axis | None = None
    specified: str = ""
    """The date of its specification."""
    unlogged: Measures = field(default_factory=Measures)
    """Of a lift that has no log: by its boundary, its pits and what is stated."""

    def __post_init__(self) -> None:
        self.specification.check()
        columns = self.density, self.probability, self.causes, self.patch_numbers
        names = (*ROLLING, *WEATHER, "vibrating", "day") if len(self.cells) else ()
        require_alike(self.cells, *columns, *(self.cells.values[name] for name in names))

    @property
    def measures(self) -> Measures:
        return Measures.of_cells(self.cells) if len(self.cells) else self.unlogged

    @property
    def verdicts(self) -> Ints:
        return verdicts_of(self.causes)

    @property
    def shares(self) -> Floats:
        """Of the area, in %, by `Verdict`."""
        return 100 * np.bincount(self.verdicts, minlength=len(Verdict)) / max(len(self.cells), 1)

    @property
    def bridged_share(self) -> float:
        return float(100 * (self.causes == Cause.BRIDGED).sum() / max(len(self.cells), 1))

    @property
    def map_verdict(self) -> Verdict:
        """By its share of the area and its largest defect. With no map, it objects to nothing."""
        shares, rule, defects = self.shares, self.specification, self.defects
        allowed, unknown = (
            100 - rule.area_share + 1e-9,
            shares[Verdict.UNKNOWN] - self.bridged_share,
        )
        failed = shares[Verdict.FAIL] - defects.specks
        if failed > allowed or defects.failed > rule.largest_patch:
            return Verdict.FAIL
        if defects.unproven > rule.largest_patch:
            return Verdict.UNKNOWN
        if failed + unknown + shares[Verdict.DOUBTFUL] <= allowed:
            return Verdict.PASS
        return Verdict.UNKNOWN if unknown > shares[Verdict.DOUBTFUL] else Verdict.DOUBTFUL

    @property
    def map_passes(self) -> bool:
        return self.map_verdict is Verdict.PASS

    @property
    def verdict(self) -> Verdict:
        """The map and the pits together."""
        if self.acceptance.rejected:
            return Verdict.FAIL
        return Verdict.UNKNOWN if self.map_passes and self.acceptance.blockers else self.map_verdict


def assess(
    lift: Lift, model: tuple[Calibration, Trained] | None, progress: Progress = silent
) -> Assessment:
    """With no model the map is of the rolling alone, and with no log the pits alone decide."""
    check_densities(lift.pits)
    cells, rule, bounded = lift.cells, lift.specification, bool(np.isfinite(lift.area))
    result = partial(
        Assessment,
        lift.name,
        lift.zone,
        lift.setup,
        rule,
        cells=cells,
        algorithm=ALGORITHM,
        unchecked=tuple(unchecked(cells, rule, bounded, model is not None)),
    )
    if not len(cells):
        none, empty = np.empty(0, np.int64), np.empty(0)
        return result(
            None,
            density=empty,
            probability=empty,
            causes=none,
            patches=(),
            patch_numbers=none,
            next_pits=np.empty((0, 2)),
            acceptance=_by_pits_alone(lift),
            remarks=lift.remarks,
            unlogged=Measures(lift.area, _unlogged_thickness(lift)),
        )
    thickness = known_median(cells.values["thickness"])
    acceptance = accept(lift.pits, _inside(lift), rule, cells.area, thickness, lift.records)
    own = lift.pits.take(acceptance.counted)
    with threadpool_limits(1):
        progress(Step(0, words("step.material")))
        judge = _judge(lift, own, *model) if model else None
        causes, density, probability = _cells(lift, acceptance, judge, span(progress, 0, 0.8))
        causes, short, defects = measure_defects(cells, causes, rule, bounded)
        progress(Step(0.8, words("step.advice")))
        patches, numbers = weak_patches(cells, causes, short, rule, judge, span(progress, 0.8, 1))
    dug = np.column_stack([own.x, own.y])[np.isfinite(own.x + own.y)]
    outside = lift.pits.take(acceptance.where(PitState.ELSEWHERE)).names
    remarks = [
        *(_model_remarks(judge, causes, density) if judge else ()),
        *rolling_remarks(cells, causes),
        *lift.remarks,
        *(message("lift.pit_outside", pit=name) for name in outside),
    ]
    return result(
        _note(judge) if judge else None,
        density=density,
        probability=probability,
        causes=causes,
        patches=patches,
        patch_numbers=numbers,
        next_pits=next_pits(cells, causes, probability, dug),
        acceptance=acceptance,
        remarks=tuple(remarks),
        defects=defects,
    )


def _unlogged_thickness(lift: Lift) -> float:
    stated = lift.setup.stated.get("thickness", np.nan)
    return float(np.fmax(known_median(lift.pits.column("thickness")), stated))


def _by_pits_alone(lift: Lift) -> Acceptance:
    """What their table says of the rolling is held against the specification too."""
    pits, rule, thickness = lift.pits, lift.specification, _unlogged_thickness(lift)
    found = accept(pits, np.ones(len(pits), bool), rule, lift.area, thickness, lift.records)
    broken = np.fmin(pits.vibrating, pits.column("passes")) < (rule.min_vibrating or 0)
    broken |= pits.column("speed") > (rule.max_speed or np.inf)
    more = [
        message("lift.pit_rolling", pit=name) for name in pits.take(broken & found.counted).names
    ]
    if thickness > (rule.max_thickness or np.inf):
        more.append(message("lift.too_thick", thickness=float(thickness)))
    return replace(found, rejected=found.rejected or bool(more), blockers=(*found.blockers, *more))


def _judge(lift: Lift, own: Pits, calibration: Calibration, trained: Trained) -> Judge:
    count, seed = lift.setup.simulations, calibration.settings.seed
    simulation = simulate(calibration.pits, own, lift.cells.centres(), count, seed)
    return Judge(
        calibration, trained, lift.specification, simulation, own, _offset(calibration, own)
    )


def _cells(
    lift: Lift, acceptance: Acceptance, judge: Judge | None, progress: Progress
) -> tuple[Ints, Floats, Floats]:
    """Each cell's cause, density and probability."""
    cells, rule, values = lift.cells, lift.specification, lift.cells.values
    tests = list(rolling_tests(values, rule, cells.noise))
    by_rolling = first_causes(tests)
    density, probability = np.full((2, len(cells)), np.nan)
    if judge:
        density, probability = judge.densities(values, judge.simulation.classes, progress)
        # Where the log is in doubt, so is any density that follows from it.
        probability[np.isin(by_rolling, (Cause.LAYERS, Cause.GAP))] = np.nan
        tests += judge.tests(values, judge.simulation.classes, probability)
        _withhold(tests, judge, density, probability)
    elif not rule.min_vibrating:
        tests.append((Cause.NO_ROLLING_RULE, np.ones(len(cells), bool)))
    causes, centres = first_causes(tests), cells.centres()
    for states, reach in (
        ((PitState.PASSED,), _PASSED_REACH),
        ((PitState.FAILED, PitState.MARGINAL), _FAILED_REACH),
    ):
        pits = lift.pits.take(acceptance.where(*states) & np.isfinite(lift.pits.x + lift.pits.y))
        for x, y, measured in zip(pits.x, pits.y, pits.density, strict=True):
            away = np.hypot(*(centres - (x, y)).T)
            near = away <= max(reach, 0.75 * cells.grid.size)
            if passed := PitState.PASSED in states:
                # A pit outweighs the model, but speaks only for ground rolled as much as its own.
                near &= values["passes"] >= values["passes"][away.argmin()]
            causes[near] = by_rolling[near].clip(max=Cause.NONE if passed else Cause.FAILED_PIT)
            if judge:
                density[near], probability[near] = measured, passed
    causes[(causes == Cause.NONE) & bridged(values, rule)] = Cause.BRIDGED
    density[values["passes"] == 0] = np.nan
    probability[causes == Cause.NOT_ROLLED] = 0 if judge else np.nan
    return causes, density, probability


def _withhold(
    tests: list[tuple[int, Mask]], judge: Judge, density: Floats, probability: Floats
) -> None:
    """Blanks the figures that the pits cannot vouch for. A low probability is still a warning."""
    seen_by = dict.fromkeys(range(Cause.MISSED_STRIP), "passes") | {Cause.TOO_THICK: "thickness"}
    for cause, holds in tests:
        blind = cause in seen_by and seen_by[cause] not in judge.trained.inputs
        if blind or (Cause.LESS_THAN_PITS <= cause < Cause.UNCERTAIN):
            probability[holds & (probability >= 0.5)] = np.nan
            density[holds & (not Cause.MISSING <= cause < Cause.OUTSIDE)] = np.nan
    density[np.isnan(probability) & np.isin(first_causes(tests), (Cause.LAYERS, Cause.GAP))] = (
        np.nan
    )


def _note(judge: Judge) -> ModelNote:
    calibration = judge.calibration
    rmse, seed = calibration.scores["default"].agreement.rmse, calibration.settings.seed
    return ModelNote(
        judge.trained.inputs, len(calibration.pits), rmse, seed, judge.simulation.distributions
    )


def _inside(lift: Lift) -> Mask:
    """Which pits lie on the lift; one with no position is taken at its word."""
    places = np.column_stack([lift.pits.x, lift.pits.y])
    placed = np.isfinite(lift.pits.x + lift.pits.y)
    inside, centres = ~placed | (lift.cells.find(places) >= 0), lift.cells.centres()
    check_not_swapped(lift.pits.take(placed), centres)
    for i in np.flatnonzero(~inside):
        inside[i] = np.hypot(*(centres - places[i]).T).min() <= NEAR_EDGE
    return inside


def _offset(calibration: Calibration, own: Pits) -> float:
    """How far the lift's pits fall short of held-out predictions, if more than chance allows.

    Never above zero: good pits earn the rest of the lift no credit.
    """
    pits, score = calibration.pits, calibration.scores["default"]
    ours = np.isin(pits.names, own.names) & np.isin(pits.lifts, own.lifts)
    errors = (pits.density - score.held_out)[ours]
    if len(errors) and errors.sum() < -2 * score.agreement.rmse * np.sqrt(len(errors)):
        return float(errors.sum() / (len(errors) + 1))
    return 0.0


def _model_remarks(judge: Judge, causes: Ints, density: Floats) -> list[Message]:
    pits, unsure, note = judge.calibration.pits, causes == Cause.UNCERTAIN, _note(judge)
    limit = float(judge.specification.limit(pits.column("p5")).max())
    remarks = [message("lift.map_lowered", offset=-judge.offset)] * bool(judge.offset)
    if unsure.mean() > 0.05:
        figures = {"density": known_median(density[unsure]), "limit": limit, "error": note.rmse}
        remarks.append(message("lift.model_unsure", count=note.pits, **figures))
    return remarks + [message("lift.limit_too_low")] * bool(limit < 0.8 * pits.density.min())
