"""The settlement PDF."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from dam_gui.project import Project
from dam_gui.support.progress import Progress, silent
from dam_gui.workflows.publishing import publish

if TYPE_CHECKING:
    from dam_gui.report.document import Document


def report_settlement(
    project: Project,
    target: Path,
    names: Sequence[str] | None = None,
    language: str | None = None,
    progress: Progress = silent,
) -> None:
    """On the named points, or all that are trained."""
    publish(project, partial(_compose, names), target, language, progress)


# Runs in the report's own process, which alone needs Qt and the numeric libraries.
def _compose(names: Sequence[str] | None, project: Project) -> "Document":
    from dam_gui.report.settlement_report import Chapter, settlement_document
    from dam_gui.workflows import forecasting

    studies = [forecasting.study_of(point) for point in forecasting.load_points(project, names)]
    chapters = [
        Chapter(shown, shown.every(months=3), forecasting.compare_scenarios(project, shown))
        for shown in studies
    ]
    untrained = [] if names else [p.name for p in forecasting.list_points(project) if not p.origin]
    return settlement_document(project.name, chapters, untrained)
