"""What a zone's fill must meet, and what the engineer states about one lift."""

import math
from dataclasses import dataclass, field

import numpy as np

from dam_gui.support.arrays import Floats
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
    "area_share": (0, 100),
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

    def check(self) -> None:
        if self.target is None:
            raise InputError(words("specification.no_limit"))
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
        assert self.target is not None
        if self.criterion == "density":
            return np.full(p5.shape, self.target)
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

    def moisture_breaks(self, moisture: Floats) -> Floats:
        """1 where the moisture is outside its limits, else 0."""
        wet = moisture > (self.max_moisture or math.inf)
        return np.asarray(wet | (moisture < (self.min_moisture or 0)), dtype=float)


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
        _require(words("quantity.drum_width"), self.drum_width, 0.3, 10)
        _require(words("quantity.cell"), self.cell, 0.05, 10)
        _require(words("quantity.simulations"), self.simulations, 100, 2000)
        for name, value in self.stated.items():
            _require(words(f"input.{name}"), value, *STATED[name])


def _require(name: str, value: float | None, least: float, most: float) -> None:
    if value is not None and not least <= value <= most:
        raise InputError(
            words("specification.out_of_range", name=name, least=least, most=most, value=value)
        )
