"""The monthly review in one action: import, check every point, write the report."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from dam_gui.presentation.safety_tables import counts_sentence
from dam_gui.project import Project
from dam_gui.project.reports import Subject
from dam_gui.support.errors import InputError
from dam_gui.support.language import captioned, tr
from dam_gui.support.progress import Progress, silent, span
from dam_gui.workflows import importing
from dam_gui.workflows.checking import check_points
from dam_gui.workflows.publishing import require_format, write_report

_LATEST = Subject("monthly")


def monthly_review(
    project: Project,
    files: Sequence[tuple[str, Path]],
    target: Path,
    language: str | None = None,
    progress: Progress = silent,
    subject: Subject = _LATEST,
    **paperwork: Any,
) -> list[str]:
    """`files` are (kind, path), read as such files were before. Returns what to tell the user.

    Every file is read before any is stored, so one that is refused changes nothing.
    `paperwork` is passed on to `write_report`.
    """
    require_format("monthly", target)
    reading = span(progress, 0, 0.2)
    read = [
        importing.read_file(project, kind, path, importing.Options(), reading)
        for kind, path in files
    ]
    for table in read:
        importing.preview(project, table)
    said = []
    for table in read:
        imported = importing.store(project, table, span(progress, 0.2, 0.3))
        said += [captioned(table.file, imported.summary), *imported.remarks, *imported.assumed]
        said += [captioned(item.where, item.why) for item in imported.left_out]
    if not (state := check_points(project)).points:
        raise InputError(tr("The project has no readings yet. Import them first."))
    write_report(project, subject, target, language, span(progress, 0.3, 1), **paperwork)
    return [*said, *[counts_sentence(state)] * subject.latest, tr("Saved {file}.", file=target)]
