"""The tables of the safety review."""

from collections.abc import Sequence

import numpy as np

from dam_gui.presentation.labels import status_cell
from dam_gui.presentation.table import Column, Heads, Status, Table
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
    heads: Heads = [
        tr("Point"),
        tr("Status"),
        tr("Last read"),
        (tr("Reading"), 2),
        (tr("Expected"), 2),
        tr("Why"),
    ]
    stale = [tr("The data has changed since its model was trained.")]
    rows = [
        (
            point.name,
            status_cell(point.status),
            dates_of(np.floor(reviewed.readings.days[-1]))[()],
            reviewed.readings.values[-1],
            reviewed.judged.expected[-1] if reviewed.judged else None,
            prose([*point.reasons, *stale * point.out_of_date]),
        )
        for point in points
        for reviewed in [point.reviewed]
    ]
    return Table.of_rows(heads, rows)


def alarms_table(alarms: Sequence[Alarm]) -> Table:
    heads = [tr("No."), tr("Point"), tr("Kind"), tr("Raised"), tr("Last"), tr("State"), tr("Why")]
    rows = [
        (
            alarm.number,
            alarm.point,
            tr(_KINDS.get(alarm.episode.kind, alarm.episode.kind)),
            *dates_of(np.floor([alarm.episode.raised, alarm.episode.last])),
            _state(alarm),
            prose(alarm.episode.reasons),
        )
        for alarm in alarms
    ]
    return Table.of_rows(heads, rows)


def check_table(point: PointState) -> Table:
    """The newest reading first."""
    reviewed, judged, unit = point.reviewed, point.reviewed.judged, point.unit
    blank = np.full(len(reviewed.statuses), np.nan)
    expected, half = (judged.expected, judged.half_width) if judged else (blank, blank)
    cells = {status: status_cell(status) for status in monitor.Status}
    return Table(
        [
            Column(tr("Date"), dates_of(reviewed.readings.days)[::-1]),
            Column(tr("Measured ({unit})", unit=unit), reviewed.readings.values[::-1], 2),
            Column(tr("Expected ({unit})", unit=unit), expected[::-1], 2),
            Column(tr("± 95 %"), half[::-1], 2),
            Column(
                tr("Expected, given neighbours"),
                reviewed.with_neighbours[::-1] if judged else blank,
                2,
            ),
            Column(tr("Status"), [cells[status] for status in reviewed.statuses[::-1]]),
            Column(tr("Why"), [prose(reasons) for reasons in reviewed.reasons[::-1]]),
        ]
    )


def _state(alarm: Alarm) -> Status:
    if (seen := alarm.acknowledgement) is None:
        return Status(tr("Open"), Severity.BAD if alarm.holds_back else Severity.WATCH)
    signed = tr("Acknowledged by {name} on {date}.", name=seen.by, date=seen.on)
    return Status(f"{signed} {seen.comment}".strip(), Severity.NEUTRAL)
