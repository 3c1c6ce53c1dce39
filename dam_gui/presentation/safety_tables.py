"""The tables of the safety review."""

from collections.abc import Sequence

import numpy as np

from dam_gui.presentation.labels import status_cell
from dam_gui.presentation.table import Column, Status, Table
from dam_gui.settlement.monitoring import monitor
from dam_gui.settlement.monitoring.alarms import Alarm
from dam_gui.settlement.monitoring.state import DamState, PointState
from dam_gui.support.clock import dates_of
from dam_gui.support.language import mark, prose, tr
from dam_gui.support.severity import Severity

_KINDS = {
    "model": mark("Against the model"),
    "value": mark("Limit on the value"),
    "rate": mark("Limit on the rate"),
    "difference": mark("Limit on the difference"),
    "overdue": mark("Overdue"),
}


def counts_sentence(state: DamState) -> str:
    counts = {status.value: state.count(status) for status in monitor.Status}
    return tr(
        "Points in alarm: {alarm}. To watch: {watch}. Not judged: {unjudged}. Normal: {normal}.",
        **counts,
    )


def overall_severity(state: DamState) -> Severity:
    return state.most_urgent_first()[0].status.severity


def attention_table(points: Sequence[PointState]) -> Table:
    stale = [tr("The data has changed since its model was trained.")]
    reviewed = [point.reviewed for point in points]
    return Table.of(
        Column(tr("Point"), [p.name for p in points]),
        Column(tr("Status"), [status_cell(p.status) for p in points]),
        Column(tr("Last read"), dates_of(np.floor([r.readings.days[-1] for r in reviewed]))),
        Column(tr("Reading"), [r.readings.values[-1] for r in reviewed], 2),
        Column(tr("Expected"), [r.judged.expected[-1] if r.judged else None for r in reviewed], 2),
        Column(tr("Why"), [prose([*p.reasons, *stale * p.out_of_date]) for p in points]),
    )


def alarms_table(alarms: Sequence[Alarm]) -> Table:
    episodes = [alarm.episode for alarm in alarms]
    return Table.of(
        Column(tr("No."), [alarm.number for alarm in alarms]),
        Column(tr("Point"), [alarm.point for alarm in alarms]),
        Column(tr("Kind"), [tr(_KINDS.get(e.kind, e.kind)) for e in episodes]),
        Column(tr("Raised"), dates_of(np.floor([e.raised for e in episodes]))),
        Column(tr("Last"), dates_of(np.floor([e.last for e in episodes]))),
        Column(tr("State"), [_state(alarm) for alarm in alarms]),
        Column(tr("Why"), [prose(e.reasons) for e in episodes]),
    )


def limits_table(points: Sequence[PointState]) -> Table:
    trained, limits = [p.watched.trained_until for p in points], [p.watched.limits for p in points]
    return Table.of(
        Column(tr("Point"), [p.name for p in points]),
        Column(tr("Model trained to"), [None if d is None else dates_of(d)[()] for d in trained]),
        Column(tr("Value"), [limit.value for limit in limits]),
        Column(tr("Rate a month"), [limit.rate for limit in limits]),
        Column(tr("Difference"), [limit.difference for limit in limits]),
        Column(tr("Overdue (days)"), [limit.overdue for limit in limits]),
    )


def check_table(point: PointState) -> Table:
    """The newest reading first."""
    reviewed, judged, unit = point.reviewed, point.reviewed.judged, point.unit
    blank = np.full(len(reviewed.statuses), np.nan)
    expected, half = (judged.expected, judged.half_width) if judged else (blank, blank)
    cells = {status: status_cell(status) for status in monitor.Status}
    with_neighbours = reviewed.with_neighbours if judged else blank
    return Table.of(
        Column(tr("Date"), dates_of(reviewed.readings.days)[::-1]),
        Column(tr("Measured ({unit})", unit=unit), reviewed.readings.values[::-1], 2),
        Column(tr("Expected ({unit})", unit=unit), expected[::-1], 2),
        Column(tr("± 95 %"), half[::-1], 2),
        Column(tr("Expected, given neighbours"), with_neighbours[::-1], 2),
        Column(tr("Status"), [cells[status] for status in reviewed.statuses[::-1]]),
        Column(tr("Why"), [prose(reasons) for reasons in reviewed.reasons[::-1]]),
    )


def _state(alarm: Alarm) -> Status:
    if (seen := alarm.acknowledgement) is None:
        return Status(tr("Open"), Severity.BAD if alarm.holds_back else Severity.WATCH)
    signed = tr("Acknowledged by {name} on {date}.", name=seen.by, date=seen.on)
    return Status(f"{signed} {seen.comment}".strip(), Severity.NEUTRAL)
