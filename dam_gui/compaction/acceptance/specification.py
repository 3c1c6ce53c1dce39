"""What a zone's fill must meet, and what the engineer states about one lift."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from dam_gui.compaction.pits.gradation import Grading
from dam_gui.compaction.roller.pass_counts import Counting
from dam_gui.support.arrays import Floats
from dam_gui.support.bounds import Moment
from dam_gui.support.clock import Day
from dam_gui.support.errors import InputError
from dam_gui.support.messages import words

CONFIDENCE = 0.95
RULES = {
    "min_vibrating": (0, 100),
    "min_static": (0, 100),
    "max_speed": (0, 100),
    "max_thickness": (0, 5),
    "min_moisture": (0, 100),
    "max_moisture": (0, 100),
    "optimum_moisture": (0, 100),
    "dry_of_optimum": (0, 50),
    "wet_of_optimum": (0, 50),
    "area_share": (0, 100),
    "largest_patch": (1, 1e4),
    "least_pits": (1, 100),
    "pit_area": (0, 1e7),
    "pit_volume": (0, 1e7),
    "pit_share": (0, 100),
    "pit_floor": (0, 100),
}
"""The fields of a specification beside its density limit, and their bounds."""
STATED = {
    "thickness": (0.01, 5),
    "force": (1, 2000),
    "temperature": (-50, 60),
    "humidity": (0, 100),
}
"""What may be stated for a lift, and within which bounds."""
CRITERIA = {
    "density": (0.01, 10),
    "compaction": (50, 120),
    "relative": (0.1, 1.5),
    "porosity": (2, 70),
}


@dataclass(frozen=True)
class Reference:
    """The laboratory's densities, g/cm³, at one P5."""

    p5: float
    densest: float
    loosest: float | None = None


@dataclass(frozen=True)
class SieveLimit:
    """One point of a grading envelope: the least and the most % that may pass a size in mm."""

    size: float
    least: float = 0
    most: float = 100


