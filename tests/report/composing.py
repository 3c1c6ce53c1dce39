from dam_gui.project.reports import Paperwork, Subject
from dam_gui.workflows.paperwork import dated
from dam_gui.workflows.publishing import compose


def composed(project, kind, **about):
    """The report's content, before any figure is drawn."""
    return compose(dated(project, Subject(kind, **about)), Paperwork(), project)
