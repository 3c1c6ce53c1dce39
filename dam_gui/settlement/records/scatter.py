"""How much an instrument's readings scatter."""

import numpy as np
import pandas as pd

from dam_gui.support.arrays import Floats

_SCATTER_READINGS = 60


def scatter(days: Floats, values: Floats) -> Floats:
    """The standard deviation of each reading, from those before it alone. It is widened while
    they are few, and is never below the last digit that was recorded."""
    waits = np.diff(days)
    line = (values[:-2] * waits[1:] + values[2:] * waits[:-1]) / (waits[1:] + waits[:-1])
    off = pd.Series(np.r_[[np.nan] * 3, np.abs(values[1:-1] - line)][: len(days)])
    # A normal error's 70 % quantile, widened by that of the line.
    usual = off.rolling(_SCATTER_READINGS, 1).quantile(0.7).fillna(0).to_numpy() / (1.036 * 1.22)
    few = 1 + 8 / np.clip(np.arange(len(days)) - 2, 1, _SCATTER_READINGS)
    return np.asarray(np.maximum(usual * few, max(last_digit(values) / 2, 1e-4)))


def last_digit(values: Floats) -> float:
    return next((10.0**-n for n in range(5) if np.allclose(values, values.round(n), 0, 1e-9)), 0)
