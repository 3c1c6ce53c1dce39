"""Whether a file's values continue the stored record: in unit, sign, datum and offsets."""

from dataclasses import dataclass
from itertools import combinations

import numpy as np

from dam_gui.project.series import Proposal
from dam_gui.settlement.records.screening import OFFSET
from dam_gui.support.arrays import Floats, Ints

_FACTORS = {"cm": 10, "m": 1000, "0.1mm": 0.1, "0.01mm": 0.01, "in": 25.4, "ft": 304.8}
_LOAD_FACTORS = {"ft": 0.3048, "cm": 0.01, "mm": 0.001}
_RECENT = 12


@dataclass(frozen=True)
class Step:
    """`cause` is unit, sign or datum; `unit` is the one that would close the step, if any."""

    cause: str
    stored: float
    given: float
    unit: str = ""


def allowance(stamps: Ints, values: Floats, when: int) -> float:
    """How far a reading at `when` may lie from the last of these without surprising."""
    if len(values) < 2:
        return 5 + abs(float(values[-1])) / 4
    steps, waits = np.abs(np.diff(values[-_RECENT:])), np.abs(np.diff(stamps[-_RECENT:]))
    waited = max(1.0, abs(when - int(stamps[-1])) / float(np.median(waits)))
    return float(2.5 * np.quantile(steps, 0.8) * waited + 0.5)


def step_at_join(
    old_stamps: Ints, old: Floats, stamps: Ints, values: Floats, is_load: bool
) -> Step | None:
    """Only what no dam does. A sudden real movement is for the alarms, and must get in."""
    if before := int(np.searchsorted(old_stamps, stamps[0])):
        room, last = allowance(old_stamps[:before], old[:before], stamps[0]), old[before - 1]
        first = values[:3]
    else:
        room, last = allowance(old_stamps[::-1], old[::-1], stamps[-1]), old[0]
        first = values[::-1][:3]
    last, given = float(last), float(first[0])
    step, size = abs(given - last), abs(last)
    # A long wait leaves room for much, but not for a change of unit.
    room = (
        min(room, max(size / 2, 5))
        if max(size, abs(given)) > 100 * min(size, abs(given)) > 0
        else room
    )
    if np.abs(first - last).min() <= room:
        return None
    if size > room and abs(given + last) < min(room, size / 2):
        return Step("sign", last, given)
    factors = _LOAD_FACTORS if is_load else _FACTORS
    others = [("", factor) for factor in (0.001, 1 / 0.3048, 100, 1000)[is_load:]]
    for unit, factor in [*factors.items(), *others] if size > room / 2 else ():
        if abs(given * factor - last) < min(0.3 * size, max(room, 0.1 * size)):
            return Step("unit", last, given, unit)
    restarts = abs(given) <= 0.05 * size and step > 3 * room
    far = step > max(3 * np.ptp(old), 5 * room, 20 if is_load else 100)
    return Step("datum", last, given) if restarts or far else None


def ended_offsets(
    decisions: list[Proposal], old_stamps: Ints, old: Floats, stamps: Ints, values: Floats
) -> list[Proposal]:
    """The decisions that stop accepted offsets being taken off values that no longer have them."""
    offsets = sorted(
        (d for d in decisions if d.accepted and d.fault == OFFSET), key=lambda d: d.first
    )
    if not offsets:
        return []
    times = np.union1d(old_stamps, stamps)
    counts = np.searchsorted([offset.first for offset in offsets], times, "right")
    totals = np.cumsum([0.0, *(offset.size for offset in offsets)])
    place = np.searchsorted(old_stamps, stamps)
    known = np.append(old_stamps, -1)[place] == stamps
    rows = np.searchsorted(times, stamps)
    fall = np.where(known, np.append(old, 0)[place] - values, np.nan)
    later = np.flatnonzero(stamps > old_stamps[-1])[:1]
    room = allowance(
        old_stamps,
        old - totals[counts[np.searchsorted(times, old_stamps)]],
        int(stamps[later].sum()),
    )
    if len(later) and not known.any() and abs(old[-1] - values[later[0]]) > 3 * room:
        fall[later] = old[-1] - values[later]
    gone = np.full(len(times), np.nan)
    gone[np.searchsorted(times, old_stamps)] = 0
    for first, last in combinations(range(len(totals)), 2):
        size = totals[last] - totals[first]
        gone[rows[(np.abs(fall - size) < abs(size) / 4) & (counts[rows] >= last)]] = size
    gone = np.nan_to_num(gone[np.maximum.accumulate(np.arange(len(times)) * ~np.isnan(gone))])
    changes, answers = np.diff(gone, prepend=0), []
    for row in np.flatnonzero(np.abs(changes) > 1e-9):
        own = offsets[counts[row] - 1] if counts[row] > (counts[row - 1] if row else 0) else None
        size, when = (
            round((own.size if own else 0) - changes[row], 9),
            own.first if own else int(times[row]),
        )
        answers.append(Proposal(OFFSET, when, when, float(size or changes[row]), bool(size)))
    return answers
