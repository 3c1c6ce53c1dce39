"""The test pits of one zone, and what each input is called and belongs to."""

from dataclasses import dataclass, fields, replace
from typing import Any

import numpy as np

from dam_gui.support.arrays import Floats, Ints, Mask
from dam_gui.support.bounds import require_alike
from dam_gui.support.messages import Message, message

MATERIAL = ("moisture", "p5", "cu", "cc")
ROLLING = ("thickness", "static_passes", "passes", "speed", "force")
WEATHER = ("temperature", "humidity")
RESPONSE = ("cmv", "frequency", "amplitude")
"""What the roller measures of itself."""
MEASURED_BY_CELL = ROLLING + WEATHER + RESPONSE
"""Every other input, a site's own included, is known only at pits and is simulated elsewhere."""
GROUPS = ("material", "rolling", "weather", "other")


def input_message(name: str) -> Message | str:
    """An input with its unit. A site's own column keeps its name."""
    return (
        message(f"input.{name}") if name in (*MATERIAL, *MEASURED_BY_CELL, "dry_density") else name
    )


def group_of(name: str) -> str:
    known = {"material": MATERIAL, "rolling": ROLLING + RESPONSE, "weather": WEATHER}
    return next((group for group, names in known.items() if name in names), "other")


@dataclass(frozen=True)
class Pits:
    """One entry a pit. What is not known is NaN, or an empty text."""

    names: tuple[str, ...]
    lifts: tuple[str, ...]
    retest_of: tuple[str, ...]
    x: Floats
    y: Floats
    days: Floats
    """A whole number where a pit is dated by its day alone."""
    density: Floats
    vibrating: Floats
    """Passes known to have been vibrating."""
    inputs: dict[str, Floats]

    def __post_init__(self) -> None:
        columns = self.x, self.y, self.days, self.density, self.vibrating, *self.inputs.values()
        require_alike(self.names, self.lifts, self.retest_of, *columns)

    def __len__(self) -> int:
        return len(self.names)

    @property
    def dug_by(self) -> Floats:
        """The end of the day for a pit dated by day alone, and infinity for one with no date."""
        return np.where(np.isnan(self.days), np.inf, self.days + (self.days % 1 == 0))

    def column(self, name: str) -> Floats:
        return self.inputs.get(name, np.full(len(self), np.nan))

    def matrix(self, names: tuple[str, ...]) -> Floats:
        return np.array([self.column(name) for name in names]).reshape(len(names), len(self)).T

    def numbers(self) -> Floats:
        """(quantities, pits): all that is known of them but their names."""
        inputs = [self.inputs[name] for name in sorted(self.inputs)]
        return np.array([self.x, self.y, self.days, self.density, self.vibrating, *inputs])

    def take(self, rows: Ints | Mask) -> Pits:
        chosen = np.arange(len(self))[rows]

        def part(values: Any) -> Any:
            if isinstance(values, dict):
                return {name: column[chosen] for name, column in values.items()}
            return tuple(values[i] for i in chosen) if isinstance(values, tuple) else values[chosen]

        return Pits(*(part(getattr(self, field.name)) for field in fields(self)))

    def measured(self) -> Pits:
        """Without the inputs that none of them has."""
        return replace(self, inputs={n: c for n, c in self.inputs.items() if np.isfinite(c).any()})

    def of_lift(self, lift: str) -> Pits:
        return self.take(np.array([name == lift for name in self.lifts], dtype=bool))

    def lift_numbers(self) -> Ints:
        """Equal for pits of one lift. A pit that names no lift has a number of its own."""
        numbers: dict[str | int, int] = {}
        found = [numbers.setdefault(lift or i, len(numbers)) for i, lift in enumerate(self.lifts)]
        return np.array(found, dtype=np.int64)

    def usable_inputs(self) -> tuple[str, ...]:
        """Those that vary and that at least half the pits have."""
        return tuple(
            name
            for name, column in self.inputs.items()
            if 2 * np.isfinite(column).sum() >= len(self) > 0
            and np.nanmax(column) - np.nanmin(column) > 1e-9
        )


def filled(x: Floats, fill: Floats | None = None) -> Floats:
    """`x` with its gaps filled, by default with each column's median."""
    return np.where(np.isfinite(x), x, np.nanmedian(x, axis=0) if fill is None else fill)
