"""Which channels may be faulty, and so may not speak for the dam in a report's headline."""

from collections.abc import Mapping

import numpy as np

from dam_gui.settlement.records.outliers import stuck_since
from dam_gui.settlement.records.series import Series, robust_spread
from dam_gui.support.clock import YEAR
from dam_gui.support.messages import Message, message

_NOISIER, _ROUGH, _LEAST_READINGS = 3.0, 0.06, 12
"""An erratic record's noise is so many times its fellows', and such a share of its own swing."""


def unsound_channels(alike: Mapping[str, Series], level: Series, last: float) -> dict[str, Message]:
    """Of points that measure one thing, those that are stuck, or erratic in the year to `last`."""
    years = {name: read.until(last).after(last - YEAR).daily() for name, read in alike.items()}
    noises = {n: _noise(year, level) for n, year in years.items() if len(year) >= _LEAST_READINGS}
    found = {}
    for name, noise in noises.items():
        others = [theirs for other, theirs in noises.items() if other != name]
        rough = noise > _ROUGH * np.ptp(np.quantile(years[name].values, [0.1, 0.9]))
        if others and rough and noise > _NOISIER * np.median(others):
            found[name] = message("doubt.erratic")
        elif stuck_since(alike[name].until(last).daily()) is not None:
            found[name] = message("doubt.stuck")
    return found


def _noise(read: Series, level: Series) -> float:
    """Of what the reservoir's own ups and downs do not explain."""
    bends = np.diff(read.values, 2)
    if level:
        heads = np.interp(read.days, level.days, level.values)
        theirs = np.diff(np.vander(heads - heads.mean(), 3)[:, :2], 2, axis=0)
        bends = bends - theirs @ np.linalg.lstsq(theirs, bends)[0]
    return robust_spread(bends) / 6**0.5
