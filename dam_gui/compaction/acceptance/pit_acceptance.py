"""Whether a lift's own pits accept it. The map guides; only they can."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import Enum

import numpy as np

from dam_gui.compaction.acceptance.specification import Specification
from dam_gui.compaction.pits.gradation import Grading
from dam_gui.compaction.pits.table import Pits
from dam_gui.support.arrays import Floats, Mask
from dam_gui.support.bounds import require_alike
from dam_gui.support.errors import InputError
from dam_gui.support.messages import Message, message, words
from dam_gui.support.severity import Severity

NEAR_EDGE = 2.0
"""Metres. A pit no further outside a lift is on it."""
RETEST_METRES, UNNAMED_RETEST_METRES = 5.0, 3.0


class PitState(Enum):
    PASSED = "passed"
    MARGINAL = "marginal"
    """Under the limit but not under its floor: allowed while enough others pass."""
    FAILED = "failed"
    RETESTED = "retested"
    ELSEWHERE = "elsewhere"
    UNCONFIRMED = "unconfirmed"
    """It may belong to another lift."""
    REPEATED = "repeated"
    UNJUDGED = "unjudged"

    @property
    def severity(self) -> Severity:
        severities = {"passed": Severity.GOOD, "marginal": Severity.WATCH, "failed": Severity.BAD}
        return severities.get(self.value, Severity.NEUTRAL)


_COUNTED = PitState.PASSED, PitState.MARGINAL, PitState.FAILED, PitState.UNJUDGED


@dataclass(frozen=True)
class PitRecords:
    """What else is on record about a lift's pits, each by its name."""

    retests: Mapping[str, str] = field(default_factory=dict)
    """The pit that the register says retested it."""
    reworked: Mapping[str, float] = field(default_factory=dict)
    """The day by which its ground had been rolled again."""
    gradings: Mapping[str, Grading] = field(default_factory=dict)
    likely: frozenset[str] = frozenset()
    """Not shown to be this lift's, but more likely its than another's: it can only fail it."""
    disputed: frozenset[str] = frozenset()
    """More likely another lift's: if it is under the limit, the verdict waits for an answer."""
    repeated: frozenset[str] = frozenset()
    lie_on: tuple[str, ...] = ()
    """Logged lifts with no pits of their own, which may be this one under another name."""
    successors: Mapping[str, str] = field(default_factory=dict)
    """For a result that an import replaced, the pit that now has its number."""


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
        return self.where(*_COUNTED)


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


def under_limits(
    pits: Pits, rule: Specification, gradings: Mapping[str, Grading]
) -> tuple[Mask, Mask]:
    """The pits that fail outright; and those with the ones that are just under the limit."""
    limits = rule.limit(pits.column("p5"))
    failed = (pits.density < limits * rule.pit_floor / 100 - 1e-9) | np.any(
        [breaks > 0 for breaks in _material_breaks(pits, rule, gradings).values()], axis=0
    )
    return failed, failed | (pits.density < limits - 1e-9)


