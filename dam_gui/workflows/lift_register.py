"""The register of lifts: where each stands, and who did what to it and when."""

import getpass
from dataclasses import dataclass, replace
from datetime import datetime

import numpy as np

from dam_gui.compaction.acceptance.assessment import Assessment
from dam_gui.compaction.acceptance.pit_acceptance import RETEST_METRES
from dam_gui.compaction.acceptance.release import (
    Entry,
    is_reason,
    is_released,
    obstacles_to_release,
)
from dam_gui.compaction.acceptance.specification import LiftSetup, Specification
from dam_gui.presentation.labels import ACTION_LABELS, status_cell
from dam_gui.presentation.table import Status
from dam_gui.project import Project, integrity
from dam_gui.project import lifts as store
from dam_gui.project.lifts import LiftSummary
from dam_gui.support.arrays import Floats
from dam_gui.support.clock import days_of, now, seconds_of
from dam_gui.support.errors import InputError
from dam_gui.support.language import listed, prose, tr
from dam_gui.support.messages import words
from dam_gui.support.severity import Severity
from dam_gui.workflows.dam import dam_of
from dam_gui.workflows.fill import Fill
from dam_gui.workflows.lift_pits import grounds_now, zone_digest


@dataclass(frozen=True)
class LiftStatus:
    name: str
    zone: str | None
    """None while it could be one of several."""
    rolled: datetime
    """The time of its last fix; with no log, of its last pit."""
    summary: LiftSummary | None
    out_of_date: bool
    """Its log, pits, weather or specification have changed since it was assessed. A release
    keeps its own specification."""
    entries: tuple[Entry, ...]
    logged: bool

    @property
    def released(self) -> bool:
        return is_released(self.entries)

    @property
    def verdict(self) -> Status:
        if self.summary is None:
            return Status(tr("Not assessed"), Severity.NEUTRAL)
        if self.out_of_date and not self.released:
            return Status(tr("Verdict out of date"), Severity.WATCH)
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
    model_changed: bool

    def blockers(self, signature: Entry | None = None) -> list[str]:
        """Why the lift cannot be released."""
        state = self.assessment, self.status.out_of_date, self.status.entries, self.specification
        found = obstacles_to_release(*state, self.model_changed, signature)
        return [] if self.status.released else list(map(str, found))


def latest_lifts(project: Project, count: int | None = None) -> list[LiftStatus]:
    """The lifts that have a roller log or a verdict, the latest first. Reads no map."""
    fill = Fill(project)
    return [status_of(fill, lift) for lift in _listed(fill)[:count]]


def view_lift(project: Project, lift: str | None = None) -> LiftView | None:
    """That lift, or else the latest, with those that have only pits after the rest."""
    fill = Fill(project)
    names = dict.fromkeys([*_listed(fill), *filter(None, fill.homes[::-1])])
    if not (lifts := [status_of(fill, name) for name in names]):
        return None
    status = next((status for status in lifts if status.name == lift), lifts[0])
    with project.read() as db:
        assessment = store.load_assessment(db, status.name)
    if assessment and not status.released:
        assessment = replace(assessment, axis=dam_of(project).axis)
    rule, setup = fill.specification(status.zone or "", status.name), fill.setup(status.name)
    boundary = next(iter(fill.edge(status.name).boundaries), None)
    then = status.summary
    changed = then is not None and then.zone_pits not in (None, zone_digest(fill, then.zone))
    return LiftView(
        tuple(lifts), tuple(fill.all_zones), status, setup, rule, boundary, assessment, changed
    )


def named_lift(project: Project, lift: str) -> LiftView:
    view = view_lift(project, require_lift(Fill(project), lift))
    assert view is not None
    return view


def signed_lift(project: Project, lift: str) -> LiftView | None:
    """None unless it is released."""
    fill = Fill(project)
    lift = require_lift(fill, lift)
    return view_lift(project, lift) if is_released(fill.register.get(lift, ())) else None


def assessed_lift(project: Project, lift: str) -> tuple[LiftView, Assessment, LiftSummary]:
    view = named_lift(project, lift)
    if view.assessment is None or view.status.summary is None:
        raise InputError(tr("Lift {lift} has not been assessed. Assess it first.", lift=lift))
    return view, view.assessment, view.status.summary


def require_lift(fill: Fill, typed: str) -> str:
    """Its name as the project has it."""
    known = [*_listed(fill), *filter(None, fill.homes)]
    meant = [typed] if typed in known else fill.meant(typed)
    if len(meant) == 1 and meant[0] in known:
        return meant[0]
    if not fill.lifts:
        raise InputError(tr("The project has no roller log. Import one first."))
    raise InputError(
        tr(
            "There is no roller log for lift {lift}. The latest lifts are: {lifts}.",
            lift=typed,
            lifts=listed(fill.lifts[-10:]),
        )
    )


