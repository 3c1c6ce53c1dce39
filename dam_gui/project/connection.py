"""Connecting to a project file, and saying in words what is wrong with it or its disk."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path, PurePath
from urllib.parse import quote

from dam_gui.project import integrity
from dam_gui.project.migrations import FORMAT_VERSION
from dam_gui.support.errors import DamagedError, InputError, StorageError
from dam_gui.support.files import target_of
from dam_gui.support.language import mark, tr

APPLICATION_ID = int.from_bytes(b"DAMW")
BUSY_SECONDS = 60
_CAUSES = {
    sqlite3.SQLITE_BUSY: mark("another program is writing to it"),
    sqlite3.SQLITE_CANTOPEN: mark("it, or its folder, is gone or may not be opened"),
    sqlite3.SQLITE_FULL: mark("the disk is full"),
    sqlite3.SQLITE_IOERR: mark("the disk could not be read or written"),
    sqlite3.SQLITE_READONLY: mark("it is read-only"),
}
# The program's own tables have no constraint that it could break.
_DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_CONSTRAINT)
_EXPLAINED = {*_CAUSES, *_DAMAGE, sqlite3.SQLITE_NOTADB}
# The second comes from SQLite's complaint about a garbled schema, which quotes it.
_FAILURES = (sqlite3.DatabaseError, UnicodeDecodeError)


@contextmanager
def connect(path: Path, known_as: Path | None = None) -> Iterator[sqlite3.Connection]:
    # mode=rw never creates a file, and lets a reader roll back what a crash left half done.
    uri, shown = f"{sqlite_uri(path)}?mode=rw", target_of(known_as or path)
    with (
        explained(shown),
        closing(sqlite3.connect(uri, timeout=BUSY_SECONDS, isolation_level=None, uri=True)) as db,
    ):
        try:
            db.execute("PRAGMA trusted_schema = OFF")
            db.execute("PRAGMA cell_size_check = ON")
            db.execute("PRAGMA ignore_check_constraints = ON")
            yield db
        except _FAILURES as error:
            # "No such table" is the program's fault, unless the file was spoiled while open.
            if code_of(error) not in _EXPLAINED:
                db.rollback()
                db.execute("BEGIN")
                require_sound(db, shown)
            raise


def sqlite_uri(path: PurePath) -> str:
    """Always with an empty authority, as SQLite refuses a server's name there.

    So a drive is file:///C:/..., and a network share file:////server/share/...
    """
    name = path.as_posix().removeprefix("//?/")
    name = f"/{name[3:]}" if name.startswith("UNC/") else name
    return f"file://{'' if name.startswith('/') else '/'}{quote(os.fsencode(name), '/:')}"


def require_sound(db: sqlite3.Connection, path: Path, quickly: bool = False) -> None:
    """Within a transaction. `quickly` asks only whether the tables are safe to query."""
    try:
        _require_format(db, path)
        sound = integrity.has_plain_tables(db) and (quickly or integrity.is_intact(db))
        # SQLite itself does not notice that the last page is cut short.
        size = Path(db.execute("PRAGMA database_list").fetchone()[2]).stat().st_size
        sound &= quickly or size >= _pragma(db, "page_count") * _pragma(db, "page_size")
    except (*_FAILURES, OSError) as error:
        if code_of(error) in _EXPLAINED:
            raise
        sound = False
    if not sound:
        raise damaged(path)


def damaged(path: Path) -> DamagedError:
    return DamagedError(
        tr("{file} is damaged, or was changed by another program. Restore a backup.", file=path)
    )


def code_of(error: BaseException | None) -> int:
    return int(getattr(error, "sqlite_errorcode", 0)) & 0xFF


@contextmanager
def explained(path: Path, source: Path | None = None) -> Iterator[None]:
    """Where `path` is a copy being made, damage is its `source`'s."""
    try:
        yield
    except sqlite3.DatabaseError as error:
        if code_of(error) == sqlite3.SQLITE_NOTADB:
            raise _not_a_project(path) from error
        if code_of(error) in _DAMAGE:
            raise damaged(source or path) from error
        if code_of(error) not in _CAUSES:
            raise
        raise StorageError(
            tr(
                "{file} cannot be used: {cause}. Nothing was changed.",
                file=path,
                cause=tr(_CAUSES[code_of(error)]),
            )
        ) from error


def _require_format(db: sqlite3.Connection, path: Path) -> None:
    if _pragma(db, "application_id") != APPLICATION_ID or _pragma(db, "user_version") < 1:
        raise _not_a_project(path)
    if (version := _pragma(db, "user_version")) > FORMAT_VERSION:
        raise InputError(
            tr(
                "{file} was saved by a newer version of Dam Workbench (format {found}; this "
                "version reads up to {known}). Install the newer version to open it.",
                file=path,
                found=version,
                known=FORMAT_VERSION,
            )
        )


def _pragma(db: sqlite3.Connection, name: str) -> int:
    return int(db.execute(f"PRAGMA {name}").fetchone()[0])


def _not_a_project(path: Path) -> DamagedError:
    return DamagedError(tr("{file} is not a Dam Workbench project.", file=path))
