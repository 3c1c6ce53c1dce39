"""The monthly monitoring report, with its verdict on page one."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import partial

from dam_gui.presentation import period_tables
from dam_gui.presentation import safety_tables as tables
from dam_gui.presentation.period_summary import (
    PeriodSummary,
    doubts_sentences,
    largest_changes,
    load_sentences,
)
from dam_gui.presentation.plots.safety import draw_check, draw_dam, unplaced
from dam_gui.presentation.settlement_text import period
from dam_gui.presentation.table import Table
from dam_gui.report import period_parts as parts
from dam_gui.report.document import Block, Bullets, Callout, Document, Heading, Listing, Picture
from dam_gui.settlement.monitoring.alarms import Acknowledgement
from dam_gui.settlement.monitoring.monitor import ALARM, WATCH
from dam_gui.settlement.monitoring.state import DamState, PointState
from dam_gui.settlement.monitoring.status import Status
from dam_gui.support.clock import YEAR, day_text, days_of
from dam_gui.support.language import captioned, listed, prose, some, tr

_MOST_ON_COVER, _MOST_PLOTTED = 5, 12


@dataclass(frozen=True)
class Month:
    summary: PeriodSummary
    plots: parts.RecordPlots
    state: DamState
    later: Mapping[int, Acknowledgement]
    """By alarm, those made since the month's end."""
    versions: list[str]
    """That trained the models."""


def monthly_document(project: str, month: Month) -> Document:
    summary, points = month.summary, month.state.most_urgent_first()
    urgent = [point for point in points if point.status in (Status.ALARM, Status.WATCH)]
    urgent.sort(
        key=lambda p: (-p.status.rank, -max((a.episode.last for a in p.open_alarms), default=0))
    )
    worst = points[0].status
    brief = [*largest_changes(summary), *doubts_sentences(summary.doubts), *load_sentences(summary)]
    rest = urgent[_MOST_ON_COVER:]
    cover: list[Block] = [
        {
            tr("Project"): project,
            tr("Period"): period(summary.period.first, summary.period.last),
            tr("Points read"): f"{sum(not point.unread for point in points)} / {len(points)}",
            tr("Readings in the period"): str(summary.reading_count),
            **parts.trained_by(month.versions),
        },
        Callout(_verdict(worst), _counts(month), worst.severity),
        Bullets(
            [
                *(captioned(p.name, prose(p.reasons)) for p in urgent[:_MOST_ON_COVER]),
                *[tr("Also in doubt: {names}.", names=some(p.name for p in rest))] * bool(rest),
            ]
        ),
        *[Heading(tr("The month in brief"), 2)] * bool(brief),
        Bullets(brief),
    ]
    title = tr("Monthly monitoring report, {month}", month=day_text(summary.period.first)[:7])
    return Document(title, cover, list(_body(month, urgent)))


def _verdict(worst: Status) -> str:
    return {
        Status.ALARM: tr("There are alarms to act on"),
        Status.WATCH: tr("No alarms, but some points need watching"),
        Status.UNJUDGED: tr("No alarms, but not every point could be judged"),
        Status.NORMAL: tr("Every point behaves as expected"),
    }[worst]


def _counts(month: Month) -> str:
    """A backlog that nobody has closed must not read as this month's news."""
    first, state = month.summary.period.first, month.state
    active = {alarm.point for alarm in state.alarms if alarm.episode.last >= first}
    old = sum(p.status is Status.ALARM and p.name not in active for p in state.points)
    said = tr("In alarm only from earlier months, and not yet acknowledged: {count}.", count=old)
    return prose([tables.counts_sentence(state), *[said] * bool(old)])


