"""What each cell comes to in the end, and the camber that makes up for it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from dam_gui.settlement.construction.cells import Cell
from dam_gui.settlement.construction.final import hand_methods
from dam_gui.settlement.forecast.outlook import FURTHEST_YEARS, Final
from dam_gui.settlement.forecast.prediction import forecast
from dam_gui.settlement.forecast.scenarios import Scenario
from dam_gui.settlement.records.series import Series
from dam_gui.support.clock import YEAR

FREEBOARD = 5.0
"""Metres below the crest to which the reservoir is taken to rise, where nothing is planned."""
# Only a cell so high in the dam, and so near its axis, speaks for the crest: shares of its height.
_HIGH, _NEAR_AXIS = 0.5, 0.2


@dataclass(frozen=True)
class LongTerm:
    cell: Cell
    final: Final | None
    """By its model, `FURTHEST_YEARS` on."""
    at_crest: float
    """Its settlement when the camber is built: at topping out, or now if that is later."""
    by_hand: tuple[float, float, float]


@dataclass(frozen=True)
class Camber:
    cell: Cell
    amount: Final


def usual_impoundment(level: float, crest: float, day: float) -> Scenario:
    """Over the second year from `day`."""
    corners = np.array([level, level, max(crest - FREEBOARD, level)])
    return Scenario("usual", Series(day + np.array([0, 365.0, 730]), corners))


def long_term(
    cell: Cell, plans: Sequence[Scenario], topping_out: float, period: tuple[float, float] | None
) -> LongTerm:
    by_hand = hand_methods(
        cell.sound.after(period[0] - 1).until(period[1]) if period else Series.of()
    )
    if not (cell.fit and cell.fit.has_skill):
        return LongTerm(cell, None, np.nan, by_hand)
    start, environment = cell.sound[-1:], cell.environment
    days = np.maximum([topping_out, start.days[0] + FURTHEST_YEARS * YEAR], start.days[0])
    for plan in plans:
        environment = plan.apply(environment, start.days[0], days[-1])
    made = forecast(cell.fit, environment, days, start=start)
    final = Final(float(made.predicted[-1]), float(made.lower[-1]), float(made.upper[-1]))
    return LongTerm(cell, final, float(made.predicted[0]), by_hand)


def camber(ends: Sequence[LongTerm], crest: float) -> Camber | None:
    """The strain still to come beneath a high cell near the axis, over the dam's whole height
    there. Of several such cells, the one that asks for most."""
    found = []
    for end in ends:
        cell, height = end.cell, crest - end.cell.elevation + end.cell.beneath
        if end.final and cell.beneath >= _HIGH * height and abs(cell.offset) <= _NEAR_AXIS * height:
            finals = np.array([end.final.expected, end.final.least, end.final.most])
            to_come = np.sign(end.final.expected) * (finals - end.at_crest) * height / cell.beneath
            expected, *edges = np.maximum(to_come, 0).tolist()
            found.append(Camber(cell, Final(expected, min(edges), max(edges))))
    return max(found, key=lambda camber: camber.amount.expected, default=None)
