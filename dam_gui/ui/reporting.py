"""Writing a report from any page, in its own language."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QSettings

from dam_gui.presentation.report_kinds import subject_label
from dam_gui.project import Project
from dam_gui.project.reports import Subject
from dam_gui.support.language import LANGUAGES, current_language, tr
from dam_gui.support.progress import Progress
from dam_gui.support.severity import Severity
from dam_gui.ui.jobs import Job
from dam_gui.ui.page import Page
from dam_gui.ui.widgets import ChoiceBox, ask_target
from dam_gui.workflows.publishing import formats_of, write_report


def start_report(
    page: Page,
    subject: Subject,
    language: str | None = None,
    report: Callable[..., list[str] | None] = write_report,
    changes: bool = False,
) -> Job | None:
    """Asks for the file. The job's result is that file and what `report` has to say."""
    if not (target := ask_report_target(page, subject)):
        return None
    given = {"subject": subject, "target": target, "language": language or report_language()}

    def work(project: Project, progress: Progress) -> tuple[Path, list[str] | None]:
        return target, report(project, progress=progress, **given)

    def tell(written: tuple[Path, list[str] | None]) -> None:
        if said := written[1]:
            page.session.say("\n".join(said[-8:]), Severity.NEUTRAL)
        else:
            page.session.say(tr("Saved {file}.", file=target))

    return page.session.run(work, tell, changes=changes)


def ask_report_target(page: Page, subject: Subject) -> Path | None:
    names = {".pdf": "PDF", ".docx": "Word", ".xlsx": "Excel"}
    filters = ";;".join(f"{names[suffix]} (*{suffix})" for suffix in formats_of(subject.kind))
    return ask_target(page, tr("Save the report"), subject_label(subject), filters)


def report_language() -> str:
    """Remembered apart from the window's."""
    chosen = str(QSettings().value("report_language", ""))
    return chosen if chosen in LANGUAGES else current_language()


def language_box() -> ChoiceBox:
    box = ChoiceBox(tr("Language of the report"), LANGUAGES, report_language())
    box.currentIndexChanged.connect(lambda: QSettings().setValue("report_language", box.key))
    return box
