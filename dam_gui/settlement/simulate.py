"""Synthetic rockfill records with a known truth, for the example, the tests and the benchmarks."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from dam_gui.settlement.models.factors import smoothed
from dam_gui.settlement.records.loads import Environment
from dam_gui.settlement.records.series import Series
from dam_gui.support.arrays import Floats
from dam_gui.support.clock import YEAR, days_of

CREEP_LAWS: dict[str, Callable[[Floats], Floats]] = {
    "logarithmic": lambda years: np.log1p(years / 0.6),
    "hst": lambda years: 0.04 * years + np.log(years + 1 / YEAR),
    "hyperbolic": lambda years: years / (2.5 + years),
    "exponential": lambda years: -np.expm1(-years / 4),
    "power": lambda years: years**0.4,
    "two-stage": lambda years: -np.expm1(-years / 0.8) + 0.035 * years,
}
START = float(days_of("2007-01-01"))


@dataclass(frozen=True)
class Behaviour:
    """How one point settles. Amounts are in mm, downwards."""

    law: str = "logarithmic"
    creep: float = 120
    """Over the first 17 years."""
    water: float = 8
    """From the lowest operating level to the highest."""
    water_lag: float = 20
    season: float = 1.5
    wetting: float = 0
    """Collapse as the reservoir first reaches each level."""
    noise: float = 0.5
    wander: float = 0
    """The spread of an error that lasts for months, as a benchmark's own movement does."""


def simulate_environment(years: float, seed: int, filling: bool = False) -> Environment:
    rng = np.random.default_rng(seed)
    age = np.arange(round(years * YEAR) + 1.0)
    turn = 2 * np.pi * age / YEAR
    level = 462 + 6 * np.sin(turn - 3.6) + 3.2 * _weather(rng, len(age), 25, 60)
    if filling:
        level -= 45 * np.clip(1 - age / (1.5 * YEAR), 0, 1) ** 1.5
    temperature = 16 - 11 * np.cos(turn - 0.3) + 2.5 * _weather(rng, len(age), 1, 4)
    wet = rng.random(len(age)) < 0.3 - 0.15 * np.cos(turn)
    rain = wet * rng.gamma(0.8, 12, len(age))
    loads = {"level": np.minimum(level, 471.5), "temperature": temperature, "rain": rain}
    return Environment({name: Series(START + age, v.round(2)) for name, v in loads.items()})


def simulate_point(
    environment: Environment, behaviour: Behaviour, seed: int, spacing: int = 7
) -> Series:
    rng = np.random.default_rng(seed)
    days, level = environment.series["level"].days, environment.series["level"].values
    law = CREEP_LAWS[behaviour.law]
    start, end = law(np.array([0.0, 17.0]))
    depth = np.maximum(level - 400, 0) / 70
    highest = np.maximum.accumulate(level)
    truth = (
        behaviour.creep * (law((days - days[0]) / YEAR) - start) / (end - start)
        + behaviour.water * smoothed(depth**2, behaviour.water_lag) / 0.5
        - behaviour.season * smoothed(environment.series["temperature"].values, 30) / 10
        + behaviour.wetting * (highest - highest[0]) / 50
        + behaviour.wander * _weather(rng, len(days), 1, 120)
    )
    read = truth - truth[0] + behaviour.noise * rng.standard_normal(len(days))
    return Series(days[::spacing], read[::spacing].round(2))


def _weather(rng: np.random.Generator, count: int, quick: float, slow: float) -> Floats:
    """Smooth random variation with a spread of one."""
    wave = smoothed(smoothed(np.r_[0, rng.standard_normal(count + 500)], quick), slow)[501:]
    return np.asarray(wave / wave.std())
