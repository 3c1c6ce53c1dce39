"""Whether a lift's own pits accept it. The map guides; only they can."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from enum import Enum

import numpy as np

from dam_gui.compaction.acceptance.specification import Specification
from dam_gui.compaction.pits.table import Pits
from dam_gui.support.arrays import Floats, Mask
from dam_gui.support.bounds import require_alike
from dam_gui.support.errors import InputError
from dam_gui.support.messages import Message, message, words
from dam_gui.support.severity import Severity

NEAR_EDGE = 2.0
"""Metres. A pit no further outside a lift is on it."""
_RETEST_METRES = 3.0


class PitState(Enum):
    PASSED = "passed"
    MARGINAL = "marginal"
    """Under the limit but not under its floor: allowed while enough others pass."""
    FAILED = "failed"
    RETESTED = "retested"
    ELSEWHERE = "elsewhere"

    @property
    def severity(self) -> Severity:
        severities = {"passed": Severity.GOOD, "marginal": Severity.WATCH, "failed": Severity.BAD}
        return severities.get(self.value, Severity.NEUTRAL)


@dataclass(frozen=True)
class Acceptance:
    pits: Pits
    limits: Floats
    states: tuple[PitState, ...]
    required: int
    rejected: bool
    """The pits show the lift to be below the specification, rather than being too few."""
    blockers: tuple[Message, ...]

    def __post_init__(self) -> None:
        require_alike(self.pits, self.limits, self.states)

    def where(self, *states: PitState) -> Mask:
        return np.array([state in states for state in self.states], dtype=bool)

    @property
    def counted(self) -> Mask:
        return ~self.where(PitState.RETESTED, PitState.ELSEWHERE)


def check_not_swapped(pits: Pits, ground: Floats) -> None:
    """`ground` is points that span the pits' lift."""
    if not len(ground):
        return
    places, low, high = np.column_stack([pits.x, pits.y]), ground.min(axis=0), ground.max(axis=0)
    away, mirrored = (np.hypot(*(p - p.clip(low, high)).T) for p in (places, places[:, ::-1]))
    swapped = (away > NEAR_EDGE) & (mirrored <= NEAR_EDGE)
    # On a small local grid, one pit just off the lift may mirror onto it by chance.
    if (swapped & (away > 100)).any() or 2 * swapped.sum() >= max(len(pits), 3):
        first = int(swapped.argmax())
        raise InputError(words("lift.pit_swapped", pit=pits.names[first], lift=pits.lifts[first]))


def accept(
    pits: Pits,
    inside: Mask,
    rule: Specification,
    area: float,
    thickness: float,
    retests: Mapping[str, str],
) -> Acceptance:
    """`retests` gives, for a pit's name, the name of the pit that the register says retested it."""
    limits = rule.limit(pits.column("p5"))
    wrong_moisture = rule.moisture_breaks(pits.column("moisture")) > 0
    failed = wrong_moisture | (pits.density < limits * rule.pit_floor / 100 - 1e-9)
    short = failed | (pits.density < limits - 1e-9)
    replaced = _replaced(pits, short, inside, retests)
    tests = {
        PitState.ELSEWHERE: ~inside,
        PitState.RETESTED: replaced,
        PitState.FAILED: failed,
        PitState.MARGINAL: short,
    }
    states = tuple(
        next((state for state, holds in tests.items() if holds[i]), PitState.PASSED)
        for i in range(len(pits))
    )
    counted, passed = int((inside & ~replaced).sum()), states.count(PitState.PASSED)
    # A failed pit whose position is wrong is still a failed pit of this lift.
    blockers = [
        message("lift.pit_failed", pit=pits.names[i]) for i in np.flatnonzero(failed & ~replaced)
    ]
    if 100 * passed < rule.pit_share * counted - 1e-9:
        blockers.append(
            message("lift.few_pits_pass", passed=passed, count=counted, share=rule.pit_share)
        )
    rejected = bool(blockers)
    volume = area * (thickness if np.isfinite(thickness) else rule.max_thickness or np.nan)
    by_volume = volume / rule.pit_volume if rule.pit_volume else 0
    if np.isnan(by_volume):
        blockers.append(message("lift.thickness_unknown"))
    needs = rule.least_pits, area / (rule.pit_area or np.inf), by_volume
    required = math.ceil(np.nanmax(needs) - 1e-9)
    if counted < required:
        blockers.append(message("lift.too_few_pits", count=counted, required=required))
    return Acceptance(pits, limits, states, required, rejected, tuple(blockers))


def _replaced(pits: Pits, short: Mask, inside: Mask, retests: Mapping[str, str]) -> Mask:
    """A pit under the limit gives way to one that names it, or to a later one beside it."""
    names, named = np.array(pits.names, dtype=str), np.array(pits.retest_of, dtype=str)
    replaced = np.zeros(len(pits), dtype=bool)
    for i in np.flatnonzero(short):
        beside = np.hypot(pits.x - pits.x[i], pits.y - pits.y[i]) <= _RETEST_METRES
        stated = (named == names[i]) | (names == retests.get(pits.names[i], ""))
        later = (beside & (pits.days > pits.days[i])) | (stated & ~(pits.days < pits.days[i]))
        # Pits that name each other must not both vanish.
        later &= inside & ~(replaced & ~(pits.days > pits.days[i]))
        later[i] = False
        replaced[i] = later.any()
    return replaced
