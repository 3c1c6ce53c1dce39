"""The yearly compilation of the monitoring data, and its workbook."""

from collections.abc import Iterator, Mapping

from dam_gui.presentation import period_tables as tables
from dam_gui.presentation.period_summary import (
    PeriodSummary,
    doubts_sentences,
    largest_changes,
    load_sentences,
)
from dam_gui.presentation.settlement_text import period
from dam_gui.report import period_parts as parts
from dam_gui.report.document import Block, Bullets, Document, Heading, Listing
from dam_gui.settlement.periods.causes import Causes
from dam_gui.settlement.periods.characteristics import Characteristics, within
from dam_gui.settlement.records.series import Series
from dam_gui.support.clock import day_text
from dam_gui.support.language import captioned, some, tr
from dam_gui.tables.parsing.dates import DAY

_POINTS_ACROSS = 9


def yearly_document(
    project: str,
    summary: PeriodSummary,
    plots: parts.RecordPlots,
    causes: Mapping[str, Causes],
    alarms: str,
    versions: list[str],
) -> Document:
    """`alarms` is a sentence on the year's."""
    year = {
        n: own for n, r in summary.records.items() if (own := within(r.readings, summary.period))
    }
    found = {name: Characteristics.of(own) for name, own in year.items()}
    days = [day for own in year.values() for day in own.days[[0, -1]]]
    unread = [name for name in summary.records if name not in year]
    queried = sum(query.proposal.last >= summary.period.first * DAY for query in summary.queries)
    cover: list[Block] = [
        {
            tr("Project"): project,
            tr("Period"): period(min(days), max(days)),
            tr("Points read"): f"{len(year)} / {len(summary.records)}",
            tr("Readings in the period"): str(summary.reading_count),
            **parts.trained_by(versions),
        },
        Heading(tr("The year in brief"), 2),
        Bullets(
            [
                alarms,
                *[tr("Queries still open on the year's readings: {count}.", count=queried)]
                * bool(queried),
                *largest_changes(summary),
                *_widest_ranges(summary, found),
                *doubts_sentences(summary.doubts),
                *[tr("Not read in this year: {names}.", names=some(unread))] * bool(unread),
                *load_sentences(summary),
            ]
        ),
    ]
    readings = {name: record.readings for name, record in summary.records.items()}
    instruments = tables.instruments_table(list(summary.entries.values()), readings)
    body = [
        *_extremes(summary, found),
        *_causes(summary, causes, list(year)),
        Heading(tr("Time plots by section"), section="plots"),
        *plots.against_time(summary, summary.period.first),
        *plots.distributions(summary),
        *_by_date(summary, plots, year),
        Heading(tr("Instrument record sheets"), section="instruments"),
        Listing(tr("The instruments"), instruments),
        Listing(tr("Events up to the year's end"), tables.events_table(summary.events)),
        *parts.amendments(summary),
    ]
    loads = summary.environment.series.items()
    sheets = {
        tr("Characteristic values"): tables.characteristics_table(
            found, summary.units, summary.notes
        ),
        tr("Readings"): tables.readings_table(year),
        tr("Loads"): tables.readings_table(
            {tables.load_title(n): within(s, summary.period) for n, s in loads}
        ),
        tr("Causes"): tables.causes_table(causes, summary.units),
        tr("Instruments"): instruments,
        tr("Events"): tables.events_table(summary.events),
        tr("Corrections"): tables.amendments_table(summary.corrections),
        tr("Open queries"): tables.amendments_table(summary.queries),
    }
    title = tr("Yearly compilation, {year}", year=day_text(summary.period.first)[:4])
    return Document(title, cover, body, sheets={name: t for name, t in sheets.items() if len(t)})


def _widest_ranges(summary: PeriodSummary, found: Mapping[str, Characteristics]) -> Iterator[str]:
    for title, names in summary.kinds.items():
        sound = [
            n
            for n in names
            if n in found
            and found[n].range
            and n not in summary.doubts
            and not summary.changes[n].new_datum
        ]
        if sound:
            own = found[name := max(sound, key=lambda name: found[name].range)]
            form = f"z.{tables.decimals_for([own.maximum, own.minimum])}f"
            said = tr(
                "{point} has the widest range, from {least} on {first} to {most} on {second}.",
                point=name,
                least=f"{own.minimum:{form}}",
                first=day_text(own.minimum_day),
                most=f"{own.maximum:{form}}",
                second=day_text(own.maximum_day),
            )
            yield captioned(title, said)


def _extremes(summary: PeriodSummary, found: Mapping[str, Characteristics]) -> Iterator[Block]:
    yield Heading(tr("Characteristic values"))
    yield tr(
        "They are of the readings as corrected. One that is only queried still counts, and its "
        "point has a note. The mean is that of the readings."
    )
    for title, names in summary.kinds.items():
        own = {name: found[name] for name in names if name in found}
        yield Listing(
            title, tables.characteristics_table(own, dict.fromkeys(own, ""), summary.notes)
        )
    yield Listing(tr("Loads and fill"), tables.loads_table(summary.environment, summary.period))


def _causes(
    summary: PeriodSummary, causes: Mapping[str, Causes], read: list[str]
) -> Iterator[Block]:
    yield Heading(tr("Water, season, fill and creep"), section="causes")
    if causes:
        yield tr(
            "This is how a model divides the year's movement, not a measurement: loads that change "
            "together cannot be told apart. A point with no validated model is given a stepwise "
            "regression on its last five years. Where little is explained, the split means little."
        )
    yield Listing(tr("The year's movement by cause"), tables.causes_table(causes, summary.units))
    if rest := [name for name in read if name not in causes]:
        yield tr(
            "Not split, for want of readings or of a model that can: {names}.", names=some(rest)
        )


def _by_date(
    summary: PeriodSummary, plots: parts.RecordPlots, year: Mapping[str, Series]
) -> Iterator[Block]:
    yield Heading(tr("Readings by date"), section="tables")
    thinned = tr("the last reading of each ten days; the workbook has them all")
    for title, names in summary.kinds.items():
        for chunk in parts.evenly([name for name in names if name in year], _POINTS_ACROSS):
            table, by_thirds = tables.dated_table({name: year[name] for name in chunk})
            yield Listing(captioned(title, thinned) if by_thirds else title, table)
