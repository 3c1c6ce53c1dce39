"""A month's or a year's monitoring data, and the sentences that sum it up."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from dam_gui.presentation.exploring import QUANTITY_LABELS
from dam_gui.presentation.period_tables import Amendment, decimals_for, load_title
from dam_gui.project.register import QUANTITIES, Event, Instrument
from dam_gui.settlement.monitoring.alarms import Alarm
from dam_gui.settlement.periods.characteristics import Change, within
from dam_gui.settlement.records.loads import Environment
from dam_gui.settlement.records.record import Record
from dam_gui.support.clock import Period, day_text
from dam_gui.support.language import captioned, clauses, some, tr
from dam_gui.support.messages import Message, message


@dataclass(frozen=True)
class PeriodSummary:
    """Nothing in it is later than the period."""

    period: Period
    entries: dict[str, Instrument]
    records: dict[str, Record]
    environment: Environment
    events: list[Event]
    corrections: list[Amendment]
    queries: list[Amendment]
    """The newest first."""
    doubts: dict[str, Message]
    """Why a channel may be faulty."""

    @cached_property
    def changes(self) -> dict[str, Change]:
        return {n: Change.of(r.readings, self.period, r.resets) for n, r in self.records.items()}

    @cached_property
    def kinds(self) -> dict[str, list[str]]:
        """The points by the title of what they measure, settlement first."""
        found: dict[str, list[str]] = {}
        for entry in sorted(self.entries.values(), key=lambda e: QUANTITIES.index(e.quantity)):
            found.setdefault(
                tr(
                    "{quantity} ({unit})",
                    quantity=tr(QUANTITY_LABELS[entry.quantity]),
                    unit=entry.unit,
                ),
                [],
            ).append(entry.name)
        return found

    @cached_property
    def notes(self) -> dict[str, str]:
        """What must be known of a point before its numbers are used."""
        found = {}
        for name, entry in self.entries.items():
            house = entry.gauge_house and tr("with gauge house {name}", name=entry.gauge_house)
            parts = tr("New datum") * self.changes[name].new_datum, self.doubts.get(name) or house
            found[name] = clauses(filter(None, parts))
        return found

    def with_alarms(self, alarms: Iterable[Alarm]) -> Self:
        """An open alarm that no neighbour shared is in the verdict, but may be the instrument's."""
        lone = {
            alarm.point: message("doubt.alone")
            for alarm in alarms
            if not alarm.acknowledgement
            and alarm.episode.raised < self.period.last + 1
            and alarm.episode.last >= self.period.first
            and any(reason.code == "neighbours.still" for reason in alarm.reasons)
        }
        return replace(self, doubts=lone | self.doubts)

    @property
    def units(self) -> dict[str, str]:
        return {name: entry.unit for name, entry in self.entries.items()}

    @property
    def reading_count(self) -> int:
        return sum(len(within(record.readings, self.period)) for record in self.records.values())


def largest_changes(summary: PeriodSummary) -> list[str]:
    """For each thing that is measured, among the sound channels."""
    found = []
    for title, names in summary.kinds.items():
        amounts = {
            name: summary.changes[name].amount for name in names if name not in summary.doubts
        }
        if known := [name for name, amount in amounts.items() if np.isfinite(amount)]:
            name = max(known, key=lambda name: abs(amounts[name]))
            change = summary.changes[name]
            form = f"z.{decimals_for([change.present, change.amount])}f"
            said = tr(
                "{point} changed most, by {change} since {date}, to {value}.",
                point=name,
                change=f"{change.amount:+{form}}",
                date=day_text(change.previous_day),
                value=f"{change.present:{form}}",
            )
            found.append(captioned(title, said))
    return found


def load_sentences(summary: PeriodSummary) -> list[str]:
    found = []
    for name in ("level", "fill"):
        series = summary.environment.series.get(name)
        if series and (own := within(series, summary.period)):
            said = tr(
                "{value:.2f} on {date}; from {least:.2f} to {most:.2f} in the period.",
                value=own.values[-1],
                date=day_text(own.days[-1]),
                least=own.values.min(),
                most=own.values.max(),
            )
            found.append(captioned(load_title(name), said))
        elif series:
            said = tr("not recorded since {date}.", date=day_text(series.days[-1]))
            found.append(captioned(load_title(name), said))
    return found


def doubts_sentences(doubts: Mapping[str, Message]) -> list[str]:
    names = some(tr("{name} ({note})", name=name, note=why) for name, why in doubts.items())
    said = tr("Left out of these headlines until they are checked: {names}.", names=names)
    return [said] * bool(doubts)
