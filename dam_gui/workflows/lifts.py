"""Assessing a lift, once or as its log grows, and what the engineer states about it."""

from dataclasses import dataclass, replace
from pathlib import Path

import pandas as pd

from dam_gui.compaction.acceptance.assessment import Assessment, Lift, assess
from dam_gui.compaction.acceptance.release import Entry
from dam_gui.compaction.acceptance.specification import LiftSetup, Specification
from dam_gui.compaction.density.calibration import calibrate, check_densities
from dam_gui.compaction.roller.rolling import Cells
from dam_gui.project import Project, density_models, lifts
from dam_gui.project.density_models import DensityModel
from dam_gui.support.arrays import Floats
from dam_gui.support.clock import now
from dam_gui.support.errors import InputError
from dam_gui.support.language import tr
from dam_gui.support.messages import message
from dam_gui.support.progress import Progress, Step, silent, span
from dam_gui.workflows.fill import Fill
from dam_gui.workflows.importing import follow, import_frame
from dam_gui.workflows.lift_register import login_name, require_lift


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


@dataclass(frozen=True)
class Following:
    """How far a growing log has been read."""

    path: Path
    lift: str
    position: int = 0
    remarks: tuple[str, ...] = ()


_AS_STORED = Overrides()


def assess_lift(
    project: Project,
    lift: str,
    overrides: Overrides = _AS_STORED,
    person: str = "",
    progress: Progress = silent,
    live: bool = False,
) -> Assessment:
    """Calibrates first if the zone's model is missing or out of date, and signs the register.

    A `live` assessment, one of many while the roller works, keeps the model, and signs the
    register only to reopen a released lift.
    """
    project.require_writable()
    fill = Fill(project, span(progress, 0, 0))
    require_lift(fill, lift)
    zone = fill.require_zone(fill.zone_of(lift) if overrides.zone is None else overrides.zone)
    setup, rule = (
        overrides.of_setup(fill.setup(lift)),
        overrides.of_specification(fill.specification(zone)),
    )
    setup.check()
    rule.check()
    remarks = list(fill.rolling(lift, setup.drum_width).remarks)
    progress(Step(0, tr("Counting passes")))
    pits, cells, settings = fill.pits(zone), fill.cells(lift, setup), fill.settings(zone)
    check_densities(pits.of_lift(lift))
    with project.read() as db:
        model = density_models.load_model(db, zone)
    current = model is not None and model.calibration.is_of(pits, settings)
    calibrating = model is None or not (current or live)
    if model is None or calibrating:
        model = DensityModel.of(*calibrate(pits, settings, span(progress, 0, 0.8)))
    elif not current:
        remarks.append(message("density.out_of_date"))
    subject = Lift(
        lift, zone, setup, rule, cells, pits.of_lift(lift), fill.retests(lift), tuple(remarks)
    )
    result = assess(
        subject, model.calibration, model.trained, span(progress, 0.8 if calibrating else 0.2, 1)
    )
    progress(Step(1))
    with project.write() as db:
        fill.keep(db)
        if calibrating:
            density_models.store_model(db, zone, model)
        lifts.store_assessment(db, result, fill.grounds(lift, zone))
        if not live or any(
            entry.action == "released" for entry in fill.register.get(lift, [])[-1:]
        ):
            lifts.REGISTER.add(db, 0, lift, Entry(lift, "assessed", person or login_name(), now()))
    return result


def follow_lift(project: Project, following: Following, progress: Progress = silent) -> Following:
    """Takes in what the log has gained and, if that is anything, assesses the lift again."""
    followed = follow(project, following.path, following.lift, following.position)
    remarks, new = (
        list(followed.imported.remarks),
        followed.imported.new + followed.imported.changed,
    )
    if new or (followed.position and not following.position):
        try:
            assess_lift(project, following.lift, progress=progress, live=True)
        except InputError as error:
            # The next lines may put it right, as when the roller has not yet moved.
            remarks.append(str(error))
    return replace(following, position=followed.position, remarks=tuple(remarks))


def rolled_area(project: Project, lift: str) -> Cells:
    """The passes over all that was rolled, whatever the boundary; it needs no model."""
    fill = Fill(project)
    require_lift(fill, lift)
    setup = fill.setup(lift)
    return fill.rolling(lift, setup.drum_width).cells(None, setup.cell)


def set_up_lift(project: Project, lift: str, setup: LiftSetup) -> None:
    setup.check()
    with project.write() as db:
        lifts.SETUPS.put(db, lift, setup)


def set_boundary(project: Project, lift: str, corners: Floats) -> None:
    """Stored as an import, so that the history can undo it."""
    if len(corners) < 3:
        raise InputError(tr("A boundary needs at least three corners."))
    frame = pd.DataFrame(corners.round(3), columns=["x", "y"])
    import_frame(project, "boundary", frame, tr("Drawn on the map"), lift)
