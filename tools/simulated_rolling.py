"""Lifts as two rollers drive them: at an angle, with turns, overlaps, noise and drop-outs."""

import numpy as np
import pandas as pd

from dam_gui.support.arrays import Floats
from dam_gui.support.geometry import Axis
from tools.simulated_sites import START

DRUM = 2.13
AXIS = Axis((512_000, 3_301_000), (512_000 + 81.915, 3_301_000 + 57.358))
"""At 35°."""


def on_site(chainage: object, offset: object) -> dict[str, Floats]:
    return dict(zip("xy", AXIS.to_site(np.column_stack([chainage, offset])).T, strict=True))


def boundary(length: float, lanes: int, spacing: float = 1.9, more: float = 0) -> pd.DataFrame:
    width = spacing * (lanes - 1) + 0.9 + more
    return pd.DataFrame(on_site([0, length, length, 0], [-0.9, -0.9, width, width]))


def driven(
    passes: list[int],
    length: float = 30,
    seed: int = 0,
    *,
    spacing: float = 1.9,
    speeds: tuple[float, ...] = (2.5,),
    z: float = 100,
    height_noise: float = 0.02,
    hours: float = 0,
    lost: float = 0,
    step: float = 0.2,
    early: tuple[int, float] = (-1, 0),
    quiet: tuple[int, float, float] = (-1, 0, 0),
) -> pd.DataFrame:
    """Each roller takes half the lanes, and turns beyond their ends. `lost` is the share of the
    fixes that drop out, 6 to 20 s at a time. In the lane of `early` one turn is made so far
    short, and in that of `quiet` one pass has no vibration between two chainages."""
    rng, parts = np.random.default_rng(seed), []
    for machine, lanes in enumerate(np.array_split(np.arange(len(passes)), 2)):
        marks, side = [], 0
        for lane in lanes:
            for k in range(passes[lane] + bool(passes[lane])):
                side = (side + bool(k)) % 2
                along = length + rng.uniform(0.5, 2) if side else -rng.uniform(0.5, 2)
                if (lane, k) == (early[0], 3):
                    along = length - early[1] if side else early[1]
                marks.append(
                    (along, spacing * lane + rng.normal(0, 0.03), speeds[k % len(speeds)], lane, k)
                )
        if not marks:
            continue
        u, v, speed, lane, number = np.transpose(marks)
        clock = np.r_[0, np.cumsum(np.hypot(np.diff(u), np.diff(v)) * 3.6 / speed[1:])]
        time = np.arange(0, clock[-1], step)
        for _ in range(round(lost * clock[-1] / 13)):
            start = rng.uniform(0, clock[-1])
            time = time[(time < start) | (time > start + rng.uniform(6, 20))]
        along, leg = np.interp(time, clock, u), np.searchsorted(clock, time)
        off = (lane[leg] == quiet[0]) & (number[leg] == 2) & (along > quiet[1]) & (along < quiet[2])
        noise = rng.normal(0, [[0.02], [0.02], [height_noise]], (3, len(time)))
        columns = on_site(along + noise[0], np.interp(time, clock, v) + noise[1]) | {
            "z": z + noise[2]
        }
        stamps = START + pd.to_timedelta((time + 3600 * hours).round(1), "s")
        parts.append(
            pd.DataFrame(columns)
            .round(3)
            .assign(time=stamps, vibration=1.0 - off, machine=f"R{machine}")
        )
    return pd.concat(parts, ignore_index=True).sort_values("time", kind="stable")
