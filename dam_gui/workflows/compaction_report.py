"""The PDF of a lift, and that of the compaction models."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from dam_gui.project import Project
from dam_gui.support.errors import InputError
from dam_gui.support.language import tr
from dam_gui.support.progress import Progress, silent
from dam_gui.workflows.publishing import publish

if TYPE_CHECKING:
    from dam_gui.report.document import Document


def report_compaction(
    project: Project,
    target: Path,
    lift: str | None = None,
    language: str | None = None,
    progress: Progress = silent,
) -> None:
    """With no `lift`, the report on every zone's model."""
    compose = _models if lift is None else partial(_lift, lift)
    publish(project, compose, target, language, progress)


# These two run in the report's own process, which alone needs Qt and the numeric libraries.
def _lift(lift: str, project: Project) -> "Document":
    from dam_gui.report.lift_report import lift_document
    from dam_gui.workflows.lift_register import named_lift

    view = named_lift(project, lift)
    status = view.status
    if view.assessment is None or status.summary is None:
        raise InputError(tr("Lift {lift} has not been assessed. Assess it first.", lift=lift))
    return lift_document(
        view.assessment, status.summary, status.entries, view.blockers(), status.out_of_date
    )


def _models(project: Project) -> "Document":
    from dam_gui.report.model_report import ZoneModel, model_document
    from dam_gui.workflows.compaction_model import modelled_zones, view_zone

    zones = [
        ZoneModel(zone, view.review, view.model, view.out_of_date)
        for zone in modelled_zones(project)
        if (view := view_zone(project, zone)) and view.zone == zone and view.model
    ]
    if not zones:
        raise InputError(tr("There is no compaction model yet. Calibrate first."))
    return model_document(zones)
