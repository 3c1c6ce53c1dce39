"""Test pits as results at places: a pit, its retests and what they replaced are one place."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from dam_gui.compaction.acceptance.pit_acceptance import (
    UNNAMED_RETEST_METRES,
    PitRecords,
    PitState,
    under_limits,
)
from dam_gui.compaction.acceptance.specification import Specification
from dam_gui.compaction.pits.table import Pits


@dataclass(frozen=True)
class Result:
    pit: str
    lift: str
    day: float
    density: float
    moisture: float
    limit: float
    state: PitState


@dataclass(frozen=True)
class Place:
    results: tuple[Result, ...]
    """The earliest first."""

    @property
    def counted(self) -> bool:
        return self.results[0].state not in (PitState.REPEATED, PitState.ELSEWHERE)

    @property
    def lowest(self) -> Result:
        """The one that the statistics take, so that no retest raises a mean."""
        return min(self.results, key=lambda result: result.density)

    @property
    def judged(self) -> bool:
        return not self._has(PitState.UNJUDGED) or not self.passed_first_time

    @property
    def passed(self) -> bool:
        return self.judged and not self._has(PitState.FAILED, PitState.MARGINAL)

    @property
    def passed_first_time(self) -> bool:
        return not self._has(PitState.FAILED, PitState.MARGINAL, PitState.RETESTED)

    def _has(self, *states: PitState) -> bool:
        return any(result.state in states for result in self.results)


def places_of(
    pits: Pits, rule: Specification, on: PitRecords, set_aside: Mapping[str, PitState]
) -> list[Place]:
    """Of one lift's pits, or of pits that have no lift.

    `set_aside` is what a current assessment found. Without one a pit under the limit stands,
    because only the assessment shows that its ground was rolled again before the retest.
    """
    failed, short = under_limits(pits, rule, on.gradings)
    limits, moisture = rule.limit(pits.column("p5")), pits.column("moisture")
    rows = {name: row for row, name in enumerate(pits.names)}

    def state(row: int) -> PitState:
        found = set_aside.get(pits.names[row])
        if pits.names[row] in on.repeated:
            return PitState.REPEATED
        if found is (PitState.RETESTED if short[row] else PitState.ELSEWHERE):
            return found
        if short[row]:
            return PitState.FAILED if failed[row] else PitState.MARGINAL
        return PitState.UNJUDGED if rule.target is None else PitState.PASSED

    states, links = [state(row) for row in range(len(pits))], _links(pits, short.tolist(), on)
    apart = (PitState.REPEATED, PitState.ELSEWHERE)
    links = {a: b for a, b in links.items() if states[a] not in apart and states[b] not in apart}
    # In the table's order, which is all that a chart can know of the order within a day.
    groups: dict[int, list[Result]] = {_first(row, links): [] for row in range(len(pits))}
    replaced_first = np.array([name not in on.successors for name in pits.names], bool)
    for row in np.lexsort([~short, replaced_first, pits.days]).tolist():
        heir = rows.get(on.successors.get(pits.names[row], ""))
        if heir is not None and not short[row] and pits.density[row] >= pits.density[heir]:
            continue  # a replaced result counts only against the fill
        figures = (float(column[row]) for column in (pits.days, pits.density, moisture, limits))
        day, density, water, limit = figures
        result = Result(pits.names[row], pits.lifts[row], day, density, water, limit, states[row])
        groups[_first(row, links)].append(result)
    return [Place(tuple(results)) for results in groups.values() if results]


def _links(pits: Pits, short: list[bool], on: PitRecords) -> dict[int, int]:
    """For a pit, the one whose place it shares. Only one, so that a retest between two failed
    pits does not make one failure of them."""
    rows, links = {name: row for row, name in enumerate(pits.names)}, dict[int, int]()
    for low in (row for row in range(len(pits)) if short[row] and pits.lifts[row]):
        near = np.hypot(pits.x - pits.x[low], pits.y - pits.y[low]) <= UNNAMED_RETEST_METRES
        links |= dict.fromkeys(np.flatnonzero(near & (pits.days > pits.days[low])).tolist(), low)
    stated = [
        *zip(pits.names, pits.retest_of, strict=True),
        *((retest, pit) for pit, retest in on.retests.items()),
        *on.successors.items(),
    ]
    return links | {rows[a]: rows[b] for a, b in stated if a in rows and b in rows and a != b}


def _first(row: int, links: dict[int, int]) -> int:
    """The end of its chain; of pits that name each other, the first in the table."""
    seen: list[int] = []
    while row in links and row not in seen:
        seen.append(row)
        row = links[row]
    return min(seen[seen.index(row) :]) if row in seen else row
