"""The register of lifts: where each stands, and who did what to it and when."""

import getpass
from dataclasses import dataclass
from datetime import datetime

import numpy as np

from dam_gui.compaction.acceptance.assessment import Assessment
from dam_gui.compaction.acceptance.specification import LiftSetup, Specification
from dam_gui.presentation.lift_tables import ACTIONS
from dam_gui.presentation.table import Status
from dam_gui.project import Project
from dam_gui.project import compaction as store
from dam_gui.project.compaction import Entry, LiftSummary
from dam_gui.support.arrays import Floats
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
    outcome: LiftSummary | None
    out_of_date: bool
    """Its log, pits, weather or specification have changed since it was assessed."""
    entries: tuple[Entry, ...]

    @property
    def verdict(self) -> Status:
        if self.outcome is None:
            return Status(tr("Not assessed"), Severity.NEUTRAL)
        if self.out_of_date:
            return Status(tr("Out of date"), Severity.WATCH)
        return Status(self.outcome.verdict.label, self.outcome.verdict.severity)

    @property
    def state(self) -> str:
        """The last thing that the register says of it."""
        return tr(ACTIONS[self.entries[-1].action]) if self.entries else ""

    @property
    def released(self) -> bool:
        return bool(self.entries) and self.entries[-1].action == "released"


@dataclass(frozen=True)
class LiftView:
    lifts: tuple[LiftStatus, ...]
    zones: tuple[str, ...]
    status: LiftStatus
    setup: LiftSetup
    specification: Specification
    boundary: Floats | None
    assessment: Assessment | None

    @property
    def blockers(self) -> list[str]:
        """Why the lift cannot be released."""
        if self.assessment is None:
            return [tr("It has not been assessed.")]
        actions = [e.action for e in self.status.entries if e.action in ("assessed", "re-rolled")]
        if self.status.out_of_date or actions[-1:] == ["re-rolled"]:
            return [tr("It has changed since it was assessed. Assess it again.")]
        blockers = [str(blocker) for blocker in self.assessment.acceptance.blockers]
        if self.specification.target and self.specification != self.assessment.specification:
            blockers.append(tr("It was assessed to other limits than the zone's specification."))
        return blockers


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
    if action == "released":
        if view.blockers:
            reasons = prose(view.blockers)
            raise InputError(
                tr("Lift {lift} cannot be released. {reasons}", lift=lift, reasons=reasons)
            )
        if view.assessment and not view.assessment.map_passes and not comment.strip():
            raise InputError(
                tr(
                    "The pits accept this lift but the map does not. "
                    "Say in the comment why it is released."
                )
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
        store.add_entry(
            db, Entry(lift, action, person.strip(), store.now(), comment.strip(), *pair)
        )


def login_name() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError, ImportError):
        return ""


def _statuses(fill: Fill, count: int | None = None) -> list[LiftStatus]:
    statuses = []
    for lift in fill.lifts[::-1][:count]:
        outcome, zone = fill.outcomes.get(lift), fill.zone_of(lift)
        stale = outcome is not None and outcome.digest != fill.version(lift, outcome.zone)
        rolled = np.datetime64(int(fill.spans[lift][1]), "s").item()
        zone = outcome.zone if zone is None and outcome else zone
        statuses.append(
            LiftStatus(lift, zone, rolled, outcome, stale, tuple(fill.register.get(lift, ())))
        )
    return statuses
