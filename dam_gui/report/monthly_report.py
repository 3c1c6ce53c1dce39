"""The monthly safety review, with its verdict on page one."""

from functools import partial

from dam_gui.presentation import safety_tables as tables
from dam_gui.presentation.plots.safety import draw_check, draw_dam, draw_profiles
from dam_gui.presentation.table import Table
from dam_gui.report.document import (
    Block,
    Bullets,
    Callout,
    Document,
    Facts,
    Heading,
    Listing,
    Paragraph,
    Picture,
)
from dam_gui.report.settlement_report import period
from dam_gui.settlement.monitoring.alarms import Alarm
from dam_gui.settlement.monitoring.monitor import ALARM, WATCH, Status
from dam_gui.settlement.monitoring.state import DamState
from dam_gui.support.clock import MONTH, dates_of, days_of
from dam_gui.support.language import captioned, prose, tr

_MOST_ON_COVER = 6


def monthly_document(project: str, state: DamState) -> Document:
    since, points = state.newest - MONTH, state.most_urgent_first()
    urgent = [point for point in points if point.status in (Status.ALARM, Status.WATCH)]
    new = sum(len(point.watched.readings.after(since)) for point in points)
    facts = [
        (tr("Project"), project),
        (tr("Period"), period(since + 1, state.newest)),
        (tr("Readings in the period"), str(new)),
    ]
    cover: list[Block] = [
        Facts(facts),
        Callout(
            _verdict(points[0].status), tables.counts_sentence(state), points[0].status.severity
        ),
        Bullets([captioned(p.name, prose(p.reasons)) for p in urgent[:_MOST_ON_COVER]]),
    ]
    body: list[Block] = [
        Heading(tr("The state of each point")),
        Picture(tr("The points by status"), partial(draw_dam, state), 72),
        Listing(tr("All points, the most urgent first"), tables.attention_table(points)),
    ]
    if profiles := state.profiles():
        body.append(
            Picture(tr("Settlement profiles over time"), partial(draw_profiles, profiles), 70)
        )
    if alarms := [alarm for alarm in state.alarms if _current(alarm, since)]:
        caption = tr("Alarms that are open, or were active or acknowledged in the period")
        body += [Heading(tr("Alarms")), Listing(caption, tables.alarms_table(alarms))]
    if urgent:
        body.append(Heading(tr("Points that need attention")))
    body += [Picture(point.name, partial(draw_check, point), 95) for point in urgent]
    return Document(tr("Monthly safety review"), cover, [*body, *_method(state)])


def _verdict(worst: Status) -> str:
    return {
        Status.ALARM: tr("There are alarms to act on"),
        Status.WATCH: tr("No alarms, but some points need watching"),
        Status.UNJUDGED: tr("No alarms, but not every point could be judged"),
        Status.NORMAL: tr("Every point behaves as its model expects"),
    }[worst]


def _current(alarm: Alarm, since: float) -> bool:
    seen = alarm.acknowledgement
    return seen is None or max(alarm.episode.last, float(days_of(seen.on))) > since


def _method(state: DamState) -> list[Block]:
    heads = [
        tr("Point"),
        tr("Model trained to"),
        tr("Value"),
        tr("Rate a month"),
        tr("Difference"),
        tr("Overdue (days)"),
    ]
    rows = [
        (
            point.name,
            None if (day := point.watched.trained_until) is None else dates_of(day)[()],
            *vars(point.watched.limits).values(),
        )
        for point in state.points
    ]
    return [
        Heading(tr("How readings are judged")),
        Paragraph(
            tr(
                "Each reading is compared with what the point's model expects from the loads and "
                "the readings before it; the model stays frozen until it is trained again. A "
                "reading, or a run of readings, is watched from {watch:g} standard deviations and "
                "raises an alarm from {alarm:g}. A reading past one of the site's limits raises an "
                "alarm too. An alarm stays open until someone acknowledges it.",
                watch=WATCH,
                alarm=ALARM,
            )
        ),
        Listing(tr("Models and limits in force"), Table.of_rows(heads, rows)),
    ]
