"""The monthly safety review, with its verdict on page one."""

from collections.abc import Iterator
from functools import partial

from dam_gui.presentation import safety_tables as tables
from dam_gui.presentation.plots.safety import draw_check, draw_dam, draw_profiles, unplaced
from dam_gui.presentation.settlement_text import period
from dam_gui.report.document import Block, Bullets, Callout, Document, Heading, Listing, Picture
from dam_gui.settlement.monitoring.alarms import Alarm
from dam_gui.settlement.monitoring.monitor import ALARM, WATCH
from dam_gui.settlement.monitoring.state import DamState, PointState
from dam_gui.settlement.monitoring.status import Status
from dam_gui.support.clock import MONTH, days_of
from dam_gui.support.language import captioned, prose, tr

_MOST_ON_COVER = 6


def monthly_document(project: str, state: DamState) -> Document:
    since, points = state.newest - MONTH, state.most_urgent_first()
    urgent = [point for point in points if point.status in (Status.ALARM, Status.WATCH)]
    new = sum(len(point.watched.readings.after(since)) for point in points)
    worst = points[0].status
    cover: list[Block] = [
        {
            tr("Project"): project,
            tr("Period"): period(since + 1, state.newest),
            tr("Readings in the period"): str(new),
        },
        Callout(_verdict(worst), tables.counts_sentence(state), worst.severity),
        Bullets([captioned(p.name, prose(p.reasons)) for p in urgent[:_MOST_ON_COVER]]),
    ]
    return Document(tr("Monthly safety review"), cover, list(_body(state, urgent, since)))


def _verdict(worst: Status) -> str:
    return {
        Status.ALARM: tr("There are alarms to act on"),
        Status.WATCH: tr("No alarms, but some points need watching"),
        Status.UNJUDGED: tr("No alarms, but not every point could be judged"),
        Status.NORMAL: tr("Every point behaves as expected"),
    }[worst]


def _current(alarm: Alarm, since: float) -> bool:
    seen = alarm.acknowledgement
    return seen is None or max(alarm.episode.last, float(days_of(seen.on))) > since


def _body(state: DamState, urgent: list[PointState], since: float) -> Iterator[Block]:
    yield Heading(tr("The state of each point"))
    yield Picture(tr("The points by status"), partial(draw_dam, state), 72)
    if names := unplaced(state):
        yield tables.unplaced_sentence(names)
    points = tables.attention_table(state.most_urgent_first())
    yield Listing(tr("All points, the most urgent first"), points)
    if profiles := state.profiles():
        yield Picture(tr("Settlement profiles over time"), partial(draw_profiles, profiles))
    if alarms := [alarm for alarm in state.alarms if _current(alarm, since)]:
        yield Heading(tr("Alarms"))
        caption = tr("Alarms that are open, or were active or acknowledged in the period")
        yield Listing(caption, tables.alarms_table(alarms))
    if urgent:
        yield Heading(tr("Points that need attention"))
    yield from (Picture(point.name, partial(draw_check, point), 95) for point in urgent)
    yield Heading(tr("How readings are judged"))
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
    yield Listing(tr("Models and limits in force"), tables.limits_table(state.points))
