"""Checks of a sheet's numbers and dates against what can be."""

from collections.abc import Callable

import numpy as np

from dam_gui.support.arrays import Floats, Ints, Mask
from dam_gui.support.clock import now
from dam_gui.tables.parsing.dates import DAY, NONE

_NINES = (999, 999.9, 999.99, 999.999, 9999, 9999.9, 9999.99, 99999, 99999.9, 999999, 9999999)
_CODES = (*_NINES, 6999, 7999, 8888, 32700, 32744, 32766, 32767, 32768, 65535, 10**6)
SENTINELS = np.array([*_CODES, *(-code for code in (*_CODES, 99, 99.9, 99.99, 888, 1000, 10000))])
_FAR = 300 * DAY
"""A mistyped year moves a date at least so far."""


def sentinels(numbers: Floats, groups: Ints | None, earlier: Callable[[int], Floats]) -> Mask:
    """Codes such as -9999, unless the instrument's record passes through that value.

    `earlier` gives the last stored values of a group, in the file's unit.
    """
    low, high = np.fmin.reduce(numbers, initial=0), np.fmax.reduce(numbers, initial=0)
    coded = np.isin(numbers, SENTINELS[(low <= SENTINELS) & (high >= SENTINELS)])
    coded |= np.abs(numbers) > 1e15 if max(-low, high) > 1e15 else False
    if not coded.any():
        return coded
    groups = np.zeros(len(numbers), np.int64) if groups is None else groups
    for group in np.unique(groups[coded]):
        rows, stored = np.flatnonzero((groups == group) & ~np.isnan(numbers)), earlier(group)
        suspect = coded[rows]
        real = np.r_[stored, numbers[rows[~suspect]]]
        if not len(real):
            continue
        after = len(stored) + np.cumsum(~suspect)[suspect]
        before, after = np.maximum(after - 1, 0), np.minimum(after, len(real) - 1)
        value, steps = numbers[rows[suspect]], np.abs(np.diff(real, prepend=real[0]))
        step = np.maximum(
            np.median(steps[1:]) if len(real) > 1 else 0.02 * abs(value), steps[before]
        )
        reach = np.clip(3 * step, 0.02 * np.abs(value), 0.6 * np.abs(value))
        near = np.minimum(np.abs(real[before] - value), np.abs(real[after] - value)) < reach
        between = np.sign(real[before] - value) != np.sign(real[after] - value)
        coded[rows[suspect][near | between]] = False
    return coded


def odd_dates(stamps: Ints, may_be_ahead: bool) -> Mask:
    """Dates in the future, a few far from the rest, and one a year off between its neighbours."""
    rows = np.flatnonzero(stamps != NONE)
    odd, dates = np.zeros(len(stamps), bool), stamps[rows]
    if not len(rows):
        return odd
    if not may_be_ahead:
        odd = stamps > np.datetime64(now(), "us").astype(np.int64) + 2 * DAY
    steps = np.diff(dates)
    if len(rows) < 3 or max(steps.max(), -steps.min()) < _FAR:
        return odd
    jumps = np.minimum(np.abs(steps[:-1]), np.abs(steps[1:])) >= _FAR
    stray = jumps & (np.abs(dates[2:] - dates[:-2]) < _FAR / 3)
    if stray.sum() <= max(1, len(rows) / 10):
        odd[rows[1:-1][stray]] = True
    days = np.unique(dates // DAY) * DAY
    usual = np.quantile(np.diff(days), 0.5, method="lower")
    runs = np.split(days, np.flatnonzero(np.diff(days) > max(_FAR, 10 * usual)) + 1)
    sizes = [int(((dates >= run[0]) & (dates < run[-1] + DAY)).sum()) for run in runs[:200]]
    main = runs[int(np.argmax(sizes))]
    reach = min(max(_FAR, np.ptp(main)), 12 * _FAR)
    far = (dates < main[0] - reach) | (dates > main[-1] + reach)
    # A clock that has lost its battery counts on from 1970, for however many rows.
    reset = (np.abs(dates) < _FAR) & (np.abs(runs[0][0]) <= DAY) & (len(runs) > 1)
    few = far.sum() <= max(1, len(rows) / 4) and max(sizes) >= 3
    odd[rows[reset | (far & few)]] = True
    return odd


def other_unit(role: str, measure: str, unit: str, values: Floats) -> str:
    """The unit that these values seem to be in, if it is not the one they are taken in."""
    if not len(values):
        return ""
    if measure == "%" and unit != "fraction":
        small = 0.5 if role == "moisture" else 1.0
        slip = role == "moisture" and ((values > 0) & (values < 0.15)).any()
        return "fraction" if slip or 0 < values.max() <= small else ""
    usual = np.median(values)
    if role == "speed" and unit in ("", "km/h") and usual > 15:
        return "m/min"
    if role in ("latitude", "longitude") and unit in ("", "°") and abs(usual) > 360:
        return "ddmm.mm"
    if unit:
        return ""
    if role == "frequency" and usual > 200:
        return "vpm"
    if role == "force" and usual > 10 and values.max() < 80:
        return "tf"
    if measure == "°C":
        return "K" if np.median(values) > 200 else "°F" if np.quantile(values, 0.75) > 46 else ""
    if role == "thickness" and np.median(values) > 5:
        return "mm" if np.median(values) > 180 else "cm"
    return ""


def crossing(corners: Floats) -> tuple[int, int] | None:
    """The first two edges of a closed outline that cut each other, by their first corners."""
    starts = (corners - corners[0]) @ (1, 1j)
    ends = np.roll(starts, -1)

    def astride(a: np.ndarray, b: np.ndarray, c: np.ndarray, d: np.ndarray) -> Mask:
        """Whether c and d lie on either side of the line from a to b, by over a millimetre."""
        one, other = (((point - a) * np.conj(b - a)).imag for point in (c, d))
        return np.asarray((one * other < 0) & (np.minimum(abs(one), abs(other)) > abs(b - a) / 1e3))

    for edge in range(len(starts) - 2):
        own, later = (starts[edge], ends[edge]), (starts[edge + 2 :], ends[edge + 2 :])
        if (cuts := astride(*own, *later) & astride(*later, *own)).any():
            return edge, edge + 2 + int(cuts.argmax())
    return None


def are_elevations(values: Floats, unit: str) -> bool:
    """Metres above a datum, rather than a movement. `values` are in the file's unit."""
    size = abs(np.median(values)) if len(values) else 0
    if unit in ("m", "ft", "usft"):
        return bool(size > 20 and np.ptp(values) < 0.2 * size)
    fine = (np.round(values, 2) != values).any()
    return bool(not unit and size > 20 and len(values) > 1 and fine and np.ptp(values) < size / 500)


def are_totals(values: Floats) -> bool:
    """Rain that hardly ever falls back is a gauge's running total."""
    steps = np.diff(values)
    return bool((steps < 0).sum() < (steps > 0).sum() / 4)
