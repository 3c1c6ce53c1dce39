"""The tables of a month's or a year's monitoring."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from dam_gui.presentation.exploring import QUANTITY_LABELS
from dam_gui.presentation.labels import EVENT_LABELS, FAULT_LABELS, REGISTER_LABELS, status_cell
from dam_gui.presentation.table import Column, Table
from dam_gui.project.history import Signed
from dam_gui.project.register import Event, Instrument
from dam_gui.project.series import Proposal
from dam_gui.settlement.monitoring.state import PointState
from dam_gui.settlement.periods.causes import Causes
from dam_gui.settlement.periods.characteristics import Change, Characteristics, within
from dam_gui.settlement.records.load_registry import LOADS
from dam_gui.settlement.records.loads import Environment
from dam_gui.settlement.records.series import Series
from dam_gui.support.arrays import Floats
from dam_gui.support.clock import Period, dates_of, day_text, days_of
from dam_gui.support.language import captioned, tr
from dam_gui.support.messages import words

_MOST_DATES = 40


@dataclass(frozen=True)
class Amendment:
    """A correction to a channel's readings, or a query on them."""

    channel: str
    unit: str
    proposal: Proposal
    was: float | None = None
    """With `now`, where one value replaced another."""
    now: float | None = None
    signed: Signed | None = None


def change_table(
    points: Sequence[PointState],
    changes: Mapping[str, Change],
    sections: Mapping[str, str],
    notes: Mapping[str, str],
) -> Table:
    """Of points with one unit."""
    own, unit = [changes[point.name] for point in points], points[0].unit
    digits = decimals_for([change.present for change in own])
    return Table.of(
        Column(tr("Section"), [sections[point.name] for point in points]),
        Column(tr("Point"), [point.name for point in points]),
        Column(tr("Previous date"), [_date(change.previous_day) for change in own]),
        Column(tr("Previous ({unit})", unit=unit), [c.previous for c in own], digits),
        Column(tr("Present date"), [_date(change.present_day) for change in own]),
        Column(tr("Present ({unit})", unit=unit), [c.present for c in own], digits),
        Column(tr("Change ({unit})", unit=unit), [c.amount for c in own], digits),
        Column(tr("Rate ({unit} in 30 days)", unit=unit), [c.rate for c in own], digits),
        Column(tr("Status"), [status_cell(point.status) for point in points]),
        Column(tr("Note"), [notes[point.name] for point in points]),
    )


def loads_table(environment: Environment, period: Period) -> Table:
    rows = []
    for name, series in environment.series.items():
        if not (own := within(series, period)):
            continue
        title, change = load_title(name), Change.of(series, period, np.empty(0))
        found = Characteristics.of(own)
        most, least = (
            (found.maximum, _date(found.maximum_day)),
            (found.minimum, _date(found.minimum_day)),
        )
        if LOADS[name].summed:
            rows.append((title, *[None] * 3, *most, None, None, None, own.values.sum()))
        else:
            ends = change.previous, change.present, change.amount
            rows.append((title, *ends, *most, *least, found.mean, None))
    ends_ = [(head, 2) for head in (tr("Previous"), tr("Present"), tr("Change"))]
    extremes = (tr("Maximum"), 2), tr("Date"), (tr("Minimum"), 2), tr("Date")
    return Table.of_rows([tr("Load"), *ends_, *extremes, (tr("Mean"), 2), (tr("Total"), 1)], rows)


def load_title(name: str) -> str:
    return tr("{quantity} ({unit})", quantity=words(f"load_title.{name}"), unit=LOADS[name].unit)


def characteristics_table(
    found: Mapping[str, Characteristics], units: Mapping[str, str], notes: Mapping[str, str]
) -> Table:
    own = list(found.values())
    digits = decimals_for([c.maximum for c in own])
    return Table.of(
        Column(tr("Point"), list(found)),
        Column(tr("Unit"), [units[name] for name in found]),
        Column(tr("Maximum"), [c.maximum for c in own], digits),
        Column(tr("Date"), [_date(c.maximum_day) for c in own]),
        Column(tr("Minimum"), [c.minimum for c in own], digits),
        Column(tr("Date"), [_date(c.minimum_day) for c in own]),
        Column(tr("Range"), [c.range for c in own], digits),
        Column(tr("Mean"), [c.mean for c in own], digits),
        Column(tr("Times read"), [c.count for c in own]),
        Column(tr("Note"), [notes[name] for name in found]),
    )


def readings_table(readings: Mapping[str, Series]) -> Table:
    """Every reading, a row for each time."""
    days = np.unique(np.concatenate([[], *(own.days for own in readings.values())]))
    return _by_row(Column(tr("Date"), dates_of(days)), readings, days)


