"""Gathers the content of the reports on lifts and pits. Only the process that draws imports it."""

from collections.abc import Callable

from dam_gui.compaction.acceptance.pit_acceptance import PitState
from dam_gui.project import Project
from dam_gui.project.reports import Subject
from dam_gui.report.document import Document
from dam_gui.report.fill_report import fill_document
from dam_gui.report.lift_report import lift_document, slip_document
from dam_gui.report.model_report import ZoneModel, model_document
from dam_gui.support.errors import InputError
from dam_gui.support.language import tr
from dam_gui.workflows.compaction_model import modelled_zones, view_zone
from dam_gui.workflows.fill import Fill
from dam_gui.workflows.fill_quality import fill_quality
from dam_gui.workflows.lift_pits import short_pits
from dam_gui.workflows.lift_register import assessed_lift
from dam_gui.workflows.patches import current_map
from dam_gui.workflows.publishing import site_of

Holds = Callable[[str], bool]


def lift(project: Project, subject: Subject, holds: Holds) -> Document:
    view, result, summary = assessed_lift(project, subject.lift)
    stale = view.status.out_of_date and not view.status.released
    changed = None
    if view.status.out_of_date:
        standing = short_pits(Fill(project), result.lift, result.zone, result.specification)
        cleared = result.acceptance.pits.take(result.acceptance.where(PitState.RETESTED)).names
        changed = [name for name in standing if name not in cleared]
    return lift_document(
        result, summary, view.status.entries, view.blockers(), stale, holds("details"), changed
    )


def fill(project: Project, subject: Subject, holds: Holds) -> Document:
    return fill_document(site_of(project).name or project.name, fill_quality(project, subject.span))


def slip(project: Project, subject: Subject, holds: Holds) -> Document:
    return slip_document(current_map(project, subject.lift))


def model(project: Project, subject: Subject, holds: Holds) -> Document:
    zones = [
        ZoneModel(zone, view.review, view.model, view.out_of_date)
        for zone in modelled_zones(project)
        if (view := view_zone(project, zone)) and view.zone == zone and view.model
    ]
    if not zones:
        raise InputError(tr("There is no compaction model yet. Calibrate first."))
    return model_document(zones)
