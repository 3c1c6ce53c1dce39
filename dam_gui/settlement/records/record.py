"""All that a model may know of one point."""

from dataclasses import dataclass, field, replace
from functools import partial
from typing import Self

import numpy as np

from dam_gui.settlement.records.loads import Environment
from dam_gui.settlement.records.series import Series
from dam_gui.settlement.records.stages import fill_periods, first_impoundment
from dam_gui.support.arrays import Floats
from dam_gui.support.clock import YEAR
from dam_gui.support.hashing import fingerprint

_no_days = partial(np.empty, 0)


# For so long after its last fill, or after its reservoir is first full, a dam is young.
_YOUNG_AFTER_FILL, _YOUNG_AFTER_WATER = 3 * YEAR, 2 * YEAR


@dataclass(frozen=True)
class Siting:
    """Where a point lies in the dam, in m; NaN where that is not known."""

    offset: float = np.nan
    surface: float = np.nan
    """The elevation of the finished dam above it; infinite under the crest, which may be raised."""
    height: float = np.nan
    """The dam's."""
    own_fill: bool = False
    """Whether the fill is that at the point itself, rather than the dam's."""
    settles: bool = True
    """Whether what it measures is settlement."""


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
    vouched: Floats = field(default_factory=_no_days)
    """The first and last day, in turn, of each spike that the engineer has said is real."""
    siting: Siting = field(default_factory=Siting)
    peers: tuple[Record, ...] = ()
    """Cells nearby, which share what they know of creep and stiffness."""
    young: bool = False
    """Set by `staged` at the end of training, and so the same in each fold of its backtest."""

    def staged(self) -> Self:
        """Finds whether it is of a dam under construction, at rest or newly impounded."""
        loads, days = self.environment.series, self.readings.days
        periods = fill_periods(loads.get("fill", Series.of()))
        water = first_impoundment(loads.get("level", Series.of()))
        young = (periods and days[-1] - periods[-1][1] < _YOUNG_AFTER_FILL) or (
            water and days[-1] - water[1] < _YOUNG_AFTER_WATER
        )
        return replace(self, young=bool(young) and self.siting.settles)

    def since(self, day: float | None) -> Self:
        """With no reading before that day. Earlier loads stay, as their creep goes on."""
        return self if day is None else replace(self, readings=self.readings.after(day - 1))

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
            vouched=self.vouched[np.repeat(self.vouched[::2] < last + 1, 2)],
            peers=tuple(peer.until(last) for peer in self.peers),
        )

    def without(self, periods: list[tuple[float, float]]) -> Self:
        days, (first, last) = np.floor(self.readings.days)[:, None], np.reshape(periods, (-1, 2)).T
        return replace(
            self, readings=self.readings[((days < np.floor(first)) | (days > last)).all(1)]
        )

    def fingerprint(self) -> str:
        named = sorted({"": self.readings, **self.environment.series}.items())
        parts = [part for name, series in named for part in (name, series.days, series.values)]
        events = "|", self.resets, "|", self.shocks, "|", self.fillings
        return fingerprint(*parts, *events, *[self.vouched] * bool(len(self.vouched)))
