"""The tables of the safety review."""

from collections.abc import Mapping, Sequence
from dataclasses import astuple

import numpy as np

from dam_gui.presentation.construction_text import STAGE_LABELS
from dam_gui.presentation.labels import status_cell
from dam_gui.presentation.table import Column, Status, Table
from dam_gui.settlement.monitoring.alarms import Acknowledgement, Alarm
from dam_gui.settlement.monitoring.limits import Grade, Limits
from dam_gui.settlement.monitoring.state import DamState, PointState
from dam_gui.settlement.monitoring.status import Status as Judgement
from dam_gui.support.clock import dates_of, day_text
from dam_gui.support.language import clauses, listed, mark, prose, some, tr
from dam_gui.support.severity import Severity

_KINDS = {
    "model": mark("Against the model"),
    "movement": mark("Against its own record"),
    "spike": mark("Spike"),
    "date": mark("Doubtful date"),
    "value warning": mark("Warning on the value"),
    "rate warning": mark("Warning on the rate"),
    "difference warning": mark("Warning on the difference"),
    "value": mark("Limit on the value"),
    "rate": mark("Limit on the rate"),
    "difference": mark("Limit on the difference"),
    "overdue": mark("Overdue"),
}
LEVEL_LABELS = {"action": mark("Action level"), "warning": mark("Warning level")}
DIRECTION_LABELS = {"positive": mark("Positive only"), "negative": mark("Negative only")}


def counts_sentence(state: DamState) -> str:
    counts = {status.value: state.count(status) for status in Judgement}
    said = tr(
        "Points in alarm: {alarm}. To watch: {watch}. Not judged: {unjudged}. Normal: {normal}.",
        **counts,
    )
    missed = tr(
        "Readings that could not be judged: {count} of {total}, since training or else in the "
        "last year.",
        count=(count := sum(point.unjudged() for point in state.points)),
        total=sum(len(point.reviewed.statuses) for point in state.points),
    )
    return prose([said, missed]) if count else said


def unplaced_sentence(names: Sequence[str]) -> str:
    return tr("Not drawn, for want of a place in the register: {names}.", names=listed(names))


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
        Column(tr("Expected"), [r.expected[-1] for r in reviewed], 2),
        Column(tr("Least step noticed"), [_two_digits(r.step) for r in reviewed]),
        Column(tr("Least drift a month"), [_two_digits(r.drift) for r in reviewed]),
        Column(tr("Why"), [prose([*p.reasons, *stale * p.out_of_date]) for p in points]),
    )


def alarms_table(
    alarms: Sequence[Alarm],
    points: Mapping[str, PointState] = {},
    later: Mapping[int, Acknowledgement] = {},
) -> Table:
    """`later` are the acknowledgements made after the day that the table is of."""
    episodes = [alarm.episode for alarm in alarms]
    sizes = [points[a.point].size_of(a) if a.point in points else a.episode.size for a in alarms]
    units = [
        points[a.point].unit if a.point in points and size is not None else ""
        for a, size in zip(alarms, sizes, strict=True)
    ]
    return Table.of(
        Column(tr("No."), [alarm.number or None for alarm in alarms]),
        Column(tr("Point"), [alarm.point for alarm in alarms]),
        Column(tr("Kind"), [tr(_KINDS.get(e.kind, e.kind)) for e in episodes]),
        Column(tr("Raised"), dates_of(np.floor([e.raised for e in episodes]))),
        Column(tr("Last"), dates_of(np.floor([e.last for e in episodes]))),
        Column(tr("Present size"), sizes, 1),
        *[Column(tr("Unit"), units)] * bool(points),
        Column(tr("State"), [_state(alarm, later.get(alarm.number)) for alarm in alarms]),
        Column(tr("Why"), [prose(alarm.reasons) for alarm in alarms]),
    )


def backlog_table(alarms: Sequence[Alarm]) -> Table:
    """A row a point."""
    by_point: dict[str, list[Alarm]] = {}
    for alarm in alarms:
        by_point.setdefault(alarm.point, []).append(alarm)
    rows = [
        (
            point,
            len(own),
            day_text(min(alarm.episode.raised for alarm in own)),
            day_text(max(alarm.episode.last for alarm in own)),
            some((alarm.number for alarm in own if alarm.number), 8),
        )
        for point, own in by_point.items()
    ]
    return Table.of_rows([tr("Point"), tr("Alarms"), tr("Raised"), tr("Last"), tr("No.")], rows)


def reasons_table(points: Sequence[PointState]) -> Table:
    """The columns of `attention_table` that say why."""
    columns = attention_table(points).columns
    return Table([*columns[:5], columns[-1]])


def sensitivity_table(points: Sequence[PointState]) -> Table:
    columns, monitors = attention_table(points).columns, [p.watched.monitor for p in points]
    trained = Column(tr("Model trained to"), [m and day_text(m.last_day) for m in monitors])
    return Table.of(
        columns[0], Column(tr("Unit"), [p.unit for p in points]), trained, *columns[5:7]
    )


def limits_table(points: Sequence[PointState]) -> Table:
    """Points with the same limits share a row."""
    shared: dict[tuple[object, ...], list[str]] = {}
    for point in points:
        for entry in point.watched.graded:
            if entry.limits != Limits():
                limits = point.unit, grade_label(entry.grade), *astuple(entry.limits)
                shared.setdefault(limits, []).append(point.name)
    heads = [tr("Points"), tr("Unit"), tr("Applies"), tr("Value"), tr("Rate a month")]
    rows = [
        (tr("Every point") if len(names) == len(points) else listed(names), *limits)
        for limits, names in shared.items()
    ]
    return Table.of_rows([*heads, tr("Difference"), tr("Overdue (days)")], rows)


def grade_label(grade: Grade) -> str:
    labels = LEVEL_LABELS | DIRECTION_LABELS | STAGE_LABELS
    return clauses(tr(labels[part]) for part in astuple(grade) if part)


def check_table(point: PointState) -> Table:
    """The newest reading first."""
    reviewed, unit = point.reviewed, point.unit
    expected, half, with_neighbours = (
        reviewed.expected,
        reviewed.half_width,
        reviewed.with_neighbours,
    )
    cells = {status: status_cell(status) for status in Judgement}
    return Table.of(
        Column(tr("Date"), dates_of(reviewed.readings.days)[::-1]),
        Column(tr("Measured ({unit})", unit=unit), reviewed.readings.values[::-1], 2),
        Column(tr("Expected ({unit})", unit=unit), expected[::-1], 2),
        Column(tr("± 95 %"), half[::-1], 2),
        Column(tr("Expected, given neighbours"), with_neighbours[::-1], 2),
        Column(tr("Status"), [cells[status] for status in reviewed.statuses[::-1]]),
        Column(tr("Why"), [prose(reasons) for reasons in reviewed.reasons[::-1]]),
    )


def _state(alarm: Alarm, later: Acknowledgement | None) -> Status:
    def signed(seen: Acknowledgement) -> str:
        said = tr("Acknowledged by {name} on {date}.", name=seen.by, date=seen.on)
        return f"{said} {seen.comment}".strip()

    if alarm.acknowledgement:
        return Status(signed(alarm.acknowledgement), Severity.NEUTRAL)
    text = prose([tr("Open at the month's end."), signed(later)]) if later else tr("Open")
    return Status(text, Severity.WATCH if alarm.is_warning else Severity.BAD)


def _two_digits(value: float) -> float:
    return float(f"{value:.2g}") if np.isfinite(value) else np.nan
