"""The restore command, and the backup that follows any command that changes a project."""

import argparse
import shlex
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from dam_gui.commands.console import Commands, add_command, print_rows, remark
from dam_gui.project import Project, backups, integrity
from dam_gui.support.errors import DamagedError, InputError
from dam_gui.support.language import for_scripts, prose, tr


def register(commands: Commands) -> None:
    summary = "Lists a project's backups, or restores one. The replaced file is kept."
    parser = add_command(commands, "restore", _restore, summary)
    parser.add_argument("number", nargs="?", type=int, metavar="BACKUP", help="1 is the newest")
    parser.add_argument("--to", type=Path, metavar="FILE", help="restore under this name instead")


@contextmanager
def backing_up(project: Path | None) -> Iterator[None]:
    """Around a command. A backup that fails does not fail the command, whose work is stored."""
    changes = integrity.changes_made()
    try:
        yield
    except DamagedError as error:
        if project is None or not backups.list_backups(project):
            raise
        command = f"dam-cli restore {shlex.quote(str(project))}"
        hint = tr("“{command}” lists the backups.", command=command)
        raise InputError(prose([error, hint])) from error
    if project and integrity.changes_made() > changes and project.is_file():
        try:
            if backups.is_due(changed := Project(project.resolve())):
                backups.back_up(changed)
                backups.rotate(project)
        except InputError as error:
            remark(tr("No backup could be made. {cause}", cause=error))


def _restore(options: argparse.Namespace) -> None:
    from dam_gui.workflows.restoring import describe_backups, restore_backup

    found = backups.list_backups(options.project)
    if not found:
        raise InputError(tr("There is no backup of {file} on this PC.", file=options.project))
    if options.number is None and options.to is None:
        with for_scripts():
            described = describe_backups(options.project)
        rows = [
            (number, f"{made.time:%Y-%m-%d %H:%M:%S}", made.size, each.latest_change, made.path)
            for number, (made, each) in enumerate(zip(found, described, strict=False), 1)
        ]
        print_rows("backup time bytes latest_change file", rows)
    elif options.number in range(1, len(found) + 1):
        remark(restore_backup(found[options.number - 1], options.to or options.project))
    else:
        raise InputError(tr("Give a backup's number, from 1 to {count}.", count=len(found)))
