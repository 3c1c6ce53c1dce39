"""Creating, opening and copying the SQLite file, and the transactions on it."""

import os
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Self

from dam_gui.project import integrity
from dam_gui.project.connection import (
    APPLICATION_ID,
    code_of,
    connect,
    damaged,
    explained,
    require_sound,
)
from dam_gui.project.migrations import FORMAT_VERSION, format_of
from dam_gui.project.rows import SCHEMA, Database, counts
from dam_gui.support.errors import DamagedError, InputError
from dam_gui.support.files import journal_of, replacing, writing
from dam_gui.support.language import tr
from dam_gui.support.locks import Lock

SUFFIX = ".damproj"
# Each is removed when the program ends.
_private_folders: list[TemporaryDirectory[str]] = []


@dataclass(frozen=True)
class Project:
    """A handle on a project file. It holds no connection, so any thread or process may use it."""

    path: Path
    read_only: bool = False
    copy: Path | None = None
    """Stands in for a file that may not be changed, where it had to be brought up to date."""
    notice: str = field(default="", compare=False)
    """What to tell the user, if opening the project upgraded it."""

    @classmethod
    def create(cls, path: Path) -> Self:
        """An empty project at `path`, where there must be no file yet."""
        with cls.creating(path):
            return cls(path.resolve())

    @classmethod
    @contextmanager
    def creating(cls, path: Path) -> Iterator[Self]:
        """An empty project to fill, which appears at `path` once the block has succeeded."""
        with replacing_project(path) as draft:
            if path.exists():
                raise InputError(
                    tr("{file} exists already. Open it, or choose another name.", file=path)
                )
            with explained(path), closing(sqlite3.connect(draft)) as db:
                db.executescript(
                    f"BEGIN; PRAGMA application_id = {APPLICATION_ID};"
                    f"PRAGMA user_version = {FORMAT_VERSION}; {SCHEMA}"
                )
                integrity.note_change(db)
                db.commit()
            yield cls(draft.resolve())

    @classmethod
    def open(cls, path: Path, read_only: bool = False, salvage: bool = False) -> Project:
        """The project at `path` in the current format, or an `InputError` that says why not.

        A `salvage` is read-only and despite damage: the last resort, for which nothing vouches.
        """
        if not os.path.isfile(path):  # noqa: PTH113 (`is_file` raises in a folder that is shut)
            raise DamagedError(tr("There is no project at {file}.", file=path))
        path = path.resolve()
        # The journal is written beside the file.
        writable = os.access(path, os.W_OK) and os.access(path.parent, os.W_OK)
        project = cls(path, read_only or salvage or not writable)
        with project.read() as db:
            require_sound(db, path, quickly=salvage)
            if format_of(db) == FORMAT_VERSION:
                return project
        from dam_gui.project.migrations.upgrading import upgraded

        return upgraded(project, salvage)

    @property
    def name(self) -> str:
        return self.path.stem

    @contextmanager
    def read(self) -> Iterator[Database]:
        """One consistent view. Keep it short: a writer waits until it ends."""
        with connect(self.copy or self.path, self.path) as db:
            db.execute("PRAGMA query_only = ON")
            db.execute("BEGIN")
            yield db

    @contextmanager
    def write(self) -> Iterator[Database]:
        """One transaction: stored whole when the block ends, or not at all."""
        self.require_writable()
        with connect(self.copy or self.path, self.path) as db:
            db.execute("BEGIN IMMEDIATE")
            # The file may have been spoiled or swapped since it was opened.
            require_sound(db, self.path, quickly=True)
            if integrity.state(db).rows != counts(db):
                raise damaged(self.path)
            integrity.drop_foreign_rules(db)
            yield db
            if db.total_changes:
                integrity.note_change(db, bool(self.copy))
            db.execute("COMMIT")

    def require_writable(self) -> None:
        """Call before long work whose result is to be stored."""
        if self.read_only:
            raise InputError(
                tr("{file} is open read-only. Save a copy and work in that.", file=self.path)
            )

    def state(self) -> integrity.FileState:
        with self.read() as db:
            require_sound(db, self.path, quickly=True)
            return integrity.state(db)

    def private_copy(self, checked: bool = True) -> Project:
        """A handle that may write, but whose changes end with this program."""
        if self.copy:
            return Project(self.path, False, self.copy)
        with writing(self.path):
            _private_folders.append(TemporaryDirectory(prefix="dam-", ignore_cleanup_errors=True))
            copy = Path(_private_folders[-1].name) / f"copy{SUFFIX}"
            self.copy_into(copy, copy) if checked else shutil.copyfile(self.path, copy)
        return Project(self.path, False, copy)

    def save_copy(self, target: Path) -> None:
        if target.resolve() == self.path:
            raise InputError(tr("The copy needs another name than the open project."))
        with replacing_project(target) as draft:
            self.copy_into(draft, target)

    def copy_into(self, draft: Path, target: Path) -> None:
        """Fills the draft of `target`, and checks every byte: no copy hands damage on."""
        with self.read() as db:
            require_sound(db, self.path)
            with explained(target, self.path), closing(sqlite3.connect(draft)) as copy:
                copy.executescript("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF")
                db.backup(copy)
        with connect(draft, self.path) as copy:
            integrity.require_whole(copy)


@contextmanager
def replacing_project(target: Path, keep_as: Path | None = None) -> Iterator[Path]:
    """As `replacing`, but refused while a window has the project at `target` open."""
    with writing(target), closing(Lock(target.resolve())), replacing(target) as draft:
        yield draft
        _settle(target.resolve())
        if keep_as:
            # Copied, not moved, so that the path never stands empty.
            with replacing(keep_as) as kept:
                shutil.copyfile(target, kept)
        # SQLite would play the old file's journal into the new file.
        journal_of(target).unlink(missing_ok=True)


def _settle(path: Path) -> None:
    """Waits for a command that is writing there, and rolls back one that was killed."""
    try:
        with connect(path) as db:
            db.execute("BEGIN IMMEDIATE")
    except InputError as error:
        if code_of(error.__cause__) == sqlite3.SQLITE_BUSY:
            raise
