"""The rolling trial: density and surface settlement against passes, and the limits they suggest."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.special import stdtrit

from dam_gui.compaction.acceptance.specification import CONFIDENCE, Specification
from dam_gui.compaction.pits.table import Pits
from dam_gui.compaction.roller.pass_counts import Passes
from dam_gui.support.arrays import Floats
from dam_gui.support.errors import InputError
from dam_gui.support.messages import words

_SAME_THICKNESS, _LEAST_PITS, _LEAST_CELLS = 0.04, 5, 100
_RATES = np.geomspace(1, 30, 40)


@dataclass(frozen=True)
class Strip:
    """The trial at one thickness. Arrays are by number of passes tested."""

    thickness: float
    passes: Floats
    pits: Floats
    density: Floats
    lower: Floats
    """What 95 % of further pits would reach; NaN where the pits are too few to say."""
    settlement: Floats
    """mm: as levelled at the pits, or else since the first pass, by the log."""
    enough: float | None
    """The fewest passes tested from which on the limit is met."""


@dataclass(frozen=True)
class Trial:
    strips: tuple[Strip, ...]
    limit: float
    proposal: Specification | None
    """The thickness and passes that place the most fill for each pass."""


def surface_settlement(passes: Passes) -> Floats:
    """mm after 1, 2, 3... passes: the mean fall from pass to pass, summed."""
    cells, z = passes.cells, passes.fixes.z[passes.rows]
    number = np.arange(len(cells)) - np.searchsorted(cells, cells)
    known = (number[1:] > 0) & np.isfinite(np.diff(z))
    counts = np.bincount(number[1:][known], minlength=1)
    falls = np.bincount(number[1:][known], -1000 * np.diff(z)[known], 1) / counts.clip(1)
    # In a few cells the survey's noise outweighs a pass's settlement.
    enough = np.clip(counts.max() / 4, 1, _LEAST_CELLS)
    return np.asarray(falls.cumsum()[: 1 + (counts >= enough).sum()] * 1.0)


def judge_trial(pits: Pits, logged: dict[str, Floats], rule: Specification) -> Trial:
    """`logged` is the `surface_settlement` of each lift. Passes not known to be static count as
    vibrating, which can only raise the proposal."""
    passes = np.where(np.isfinite(pits.vibrating), pits.vibrating, pits.column("passes"))
    usable = np.isfinite(passes + pits.column("thickness"))
    if not usable.any():
        raise InputError(words("trial.no_pits"))
    pits, passes = pits.take(usable), passes[usable]
    thickness, limit = pits.column("thickness"), float(rule.limit(pits.column("p5")).max())
    order = np.argsort(thickness)
    groups = np.split(order, np.flatnonzero(np.diff(thickness[order]) > _SAME_THICKNESS) + 1)
    strips = tuple(_strip(pits.take(rows), passes[rows], logged, limit) for rows in groups)
    fit = [(s.thickness / s.enough, k) for k, s in enumerate(strips) if s.enough]
    if not fit:
        return Trial(strips, limit, None)
    best, own = strips[max(fit)[1]], pits.take(groups[max(fit)[1]])
    static, speed = (own.column(n)[np.isfinite(own.column(n))] for n in ("static_passes", "speed"))
    proposal = replace(
        rule,
        min_vibrating=best.enough,
        max_thickness=best.thickness,
        min_static=float(np.ceil(np.median(static))) or None if len(static) else rule.min_static,
        max_speed=round(float(np.median(speed)), 1) if len(speed) else rule.max_speed,
    )
    return Trial(strips, limit, proposal)


def _strip(pits: Pits, passes: Floats, logged: dict[str, Floats], limit: float) -> Strip:
    levels, level, counts = np.unique(passes, return_inverse=True, return_counts=True)
    lower = _lower_bound(passes, pits.density, levels)
    met = (lower >= limit) & (np.bincount(level, pits.density < limit) == 0) & (levels > 0)
    met = np.logical_and.accumulate(met[::-1])[::-1]
    settled = pits.column("settlement").copy()
    for i, (lift, total) in enumerate(zip(pits.lifts, pits.column("passes"), strict=True)):
        curve = logged.get(lift, ())
        if np.isnan(settled[i]) and len(curve) > 1 and 1 <= total <= len(curve):
            settled[i] = curve[int(total) - 1]
    with np.errstate(invalid="ignore"):
        settled = np.bincount(level, np.nan_to_num(settled)) / np.bincount(
            level, settled == settled
        )
    return Strip(
        round(float(np.median(pits.column("thickness"))), 2),
        levels,
        counts.astype(float),
        np.bincount(level, pits.density) / counts,
        lower,
        settled,
        float(levels[met.argmax()]) if met.any() else None,
    )


def _lower_bound(passes: Floats, density: Floats, at: Floats) -> Floats:
    """The one-sided prediction limit of a - b exp(-passes / rate), fitted by least squares."""
    if len(passes) < _LEAST_PITS or len(at) < 2:
        return np.full(len(at), np.nan)

    def design(counts: Floats, rate: float) -> Floats:
        return np.column_stack([np.ones(len(counts)), np.exp((at[0] - counts) / rate)])

    def error(rate: float) -> float:
        x = design(passes, rate)
        return float(np.sum((x @ np.linalg.pinv(x) @ density - density) ** 2))

    rate, freedom = min(_RATES, key=error), len(passes) - 3
    weights = design(at, rate) @ np.linalg.pinv(design(passes, rate))
    spread = np.sqrt(error(rate) / freedom * (1 + (weights**2).sum(axis=1)))
    return np.asarray(weights @ density - stdtrit(freedom, CONFIDENCE) * spread)
