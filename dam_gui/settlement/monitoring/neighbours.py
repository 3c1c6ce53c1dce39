"""What other points add: a better expected reading, and whether the dam or an instrument moved."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from dam_gui.settlement.monitoring.monitor import WATCH, Judged
from dam_gui.settlement.monitoring.movement import Track
from dam_gui.settlement.records.series import Series
from dam_gui.support.arrays import Floats
from dam_gui.support.clock import day_text
from dam_gui.support.messages import Message, message

_MOST = 4
_FEWEST_SHARED = 12
_ALIKE = 0.3
_MOVED = 2.0
_UNLIKE, _GROSS = 5, 10
# Readings this many days apart may belong to one round of the dam.
_SAME_ROUND = 3
_DEAD_READINGS, _DEAD_DAYS = 6, 90


@dataclass(frozen=True)
class Neighbourhood:
    names: tuple[str, ...]
    covariance: Floats
    """Of the next-reading errors: the point itself, then its neighbours."""


def neighbourhoods(
    innovations: Mapping[str, Series], closest: Mapping[str, Sequence[str]]
) -> dict[str, Neighbourhood]:
    """For each point, the two `closest`, then those whose backtest errors went with its own."""
    names, row_of = list(innovations), {name: row for row, name in enumerate(innovations)}
    days = np.unique(np.concatenate([np.empty(0), *(s.days for s in innovations.values())]))
    errors, read = np.zeros((2, len(names), len(days)))
    for row, series in enumerate(innovations.values()):
        columns = np.searchsorted(days, series.days)
        errors[row, columns], read[row, columns] = np.clip(series.values, -4, 4), 1
    # Only days on which both were read count, so none lies after a point's own training.
    squares, together = errors**2 @ read.T, read @ read.T
    likeness = np.abs(errors @ errors.T) / (np.sqrt(squares * squares.T) + 1e-12)
    likeness *= together >= _FEWEST_SHARED
    # Among hundreds of points, some agree by chance.
    chance = np.sqrt(2 * np.log(len(names) + 1) / np.maximum(together, 1))
    found, is_alike = {}, likeness > np.maximum(_ALIKE, chance)
    for row, name in enumerate(names):
        alike = [i for i in np.argsort(-likeness[row])[: _MOST + 1] if is_alike[row, i]]
        near = [row_of[other] for other in closest.get(name, ())[:_MOST] if other in row_of]
        rows = list(dict.fromkeys([row, *near[:2], *alike, *near]))[: _MOST + 1]
        others, shared = errors[rows] * read[row], read[rows] * read[row]
        covariance = others @ others.T / (shared @ shared.T + _FEWEST_SHARED)
        np.fill_diagonal(covariance, np.maximum(covariance.diagonal(), 0.25) * 1.25)
        found[name] = Neighbourhood(tuple(names[i] for i in rows[1:]), covariance)
    return found


def nearest(places: Mapping[str, Floats], count: int) -> dict[str, list[str]]:
    """For each point that has a position, by the register's chainage, offset and elevation."""
    names, at, found = list(places), np.array(list(places.values())), {}
    for row, name in enumerate(names):
        order = np.argsort(np.nansum((at - at[row]) ** 2, axis=1), kind="stable")
        found[name] = [names[i] for i in order[order != row][:count]]
    return found


def nearby(
    names: Sequence[str], closest: Mapping[str, Sequence[str]], count: int
) -> dict[str, list[str]]:
    """The `closest`; for want of positions, those beside each among `names`, as in their file."""
    found = {}
    for at, name in enumerate(names):
        beside = [i for k in range(1, count + 1) for i in (at - k, at + k) if 0 <= i < len(names)]
        every = dict.fromkeys([*closest.get(name, ()), *(names[i] for i in beside)])
        found[name] = list(every)[:count]
    return found


def expected_with_neighbours(
    own: Judged, around: Neighbourhood, judged: Mapping[str, Judged]
) -> Floats:
    """The expected reading once the neighbours' readings of the same day are known too."""
    if not around.names:
        return own.expected
    theirs = np.clip(_beside(own, around, judged, _misses, 0), -4, 4)
    shift = np.zeros(len(theirs))
    patterns, which = np.unique(np.isfinite(theirs), axis=0, return_inverse=True)
    for number, read in enumerate(patterns):
        block = around.covariance[1:, 1:][np.ix_(read, read)]
        slopes = np.linalg.lstsq(block, around.covariance[0, 1:][read])[0]
        shift[which == number] = theirs[which == number][:, read] @ slopes
    return np.asarray(own.expected + shift * own.spread)


