"""Telling a sound project file from a damaged or a crafted one, and one state from the next."""

import os
from dataclasses import dataclass
from typing import Annotated

from msgspec import Meta

from dam_gui.project import migrations, rows
from dam_gui.project.codec import checked, damaged_content
from dam_gui.project.rows import Database
from dam_gui.project.stores import Records

_THIS_PROGRAM = os.urandom(4).hex()
_changes = 0
_Token = Annotated[str, Meta(pattern=r"\A[0-9a-f]{0,16}\Z")]


@dataclass(frozen=True)
class FileState:
    identity: _Token
    """Stays with the project wherever it is moved."""
    stamp: _Token
    """Changes whenever anything stored does."""
    rows: dict[str, int]
    """By table, since a lost row leaves no checksum to fail."""


_STATE = Records("file", FileState)


def state(db: Database) -> FileState:
    """An older format's is empty."""
    if migrations.format_of(db) < migrations.FORMAT_VERSION:
        return FileState("", "", {})
    if (found := _STATE.get(db)) is None:
        raise damaged_content()
    return found


def note_change(db: Database, in_private_copy: bool = False) -> None:
    global _changes
    _changes += not in_private_copy
    last, counts = _STATE.get(db), rows.counts(db)
    counts["records"] += last is None
    identity = last.identity if last else os.urandom(8).hex()
    _STATE.put(db, "", FileState(identity, _THIS_PROGRAM + os.urandom(4).hex(), counts))


def changes_made() -> int:
    """By this running program, to any project."""
    return _changes


def is_own(stamp: str) -> bool:
    """Whether this running program made the change."""
    return stamp.startswith(_THIS_PROGRAM)


def has_plain_tables(db: Database) -> bool:
    """Ask before any other query, so that no foreign view, trigger or expression runs.

    Whatever else another program has added is never read, and may stay.
    """
    objects = db.execute("SELECT lower(type), lower(tbl_name), sql FROM sqlite_schema").fetchall()
    plain = {name for _, name, sql in objects if str(sql).startswith("CREATE TABLE ")}
    plain -= {name for kind, name, _ in objects if kind in ("trigger", "view")}
    for table, wanted in migrations.tables(db).items():
        found = db.execute(f"PRAGMA table_xinfo({table})").fetchall() if table in plain else []
        computed = any(hidden or "(" in str(default) for *_, default, _, hidden in found)
        if computed or not wanted.items() <= {(column[1], column[2]) for column in found}:
            return False
    return True


def drop_foreign_rules(db: Database) -> None:
    """Before writing: indexes that would work out an expression, or refuse or replace a row."""
    for table in migrations.tables(db):
        for _, name, unique, origin, partial in db.execute(
            f"PRAGMA index_list({table})"
        ).fetchall():
            quoted = '"' + name.replace('"', '""') + '"'
            keys = db.execute(f"PRAGMA index_xinfo({quoted})").fetchall()
            odd = any(key[1] == -2 or key[4] != "BINARY" for key in keys)
            if origin == "c" and (unique or partial or odd):
                db.execute(f"DROP INDEX {quoted}")


def is_intact(db: Database) -> bool:
    """Reads no blob, so it is quick."""
    if (version := migrations.format_of(db)) < migrations.FORMAT_VERSION:
        return migrations.step_from(version).is_intact(db)
    return rows.are_intact(db) and state(db).rows == rows.counts(db)


def require_whole(db: Database) -> None:
    """Reads every byte of a copy that `is_intact`."""
    drop_foreign_rules(db)
    for table, columns in {"sqlite_schema": {}, **migrations.tables(db)}.items():
        if db.execute(f"PRAGMA integrity_check({table})").fetchone() != ("ok",):
            raise damaged_content()
        for column in (name for name, held in columns.items() if held == "BLOB"):
            tied = "id" if "checksum" in columns else "0"  # as no blob was in format 1
            for row, blob in db.execute(f"SELECT {tied}, CAST({column} AS BLOB) FROM {table}"):
                checked(blob or b"", row)