def accept(
    pits: Pits, inside: Mask, rule: Specification, area: float, thickness: float, on: PitRecords
) -> Acceptance:
    """`area` and `thickness` may be NaN."""
    names = np.array(pits.names, dtype=str)
    likely, disputed, repeated = (
        np.isin(names, [*n]) for n in (on.likely, on.disputed, on.repeated)
    )
    failed, short = under_limits(pits, rule, on.gradings)
    replaced, claimed = _replaced(pits, short, inside & ~(likely | disputed | repeated), on)
    tests = {
        PitState.REPEATED: repeated,
        PitState.RETESTED: replaced,
        PitState.UNCONFIRMED: disputed | (likely & ~short),
        PitState.ELSEWHERE: ~inside,
        PitState.FAILED: failed,
        PitState.MARGINAL: short,
        PitState.UNJUDGED: np.full(len(pits), rule.target is None),
    }
    states = tuple(
        next((state for state, holds in tests.items() if holds[i]), PitState.PASSED)
        for i in range(len(pits))
    )
    counted, standing = np.array([s in _COUNTED for s in states], bool), ~replaced & ~repeated
    count, passed = int(counted.sum()), int((counted & ~short).sum())
    breaks = _material_breaks(pits, rule, on.gradings)
    # A failed pit whose position is wrong is still a failed pit of this lift.
    blockers = []
    for i in np.flatnonzero(failed & standing & ~disputed):
        what = next((f"_{name}" for name, column in breaks.items() if column[i] > 0), "")
        blockers += [message(f"lift.pit_failed{what}", pit=pits.names[i]), *claimed[i][:1]]
    if 100 * passed < rule.pit_share * count - 1e-9:
        blockers.append(
            message("lift.few_pits_pass", passed=passed, count=count, share=rule.pit_share)
        )
    rejected = bool(blockers)
    blockers += [
        message("lift.pit_disputed", pit=str(n)) for n in names[short & standing & disputed]
    ]
    for name, limited in (("moisture", rule.limits_moisture), ("grading", bool(rule.envelope))):
        if limited and rule.target and count and np.isnan(breaks[name][counted]).all():
            blockers.append(message(f"lift.no_{name}"))
    blockers += [message("lift.lies_on", lift=name) for name in on.lie_on]
    required, wanting = _required(rule, area, thickness)
    if rule.target is not None:
        blockers += wanting
        blockers += [message("lift.too_few_pits", count=count, required=required)] * (
            count < required
        )
    return Acceptance(
        pits, rule.limit(pits.column("p5")), states, required, rejected, tuple(blockers)
    )


def _material_breaks(
    pits: Pits, rule: Specification, gradings: Mapping[str, Grading]
) -> dict[str, Floats]:
    return {
        "moisture": rule.moisture_breaks(pits.column("moisture"), pits.column("optimum_moisture")),
        "grading": np.array([rule.grading_breaks(gradings.get(name)) for name in pits.names]),
    }


def _required(rule: Specification, area: float, thickness: float) -> tuple[int, list[Message]]:
    volume = area * (thickness if np.isfinite(thickness) else rule.max_thickness or np.nan)
    by_area = area / rule.pit_area if rule.pit_area else 0
    by_volume = volume / rule.pit_volume if rule.pit_volume else 0
    lacking = "lift.area_unknown" if np.isnan(area) else "lift.thickness_unknown"
    required = math.ceil(np.nanmax([rule.least_pits, by_area, by_volume]) - 1e-9)
    return required, [message(lacking)] * bool(np.isnan(by_area + by_volume))


def _replaced(
    pits: Pits, short: Mask, sound: Mask, on: PitRecords
) -> tuple[Mask, list[list[Message]]]:
    """A pit under the limit gives way to a later one beside it, once its ground has been worked
    again. With each pit, why a retest that is claimed for it does not count."""
    names, named = np.array(pits.names, dtype=str), np.array(pits.retest_of, dtype=str)
    replaced = np.zeros(len(pits), dtype=bool)
    claimed: list[list[Message]] = [[] for _ in pits.names]
    for i in np.flatnonzero(short):
        name, away = pits.names[i], np.hypot(pits.x - pits.x[i], pits.y - pits.y[i])
        heir = on.successors.get(name, name)
        stated = np.isin(named, (name, heir))
        stated |= np.isin(names, (heir, on.retests.get(name, ""), on.retests.get(heir, "")))
        beside = (away <= UNNAMED_RETEST_METRES) & (pits.days > pits.days[i])
        later = beside | (stated & ~(pits.days < pits.days[i]))
        # Pits that name each other must not both vanish.
        later &= sound & ~(replaced & ~(pits.days > pits.days[i]))
        later[i] = False
        for k in np.flatnonzero(later):
            pair: dict[str, str | float] = {"pit": name, "retest": pits.names[k]}
            if away[k] > RETEST_METRES:
                far = {"away": float(away[k]), "most": RETEST_METRES}
                claimed[i].append(message("lift.retest_far", **pair, **far))
            elif not on.reworked.get(name, np.inf) < pits.dug_by[k]:
                claimed[i].append(message("lift.retest_unrolled", **pair))
            else:
                replaced[i] = True
    return replaced, claimed
