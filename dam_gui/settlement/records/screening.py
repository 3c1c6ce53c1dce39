"""Finding what may be wrong with an instrument's record: spikes, offsets, flat lines and gaps.

Each change between readings is compared with what the readings around it, and the loads where
there are any, lead one to expect. Nothing is changed here: the engineer decides on each finding.
"""

from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from dam_gui.settlement.records.series import Series, robust_spread, runs_of
from dam_gui.support.arrays import Floats

SPIKE, OFFSET, FLAT, GAP = "spike", "offset", "flat", "gap"

_LEAST_READINGS = 8
_SPIKE_SCORE, _OFFSET_SCORE = 7.0, 6.0
_LONGEST_SPIKE = 3
_NEIGHBOURS = 15
_LEVEL_READINGS = 5
_FLAT_READINGS, _FLAT_CHANCE = 6, 1e-7
_GAP_INTERVALS = 6


@dataclass(frozen=True)
class Finding:
    """Readings `first` to `last`, by index.

    `size` is how far a spike stands out or an offset jumps, and the days that a flat line or a
    gap lasts. An offset is at its first shifted reading; a gap lies between its two readings.
    """

    fault: str
    first: int
    last: int
    size: float


def screen(days: Floats, values: Floats, loads: Floats | None = None) -> list[Finding]:
    """`days` rise. `loads` is (readings, quantities), such as the reservoir level at each."""
    if len(values) < _LEAST_READINGS:
        return []
    least_noise = _least_noise(values)
    spikes = _spikes(days, values, loads, least_noise)
    kept = np.ones(len(values), bool)
    for spike in spikes:
        kept[spike.first : spike.last + 1] = False
    rows = np.flatnonzero(kept)
    some_loads = None if loads is None else loads[rows]
    offsets = [
        Finding(OFFSET, int(rows[index]), int(rows[index]), size)
        for index, size in _offsets(days[rows], values[rows], some_loads, least_noise)
    ]
    found = [*spikes, *offsets, *_flat_lines(days, values), *_gaps(days)]
    return sorted(found, key=lambda finding: finding.first)


def head_of(days: Floats, level: Series | None) -> Floats | None:
    """The `loads` for a point's screening: powers of the reservoir's head."""
    if not (level and np.ptp(level.values) > 0):
        return None
    head = (np.interp(days, level.days, level.values) - level.values.min()) / np.ptp(level.values)
    return np.column_stack([head, head**2, head**3])


def _least_noise(values: Floats) -> float:
    """No record is quieter than its last digit, or than a thousandth of its range."""
    steps = np.abs(np.diff(np.unique(np.round(values, 9))))
    if not len(steps):
        return 1.0
    resolution = float(steps.min()) if len(steps) > 4 else 0.0
    return max(resolution, float(np.ptp(np.quantile(values, [0.05, 0.95]))) / 1000, 1e-9)


