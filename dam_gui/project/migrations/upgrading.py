"""Bringing an older project up to date: in place after a backup, or else in a private copy."""

import sqlite3
from pathlib import Path

from dam_gui.project import backups, integrity
from dam_gui.project.codec import vetting
from dam_gui.project.connection import code_of, connect, damaged, require_sound
from dam_gui.project.file import Project
from dam_gui.project.migrations import FORMAT_VERSION, format_of, step_from
from dam_gui.support.errors import DamagedError, InputError
from dam_gui.support.language import tr
from dam_gui.support.locks import Lock


def upgraded(project: Project, salvaging: bool = False) -> Project:
    if not project.read_only:
        try:
            backup = _migrate(project, salvaging)
            notice = tr(
                "{file} has been upgraded, and earlier versions of the program can no longer open "
                "it. A backup that they can open is {backup}.",
                file=project.path.name,
                backup=backup,
            )
            return Project(project.path, notice=notice if backup else "")
        except BlockingIOError:
            pass  # a window of the older program has it open, and must go on reading it
    private = project.private_copy(checked=not salvaging)
    _migrate(private, salvaging)
    return Project(project.path, True, private.copy)


def _migrate(project: Project, salvaging: bool) -> Path | None:
    """Each step is one transaction. Returns the backup of the file as it was, if one was made."""
    backup = None
    with connect(project.copy or project.path, project.path) as db:
        while True:
            db.execute("BEGIN IMMEDIATE")
            # Read under the lock, since another command may have got here first.
            if (version := format_of(db)) == FORMAT_VERSION:
                return backup
            require_sound(db, project.path, quickly=salvaging)
            if not project.copy:
                Lock(project.path).close()
                backup = backup or _back_up(project)
            integrity.drop_foreign_rules(db)
            try:
                with vetting():
                    step_from(version).upgrade(db, salvaging)
            except sqlite3.Error as error:
                if code_of(error) in (0, sqlite3.SQLITE_ERROR):  # not the disk's fault
                    raise damaged(project.path) from error
                raise
            db.execute(f"PRAGMA user_version = {version + 1}")
            integrity.note_change(db, bool(project.copy))
            db.execute("COMMIT")


def _back_up(project: Project) -> Path:
    try:
        return backups.make_backup(project)
    except DamagedError:
        raise
    except InputError as error:
        raise InputError(
            tr(
                "{file} was saved by an earlier version, and is upgraded only after a backup. "
                "{cause}",
                file=project.path,
                cause=error,
            )
        ) from error