def _alarms(month: Month, by_name: Mapping[str, PointState]) -> Iterator[Block]:
    """Those of earlier months that nobody has closed must not bury this month's."""
    first, alarms = month.summary.period.first, month.state.alarms
    current = [
        alarm
        for alarm in alarms
        if alarm.episode.last >= first
        or (alarm.acknowledgement and days_of(alarm.acknowledgement.on) >= first)
    ]
    older = [a for a in alarms if a.episode.last < first and not a.acknowledgement]
    if len(older) <= _MOST_ON_COVER:
        current, older = [*current, *older], []
    yield Heading(tr("Alarms"))
    caption = tr("Alarms that are open, or were active or acknowledged in the period")
    # The reasons are too long for the narrow column that the others would leave them.
    *columns, why = tables.alarms_table(current, by_name, month.later).columns
    yield Listing(caption, Table(columns))
    names = (listed([alarm.point, day_text(alarm.episode.raised)]) for alarm in current)
    yield Bullets(list(map(captioned, names, why.values, strict=True)))
    if not all(alarm.number for alarm in alarms):
        yield tr(
            "An alarm with no number is not in the register: later readings came before the month "
            "was checked, and made it a query on the readings or cleared it."
        )
    yield Listing(tr("Alarms of earlier months that are still open"), tables.backlog_table(older))
    yield tr("No alarm was open or raised in the period.") * (not current and not older)


def _body(month: Month, urgent: list[PointState]) -> Iterator[Block]:
    summary, state = month.summary, month.state
    by_name = {point.name: point for point in state.points}
    yield Heading(tr("Each point's change"))
    for title, names in summary.kinds.items():
        if own := [by_name[name] for name in month.plots.in_order(names) if name in by_name]:
            yield Listing(
                title,
                period_tables.change_table(
                    own, summary.changes, month.plots.sections, summary.notes
                ),
            )
    yield from _alarms(month, by_name)
    if watched := [point for point in urgent if point.status is Status.WATCH]:
        yield Listing(tr("Points to watch"), tables.reasons_table(watched))
    yield Heading(tr("What was not judged"))
    missed = [
        p
        for p in state.points
        if p.unread or p.unjudged(summary.period.last - summary.period.first)
    ]
    yield Listing(
        tr("Points with a reading not judged, or none in the month"), tables.reasons_table(missed)
    )
    yield tr("Every point was read and judged.") * (not missed)
    if bare := [point.name for point in state.points if point.watched.monitor is None]:
        yield tr("Judged without a model, and so less keenly: {names}.", names=some(bare))
    yield from parts.loads(summary)
    yield from parts.amendments(summary)
    yield Heading(tr("Time plots by section"), section="plots")
    yield from month.plots.against_time(summary, summary.period.last - YEAR)
    if urgent:
        yield Heading(tr("Points that need attention"), section="attention")
        yield Picture(tr("The points by status"), partial(draw_dam, state), 62)
        if names := unplaced(state):
            yield tables.unplaced_sentence(names)
        for point in urgent[:_MOST_PLOTTED]:
            yield Picture(
                point.name, partial(draw_check, point), 74 if point.reviewed.judged else 50
            )
        if rest := urgent[_MOST_PLOTTED:]:
            yield tr("Further points, not drawn: {names}.", names=some(p.name for p in rest))
    yield from _method(state)


def _method(state: DamState) -> Iterator[Block]:
    yield Heading(tr("How readings are judged"), section="method")
    yield tr(
        "Each reading is compared with what the point's model expects from the loads and the "
        "readings before it; the model stays frozen until it is trained again. A reading, or a run "
        "of readings in a CUSUM-type test, is watched from {watch:g} standard deviations and "
        "raises an alarm from {alarm:g}. A reading past one of the site's limits raises an alarm "
        "too. An alarm stays open until someone acknowledges it.",
        watch=WATCH,
        alarm=ALARM,
    )
    yield tr(
        "With or without a model, each point's movement since its last reading and over 30, 90 and "
        "365 days is held against its earlier rate, the load added and the like instruments "
        "nearby. A step or a drift smaller than those in the table of points may go unnoticed."
    )
    limits = tables.limits_table(state.points)
    yield (
        Listing(tr("Limits in force"), limits) if len(limits) else tr("The site has set no limits.")
    )
    yield Listing(tr("What would have been noticed"), tables.sensitivity_table(state.points))