def dated_table(readings: Mapping[str, Series]) -> tuple[Table, bool]:
    """Each day's last reading; or with many days, that of each third of a month, and True."""
    days = np.unique(np.concatenate([own.days // 1 for own in readings.values()]))
    if len(days) <= _MOST_DATES:
        return _by_row(Column(tr("Date"), dates_of(days)), readings, days), False
    months = days_of(dates_of(days).astype("datetime64[M]"))
    third = np.minimum((days - months) // 10, 2)
    starts, first = np.unique(months + 10 * third, return_index=True)
    ends = [
        a + 9 if t < 2 else Period.around(a, "M").last
        for a, t in zip(starts, third[first], strict=True)
    ]
    titles = [f"{day_text(a)}…{day_text(b)[8:]}" for a, b in zip(starts, ends, strict=True)]
    return _by_row(Column(tr("Date"), titles), readings, starts), True


def _by_row(first: Column, readings: Mapping[str, Series], starts: Floats) -> Table:
    columns = [first]
    for name, own in readings.items():
        rows, values = np.searchsorted(starts, own.days, "right") - 1, np.full(len(starts), np.nan)
        last = np.diff(rows, append=-1) != 0
        values[rows[last]] = own.values[last]
        columns.append(Column(name, values, decimals_for(own.values)))
    return Table(columns)


def instruments_table(entries: Sequence[Instrument], readings: Mapping[str, Series]) -> Table:
    own = [readings[entry.name] for entry in entries]
    return Table.of(
        Column(tr("Point"), [entry.name for entry in entries]),
        Column(tr("Measures"), [tr(QUANTITY_LABELS[entry.quantity]) for entry in entries]),
        *(
            Column(tr(title), [getattr(entry, name) for entry in entries])
            for name, title in REGISTER_LABELS.items()
        ),
        Column(tr("Sign of readings"), [tr("Reversed") * (entry.sign < 0) for entry in entries]),
        Column(tr("First read"), [_date(read.days[0]) for read in own]),
        Column(tr("First value"), [read.values[0] for read in own], 2),
        Column(tr("Last read"), [_date(read.days[-1]) for read in own]),
    )


def events_table(events: Iterable[Event]) -> Table:
    rows = [
        (e.date, e.point or tr("Every point"), tr(EVENT_LABELS[e.kind]), e.note) for e in events
    ]
    return Table.of_rows([tr("Date"), tr("Point"), tr("Event"), tr("Note")], rows)


def causes_table(found: Mapping[str, Causes], units: Mapping[str, str]) -> Table:
    own = list(found.values())
    digits = decimals_for([cause.creep for cause in own])
    return Table.of(
        Column(tr("Point"), list(found)),
        Column(tr("Unit"), [units[name] for name in found]),
        Column(tr("Water: range"), [c.water for c in own], digits),
        Column(tr("Season: range"), [c.season for c in own], digits),
        Column(tr("Fill: change"), [c.fill for c in own], digits),
        Column(tr("Creep: change"), [c.creep for c in own], digits),
        Column(tr("Unexplained (RMS)"), [c.unexplained for c in own], digits),
        Column(tr("Explained (%)"), [100 * c.explained for c in own], 0),
        Column(tr("Model"), [tr("Its own") if c.trained else tr("Regression") for c in own]),
    )


def amendments_table(amendments: Iterable[Amendment]) -> Table:
    rows = []
    for each in amendments:
        found, signed = each.proposal, each.signed
        what = tr(FAULT_LABELS[found.fault]) if each.was is None else tr("Value replaced")
        if each.was is not None:
            size = f"{each.was:g} → {each.now:g} {each.unit}"
        elif found.signed:
            size = f"{found.size:+.4g} {each.unit}"
        else:
            size = tr("{days:.3g} days", days=found.size) if found.size else ""
        first, last = (
            np.datetime64(end, "us").astype("datetime64[D]") for end in (found.first, found.last)
        )
        by = captioned(signed.by, signed.reason) if signed else ""
        rows.append((each.channel, what, first, last if last > first else None, size, by))
    heads = [tr("Record"), tr("What"), tr("From"), tr("To"), tr("Size"), tr("By whom, and why")]
    return Table.of_rows(heads, rows)


def decimals_for(values: Sequence[float] | Floats) -> int:
    """Two, or more where all the values are small, as strains and flows may be."""
    largest = np.fmax.reduce(np.abs(values), initial=0)
    return int(np.clip(1 - np.floor(np.log10(largest)), 2, 8)) if largest else 2


def _date(day: float) -> np.datetime64 | None:
    return np.datetime64(int(day // 1), "D") if np.isfinite(day) else None
