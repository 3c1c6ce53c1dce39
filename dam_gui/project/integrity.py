"""Telling a sound project file from a damaged or a crafted one.

SQLite keeps no checksums, so on its own a flipped bit would become a wrong reading.
"""

import functools
import hashlib
import json
import os
import re
import sqlite3
from contextlib import closing
from dataclasses import dataclass
from importlib.resources import files

from dam_gui.project.checksums import checked
from dam_gui.support.errors import DamagedError

_OBJECTS = "SELECT type, name, tbl_name, sql FROM sqlite_schema ORDER BY name"
_THIS_PROGRAM = os.urandom(4).hex()
_changes = 0


@dataclass(frozen=True)
class _Layout:
    objects: list[tuple[object, ...]]
    scans: list[str]
    """Queries that read every cell but the blobs, from each table and through each index."""
    blobs: list[str]


@functools.cache
def schema() -> str:
    """Without comments or layout, because a file's schema is compared with it to the letter."""
    scripts = sorted(files("dam_gui.project.schema").iterdir(), key=lambda file: file.name)
    text = "".join(file.read_text("utf-8") for file in scripts if file.name.endswith(".sql"))
    return " ".join(re.sub("--.*", "", text).split())


def seal(db: sqlite3.Connection) -> None:
    global _changes
    _changes += 1
    db.execute("DELETE FROM seal")
    db.execute("INSERT INTO seal VALUES (?, ?)", (_digest(db), _THIS_PROGRAM + os.urandom(4).hex()))


def stamp(db: sqlite3.Connection) -> str:
    """Changes whenever anything stored does."""
    found = re.fullmatch(
        "[0-9a-f]{16}", str(db.execute("SELECT max(stamp) FROM seal").fetchone()[0])
    )
    return found[0] if found else "0"


def changes_made() -> int:
    """By this running program, to any project."""
    return _changes


def is_own(stamp: str) -> bool:
    """Whether this running program made the change."""
    return stamp.startswith(_THIS_PROGRAM)


def has_our_schema(db: sqlite3.Connection) -> bool:
    """Ask before any other query, so that no foreign view, trigger or virtual table runs."""
    return db.execute(_OBJECTS).fetchall() == _layout().objects


def is_sealed(db: sqlite3.Connection) -> bool:
    return db.execute("SELECT digest FROM seal").fetchall() == [(_digest(db),)]


def is_whole(db: sqlite3.Connection) -> bool:
    """Reads every byte of a file that `is_sealed`."""
    if db.execute("PRAGMA integrity_check(1)").fetchone() != ("ok",):
        return False
    try:
        for query in _layout().blobs:
            for (blob,) in db.execute(query):
                checked(blob)
    except DamagedError:
        return False
    return True


def _digest(db: sqlite3.Connection) -> str:
    digest = hashlib.sha256()
    for query in _layout().scans:
        rows = db.execute(query)
        # In portions, each of which holds the GIL for a few milliseconds.
        while portion := rows.fetchmany(1000):
            digest.update(json.dumps(portion, default=bytes.hex).encode())
        digest.update(b";")
    return digest.hexdigest()


@functools.cache
def _layout() -> _Layout:
    with closing(sqlite3.connect(":memory:")) as db:
        db.executescript(schema())
        layout = _Layout(db.execute(_OBJECTS).fetchall(), [], [])
        for kind, name, table, _ in layout.objects:
            if kind == "view" or table == "seal":
                continue
            columns = db.execute("SELECT name, type FROM pragma_table_info(?)", (table,)).fetchall()
            cells = ", ".join(f"length({c})" if held == "BLOB" else c for c, held in columns)
            if kind == "table":
                layout.scans.append(f"SELECT {cells} FROM {table} NOT INDEXED")
                layout.blobs.extend(f"SELECT {c} FROM {table}" for c, t in columns if t == "BLOB")
            else:
                keys = db.execute("SELECT name FROM pragma_index_info(?)", (name,))
                order = ", ".join(key for (key,) in keys)
                layout.scans.append(
                    f"SELECT {cells} FROM {table} INDEXED BY {name} ORDER BY {order}"
                )
    return layout
