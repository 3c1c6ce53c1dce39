"""Final settlement by the trade's three hand methods, over a period of constant load.

Each gives NaN where the readings do not slow towards an end.
"""

import numpy as np

from dam_gui.settlement.records.series import Series

_FEWEST_READINGS, _SHORTEST = 5, 60
_ASAOKA_STEPS = 8
# A method that promises more than so many times the period's own movement has found no end.
_FURTHEST = 10


def hand_methods(period: Series) -> tuple[float, float, float]:
    """Hyperbolic, Asaoka and three-point."""
    if len(period) < _FEWEST_READINGS or period.span < _SHORTEST:
        return np.nan, np.nan, np.nan
    moved = period.values[-1] - period.values[0]
    with np.errstate(all="ignore"):
        finals = np.array([method(period) for method in (_hyperbolic, _asaoka, _three_point)])
        reach = (finals - period.values[0]) / moved
    hyperbolic, asaoka, three_point = np.where((reach > 0.9) & (reach < _FURTHEST), finals, np.nan)
    return hyperbolic, asaoka, three_point


def _hyperbolic(period: Series) -> float:
    """t / (s - s0) = a + b t, and the end is s0 + 1 / b. Each reading counts by its movement
    squared, since the ratio of a small one is mostly noise."""
    time, moved = period.days[1:] - period.days[0], period.values[1:] - period.values[0]
    lines = np.column_stack([moved**2 / time, moved**2])
    return float(period.values[0] + 1 / np.linalg.lstsq(lines, moved)[0][1])


def _asaoka(period: Series) -> float:
    """s(i) = β0 + β1 s(i - 1) at equal intervals, and the end is β0 / (1 - β1)."""
    even = np.linspace(period.days[0], period.days[-1], _ASAOKA_STEPS + 1)
    values = np.interp(even, period.days, period.values)
    first, slope = np.linalg.lstsq(np.vander(values[:-1], 2, increasing=True), values[1:])[0]
    return float(first / (1 - slope)) if 0 < slope < 1 else np.nan


def _three_point(period: Series) -> float:
    even = np.linspace(period.days[0], period.days[-1], 3)
    s1, s2, s3 = np.interp(even, period.days, period.values)
    return float((s3 * (s2 - s1) - s2 * (s3 - s2)) / ((s2 - s1) - (s3 - s2)))
