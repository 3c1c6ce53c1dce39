"""Gathers each report's content. It runs in the report's own process, which alone needs Qt."""

from collections.abc import Sequence

from dam_gui.project import Project
from dam_gui.report.construction_report import construction_document
from dam_gui.report.document import Document
from dam_gui.report.lift_report import lift_document, slip_document
from dam_gui.report.model_report import ZoneModel, model_document
from dam_gui.report.monthly_report import monthly_document
from dam_gui.report.settlement_report import Chapter, settlement_document
from dam_gui.settlement.construction.question import Question
from dam_gui.support.errors import InputError
from dam_gui.support.language import tr
from dam_gui.workflows import forecasting
from dam_gui.workflows.checking import check_points
from dam_gui.workflows.compaction_model import modelled_zones, view_zone
from dam_gui.workflows.construction import construction_of
from dam_gui.workflows.lift_register import assessed_lift
from dam_gui.workflows.patches import current_map


def monthly(project: Project) -> Document:
    return monthly_document(project.name, check_points(project))


def settlement(project: Project, names: Sequence[str] | None) -> Document:
    studies = [forecasting.study_of(point) for point in forecasting.load_points(project, names)]
    chapters = [
        Chapter(shown, shown.every(months=3), forecasting.compare_scenarios(project, shown))
        for shown in studies
    ]
    untrained = [] if names else [p.name for p in forecasting.list_points(project) if not p.origin]
    return settlement_document(project.name, chapters, untrained)


def construction(project: Project, asked: Question) -> Document:
    if not (state := construction_of(project, asked)):
        raise InputError(tr("No settlement had been read by that date."))
    return construction_document(project.name, state)


def lift(project: Project, lift: str) -> Document:
    view, result, summary = assessed_lift(project, lift)
    stale = view.status.out_of_date and not view.status.released
    return lift_document(result, summary, view.status.entries, view.blockers(), stale)


def slip(project: Project, lift: str) -> Document:
    return slip_document(current_map(project, lift))


def density_models(project: Project) -> Document:
    zones = [
        ZoneModel(zone, view.review, view.model, view.out_of_date)
        for zone in modelled_zones(project)
        if (view := view_zone(project, zone)) and view.zone == zone and view.model
    ]
    if not zones:
        raise InputError(tr("There is no compaction model yet. Calibrate first."))
    return model_document(zones)
