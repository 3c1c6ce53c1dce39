"""Trains again, in the background, the models of an opened project whose method has changed."""

from dam_gui.project import Project
from dam_gui.support.language import prose
from dam_gui.support.progress import Progress, span
from dam_gui.support.severity import Severity
from dam_gui.ui.session import Session
from dam_gui.ui.widgets import JobBar


def renew_models(session: Session, bar: JobBar) -> None:
    def begin(needed: bool) -> None:
        if needed:
            bar.watch(session.run(_renew, finish))

    def finish(renewed: tuple[Project, list[str]]) -> None:
        session.project, said = renewed
        session.say(prose(said[:5]), Severity.WATCH)

    session.load(_any_outdated, begin)


def _any_outdated(project: Project) -> bool:
    from dam_gui.workflows.renewal import outdated_points, outdated_zones

    return bool(outdated_points(project) or outdated_zones(project))


def _renew(project: Project, progress: Progress) -> tuple[Project, list[str]]:
    from dam_gui.workflows.renewal import renew_points, renew_zones

    project, points = renew_points(project, span(progress, 0, 0.8))
    project, zones = renew_zones(project, span(progress, 0.8, 1))
    return project, points + zones
