"""Creating, opening and copying the SQLite file, and the transactions on it."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path
from typing import Self, TypeAlias

from dam_gui.errors import InputError
from dam_gui.files import replacing
from dam_gui.language import tr

Database: TypeAlias = sqlite3.Connection

SUFFIX = ".damproj"
APPLICATION_ID = int.from_bytes(b"DAMW")
FORMAT_VERSION = 1
_BUSY_SECONDS = 60


@dataclass(frozen=True)
class Project:
    """A handle on a project file. It holds no connection, so any thread or process may use it."""

    path: Path
    read_only: bool = False

    @classmethod
    def create(cls, path: Path) -> Self:
        """An empty project at `path`, in place of any file there."""
        scripts = sorted(files("dam_gui.project.schema").iterdir(), key=lambda file: file.name)
        schema = "".join(file.read_text("utf-8") for file in scripts if file.name.endswith(".sql"))
        with replacing(path) as draft, _explained(path), closing(sqlite3.connect(draft)) as db:
            db.executescript(
                f"BEGIN; PRAGMA application_id = {APPLICATION_ID};"
                f"PRAGMA user_version = {FORMAT_VERSION}; {schema} COMMIT;"
            )
        return cls(path.resolve())

    @classmethod
    def open(cls, path: Path, read_only: bool = False) -> Self:
        """The project at `path`, or an `InputError` that says why it is none."""
        if not path.is_file():
            raise InputError(tr("There is no project at {file}.", file=path))
        project = cls(path.resolve(), read_only or not os.access(path, os.W_OK))
        with project.read() as db:
            (application,) = db.execute("PRAGMA application_id").fetchone()
            (version,) = db.execute("PRAGMA user_version").fetchone()
        if application != APPLICATION_ID:
            raise InputError(_not_a_project(path))
        if version > FORMAT_VERSION:
            raise InputError(
                tr(
                    "{file} was saved by a newer version of Dam Workbench (format {found}; this "
                    "version reads up to {known}). Install the newer version to open it.",
                    file=path,
                    found=version,
                    known=FORMAT_VERSION,
                )
            )
        return project

    @property
    def name(self) -> str:
        return self.path.stem

    @contextmanager
    def read(self) -> Iterator[Database]:
        """One consistent view. Keep it short: a writer waits until it ends."""
        with self._connect() as db:
            db.execute("PRAGMA query_only = ON")
            db.execute("BEGIN")
            yield db

    @contextmanager
    def write(self) -> Iterator[Database]:
        """One transaction: stored whole when the block ends, or not at all."""
        self.require_writable()
        with self._connect() as db:
            db.execute("BEGIN IMMEDIATE")
            yield db
            db.execute("COMMIT")

    def require_writable(self) -> None:
        """Call before long work whose result is to be stored."""
        if self.read_only:
            raise InputError(
                tr("{file} is open read-only. Save a copy and work in that.", file=self.path)
            )

    def save_copy(self, target: Path) -> None:
        if target.resolve() == self.path:
            raise InputError(tr("The copy needs another name than the open project."))
        with replacing(target) as draft, self.read() as db, closing(sqlite3.connect(draft)) as copy:
            db.backup(copy)

    @contextmanager
    def _connect(self) -> Iterator[Database]:
        # mode=rw never creates a file, and lets a reader roll back what a crash left half done.
        # The empty authority keeps a network share's server name in the path.
        uri = self.path.as_uri().replace(
            "file://", "file:////" if _on_share(self.path) else "file://"
        )
        with (
            _explained(self.path),
            closing(
                sqlite3.connect(f"{uri}?mode=rw", _BUSY_SECONDS, isolation_level=None, uri=True)
            ) as db,
        ):
            db.execute("PRAGMA trusted_schema = OFF")
            db.execute("PRAGMA foreign_keys = ON")
            yield db


def _on_share(path: Path) -> bool:
    return path.drive.startswith("\\\\")


def _not_a_project(path: Path) -> str:
    return tr("{file} is not a Dam Workbench project.", file=path)


@contextmanager
def _explained(path: Path) -> Iterator[None]:
    """Turns what SQLite says of the file or its disk into words for the user."""
    try:
        yield
    except sqlite3.DatabaseError as error:
        causes = {
            sqlite3.SQLITE_BUSY: tr("another program is writing to it"),
            sqlite3.SQLITE_CANTOPEN: tr("it, or its folder, is gone or may not be opened"),
            sqlite3.SQLITE_CORRUPT: tr("it is damaged"),
            sqlite3.SQLITE_FULL: tr("the disk is full"),
            sqlite3.SQLITE_IOERR: tr("the disk could not be read or written"),
            sqlite3.SQLITE_READONLY: tr("it is read-only"),
        }
        code = getattr(error, "sqlite_errorcode", 0) & 0xFF
        if code == sqlite3.SQLITE_NOTADB:
            raise InputError(_not_a_project(path)) from error
        if code not in causes:
            raise
        raise InputError(
            tr(
                "{file} cannot be used: {cause}. Nothing was changed.",
                file=path,
                cause=causes[code],
            )
        ) from error
