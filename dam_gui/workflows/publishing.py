"""Writing any report, in a process whose GUI thread is free to draw the figures."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, cast

from dam_gui.project import Project
from dam_gui.project.site import SITE, Site
from dam_gui.settlement.construction.question import Question
from dam_gui.support.errors import InputError
from dam_gui.support.files import replacing
from dam_gui.support.language import speaking, tr
from dam_gui.support.progress import Progress, silent
from dam_gui.workflows.pool import in_process

if TYPE_CHECKING:
    from dam_gui.report.document import Document


def publish(
    project: Project,
    compose: Callable[[Project], "Document"],
    target: Path,
    language: str | None,
    progress: Progress,
) -> None:
    """`compose` runs in the worker, so it is a module-level function or a partial of one."""
    require_pdf(target)
    with replacing(target) as draft:
        draft.write_bytes(in_process(_render, (project, compose, language), progress))


def report_settlement(
    project: Project,
    target: Path,
    names: Sequence[str] | None = None,
    language: str | None = None,
    progress: Progress = silent,
) -> None:
    """On the named points, or all that are trained."""
    publish(project, partial(composed, "settlement", names=names), target, language, progress)


def report_construction(
    project: Project,
    target: Path,
    asked: Question,
    language: str | None = None,
    progress: Progress = silent,
) -> None:
    publish(project, partial(composed, "construction", asked=asked), target, language, progress)


def report_compaction(
    project: Project,
    target: Path,
    lift: str | None = None,
    language: str | None = None,
    progress: Progress = silent,
) -> None:
    """With no `lift`, the report on every zone's model."""
    models, of_lift = partial(composed, "density_models"), partial(composed, "lift", lift=lift)
    publish(project, models if lift is None else of_lift, target, language, progress)


def composed(report: str, project: Project, **about: object) -> "Document":
    """By the name of its function in `composing`, which only the worker imports."""
    from dam_gui.workflows import composing

    return cast("Document", getattr(composing, report)(project, **about))


def require_pdf(target: Path) -> None:
    """So that a slip in the order of arguments cannot overwrite a project or a data file."""
    if target.suffix.lower() != ".pdf":
        raise InputError(tr("The report's name must end in .pdf, unlike {file}.", file=target))


def site_of(project: Project) -> Site:
    with project.read() as db:
        return SITE.get(db) or Site()


def set_site(project: Project, site: Site) -> None:
    with project.write() as db:
        SITE.put(db, "", site)


def _render(
    task: tuple[Project, Callable[[Project], "Document"], str | None], progress: Progress
) -> bytes:
    from dam_gui.presentation.plots.render import start_without_window
    from dam_gui.report.pdf import to_pdf

    project, compose, language = task
    start_without_window()
    site = site_of(project)
    try:
        with speaking(language):
            return to_pdf(compose(project), replace(site, name=site.name or project.name), progress)
    except InputError:
        compose(project)  # refuses again, now in the program's language
        raise
