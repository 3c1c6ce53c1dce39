"""A dam's stages, as its fill and its reservoir level show them."""

from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from dam_gui.settlement.records.series import Series
from dam_gui.support.clock import YEAR, Day
from dam_gui.support.errors import InputError
from dam_gui.support.messages import words

STAGES = ("filling", "pause", "rest", "impoundment", "operation")
"""A rest is the pause that follows topping out."""
_SURVEY_ERROR, _DUG_OUT = 0.3, 2.0
_SHORTEST_PAUSE = 21
_LEAST_IMPOUNDMENT, _STANDS = 15.0, 120
BELOW_CREST = 3.0
"""Metres: a parapet wall is built after topping out."""


@dataclass(frozen=True)
class Stage:
    kind: str
    first: Day
    last: Day | None = None
    """None while it goes on."""

    def __post_init__(self) -> None:
        if self.kind not in STAGES or (self.last is not None and self.last < self.first):
            raise InputError(words("stage.impossible"))


@dataclass(frozen=True)
class EnteredStages:
    stages: tuple[Stage, ...]
    until: Day
    """The engineer's word holds to this day. What the loads show after it is added."""

    def over(self, found: list[Stage], day: float) -> list[Stage]:
        """As they stood on `day`."""
        known = [stage for stage in self.stages if stage.first <= day]
        later = [
            replace(stage, first=max(stage.first, self.until))
            for stage in found
            if stage.first > self.until
            or (stage.kind == "filling" and (stage.last or day) > self.until)
        ]
        end = min((stage.first for stage in later), default=None)
        return [
            *(
                s if (s.last or np.inf) <= day else replace(s, last=end and max(end, s.first))
                for s in known
            ),
            *later,
        ]


def fill_periods(fill: Series) -> list[tuple[float, float]]:
    """From when to when the fill rose. A change within the survey's error is no rise."""
    periods: list[tuple[float, float]] = []
    top = fill.values[0] if len(fill) else 0.0
    for before, day, height in zip(fill.days, fill.days[1:], fill.values[1:], strict=False):
        if height > top + _SURVEY_ERROR:
            joined = periods and before - periods[-1][1] < _SHORTEST_PAUSE
            periods.append((periods.pop()[0] if joined else float(before), float(day)))
            top = height
        elif height < top - _DUG_OUT:
            top = height
    return periods


def first_impoundment(level: Series) -> tuple[float, float] | None:
    """From when to when the reservoir first rose, far and for good, or has so far."""
    if not len(level) or (rise := np.ptp(level.values)) < _LEAST_IMPOUNDMENT:
        return None
    highest, lowest = np.maximum.accumulate(level.values), level.values.min()
    # It is full once it stands near the top for a while: a wet year's new record is no impoundment.
    later = np.interp(level.days + _STANDS, level.days, highest)
    full = int(np.argmax((highest >= highest[-1] - rise / 4) & (later - highest <= 0.02 * rise)))
    half = int(np.argmax(highest >= lowest + rise / 2))
    # A reservoir in operation comes down again, or has been up before.
    if level.values[0] > lowest + rise / 4 or level.values[half:].min() < lowest + rise / 3:
        return None
    begun = np.flatnonzero(level.values[: half + 1] <= level.values[0] + min(0.05 * rise, 3))[-1]
    return float(level.days[begun]), float(level.days[full])


def is_newly_filled(level: Series) -> bool:
    """Until it has run for a year, its past says nothing of a typical one."""
    found = first_impoundment(level)
    return found is not None and level.days[-1] - found[1] < YEAR


def find_stages(fill: Series, level: Series, crest: float | None = None) -> list[Stage]:
    periods, impoundment = fill_periods(fill), first_impoundment(level)
    stages = [Stage("filling", *period) for period in periods]
    stages += [Stage("pause", a[1], b[0]) for a, b in pairwise(periods)]
    if periods:
        end, topped = periods[-1][1], crest is None or fill.values.max() >= crest - BELOW_CREST
        # A fill that was rising until near its last survey may have gone on since.
        if fill.days[-1] - end < _SHORTEST_PAUSE and not (crest and topped):
            stages[len(periods) - 1] = Stage("filling", periods[-1][0])
        else:
            wetted = impoundment[0] if impoundment and impoundment[0] >= end else None
            stages.append(Stage("rest" if topped else "pause", end, wetted))
    if impoundment:
        done = level.days[-1] - impoundment[1] > 2 * _SHORTEST_PAUSE
        stages.append(Stage("impoundment", impoundment[0], impoundment[1] if done else None))
        stages += [Stage("operation", impoundment[1])] * bool(done)
    return sorted(stages, key=lambda stage: stage.first)
