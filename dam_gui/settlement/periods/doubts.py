"""Which channels may be faulty, and so may not speak for the dam in a report's headline."""

from collections.abc import Mapping

import numpy as np

from dam_gui.settlement.records.outliers import stuck_since
from dam_gui.settlement.records.series import Series
from dam_gui.support.clock import YEAR
from dam_gui.support.messages import Message, message

_NOISIER, _ROUGH, _LEAST_READINGS = 3.0, 0.04, 8
"""An erratic record's noise is so many times its fellows', and such a share of its own range."""


def unsound_channels(alike: Mapping[str, Series], last: float) -> dict[str, Message]:
    """Of points that measure one thing, those that are stuck, or erratic in the year to `last`."""
    years = {name: read.until(last).after(last - YEAR).daily() for name, read in alike.items()}
    noises = {name: year.noise() for name, year in years.items() if len(year) >= _LEAST_READINGS}
    found = {}
    for name, noise in noises.items():
        others = [theirs for other, theirs in noises.items() if other != name]
        rough = noise > _ROUGH * np.ptp(years[name].values)
        if others and rough and noise > _NOISIER * np.median(others):
            found[name] = message("doubt.erratic")
        elif stuck_since(alike[name].until(last).daily()) is not None:
            found[name] = message("doubt.stuck")
    return found
