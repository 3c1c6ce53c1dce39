"""The site's own limits on a point, which hold with or without a model."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, fields, replace
from itertools import product
from typing import Literal, Self

import numpy as np

from dam_gui.settlement.records.series import Series
from dam_gui.settlement.records.stages import Stage
from dam_gui.support.arrays import Floats, Mask
from dam_gui.support.bounds import Positive
from dam_gui.support.clock import MONTH, day_text
from dam_gui.support.messages import Message, message


@dataclass(frozen=True)
class Limits:
    """In the point's unit; None where there is no limit."""

    value: Positive | None = None
    rate: Positive | None = None
    """A month."""
    difference: Positive | None = None
    """From the nearest point."""
    overdue: Positive | None = None
    """Days since the last reading."""

    def over(self, general: Self) -> Self:
        """These limits, with the project's general ones where the point has none."""
        own = {field.name: getattr(self, field.name) for field in fields(self)}
        return replace(general, **{name: limit for name, limit in own.items() if limit is not None})


@dataclass(frozen=True)
class Grade:
    """To what a set of `Limits` applies. Empty is both directions, or every stage."""

    level: Literal["action", "warning"] = "action"
    direction: Literal["", "positive", "negative"] = ""
    stage: Literal["", "filling", "pause", "rest", "impoundment", "operation"] = ""


@dataclass(frozen=True)
class Graded:
    grade: Grade
    limits: Limits


@dataclass(frozen=True)
class Breach:
    kind: str
    level: str
    measured: Floats
    limits: Floats
    """For each reading, the one in force; infinite where there is none."""
    neighbour: str

    @property
    def excess(self) -> Floats:
        return np.asarray(np.abs(self.measured) - self.limits)

    def reasons(self, i: int) -> tuple[Message, ...]:
        values = {"size": float(self.measured[i]), "limit": float(self.limits[i])}
        named = {"point": self.neighbour} if self.kind == "difference" else {}
        why = message(f"limit.{self.kind}", **named, **values)
        return (why, message("limit.warning")) if self.level == "warning" else (why,)


def breaches(
    readings: Series,
    graded: Sequence[Graded],
    stages: Sequence[Stage],
    neighbour: tuple[str, Series] | None,
) -> Iterator[Breach]:
    """Where two of `graded` apply to a reading at one level, the later holds."""
    days, values = readings.days, readings.values
    measures = {"value": values, "rate": values - np.interp(days - MONTH, days, values)}
    if neighbour:
        other = neighbour[1]
        latest = np.searchsorted(other.days, np.floor(days) + 1) - 1
        fresh = (latest >= 0) & (days - other.days[latest] <= MONTH)
        measures["difference"] = np.where(fresh, values - other.values[latest], 0)
    for (kind, measured), level in product(measures.items(), ("warning", "action")):
        limits = np.full(len(days), np.inf)
        for entry in graded:
            if entry.grade.level == level and (limit := getattr(entry.limits, kind)):
                way = {"": 0, "positive": 1, "negative": -1}[entry.grade.direction]
                limits[(way * measured >= 0) & _during(entry.grade.stage, stages, days)] = limit
        if (np.abs(measured) > limits).any():
            yield Breach(kind, level, measured, limits, neighbour[0] if neighbour else "")


def _during(kind: str, stages: Sequence[Stage], days: Floats) -> Mask:
    """A dam that shows no stages is in operation."""
    found = np.full(len(days), not kind or (kind == "operation" and not stages))
    for stage in stages:
        found |= (stage.kind == kind) & (stage.first <= days) & (days < (stage.last or np.inf))
    return found


def overdue(readings: Series, limits: Limits, today: float, newest: float) -> Message | None:
    """Against today where a limit is set. Otherwise against the dam's `newest` reading, allowing
    three of the point's usual intervals, so that an old record is not overdue as a whole."""
    last = float(readings.days[-1])
    if limits.overdue is None:
        late, allowed = newest - last, max(3 * readings[-30:].spacing, 14)
    else:
        late, allowed = today - last, limits.overdue
    if late <= allowed:
        return None
    return message("limit.overdue", date=day_text(last), limit=round(allowed))
