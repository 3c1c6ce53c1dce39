"""What the reservoir might do from now on, with no record of it needed."""

from dataclasses import dataclass, replace

import numpy as np

from dam_gui.settlement.records.loads import Environment
from dam_gui.settlement.records.series import Series
from dam_gui.support.errors import InputError
from dam_gui.support.messages import words


@dataclass(frozen=True)
class Scenario:
    """The level runs in straight lines through `levels`, and stays at the last of them."""

    name: str
    levels: Series

    def __post_init__(self) -> None:
        if not self.name.strip() or not len(self.levels):
            raise InputError(words("scenario.empty"))

    def apply(self, environment: Environment, origin: float, last_day: float) -> Environment:
        """The measured level counts until the scenario's first day, or the origin if later."""
        measured = environment.series["level"].until(max(origin, self.levels.days[0] - 1))
        ahead = self.levels.after(measured.days[-1])
        corners = np.r_[measured.days[-1], ahead.days]
        heights = np.r_[measured.values[-1] if len(ahead) else self.levels.values[-1], ahead.values]
        days = np.arange(measured.days[-1] + 1, max(last_day, corners[-1]) + 1)
        level = Series(
            np.r_[measured.days, days], np.r_[measured.values, np.interp(days, corners, heights)]
        )
        return replace(environment, series={**environment.series, "level": level})


def move_to(name: str, start: float, level: float, target: float, rate: float) -> Scenario:
    """Fills or draws down from `level` at `rate` metres a day, then holds."""
    days = max(np.ceil(abs(target - level) / rate), 1)
    return Scenario(name, Series(np.array([start, start + days]), np.array([level, target])))
