"""Creating, opening and copying the SQLite file, and the transactions on it."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path, PurePath
from typing import Self, TypeAlias
from urllib.parse import quote

from dam_gui.errors import DamagedError, InputError, StorageError
from dam_gui.files import journal_of, replacing, target_of, writing
from dam_gui.language import mark, tr
from dam_gui.locks import Lock
from dam_gui.project import integrity

Database: TypeAlias = sqlite3.Connection

SUFFIX = ".damproj"
APPLICATION_ID = int.from_bytes(b"DAMW")
FORMAT_VERSION = 1
_BUSY_SECONDS = 60
_CAUSES = {
    sqlite3.SQLITE_BUSY: mark("another program is writing to it"),
    sqlite3.SQLITE_CANTOPEN: mark("it, or its folder, is gone or may not be opened"),
    sqlite3.SQLITE_FULL: mark("the disk is full"),
    sqlite3.SQLITE_IOERR: mark("the disk could not be read or written"),
    sqlite3.SQLITE_READONLY: mark("it is read-only"),
}
# Damage that comes with no error code of its own.
_UNREADABLE = ("unsupported file format", "Could not decode to UTF-8")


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
            with _explained(path), closing(sqlite3.connect(draft)) as db:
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
        try:
            with project.read() as db:
                project._require_sound(db)
        except UnicodeDecodeError as error:  # in SQLite's complaint about a garbled schema
            raise _damaged(path) from error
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
            # Or the new seal would vouch for damage done since the project was opened.
            self._require_sound(db)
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
            self._require_sound(db)
            with _explained(target, self.path), closing(sqlite3.connect(draft)) as copy:
                copy.executescript("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF")
                db.backup(copy)
        with _explained(target, self.path), closing(sqlite3.connect(draft)) as copy:
            if not integrity.is_whole(copy):
                raise _damaged(self.path)

    def _require_sound(self, db: Database) -> None:
        query = (
            "PRAGMA application_id",
            "PRAGMA user_version",
            "PRAGMA page_count",
            "PRAGMA page_size",
        )
        application, version, pages, size = (db.execute(each).fetchone()[0] for each in query)
        if application != APPLICATION_ID:
            raise _not_a_project(self.path)
        if version > FORMAT_VERSION:
            raise InputError(
                tr(
                    "{file} was saved by a newer version of Dam Workbench (format {found}; this "
                    "version reads up to {known}). Install the newer version to open it.",
                    file=self.path,
                    found=version,
                    known=FORMAT_VERSION,
                )
            )
        try:
            # SQLite itself does not notice that the last page is cut short.
            sound = self.path.stat().st_size >= pages * size and integrity.is_sealed(db)
        except (sqlite3.DatabaseError, OSError) as error:
            if _code(error) in _CAUSES:
                raise
            sound = False
        if not sound:
            raise _damaged(self.path)

    @contextmanager
    def _connect(self) -> Iterator[Database]:
        # mode=rw never creates a file, and lets a reader roll back what a crash left half done.
        uri = f"{sqlite_uri(self.path)}?mode=rw"
        with (
            _explained(target_of(self.path)),
            closing(sqlite3.connect(uri, _BUSY_SECONDS, isolation_level=None, uri=True)) as db,
        ):
            db.execute("PRAGMA trusted_schema = OFF")
            db.execute("PRAGMA cell_size_check = ON")
            db.execute("PRAGMA foreign_keys = ON")
            yield db


@contextmanager
def replacing_project(target: Path, keep_as: Path | None = None) -> Iterator[Path]:
    """As `replacing`, but refused while a window has the project at `target` open."""
    with writing(target), closing(Lock(target.resolve())), replacing(target) as draft:
        yield draft
        # Waits for a command that is writing there, and rolls back one that was killed.
        if target.exists():
            with suppress(InputError), Project(target.resolve())._connect() as db:
                db.execute("BEGIN IMMEDIATE")
        if keep_as:
            target.rename(keep_as)
        # SQLite would play the old file's journal into the new file.
        journal_of(target).unlink(missing_ok=True)


def sqlite_uri(path: PurePath) -> str:
    """Always with an empty authority, as SQLite refuses a server's name there.

    So a drive is file:///C:/..., and a network share file:////server/share/...
    """
    name = path.as_posix().removeprefix("//?/")
    name = f"/{name[3:]}" if name.startswith("UNC/") else name
    return f"file://{'' if name.startswith('/') else '/'}{quote(os.fsencode(name), '/:')}"


def _not_a_project(path: Path) -> DamagedError:
    return DamagedError(tr("{file} is not a Dam Workbench project.", file=path))


def _damaged(path: Path) -> DamagedError:
    return DamagedError(
        tr("{file} is damaged, or was changed by another program. Restore a backup.", file=path)
    )


def _code(error: Exception) -> int:
    return int(getattr(error, "sqlite_errorcode", 0)) & 0xFF


@contextmanager
def _explained(path: Path, source: Path | None = None) -> Iterator[None]:
    """Turns what SQLite says of the file or its disk into words for the user."""
    try:
        yield
    except sqlite3.DatabaseError as error:
        if _code(error) == sqlite3.SQLITE_NOTADB:
            raise _not_a_project(path) from error
        if _code(error) == sqlite3.SQLITE_CORRUPT or str(error).startswith(_UNREADABLE):
            raise _damaged(source or path) from error
        if _code(error) not in _CAUSES:
            raise
        raise StorageError(
            tr(
                "{file} cannot be used: {cause}. Nothing was changed.",
                file=path,
                cause=tr(_CAUSES[_code(error)]),
            )
        ) from error
