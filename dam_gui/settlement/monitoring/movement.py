"""The tests that need no trained model: under unchanged loads, a dam does not speed up.

Each window's movement is held against the point's own earlier rate. What is allowed on top comes
from its scatter, from what it has done before, from the fill added, and from its neighbours while
the reservoir first rises. The rates and allowances come from earlier readings. But later ones
decide which are spikes and what the last digit is, and a load is interpolated up to its next
survey, so a later review may judge a reading otherwise.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from dam_gui.settlement.monitoring.windows import WINDOWS, Window
from dam_gui.settlement.records.loads import NEW_LOAD
from dam_gui.settlement.records.record import Record
from dam_gui.settlement.records.scatter import scatter
from dam_gui.settlement.records.series import Series, runs_of
from dam_gui.support.arrays import Floats, Mask
from dam_gui.support.clock import YEAR

# Standard deviations; times the most that it did before; and the share by which a rate may vary.
_NOISE, _BEFORE, _RATE_VARIES = 5.0, 2.0, 0.3
_LOAD_ACTS = 21
"""Days for which a load step still counts as new."""
# mm for a metre of fill, until the point has shown its own; and the metres of first wetting that
# might double its settlement.
_SOFTEST, _DOUBLING_RISE = 150.0, 60.0
_NEIGHBOURS_DIFFER = 3.0
_MOST_RUNS = 40
_FAST = 8.0
"""mm a month."""


@dataclass(frozen=True)
class Run:
    """Readings `first` to `last`, by index, moved too fast since the one at `onset`."""

    onset: int
    first: int
    last: int
    window: int
    moved: float
    allowed: float
    sizes: Floats
    """From `onset` to `last`: how far it had moved beyond its earlier rate."""


@dataclass(frozen=True)
class Tested:
    runs: tuple[Run, ...]
    told: Mask
    """Where the tests had something to go by."""
    step: float
    drift: float
    """The least sudden change, and the least new movement a month, that they would now notice."""


@dataclass(frozen=True)
class Track:
    """A point's daily readings, without the steps of its replacements."""

    record: Record
    read: Series

    @cached_property
    def new_datum(self) -> Mask:
        since = np.searchsorted(np.sort(self.record.resets // 1), self.read.days, "right")
        return np.diff(since, prepend=since[0]) > 0

    @cached_property
    def windows(self) -> list[Window]:
        return [Window.of(self.read.days, length) for length in WINDOWS]

    @cached_property
    def values(self) -> Floats:
        moved, rate, span = self.windows[0].movements(self.read.values)
        return np.asarray(self.read.values - np.cumsum((moved - rate * span) * self.new_datum))

    @cached_property
    def noise(self) -> Floats:
        return scatter(self.read.days, self.values)

    @cached_property
    def settled(self) -> Floats:
        """How far it has moved since its first reading, with an allowance for its noise."""
        return np.asarray(np.abs(self.values - self.values[0]) + 20 * self.noise)

    @cached_property
    def same_since(self) -> int:
        """The first of its last readings that all have one value."""
        return int(runs_of(self.read.values == self.read.values[-1])[-1, 0])

    def load(self, name: str, days: Floats, highest: bool = True) -> Floats:
        """As far as it was measured; zero where there is no such load."""
        if not (series := self.record.environment.series.get(name)):
            return np.zeros(len(days))
        values = np.maximum.accumulate(series.values) if highest else series.values
        return np.interp(days, series.days, values)

    def added(self, name: str, window: Window) -> Floats:
        """The metres by which a load passed all earlier heights."""
        days = self.read.days
        return self.load(name, days) - self.load(name, days[window.start] - _LOAD_ACTS)

    def loaded(self, window: Window) -> Mask:
        return np.asarray(
            np.any([self.added(name, window) > least for name, least in NEW_LOAD.items()], axis=0)
        )

    @cached_property
    def excesses(self) -> list[Floats]:
        return [np.where(w.usable, w.excess(self.values), np.nan) for w in self.windows]

    def at(self, values: Floats, days: Floats) -> Floats:
        """Those of its last reading by each day; NaN if that is long before."""
        last = np.searchsorted(self.read.days, days, "right") - 1
        return np.where((last >= 0) & (days - self.read.days[last] <= 16), values[last], np.nan)


def examine(track: Track, neighbours: Sequence[Track]) -> Tested:
    days, values, runs = track.read.days, track.values.copy(), list[Run]()
    if not track.windows[0].usable.any():
        return Tested((), np.zeros(len(days), bool), np.nan, np.nan)
    wettings = [_wetting(track, number, neighbours) for number in range(len(WINDOWS))]
    while True:
        allowed = _allowed(track, values, [wetting for wetting, _ in wettings])
        excesses = np.array([window.excess(values) for window in track.windows])
        over = (np.abs(excesses) > allowed) & (
            np.arange(len(days)) > (runs[-1].last if runs else 0)
        )
        if not over.any():
            break
        first = int(over.any(axis=0).argmax())
        number = int(over[:, first].argmax())
        runs.append(run := _follow(track, values, number, first, excesses[number, first], allowed))
        if len(runs) == _MOST_RUNS:  # a record so wild is in alarm to its end
            sizes = np.r_[run.sizes, run.sizes[-1] + values[run.last + 1 :] - values[run.last]]
            runs[-1] = Run(
                run.onset, first, len(days) - 1, run.window, run.moved, run.allowed, sizes
            )
            break
        # What was abnormal must neither raise the alarm again, nor excuse the next one.
        values[run.onset : run.last + 1] -= run.sizes
        values[run.last + 1 :] -= run.sizes[-1]
    told = track.windows[0].usable & ~track.new_datum & wettings[1][1]
    months = np.array(WINDOWS[1:3]) / 30
    return Tested(
        tuple(runs), told, float(allowed[0, -1]), float((allowed[1:3, -1] / months).min())
    )


def _allowed(track: Track, values: Floats, wettings: list[Floats]) -> Floats:
    """(windows, readings); infinite where a window cannot be used."""
    days, month = track.read.days, track.windows[1]
    tops = month.mean(track.load("fill", days))
    filled = tops - tops[month.start]
    shown = np.where(filled > 1, np.abs(month.movements(values)[0]) / np.maximum(filled, 1), 0)
    cover = track.load("fill", days) - track.load("fill", days[:1])
    level, before, found = track.load("level", days, highest=False), np.zeros(len(days)), []
    for window, wetting in zip(track.windows, wettings, strict=True):
        _, rate, span = window.movements(values)
        quiet = window.usable & ~track.loaded(window)
        own = window.most_before(np.abs(window.excess(values)) * quiet, 3 * YEAR)
        swing = np.abs(window.excess(level)) * quiet
        own *= np.maximum(swing / np.maximum(window.most_before(swing, 3 * YEAR), 1), 1)
        before = np.maximum(before, own)
        noise = track.noise[window.start] * np.sqrt(
            1 / window.averaged + 1 / window.averaged[window.start]
        )
        # In its first year a point has not yet shown what the seasons do to it.
        first_year = 1 + (days[window.start] - days[0] < YEAR + window.length)
        softness = window.most_before(shown, 2 * YEAR)
        softness = np.where(cover[window.start] < 5, np.maximum(softness, _SOFTEST), softness)
        allowed = np.maximum(_NOISE * noise, _BEFORE * np.sqrt(first_year) * before)
        allowed += _RATE_VARIES * first_year * np.abs(rate * span) + wetting
        allowed += np.maximum(1.3 * softness * _fill_in(track, window) - np.abs(rate * span), 0)
        found.append(np.where(quiet if window.length >= 365 else window.usable, allowed, np.inf))
    return np.array(found)


def _fill_in(track: Track, window: Window) -> Floats:
    """The fill added, with what may have been placed since its last survey at the same pace."""
    filled, fill = track.added("fill", window), track.record.environment.series.get("fill")
    if not fill:
        return filled
    pace = np.diff(track.load("fill", fill.days[-1] - np.array([45.0, 0])))[0] / 45
    unsurveyed = pace * (track.read.days - fill.days[-1]).clip(0, 45)
    return np.asarray((filled > NEW_LOAD["fill"]) * filled + unsurveyed)


def _wetting(track: Track, number: int, neighbours: Sequence[Track]) -> tuple[Floats, Mask]:
    """What the reservoir's first rise may add, and where that is known well enough to judge by."""
    window = track.windows[number]
    risen = track.added("level", window)
    allowed, known = np.zeros(len(risen)), risen <= NEW_LOAD["level"]
    if not len(rows := np.flatnonzero(risen > 1)):
        return allowed, known
    start = window.start[rows]
    size = np.abs(track.values[start] - track.values[0]) + 20 * track.noise[rows]
    days, start_days, theirs = track.read.days[rows], track.read.days[start], []
    allowed[rows] = size * risen[rows] / _DOUBLING_RISE
    if len(neighbours) < 2:
        return allowed, known
    for other in neighbours:
        # Water bears most on the cells upstream, and on those that have shown themselves soft.
        upstream = (other.record.siting.offset - track.record.siting.offset) / 150
        weight = 1.0 if math.isnan(upstream) else math.exp(min(max(upstream, -1), 1))
        excess = np.abs(other.at(other.excesses[number], days))
        theirs.append(excess * weight * np.sqrt(size / other.at(other.settled, start_days)))
    ranked = np.sort(theirs, axis=0)
    count = np.isfinite(ranked).sum(axis=0)
    usual = ranked[(0.6 * count).astype(int), np.arange(len(rows))]
    told = rows[count >= 2]
    allowed[told] = np.minimum(_NEIGHBOURS_DIFFER * usual[count >= 2], allowed[told])
    known[told] = True
    return allowed, known


def _follow(
    track: Track, values: Floats, number: int, first: int, excess: float, allowed: Floats
) -> Run:
    """It lasts for as long as the point keeps ahead of the rate that it had before."""
    days, window, way = track.read.days, track.windows[number], np.sign(excess)
    start, (moved, rate, _) = int(window.start[first]), window.movements(values)
    # Only a rate in the same direction is carried on: stopping is no fault.
    ahead = values - rate[first] * (rate[first] * way > 0) * (days - days[start])
    lasting = track.windows[max(number, 1)]
    # Its new rate must not come to excuse itself: only new load widens what is allowed.
    usual = np.minimum(allowed[max(number, 1)], 10 * allowed[number])
    margin = np.where(track.loaded(lasting), usual, np.minimum(usual, usual[first])) / 2
    calm = (way * lasting.movements(ahead)[0] <= margin) & (np.arange(len(days)) > first)
    last = int(calm.argmax()) - 1 if calm.any() else len(days) - 1
    sizes = ahead[start : last + 1] - ahead[start]
    early = way * sizes[: first - start] <= 0.15 * abs(excess)
    onset = int(np.flatnonzero(early)[-1])
    return Run(
        start + onset,
        first,
        last,
        window.length,
        float(moved[first]),
        float(abs(moved[first] - excess) + allowed[number, first]),
        sizes[onset:] - sizes[onset],
    )


def unslowing_rate(track: Track) -> float | None:
    """The movement a month, where it is fast and has not slowed in half a year without new load.
    A point that always moved so would otherwise never be noticed."""
    quarter = track.windows[2]
    if not quarter.usable[-1] or track.loaded(quarter)[[quarter.start[-1], -1]].any():
        return None
    moved, rate, span = (own[-1] for own in quarter.movements(track.values))
    fast = abs(moved) > max(_FAST * span / 30 + 3 * track.noise[-1], 0.9 * abs(rate * span))
    return float(30 * moved / span) if fast else None


def failure_day(read: Series, run: Run) -> float | None:
    """Where the rate rises steadily to the end, the day on which its inverse would reach zero."""
    days = read.days[run.onset : run.last + 1]
    if len(days) < 9 or run.last < len(read) - 1:
        return None
    knots = np.linspace(days[0], days[-1], 5)
    rates = np.diff(np.interp(knots, days, run.sizes)) * np.sign(run.sizes[-1])
    if rates[0] <= 0 or (rates[1:] < 1.15 * rates[:-1]).any():
        return None
    slope, start = np.polyfit(knots[2:] - np.diff(knots)[1:] / 2 - days[-1], 1 / rates[1:], 1)
    return float(days[-1] + max(-start / slope, 0))
