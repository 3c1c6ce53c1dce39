"""A zone's volumes, statistics and control limits."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from dam_gui.compaction.acceptance.measures import Measures
from dam_gui.compaction.acceptance.verdicts import Verdict
from dam_gui.compaction.quality.results import Place
from dam_gui.compaction.quality.span import Span
from dam_gui.support.arrays import Floats
from dam_gui.support.geometry import Axis
from dam_gui.support.hashing import fingerprint

LEAST_CHARTED = 8
"""Fewer places give no control limits."""
_D2, _D4 = 1.128, 3.267
"""Shewhart's constants for the range of two values."""


@dataclass(frozen=True)
class PlacedLift:
    name: str
    day: float
    """When its rolling began, or else of its first pit: rework moves no lift to a later month."""
    measures: Measures
    verdict: Verdict | None = None
    """None where it is not assessed."""
    current: bool = False
    """The verdict rests on today's data, and on the limits in force."""
    released: bool = False
    log: str = ""
    """A text that changes with its log and boundary."""

    @property
    def volume(self) -> float:
        """NaN where it is not known. A log may have grown since a verdict that is out of date."""
        return self.measures.volume if self.current or self.released else np.nan


@dataclass(frozen=True)
class ControlLimits:
    """Of the charts of individual values and of moving ranges, at three standard errors."""

    lower: float
    upper: float
    mean_range: float
    upper_range: float


@dataclass(frozen=True)
class ZoneQuality:
    """A figure that cannot be had is NaN."""

    zone: str
    lifts: tuple[PlacedLift, ...]
    places: tuple[Place, ...]
    """In order of time."""

    @cached_property
    def counted(self) -> list[Place]:
        return [place for place in self.places if place.counted]

    @cached_property
    def densities(self) -> Floats:
        return np.array([place.lowest.density for place in self.counted])

    @cached_property
    def measured(self) -> dict[str, float]:
        """The volume of each lift that has one."""
        return {lift.name: lift.volume for lift in self.lifts if np.isfinite(lift.volume)}

    @property
    def volume(self) -> float:
        return sum(self.measured.values()) or np.nan

    @property
    def sampled(self) -> int:
        """The places within that volume."""
        return sum(place.results[0].lift in self.measured for place in self.counted)

    @property
    def mean(self) -> float:
        return float(self.densities.mean()) if self.counted else np.nan

    @property
    def deviation(self) -> float:
        return float(self.densities.std(ddof=1)) if len(self.counted) > 1 else np.nan

    @property
    def pass_rate(self) -> float:
        """% of the places that have a limit."""
        return _share([place.passed for place in self.counted if place.judged])

    @property
    def first_time_rate(self) -> float:
        return _share([place.passed_first_time for place in self.counted if place.judged])

    @property
    def control(self) -> ControlLimits | None:
        if len(self.counted) < LEAST_CHARTED:
            return None
        step = float(np.abs(np.diff(self.densities)).mean())
        return ControlLimits(
            self.mean - 3 * step / _D2, self.mean + 3 * step / _D2, step, _D4 * step
        )


@dataclass(frozen=True)
class FillQuality:
    span: Span
    zones: tuple[ZoneQuality, ...]
    axis: Axis | None = None
    unplaced_lifts: tuple[str, ...] = ()
    """Those left out only because their date or elevation is not known."""
    unplaced_pits: int = 0
    """Left out with them, or for the same reason."""

    def fingerprints(self) -> dict[str, str]:
        """By the name of each lift and pit; a lift and a pit of one name share theirs."""
        found: dict[str, str] = {}

        def note(name: str, texts: object, *numbers: float) -> None:
            known = np.nan_to_num(np.round(numbers, 6), nan=-1e30) + 0.0
            found[name] = fingerprint(found.get(name, ""), str(texts), known)[:16]

        for zone in self.zones:
            for lift in zone.lifts:
                verdict = lift.verdict.name if lift.verdict is not None else ""
                about = zone.zone, verdict, lift.current, lift.log
                note(lift.name, about, lift.day, lift.volume, lift.measures.elevation)
            for place in zone.places:
                for result in place.results:
                    about_pit = zone.zone, result.lift, result.state.value, place.results[0].pit
                    figures = result.day, result.density, result.moisture, result.limit
                    note(result.pit, about_pit, *figures)
        return found


def _share(passed: list[bool]) -> float:
    return 100 * sum(passed) / len(passed) if passed else np.nan
