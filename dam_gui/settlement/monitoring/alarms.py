"""Alarms: a run of alarming readings counts as one."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date
from itertools import chain, count

from dam_gui.settlement.monitoring.monitor import Judged, Status
from dam_gui.support.arrays import Floats
from dam_gui.support.clock import Day
from dam_gui.support.messages import Message


@dataclass(frozen=True)
class Episode:
    kind: str
    onset: Day
    """When the departure began, which for a slow one is well before it was noticed."""
    raised: Day
    last: Day
    reasons: tuple[Message, ...]


@dataclass(frozen=True)
class Acknowledgement:
    by: str
    on: date
    comment: str


@dataclass(frozen=True)
class Alarm:
    number: int
    point: str
    episode: Episode
    acknowledgement: Acknowledgement | None = None

    @property
    def holds_back(self) -> bool:
        """Whether training must leave its readings out."""
        return self.acknowledgement is None and self.episode.kind != "overdue"


def merged(known: Sequence[Alarm], found: Mapping[str, Sequence[Episode]]) -> list[Alarm]:
    """The register of alarms after a review of the points in `found`.

    An episode that touches a known alarm prolongs it. Only a person closes an alarm, except that
    an overdue one goes when the reading comes.
    """
    numbers = count(max((alarm.number for alarm in known), default=0) + 1)
    kept: dict[tuple[str, str], list[Alarm]] = defaultdict(list)
    for alarm in known:
        now = found.get(alarm.point, [alarm.episode])
        late = any(e.kind == "overdue" and e.last == alarm.episode.last for e in now)
        if alarm.episode.kind != "overdue" or alarm.acknowledgement or late:
            kept[alarm.point, alarm.episode.kind].append(alarm)
    for point, episodes in found.items():
        for new in episodes:
            alike = kept[point, new.kind]
            for i, alarm in enumerate(alike):
                old = alarm.episode
                if new.raised <= old.last and old.raised <= new.last:
                    # What was acknowledged keeps the reasons that its signer saw.
                    fresh = alarm.acknowledgement is None and new.raised == old.raised
                    longer = replace(new if fresh else old, last=max(old.last, new.last))
                    alike[i] = replace(alarm, episode=longer)
                    break
            else:
                alike.append(Alarm(next(numbers), point, new))
    return sorted(chain(*kept.values()), key=lambda alarm: (alarm.episode.raised, alarm.number))


def model_runs(judged: Judged) -> list[list[int]]:
    """The readings of each run of alarms. One that could not be judged does not end a run."""
    told = [i for i, status in enumerate(judged.statuses) if status is not Status.UNJUDGED]
    alarming = (place for place, i in enumerate(told) if judged.statuses[i] is Status.ALARM)
    return [[told[place] for place in run] for run in _runs(alarming)]


def limit_episodes(kind: str, days: Floats, reasons: Mapping[int, Message]) -> list[Episode]:
    return [
        Episode(kind, days[run[0]], days[run[0]], days[run[-1]], (reasons[run[0]],))
        for run in _runs(reasons)
    ]


def _runs(numbers: Iterable[int]) -> list[list[int]]:
    runs: list[list[int]] = []
    for number in numbers:
        if runs and runs[-1][-1] == number - 1:
            runs[-1].append(number)
        else:
            runs.append([number])
    return runs
