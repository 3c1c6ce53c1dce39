"""A lift's weak patches for the site: the driver's slip, and a drawing for the surveyor."""

from pathlib import Path

from dam_gui.compaction.acceptance.assessment import Assessment
from dam_gui.project import Project
from dam_gui.support.errors import InputError
from dam_gui.support.language import tr
from dam_gui.workflows.lift_register import assessed_lift


def current_map(project: Project, lift: str) -> Assessment:
    """Nobody is sent to roll by a map that is out of date."""
    view, result, _ = assessed_lift(project, lift)
    if not len(result.cells):
        raise InputError(tr("Lift {lift} has no roller log.", lift=lift))
    if view.status.out_of_date and not view.status.released:
        raise InputError(
            tr("Its data or specification have changed since this map. Assess it again.")
        )
    return result


def write_drawing(project: Project, target: Path, lift: str) -> None:
    from dam_gui.report.drawing import draw_patches

    draw_patches(current_map(project, lift), target)
