"""Writing any report, on a GUI thread that is free to draw the figures."""

import threading
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any

from dam_gui.presentation.report_kinds import REPORTS
from dam_gui.project import Project
from dam_gui.project.reports import Paperwork, Subject
from dam_gui.project.site import SITE, Site
from dam_gui.support.errors import InputError
from dam_gui.support.files import replacing
from dam_gui.support.language import current_language, listed, speaking, tr
from dam_gui.support.progress import Progress, silent, span
from dam_gui.workflows import issuing, paperwork
from dam_gui.workflows.pool import in_process

if TYPE_CHECKING:
    from dam_gui.report.document import Document


@dataclass(frozen=True)
class Printing:
    compose: Callable[[Project], Document]
    """It may run in another process, so it is a module-level function or a partial of one."""
    suffixes: Sequence[str]
    language: str | None = None
    paperwork: Paperwork = field(default_factory=Paperwork)
    revision: bool = False
    """Its number is that of an issued report, for which it must not pass."""


def write_report(
    project: Project,
    subject: Subject,
    target: Path,
    language: str | None = None,
    progress: Progress = silent,
    changes: Mapping[str, Any] = {},
    issuer: str | None = None,
) -> None:
    """As PDF, Word or a workbook, as the name ends. `changes` are to its stored paperwork. With an
    `issuer`, it is also kept in the project in every format."""
    suffix = require_format(subject.kind, target)
    subject = paperwork.dated(project, subject)
    own = paperwork.amended(project, subject, changes)
    entry = None
    if issuer is not None:
        entry = issuing.prepare(project, subject, own, language or current_language(), issuer)
    suffixes = formats_of(subject.kind) if entry else [suffix]
    with replacing(target) as draft:
        printing = Printing(
            partial(compose, subject, own),
            suffixes,
            language,
            own,
            issuing.is_issued(project, own.number),
        )
        files = printed(project, printing, progress)
        draft.write_bytes(files[suffix])
        if entry:
            issuing.store(project, entry, files)
        if changes and not project.read_only:
            paperwork.save(project, subject, own)


def printed(project: Project, printing: Printing, progress: Progress = silent) -> dict[str, bytes]:
    """By suffix. A command has no window to stall, and so spares itself a second process."""
    if threading.current_thread() is threading.main_thread():
        return _render((project, printing), progress)
    return in_process(_render, (project, printing), progress)


def compose(subject: Subject, own: Paperwork, project: Project) -> Document:
    """By the function that has the kind's name. Each job's libraries are slow to import."""
    from dam_gui.report.layout import arranged

    kind = REPORTS[subject.kind]
    holds = partial(kind.holds, paperwork=own)
    module = f"dam_gui.workflows.{'monitoring' if kind.monitoring else 'compaction'}_reports"
    document = resolve_name(f"{module}:{subject.kind}")(project, subject, holds)
    views = (
        resolve_name(f"{module}:saved_pictures")(project, subject, own.views) if own.views else []
    )
    return arranged(document, own, holds, views)


def formats_of(kind: str) -> list[str]:
    return [".pdf", ".docx", *[".xlsx"] * (kind == "yearly")]


def require_format(kind: str, target: Path) -> str:
    """Its suffix. A slip in the order of arguments must not overwrite a project or a data file."""
    if (suffix := target.suffix.lower()) not in formats_of(kind):
        endings = listed(formats_of(kind))
        raise InputError(
            tr(
                "The report's name must end in {endings}, unlike {file}.",
                endings=endings,
                file=target,
            )
        )
    return suffix


def reprint(project: Project, number: str, target: Path) -> None:
    """The very file that was issued."""
    suffix = require_format(issuing.find(project, number).subject.kind, target)
    with replacing(target) as draft:
        draft.write_bytes(issuing.file_of(project, number, suffix))


def site_of(project: Project) -> Site:
    with project.read() as db:
        return SITE.get(db) or Site()


def set_site(project: Project, site: Site) -> None:
    with project.write() as db:
        SITE.put(db, "", site)


def _render(task: tuple[Project, Printing], progress: Progress) -> dict[str, bytes]:
    from dam_gui.presentation.plots.render import start_without_window
    from dam_gui.report.layout import Frame

    project, printing = task
    start_without_window()
    site, files, count = site_of(project), {}, len(printing.suffixes)
    try:
        with speaking(printing.language):
            document = printing.compose(project)
            frame = Frame.of(
                document, replace(site, name=site.name or project.name), printing.paperwork
            )
            if printing.revision:
                draft = tr("Draft, not the issued {number}", number=printing.paperwork.number)
                frame = replace(frame, number=draft)
            for done, suffix in enumerate(printing.suffixes):
                write = resolve_name(f"dam_gui.report.{_WRITERS[suffix]}")
                files[suffix] = write(
                    document, frame, span(progress, done / count, (done + 1) / count)
                )
    except InputError:
        printing.compose(project)  # refuses again, now in the program's language
        raise
    return files


_WRITERS = {".pdf": "pdf:to_pdf", ".docx": "word:to_word", ".xlsx": "workbook:to_sheets"}
