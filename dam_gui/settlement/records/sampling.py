"""What a record says of days on which it was not read. Nothing is made up across a gap."""

import numpy as np

from dam_gui.settlement.records.series import Series
from dam_gui.support.arrays import Floats

_ALWAYS_BRIDGED = 45
# A fall of so many millimetres, which is most of a record's range, is no heave.
_NO_HEAVE = 10


def longest_wait(series: Series) -> float:
    """Between readings, in days; a longer one is a gap."""
    return max(_ALWAYS_BRIDGED, 3 * series.spacing)


def between(series: Series, days: Floats) -> Floats:
    """Interpolated; NaN outside the record and within its gaps."""
    if not len(series):
        return np.full(len(days), np.nan)
    before = series.days[np.maximum(np.searchsorted(series.days, days, "right") - 1, 0)]
    after = series.days[np.minimum(np.searchsorted(series.days, days), len(series) - 1)]
    values = np.interp(days, series.days, series.values, np.nan, np.nan)
    return np.where(after - before > longest_wait(series), np.nan, values)


def standing(series: Series, days: Floats) -> Floats:
    """The last reading up to the end of each day; NaN where there is none, or it is stale."""
    if not len(series):
        return np.full(len(days), np.nan)
    last = np.searchsorted(series.days, np.floor(days) + 1) - 1
    fresh = (last >= 0) & (days - series.days[last] <= max(_ALWAYS_BRIDGED, 1.5 * series.spacing))
    return np.where(fresh, series.values[last], np.nan)


def changes(series: Series, period: float, resets: Floats) -> Floats:
    """Over the days before each reading; NaN where the datum may have moved among them."""
    starts = series.days - period
    before = series.days[np.maximum(np.searchsorted(series.days, starts, "right") - 1, 0)]
    reset = (resets[:, None] // 1 > before) & (resets[:, None] // 1 <= series.days)
    return np.where(reset.any(axis=0), np.nan, series.values - between(series, starts))


def settles_negative(*records: Floats) -> bool:
    """Whether these settlements are plainly kept with up positive, against the usual sense."""
    known = [own for values in records if len(own := values[np.isfinite(values)]) > 1]
    ends = [(own[: max(1, len(own) // 20)], own[-max(1, len(own) // 20) :]) for own in known]
    fall = sum(np.median(first) - np.median(last) for first, last in ends)
    spread = sum(np.ptp(np.percentile(own, [2, 98])) for own in known)
    return bool(fall > max(_NO_HEAVE * len(known), spread / 2))
