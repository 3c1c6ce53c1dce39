"""The whole dam after a review, as the Overview page and the monthly report show it."""

from dataclasses import dataclass

import numpy as np

from dam_gui.settlement.monitoring.alarms import Alarm
from dam_gui.settlement.monitoring.monitor import Status
from dam_gui.settlement.monitoring.safety_review import Reviewed, Watched
from dam_gui.support.arrays import Floats
from dam_gui.support.clock import day_text
from dam_gui.support.messages import Message, message

_PROFILES = 6


@dataclass(frozen=True)
class PointState:
    name: str
    watched: Watched
    reviewed: Reviewed
    open_alarms: tuple[Alarm, ...]
    out_of_date: bool

    @property
    def unit(self) -> str:
        return self.watched.unit

    @property
    def status(self) -> Status:
        """That of the latest reading, or worse while an alarm awaits its acknowledgement."""
        kinds = {alarm.episode.kind for alarm in self.open_alarms}
        opened = [Status.WATCH if kind == "overdue" else Status.ALARM for kind in kinds]
        return max([self.reviewed.statuses[-1], *opened], key=list(Status).index)

    @property
    def reasons(self) -> tuple[Message, ...]:
        if not self.open_alarms:
            return self.reviewed.reasons[-1]
        worst = max(self.open_alarms, key=lambda a: (a.holds_back, a.episode.last)).episode
        if worst.raised == self.reviewed.readings.days[-1]:
            return worst.reasons
        return message("point.raised", date=day_text(worst.raised)), *worst.reasons

    @property
    def departure(self) -> float:
        judged = self.reviewed.judged
        return abs(float(judged.departure[-1])) if judged else 0.0


@dataclass(frozen=True)
class Profiles:
    """Settlement along the crest: `values` is (days, points), NaN where a point was not read."""

    names: tuple[str, ...]
    chainages: Floats
    days: Floats
    values: Floats


@dataclass(frozen=True)
class DamState:
    points: tuple[PointState, ...]
    alarms: tuple[Alarm, ...]

    def most_urgent_first(self) -> list[PointState]:
        order = list(Status)
        return sorted(self.points, key=lambda p: (-order.index(p.status), -p.departure))

    def count(self, status: Status) -> int:
        return sum(point.status is status for point in self.points)

    @property
    def newest(self) -> float:
        return max(float(point.watched.readings.days[-1]) for point in self.points)

    def profiles(self) -> Profiles | None:
        """At each chainage the highest point, if it is near the top; None with fewer than two."""
        placed = [
            (p.watched.place, p)
            for p in self.points
            if p.watched.place is not None and p.watched.quantity == "settlement"
        ]
        heights = np.nan_to_num([place[2] for place, _ in placed], nan=-1e9)
        crest = {
            float(placed[i][0][0]): placed[i][1]
            for i in np.argsort(heights, kind="stable")
            if np.isfinite(placed[i][0][0]) and heights[i] >= heights.max() - 10
        }
        if len(crest) < 2:
            return None
        chainages = sorted(crest)
        records = [crest[chainage].watched.readings for chainage in chainages]
        first, last = min(r.days[0] for r in records), max(r.days[-1] for r in records)
        days = np.linspace(first, last, _PROFILES + 1)[1:].round()
        values = [
            np.where(
                days <= r.days[-1] + 3 * r.spacing,
                np.interp(days, r.days, r.values, np.nan),
                np.nan,
            )
            for r in records
        ]
        names = tuple(crest[chainage].name for chainage in chainages)
        return Profiles(names, np.array(chainages), days, np.array(values).T)
