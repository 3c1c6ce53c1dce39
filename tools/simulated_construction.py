"""Simulated rockfill dams from the first lift to a full reservoir, with a known truth."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.signal import fftconvolve

from dam_gui.settlement.models.factors import smoothed
from dam_gui.settlement.records.series import Series
from dam_gui.support.arrays import Floats
from dam_gui.support.clock import YEAR
from dam_gui.support.geometry import Outline

# Creep after a unit load, by days. The last four lie outside the family that the model fits.
CREEP_LAWS: dict[str, Callable[[Floats], Floats]] = {
    "logarithmic": lambda t: np.log1p(t / 25),
    "hyperbolic": lambda t: t / (150 + t),
    "power": lambda t: (1 + t / 10) ** 0.2 - 1,
    "Merchant": lambda t: -np.expm1(-t / 140),
    "Burgers": lambda t: -np.expm1(-t / 50) + t / 900,
    "two stages": lambda t: -np.expm1(-t / 20) - 1.5 * np.expm1(-t / 450),
    "stretched": lambda t: -np.expm1(-np.sqrt(t / 200)),
}
CREST_HALF_WIDTH = 5.0


@dataclass(frozen=True)
class Cell:
    offset: float
    elevation: float
    readings: Series
    truth: Series


@dataclass(frozen=True)
class SimulatedDam:
    law: str
    outline: Outline
    fill: Series
    level: Series
    topped_out: float
    full: float
    cells: dict[str, Cell]


def simulate_dam(seed: int, start: float = 19_400.0, base: float = 700.0) -> SimulatedDam:
    """The height, schedule, stiffness, stress under the slopes and noise all vary with the seed."""
    rng, law = np.random.default_rng(seed), list(CREEP_LAWS)[seed % len(CREEP_LAWS)]
    height, slope = rng.uniform(80, 220), rng.uniform(1.3, 1.7)
    age = np.arange(round(9 * YEAR), dtype=float)
    working = (age + rng.uniform(0, YEAR)) % YEAR > rng.choice([0, 60, 110])
    pace = working * np.exp(rng.choice([0, 3]) * smoothed(rng.standard_normal(len(age)), 40.0))
    top = int(rng.uniform(550, 1100))
    while not working[top - 30 : top + 1].all():  # the last lifts are placed in one go
        top += 1
    fill = base + height * np.minimum(np.cumsum(pace) / pace[: top + 1].sum(), 1)
    top = int(np.argmax(fill >= fill[-1] - 1e-9))
    begun = top + int(rng.uniform(360, 480))
    full = begun + int(rng.uniform(120, 330))
    hold = np.array([0, 0.4, 0.4 + rng.choice([0.01, 0.2]), 1]) * (full - begun) + begun
    level = np.interp(age, hold, base + height * np.array([0.08, 0.55, 0.56, 0.95]))
    turn = 2 * np.pi * (age - full) / YEAR
    level -= np.where(age > full, rng.choice([0, 0.02, 0.06]) * height * (1 - np.cos(turn)), 0)
    level += 1.5 * np.sin(turn) * (age < begun)
    creep = CREEP_LAWS[law](age) / CREEP_LAWS[law](np.array(YEAR))
    modulus, ratio = rng.uniform(50e3, 130e3), rng.uniform(0.12, 0.35)
    stiffening, spreading = rng.uniform(0.7, 1), rng.choice([0.5, 0.5, 6, 15])
    noise, spacing = rng.uniform(0.7, 2), int(rng.choice([7, 7, 7, 10, 14]))
    season, wander = rng.choice([0, 0, 1]) * noise, rng.choice([0, 0, 0.7]) * noise
    cells = {}
    for row, (share, places) in enumerate(
        [(0.27, (-0.6, 0, 0.6)), (0.5, (-0.5, 0, 0.3)), (0.72, (-0.4, 0))]
    ):
        for column, place in enumerate(places):
            below, offset = share * height, round(place * (1 - share) * height * slope)
            surface = base + height - max(abs(offset) - CREST_HALF_WIDTH, 0) / slope
            covered = -spreading * np.logaddexp(-fill / spreading, -surface / spreading)
            depth = np.maximum((covered if offset else fill) - base - below, 0)
            soft = 21e3 * below / modulus * rng.lognormal(0, 0.12)
            pressed = soft * 60 * ((depth + 15) / 60) ** stiffening / stiffening
            head = (np.maximum.accumulate(level) - base) / height
            wet = (
                rng.uniform(0.5, 1.5) * 0.1 * soft * 60 * np.exp(-place) * head ** rng.uniform(2, 3)
            )
            own = ratio * rng.lognormal(0, 0.15)
            truth = pressed + wet + 0.1 * wet[-1] * ((level - base) / height) ** 2
            steps = np.diff(pressed, prepend=pressed[0]) + rng.uniform(1, 2) * np.diff(
                wet, prepend=wet[0]
            )
            steps += 0.3 * soft * np.diff(np.minimum(fill, base + below), prepend=base)
            truth += own * fftconvolve(steps, creep)[: len(age)]
            first = int(np.argmax(fill > base + below + 1))
            truth -= truth[first]
            drift = smoothed(rng.standard_normal(len(age)), 90.0) * np.sqrt(180)
            read = (
                truth
                + noise * rng.standard_normal(len(age))
                + wander * drift
                + season * np.sin(turn)
            )
            rows = np.arange(first + -first % spacing, full + 420, spacing)
            cells[f"ES{row + 1}-{column + 1}"] = Cell(
                offset,
                round(base + below, 1),
                Series(start + age[rows], read[rows].round(1)),
                Series(start + age, truth),
            )
    fills, levels = (
        Series(start + age, values.round(2))[: full + 420 : spacing] for values in (fill, level)
    )
    toe, crest = round(CREST_HALF_WIDTH + slope * height, 1), round(base + height, 1)
    corners = (-toe, base), (-CREST_HALF_WIDTH, crest), (CREST_HALF_WIDTH, crest), (toe, base)
    return SimulatedDam(law, Outline(corners), fills, levels, start + top, start + full, cells)
