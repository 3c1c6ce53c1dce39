"""What a settlement depends on: water, season and time (the paper's eqs. 2-5, and more).

Every factor on a day uses the loads up to that day only.
"""

from dataclasses import dataclass
from enum import Enum
from typing import Self

import numpy as np

from dam_gui.settlement.records.load_registry import LOADS
from dam_gui.settlement.records.loads import Loads
from dam_gui.settlement.records.series import Series
from dam_gui.settlement.records.stages import fill_periods
from dam_gui.support.arrays import Floats, Ints, Mask
from dam_gui.support.clock import YEAR, Day
from dam_gui.support.compiling import compiled

# θ starts this many days before the first reading, where ln θ would otherwise be minus infinity.
_HEAD_START = 22
_KNOTS = 8
_FEWEST_FOR_SEASON = 12


class Part(Enum):
    FILL = "fill"
    """The compression, at once, under the fill above."""
    WATER = "water"
    SEASON = "season"
    """The yearly cycle, temperature and rain."""
    CREEP = "creep"
    LEARNED = "learned"
    """What the LSTM and the SVR add to their backbone."""


@dataclass(frozen=True)
class Group:
    """Factors of one kind, as (days, factors). They share one prior in a regression."""

    name: str
    part: Part
    columns: Floats


@dataclass(frozen=True)
class Scale:
    """How a load varied in ordinary operation, and the extremes at which readings were taken."""

    centre: float
    spread: float
    least: float
    most: float


@dataclass(frozen=True)
class Basis:
    """What the factors take from the training record."""

    start: Day
    span: float
    seasonal: bool
    scales: dict[str, Scale]
    knots: Floats
    """Standardised levels at which the response may bend; the last `_KNOTS` are operating ones."""
    fillings: Floats

    @classmethod
    def of(
        cls, start: float, readings: Series, loads: Loads, names: list[str], fillings: Floats
    ) -> Self:
        at = loads.index(readings.days)
        # The first part of a record often holds first filling, which would swamp the scales.
        operation = slice(at[0] + int(0.3 * readings.span), at[-1] + 1)
        scales, knots = {}, np.empty(0)
        for name in names:
            usual, read = loads.values[name][operation], loads.values[name][at]
            spread = max(usual.std(), 0.05 * read.std())
            scales[name] = Scale(usual.mean(), spread, read.min(), read.max())
        if level := scales.get("level"):
            usual = (loads.values["level"][operation] - level.centre) / level.spread
            knots = np.quantile(usual, (np.arange(_KNOTS) + 0.5) / _KNOTS)
            if (lowest := (level.least - level.centre) / level.spread) < usual.min() - 1:
                knots = np.r_[np.linspace(lowest, usual.min(), 4)[1:], knots]
        # In a single year, a cycle cannot be told from a bend in the trend.
        seasonal = readings.span >= 1.5 * YEAR and len(readings) >= _FEWEST_FOR_SEASON
        if "fill" in scales:
            # Filling stops for the rains each year, which is no cycle of the dam's own.
            periods = fill_periods(Series(loads.days, loads.values["fill"])[: at[-1] + 1][::7])
            seasonal &= not periods or readings.days[-1] - periods[-1][1] >= 1.5 * YEAR
            scales = {n: s for n, s in scales.items() if seasonal or not LOADS[n].memories}
        span = float(readings.days[-1] - start)
        return cls(start, span, seasonal, scales, knots, fillings[fillings > start])

    def standard(self, loads: Loads, name: str) -> Floats:
        return (loads.values[name] - self.scales[name].centre) / self.scales[name].spread

    def outside(self, loads: Loads, days: Floats) -> Mask:
        """Where a load lies clearly beyond all that training saw."""
        beyond = np.zeros(len(days), bool)
        for name, scale in self.scales.items():
            if (margin := LOADS[name].range_margin) is not None:
                values = loads.values[name][loads.index(days)]
                beyond |= (
                    np.maximum(scale.least - values, values - scale.most) > margin * scale.spread
                )
        return beyond

    def age(self, days: Floats) -> Floats:
        return np.maximum(days - self.start, 0)


