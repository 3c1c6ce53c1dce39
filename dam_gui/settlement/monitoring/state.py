"""The whole dam after a review, as the Overview page and the monthly report show it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from dam_gui.settlement.monitoring.alarms import MOVEMENTS, Alarm
from dam_gui.settlement.monitoring.status import Status
from dam_gui.settlement.monitoring.watched import Reviewed, Watched
from dam_gui.support.arrays import Floats
from dam_gui.support.clock import MONTH, day_text
from dam_gui.support.messages import Message, message

_PROFILES = 6


@dataclass(frozen=True)
class PointState:
    name: str
    watched: Watched
    reviewed: Reviewed
    open_alarms: tuple[Alarm, ...]
    out_of_date: bool
    unread: bool = False
    """It has no reading in the month under review, which an older one cannot vouch for."""

    @property
    def unit(self) -> str:
        return self.watched.unit

    def unjudged(self, days: float = np.inf) -> int:
        """How many of its readings, over so many days to the last, could not be judged."""
        read, statuses = self.reviewed.readings.days, np.array(self.reviewed.statuses)
        return int(np.sum((statuses == Status.UNJUDGED) & (read > read[-1] - days)))

    @cached_property
    def status(self) -> Status:
        """That of the latest reading; worse while an alarm awaits its acknowledgement, or if a
        reading of the last month could not be judged."""
        found = [Status.WATCH if alarm.is_warning else Status.ALARM for alarm in self.open_alarms]
        found += [Status.UNJUDGED] * bool(self.unread or self.unjudged(MONTH))
        return max([self.reviewed.statuses[-1], *found], key=lambda status: status.rank)

    @property
    def reasons(self) -> tuple[Message, ...]:
        if self.unread and not self.open_alarms:
            return message("point.unread"), *self.reviewed.reasons[-1]
        if not self.open_alarms:
            missed = self.unjudged(MONTH) * (self.reviewed.statuses[-1] is Status.NORMAL)
            return (
                *[message("point.unjudged", count=missed)] * bool(missed),
                *self.reviewed.reasons[-1],
            )
        worst = max(
            self.open_alarms,
            key=lambda a: (not a.is_warning, a.episode.last, a.episode.kind not in MOVEMENTS),
        )
        if worst.episode.raised == self.reviewed.readings.days[-1]:
            return worst.reasons
        return message("point.raised", date=day_text(worst.episode.raised)), *worst.reasons

    def size_of(self, alarm: Alarm) -> float | None:
        """At the latest reading. Once an episode is over, only a model can say what is left,
        and only until the point moves again."""
        judged, episode = self.reviewed.judged, alarm.episode
        if episode.last >= self.reviewed.readings.days[-1] and not alarm.explained:
            return episode.size
        moved = [later.onset for later in self.reviewed.episodes if later.kind in MOVEMENTS]
        latest = episode.kind in MOVEMENTS and max(moved, default=-np.inf) <= episode.last
        return float(judged.displaced[-1]) if judged and judged.judged[-1] and latest else None

    @property
    def departure(self) -> float:
        return abs(float(np.nan_to_num(self.reviewed.departure[-1])))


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
        return sorted(self.points, key=lambda p: (-p.status.rank, -p.departure))

    def count(self, status: Status) -> int:
        return sum(point.status is status for point in self.points)

    @property
    def newest(self) -> float:
        misdated = [a.episode.raised for a in self.alarms if a.episode.kind == "date"]
        days = np.concatenate([point.reviewed.readings.days for point in self.points])
        return float(days[~np.isin(days, misdated)].max(initial=days.min()))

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
