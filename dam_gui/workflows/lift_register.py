"""The register of lifts: where each stands, and who did what to it and when."""

import getpass
from dataclasses import dataclass
from datetime import datetime

import numpy as np

from dam_gui.compaction.acceptance.assessment import Assessment
from dam_gui.compaction.acceptance.release import Entry, obstacles_to_release
from dam_gui.compaction.acceptance.specification import LiftSetup, Specification
from dam_gui.presentation.labels import ACTION_LABELS, status_cell
from dam_gui.presentation.table import Status
from dam_gui.project import Project
from dam_gui.project import lifts as store
from dam_gui.project.lifts import LiftSummary
from dam_gui.support.arrays import Floats
from dam_gui.support.clock import now, seconds_of
from dam_gui.support.errors import InputError
from dam_gui.support.language import listed, prose, tr
from dam_gui.support.severity import Severity
from dam_gui.workflows.fill import Fill


@dataclass(frozen=True)
class LiftStatus:
    name: str
    zone: str | None
    """None while it could be one of several."""
    rolled: datetime
    """The time of its last fix."""
    summary: LiftSummary | None
    out_of_date: bool
    """Its log, pits, weather or specification have changed since it was assessed."""
    entries: tuple[Entry, ...]

    @property
    def verdict(self) -> Status:
        if self.summary is None:
            return Status(tr("Not assessed"), Severity.NEUTRAL)
        if self.out_of_date:
            return Status(tr("Out of date"), Severity.WATCH)
        return status_cell(self.summary.verdict)

    @property
    def state(self) -> str:
        """The last thing that the register says of it."""
        return tr(ACTION_LABELS[self.entries[-1].action]) if self.entries else ""


@dataclass(frozen=True)
class LiftView:
    lifts: tuple[LiftStatus, ...]
    zones: tuple[str, ...]
    status: LiftStatus
    setup: LiftSetup
    specification: Specification
    boundary: Floats | None
    assessment: Assessment | None

    def blockers(self, comment: str | None = None) -> list[str]:
        """Why the lift cannot be released."""
        state = self.assessment, self.status.out_of_date, self.status.entries, self.specification
        return list(map(str, obstacles_to_release(*state, comment)))


def latest_lifts(project: Project, count: int | None = None) -> list[LiftStatus]:
    """The lifts that have a roller log, the latest first. Reads no log and no map."""
    return _statuses(Fill(project), count)


def view_lift(project: Project, lift: str | None = None) -> LiftView | None:
    """That lift, or else the latest; None while there is no roller log."""
    fill = Fill(project)
    if not (lifts := _statuses(fill)):
        return None
    status = next((status for status in lifts if status.name == lift), lifts[0])
    with project.read() as db:
        assessment = store.load_assessment(db, status.name)
    rule, setup = fill.specification(status.zone or ""), fill.setup(status.name)
    boundary = fill.boundary(status.name)
    return LiftView(tuple(lifts), tuple(fill.zones), status, setup, rule, boundary, assessment)


def named_lift(project: Project, lift: str) -> LiftView:
    view = view_lift(project, lift)
    if view is None or view.status.name != lift:
        require_lift(Fill(project), lift)
    assert view is not None
    return view


def require_lift(fill: Fill, lift: str) -> None:
    if not fill.lifts:
        raise InputError(tr("The project has no roller log. Import one first."))
    if lift not in fill.lifts:
        raise InputError(
            tr(
                "There is no roller log for lift {lift}. The latest lifts are: {lifts}.",
                lift=lift,
                lifts=listed(fill.lifts[-10:]),
            )
        )


def record(
    project: Project,
    lift: str,
    action: str,
    person: str,
    comment: str = "",
    pit: str = "",
    retest: str = "",
) -> None:
    """Signs a lift as re-rolled, retested (`pit` by `retest`) or released."""
    if not person.strip():
        raise InputError(tr("The register needs the name of the person who signs."))
    view = named_lift(project, lift)
    if action == "released" and (reasons := prose(view.blockers(comment))):
        raise InputError(
            tr("Lift {lift} cannot be released. {reasons}", lift=lift, reasons=reasons)
        )
    if action == "retested":
        names = view.assessment.acceptance.pits.names if view.assessment else ()
        if pit == retest or pit not in names or retest not in names:
            raise InputError(
                tr(
                    "A retest names two different pits of the lift. Import the new pit and assess "
                    "the lift first."
                )
            )
    pair = (pit, retest) if action == "retested" else ("", "")
    with project.write() as db:
        store.REGISTER.add(
            db, 0, lift, Entry(lift, action, person.strip(), now(), comment.strip(), *pair)
        )


def login_name() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError, ImportError):
        return ""


def _statuses(fill: Fill, count: int | None = None) -> list[LiftStatus]:
    statuses = []
    for lift in fill.lifts[::-1][:count]:
        summary, zone = fill.summaries.get(lift), fill.zone_of(lift)
        stale = summary is not None and summary.grounds != fill.grounds(lift, summary.zone)
        rolled = np.datetime64(int(seconds_of(fill.spans[lift][1])), "s").item()
        zone = summary.zone if zone is None and summary else zone
        statuses.append(
            LiftStatus(lift, zone, rolled, summary, stale, tuple(fill.register.get(lift, ())))
        )
    return statuses