def paper_factors(basis: Basis, loads: Loads, days: Floats, weather: bool = True) -> list[Group]:
    """The paper's factors, one a group."""
    at = loads.index(days)
    found: dict[Part, dict[str, Floats]] = {part: {} for part in Part}
    if "level" in basis.scales:
        level = basis.standard(loads, "level")
        found[Part.WATER] = {"H": level[at], "H2": level[at] ** 2, "H3": level[at] ** 3}
        found[Part.WATER] |= {f"H{n}": _mean(level, n)[at] for n in LOADS["level"].windows}
    if basis.seasonal:
        found[Part.SEASON] = dict(zip(("sin", "cos"), _harmonic(days, 1).T, strict=True))
    for name, load in LOADS.items():
        if name in basis.scales and name != "level" and (weather or name == "fill"):
            daily, part = basis.standard(loads, name), Part.FILL if name == "fill" else Part.SEASON
            found[part] |= {f"{load.letter}{n}": _mean(daily, n)[at] for n in load.windows}
    theta = (basis.age(days) + _HEAD_START) / 100
    found[Part.CREEP] = {"theta": theta, "ln": np.log(theta)}
    return [
        Group(name, part, values[:, None]) for part in Part for name, values in found[part].items()
    ]


def plain_loads(basis: Basis, loads: Loads, days: Floats) -> list[Group]:
    """A gently bent response to the level, its memory, the season and the temperature."""
    knots = np.r_[basis.knots[:-_KNOTS], basis.knots[-_KNOTS:].reshape(-1, 2).mean(axis=1)]
    water = _water(basis, loads, days, knots, (90,))
    return [*water, *_season(basis, loads, days), *fill_loads(basis, loads, days)]


def rich_loads(basis: Basis, loads: Loads, days: Floats) -> list[Group]:
    """A finer response to each load, rain, and loads that act on one another."""
    at = loads.index(days)
    groups = [*_water(basis, loads, days, basis.knots, (90, 270)), *_season(basis, loads, days)]
    groups += fill_loads(basis, loads, days)
    if basis.seasonal:
        finer = np.hstack([_harmonic(days, k) / (k - 1) for k in (3, 4)])
        groups.append(Group("fine season", Part.SEASON, finer))
    groups += _responses(basis, loads, days, minor=True)
    if "level" not in basis.scales:
        return groups
    level = basis.standard(loads, "level")
    bends = [np.abs(level - knot) for knot in basis.knots[-_KNOTS + 1 :: 2]]
    lagging = [(smoothed(bend, n) - bend)[at] for n in (10.0, 60.0) for bend in bends]
    groups.append(_group("bent memory", Part.WATER, *lagging))
    held = np.clip(level[at], basis.knots[-_KNOTS] - 1.2, basis.knots[-1] + 0.8)[:, None]
    if basis.seasonal:
        groups.append(Group("season by level", Part.SEASON, _harmonic(days, 1) * held))
    if "temperature" in basis.scales:
        warmth = _averages(basis.standard(loads, "temperature"), at, 3, 30)
        groups.append(Group("temperature by level", Part.SEASON, warmth * held))
    return groups


def paper_creep(basis: Basis, loads: Loads, days: Floats) -> list[Group]:
    """Eq. 4: time and its logarithm."""
    logarithm = _group("logarithm", Part.CREEP, np.log(basis.age(days) + _HEAD_START) / 3)
    return [*_time(basis, days), logarithm]


def straight_creep(basis: Basis, loads: Loads, days: Floats) -> list[Group]:
    """An early stage that has died away, then a constant rate."""
    early = Group("early creep", Part.CREEP, _decays(basis, days, -7, -2))
    return [*_time(basis, days), early, *_wetting(basis, loads, days)]


def free_creep(basis: Basis, loads: Loads, days: Floats) -> list[Group]:
    """Creep of any slowing shape: sums of decays cover hyperbolic, power and exponential laws."""
    return [
        *paper_creep(basis, loads, days),
        Group("early creep", Part.CREEP, _decays(basis, days, -7, -2)),
        Group("late creep", Part.CREEP, _decays(basis, days, -2, 1)),
        _group("slow logarithm", Part.CREEP, np.log(basis.age(days) + basis.span / 20)),
        *_wetting(basis, loads, days),
    ]


def matrix(groups: list[Group]) -> Floats:
    return np.hstack([group.columns for group in groups])


def by_part(groups: list[Group], coefficients: Floats, constant: float) -> dict[Part, Floats]:
    """A regression's value, split into its parts. The constant counts as creep."""
    parts = {part: np.zeros(len(groups[0].columns)) for part in Part}
    parts[Part.CREEP] += constant
    edges = np.cumsum([group.columns.shape[1] for group in groups])
    for group, weights in zip(groups, np.split(coefficients, edges[:-1]), strict=True):
        parts[group.part] += group.columns @ weights
    return parts


