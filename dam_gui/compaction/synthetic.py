"""Simulated pits and roller tracks, whose truth is known. Nothing here was measured."""

from collections.abc import Sequence

import numpy as np

from dam_gui.support.arrays import Floats

TABLE_2 = {
    "moisture": (8.526, 0.2756, 8.0, 9.4),
    "p5": (42.38486, 4.54036, 2.35559, 48.2),
    "thickness": (0.2556, 0.03186, 0.16, 0.31),
    "humidity": (44.7528, 17.28726, 11.058, 72.42679),
    "passes": (19.7, 5.667, 9.0, 36.0),
    "dry_density": (2.2104, 0.01702, 2.17, 2.25),
}
"""The paper's mean, standard deviation, least and greatest."""


def true_density(inputs: dict[str, Floats]) -> Floats:
    """A gravelly core: rolling gains less and less, and there is a best moisture."""
    return np.asarray(
        2.2300
        - 0.30 * np.exp(-inputs["passes"] / 6)
        - 0.030 * (inputs["moisture"] - 8.3) ** 2
        + 0.0016 * (np.maximum(inputs["p5"], 36) - 42.4)
        - 0.20 * (inputs["thickness"] - 0.2556)
        - 0.00012 * (inputs["humidity"] - 44.8)
    )


def like_table_2(name: str, values: Floats, fixed: int = 0) -> Floats:
    """`values` stretched to the paper's statistics; the last `fixed` stay as they are."""
    mean, deviation, least, most = TABLE_2[name]
    values, free = values.astype(float), np.arange(len(values)) < len(values) - fixed
    for extreme, pick in ((least, np.argmin), (most, np.argmax)):
        place = np.flatnonzero(free)[pick(values[free])]
        values[place], free[place] = extreme, False
    for _ in range(200):
        moved = mean + (values - values.mean()) * deviation / values.std(ddof=1)
        values[free] = moved[free].clip(least, most)
    return values


def rolled_lanes(
    lanes: Sequence[tuple[float, int]], length: float, speed: float = 2.5, static: int = 0
) -> dict[str, Floats]:
    """Five fixes a second of a roller going to and fro from x = 0, lane by lane.

    A lane is its y and its number of passes, the first `static` of them without vibration.
    The log pauses while the roller changes lane. `time` is in seconds.
    """
    steps = round(length / (speed / 3.6 * 0.2))
    along, parts, clock = np.linspace(0, length, steps + 1), [], 0.0
    for y, passes in lanes:
        for number in range(passes):
            x = along[::-1] if number % 2 else along
            time = clock + 0.2 * np.arange(len(x))
            parts.append([time, x, np.full(len(x), y), np.full(len(x), float(number >= static))])
            clock = time[-1] + 0.2
        clock += 20
    return dict(zip(("time", "x", "y", "vibration"), np.concatenate(parts, axis=1), strict=True))
