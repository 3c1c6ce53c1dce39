"""Which period a report is of, and what the engineer has written and chosen for it."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from dam_gui.presentation.report_kinds import REPORTS
from dam_gui.project import Project, records
from dam_gui.project.fill_tables import numbers
from dam_gui.project.lift_logs import LiftLogs
from dam_gui.project.reports import PAPERWORK, Paperwork, Subject
from dam_gui.project.views import VIEWS
from dam_gui.support.arrays import Floats
from dam_gui.support.clock import ALL_TIME, Period, days_of, now
from dam_gui.support.errors import InputError
from dam_gui.support.language import listed, mark, tr
from dam_gui.workflows import points
from dam_gui.workflows.fill import Fill
from dam_gui.workflows.fill_quality import latest_day
from dam_gui.workflows.lift_register import require_lift

_MOST_SIGNERS = 6


def days_with_data(project: Project, kind: str) -> Floats:
    """Those on which a point was read or, for a report on the fill, a pit dug or a lift rolled."""
    with project.read() as db:
        if REPORTS[kind].monitoring:
            return points.reading_days(db)
        rolled = [day for span in LiftLogs(db).spans.values() for day in span]
        days = np.r_[numbers(records.load(db, "pits"), "date"), rolled]
    # A pit goes with the day on which its lift was begun.
    last = (latest_day(project) if kind == "fill" else None) or np.inf
    return np.unique(days[days // 1 <= min(last, days_of(now()) + 1)] // 1)


def period_around(kind: str, day: float) -> Period:
    if kind in ("monthly", "fill", "yearly"):
        return Period.around(day, "Y" if kind == "yearly" else "M")
    return Period(day, day)


def dated(project: Project, subject: Subject) -> Subject:
    """With the newest data's period, so that last month's conclusions never head this month's."""
    if subject.lift:
        return replace(subject, lift=require_lift(Fill(project), subject.lift))
    if subject.period != ALL_TIME or not subject.latest:
        return subject
    days = days_with_data(project, subject.kind)
    if subject.kind == "yearly" and len(days):
        # In January it is the year just ended that is compiled.
        ended = days[days <= period_around("yearly", days[-1] - 31).last]
        days = ended if len(ended) else days
    return replace(subject, period=period_around(subject.kind, days[-1])) if len(days) else subject


def paperwork_of(project: Project, subject: Subject) -> Paperwork:
    with project.read() as db:
        return PAPERWORK.get(db, subject.key) or PAPERWORK.get(db, subject.kind) or Paperwork()


def amended(project: Project, subject: Subject, changes: Mapping[str, Any]) -> Paperwork:
    """Sections that are not named stay as they were."""
    old, kind = paperwork_of(project, subject), REPORTS[subject.kind]
    with project.read() as db:
        views = list(VIEWS.all(db)) if kind.monitoring else []
    for given, known, fault in (
        (
            changes.get("sections", ()),
            kind.sections,
            mark("This report has no section {name}. It has: {names}."),
        ),
        (
            changes.get("views", ()),
            views,
            mark("There is no saved view {name} for this report. There are: {names}."),
        ),
    ):
        if unknown := [name for name in given if name not in known]:
            raise InputError(tr(fault, name=unknown[0], names=listed(known) or tr("None")))
    if len(changes.get("signers", ())) > _MOST_SIGNERS:
        raise InputError(tr("A report has room for {count} signatures.", count=_MOST_SIGNERS))
    return replace(old, **{**changes, "sections": old.sections | changes.get("sections", {})})


def save(project: Project, subject: Subject, paperwork: Paperwork) -> None:
    """Its roles, sections and views are also where the next report of its kind starts."""
    with project.write() as db:
        PAPERWORK.put(db, subject.key, paperwork)
        PAPERWORK.put(db, subject.kind, replace(paperwork, number="", conclusions="", notes=""))