@compiled
def smoothed(values: Floats, days: float) -> Floats:
    """The exponential average of daily values, starting from the first."""
    share, mean = 1 - np.exp(-1 / days), values[0]
    averages = np.empty(len(values))
    for i in range(len(values)):
        mean += share * (values[i] - mean)
        averages[i] = mean
    return averages


def _water(
    basis: Basis, loads: Loads, days: Floats, knots: Floats, long_memory: tuple[int, ...]
) -> list[Group]:
    if "level" not in basis.scales:
        return []
    level, at = basis.standard(loads, "level"), loads.index(days)
    now = level[at, None]
    return [
        Group("level", Part.WATER, now),
        Group("bends", Part.WATER, np.abs(now - knots)),
        Group("short memory", Part.WATER, _averages(level, at, 3, 10, 30) - now),
        Group("long memory", Part.WATER, _averages(level, at, *long_memory)),
    ]


def fill_loads(basis: Basis, loads: Loads, days: Floats) -> list[Group]:
    """The highest fill so far, levelling off at any height, and the creep that follows it."""
    if not (scale := basis.scales.get("fill")):
        return []
    fill, at = np.maximum.accumulate(basis.standard(loads, "fill")), loads.index(days)
    heights = (np.linspace(scale.least, scale.most, _KNOTS)[1:-1] - scale.centre) / scale.spread
    return [
        _group("fill", Part.FILL, fill[at]),
        Group("fill, levelling off", Part.FILL, np.minimum(fill[at, None], heights)),
        Group("creep under fill", Part.CREEP, _averages(fill, at, 20, 90, 365)),
    ]


def _wetting(basis: Basis, loads: Loads, days: Floats) -> list[Group]:
    """Rockfill collapses once, as the water first reaches it."""
    if "level" not in basis.scales:
        return []
    level, first = basis.standard(loads, "level"), loads.index(np.array([basis.start]))[0]
    highest = np.maximum.accumulate(np.where(loads.days < basis.start, level[first], level))
    return [_group("wetting", Part.WATER, highest[loads.index(days)])]


def _season(basis: Basis, loads: Loads, days: Floats) -> list[Group]:
    cycle = [Group(f"harmonic {k}", Part.SEASON, _harmonic(days, k)) for k in (1, 2)]
    return (cycle if basis.seasonal else []) + _responses(basis, loads, days, minor=False)


def _responses(basis: Basis, loads: Loads, days: Floats, minor: bool) -> list[Group]:
    groups = []
    for name, load in LOADS.items():
        if name in basis.scales and load.memories and load.minor == minor:
            averages = _averages(basis.standard(loads, name), loads.index(days), *load.memories)
            # Showers are nearly independent, so their average shrinks with the root of its length.
            scale = np.sqrt(load.memories) if load.summed else 1
            groups.append(Group(name, Part.SEASON, averages * scale))
    return groups


def _time(basis: Basis, days: Floats) -> list[Group]:
    """A constant rate, and the creep that each first filling sets off."""
    since = np.maximum(days[:, None] - basis.fillings, 0)
    fresh = np.hstack([-np.expm1(-since / time) for time in (90, YEAR, 3 * YEAR)])
    time = _group("time", Part.CREEP, basis.age(days) / basis.span)
    return [time, Group("creep since filling", Part.CREEP, fresh)] if fresh.shape[1] else [time]


def _decays(basis: Basis, days: Floats, first: int, end: int) -> Floats:
    """Exponentials whose time constants are the record's span times these powers of two."""
    return np.exp(-basis.age(days)[:, None] / (basis.span * 2.0 ** np.arange(first, end)))


def _group(name: str, part: Part, *columns: Floats) -> Group:
    return Group(name, part, np.column_stack(columns))


def _averages(load: Floats, at: Ints, *days: float) -> Floats:
    return np.column_stack([smoothed(load, float(n))[at] for n in days])


def _harmonic(days: Floats, k: int) -> Floats:
    turn = 2 * np.pi * k * days / YEAR
    return np.column_stack([np.sin(turn), np.cos(turn)])


def _mean(load: Floats, days: int) -> Floats:
    sums = np.cumsum(np.r_[np.full(days, load[0]), load])
    return np.asarray((sums[days:] - sums[:-days]) / days)