@dataclass(frozen=True)
class Specification:
    """None sets no limit."""

    criterion: str = "density"
    target: float | None = None
    references: tuple[Reference, ...] = ()
    """One holds for any P5; between several the densities are interpolated."""
    specific_gravity: float = 2.70
    min_vibrating: float | None = None
    min_static: float | None = None
    max_speed: float | None = None
    max_thickness: float | None = None
    min_moisture: float | None = None
    max_moisture: float | None = None
    area_share: float = 95
    least_pits: float = 3
    pit_area: float | None = None
    pit_volume: float | None = None
    pit_share: float = 90
    pit_floor: float = 98
    largest_patch: float = 5
    """m² of connected ground that may fail."""
    optimum_moisture: float | None = None
    """For the pits that give none of their own."""
    dry_of_optimum: float | None = None
    wet_of_optimum: float | None = None
    envelope: tuple[SieveLimit, ...] = ()

    def check(self) -> None:
        for sieve in self.envelope:
            _require(words("quantity.sieve_size"), sieve.size, 0.001, 5000)
            _require(words("quantity.most_passing"), sieve.most, 0, 100)
            _require(words("quantity.least_passing"), sieve.least, 0, sieve.most)
        _require(words(f"criterion.{self.criterion}"), self.target, *CRITERIA[self.criterion])
        _require(words("quantity.specific_gravity"), self.specific_gravity, 1.5, 5)
        for name, bounds in RULES.items():
            _require(words(f"rule.{name}"), getattr(self, name), *bounds)
        if (self.min_moisture or 0) > (self.max_moisture or 100):
            raise InputError(words("specification.moisture_reversed"))
        if self.criterion in ("compaction", "relative"):
            if not self.references:
                raise InputError(words("specification.no_reference"))
            if len({reference.p5 for reference in self.references}) < len(self.references):
                raise InputError(words("specification.repeated_p5"))
            for reference in self.references:
                _require(words("quantity.densest"), reference.densest, 0.5, 3.5)
                if self.criterion == "relative":
                    loosest = reference.loosest or 0
                    _require(words("quantity.loosest"), loosest, 0.5, reference.densest)

    def limit(self, p5: Floats) -> Floats:
        """The least dry density at each P5; the strictest one where P5 is not known."""
        if self.target is None or self.criterion == "density":
            return np.full(p5.shape, self.target or np.nan)
        if self.criterion == "porosity":
            return np.full(p5.shape, self.specific_gravity * (1 - self.target / 100))
        table = np.array(sorted((r.p5, r.densest, r.loosest or 0) for r in self.references))
        at = np.r_[p5.ravel(), table[:, 0]]
        densest, loosest = (np.interp(at, table[:, 0], table[:, k]) for k in (1, 2))
        if self.criterion == "compaction":
            limits = densest * self.target / 100
        else:
            limits = densest * loosest / (densest - self.target * (densest - loosest))
        return np.asarray(
            np.where(np.isnan(p5), limits[p5.size :].max(), limits[: p5.size].reshape(p5.shape))
        )

    def counting(self, unrecorded_vibrate: bool = False) -> Counting:
        return Counting(self.min_vibrating or 0, self.max_speed, unrecorded_vibrate)

    @property
    def about_optimum(self) -> bool:
        return (self.dry_of_optimum, self.wet_of_optimum) != (None, None)

    @property
    def limits_moisture(self) -> bool:
        return bool(self.min_moisture or self.max_moisture or self.about_optimum)

    def moisture_breaks(self, moisture: Floats, optimum: Floats | float = np.nan) -> Floats:
        """1 where the moisture is outside its limits, 0 where within, NaN where not known."""
        off = moisture - np.where(np.isnan(optimum), self.optimum_moisture or np.nan, optimum)
        dry, wet = (np.inf if d is None else d for d in (self.dry_of_optimum, self.wet_of_optimum))
        breaks = (moisture > (self.max_moisture or np.inf)) | (moisture < (self.min_moisture or 0))
        breaks |= (off > wet + 1e-9) | (off < -dry - 1e-9)
        return np.where(breaks, 1.0, 0 * (off if self.about_optimum else moisture))

    def grading_breaks(self, grading: Grading | None) -> float:
        """As `moisture_breaks`. A curve must reach every size of the envelope to be within it."""
        if grading is None or not self.envelope:
            return np.nan
        passing, least, most = np.transpose(
            [(grading.passing_at(s.size), s.least, s.most) for s in self.envelope]
        )
        return (
            1.0 if ((passing < least - 1e-9) | (passing > most + 1e-9)).any() else 0 * passing.sum()
        )


@dataclass(frozen=True)
class Revision:
    """A zone's specification as it was set at one time."""

    specification: Specification
    made: Moment | None = None
    """None for one from before specifications were dated."""
    since: Day | None = None
    """It holds for the lifts begun from this day; with None, for all that are not yet released."""


def in_force(revisions: Sequence[Revision], day: float) -> Revision | None:
    return next((r for r in reversed(revisions) if r.since is None or r.since <= day), None)


@dataclass(frozen=True)
class LiftSetup:
    zone: str | None = None
    """None takes it from the lift's pits."""
    drum_width: float = 2.13
    cell: float | None = None
    """None is 0.5 m, or a cell export's own size."""
    simulations: int = 100
    stated: dict[str, float] = field(default_factory=dict)
    """Any of `STATED`, for the cells whose records give none."""
    unrecorded_vibrate: bool = False
    """The engineer states that passes with no record of vibration were vibrating."""

    def check(self) -> None:
        check_drum_width(self.drum_width)
        _require(words("quantity.cell"), self.cell, 0.05, 10)
        _require(words("quantity.simulations"), self.simulations, 100, 2000)
        for name, value in self.stated.items():
            _require(words(f"input.{name}"), value, *STATED[name])


def _require(name: str, value: float | None, least: float, most: float) -> None:
    if value is not None and not least <= value <= most:
        raise InputError(
            words("specification.out_of_range", name=name, least=least, most=most, value=value)
        )


def check_drum_width(width: float) -> None:
    _require(words("quantity.drum_width"), width, 0.3, 10)
