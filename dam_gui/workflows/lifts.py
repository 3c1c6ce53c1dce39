"""Assessing a lift, once or as its log grows, and what the engineer states about it."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from dam_gui.compaction.acceptance.assessment import Assessment, Lift, assess
from dam_gui.compaction.acceptance.release import Entry, is_released
from dam_gui.compaction.acceptance.remedial_work import known_median
from dam_gui.compaction.acceptance.specification import LiftSetup, Specification
from dam_gui.compaction.acceptance.verdicts import Verdict
from dam_gui.compaction.density.calibration import check_densities
from dam_gui.compaction.roller.grid import Edge
from dam_gui.compaction.roller.rollers import rollers_of
from dam_gui.compaction.roller.rolling import Cells
from dam_gui.project import Project, lifts
from dam_gui.project.lifts import Grounds
from dam_gui.support.arrays import Floats
from dam_gui.support.clock import day_text, now
from dam_gui.support.errors import InputError
from dam_gui.support.language import tr
from dam_gui.support.messages import Message, message, words
from dam_gui.support.progress import Progress, Step, silent, span
from dam_gui.workflows.dam import dam_of
from dam_gui.workflows.fill import Fill
from dam_gui.workflows.importing import import_frame
from dam_gui.workflows.lift_pits import grounds_now, pits_of_lift, zone_digest
from dam_gui.workflows.lift_register import login_name, require_lift, require_unreleased
from dam_gui.workflows.zone_models import MapModel, map_model


@dataclass(frozen=True)
class Overrides:
    """For one assessment, in place of the zone's specification and the lift's setup."""

    min_density: float | None = None
    min_passes: int | None = None
    drum_width: float | None = None
    cell: float | None = None
    zone: str | None = None

    def of_setup(self, setup: LiftSetup) -> LiftSetup:
        width = setup.drum_width if self.drum_width is None else self.drum_width
        return replace(setup, drum_width=width, cell=setup.cell if self.cell is None else self.cell)

    def of_specification(self, rule: Specification) -> Specification:
        if self.min_density is not None:
            rule = replace(rule, criterion="density", target=self.min_density)
        return rule if self.min_passes is None else replace(rule, min_vibrating=self.min_passes)


_AS_STORED = Overrides()


def assess_lift(
    project: Project,
    lift: str,
    overrides: Overrides = _AS_STORED,
    person: str = "",
    progress: Progress = silent,
    live: bool = False,
) -> Assessment:
    """Stores the assessment and signs the register. A released lift is refused.

    A `live` assessment, one of many while the roller works, keeps the model and signs nothing.
    """
    project.require_writable()
    fill = Fill(project, span(progress, 0, 0))
    require_unreleased(fill, lift := require_lift(fill, lift))
    zone = fill.lift_zone(lift, overrides.zone)
    subject, model = _subject(fill, lift, zone, overrides), MapModel(zone)
    rule, setup, logged = subject.specification, subject.setup, len(subject.cells) > 0
    zone_pits = None
    if logged and rule.target is not None:
        model = map_model(fill, zone, subject.pits, live, span(progress, 0, 0.8))
        zone_pits = zone_digest(fill, zone) if model.current else "earlier"
    used = model.model
    subject = replace(subject, remarks=(*model.remarks, *subject.remarks))
    rest = span(progress, 0.8 if model.whole or model.screened else 0.2, 1)
    result = assess(subject, (used.calibration, used.trained) if used else None, rest)
    if used and result.model:
        version = f"{used.origin.time:%Y-%m-%d %H:%M}, {used.origin.data_hash}"
        result = replace(result, model=replace(result.model, version=version))
    rollers = (
        rollers_of(fill.rolling(lift, setup), fill.machines[lift], rule.counting())
        if logged
        else ()
    )
    revision = fill.revision(zone, lift)
    grounds = grounds_now(fill, lift, zone, fill.machines.get(lift, []), revision.specification)
    dated = f"{revision.made:%Y-%m-%d}" if revision.made and rule == revision.specification else ""
    result = replace(
        result,
        remarks=(*(() if live else _why_changed(fill, result, grounds)), *result.remarks),
        rollers=rollers,
        axis=dam_of(project).axis,
        specified=day_text(revision.since) if dated and revision.since is not None else dated,
    )
    result = result if logged else _placed(fill, result)
    progress(Step(1))
    with project.write() as db:
        if is_released([entry for _, entry in lifts.REGISTER.read(db, lift)]):
            raise InputError(words("release.frozen", lift=lift))
        fill.keep(db)
        model.store(db)
        lifts.store_assessment(db, result, grounds, zone_pits)
        if not live:
            lifts.REGISTER.add(db, 0, lift, Entry(lift, "assessed", person or login_name(), now()))
    return result


def _subject(fill: Fill, lift: str, zone: str, overrides: Overrides) -> Lift:
    setup = overrides.of_setup(fill.setup(lift))
    rule = overrides.of_specification(fill.specification(zone, lift))
    setup.check()
    rule.check()
    logged = lift in fill.spans
    if rule.target is None and not (rule.min_vibrating and logged):
        raise InputError(words("specification.no_limit"))
    cells = fill.cells(lift, setup, rule) if logged else Cells.none()
    remarks = fill.rolling(lift, setup).remarks if logged else ()
    pits, records, more = pits_of_lift(fill, lift, zone, rule, setup)
    check_densities(pits)
    return Lift(
        lift, zone, setup, rule, cells, pits, records, fill.edge(lift).area, (*remarks, *more)
    )


def _placed(fill: Fill, result: Assessment) -> Assessment:
    """With no log, its boundary says where a lift lies, and its pits how high."""
    level = known_median(fill.all_pits.column("z")[fill.home_rows.get(result.lift, [])])
    corners = np.concatenate([np.empty((0, 2)), *fill.edge(result.lift).boundaries])
    return replace(result, unlogged=replace(result.unlogged, elevation=level, corners=corners))


def _why_changed(fill: Fill, result: Assessment, grounds: Grounds) -> list[Message]:
    """Where nothing of the lift's own has changed but its map has, the cause is the model."""
    summary, passing = fill.summaries.get(result.lift), result.shares[Verdict.PASS]
    if not (summary and result.model and replace(summary.grounds, algorithm=1) == grounds):
        return []
    if summary.verdict is result.verdict and abs(summary.passing - passing) < 1:
        return []
    with fill.project.read() as db:
        before = lifts.load_assessment(db, result.lift)
    if not before or (before.specification, before.setup) != (result.specification, result.setup):
        return []
    known = before.model.pits if before.model else 0
    now_known = {"count": result.model.pits, "error": result.model.rmse}
    return [message("lift.model_changed", passing=summary.passing, before=known, **now_known)]


def rolled_area(project: Project, lift: str) -> Cells:
    """The passes over all that was rolled, whatever the boundary; it needs no model."""
    fill = Fill(project)
    if (lift := require_lift(fill, lift)) not in fill.spans:
        raise InputError(tr("Lift {lift} has no roller log.", lift=lift))
    return fill.rolling(lift, fill.setup(lift)).cells(Edge(), fill.setup(lift).cell)


def set_up_lift(project: Project, lift: str, setup: LiftSetup) -> None:
    setup.check()
    with project.write() as db:
        lifts.SETUPS.put(db, lift, setup)


def set_boundary(project: Project, lift: str, corners: Floats, source: str = "") -> None:
    """Stored as an import, so that the history can undo it."""
    if len(corners) < 3:
        raise InputError(tr("A boundary needs at least three corners."))
    frame = pd.DataFrame(corners.round(3), columns=["x", "y"])
    import_frame(project, "boundary", frame, source or tr("Drawn on the map"), lift)
