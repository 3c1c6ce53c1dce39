"""Alarms: a run of alarming readings counts as one."""

from collections import defaultdict
from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from itertools import count

import numpy as np

from dam_gui.settlement.records.series import Series
from dam_gui.support.clock import Day, day_text, days_of
from dam_gui.support.messages import Message, message

MOVEMENTS = ("model", "movement", "spike")
"""The kinds that are one alarm where they meet, since they are tests of the same thing."""
_OUTGROWN = 1.5


@dataclass(frozen=True)
class Episode:
    kind: str
    onset: Day
    """When the departure began, which for a slow one is well before it was noticed."""
    raised: Day
    last: Day
    reasons: tuple[Message, ...]
    size: float | None = None
    """At `last`: how far the point is from what was expected, or beyond its limit."""


@dataclass(frozen=True)
class Found:
    """An episode as one review sees it."""

    episode: Episode
    sizes: Series = field(default_factory=Series.of)
    margin: float = 0
    """A growth so small is noise."""

    def meets(self, known: Episode) -> bool:
        new = self.episode
        alike = new.kind == known.kind or {new.kind, known.kind} <= set(MOVEMENTS)
        return alike and new.onset <= known.last and known.raised <= new.last

    def outgrows(self, day: float) -> bool:
        before, since = np.abs(self.sizes.until(day).values), np.abs(self.sizes.after(day).values)
        return bool(since.max(initial=0) > _OUTGROWN * before.max(initial=0) + self.margin)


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
    seen_until: Day | None = None
    """Its last reading when it was acknowledged."""
    outgrown: tuple[Acknowledgement, ...] = ()
    """Earlier acknowledgements, after each of which it grew and was opened again."""
    explained: bool = False
    """Whether its readings pass their test with the data as it now is, such as a later survey."""

    @property
    def is_warning(self) -> bool:
        return self.episode.kind.endswith(("overdue", "warning"))

    @property
    def is_pressing(self) -> bool:
        """Still open, and more than a warning."""
        return not (self.acknowledgement or self.is_warning)

    @property
    def holds_back(self) -> bool:
        """Whether training must leave its readings out."""
        return self.is_pressing and self.episode.kind not in MOVEMENTS[1:]

    def on(self, day: float, last_read: float) -> Alarm:
        """As it stood at the end of an earlier day, by which it had been raised."""
        signed = [s for s in (*self.outgrown, self.acknowledgement) if s and days_of(s.on) <= day]
        episode = self.episode
        if episode.last >= day + 1:
            episode = replace(episode, last=last_read, size=None)
        if not signed:
            return Alarm(self.number, self.point, episode)
        seen = self.seen_until if signed[-1] is self.acknowledgement else None
        seen = min(float(days_of(signed[-1].on)) if seen is None else seen, episode.last)
        return Alarm(self.number, self.point, episode, signed[-1], seen, tuple(signed[:-1]))

    @property
    def reasons(self) -> tuple[Message, ...]:
        """Why it was raised, and how it stands now."""
        now, size = list(self.episode.reasons), self.episode.size
        if size is not None and not self.explained and self.episode.last > self.episode.raised:
            code = "alarm.size" if self.episode.kind in MOVEMENTS else "alarm.beyond_limit"
            now.insert(0, message(code, size=size, date=day_text(self.episode.last)))
        if self.outgrown and not self.acknowledgement:
            seen = self.outgrown[-1]
            now.insert(0, message("alarm.reopened", name=seen.by, date=seen.on.isoformat()))
        return (*[message("alarm.explained")] * (self.explained and not self.acknowledgement), *now)


def merged(
    known: Sequence[Alarm], found: Mapping[str, Sequence[Found]], cleared: Container[int] = ()
) -> list[Alarm]:
    """The register of alarms after a review of the points in `found`.

    An episode that meets a known alarm prolongs it. Only a person closes an alarm, except that
    an overdue one goes when the reading comes. `cleared` are those whose readings are now normal.
    """
    numbers = count(max((alarm.number for alarm in known), default=0) + 1)
    kept: dict[str, list[Alarm]] = defaultdict(list)
    for alarm in known:
        now = found.get(alarm.point, [Found(alarm.episode)])
        again = any(new.meets(alarm.episode) for new in now)
        if alarm.episode.kind != "overdue" or alarm.acknowledgement or again:
            explained = not again and (alarm.episode.kind == "movement" or alarm.number in cleared)
            kept[alarm.point].append(replace(alarm, explained=explained))
    for point, episodes in found.items():
        own = kept[point]
        for new in episodes:
            met = [i for i, alarm in enumerate(own) if new.meets(alarm.episode)]
            if not met:
                own.append(Alarm(next(numbers), point, new.episode))
            at = max(met or [len(own) - 1], key=lambda i: own[i].episode.last)
            own[at] = _prolonged(own[at], new)
    every = [alarm for own in kept.values() for alarm in own]
    return sorted(every, key=lambda alarm: (alarm.episode.raised, alarm.number))


def _prolonged(alarm: Alarm, found: Found) -> Alarm:
    old, new = alarm.episode, found.episode
    # What was acknowledged keeps the reasons that its signer saw.
    fresh = (
        not alarm.acknowledgement and new.raised == old.raised and new.kind in (old.kind, "model")
    )
    sized = len(found.sizes) and (
        new.last > old.last or (new.last == old.last and (fresh or new.kind == old.kind))
    )
    size = round(float(found.sizes.values[-1]), 6) if sized else old.size
    episode = replace(new if fresh else old, last=max(old.last, new.last), size=size)
    if not alarm.acknowledgement and new.raised < old.raised:
        # It dates from the test that failed first, and still holds back training if either did.
        kind = old.kind if old.kind == "model" else new.kind
        onset = min(old.onset, new.onset)
        episode = replace(episode, kind=kind, onset=onset, raised=new.raised, reasons=new.reasons)
    if not alarm.acknowledgement:
        return replace(alarm, episode=episode)
    seen_until = old.last if alarm.seen_until is None else alarm.seen_until
    if found.outgrows(seen_until):
        return Alarm(
            alarm.number, alarm.point, episode, outgrown=(*alarm.outgrown, alarm.acknowledgement)
        )
    return replace(alarm, episode=episode, seen_until=seen_until)
