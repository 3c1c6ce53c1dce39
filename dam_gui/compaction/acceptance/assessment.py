"""The whole lift: a verdict on each cell, on the lift, and what to do about it."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from threadpoolctl import threadpool_limits

from dam_gui.compaction.acceptance.material import Distribution, simulate
from dam_gui.compaction.acceptance.monte_carlo import Judge
from dam_gui.compaction.acceptance.pit_acceptance import (
    NEAR_EDGE,
    Acceptance,
    PitState,
    accept,
    check_not_swapped,
)
from dam_gui.compaction.acceptance.remedial_work import Patch, known_median, next_pits, weak_patches
from dam_gui.compaction.acceptance.specification import LiftSetup, Specification
from dam_gui.compaction.acceptance.verdicts import Cause, Verdict, verdicts_of
from dam_gui.compaction.density.calibration import Calibration, check_densities
from dam_gui.compaction.density.training import Trained
from dam_gui.compaction.pits.table import MEASURED_BY_CELL, Pits
from dam_gui.compaction.roller.rolling import Cells
from dam_gui.support.arrays import Floats, Ints, Mask, Matrix
from dam_gui.support.bounds import require_alike
from dam_gui.support.messages import Message, message, words
from dam_gui.support.progress import Progress, Step, silent, span

ALGORITHM = 1
"""Raise it when a stored verdict can no longer be relied on. Its lift is then out of date."""
_PIT_REACH = 1.5


@dataclass(frozen=True)
class Lift:
    """What is known of a lift before it is judged."""

    name: str
    zone: str
    setup: LiftSetup
    specification: Specification
    cells: Cells
    pits: Pits
    retests: Mapping[str, str]
    remarks: tuple[Message, ...] = ()


@dataclass(frozen=True)
class ModelNote:
    inputs: tuple[str, ...]
    pits: int
    rmse: float
    seed: int
    distributions: tuple[Distribution, ...]


@dataclass(frozen=True)
class Assessment:
    lift: str
    zone: str
    setup: LiftSetup
    specification: Specification
    model: ModelNote
    cells: Cells
    density: Floats
    """NaN, with a probability of 0, where the cell was never rolled."""
    probability: Floats
    causes: Ints
    patches: tuple[Patch, ...]
    patch_numbers: Ints
    next_pits: Matrix
    acceptance: Acceptance
    remarks: tuple[Message, ...]

    def __post_init__(self) -> None:
        self.specification.check()
        columns = self.density, self.probability, self.causes, self.patch_numbers
        named = [self.cells.values[name] for name in (*MEASURED_BY_CELL, "vibrating", "day")]
        require_alike(self.cells, *columns, *named)

    @property
    def verdicts(self) -> Ints:
        return verdicts_of(self.causes)

    @property
    def shares(self) -> Floats:
        """Of the area, in %, by `Verdict`."""
        return 100 * np.bincount(self.verdicts, minlength=len(Verdict)) / len(self.cells)

    @property
    def map_passes(self) -> bool:
        return bool(self.shares[Verdict.PASS] >= self.specification.area_share - 1e-9)

    @property
    def verdict(self) -> Verdict:
        """The map and the pits together. It fails once the failed area alone is too large."""
        shares, allowed = self.shares, 100 - self.specification.area_share + 1e-9
        if self.acceptance.rejected or shares[Verdict.FAIL] > allowed:
            return Verdict.FAIL
        if self.map_passes:
            return Verdict.UNKNOWN if self.acceptance.blockers else Verdict.PASS
        more_unknown = shares[Verdict.UNKNOWN] > shares[Verdict.DOUBTFUL]
        return Verdict.UNKNOWN if more_unknown else Verdict.DOUBTFUL


def assess(
    lift: Lift, calibration: Calibration, trained: Trained, progress: Progress = silent
) -> Assessment:
    check_densities(lift.pits)
    cells, centres, seed = lift.cells, lift.cells.centres(), calibration.settings.seed
    thickness, inside = known_median(cells.values["thickness"]), _inside(lift)
    acceptance = accept(lift.pits, inside, lift.specification, cells.area, thickness, lift.retests)
    own = lift.pits.take(acceptance.counted)
    simulation = simulate(calibration.pits, own, centres, lift.setup.simulations, seed)
    offset = _offset(calibration, own)
    judge = Judge(calibration, trained, lift.specification, simulation, own, offset)
    with threadpool_limits(1):
        progress(Step(0, words("step.material")))
        density, probability = judge.densities(
            cells.values, simulation.classes, span(progress, 0, 0.8)
        )
        causes = judge.causes(cells.values, simulation.classes, probability)
        short = lift.pits.take(acceptance.where(PitState.FAILED, PitState.MARGINAL))
        for x, y, measured in zip(short.x, short.y, short.density, strict=True):
            near = np.hypot(*(centres - (x, y)).T) <= max(_PIT_REACH, 0.75 * cells.grid.size)
            causes[near] = np.minimum(causes[near], Cause.FAILED_PIT)
            density[near], probability[near] = measured, 0
        unrolled = causes == Cause.NOT_ROLLED
        density[unrolled], probability[unrolled] = np.nan, 0
        progress(Step(0.8, words("step.advice")))
        patches, numbers = weak_patches(cells, causes, judge, span(progress, 0.8, 1))
    dug = np.column_stack([own.x, own.y])[np.isfinite(own.x + own.y)]
    rmse = calibration.scores["default"].agreement.rmse
    return Assessment(
        lift.name,
        lift.zone,
        lift.setup,
        lift.specification,
        ModelNote(trained.inputs, len(calibration.pits), rmse, seed, simulation.distributions),
        cells,
        density,
        probability,
        causes,
        patches,
        numbers,
        next_pits(cells, causes, probability, dug),
        acceptance,
        (*lift.remarks, *_remarks(lift, calibration, inside, offset)),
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


def _remarks(lift: Lift, calibration: Calibration, inside: Mask, offset: float) -> list[Message]:
    values, pits = lift.cells.values, calibration.pits
    remarks = [message("lift.pit_outside", pit=lift.pits.names[i]) for i in np.flatnonzero(~inside)]
    if unrecorded := (values["passes"] - values["vibrating"] - values["static_passes"]).sum():
        remarks.append(
            message(
                "lift.vibration_unrecorded", share=float(100 * unrecorded / values["passes"].sum())
            )
        )
    if offset:
        remarks.append(message("lift.map_lowered", offset=-offset))
    if lift.specification.limit(pits.column("p5")).max() < 0.8 * pits.density.min():
        remarks.append(message("lift.limit_too_low"))
    return remarks
