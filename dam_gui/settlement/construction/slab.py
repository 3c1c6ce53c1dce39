"""Whether the fill has settled enough for the face slab to be cast."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum
from typing import Annotated

import numpy as np
from msgspec import Meta

from dam_gui.settlement.construction.cells import LONGEST_GAP, Cell, monthly_rates
from dam_gui.settlement.forecast.outlook import Reaching
from dam_gui.settlement.forecast.slowing import RATE_DAYS
from dam_gui.settlement.records.outliers import stuck_since
from dam_gui.settlement.records.series import Series
from dam_gui.settlement.records.stages import fill_periods
from dam_gui.support.arrays import Floats
from dam_gui.support.severity import Severity


@dataclass(frozen=True)
class Criteria:
    rate: Annotated[float, Meta(ge=0.1, le=100)] = 5.0
    """mm in 30 days."""
    rest: Annotated[float, Meta(ge=0.1, le=60)] = 3.0
    """Months of 30 days."""
    left_out: tuple[str, ...] = ()
    """Cells that the engineer has set aside, such as dead ones."""


class Finding(Enum):
    MET = "met"
    LEFT_OUT = "left out"
    TOO_FAST = "too fast"
    UNCONFIRMED = "unconfirmed"
    TOO_SOON = "too soon"
    NO_FILL = "no fill"
    NO_RATE = "no rate"
    UNREAD = "unread"
    HOUSE_UNREAD = "house unread"
    JUMPED = "jumped"
    STUCK = "stuck"
    IN_ALARM = "in alarm"

    @property
    def severity(self) -> Severity:
        if self in (Finding.TOO_FAST, Finding.UNCONFIRMED, Finding.TOO_SOON):
            return Severity.BAD
        return {"met": Severity.GOOD, "left out": Severity.NEUTRAL}.get(self.value, Severity.WATCH)


@dataclass(frozen=True)
class Rest:
    first: float
    known_until: float
    """After the fill's last survey, more may have been placed."""

    @property
    def months(self) -> float:
        return max(self.known_until - self.first, 0) / RATE_DAYS


@dataclass(frozen=True)
class CellCheck:
    cell: Cell
    rates: Floats
    rest: Rest | None
    finding: Finding
    slowing: Reaching | None
    """When the rate will do."""
    ready: Reaching | None
    """When the rest will too; None while fill is still being placed."""


@dataclass(frozen=True)
class SlabCheck:
    checks: tuple[CellCheck, ...]

    @property
    def counted(self) -> list[CellCheck]:
        return [check for check in self.checks if check.finding is not Finding.LEFT_OUT]

    @property
    def severity(self) -> Severity:
        """Good only if every counted cell has met the criteria, and there is one."""
        found = {check.finding.severity for check in self.counted} or {Severity.WATCH}
        return next(s for s in (Severity.BAD, Severity.WATCH, Severity.GOOD) if s in found)

    @property
    def ready(self) -> Reaching | None:
        """That of the last cell; None unless each that falls short has a date."""
        awaited = [check.ready for check in self.counted if check.finding.severity is Severity.BAD]
        dated = [ready for ready in awaited if ready]
        if not dated or len(dated) < len(awaited):
            return None
        days = np.array([(r.expected, r.earliest, r.latest) for r in dated], float).max(axis=0)
        return Reaching(*(None if np.isnan(day) else float(day) for day in days))


def check_slab(
    cells: Sequence[Cell], rest: Rest | None, criteria: Criteria, day: float
) -> SlabCheck:
    """`rest` is the dam's. A cell with a fill of its own goes by that."""
    return SlabCheck(tuple(_check(cell, rest, criteria, day) for cell in cells))


def rest_by_surveys(fill: Series) -> Rest | None:
    periods = fill_periods(fill)
    return Rest(periods[-1][1] if periods else fill.days[0], fill.days[-1]) if fill else None


def _check(cell: Cell, rest: Rest | None, criteria: Criteria, day: float) -> CellCheck:
    if cell.record.siting.own_fill:
        rest = rest_by_surveys(cell.environment.series["fill"].until(day))
    rates = monthly_rates(cell.sound, cell.record.resets)
    finding = _finding(cell, rates, rest, criteria, day)
    slowing = cell.slowing(criteria.rate)
    planned = rest_by_surveys(cell.environment.series.get("fill", Series.of()))
    ready = None
    if slowing and rest and finding.severity is Severity.BAD:
        ends = planned.first if planned and planned.first > day else rest.first
        if rest.months > 0 or ends > day:
            soonest = max(ends + criteria.rest * RATE_DAYS, day + 1)
            dates = slowing.expected, slowing.earliest, slowing.latest
            ready = Reaching(*(None if date is None else max(date, soonest) for date in dates))
    return CellCheck(cell, rates, rest, finding, slowing, ready)


def _finding(
    cell: Cell, rates: Floats, rest: Rest | None, criteria: Criteria, day: float
) -> Finding:
    read, house = cell.record.readings.daily(), cell.house
    lately = read.after(read.days[-1] - 2 * RATE_DAYS).values
    faults = {
        Finding.LEFT_OUT: cell.name in criteria.left_out,
        Finding.UNREAD: day - read.days[-1] > RATE_DAYS,
        Finding.TOO_FAST: abs(rates[-1]) > criteria.rate,
        Finding.TOO_SOON: rest is not None and rest.months < criteria.rest,
        Finding.JUMPED: cell.sound.days[-1] < read.days[-1],
        Finding.HOUSE_UNREAD: house is not None
        and (len(house) < 2 or day - house.days[-1] > LONGEST_GAP),
        Finding.NO_RATE: np.isnan(rates[-2:]).any(),
        Finding.STUCK: (len(lately) > 2 and not np.ptp(lately)) or stuck_since(read) is not None,
        # One month's rate is as noisy as two readings, so the month before must bear it out.
        Finding.UNCONFIRMED: np.abs(rates[-2:]).mean() > criteria.rate,
        Finding.NO_FILL: rest is None,
        Finding.IN_ALARM: cell.in_alarm,
    }
    return next((finding for finding, holds in faults.items() if holds), Finding.MET)
