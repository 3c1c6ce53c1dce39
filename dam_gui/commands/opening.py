"""Opening a command's project, and saying what that changed."""

from pathlib import Path

from dam_gui.commands.console import console_progress, remark
from dam_gui.project import Project


def open_project(path: Path, salvage: bool = False, needing: str = "") -> Project:
    """`needing` names the job, settlement or compaction, whose stored models will be used."""
    project, said = Project.open(path, salvage=salvage), list[str]()
    if project.notice:
        remark(project.notice)
    if needing:
        from dam_gui.workflows.renewal import renew_points, renew_zones

        renew = renew_points if needing == "settlement" else renew_zones
        project, said = renew(project, console_progress())
    for line in said:
        remark(line)
    return project
