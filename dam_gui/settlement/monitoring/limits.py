"""The site's own limits on a point, which hold with or without a model."""

from dataclasses import dataclass, fields, replace
from typing import Self

import numpy as np

from dam_gui.settlement.records.series import Series
from dam_gui.support.arrays import Floats
from dam_gui.support.bounds import Positive
from dam_gui.support.clock import MONTH, day_text
from dam_gui.support.messages import Message, message


@dataclass(frozen=True)
class Limits:
    """In the point's unit, up or down; None where there is no limit."""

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


def breaches(
    readings: Series, count: int, limits: Limits, neighbour: tuple[str, Series] | None
) -> dict[str, dict[int, Message]]:
    """For each kind of limit, which of the last `count` readings pass it, numbered from 0."""
    recent = readings[len(readings) - count :]
    found: dict[str, dict[int, Message]] = {}

    def test(kind: str, sizes: Floats, limit: float, reason: Message) -> None:
        found[kind] = {
            int(i): Message(reason.code, {**reason.values, "size": float(sizes[i]), "limit": limit})
            for i in np.flatnonzero(np.abs(sizes) > limit)
        }

    if limits.value is not None:
        reason = message("limit.value")
        test("value", recent.values, limits.value, reason)
    if limits.rate is not None:
        reason = message("limit.rate")
        month_ago = np.interp(recent.days - MONTH, readings.days, readings.values)
        test("rate", recent.values - month_ago, limits.rate, reason)
    if limits.difference is not None and neighbour:
        name, other = neighbour
        reason = message("limit.difference", point=name)
        latest = np.searchsorted(other.days, np.floor(recent.days) + 1) - 1
        fresh = (latest >= 0) & (recent.days - other.days[latest] <= MONTH)
        test(
            "difference",
            np.where(fresh, recent.values - other.values[latest], 0),
            limits.difference,
            reason,
        )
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