def departures_beside(own: Judged, around: Neighbourhood, judged: Mapping[str, Judged]) -> Floats:
    """(readings, neighbours): how far each neighbour departed in the way that the point did.

    A sudden departure is compared with their jolt when it began, a slow one with their runs.
    """
    began = np.searchsorted(own.readings.days, own.onset)
    at_once = _beside(own, around, judged, _jolts, _SAME_ROUND)[began]
    slowly = _beside(own, around, judged, lambda other: other.departure, _SAME_ROUND)
    direction = np.where(around.covariance[0, 1:] < -_ALIKE, -1, 1)
    along = np.where(own.sudden[:, None], at_once, slowly)
    # A neighbour's slight departure does not vouch for a gross one.
    share = np.sign(own.departure) * _GROSS / np.maximum(np.abs(own.departure), _GROSS)
    return np.asarray(along * direction * share[:, None])


def moved_along(
    tracks: Mapping[str, Track], first: float, last: float, size: float
) -> dict[str, float]:
    """As `departures_beside`, from their records alone: whether each left its own earlier rate
    between those days as a point did by `size`. NaN where it was not read, or is too noisy."""
    found = {}
    for name, track in tracks.items():
        days, values = track.read.days, track.values
        start, end = np.searchsorted(days, [first + 1, last + 1 + _SAME_ROUND]) - 1
        base = max(min(np.searchsorted(days, first - max(last - first, 60)), start - 1), 0)
        found[name] = np.nan
        if 0 < start < end and days[end] >= last - _SAME_ROUND:
            rate = (values[start] - values[base]) / (days[start] - days[base])
            along = (values[end] - values[start] - rate * (days[end] - days[start])) * np.sign(size)
            noise = 1.5 * track.noise[start]
            if along >= max(abs(size) / 3, 2 * noise):
                found[name] = WATCH
            elif abs(size) > 3 * noise:
                found[name] = 0.0
    return found


def diagnosis(along: Mapping[str, float]) -> Message:
    """`along` is how far each neighbour departed in the way that the point did."""
    if not (told := {name: size for name, size in along.items() if np.isfinite(size)}):
        return message("neighbours.none")
    moved = [name for name, size in told.items() if size >= _MOVED]
    if max(told.values()) >= WATCH or 2 * len(moved) >= len(told):
        return message("neighbours.moved", names=", ".join(moved))
    return message("neighbours.still", names=", ".join(name for name in told if name not in moved))


def unlike(track: Track, others: Mapping[str, Track], unit: str) -> Message | None:
    """Whether, with no load added, it has lately moved many times as far as any of them."""
    quarter, today = track.windows[2], track.read.days[-1:]
    if track.loaded(quarter)[-1] or not quarter.start[-1]:
        return None
    theirs = {
        name: float(other.at(other.windows[2].movements(other.values)[0], today)[0])
        for name, other in others.items()
        if other.windows[2].start[-1]
    }
    theirs = {name: abs(moved) for name, moved in theirs.items() if np.isfinite(moved)}
    moved = float(quarter.movements(track.values)[0][-1])
    if len(theirs) < 2 or abs(moved) <= _UNLIKE * max(theirs.values()) + 10 * track.noise[-1]:
        return None
    return message("reading.unlike", moved=moved, unit=unit, names=", ".join(theirs))


def dead(track: Track, others: Mapping[str, Track]) -> Message | None:
    """Whether it has given one value for months, while most of the others clearly moved. Unlike a
    gauge that sticks later, it may never have shown any noise to be missed."""
    days = track.read.days[track.same_since :]
    if len(days) < _DEAD_READINGS or days[-1] - days[0] < _DEAD_DAYS:
        return None
    spans = [
        (o.read.after(days[0] - 1).until(days[-1]).values, o.noise[-1]) for o in others.values()
    ]
    moved = sum(len(own) > 1 and np.ptp(own) > 20 * noise for own, noise in spans)
    return message("reading.dead", date=day_text(days[0])) if 2 * moved > len(spans) else None


def _misses(judged: Judged) -> Floats:
    return (judged.readings.values - judged.expected) / judged.spread


def _jolts(judged: Judged) -> Floats:
    """Each surprise less the median of the three before it, so that a drift is no jolt."""
    before = sliding_window_view(np.r_[0, 0, 0, judged.innovations[:-1]], 3)
    return np.asarray(judged.innovations - np.median(before, axis=1))


def _beside(
    own: Judged,
    around: Neighbourhood,
    judged: Mapping[str, Judged],
    measure: Callable[[Judged], Floats],
    within_days: int,
) -> Floats:
    """(readings, neighbours): the measure at each neighbour's closest judged reading, else NaN."""
    wanted = own.readings.days
    found = np.full((len(wanted), len(around.names)), np.nan)
    for column, name in enumerate(around.names):
        if other := judged.get(name):
            days = other.readings.days
            closest = np.round(np.interp(wanted, days, np.arange(len(days)))).astype(int)
            near = np.abs(np.floor(days[closest]) - np.floor(wanted)) <= within_days
            found[:, column] = np.where(
                near & other.judged[closest], measure(other)[closest], np.nan
            )
    return found
