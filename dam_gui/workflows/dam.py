"""The dam's axis and outline."""

from dam_gui.project import Project
from dam_gui.project.site import DAM
from dam_gui.support.geometry import Dam


def dam_of(project: Project) -> Dam:
    with project.read() as db:
        return DAM.get(db) or Dam()


def set_dam(project: Project, dam: Dam) -> None:
    with project.write() as db:
        DAM.put(db, "", dam)
