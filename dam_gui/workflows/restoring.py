"""A project's backups, described so that the right one can be chosen."""

from dataclasses import dataclass
from pathlib import Path

from dam_gui.project import Project, history
from dam_gui.project.backups import Backup, list_backups, restore
from dam_gui.project.connection import require_sound
from dam_gui.support.errors import InputError
from dam_gui.support.language import tr


@dataclass(frozen=True)
class Described:
    backup: Backup
    usable: bool
    latest_change: str


def describe_backups(project: Path) -> list[Described]:
    """Newest first."""
    return [_describe(backup) for backup in list_backups(project)]


def restore_backup(backup: Backup, target: Path) -> str:
    """Returns what to tell the user."""
    time = f"{backup.time:%Y-%m-%d %H:%M}"
    if kept := restore(backup.path, target):
        return tr(
            "The backup of {time} is restored. The file that it replaced is kept as {file}.",
            time=time,
            file=kept,
        )
    return tr("The backup of {time} is restored as {file}.", time=time, file=target)


def _describe(backup: Backup) -> Described:
    from dam_gui.workflows.data_review import describe

    try:
        with Project(backup.path).read() as db:  # not opened, which would upgrade it
            require_sound(db, backup.path)
            in_force = [action for action in history.actions(db) if not action.undone]
    except InputError:
        return Described(backup, False, tr("This backup cannot be read."))
    return Described(backup, True, describe(in_force[0]) if in_force else "")
