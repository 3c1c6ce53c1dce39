"""What a zone's fill must meet, and what the engineer states about one lift."""

import math
from dataclasses import dataclass, field

import numpy as np

from dam_gui.compaction.pits.table import input_label
from dam_gui.support.arrays import Floats
from dam_gui.support.errors import InputError
from dam_gui.support.language import mark, tr

CONFIDENCE = 0.95
CRITERIA = {
    "density": mark("Least dry density (g/cm³)"),
    "compaction": mark("Least degree of compaction (%)"),
    "relative": mark("Least relative density"),
    "porosity": mark("Greatest porosity (%)"),
}
LIMITS = {
    "min_vibrating": mark("Least vibrating passes"),
    "min_static": mark("Least static passes"),
    "max_speed": mark("Greatest speed (km/h)"),
    "max_thickness": mark("Greatest thickness (m)"),
    "min_moisture": mark("Least moisture (%)"),
    "max_moisture": mark("Greatest moisture (%)"),
}
RULES = {
    "area_share": mark("Area that must pass (%)"),
    "least_pits": mark("Least pits in a lift"),
    "pit_area": mark("One pit for every (m²)"),
    "pit_volume": mark("One pit for every (m³)"),
    "pit_share": mark("Pits that must pass (%)"),
    "pit_floor": mark("No pit under (% of the limit)"),
}
STATED = {
    "thickness": (0.01, 5),
    "force": (1, 2000),
    "temperature": (-50, 60),
    "humidity": (0, 100),
}
"""What may be stated for a lift, and within which bounds."""
_TARGETS = {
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
            raise InputError(
                tr("The specification has no density limit: set one, or give --min-density.")
            )
        _require(tr(CRITERIA[self.criterion]), self.target, *_TARGETS[self.criterion])
        _require(tr("Specific gravity"), self.specific_gravity, 1.5, 5)
        for name, title in (LIMITS | RULES).items():
            most = {"pit_area": 1e7, "pit_volume": 1e7, "max_thickness": 5}.get(name, 100)
            _require(tr(title), getattr(self, name), 1 if name == "least_pits" else 0, most)
        if (self.min_moisture or 0) > (self.max_moisture or 100):
            raise InputError(tr("The least moisture is above the greatest."))
        if self.criterion in ("compaction", "relative"):
            if not self.references:
                raise InputError(tr("This criterion needs the laboratory's reference density."))
            if len({reference.p5 for reference in self.references}) < len(self.references):
                raise InputError(tr("Each reference density needs a P5 of its own."))
            for reference in self.references:
                _require(tr("Maximum dry density (g/cm³)"), reference.densest, 0.5, 3.5)
                if self.criterion == "relative":
                    loosest = reference.loosest or 0
                    _require(tr("Minimum dry density (g/cm³)"), loosest, 0.5, reference.densest)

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
        _require(tr("Drum width (m)"), self.drum_width, 0.3, 10)
        _require(tr("Cell size (m)"), self.cell, 0.05, 10)
        _require(tr("Simulations"), self.simulations, 100, 2000)
        for name, value in self.stated.items():
            _require(input_label(name), value, *STATED[name])


def _require(name: str, value: float | None, least: float, most: float) -> None:
    if value is not None and not least <= value <= most:
        raise InputError(
            tr(
                "{name} must be from {least:g} to {most:g}, not {value:g}.",
                name=name,
                least=least,
                most=most,
                value=value,
            )
        )
