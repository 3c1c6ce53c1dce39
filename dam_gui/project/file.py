"""Creating, opening and copying the SQLite file, and the transactions on it."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Self, TypeAlias

from dam_gui.project import integrity
from dam_gui.project.connection import (
    APPLICATION_ID,
    FORMAT_VERSION,
    code_of,
    connect,
    damaged,
    explained,
    require_sound,
)
from dam_gui.support.errors import DamagedError, InputError
from dam_gui.support.files import journal_of, replacing, writing
from dam_gui.support.language import tr
from dam_gui.support.locks import Lock

Database: TypeAlias = sqlite3.Connection

SUFFIX = ".damproj"


@dataclass(frozen=True)
class Project:
    """A handle on a project file. It holds no connection, so any thread or process may use it."""

    path: Path
    read_only: bool = False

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
                    f"PRAGMA user_version = {FORMAT_VERSION}; {integrity.schema()}"
                )
                integrity.seal(db)
                db.commit()
            yield cls(draft.resolve())

    @classmethod
    def open(cls, path: Path, read_only: bool = False) -> Self:
        """The project at `path`, or an `InputError` that says why it is none."""
        if not os.path.isfile(path):  # noqa: PTH113 (`is_file` raises in a folder that is shut)
            raise DamagedError(tr("There is no project at {file}.", file=path))
        path = path.resolve()
        # The journal is written beside the file.
        writable = os.access(path, os.W_OK) and os.access(path.parent, os.W_OK)
        project = cls(path, read_only or not writable)
        with project.read() as db:
            require_sound(db, path)
        return project

    @classmethod
    def salvage(cls, path: Path) -> Self:
        """Read-only and despite a broken seal: the last resort, for which nothing vouches."""
        project = cls(path.resolve(), read_only=True)
        with project.read() as db:
            if not integrity.has_our_schema(db):
                raise damaged(path)
        return project

    @property
    def name(self) -> str:
        return self.path.stem

    @contextmanager
    def read(self) -> Iterator[Database]:
        """One consistent view. Keep it short: a writer waits until it ends."""
        with connect(self.path) as db:
            db.execute("PRAGMA query_only = ON")
            db.execute("BEGIN")
            yield db

    @contextmanager
    def write(self) -> Iterator[Database]:
        """One transaction: stored whole when the block ends, or not at all."""
        self.require_writable()
        with connect(self.path) as db:
            db.execute("BEGIN IMMEDIATE")
            # Or the new seal would vouch for damage done since the project was opened.
            require_sound(db, self.path)
            yield db
            if db.total_changes:
                integrity.seal(db)
            db.execute("COMMIT")

    def require_writable(self) -> None:
        """Call before long work whose result is to be stored."""
        if self.read_only:
            raise InputError(
                tr("{file} is open read-only. Save a copy and work in that.", file=self.path)
            )

    def stamp(self) -> str:
        """Changes whenever anything stored does."""
        with self.read() as db:
            return integrity.stamp(db)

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
        with explained(target, self.path), closing(sqlite3.connect(draft)) as copy:
            if not integrity.is_whole(copy):
                raise damaged(self.path)


@contextmanager
def replacing_project(target: Path, keep_as: Path | None = None) -> Iterator[Path]:
    """As `replacing`, but refused while a window has the project at `target` open."""
    with writing(target), closing(Lock(target.resolve())), replacing(target) as draft:
        yield draft
        _settle(target.resolve())
        if keep_as:
            target.rename(keep_as)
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
