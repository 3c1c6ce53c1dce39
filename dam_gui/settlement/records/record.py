"""All that a model may know of one point."""

from dataclasses import dataclass, field, replace
from functools import partial
from typing import Self

import numpy as np

from dam_gui.settlement.records.loads import Environment
from dam_gui.settlement.records.series import Series
from dam_gui.support.arrays import Floats
from dam_gui.support.hashing import fingerprint

_no_days = partial(np.empty, 0)


@dataclass(frozen=True)
class Record:
    readings: Series
    environment: Environment = field(default_factory=Environment)
    resets: Floats = field(default_factory=_no_days)
    """Days on which the instrument was replaced or re-zeroed, so that its datum may have moved."""
    shocks: Floats = field(default_factory=_no_days)
    """Days of earthquakes, on which the dam itself may have moved at once."""
    fillings: Floats = field(default_factory=_no_days)
    """Days on which a first filling began, and with it new creep."""

    def until(self, day: float) -> Self:
        """The record as it stood at its last reading up to `day`. All training starts here."""
        readings = self.readings.until(day)
        last = np.floor(readings.days[-1]) if len(readings) else day
        return replace(
            self,
            readings=readings,
            environment=self.environment.until(last),
            resets=self.resets[self.resets < last + 1],
            shocks=self.shocks[self.shocks < last + 1],
            fillings=self.fillings[self.fillings < last + 1],
        )

    def without(self, periods: list[tuple[float, float]]) -> Self:
        days, (first, last) = np.floor(self.readings.days)[:, None], np.reshape(periods, (-1, 2)).T
        return replace(
            self, readings=self.readings[((days < np.floor(first)) | (days > last)).all(1)]
        )

    def fingerprint(self) -> str:
        named = sorted({"": self.readings, **self.environment.series}.items())
        parts = [part for name, series in named for part in (name, series.days, series.values)]
        return fingerprint(*parts, "|", self.resets, "|", self.shocks, "|", self.fillings)