def require_unreleased(fill: Fill, lift: str) -> None:
    if is_released(fill.register.get(lift, ())):
        raise InputError(words("release.frozen", lift=lift))


def record(
    project: Project,
    lift: str,
    action: str,
    person: str,
    comment: str = "",
    pit: str = "",
    retest: str = "",
    second: str = "",
) -> None:
    """Signs a lift as re-rolled, retested (`pit` by `retest`), released or withdrawn."""
    if not person.strip():
        raise InputError(tr("The register needs the name of the person who signs."))
    stamp, view = project.state().stamp, named_lift(project, lift)
    lift, pair = view.status.name, (pit, retest) if action == "retested" else ("", "")
    entry = Entry(lift, action, person.strip(), now(), comment.strip(), *pair, second.strip())
    if action == "withdrawn" and not (view.status.released and is_reason(comment)):
        raise InputError(tr("Only a release can be withdrawn, and the comment must say why."))
    if action != "withdrawn" and view.status.released:
        raise InputError(words("release.frozen", lift=lift))
    if action == "released" and (reasons := prose(view.blockers(entry))):
        raise InputError(
            tr("Lift {lift} cannot be released. {reasons}", lift=lift, reasons=reasons)
        )
    if action == "retested":
        _check_retest(view.assessment, pit, retest)
    with project.write() as db:
        if action == "released" and view.assessment:
            if integrity.state(db).stamp != stamp:
                raise InputError(tr("The project changed while you signed. Sign again."))
            store.store_map(db, view.assessment)
        if action == "withdrawn" and view.assessment:
            store.store_map(db, view.assessment, len(view.status.entries))
        store.REGISTER.add(db, 0, lift, entry)


def _check_retest(assessment: Assessment | None, pit: str, retest: str) -> None:
    if not assessment or pit == retest or {pit, retest} - set(assessment.acceptance.pits.names):
        raise InputError(
            tr(
                "A retest names two different pits of the lift. Import the new pit and assess "
                "the lift first."
            )
        )
    pits = assessment.acceptance.pits
    pair = pits.take(np.isin(pits.names, (pit, retest)))
    if (away := np.hypot(np.ptp(pair.x), np.ptp(pair.y))) > RETEST_METRES:
        raise InputError(
            words("lift.retest_far", pit=pit, retest=retest, away=away, most=RETEST_METRES)
        )


def is_out_of_date(fill: Fill, lift: str) -> bool:
    return status_of(fill, lift).out_of_date


def login_name() -> str:
    try:
        return getpass.getuser()
    except KeyError, OSError, ImportError:
        return ""


def _listed(fill: Fill) -> list[str]:
    """A release stays listed even if its log is undone."""
    others = [
        lift
        for lift, summary in fill.summaries.items()
        if lift not in fill.spans
        and (
            is_released(fill.register.get(lift, ())) or (not summary.logged and lift in fill.homes)
        )
    ]
    return sorted([*fill.lifts, *others], key=lambda lift: _days(fill, lift)[0])[::-1]


def _days(fill: Fill, lift: str) -> tuple[float, float]:
    if lift in fill.spans:
        return fill.spans[lift]
    days = fill.all_pits.days[fill.home_rows.get(lift, [])]
    summary = fill.summaries.get(lift)
    day = (
        np.nanmax(days) if np.isfinite(days).any() else days_of(summary.time if summary else now())
    )
    return float(day), float(day)


def status_of(fill: Fill, lift: str) -> LiftStatus:
    summary, zone, entries = (
        fill.summaries.get(lift),
        fill.zone_of(lift),
        fill.register.get(lift, []),
    )
    stale = summary is not None and _has_changed(fill, lift, summary, is_released(entries))
    rolled = np.datetime64(int(seconds_of(_days(fill, lift)[1])), "s").item()
    zone = summary.zone if summary and (zone is None or is_released(entries)) else zone
    return LiftStatus(lift, zone, rolled, summary, stale, tuple(entries), lift in fill.spans)


def _has_changed(fill: Fill, lift: str, summary: LiftSummary, released: bool) -> bool:
    then = summary.grounds
    rule = then.specification if released else fill.specification(summary.zone, lift)
    if then.pits:
        found = grounds_now(fill, lift, summary.zone, list(then.drums), rule)
    else:  # an earlier release knew a lift's pits by its exact name alone
        found = replace(fill.grounds(lift, summary.zone), specification=rule)
    return replace(found, algorithm=then.algorithm) != then
