"""The paper's descriptive figures: its Tables 2 and 4, and the comparison of models."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import stdtr, stdtrit

from dam_gui.compaction.pits.table import Pits
from dam_gui.support.arrays import Floats, Ints

ENTROPY_BINS = 5


@dataclass(frozen=True)
class Summary:
    name: str
    count: int
    mean: float
    median: float
    deviation: float
    least: float
    most: float
    bins: Ints
    entropy: float


@dataclass(frozen=True)
class Flag:
    """A pit worth a second look. It stays in the model until the engineer leaves it out."""

    pit: str
    name: str
    value: float
    saturated: float | None = None
    """The zero-air-voids density, where the pit is above it."""


@dataclass(frozen=True)
class Agreement:
    """How predictions agree with measurements. The last five are of measured on predicted."""

    rmse: float
    mae: float
    r: float
    mse: float
    nmse: float
    mean: float
    deviation: float
    slope: float
    t: float
    p: float
    slope_low: float
    slope_high: float


@dataclass(frozen=True)
class Regression:
    """Ordinary least squares; the first coefficient is the constant."""

    coefficients: Floats
    errors: Floats
    p: Floats
    r: float
    freedom: int


def entropy(counts: ArrayLike) -> float:
    """Eq. 2: 0 when one bin holds everything, 1 when all bins hold as much."""
    bins = np.asarray(counts, dtype=float)
    shares = bins[bins > 0] / bins.sum()
    return abs(float(shares @ np.log(shares) / np.log(len(bins))))


def summarise(pits: Pits) -> tuple[Summary, ...]:
    found = []
    for name, column in (pits.inputs | {"dry_density": pits.density}).items():
        if len(values := column[np.isfinite(column)]):
            least, most = float(values.min()), float(values.max())
            places = (values - least) / (most - least or 1) * ENTROPY_BINS + 1e-9
            bins = np.bincount(places.astype(int).clip(max=ENTROPY_BINS - 1), None, ENTROPY_BINS)
            deviation = float(values.std(ddof=1)) if len(values) > 1 else np.nan
            middle = float(values.mean()), float(np.median(values))
            found.append(
                Summary(name, len(values), *middle, deviation, least, most, bins, entropy(bins))
            )
    return tuple(found)


def zero_air_voids(moisture: Floats, specific_gravity: float) -> Floats:
    """The dry density, g/cm³, at which water fills every void."""
    return specific_gravity / (1 + specific_gravity * moisture / 100)


def flag_pits(pits: Pits, specific_gravity: float) -> tuple[Flag, ...]:
    """Values beyond Tukey's outer fences, and densities above the zero-air-voids line."""
    flags = []
    for name, column in ({"dry_density": pits.density} | pits.inputs).items():
        if np.isfinite(column).sum() >= 8:
            values = np.log(np.maximum(column, 1e-9)) if name in ("cu", "cc") else column
            low, high = np.nanquantile(values, [0.25, 0.75])
            far = (np.abs(values - (low + high) / 2) > 3.5 * (high - low)) & (high > low)
            flags += [Flag(pits.names[i], name, float(column[i])) for i in np.flatnonzero(far)]
    line = zero_air_voids(pits.column("moisture"), specific_gravity)
    for i in np.flatnonzero(pits.density > line):
        flags.append(Flag(pits.names[i], "dry_density", float(pits.density[i]), float(line[i])))
    return tuple(flags)


def regress(x: Floats, y: Floats) -> Regression:
    design = np.column_stack([np.ones(len(y)), x])
    inverse = np.linalg.pinv(design, 1e-10)
    coefficients = inverse @ y
    freedom = len(y) - int(np.linalg.matrix_rank(design))
    left = float(((y - design @ coefficients) ** 2).sum())
    with np.errstate(all="ignore"):
        errors = np.sqrt((inverse**2).sum(axis=1) * left / freedom)
        p = 2 * stdtr(freedom, -np.abs(coefficients / errors))
        r = float(np.sqrt(np.maximum(0, 1 - left / (len(y) * y.var()))))
    return Regression(coefficients, errors, np.nan_to_num(p, nan=1.0), r, freedom)


def correlation(a: Floats, b: Floats) -> float:
    """Pearson's R; 0 where either does not vary."""
    return float(np.corrcoef(a, b)[0, 1]) if min(np.ptp(a), np.ptp(b)) > 1e-12 else 0.0


def agreement(measured: Floats, predicted: Floats) -> Agreement:
    mse = float(np.mean((measured - predicted) ** 2))
    line = regress(predicted - predicted.mean(), measured)
    slope, error = float(line.coefficients[1]), float(line.errors[1])
    half = float(stdtrit(line.freedom, 0.975)) * error
    return Agreement(
        rmse=mse**0.5,
        mae=float(np.abs(measured - predicted).mean()),
        r=correlation(measured, predicted),
        mse=mse,
        nmse=mse / float(measured.var()),
        mean=float(predicted.mean()),
        deviation=float(predicted.std(ddof=1)),
        slope=slope,
        t=slope / error if error else np.nan,
        p=float(line.p[1]),
        slope_low=slope - half,
        slope_high=slope + half,
    )
