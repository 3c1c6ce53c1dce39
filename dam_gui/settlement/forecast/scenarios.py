"""Plans for the reservoir and the fill from now on, with no record of them needed."""

from dataclasses import dataclass, field
from typing import Self

import numpy as np

from dam_gui.settlement.records.loads import Environment
from dam_gui.settlement.records.series import Series
from dam_gui.support.errors import InputError
from dam_gui.support.messages import words

PLANNED = ("level", "fill")
# No dam gains or loses so many metres between a survey and the plan's next entry.
_OTHER_DATUM = 300


@dataclass(frozen=True)
class Scenario:
    """Each load runs in straight lines through its corners, and stays at the last of them."""

    name: str
    levels: Series
    fills: Series = field(default_factory=Series.of)

    def __post_init__(self) -> None:
        if not self.name.strip() or not self.curves:
            raise InputError(words("scenario.empty"))

    @classmethod
    def of(cls, name: str, curves: dict[str, Series]) -> Self:
        return cls(name, *(curves.get(load, Series.of()) for load in PLANNED))

    @property
    def curves(self) -> dict[str, Series]:
        both = zip(PLANNED, (self.levels, self.fills), strict=True)
        return {load: corners for load, corners in both if len(corners)}

    def apply(self, environment: Environment, origin: float, last_day: float) -> Environment:
        """What was measured counts until a curve's first day, or the origin if later."""
        series = dict(environment.series)
        for load, corners in self.curves.items():
            measured = series.get(load, corners).until(max(origin, corners.days[0] - 1))
            measured = measured or corners[:1]
            if abs(corners.values[0] - measured.values[-1]) > _OTHER_DATUM:
                raise InputError(words("scenario.other_datum", name=self.name))
            ahead = corners.after(measured.days[-1])
            knots = np.r_[measured.days[-1], ahead.days]
            heights = np.r_[(measured if len(ahead) else corners).values[-1], ahead.values]
            days = np.arange(knots[0] + 1, max(last_day, knots[-1]) + 1)
            series[load] = Series(
                np.r_[measured.days, days], np.r_[measured.values, np.interp(days, knots, heights)]
            )
        return Environment(series)


def move_to(start: float, level: float, target: float, rate: float) -> Series:
    """The corners of a rise or fall from `level` at `rate` metres a day."""
    days = max(np.ceil(abs(target - level) / rate), 1)
    return Series(np.array([start, start + days]), np.array([level, target]))
