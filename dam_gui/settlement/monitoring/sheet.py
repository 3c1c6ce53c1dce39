"""The working sheet of one point's review: each test in turn marks the readings on it."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import numpy as np
from scipy.ndimage import median_filter

from dam_gui.settlement.models.training import total
from dam_gui.settlement.monitoring.alarms import Episode, Found
from dam_gui.settlement.monitoring.limits import Breach
from dam_gui.settlement.monitoring.monitor import ALARM, WATCH, Judged, Monitor, alarm_runs
from dam_gui.settlement.monitoring.movement import Run, Tested, Track, failure_day, unslowing_rate
from dam_gui.settlement.monitoring.status import Status
from dam_gui.settlement.monitoring.watched import Judgements, Reviewed, Watched
from dam_gui.settlement.records.loads import Loads
from dam_gui.settlement.records.outliers import spikes, stuck_since
from dam_gui.settlement.records.series import Series, runs_of
from dam_gui.support.arrays import Floats, Ints
from dam_gui.support.clock import MONTH, YEAR, day_text
from dam_gui.support.messages import Message, message

# An older spike that came with the point's first import is a query on the Data page, not an alarm.
_RECENT = 90
# The first few readings of an alarm date its onset: one alone may take a drift for a jump.
_DATING = 4


class Sheet:
    def __init__(self, point: Watched, dated_until: float) -> None:
        """Readings after `dated_until` are taken to be misdated."""
        self.point, self.days = point, point.readings.days
        self.ranks = np.full(len(self.days), Status.UNJUDGED.rank)
        self.reasons: dict[Any, tuple[Message, ...]] = defaultdict(tuple)
        self.numbers = np.full((4, len(self.days)), np.nan)
        """Expected, half width, departure, and expected given the neighbours."""
        self.found: list[Found] = []
        self.judged: Judged | None = None
        self.step = self.drift = np.nan
        self.dated = self.days <= dated_until
        self.record = replace(point.record, readings=point.readings[self.dated])
        self.spiked = np.zeros(len(self.days), bool)
        self.spiked[: self.dated.sum() - 1] = spikes(self.record)[:-1]  # the last may be a step
        self.track = Track(self.record, point.readings[self.dated & ~self.spiked].daily())
        self.known = point.before.find(point.readings) if point.before else None
        self.taught = self.days // 1 <= (point.monitor.last_day if point.monitor else -np.inf)
        self.late = np.zeros(len(self.days), bool)
        if point.before and self.known is not None and len(point.before.late):
            self.late = self.taught & ((self.known < 0) | point.before.late[self.known])
            # A new sign or zero changes them all, and is no arrival.
            self.late &= 2 * self.late.sum() < self.taught.sum()

    def mark(self, rows: Iterable[Any], status: Status, *reasons: Message) -> None:
        """The worse status holds, and its reasons come first; of two alike, the later's."""
        for i in rows:
            worse, said = status.rank >= self.ranks[i], self.reasons[i]
            self.reasons[i] = (*reasons, *said) if worse else (*said, *reasons)
            self.ranks[i] = max(self.ranks[i], status.rank)

    def begin(self, tested: Tested, why_no_model: Message | None) -> None:
        """As far as the tests without a model can vouch for each reading."""
        read = self.track.read
        day = np.searchsorted(read.days, self.days // 1).clip(max=len(read) - 1)
        self.ranks[tested.told[day]] = Status.NORMAL.rank
        usable, new_datum = self.track.windows[0].usable, self.track.new_datum
        for i in np.flatnonzero(~tested.told[day]):
            why = (
                "new_datum" if new_datum[day[i]] else "first_rise" if usable[day[i]] else "too_few"
            )
            self.reasons[i] = (message(f"reading.{why}"),)
        if why_no_model:
            self.reasons[len(self.days) - 1] += (why_no_model,)
        self.step, self.drift = tested.step, tested.drift

    def by_model(
        self, monitor: Monitor, own: Judged, helped: Floats, diagnoses: dict[int, Message]
    ) -> None:
        rows, self.judged = np.flatnonzero(~self.taught & self.dated), own
        departure = np.where(own.judged, own.departure, np.nan)
        self.numbers[:, rows] = own.expected, own.half_width, departure, helped
        for at, (i, status, why) in enumerate(zip(rows, own.statuses, own.reasons, strict=True)):
            if status is not Status.UNJUDGED or not own.beyond[at]:
                self.ranks[i] = status.rank
                self.reasons[i] = tuple(filter(None, (why, diagnoses.get(at))))
            elif self.ranks[i] == Status.NORMAL.rank:
                self.reasons[i] = (message("reading.beyond_model"),)
        for run in alarm_runs(own.statuses):
            first, last, days = run[0], run[-1], own.readings.days
            # Neighbours show a step at once, but a slow departure perhaps only weeks later.
            beside = diagnoses.get(first if own.sudden[first] else last)
            reasons = tuple(filter(None, (own.reasons[first], beside)))
            episode = Episode(
                "model", own.onset[run[:_DATING]].min(), days[first], days[last], reasons
            )
            sizes = Series(days[run], own.displaced[run])
            self.found.append(Found(episode, sizes, 2 * float(np.median(own.spread))))
        if own.judged[-1]:
            self.step = np.fmin(self.step, ALARM * own.spread[-1])
            self.drift = np.fmin(self.drift, monitor.least_drift or np.nan)

    def by_late_arrival(self, monitor: Monitor, loads: Loads) -> None:
        """Each is held against the model, shifted to the readings around its date."""
        rows, others = np.flatnonzero(self.late), self.taught & ~self.late
        off = self.point.readings.values - total(monitor.judging.parts(loads, self.days))
        around = np.interp(self.days, self.days[others], median_filter(off[others], 3))
        scatter = Series(self.days[others], off[others]).daily().noise()
        spread = 1.4 * np.hypot(scatter, monitor.within_day) * max(monitor.inflation, 1)
        for i in rows:
            miss = float(off[i] - around[i])
            expected = self.point.readings.values[i] - miss
            self.numbers[:, i] = expected, monitor.coverage * spread, miss / spread, expected
            why = message("reading.late", miss=miss, unit=self.point.unit)
            if abs(miss) >= ALARM * spread:
                self._raise("model", np.array([i]), (why,))
            elif abs(miss) >= WATCH * spread:
                self.mark([i], Status.WATCH, why)

    def by_movement(self, run: Run, beside: Message | None) -> None:
        read, values = self.track.read, {"moved": run.moved, "allowed": run.allowed}
        code = "reading.too_fast" if run.window else "reading.jump"
        reasons = [message(code, unit=self.point.unit, days=run.window, **values)]
        if failure := failure_day(read, run):
            reasons.append(message("reading.accelerating", date=day_text(failure)))
        reasons += [beside] if beside else []
        onset, first, last = read.days[[run.onset + 1, run.first, run.last]]
        rows = np.flatnonzero((self.days >= first) & (self.days < last + 1))
        self.mark(rows[self.ranks[rows] < Status.ALARM.rank], Status.ALARM, *reasons)
        episode = Episode(
            "movement", onset, self.days[rows[0]], self.days[rows[-1]], tuple(reasons)
        )
        sizes = Series(read.days[run.onset : run.last + 1], run.sizes)
        self.found.append(Found(episode, sizes, 3 * float(self.track.noise[run.onset])))

    def by_habit(self, dead: Message | None, unlike: Message | None) -> None:
        """What is no change, and yet not as it should be."""
        read, last = self.track.read, [int(self.dated.sum()) - 1]
        if dead:
            self.mark(self._after(self.track.same_since), Status.WATCH, dead)
        elif unlike:
            self.mark(last, Status.WATCH, unlike)
        if self.point.quantity == "settlement" and (rate := unslowing_rate(self.track)):
            self.mark(last, Status.WATCH, message("reading.unslowing", rate=rate))
        if (first := stuck_since(read)) is not None:
            why = message("reading.stuck", date=day_text(read.days[first]))
            self.mark(self._after(first), Status.WATCH, why)

    def by_dates_and_spikes(self) -> None:
        for start, end in runs_of(~self.dated):
            self._raise("date", np.arange(start, end), (message("reading.misdated"),))
        for start, end in runs_of(self.spiked):
            rows = np.arange(start, end)
            arrived = self.known is not None and (self.known[rows] < 0).any()
            if arrived or self.days[rows[-1]] > self.track.read.days[-1] - _RECENT:
                self._raise("spike", rows, (message("reading.spike"),))
            else:
                self.mark(rows, Status.WATCH, message("reading.spike"))

    def by_limits(self, breaches: Iterable[Breach]) -> None:
        """For what the model has not learned, and always for the last month's readings."""
        held = ~self.taught | self.late | (self.days > self.days[self.dated][-1] - MONTH)
        for breach in breaches:
            warning, excess = breach.level == "warning", breach.excess
            for start, end in runs_of(held & (excess > 0)):
                rows = np.arange(start, end)
                for i in rows:
                    self.mark([i], Status.WATCH if warning else Status.ALARM, *breach.reasons(i))
                first, last = self.days[rows[[0, -1]]]
                kind = breach.kind + " warning" * warning
                episode = Episode(kind, first, first, last, breach.reasons(rows[0]))
                sizes = Series(self.days[excess > 0], excess[excess > 0]).until(last)
                self.found.append(Found(episode, sizes, 0.1 * float(breach.limits[rows[-1]])))

    def finish(self) -> Reviewed:
        point, newest = self.point, self.days[self.dated][-1]
        if point.before and self.known is not None and len(point.before.ranks):
            # A reading that the model has since learned stays as it was first judged.
            first = np.where(self.taught & (self.known >= 0), point.before.ranks[self.known], 0)
            kept = (
                (first > self.ranks) & (first >= Status.WATCH.rank) & (self.days > newest - MONTH)
            )
            for i in np.flatnonzero(kept):
                self.reasons[i] += (message("reading.judged_before"),)
            self.ranks = np.where(
                first >= Status.WATCH.rank, np.maximum(first, self.ranks), self.ranks
            )
        doubted = self.ranks >= Status.WATCH.rank
        if point.monitor and point.trained_until is not None:
            shown = ~self.taught | self.late | (self.days > newest - MONTH)
            new = (self.days // 1 > point.trained_until) | self.late | (shown & doubted)
        else:
            shown = (self.days > newest - YEAR) | doubted
            new = doubted | (self.days == newest)
        rows, statuses = np.flatnonzero(shown | (self.days > newest - MONTH)), list(Status)
        expected, half_width, departure, helped = self.numbers[:, rows]
        return Reviewed(
            Series(self.days[rows], point.readings.values[rows]),
            tuple(statuses[rank] for rank in self.ranks[rows].clip(0, len(statuses) - 1)),
            tuple(self.reasons.get(i, ()) for i in rows),
            expected,
            half_width,
            departure,
            helped,
            new[rows],
            tuple(self.found),
            self.judged,
            Judgements(point.readings, self.ranks, self.late),
            float(self.step),
            float(self.drift),
        )

    def _after(self, first: int) -> Ints:
        """The readings after the day of the track's `first`."""
        return np.flatnonzero(self.dated & (self.days // 1 > self.track.read.days[first]))

    def _raise(self, kind: str, rows: Ints, reasons: tuple[Message, ...]) -> None:
        self.mark(rows, Status.ALARM, *reasons)
        first, last = self.days[rows[[0, -1]]]
        self.found.append(Found(Episode(kind, first, first, last, reasons)))