def _around(values: Floats, reach: int, quantile: float) -> Floats:
    """A running quantile; on a long record, at every few samples only."""
    size = min(2 * reach + 1, len(values))
    windows = sliding_window_view(values, size)
    stride = 1 if len(values) < 20_000 else max(1, reach // 2)
    rank = round(quantile * (size - 1))
    found = np.partition(windows[::stride], rank, axis=1)[:, rank]
    return found[np.clip(np.arange(len(values)) - size // 2, 0, len(windows) - 1) // stride]


def _innovations(
    days: Floats, values: Floats, loads: Floats | None, least_noise: float
) -> tuple[Floats, Floats]:
    """Each change less the expected one, and the standard deviation of that difference."""
    changes, intervals = np.diff(values), np.maximum(np.diff(days), 1e-9)
    if loads is not None and len(changes) > 10 * loads.shape[1]:
        changes = changes - _explained(np.diff(loads, axis=0), changes)
    usual = np.maximum(_around(intervals, _NEIGHBOURS, 0.5), 1e-9)
    rate = _around(changes / intervals, 3, 0.5)
    innovations = changes - rate * np.minimum(intervals, 2 * usual)
    # A longer wait allows more movement, and a shorter one no less noise.
    allowance = np.maximum(intervals / usual, 1) ** 0.7
    sizes = np.abs(innovations) / allowance
    # Each quantile is divided by its value for a normal distribution.
    local = _around(sizes, _NEIGHBOURS, 0.7) / 1.04
    # Real movement comes in bursts, so what the record does now and then is no fault either.
    bursts = _around(sizes, 10 * _NEIGHBOURS, 0.9) / 1.645
    return innovations, np.maximum(np.maximum(local, bursts), least_noise) * allowance


def _explained(causes: Floats, changes: Floats) -> Floats:
    """A regression that the very faults being sought do not pull."""
    fitted = np.zeros(len(changes))
    for _ in range(6):
        spread = robust_spread(changes - fitted) + 1e-12
        weights = 1 / np.maximum(np.abs(changes - fitted) / (3 * spread), 1)
        fitted = causes @ np.linalg.lstsq(causes * weights[:, None], changes * weights)[0]
    return fitted


def _spikes(
    days: Floats, values: Floats, loads: Floats | None, least_noise: float
) -> list[Finding]:
    """Up to three readings that leave the record and come back to it."""
    innovations, noise = _innovations(days, values, loads, least_noise)
    scores, spikes, free = innovations / noise, [], 0
    changes = np.diff(values)
    for out in np.flatnonzero(np.abs(scores) > _SPIKE_SCORE / 2).tolist():
        for back in range(out + 1, min(out + 1 + _LONGEST_SPIKE, len(scores))):
            left = abs(innovations[out : back + 1].sum())
            # The way out, or back, may take more than one reading.
            track = np.cumsum(innovations[out : back + 1]) * np.sign(innovations[out])
            height = min(track[:-1].max(), (track[:-1] - track[-1]).max())
            height *= min(track[0], track[-2] - track[-1]) > height / 3
            returns = changes[out] * changes[back] < 0 and left < max(height / 2, 3 * noise[back])
            if out >= free and returns and height > _SPIKE_SCORE * min(noise[out], noise[back]):
                line = np.interp(days[out + 1], days[[out, back + 1]], values[[out, back + 1]])
                spikes.append(Finding(SPIKE, int(out + 1), back, float(values[out + 1] - line)))
                free = back + 1
    # At either end nothing shows a return, so the evidence must be stronger.
    if abs(scores[-1]) > 2 * _SPIKE_SCORE and free < len(scores):
        spikes.append(Finding(SPIKE, len(scores), len(scores), float(innovations[-1])))
    if abs(scores[0]) > 3 * _SPIKE_SCORE and not (spikes and spikes[0].first == 1):
        spikes.insert(0, Finding(SPIKE, 0, 0, float(-innovations[0])))
    return spikes


def _offsets(
    days: Floats, values: Floats, loads: Floats | None, least_noise: float
) -> list[tuple[int, float]]:
    """Jumps that stay: one change far beyond those beside it, with the level shifted after it."""
    if len(values) < _LEAST_READINGS:
        return []
    innovations, noise = _innovations(days, values, loads, least_noise)
    sizes = np.abs(innovations)
    found = []
    for index in np.flatnonzero(sizes > _OFFSET_SCORE * noise).tolist():
        near = slice(max(0, index - _LEVEL_READINGS + 1), index + _LEVEL_READINGS)
        track = np.concatenate([[0], np.cumsum(innovations[near])])
        cut = index - near.start + 1
        shift = np.median(track[cut:]) - np.median(track[:cut])
        beside = np.delete(innovations[max(0, index - 1) : index + 2], min(index, 1))
        # Real movement takes more than one interval to start and stop.
        sudden = (beside * np.sign(innovations[index])).max() < sizes[index] / 2
        stays = shift / innovations[index] > 0.6 and len(track) - cut >= 2
        if sudden and stays and abs(values[index + 1] - values[index]) > sizes[index] / 2:
            # A reading taken while the jump happened splits it in two.
            rest = beside[beside * np.sign(innovations[index]) > _OFFSET_SCORE / 2 * noise[index]]
            found.append((index + 1, float(innovations[index] + rest.sum())))
    return found


def _flat_lines(days: Floats, values: Floats) -> list[Finding]:
    """Runs of one value, too long for an instrument that repeats itself as seldom as this one."""
    same = np.diff(values) == 0
    found = []
    for start, end in runs_of(same):
        if end - start + 1 >= _FLAT_READINGS:
            reach = max(4 * _NEIGHBOURS, end - start)
            others = np.concatenate([same[max(0, start - reach) : start], same[end : end + reach]])
            chance = (others.sum() + 1) / (len(others) + 10)
            if chance ** (end - start) < _FLAT_CHANCE and end - start >= len(others) * chance / 4:
                found.append(
                    Finding(FLAT, int(start + 1), int(end), float(days[end] - days[start]))
                )
    return found


def _gaps(days: Floats) -> list[Finding]:
    intervals = np.diff(days)
    usual = _around(intervals, _NEIGHBOURS, 0.75)
    long = np.flatnonzero((intervals > _GAP_INTERVALS * usual) & (intervals > 3))
    return [Finding(GAP, int(index), int(index + 1), float(intervals[index])) for index in long]
