"""One point as the review takes it, and as it leaves it."""

from dataclasses import dataclass

import numpy as np

from dam_gui.settlement.monitoring.alarms import Episode, Found
from dam_gui.settlement.monitoring.limits import Grade, Graded, Limits
from dam_gui.settlement.monitoring.monitor import Judged, Monitor
from dam_gui.settlement.monitoring.status import Status
from dam_gui.settlement.records.record import Record
from dam_gui.settlement.records.series import Series
from dam_gui.settlement.records.stages import Stage
from dam_gui.support.arrays import Floats, Ints, Mask
from dam_gui.support.bounds import require_alike
from dam_gui.support.messages import Message


@dataclass(frozen=True)
class Judgements:
    """What each reading was found to be, kept so that no later training changes it."""

    readings: Series
    ranks: Ints
    """Of their statuses."""
    late: Mask
    """Where it arrived after the model was trained past its date."""

    def __post_init__(self) -> None:
        require_alike(self.readings, self.ranks, self.late)

    def equals(self, other: Judgements | None) -> bool:
        def columns(own: Judgements) -> Floats:
            return np.array([own.readings.days, own.readings.values, own.ranks, own.late])

        return other is not None and np.array_equal(columns(self), columns(other))

    def find(self, readings: Series) -> Ints:
        """The place of each among these; -1 for one that is new or has changed."""
        if not len(self.readings):
            return np.full(len(readings), -1)
        at = np.searchsorted(self.readings.days, readings.days).clip(max=len(self.readings) - 1)
        same = (self.readings.days[at] == readings.days) & np.isclose(
            self.readings.values[at], readings.values, 0, 1e-6
        )
        return np.where(same, at, -1)


@dataclass(frozen=True)
class Watched:
    record: Record
    unit: str = "mm"
    quantity: str = "settlement"
    place: Floats | None = None
    """Chainage, offset and elevation; NaN where one is unknown."""
    monitor: Monitor | None = None
    trained_until: float | None = None
    graded: tuple[Graded, ...] = (Graded(Grade(), Limits()),)
    """The general action limits come first."""
    stages: tuple[Stage, ...] = ()
    before: Judgements | None = None

    @property
    def readings(self) -> Series:
        return self.record.readings

    @property
    def limits(self) -> Limits:
        return self.graded[0].limits


@dataclass(frozen=True)
class Reviewed:
    """The readings that are of present interest: those since training, or else of the last year;
    those that came late; and at least the last month's."""

    readings: Series
    statuses: tuple[Status, ...]
    reasons: tuple[tuple[Message, ...], ...]
    expected: Floats
    """NaN, like the next three, where no model spoke."""
    half_width: Floats
    departure: Floats
    with_neighbours: Floats
    new: Mask
    """Where a reading is new to the model, or in doubt."""
    found: tuple[Found, ...]
    judged: Judged | None
    judgements: Judgements
    step: float
    drift: float
    """The least sudden change, and new movement a month, that would have been noticed."""

    def clears(self, episode: Episode) -> bool:
        """Whether all that is left of its readings is now normal."""
        days, ranks = self.judgements.readings.days, self.judgements.ranks
        own = (days >= episode.raised) & (days <= episode.last)
        return bool(np.all(ranks[own] == Status.NORMAL.rank))

    @property
    def episodes(self) -> list[Episode]:
        return [found.episode for found in self.found]
